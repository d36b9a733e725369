extends Node
## Runs each `test_` method of the suites that are named after `--`. Any error that Godot logs, as
## for a script's mistake or a panic, fails the run unless the test expects it.


func _ready() -> void:
	var errors: Suite.Errors = Suite.Errors.new()
	OS.add_logger(errors)
	var failures: int = 0
	var checks: int = 0
	for file: String in OS.get_cmdline_user_args():
		var script: GDScript = load("res://tests/%s.gd" % file)
		if not script or not script.can_instantiate():
			failures += 1
			continue
		for method: Dictionary in script.get_script_method_list():
			if not method.name.begins_with("test_"):
				continue
			var suite: Suite = script.new()
			suite.errors = errors
			add_child(suite)
			await get_tree().process_frame
			await suite.call(method.name)
			await suite.frames(1)
			suite.finish()
			var problems: Array[String] = suite.problems
			checks += suite.checks
			if suite.checks == 0:
				problems.append("it checked nothing")
			suite.queue_free()
			await get_tree().process_frame
			problems.append_array(errors.take())
			print("%s %s.%s" % ["FAILED" if problems else "ok", file, method.name])
			for problem: String in problems:
				print("    ", problem)
			failures += problems.size()
	print("%d checks, %d failures" % [checks, failures])
	OS.remove_logger(errors)
	get_tree().quit(1 if failures > 0 or checks == 0 else 0)

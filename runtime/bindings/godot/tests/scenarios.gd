extends Suite
## Godot gives the preview's numbers. `res://previews` has what `gasworks run --json` printed for
## each scenario in `scenarios.txt`.


func test_in_2d() -> void:
	await _play_all(false)


func test_in_3d() -> void:
	await _play_all(true)


func _play_all(is_3d: bool) -> void:
	var files: Dictionary[String, String] = {}
	var folders: Array[String] = [SAMPLE.get_base_dir()]
	for folder: String in folders:
		for file: String in DirAccess.get_files_at(folder):
			files[file] = folder.path_join(file)
		for inner: String in DirAccess.get_directories_at(folder):
			folders.append(folder.path_join(inner))
	var project: GasworksProject = load(SAMPLE)
	same(project.get_errors(), PackedStringArray())
	for title: String in FileAccess.get_file_as_string("res://tests/scenarios.txt").split(
		"\n", false
	):
		var json: String = FileAccess.get_file_as_string("res://previews/%s.json" % title)
		var file: String = files[title + ".scenario.ron"]
		var scenario: Scenario = Scenario.new(self, file, JSON.parse_string(json), is_3d)
		add_child(scenario)
		await scenario.finished
		scenario.queue_free()
		await frames(1)

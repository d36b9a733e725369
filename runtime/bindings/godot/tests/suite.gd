class_name Suite
extends Node
## What the tests share.

const SAMPLE: String = "res://arena/gasworks.ron"
const WORKSHOP: String = "res://tests/workshop/gasworks.ron"

var errors: Errors
var problems: Array[String] = []
var checks: int = 0


class Errors:
	extends Logger

	var _logged: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notify: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		_logged.append(code + rationale)

	func take() -> Array[String]:
		var logged: Array[String] = _logged
		_logged = []
		return logged


## After each test.
func finish() -> void:
	pass


func check(holds: bool, what: String = "a check") -> void:
	checks += 1
	if not holds:
		var lines: Array = get_stack().map(func(call: Dictionary) -> int: return call.line)
		problems.append("%s fails, at lines %s" % [what, lines.slice(1)])


func same(actual: Variant, expected: Variant) -> void:
	check(actual == expected, "%s == %s" % [actual, expected])


func near(actual: float, expected: float, within: float = 1e-6) -> void:
	check(absf(actual - expected) <= within, "%s near %s" % [actual, expected])


## Exactly one error has been logged since the last look, and it has these words.
func logged(words: String) -> void:
	var found: Array[String] = errors.take()
	check(found.size() == 1 and words in found[0], "%s in %s" % [words, found])


func frames(count: int) -> void:
	for frame: int in count:
		await get_tree().physics_frame
	await get_tree().process_frame


## Waits for what takes real time, such as a socket or a file's watcher.
func until(holds: Callable) -> void:
	var limit: int = Time.get_ticks_msec() + 30_000
	while not holds.call() and Time.get_ticks_msec() < limit:
		OS.delay_msec(2)
		await frames(1)
	check(holds.call(), "the wait")


func new_world(project: String = SAMPLE, parent: Node = self) -> GasworksWorld:
	var world: GasworksWorld = GasworksWorld.new()
	world.name = "World"
	world.project = load(project)
	world.dice_seed = 7
	parent.add_child(world)
	return world


## One of the demo's fighters, at a place in units.
func fighter(template: String, at: Vector2, parent: Node = self) -> GasworksActor:
	var body: Node2D = load("res://2d/fighter.tscn").instantiate()
	var actor: GasworksActor = GasworksActor.of(body)
	body.name = template
	body.position = at * 32.0
	actor.template = template
	parent.add_child(body, true)
	return actor


func wall(from: Vector2, to: Vector2) -> void:
	var body: StaticBody2D = StaticBody2D.new()
	var shape: CollisionShape2D = CollisionShape2D.new()
	shape.shape = SegmentShape2D.new()
	shape.shape.a = from * 32.0
	shape.shape.b = to * 32.0
	body.add_child(shape)
	add_child(body)


## Collects the arguments of each emission.
func listen(source: Signal) -> Array:
	var heard: Array = []
	source.connect(func(...arguments: Array) -> void: heard.append(arguments))
	return heard


func write(path: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


## A copy of the tests' own project, which a test may edit. Gives its folder.
func copy_of_workshop() -> String:
	var folder: String = "res://scratch/%d/" % Time.get_ticks_usec()
	for file: String in DirAccess.get_files_at("res://tests/workshop"):
		write(folder + file, FileAccess.get_file_as_string("res://tests/workshop/" + file))
	return folder


## A body whose actor has an item.
func scene_with_item(template: String) -> PackedScene:
	var nodes: Array[Node] = [Node2D.new(), GasworksActor.new(), GasworksActor.new()]
	nodes[2].template = template
	for depth: int in [1, 2]:
		nodes[depth].name = "Actor"
		nodes[depth - 1].add_child(nodes[depth])
		nodes[depth].owner = nodes[0]
	var scene: PackedScene = PackedScene.new()
	scene.pack(nodes[0])
	nodes[0].free()
	return scene

class_name Scenario
extends Node
## Acts out one of the sample's scenarios with the demo's scenes, a physics frame at a time, and
## holds what happens against what `gasworks run --json` gave.

signal finished

## In seconds: one frame.
const LATEST: float = 0.017

var _suite: Suite
var _is_3d: bool
var _preview: Dictionary
var _plan: Dictionary
var _world: GasworksWorld
var _actors: Dictionary[String, GasworksActor] = {}
## Each run of a step: its time, and its place in the file.
var _runs: Array[Array] = []
## By actor: each line with its time.
var _logs: Dictionary[String, Array] = {}
var _spawns: Dictionary[String, int] = {}


func _init(suite: Suite, file: String, preview: Dictionary, is_3d: bool) -> void:
	_suite = suite
	_is_3d = is_3d
	_preview = preview
	_plan = Ron.read(file)
	# After the world and the brains, as the preview's steps are.
	process_physics_priority = 1


func _ready() -> void:
	var folder: String = "res://3d/" if _is_3d else "res://2d/"
	_world = load(folder + "world.tscn").instantiate()
	_world.dice_seed = _plan.get("seed", 0)
	_world.auto_advance = false
	_world.actor_spawned.connect(_on_actor_spawned)
	add_child(_world)
	if _is_3d:
		add_child(load("res://3d/ground.tscn").instantiate())
	for role: String in _plan.actors:
		_add_actor(role, _plan.actors[role], load(folder + "fighter.tscn").instantiate())
	for ends: Array in _plan.get("walls", []):
		_add_wall(Vector2(ends[0][0], ends[0][1]), Vector2(ends[1][0], ends[1][1]))
	for index: int in _plan.steps.size():
		var step: Dictionary = _plan.steps[index]
		for run: int in step.get("times", 1000 if "every" in step else 1):
			_runs.append([roundi(1e6 * (step.at + run * step.get("every", 0.0))), index])
	_runs.sort()


func _physics_process(_delta: float) -> void:
	_world.auto_advance = true
	var now: int = roundi(1e6 * _world.get_time())
	while _runs and _runs[0][0] <= now:
		_act(_runs.pop_front()[1])
	if _world.get_time() >= _plan.duration:
		_world.auto_advance = false
		set_physics_process(false)
		_compare.call_deferred()


func _point(pair: Array) -> Variant:
	if _is_3d:
		return Vector3(pair[0], 0.0, -pair[1])
	return Vector2(pair[0], pair[1]) * _world.pixels_per_unit


func _add_actor(role: String, part: Dictionary, body: Node) -> void:
	var actor: GasworksActor = GasworksActor.of(body)
	var index: int = _actors.size()
	var row: Array = [5, (index >> 1) * (-2 if index % 2 else 2)]
	body.position = _point(part.get("position", row if index > 0 else [0, 0]))
	actor.template = part.get("template", "")
	actor.extra_sets = part.get("sets", [])
	actor.starting_values = part.get("values", {})
	actor.starting_tags = part.get("tags", [])
	actor.starting_effects = part.get("effects", [])
	for held: Dictionary in part.get("abilities", []):
		actor.extra_abilities[held.ability] = held.get("input", "")
	actor.set_meta("role", role)
	_actors[role] = actor
	add_child(body)
	var facing: float = deg_to_rad(part.get("facing", 0.0))
	actor.face(_point([cos(facing), sin(facing)]))


## The preview stops an actor's middle at a wall, and physics its edge, so it stands a radius back.
func _add_wall(from: Vector2, to: Vector2) -> void:
	var back: Vector2 = (to - from).orthogonal().normalized()
	back *= signf(back.dot(from))
	var middle: Vector2 = (from + to) / 2.0 + back
	var size: Vector2 = (to - from).abs() + back.abs()
	var body: Node = ClassDB.instantiate("StaticBody3D" if _is_3d else "StaticBody2D")
	var shape: Node = ClassDB.instantiate("CollisionShape3D" if _is_3d else "CollisionShape2D")
	if _is_3d:
		shape.shape = BoxShape3D.new()
		shape.shape.size = Vector3(size.x, 8.0, size.y)
	else:
		shape.shape = RectangleShape2D.new()
		shape.shape.size = size * _world.pixels_per_unit
	body.position = _point([middle.x, middle.y])
	body.add_child(shape)
	add_child(body)


func _act(index: int) -> void:
	var step: Dictionary = _plan.steps[index].do
	var actor: GasworksActor = _actors.get(step.get("actor", step.get("target", "")))
	var aim: Array = []
	if "target" in step:
		aim.append(_actors[step.target])
	if "point" in step:
		aim.append(_point(step.point))
	match step.kind:
		"Apply":
			var options: Dictionary = {}
			for key: String in ["level", "stacks", "caller", "context"]:
				options[key] = step.get(key)
			actor.apply_effect(step.effect, _actors.get(step.get("source", "")), options)
		"Activate":
			actor.activate(step.ability, aim)
		"Press":
			actor.press(step.input, aim)
		"Release":
			actor.release(step.input)
		"Confirm":
			actor.confirm(aim)
		"Decline":
			actor.decline()
		"SetBase":
			actor.set_base(step.attribute, step.value)
		"Advance":
			actor.advance_clock()
		"Move":
			actor.get_parent().position = _point(step.to)
		"Expect":
			_expect(index, step.value)
		_:
			_suite.same(step.kind, "ExpectEvent")


## The log has all but places, so only distances are read here.
func _expect(index: int, formula: String) -> void:
	var pair: RegExMatch = RegEx.create_from_string(r"^distance\((\w+), (\w+)\)$").search(formula)
	for seen: Dictionary in _preview.expectations:
		if pair and seen.step == index and is_equal_approx(seen.time, _world.get_time()):
			var from: Variant = _actors[pair.get_string(1)].get_parent().position
			var to: Variant = _actors[pair.get_string(2)].get_parent().position
			_suite.near(from.distance_to(to) / _point([1, 0]).x, seen.actual, 0.01)


func _on_actor_spawned(actor: GasworksActor) -> void:
	if not actor.has_meta("role"):
		_spawns[actor.template] = _spawns.get(actor.template, 0) + 1
		actor.set_meta("role", "%s %d" % [actor.template, _spawns[actor.template]])
	var lines: Array = []
	_logs[actor.get_meta("role")] = lines
	var note: Callable = func(words: Array) -> void: lines.append([_world.get_time(), words])
	actor.executed.connect(
		func(attribute: String, amount: float, _by: GasworksActor, more: Dictionary) -> void:
			note.call(["executed", attribute, more.effect, amount])
	)
	actor.effect_applied.connect(
		func(effect: String, _by: GasworksActor, stacks: int) -> void:
			note.call(["applied", effect, stacks])
	)
	actor.cue_played.connect(
		func(cue: String, _phase: String, more: Dictionary) -> void:
			note.call(["cue_played", cue, more.magnitude])
	)
	var named: Dictionary[String, Signal] = {
		"removed": actor.effect_removed,
		"activated": actor.ability_activated,
		"denied": actor.ability_denied,
		"ended": actor.ability_ended,
		"montage_started": actor.montage_started,
		"motion_blocked": actor.motion_blocked,
	}
	for kind: String in named:
		named[kind].connect(func(...said: Array) -> void: note.call([kind, said[0]]))
	actor.despawned.connect(note.bind(["despawned"]))


func _words(event: Dictionary) -> Array:
	var keys: Dictionary[String, Array] = {
		"executed": ["attribute", "effect", "amount"],
		"applied": ["effect", "stacks"],
		"cue_played": ["cue", "magnitude"],
		"removed": ["effect"],
		"activated": ["ability"],
		"denied": ["ability"],
		"ended": ["ability"],
		"montage_started": ["montage"],
		"motion_blocked": ["effect"],
		"despawned": [],
	}
	if event.kind not in keys:
		return []
	return [event.kind] + keys[event.kind].map(func(key: String) -> Variant: return event[key])


func _text(words: Array) -> String:
	var show: Callable = func(word: Variant) -> String:
		return word if word is String else "%.3f" % (snappedf(word, 0.001) + 0.0)
	return " ".join(words.map(show))


func _compare() -> void:
	var title: String = "%s in %s" % [_preview.scenario, "3D" if _is_3d else "2D"]
	var difference: String = ""
	for event: Dictionary in _preview.events:
		var words: Array = _words(event)
		if not words or difference:
			continue
		var line: Variant = _logs.get(event.actor, []).pop_front()
		if not line or _text(line[1]) != _text(words) or absf(line[0] - event.time) > LATEST:
			difference = "%s should have %s at %s, not %s" % [event.actor, words, event.time, line]
		_suite.check(not difference, "%s: %s" % [title, difference])
	for role: String in _logs:
		_suite.check(difference or not _logs[role], "%s: also %s" % [title, _logs[role]])
	for actor: GasworksActor in _world.get_actors():
		var last: Dictionary = _preview.final.get(actor.get_meta("role"), {})
		for attribute: String in last:
			var gap: float = absf(actor.get_value(attribute) - last[attribute])
			_suite.check(gap < 1e-3, "%s: the last %s" % [title, attribute])
	finished.emit()

class_name Player
extends Node2D
## Leads the fighter that is its parent by the keys and the mouse, and draws its aim.

## The tag of each key's button, in the order of the ability bar.
const KEYS: Dictionary[Key, String] = {
	KEY_1: "Input.Skill1",
	KEY_2: "Input.Skill2",
	KEY_3: "Input.Skill3",
	KEY_4: "Input.Skill4",
	KEY_5: "Input.Skill5",
	KEY_6: "Input.Skill6",
	KEY_SPACE: "Input.Dash",
	KEY_SHIFT: "Input.Sprint",
}

@onready var _fighter: Fighter = get_parent()
@onready var _actor: GasworksActor = GasworksActor.of(_fighter)


func _ready() -> void:
	_actor.event_received.connect(_on_event_received)


func _physics_process(_delta: float) -> void:
	var way: Vector2 = Vector2(_held(KEY_D) - _held(KEY_A), _held(KEY_S) - _held(KEY_W))
	_fighter.heading = way.normalized()
	queue_redraw()


func _unhandled_input(event: InputEvent) -> void:
	if not _actor.is_spawned():
		return
	var key: InputEventKey = event as InputEventKey
	var click: InputEventMouseButton = event as InputEventMouseButton
	if key and not key.echo and key.physical_keycode in KEYS:
		if key.pressed:
			_actor.press(KEYS[key.physical_keycode], _aim())
		else:
			_actor.release(KEYS[key.physical_keycode])
	elif click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		if not _actor.confirm(get_global_mouse_position()):
			_actor.press(KEYS[KEY_1], _aim())
	elif click and click.pressed and click.button_index == MOUSE_BUTTON_RIGHT:
		_actor.decline()


func _draw() -> void:
	if not _actor.is_spawned():
		return
	for task: Dictionary in _actor.get_tasks():
		if task.waiting == "confirmation" and task.get("shape") == "point":
			var spot: Vector2 = get_local_mouse_position().limit_length(task.range)
			draw_circle(spot, task.radius, Color(1.0, 0.6, 0.2, 0.15))
			draw_arc(spot, task.radius, 0.0, TAU, 64, Color(1.0, 0.6, 0.2), 2.0, true)


func _held(key: Key) -> float:
	return float(Input.is_physical_key_pressed(key))


## The mouse's place, and the enemy that is near it, if one is.
func _aim() -> Array:
	var mouse: Vector2 = get_global_mouse_position()
	var aim: Array = [mouse]
	var nearest: float = 4.0 * Fighter.RADIUS
	for other: GasworksActor in _actor.get_world().get_actors():
		var body: Fighter = other.get_parent() as Fighter
		if not body or _actor.is_ally(other) or other.has_tag("State.Dead"):
			continue
		if body.global_position.distance_to(mouse) < nearest:
			nearest = body.global_position.distance_to(mouse)
			aim = [other, mouse]
	return aim


func _on_event_received(event: String, _source: GasworksActor, _magnitude: float) -> void:
	if event == "Event.Respawn":
		_actor.swap_avatar()

extends Node2D
## Sends wolves in, in waves, and clears the dead away.

const DENS: Array[Vector2] = [
	Vector2(1080, 90), Vector2(1080, 540), Vector2(70, 90), Vector2(70, 540)
]

var _wave: int = 0

@onready var _world: GasworksWorld = $World


func _draw() -> void:
	for wall: CollisionShape2D in $Walls.get_children():
		draw_rect(wall.transform * wall.shape.get_rect(), Color("39404f"))


func _on_actor_spawned(actor: GasworksActor) -> void:
	var fighter: Fighter = actor.get_parent() as Fighter
	if fighter and actor.template in ["Wolf", "Skeleton"]:
		fighter.chases = actor.template == "Wolf"
		actor.tag_changed.connect(_on_tag_changed.bind(fighter))


func _on_tag_changed(tag: String, count: int, fighter: Fighter) -> void:
	if tag == "State.Dead" and count > 0:
		fighter.collision_layer = 0
		fighter.create_tween().tween_callback(fighter.queue_free).set_delay(1.5)


func _on_wave_timer_timeout() -> void:
	var is_wolf: Callable = func(actor: GasworksActor) -> bool: return actor.template == "Wolf"
	if _world.get_actors().any(is_wolf):
		return
	_wave += 1
	for den: Vector2 in DENS.slice(0, _wave):
		_world.spawn("Wolf", den)

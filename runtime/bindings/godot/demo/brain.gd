class_name Brain
extends Node
## Uses the first of some abilities that is ready, on the nearest enemy. It works in 2D and in 3D.

@export var actor: GasworksActor
@export var attacks: PackedStringArray = ["Bite", "BoneShard", "TurretShot"]

var enemy: GasworksActor


func _ready() -> void:
	actor.spawned.connect(_think)


func _physics_process(_delta: float) -> void:
	_think()


func _think() -> void:
	if not actor.is_spawned():
		return
	enemy = actor.get_nearest_enemy("State.Dead")
	for ability: Dictionary in actor.get_abilities():
		if enemy and ability.ability in attacks and actor.can_activate(ability.ability, enemy):
			actor.activate(ability.ability, enemy)
			return

extends CharacterBody3D
## Anyone in the 3D arena. It shows its health over its head.

@onready var _actor: GasworksActor = $Actor
@onready var _label: Label3D = $Health


func _process(_delta: float) -> void:
	if _actor.is_spawned() and _actor.has_attribute("Health"):
		_label.text = "%s %d" % [_actor.template, _actor.get_value("Health")]

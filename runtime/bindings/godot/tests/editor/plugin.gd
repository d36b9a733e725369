@tool
extends EditorPlugin
## The pickers of an actor in Godot's editor follow the project's files.

const NEW_FILE: String = "res://arena/actors/Newcomer.actor.ron"


func _ready() -> void:
	var actor: GasworksActor = GasworksActor.new()
	actor.template = "Newcomer"
	add_child(actor)
	await _until(func() -> bool: return "Mage" in _choices(actor, "template"))
	var is_right: bool = "Newcomer" not in _choices(actor, "template") and not actor.is_spawned()
	is_right = is_right and "State.Dead" in _choices(actor, "starting_tags")
	is_right = is_right and "Fireball" in _choices(actor, "extra_abilities")
	FileAccess.open(NEW_FILE, FileAccess.WRITE).store_string("()")
	await _until(func() -> bool: return "Newcomer" in _choices(actor, "template"))
	is_right = is_right and "Newcomer" in _choices(actor, "template")
	DirAccess.remove_absolute(NEW_FILE)
	await _until(func() -> bool: return not EditorInterface.get_resource_filesystem().is_scanning())
	print("the pickers are right" if is_right else "the pickers are wrong")
	get_tree().quit()


func _choices(actor: GasworksActor, property: String) -> String:
	var is_it: Callable = func(info: Dictionary) -> bool: return info.name == property
	return actor.get_property_list().filter(is_it)[0].hint_string


func _until(holds: Callable) -> void:
	var limit: int = Time.get_ticks_msec() + 60_000
	while not holds.call() and Time.get_ticks_msec() < limit:
		await get_tree().process_frame

extends CanvasLayer
## The player's pools and ability bar, and why an ability would not start.

@export var fighter: Fighter

var _fade: Tween

@onready var _actor: GasworksActor = GasworksActor.of(fighter)
@onready var _bar: HBoxContainer = $Bar
@onready var _notice: Label = $Notice
@onready var _tooltip: Label = $Tooltip
@onready var _status: Label = $Status


func _ready() -> void:
	_actor.spawned.connect(_fill_bar)
	_actor.abilities_changed.connect(_fill_bar)
	_actor.ability_denied.connect(_on_ability_denied)
	_actor.get_world().content_changed.connect(_fill_bar)
	_actor.get_world().content_changed.connect(_show_notice.bind("The content has changed."))


func _process(_delta: float) -> void:
	if not _actor.is_spawned():
		return
	for pool: ProgressBar in $Pools.get_children():
		pool.max_value = _actor.get_max(pool.name)
		pool.value = _actor.get_value(pool.name)
		(pool.get_child(0) as Label).text = "%s %d" % [pool.name, pool.value]
	var hovered: Slot = get_viewport().gui_get_hovered_control() as Slot
	_tooltip.visible = hovered != null
	if hovered:
		_tooltip.text = hovered.describe()
		_tooltip.size.y = 0.0
		_tooltip.position = hovered.global_position - Vector2(0.0, _tooltip.size.y + 8.0)
	for ability: Dictionary in _actor.get_abilities():
		var slot: Slot = _bar.get_node_or_null(NodePath(ability.ability))
		if slot:
			slot.show_state(ability)
	var link: Dictionary = _actor.get_world().get_live_link_status()
	if link.is_empty():
		_status.text = ""
	else:
		_status.text = "Gasworks is attached" if link.is_attached else "The live link is open"


func _fill_bar() -> void:
	for old: Node in _bar.get_children():
		_bar.remove_child(old)
		old.queue_free()
	for key: Key in Player.KEYS:
		for ability: Dictionary in _actor.get_abilities():
			if ability.input == Player.KEYS[key]:
				_bar.add_child(Slot.new(_actor, ability.ability, OS.get_keycode_string(key)))


func _on_ability_denied(ability: String, reason: String) -> void:
	_show_notice("%s: %s" % [_actor.get_ability_tooltip(ability).name, reason])


func _show_notice(text: String) -> void:
	_notice.text = text
	_notice.modulate.a = 1.0
	if _fade:
		_fade.kill()
	_fade = create_tween()
	_fade.tween_property(_notice, "modulate:a", 0.0, 0.5).set_delay(1.5)

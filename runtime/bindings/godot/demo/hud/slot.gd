class_name Slot
extends Control
## One ability on the bar: its icon, its key, its cooldown, its charges and its tooltip.

var _actor: GasworksActor
var _key: String
var _icon: Texture2D
var _title: String
var _state: Dictionary = {}


func _init(actor: GasworksActor, ability: String, key: String) -> void:
	name = ability
	custom_minimum_size = Vector2(64.0, 64.0)
	_actor = actor
	_key = key
	var tooltip: Dictionary = actor.get_ability_tooltip(ability)
	_icon = tooltip.icon
	_title = tooltip.name


func show_state(state: Dictionary) -> void:
	_state = state
	queue_redraw()


## Read afresh each time, so that it follows ranks, buffs, edits and the language.
func describe() -> String:
	var tooltip: Dictionary = _actor.get_ability_tooltip(name)
	var facts: PackedStringArray = []
	for number: String in tooltip.values:
		var value: String = String.num(tooltip.values[number], 1).trim_suffix(".0")
		if number.begins_with("cost."):
			facts.append("%s %s" % [value, number.trim_prefix("cost.")])
		elif number == "cooldown" and value != "0":
			facts.append("%s s cooldown" % value)
	return "\n".join([tooltip.name, tooltip.text, " · ".join(facts)]).strip_edges()


func _draw() -> void:
	if _state.is_empty():
		return
	var box: Rect2 = Rect2(Vector2.ZERO, size)
	draw_rect(box, Color("232834"))
	if _icon:
		draw_texture_rect(_icon, box.grow(-4.0), false)
	elif _state.cooldown == 0.0:
		_write(_title.replace(" ", "\n"), 34.0, 13, HORIZONTAL_ALIGNMENT_CENTER)
	if _state.cooldown > 0.0 or not _actor.can_activate(name):
		draw_rect(box, Color(0.0, 0.0, 0.0, 0.45))
	if _state.recharge_time > 0.0:
		var left: float = size.y * _state.recharge_left / _state.recharge_time
		draw_rect(Rect2(0.0, size.y - left, size.x, left), Color(0.0, 0.0, 0.0, 0.6))
	if _state.cooldown > 0.0 and is_finite(_state.cooldown):
		_write("%.1f" % _state.cooldown, 41.0, 22, HORIZONTAL_ALIGNMENT_CENTER)
	if _state.max_charges > 1:
		_write(str(_state.charges), 60.0, 14, HORIZONTAL_ALIGNMENT_RIGHT)
	_write(_key, 15.0, 13, HORIZONTAL_ALIGNMENT_LEFT)
	draw_rect(box, Color("ffa94d") if _state.is_active else Color("4a5266"), false, 2.0)


func _write(text: String, y: float, height: int, side: HorizontalAlignment) -> void:
	var font: Font = get_theme_default_font()
	var at: Vector2 = Vector2(4.0, y)
	draw_multiline_string_outline(font, at, text, side, size.x - 8.0, height, -1, 5, Color.BLACK)
	draw_multiline_string(font, at, text, side, size.x - 8.0, height)

class_name Fighter
extends CharacterBody2D
## Anyone in the arena. It walks, and shows its health and its cues.

const RADIUS: float = 16.0
## Numbers take turns in these, so that they do not cover each other.
const LANES: Array[float] = [-34.0, 0.0, 34.0]
const COLORS: Dictionary[String, Color] = {
	"Mage": Color("6ea8ff"),
	"Wolf": Color("d9705f"),
	"Skeleton": Color("d8e2ee"),
	"Dummy": Color("b59a6a"),
}

## Whether it walks up to its brain's enemy.
@export var chases: bool = false

## The way that it wants to walk.
var heading: Vector2 = Vector2.ZERO

var _flash: Color = Color.TRANSPARENT
var _numbers: int = 0

@onready var actor: GasworksActor = $Actor
@onready var _brain: Brain = $Brain


func _ready() -> void:
	actor.cue_played.connect(_on_cue_played)
	actor.executed.connect(_on_executed)


func _physics_process(delta: float) -> void:
	_flash.a = maxf(_flash.a - 4.0 * delta, 0.0)
	queue_redraw()
	if not actor.is_spawned():
		return
	if chases:
		var enemy: Node2D = _brain.enemy.get_parent() if is_instance_valid(_brain.enemy) else self
		var way: Vector2 = enemy.global_position - global_position
		heading = way.normalized() if way.length() > 3.0 * RADIUS else Vector2.ZERO
	# Slows and stuns are in the speed, which is 0 while an effect moves the body.
	velocity = heading * actor.get_speed()
	if velocity != Vector2.ZERO:
		move_and_slide()


func _draw() -> void:
	if not actor.is_spawned() or not actor.has_attribute("Health"):
		return
	var color: Color = COLORS.get(actor.template, Color.GRAY)
	if actor.has_tag("State.Dead"):
		draw_circle(Vector2.ZERO, RADIUS, color.darkened(0.7), true, -1.0, true)
		return
	draw_circle(Vector2.ZERO, RADIUS, color.blend(_flash), true, -1.0, true)
	draw_circle(actor.get_facing() * RADIUS * 0.55, 4.0, color.darkened(0.6), true, -1.0, true)
	var ring: float = RADIUS
	for cue: Dictionary in actor.get_looping_cues():
		ring += 4.0
		draw_arc(Vector2.ZERO, ring, 0.0, TAU, 40, cue.color, 2.0, true)

	var bar: Rect2 = Rect2(-20.0, -RADIUS - 16.0, 40.0, 5.0)
	draw_rect(bar.grow(1.0), Color.BLACK)
	bar.size.x *= actor.get_value("Health") / actor.get_value("MaxHealth")
	var is_friend: bool = actor.has_attribute("Team") and actor.get_value("Team") == 1.0
	draw_rect(bar, Color("5fdc7c") if is_friend else Color("f0564a"))


## Floats a text up from it.
func _say(text: String, color: Color) -> void:
	var label: Label = Label.new()
	label.text = text
	label.z_index = 1
	label.modulate = color
	label.add_theme_font_size_override("font_size", 20)
	label.add_theme_constant_override("outline_size", 6)
	label.add_theme_color_override("font_outline_color", Color.BLACK)
	add_sibling(label)
	_numbers += 1
	label.global_position = global_position + Vector2(LANES[_numbers % LANES.size()], -62.0)
	label.position.x -= label.get_minimum_size().x / 2.0
	var tween: Tween = label.create_tween().set_parallel()
	tween.tween_property(label, "position:y", label.position.y - 36.0, 1.0)
	tween.tween_property(label, "modulate:a", 0.0, 0.4).set_delay(0.6)
	tween.finished.connect(label.queue_free)


func _on_cue_played(_cue: String, phase: String, details: Dictionary) -> void:
	if phase == "executed":
		_flash = details.color


func _on_executed(attribute: String, amount: float, _by: GasworksActor, _more: Dictionary) -> void:
	if attribute == "Health" and roundi(amount) != 0:
		_say(str(absi(roundi(amount))), Color("5fdc7c") if amount > 0.0 else Color("ffe9c4"))

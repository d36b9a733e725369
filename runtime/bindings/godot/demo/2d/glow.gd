@tool
class_name Glow
extends Node2D
## A projectile or a pool.

@export var radius: float = 8.0
@export var color: Color = Color.WHITE
## How far it trails behind itself.
@export var tail: float = 0.0


func _draw() -> void:
	for part: int in range(4 if tail > 0.0 else 0, -1, -1):
		var size: float = radius * (1.0 - part * 0.18)
		var faded: Color = Color(color, color.a / (1.0 + part))
		draw_circle(Vector2.LEFT * tail * part / 4.0, size, faded, true, -1.0, true)

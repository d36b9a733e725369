extends GasworksWorld
## What the sample's content asks of a game: the host task Lunge.

## When each lunge arrives, by its actor and its task.
var _lunges: Dictionary[Array, float] = {}


func _ready() -> void:
	set_task("Lunge", _start_lunge)


func _physics_process(_delta: float) -> void:
	for lunge: Array in _lunges.keys():
		if get_time() >= _lunges[lunge]:
			_lunges.erase(lunge)
			if is_instance_valid(lunge[0]):
				(lunge[0] as GasworksActor).finish_task(lunge[1], "arrived")


func _start_lunge(actor: GasworksActor, task: int, inputs: Dictionary) -> void:
	_lunges[[actor, task]] = get_time() + inputs.seconds

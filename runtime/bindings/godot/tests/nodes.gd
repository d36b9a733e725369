extends Suite
## Nodes that are made, pooled, moved, restored and freed at awkward moments.

const FROZEN: String = "res://tests/frozen/"


func _templates(world: GasworksWorld) -> Array:
	return world.get_actors().map(func(actor: GasworksActor) -> String: return actor.template)


func _body(at: Vector2, radius: float = 16.0) -> CharacterBody2D:
	var body: CharacterBody2D = CharacterBody2D.new()
	var shape: CollisionShape2D = CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	shape.shape.radius = radius
	body.add_child(shape)
	body.collision_layer = 2
	body.position = at
	add_child(body)
	return body


func test_a_restore_keeps_a_scenes_items_as_they_were() -> void:
	var world: GasworksWorld = new_world()
	world.actor_scenes = {"Mage": scene_with_item("Rifle")}
	world.spawn("Mage", Vector2.ZERO)
	for run: int in 3:
		check(world.restore(world.save()) and world.restore(world.save()))
		await frames(2)
		same(_templates(world), ["Mage", "Rifle"])
		same(world.get_actors()[1].get_parent(), world.get_actors()[0])
	world.get_actors()[1].free()
	world.restore(world.save())
	await frames(2)
	same(_templates(world), ["Mage"])


func test_a_restore_leaves_a_pool_alone() -> void:
	var world: GasworksWorld = new_world()
	var pool: Array = [fighter("Dummy", Vector2.ZERO), world.spawn("Dummy", Vector2.ZERO)]
	for actor: GasworksActor in pool:
		actor.set_base("Health", 5.0)
		actor.get_node("../..").remove_child(actor.get_parent())
	var saved: PackedByteArray = world.save()
	check(world.restore(saved))
	await frames(2)
	same(world.get_child_count(), 0)
	for actor: GasworksActor in pool:
		add_child(actor.get_parent())
		same(actor.get_value("Health"), 5.0)
	same(world.get_actors(), pool)
	var other: GasworksWorld = new_world(SAMPLE, _body(Vector2.ZERO))
	other.restore(saved)
	await frames(2)
	same([_templates(other), other.get_child_count()], [["Dummy", "Dummy"], 0])


func test_a_save_of_version_1_goes_on() -> void:
	var world: GasworksWorld = new_world(FROZEN + "gasworks.ron")
	world.actor_scenes = {"Unit": scene_with_item("Wand")}
	world.auto_advance = false
	check(world.restore(FileAccess.get_file_as_bytes(FROZEN + "version-1.save")))
	await frames(2)
	same(_templates(world), ["Unit", "Wand", "Unit", "Wand"])
	var all: Array[GasworksActor] = world.get_actors()
	same([all[1].get_holder(), all[2].get_maker()], [all[0], all[0]])
	same([all[2].get_parent().position, all[2].get_value("Health")], [Vector2(320, 0), 100.0])
	world.advance(0.5)
	same(all[2].get_value("Health"), 90.0)


func test_a_respawn_stays_the_worlds_own() -> void:
	var world: GasworksWorld = new_world()
	var dummy: GasworksActor = world.spawn("Dummy", Vector2.ZERO)
	dummy.respawn()
	dummy.despawned.connect(dummy.respawn, CONNECT_ONE_SHOT)
	dummy.despawn()
	await frames(2)
	same([world.get_actors(), dummy.get_parent().name], [[dummy], &"Dummy_3"])
	dummy.despawn()
	await frames(2)
	same(world.get_child_count(), 0)


func test_spawning_where_godot_takes_no_nodes() -> void:
	var level: Node2D = Node2D.new()
	var world: GasworksWorld = new_world(SAMPLE, level)
	world.spawn_parent = ^".."
	world.actor_scenes = {"Dummy": load("res://2d/fighter.tscn")}
	var plate: Area2D = Area2D.new()
	plate.collision_mask = 2
	plate.add_child(_body(Vector2.ZERO).get_child(0).duplicate())
	level.add_child(plate)
	var spawn: Callable = func(..._all: Array) -> void:
		world.spawn("Dummy", Vector2(900, 0)).get_parent().position.y += 5.0
	plate.ready.connect(spawn)
	plate.body_entered.connect(spawn, CONNECT_ONE_SHOT)
	add_child(level)
	await frames(5)
	same(_templates(world), ["Dummy", "Dummy"])
	for actor: GasworksActor in world.get_actors():
		same([actor.is_inside_tree(), actor.get_parent().position], [true, Vector2(900, 5)])


func test_a_projectile_meets_a_body_where_it_is_now() -> void:
	var world: GasworksWorld = new_world(WORKSHOP)
	world.auto_advance = false
	var archer: GasworksActor = world.spawn("Unit", Vector2.ZERO)
	var unit: GasworksActor = GasworksActor.new()
	unit.template = "Unit"
	_body(Vector2(160, 0)).add_child(unit)
	for to: Vector2 in [Vector2(160, 28), Vector2(160, 900)]:
		await frames(3)
		var from: Vector2 = unit.get_parent().position
		unit.set_base("Health", 100.0)
		unit.get_parent().position = to
		for shot: Array in [[from, 100.0], [to, 90.0]]:
			archer.activate("Bolt", shot[0])
			world.advance(1.1)
			same(unit.get_value("Health"), shot[1])


func test_a_physics_body_without_a_shape_is_hit() -> void:
	var world: GasworksWorld = new_world(WORKSHOP)
	var body: CharacterBody2D = _body(Vector2(160, 0))
	body.get_child(0).free()
	var unit: GasworksActor = GasworksActor.new()
	unit.template = "Unit"
	body.add_child(unit)
	world.spawn("Unit", Vector2.ZERO).activate("Bolt", unit)
	await frames(3)
	same(unit.get_value("Health"), 90.0)


func test_reparenting() -> void:
	new_world()
	var mage: GasworksActor = fighter("Mage", Vector2.ZERO)
	var dummy: GasworksActor = GasworksActor.new()
	dummy.template = "Dummy"
	_body(Vector2(160, 0)).add_child(dummy)
	dummy.reparent(_body(Vector2(0, 900)))
	mage.activate("Fireball", Vector2(160, 0))
	await frames(70)
	same(dummy.get_value("Health"), 1000.0)
	var rifle: GasworksActor = GasworksActor.new()
	rifle.template = "Rifle"
	mage.add_child(rifle)
	for parent: Node in [dummy, self, mage]:
		rifle.reparent(parent)
		same(rifle.get_holder(), parent as GasworksActor)


func test_a_handler_may_free_the_world() -> void:
	var world: GasworksWorld = new_world()
	var dummy: GasworksActor = fighter("Dummy", Vector2.ZERO)
	dummy.apply_effect("Bleed")
	dummy.effect_ticked.connect(func(_effect: String) -> void: world.free())
	await frames(80)
	check(not is_instance_valid(world) and not dummy.is_spawned())


func test_targeting_in_a_crowd() -> void:
	var world: GasworksWorld = new_world(WORKSHOP)
	var units: Array[GasworksActor] = []
	for index: int in 100:
		units.append(GasworksActor.new())
		units[-1].template = "Unit"
		var body: Node2D = _body(Vector2(index % 10 - 5, floori(index / 10.0) - 5) * 96.0)
		body.get_child(0).disabled = index % 3 == 0
		body.add_child(units[-1])
	await get_tree().physics_frame
	for unit: GasworksActor in units:
		unit.activate("Nova")
	for index: int in 100:
		var edges: int = int(index % 10 in [0, 9]) + int(index < 10 or index >= 90)
		same(units[index].get_value("Health"), 60.0 + 10.0 * edges)
	same(units[55].get_nearest_enemy(), units[45])
	same(world.spawn("Unit", Vector2(9000, 9000)).get_nearest_enemy(), units[99])


func test_a_first_point_tells_3d() -> void:
	var world: GasworksWorld = new_world()
	same(world.spawn("Mage", Vector3.ONE).get_parent().position, Vector3.ONE)
	var saved: PackedByteArray = world.save()
	world.free()
	world = new_world()
	world.restore(saved)
	same(world.get_actors()[0].get_parent().position, Vector3.ONE)


func test_a_dry_run_leaves_no_turn_and_no_respawn() -> void:
	var world: GasworksWorld = new_world()
	var mage: GasworksActor = fighter("Mage", Vector2.ZERO)
	mage.set_base("Mana", 5.0)
	var trial: Callable = func() -> Vector2:
		mage.face(Vector2.UP)
		mage.respawn()
		return mage.get_facing()
	same(world.dry_run(trial), Vector2.UP)
	await frames(2)
	check(mage.get_facing() == Vector2.RIGHT and mage.get_value("Mana") < 10.0)

extends Suite
## What a script can ask of an actor and a world.


func test_effects_and_values() -> void:
	new_world()
	var hero: GasworksActor = fighter("Hero", Vector2.ZERO)
	var dummy: GasworksActor = fighter("Dummy", Vector2(5, 0))
	var changes: Array = listen(dummy.attribute_changed)
	check(dummy.apply_effect("SpellHit", hero, {"caller": {"Data.Damage": 80}}))
	check(["Health", 920.0, 1000.0] in changes, str(changes))
	check(dummy.apply_effect("Bleed", hero.get_parent(), {stacks = 3}))
	same(dummy.get_stacks("Bleed"), 3)
	check(dummy.has_tag("State") and "State.Bleeding" in dummy.get_tags())
	var bleed: Dictionary = dummy.get_effects({"any_tag": "Effect.Debuff"})[0]
	same([bleed.effect, bleed.source, bleed.remaining], ["Bleed", hero, 6.0])
	same(dummy.change_effects({"handle": bleed.handle}, {"remaining": 2}), 1)
	same(dummy.get_effect_tooltip("Bleed").values.remaining, 2.0)
	same([dummy.remove_effects("Bleed", 1), dummy.get_stacks("Bleed")], [1, 2])
	same([dummy.remove_effects({"source": hero}), dummy.get_effects()], [1, []])
	dummy.apply_effect("Chill")
	check("Chill" in dummy.explain("Speed") and "effect Chill" in dummy.dump())
	near(dummy.get_speed(), 3.0 * 32.0)
	same([dummy.get_base("Speed"), dummy.get_min("Speed")], [600.0, 150.0])


func test_abilities_ranks_and_items() -> void:
	new_world()
	var mage: GasworksActor = fighter("Mage", Vector2.ZERO)
	var montages: Array = listen(mage.montage_started)
	mage.set_rank("Fireball", 2)
	same(mage.get_ability_tooltip("Fireball").values["cost.Mana"], 22.0)
	same(mage.get_ability_tooltip("Fireball", 3).values.damage, 120.0)
	check(mage.get_ability_tooltip("Fireball").icon is Texture2D)
	check(mage.explain_ability("Fireball", "damage").begins_with("damage 90"))
	check(mage.press("Input.Skill1", Vector2(64, 0)) and mage.is_active("Fireball"))
	same([montages, mage.get_montages()[0].section], [[["Throw", 1.0]], "WindUp"])
	check(mage.cancel({"any_tag": ["Ability.Action"]}))
	same(mage.get_denial("Fireball"), "on cooldown for another 3 s")
	same(mage.change_cooldowns("Fireball", "shorten", 1.0), 1)
	same(mage.get_abilities()[0].cooldown, 2.0)
	same([mage.revoke("Fireball"), mage.can_activate("Fireball")], [1, false])

	var rifle: GasworksActor = GasworksActor.new()
	rifle.template = "Rifle"
	mage.add_child(rifle)
	check(rifle.get_holder() == mage and mage.can_activate({"ability": "Shoot", "item": rifle}))
	var gunner: GasworksActor = fighter("Gunner", Vector2(2, 0))
	mage.hand_over(rifle, gunner)
	check(rifle.get_holder() == gunner and not mage.can_activate("Shoot"))


func test_mistakes_get_an_error_and_change_nothing() -> void:
	var world: GasworksWorld = new_world()
	var mage: GasworksActor = fighter("Mage", Vector2.ZERO)
	var before: PackedByteArray = world.save()
	var gone: Node = Node.new()
	var freed: Array = [gone]
	gone.free()
	var mistakes: Dictionary[String, Callable] = {
		"did you mean `Fireball`": mage.activate.bind("Firebal"),
		"did you mean `Health`": mage.get_value.bind("Helth"),
		"no attribute `SpellPower`": mage.get_value.bind("SpellPower"),
		"finite number": mage.set_base.bind("Health", NAN),
		"finite Vector2": mage.activate.bind("Dash", Vector2(NAN, 0)),
		"a point in this world": mage.press.bind("Input.Dash", Vector3.ONE),
		"no option `levle`": mage.apply_effect.bind("Bleed", null, {"levle": 2}),
		"expected a GasworksActor": mage.activate.bind("Fireball", freed),
		"cannot advance": world.advance.bind(NAN),
		"did you mean `Wolf`": world.spawn.bind("Wolff"),
		"not what `save` gave": world.restore.bind(PackedByteArray([1, 2])),
		"empty": world.restore.bind(PackedByteArray()),
		"press_ability": mage.press.bind("Fireball"),
		"damaged": world.restore.bind(before.slice(0, -9)),
		"did you mean `Lunge`": world.set_task.bind("Lung", print),
	}
	for words: String in mistakes:
		mistakes[words].call()
		logged(words)
	same(world.save(), before)
	var typo: GasworksActor = fighter("Maeg", Vector2.ONE)
	check(not typo.is_spawned())
	logged("did you mean `Mage`")
	typo.get_value("Health")
	logged("could not spawn: no actor template `Maeg`")


func test_a_handler_may_do_anything() -> void:
	var world: GasworksWorld = new_world()
	var hero: GasworksActor = fighter("Hero", Vector2.ZERO)
	var dummy: GasworksActor = fighter("Dummy", Vector2(5, 0))
	var order: Array = []
	var on_effect: Callable = func(effect: String, _by: GasworksActor, _stacks: int) -> void:
		order.append(effect)
		world.pixels_per_unit = 16.0
		if effect == "Bleed":
			dummy.apply_effect("Stun")
			order.append(dummy.has_tag("State.Stunned"))
		else:
			world.spawn("Wolf", Vector2.ZERO)
			dummy.get_parent().queue_free()
	dummy.effect_applied.connect(on_effect)
	dummy.apply_effect("Bleed", hero)
	same(order, ["Bleed", true, "Stun"])
	await frames(2)
	same(world.get_actors().size(), 2)

	hero.attribute_changed.connect(func(...all: Array) -> void: hero.set_base("Armor", all[1] + 1))
	hero.set_base("Armor", 1.0)
	logged("handlers keep making changes")


func test_hooks_read_now_and_change_later() -> void:
	var world: GasworksWorld = new_world(WORKSHOP)
	var one: GasworksActor = world.spawn("Unit")
	var two: GasworksActor = world.spawn("Unit")
	var falloff: Callable = func(by: GasworksActor, to: GasworksActor, all: Array) -> float:
		by.set_base("Health", 1.0)
		return all[0] + to.get_value("Health") / 10.0 + by.get_value("Health") / 100.0
	world.set_function("Falloff", falloff)
	two.apply_effect("Hit", one)
	same([one.get_value("Health"), two.get_value("Health")], [1.0, 79.0])

	var ring: Callable = func(_by: GasworksActor, to: GasworksActor, all: Array) -> void:
		to.set_base("Health", all[0] * all[1])
		world.advance(1.0)
	world.set_step("Ring", ring)
	two.apply_effect("Bell")
	logged("inside a hook")
	same(two.get_value("Health"), 12.0)

	world.set_function("Falloff", Callable())
	world.set_execution_hook(func(...all: Array) -> Variant: return all[3] / 2.0)
	two.apply_effect("Hit")
	world.set_execution_hook(func(..._all: Array) -> Variant: return false)
	two.apply_effect("Hit")
	same(two.get_value("Health"), 7.0)


func test_host_tasks() -> void:
	var world: GasworksWorld = new_world(WORKSHOP)
	var one: GasworksActor = world.spawn("Unit")
	var two: GasworksActor = world.spawn("Unit")
	var pick: Callable = func(actor: GasworksActor, task: int, inputs: Dictionary) -> void:
		await get_tree().physics_frame
		actor.finish_task(task, "picked", {"victims": [two], "power": inputs.reach})
	world.set_task("Pick", pick)
	one.activate("Smite")
	same(one.get_tasks()[0].waiting, "host")
	await frames(2)
	same(two.get_value("Health"), 40.0)
	var stops: Array = listen(one.task_stopped)
	one.activate("Smite")
	one.cancel("Smite")
	await frames(2)
	same([stops.size(), two.get_value("Health")], [1, 40.0])
	# Without places, a projectile reaches its aim at once.
	one.activate("Bolt", two)
	await frames(2)
	same(two.get_value("Health"), 30.0)


func test_batches_and_dry_runs() -> void:
	var world: GasworksWorld = new_world()
	var hero: GasworksActor = fighter("Hero", Vector2.ZERO)
	var swap: Callable = func() -> void:
		hero.set_base("MaxHealth", 100.0)
		hero.set_base("MaxHealth", 600.0)
	world.batch(swap)
	same([hero.get_value("Health"), hero.get_max("Health")], [500.0, 600.0])
	var heard: Array = listen(hero.executed)
	var trial: Callable = func() -> float:
		hero.apply_effect("Bleed")
		hero.apply_effect("Dashing")
		world.advance(3.0)
		return hero.get_value("Health")
	same(world.dry_run(trial), 470.0)
	await frames(2)
	same([hero.get_value("Health"), heard, hero.get_parent().position], [500.0, [], Vector2.ZERO])


func test_nodes_that_come_and_go() -> void:
	var early: GasworksActor = fighter("Mage", Vector2.ZERO)
	var world: GasworksWorld = new_world()
	var dummy: GasworksActor = fighter("Dummy", Vector2(5, 0))
	early.set_base("Mana", 70.0)
	var folder: Node2D = Node2D.new()
	add_child(folder)
	early.get_parent().reparent(folder)
	same(early.get_value("Mana"), 70.0)
	early.activate("Fireball", dummy)
	await frames(30)
	folder.free()
	await frames(30)
	same([dummy.get_value("Health"), world.get_actors()], [940.0, [dummy]])

	get_tree().paused = true
	var time: float = world.get_time()
	await frames(5)
	same(world.get_time(), time)
	get_tree().paused = false

	dummy.respawn()
	await frames(1)
	same([dummy.get_value("Health"), world.get_actors()], [1000.0, [dummy]])
	dummy.despawn()
	dummy.get_value("Health")
	logged("has despawned")
	dummy.respawn()
	world.free()
	check(not dummy.is_spawned())
	dummy.get_value("Health")
	logged("in no world")
	new_world()
	check(dummy.is_spawned())


func test_a_scene_may_change_in_a_handler() -> void:
	var level: Node2D = Node2D.new()
	add_child(level)
	new_world(SAMPLE, level)
	var dummy: GasworksActor = fighter("Dummy", Vector2.ZERO, level)
	dummy.apply_effect("Bleed")
	var leave: Callable = func(_effect: String) -> void:
		remove_child(level)
		level.queue_free()
	dummy.effect_ticked.connect(leave)
	await frames(70)
	check(not is_instance_valid(level))


func test_shapes_walls_and_units() -> void:
	var world: GasworksWorld = new_world(WORKSHOP)
	world.pixels_per_unit = 64.0
	var units: Array[GasworksActor] = []
	for at: Vector2 in [Vector2.ZERO, Vector2(4, 0), Vector2(6, 1), Vector2(0, -3), Vector2(7, 0)]:
		var body: Node2D = Node2D.new()
		body.position = at * 64.0
		units.append(GasworksActor.new())
		units[-1].template = "Unit"
		body.add_child(units[-1])
		add_child(body)
	wall(Vector2(-2, -3), Vector2(2, -3))
	var health: Callable = func() -> Array:
		return units.map(func(unit: GasworksActor) -> int: return int(unit.get_value("Health")))
	await frames(1)
	units[0].activate("Beam", Vector2(10, 0))
	same(health.call(), [100, 90, 90, 100, 100])
	units[0].activate("Nova")
	same(health.call(), [100, 80, 90, 90, 100])
	world.walls_block_targeting = true
	units[0].activate("Nova")
	same(health.call(), [100, 70, 90, 90, 100])
	check(units[0].can_see(units[1]) and not units[0].can_see(units[3]))
	# At 10 units a frame, it still meets what is first in its way.
	units[0].activate("Bolt", units[3])
	units[0].activate("Bolt", units[4])
	await frames(3)
	same([health.call(), world.get_child_count()], [[100, 60, 90, 90, 100], 0])
	units[0].face(Vector2.UP)
	units[0].apply_effect("Blink")
	same(units[0].get_parent().position, Vector2(0, -192))


func test_a_save_goes_on_in_a_fresh_scene() -> void:
	var results: Array = []
	var saved: PackedByteArray = []
	for run: int in 2:
		var level: Node2D = Node2D.new()
		add_child(level)
		var world: GasworksWorld = new_world(SAMPLE, level)
		var mage: GasworksActor = fighter("Mage", Vector2.ZERO, level)
		var dummy: GasworksActor = fighter("Dummy", Vector2(9, 0), level)
		var slain: GasworksActor = fighter("Troll", Vector2(0, 9), level)
		world.auto_advance = false
		await frames(1)
		if run == 0:
			slain.get_parent().free()
			mage.grant("AcidArrow")
			mage.activate("AcidArrow", Vector2(9, 2) * 32.0)
			mage.activate("Fireball", dummy)
			world.advance(0.6)
			mage.activate("Dash", Vector2(0, -99))
			world.advance(0.1)
			saved = world.save()
		else:
			var gone: Array = listen(slain.despawned)
			check(world.restore(saved))
			await frames(1)
			same([gone.size(), mage.get_spawns()[0].template], [1, "AcidPool"])
		world.advance(5.0)
		results.append([dummy.get_value("Health"), mage.get_parent().position.round()])
		level.free()
	same(results, [[805.0, Vector2(0, -128)], [805.0, Vector2(0, -128)]])


func test_a_node_may_be_freed_at_once() -> void:
	var world: GasworksWorld = new_world()
	var hero: GasworksActor = fighter("Hero", Vector2.ZERO)
	var first: GasworksActor = fighter("Dummy", Vector2(5, 0))
	var second: GasworksActor = fighter("Dummy", Vector2(9, 0))
	first.apply_effect("Bleed", second)
	first.apply_effect("Dashing")
	world.set_duration_hook(
		func(..._all: Array) -> float:
			second.get_parent().free()
			return 9.0
	)
	hero.apply_effect("Bleed")
	world.set_duration_hook(Callable())
	same([hero.get_effects()[0].duration, world.get_actors().size()], [9.0, 2])
	var hits: Array = listen(first.executed)
	await frames(70)
	hero.effect_ticked.connect(
		func(_effect: String) -> void: first.get_parent().free(), CONNECT_ONE_SHOT
	)
	await frames(70)
	same([hits[0][2], world.get_actors()], [null, [hero]])
	hero.effect_ticked.connect(func(_effect: String) -> void: world.queue_free())
	await frames(70)
	check(not hero.is_spawned())


func test_a_body_at_no_real_place_does_no_harm() -> void:
	var world: GasworksWorld = new_world()
	var mage: GasworksActor = world.spawn("Mage", Vector2.ZERO)
	var dummy: GasworksActor = world.spawn("Dummy", Vector2(224, 0))
	await frames(1)
	dummy.get_parent().position = Vector2(NAN, INF)
	mage.activate("Fireball", dummy)
	await frames(70)
	same(dummy.get_value("Health"), 940.0)
	mage.apply_effect("Dashing", null, {"caller": {"Data.Distance": 1e300}})
	await frames(20)
	check(mage.get_parent().position.is_finite())


func test_an_ability_may_start_in_a_physics_callback() -> void:
	var world: GasworksWorld = new_world()
	world.actor_scenes = {"Skeleton": load("res://2d/fighter.tscn")}
	var mage: GasworksActor = fighter("Mage", Vector2.ZERO)
	mage.add_set("Sorcery")
	mage.grant("RaiseSkeleton")
	var plate: Area2D = Area2D.new()
	plate.collision_mask = 2
	plate.add_child(mage.get_node("../Shape").duplicate())
	plate.body_entered.connect(
		func(_body: Node) -> void: mage.activate("RaiseSkeleton", Vector2.ONE)
	)
	add_child(plate)
	await frames(5)
	check(mage.get_spawns()[0].is_inside_tree())

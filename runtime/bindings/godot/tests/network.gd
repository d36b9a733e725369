extends Suite
## A server and clients, each a branch of the tree with physics of its own, over ENet on loopback.

var _port: int


func finish() -> void:
	for side: Node in get_children():
		side.multiplayer.multiplayer_peer.close()
		side.get_node("World").free()
		get_tree().set_multiplayer(null, side.get_path())


## The first is the server.
func _side(project: String) -> GasworksWorld:
	var side: SubViewport = SubViewport.new()
	add_child(side)
	var peer: ENetMultiplayerPeer = ENetMultiplayerPeer.new()
	if _port == 0:
		peer.set_bind_ip("127.0.0.1")
		same(peer.create_server(0), OK)
		_port = peer.host.get_local_port()
	else:
		same(peer.create_client("127.0.0.1", _port), OK)
	get_tree().set_multiplayer(SceneMultiplayer.new(), side.get_path())
	side.multiplayer.multiplayer_peer = peer
	var world: GasworksWorld = GasworksWorld.new()
	world.name = "World"
	world.project = load(project)
	world.networked = true
	side.add_child(world)
	return world


func test_a_client_predicts_and_the_server_decides() -> void:
	var worlds: Array[GasworksWorld] = [_side(SAMPLE), _side(SAMPLE), _side(SAMPLE)]
	var joins: Array = listen(worlds[0].player_joined)
	var mages: Array[GasworksActor] = []
	var dummies: Array[GasworksActor] = []
	for world: GasworksWorld in worlds:
		mages.append(fighter("Mage", Vector2.ZERO, world.get_parent()))
		dummies.append(fighter("Dummy", Vector2(7, 0), world.get_parent()))
	mages[0].set_multiplayer_authority(worlds[1].multiplayer.get_unique_id())
	mages[0].grant("AcidArrow", {"input": "Input.Skill4"})
	await until(func() -> bool: return mages[1].is_controlled_here() and dummies[1].is_spawned())
	await until(func() -> bool: return mages[2].is_spawned() and dummies[2].is_spawned())
	same([joins.size(), mages[0].is_controlled_here()], [2, false])

	var confirmed: Array = listen(mages[1].input_confirmed)
	var shots: Array = worlds.map(func(it: Node) -> Array: return listen(it.projectile_launched))
	var cues: Array = listen(dummies[2].cue_played)
	check(mages[1].press("Input.Skill1", dummies[1]))
	same([mages[1].get_value("Mana"), mages[0].get_value("Mana")], [80.0, 100.0])
	await until(func() -> bool: return dummies[2].get_value("Health") <= 940.0)
	same([confirmed, mages[0].get_value("Mana")], [[["Fireball"]], 80.0])
	same(shots.map(func(heard: Array) -> int: return heard.size()), [1, 1, 1])
	check(not cues.is_empty())

	mages[1].press("Input.Skill4", Vector2(0, 160))
	await until(func() -> bool: return worlds[2].get_actors().size() == 3)
	var pool: Node2D = worlds[2].get_actors()[2].get_parent()
	same([pool.name, pool.position.round()], [&"AcidPool_3", Vector2(0, 160)])
	mages[1].press("Input.Dash", Vector2(-320, 0))
	check(mages[1].is_in_motion() and not mages[0].is_in_motion())
	await until(func() -> bool: return mages[0].get_parent().position.x < -127.9)
	near(mages[1].get_parent().position.x, -128.0, 16.0)

	mages[2].press("Input.Skill1")
	logged("not this player's")
	mages[1].set_base("Mana", 100.0)
	logged("on the server")
	dummies[0].set_visible_to(worlds[2].multiplayer.get_unique_id(), false)
	await until(func() -> bool: return not dummies[2].is_spawned())
	check(dummies[1].is_spawned())
	var leaves: Array = listen(worlds[0].player_left)
	worlds[2].multiplayer.multiplayer_peer.close()
	await until(func() -> bool: return leaves.size() == 1)


func test_a_client_follows_the_servers_swap() -> void:
	var folder: String = copy_of_workshop()
	var server: GasworksWorld = _side(folder + "gasworks.ron")
	var client: GasworksWorld = _side("res://tests/workshop/gasworks.ron")
	var joins: Array = listen(server.player_joined)
	var swaps: Array = listen(client.content_changed)
	var units: Array[GasworksActor] = []
	for world: GasworksWorld in [server, client]:
		units.append(GasworksActor.new())
		units[-1].name = "Unit"
		units[-1].template = "Unit"
		world.add_sibling(units[-1])
	var gone: Array = listen(units[1].despawned)
	var wolf: GasworksActor = server.spawn("Unit", Vector2(32, 0))
	units[0].set_multiplayer_authority(client.multiplayer.get_unique_id())
	await until(func() -> bool: return client.get_actors().size() == 2)

	write(folder + "Hit.effect.ron", '(modifiers: [(attribute: "Health", op: Add, magnitude: -1)])')
	await until(func() -> bool: return swaps.size() == 1 and client.get_actors().size() == 2)
	check(units[1].is_controlled_here())
	wolf.apply_effect("Hit")
	await until(func() -> bool: return client.get_actors()[1].get_value("Health") == 99.0)
	same([joins.size(), gone, client.get_child_count()], [1, [], 1])

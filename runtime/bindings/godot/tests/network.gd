extends Suite
## A server and clients, each a branch of the tree with physics of its own, over ENet on loopback.

var _port: int


## Takes a client world's place, to ask by hand. It keeps the first letters of each answer's kind.
class Asker:
	extends Node

	var heard: Array[String] = []

	func _init() -> void:
		name = "World"
		for method: String in ["_receive_packet", "_receive_message"]:
			rpc_config(method, {"rpc_mode": MultiplayerAPI.RPC_MODE_ANY_PEER})

	## In MessagePack.
	func say(kind: String, value: PackedByteArray = []) -> void:
		var head: PackedByteArray = (
			[0x81, 0xa0 + kind.length()] if value else [0xa0 + kind.length()]
		)
		rpc_id(1, "_receive_message", head + kind.to_ascii_buffer() + value)

	func _receive_message(bytes: PackedByteArray) -> void:
		heard.append(bytes.slice(2, 6).get_string_from_ascii())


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
	var client: GasworksWorld = _side(WORKSHOP)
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

	client.multiplayer.multiplayer_peer.close()
	client.multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	await frames(2)
	units[1].apply_effect("Hit")
	same([units[1].get_value("Health"), swaps.size()], [90.0, 2])


func test_a_restore_keeps_owners_and_who_sees_whom() -> void:
	var server: GasworksWorld = _side(WORKSHOP)
	var client: GasworksWorld = _side(WORKSHOP)
	var seen: Callable = func() -> Array:
		return client.get_actors().map(
			func(it: GasworksActor) -> Array:
				return [it.get_value("Health"), it.is_controlled_here()]
		)
	server.spawn("Unit", Vector2.ZERO).set_multiplayer_authority(client.multiplayer.get_unique_id())
	server.spawn("Unit", Vector2.ZERO).set_visible_to(0, false)
	await until(func() -> bool: return seen.call() == [[100.0, true]])
	var saved: PackedByteArray = server.save()
	server.spawn("Unit", Vector2.ONE).set_visible_to(0, false)
	await frames(5)
	server.restore(saved)
	server.spawn("Unit", Vector2.ONE, {"Health": 7})
	await until(func() -> bool: return seen.call() == [[100.0, true], [7.0, false]])
	server.get_actors()[1].respawn()
	server.get_actors()[1].respawn()
	await until(func() -> bool: return seen.call() == [[100.0, true], [100.0, false]])


func test_a_launch_gives_no_secret_away() -> void:
	var folder: String = copy_of_workshop()
	write(
		folder + "Luck.attributes.ron", '(attributes: [(name: "Fate", base: 7, owner_only: true)])'
	)
	write(folder + "Quiet.actor.ron", '(replication: Minimal, abilities: [(ability: "Bolt")])')
	var graph: String = '(graph: (nodes: {"fire": LaunchProjectile(effect: "Hit", %s)}, '
	var secrets: Array[String] = [
		'speed: "self.Fate"', 'speed: 1, radius: "self.Fate"', 'speed: 1, lifetime: "self.Fate"'
	]
	for index: int in 3:
		write(
			folder + "Shot%d.ability.ron" % index,
			graph % secrets[index] + 'wires: [("activated", "fire")]))'
		)
	var step: String = '(execution: [Launch(effect: "Hit", start: Target, at: Source, speed: %s)])'
	write(folder + "Toss.effect.ron", step % '"source.Fate"')
	write(folder + "Bell.effect.ron", step.replace('"Hit"', '"Blink"') % "1")
	var server: GasworksWorld = _side(folder + "gasworks.ron")
	var client: GasworksWorld = _side(folder + "gasworks.ron")
	var unit: GasworksActor = server.spawn("Unit", Vector2.ZERO)
	var quiet: GasworksActor = server.spawn("Quiet", Vector2(0, 900))
	var hidden: GasworksActor = server.spawn("Unit", Vector2(0, -900))
	hidden.set_visible_to(0, false)
	unit.add_set("Luck")
	await until(func() -> bool: return client.get_actors().size() == 2)
	var shots: Array = [listen(server.projectile_launched), listen(client.projectile_launched)]
	for index: int in 3:
		unit.grant("Shot%d" % index)
		unit.activate("Shot%d" % index, Vector2(99, 0))
	quiet.apply_effect("Toss", unit)
	hidden.apply_effect("Bell", unit)
	quiet.activate("Bolt", Vector2(99, 900))
	unit.activate("Bolt", Vector2(99, 0))
	await until(func() -> bool: return not shots[1].is_empty())
	same([shots[0].size(), shots[1].size(), shots[1][0][1].source], [7, 1, client.get_actors()[0]])


func test_a_server_answers_only_what_it_should() -> void:
	var server: GasworksWorld = _side(WORKSHOP)
	var client: GasworksWorld = _side(WORKSHOP)
	var side: Node = client.get_parent()
	client.free()
	var asker: Asker = Asker.new()
	side.add_child(asker)
	server.actor_scenes = {"Unit": scene_with_item("Unit")}
	server.spawn("Unit", Vector2.ZERO)
	server.spawn("Unit", Vector2.ZERO).set_visible_to(0, false)
	await until(func() -> bool: return asker.multiplayer.get_peers().size() == 1)
	for run: int in 6:
		asker.say("WhichContent")
		asker.say("Goodbye")
		await frames(3)
	# The visible actor and its item are asked for last.
	for serial: int in [4, 3, 2, 1]:
		for slot: int in 5:
			asker.say("WhichNode", [0xcf, 0, 0, 0, serial, 0, 0, 0, slot])
	await until(func() -> bool: return "Made" in asker.heard)
	same([asker.heard.count("Node"), asker.heard.count("Made")], [1, 1])
	check(asker.heard.count("Cont") in [1, 2, 3], str(asker.heard))

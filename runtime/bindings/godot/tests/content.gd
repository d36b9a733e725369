extends Suite
## Reloading, errors, translations, recording and the live link.


func test_a_save_reaches_the_game_and_an_error_does_not() -> void:
	var folder: String = copy_of_workshop()
	var world: GasworksWorld = new_world(folder + "gasworks.ron")
	var unit: GasworksActor = world.spawn("Unit")
	var swaps: Array = listen(world.content_changed)
	unit.apply_effect("Hit")
	write(folder + "Hit.effect.ron", '(modifiers: [\n(attribute: "Helth", op: Add, magnitude: 1)])')
	await until(func() -> bool: return not world.project.get_errors().is_empty())
	logged(folder + "Hit.effect.ron:2:")
	unit.apply_effect("Hit")
	write(folder + "Hit.effect.ron", '(modifiers: [(attribute: "Health", op: Add, magnitude: -1)])')
	await until(func() -> bool: return swaps.size() == 1)
	unit.apply_effect("Hit")
	same([unit.get_value("Health"), world.project.get_errors().size()], [79.0, 0])


func test_a_world_starts_once_its_project_is_mended() -> void:
	var folder: String = copy_of_workshop()
	write(folder + "Odd.effect.ron", "(duration: ")
	new_world(folder + "gasworks.ron")
	logged("Odd.effect.ron:1:")
	var unit: GasworksActor = GasworksActor.new()
	unit.template = "Unit"
	add_child(unit)
	check(not unit.is_spawned())
	unit.get_value("Health")
	logged("its project has errors")
	write(folder + "Odd.effect.ron", "()")
	await until(unit.is_spawned)


func test_a_scene_loads_on_another_thread() -> void:
	var path: String = copy_of_workshop() + "gasworks.ron"
	ResourceLoader.load_threaded_request(path)
	var project: GasworksProject = ResourceLoader.load_threaded_get(path)
	same(project.get_names("template"), PackedStringArray(["Unit"]))


func test_tooltips_are_translated() -> void:
	new_world()
	var mage: GasworksActor = fighter("Mage", Vector2.ZERO)
	check("deals 60 damage" in mage.get_ability_tooltip("Fireball").text)
	# What `gasworks export --text` wrote, as a translator would fill it in.
	var catalog: String = FileAccess.get_file_as_string("res://previews/texts.pot")
	catalog = catalog.replace("Language: ", "Language: de")
	catalog = catalog.replace('alight."\nmsgstr ""', 'alight."\nmsgstr "{damage:0} Schaden"')
	write("res://scratch/de.po", catalog)
	var by_context: Translation = load("res://scratch/de.po")
	var by_key: Translation = Translation.new()
	by_key.locale = "de"
	by_key.add_message("ability.Fireball.name", "Feuerball")
	[by_context, by_key].map(TranslationServer.add_translation)
	TranslationServer.set_locale("de")
	var tooltip: Dictionary = mage.get_ability_tooltip("Fireball")
	same([tooltip.name, tooltip.text], ["Feuerball", "60 Schaden"])
	same(mage.get_ability_tooltip("Meteor").name, "Meteor")
	TranslationServer.set_locale("en")
	[by_context, by_key].map(TranslationServer.remove_translation)


func test_recording_and_accounts() -> void:
	var world: GasworksWorld = new_world()
	var dummy: GasworksActor = fighter("Dummy", Vector2.ZERO)
	var path: String = "res://previews/fight.recording"
	check(world.start_recording(path))
	await frames(1)
	var empty: int = FileAccess.get_size(path)
	var hits: Array = listen(dummy.executed)
	world.keep_accounts(true)
	dummy.apply_effect("Strike")
	check(not hits[0][3].workings.is_empty())
	world.free()
	check(empty > 0 and FileAccess.get_size(path) > empty)


func test_the_link_is_off_until_it_is_checked() -> void:
	var world: GasworksWorld = new_world()
	var games: String = OS.get_environment("GASWORKS_GAMES")
	await frames(2)
	same(world.get_live_link_status(), {})
	world.live_link = true
	await frames(2)
	check(world.get_live_link_status().address.begins_with("127.0.0.1:"))
	same(DirAccess.get_files_at(games).size(), 1)
	check(not world.open_live_link("nowhere"))
	logged("no address")
	world.live_link = false
	await frames(2)
	same([world.get_live_link_status(), DirAccess.get_files_at(games).size()], [{}, 0])


func test_the_demos_play() -> void:
	var arena: Node = load("res://2d/arena.tscn").instantiate()
	add_child(arena)
	var mage: GasworksActor = GasworksActor.of(arena.get_node("Mage"))
	await frames(2)
	same(arena.get_node("Hud/Bar").get_child_count(), 8)
	check("20 Mana" in (arena.get_node("Hud/Bar/Fireball") as Slot).describe())
	await frames(700)
	check(mage.get_value("Health") < 400.0, "a wolf's bite")
	arena.free()
	var duel: Node = load("res://3d/duel.tscn").instantiate()
	add_child(duel)
	await frames(100)
	check(GasworksActor.of(duel.get_node("Troll")).has_tag("State.Burning"))


func test_an_editors_edit_changes_a_hit() -> void:
	var world: GasworksWorld = new_world(WORKSHOP)
	var unit: GasworksActor = world.spawn("Unit")
	var swaps: Array = listen(world.content_changed)
	unit.apply_effect("Hit")
	world.open_live_link()
	var link: Dictionary = world.get_live_link_status()
	var folder: String = ProjectSettings.globalize_path("res://previews/")
	var editor: int = OS.create_process(
		folder + "edit", [link.address, link.token, folder + "edited.bundle"]
	)
	await until(func() -> bool: return swaps.size() == 1)
	unit.apply_effect("Hit")
	same([unit.get_value("Health"), world.get_live_link_status().is_attached], [87.0, true])
	world.close_live_link()
	await until(func() -> bool: return not OS.is_process_running(editor))

extends Suite
## Runs from the pack that `--export-pack` wrote.


func test_the_content_is_there_without_its_sources() -> void:
	check(not FileAccess.file_exists("res://arena/fireball/Fireball.ability.ron"))
	check(FileAccess.file_exists("res://project.binary"), "running from a pack")
	new_world()
	var mage: GasworksActor = fighter("Mage", Vector2.ZERO)
	var dummy: GasworksActor = fighter("Dummy", Vector2(7, 0))
	check(mage.get_ability_tooltip("Fireball").icon is Texture2D)
	mage.activate("Fireball", dummy)
	await frames(70)
	same(dummy.get_value("Health"), 940.0)

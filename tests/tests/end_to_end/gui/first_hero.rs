//! A whole hero from an empty project, by what a newcomer can see, and the searches that lead to mechanics.

use egui::Key;
use gasworks::starter::Starter;
use gasworks::ui::show_graphs;

use super::driver::Editor;
use crate::sandbox::Sandbox;
use crate::skills::{assert_clean, cast, play, started};

fn new_ability<'a>(editor: &'a mut Editor, name: &str, template: &str) -> &'a mut Editor {
    editor.click("New asset").click("New ability").type_text(name).click(template).click("Create")
}

#[test]
fn a_hero_with_a_passive_three_ranked_abilities_tooltips_and_a_talent_takes_under_70_clicks() {
    let project = started(Starter::Empty);
    let mut editor = Editor::on(&project);
    // As a user first has it.
    show_graphs(&editor.harness().ctx, false);

    new_ability(&mut editor, "SecondWind", "Passive").shows("Heals you by 2 each second.");
    new_ability(&mut editor, "FrostBolt", "Skill shot").shows("Hero has it, on key 1");
    editor.click("Add to the hit").click("Slow").click("Add to the hit").click("Mark");
    editor.shows("Fires a shot up to 10 m, which deals 20 damage to the first enemy in its way. Slows by 20% for 2 s. Marks for 4 s.");
    editor.shows("Rank 1 of 5 · 10 Mana · 3 s cooldown");
    new_ability(&mut editor, "Pounce", "Dash").shows("Hero has it, on key 2");
    editor.click("Choose when it resets").click("It hits a marked target");
    editor.shows("Dashes 5 m, and deals 10 damage to each enemy in the way. Hitting a marked enemy uses up the mark and resets the cooldown.");
    new_ability(&mut editor, "Blizzard", "Zone").shows("Hero has it, on key 3");
    editor
        .shows("Leaves a zone for 4 s, which deals 5 damage to enemies within 3 m at once and each second.");
    editor.click("Add a talent").click("Tune damage").shows("which deals 6 damage");
    editor.click("Give BlizzardDamageTalent to Hero").shows("which deals 6 damage");
    editor.click("File").click("Save");
    assert!(editor.clicks() < 70, "{} clicks", editor.clicks());

    let document = project.open();
    assert_clean(&document, "the hero");
    let actors = r#""hero": (template: "Hero", values: {"Health": 50}), "dummy": (sets: ["Body", "Vitals"], position: (3, 0))"#;
    let (lost, marked, waits) =
        ("loss(dummy.Health)", "has(dummy, 'State.Marked')", "cooldown(hero, 'Pounce')");
    play(&document, actors, "", &[(3.0, "hero.Health", 50.0 + 3.0 * 2.0)]);

    let shot = [
        (1.0, lost, 20.0),
        (1.0, "dummy.Speed", 5.0 * 0.8),
        (1.0, marked, 1.0),
        (3.0, "dummy.Speed", 5.0),
        (5.0, marked, 0.0),
    ];
    play(&document, actors, &cast(0.0, "FrostBolt"), &shot);
    play(
        &document,
        actors,
        &cast(0.0, "Pounce"),
        &[(1.0, lost, 10.0), (1.0, waits, 6.0 - 1.0), (1.0, "distance(hero, dummy)", 5.0 - 3.0)],
    );
    // The second dash finds the mark used up.
    let combo = cast(0.0, "FrostBolt") + &cast(1.0, "Pounce") + &cast(2.0, "Pounce");
    play(
        &document,
        actors,
        &combo,
        &[(1.5, waits, 0.0), (1.5, marked, 0.0), (3.0, waits, 6.0 - 1.0), (3.0, lost, 20.0 + 2.0 * 10.0)],
    );

    // The zone hits as it appears and in each of 4 seconds, for a fifth more with the talent.
    play(
        &document,
        actors,
        &cast(0.0, "Blizzard"),
        &[(1.5, lost, 2.0 * 5.0 * 1.2), (9.0, lost, 5.0 * 5.0 * 1.2)],
    );
    let untalented = r#""hero": (sets: ["Body", "Vitals"], values: {"Team": 1}, abilities: [(ability: "Blizzard")]), "dummy": (sets: ["Body", "Vitals"])"#;
    play(&document, untalented, &cast(0.0, "Blizzard"), &[(9.0, lost, 5.0 * 5.0)]);

    let at_rank_5 = |ability: &str| {
        format!(
            r#"(at: 0, do: SetLevel(actor: "hero", ability: "{ability}", level: 5)),{}"#,
            cast(0.0, ability)
        )
    };
    play(&document, actors, &at_rank_5("FrostBolt"), &[(1.0, lost, 60.0), (1.0, "dummy.Speed", 5.0 * 0.6)]);
    play(&document, actors, &at_rank_5("Pounce"), &[(1.0, lost, 30.0), (1.0, waits, 4.0 - 1.0)]);
    play(&document, actors, &at_rank_5("Blizzard"), &[(9.0, lost, 5.0 * 15.0 * 1.2)]);
}

#[test]
fn a_genre_is_chosen_in_the_dialog_and_opens_on_its_playground() {
    let (sandbox, mut editor) = (Sandbox::empty(), Editor::welcome());
    editor.click("File").click("New project…*").click("MOBA");
    editor
        .fill("Folder for the new project", sandbox.path("Lanes").to_str().unwrap())
        .shows("Close Playground");
    editor
        .click("New asset")
        .click("New ability")
        .shows("on key 2")
        .click("Damage effect")
        .click("Through PhysicalDamage");
    editor.fill("Name", "Spear").health_ends_at(1000.0 - 40.0).wrote("SpearHit.effect.ron", "PhysicalDamage");
}

const WORDS: [&str; 11] =
    ["dash", "zone", "spawn", "teleport", "knockback", "stun", "slow", "shield", "heal", "summon", "aura"];

fn with_a_blank_ability() -> Sandbox {
    started(Starter::Empty).with("It.ability.ron", "()").with("Blank.effect.ron", "()")
}

#[test]
fn the_menus_of_nodes_and_steps_find_each_mechanic_and_add_it_in_one_undo_step() {
    let project = with_a_blank_ability();
    let mut editor = Editor::on(&project);
    editor.click("Steps section");
    for word in WORDS {
        editor.click("Add to execution").enter(word);
        assert!(editor.text("Blank.effect.ron").to_lowercase().contains(word), "{word}");
        editor.undo().is_untouched();
    }
    editor.go_to("It");
    for word in WORDS {
        editor.add_node(word);
        assert!(editor.text("It.ability.ron").to_lowercase().contains(word), "{word}");
        editor.undo().is_untouched();
    }
    editor.add_node_after("activated.then", "dash").wrote("It.ability.ron", r#"effect: "ItDash", to: Owner"#);
    assert_clean(editor.document(), "a dash");
}

#[test]
fn go_to_and_the_recipes_find_each_mechanic() {
    let project = with_a_blank_ability();
    let mut editor = Editor::on(&project);
    for word in WORDS {
        editor.ctrl(Key::P).type_text(word).lacks("Nothing matches").press(Key::Escape);
    }
    editor.go_to("zone").shows("Leaves an area at the aim").press(Key::Escape);
    editor.go_to("stun").shows("Close Stun").undo().is_untouched();
    editor.ctrl(Key::R);
    for word in WORDS {
        let found = editor.ctrl(Key::A).type_text(word);
        assert!(
            found.words().iter().any(|it| it.starts_with("Recipe ") || it == "New teleport effect"),
            "{word}"
        );
    }
    editor.ctrl(Key::A).type_text("teleport").click("New teleport effect").shows("Close Teleport");
}

#[test]
fn a_node_that_is_given_a_dash_moves_the_caster() {
    let ability = |effect: &str| {
        format!(
            r#"(graph: (nodes: {{"go": ApplyEffect(effect: "{effect}")}}, wires: [("activated", "go")]))"#
        )
    };
    let project = started(Starter::Empty)
        .with("Blink.effect.ron", "(motion: (way: ToAim, distance: 3))")
        .with("Push.effect.ron", "(motion: (way: Away, distance: 3))")
        .with("It.ability.ron", ability("Push"))
        .with("Idle.ability.ron", ability("Blink"));
    let mut editor = Editor::on(&project);
    editor
        .go_to("It")
        .select_node("go")
        .pick("graph nodes 1 effect", "Blink")
        .wrote("It.ability.ron", "to: Owner");
    editor
        .undo()
        .go_to("Push")
        .click("motion way")
        .click("towards the aim")
        .wrote("It.ability.ron", "to: Owner");
    editor.undo().is_untouched();
    editor.go_to("Idle").click("Show the sheet").shows("Blink moves nobody").click("Do that");
    editor.wrote("Idle.ability.ron", "to: Owner").lacks("moves nobody");
}

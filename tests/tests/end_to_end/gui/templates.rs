//! A new ability starts from a template.

use gasworks::document::{Edit, Setup, Template};

use super::driver::Editor;
use crate::sandbox::Sandbox;

#[test]
fn every_template_checks_clean_in_an_empty_project_and_in_the_sample_and_is_one_undo_step() {
    for project in [Sandbox::empty().with("gasworks.ron", "(format: 1)"), Sandbox::copy_of("sample-project")]
    {
        let mut document = project.open();
        for template in Template::ALL {
            let edit = Edit::CreateAbility {
                folder: "new".to_owned(),
                name: "Tryout".to_owned(),
                template,
                setup: Setup::default(),
            };
            document.edit(edit, None).unwrap();
            let problems: Vec<_> = document.checked().diagnostics().collect();
            assert!(problems.is_empty(), "{template:?}: {problems:?}");
            assert!(document.project().asset("new/Tryout.ability.ron").is_some());
            document.undo();
            assert_eq!(document.unsaved().count(), 0, "{template:?}");
        }
    }
}

#[test]
fn templates_keep_clear_of_names_that_are_taken() {
    let project = Sandbox::poisoning().with("ZapHit.effect.ron", "()");
    let mut document = project.open();
    for name in ["Zap", "Z ap", "火球"] {
        let edit = Edit::CreateAbility {
            folder: String::new(),
            name: name.to_owned(),
            template: Template::Cast,
            setup: Setup::default(),
        };
        document.edit(edit, None).unwrap();
    }
    assert_eq!(document.checked().diagnostics().count(), 0);
    let text = |path: &str| document.project().file(path).unwrap().text();
    assert!(text("Zap.ability.ron").contains("ZapHit2"));
    assert!(text("Z ap.ability.ron").contains("Ability.Action.Zap2"));
    assert_eq!(text("ZapHit.effect.ron"), "()");
}

#[test]
fn a_copy_of_the_only_skill_shares_the_damage_pipeline() {
    let project = crate::skills::started(gasworks::starter::Starter::Genre(gasworks::starter::Genre::Action));
    let mut editor = Editor::on(&project);
    editor.go_to("Slash").right_click("Slash.ability.ron").click("Duplicate…").enter("Stab");
    editor.wrote("abilities/Stab.ability.ron", r#"effect: "DealDamage""#);
}

#[test]
fn a_fresh_template_is_the_hero_and_a_blank_ability_offers_the_starters() {
    let project = crate::skills::started(gasworks::starter::Starter::Empty)
        .with("Ranger.actor.ron", "()")
        .with("Lunge.ability.ron", "()");
    let mut editor = Editor::on(&project);
    editor.go_to("Lunge").click("Show the sheet").click("Start from Dash").lacks("Start from Zone");
    editor.click("Give this to Ranger").wrote("Ranger.actor.ron", "Lunge").shows("Ranger has it, on key 1");
    editor.click("Choose when it resets").click("It hits a marked target").shows("Nothing leaves a mark yet");
    editor.right_click("Lunge.ability.ron").click("Rename…").enter("BearHug");
    editor.wrote("BearHug.ability.ron", r#"name: "Bear Hug""#);
    assert_eq!(editor.document().checked().diagnostics().count(), 0);
}

#[test]
fn the_new_dialog_offers_the_templates_and_opens_the_ability() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("New asset").click("New ability").type_text("Bolt");
    editor
        .click("Cast")
        .shows("Plays a montage")
        .click("Create")
        .shows("Close Bolt")
        .shows("BoltCast.montage.ron");
    editor.shows("3/2.75/2.5/2.25/2 s cooldown. Aims at most 8 away. Only if the target is an enemy. Plays BoltCast, then applies BoltHit (with Data.Damage = damage) to the target");
    editor.wrote("venom/BoltHit.effect.ron", "DealDamage");
    editor.wrote("core/DealDamage.effect.ron", r#"attribute: "Health""#).undo().is_untouched();
}

#[test]
fn every_template_changes_someones_health_when_its_button_is_pressed() {
    // The button is pressed at 0 s, and again at 2.5 s only for the toggle. The hero's Health starts at 50.
    let cases = [
        (Template::Instant, "dummy", 100.0 - 20.0),
        (Template::Cast, "dummy", 100.0 - 20.0),
        (Template::Channel, "dummy", 100.0 - 6.0 * 5.0),
        (Template::Toggle, "hero", 50.0 - 3.0 * 2.0),
        (Template::Passive, "hero", 50.0 + 4.0 * 2.0),
    ];
    for (template, actor, health) in cases {
        let project = Sandbox::empty().with("gasworks.ron", "(format: 1)");
        let mut document = project.open();
        document
            .edit(
                Edit::CreateAbility {
                    folder: String::new(),
                    name: "Zap".to_owned(),
                    template,
                    setup: Setup::default(),
                },
                None,
            )
            .unwrap();
        document.save().unwrap();
        let press = r#"Press(actor: "hero", ability: "Zap", target: "dummy")"#;
        let again =
            if template == Template::Toggle { format!("(at: 2.5, do: {press}),") } else { String::new() };
        let scenario = format!(
            r#"(duration: 4.5, actors: {{"hero": (sets: ["Vitals"], values: {{"Health": 50}}, abilities: [(ability: "Zap")]), "dummy": (sets: ["Vitals"])}},
            steps: [(at: 0, do: {press}), (at: 0.1, do: Release(actor: "hero", ability: "Zap")), {again}])"#
        );
        let project = project.with("Try.scenario.ron", scenario);
        let mut editor = Editor::on(&project);
        let lane = editor.go_to("Try").timeline().attribute(actor, "Health").expect("no lane for Health");
        assert_eq!(lane.points.last().unwrap().current, health, "{template:?}");
    }
}

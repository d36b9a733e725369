//! Playing a quick look by hand: its steps, its keys and its level.

use egui::{Event, Key, Modifiers};

use super::driver::Editor;
use super::stage::{in_the_yard, yard};
use crate::sandbox::Sandbox;

/// The hero has Bolt, Blast and Draw, in that order.
fn with_a_hero() -> Sandbox {
    let abilities = r#"[(ability: "Bolt"), (ability: "Blast"), (ability: "Draw")]"#;
    yard().with("Hero.actor.ron", format!(r#"(sets: ["Vitals"], abilities: {abilities})"#))
}

#[test]
fn steps_stay_with_their_asset_while_another_is_open() {
    let project = Sandbox::poisoning().with("zap/Zap.effect.ron", "()");
    let mut editor = Editor::on(&project);
    editor.fill("Playhead", "1.5").click("Remove from dummy").health_ends_at(96.0);
    editor.go_to("Zap").lacks("Forget 1").go_to("Bite").lacks("Forget 1").health_ends_at(88.0);
    editor.go_to("Zap").go_to("Poison").shows("Forget 1 added step").health_ends_at(96.0);
}

#[test]
fn steps_follow_a_rename_and_its_undo() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.fill("Playhead", "1.5").click("Remove from dummy").click("Add a dummy");
    editor.right_click("Poison.effect.ron").click("Rename…").enter("Toxin").health_ends_at(96.0);
    editor.undo().shows("Close Poison").health_ends_at(96.0);
    editor.right_click("Dummy.actor.ron").click("Rename…").enter("Target").shows("dummy2 has Health: 100");
}

#[test]
fn steps_follow_a_rename_that_was_made_outside_the_editor() {
    let project = with_a_hero();
    let mut editor = Editor::on(&project);
    editor.go_to("Bolt").press(Key::Num3).press(Key::Space).health_ends_at(70.0);
    project.gasworks("rename . ability Draw Pull").exits(0);
    editor.until(|editor| editor.has("Use Pull")).health_ends_at(70.0).click("Log tab").shows("Pull");
}

#[test]
fn a_key_goes_by_its_place_on_the_keyboard() {
    let project = yard();
    let mut editor = in_the_yard(&project);
    // On AZERTY the third and fourth keys give `"` and `'`, and a digit only with Shift.
    let event = |key, place, pressed| Event::Key {
        key,
        physical_key: Some(place),
        pressed,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    editor.send([event(Key::Quote, Key::Num4, true)]).send([event(Key::Quote, Key::Num4, false)]);
    editor.wrote("Yard.scenario.ron", r#"ability: "Shot", item: "gun", target"#);
    editor.send([event(Key::Quote, Key::Num3, true)]).frames(5).shows("Use Draw: running");
    editor.send([event(Key::Num3, Key::Num3, false)]).frames(2).wrote("Yard.scenario.ron", "Release(");
}

#[test]
fn a_key_keeps_its_ability_at_any_level_and_when_another_is_revoked() {
    let project = with_a_hero();
    project.replace(
        "Yard.scenario.ron",
        "duration: 2,",
        r#"duration: 2, steps: [(at: 1, do: Revoke(actor: "hero", ability: "Bolt"))],"#,
    );
    let mut editor = Editor::on(&project);
    editor.go_to("Bolt").fill("Level", "3").frames(2);
    assert!(editor.rect("Use Bolt*").left() < editor.rect("Use Blast*").left());
    editor.press(Key::Num1).shows("Use Bolt: running").shows("Use Blast: ready");
    editor
        .go_to("Yard")
        .fill("Playhead", "1.5")
        .lacks("Use Bolt")
        .press(Key::Num2)
        .shows("Use Blast: running");
}

#[test]
fn an_abilitys_numbers_are_shown_for_the_caster_at_the_previews_level() {
    let project = with_a_hero();
    project.replace("Hero.actor.ron", "abilities", r#"values: {"Health": 700}, abilities"#);
    project.replace("Bolt.ability.ron", "amount: 20", r#"amount: "11 * level""#);
    project.replace(
        "Bolt.ability.ron",
        "(seconds: 2)",
        r#"(seconds: "self.Health / level", charges: "level * 19")"#,
    );
    let mut editor = Editor::on(&project);
    editor.go_to("Bolt").unfold_everything().shows("= 11").shows("= 700").shows("= 19");
    editor.fill("Level", "4").shows("= 44").shows("= 175").shows("= 76");
}

#[test]
fn keys_stay_when_an_ability_with_a_trigger_and_an_input_is_revoked() {
    let project = with_a_hero();
    project.replace("Bolt.ability.ron", "(cost:", r#"(triggers: [Event("Cue.Glow")], cost:"#);
    project.replace("Yard.scenario.ron", r#"(ability: "Bolt")"#, r#"(ability: "Bolt", input: "Cue.Hit")"#);
    let revoke = r#"duration: 2, steps: [(at: 1, do: Revoke(actor: "hero", ability: "Bolt"))],"#;
    project.replace("Yard.scenario.ron", "duration: 2,", revoke);
    let mut editor = Editor::on(&project);
    editor.go_to("Yard").fill("Playhead", "0.5");
    assert!(editor.rect("Use Bolt*").left() < editor.rect("Use Blast*").left());
    editor.fill("Playhead", "1.5").lacks("Use Bolt").press(Key::Num2).shows("Use Blast: running");
}

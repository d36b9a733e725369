//! Magnitudes and the formula field.

use egui::{Event, Key};

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

const MAGNITUDE: &str = "modifiers 1 magnitude";
const KIND: &str = "Kind of modifiers 1 magnitude";

#[test]
fn each_form_of_a_magnitude_writes_a_formula_and_remembers_what_it_held() {
    let project = Sandbox::poisoning().with("Ramp.curve.ron", "(keys: [(1, 7), (2, 9)])");
    let mut editor = Editor::on(&project);
    editor.fill("modifiers 1 magnitude after", "-1").health_ends_at(100.0 - 3.0 * 5.0);
    editor.click(KIND).click("Constant").wrote(POISON, "magnitude: -5");
    editor
        .click(KIND)
        .click("Curve")
        .wrote(POISON, "-1 * curve('Ramp', level)")
        .health_ends_at(100.0 - 3.0 * 7.0);
    editor.fill("Level", "2").health_ends_at(100.0 - 3.0 * 9.0);
    editor.click(KIND).click("Set by caller").pick(MAGNITUDE, "State.Poisoned");
    editor.wrote(POISON, "-1 * caller('State.Poisoned')").health_ends_at(100.0 - 3.0 * 10.0);
    editor.click(KIND).click("Attribute").health_ends_at(85.0).click(KIND).click("Formula");
    assert_eq!(editor.value(MAGNITUDE), "-1 * source.Power - 1");
}

#[test]
fn a_formula_typed_over_a_number_replaces_it() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.fill("duration 1", "=source.Power + level").wrote(POISON, r#"Seconds("source.Power + level")"#);
    editor.health_ends_at(100.0 - 5.0 * 4.0).shows("= 5");
    editor.click("period every").type_slowly("level * 2").click("description").wrote(POISON, "level * 2");
}

#[test]
fn enter_in_the_same_frame_as_typing_takes_no_offer_for_the_older_word() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click(KIND).click("Formula").click(MAGNITUDE).ctrl(Key::A).type_slowly("-2 * le");
    let (key, modifiers) = (Key::Enter, Default::default());
    let enter = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    editor.shows("Complete level").send([Event::Text("vel".into()), enter(true)]).send([enter(false)]);
    editor.wrote(POISON, r#""-2 * level""#);
}

#[test]
fn a_formula_completes_names_by_key_and_by_click() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click(KIND).click("Formula").click(MAGNITUDE).ctrl(Key::A).type_slowly("-sou");
    editor.shows("Complete source").press(Key::Tab).type_slowly("P").click("Complete Power");
    editor.type_slowly(" * 2.5 + has(target, 'Pois").press(Key::Enter).type_slowly(")").press(Key::Enter);
    editor
        .wrote(POISON, "-source.Power * 2.5 + has(target, 'State.Poisoned')")
        .health_ends_at(100.0 - 3.0 * 9.0);
    assert!(!editor.is_focused(MAGNITUDE));
}

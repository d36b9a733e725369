//! A formula's box grows, tells of its mistakes, takes percentages and creates what is missing.

use egui::Key;
use gasworks::describe::typed;

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

const VITALS: &str = "Vitals.attributes.ron";
const JAB: &str = "Jab.ability.ron";

fn on_a_sheet() -> (Sandbox, Editor) {
    let project = Sandbox::poisoning().with(JAB, r#"(max_level: 5, params: {"damage": 10})"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Jab").click("Show the sheet");
    (project, editor)
}

#[test]
fn a_percentage_is_a_fraction_and_a_remainder_stays_one() {
    for (text, formula) in [
        ("30%", "0.3"),
        ("= 1,1 %", "0.011"),
        ("-30% * source.Power", "-0.3 * source.Power"),
        ("max(5%, 12.5 %) + 30% - x", "max(0.05, 0.125) + 0.3 - x"),
        ("a < 30% and b > 5%", "a < 0.3 and b > 0.05"),
        ("[10%, 20%]", "[0.1, 0.2]"),
        ("10/20/30% * x + 5%", "[0.1, 0.2, 0.3] * x + 0.05"),
        ("x * 10%/20%/30%", "x * [0.1, 0.2, 0.3]"),
        // It is refused for its missing operator.
        ("30% level", "0.3 level"),
    ] {
        assert_eq!(typed::formula(text), formula);
    }
    for text in [
        "7 % 2",
        "7%2",
        "7 % -2",
        "10%level",
        "10 % (a)",
        "level % 2",
        "a2% + 1",
        "curve('30%', 1)",
        "é % 'ü",
    ] {
        assert_eq!(typed::formula(text), text);
    }
}

#[test]
fn every_kind_of_field_takes_a_percentage() {
    let (_project, mut editor) = on_a_sheet();
    editor.fill("params 1", "30%").wrote(JAB, r#""damage": 0.3"#);
    editor.fill("params 1 rank 2", "50% * level").wrote(JAB, "[0.3, 0.5 * level, 0.3");
    editor.go_to("Vitals").fill("attributes 2 base", "250%").wrote(VITALS, "base: 2.5");
    editor.click("attributes 1 max").type_slowly("self.Power * 8000%").lacks("is missing");
    editor.press(Key::Enter).wrote(VITALS, r#""self.Power * 80""#);
    editor.go_to("Poison").fill("duration 1", "level * 200%").wrote(POISON, r#""level * 2""#);
    editor.click("Table tab").click("Poison: Chance").enter("25%").wrote(POISON, "chance: 0.25");
    editor.click("Poison: Chance").enter("*200%").wrote(POISON, "chance: 0.5");
    editor.click("Poison: Chance").enter("+=10%").shows("can be read two ways").wrote(POISON, "chance: 0.5");
}

/// Types a long formula into the box that has the focus, which must then be wider, and for more text higher too.
#[track_caller]
fn grows(editor: &mut Editor, name: &str) {
    let small = editor.ctrl(Key::A).type_text("(1)").rect(name);
    let wide = editor.type_text(&" + 1".repeat(16)).frames(1).rect(name);
    assert!(wide.width() > small.width() && wide.top() == small.top(), "{small} to {wide}");
    let high = editor.type_text(&" + 1".repeat(60)).frames(1).rect(name);
    assert!(high.height() > 1.5 * small.height() && high.right() < 1600.0, "{small} to {high}");
    assert!(editor.is_focused(name));
    editor.press(Key::Enter);
}

#[test]
fn a_box_grows_over_its_neighbours_while_it_is_typed_in() {
    let (_project, mut editor) = on_a_sheet();
    let before = editor.rect("params 1");
    grows(editor.click("params 1 rank 1"), "params 1 rank 1");
    grows(editor.undo().click("params 1"), "params 1");
    assert_eq!(editor.rect("params 1"), before);
    grows(editor.go_to("Vitals").click("attributes 1 min"), "attributes 1 min");
    grows(editor.go_to("Poison").click("duration 1"), "duration 1");
    grows(editor.click("Table tab").click("Poison: Period").type_text("1"), "Cell");
    editor.wrote(POISON, r#"every: "(1) + 1 + 1"#).wrote(POISON, r#"Seconds("(1) + 1 + 1"#);
}

#[test]
fn a_mistake_is_told_right_under_its_box() {
    let (_project, mut editor) = on_a_sheet();
    editor.click("params 1").ctrl(Key::A).type_text("self.Powr");
    let (field, told) = (editor.rect("params 1"), editor.rect("No attribute `Powr`; did you mean `Power`?"));
    assert!((0.0..16.0).contains(&(told.top() - field.bottom())), "{field} and {told}");
    editor.press(Key::Enter).shows("No attribute `Powr`").undo();
    editor.go_to("Poison").click("duration 1").type_slowly("source.Powr").shows("No attribute `Powr`");
    editor.press(Key::Escape).frames(2).lacks("Powr").is_untouched();
    editor
        .click("Table tab")
        .click("Poison: Duration")
        .type_slowly("source.Powr")
        .shows("no attribute `Powr`");
}

#[test]
fn a_formula_typed_over_a_number_completes_names() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("duration 1").type_slowly("2 * lev").press(Key::Tab).press(Key::Enter);
    editor.wrote(POISON, r#"Seconds("2 * level")"#).undo().is_untouched();
}

#[test]
fn a_missing_tag_or_curve_is_created_while_typing_or_afterwards() {
    let (_project, mut editor) = on_a_sheet();
    editor.click("params 1").ctrl(Key::A).type_text("has(self, 'State.Wet') + curve('Ramp', level)");
    editor.click("Create the tag “State.Wet”").wrote("Core.tags.ron", "State.Wet").lacks("Create the tag");
    assert!(editor.is_focused("params 1"));
    editor.press(Key::Enter).click("Create the curve “Ramp”").shows("Ramp.curve.ron");
    assert_eq!(editor.document().checked().errors().next(), None);
    editor.click("Table tab").click("Poison: Chance").type_text("has(target, 'Cold')");
    editor.click("Poison, Chance: no tag*");
    editor.click("Create the tag “Cold”").press(Key::Enter).wrote(POISON, "has(target, 'Cold')");
}

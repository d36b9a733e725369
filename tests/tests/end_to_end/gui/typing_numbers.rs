//! Every kind of number field takes a number as it is typed, or says why not.

use egui::Key;

use super::driver::{Editor, POISON};
use crate::sandbox::Sandbox;

const BITE: &str = "venom/Bite.scenario.ron";

#[test]
fn a_number_is_read_however_it_is_written_unless_that_is_ambiguous() {
    use gasworks::describe::typed::number;
    for (text, value) in [
        ("2,5", 2.5),
        (" −0,125 ", -0.125),
        (",5", 0.5),
        ("1234,567", 1234.567),
        ("1\u{202f}000,125", 1000.125),
        ("1.500", 1.5),
        ("1e3", 1000.0),
    ] {
        assert_eq!(number(text), Ok(value), "{text}");
    }
    assert!(number("-1,500").unwrap_err().contains("write -1500 or -1.500"));
    for text in ["", "1 2", "1,2,3", "1.000,5", "1,000.5", "inf", "NaN", "1e999", "two", "é,5"] {
        assert!(number(text).is_err(), "{text}");
    }
}

#[test]
fn a_decimal_comma_works_in_a_number_a_magnitude_a_formula_and_the_table() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("duration 1").type_slowly("2,5").press(Key::Enter).wrote(POISON, "Seconds(2.5)");
    editor.fill("Playhead", "1,5 s");
    assert_eq!(editor.value("Playhead"), "1.5 s");
    editor.go_to("Bite").fill("duration", "7,5").wrote(BITE, "duration: 7.5");
    editor.go_to("Vitals").fill("attributes 1 max", "99,5").wrote("Vitals.attributes.ron", "max: 99.5");
    editor.click("Table tab").click("Poison: Duration").enter("4,5").wrote(POISON, "Seconds(4.5)");
    editor.click("Poison: Duration").enter("*0,5").wrote(POISON, "Seconds(2.25)");
}

#[test]
fn what_does_not_fit_a_field_leaves_its_value_and_says_why() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite");
    for (field, text, why) in [
        ("duration", "1,500", "write 1500 or 1.500. The value stays 5."),
        ("duration", "7x", "`7x` is not a number"),
        ("seed", "2,5", "write a whole number from 0"),
        ("seed", "-1", "write a whole number from 0"),
        ("seed", "9007199254740993", "to 9007199254740991"),
    ] {
        editor.click(field).type_slowly(text).press(Key::Enter).frames(2).shows(why);
        editor.wrote(BITE, "duration: 5").click("Dismiss").lacks(why);
        assert!(!editor.text(BITE).contains("seed"), "{text}");
    }
    editor
        .click("duration")
        .type_slowly("8y")
        .click("Go to the start")
        .frames(2)
        .shows("`8y` is not a number");
    editor.click("Dismiss").click("duration").type_slowly("9z").press(Key::Escape).frames(2).lacks("9z");
    editor
        .go_to("Poison")
        .click("duration 1")
        .type_text("level")
        .press(Key::Escape)
        .frames(2)
        .wrote(POISON, "3.0");
}

#[test]
fn a_click_through_a_seed_that_no_float_holds_leaves_it() {
    let project = Sandbox::poisoning();
    project.replace(BITE, "duration: 5", "duration: 5, seed: 18446744073709551557");
    Editor::on(&project).go_to("Bite").click("seed").press(Key::Enter).lacks("does not fit").is_untouched();
}

#[test]
fn a_refused_entry_puts_back_a_value_that_was_out_of_range() {
    let project = Sandbox::poisoning();
    project.replace(BITE, "duration: 5", "duration: 5, seed: 18446744073709551557");
    let mut editor = Editor::on(&project);
    editor.go_to("Bite");
    for key in [Key::Enter, Key::Tab, Key::Escape] {
        editor.click("seed").type_slowly("7").wrote(BITE, "seed: 7").type_slowly("x").press(key).frames(2);
        editor.wrote(BITE, "seed: 18446744073709551557");
        assert_eq!(editor.has("`7x` is not a number"), key != Key::Escape, "{key:?}");
    }
}

#[test]
fn a_signed_percentage_is_so_much_more_or_less_where_it_multiplies() {
    const SLOW: &str = "Slow.effect.ron";
    let text = r#"(duration: Infinite, modifiers: [(attribute: "Health", op: Multiply, magnitude: 2),
        (attribute: "Health", op: Add, magnitude: 3)])"#;
    let project = Sandbox::poisoning().with(SLOW, text);
    let mut editor = Editor::on(&project);
    editor.go_to("Slow");
    for (typed, meant) in [
        ("-30%", "0.7"),
        ("+20%", "1.2"),
        ("80%", "0.8"),
        ("=-40%", "0.6"),
        ("[0.9, -20%, +30%]", "[0.9, 0.8, 1.3]"),
        ("-10/20/30%", "[0.9, 0.8, 0.7]"),
        ("+10%/-20%/+30%", "[1.1, 0.8, 1.3]"),
    ] {
        editor
            .fill("modifiers 1 magnitude", typed)
            .wrote(SLOW, &format!("op: Multiply, magnitude: {meant})"));
    }
    editor.fill("modifiers 2 magnitude", "-30%").wrote(SLOW, "op: Add, magnitude: -0.3)");
    editor.click("Table tab").click("Slow: Magnitude 1").enter("-25%").wrote(SLOW, "magnitude: 0.75)");
}

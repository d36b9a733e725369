//! Editing steps, and pinning values, on the timeline.

use egui::{Key, PointerButton, Pos2, pos2};

use super::driver::Editor;
use crate::sandbox::Sandbox;

const BITE: &str = "venom/Bite.scenario.ron";

/// Where a time of the five-second scenario is, level with the widget of that name.
fn point(editor: &mut Editor, time: f32, row: &str) -> Pos2 {
    let (start, end) = (editor.rect("Steps at 0 s").center().x, editor.rect("Time axis").right());
    pos2(start + (end - start) * time / 5.0, editor.rect(row).center().y)
}

fn right_click<'a>(editor: &'a mut Editor, time: f32, row: &str) -> &'a mut Editor {
    let at = point(editor, time, row);
    editor.click_at(at, PointerButton::Secondary, 1)
}

#[test]
fn a_step_is_added_where_the_row_is_clicked_and_filled_in_on_the_spot() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    right_click(editor.go_to("Bite"), 2.0, "Steps at 0 s").click("New step: Set an attribute");
    editor.fill("steps 2 do value", "50").wrote(BITE, "(at: 2, do: SetBase(").health_ends_at(50.0 - 4.0);
    editor.click("Close the step");
    let at = point(&mut editor, 1.0, "Steps at 0 s");
    editor
        .click_at(at, PointerButton::Primary, 2)
        .click("New step: Remove an effect")
        .pick("steps 2 do effect", "Poison");
    editor.wrote(BITE, r#"(at: 1, do: Remove(effect: "Poison""#).health_ends_at(50.0);
}

#[test]
fn a_drag_moves_a_step_as_one_undo_step_and_never_past_the_end() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    let [start, later, beyond] =
        [0.0, 3.0, 6.0].map(|time| point(editor.go_to("Bite"), time, "Steps at 0 s"));
    // Only the ticks at 4 and 5 s are left.
    editor.drag(start, later).wrote(BITE, "(at: 3, do: Apply").health_ends_at(100.0 - 2.0 * 4.0);
    editor.undo().is_untouched().drag(start, beyond).wrote(BITE, "(at: 5, do: Apply");
}

#[test]
fn a_step_repeats_from_its_menu_and_is_deleted_by_menu_or_key() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").right_click("Steps at 0 s").click("Repeat").fill("steps 1 every", "1");
    editor
        .click("Use steps 1 times")
        .wrote(BITE, "every: 1, times: 3")
        .health_ends_at(100.0 - 3.0 * 3.0 * 4.0);
    editor.click("Close the step").click("Steps at 5 s").press(Key::Delete);
    assert!(!editor.text(BITE).contains("Expect"));
    editor.right_click("Steps at 0 s").click("Delete the step").lacks("Steps at");
    editor.shows("Time axis");
}

#[test]
fn each_of_the_steps_at_one_instant_can_be_chosen_and_dragged_away() {
    let project = Sandbox::poisoning();
    project.replace(BITE, "at: 5", "at: 0");
    let mut editor = Editor::on(&project);
    let [start, later] = [0.0, 4.0].map(|time| point(editor.go_to("Bite"), time, "Steps at 0 s"));
    editor.drag(start, later).wrote(BITE, "(at: 4, do: Apply").wrote(BITE, "(at: 4, do: Expect").undo();
    editor.click("Steps at 0 s").click("Expect dummy.Health to be*").drag(start, later);
    editor.wrote(BITE, "(at: 0, do: Apply").wrote(BITE, "(at: 4, do: Expect").shows("1 expectation met");
}

#[test]
fn a_right_click_on_a_lane_pins_its_value_at_that_time() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite");
    for (lane, formula, value) in [
        ("Lane dummy Health*", "dummy.Health", 100 - 2 * 4),
        ("Lane dummy Health*", "base(dummy.Health)", 100 - 2 * 4),
        ("Lane dummy Poison*", "stacks(dummy, 'Poison')", 1),
        ("Lane dummy State.Poisoned*", "count(dummy, 'State.Poisoned')", 1),
    ] {
        right_click(&mut editor, 2.0, lane).click(&format!("Expect {formula} to be {value}"));
        editor.wrote(BITE, &format!(r#"(at: 2, do: Expect(value: "{formula}", is: {value}))"#));
    }
    editor.shows("5 expectations met");
}

#[test]
fn a_pin_on_a_quick_look_goes_into_a_new_scenario() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.click("Steps at 0 s").shows("Save as a scenario to edit them").press(Key::Escape);
    editor.right_click("Lane dummy Health*").click("Expect dummy.Health to be*").press(Key::Enter);
    editor
        .wrote("venom/PoisonTest.scenario.ron", r#"Expect(value: "dummy.Health""#)
        .shows("1 expectation met");
}

#[test]
fn a_right_click_on_a_line_of_the_log_pins_that_it_happened() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").click("Log tab").right_click("3.000 s dummy Poison expires");
    editor.click("Expect Poison to expire on dummy since 3 s").shows("2 expectations met");
    editor.wrote(BITE, r#"(at: 3, do: ExpectEvent(event: Expired, of: "Poison", actor: "dummy", since: 3))"#);
}

#[test]
fn a_new_step_of_any_kind_starts_without_an_error() {
    let project = Sandbox::poisoning().with("Acid.effect.ron", "()").with("Jab.ability.ron", "()");
    let mut editor = Editor::on(&project);
    right_click(editor.go_to("Bite"), 2.0, "Steps at 0 s").click("New step: Apply an effect");
    editor.wrote(BITE, r#"(at: 2, do: Apply(effect: "Poison""#).click("Close the step").undo();
    for action in gasworks_schemas::assets::Action::blanks("") {
        right_click(&mut editor, 2.0, "Steps at 0 s")
            .click(&format!("New step: {}", gasworks::describe::actions::step_kind(&action).title));
        assert_eq!(editor.document().checked().errors().next(), None, "{}", action.keyword());
        editor.click("Close the step").undo().is_untouched();
    }
}

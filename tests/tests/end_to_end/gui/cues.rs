//! The cue editor.

use super::driver::Editor;
use crate::sandbox::Sandbox;

const HIT: &str = "Hit.cue.ron";

fn with_cues() -> Sandbox {
    Sandbox::poisoning()
        .with("Cues.tags.ron", r#"(tags: {"Cue.Hit.Wood": "", "Cue.Hit.Metal.Gold": ""})"#)
        .with(HIT, r#"(tag: "Cue.Hit")"#)
        .with("Clang.cue.ron", r#"(tag: "Cue.Hit.Metal")"#)
}

#[test]
fn a_cue_lists_the_tags_that_have_no_nearer_cue_and_links_to_the_one_above() {
    let project = with_cues();
    let mut editor = Editor::on(&project);
    editor.go_to("Clang").shows("Also answers Cue.Hit.Metal.Gold").click("Hit (Cue.Hit)").shows("Close Hit");
    editor.shows("Also answers Cue.Hit.Wood").lacks("Also answers Cue.Hit.Metal").is_untouched();
    assert!(!editor.tested().frames(10).wants_repaint(), "the swatch rests until it is pointed at");
}

#[test]
fn a_cues_look_moments_and_translations_are_edited() {
    let project = with_cues();
    let mut editor = Editor::on(&project);
    editor.click(HIT).unfold_everything().click("look").click("Aura").shows("Swatch: Aura");
    editor.fill("colour", "#ff8800").wrote(HIT, "#ff8800");
    editor.click("removed").wrote(HIT, "handles: [Executed, Removed]").frames(5).click("removed");
    assert!(!editor.text(HIT).contains("handles"));
    editor.pick("Add to translations", "Cue.Hit.Wood").shows("May turn into Cue.Hit.Wood.");
}

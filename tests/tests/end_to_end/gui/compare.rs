//! Pinning a run, and the Compare pane.

use super::driver::Editor;
use crate::sandbox::Sandbox;

#[test]
fn every_later_run_is_compared_with_the_pinned_one() {
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Bite").click("Pin this run").shows("the pinned run of Bite");
    editor.click("Table tab").click("Poison: Duration").enter("4").enter("2").click("Compare tab");
    // Two ticks of 4 in place of three, and 2 s of the 5 in place of 3.
    editor.shows("dummy Health, final: 88 | 92 | +4 | +4.5%");
    editor.shows("dummy Health, total lost: 12 | 8 | −4 | −33.3%");
    editor.shows("dummy Poison, uptime %: 60 | 40 | −20 | −33.3%").lacks("Health, highest");
    editor.click("Poison: duration 3 s → 2 s").lacks("Sort by Name");
    editor.click("Pin again").shows("No result has moved").lacks("Poison: duration");
    editor.click("Unpin").shows("No run is pinned");
}

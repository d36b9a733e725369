//! The fields that matter only in a networked game.

use super::driver::Editor;
use crate::sandbox::Sandbox;

#[test]
fn an_attribute_can_be_hidden_from_other_players_unless_it_is_meta() {
    const VITALS: &str = "Vitals.attributes.ron";
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Vitals").click("More of attributes 1").is_untouched();
    editor.click("attributes 1 owner only").click("Only its own player").wrote(VITALS, "owner_only: true");
    editor.click("attributes 1 always notify").wrote(VITALS, "always_notify: true");
    editor.click("attributes 1 kind").click("Meta").lacks("attributes 1 owner only");
}

#[test]
fn what_a_player_may_ask_is_summed_up_and_hidden_for_a_local_ability() {
    const JAB: &str = "Jab.ability.ron";
    let project = Sandbox::poisoning().with(JAB, "()");
    let mut editor = Editor::on(&project);
    editor.go_to("Jab").unfold_everything().is_untouched();
    editor.click("client may").click("Start and answer it").wrote(JAB, "client_may: Start");
    editor.click("client may").click("Only answer it").wrote(JAB, "client_may: Answer");
    editor.click("client may").click("Start, answer and cancel it").wrote(JAB, "client_may: StartAndEnd");
    editor.click("client may").click("Use it if it has an input").lacks("even without an input");
    editor.click("client may").click("Start and answer it");
    editor
        .click("net")
        .click("Server only")
        .shows("Runs on the server alone, and its player cannot cancel it.");
    editor.click("net").click("Local only").lacks("client may").lacks("cannot cancel");
}

#[test]
fn a_template_has_a_mode_and_a_rate_above_zero() {
    const DUMMY: &str = "Dummy.actor.ron";
    let project = Sandbox::poisoning();
    let mut editor = Editor::on(&project);
    editor.go_to("Dummy").click("Network section").is_untouched();
    editor.click("replication").click("Everyone (Full)").wrote(DUMMY, "replication: Full");
    editor.click("Use update rate").fill("update rate", "0").shows("An update rate must be above 0");
    editor.fill("update rate", "5").wrote(DUMMY, "update_rate: 5").lacks("must be above 0");
    editor.click("Use update rate");
    assert!(!editor.text(DUMMY).contains("update_rate"));
}

#[test]
fn a_warning_about_dice_comes_with_the_first_network_field_and_goes_with_the_policy() {
    let project = Sandbox::poisoning().with("Jab.ability.ron", r#"(requires: (when: "random() < 0.5"))"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Jab").unfold_everything().lacks("rolls dice");
    editor.click("client may").click("Start and answer it").shows("This rolls dice");
    editor.click("net").click("Server initiated").lacks("rolls dice");
}

#[test]
fn what_reads_a_secret_says_so_and_can_be_made_public() {
    const PURSE: &str = "Purse.attributes.ron";
    let purse =
        r#"(attributes: [(name: "Gold", owner_only: true), (name: "Wealth", derived: "self.Gold / 2")])"#;
    let project = Sandbox::poisoning()
        .with(PURSE, purse)
        .with("Sounds.tags.ron", r#"(tags: {"Clink": ""})"#)
        .with("Coins.cue.ron", r#"(tag: "Clink")"#);
    let mut editor = Editor::on(&project);
    editor.go_to("Purse").click("More of attributes 2").click("attributes 2 owner only");
    editor.shows("Its own player, as it reads a secret").click("Everyone, even if it reads a secret");
    editor.wrote(PURSE, "owner_only: false");
    editor.go_to("Coins").unfold_everything().click("public").wrote("Coins.cue.ron", "public: true");
}

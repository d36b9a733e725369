//! Abilities and cues that stay on one machine.

use super::table::*;

#[test]
fn a_local_ability_runs_through_updates_with_its_tags_and_cooldown_and_the_server_never_hears() {
    let nodes = [r#"AddCue(cue: "Cue.Glow")"#, "WaitDelay(seconds: 1)"];
    let zoom = chain(r#"net: LocalOnly, grants: ["Red"], cooldown: (seconds: 3),"#, &nodes);
    let (mut table, hero, _) =
        Table::duel(&[("Zoom.ability", &zoom), ("Glow.cue", r#"(tag: "Cue.Glow", kind: Looping)"#)]);
    table.cast(0, hero, "Zoom");
    table.drive().add_tag(hero, "Blue").unwrap();
    let view = table.play(0.9).view(0);
    assert_eq!((view.has_tag(hero, "Red"), view.has_tag(hero, "Blue")), (Ok(true), Ok(true)));
    let view = table.play(0.6).view(0);
    assert_eq!(
        (view.has_tag(hero, "Red"), view.grants(hero).unwrap().next().unwrap().cooldown()),
        (Ok(false), 1.5)
    );
    assert_eq!(table.story(0), ["OnActive", "WhileActive", "Removed", "destroyed"]);
    assert_eq!((table.events.len(), table.story(1).len()), (1, 0));
}

#[test]
fn a_local_passive_starts_on_its_players_machine_and_a_local_trigger_hears_the_servers_tags() {
    let passive = chain("net: LocalOnly, triggers: [Granted],", &["WaitDelay(seconds: 100)"]);
    let wet = chain(r#"net: LocalOnly, triggers: [TagPresent("State.Wet")],"#, &["WaitDelay(seconds: 100)"]);
    let (mut table, hero, _) = Table::duel(&[("Passive.ability", &passive), ("Wet.ability", &wet)]);
    assert_eq!(
        (table.view(0).is_active(hero, "Passive"), table.world.is_active(hero, "Passive")),
        (Ok(true), Ok(false))
    );
    table.drive().add_tag(hero, "State.Wet").unwrap();
    assert_eq!(table.play(0.5).view(0).is_active(hero, "Wet"), Ok(true));
    table.drive().remove_tag(hero, "State.Wet").unwrap();
    assert_eq!(table.play(0.5).view(0).is_active(hero, "Wet"), Ok(false));
}

#[test]
fn a_local_ability_that_the_server_runs_all_the_same_is_not_copied_with_each_update() {
    let zoom =
        chain(r#"net: LocalOnly, grants: ["Red"], cooldown: (seconds: 3),"#, &["WaitDelay(seconds: 1)"]);
    let (mut table, hero, _) = Table::duel(&[("Zoom.ability", &zoom)]);
    table.drive().set_role(hero, gasworks_runtime::NetRole::Standalone).unwrap();
    table.drive().activate(hero, "Zoom", &gasworks_runtime::Payload::at(hero)).unwrap();
    for _ in 0..6 {
        table.drive().add_tag(hero, "Blue").unwrap();
        table.play(0.05);
    }
    assert_eq!(table.view(0).abilities(hero).unwrap().count(), 1);
    assert_eq!(table.play(1.5).view(0).has_tag(hero, "Red"), Ok(false));
}

#[test]
fn a_local_cue_plays_where_it_is_predicted_and_nowhere_else() {
    let flash = chain("", &[r#"PlayCue(cue: "Note")"#]);
    let (mut table, hero, _) =
        Table::duel(&[("Flash.ability", &flash), ("Flash.cue", r#"(tag: "Note", local: true)"#)]);
    table.cast(0, hero, "Flash");
    assert_eq!(table.play(1.0).story(0), ["predicted", "Executed", "confirmed"]);
    assert!(table.seats[1].events.is_empty());
}

#[test]
fn undoing_what_a_local_ability_did_does_not_set_it_off_again() {
    let shared = chain(r#"net: ServerOnly, tags: ["Buff"], grants: ["Red"],"#, &["WaitDelay(seconds: 100)"]);
    let meddle = chain(
        r#"net: LocalOnly, triggers: [TagAdded("Red")], cancels: ["Buff"],"#,
        &[r#"PlayCue(cue: "Note")"#],
    );
    let files = [("Shared.ability", &*shared), ("Meddle.ability", &meddle), ("Note.cue", r#"(tag: "Note")"#)];
    let (mut table, hero, _) = Table::duel(&files);
    table.cast(0, hero, "Shared");
    assert_eq!(table.play(2.0).story(0).iter().filter(|told| *told == "Executed").count(), 1);
    assert_eq!(table.view(0).is_active(hero, "Shared"), Ok(true));
}

//! The event stream: causes, interest and cues.

use gasworks_runtime::*;

use crate::arena::*;

const BLEED: &str = r#"(
    duration: Seconds(1), period: (every: 1, on_application: false), grants: ["Red"], cues: ["Cue.Glow"],
    ongoing: (none: ["Blue"]), modifiers: [(attribute: "Damage", op: Add, magnitude: 7)],
    on_expired: [Send(event: "Note")],
)"#;

fn kind_name(event: &Event) -> String {
    format!("{:?}", event.kind).chars().take_while(char::is_ascii_alphabetic).collect()
}

/// The kinds of the last event that passes `test`, of its cause, and so on back.
fn ancestry(events: &[Event], test: impl Fn(&EventKind) -> bool) -> Vec<String> {
    let cause = |event: &&Event| events.iter().find(|earlier| Some(earlier.id) == event.cause);
    std::iter::successors(events.iter().rfind(|event| test(&event.kind)), cause).map(kind_name).collect()
}

fn cues(arena: &mut Arena) -> Vec<CuePhase> {
    let phase = |event: Event| if let EventKind::Cue { phase, .. } = event.kind { Some(phase) } else { None };
    arena.events().into_iter().filter_map(phase).collect()
}

#[test]
fn every_event_leads_back_to_the_call_that_caused_it() {
    let mut arena = Arena::new(&[("Bleed", BLEED)]);
    arena.apply("Bleed");
    arena.until(1.0);
    let (events, health) = (arena.events(), arena.id("Health"));
    assert_eq!(
        ancestry(
            &events,
            |kind| matches!(kind, EventKind::AttributeChanged { attribute, .. } if *attribute == health)
        ),
        ["AttributeChanged", "Executed", "Executed", "Ticked", "Applied"]
    );
    assert_eq!(
        ancestry(&events, |kind| matches!(kind, EventKind::Sent { .. })),
        ["Sent", "Removed", "Applied"]
    );
    assert_eq!(events.iter().filter(|event| event.cause.is_none()).count(), 1);
}

#[test]
fn an_inhibition_is_caused_by_the_tag_that_brought_it_about() {
    let mut arena = Arena::new(&[("Bleed", BLEED)]);
    arena.apply("Bleed");
    arena.tag("Blue");
    assert_eq!(
        ancestry(&arena.events(), |kind| matches!(kind, EventKind::Inhibited { .. })),
        ["Inhibited", "TagChanged"]
    );
}

#[test]
fn a_change_reports_what_was_asked_and_what_came_of_it() {
    let mut arena = Arena::new(&[("Hit", &instant("Health", "Add", "-1500"))]);
    arena.world.listen(Interest::EXECUTIONS | Interest::ATTRIBUTES);
    arena.apply("Hit");
    let [executed, changed] = &arena.events()[..] else { panic!("two events were asked for") };
    assert!(matches!(executed.kind, EventKind::Executed { magnitude: -1500.0, amount: -1000.0, .. }));
    assert!(matches!(
        changed.kind,
        EventKind::AttributeChanged { old_base: 1000.0, base: 0.0, old_current: 1000.0, current: 0.0, .. }
    ));
}

#[test]
fn an_instant_effect_sends_executed() {
    let mut arena = Arena::new(&[("Flash", r#"(cues: ["Cue.Glow"])"#)]);
    arena.apply("Flash");
    assert_eq!(cues(&mut arena), [CuePhase::Executed]);
}

#[test]
fn a_lasting_cue_starts_and_stops_with_its_effect() {
    use CuePhase::*;
    let mut arena = Arena::new(&[("Bleed", BLEED)]);
    arena.apply("Bleed");
    assert_eq!(cues(&mut arena), [OnActive, WhileActive]);
    arena.tag("Blue");
    assert_eq!(cues(&mut arena), [Removed]);
    arena.untag("Blue");
    arena.until(1.0);
    assert_eq!(cues(&mut arena), [OnActive, WhileActive, Executed, Removed]);
    let dummy = arena.apply("Bleed").unwrap().actor();
    arena.drive().despawn(dummy).unwrap();
    assert_eq!(cues(&mut arena), [OnActive, WhileActive, Removed]);
}

#[test]
fn an_effect_that_is_inhibited_throughout_sends_no_cue() {
    let mut arena = Arena::new(&[("Bleed", BLEED)]);
    arena.tag("Blue");
    arena.apply("Bleed");
    arena.until(2.0);
    assert_eq!(cues(&mut arena), []);
}

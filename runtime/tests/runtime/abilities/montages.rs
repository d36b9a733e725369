//! Montages: sections, notifies, windows, slots and exits.

use super::caster::*;

/// Each section sends its number half way through. The window runs from 0.75 to 1.25.
const COMBO: &str = r#"(length: 4, blend_out: 0.25,
    sections: [(name: "One", start: 0), (name: "Two", start: 1, then: Stop), (name: "Spin", start: 2, then: Go("Spin")), (name: "Out", start: 3)],
    notifies: [(at: 0.5, event: "Note", magnitude: 1), (at: 1.5, event: "Note", magnitude: 2),
        (at: 2.5, event: "Note", magnitude: 3), (at: 3.5, event: "Note", magnitude: 4)],
    windows: [(start: 0.75, end: 1.25, on_begin: "Event.Go", on_end: "Event.Hit", grants: ["Busy"])])"#;

const COMPLETED: f64 = 10.0;
const BLEND_OUT: f64 = 20.0;
const INTERRUPTED: f64 = 30.0;
const CANCELLED: f64 = 40.0;

/// `A` has started to play, with a note on each exit. `B` plays `Swing`, and `C` one in another slot.
fn playing(fields: &str, more: &str) -> Arena {
    let text = format!(
        "play = PlayMontage({fields}); activated -> play; play.completed -> $10; play.blend_out -> $20;
        play.interrupted -> $30; play.cancelled -> $40; {more}"
    );
    let mut arena = caster(&[
        ("A.ability", &asset("", &text)),
        ("B.ability", &asset("", r#"play = PlayMontage(montage: "Swing"); activated -> play"#)),
        ("C.ability", &asset("", r#"play = PlayMontage(montage: "Wave"); activated -> play"#)),
        ("Combo.montage", COMBO),
        (
            "Wave.montage",
            r#"(length: 1, slot: "Arm", notifies: [(at: 0, event: "Event.Go"), (at: 1, event: "Event.Hit")])"#,
        ),
    ]);
    arena.cast("A");
    arena
}

fn played_out(mut arena: Arena) -> Vec<(f64, f64)> {
    arena.until(20.0);
    arena.timeline()
}

#[test]
fn a_montage_sends_its_notifies_blends_out_and_completes_at_its_rate() {
    let more = r#"play.notify -> $0; play.magnitude -> $0.magnitude; hit = WaitEvent(event: "Event.Hit"); activated -> hit -> $1"#;
    let mut arena = playing(r#"montage: "Swing", rate: 2"#, more);
    arena.until(0.25);
    let montage = arena.world.montages(arena.hero).unwrap().next().unwrap();
    assert_eq!((montage.position(), montage.rate()), (0.5, 2.0));
    assert_eq!(played_out(arena), [(0.5, 1.0), (0.5, 7.0), (0.75, BLEND_OUT), (1.0, COMPLETED)]);
}

#[test]
fn notifies_at_the_very_start_and_end_are_heard() {
    let more = r#"any = WaitEvent(event: "Event", repeat: true); activated -> any -> $1"#;
    assert_eq!(
        played_out(playing(r#"montage: "Wave""#, more)),
        [(0.0, 1.0), (1.0, 1.0), (1.0, BLEND_OUT), (1.0, COMPLETED)]
    );
}

#[test]
fn a_notify_at_the_start_waits_for_the_whole_flow_whatever_that_sets_off() {
    let more = r#"red = WaitTagAdded(tag: "Red"); add = AddTag(tag: "Red"); other = ActivateAbility(ability: "B");
        go = WaitEvent(event: "Event.Go"); activated -> red; activated -> add -> other -> go -> $1"#;
    assert_eq!(playing(r#"montage: "Wave""#, more).heard(), [1.0]);
}

#[test]
fn a_montage_that_a_notify_at_the_start_plays_gets_going() {
    let more =
        r#"next = PlayMontage(montage: "Combo"); go = WaitEvent(event: "Event.Go"); activated -> go -> next"#;
    assert_eq!(played_out(playing(r#"montage: "Wave""#, more))[0], (0.5, 1.0));
}

#[test]
fn a_montage_that_cannot_start_leaves_by_cancelled_and_interrupts_nothing() {
    let mut arena = playing(r#"montage: "Swing", rate: "self.Tally""#, "");
    arena.cast("B");
    arena.cast("A");
    assert_eq!((arena.heard(), arena.running()), (vec![CANCELLED, CANCELLED], vec!["B"]));
}

#[test]
fn only_a_montage_in_the_same_slot_interrupts() {
    let mut arena = playing(r#"montage: "Swing""#, "");
    arena.cast("C");
    arena.until(0.5);
    arena.cast("B");
    assert_eq!(played_out(arena), [(0.5, INTERRUPTED)]);
}

#[test]
fn an_interruption_after_the_blend_out_completes_unless_the_node_says_otherwise() {
    for (flag, exit) in [(false, COMPLETED), (true, INTERRUPTED)] {
        let mut arena = playing(&format!(r#"montage: "Swing", interrupt_after_blend_out: {flag}"#), "");
        arena.until(1.75);
        arena.cast("B");
        assert_eq!(played_out(arena), [(1.5, BLEND_OUT), (1.75, exit)]);
    }
}

#[test]
fn cancelling_the_ability_stops_its_montage_by_cancelled_before_ended_runs() {
    let mut arena = playing(r#"montage: "Combo", stop_when_ended: false"#, "ended -> $9");
    arena.cancel("A");
    assert_eq!(played_out(arena), [(0.0, CANCELLED), (0.0, 9.0)]);
}

#[test]
fn a_montage_plays_on_after_its_ability_only_if_the_node_says_so() {
    for (flag, expected) in [(true, &[][..]), (false, &[(0.5, 1.0), (1.5, 2.0)])] {
        let arena = playing(
            &format!(r#"montage: "Combo", stop_when_ended: {flag}"#),
            "stop = End; activated -> stop",
        );
        assert_eq!(played_out(arena), expected);
    }
}

#[test]
fn stopping_the_task_stops_the_montage_by_no_exit() {
    let arena = playing(
        r#"montage: "Combo", stop_when_ended: false"#,
        "wait = WaitDelay(seconds: 1); activated -> wait -> play.stop",
    );
    assert_eq!(played_out(arena), [(0.5, 1.0)]);
}

#[test]
fn sections_continue_until_one_stops_and_only_that_one_blends_out() {
    let expected = [(0.5, 1.0), (1.5, 2.0), (1.75, BLEND_OUT), (2.0, COMPLETED)];
    assert_eq!(played_out(playing(r#"montage: "Combo""#, "")), expected);
}

fn jumping(from: &str, at: f64, to: &str, queued: bool) -> Arena {
    let more = format!(
        r#"wait = WaitDelay(seconds: {at}); jump = JumpToSection(montage: "Combo", section: "{to}", queued: {queued});
        activated -> wait -> jump"#
    );
    playing(&format!(r#"montage: "Combo", section: "{from}""#), &more)
}

#[test]
fn a_section_loops_until_a_jump_which_is_at_once_or_queued() {
    let spins = [(0.5, 3.0), (1.5, 3.0)];
    let at_once = [(2.75, 4.0), (3.0, BLEND_OUT), (3.25, COMPLETED)];
    assert_eq!(played_out(jumping("Spin", 2.25, "Out", false)), [&spins[..], &at_once].concat());
    let queued = [(2.5, 3.0), (3.5, 4.0), (3.75, BLEND_OUT), (4.0, COMPLETED)];
    assert_eq!(played_out(jumping("Spin", 2.25, "Out", true)), [&spins[..], &queued].concat());
}

#[test]
fn a_queued_jump_carries_a_montage_past_a_stop() {
    let expected = [(0.5, 2.0), (1.5, 4.0), (1.75, BLEND_OUT), (2.0, COMPLETED)];
    assert_eq!(played_out(jumping("Two", 0.25, "Out", true)), expected);
}

/// When the window's tag comes and goes, and when its events are sent.
fn window(mut arena: Arena) -> Vec<String> {
    arena.until(20.0);
    arena.picked(|event, library| match event.kind {
        EventKind::TagChanged { count, .. } => Some(format!("{} holds {count}", event.at)),
        EventKind::Sent { tag, .. } if library.name(tag) != "Note" => {
            Some(format!("{} {}", event.at, library.name(tag)))
        }
        _ => None,
    })
}

fn open_between(from: f64, to: f64) -> [String; 4] {
    [
        format!("{from} s holds 1"),
        format!("{from} s Event.Go"),
        format!("{to} s holds 0"),
        format!("{to} s Event.Hit"),
    ]
}

#[test]
fn a_window_spans_sections_and_ends_early_on_a_jump_or_a_stop() {
    assert_eq!(window(playing(r#"montage: "Combo""#, "")), open_between(0.75, 1.25));
    assert_eq!(window(playing(r#"montage: "Combo", section: "Two""#, "")), open_between(0.0, 0.25));
    assert_eq!(window(jumping("One", 0.875, "Out", false)), open_between(0.75, 0.875));
    let mut arena = playing(r#"montage: "Combo""#, "");
    arena.until(1.0);
    arena.cancel("A");
    assert_eq!(window(arena), open_between(0.75, 1.0));
}

#[test]
fn the_game_is_told_enough_to_mirror_a_montage() {
    let mut arena = playing(r#"montage: "Combo", rate: 2"#, "");
    arena.until(9.0);
    let told = arena.picked(|event, _| match &event.kind {
        EventKind::MontageStarted { rate, .. } => Some(format!("at rate {rate}")),
        EventKind::MontageSection { section, start, .. } => {
            Some(format!("{}: {section} from {start}", event.at))
        }
        EventKind::MontageBlendingOut { .. } => Some(format!("{}: blend", event.at)),
        EventKind::MontageEnded { end, .. } => Some(format!("{}: {end:?}", event.at)),
        _ => None,
    });
    assert_eq!(
        told,
        ["at rate 2", "0 s: One from 0", "0.5 s: Two from 1", "0.875 s: blend", "1 s: Completed"]
    );
}

#[test]
fn a_section_lasts_at_least_a_millisecond_however_fast_it_plays() {
    let mut arena = playing(r#"montage: "Combo", section: "Spin", rate: 1e12"#, "");
    arena.until(0.0095);
    assert_eq!(arena.heard(), [3.0; 10]);
}

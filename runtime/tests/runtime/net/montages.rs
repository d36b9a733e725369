//! How an observer, which is sent no marks, tells why a montage has ended.

use gasworks_runtime::*;

use super::table::*;

const SWING: &str = r#"(length: 2, blend_out: 0, notifies: [(at: 0.5, event: "Note")])"#;
const COMBO: &str =
    r#"(length: 2, blend_out: 0, sections: [(name: "One", start: 0), (name: "Two", start: 1)])"#;
const SPIN: &str = r#"(length: 1, blend_out: 0, sections: [(name: "Spin", start: 0, then: Go("Spin"))])"#;
const FLICK: &str =
    r#"(length: 1.001, blend_out: 0, sections: [(name: "One", start: 0), (name: "Two", start: 1)])"#;

fn ends(events: &[Event]) -> Vec<MontageEnd> {
    let end = |event: &Event| match event.kind {
        EventKind::MontageEnded { end, .. } => Some(end),
        _ => None,
    };
    events.iter().filter_map(end).collect()
}

/// What the server and an observer say of a montage whose ability ends after `seconds`.
fn ends_of(montage: &str, seconds: f64) -> [Vec<MontageEnd>; 2] {
    let ability = format!(
        r#"(graph: (nodes: {{"play": PlayMontage(montage: "Move"), "wait": WaitDelay(seconds: {seconds}), "end": End}},
            wires: [("activated", "play"), ("activated", "wait"), ("wait.done", "end")]))"#
    );
    let (mut table, hero, _) = Table::duel(&[("Move.montage", montage), ("Act.ability", &ability)]);
    table.cast(0, hero, "Act");
    table.play(4.0);
    [ends(&table.events), ends(&table.seats[1].events)]
}

#[test]
fn a_montage_that_plays_out_has_completed() {
    for montage in [SWING, COMBO, FLICK] {
        assert_eq!(ends_of(montage, 3.0), [[MontageEnd::Completed]; 2], "{montage}");
    }
}

#[test]
fn one_that_is_stopped_just_before_a_notify_or_another_section_was_cancelled() {
    for (montage, seconds) in [(SWING, 0.48), (COMBO, 0.98), (SPIN, 0.98), (SPIN, 1.98)] {
        assert_eq!(ends_of(montage, seconds), [[MontageEnd::Cancelled]; 2], "{montage}");
    }
}

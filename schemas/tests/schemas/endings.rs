//! Branches that the ability's end cuts off.

use crate::fixture::{ABILITY, PARTS, check_fragments, project};

const NODES: &str = r#""end": End, "cancel": Cancel, "tag": AddTag(tag: "State"), "cue": PlayCue(cue: "State"),
    "steps": Sequence(count: 2), "test": Branch(condition: "level > 1"), "twice": Repeat(times: 2), "all": ForEach(),
    "short": WaitDelay(seconds: 0.5), "long": WaitDelay(seconds: 2), "unknown": WaitDelay(seconds: "level"),
    "beat": RepeatEvery(seconds: 1), "ranked": WaitDelay(seconds: [3, 2, 1]),
    "swing": PlayMontage(montage: "Swing"), "quit": Call(graph: "Quit")"#;
const QUIT: (&str, &str) =
    ("Quit.graph.ron", r#"(graph: (nodes: {"end": End}, wires: [("called", "end")]))"#);

/// `wires` is a list of `from>to`.
fn said(wires: &str) -> Vec<String> {
    let wires: Vec<_> = wires.split(' ').map(|wire| wire.split_once('>').unwrap()).collect();
    let ability = format!("(graph: (nodes: {{{NODES}}}, wires: {wires:?}))");
    let found = check_fragments(&project(&[PARTS, &[QUIT, (ABILITY, &ability)]].concat()));
    assert!(found.iter().all(|problem| !problem.is_error()), "{found:?}");
    let messages = found.iter().map(|problem| problem.message().to_owned());
    messages.filter(|message| message.contains("never runs")).collect()
}

#[test]
fn a_branch_behind_a_certain_end_is_a_warning_on_its_first_node() {
    for (wires, ender) in [
        ("activated>end activated>tag tag>cue", "End"),
        ("activated>cue cue>cancel activated>tag", "Cancel"),
        ("activated>steps steps.2>tag steps.1>end", "End"),
        ("activated>test test.false>end test.false>tag", "End"),
        ("activated>test test.true>end test.false>end activated>tag", "End"),
        ("activated>twice twice.each>end twice.done>tag", "End"),
        ("activated>quit activated>tag", "Call"),
        ("activated>long long>end long>tag", "End"),
        ("activated>long long>tag activated>end", "End"),
        ("activated>beat beat.each>tag activated>end", "End"),
        ("activated>ranked ranked>tag activated>short short>end", "End"),
        ("activated>swing swing.notify>tag activated>end", "End"),
        ("activated>long long>tag activated>short short>end", "End"),
    ] {
        assert_eq!(
            said(wires),
            [format!("`Add tag` never runs, since `{ender}` ends the ability first")],
            "{wires}"
        );
    }
}

#[test]
fn a_branch_that_can_run_is_left_alone() {
    for wires in [
        "activated>tag activated>end",
        "activated>ranked ranked>tag activated>long long>end",
        "activated>steps steps.2>end steps.1>tag",
        "activated>test test.true>end test.false>tag",
        "activated>test test.true>end activated>tag",
        "activated>all all.each>end all.done>tag",
        "activated>short short>end activated>tag",
        "activated>long long>end activated>short short>tag",
        "activated>short short>end activated>long long>tag activated>short.stop",
        "activated>unknown unknown>tag activated>end",
        "activated>unknown unknown>end activated>long long>tag",
        "activated>swing swing.cancelled>tag activated>cancel",
        "activated>short short>tag tag>short activated>long long>end",
        "activated>test test.true>long long>tag test.false>long test.false>end",
        "ended>end ended>tag",
    ] {
        assert_eq!(said(wires), [""; 0], "{wires}");
    }
}

#[test]
fn a_late_wire_to_a_node_that_runs_by_another_way_is_named() {
    assert_eq!(
        said("activated>long activated>end activated>long.in"),
        ["the wire from `Activated` to `Wait delay 2` never runs, since `End` ends the ability first"]
    );
}

//! How graphs are printed, and what is said of those that cannot be read.

use crate::fixture::{ABILITY, assert_reports, formatted};

#[test]
fn each_part_of_a_graph_gets_one_line_whatever_its_shape() {
    let canonical = r#"(
    graph: (
        variables: [
            (name: "n"),
        ],
        nodes: {
            "pay": Commit,
            "few": FilterTargets(filter: (any_of: [(all: ["A"]), (all: ["B"])])),
        },
        wires: [
            ("activated", "pay"),
        ],
        layout: {
            "pay": (10, -2.5),
        },
        frames: [
            (text: "Pay", at: (0, 0), size: (1, 1)),
        ],
    ),
)
"#;
    assert_eq!(formatted(ABILITY, &canonical.replace('\n', "")), canonical);
    let bare = "(\n    graph: (\n        nodes: {\n            \"pay\": Commit,\n        },\n    ),\n)\n";
    assert_eq!(formatted("S.graph.ron", &bare.replace('\n', "")), bare);
}

#[test]
fn a_node_that_is_written_wrongly_is_reported_once_with_its_right_form() {
    for (node, said) in [
        ("§Commit()", "`Commit()` cannot go here; leave out the brackets"),
        ("§Commit(cost: 1)", "`Commit(…)` cannot go here; leave out the brackets"),
        ("§WaitDelay", "`WaitDelay` needs round brackets; write `WaitDelay(…)`"),
        ("§WaitDelai()", "`WaitDelai` is not one of the choices here; did you mean `WaitDelay`?"),
        ("§\"Commit\"", "`\"Commit\"` cannot go here; write `Commit`, without quotes"),
        ("WaitDelay(§second: 1)", "no field `second` here; did you mean `seconds`?"),
    ] {
        let text = format!(r#"(graph: (nodes: {{"n": {node}, "end": End}}, wires: [("n.done", "end")]))"#);
        assert_reports(ABILITY, &text, &[said]);
    }
}

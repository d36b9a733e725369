//! Problems in graphs. `§` marks where each message points.

use gasworks_schemas::assets::NameKind;
use gasworks_schemas::check::Checked;
use gasworks_schemas::graph::{DEEPEST_CALL, MOST_NODES};
use gasworks_schemas::{Project, Severity};

use crate::fixture::{ABILITY, PARTS, assert_reports_beside, check_fragments, file, problems, project};

fn graph(nodes: &str, wires: &str) -> String {
    format!("(graph: (nodes: {{{nodes}}}, wires: [{wires}]))")
}

#[track_caller]
fn assert_graph(nodes: &str, wires: &str, expected: &[&str]) {
    assert_reports_beside(PARTS, ABILITY, &graph(nodes, wires), expected);
}

fn with_ability(text: &str) -> Project {
    project(&[PARTS, &[(ABILITY, text)]].concat())
}

#[test]
fn a_faulty_wire_is_reported_at_the_end_at_fault() {
    let nodes = r#""wait": WaitDelay(), "who": GetActors()"#;
    assert_graph(nodes, r#"("activated", §"wiat")"#, &["no node `wiat`; did you mean `wait`?"]);
    assert_graph(
        nodes,
        r#"(§"wait.don", "wait.stop")"#,
        &["`Wait delay` has no output `don`; did you mean `done`?"],
    );
    let said = "`targets` of `Get actors` gives actors, but `seconds` of `Wait delay` takes a number; join two pins of the same kind";
    assert_graph(nodes, r#"("who.targets", §"wait.seconds")"#, &[said]);
}

#[test]
fn an_unknown_sub_graph_is_reported_once_and_not_at_its_wires_and_arguments() {
    let nodes = r#""c": Call(graph: §"Duble", arguments: {"amount": 1})"#;
    assert_graph(
        nodes,
        r#"("activated.targets", "c.who")"#,
        &["no sub-graph `Duble`; did you mean `Double`?"],
    );
}

#[test]
fn a_node_needs_a_name_of_its_own_that_a_wire_can_use() {
    let expected = [
        "the node `A` is listed twice; rename or remove one of them",
        "`Ended` is the name of an entry; choose another name",
        "this name cannot hold `.`; choose another name",
        "a name cannot be empty; choose another name",
    ];
    assert_graph(r#""a": End, §"A": End, §"Ended": End, §"a.b": End, §"": End"#, "", &expected);
}

#[test]
fn a_node_with_a_mistake_gets_one_message_on_that_node() {
    for (node, said) in [
        (r#"GetVariable(name: §"n")"#, "no variable `n`; add it to the graph's variables"),
        (
            r#"SetVariable(name: §"event.magnitude")"#,
            "no variable `event.magnitude`; add it to the graph's variables",
        ),
        (r#"PlayMontage(montage: "Swing", section: §"Hld")"#, "no section `Hld`; did you mean `Hold`?"),
        (
            r#"JumpToSection(montage: "Swing", section: §"")"#,
            "no section is chosen; choose from `Wind`, `Hold`",
        ),
        (r#"HostTask(task: "Leap", arguments: {§"fat": 1})"#, "no input `fat`; did you mean `far`?"),
        (
            r#"Call(graph: "Double", arguments: {§"who": 1})"#,
            "`who` holds actors, which a formula cannot give; remove this value",
        ),
        (
            r#"Formula(inputs: [§"targets"], value: 1)"#,
            "the node has a pin `targets` of its own; choose another name",
        ),
        ("§ApplySpec()", "this node has no spec; wire its `spec` pin, from a `Make spec` node"),
        ("§LaunchProjectile()", "this projectile carries nothing; give it an effect, or wire its `spec` pin"),
        (
            "§RemoveEffect()",
            "this node does not say what to remove; give it an effect or tags, or wire its `handle` pin",
        ),
        ("§Return()", "only a sub-graph can return; use `End` to end an ability"),
        ("Sequence(count: §0)", "a sequence cannot have 0 pins; write 1 to 64"),
        ("Sequence(count: §65)", "a sequence cannot have 65 pins; write 1 to 64"),
        ("WaitDelay(seconds: §-1)", "`seconds` cannot be negative; write 0 or more"),
        ("RandomBranch(weights: [1, §-1])", "a weight cannot be negative; write 0 or more"),
        ("RandomBranch(weights: §[0, 0])", "every weight is 0; give one of the ways more"),
        (
            r#"PlayMontage(montage: "Swing", rate: §0)"#,
            "a montage cannot start at a rate of 0; write more than 0",
        ),
        (r#"AddTag(tag: §"")"#, "no tag is chosen; choose one, or remove this"),
    ] {
        let nodes = format!(r#""first": End, "second": {node}"#);
        assert_graph(&nodes, "", &[said]);
        let found = check_fragments(&with_ability(&graph(&nodes.replace('§', ""), "")));
        assert!(found[0].field().to_string().starts_with("graph.nodes[1]"), "{node}");
    }
}

#[test]
fn a_wire_stands_in_for_a_field() {
    let nodes = r#""tag": AddTag(tag: ""), "wait": WaitDelay(seconds: -1), "make": MakeSpec(effect: "Burn"),
        "apply": ApplySpec(), "shoot": LaunchProjectile(), "remove": RemoveEffect()"#;
    let wires = r#"("activated.tag", "Tag.tag"), ("activated.magnitude", "wait.seconds"), ("make.spec", "apply.spec"),
        ("make.spec", "shoot.spec"), ("apply.handle", "remove.handle")"#;
    assert_graph(nodes, wires, &[]);
}

#[test]
fn a_formula_nodes_inputs_are_known_in_that_node_alone() {
    let found =
        with_ability(&graph(r#""f": Formula(inputs: ["x"], value: "x"), "b": Branch(condition: "x")"#, ""))
            .check();
    let fields: Vec<String> = found.iter().map(|problem| problem.field().to_string()).collect();
    assert_eq!(fields, ["graph.nodes[1].condition"]);
}

#[test]
fn a_loop_without_a_wait_is_an_error_unless_something_in_it_can_end_it() {
    let (error, warning) = (Some(Severity::Error), Some(Severity::Warning));
    for (node, exit, expected) in [
        (r#"AddTag(tag: "State")"#, "then", error),
        ("WaitDelay(seconds: 0)", "done", error),
        ("Repeat(times: 2)", "each", error),
        (r#"Call(graph: "Double")"#, "returned", error),
        (r#"Branch(condition: "level > 1")"#, "true", warning),
        ("Commit", "committed", warning),
        ("ForEach()", "each", warning),
        ("WaitDelay(seconds: 0.1)", "done", None),
        (r#"WaitDelay(seconds: "level")"#, "done", None),
        (r#"Call(graph: "Pause")"#, "returned", None),
    ] {
        let wires = format!(r#"("activated", "a"), ("a", "b"), ("b.{exit}", "a")"#);
        let found = check_fragments(&with_ability(&graph(
            &format!(r#""a": Sequence(count: 1), "b": {node}"#),
            &wires,
        )));
        assert_eq!(
            found.iter().map(|found| found.severity()).collect::<Vec<_>>(),
            Vec::from_iter(expected),
            "{node}"
        );
    }
    assert_graph(r#""w": WaitDelay(seconds: 0)"#, r#"("w", "w.stop")"#, &[]);
    assert_graph(r#""w": WaitDelay(seconds: 0)"#, r#"("w", "w"), ("activated.magnitude", "w.seconds")"#, &[]);
}

#[test]
fn a_loop_can_be_ended_only_by_a_wire_that_runs_before_it_goes_round() {
    let nodes = r#""s": §Sequence(count: 2), "test": Branch(), "end": End"#;
    for (test, again, outcome) in [(1, 2, "may never end"), (2, 1, "never ends")] {
        let wires = format!(r#"("s.{again}", "s"), ("s.{test}", "test"), ("test.true", "end")"#);
        let said = format!(
            "the loop through `Sequence` has no wait in it, so it {outcome}; put a `Wait delay` in it, or use `Repeat`"
        );
        assert_graph(nodes, &wires, &[&said]);
    }
}

/// `length` copies of a node, each wired to the next.
fn chain(node: &str, length: usize, from: &str, to: &str) -> String {
    let nodes: String = (0..length).map(|n| format!(r#""n{n}": {node},"#)).collect();
    let wires: String = (1..length).map(|n| format!(r#"("n{}.{from}", "n{n}.{to}"),"#, n - 1)).collect();
    graph(&nodes, &wires)
}

#[test]
fn a_value_cannot_depend_on_itself_or_come_through_more_than_64_nodes() {
    let formula = r#"Formula(inputs: ["x"], value: "x")"#;
    let said = "a value is worked out from itself, through `Formula`, `Formula 2`; remove a wire, or keep the value in a variable";
    assert_graph(
        &format!(r#""a": §{formula}, "b": {formula}"#),
        r#"("a.value", "b.x"), ("b.value", "a.x")"#,
        &[said],
    );
    assert_eq!(check_fragments(&with_ability(&chain(formula, 64, "value", "x"))), []);
    let found = check_fragments(&with_ability(&chain(formula, 70, "value", "x")));
    assert_eq!(found.iter().map(|found| found.field().to_string()).collect::<Vec<_>>(), ["graph.nodes[64]"]);
}

#[test]
fn the_longest_possible_chain_of_nodes_is_sound() {
    assert_eq!(check_fragments(&with_ability(&chain("Sequence(count: 1)", MOST_NODES, "1", "in"))), []);
}

/// An ability above `depth` sub-graphs, each of which calls the next `width` times.
fn tower(depth: usize, width: usize) -> Project {
    let calls = |level: usize| {
        let nodes: String =
            (0..width).map(|n| format!(r#""c{n}": Call(graph: "G{}"),"#, level + 1)).collect();
        graph(if level < depth { &nodes } else { "" }, "")
    };
    let mut project = with_ability(&calls(0));
    (1..=depth).for_each(|level| project.insert(file(&format!("G{level}.graph.ron"), &calls(level))));
    project
}

#[test]
fn calls_are_limited_in_depth_and_in_the_nodes_that_they_amount_to() {
    let said = |project: Project| {
        let checked = Checked::new(project);
        checked.in_file(ABILITY).iter().map(|found| found.message().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(check_fragments(&tower(DEEPEST_CALL, 1)), []);
    assert_eq!(said(tower(DEEPEST_CALL + 1, 1)), ["calls to sub-graphs go more than 16 deep from here"]);
    // 99 + 99² is 9,900, and 100 + 100² is 10,100. The last is more than 64 bits can count.
    assert_eq!(check_fragments(&tower(2, 99)), []);
    for project in [tower(2, 100), tower(DEEPEST_CALL, 20)] {
        assert_eq!(
            said(project),
            ["this graph has more than 10000 nodes, counting a sub-graph's for each call"]
        );
    }
}

#[test]
fn a_sub_graph_cannot_call_itself() {
    let other = graph(r#""c": Call(graph: "A")"#, "");
    let said = "a sub-graph calls itself: B → A → B; remove one of these calls";
    let marked = graph(r#""c": Call(graph: §"B")"#, "");
    assert_reports_beside(&[("B.graph.ron", &other)], "A.graph.ron", &marked, &[said]);
}

#[test]
fn an_ability_is_unsound_if_anything_that_it_runs_has_an_error() {
    let is_sound = |edit: Option<(&str, &str)>| {
        let mut project = with_ability(&graph(r#""c": Call(graph: "Outer")"#, ""));
        project.insert(file(
            "Outer.graph.ron",
            &graph(r#""c": Call(graph: "Pause"), "t": HostTask(task: "Leap")"#, ""),
        ));
        edit.into_iter().for_each(|(path, text)| project.insert(file(path, text)));
        Checked::new(project).is_sound(NameKind::Ability, 0)
    };
    assert!(is_sound(None));
    assert!(is_sound(Some(("Double.graph.ron", "("))));
    assert!(!is_sound(Some(("Pause.graph.ron", "("))));
    assert!(!is_sound(Some(("Pause.graph.ron", &graph(r#""a": ApplySpec()"#, "")))));
    assert!(!is_sound(Some((
        "gasworks.ron",
        r#"(format: 1, tasks: [(name: "Leap", stand_in: (seconds: "x"))])"#
    ))));
}

#[test]
fn an_edit_affects_just_the_graphs_and_cues_that_depend_on_it() {
    let outer =
        graph(r#""c": Call(graph: "Pause"), "m": PlayMontage(montage: "Swing", section: "Hold")"#, "");
    let files = [
        (ABILITY, &*graph(r#""c": Call(graph: "Outer")"#, "")),
        ("Outer.graph.ron", &outer),
        ("Y.ability.ron", r#"(cooldown: (effect: "Child"))"#),
        ("Child.effect.ron", r#"(parent: "Burn")"#),
        ("A.cue.ron", r#"(tag: "State")"#),
        ("B.cue.ron", r#"(tag: "Data")"#),
    ];
    let before = Checked::new(project(&[PARTS, &files].concat()));
    for (path, text, expected) in [
        ("Pause.graph.ron", "()", &["Outer", "Pause", "X"][..]),
        ("Double.graph.ron", "()", &["Double"]),
        ("Swing.montage.ron", "(length: 1)", &["Outer", "Swing", "X"]),
        ("Burn.effect.ron", r#"(duration: Infinite, grants: ["State"])"#, &["Burn", "Child", "Y"]),
        ("A.cue.ron", r#"(tag: "Data")"#, &["A", "B"]),
    ] {
        let mut edited = before.project().clone();
        edited.insert(file(path, text));
        let affected = before.affected_by(&edited).unwrap();
        assert_eq!(affected.iter().map(|file| file.name()).collect::<Vec<_>>(), expected);
        let after: Vec<String> =
            before.after_edit(edited.clone()).diagnostics().map(ToString::to_string).collect();
        assert_eq!(after, problems(&edited));
    }
}

#[test]
fn targets_that_are_found_and_never_used_get_a_warning() {
    let nodes = r#""find": §FilterTargets(), "test": Branch()"#;
    assert_graph(
        nodes,
        r#"("find", "test")"#,
        &["nothing uses the actors that this finds; wire its `targets` to the nodes that should act on them"],
    );
    assert_graph(&nodes.replace('§', ""), r#"("find", "test"), ("find.any", "test.condition")"#, &[]);
}

#[test]
fn an_area_with_no_size_gets_a_warning() {
    let said = "with a `radius` of 0, this area has no size; write a larger one";
    assert_graph(r#""find": WaitTargetData(shape: Radius, radius: §0)"#, "", &[said]);
    assert_graph(r#""find": WaitTargetData(shape: Cone, radius: 0, angle: 90)"#, "", &[]);
}

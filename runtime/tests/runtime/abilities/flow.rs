//! Flow nodes, values on wires, and sub-graphs.

use super::caster::*;

#[track_caller]
fn heard(text: &str) -> Vec<f64> {
    casting(text).heard()
}

#[test]
fn wires_run_depth_first_in_file_order() {
    assert_eq!(heard("activated -> $1; activated -> $4; $1 -> $2 -> $3"), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_sequence_does_not_wait_for_its_tasks_and_a_wait_of_zero_goes_on_at_once() {
    let mut arena = casting(
        "all = Sequence(count: 3); slow = WaitDelay(seconds: 1); none = WaitDelay(seconds: 0);
        activated -> all; all.3 -> $3; all.2 -> none -> $2; all.1 -> slow -> $1",
    );
    arena.until(5.0);
    assert_eq!(arena.timeline(), [(0.0, 2.0), (0.0, 3.0), (1.0, 1.0)]);
}

#[test]
fn a_branch_takes_anything_but_zero_as_true() {
    for (condition, way) in [("-2", 1.0), ("self.Tally", 0.0), ("1 / self.Tally", 1.0)] {
        let text = format!(
            "ask = Branch(condition: {condition:?}); activated -> ask; ask.true -> $1; ask.false -> $0"
        );
        assert_eq!(heard(&text), [way], "{condition}");
    }
}

#[test]
fn repeat_counts_from_zero_and_rounds_down() {
    for (times, expected) in [("3.9", &[0.0, 1.0, 2.0, 9.0][..]), ("self.Tally - 1", &[9.0])] {
        let text = format!(
            "loop = Repeat(times: {times:?}); activated -> loop -> $0; loop.index -> $0.magnitude; loop.done -> $9"
        );
        assert_eq!(heard(&text), expected);
    }
}

#[test]
fn for_each_gives_every_actor_with_its_index() {
    let text = r#"all = ForEach(); sum = Formula(inputs: ["i"], value: "target.Tally + i"); activated -> all -> $0;
        all.target -> sum.targets; all.index -> sum.i; sum.value -> $0.magnitude; all.done -> $9"#;
    let mut arena = solo("", text);
    arena.set("Tally", 10.0);
    arena.set_own("Tally", 20.0);
    arena.cast_at("A", &[arena.dummy, arena.hero]);
    assert_eq!(arena.heard(), [10.0, 21.0, 9.0]);
}

#[test]
fn a_random_branch_goes_by_its_weights() {
    let text = r#"loop = Repeat(times: 1000); roll = RandomBranch(weights: [1, 1, 3]); none = Formula(value: 0);
        none.value -> roll.weight_2; activated -> loop -> roll; roll.1 -> $1; roll.2 -> $2; roll.3 -> $3"#;
    let ways = heard(text);
    let count = |way: f64| ways.iter().filter(|taken| **taken == way).count();
    assert_eq!((count(1.0) + count(3.0), count(2.0)), (1000, 0));
    // The margin is about five standard deviations.
    assert!((180..320).contains(&count(1.0)));
}

#[test]
fn a_switch_takes_the_first_case_that_the_tag_is_or_is_below() {
    for (tag, way) in
        [(r#"tag: "Event.Hit.Hard","#, 1.0), (r#"tag: "Event.Go","#, 2.0), (r#"tag: "Red","#, 3.0), ("", 3.0)]
    {
        let text = format!(
            r#"way = SwitchOnTag({tag} cases: ["Event.Hit", "Event"]); activated -> way; way.1 -> $1; way.2 -> $2; way.otherwise -> $3"#
        );
        assert_eq!(heard(&text), [way], "{tag}");
    }
}

#[test]
fn a_value_node_is_worked_out_each_time_that_it_is_read() {
    let text = r#"get = GetVariable(name: "n"); set = SetVariable(name: "n", value: 5);
        get.value -> $0.magnitude; get.value -> $1.magnitude; activated -> $0 -> set -> $1"#;
    assert_eq!(heard(text), [0.0, 5.0]);
}

#[test]
fn a_variable_holds_actors_and_a_formula_reads_their_count() {
    let text = r#"me = GetActors(of: Owner); keep = SetVariable(name: "who"); kept = GetVariable(name: "who");
        hit = ApplyEffect(effect: "Hit"); me.targets -> keep.value; kept.value -> hit.targets; me.count -> $0.magnitude;
        activated -> $who -> keep -> $10 * who -> $0 -> hit -> $self.Health"#;
    assert_eq!(heard(text), [0.0, 10.0, 1.0, 990.0]);
}

#[test]
fn a_condition_fits_a_number_pin_as_one_or_zero() {
    assert_eq!(heard("five = Formula(value: 5); five.holds -> $0.magnitude; activated -> $0"), [1.0]);
}

#[test]
fn a_wire_replaces_a_nodes_own_number() {
    let mut arena = casting(
        r#"two = Formula(value: 2); loop = Repeat(times: 9); wait = WaitDelay(seconds: 9); ask = Branch(condition: 0);
        hit = ApplyEffect(effect: "Hit", level: 9, stacks: 9); two.value -> loop.times; two.value -> wait.seconds;
        two.value -> hit.level; two.value -> hit.stacks; two.holds -> ask.condition;
        activated -> loop -> wait -> ask -> hit -> $1000 - target.Health + elapsed"#,
    );
    arena.until(9.0);
    assert_eq!(arena.timeline(), [(2.0, 42.0), (2.0, 82.0)]);
}

#[test]
fn a_formula_that_is_not_finite_skips_its_action_and_starts_no_task() {
    let mut arena = casting(
        r#"hit = ApplyEffect(effect: "Hit", level: "1 / self.Tally"); wait = WaitDelay(seconds: "0 / self.Tally");
        set = SetVariable(name: "n", value: "1 / self.Tally"); activated -> hit -> set -> $n -> wait -> $2"#,
    );
    assert_eq!((arena.clone().heard(), arena.get("Health"), arena.is_idle()), (vec![0.0], 1000.0, true));
    assert!(matches!(
        arena.warnings()[..],
        [Warning::NotFinite { .. }, Warning::NotFinite { .. }, Warning::NotFinite { .. }]
    ));
}

fn doubler() -> String {
    let text = r#"add = SetVariable(name: "n", value: "n + 2"); wait = WaitDelay(seconds: "x");
        back = Return(values: {"y": "n * x"}); called -> add -> wait -> back"#;
    asset(r#"inputs: {"x": Number}, outputs: {"y": Number, "unset": Number}"#, text)
}

#[test]
fn a_sub_graph_takes_arguments_waits_and_returns_with_fresh_variables_each_time() {
    let text = r#"loop = RepeatEvery(seconds: 5, times: 2, at_once: true);
        call = Call(graph: "Double", arguments: {"x": "self.Tally"});
        activated -> loop -> call -> $0 -> $1; call.y -> $0.magnitude; call.unset -> $1.magnitude"#;
    let mut arena = caster(&[("A.ability", &asset("", text)), ("Double.graph", &doubler())]);
    arena.set_own("Tally", 3.0);
    arena.cast("A");
    arena.until(9.0);
    assert_eq!(arena.timeline(), [(3.0, 6.0), (3.0, 0.0), (8.0, 6.0), (8.0, 0.0)]);
    assert!(arena.is_idle());
}

#[test]
fn sub_graphs_nest_and_two_calls_of_one_keep_apart() {
    let outer = r#"inner = Call(graph: "Double"); back = Return(); hit = ApplyEffect(effect: "Hit");
        called.x -> inner.x; inner.y -> back.y; called.whom -> hit.targets; called -> inner -> hit -> back"#;
    let text = r#"slow = Call(graph: "Outer", arguments: {"x": 2}); fast = Call(graph: "Outer", arguments: {"x": 1});
        activated.targets -> slow.whom; activated -> slow -> $0; activated -> fast -> $1;
        slow.y -> $0.magnitude; fast.y -> $1.magnitude"#;
    let mut arena = caster(&[
        ("A.ability", &asset("", text)),
        ("Outer.graph", &asset(r#"inputs: {"x": Number, "whom": Actors}, outputs: {"y": Number}"#, outer)),
        ("Double.graph", &doubler()),
    ]);
    arena.cast("A");
    let waiting = arena.world.library().node(arena.first_task().node()).unwrap();
    assert_eq!((waiting.sub_graph(), waiting.name(), waiting.kind()), (Some("Double"), "wait", "WaitDelay"));
    arena.until(9.0);
    assert_eq!((arena.timeline(), arena.get("Health")), (vec![(1.0, 2.0), (2.0, 4.0)], 990.0));
}

#[test]
fn a_sub_graph_commits_and_ends_the_ability_that_called_it() {
    let fields = r#"cost: [(attribute: "Mana", amount: "n")]"#;
    let text = r#"set = SetVariable(name: "n", value: 7); call = Call(graph: "Finish"); activated -> set -> call; activated -> $1"#;
    let mut arena = caster(&[
        ("A.ability", &asset(fields, text)),
        ("Finish.graph", &asset("", "pay = Commit; stop = End; called -> pay -> stop")),
    ]);
    arena.cast("A");
    assert_eq!((arena.own("Mana"), arena.heard()), (93.0, vec![]));
}

#[test]
fn a_number_that_is_not_finite_never_travels_on_as_zero_or_as_no_limit() {
    let echo = asset(r#"inputs: {"x": Number}"#, "back = Return(); called -> $x -> back");
    let notes = |text: &str| {
        let mut arena = caster(&[("A.ability", &asset("", text)), ("Echo.graph", &echo)]);
        arena.cast("A");
        assert_ne!(arena.clone().warnings(), []);
        arena.notes()
    };
    let bad = r#"bad = Formula(value: "1 / self.Tally"); more = Formula(inputs: ["x"], value: "x + 5"); bad.value -> more.x"#;
    assert_eq!(notes(&format!("{bad}; activated -> $1 -> $2; more.value -> $1.magnitude")), [2.0]);
    assert_eq!(
        notes(r#"call = Call(graph: "Echo", arguments: {"x": "1 / self.Tally"}); activated -> call -> $2"#),
        [2.0]
    );
    let keep = r#"keep = FilterTargets(most: "1 / self.Tally"); activated -> keep -> $1; keep.count -> $1.magnitude"#;
    assert_eq!(notes(keep), [0.0]);
}

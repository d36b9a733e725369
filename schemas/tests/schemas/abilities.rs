//! Problems in abilities and in what they use, apart from their graphs. `§` marks where each message points.

use crate::fixture::{ABILITY, EFFECT, PARTS, assert_reports, assert_reports_beside, project};

#[track_caller]
fn assert_ability(marked: &str, expected: &[&str]) {
    assert_reports_beside(PARTS, ABILITY, marked, expected);
}

#[test]
fn the_parts_that_the_tests_share_are_sound() {
    assert_eq!(project(PARTS).check(), []);
}

#[test]
fn a_cost_and_a_cooldown_must_be_possible() {
    assert_ability(
        r#"(cost: [(attribute: §"Power", amount: §-1)], cooldown: (seconds: §-1, charges: §0, effect: §"Burn"),
            graph: (nodes: {"pay": Commit}))"#,
        &[
            "`Power` is derived, so its base cannot be written; change what it is derived from, or use a lasting modifier",
            "a cost cannot be negative; write 0 or more",
            "a cooldown cannot be negative; write 0 or more",
            "a count of 0 is impossible; write 1 or more, or leave it out",
            "`Burn` grants no tag, so the ability does not wait for it; give the effect a duration and a tag in `grants`",
        ],
    );
}

#[test]
fn a_cost_and_a_cooldown_each_need_a_node_that_commits_them() {
    let ability = |cost: &str, cooldown: &str, node: &str| {
        format!(
            r#"(cost: {cost}[(attribute: "Health", amount: 1)], cooldown: {cooldown}(seconds: 1), graph: (nodes: {{"n": {node}}}))"#
        )
    };
    assert_ability(
        &ability("§", "", "CommitCooldown"),
        &["no node pays this cost; add a `Commit` node to the graph"],
    );
    assert_ability(
        &ability("", "§", "CommitCost"),
        &["no node starts this cooldown; add a `Commit` node to the graph"],
    );
    let pay = [("Pay.graph.ron", r#"(graph: (nodes: {"n": Commit}))"#)];
    assert_reports_beside(&pay, ABILITY, &ability("", "", r#"Call(graph: "Pay")"#), &[]);
}

#[test]
fn charges_cannot_read_the_variables_that_a_cooldowns_seconds_can() {
    let text = r#"(cooldown: (seconds: "n", charges: "n"), graph: (variables: [(name: "n")], nodes: {"pay": Commit}))"#;
    let found = project(&[(ABILITY, text)]).check();
    assert_eq!(found.iter().map(|found| found.field().to_string()).collect::<Vec<_>>(), ["cooldown.charges"]);
}

#[test]
fn a_non_instanced_ability_keeps_no_state() {
    assert_ability(
        r#"(instancing: NonInstanced, retrigger: §true, graph: (variables: §[(name: "n")],
            nodes: {"a": §WaitDelay(), "b": §Call(graph: "Pause"), "c": Call(graph: "Double")}))"#,
        &[
            "`retrigger` does nothing unless the instancing is PerActor; remove it, or change the instancing",
            "a NonInstanced ability cannot have variables; make it PerActor or PerExecution",
            "a NonInstanced ability cannot wait; make it PerActor or PerExecution",
            "a NonInstanced ability cannot call a sub-graph that waits; make it PerActor or PerExecution",
        ],
    );
}

#[test]
fn a_task_that_can_never_start_and_a_place_for_no_node_are_pointed_out() {
    assert_ability(
        r#"(graph: (nodes: {"late": §WaitDelay(), "both": WaitDelay()},
            wires: [("ended", "late"), ("ended", "both"), ("activated", "both"), ("activated", "late.stop")],
            layout: {"ended": (0, 0), "Late": (0, 0), §"gone": (0, 0)}))"#,
        &[
            "only `Ended` leads here, and no task can start once the ability is ending; wait before the ability ends, or apply an effect that lasts",
            "there is no node `gone` to place; remove this entry",
        ],
    );
}

#[test]
fn a_sub_graphs_pins_and_variables_need_names_of_their_own() {
    assert_reports(
        "S.graph.ron",
        r#"(inputs: {§"then": Number, "who": Actors}, outputs: {§"returned": Tag},
            graph: (variables: [(name: §"Who")], nodes: {"set": §SetVariable(name: "who")}))"#,
        &[
            "the node has a pin `then` of its own; choose another name",
            "the node has a pin `returned` of its own; choose another name",
            "the name `Who` is listed twice; rename or remove one of them",
            "`who` holds actors, which only a wire can give; wire its `value` pin",
        ],
    );
}

#[test]
fn a_host_tasks_stand_in_can_use_only_what_the_task_declares() {
    assert_reports(
        "gasworks.ron",
        r#"(format: 1, tasks: [(name: "Leap", inputs: {§"stop": Number}, outputs: {§"landed": Number}, exits: ["landed"],
            stand_in: (exit: §"done", values: {§"far": 1}))])"#,
        &[
            "the node has a pin `stop` of its own; choose another name",
            "the pin `landed` is listed twice; rename or remove one of them",
            "no exit `done`; choose from `landed`",
            "no output `far`; choose from `landed`",
        ],
    );
}

#[test]
fn everything_in_a_montage_lies_within_it() {
    const MONTAGE: &str = "M.montage.ron";
    let said = "a montage cannot last 0 s; write more than 0, and at most 1000000 seconds";
    assert_reports(MONTAGE, "(length: §0, blend_out: 1)", &[said]);
    assert_reports(
        MONTAGE,
        r#"(length: 2, blend_out: §3,
            sections: [(name: "Wind", start: 0, then: Go(§"Wnd")), (name: §"wind", start: §0), (name: "Last", start: §2)],
            notifies: [(at: 2, event: "State"), (at: §-1, event: "State")],
            windows: [(start: 0, end: 2), (start: 1, end: §1)])"#,
        &[
            "3 s is not within the montage; write 0 to 2",
            "no section `Wnd`; did you mean `Wind`?",
            "the section `wind` is listed twice; rename or remove one of them",
            "two sections start at 0 s; move or remove one of them",
            "a section cannot start at the very end; move it, or lengthen the montage",
            "-1 s is not within the montage; write 0 to 2",
            "a window must end after it starts; write more than 1",
        ],
    );
}

#[test]
fn a_burst_and_a_looping_cue_can_share_a_tag() {
    assert_reports_beside(
        &[("A.cue.ron", r#"(tag: "State")"#)],
        "B.cue.ron",
        r#"(tag: "State", kind: Looping)"#,
        &[],
    );
}

#[test]
fn a_cue_needs_a_tag_of_its_own_and_possible_values() {
    assert_reports_beside(
        &[("A.cue.ron", r#"(tag: "State")"#)],
        "B.cue.ron",
        r#"(tag: §"state")"#,
        &["A.cue.ron also answers `state`; give each cue a tag, or moments, of its own"],
    );
    assert_reports(
        "B.cue.ron",
        r#"(tag: "state", linger: §-1, range: §(5, 5), colour: §"red")"#,
        &[
            "`linger` cannot be negative; write 0 or more",
            "a range cannot run from 5 to 5; write the smaller number first, like (0, 100)",
            "`red` is not a colour; write # and six hexadecimal digits, like #ff8800",
        ],
    );
}

#[test]
fn an_instant_effect_can_cancel_abilities_but_not_grant_or_block_them() {
    assert_reports_beside(
        &[(ABILITY, "()")],
        EFFECT,
        r#"(abilities: §[(ability: "X")], blocks: §["State"], cancels: ["State"])"#,
        &[
            "`abilities` does nothing on an instant effect; give the effect a duration, or remove it",
            "`blocks` does nothing on an instant effect; give the effect a duration, or remove it",
        ],
    );
}

#[test]
fn a_scenario_must_say_which_button_and_which_item() {
    assert_reports(
        "S.scenario.ron",
        r#"(duration: 1, actors: {"hero": (items: [§"hero"]), "gun": ()}, steps: [
            (at: 0, do: §Press(actor: "hero")), (at: 0, do: Equip(actor: "hero", item: §"gnu"))])"#,
        &[
            "`hero` cannot be its own item; name another of the scenario's actors",
            "this step does not say which button; give it an `input` or an `ability`",
            "no actor `gnu` here; did you mean `gun`?",
        ],
    );
}

//! What a client cannot predict, and content that comes close to it.

use gasworks_schemas::check::Checked;

use crate::fixture::{ABILITY, EFFECT, assert_reports, assert_reports_beside, file, project};

type File<'a> = (&'a str, &'a str);

/// Its owner-only attribute makes a project networked.
const PURSE: File = ("Purse.attributes.ron", r#"(attributes: [(name: "Gold", owner_only: true)])"#);
const GAMBLE: File = (EFFECT, "(chance: 0.5)");
const GAMBLES: File =
    (ABILITY, r#"(graph: (nodes: {"a": ApplyEffect(effect: "X", to: Owner)}, wires: [("activated", "a")]))"#);
const COUNTS_BURNS: File = (ABILITY, r#"(requires: (when: "stacks(target, 'Burn') > 0"))"#);
const FULL: File = ("Dummy.actor.ron", "(replication: Full)");
const NESTED: &str = r#"(graph: (nodes: {"a": Call(graph: "Sub")}, wires: [("activated", "a")]))"#;

fn graph(nodes: &str, wires: &str) -> String {
    format!("(graph: (nodes: {{{nodes}}}, wires: [{wires}]))")
}

/// Each problem as its field and the start of its message, but for nodes that are left unwired.
fn said(files: &[File<'_>]) -> Vec<String> {
    let found = crate::fixture::check_fragments(&project(files));
    let short = |message: &str| message.split(", which").next().unwrap().to_owned();
    found.iter().map(|found| format!("{}: {}", found.field(), short(found.message()))).collect()
}

#[track_caller]
fn assert_says(files: &[File<'_>], expected: &[&str]) {
    assert_eq!(said(&[&[PURSE], files].concat()), expected);
}

#[track_caller]
fn assert_graph_says(nodes: &str, wires: &str, expected: &[&str]) {
    assert_says(&[GAMBLE, (ABILITY, &graph(nodes, wires))], expected);
}

#[test]
fn an_update_rate_must_be_above_zero() {
    let said =
        "an update rate must be above 0; give the updates in a second, or leave it out to send every update";
    assert_reports("Dummy.actor.ron", "(update_rate: §0)", &[said]);
    assert_reports("Dummy.actor.ron", "(update_rate: 0.5)", &[]);
}

#[test]
fn only_a_networked_project_is_warned() {
    assert_eq!(said(&[GAMBLE, GAMBLES]), [""; 0]);
    let never_sent =
        ("Purse.attributes.ron", r#"(attributes: [(name: "Gold", meta: true, owner_only: true)])"#);
    assert_eq!(said(&[GAMBLE, GAMBLES, never_sent]), [""; 0]);
    for sign in [
        PURSE,
        FULL,
        ("Purse.attributes.ron", r#"(attributes: [(name: "Gold", always_notify: true)])"#),
        ("Dummy.actor.ron", "(update_rate: 5)"),
        ("Y.ability.ron", "(net: ServerOnly)"),
        ("Y.ability.ron", "(client_may: Start)"),
        ("Y.scenario.ron", "(duration: 1, network: ())"),
    ] {
        assert_eq!(said(&[GAMBLE, GAMBLES, sign]), ["graph.nodes[0].effect: `X` rolls dice in chance"]);
    }
}

#[test]
fn a_warning_has_its_place_and_says_what_waits_and_what_to_do() {
    assert_reports_beside(
        &[PURSE],
        ABILITY,
        r#"(requires: (when: §"target.Gold > 0"), graph: (nodes: {"a": §RandomBranch(weights: [1, 1])}))"#,
        &[
            "this reads another actor's owner-only `Gold`, which the client of a predicted ability cannot do; each activation waits for the server, so send that attribute to everyone, or make the ability ServerInitiated",
            "this rolls dice, which the client of a predicted ability cannot do; the graph waits there for the server, so roll in an effect on the target, or make the ability ServerInitiated",
        ],
    );
}

#[test]
fn an_ability_that_the_server_runs_may_roll_dice() {
    for net in ["ServerOnly", "ServerInitiated"] {
        assert_says(&[GAMBLE, (ABILITY, &GAMBLES.1.replacen('(', &format!("(net: {net}, "), 1))], &[]);
    }
}

#[test]
fn what_is_hidden_of_the_target_is_known_of_the_owner_and_the_item() {
    let with = |formula: &str| format!(r#"(requires: (when: "{formula} > 0"))"#);
    for (formula, deed) in [
        ("WHO.Gold", "another actor's owner-only `Gold`"),
        ("base(WHO.Gold)", "another actor's owner-only `Gold`"),
        ("up_to(WHO.Speed, 'Slows')", "`up_to` of another actor"),
        ("active(WHO, 'X')", "`active` of another actor"),
        ("cooldown(WHO, 'X')", "`cooldown` of another actor"),
        ("charges(WHO, 'X')", "`charges` of another actor"),
        ("stacks(WHO, 'Burn')", "`stacks` of another actor"),
        ("remaining(WHO, 'Burn')", "`remaining` of another actor"),
    ] {
        let expected = format!("requires.when: this reads {deed}");
        assert_says(&[(ABILITY, &with(&formula.replace("WHO", "target")))], &[&expected]);
        for own in ["self", "item"] {
            assert_says(&[(ABILITY, &with(&formula.replace("WHO", own)))], &[]);
        }
    }
    assert_says(&[(ABILITY, &with("target.Health + has(target, 'State')"))], &[]);
}

#[test]
fn anothers_stacks_are_known_only_if_every_template_but_an_items_is_full() {
    let gun = ("Gun.actor.ron", r#"(lends: [(ability: "X")])"#);
    assert_says(&[COUNTS_BURNS, FULL, gun], &[]);
    let said = "requires.when: this reads `stacks` of another actor";
    assert_says(&[COUNTS_BURNS, FULL, ("Boss.actor.ron", "()")], &[said]);
    let both = (ABILITY, r#"(requires: (when: "stacks(target, 'Burn') > random()"))"#);
    assert_says(&[both, FULL], &["requires.when: this rolls dice"]);
}

#[test]
fn costs_and_cooldowns_count_with_their_effects() {
    let with = |fields: &str| format!(r#"({fields}, graph: (nodes: {{"pay": Commit}}))"#);
    let lasting = (EFFECT, r#"(duration: Seconds("random()"), grants: ["State"])"#);
    for (fields, said) in [
        (r#"cost: [(attribute: "Health", amount: "random()")]"#, "cost[0].amount: this rolls dice"),
        (r#"cooldown: (seconds: "random()")"#, "cooldown.seconds: this rolls dice"),
        (r#"cost_effect: "X""#, "cost_effect: `X` rolls dice in duration[0]"),
        (r#"cooldown: (effect: "X")"#, "cooldown.effect: `X` rolls dice in duration[0]"),
    ] {
        assert_says(&[lasting, (ABILITY, &with(fields))], &[said]);
    }
}

#[test]
fn what_acts_only_on_targets_is_the_servers_anyway() {
    assert_graph_says(r#""a": ApplyEffect(effect: "X", level: "random()")"#, "", &[]);
    assert_graph_says(r#""a": LaunchProjectile(effect: "X", filter: (when: "target.Gold > 0"))"#, "", &[]);
    let own = r#""a": ApplyEffect(effect: "Burn", to: Item, level: "target.Gold")"#;
    assert_graph_says(own, "", &["graph.nodes[0].level: this reads another actor's owner-only `Gold`"]);
}

#[test]
fn a_wire_decides_whom_a_node_acts_on() {
    let with = |of: &str, to: &str| {
        format!(r#""a": ApplyEffect(effect: "X", to: {to}), "each": ForEach(), "who": GetActors(of: {of})"#)
    };
    let wires = r#"("who.targets", "each.targets"), ("each.target", "a.targets")"#;
    assert_graph_says(&with("Owner", "Target"), wires, &["graph.nodes[0].effect: `X` rolls dice in chance"]);
    assert_graph_says(&with("Target", "Owner"), wires, &[]);
}

#[test]
fn a_value_counts_only_if_a_node_that_the_client_runs_reads_it() {
    let with = |to: &str| {
        format!(r#""roll": Formula(value: "random()"), "a": ApplyEffect(effect: "Burn", to: {to})"#)
    };
    let wire = r#"("roll.value", "a.level")"#;
    assert_graph_says(&with("Owner"), wire, &["graph.nodes[0].value: this rolls dice"]);
    assert_graph_says(&with("Target"), wire, &[]);
}

#[test]
fn a_formula_is_idle_while_its_pin_has_a_wire() {
    let nodes = r#""a": WaitDelay(seconds: "random()"), "gold": Formula(value: "target.Gold", of: Owner)"#;
    assert_graph_says(nodes, "", &["graph.nodes[0].seconds: this rolls dice"]);
    assert_graph_says(nodes, r#"("gold.value", "a.seconds")"#, &[]);
}

#[test]
fn a_spec_counts_if_it_ends_up_on_the_owner() {
    let with = |to: &str| {
        format!(r#""make": MakeSpec(effect: "X"), "set": SetCaller(tag: "Data"), "a": ApplySpec(to: {to})"#)
    };
    let wires = r#"("make.spec", "set.spec"), ("set.spec", "a.spec")"#;
    assert_graph_says(&with("Owner"), wires, &["graph.nodes[0].effect: `X` rolls dice in chance"]);
    assert_graph_says(&with("Target"), wires, &[]);
}

#[test]
fn a_wait_cannot_watch_anothers_owner_only_attribute() {
    let with = |on: &str| format!(r#""a": WaitAttributeChange(attribute: "Gold", on: {on})"#);
    assert_graph_says(&with("Target"), "", &["graph.nodes[0]: this reads another actor's owner-only `Gold`"]);
    assert_graph_says(&with("Owner"), "", &[]);
}

#[test]
fn a_dependence_is_followed_through_sub_graphs_parents_and_effects_that_apply_each_other() {
    let sub = graph(r#""a": ApplyEffect(effect: "First", to: Owner)"#, "");
    let files = [
        (ABILITY, NESTED),
        ("Sub.graph.ron", &sub),
        ("First.effect.ron", r#"(on_applied: [Apply(effect: "First"), Apply(effect: "Child", on: Source)])"#),
        ("Child.effect.ron", r#"(parent: "X")"#),
        GAMBLE,
    ];
    assert_says(&files, &["graph.nodes[0].graph: `Child` rolls dice in chance"]);
    assert_says(&[&files[..], &[("Child.effect.ron", r#"(parent: "X", chance: 1)"#)]].concat(), &[]);
}

#[test]
fn an_effect_on_the_owner_knows_its_source_and_target_and_not_those_nearby() {
    let with = |rest: &str| format!("(execution: [Nearby(radius: 5, {rest})])");
    let quiet = with(
        r#"steps: [Modify(on: Other, attribute: "Health", op: Add, magnitude: "random()"),
        Modify(attribute: "Health", op: Add, magnitude: "source.Gold + target.Gold")]"#,
    );
    assert_says(&[GAMBLES, (EFFECT, &quiet)], &[]);
    let said = "graph.nodes[0].effect: `X` reads another actor's owner-only `Gold` in execution[0].sort_by";
    assert_says(&[GAMBLES, (EFFECT, &with(r#"sort_by: "other.Gold", steps: [Cue(cue: "Data")]"#))], &[said]);
}

#[test]
fn a_reaction_counts_unless_it_answers_a_hit() {
    let with = |on: &str| {
        format!(
            r#"(duration: Infinite, reactions: [(on: {on}, when: "random() < 0.2", steps: [RemoveSelf()])])"#
        )
    };
    let said = "graph.nodes[0].effect: `X` rolls dice in reactions[0].when";
    assert_says(&[GAMBLES, (EFFECT, &with(r#"Committed("State")"#))], &[said]);
    assert_says(&[GAMBLES, (EFFECT, &with(r#"Dealt("Damage")"#))], &[]);
}

#[test]
fn a_local_ability_should_neither_cost_nor_apply_anything() {
    assert_reports(
        ABILITY,
        r#"(net: LocalOnly, cost: §[(attribute: "Health", amount: 1)], graph: (nodes: {"pay": Commit}))"#,
        &[
            "this is a cost, which the server never sees in a LocalOnly ability; the next update undoes it, so make the ability LocalPredicted, or remove this",
        ],
    );
    let local = NESTED.replacen('(', "(net: LocalOnly, ", 1);
    let with = |node: &str, expected| {
        assert_says(&[(ABILITY, &local), ("Sub.graph.ron", &graph(&format!(r#""a": {node}"#), ""))], expected)
    };
    with(
        r#"ApplyEffect(effect: "Burn")"#,
        &["graph.nodes[0].graph: `Sub` applies an effect in its node `Apply effect`"],
    );
    with(r#"PlayCue(cue: "Data")"#, &[]);
}

#[test]
fn a_minimal_template_should_have_no_input_for_a_predicted_ability() {
    let minimal = r#"(replication: §Minimal, abilities: [(ability: "X", input: "Data")])"#;
    let said = "a Minimal actor predicts nothing, but has an input for the predicted `X`; each press waits for the server, so make it Mixed, or if no player controls it, remove its inputs";
    assert_reports_beside(&[(ABILITY, "()")], "Dummy.actor.ron", minimal, &[said]);
    let minimal = minimal.replace('§', "");
    assert_says(&[(ABILITY, "(net: ServerOnly)"), ("Dummy.actor.ron", &minimal)], &[]);
    assert_says(&[(ABILITY, "()"), ("Dummy.actor.ron", &minimal.replace(r#", input: "Data""#, ""))], &[]);
}

#[test]
fn the_warnings_after_any_two_edits_equal_those_of_a_full_check() {
    let sub = graph(r#""a": ApplyEffect(effect: "Burn", to: Owner)"#, r#"("called", "a")"#);
    let base = [
        (ABILITY, NESTED),
        ("Sub.graph.ron", &sub),
        ("Burn.effect.ron", r#"(on_applied: [Apply(effect: "Child")])"#),
        ("Child.effect.ron", r#"(parent: "X")"#),
        (EFFECT, "()"),
        ("Y.scenario.ron", "(duration: 1)"),
    ];
    let edits = [
        GAMBLE,
        COUNTS_BURNS,
        FULL,
        (EFFECT, "(chance: 0.5, grants: ["),
        (ABILITY, "(net: ServerOnly)"),
        ("Sub.graph.ron", "()"),
        ("Dummy.actor.ron", r#"(replication: Minimal, abilities: [(ability: "X", input: "Data")])"#),
        ("Y.scenario.ron", "(duration: 1, network: ())"),
        ("Y.scenario.ron", "(duration: 1)"),
    ];
    for start in edits {
        let start = Checked::new(project(&[&base[..], &[start]].concat()));
        for pair in edits.into_iter().flat_map(|first| edits.map(|second| [first, second])) {
            let mut checked = start.clone();
            for (path, text) in pair {
                let mut edited = checked.project().clone();
                edited.insert(file(path, text));
                checked = checked.after_edit(edited.clone());
                assert_eq!(checked.diagnostics().cloned().collect::<Vec<_>>(), edited.check());
            }
        }
    }
}

#[test]
fn a_do_node_is_the_clients_only_while_it_is_on_the_owner() {
    let wire = r#"("activated", "a")"#;
    for (step, said) in [
        (r#"Apply(effect: "X")"#, "graph.nodes[0].steps[0].effect: `X` rolls dice in chance"),
        ("Pick(ways: [(steps: [])])", "graph.nodes[0].steps[0]: this rolls dice"),
        ("Each(of: Everyone)", "graph.nodes[0].steps[0]: this goes through everyone"),
        (
            r#"Nearby(radius: 1, steps: [Let(name: "x", value: "other.Gold")])"#,
            "graph.nodes[0].steps[0].steps[0].value: this reads another actor's owner-only `Gold`",
        ),
    ] {
        let about_clients = |to: &str| -> Vec<String> {
            let ability = graph(&format!(r#""a": Do(to: {to}, steps: [{step}])"#), wire);
            let all = self::said(&[PURSE, GAMBLE, (ABILITY, &ability)]);
            all.into_iter().filter(|line| line.contains(": this ") || line.contains("dice")).collect()
        };
        assert!(about_clients("Owner").contains(&said.to_owned()), "{:?}", about_clients("Owner"));
        assert!(!about_clients("Target").contains(&said.to_owned()), "{step}");
    }
}

#[test]
fn a_wait_for_anothers_secret_and_a_side_by_a_secret_team_are_warned_of() {
    let wire = r#"("activated", "a")"#;
    let secret = "this reads another actor's owner-only `Gold`";
    assert_graph_says(r#""a": WaitUntil(condition: "self.Gold > 1")"#, wire, &[]);
    assert_graph_says(
        r#""a": WaitUntil(condition: "target.Gold > 1")"#,
        wire,
        &[&format!("graph.nodes[0].condition: {secret}")],
    );
    let teams = ("gasworks.ron", r#"(format: 1, team: "Gold")"#);
    for (node, field) in [
        ("FilterTargets(side: Enemies)", "side"),
        (r#"WaitUntil(condition: "ally(self, target)")"#, "condition"),
    ] {
        let ability = graph(&format!(r#""a": {node}"#), wire);
        assert_says(&[teams, (ABILITY, &ability)], &[&format!("graph.nodes[0].{field}: {secret}")]);
    }
}

#[test]
fn a_local_only_ability_cannot_change_the_world_by_steps_either() {
    let ability = r#"(net: LocalOnly, graph: (wires: [("activated", "a")],
        nodes: {"a": Do(to: Owner, steps: [Modify(attribute: "Gold", op: Add, magnitude: 1)])}))"#;
    assert_says(&[(ABILITY, ability)], &["graph.nodes[0].steps[0]: this changes an attribute"]);
}

#[test]
fn an_advance_is_predicted_only_on_the_players_own_actor() {
    let ability = |net: &str, step: &str| {
        format!(
            r#"(net: {net}, graph: (wires: [("activated", "a")], nodes: {{"a": Do(to: Owner, steps: [{step}])}}))"#
        )
    };
    let said = "graph.nodes[0].steps[0]: this advances a clock";
    assert_says(&[(ABILITY, &ability("LocalOnly", "Advance()"))], &[said]);
    assert_says(&[(ABILITY, &ability("LocalPredicted", "Advance()"))], &[]);
    let said = "graph.nodes[0].steps[0].by: this rolls dice";
    assert_says(&[(ABILITY, &ability("LocalPredicted", r#"Advance(by: "random()")"#))], &[said]);
    assert_says(&[(ABILITY, &ability("LocalPredicted", r#"Advance(on: Maker, by: "random()")"#))], &[]);
}

#[test]
fn a_link_can_be_gone_through_unless_something_shuffles_it() {
    let draws = graph(r#""a": Do(to: Owner, steps: [Each(of: Linked("State"))])"#, r#"("activated", "a")"#);
    let about_links = |place: &str| -> Vec<String> {
        let deals = format!(r#"(execution: [Link(name: "State", to: Source, place: {place})])"#);
        let all = said(&[PURSE, (EFFECT, &deals), (ABILITY, &draws)]);
        all.into_iter().filter(|line| line.contains("link")).collect()
    };
    assert_eq!(about_links("Back"), [""; 0]);
    assert_eq!(
        about_links("Random"),
        ["graph.nodes[0].steps[0]: this goes through the shuffled link `State`"]
    );
}

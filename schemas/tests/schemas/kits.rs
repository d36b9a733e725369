//! Ranks, parameters, tunes and texts, as files write them and as the check and renaming see them.

use gasworks_schemas::assets::NameKind;
use gasworks_schemas::check::Checked;
use gasworks_schemas::formula::slashed_numbers;
use gasworks_schemas::rename::{rename, rename_param};

use crate::fixture::*;

const BOLT: (&str, &str) = (
    "Bolt.ability.ron",
    r#"(display: (text: "{damage:0} for {cost.Health}"), tags: ["State.Stunned"], params: {"damage": [1, 2], "more": "damage * 2"},
        cost: [(attribute: "Health", amount: "damage")], graph: (nodes: {"pay": Commit}, wires: [("activated", "pay")]))"#,
);

#[track_caller]
fn assert_says(path: &str, text: &str, expected: &str) {
    let found: Vec<String> = problems(&project(&[BOLT, (path, text)]));
    assert!(
        matches!(&found[..], [only] if only.starts_with(&format!("{path}:1:")) && only.contains(expected)),
        "{found:#?}"
    );
}

#[test]
fn each_mistake_gets_one_message_with_its_place() {
    for (text, expected) in [
        (r#"(params: {"a": []})"#, "this rank list is empty"),
        (r#"(params: {"a": "[1, 2"})"#, "a `]` is missing"),
        (r#"(params: {"a": "50/55/60 + 1"})"#, "for ranks, write [50, 55, 60]"),
        (r#"(max_level: 3, params: {"a": [1, 2]})"#, "stops at rank 2"),
        (r#"(max_level: 0)"#, "is impossible"),
        (r#"(params: {"a": "b", "b": 1})"#, "no value `b`"),
        (r#"(params: {"a": "target.Health"})"#, "no actor `target`"),
        (r#"(params: {"a": "random()"})"#, "a parameter cannot read `random`"),
        (r#"(params: {"a": "cost(self, 'Bolt', 'Health')"})"#, "a parameter cannot read `cost`"),
        (r#"(params: {"Range": 1})"#, "has a meaning already"),
        (
            r#"(parent: "Bolt", params: {"n": "item.Speed", "m": "n"}, cooldown: (charges: "m"))"#,
            "`charges` reads `n`",
        ),
        (r#"(requires: (when: "param(self, 'Bolt', 'damge') > 1"))"#, "has no parameter `damge`"),
        (r#"(params: {"damage": 1}, display: (text: "{damge}"))"#, "did you mean `damage`"),
        (r#"(display: (text: "{level:ranks}"))"#, "needs an ability with a `max_level`"),
        (r#"(display: (text: "{level:5}"))"#, "unknown format"),
        (r#"(display: (text: "a } b"))"#, "has no partner"),
        (r#"(parent: "Bolt", cost: [])"#, "no cost in `Health`"),
        (r#"(parent: "X")"#, "is a cycle: X → X"),
    ] {
        assert_says(ABILITY, text, expected);
    }
    for (tune, expected) in [
        (r#"what: Param("damge"), magnitude: 1"#, "did you mean `damage`"),
        (r#"what: Cooldown, magnitude: 1"#, "has a cooldown"),
        (r#"abilities: (any: ["Data"]), what: Level, magnitude: 1"#, "picks no ability"),
        (r#"what: Level, magnitude: "ability_level(target, 'Bolt')""#, "a tune cannot read `ability_level`"),
    ] {
        assert_says(EFFECT, &format!("(duration: Infinite, tunes: [({tune}, op: Add)])"), expected);
    }
    assert_says("Y.attributes.ron", r#"(attributes: [(name: "A", max: [1, 2])])"#, "no `level` here");
}

#[test]
fn only_bare_numbers_with_slashes_are_taken_for_ranks() {
    let runs = |text| slashed_numbers(text).into_iter().map(|(_, numbers)| numbers).collect::<Vec<_>>();
    assert_eq!(runs("2 * 1 / 2.5 / 3 + max(-4/-5/-6)"), [[1.0, 2.5, 3.0], [-4.0, -5.0, -6.0]]);
    for text in ["1/2", "(1/2)/3", "level/2/3", "1/2 + 3/4"] {
        assert_eq!(runs(text), Vec::<Vec<f64>>::new(), "{text}");
    }
}

#[test]
fn lists_of_numbers_lose_their_quotes_and_a_childs_defaults_stay() {
    let text = formatted(
        ABILITY,
        r#"(parent: "Bolt", params: {"a": "[1,2.50]", "b": [1, "level"]}, cost: [], cooldown: None)"#,
    );
    for part in [r#""a": [1, 2.5]"#, r#""b": "[1, level]""#, "cost: []", "cooldown: None"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn renames_follow_into_children_texts_tunes_and_reads() {
    let tune = r#"(duration: Infinite, tunes: [(what: Param("damage"), op: Add, magnitude: 1)],
        vars: {"damage": "param(source, 'Child', 'damage') + cost(source, 'Bolt', 'Health')"})"#;
    let child = r#"(parent: "Bolt", display: (text: "{ damage }"), params: {"most": "damage + 1"})"#;
    let before = project(&[
        BOLT,
        ("Child.ability.ron", child),
        (EFFECT, tune),
        (ABILITY, r#"(params: {"damage": 1})"#),
    ]);
    let after = rename_param(&before, "Child", "damage", "harm").unwrap();
    let after = rename(&after, NameKind::Attribute, "Health", "Life", false).unwrap();
    assert_eq!(problems(&after), Vec::<String>::new());
    for (path, part) in [
        (BOLT.0, "{harm:0} for {cost.Life}"),
        ("Child.ability.ron", "{ harm }"),
        (EFFECT, r#""damage": "param(source, 'Child', 'harm') + cost(source, 'Bolt', 'Life')""#),
        (EFFECT, r#"(what: Param("damage")"#),
        (EFFECT, r#"(ability: "Bolt", what: Param("harm")"#),
        (ABILITY, "damage"),
    ] {
        assert!(after.text(path).unwrap().contains(part), "{}", after.text(path).unwrap());
    }
    assert!(rename_param(&before, "Bolt", "damage", "most").is_err());
}

#[test]
fn the_check_after_an_edit_of_a_kit_equals_a_full_one() {
    let tune = r#"(duration: Infinite, tunes: [(abilities: (any: ["State"]), what: Param("more"), op: Add, magnitude: 1)])"#;
    let before = Checked::new(project(&[
        BOLT,
        (EFFECT, tune),
        (ABILITY, r#"(parent: "Bolt", params: {"a": "more"})"#),
    ]));
    assert_eq!(before.diagnostics().count(), 0);
    for (old, new) in [("more", "less"), ("State.Stunned", "Data"), ("params", "max_level: 3, params")] {
        let mut edited = before.project().clone();
        edited.insert(file(BOLT.0, &BOLT.1.replace(old, new)));
        let found: Vec<_> = before.after_edit(edited.clone()).diagnostics().cloned().collect();
        assert!(!found.is_empty());
        assert_eq!(found, edited.check());
    }
}

#[test]
fn a_childs_formulas_see_the_variables_of_the_graph_that_it_runs() {
    let parent =
        ("Hot.ability.ron", r#"(requires: (when: "heat < 3"), graph: (variables: [(name: "heat")]))"#);
    let found = |child| problems(&project(&[parent, (ABILITY, child)]));
    assert_eq!(found(r#"(parent: "Hot", requires: (when: "heat < 5"))"#), Vec::<String>::new());
    let lost = found(r#"(parent: "Hot", graph: (variables: [(name: "cold")]))"#);
    assert!(matches!(&lost[..], [only] if only.contains("`requires.when` does not fit")), "{lost:?}");
}

//! Problems in files that can be read. `§` marks where each message points.

use gasworks_schemas::Severity;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::check::Checked;

use crate::fixture::{EFFECT, assert_reports, file, problems, project};

const SET: &str = "More.attributes.ron";
const SCENARIO: &str = "S.scenario.ron";
const HELTH: &str = "no attribute `Helth`; did you mean `Health`?";

#[test]
fn an_unknown_name_suggests_the_nearest() {
    for (marked, said) in [
        (r#"(tags: ["State", §"State.Stuned"])"#, "no tag `State.Stuned`; did you mean `State.Stunned`?"),
        (r#"(tags: [§"Stunned"])"#, "no tag `Stunned`; did you mean `State.Stunned`?"),
        (r#"(tags: [§"Weather"])"#, "no tag `Weather`; declare it in a tag list"),
        (r#"(parent: §"Brun", grants: ["State"])"#, "no effect `Brun`; did you mean `Burn`?"),
        (r#"(execution: [Apply(effect: §"")])"#, "no effect is chosen; choose one, or remove this"),
        (r#"(execution: [Set(name: §"a", value: 1)])"#, "no value `a` here; name it with a `Let` step first"),
        (
            r#"(duration: Infinite, modifiers: [(attribute: "Speed", op: Add, magnitude: 1, channel: §"Slow")])"#,
            "`Speed` has no channel `Slow`; did you mean `Slows`?",
        ),
    ] {
        assert_reports(EFFECT, marked, &[said]);
    }
}

#[test]
fn columns_count_characters_through_line_breaks_escapes_and_raw_strings() {
    for marked in [
        "(chance: \"1 *\r\n\r\n  target.§Helth\")",
        "(\r\n\tdescription: \"火火\", chance: Some(\"target.§Helth\"),\r\n)",
        r#"(chance: "has(target, \"State\")\t*\u{20}target.§Helth")"#,
        r##"(chance: r#"has(target, "State") * target.§Helth"#)"##,
        "(chance: \"1 *\n  target.§Helth\")",
    ] {
        assert_reports(EFFECT, marked, &[HELTH]);
    }
}

#[test]
fn a_name_that_two_sets_share_needs_its_set() {
    let found = problems(&project(&[
        ("Hull.attributes.ron", r#"(attributes: [(name: "Health")])"#),
        (EFFECT, r#"(chance: "target.Hull.Health / target.Health")"#),
    ]));
    let said = "2 sets have an attribute `Health`; write `Hull.Health` or `Vitals.Health`";
    assert_eq!(found, [format!("{EFFECT}:1:39: {said}")]);
}

#[test]
fn a_let_name_lasts_for_its_own_list_of_steps() {
    assert_reports(
        EFFECT,
        r#"(on_applied: [Let(name: "bonus_damage", value: 1)], execution: [Let(name: "b", value: "§bonus_damage")])"#,
        &[
            "no value `bonus_damage` here; choose from `level`, `stacks`, `duration`, `elapsed`, `share`, `hit_index`",
        ],
    );
}

#[test]
fn a_cycle_is_spelt_out() {
    assert_reports(
        SET,
        r#"(attributes: [(name: "A", derived: §"self.B"), (name: "B", max: §"self.A"), (name: "C", min: "self.A")])"#,
        &[
            "this is a cycle: A → B → A; make one of them independent of the others",
            "this is a cycle: B → A → B; make one of them independent of the others",
        ],
    );
    let said = "the chain of `extends` is a cycle: More → More; remove `extends` from one of them";
    assert_reports(SET, r#"(extends: §"More")"#, &[said]);
    let found =
        problems(&project(&[("A.effect.ron", r#"(parent: "B")"#), ("B.effect.ron", r#"(parent: "A")"#)]));
    assert_eq!(
        found[0],
        "A.effect.ron:1:10: the chain of `parent` is a cycle: A → B → A; remove `parent` from one of them"
    );
}

#[test]
fn an_effect_has_at_most_32_parents_above_it() {
    let mut chain = project(&[("E0.effect.ron", "()")]);
    for n in 1..=33 {
        chain.insert(file(&format!("E{n}.effect.ron"), &format!("(parent: \"E{}\")", n - 1)));
    }
    let said =
        "the chain of `parent` is longer than 32: E33 → E32 → E31 → …; remove `parent` from one of them";
    assert_eq!(problems(&chain), [format!("E33.effect.ron:1:10: {said}")]);
}

#[test]
fn a_number_that_is_not_finite_is_one_error() {
    let said = |number: &str| format!("`{number}` is not a usable number; write a finite number");
    assert_reports(EFFECT, "(chance: §NaN)", &[&said("NaN")]);
    assert_reports(EFFECT, "(duration: Seconds(§1e999))", &[&said("inf")]);
    assert_reports(EFFECT, "(duration: Infinite, stacking: (duration: Pandemic(§NaN)))", &[&said("NaN")]);
    assert_reports("C.curve.ron", "(keys: [(1, §-inf)])", &[&said("-inf")]);
    assert_reports(SCENARIO, "(duration: §inf)", &[&said("inf")]);
}

#[test]
fn an_impossible_value_says_what_is_possible() {
    for (path, marked, said) in [
        (EFFECT, "(chance: §25)", "a chance of 25 is impossible; write 0 to 1: 25% is 0.25"),
        (
            EFFECT,
            "(duration: Infinite, period: (every: §0))",
            "a period of 0 s is impossible; write at least 0.001, or remove the period",
        ),
        (
            EFFECT,
            "(duration: Infinite, stacking: (limit: §0))",
            "a count of 0 is impossible; write 1 or more, or leave it out",
        ),
        (
            EFFECT,
            r#"(execution: [Cue(cue: "State", on: §Other)])"#,
            "there is no `Other` party here; only reactions, `Nearby`, `Each`, `on_removed` and `on_stacks_lost` have one; use Source or Target",
        ),
        (
            EFFECT,
            "(execution: [§Remove()])",
            "this step does not say what to remove; give it an effect, tags or a source",
        ),
        ("C.curve.ron", "(keys: §[])", "a curve needs at least one key; add one, such as (1, 10)"),
        ("C.curve.ron", "(keys: [(0, 1), §(-0.0, 2)])", "two keys are at -0; move or remove one of them"),
        ("T.tags.ron", r#"(tags: {§"A..B": ""})"#, "a dot needs a word on each side; choose another name"),
        (
            "A.actor.ron",
            r#"(values: {§"Health": 1})"#,
            "this actor does not have `Health`; give it the set `Vitals`",
        ),
    ] {
        assert_reports(path, marked, &[said]);
    }
}

#[test]
fn a_scenarios_steps_must_fit_its_time_and_its_actors() {
    assert_reports(
        SCENARIO,
        r#"(duration: 5, actors: {"hero": (template: "Dummy")}, steps: [
            (at: 5, do: Despawn(actor: §"hreo")),
            (at: §6, do: Despawn(actor: "hero")),
            (at: 0, do: Despawn(actor: "hero"), times: §2),
            (at: 0, do: Despawn(actor: "hero"), every: §0),
        ])"#,
        &[
            "no actor `hreo` here; did you mean `hero`?",
            "this step is due at 6 s, after the scenario ends at 5 s; move the step, or lengthen the scenario",
            "a repeat needs an interval; add `every`, in seconds",
            "a step cannot repeat every 0 s; write at least 0.000001",
        ],
    );
}

#[test]
fn a_derived_attribute_takes_only_lasting_modifiers_and_a_meta_one_none() {
    let modifying = |duration: &str, attribute: &str| {
        format!("(duration: {duration}, modifiers: [(attribute: {attribute}, op: Add, magnitude: 1)])")
    };
    assert_reports(EFFECT, &modifying("Infinite", "\"Power\""), &[]);
    assert_reports(EFFECT, &modifying("Instant", "\"Damage\""), &[]);
    assert_reports(
        EFFECT,
        &modifying("Instant", "§\"Power\""),
        &[
            "`Power` is derived, so its base cannot be written; change what it is derived from, or use a lasting modifier",
        ],
    );
    assert_reports(
        EFFECT,
        &modifying("Infinite", "§\"Damage\""),
        &[
            "`Damage` is a meta attribute, which takes no lasting modifiers; make the effect instant, or give it a period",
        ],
    );
}

#[test]
fn a_child_answers_for_inherited_modifiers_only_if_it_changes_their_timing() {
    let found = problems(&project(&[
        ("Hit.effect.ron", r#"(modifiers: [(attribute: "Damage", op: Add, magnitude: 1)])"#),
        ("Aura.effect.ron", "(parent: \"Hit\",\nduration: Infinite)"),
        ("BigAura.effect.ron", r#"(parent: "Aura")"#),
    ]));
    assert!(
        matches!(&found[..], [only] if only.starts_with("Aura.effect.ron:2:11: `Damage` is a meta")),
        "{found:?}"
    );
}

#[test]
fn a_name_is_declared_once_whatever_its_case_or_spelling() {
    let twice = |what: &str| format!("the {what} is listed twice; rename or remove one of them");
    assert_reports(SET, r#"(attributes: [(name: "A"), (name: §"a")])"#, &[&twice("attribute `a`")]);
    assert_reports(SCENARIO, r#"(duration: 1, actors: {"a": (), §"A": ()})"#, &[&twice("actor `A`")]);
    let template = r#"(sets: ["Vitals"], values: {"Health": 1, §"Vitals.Health": 2})"#;
    assert_reports("A.actor.ron", template, &[&twice("attribute `Health`")]);
    assert_reports(
        "T.tags.ron",
        r#"(tags: {"A": "", §"a": ""})"#,
        &["the tag `a` is listed twice; remove one of them"],
    );
    let taken = "the effect `burn` is also declared by Burn.effect.ron; rename one of the files";
    assert_reports("mage/burn.effect.ron", "§()", &[taken]);
}

#[test]
fn what_merely_does_nothing_is_a_warning() {
    for text in [
        r#"(grants: ["State"])"#,
        "(duration: Seconds(0))",
        "(duration: Infinite, execution: [RemoveSelf()])",
    ] {
        let severities: Vec<_> =
            project(&[(EFFECT, text)]).check().iter().map(|found| found.severity()).collect();
        assert_eq!(severities, [Severity::Warning], "{text}");
    }
}

#[test]
fn an_error_in_a_parent_makes_its_children_unsound() {
    let checked =
        Checked::new(project(&[("A.effect.ron", "(chance: 2)"), ("B.effect.ron", r#"(parent: "A")"#)]));
    let is_sound =
        |name| checked.is_sound(NameKind::Effect, checked.names().find(NameKind::Effect, name).unwrap());
    assert_eq!(["A", "B", "Burn"].map(is_sound), [false, false, true]);
}

//! The forms that a file may take.

use gasworks_schemas::assets::{Asset, AssetKind, StartingEffect};
use gasworks_schemas::store::kind_of;

use crate::fixture::{EFFECT, asset, effect, file, formatted, problems, project};

#[track_caller]
fn assert_same(path: &str, text: &str, plain: &str) {
    assert_eq!(asset(path, text), asset(path, plain));
    assert_eq!(asset(path, &formatted(path, text)), asset(path, plain));
}

#[test]
fn every_documented_field_loads_and_its_default_is_left_out() {
    let path = "Bleed.effect.ron";
    let in_full = r#"(
        tags: ["State"], grants: ["State.Stunned"], duration: Seconds(5),
        period: (every: 1, on_application: true, on_resume: Keep),
        modifiers: [(attribute: "Health", op: Add, magnitude: "-2 - 0.1 * snapshot(source.Power)")],
        stacking: (by: Target, limit: 5, duration: Refresh, period: Reset, expiry: ClearAll, spec: Latest,
                   scale: true, overflow: (steps: [Apply(effect: "Burn")], then: Refresh)),
        requires: (none: ["State.Stunned"], when: "target.Health > 0"),
        chance: 1, removes: ["State.Burning"], immunities: [(effect_tags: (any: ["State"]))],
        on_applied: [], on_expired: [], on_removed: [], cues: ["Data"],
        execution: [
            Let(name: "critical", value: "random() < 0.25"),
            SetContext(field: "critical", value: "critical"),
            If(condition: "critical", then: [Modify(attribute: "Damage", op: Add, magnitude: 10)], otherwise: []),
            Modify(on: Source, attribute: "Health", op: Add, magnitude: 1),
            Apply(effect: "Burn", on: Target, from: Source, level: "level", stacks: 1, caller: {"Data.Damage": "2 * stacks"}),
            Remove(tags: ["State"], most: 1), RemoveSelf(), RemoveSelf(stacks: 1),
        ],
    )"#;
    let scenario = r#"(
        duration: 10, seed: 0,
        actors: {"hero": (template: "Dummy"), "dummy": (template: "Dummy", values: {"Health": 50})},
        steps: [
            (at: 0, do: Apply(effect: "Bleed", source: "hero", target: "dummy", level: 1, stacks: 1, caller: {"Data.Damage": 5}), every: 2, times: 3),
            (at: 2, do: Remove(effect: "Bleed", target: "dummy", stacks: 1)),
            (at: 3, do: AddTag(actor: "dummy", tag: "State.Stunned")),
            (at: 4, do: RemoveTag(actor: "dummy", tag: "State.Stunned")),
            (at: 4, do: SetBase(actor: "hero", attribute: "Speed", value: 500)),
            (at: 5, do: Expect(value: "dummy.Health", is: 35, within: 0.000001)),
        ],
    )"#;
    let set = r#"(attributes: [(name: "Mana", base: 0, min: 0, max: 9, on_max_change: Clamp, meta: false,
        channels: [(name: "Auras", keep: All)], on_execute: [Modify(attribute: "Health", op: Add, magnitude: "-amount")])])"#;
    let files = [
        (path, in_full),
        ("S.scenario.ron", scenario),
        ("Magic.attributes.ron", set),
        ("C.curve.ron", "(keys: [(1, 10), (10, 55)], interpolation: Linear)"),
        ("A.actor.ron", r#"(sets: ["Vitals"], values: {"Health": 80}, tags: [], effects: [])"#),
    ];
    assert_eq!(problems(&project(&files)), [""; 0]);
    let saved = files.map(|(path, text)| formatted(path, text)).concat();
    let defaults = "on_application on_resume Refresh Reset ClearAll Latest scale chance on_applied otherwise from: \
        seed within base on_max_change meta keep interpolation []";
    for default in defaults.split_whitespace() {
        assert!(!saved.contains(default), "{default} in {saved}");
    }
}

#[test]
fn a_whole_number_is_as_good_as_a_decimal_and_back() {
    let scenario = |duration, seed, times| {
        format!(
            r#"(duration: {duration}, seed: {seed}, steps: [(at: 0, do: Despawn(actor: "a"), times: {times})])"#
        )
    };
    assert_same("S.scenario.ron", &scenario("5", "7.0", "3.0"), &scenario("5.0", "7", "3"));
    assert_same("gasworks.ron", "(format: 1.0)", "(format: 1)");
    assert_same(EFFECT, "(duration: Seconds(5.0))", "(duration: Seconds(5))");
    assert_same(EFFECT, r#"(duration: Seconds("5"))"#, "(duration: Seconds(5))");
}

#[test]
fn some_may_be_written_or_implied() {
    assert_same(
        EFFECT,
        r#"(parent: Some("A"), chance: Some(0.5), period: Some((every: 1)), stacking: (limit: Some(2)), ongoing: None)"#,
        r#"(parent: "A", chance: 0.5, period: (every: 1), stacking: (limit: 2))"#,
    );
}

#[test]
fn a_struct_may_be_named() {
    assert_same(
        EFFECT,
        r#"Effect(period: Period(every: 1), modifiers: [Modifier(attribute: "A", op: Add, magnitude: 1)])"#,
        r#"(period: (every: 1), modifiers: [(attribute: "A", op: Add, magnitude: 1)])"#,
    );
}

#[test]
fn what_text_editors_and_other_tools_add_is_ignored() {
    for text in [
        "(\r\n\tchance: 0.5,\r\n)\r\n",
        "#![enable(implicit_some)]\n(chance: 0.5)",
        "(/* a /* nested */ comment */ chance: 0.5) // and no end of line",
        "(r#chance: 5e-1)",
    ] {
        assert_same(EFFECT, text, "(chance: 0.5)");
    }
}

#[test]
fn a_raw_string_needs_no_escapes() {
    assert_same(EFFECT, r##"(description: r#"a "b" \ // c"#)"##, r#"(description: "a \"b\" \\ // c")"#);
}

#[test]
fn in_a_child_none_and_defaults_replace_the_parents_values() {
    let parent =
        effect(r#"(duration: Infinite, period: (every: 1), stacking: (), chance: 0.5, tags: ["A", "B"])"#);
    let unset = effect(r#"(parent: "P")"#).inheriting(&parent);
    assert!(unset.active_period().is_some() && unset.stacking().is_some());

    let text =
        r#"(parent: "P", period: None, stacking: None, chance: 1, tags: ["C"], without: (tags: ["a"]))"#;
    let child = effect(&formatted(EFFECT, text)).inheriting(&parent);
    assert!(child.active_period().is_none() && child.stacking().is_none() && !child.is_instant());
    assert_eq!(child.chance, Some(1.0.into()));
    assert_eq!(child.tags, ["B", "C"]);
}

#[test]
fn a_starting_effect_is_a_name_or_has_a_level() {
    let text = r#"(effects: ["A", (effect: "B"), (effect: "C", level: 3), StartingEffect(effect: "D")])"#;
    let Asset::Actor(template) = asset("A.actor.ron", &formatted("A.actor.ron", text)) else { panic!() };
    let mut expected = ["A", "B", "C", "D"].map(StartingEffect::new);
    expected[2].level = 3.0;
    assert_eq!(template.effects, expected);
}

#[test]
fn a_files_name_gives_its_name_and_kind() {
    let burn = file("mage/Fire.火.effect.ron", "()");
    assert_eq!((burn.folder(), burn.name(), burn.kind()), ("mage", "Fire.火", AssetKind::Effect));
    assert_eq!(kind_of("A.Curve.RON"), Some(AssetKind::Curve));
    assert_eq!([kind_of("effect.ron"), kind_of("A.effect"), kind_of("below/gasworks.ron")], [None; 3]);
}

fn nested(levels: usize) -> [String; 2] {
    let wrap = |open: &str, inner: &str| format!("{}{inner}{}", open.repeat(levels), "])".repeat(levels));
    let steps = wrap("If(condition: 1, then: [", r#"Apply(effect: "Burn", caller: {"Data.Damage": 1})"#);
    let query = wrap("(any_of: [", r#"(all: ["State"], when: 1)"#);
    [
        format!("(duration: Infinite, stacking: (overflow: (steps: [{steps}])))"),
        format!(r#"(modifiers: [(attribute: "Health", op: Add, magnitude: 1, target_requires: {query})])"#),
    ]
}

#[test]
fn steps_and_queries_nest_sixteen_deep_anywhere() {
    for text in nested(16) {
        assert_eq!(problems(&project(&[(EFFECT, &text)])), [""; 0]);
        assert_same(EFFECT, &text, &text);
    }
}

#[test]
fn deeper_nesting_is_an_error_and_not_a_crash() {
    for text in [nested(40), nested(20_000)].concat() {
        assert!(problems(&project(&[(EFFECT, &text)]))[0].contains("nested too deeply"));
    }
}

#[test]
fn an_asset_too_deep_to_read_back_is_not_written() {
    let mut deep = effect("(requires: (exact: true))");
    for _ in 0..40 {
        let inner = deep.requires.replace(Default::default());
        deep.requires.as_mut().unwrap().all_of.extend(inner);
    }
    assert!(file(EFFECT, "()").edited(Asset::Effect(deep)).is_err());
}

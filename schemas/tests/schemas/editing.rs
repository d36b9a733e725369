//! Checking again after an edit, and checking only what is asked about.

use gasworks_schemas::Project;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::check::{Checked, FEW_FILES};
use gasworks_schemas::names::Names;
use proptest::prelude::*;
use proptest::sample::select;

use crate::fixture::{file, project, seeded};

/// Versions of files that depend on one another. `None` deletes the file.
fn edits() -> impl Strategy<Value = (&'static str, Option<&'static str>)> {
    const EFFECTS: &[&str] = &[
        "()",
        "((",
        "(duration: Infinite)",
        "(durration: Infinite)",
        "(chance: 0.5)",
        r#"(duration: Infinite, period: (every: 1), modifiers: [(attribute: "Health", op: Multiply, magnitude: 2)])"#,
        r#"(parent: "A", grants: ["State"])"#,
        r#"(parent: "B", duration: Instant)"#,
        r#"(parent: "Old", duration: Infinite)"#,
        r#"(modifiers: [(attribute: "Damage", op: Add, magnitude: 1)], on_applied: [Apply(effect: "C")])"#,
    ];
    const ACTORS: &[&str] = &["()", "((", "(stes: [])", r#"(sets: ["Vitals"])"#];
    const SETTINGS: &[&str] = &[
        r#"(format: 1, redirects: [(kind: Effect, from: "Old", to: "C")])"#,
        r#"(format: 1, tag_responses: [(positive: (tag: "State", effect: "B"))])"#,
        r#"(format: 1, name: "Named", tag_responses: [(positive: (tag: "State", effect: "B"))])"#,
        "(format: 2)",
    ];
    const TAGS: &[&str] = &[
        "()",
        "((",
        r#"(tags: {"State": "", "Data.X": ""})"#,
        r#"(tags: {"State": "Described", "Data.X": ""})"#,
        r#"(tags: {"state": "", "data.Y": "Other"})"#,
        r#"(tags: {"state": "Described", "data.Y": ""})"#,
    ];
    const SETS: &[&str] = &[
        r#"(attributes: [(name: "Health"), (name: "Damage")])"#,
        r#"(attributes: [(name: "Health", base: 5, max: 9), (name: "Damage")])"#,
        r#"(attributes: [(name: "Health", min: "self.Rage"), (name: "Damage")])"#,
        r#"(attributes: [(name: "Health", max: "self.Rage"), (name: "Damage")])"#,
        r#"(attributes: [(name: "Health", owner_only: true), (name: "Damage", meta: true)])"#,
        r#"(attributes: [(name: "Health", derived: "self.Rage"), (name: "Damage")])"#,
        r#"(attributes: [(name: "Health", derived: 1), (name: "Damage")])"#,
    ];
    const ABILITIES: &[&str] = &[
        "()",
        r#"(cooldown: (effect: "A"))"#,
        r#"(cost_effect: "B", net: LocalOnly)"#,
        r#"(cost_effect: "B", requires: (all: ["State"]))"#,
    ];
    let version = |texts: &'static [&'static str]| prop::option::weighted(0.95, select(texts));
    let effect_paths = select(vec!["A.effect.ron", "B.effect.ron", "C.effect.ron", "twin/a.effect.ron"]);
    prop_oneof![
        10 => (effect_paths, version(EFFECTS)),
        3 => (Just("Dummy.actor.ron"), version(ACTORS)),
        1 => (Just("gasworks.ron"), version(SETTINGS)),
        3 => (select(vec!["Core.tags.ron", "More.tags.ron"]), version(TAGS)),
        4 => (Just("Vitals.attributes.ron"), version(SETS)),
        3 => (Just("X.ability.ron"), version(ABILITIES)),
        1 => (Just("Fire.curve.ron"), version(&["((", "(keys: [])"])),
    ]
}

#[test]
fn checking_only_what_an_edit_affects_agrees_with_checking_everything() {
    let scenario = r#"(duration: 1, actors: {"a": (template: "Dummy", values: {"Health": 1})})"#;
    let more = r#"(attributes: [(name: "Rage", derived: "self.Health")])"#;
    let start = Checked::new(project(&[("S.scenario.ron", scenario), ("More.attributes.ron", more)]));
    proptest!(seeded(40), |(batches in prop::collection::vec(prop::collection::vec(edits(), 1..3), 30))| {
        let mut checked = start.clone();
        for batch in batches {
            let mut edited: Project = checked.project().clone();
            for (path, text) in batch {
                match text {
                    Some(text) => edited.insert(file(path, text)),
                    None => edited.remove(path),
                }
            }
            checked = checked.after_edit(edited.clone());
            prop_assert_eq!(checked.diagnostics().cloned().collect::<Vec<_>>(), edited.check());
            let (kept, fresh) = (checked.names(), Names::new(&edited));
            prop_assert_eq!(kept.tag_nodes(), fresh.tag_nodes());
            for kind in NameKind::ALL {
                prop_assert_eq!(kept.declared(*kind), fresh.declared(*kind));
            }
        }
    });
}

#[test]
fn names_that_come_one_at_a_time_are_those_of_a_fresh_start() {
    let tag = prop::collection::vec(select(&["a", "A", "ab", "a b", "b", "c", "é"][..]), 1..4);
    let addition = (tag, 0..3_usize, any::<prop::sample::Index>());
    proptest!(seeded(60), |(additions in prop::collection::vec(addition, 20))| {
        let mut lists = ["z/One.tags.ron", "Two.tags.ron", "a/Two.tags.ron"].map(|path| (path, Vec::new()));
        let mut edited = project(&lists.each_ref().map(|(path, _)| (*path, "()")));
        let mut kept = Names::new(&edited);
        for (parts, list, place) in additions {
            let (path, entries) = &mut lists[list];
            let entry = format!(r#""{0}": "Of {0}""#, parts.join("."));
            if !entries.contains(&entry) {
                entries.insert(place.index(entries.len() + 1), entry);
            }
            edited.insert(file(path, &format!("(tags: {{{}}})", entries.join(", "))));
            edited.insert(file(&format!("{list}/{}.effect.ron", parts.concat()), "()"));
            kept = kept.after_edit(&edited);
            let fresh = Names::new(&edited);
            prop_assert_eq!(kept.tag_nodes(), fresh.tag_nodes());
            for kind in [NameKind::Tag, NameKind::Effect] {
                prop_assert_eq!(kept.declared(kind), fresh.declared(kind));
                for (index, declared) in (0..).zip(fresh.declared(kind)) {
                    prop_assert_eq!(kept.find_declared(kind, &declared.name), Some(index));
                }
            }
        }
    });
}

/// `Base`, its child `Heir`, and enough other effects to make the project large.
fn large() -> Project {
    let mut large = project(&[
        ("Base.effect.ron", r#"(chance: 2)"#),
        ("Heir.effect.ron", r#"(parent: "Base")"#),
        ("Picky.effect.ron", r#"(requires: (all: ["State.Stunned"]))"#),
    ]);
    (0..FEW_FILES).for_each(|n| large.insert(file(&format!("Other{n}.effect.ron"), "()")));
    large
}

#[test]
fn a_begun_check_knows_a_files_errors_at_once_and_its_wider_warnings_when_finished() {
    let checked = Checked::begin(large());
    let counts = || ["Base.effect.ron", "Picky.effect.ron"].map(|path| checked.in_file(path).len());
    assert_eq!((counts(), checked.is_finished()), ([1, 0], false));
    checked.clone().finish(&|| true);
    assert!(!checked.is_finished());
    checked.clone().finish(&|| false);
    assert_eq!((counts(), checked.is_finished()), ([1, 1], true));
    assert_eq!(checked.diagnostics().cloned().collect::<Vec<_>>(), large().check());
}

#[test]
fn in_a_large_project_an_edit_checks_only_the_files_that_read_it_unless_a_name_changes() {
    let before = Checked::new(large());
    let retyped = |path: &str, old: &str, new: &str| {
        let mut edited = before.project().clone();
        edited.insert(file(path, &before.project().file(path).unwrap().text().replace(old, new)));
        let affected = before.affected_by(&edited);
        assert_eq!(before.after_edit(edited).is_finished(), affected.is_some());
        Some(affected?.iter().map(|file| file.name()).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(retyped("Base.effect.ron", "2", "1").unwrap(), "Base Heir");
    assert_eq!(retyped("Heir.effect.ron", ")", ", chance: 1)").unwrap(), "Heir");
    assert_eq!(retyped("Core.tags.ron", r#": """#, r#": "Described""#).unwrap(), "Core");
    assert_eq!(retyped("Vitals.attributes.ron", "100", "200").unwrap(), "Vitals");
    assert_eq!(retyped("Core.tags.ron", "Stunned", "Dazed"), None);
    assert_eq!(retyped("Vitals.attributes.ron", "meta: true", "meta: false"), None);
}

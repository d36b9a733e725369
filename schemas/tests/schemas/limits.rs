//! Files and projects at each limit, and just past it.

use std::fs;

use gasworks_schemas::assets::{Asset, NameKind};
use gasworks_schemas::limits::*;
use gasworks_schemas::names::Names;
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::{LoadError, Project};

use crate::fixture::{file, problems, project};

fn many(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| item(n) + ",").collect()
}

/// `text` gives a file with so many of what is limited.
#[track_caller]
fn assert_limit(path: &str, most: usize, text: impl Fn(usize) -> String, words: &str) {
    assert!(!file(path, &text(most)).is_broken(), "{words}");
    let past = project(&[(path, &text(most + 1))]);
    assert!(past.asset(path).is_none());
    let said = problems(&past);
    assert!(said.iter().any(|said| said.starts_with(path) && said.contains(words)), "{said:?}");
}

#[test]
fn a_list_that_is_too_long_is_refused_with_its_limit() {
    let actors = |count| format!("(duration: 1, actors: {{{}}})", many(count, |n| format!("\"a{n}\": ()")));
    assert_limit("S.scenario.ron", 1000, actors, ":1:23: there are 1,001 actors here, and the most is 1,000");
    let step = |_| r#"(at:0,do:Despawn(actor:"a"))"#.to_owned();
    let steps = |count| format!("(duration: 1, steps: [{}])", many(count, step));
    assert_limit("S.scenario.ron", MAX_STEPS, steps, "10,001 steps");
    // The observer is a client too.
    let owners = |count: usize| many(count - 1, |n| format!("\"a{n}\": (client: \"p{n}\")"));
    let clients = |count| format!("(duration: 1, network: (), actors: {{{}}})", owners(count));
    assert_limit("S.scenario.ron", MAX_CLIENTS, clients, "65 clients");
    let nodes = |count| format!("(graph: (nodes: {{{}}}))", many(count, |n| format!("\"n{n}\": End")));
    assert_limit("A.ability.ron", 10_000, nodes, "10,001 nodes");
    let tags = |count| format!("(tags: [{}])", many(count, |_| "\"A\"".to_owned()));
    assert_limit("A.actor.ron", LARGEST_LOADOUT, tags, "10,001 sets, values, tags");
    let name = |bytes| format!("(tags: {{\"{}\": \"\"}})", "a".repeat(bytes));
    assert_limit("A.tags.ron", LONGEST_NAME, name, "longer than 255 bytes");
}

#[test]
fn formulas_are_limited_in_their_total_and_in_what_they_can_name() {
    let lets =
        |count| format!("(execution: [{}])", many(count, |n| format!("Let(name: \"v{n}\", value: 1)")));
    assert!(!file("E.effect.ron", &lets(MAX_LOCAL_NAMES)).is_broken());
    assert!(
        problems(&project(&[("E.effect.ron", &lets(3000))]))[0]
            .contains("more than 1,000 values have a name")
    );
    let long = |bytes| format!("(chance: \"{}\")", "a".repeat(bytes));
    assert_limit("E.effect.ron", MAX_FORMULA_BYTES, long, "formulas come to more than 1 MiB");
}

#[test]
fn values_and_comments_are_counted_but_not_what_looks_like_them_in_text() {
    let comments =
        |count: usize| format!(r##"(description: r#"a, ("b", //"#,) {}"##, "/*,*/".repeat(count - 1));
    assert_limit("E.effect.ron", MAX_VALUES, comments, "more than 500,000 values and comments");
}

#[test]
fn an_edit_past_a_limit_is_refused_with_that_limit() {
    let old = file("A.actor.ron", "()");
    let Some(Asset::Actor(mut template)) = old.asset().cloned() else { unreachable!() };
    template.tags = vec!["A".to_owned(); LARGEST_LOADOUT + 1];
    let refusal = old.edited(Asset::Actor(template)).unwrap_err().to_string();
    assert!(refusal.contains("the most is 10,000"), "{refusal}");
}

#[test]
fn a_file_reports_a_thousand_errors_and_then_all_of_it_counts_as_faulty() {
    let with = |count| format!("(tags: [{}])", many(count, |n| format!("\"Unknown{n}\"")));
    let found = |count| project(&[("E.effect.ron", &with(count))]).check();
    let spoils_the_rest = |count| found(count).iter().any(|found| found.spoils(&FieldPath::of("chance")));
    assert_eq!([found(1000).len(), found(5000).len()], [1000, 1001]);
    assert!(found(1001).iter().any(|found| found.message() == "this file has more than 1,000 errors"));
    assert_eq!([spoils_the_rest(1000), spoils_the_rest(1001)], [false, true]);
}

#[test]
fn among_many_names_a_slip_at_either_end_is_still_recognised() {
    let tags = format!("(tags: {{{}}})", many(3000, |n| format!("\"State.Number{n}.Done\": \"\"")));
    let names = Names::new(&project(&[("Many.tags.ron", &tags)]));
    for slip in ["Xtate.Number1234.Done", "State.Number1234.Dnoe", "State.Nmber1234.Done"] {
        let hint = names.find(NameKind::Tag, slip).unwrap_err().hint(&names);
        assert_eq!(hint, "did you mean `State.Number1234.Done`?");
    }
}

#[test]
fn a_projects_files_bytes_and_values_add_up() {
    let refusal = |files: usize, bytes, values| {
        let mut size = Size::default();
        (0..files).try_for_each(|_| size.add_file(bytes, values)).err().map(|excess| excess.to_string())
    };
    assert_eq!(
        [refusal(MAX_FILES, 1, 1), refusal(4, LARGEST_FILE, 1), refusal(8, 1, MAX_VALUES)],
        [None, None, None]
    );
    assert_eq!(refusal(MAX_FILES + 1, 1, 1).unwrap(), "more than 100,000 files");
    assert_eq!(refusal(5, LARGEST_FILE, 1).unwrap(), "more than 64 MiB of files");
    assert_eq!(refusal(9, 1, MAX_VALUES).unwrap(), "more than 4,000,000 values and comments");
}

#[test]
fn abilities_that_each_call_a_large_sub_graph_add_up() {
    let calls = |graph: &str, count| {
        format!("(graph: (nodes: {{{}}}))", many(count, |n| format!("\"n{n}\": Call(graph: \"{graph}\")")))
    };
    let mut project =
        project(&[("Outer.graph.ron", &calls("Inner", 99)), ("Inner.graph.ron", &calls("None", 99))]);
    // Each of them, and `Outer`, comes to about 9,900.
    (0..49).for_each(|n| project.insert(file(&format!("A{n}.ability.ron"), &calls("outer", 1))));
    assert_eq!(within_limits(&project), Ok(()));
    project.insert(file("Last.ability.ron", &calls("Outer", 1)));
    assert!(within_limits(&project).unwrap_err().to_string().starts_with("more than 500,000 nodes"));
}

#[test]
fn a_project_past_a_limit_is_not_opened() {
    let folder = tempfile::tempdir().unwrap();
    let attributes = many(MAX_ATTRIBUTES + 1, |n| format!("(name: \"A{n}\")"));
    fs::write(folder.path().join("gasworks.ron"), "(format: 1)").unwrap();
    fs::write(folder.path().join("Many.attributes.ron"), format!("(attributes: [{attributes}])")).unwrap();
    let error = Project::load(folder.path()).unwrap_err();
    assert!(matches!(error, LoadError::TooLarge { .. }));
    assert!(error.to_string().contains("it has more than 10,000 attributes"), "{error}");
}

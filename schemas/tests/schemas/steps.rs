//! What follows from the declaration of each step. `§` marks where each message points.

use gasworks_schemas::assets::{Line, Rule, Step};
use gasworks_schemas::graph::Field;

use crate::fixture::{EFFECT, assert_reports};

#[track_caller]
fn assert_steps(steps: &str, expected: &[&str]) {
    assert_reports(EFFECT, &format!("(execution: [{steps}])"), expected);
}

#[test]
fn each_rule_is_declared_on_a_field_that_it_suits() {
    for mut step in Step::blanks() {
        let keyword = step.keyword();
        for field in step.fields_with_options() {
            let suits = match field.options.rule {
                Some(Rule::AtLeastOne | Rule::NotNegative(_)) => {
                    matches!(field.value, Field::Number(_) | Field::OptionalNumber(_))
                }
                Some(Rule::Writable) => matches!(field.value, Field::Name(..) | Field::NumbersBy(..)),
                None => true,
            };
            assert!(suits, "{keyword}.{}", field.name);
        }
    }
}

#[test]
fn a_field_below_the_first_line_has_a_label() {
    for mut step in Step::blanks() {
        let keyword = step.keyword();
        for field in step.fields_with_options().filter(|field| field.options.line != Line::First) {
            assert!(!field.options.label.is_empty(), "{keyword}.{}", field.name);
        }
    }
}

#[test]
fn a_let_does_not_see_its_own_name() {
    assert_steps(r#"Let(name: "left", value: 1), Let(name: "more", value: "left")"#, &[]);
    assert_steps(
        r#"Let(name: "left", value: 1), Let(name: "lefts", value: "§lefts")"#,
        &["no value `lefts` here; did you mean `left`?"],
    );
}

#[test]
fn a_step_that_is_at_fault_as_a_whole_gets_no_errors_for_its_counts() {
    assert_steps(
        r#"Remove(from: Source, most: §0)"#,
        &["a count of 0 is impossible; write 1 or more, or leave it out"],
    );
    assert_steps(
        "§Remove(most: 0)",
        &["this step does not say what to remove; give it an effect, tags or a source"],
    );
}

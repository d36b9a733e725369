//! Typing and pasting ranks changes only what was meant.

use gasworks::analysis::{completion, csv};
use gasworks::describe::typed;
use gasworks::document::ranks::{self, Row};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::Ability;

fn ability(max_level: f64, params: &[&str]) -> Ability {
    let params =
        ["a", "b", "c"].iter().zip(params).map(|(name, value)| (name.to_string(), Formula::new(*value)));
    Ability { max_level: Some(max_level), params: params.collect(), ..Ability::default() }
}

#[track_caller]
fn pasted(mut ability: Ability, column: usize, text: &str) -> Ability {
    ranks::paste(&mut ability, Some((Row::Param(0), column)), text).unwrap();
    ability
}

#[test]
fn one_percent_sign_is_for_every_rank() {
    assert_eq!(typed::formula("10/20/30%"), "[0.1, 0.2, 0.3]");
}

#[test]
fn a_paste_leaves_other_ranks_and_rows_alone() {
    assert_eq!(pasted(ability(5.0, &["10"]), 1, "20\t30"), ability(5.0, &["[10, 20, 30, 10, 10]"]));
    assert_eq!(pasted(ability(3.0, &["1"]), 0, "a\t80/120/160"), ability(3.0, &["[80, 120, 160]"]));
    assert_eq!(pasted(ability(1.0, &["1", "2", "3"]), 0, "100\n\n30"), ability(1.0, &["100", "2", "30"]));
}

#[test]
fn spare_ranks_do_not_raise_the_highest_while_their_list_keeps_its_length() {
    let mut spare = ability(2.0, &["[1, 2, 3]"]);
    assert_eq!(pasted(spare.clone(), 0, &ranks::copy(&spare)), spare);
    for text in ["[1, 2, 3] +", "[1, 2, 3] + 5"] {
        Row::Param(0).set(&mut spare, Formula::new(text));
    }
    assert_eq!(spare.max_level, Some(2.0));
}

#[test]
fn a_colon_after_a_placeholder_offers_no_format_and_a_new_line_starts_no_formula() {
    assert!(completion::text_suggestions("Deals {damage}. Passive:", &["damage".to_owned()]).is_empty());
    assert_eq!(csv::as_text("Burns.\n=1+1"), "Burns.\n'=1+1");
}

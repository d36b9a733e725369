//! C has all that Rust has. `parity.txt` says where.

use std::collections::{BTreeMap, BTreeSet};

use syn::fold::Fold;
use syn::{Member, PatStruct};

use crate::header::{declarations, generated};
use crate::surface::{Surface, event_fields, parse, surface};
use crate::workshop::in_crate;

const TABLE: &str = include_str!("parity.txt");

/// Functions, constants, and fields as `struct.field`.
fn names_in_header() -> BTreeSet<String> {
    let last_word = |text: &str| text.rsplit([' ', '*']).next().unwrap().to_owned();
    let mut names = BTreeSet::new();
    for declaration in declarations(&generated()) {
        if let Some(constant) = declaration.strip_prefix("#define ") {
            names.insert(constant.split(' ').next().unwrap().to_owned());
        } else if let Some((head, body)) = declaration.split_once(" { ") {
            let fields = body.split_once("; }").unwrap().0.split("; ");
            let fields = fields.map(|field| last_word(field.split([')', '[']).next().unwrap()));
            names.extend(fields.map(|field| format!("{}.{field}", last_word(head))));
        } else if let Some((head, _)) = declaration.split_once('(') {
            names.insert(last_word(head));
        }
    }
    names
}

/// `GW_EVENT_*` for `VarSet` is `GW_EVENT_VAR_SET`, and `gw_*` for `press` is `gw_press`.
fn spelt_out(counterpart: &str, member: &str) -> String {
    let mut words = String::new();
    for letter in member.chars() {
        if letter.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push('_');
        }
        words.push(letter);
    }
    let is_constant = counterpart.starts_with("GW_");
    counterpart.replace('*', &if is_constant { words.to_uppercase() } else { words.to_lowercase() })
}

fn mistakes(table: &str, mut uncovered: Surface, header: &BTreeSet<String>) -> Vec<String> {
    let (mut mistakes, mut reasons, mut owner) = (Vec::new(), BTreeMap::new(), "");
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(name) = line.strip_prefix('[') {
            owner = name.trim_end_matches(']');
            continue;
        }
        let (members, counterparts) = line.split_once(" = ").unwrap_or_else(|| panic!("no ` = ` in: {line}"));
        if members.starts_with('~') {
            reasons.insert(members, false);
            continue;
        }
        for member in members.split(' ') {
            if !uncovered.get_mut(owner).is_some_and(|rest| rest.remove(member)) {
                mistakes.push(format!("{owner}::{member} is not public in Rust, or is listed twice"));
            }
            for counterpart in counterparts.split(' ').map(|own| spelt_out(own, member)) {
                match reasons.get_mut(counterpart.as_str()) {
                    Some(is_used) => *is_used = true,
                    None if header.contains(&counterpart) => {}
                    None => mistakes
                        .push(format!("{owner}::{member} names {counterpart}, which the header lacks")),
                }
            }
        }
    }
    for (owner, rest) in uncovered.into_iter().filter(|(_, rest)| !rest.is_empty()) {
        mistakes
            .push(format!("[{owner}] has no counterpart or reason for: {}", Vec::from_iter(rest).join(" ")));
    }
    mistakes.extend(
        reasons.iter().filter(|(_, is_used)| !**is_used).map(|(name, _)| format!("{name} is unused")),
    );
    mistakes
}

#[test]
fn all_that_is_public_in_rust_has_a_counterpart_in_the_header_or_a_reason() {
    let mistakes = mistakes(TABLE, surface(), &names_in_header());
    assert!(mistakes.is_empty(), "see runtime/bindings/c/tests/c/parity.txt:\n{}", mistakes.join("\n"));
}

#[test]
fn a_new_call_a_stale_entry_and_a_missing_counterpart_are_each_found() {
    let (mut surface, mut header) = (surface(), names_in_header());
    surface.get_mut("Driver").unwrap().insert("fly".to_owned());
    surface.get_mut("World").unwrap().remove("save");
    header.remove("gw_host.teleport");
    let mut found = mistakes(TABLE, surface, &header);
    found.sort();
    assert_eq!(
        found,
        [
            "Host::teleport names gw_host.teleport, which the header lacks",
            "World::save is not public in Rust, or is listed twice",
            "[Driver] has no counterpart or reason for: fly",
        ]
    );
}

/// The fields that patterns of `EventKind` bind. One that was bound and not used would be a warning.
#[derive(Default)]
struct Bound(BTreeSet<(String, String)>);

impl Fold for Bound {
    fn fold_pat_struct(&mut self, pattern: PatStruct) -> PatStruct {
        for field in pattern.fields.iter().filter(|_| pattern.path.segments[0].ident == "EventKind") {
            if let Member::Named(name) = &field.member {
                self.0.insert((pattern.path.segments[1].ident.to_string(), name.to_string()));
            }
        }
        pattern
    }
}

#[test]
fn every_field_of_every_event_is_passed_on() {
    let mut bound = Bound::default();
    for file in ["src/flatten.rs", "src/details.rs"] {
        bound.fold_file(parse(&in_crate(file)));
    }
    let all = event_fields();
    assert_eq!(all.symmetric_difference(&bound.0).collect::<Vec<_>>(), Vec::<&(String, String)>::new());
}

//! Warnings that take the whole project to see: a tag or a caller value that is asked for, and that nothing gives.
//!
//! Each file has a small [`Ledger`], so an edit walks only the files that it touched.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Diagnostic, Severity};
use crate::AssetFile;
use crate::assets::{NameKind, Node};
use crate::names::{Names, fold};
use crate::path::{FieldPath, Segment};
use crate::references::{Bearing, graph_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Good {
    Tag(u32),
    Value(u32),
    /// What a wire picks, or what the unread part of a file may give.
    AnyTag,
    AnyValue,
}

/// Met by any one of its `goods`.
#[derive(Debug, PartialEq)]
struct Want {
    field: FieldPath,
    goods: Vec<Good>,
}

/// What one file gives, and what it cannot work without.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Ledger {
    gives: HashSet<Good>,
    wants: Vec<Want>,
}

/// How many files give each thing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Supply(HashMap<Good, usize>);

impl Supply {
    pub fn of<'a>(ledgers: impl Iterator<Item = &'a Ledger>) -> Self {
        let mut counts = HashMap::new();
        ledgers.flat_map(|ledger| &ledger.gives).for_each(|good| *counts.entry(*good).or_default() += 1);
        Self(counts)
    }

    /// Takes in a file's new ledger.
    pub fn update(supply: &mut Arc<Self>, old: &Ledger, new: &Ledger) {
        if old.gives != new.gives {
            let Self(counts) = Arc::make_mut(supply);
            new.gives.iter().for_each(|good| *counts.entry(*good).or_default() += 1);
            old.gives.iter().for_each(|good| *counts.entry(*good).or_default() -= 1);
        }
    }
}

impl Ledger {
    pub fn of(file: &AssetFile, names: &Names) -> Self {
        let mut ledger = Self::default();
        let Some(asset) = file.asset().filter(|_| !file.is_broken()) else {
            ledger.gives.extend([Good::AnyTag, Good::AnyValue]);
            return ledger;
        };
        for usage in file.usages().iter().filter(|usage| usage.kind == NameKind::Tag) {
            let Ok(tag) = names.find(NameKind::Tag, &usage.name) else { continue };
            match usage.bearing {
                Bearing::Grants => ledger.grant(names, tag),
                Bearing::SetsValue => ledger.gives.extend([Good::Value(tag)]),
                Bearing::FromGame => {
                    ledger.grant(names, tag);
                    let below = tag..names.tag_nodes()[tag as usize].end;
                    ledger.gives.extend(below.flat_map(|tag| [Good::Tag(tag), Good::Value(tag)]));
                }
                Bearing::Requires => ledger.require(usage.field.clone(), tag),
                Bearing::NeedsValue => {
                    ledger.wants.push(Want { field: usage.field.clone(), goods: vec![Good::Value(tag)] })
                }
                _ => {}
            }
        }
        let Some(graph) = graph_of(asset) else { return ledger };
        let fed = LazyCell::new(|| graph.wires.iter().map(|(_, to)| fold(to)).collect::<HashSet<_>>());
        for (name, node) in graph.nodes.iter() {
            let good = match node {
                Node::AddTag { .. } => Good::AnyTag,
                Node::SetCaller { .. } => Good::AnyValue,
                _ => continue,
            };
            let pin = format!("{name}.tag");
            ledger.gives.extend(fed.contains(&fold(&pin)).then_some(good));
        }
        ledger
    }

    /// Whoever holds a tag holds those above it.
    fn grant(&mut self, names: &Names, tag: u32) {
        let name = names.name(NameKind::Tag, tag);
        let above =
            name.match_indices('.').filter_map(|(dot, _)| names.find_declared(NameKind::Tag, &name[..dot]));
        self.gives.extend(above.chain([tag]).map(Good::Tag));
    }

    fn require(&mut self, field: FieldPath, tag: u32) {
        // One of several alternatives may well be idle.
        if field.segments().contains(&Segment::Field("any_of")) {
            return;
        }
        let mut list = field.clone();
        list.pop();
        let is_choice = list.segments().last() == Some(&Segment::Field("any"));
        match self.wants.last_mut().filter(|want| is_choice && want.field.starts_with(&list)) {
            Some(want) => want.goods.push(Good::Tag(tag)),
            None => self.wants.push(Want { field, goods: vec![Good::Tag(tag)] }),
        }
    }

    /// Whether the two supplies leave different wants of this file unmet.
    pub fn is_moved(&self, before: &Supply, after: &Supply) -> bool {
        self.wants.iter().any(|want| self.is_met(want, before) != self.is_met(want, after))
    }

    fn is_met(&self, want: &Want, supply: &Supply) -> bool {
        let ignores_own = want.field.segments().first() == Some(&Segment::Field("ongoing"));
        let is_given = |good: &Good| {
            supply
                .0
                .get(good)
                .is_some_and(|files| *files > usize::from(ignores_own && self.gives.contains(good)))
        };
        let any = if matches!(want.goods[0], Good::Tag(_)) { Good::AnyTag } else { Good::AnyValue };
        want.goods.iter().chain([&any]).any(is_given)
    }

    pub fn warnings(&self, path: &str, names: &Names, supply: &Supply) -> Vec<Diagnostic> {
        const FROM_GAME: &str = "list it under `from_game` in the settings";
        let warning = |want: &Want| {
            let tags = want.goods.iter().filter_map(|good| match good {
                Good::Tag(tag) | Good::Value(tag) => Some(format!("`{}`", names.name(NameKind::Tag, *tag))),
                Good::AnyTag | Good::AnyValue => None,
            });
            let tags = tags.collect::<Vec<_>>().join(" or ");
            let (message, hint) = if matches!(want.goods[0], Good::Value(_)) {
                (
                    format!("nothing sets the caller value {tags}, so what uses it is skipped"),
                    format!(
                        "set it, give `caller` a second value to fall back on, or if the game sets it, {FROM_GAME}"
                    ),
                )
            } else if want.goods.iter().any(|good| self.gives.contains(good)) {
                (
                    format!(
                        "this effect inhibits itself: only it grants {tags}, and `ongoing` ignores its own grants"
                    ),
                    "grant the tag from elsewhere, or take it out of `ongoing`".to_owned(),
                )
            } else {
                (format!("nothing grants {tags}"), format!("grant it, or if the game adds it, {FROM_GAME}"))
            };
            Diagnostic::new(Severity::Warning, path, message, hint).in_field(want.field.clone())
        };
        self.wants.iter().filter(|want| !self.is_met(want, supply)).map(warning).collect()
    }
}

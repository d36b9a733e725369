//! The columns, and what a cell holds.

use gasworks_schemas::Formula;
use gasworks_schemas::formula::parse;
use gasworks_schemas::names::same_name;
use gasworks_schemas::path::FieldPath;

use crate::describe::units::Unit;

/// An index counts an asset's modifiers, costs or ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Name,
    Duration,
    Period,
    Chance,
    StackLimit,
    Attribute(usize),
    Op(usize),
    Magnitude(usize),
    Cooldown,
    Charges,
    GlobalCooldown,
    Range,
    /// Of an effect, or of a cooldown.
    Clock,
    Resource(usize),
    Cost(usize),
    /// A number in a node.
    Value,
    /// The kind of that node.
    Node,
    Tags,
    Grants,
    Parent,
    /// The template for which a number was worked out.
    Actor,
    /// The template that lends the ability.
    Item,
    /// A number that was worked out.
    Rank(usize),
}

impl Column {
    pub fn title(self) -> String {
        let numbered = |word: &str, index: usize| format!("{word} {}", index + 1);
        match self {
            Self::StackLimit => "Stack limit".to_owned(),
            Self::GlobalCooldown => "Global cooldown".to_owned(),
            Self::Attribute(index) => numbered("Attribute", index),
            Self::Op(index) => numbered("Op", index),
            Self::Magnitude(index) => numbered("Magnitude", index),
            Self::Resource(index) => numbered("Resource", index),
            Self::Rank(index) => numbered("Rank", index),
            Self::Cost(index) => numbered("Cost", index),
            _ => format!("{self:?}"),
        }
    }

    /// Whether it holds numbers or formulas, which can be scaled.
    pub fn is_numeric(self) -> bool {
        use Column::{Attribute, Clock, Grants, Op, Resource, Tags};
        !self.is_label() && !matches!(self, Attribute(_) | Op(_) | Resource(_) | Clock | Tags | Grants)
    }

    /// Whether it cannot be edited: it says what a row or a cell is, or is worked out.
    pub fn is_label(self) -> bool {
        matches!(self, Self::Name | Self::Node | Self::Parent | Self::Actor | Self::Item | Self::Rank(_))
    }
}

/// A field that an asset has, or could have.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub text: String,
    pub field: FieldPath,
    pub is_inherited: bool,
}

impl Cell {
    pub(super) fn new(text: impl ToString, field: FieldPath) -> Self {
        Self { text: text.to_string(), field, is_inherited: false }
    }
}

pub(super) fn optional(text: &str) -> Option<Formula> {
    (!text.is_empty()).then(|| Formula::new(text))
}

/// `2 turns` or `5 s` as a formula and a unit. A name such as `turns` at the end of a formula is part of it.
pub(super) fn split_unit(text: &str) -> (&str, Option<Unit>) {
    let bare = text.trim().trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = match text.trim()[bare.len()..].to_ascii_lowercase().as_str() {
        "turn" | "turns" => Unit::Turns,
        "s" | "second" | "seconds" => Unit::Seconds,
        _ => return (text, None),
    };
    let is_whole = |text: &str| parse(&crate::describe::typed::formula(text)).is_ok();
    if is_whole(bare) && !is_whole(text) { (bare.trim_end(), Some(unit)) } else { (text, None) }
}

pub(super) fn with_unit(formula: &str, unit: Option<Unit>) -> String {
    unit.map_or_else(|| formula.to_owned(), |unit| unit.after(formula))
}

pub(super) fn required(text: &str) -> Result<Formula, String> {
    optional(text).ok_or_else(|| "it cannot be empty; type a number or a formula".to_owned())
}

/// What to add to the inherited tags, and what to leave out of them, to have those that were typed.
pub(super) fn against(inherited: &[String], text: &str) -> (Vec<String>, Vec<String>) {
    let wanted = tag_list(text);
    let except = |these: &[String], those: &[String]| {
        these.iter().filter(|tag| !those.iter().any(|other| same_name(tag, other))).cloned().collect()
    };
    (except(&wanted, inherited), except(inherited, &wanted))
}

fn tag_list(text: &str) -> Vec<String> {
    text.split(',').map(str::trim).filter(|tag| !tag.is_empty()).map(str::to_owned).collect()
}

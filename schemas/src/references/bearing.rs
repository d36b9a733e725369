//! What a use of a tag does with it.

use crate::Formula;
use crate::assets::{Action, Asset, Node, Trigger};
use crate::formula::{Expr, ExprKind, parse};
use crate::names::same_name;
use crate::path::FieldPath;
use crate::path::Segment::{Field, Index, Key};

/// How a place bears on the tag that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearing {
    /// An actor comes to hold it.
    Grants,
    /// The game grants it, or sets it as a caller value.
    FromGame,
    SetsValue,
    /// Something happens only while an actor holds it.
    Requires,
    Forbids,
    /// A formula or a node looks whether an actor holds it.
    Tests,
    /// A caller value with nothing to fall back on.
    NeedsValue,
    ReadsValue,
    /// Any other use, and every use of a name that is not a tag.
    Names,
}

impl Bearing {
    pub(super) fn of_field(asset: &Asset, field: &FieldPath) -> Self {
        match (asset, field.segments()) {
            (
                _,
                [Field("without"), ..]
                | [_, _, Field("effect_tags"), ..]
                | [Field("tunes"), _, Field("abilities"), ..],
            ) => Self::Names,
            (_, [Field("from_game"), _]) => Self::FromGame,
            (_, [.., Field("grants"), _] | [Field("cooldown"), Field("tags"), _])
            | (_, [Field("global_cooldown"), Field("tag")])
            | (Asset::Actor(_), [Field("tags"), _])
            | (Asset::Scenario(_), [Field("actors"), _, Field("tags"), _]) => Self::Grants,
            (_, [.., Field("caller"), Key(_)]) => Self::SetsValue,
            (_, [.., Field("all" | "any"), _]) => Self::Requires,
            (_, [.., Field("none"), _]) => Self::Forbids,
            (_, [Field("tag_responses"), ..]) => Self::Tests,
            (Asset::Ability(ability), [Field("triggers"), Index(index), _]) => match ability.triggers[*index]
            {
                Trigger::TagAdded(_) | Trigger::TagPresent(_) => Self::Requires,
                Trigger::Event(_) | Trigger::Granted | Trigger::AvatarSwapped => Self::Names,
            },
            (Asset::Scenario(scenario), [Field("steps"), Index(index), _, Field("tag")])
                if matches!(scenario.steps[*index].action, Action::AddTag { .. }) =>
            {
                Self::Grants
            }
            (_, [Field("graph"), Field("nodes"), Index(index), Field("tag")]) => {
                match super::graph_of(asset).and_then(|graph| graph.nodes.get(*index)) {
                    Some((_, Node::AddTag { .. })) => Self::Grants,
                    Some((_, Node::SetCaller { .. })) => Self::SetsValue,
                    Some((_, Node::RemoveTag { .. } | Node::SwitchOnTag { .. })) => Self::Names,
                    _ => Self::Tests,
                }
            }
            _ => Self::Names,
        }
    }

    /// For the tag that starts at byte `start` of a formula.
    pub(super) fn in_formula(formula: &Formula, start: usize) -> Self {
        fn find(expr: &Expr, start: usize) -> Option<Bearing> {
            if let ExprKind::Call(name, arguments) = &expr.kind
                && arguments.iter().filter_map(Expr::as_word).any(|word| word.span.start == start)
            {
                if same_name(name.text, "link") || same_name(name.text, "links") {
                    return Some(Bearing::Names);
                }
                return Some(match (same_name(name.text, "caller"), arguments.len()) {
                    (true, 1) => Bearing::NeedsValue,
                    (true, _) => Bearing::ReadsValue,
                    (false, _) => Bearing::Tests,
                });
            }
            expr.children().into_iter().find_map(|child| find(child, start))
        }
        parse(formula.text()).ok().and_then(|expr| find(&expr, start)).unwrap_or(Self::Names)
    }
}

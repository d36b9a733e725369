//! The numbers that each ability has, which other files can name.

use super::{Names, place_of};
use crate::Project;
use crate::assets::{Ability, Asset, NameKind, Node};

/// Which numbers an ability has, and the tags that tunes pick it by. It holds no number's value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kit {
    pub params: Vec<String>,
    pub tags: Vec<String>,
    /// The attributes of its costs.
    pub costs: Vec<String>,
    pub has_cooldown: bool,
    /// Whether it has a `range`, or targeting in its own graph has a limit.
    pub has_range: bool,
    /// Whether it may have one that is not seen here: by wire, or in a sub-graph.
    pub may_have_range: bool,
}

impl Kit {
    pub fn of(ability: &Ability) -> Self {
        let has_own_range = ability.range.as_number() != Some(0.0);
        let nodes = || ability.graph.nodes.iter().map(|(_, node)| node);
        let has_limit = |node: &Node| matches!(node, Node::WaitTargetData { range, .. } if range.as_number() != Some(0.0));
        Self {
            params: ability.params.iter().map(|(name, _)| name.clone()).collect(),
            tags: ability.tags.clone(),
            costs: ability.cost.iter().map(|cost| cost.attribute.clone()).collect(),
            has_cooldown: ability.cooldown.is_some(),
            has_range: has_own_range || nodes().any(has_limit),
            may_have_range: has_own_range
                || nodes().any(|node| matches!(node, Node::WaitTargetData { .. } | Node::Call { .. })),
        }
    }

    /// Whether an edit leaves the kits of an ability and of its children as they are.
    pub(super) fn is_kept(old: &Ability, new: &Ability) -> bool {
        let lineage = |own: &Ability| (own.parent.clone(), own.without.tags.clone(), own.has_own_graph());
        lineage(old) == lineage(new) && old.cleared == new.cleared && Self::of(old) == Self::of(new)
    }
}

impl Names {
    /// With what the ability inherits.
    pub fn kit(&self, ability: u32) -> &Kit {
        &self.kits()[ability as usize]
    }

    /// By ability. They are made when they are first needed, which in most projects is never.
    pub fn kits(&self) -> &[Kit] {
        self.kits.get_or_init(|| {
            let all = 0..self.declared(NameKind::Ability).len() as u32;
            all.map(|index| self.ability(&self.project, index).map(|own| Kit::of(&own)).unwrap_or_default())
                .collect()
        })
    }

    /// The names that a child has from its parents, in order.
    pub fn inherited_params(&self, ability: &Ability) -> &[String] {
        let parent = ability.parent.as_ref().and_then(|parent| self.find(NameKind::Ability, parent).ok());
        parent.map_or(&[], |parent| &self.kit(parent).params)
    }

    /// Whether an ability is `ancestor`, or below it.
    pub fn descends_from(&self, project: &Project, ability: u32, ancestor: u32) -> bool {
        let has_parent = matches!(self.asset(project, NameKind::Ability, ability), Some(Asset::Ability(own)) if own.parent.is_some());
        ability == ancestor
            || (has_parent && self.lineage(project, NameKind::Ability, ability).0.contains(&ancestor))
    }
}

/// All of an ability's parameters, in the order in which they are worked out.
pub fn param_names(inherited: &[String], ability: &Ability) -> Vec<String> {
    let own = ability.params.iter().map(|(name, _)| name);
    inherited.iter().chain(own.filter(|name| place_of(name, inherited).is_none())).cloned().collect()
}

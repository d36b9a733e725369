//! Effects and abilities with parents, and sets that extend others.

use std::borrow::Cow;

use super::Names;
use crate::Project;
use crate::assets::{Ability, Asset, Effect, NameKind};

/// How many parents an effect or an ability, or how many extended sets a set, can have above it.
pub const LONGEST_LINEAGE: usize = 32;

impl Names {
    /// An effect, an ability or a set, then its parent and so on; and whether that ends, and does not go round or too far.
    pub fn lineage(&self, project: &Project, kind: NameKind, index: u32) -> (Vec<u32>, bool) {
        let parent_of = |index: u32| {
            let parent = match self.asset(project, kind, index)? {
                Asset::Effect(effect) => &effect.parent,
                Asset::Ability(ability) => &ability.parent,
                Asset::Attributes(set) => &set.extends,
                _ => &None,
            };
            self.find(kind, parent.as_ref()?).ok()
        };
        let mut lineage = vec![index];
        while let Some(parent) = lineage.last().copied().and_then(parent_of) {
            if lineage.contains(&parent) || lineage.len() > LONGEST_LINEAGE {
                return (lineage, false);
            }
            lineage.push(parent);
        }
        (lineage, true)
    }

    /// An ability with everything that it inherits filled in. One that has no parent is not copied.
    pub fn ability<'a>(&self, project: &'a Project, index: u32) -> Option<Cow<'a, Ability>> {
        let written = |index: u32| match self.asset(project, NameKind::Ability, index)? {
            Asset::Ability(ability) => Some(ability),
            _ => None,
        };
        let own = written(index)?;
        if own.parent.is_none() {
            return Some(Cow::Borrowed(own));
        }
        let (mut lineage, _) = self.lineage(project, NameKind::Ability, index);
        let mut resolved = Cow::Borrowed(written(lineage.pop()?)?);
        for index in lineage.into_iter().rev() {
            resolved = Cow::Owned(written(index)?.inheriting(&resolved));
        }
        Some(resolved)
    }

    /// The ability whose graph this one runs: itself, or the nearest parent that has one.
    pub fn graph_owner(&self, project: &Project, index: u32) -> u32 {
        let has_graph = |index: &u32| matches!(self.asset(project, NameKind::Ability, *index), Some(Asset::Ability(own)) if own.has_own_graph());
        if has_graph(&index) {
            return index;
        }
        self.lineage(project, NameKind::Ability, index).0.into_iter().find(has_graph).unwrap_or(index)
    }

    /// An effect with everything that it inherits filled in.
    pub fn resolved_effect(&self, project: &Project, index: u32) -> Option<Effect> {
        self.effect(project, index).map(Cow::into_owned)
    }

    /// As [`Self::resolved_effect`], but an effect that has no parent is not copied.
    pub fn effect<'a>(&self, project: &'a Project, index: u32) -> Option<Cow<'a, Effect>> {
        if let Asset::Effect(effect @ Effect { parent: None, .. }) =
            self.asset(project, NameKind::Effect, index)?
        {
            return Some(Cow::Borrowed(effect));
        }
        let (lineage, _) = self.lineage(project, NameKind::Effect, index);
        let resolved = lineage.iter().rev().try_fold(Effect::default(), |parent, index| {
            match self.asset(project, NameKind::Effect, *index)? {
                Asset::Effect(effect) => Some(effect.inheriting(&parent)),
                _ => None,
            }
        });
        resolved.map(Cow::Owned)
    }
}

//! Testing tags, and choosing among actors.

use crate::library::Criteria;
use smallvec::SmallVec;

use super::evaluator::Evaluator;
use super::scope::{Frame, Scope};
use crate::library::{QueryDef, TagFilter};
use crate::{ActorId, Spec, TagId, Targets, Unmet};

/// Whose tags a query tests.
#[derive(Clone, Copy)]
pub(crate) enum Tested<'a> {
    Actor(ActorId),
    /// An effect's own and granted tags.
    Effect(&'a Spec),
    /// An ability's own.
    Tags(&'a [TagId]),
}

impl Evaluator<'_> {
    /// An absent query passes.
    #[inline]
    pub fn passes(&mut self, query: Option<&QueryDef>, tested: Tested<'_>, scope: &Scope<'_>) -> bool {
        query.is_none_or(|query| self.holds(query, tested, scope))
    }

    pub fn holds(&mut self, query: &QueryDef, tested: Tested<'_>, scope: &Scope<'_>) -> bool {
        let library = self.view.library();
        let holds = |tag: &TagId| match tested {
            Tested::Actor(actor) => self.tag_count(actor, *tag, query.exact, scope) > 0,
            Tested::Effect(spec) if query.exact => spec.all_tags(library).any(|own| own == *tag),
            Tested::Effect(spec) => spec.matches(library, *tag),
            Tested::Tags(own) if query.exact => own.contains(tag),
            Tested::Tags(own) => library.any_tag_matches(own, &[*tag]),
        };
        TagFilter::<&[TagId]> { any: &query.any, all: &query.all, none: &query.none }.passes(holds)
            && query.when.as_ref().is_none_or(|when| self.truth(when, scope))
            && query.all_of.iter().all(|inner| self.holds(inner, tested, scope))
            && (query.any_of.is_empty() || query.any_of.iter().any(|inner| self.holds(inner, tested, scope)))
    }

    /// Like `passes`, and says which part failed.
    #[inline]
    pub fn meets(
        &mut self,
        query: Option<&QueryDef>,
        actor: ActorId,
        scope: &Scope<'_>,
    ) -> Result<(), Unmet> {
        match query {
            Some(query) if !self.holds(query, Tested::Actor(actor), scope) => {
                Err(self.unmet(query, actor, scope))
            }
            _ => Ok(()),
        }
    }

    fn unmet(&self, query: &QueryDef, actor: ActorId, scope: &Scope<'_>) -> Unmet {
        let holds = |tag: &TagId| self.tag_count(actor, *tag, query.exact, scope) > 0;
        if let Some(tag) = query.all.iter().find(|tag| !holds(tag)) {
            return Unmet::Lacks(*tag);
        }
        if let Some(tag) = query.any.first()
            && !query.any.iter().any(holds)
        {
            return Unmet::Lacks(*tag);
        }
        query.none.iter().copied().find(holds).map_or(Unmet::Condition, Unmet::Holds)
    }

    pub(super) fn tag_count(&self, actor: ActorId, tag: TagId, exact: bool, scope: &Scope<'_>) -> u32 {
        let library = self.view.library();
        let Some(state) = self.view.actors.last_known(actor) else { return 0 };
        let count = if exact { state.tags.exactly(tag) } else { state.tags.within(tag, library) };
        match scope.spec {
            Some(spec) if scope.ignores_own_grants && actor == scope.frame.target => {
                let counts = |own: &TagId| if exact { *own == tag } else { library.tag_matches(*own, tag) };
                count.saturating_sub(spec.grants(library).filter(counts).count() as u32)
            }
            _ => count,
        }
    }

    /// The living actors that pass a filter, in the order of a key. Equals keep their order. `put` gives each its place
    /// in the frame.
    pub fn sift(
        &mut self,
        candidates: &Targets,
        most: Option<u32>,
        criteria: &Criteria,
        scope: &Scope<'_>,
        put: fn(&mut Frame, ActorId),
    ) -> SmallVec<[ActorId; 2]> {
        let mut kept: SmallVec<[(f64, ActorId); 8]> = SmallVec::new();
        let sort_by = criteria.sort_by.as_ref();
        let mut frame = Frame { outer: scope.frame.other, ..*scope.frame };
        self.memory.fuel += candidates.actors.len() as u64;
        for actor in candidates.actors.iter().copied() {
            put(&mut frame, actor);
            let scope = Scope { frame: &frame, ..*scope };
            let is_there = if criteria.only_targetable {
                self.view.is_targetable(actor)
            } else {
                self.view.contains(actor)
            };
            if is_there
                && self.is_on_side(criteria.side, frame.source, actor)
                && self.passes(criteria.filter.as_ref(), Tested::Actor(actor), &scope)
            {
                let key = sort_by.map_or(Some(0.0), |key| self.finite(key, &scope));
                kept.push((key.unwrap_or(f64::INFINITY) + 0.0, actor));
            }
        }
        if sort_by.is_some() {
            kept.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        kept.iter().take(most.map_or(usize::MAX, |most| most as usize)).map(|(_, actor)| *actor).collect()
    }
}

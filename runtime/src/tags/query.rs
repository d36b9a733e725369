use super::TagFilter;
use crate::formula::{Evaluator, Program, Scope};
use crate::{ActorId, Spec, TagId, Unmet};

pub(crate) struct QueryDef {
    pub all: Vec<TagId>,
    pub any: Vec<TagId>,
    pub none: Vec<TagId>,
    pub exact: bool,
    pub when: Option<Program>,
    pub all_of: Vec<QueryDef>,
    pub any_of: Vec<QueryDef>,
}

/// Whose tags a query tests.
#[derive(Clone, Copy)]
pub(crate) enum Tested<'a> {
    Actor(ActorId),
    /// An effect's own and granted tags.
    Effect(&'a Spec),
}

impl Evaluator<'_> {
    /// An absent query passes.
    pub fn passes(&mut self, query: Option<&QueryDef>, tested: Tested<'_>, scope: &Scope<'_>) -> bool {
        let Some(query) = query else { return true };
        let library = self.view.library();
        let holds = |tag: &TagId| match tested {
            Tested::Actor(actor) => self.tag_count(actor, *tag, query.exact, scope) > 0,
            Tested::Effect(spec) if query.exact => spec.all_tags(library).any(|own| own == *tag),
            Tested::Effect(spec) => spec.matches(library, *tag),
        };
        TagFilter::<&[TagId]> { any: &query.any, all: &query.all, none: &query.none }.passes(holds)
            && query.when.as_ref().is_none_or(|when| self.truth(when, scope))
            && query.all_of.iter().all(|inner| self.passes(Some(inner), tested, scope))
            && (query.any_of.is_empty()
                || query.any_of.iter().any(|inner| self.passes(Some(inner), tested, scope)))
    }

    /// Like `passes`, and says which part failed.
    pub fn meets(
        &mut self,
        query: Option<&QueryDef>,
        actor: ActorId,
        scope: &Scope<'_>,
    ) -> Result<(), Unmet> {
        let Some(query) = query.filter(|query| !self.passes(Some(query), Tested::Actor(actor), scope)) else {
            return Ok(());
        };
        let holds = |tag: &&TagId| self.tag_count(actor, **tag, query.exact, scope) > 0;
        let none_of_any = query.any.first().filter(|_| !query.any.iter().any(|tag| holds(&tag)));
        let lacks = query.all.iter().find(|tag| !holds(tag)).or(none_of_any).copied().map(Unmet::Lacks);
        Err(lacks.or(query.none.iter().find(holds).copied().map(Unmet::Holds)).unwrap_or(Unmet::Condition))
    }

    pub fn tag_count(&self, actor: ActorId, tag: TagId, exact: bool, scope: &Scope<'_>) -> u32 {
        let library = self.view.library();
        let Some(state) = self.view.actors.remains(actor) else { return 0 };
        let count = if exact { state.tags.exactly(tag) } else { state.tags.within(tag, library) };
        let ignored = scope.spec.filter(|_| scope.ignores_own_grants && actor == scope.frame.target);
        let counts = |own: &TagId| if exact { *own == tag } else { library.tag_matches(*own, tag) };
        count.saturating_sub(ignored.map_or(0, |spec| spec.grants(library).filter(counts).count() as u32))
    }
}

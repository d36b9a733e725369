//! Carries meters over to another library.

use super::{Meters, Origin};
use crate::persist::save::UndoneRenames;
use crate::{Id, Library, Micros};

struct Swap<'a> {
    old: &'a Library,
    new: &'a Library,
    undone: UndoneRenames<'a>,
}

impl Swap<'_> {
    fn id<I: Id>(&self, old: I) -> Option<I> {
        let name = self.old.name(old);
        self.new.id(name).ok().or_else(|| self.undone.find(I::KIND, name).map(I::at))
    }

    fn origin(&self, old: Origin) -> Option<Origin> {
        let effect = match old.effect {
            Some(effect) => Some(self.id(effect)?),
            None => None,
        };
        let ability = old.ability.and_then(|ability| self.id(ability));
        let origin = Origin { attribute: self.id(old.attribute)?, ability, effect, ..old };
        (ability.is_some() || effect.is_some()).then_some(origin)
    }
}

impl Meters {
    /// Goes on, from `at`, with events that use another library's ids. Totals carry over by name, and those of what
    /// that library lacks are dropped.
    #[doc(hidden)]
    pub fn swap_library(&mut self, library: &Library, at: Micros) {
        let old = std::mem::replace(self, Self::new(library));
        let undone = UndoneRenames::between(old.library.names(), library.names());
        let swap = Swap { old: &old.library, new: library, undone };
        self.working = old.working;
        for (origin, tally) in old.tallies {
            if let Some(origin) = swap.origin(origin) {
                *self.tallies.entry(origin).or_default() += tally;
            }
        }
        for ((actor, effect), watch) in old.effects {
            if let Some(effect) = swap.id(effect) {
                self.effects.entry((actor, effect)).or_default().absorb(watch, at);
            }
        }
        // A renamed tag may be below other tags now, so each is held anew.
        for ((actor, tag), mut watch) in old.tags {
            if let Some(tag) = swap.id(tag) {
                watch.stop(at);
                self.tags.entry((actor, tag)).or_default().absorb(watch, at);
            }
        }
        for (actor, tag) in old.held {
            if let Some(tag) = swap.id(tag).filter(|tag| self.held.insert((actor, *tag))) {
                self.hold_tag(actor, tag, true, at);
            }
        }
    }
}

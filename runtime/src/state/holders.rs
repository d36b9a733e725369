//! Who holds which item. It is only an index, and can be rebuilt from the actors.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Actors;
use crate::ActorId;

/// By item and sorted, those that hold it or once did.
#[derive(Clone, Debug, Default)]
pub(crate) struct Holders(FxHashMap<ActorId, SmallVec<[ActorId; 1]>>);

impl Holders {
    pub fn of(&self, item: ActorId) -> &[ActorId] {
        self.0.get(&item).map_or(&[], |holders| holders)
    }

    /// Also forgets those that are gone.
    pub fn add(&mut self, item: ActorId, holder: ActorId, actors: &Actors) {
        let holders = self.0.entry(item).or_default();
        // A dry run is undone, and its despawned actors come back.
        holders.retain(|other| actors.is_dry_run() || actors.get(*other).is_some());
        if let Err(place) = holders.binary_search(&holder) {
            holders.insert(place, holder);
        }
    }

    /// The oldest living actor that holds it now.
    #[inline]
    pub fn present(&self, item: ActorId, actors: &Actors) -> Option<ActorId> {
        let holds = |holder: &ActorId| {
            actors.get(*holder).is_some_and(|state| state.abilities.items().any(|held| held == item))
        };
        self.of(item).iter().copied().find(holds)
    }

    pub fn forget_vacated(&mut self, actors: &Actors) {
        self.0.retain(|item, _| actors.last_known(*item).is_some());
    }
}

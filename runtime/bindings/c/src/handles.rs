//! Handles are numbers that carry their kind, so that no wrong one can reach memory.

use std::sync::{Arc, PoisonError, RwLock};

use gasworks_runtime::{AbilityHandle, ActorId, EffectHandle, GrantHandle, ProjectileHandle, TaskHandle};

use crate::status::{Failure, GW_ERROR_GONE, GW_ERROR_HANDLE, GW_ERROR_LIMIT, Outcome};

/// An actor of one world; 0 is nobody. It is never used again, and stays good over a save and a swap.
pub type gw_actor = u64;

/// An active effect, a grant, an activation, a task or a projectile; all zeros is none. It is never used again, and stays
/// good over a save and a swap. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct gw_handle {
    /// Whose it is.
    pub actor: gw_actor,
    /// Tells it from the actor's others, of any kind.
    pub serial: u64,
}

pub(crate) fn actor(actor: gw_actor) -> ActorId {
    ActorId::from_bits(actor)
}

/// For a call that nobody will not do for.
#[inline]
pub(crate) fn required(actor: gw_actor) -> Outcome<ActorId> {
    somebody(actor).ok_or_else(never_set)
}

#[cold]
pub(crate) fn never_set() -> Failure {
    Failure::new(GW_ERROR_GONE, "this actor was never set; use one that a spawn gave")
}

pub(crate) fn somebody(actor: gw_actor) -> Option<ActorId> {
    (actor != 0).then(|| ActorId::from_bits(actor))
}

pub(crate) fn or_nobody(actor: Option<ActorId>) -> gw_actor {
    actor.map_or(0, ActorId::to_bits)
}

/// One of the runtime's handles. Their serials overlap, so the kind goes into bits that no serial reaches.
pub(crate) trait Held: Sized {
    fn to_c(self) -> gw_handle;
    fn from_c(handle: gw_handle) -> Outcome<Self>;
}

macro_rules! held {
    ($($handle:ident: $mark:literal, $noun:literal;)*) => {$(
        impl Held for $handle {
            #[inline]
            fn to_c(self) -> gw_handle {
                let [actor, serial] = self.to_bits();
                gw_handle { actor, serial: serial ^ ($mark << 48) }
            }

            fn from_c(gw_handle { actor, serial }: gw_handle) -> Outcome<Self> {
                match (serial >> 48) as u8 {
                    $mark => Ok(Self::from_bits([actor, serial ^ ($mark << 48)])),
                    _ => Err(Failure::new(GW_ERROR_HANDLE, concat!("this is not the handle of ", $noun))),
                }
            }
        }
    )*};
}

// Games keep these marks in their saves.
held! {
    EffectHandle: 1, "an active effect";
    GrantHandle: 2, "a grant";
    AbilityHandle: 3, "an activation";
    TaskHandle: 4, "a task";
    ProjectileHandle: 5, "a projectile";
}

/// The things of one kind that the game must free. A handle is 8 bits of kind, 32 of generation and 24 of place.
pub(crate) struct Registry<T> {
    mark: u8,
    noun: &'static str,
    places: RwLock<Places<T>>,
}

struct Places<T> {
    all: Vec<(u32, Option<Arc<T>>)>,
    free: Vec<usize>,
}

const PLACES: usize = 1 << 24;

impl<T> Registry<T> {
    pub(crate) const fn new(mark: u8, noun: &'static str) -> Self {
        Self { mark, noun, places: RwLock::new(Places { all: Vec::new(), free: Vec::new() }) }
    }

    pub(crate) fn add(&self, thing: T) -> Outcome<u64> {
        self.share(Arc::new(thing))
    }

    /// Gives another handle to something that has one.
    pub(crate) fn share(&self, thing: Arc<T>) -> Outcome<u64> {
        let Places { all, free } = &mut *self.places.write().unwrap_or_else(PoisonError::into_inner);
        let place = free.pop().unwrap_or(all.len());
        if place == PLACES {
            return Err(Failure::new(
                GW_ERROR_LIMIT,
                format!("there is no room for another {}; free some", self.noun),
            ));
        }
        if place == all.len() {
            all.push((0, None));
        }
        all[place].1 = Some(thing);
        Ok(u64::from(self.mark) << 56 | u64::from(all[place].0) << 24 | place as u64)
    }

    #[inline]
    pub(crate) fn get(&self, handle: u64) -> Outcome<Arc<T>> {
        self.find(&self.places.read().unwrap_or_else(PoisonError::into_inner), handle).cloned()
    }

    pub(crate) fn remove(&self, handle: u64) -> Outcome {
        let mut places = self.places.write().unwrap_or_else(PoisonError::into_inner);
        let (thing, place) = (Arc::clone(self.find(&places, handle)?), handle as usize % PLACES);
        let next = places.all[place].0.checked_add(1);
        places.all[place] = (next.unwrap_or(u32::MAX), None);
        // A place that has run out of generations is left empty for good.
        places.free.extend(next.map(|_| place));
        // Dropping a large thing should not hold other threads up.
        drop((places, thing));
        Ok(())
    }

    #[inline]
    fn find<'a>(&self, places: &'a Places<T>, handle: u64) -> Outcome<&'a Arc<T>> {
        if handle >> 56 != u64::from(self.mark) {
            return Err(self.of_another_kind(handle));
        }
        match places.all.get(handle as usize % PLACES) {
            Some((generation, Some(thing))) if *generation == (handle >> 24) as u32 => Ok(thing),
            _ => Err(self.freed()),
        }
    }

    #[cold]
    fn of_another_kind(&self, handle: u64) -> Failure {
        Failure::new(GW_ERROR_HANDLE, format!("{handle:#x} is not the handle of a {}", self.noun))
    }

    #[cold]
    pub(crate) fn freed(&self) -> Failure {
        Failure::new(GW_ERROR_HANDLE, format!("this {} has been freed", self.noun))
    }
}

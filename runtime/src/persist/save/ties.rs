//! Makers, links and casts to their saved form and back.

use super::capture::Writer;
use super::rebuild::Reader;
use super::world_format::{SavedHeritage, SavedMaking, SavedTies};
use crate::state::{Actors, CastId, CastMemory, Heritage, Making, Ties};
use crate::{ActorId, EffectId, Micros, Spec};

/// `None` if it has inherited nothing.
pub(super) fn saved_heritage(spec: &Spec) -> Option<SavedHeritage> {
    let heritage @ Heritage { aim, aimed_at, cast, hit_index } = spec.extras.heritage;
    let aimed_at = aimed_at.map(ActorId::to_bits);
    let cast = cast.map(|cast| (cast.actor.to_bits(), cast.serial));
    (heritage != Heritage::NONE).then_some(SavedHeritage { aim, aimed_at, cast, hit_index })
}

pub(super) fn read_heritage(saved: Option<&SavedHeritage>, spec: &mut Spec) {
    if let Some(&SavedHeritage { aim, aimed_at, cast, hit_index }) = saved {
        let aimed_at = aimed_at.map(ActorId::from_bits);
        let cast = cast.map(|(actor, serial)| CastId { actor: ActorId::from_bits(actor), serial });
        spec.extras.heritage = Heritage { aim, aimed_at, cast, hit_index };
    }
}

/// Gives each maker the list of its living spawns.
pub(super) fn list_spawns(actors: &mut Actors, living: &[ActorId]) {
    for actor in living {
        if let Some((making, template)) =
            actors.get(*actor).and_then(|state| state.ties.making.zip(state.template))
            && let Some(maker) = actors.last_known_mut(making.maker)
        {
            maker.ties.set_made(template, *actor, true);
        }
    }
}

impl Writer<'_> {
    /// `None` if there is nothing to keep.
    pub(super) fn ties(&mut self, ties: &Ties) -> Option<SavedTies> {
        if ties.making.is_none() && ties.links().is_empty() && ties.casts.is_empty() && ties.cast_counter == 0
        {
            return None;
        }
        let making = ties.making.map(|Making { maker, point, since, ends, ends_with_maker }| SavedMaking {
            maker: maker.to_bits(),
            point,
            since: since.get(),
            ends: ends.map(Micros::get),
            ends_with_maker,
        });
        let mut saved = SavedTies { making, counter: ties.cast_counter, ..SavedTies::default() };
        for link in ties.links() {
            let members = link.iter().map(|(actor, number)| (actor.to_bits(), number));
            saved.links.push((self.name(link.name), members.collect()));
        }
        for cast in ties.casts.iter() {
            let mut reached: Vec<_> = cast.reached.iter().collect();
            gasworks_schemas::sort::sort_by_key(&mut reached, |(_, rank)| **rank);
            let reached =
                reached.into_iter().map(|((effect, actor), _)| (self.name(*effect), actor.to_bits()));
            saved.casts.push((cast.serial, reached.collect()));
        }
        Some(saved)
    }
}

impl Reader<'_> {
    pub(super) fn ties(&mut self, saved: &SavedTies) -> Ties {
        let mut ties = Ties::default();
        ties.cast_counter = saved.counter;
        ties.making = saved.making.as_ref().map(|making| Making {
            maker: ActorId::from_bits(making.maker),
            point: making.point,
            since: Micros::new(making.since),
            ends: making.ends.map(Micros::new),
            ends_with_maker: making.ends_with_maker,
        });
        for (name, members) in &saved.links {
            let Some(name) = self.id(*name) else { continue };
            for (actor, number) in members {
                ties.set_link(name, ActorId::from_bits(*actor), *number, usize::MAX);
            }
        }
        let remembered = &self.library.overview().remembered;
        for (serial, reached) in &saved.casts {
            let mut cast = CastMemory { serial: *serial, reached: Default::default() };
            for (effect, actor) in reached {
                // Nothing would ever forget what content no longer asks about.
                if let Some(effect) =
                    self.id::<EffectId>(*effect).filter(|own| remembered.binary_search(own).is_ok())
                {
                    let rank = cast.reached.len() as u32;
                    cast.reached.entry((effect, ActorId::from_bits(*actor))).or_insert(rank);
                }
            }
            if !cast.reached.is_empty() {
                ties.casts.push(cast);
            }
        }
        ties
    }
}

//! Totals and uptimes, as a fold over events.

mod stopwatch;
mod swap;

use std::collections::{BTreeMap, BTreeSet};

use gasworks_schemas::assets::NameKind;

use crate::{
    AbilityId, ActorId, AttributeId, EffectHandle, EffectId, Event, EventKind, Interest, Library, Micros,
    TagId,
};
use stopwatch::Stopwatch;

/// Whose attribute was changed, and by what.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Origin {
    /// Who was changed.
    pub target: ActorId,
    /// In what.
    pub attribute: AttributeId,
    /// By whom.
    pub source: ActorId,
    /// The ability that applied the effect, however long ago, or whose cost this was.
    pub ability: Option<AbilityId>,
    /// `None` for an ability's own cost.
    pub effect: Option<EffectId>,
}

/// Executed changes, added up. No amount is negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// What they took away, after bounds.
    pub loss: f64,
    /// What they added, after bounds.
    pub gain: f64,
    /// What the minimum kept them from taking.
    pub overkill: f64,
    /// What the maximum kept them from adding.
    pub overheal: f64,
    /// How many asked for a change, even if a bound then took all of it.
    pub hits: u64,
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.loss += other.loss;
        self.gain += other.gain;
        self.overkill += other.overkill;
        self.overheal += other.overheal;
        self.hits += other.hits;
    }
}

/// What a run's events add up to. It needs no scenario, so it serves a game or a recording too.
#[derive(Clone, Debug)]
pub struct Meters {
    library: Library,
    tallies: BTreeMap<Origin, Tally>,
    effects: BTreeMap<(ActorId, EffectId), Stopwatch>,
    /// A tag's watch also runs while a tag below it is held.
    tags: BTreeMap<(ActorId, TagId), Stopwatch>,
    working: BTreeSet<EffectHandle>,
    held: BTreeSet<(ActorId, TagId)>,
}

impl Meters {
    /// For events that use this library's ids.
    pub fn new(library: &Library) -> Self {
        Self {
            library: library.clone(),
            tallies: BTreeMap::new(),
            effects: BTreeMap::new(),
            tags: BTreeMap::new(),
            working: BTreeSet::new(),
            held: BTreeSet::new(),
        }
    }

    /// The events that it must be shown.
    pub fn interest() -> Interest {
        Interest::EXECUTIONS | Interest::EFFECTS | Interest::TAGS | Interest::ACTORS
    }

    /// Counts the next event.
    pub fn observe(&mut self, event: &Event) {
        let actor = event.actor;
        let at = event.at;
        match event.kind {
            EventKind::Executed { attribute, effect, source, amount, excess, ref context, .. }
                if amount != 0.0 || excess != 0.0 =>
            {
                let payer = self.library.ability_of(effect);
                let ability = payer.or(context.ability());
                let effect = payer.is_none().then_some(effect);
                let above_zero = |number: f64| if number > 0.0 { number } else { 0.0 };
                *self
                    .tallies
                    .entry(Origin { target: actor, attribute, source, ability, effect })
                    .or_default() += Tally {
                    loss: above_zero(-amount),
                    gain: above_zero(amount),
                    overkill: above_zero(-excess),
                    overheal: above_zero(excess),
                    hits: 1,
                };
            }
            EventKind::Applied { effect, handle: Some(handle), joined: false, .. }
            | EventKind::Resumed { effect, handle }
                if self.working.insert(handle) =>
            {
                self.effects.entry((actor, effect)).or_default().hold(true, at);
            }
            EventKind::Inhibited { effect, handle } | EventKind::Removed { effect, handle, .. }
                if self.working.remove(&handle) =>
            {
                self.effects.entry((actor, effect)).or_default().hold(false, at);
            }
            EventKind::TagChanged { tag, count } => {
                let key = (actor, tag);
                let has_changed = if count > 0 { self.held.insert(key) } else { self.held.remove(&key) };
                if has_changed {
                    self.hold_tag(actor, tag, count > 0, at);
                }
            }
            EventKind::Despawned => {
                let effects = self.effects.range_mut((actor, EffectId(0))..=(actor, EffectId(u32::MAX)));
                let tags = self.tags.range_mut((actor, TagId(0))..=(actor, TagId(u32::MAX)));
                for watch in effects.map(|(_, watch)| watch).chain(tags.map(|(_, watch)| watch)) {
                    watch.stop(at);
                }
                let held = self.held.range((actor, TagId(0))..=(actor, TagId(u32::MAX)));
                for key in held.copied().collect::<Vec<_>>() {
                    self.held.remove(&key);
                }
            }
            _ => {}
        }
    }

    fn hold_tag(&mut self, actor: ActorId, tag: TagId, is_added: bool, at: Micros) {
        let names = self.library.names();
        let name = self.library.name(tag);
        let above = name.match_indices('.').map(|(dot, _)| &name[..dot]);
        let above = above.filter_map(|outer| names.find_declared(NameKind::Tag, outer));
        for outer in above.map(TagId).chain([tag]) {
            self.tags.entry((actor, outer)).or_default().hold(is_added, at);
        }
    }

    /// The changes so far, apart by where they came from.
    pub fn tallies(&self) -> impl Iterator<Item = (Origin, Tally)> {
        self.tallies.iter().map(|(origin, tally)| (*origin, *tally))
    }

    /// The sum of the changes that `counts` picks.
    pub fn total(&self, counts: impl Fn(&Origin) -> bool) -> Tally {
        let mut total = Tally::default();
        for (origin, tally) in self.tallies() {
            if counts(&origin) {
                total += tally;
            }
        }
        total
    }

    /// The same among the changes to one attribute of one actor, whatever the number of others.
    pub(super) fn total_on(
        &self,
        target: ActorId,
        attribute: AttributeId,
        counts: impl Fn(&Origin) -> bool,
    ) -> Tally {
        let first = Origin { target, attribute, source: ActorId::NOBODY, ability: None, effect: None };
        let mut total = Tally::default();
        for (origin, tally) in self.tallies.range(first..) {
            if (origin.target, origin.attribute) != (target, attribute) {
                break;
            }
            if counts(origin) {
                total += *tally;
            }
        }
        total
    }

    /// The share of the time up to `now` in which the actor had a copy of the effect that was not inhibited.
    pub fn uptime(&self, actor: ActorId, effect: EffectId, now: Micros) -> f64 {
        self.effects.get(&(actor, effect)).map_or(0.0, |watch| watch.share(now))
    }

    /// The share of the time up to `now` in which the actor held the tag or one below it.
    pub fn tag_uptime(&self, actor: ActorId, tag: TagId, now: Micros) -> f64 {
        self.tags.get(&(actor, tag)).map_or(0.0, |watch| watch.share(now))
    }

    /// Each lasting effect that an actor has had.
    pub fn effects(&self) -> impl Iterator<Item = (ActorId, EffectId)> {
        self.effects.keys().copied()
    }

    /// Each tag that an actor has held, and those above it.
    pub fn tags(&self) -> impl Iterator<Item = (ActorId, TagId)> {
        self.tags.keys().copied()
    }
}

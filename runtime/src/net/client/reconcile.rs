//! Taking an update in: back to the confirmed state, the unanswered inputs again, and then telling the game only what
//! is different. The work depends on the client's own actors and on what the update holds, never on the size of the world.

use std::collections::BTreeMap;

use super::store::News;
use super::{Client, Link, corrections, local};
use crate::net::queue::{Guess, Queue};
use crate::net::records::MAX_RECORDS;
use crate::net::update::{Delta, Record, Update};
use crate::net::{PredictionKey, Rejection, difference};
use crate::state::Actor;
use crate::write::attributes;
use crate::{AbilityHandle, ActorId, AttributeId, Event, EventKind, Host, Micros, Motion};

/// Each actor that may have changed, as the game last saw it.
type Before = BTreeMap<ActorId, Option<Actor>>;

/// As the game was last told them. A motion may run on the count of another actor, so its holder alone does not say.
type Motions = BTreeMap<ActorId, Motion>;

/// An update that makes no sense.
pub(super) struct BadUpdate;

impl Client {
    /// After an error, the world is as it was.
    pub(super) fn reconcile(&mut self, update: Update, host: &mut dyn Host) -> Result<(), BadUpdate> {
        let Update {
            now,
            is_first: _,
            is_chained: _,
            clock_gap,
            keys: (arrived, waiting),
            lateness,
            earlier_records,
            records,
            actors,
        } = update;
        let used = self.link.records.checked_sub(earlier_records).ok_or(BadUpdate)?;
        let used = usize::try_from(used).map_err(|_| BadUpdate)?;
        let answered = arrived.checked_sub(waiting).ok_or(BadUpdate)?;
        if arrived > self.queue.last_key() {
            return Err(BadUpdate);
        }
        let library = self.world.library().clone();
        let mut news = Vec::new();
        for (id, delta) in actors {
            if !self.store.has(id, &delta) {
                news.push(self.store.apply(id, delta, &library, now).ok_or(BadUpdate)?);
            }
        }
        if records.len() > MAX_RECORDS {
            return Err(BadUpdate);
        }
        let unpacked =
            records.get(used..).ok_or(BadUpdate)?.iter().map(|packed| self.link.cue_history.unpack(packed));
        let records: Vec<Record> = unpacked.collect::<Option<_>>().ok_or(BadUpdate)?;
        self.link.arrived = arrived;
        self.link.records += records.len() as u64;

        let rejections = records.iter().filter_map(|record| match record {
            Record::Rejected(key, reason) => Some((*key, *reason)),
            _ => None,
        });
        let rejections: BTreeMap<u64, Rejection> = rejections.collect();
        self.answer(answered, |key| rejections.get(&key).copied());
        let jumps = self.clock.correct(clock_gap, now);
        let present = if jumps {
            self.clock.world_time()
        } else {
            self.world.now().clamp(now, now + crate::net::MAX_LEAD)
        };
        self.queue.rewind(lateness);
        self.take_in(news, &records, (now, present), host);
        Ok(())
    }

    /// Gives the server up. All that it had sent goes, and comes afresh with the next session.
    pub(super) fn start_again(&mut self, host: &mut dyn Host) {
        self.answer(self.queue.last_key(), |_| Some(Rejection::Disconnected));
        let library = self.world.library().clone();
        let now = self.world.now();
        let all: std::collections::BTreeSet<ActorId> =
            self.store.actors().chain(self.world.actors()).collect();
        let news =
            all.into_iter().filter_map(|id| self.store.apply(id, Delta::Gone, &library, now)).collect();
        self.take_in(news, &[], (now, now), host);
        self.link = Link::new(self.link.session.wrapping_add(1), self.clock.local);
        self.queue = Queue::default();
        self.clock.forget();
    }

    fn answer(&mut self, last: u64, rejection: impl Fn(u64) -> Option<Rejection>) {
        while self.queue.answered < last
            && let Some(stamped) = self.queue.answer()
        {
            let key = PredictionKey(self.queue.answered);
            let ability = match stamped.guess {
                Guess::Predicted(ability) | Guess::Open(ability) => Some(ability),
                Guess::Nothing => None,
            };
            match rejection(key.0) {
                Some(reason) => self.tell(stamped.actor, EventKind::Rejected { key, ability, reason }),
                None if ability.is_some() => self.tell(stamped.actor, EventKind::Confirmed { key, ability }),
                None => {}
            }
        }
    }

    fn take_in(
        &mut self,
        news: Vec<News>,
        records: &[Record],
        (now, present): (Micros, Micros),
        host: &mut dyn Host,
    ) {
        let was_confirmed = self.store.confirmed.clone();
        let motions: Motions =
            was_confirmed.keys().filter_map(|id| Some((*id, self.world.motion(*id)?))).collect();
        self.world.stop_predicting();
        let mut before = Before::new();
        let renewed = self.install_news(news, &mut before);
        self.roll_back(&mut before);
        let replayed = self.replay((now, present), host);

        self.announce(&before, &was_confirmed, &motions, records, host);
        self.notify_anyway(&before, renewed);
        self.ledger.settle(&mut self.world, records, &replayed);
        self.show_loops_or_retire(&before, &motions, host);
        self.world.take_net_events();

        for (id, old) in &before {
            self.world.with_engine(host, |engine| {
                local::follow_news(engine, *id, [old.as_ref(), was_confirmed.get(id)])
            });
        }
        self.ledger.note_played(&mut self.world);
    }

    /// Puts mirrors into the world, and simulated actors into the store. Gives the attributes that have a new value.
    fn install_news(&mut self, news: Vec<News>, before: &mut Before) -> Vec<(ActorId, AttributeId)> {
        let mut renewed = Vec::new();
        for News { id, state, attributes } in news {
            renewed.extend(attributes.into_iter().map(|attribute| (id, attribute)));
            self.store.confirmed.remove(&id);
            match state {
                Some((state, access)) if access.simulates() => _ = self.store.confirmed.insert(id, state),
                Some((state, _)) => self.install(id, state, before),
                None => _ = before.entry(id).or_insert_with(|| self.world.actors.get(id).cloned()),
            }
        }
        renewed
    }

    /// Returns each simulated actor to its confirmed state.
    fn roll_back(&mut self, before: &mut Before) {
        for (id, mut state) in self.store.confirmed.clone() {
            state.abilities.local_counter =
                self.world.actors.get(id).map_or(0, |old| old.abilities.local_counter);
            self.install(id, state, before);
        }
    }

    fn show_loops_or_retire(&mut self, before: &Before, motions: &Motions, host: &mut dyn Host) {
        for (id, old) in before {
            if self.store.access(*id).is_none() {
                self.ledger.show_loops(&mut self.world, *id, None);
                if let Some(old) = old {
                    self.world.with_engine(host, |engine| {
                        difference::retire(&mut engine.world, *id, old, motions.get(id).copied())
                    });
                }
                continue;
            }
            let has_new_avatar = self
                .world
                .actors
                .get(*id)
                .map(|new| old.as_ref().is_some_and(|old| old.abilities.avatar != new.abilities.avatar));
            self.ledger.show_loops(&mut self.world, *id, has_new_avatar);
        }
    }

    fn announce(
        &mut self,
        before: &Before,
        was_confirmed: &BTreeMap<ActorId, Actor>,
        motions: &Motions,
        records: &[Record],
        host: &mut dyn Host,
    ) {
        let is_cancelled = |handle: AbilityHandle| {
            let was_real = was_confirmed
                .get(&handle.actor)
                .is_none_or(|own| own.abilities.instances.get(handle.serial).is_some());
            let own = (handle.actor, handle.serial);
            !was_real
                || records.iter().any(|record| matches!(*record, Record::Cancelled(a, b) if (a, b) == own))
        };
        for (id, old) in before.iter().filter(|(id, _)| self.store.access(**id).is_some()) {
            self.world.with_engine(host, |engine| {
                let world = &mut engine.world;
                if let Some(old) = old {
                    local::carry_over(world, *id, old);
                    if let Some(confirmed) = was_confirmed.get(id) {
                        corrections::announce(world, *id, confirmed, old);
                    }
                }
                difference::announce(world, *id, old.as_ref(), motions.get(id).copied(), is_cancelled);
            });
        }
    }

    /// For those of the attributes with a new value that always notify, and have had no event as it was predicted.
    fn notify_anyway(&mut self, before: &Before, renewed: Vec<(ActorId, AttributeId)>) {
        for (id, attribute) in renewed {
            let value = |actor: &Actor| actor.attributes.get(attribute).map(|slot| slot.value);
            if let Some(old) = before.get(&id).and_then(Option::as_ref).and_then(value)
                && let Some(new) = self.world.actors.get(id).and_then(value)
                && old.base == new.base
                && old.current == new.current
                && self.world.library().attribute(attribute).always_notifies
            {
                self.world.write(|world| {
                    attributes::emit_change(world, id, attribute, old.into(), new.into(), None)
                });
            }
        }
    }

    fn install(&mut self, id: ActorId, state: Actor, before: &mut Before) {
        let Some((old_id, old)) = self.world.install(id, state) else {
            before.entry(id).or_insert(None);
            return;
        };
        before.entry(old_id).or_insert(Some(old));
        if old_id != id {
            // Its slot has been used again before word came that it is gone.
            let library = self.world.library().clone();
            let now = self.world.now();
            self.store.apply(old_id, Delta::Gone, &library, now);
            self.store.confirmed.remove(&old_id);
            before.entry(id).or_insert(None);
        }
    }

    /// Gives the events, which the game is not sent.
    fn replay(&mut self, (now, present): (Micros, Micros), host: &mut dyn Host) -> Vec<Event> {
        self.world.start_replay(self.store.confirmed.keys().copied().collect(), now);
        self.simulate(present, host);
        self.world.end_replay();
        self.world.take_net_events()
    }
}

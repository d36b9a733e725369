//! Actors that use the first of their abilities that is ready.

use std::sync::Arc;

use gasworks_schemas::assets::Scenario;
use gasworks_schemas::formula::bind;
use gasworks_schemas::path::FieldPath;

use super::Playback;
use super::network::On;
use super::stage::Staged;
use crate::library::{Lowering, Program};
use crate::net::Input;
use crate::{AbilityFilter, AbilityId, Denial, Host, Micros, Payload, Targets};

/// How long an entry rests if it is ready again in the instant of its use, as a free instant ability always is.
const REST: Micros = Micros::new(100_000);
/// No event says when a `when` that reads the clock comes true, so it is tested at each multiple of this.
const POLL_INTERVAL: u64 = 10_000;

/// One line of a list. Actors are places in the scenario's list.
pub(super) struct Entry {
    pub actor: usize,
    ability: AbilityId,
    target: Option<usize>,
    when: Option<Program>,
    drifts: bool,
}

/// All the actors' lists, in order. An entry with an unknown name is left out.
pub(super) fn entries(lowering: &mut Lowering<'_>, scenario: &Scenario) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (actor, (_, participant)) in scenario.actors.iter().enumerate() {
        entries.extend(participant.priorities.iter().enumerate().filter_map(|(index, priority)| {
            let field = FieldPath::of("actors").join(actor).join("priorities").join(index).join("when");
            let term =
                priority.when.as_ref().and_then(|when| bind(when, &lowering.scope, lowering.names).ok());
            Some(Entry {
                actor,
                ability: lowering.id(&priority.ability)?,
                target: match &priority.target {
                    Some(target) => Some(lowering.scope.participant(target)?),
                    None => None,
                },
                when: lowering.optional(&field, priority.when.as_ref()),
                drifts: term.is_some_and(|term| term.drifts()),
            })
        }));
    }
    entries
}

#[derive(Clone, Default)]
pub(super) struct Chooser {
    /// By entry: when it was last used, and until when it rests.
    uses: Vec<(Option<Micros>, Micros)>,
    /// How many events there had been when no entry was ready.
    idle_after: Option<u64>,
    /// When one may become ready with no event to say so.
    pub wake: Option<Micros>,
}

impl Chooser {
    pub fn new(entries: &[Entry]) -> Self {
        Self { uses: vec![(None, Micros::ZERO); entries.len()], ..Self::default() }
    }

    /// Has it look again, though no event says that anything has changed.
    pub fn invalidate(&mut self) {
        self.idle_after = None;
    }

    pub fn is_due(&self, now: Micros) -> bool {
        self.wake.is_some_and(|wake| wake <= now)
    }

    fn wake_by(&mut self, at: Micros) {
        self.wake = Some(self.wake.map_or(at, |wake| wake.min(at)));
    }
}

impl Playback {
    /// Uses the first entry that is ready, among those of the actors that are played there. Says whether there was one.
    ///
    /// It looks only after an event or at a time that it chose itself, so frames never show in the result.
    pub(super) fn use_a_priority(&mut self, on: On, host: &mut dyn Host) -> bool {
        if self.script.priorities.is_empty() {
            return false;
        }
        let now = self.world.now();
        let count = self.world_on(on).simulation.events.count();
        let chooser = self.chooser_on(on);
        if chooser.idle_after == Some(count) && !chooser.is_due(now) {
            return false;
        }
        chooser.idle_after = None;
        chooser.wake = None;
        let script = Arc::clone(&self.script);
        for (index, entry) in
            script.priorities.iter().enumerate().filter(|(_, entry)| script.owners[entry.actor] == on)
        {
            // A client looks in every frame, and mostly finds nothing to do.
            self.own_work += if on.is_some() { 1 } else { 4 };
            let (used, rests_until) = self.chooser_on(on).uses[index];
            if rests_until > now {
                self.chooser_on(on).wake_by(rests_until);
                continue;
            }
            let Some(targets) = self.ready(on, entry, host) else { continue };
            let chooser = self.chooser_on(on);
            if used == Some(now) {
                chooser.uses[index].1 = now + REST;
                chooser.wake_by(now + REST);
                continue;
            }
            chooser.uses[index].0 = Some(now);
            self.own_work += 32;
            let actor = self.actors[entry.actor];
            if let Some(client) = on {
                self.give_input(client, actor, Input::activate(entry.ability).at(targets), host);
            } else {
                let filter = AbilityFilter::default().ability(entry.ability);
                let _a_denial_is_an_event = self
                    .world
                    .drive(&mut Staged { stage: &mut self.stage, host })
                    .activate_matching(actor, &filter, &Payload::at(targets));
            }
            return true;
        }
        self.chooser_on(on).idle_after = Some(count);
        false
    }

    fn chooser_on(&mut self, on: On) -> &mut Chooser {
        match self.session.as_mut().zip(on) {
            Some((session, client)) => &mut session.seats[client].chooser,
            None => &mut self.chooser,
        }
    }

    /// What to aim it at, if it would start.
    fn ready(&mut self, on: On, entry: &Entry, host: &mut dyn Host) -> Option<Targets> {
        let now = self.world.now();
        let world = self.world_on(on);
        let target = entry.target.map(|target| self.actors[target]);
        if target.is_some_and(|target| !world.contains(target)) {
            return None;
        }
        let targets: Targets = target.into_iter().collect();
        let payload = Payload::at(targets.clone());
        let mut may_start = false;
        let mut wake: Option<Micros> = None;
        for grant in
            world.grants(self.actors[entry.actor]).ok()?.filter(|grant| grant.ability() == entry.ability)
        {
            match grant.check(&payload) {
                Ok(()) => may_start = true,
                // A client may ask for what only the server runs.
                Err(Denial::Role) if on.is_some() => may_start = true,
                Err(Denial::Cooldown { remaining: Some(left), .. }) => {
                    let ready_at = now + left;
                    wake = Some(wake.map_or(ready_at, |wake| wake.min(ready_at)));
                }
                Err(_) => {}
            }
        }
        if let Some(wake) = wake {
            self.chooser_on(on).wake_by(wake);
        }
        if !may_start {
            return None;
        }
        if entry.drifts {
            let next_poll = Micros::new(now.get() - now.get() % POLL_INTERVAL) + Micros::new(POLL_INTERVAL);
            self.chooser_on(on).wake_by(next_poll);
        }
        entry.when.as_ref().is_none_or(|when| self.holds(on, when, host)).then_some(targets)
    }
}

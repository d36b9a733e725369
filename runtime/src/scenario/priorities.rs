//! Actors that use the first of their abilities that is ready.

use std::sync::Arc;

use gasworks_schemas::assets::Scenario;
use gasworks_schemas::formula::bind;
use gasworks_schemas::path::FieldPath;

use super::Playback;
use super::stage::Staged;
use crate::formula::Program;
use crate::library::Lowering;
use crate::{AbilityFilter, AbilityId, Denial, Host, Micros, Payload, Targets};

/// How long an entry rests if it is ready again in the instant of its use, as a free instant ability always is.
const REST: Micros = Micros::new(100_000);
/// No event says when a `when` that reads the clock comes true, so it is tested at each multiple of this.
const GLANCE: u64 = 10_000;

/// One line of a list. Actors are places in the scenario's list.
pub(super) struct Entry {
    actor: usize,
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

    fn wake_by(&mut self, at: Micros) {
        self.wake = Some(self.wake.map_or(at, |wake| wake.min(at)));
    }
}

impl Playback {
    /// Uses the first entry that is ready, and says whether there was one.
    ///
    /// It looks only after an event or at a time that it chose itself, so frames never show in the result.
    pub(super) fn use_a_priority(&mut self, host: &mut dyn Host) -> bool {
        let (now, count) = (self.world.now(), self.world.event_count());
        let is_idle =
            self.chooser.idle_after == Some(count) && self.chooser.wake.is_none_or(|wake| wake > now);
        if is_idle || self.script.priorities.is_empty() {
            return false;
        }
        (self.chooser.idle_after, self.chooser.wake) = (None, None);
        for (index, entry) in Arc::clone(&self.script).priorities.iter().enumerate() {
            self.own_work += 4;
            let (used, rests_until) = self.chooser.uses[index];
            if rests_until > now {
                self.chooser.wake_by(rests_until);
                continue;
            }
            let Some(payload) = self.ready(entry, host) else { continue };
            if used == Some(now) {
                self.chooser.uses[index].1 = now + REST;
                self.chooser.wake_by(now + REST);
                continue;
            }
            self.chooser.uses[index].0 = Some(now);
            self.own_work += 32;
            let filter = AbilityFilter::default().ability(entry.ability);
            let _a_denial_is_an_event = self
                .world
                .drive(&mut Staged { stage: &mut self.stage, host })
                .activate_matching(self.actors[entry.actor], &filter, &payload);
            return true;
        }
        self.chooser.idle_after = Some(count);
        false
    }

    /// What to start it with, if it would start.
    fn ready(&mut self, entry: &Entry, host: &mut dyn Host) -> Option<Payload> {
        let (now, target) = (self.world.now(), entry.target.map(|target| self.actors[target]));
        if target.is_some_and(|target| !self.world.contains(target)) {
            return None;
        }
        let (payload, mut may_start) = (Payload::at(target.into_iter().collect::<Targets>()), false);
        for grant in
            self.world.grants(self.actors[entry.actor]).ok()?.filter(|grant| grant.ability() == entry.ability)
        {
            match grant.check(&payload) {
                Ok(()) => may_start = true,
                Err(Denial::Cooldown { remaining: Some(left), .. }) => self.chooser.wake_by(now + left),
                Err(_) => {}
            }
        }
        if may_start && entry.drifts {
            self.chooser.wake_by(Micros::new(now.get() - now.get() % GLANCE) + Micros::new(GLANCE));
        }
        (may_start && entry.when.as_ref().is_none_or(|when| self.holds(when, host))).then_some(payload)
    }
}

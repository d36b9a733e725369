//! Cues that stay on: who holds them, and the one instance of each looping cue asset.

use gasworks_schemas::assets::CueKind;

use super::CueCall;
use crate::formula::Frame;
use crate::library::CueDef;
use crate::pooled::{Reusable, stock};
use crate::world::{Engine, Phase};
use crate::{
    AbilityHandle, ActorId, CueId, CuePhase, EventId, EventKind, Interest, Library, Micros, Spec, TagId,
};

const STARTING: [CuePhase; 2] = [CuePhase::OnActive, CuePhase::WhileActive];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Holder {
    /// By its serial on the same actor.
    Effect(u64),
    Ability(AbilityHandle),
}

/// A cue that is on.
#[derive(Clone, Debug)]
pub(crate) struct Hold {
    pub holder: Holder,
    pub sent: TagId,
    /// As it was translated when it came on, so that the same cues are taken off.
    pub played: TagId,
    pub magnitude: f64,
    /// An ability's level and context. An effect has its own.
    pub spec: Option<Spec>,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub serial: u64,
    pub cue: CueId,
    pub since: Micros,
    /// Set while it lingers.
    pub ends: Option<Micros>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cues {
    pub holds: Vec<Hold>,
    pub loops: Vec<Loop>,
}

stock!(Cues, Cues { holds: Vec::new(), loops: Vec::new() });

impl Reusable for Cues {
    fn copy_from(&mut self, other: &Self) {
        self.clone_from(other);
    }
}

impl Library {
    /// The looping cues that have an instance while a tag is on. One may come twice.
    pub(crate) fn loops_for(&self, tag: TagId) -> impl Iterator<Item = CueId> {
        let started = STARTING.into_iter().flat_map(move |phase| self.cues_for(tag, phase));
        started.filter(|(_, cue)| cue.written.kind == CueKind::Looping).map(|(cue, _)| cue)
    }
}

impl Cues {
    fn is_on(&self, cue: CueId) -> bool {
        self.loops.iter().any(|looping| looping.cue == cue && looping.ends.is_none())
    }

    pub fn is_held(&self, cue: CueId, library: &Library) -> bool {
        self.holds.iter().any(|hold| library.loops_for(hold.played).any(|other| other == cue))
    }
}

impl Engine<'_> {
    /// A looping cue that is on already does not play again.
    pub(crate) fn add_cue(&mut self, call: &CueCall<'_>, holder: Holder) -> Option<()> {
        let (actor, library, now, played) =
            (call.frame.target, self.library, self.view.now(), self.translate(call));
        for phase in STARTING {
            let cause = self.announce_cue(call, phase);
            for (cue, definition) in library.cues_for(played, phase) {
                if !self.view.actors.get(actor)?.cues.is_on(cue) {
                    self.play_cue(cue, definition, call, phase, cause);
                }
            }
        }
        let is_local = call.spec.extras.context.ability().is_some_and(|ability| self.is_local(ability));
        let (state, is_ability) = (self.actor_mut(actor)?, matches!(holder, Holder::Ability(_)));
        if is_ability || !library.overview().cues_by_tag.is_empty() {
            let spec = is_ability.then(|| call.spec.clone());
            state.cues.holds.push(Hold { holder, sent: call.tag, played, magnitude: call.magnitude, spec });
        }
        for cue in library.loops_for(played) {
            match state.cues.loops.iter_mut().find(|looping| looping.cue == cue) {
                Some(looping) => looping.ends = None,
                None => state.cues.loops.push(Loop {
                    serial: state.abilities.serial(is_local),
                    cue,
                    since: now,
                    ends: None,
                }),
            }
        }
        Some(())
    }

    fn take_hold(&mut self, actor: ActorId, holder: Holder, sent: TagId) -> Option<Hold> {
        self.work.memory.effort += self.view.actors.get(actor)?.cues.holds.len() as u64 / 16;
        let holds = &mut self.actor_mut(actor)?.cues.holds;
        Some(holds.remove(holds.iter().position(|hold| (hold.holder, hold.sent) == (holder, sent))?))
    }

    /// For a cue that an ability added.
    pub(crate) fn remove_cue(&mut self, actor: ActorId, holder: Holder, sent: TagId, cause: Option<EventId>) {
        if let Some(Hold { spec: Some(spec), played, magnitude, .. }) = self.take_hold(actor, holder, sent) {
            let frame = Frame { cause, ..Frame::new(spec.source, actor) };
            self.cue_went(&CueCall::new(sent, &spec, &frame).with_magnitude(magnitude), Some(played));
        }
    }

    pub(crate) fn remove_effect_cue(&mut self, call: &CueCall<'_>, effect: u64) {
        let hold = self.take_hold(call.frame.target, Holder::Effect(effect), call.tag);
        self.cue_went(call, hold.map(|hold| hold.played));
    }

    fn cue_went(&mut self, call: &CueCall<'_>, played: Option<TagId>) -> Option<()> {
        let (actor, library, cause) =
            (call.frame.target, self.library, self.announce_cue(call, CuePhase::Removed));
        for (cue, definition) in library.cues_for(played?, CuePhase::Removed) {
            if !self.view.actors.get(actor)?.cues.is_held(cue, library) {
                self.play_cue(cue, definition, call, CuePhase::Removed, cause);
            }
        }
        library.loops_for(played?).for_each(|cue| _ = self.let_linger(actor, cue, cause));
        Some(())
    }

    /// For a looping cue that may have lost its last holder.
    pub(crate) fn let_linger(&mut self, actor: ActorId, cue: CueId, cause: Option<EventId>) -> Option<()> {
        let (library, now) = (self.library, self.view.now());
        let cues = &mut self.actor_mut(actor).filter(|state| !state.cues.is_held(cue, library))?.cues;
        let looping = cues.loops.iter_mut().find(|looping| looping.cue == cue && looping.ends.is_none())?;
        let linger =
            Micros::from_seconds(library.cue_def(cue).map_or(0.0, |cue: &CueDef| cue.written.linger));
        looping.ends = Some(now + linger);
        let serial = looping.serial;
        if linger == Micros::ZERO {
            return self.destroy_loop(actor, serial, cause);
        }
        self.schedule.enter(Phase::Cue, actor, serial, &self.view.actors);
        Some(())
    }

    pub(crate) fn destroy_loop(&mut self, actor: ActorId, serial: u64, cause: Option<EventId>) -> Option<()> {
        let loops = &mut self.actor_mut(actor)?.cues.loops;
        let cue = loops.remove(loops.iter().position(|looping| looping.serial == serial)?).cue;
        self.emit(Interest::CUES, actor, cause, || EventKind::CueDestroyed { cue });
        Some(())
    }

    /// For an actor that is leaving the world, once its effects' cues are off.
    pub(crate) fn clear_cues(&mut self, actor: ActorId, cause: Option<EventId>) -> Option<()> {
        for hold in self.view.actors.get(actor)?.cues.holds.clone() {
            self.remove_cue(actor, hold.holder, hold.sent, cause);
        }
        while let Some(serial) = self.view.actors.get(actor)?.cues.loops.first().map(|looping| looping.serial)
        {
            self.destroy_loop(actor, serial, cause)?;
        }
        Some(())
    }

    /// Plays `WhileActive` of each looping cue that is on, as for a player who joins late.
    pub(crate) fn show_loops_again(&mut self, actor: ActorId, cause: Option<EventId>) -> Option<()> {
        let (library, mut shown) = (self.library, Vec::new());
        for hold in self.view.actors.get(actor)?.cues.holds.clone() {
            let (spec, stacks) = match (hold.holder, hold.spec) {
                (Holder::Effect(serial), _) => {
                    let Some(active) = self.active(crate::EffectHandle { actor, serial }) else { continue };
                    (active.spec.clone(), active.stacks)
                }
                (_, spec) => (spec?, 1),
            };
            let frame = Frame { stacks, ..Frame::new(spec.source, actor) };
            let call = CueCall::new(hold.sent, &spec, &frame).with_magnitude(hold.magnitude);
            for (cue, definition) in library.cues_for(hold.played, CuePhase::WhileActive) {
                if definition.written.kind == CueKind::Looping && !shown.contains(&cue) {
                    shown.push(cue);
                    self.play_cue(cue, definition, &call, CuePhase::WhileActive, cause);
                }
            }
        }
        Some(())
    }
}

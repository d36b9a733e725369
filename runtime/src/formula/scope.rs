use gasworks_schemas::assets::Party;
use gasworks_schemas::formula::Who;

use super::Code;
use crate::effects::ActiveEffect;
use crate::library::secrets::{Site, Value, Viewer};
use crate::{ActorId, EffectHandle, EventId, Micros, NetRole, Spec, View};

/// The circumstances of one application, tick or run of steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub target: ActorId,
    pub source: ActorId,
    pub other: Option<ActorId>,
    /// The active effect that this is for, which may have gone since.
    pub handle: Option<EffectHandle>,
    /// Whether that effect keeps this spec. It does not keep one that overflows or joins without replacing, nor the
    /// copy of a tick or a reaction.
    pub spec_is_kept: bool,
    /// Whether its changes count towards the magnitude of an execution's cues.
    pub is_tallied: bool,
    /// Whether the spec's vars are its own, as while an application overflows, and not yet the active effect's.
    pub has_own_vars: bool,
    /// In a reaction, where the tags of what happened are in the evaluator's memory.
    pub happened: Option<(u32, u32)>,
    /// Whether its change has had the source's `Outgoing` reactions already.
    pub is_passed_on: bool,
    /// Whether it is a reaction that comes before its deed, whose steps cannot be left for later.
    pub is_awaited: bool,
    /// Of a period; less than 1 in a partial tick.
    pub share: f64,
    pub stacks: u32,
    pub duration: f64,
    pub elapsed: f64,
    /// Where this run's `Let` values start in the evaluator's memory.
    pub locals: usize,
    pub cause: Option<EventId>,
}

impl Frame {
    #[inline]
    pub fn new(source: ActorId, target: ActorId) -> Self {
        Self {
            target,
            source,
            other: None,
            handle: None,
            spec_is_kept: false,
            is_tallied: false,
            has_own_vars: false,
            happened: None,
            is_passed_on: false,
            is_awaited: false,
            share: 1.0,
            stacks: 1,
            duration: 0.0,
            elapsed: 0.0,
            locals: 0,
            cause: None,
        }
    }

    #[inline]
    pub fn of_active(holder: ActorId, effect: &ActiveEffect, now: Micros) -> Self {
        Self {
            handle: Some(EffectHandle { actor: holder, serial: effect.serial }),
            spec_is_kept: true,
            stacks: effect.stacks,
            duration: effect.timer.duration_seconds(),
            elapsed: (now - effect.joined_at()).seconds(),
            cause: Some(effect.cause),
            ..Self::new(effect.spec.source, holder)
        }
    }

    /// In an ability's formulas the source is `self`, and the other party is `item`.
    pub fn of_ability(owner: ActorId, target: Option<ActorId>, item: Option<ActorId>) -> Self {
        Self { other: item, ..Self::new(owner, target.unwrap_or(ActorId::NOBODY)) }
    }

    /// The active effect that keeps the vars.
    pub fn keeper(&self) -> Option<EffectHandle> {
        self.handle.filter(|_| !self.has_own_vars)
    }

    /// The source and then the target, each with the other.
    pub fn both_ways(&self) -> [(ActorId, Option<ActorId>); 2] {
        [(self.source, Some(self.target)), (self.target, Some(self.source))]
    }

    /// The actor that a warning goes to.
    pub fn concerned(&self) -> ActorId {
        if self.target == ActorId::NOBODY { self.source } else { self.target }
    }

    #[inline]
    pub fn actor(&self, who: Who) -> Option<ActorId> {
        match who {
            Who::Source => Some(self.source),
            Who::Target => Some(self.target),
            Who::Other => self.other,
            Who::Participant(_) => None,
        }
    }

    #[inline]
    pub fn party(&self, party: Party) -> Option<ActorId> {
        match party {
            Party::Target => Some(self.target),
            Party::Source => Some(self.source),
            _ => self.other,
        }
    }
}

/// Everything that a formula's names can refer to.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub frame: Frame,
    /// Gives the level, the caller values and the snapshots.
    pub spec: Option<&'a Spec>,
    /// Gives `effect` and `context`. In an immunity, it is the incoming spec.
    pub subject: Option<&'a Spec>,
    pub samples: &'a [f64],
    pub participants: &'a [ActorId],
    /// Whether the target's tags are counted without those that `spec` grants.
    pub ignores_own_grants: bool,
    /// Whether a read of an attribute that the actor lacks is to be noted.
    pub notes_missing: bool,
}

impl<'a> Scope<'a> {
    /// For a bound or a derived value.
    #[inline]
    pub fn of_actor(actor: ActorId) -> Self {
        let frame = Frame::new(actor, actor);
        Self {
            frame,
            spec: None,
            subject: None,
            samples: &[],
            participants: &[],
            ignores_own_grants: false,
            notes_missing: false,
        }
    }

    #[inline]
    pub fn new(spec: &'a Spec, frame: &Frame) -> Self {
        Self { frame: *frame, spec: Some(spec), subject: Some(spec), ..Self::of_actor(frame.target) }
    }

    #[inline]
    pub fn of_active(holder: ActorId, effect: &'a ActiveEffect, now: Micros) -> Self {
        Self {
            samples: &effect.upkeep.samples,
            ..Self::new(&effect.spec, &Frame::of_active(holder, effect, now))
        }
    }

    /// On a client, whether the server keeps back the part of the spec that an operation reads.
    pub fn is_withheld(&self, code: Code, view: &View) -> bool {
        let spec = if matches!(code, Code::Context(_)) { self.subject } else { self.spec };
        let (Some(value), Some(spec)) = (Value::read_by(code), spec) else { return false };
        let owns = |actor| view.role(actor) == Ok(NetRole::Client);
        let viewer = Viewer { owns_source: owns(spec.source), owns_target: owns(self.frame.target) };
        !viewer.may_see(view.library().secrets().whose(Site::of(spec.effect, view.library()), value))
    }

    pub fn actor(&self, who: Who) -> Option<ActorId> {
        match who {
            Who::Participant(index) => self.participants.get(index as usize).copied(),
            who => self.frame.actor(who),
        }
    }
}

use crate::Targets;
use gasworks_schemas::assets::Party;
use gasworks_schemas::formula::{Variable, Who};

use crate::library::secrets::{Site, Viewer};
use crate::library::{Code, secrets};
use crate::state::ActiveEffect;
use crate::{ActorId, EffectHandle, EventId, Micros, NetRole, Spec, View};

/// The circumstances of one application, tick or run of steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub target: ActorId,
    pub source: ActorId,
    pub other: Option<ActorId>,
    /// The `other` from outside the innermost round.
    pub outer: Option<ActorId>,
    /// Of the innermost rounds.
    pub index: u32,
    pub count: u32,
    /// The active effect that this is for, which may have gone since.
    pub handle: Option<EffectHandle>,
    /// Whether that effect keeps this spec. It does not keep one that overflows or joins without replacing, nor the
    /// copy of a tick or a reaction.
    pub spec_is_kept: bool,
    /// Whether its changes count towards the magnitude of an execution's cues.
    pub is_tallied: bool,
    /// Whether the spec's vars are its own, as while an application overflows, and not yet the active effect's.
    pub has_own_vars: bool,
    /// In a reaction, where the tags of what set it off are in the evaluator's memory.
    pub trigger_tags: Option<(u32, u32)>,
    /// Whether its change has had the source's `Outgoing` reactions already.
    pub is_passed_on: bool,
    /// Whether it is a reaction that comes before its change or application, whose steps cannot be left for later.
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
    /// For a formula that names no party but its own actor.
    pub const NONE: Self = Self::new(ActorId::NOBODY, ActorId::NOBODY);

    #[inline]
    pub const fn new(source: ActorId, target: ActorId) -> Self {
        Self {
            target,
            source,
            other: None,
            outer: None,
            index: 0,
            count: 0,
            handle: None,
            spec_is_kept: false,
            is_tallied: false,
            has_own_vars: false,
            trigger_tags: None,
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

    /// For what an actor does by itself.
    #[inline]
    pub fn on(actor: ActorId, cause: Option<EventId>) -> Self {
        Self { cause, ..Self::new(actor, actor) }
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
    #[inline]
    pub fn of_ability(owner: ActorId, target: Option<ActorId>, item: Option<ActorId>) -> Self {
        Self { other: item, ..Self::new(owner, target.unwrap_or(ActorId::NOBODY)) }
    }

    /// For the `on_execute` steps of a change that was made in this frame.
    #[inline]
    pub fn for_on_execute(&self, cause: Option<EventId>) -> Self {
        Self {
            cause,
            other: None,
            trigger_tags: None,
            is_passed_on: false,
            is_tallied: false,
            is_awaited: false,
            spec_is_kept: false,
            ..*self
        }
    }

    /// The active effect that keeps the vars.
    #[inline]
    pub fn keeper(&self) -> Option<EffectHandle> {
        if self.has_own_vars { None } else { self.handle }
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
            Who::Outer => self.outer,
            Who::Item | Who::Participant(_) => None,
        }
    }

    #[inline]
    pub fn variable(&self, variable: Variable, spec: Option<&Spec>) -> f64 {
        match variable {
            Variable::Level => spec.map_or(1.0, |spec| spec.level),
            Variable::Stacks => f64::from(self.stacks),
            Variable::Duration => self.duration,
            Variable::Elapsed => self.elapsed,
            Variable::Share => self.share,
            Variable::Index => self.index.into(),
            Variable::Count => self.count.into(),
            Variable::HitIndex => spec.map_or(0, |spec| spec.extras.heritage.hit_index).into(),
        }
    }

    #[inline]
    pub fn party(&self, party: Party, view: &View) -> Option<ActorId> {
        match party {
            Party::Target => Some(self.target),
            Party::Source => Some(self.source),
            Party::Other => self.other,
            Party::Maker => view.maker(self.source),
            Party::Aim => None,
        }
    }

    /// For a party that gives a place: an actor, or the spec's aim.
    pub fn spot(&self, party: Party, spec: &Spec, view: &View) -> Option<Targets> {
        match party {
            Party::Aim => spec.aim().map(|aim| Targets::at_point(Some(aim))),
            _ => self.party(party, view).map(Targets::from),
        }
    }
}

/// Everything that a formula's names can refer to.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub frame: &'a Frame,
    /// Gives the level, the caller values and the snapshots.
    pub spec: Option<&'a Spec>,
    /// In an immunity, the spec that gives `effect` and `context` instead.
    pub incoming: Option<&'a Spec>,
    pub samples: &'a [f64],
    pub participants: &'a [ActorId],
    /// Whether the target's tags are counted without those that `spec` grants.
    pub ignores_own_grants: bool,
    /// Whether a read of an attribute that the actor lacks is to be noted.
    pub notes_missing: bool,
}

impl<'a> Scope<'a> {
    /// For a bound, a derived value or a snapshot, which have no spec.
    #[inline]
    pub fn bare(frame: &'a Frame) -> Self {
        Self {
            frame,
            spec: None,
            incoming: None,
            samples: &[],
            participants: &[],
            ignores_own_grants: false,
            notes_missing: false,
        }
    }

    #[inline]
    pub fn new(spec: &'a Spec, frame: &'a Frame) -> Self {
        Self { spec: Some(spec), ..Self::bare(frame) }
    }

    #[inline]
    pub fn of_active(effect: &'a ActiveEffect, frame: &'a Frame) -> Self {
        Self { samples: &effect.upkeep.samples, ..Self::new(&effect.spec, frame) }
    }

    /// Gives `effect` and `context`.
    #[inline]
    pub fn subject(&self) -> Option<&'a Spec> {
        self.incoming.or(self.spec)
    }

    /// On a client, whether the server keeps back the part of the spec that an operation reads.
    pub fn is_withheld(&self, code: Code, view: &View) -> bool {
        let spec = if matches!(code, Code::Context(_)) { self.subject() } else { self.spec };
        let (Some(value), Some(spec)) = (secrets::Value::read_by(code), spec) else { return false };
        let owns =
            |actor| view.abilities_of(actor).is_some_and(|abilities| abilities.role == NetRole::Client);
        let viewer = Viewer { owns_source: owns(spec.source), owns_target: owns(self.frame.target) };
        !viewer.may_see(view.library().secrets().whose(Site::of(spec.effect, view.library()), value))
    }

    #[inline]
    pub fn actor(&self, who: Who) -> Option<ActorId> {
        match who {
            Who::Participant(index) => self.participants.get(index as usize).copied(),
            Who::Item => self.spec?.extras.doing?.item,
            who => self.frame.actor(who),
        }
    }
}

//! Active effects answering what happens to their holder.

use super::admit::Terms;
use super::{Refusal, Spec};
use crate::formula::{Frame, Scope};
use crate::library::{EffectDef, OccasionDef, Occasions, ReactionDef};
use crate::world::{Engine, Job, Nesting, Patience};
use crate::{
    ActorId, EffectHandle, EffectId, EventId, EventKind, Interest, Micros, Reactions, TagId, Warning,
};

/// Readying a reaction takes about as long as so many steps, even if the budget then stops it.
const REACTION_EFFORT: u64 = 8;

/// For the source and the target, the highest serial of an effect that may react.
pub(crate) type Witnesses = [u64; 2];

/// An active effect, and a place among its reactions.
pub(crate) type ReactionId = (EffectHandle, usize);

/// Something that reactions can answer.
pub(crate) struct Happening<'a> {
    /// Gives `effect` and `context`. A reaction that comes before the deed can change the context.
    pub spec: &'a mut Spec,
    pub amount: f64,
    pub cause: Option<EventId>,
    /// The reactions that changed the amount, each with what it left. Only the last, unless an event will tell of them.
    pub trail: Reactions,
    /// Whether the amount is a duration, so that leaving none refuses the application.
    is_timed: bool,
}

/// A reaction that is waiting for its turn.
#[derive(Clone, Copy)]
pub(crate) struct Heard {
    order: f64,
    ends: Option<Micros>,
    serial: u64,
    place: usize,
}

impl<'a> Happening<'a> {
    pub fn new(spec: &'a mut Spec, amount: f64, cause: Option<EventId>) -> Self {
        Self { spec, amount, cause, trail: Reactions::default(), is_timed: false }
    }

    fn is_refused(&self) -> bool {
        self.is_timed && Micros::from_seconds(self.amount) == Micros::ZERO
    }
}

impl Engine<'_> {
    /// The latest effects of a deed's source and target as it begins, if either may answer its `occasions`. One that comes later
    /// does not answer the deed, so a sleep that a hit applies is not broken by that hit.
    #[inline]
    pub(crate) fn witnesses(&self, frame: &Frame, occasions: [Occasions; 2]) -> Option<Witnesses> {
        let latest = |actor: ActorId| self.view.actors.get(actor).map_or(0, |state| state.effects.counter);
        (self.may_answer(frame.source, occasions[0]) || self.may_answer(frame.target, occasions[1]))
            .then(|| [frame.source, frame.target].map(latest))
    }

    /// This is all that reactions cost on an actor that has none.
    #[inline]
    pub(crate) fn may_answer(&self, actor: ActorId, occasions: Occasions) -> bool {
        self.view.actors.get(actor).is_some_and(|state| state.effects.may_answer(occasions))
    }

    /// Runs the holder's reactions that `hears` picks, given the serial of their effect. Those that come meanwhile are left.
    #[inline]
    pub(crate) fn react(
        &mut self,
        parties: (ActorId, Option<ActorId>),
        occasions: Occasions,
        happening: &mut Happening<'_>,
        hears: impl Fn(OccasionDef, u64, &Spec) -> bool,
    ) {
        if self.may_answer(parties.0, occasions) {
            self.run_reactions(parties, occasions, happening, hears);
        }
    }

    #[inline(never)]
    fn run_reactions(
        &mut self,
        (holder, other): (ActorId, Option<ActorId>),
        occasions: Occasions,
        happening: &mut Happening<'_>,
        hears: impl Fn(OccasionDef, u64, &Spec) -> bool,
    ) {
        let Some(state) = self.view.actors.get(holder).filter(|_| self.work.may_change(holder)) else {
            return;
        };
        let (library, start) = (self.library, self.work.heard.len());
        let reactions_of =
            |effect: EffectId| library.effect(effect).map_or(&[][..], |effect| &effect.reactions);
        for active in state.effects.reactors(occasions).filter(|active| active.is_on) {
            self.work.memory.effort += 1;
            let (serial, ends) = (active.serial, active.timer.last_end());
            for (place, reaction) in reactions_of(active.spec.effect).iter().enumerate() {
                if hears(reaction.on, serial, happening.spec) {
                    self.work.heard.push(Heard { order: reaction.order, ends, serial, place });
                }
            }
        }
        // One that never ends comes last.
        let tie_break = |heard: &Heard| (heard.ends.is_none(), heard.ends, heard.serial, heard.place);
        self.work.heard[start..]
            .sort_unstable_by(|a, b| a.order.total_cmp(&b.order).then(tie_break(a).cmp(&tie_break(b))));
        for turn in start..self.work.heard.len() {
            let Heard { serial, place, .. } = self.work.heard[turn];
            self.take_turn((EffectHandle { actor: holder, serial }, place), other, happening);
        }
        self.work.heard.truncate(start);
    }

    pub(crate) fn resume_reaction(
        &mut self,
        reaction: ReactionId,
        other: Option<ActorId>,
        spec: &mut Spec,
        amount: f64,
        cause: Option<EventId>,
    ) {
        self.take_turn(reaction, other, &mut Happening::new(spec, amount, cause));
    }

    fn take_turn(
        &mut self,
        id: ReactionId,
        other: Option<ActorId>,
        happening: &mut Happening<'_>,
    ) -> Option<()> {
        let ((handle, place), now) = (id, self.view.now());
        let active = self.active(handle)?;
        let reaction = &self.library.effect(active.spec.effect)?.reactions[place];
        if !reaction.can_alter && self.work.backlog.must_wait(Patience::Link) {
            self.postpone_reaction(id, other, happening);
            return None;
        }
        let mut rests = active.upkeep.resting.iter();
        if active.is_on
            && !happening.is_refused()
            && !rests.any(|(resting, until)| *resting as usize == place && now < *until)
            && !self.work.reacting.contains(&id)
            && !self.work.backlog.is_inside(id)
        {
            self.work.reacting.push(id);
            self.run_reaction(handle, (place, reaction), other, happening);
            self.work.reacting.pop();
        }
        Some(())
    }

    #[cold]
    fn postpone_reaction(&mut self, reaction: ReactionId, other: Option<ActorId>, happening: &Happening<'_>) {
        let Happening { amount, cause, .. } = *happening;
        self.postpone(Job::React { reaction, other, spec: happening.spec.clone(), amount, cause });
    }

    fn run_reaction(
        &mut self,
        handle: EffectHandle,
        (place, reaction): (usize, &ReactionDef),
        other: Option<ActorId>,
        happening: &mut Happening<'_>,
    ) {
        self.work.memory.effort += REACTION_EFFORT;
        let Some((mut spec, frame)) = self.detach(handle) else { return };
        let seen = happening.spec.context();
        if spec.context().fields() != seen.fields() {
            spec.extras.own_context = Some(seen.with_fields(spec.context().fields()));
        }
        spec.set_context(seen);
        let tags = &mut self.work.memory.happened_tags;
        let start = tags.len();
        tags.extend(happening.spec.own_tags(self.library));
        let happened = Some((start as u32, tags.len() as u32));
        let (is_awaited, cause) = (reaction.can_alter, happening.cause);
        let frame = Frame { other, happened, is_awaited, spec_is_kept: false, cause, ..frame };
        let (effect, amount) = (spec.effect, happening.amount);
        let left = self.nested(Nesting::Answer, effect, &frame, |engine| {
            engine.readiness(reaction, &spec, &frame, amount).map(|rest| {
                let until = engine.view.now() + rest;
                if let Some(active) = engine.active_mut(handle).filter(|_| rest > Micros::ZERO) {
                    active.upkeep.resting.retain(|(resting, _)| *resting as usize != place);
                    active.upkeep.resting.push((place as u32, until));
                }
                let event = || EventKind::Reacted { effect, handle, other, amount };
                let cause = Some(engine.emit(Interest::EFFECTS, handle.actor, frame.cause, event));
                engine
                    .run_steps(&reaction.steps, &mut spec, &Frame { cause, ..frame }, &[amount])
                    .unwrap_or(amount)
            })
        });
        if let Some(left) = left.flatten().filter(|_| reaction.can_alter) {
            happening.spec.set_context(&spec.extras.context);
            if left != amount && left.is_finite() {
                happening.amount = left;
                if happening.is_timed || !self.events.keeps(Interest::EXECUTIONS) {
                    happening.trail.0.clear();
                }
                happening.trail.0.push((effect, left));
            } else if left != amount {
                self.warn(handle.actor, frame.cause, Warning::BadAmount { effect });
            }
        }
        self.work.memory.happened_tags.truncate(start);
    }

    /// How long it rests if it runs now; `None` if its `when` does not hold, or its cooldown is not finite.
    fn readiness(
        &mut self,
        reaction: &ReactionDef,
        spec: &Spec,
        frame: &Frame,
        amount: f64,
    ) -> Option<Micros> {
        if reaction.cooldown.is_none() {
            let Some(when) = &reaction.when else { return Some(Micros::ZERO) };
            let locals = self.work.memory.locals.len();
            self.work.memory.locals.push(amount);
            let value = self.glance(when, spec, &Frame { locals, ..*frame });
            self.work.memory.locals.truncate(locals);
            if let Some(value) = value {
                return (value != 0.0).then_some(Micros::ZERO);
            }
        }
        self.evaluate(frame.source, frame.cause, |evaluator| {
            let locals = evaluator.memory.locals.len();
            evaluator.memory.locals.push(amount);
            let scope = Scope::new(spec, &Frame { locals, ..*frame });
            let holds = reaction.when.as_ref().is_none_or(|when| evaluator.truth(when, &scope));
            let rest = match &reaction.cooldown {
                _ if !holds => None,
                Some(seconds) => evaluator.finite(seconds, &scope),
                None => Some(0.0),
            };
            evaluator.memory.locals.truncate(locals);
            rest.map(Micros::from_seconds)
        })
    }

    /// The source's reactions of one kind, then the target's of the other.
    #[inline(always)]
    pub(crate) fn react_to_change(
        &mut self,
        frame: &Frame,
        witnesses: Witnesses,
        kinds: [OccasionDef; 2],
        happening: &mut Happening<'_>,
    ) {
        let [outward, inward] = frame.both_ways();
        if !(frame.is_passed_on && matches!(kinds[0], OccasionDef::Outgoing(_))) {
            self.react_to_kind(outward, kinds[0], witnesses[0], happening);
        }
        self.react_to_kind(inward, kinds[1], witnesses[1], happening);
    }

    #[inline]
    fn react_to_kind(
        &mut self,
        parties: (ActorId, Option<ActorId>),
        kind: OccasionDef,
        latest: u64,
        happening: &mut Happening<'_>,
    ) {
        self.react(parties, Occasions::of(kind), happening, |on, serial, _| on == kind && serial <= latest);
    }

    /// The same for an application. An effect does not answer the one that has just landed or joined it.
    fn react_to_effect(
        &mut self,
        frame: &Frame,
        witnesses: Witnesses,
        is_done: bool,
        happening: &mut Happening<'_>,
    ) {
        let library = self.library;
        for ((is_source, parties), latest) in [true, false].into_iter().zip(frame.both_ways()).zip(witnesses)
        {
            self.react(parties, Occasions::APPLICATIONS, happening, |on, serial, spec| {
                let tag: TagId = match (on, is_done, is_source) {
                    (OccasionDef::Applying(tag), false, true)
                    | (OccasionDef::Receiving(tag), false, false)
                    | (OccasionDef::Applied(tag), true, true)
                    | (OccasionDef::Received(tag), true, false) => tag,
                    _ => return false,
                };
                serial <= latest
                    && frame.handle != Some(EffectHandle { actor: parties.0, serial })
                    && spec.matches(library, tag)
            });
        }
    }

    /// Lets reactions change how long an admitted application lasts.
    pub(super) fn before_arrival(
        &mut self,
        definition: &EffectDef,
        spec: &mut Spec,
        frame: &mut Frame,
        terms: &mut Terms,
        witnesses: Witnesses,
    ) -> Result<(), Refusal> {
        let held = self.stack_state(definition, spec, frame);
        // An instant effect has no time to change.
        let is_timed = !definition.is_instant();
        let mut happening = Happening { is_timed, ..Happening::new(spec, frame.duration, frame.cause) };
        self.react_to_effect(frame, witnesses, false, &mut happening);
        let is_refused = happening.is_refused();
        let last_change = happening.trail.last().copied().filter(|_| is_timed);
        if let Some((by, _)) = last_change.filter(|_| is_refused) {
            return Err(Refusal::Resisted(by));
        }
        if self.stack_state(definition, spec, frame) != held {
            self.restack(definition, spec, frame, terms);
        }
        if let Some((_, seconds)) = last_change {
            let duration = Micros::from_seconds(seconds);
            (terms.duration, frame.duration) = (Some(duration), duration.seconds());
        }
        Ok(())
    }

    pub(super) fn after_arrival(&mut self, spec: &mut Spec, frame: &Frame, witnesses: Witnesses) {
        let stacks = f64::from(spec.extras.stacks);
        self.react_to_effect(frame, witnesses, true, &mut Happening::new(spec, stacks, frame.cause));
    }

    /// `guard` is the active effect whose immunity refused `spec`.
    pub(super) fn react_to_block(&mut self, guard: EffectHandle, spec: &mut Spec, cause: Option<EventId>) {
        let (parties, stacks) = ((guard.actor, Some(spec.source)), f64::from(spec.extras.stacks));
        self.react(parties, Occasions::BLOCKS, &mut Happening::new(spec, stacks, cause), |on, serial, _| {
            (on, serial) == (OccasionDef::Blocked, guard.serial)
        });
    }
}

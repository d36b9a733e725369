//! Active effects answering what happens to their holder.

use crate::EffectId;
use crate::eval::{Frame, Scope};
use crate::library::{ReactionDef, ReactionTrigger, TriggerMask};
use crate::sim::backlog::{Job, Patience};
use crate::sim::budget::Nesting;
use crate::sim::engine::Engine;
use crate::{ActorId, EffectHandle, EventId, EventKind, Interest, Micros, Reactions, Spec, Warning};

/// Readying a reaction takes about as long as so many steps, even if the budget then stops it.
const REACTION_FUEL: u64 = 8;

/// An active effect, and a place among its reactions.
pub(crate) type ReactionId = (EffectHandle, usize);

/// Something that reactions can answer.
pub(crate) struct Stimulus<'a> {
    /// Gives `effect` and `context`. A reaction that comes before a change or an application can change the context.
    pub spec: &'a mut Spec,
    pub amount: f64,
    pub cause: Option<EventId>,
    /// The reactions that changed the amount, each with what it left. Only the last, unless an event will tell of them.
    pub changed_by: Reactions,
    /// Whether the amount is a duration, so that leaving none refuses the application.
    pub is_timed: bool,
    /// The effect whose `Refuse` step has run.
    pub refused_by: Option<EffectId>,
}

impl<'a> Stimulus<'a> {
    #[inline]
    pub fn new(spec: &'a mut Spec, amount: f64, cause: Option<EventId>) -> Self {
        Self { spec, amount, cause, changed_by: Reactions::default(), is_timed: false, refused_by: None }
    }

    #[inline]
    pub fn is_refused(&self) -> bool {
        self.refused_by.is_some() || self.is_timed && Micros::from_seconds(self.amount) == Micros::ZERO
    }
}

/// The reactions of one call.
#[derive(Default)]
pub(crate) struct Reactor {
    /// Those that wait for their turn, the innermost last.
    queued: Vec<QueuedReaction>,
    /// Those that are on the stack.
    pub running: Vec<ReactionId>,
}

#[derive(Clone, Copy)]
struct QueuedReaction {
    order: f64,
    left: Option<Micros>,
    serial: u64,
    place: usize,
}

impl Reactor {
    /// Puts those from `start` on in their order. One that never ends comes last among equals.
    fn sort_from(&mut self, start: usize) {
        let tie_break = |own: &QueuedReaction| (own.left.is_none(), own.left, own.serial, own.place);
        self.queued[start..]
            .sort_unstable_by(|a, b| a.order.total_cmp(&b.order).then(tie_break(a).cmp(&tie_break(b))));
    }
}

impl Engine<'_> {
    /// Runs the holder's reactions that `hears` picks, given the serial of their effect. Those that come meanwhile are left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn react(
        &mut self,
        holder: ActorId,
        other: Option<ActorId>,
        triggers: TriggerMask,
        stimulus: &mut Stimulus<'_>,
        hears: impl Fn(ReactionTrigger, u64, &Spec) -> bool,
    ) {
        if self.world.view.actors.get(holder).is_some_and(|state| state.effects.may_answer(triggers)) {
            self.find_and_run_reactions(holder, other, triggers, stimulus, &hears);
        }
    }

    #[inline(never)]
    fn find_and_run_reactions(
        &mut self,
        holder: ActorId,
        other: Option<ActorId>,
        triggers: TriggerMask,
        stimulus: &mut Stimulus<'_>,
        hears: &dyn Fn(ReactionTrigger, u64, &Spec) -> bool,
    ) {
        let Some(state) = self.world.view.changeable(holder) else { return };
        let queued = &mut self.call.reactions.queued;
        let start = queued.len();
        for active in state.effects.answering(triggers) {
            let Some(definition) = self.library.effect(active.spec.effect) else { continue };
            self.world.memory.fuel += 1;
            for (place, reaction) in definition.reactions.iter().enumerate() {
                if hears(reaction.on, active.serial, stimulus.spec) {
                    queued.push(QueuedReaction {
                        order: reaction.order,
                        left: active.remaining(self.world.view),
                        serial: active.serial,
                        place,
                    });
                }
            }
        }
        self.run_queued(start, holder, other, stimulus);
    }

    fn run_queued(
        &mut self,
        start: usize,
        holder: ActorId,
        other: Option<ActorId>,
        stimulus: &mut Stimulus<'_>,
    ) {
        let end = self.call.reactions.queued.len();
        if end > start + 1 {
            self.call.reactions.sort_from(start);
        }
        for turn in start..end {
            let QueuedReaction { serial, place, .. } = self.call.reactions.queued[turn];
            self.take_turn((EffectHandle { actor: holder, serial }, place), other, stimulus);
        }
        self.call.reactions.queued.truncate(start);
    }

    pub(crate) fn take_turn(&mut self, id: ReactionId, other: Option<ActorId>, stimulus: &mut Stimulus<'_>) {
        let (handle, place) = id;
        let Some(active) = self.world.view.active(handle) else { return };
        let now = active.now(self.world.view);
        let Some(definition) = self.library.effect(active.spec.effect) else { return };
        let reaction = &definition.reactions[place];
        if !reaction.can_alter && self.must_wait(Patience::Link) {
            return self.postpone_reaction(id, other, stimulus);
        }
        let is_cooling = active
            .upkeep
            .reaction_cooldowns
            .iter()
            .any(|(own, until)| *own as usize == place && now < *until);
        let is_inside_itself = self.call.reactions.running.contains(&id) || self.call.backlog.is_inside(id);
        if !active.is_on || is_cooling || is_inside_itself || stimulus.is_refused() {
            return;
        }
        let mut spec = active.spec.clone();
        let tags = &mut self.world.memory.trigger_tags;
        let first_tag = tags.len();
        for tag in stimulus.spec.own_tags(self.library) {
            tags.push(tag);
        }
        let mut frame = Frame {
            other,
            trigger_tags: Some((first_tag as u32, tags.len() as u32)),
            is_awaited: reaction.can_alter,
            spec_is_kept: false,
            cause: stimulus.cause,
            ..Frame::of_active(handle.actor, active, now)
        };
        self.call.reactions.running.push(id);
        self.run_reaction(id, reaction, &mut spec, &mut frame, stimulus);
        self.call.reactions.running.pop();
        self.world.memory.trigger_tags.truncate(first_tag);
    }

    #[cold]
    fn postpone_reaction(&mut self, reaction: ReactionId, other: Option<ActorId>, stimulus: &Stimulus<'_>) {
        let Stimulus { amount, cause, .. } = *stimulus;
        self.postpone(Job::React { reaction, other, spec: stimulus.spec.clone(), amount, cause });
    }

    /// `spec` is a copy of that of the reaction's effect.
    #[inline]
    fn run_reaction(
        &mut self,
        id: ReactionId,
        reaction: &ReactionDef,
        spec: &mut Spec,
        frame: &mut Frame,
        stimulus: &mut Stimulus<'_>,
    ) {
        let (handle, _) = id;
        let Stimulus { amount, cause, .. } = *stimulus;
        let effect = spec.effect;
        self.world.memory.fuel += REACTION_FUEL;
        let seen = &stimulus.spec.context;
        if !spec.context.has_fields_of(seen) {
            spec.extras.own_context = Some(seen.with_fields(spec.context.fields()));
        }
        spec.context = seen.clone();
        if reaction.reapplies {
            spec.extras.answered = Some(stimulus.spec.clone());
        }
        let left = self.nested(Nesting::Answer, effect, handle.actor, cause, |engine| {
            let cooldown = engine.readiness(reaction, spec, frame, amount)?;
            if cooldown > Micros::ZERO {
                engine.start_reaction_cooldown(id, cooldown);
            }
            let reacted = || EventKind::Reacted { effect, handle, other: frame.other, amount };
            frame.cause = Some(engine.world.emit(Interest::EFFECTS, handle.actor, cause, reacted));
            Some(engine.run_steps(&reaction.steps, spec, frame, amount))
        });
        let Some(left) = left.flatten() else { return };
        if !reaction.can_alter {
            return;
        }
        stimulus.spec.context = std::mem::take(&mut spec.context);
        if spec.extras.refuses {
            stimulus.refused_by = Some(effect);
        }
        if left == amount {
            return;
        }
        if !left.is_finite() {
            return self.world.warn(handle.actor, cause, Warning::BadAmount { effect });
        }
        stimulus.amount = left;
        if stimulus.is_timed || !self.world.events.keeps(Interest::EXECUTIONS) {
            stimulus.changed_by.0.clear();
        }
        stimulus.changed_by.0.push((effect, left));
    }

    /// Its cooldown if it runs now; `None` if its `when` does not hold, or its cooldown is not finite.
    #[inline]
    fn readiness(
        &mut self,
        reaction: &ReactionDef,
        spec: &Spec,
        frame: &mut Frame,
        amount: f64,
    ) -> Option<Micros> {
        if reaction.when.is_none() && reaction.cooldown.is_none() {
            return Some(Micros::ZERO);
        }
        frame.locals = self.world.memory.locals.len();
        self.world.memory.locals.push(amount);
        let seconds = self.world.evaluate(frame.source, frame.cause, |evaluator| {
            let scope = Scope::new(spec, frame);
            if reaction.when.as_ref().is_some_and(|when| !evaluator.truth(when, &scope)) {
                return None;
            }
            reaction.cooldown.as_ref().map_or(Some(0.0), |seconds| evaluator.finite(seconds, &scope))
        });
        self.world.memory.locals.truncate(frame.locals);
        seconds.map(Micros::from_seconds)
    }

    fn start_reaction_cooldown(&mut self, (handle, place): ReactionId, length: Micros) {
        if let Some(until) = self.world.view.active(handle).map(|active| active.now(self.world.view) + length)
            && let Some(active) = self.world.view.active_mut(handle)
        {
            let cooldowns = &mut active.upkeep.reaction_cooldowns;
            cooldowns.retain(|(own, _)| *own as usize != place);
            cooldowns.push((place as u32, until));
        }
    }
}

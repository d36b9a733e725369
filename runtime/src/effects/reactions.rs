//! Active effects answering what happens to their holder.

use smallvec::SmallVec;

use super::admit::Terms;
use super::{Refusal, Spec};
use crate::formula::{Frame, Scope};
use crate::library::{EffectDef, OccasionDef, ReactionDef};
use crate::world::{Engine, Nesting};
use crate::{
    ActorId, AttributeId, EffectHandle, EffectId, EventId, EventKind, Interest, Micros, TagId, Warning,
};

/// Something that reactions can answer.
pub(crate) struct Happening<'a> {
    /// Gives `effect` and `context`. A reaction that comes before the deed can change the context.
    pub spec: &'a mut Spec,
    pub amount: f64,
    pub cause: Option<EventId>,
    /// The reactions that changed the amount, each with what it left.
    pub trail: SmallVec<[(EffectId, f64); 4]>,
}

impl<'a> Happening<'a> {
    pub fn new(spec: &'a mut Spec, amount: f64, cause: Option<EventId>) -> Self {
        Self { spec, amount, cause, trail: SmallVec::new() }
    }
}

impl Engine<'_> {
    /// This is all that reactions cost on an actor that has none.
    pub(crate) fn has_reactions(&self, actor: ActorId) -> bool {
        self.view.actors.get(actor).is_some_and(|state| state.effects.has_reactors())
    }

    /// Runs the holder's reactions that `hears` picks, given the serial of their effect. Those that come meanwhile are left.
    pub(crate) fn react(
        &mut self,
        (holder, other): (ActorId, Option<ActorId>),
        happening: &mut Happening<'_>,
        hears: impl Fn(OccasionDef, u64, &Spec) -> bool,
    ) {
        let Some(state) = self.view.actors.get(holder).filter(|_| self.work.may_change(holder)) else {
            return;
        };
        let mut chosen: SmallVec<[(&ReactionDef, Option<Micros>, u64, usize); 8]> = SmallVec::new();
        for active in state.effects.reactors().filter(|active| active.is_on) {
            self.work.memory.effort += 1;
            let reactions =
                self.library.effect(active.spec.effect).into_iter().flat_map(|effect| &effect.reactions);
            let heard = reactions
                .enumerate()
                .filter(|(_, reaction)| hears(reaction.on, active.serial, happening.spec));
            chosen.extend(
                heard.map(|(place, reaction)| (reaction, active.timer.last_end(), active.serial, place)),
            );
        }
        // Stable, so that equals stay oldest first. One that never ends comes last.
        chosen.sort_by(|a, b| {
            a.0.order.total_cmp(&b.0.order).then((a.1.is_none(), a.1).cmp(&(b.1.is_none(), b.1)))
        });
        for (reaction, _, serial, place) in chosen {
            let handle = EffectHandle { actor: holder, serial };
            if self.active(handle).is_some_and(|active| active.is_on)
                && !self.work.reacting.contains(&(handle, place))
            {
                self.work.reacting.push((handle, place));
                self.run_reaction(handle, reaction, other, happening);
                self.work.reacting.pop();
            }
        }
    }

    fn run_reaction(
        &mut self,
        handle: EffectHandle,
        reaction: &ReactionDef,
        other: Option<ActorId>,
        happening: &mut Happening<'_>,
    ) {
        let Some((mut spec, frame)) = self.detach(handle) else { return };
        spec.context.clone_from(&happening.spec.context);
        let tags = &mut self.work.memory.happened_tags;
        let start = tags.len();
        tags.extend(happening.spec.own_tags(self.library));
        let happened = Some((start as u32, tags.len() as u32));
        let frame = Frame { other, happened, spec_is_kept: false, cause: happening.cause, ..frame };
        let (effect, amount) = (spec.effect, happening.amount);
        let left = self.nested(Nesting::Deferred, effect, &frame, |engine| {
            engine.passes_when(reaction, &spec, &frame, amount).then(|| {
                let event = || EventKind::Reacted { effect, handle, other, amount };
                let cause = Some(engine.emit(Interest::EFFECTS, handle.actor, frame.cause, event));
                engine
                    .run_steps(&reaction.steps, &mut spec, &Frame { cause, ..frame }, &[amount])
                    .unwrap_or(amount)
            })
        });
        if let Some(left) = left.flatten().filter(|_| reaction.can_alter) {
            happening.spec.context.clone_from(&spec.context);
            if left != amount && left.is_finite() {
                happening.amount = left;
                happening.trail.push((effect, left));
            } else if left != amount {
                self.warn(handle.actor, frame.cause, Warning::BadAmount { effect });
            }
        }
        self.work.memory.happened_tags.truncate(start);
        self.work.spares.recycle(spec);
    }

    fn passes_when(&mut self, reaction: &ReactionDef, spec: &Spec, frame: &Frame, amount: f64) -> bool {
        let Some(when) = &reaction.when else { return true };
        self.evaluate(frame.source, frame.cause, |evaluator| {
            let locals = evaluator.memory.locals.len();
            evaluator.memory.locals.push(amount);
            let holds = evaluator.truth(when, &Scope::new(spec, &Frame { locals, ..*frame }));
            evaluator.memory.locals.truncate(locals);
            holds
        })
    }

    /// The source's reactions of one kind, then the target's of the other.
    pub(crate) fn react_to_change(
        &mut self,
        frame: &Frame,
        attribute: AttributeId,
        kinds: [fn(AttributeId) -> OccasionDef; 2],
        happening: &mut Happening<'_>,
    ) {
        for (kind, parties) in kinds.into_iter().zip(frame.both_ways()) {
            self.react(parties, happening, |on, _, _| on == kind(attribute));
        }
    }

    /// The same for an application. An effect does not answer its own arrival.
    fn react_to_effect(&mut self, frame: &Frame, is_done: bool, happening: &mut Happening<'_>) {
        let library = self.library;
        for (is_source, parties) in [true, false].into_iter().zip(frame.both_ways()) {
            self.react(parties, happening, |on, serial, spec| {
                let tag: TagId = match (on, is_done, is_source) {
                    (OccasionDef::Applying(tag), false, true)
                    | (OccasionDef::Receiving(tag), false, false)
                    | (OccasionDef::Applied(tag), true, true)
                    | (OccasionDef::Received(tag), true, false) => tag,
                    _ => return false,
                };
                frame.handle != Some(EffectHandle { actor: parties.0, serial }) && spec.matches(library, tag)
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
    ) -> Result<(), Refusal> {
        if !self.has_reactions(frame.source) && !self.has_reactions(frame.target) {
            return Ok(());
        }
        let mut happening = Happening::new(spec, frame.duration, frame.cause);
        self.react_to_effect(frame, false, &mut happening);
        if let Some((by, seconds)) = happening.trail.into_iter().next_back() {
            let duration = Some(Micros::from_seconds(seconds)).filter(|duration| *duration > Micros::ZERO);
            // An instant effect has no time to change.
            if !definition.is_instant() {
                terms.duration = Some(duration.ok_or(Refusal::Resisted(by))?);
                frame.duration = terms.duration.map_or(0.0, Micros::seconds);
            }
        }
        self.restack(definition, spec, frame, terms);
        Ok(())
    }

    pub(super) fn after_arrival(&mut self, spec: &mut Spec, frame: &Frame) {
        if self.has_reactions(frame.source) || self.has_reactions(frame.target) {
            let stacks = f64::from(spec.stacks);
            self.react_to_effect(frame, true, &mut Happening::new(spec, stacks, frame.cause));
        }
    }

    /// `guard` is the active effect whose immunity refused `spec`.
    pub(super) fn react_to_block(&mut self, guard: EffectHandle, spec: &mut Spec, cause: Option<EventId>) {
        let (parties, stacks) = ((guard.actor, Some(spec.source)), f64::from(spec.stacks));
        self.react(parties, &mut Happening::new(spec, stacks, cause), |on, serial, _| {
            (on, serial) == (OccasionDef::Blocked, guard.serial)
        });
    }
}

//! The nodes that act at once.

use gasworks_schemas::assets::Node;

use super::filter::Choice;
use super::flow::{At, Pending};
use super::notices::Sender;
use super::state::Loan;
use crate::cues::{CueCall, Holder};
use crate::effects::Selection;
use crate::formula::Frame;
use crate::tags::TagCounts;
use crate::tags::TagFilter;
use crate::world::Engine;
use crate::{
    ActorId, CuePhase, EffectHandle, EffectId, EventId, Handles, Payload, PinValue, Refusal, Spec, Targets,
};

/// An `ApplyEffect` or `ApplySpec` on its way through its targets.
pub(crate) struct Applying {
    wired: Option<Spec>,
    until_ended: bool,
    /// The next last.
    targets: Targets,
    handles: Handles,
    cause: Option<EventId>,
}

impl Engine<'_> {
    /// Gives the pin to leave by. With `None`, the node was skipped, for a formula that failed or a missing value.
    pub(super) fn act(&mut self, at: At<'_>, written: &Node) -> Option<&'static str> {
        let paid = |is_paid: bool| if is_paid { "committed" } else { "failed" };
        match written {
            Node::Commit { .. } => return self.commit(at, true, true).map(paid),
            Node::CommitCost { .. } => return self.commit(at, true, false).map(paid),
            Node::CommitCooldown { .. } => return self.commit(at, false, true).map(paid),
            Node::ActivateAbility { .. } => {
                let (payload, item) =
                    (Payload::at(self.actors_in(at, "targets")), self.instance(at.handle)?.slot.item);
                let started = self.activate_any(
                    at.handle.actor,
                    &self.chosen_slots(at.handle.actor, &Choice::of_node(at.node), item),
                    &payload,
                    at.cause,
                );
                self.work.node_waits |= self.view.is_client && started == Err(crate::Denial::Role);
                return Some(if started.is_ok() { "activated" } else { "failed" });
            }
            Node::MakeSpec { .. } => {
                let spec = self.spec_of_node(at, at.node.effect?, None);
                self.put(at, "spec", || PinValue::Spec(spec));
            }
            Node::SetCaller { .. } => {
                let mut spec = self.spec_in(at);
                if let (Some(spec), Some(tag), Some(value)) =
                    (&mut spec, self.tag_in(at, "tag"), self.number_in(at, "value"))
                {
                    spec.set_caller(tag, value);
                }
                self.put(at, "spec", || PinValue::Spec(spec));
            }
            Node::RemoveEffect { own, .. } => self.remove_from_node(at, *own)?,
            Node::FilterTargets { .. } => {
                let candidates = self.actors_in(at, "targets");
                let kept = match self.optional_in(at, "most", None) {
                    Some(most) => self.sift(at, candidates, most.map(|most| most as u32)),
                    None => Targets::default(),
                };
                self.put_found(at, kept);
            }
            Node::JumpToSection { section, queued, .. } => {
                self.jump(at.handle.actor, at.node.montage?, section, *queued)?
            }
            Node::LaunchProjectile { .. } => self.launch(at)?,
            _ => self.for_targets(at, |engine, target| engine.act_on(at, written, target)),
        }
        Some("then")
    }

    pub(super) fn begin_applying(&mut self, at: At<'_>, until_ended: bool) {
        let (wired, mut targets) = (self.spec_in(at), self.actors_in(at, "targets"));
        targets.actors.reverse();
        let (handles, cause) = (Handles::default(), at.cause);
        self.apply_to_targets(at, Applying { wired, until_ended, targets, handles, cause });
    }

    /// One target is finished, with all that it sets off, before the next is begun.
    pub(super) fn apply_to_targets(&mut self, at: At<'_>, mut rest: Applying) {
        let at = At { cause: rest.cause, ..at };
        while let Some(target) = rest.targets.actors.pop() {
            if self.may_act_on(at, target) {
                let spec =
                    rest.wired.clone().or_else(|| self.spec_of_node(at, at.node.effect?, Some(target)));
                rest.handles
                    .0
                    .extend(spec.and_then(|spec| self.apply_from_node(at, spec, target, rest.until_ended)));
            }
            if self.work.backlog.is_unwinding() && !rest.targets.actors.is_empty() {
                return self.work.flow.push(Pending::Applying(at.id.index, Box::new(rest)));
            }
        }
        self.put(at, "handle", || PinValue::Handle(rest.handles));
        self.leave(at, "then");
    }

    /// Each target counts as work. There are no more once the instance has ended.
    fn may_act_on(&mut self, at: At<'_>, target: ActorId) -> bool {
        let frame = Frame { cause: at.cause, ..Frame::new(at.handle.actor, target) };
        self.may_change(target) && self.instance(at.handle).is_some() && self.spend(&frame)
    }

    fn for_targets(&mut self, at: At<'_>, mut each: impl FnMut(&mut Self, ActorId) -> Option<()>) {
        for target in self.actors_in(at, "targets").actors {
            if self.may_act_on(at, target) {
                each(self, target);
            }
        }
    }

    fn act_on(&mut self, at: At<'_>, written: &Node, target: ActorId) -> Option<()> {
        let (handle, cause, library) = (at.handle, at.cause, self.library);
        match written {
            Node::AddTag { until_ended, .. } => {
                let tag = self.tag_in(at, "tag")?;
                if *until_ended {
                    self.lend(handle, Loan::Tag(target, tag), 1, cause);
                }
                self.change_loose_tag(target, tag, cause, TagCounts::add_loose);
            }
            Node::RemoveTag { .. } => {
                let tag = self.tag_in(at, "tag")?;
                self.forgive(handle, Loan::Tag(target, tag), 1);
                self.change_loose_tag(target, tag, cause, TagCounts::remove_loose);
            }
            Node::SendEvent { .. } => {
                let (tag, magnitude) =
                    (self.tag_in(at, "event")?, self.number_for(at, "magnitude", Some(target))?);
                let payload = Payload::at(self.actors_in(at, "about"))
                    .with_instigator(handle.actor)
                    .with_magnitude(magnitude);
                let context = self.instance(handle)?.spec.extras.context.clone();
                self.send_event_from(Sender::Ability, target, tag, payload.with_context(context), cause);
            }
            Node::PlayCue { .. } | Node::AddCue { .. } => {
                let (tag, magnitude) =
                    (self.tag_in(at, "cue")?, self.number_for(at, "magnitude", Some(target))?);
                let spec = self.instance(handle)?.spec.clone();
                let call = CueCall::new(tag, &spec, &Frame { cause, ..Frame::new(handle.actor, target) })
                    .with_magnitude(magnitude);
                if matches!(written, Node::PlayCue { .. }) {
                    self.send_cue(&call, CuePhase::Executed);
                } else {
                    // An instance holds a cue once, however often it adds it.
                    if self.forgive(handle, Loan::Cue(target, tag), 1) == 0 {
                        self.add_cue(&call, Holder::Ability(handle));
                    }
                    self.lend(handle, Loan::Cue(target, tag), 1, cause);
                }
            }
            Node::RemoveCue { .. } => {
                let loan = Loan::Cue(target, self.tag_in(at, "cue")?);
                if self.forgive(handle, loan, 1) > 0 {
                    self.take_back(handle, loan, 1, cause);
                }
            }
            Node::CancelAbility { .. } => {
                let choice = Choice::of_node(at.node);
                self.cancel_where(target, cause, |other| {
                    (target, other.serial) != (handle.actor, handle.serial)
                        && choice.matches(other.slot, library)
                });
            }
            Node::ChangeCooldown { change, .. } => {
                let (mut choice, slot) = (Choice::of_node(at.node), self.instance(handle)?.slot);
                if choice.ability.is_none() && choice.tags.any.is_empty() {
                    (choice.ability, choice.item) = (Some(slot.ability), slot.item);
                }
                let amount = self.number_for(at, "amount", Some(target))?;
                self.check_speed((*change, amount), library.effect_for(slot.ability), target, cause);
                self.change_cooldowns(target, &choice, (*change, amount), cause);
            }
            _ => {}
        }
        Some(())
    }

    /// A spec with whichever of `level`, `stacks` and `duration` the node has.
    pub(super) fn spec_of_node(
        &mut self,
        at: At<'_>,
        effect: EffectId,
        target: Option<ActorId>,
    ) -> Option<Spec> {
        let level = self.optional_in(at, "level", target)?;
        let stacks = Some(self.optional_in(at, "stacks", target)?.unwrap_or(1.0) as u32)
            .filter(|stacks| *stacks > 0)?;
        let duration = self.optional_in(at, "duration", target)?;
        let mut spec = self.make_spec(effect, at.handle.actor);
        let own = &self.instance(at.handle)?.spec;
        (spec.level, spec.extras.stacks, spec.extras.duration) =
            (level.unwrap_or(own.level), stacks, duration);
        spec.set_context(own.context());
        Some(spec)
    }

    fn apply_from_node(
        &mut self,
        at: At<'_>,
        spec: Spec,
        target: ActorId,
        until_ended: bool,
    ) -> Option<EffectHandle> {
        if !until_ended {
            return self.apply(spec, target, at.cause).ok()?;
        }
        let (copies, asked) =
            (self.view.actors.get(target)?.effects.copies_of(spec.effect), spec.extras.stacks);
        let before: smallvec::SmallVec<[(u64, u32, bool); 4]> =
            copies.map(|copy| (copy.serial, copy.stacks, copy.upkeep.spare_stacks.is_some())).collect();
        self.work.memory.effort += before.len() as u64 / 4;
        let can_stack =
            self.library.effect(spec.effect).is_some_and(|definition| definition.stacking.is_some());
        let (effect, source) = (spec.effect, spec.source);
        let applied = self.apply(spec, target, at.cause);
        if applied == Err(Refusal::Overflow) {
            // The stack is full and denies more, but must stay for as long as this ability would have given it.
            let (handle, active) = self.stack_of(effect, source, target)?;
            active.upkeep.spare_stacks = Some(active.upkeep.spare_stacks.unwrap_or(0).saturating_add(asked));
            self.lend(at.handle, Loan::Stacks(handle), asked, at.cause);
            return None;
        }
        let handle = applied.ok()??;
        let (_, held, was_lent) =
            before.into_iter().find(|(serial, ..)| *serial == handle.serial).unwrap_or_default();
        // From its first loan on, each join keeps this count.
        if let Some(active) = self.active_mut(handle)
            && !was_lent
            && can_stack
        {
            active.upkeep.spare_stacks = Some(asked.saturating_sub(active.stacks.saturating_sub(held)));
        }
        self.lend(at.handle, Loan::Stacks(handle), asked, at.cause);
        Some(handle)
    }

    fn remove_from_node(&mut self, at: At<'_>, own: bool) -> Option<()> {
        let (owner, stacks) =
            (at.handle.actor, self.optional_in(at, "stacks", None)?.map(|stacks| stacks as u32));
        if let Some(handles) = self.handles_in(at) {
            for handle in handles.iter().copied() {
                self.forgive(at.handle, Loan::Stacks(handle), stacks.unwrap_or(u32::MAX));
                self.remove(handle, stacks, Some(owner), at.cause);
            }
            return Some(());
        }
        let (effect, source) = (at.node.effect, own.then_some(owner));
        let selection = Selection {
            effect,
            source,
            tags: TagFilter::any_of(&at.node.tags),
            stacks,
            ..Selection::default()
        };
        self.for_targets(at, |engine, target| {
            engine.remove_selected(target, &selection, Some(owner), at.cause);
            Some(())
        });
        Some(())
    }
}

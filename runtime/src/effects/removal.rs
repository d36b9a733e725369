//! Effects and stacks going away.

use gasworks_schemas::assets::StackExpiry;

use super::{ActiveEffect, Spec};
use crate::abilities::Stir;
use crate::formula::Frame;
use crate::library::{EffectDef, Signal};
use crate::tags::TagFilter;
use crate::world::{Deferred, Engine};
use crate::{ActorId, EffectHandle, EffectId, Error, EventId, EventKind, Interest, Key, Library, TagId};

/// Which of an actor's active effects to remove. Each condition that is added must hold; with none, all match.
#[derive(Clone, Debug, Default)]
pub struct EffectFilter {
    effect: Option<EffectId>,
    source: Option<ActorId>,
    tags: TagFilter<Vec<TagId>>,
    stacks: Option<u32>,
}

impl EffectFilter {
    /// Only copies of this effect.
    #[must_use]
    pub fn effect(self, effect: EffectId) -> Self {
        Self { effect: Some(effect), ..self }
    }

    /// Only effects from this source.
    #[must_use]
    pub fn source(self, source: ActorId) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Only effects that have or grant at least one of these tags.
    #[must_use]
    pub fn any_tag(self, tags: &[TagId]) -> Self {
        Self { tags: TagFilter { any: tags.to_vec(), ..self.tags }, ..self }
    }

    /// Only effects that have or grant every one of these tags.
    #[must_use]
    pub fn all_tags(self, tags: &[TagId]) -> Self {
        Self { tags: TagFilter { all: tags.to_vec(), ..self.tags }, ..self }
    }

    /// Only effects that have and grant none of these tags.
    #[must_use]
    pub fn no_tag(self, tags: &[TagId]) -> Self {
        Self { tags: TagFilter { none: tags.to_vec(), ..self.tags }, ..self }
    }

    /// Takes so many stacks from each, and not the whole effect.
    #[must_use]
    pub fn stacks(self, stacks: u32) -> Self {
        Self { stacks: Some(stacks), ..self }
    }

    pub(crate) fn selection(&self, library: &Library) -> Result<Selection<'_>, Error> {
        let Self { effect, source, tags, stacks } = self;
        effect.map(|effect| effect.resolve(library)).transpose()?;
        Ok(Selection {
            effect: *effect,
            source: *source,
            tags: tags.checked(library)?,
            stacks: *stacks,
            ..Selection::default()
        })
    }
}

/// An [`EffectFilter`] that borrows its tags, so that steps can make one without allocating.
#[derive(Default)]
pub(crate) struct Selection<'a> {
    pub effect: Option<EffectId>,
    pub source: Option<ActorId>,
    pub tags: TagFilter<&'a [TagId]>,
    pub except: Option<EffectHandle>,
    pub most: Option<u32>,
    pub stacks: Option<u32>,
}

impl Selection<'_> {
    pub(super) fn matches(&self, active: &ActiveEffect, library: &Library) -> bool {
        self.effect.is_none_or(|effect| effect == active.spec.effect)
            && self.source.is_none_or(|source| source == active.spec.source)
            && self.except.is_none_or(|except| except.serial != active.serial)
            && self.tags.passes(|tag| active.spec.matches(library, *tag))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    Expired,
    Removed,
    /// By `removed_when`, whose follow-ups come first in a settling.
    ByCondition,
}

impl Engine<'_> {
    /// One effect at a time, the newest first. Those that land meanwhile are left. Gives how many matched.
    pub(crate) fn remove_selected(
        &mut self,
        actor: ActorId,
        selection: &Selection<'_>,
        by: Option<ActorId>,
        cause: Option<EventId>,
    ) -> usize {
        let (mut newer, mut removed) = (u64::MAX, 0);
        self.work.memory.effort +=
            self.view.actors.get(actor).map_or(0, |state| state.effects.len() as u64 / 4);
        while selection.most.is_none_or(|most| removed < most as usize) {
            let effects =
                self.view.actors.get(actor).into_iter().flat_map(|state| state.effects.older_than(newer));
            let Some(next) = effects.into_iter().find(|active| selection.matches(active, self.library))
            else {
                break;
            };
            (newer, removed) = (next.serial, removed + 1);
            self.remove(EffectHandle { actor, serial: newer }, selection.stacks, by, cause);
        }
        removed
    }

    /// Takes some stacks, or with `None` the whole effect.
    pub(crate) fn remove(
        &mut self,
        handle: EffectHandle,
        stacks: Option<u32>,
        by: Option<ActorId>,
        cause: Option<EventId>,
    ) {
        self.take_stacks(handle, stacks.unwrap_or(u32::MAX), Ending::Removed, by, cause);
    }

    fn take_stacks(
        &mut self,
        handle: EffectHandle,
        taken: u32,
        ending: Ending,
        by: Option<ActorId>,
        cause: Option<EventId>,
    ) {
        match self.active_mut(handle).map(|active| active.stacks.saturating_sub(taken)) {
            Some(0) => {
                let cause = self.lift(handle, ending, by, cause);
                self.settle(cause);
            }
            Some(left) if taken > 0 => self.alter(handle, cause, |active| {
                active.stacks = left;
                active.timer.keep_stacks(left);
                active.upkeep.spare_stacks = active.upkeep.spare_stacks.and(Some(0));
            }),
            _ => {}
        }
    }

    #[inline]
    pub(crate) fn expire(&mut self, handle: EffectHandle) {
        let Some(active) = self.active(handle) else { return };
        let ends_whole = |own: &EffectDef| {
            own.stacking.is_none() && !own.period.as_ref().is_some_and(|period| period.is_partial)
        };
        if self.library.effect(active.spec.effect).is_some_and(ends_whole) {
            let cause = self.lift(handle, Ending::Expired, None, Some(active.cause));
            return self.settle(cause);
        }
        self.expire_in_parts(handle);
    }

    #[inline(never)]
    fn expire_in_parts(&mut self, handle: EffectHandle) {
        let now = self.view.now();
        self.tick_partly(handle);
        // That tick may have given it more time, or removed it.
        let Some(active) =
            self.active(handle).filter(|active| active.timer.next_end().is_some_and(|end| end <= now))
        else {
            return;
        };
        let stacking =
            self.library.effect(active.spec.effect).and_then(|definition| definition.stacking.as_ref());
        let cause = Some(active.cause);
        match (active.timer.stacks_due(now), stacking.map(|stacking| stacking.expiry)) {
            (Some(due), _) => self.take_stacks(handle, due, Ending::Expired, None, cause),
            (_, Some(StackExpiry::Refresh)) => self.alter(handle, cause, |active| active.timer.restart(now)),
            (_, Some(StackExpiry::RemoveOne)) if active.stacks > 1 => self.alter(handle, cause, |active| {
                active.stacks -= 1;
                active.timer.restart(now);
            }),
            _ => self.take_stacks(handle, u32::MAX, Ending::Expired, None, cause),
        }
    }

    /// Takes an effect off its holder, and leaves its follow-up for the caller's settling. Gives the event.
    pub(super) fn lift(
        &mut self,
        handle: EffectHandle,
        ending: Ending,
        by: Option<ActorId>,
        cause: Option<EventId>,
    ) -> Option<EventId> {
        let (library, holder, active) = (self.library, handle.actor, self.active_mut(handle)?);
        let (effect, stacks, was_shown, expired) =
            (active.spec.effect, active.stacks, active.announced_on == Some(true), ending == Ending::Expired);
        let definition = library.effect(effect)?;
        let cause = Some(self.emit(Interest::EFFECTS, holder, cause, move || EventKind::Removed {
            effect,
            handle,
            stacks,
            expired,
        }));
        if was_shown && !definition.cues.is_empty() {
            self.show_cues(handle, false, cause);
        }
        self.note_stacks(handle, (stacks, 0), expired, cause);
        if definition.exclusive.is_some() {
            self.queue_best_rival(handle);
        }
        let active = self.actor_mut(holder)?.effects.remove(handle.serial)?;
        let spec = &active.spec;
        if active.is_on {
            self.change_grants(handle, spec, false, cause);
            if !definition.abilities.is_empty() {
                self.stir(holder, Stir::EffectGrants(handle.serial), cause);
            }
        }
        self.watchers.remove(
            handle,
            self.view.actors.remains(spec.source).map(|_| spec.source),
            &definition.follows,
        );
        // Within a settling, values are announced when its conditions are stable.
        let may_announce = active.is_on && ending != Ending::ByCondition;
        if !may_announce || self.modify_directly(holder, (definition, spec, stacks), true, cause).is_none() {
            for modifier in definition.lasting.iter().filter(|_| active.is_on) {
                self.mark_modified(holder, modifier.attribute);
            }
            self.signal(holder, Signal::Stacks(effect));
        }
        let steps = if expired { &definition.on_expired } else { &definition.on_removed };
        if !steps.instructions.is_empty() {
            let frame = Frame { other: by, cause, ..Frame::of_active(holder, &active, self.view.now()) };
            let by_condition = ending == Ending::ByCondition;
            self.work.agenda.defer(Deferred::FollowUp { spec: active.spec, frame, expired, by_condition });
        }
        cause
    }

    pub(crate) fn follow_up(&mut self, spec: &mut Spec, frame: &Frame, expired: bool) {
        if let Some(definition) = self.library.effect(spec.effect) {
            self.run_steps(
                if expired { &definition.on_expired } else { &definition.on_removed },
                spec,
                frame,
                &[],
            );
        }
    }
}

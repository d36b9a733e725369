//! An instance ending, exactly once, and taking back what it lent.

use gasworks_schemas::assets::Instancing;

use super::filter::Choice;
use super::state::{Instance, Loan, Stage};
use crate::cues::Holder;
use crate::library::{ENDED, OccasionDef, Signal};
use crate::tags::TagCounts;
use crate::tags::TagFilter;
use crate::world::{Engine, Job};
use crate::{
    AbilityHandle, AbilityId, ActorId, EffectHandle, EventId, EventKind, Interest, MontageEnd, PinValue,
    TagId, TaskHandle,
};

impl Engine<'_> {
    /// Oldest first. Those that start meanwhile are left. Gives how many matched.
    pub(super) fn cancel_where(
        &mut self,
        actor: ActorId,
        cause: Option<EventId>,
        test: impl Fn(&Instance) -> bool,
    ) -> usize {
        let serials =
            self.abilities(actor).map(|abilities| abilities.instances.serials(test)).unwrap_or_default();
        serials.iter().for_each(|serial| self.end(AbilityHandle { actor, serial: *serial }, true, cause));
        serials.len()
    }

    pub(crate) fn cancel_tagged(
        &mut self,
        actor: ActorId,
        tags: &[TagId],
        except: Option<AbilityId>,
        cause: Option<EventId>,
    ) {
        let (choice, library) =
            (Choice { tags: TagFilter::any_of(tags), except, ..Choice::default() }, self.library);
        if !tags.is_empty() {
            self.cancel_where(actor, cause, |instance| choice.matches(instance.slot, library));
        }
    }

    pub(crate) fn end(&mut self, handle: AbilityHandle, cancelled: bool, cause: Option<EventId>) {
        if cancelled && self.change_stage(handle, Stage::Running, Stage::Cancelling) {
            let mark = self.work.backlog.mark();
            for playing in self.montages_of(handle) {
                self.stop_montage(handle.actor, playing, MontageEnd::Cancelled, cause);
            }
            if self.work.backlog.mark() > mark {
                return self.postpone(Job::End { handle, cause });
            }
        }
        self.run_ended_wires(handle, cause);
    }

    pub(crate) fn run_ended_wires(&mut self, handle: AbilityHandle, cause: Option<EventId>) {
        let cancelled = self.change_stage(handle, Stage::Cancelling, Stage::Ending);
        if cancelled || self.change_stage(handle, Stage::Running, Stage::Ending) {
            let mark = self.work.backlog.mark();
            self.run_flow(handle, ENDED, Stage::Ending, cause, |engine, at| {
                engine.put(at, "cancelled", || PinValue::Condition(cancelled));
                engine.leave(at, "then");
            });
            if self.work.backlog.mark() > mark {
                return self.postpone(Job::Release { handle, cancelled, cause });
            }
            self.finish_ending(handle, cancelled, cause);
        }
    }

    pub(crate) fn finish_ending(&mut self, handle: AbilityHandle, cancelled: bool, cause: Option<EventId>) {
        let subject = self.subject_of(handle);
        // Nothing reacts until all of it is gone, so the ability can start again from what its end sets off.
        self.work.batches += 1;
        let cause = self.release(handle, cancelled, cause);
        self.work.batches -= 1;
        self.settle(cause);
        self.react_to_ability(subject, OccasionDef::Ended, f64::from(cancelled), cause);
    }

    fn change_stage(&mut self, handle: AbilityHandle, from: Stage, to: Stage) -> bool {
        let instance = self.instance_mut(handle).filter(|instance| instance.stage == from);
        instance.map(|instance| instance.stage = to).is_some()
    }

    /// Runs no wire. The caller has a batch open, and settles. Gives the event.
    pub(crate) fn release(
        &mut self,
        handle: AbilityHandle,
        cancelled: bool,
        cause: Option<EventId>,
    ) -> Option<EventId> {
        let actor = handle.actor;
        self.instance_mut(handle)?.stage = Stage::Ending;
        for serial in self.abilities(actor)?.tasks.serials(|task| task.instance == handle.serial) {
            self.drop_task(TaskHandle { actor, serial }, cancelled, cause);
        }
        let mut instance = self.abilities_mut(actor)?.instances.remove(handle.serial)?;
        for tag in &instance.grants {
            self.change_tag(actor, *tag, cause, TagCounts::revoke);
        }
        for (loan, count) in instance.loans {
            self.take_back(handle, loan, count, cause);
        }
        let slot = instance.slot;
        let definition =
            self.library.ability(slot.ability).filter(|ability| ability.instancing == Instancing::PerActor);
        let variables = definition.map_or(0, |definition| definition.graph.variables.len());
        if variables > 0 {
            instance.values.truncate(variables);
            self.abilities_mut(actor)?.kept.push((slot, instance.values));
        }
        self.signal(actor, Signal::Ability(slot.ability));
        let ability = slot.ability;
        let event =
            self.emit(Interest::ABILITIES, actor, cause, || EventKind::Ended { ability, handle, cancelled });
        self.drop_leaving_grants(actor, slot, Some(event));
        Some(event)
    }

    /// If the instance has ended meanwhile, the loan is taken back at once.
    pub(super) fn lend(&mut self, handle: AbilityHandle, loan: Loan, count: u32, cause: Option<EventId>) {
        let Some(mut loans) = self.instance_mut(handle).map(|instance| std::mem::take(&mut instance.loans))
        else {
            return self.take_back(handle, loan, count, cause);
        };
        self.work.memory.effort += loans.len() as u64 / 64;
        // Only now and then, or an aura on a crowd would look each of its effects up for each of them.
        if loans.len().is_power_of_two() {
            loans.retain(|(loan, _)| !matches!(loan, Loan::Stacks(effect) if self.active(*effect).is_none()));
        }
        match loans.iter_mut().find(|(other, _)| *other == loan) {
            Some((_, total)) => *total = total.saturating_add(count),
            None => loans.push((loan, count)),
        }
        self.instance_mut(handle)
            .into_iter()
            .zip([loans])
            .for_each(|(instance, loans)| instance.loans = loans);
    }

    /// Forgets up to `most` of a loan, and says how many there were.
    pub(super) fn forgive(&mut self, handle: AbilityHandle, loan: Loan, most: u32) -> u32 {
        let Some(loans) = self.instance_mut(handle).map(|instance| &mut instance.loans) else { return 0 };
        let Some((_, count)) = loans.iter_mut().find(|(other, _)| *other == loan) else { return 0 };
        let forgiven = most.min(*count);
        *count -= forgiven;
        loans.retain(|(_, count)| *count > 0);
        forgiven
    }

    pub(crate) fn take_back(
        &mut self,
        handle: AbilityHandle,
        loan: Loan,
        count: u32,
        cause: Option<EventId>,
    ) {
        match loan {
            Loan::Stacks(effect) => {
                let spared = self.take_spare_stacks(effect, count).unwrap_or(0);
                self.remove(effect, Some(count - spared), Some(handle.actor), cause);
            }
            Loan::Tag(actor, tag) => {
                self.change_loose_tag(actor, tag, cause, |tags, tag| tags.remove_loose_times(tag, count))
            }
            Loan::Cue(actor, tag) => self.remove_cue(actor, Holder::Ability(handle), tag, cause),
        }
    }

    fn take_spare_stacks(&mut self, effect: EffectHandle, most: u32) -> Option<u32> {
        let active = self.active_mut(effect)?;
        let spare = active.upkeep.spare_stacks?;
        active.upkeep.spare_stacks = Some(spare.saturating_sub(most));
        Some(spare.min(most))
    }

    /// For an actor that is leaving the world: no wire runs. The caller has a batch open, and settles.
    pub(crate) fn release_abilities(&mut self, actor: ActorId, cause: Option<EventId>) {
        let Some(abilities) = self.abilities(actor) else { return };
        let (instances, montages) =
            (abilities.instances.serials(|_| true), abilities.montages.serials(|_| true));
        for serial in instances {
            self.release(AbilityHandle { actor, serial }, true, cause);
        }
        montages
            .into_iter()
            .for_each(|playing| self.stop_montage(actor, playing, MontageEnd::Cancelled, cause));
    }
}

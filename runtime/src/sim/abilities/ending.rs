//! An instance ending, exactly once, and taking back what it gave.

use gasworks_schemas::assets::Instancing;

use super::activate::as_stimulus;
use super::flow::NodeRun;
use crate::library::{ENDED, FIRST_EXIT, NodeOp, ReactionTrigger, Signal, TagFilter};
use crate::sim::backlog::Job;
use crate::sim::engine::Engine;
use crate::state::{AbilitySelector, Instance, Stage, TagChange};
use crate::write::{abilities, signals, tags};
use crate::{
    AbilityHandle, AbilityId, ActorId, EventId, EventKind, Interest, MontageEnd, PinValue, TagId, TaskHandle,
};

impl Engine<'_> {
    /// Oldest first. Those that start meanwhile are left. Gives how many matched.
    pub fn cancel_where(
        &mut self,
        actor: ActorId,
        cause: Option<EventId>,
        test: impl Fn(&Instance) -> bool,
    ) -> usize {
        let Some(abilities) = self.world.view.abilities_of(actor) else { return 0 };
        let serials = abilities.instances.serials(test);
        for serial in &serials {
            self.end(AbilityHandle { actor, serial: *serial }, true, cause);
        }
        serials.len()
    }

    pub fn cancel_matching(
        &mut self,
        actor: ActorId,
        selector: &AbilitySelector<'_>,
        except: Option<AbilityHandle>,
        cause: Option<EventId>,
    ) -> usize {
        let library = self.library;
        self.cancel_where(actor, cause, |instance| {
            except != Some(AbilityHandle { actor, serial: instance.serial })
                && selector.matches(instance.slot, library)
        })
    }

    #[inline]
    pub(crate) fn cancel_tagged(
        &mut self,
        actor: ActorId,
        tags: &[TagId],
        spares: &[TagId],
        except: Option<AbilityId>,
        cause: Option<EventId>,
    ) {
        if !tags.is_empty() {
            self.cancel_matching(
                actor,
                &AbilitySelector {
                    tags: TagFilter::any_but(tags, spares),
                    except,
                    ..AbilitySelector::default()
                },
                None,
                cause,
            );
        }
    }

    pub fn end(&mut self, handle: AbilityHandle, cancelled: bool, cause: Option<EventId>) {
        if cancelled && abilities::change_stage(self.world.view, handle, Stage::Running, Stage::Cancelling) {
            let mark = self.call.backlog.mark();
            self.cancel_montages_of(handle, cause);
            if self.call.backlog.mark() > mark {
                return self.postpone(Job::End { handle, cause });
            }
        }
        self.run_ended_wires(handle, cause);
    }

    pub(crate) fn run_ended_wires(&mut self, handle: AbilityHandle, cause: Option<EventId>) {
        let Some(instance) =
            self.world.view.instance_mut(handle).filter(|instance| instance.stage != Stage::Ending)
        else {
            return;
        };
        let was_cancelled = std::mem::replace(&mut instance.stage, Stage::Ending) == Stage::Cancelling;
        let ability = instance.slot.ability;
        let mark = self.call.backlog.mark();
        if let Some(definition) = self.library.ability(ability) {
            self.run_flow(
                &NodeRun::new(handle, ability, definition, ENDED, cause),
                Stage::Ending,
                |engine, at| {
                    if let NodeOp::Ended { cancelled } = at.node.op {
                        engine.put(at, cancelled, || PinValue::Condition(was_cancelled));
                        engine.leave(at, FIRST_EXIT);
                    }
                },
            );
        }
        if self.call.backlog.mark() > mark {
            return self.postpone(Job::Release { handle, cancelled: was_cancelled, cause });
        }
        self.finish_ending(handle, was_cancelled, cause);
    }

    pub(crate) fn finish_ending(&mut self, handle: AbilityHandle, cancelled: bool, cause: Option<EventId>) {
        let stimulus = as_stimulus(self.world.view, handle);
        // Nothing reacts until all of it is gone, so the ability can start again from what its end sets off.
        let cause = self.in_batch(|engine| engine.release(handle, cancelled, cause));
        self.settle(cause);
        if let Some(stimulus) = stimulus {
            self.react_to_ability(stimulus, ReactionTrigger::Ended, f64::from(cancelled), cause);
        }
    }

    /// Runs no wire. The caller has a batch open, and settles. Gives the event.
    pub fn release(
        &mut self,
        handle: AbilityHandle,
        cancelled: bool,
        cause: Option<EventId>,
    ) -> Option<EventId> {
        let actor = handle.actor;
        let own = self.world.view.abilities_mut(actor)?;
        own.instances.get_mut(handle.serial)?.stage = Stage::Ending;
        if !own.tasks.is_empty() {
            for serial in own.tasks.serials(|task| task.instance == handle.serial) {
                self.drop_task(TaskHandle { actor, serial }, cancelled, cause);
            }
        }
        let mut instance = self.world.view.abilities_mut(actor)?.instances.remove(handle.serial)?;
        tags::change_all(&mut self.world, actor, &instance.grants, TagChange::Revoke, cause);
        for (grant, count) in &instance.scoped_grants {
            self.take_back(handle, *grant, *count, cause);
        }
        let slot = instance.slot;
        let ability = slot.ability;
        if let Some(definition) = self.library.ability(ability)
            && definition.instancing == Instancing::PerActor
            && !definition.graph.variables.is_empty()
        {
            instance.values.truncate(definition.graph.variables.len());
            self.world.view.abilities_mut(actor)?.kept.push((slot, std::mem::take(&mut instance.values)));
        }
        signals::fire(&mut self.world, actor, Signal::Ability(ability));
        let event = Some(self.world.emit(Interest::ABILITIES, actor, cause, || EventKind::Ended {
            ability,
            handle,
            cancelled,
        }));
        abilities::drop_leaving_grants(&mut self.world, actor, slot, event);
        event
    }

    /// For an actor that is leaving the world: no wire runs. The caller has a batch open, and settles.
    pub(crate) fn release_abilities(&mut self, actor: ActorId, cause: Option<EventId>) {
        let Some(abilities) = self.world.view.actors.get(actor).and_then(|state| state.abilities.written())
        else {
            return;
        };
        let instances = abilities.instances.serials(|_| true);
        let montages = abilities.montages.serials(|_| true);
        for serial in instances {
            self.release(AbilityHandle { actor, serial }, true, cause);
        }
        for playing in montages {
            self.stop_montage(actor, playing, MontageEnd::Cancelled, cause);
        }
    }
}

//! Abilities: grants, activation, costs and cooldowns, and the graphs that they run.
//!
//! Anything that a node does can end its own ability, or wake another of its tasks. So nothing here holds on to an
//! instance: each part looks it up again, and stops if it is gone.

mod actions;
mod activate;
mod buffer;
mod buttons;
mod calls;
mod checks;
mod commit;
mod cooldown;
mod denial;
mod ending;
mod filter;
mod flow;
mod grants;
mod info;
mod loans;
mod montage;
mod notices;
mod occasions;
mod pins;
mod projectiles;
mod readings;
mod roles;
pub(crate) mod state;
mod targeting;
mod tasks;
mod values;

pub use checks::NetRole;
pub use denial::{Denial, Unmet};
pub use filter::AbilityFilter;
pub(crate) use filter::Choice;
pub(crate) use flow::{PausedFlow, Pending};
pub use grants::Grant;
pub use info::{AbilityInfo, GrantInfo, MontageInfo, NodeInfo, TaskInfo, Waiting};
pub(crate) use loans::OutsideLoans;
pub use montage::MontageEnd;
pub(crate) use notices::{Notice, Sender, Stir};
pub use projectiles::ProjectileInfo;
pub use targeting::TargetQuery;
pub use tasks::HostTaskCall;
pub use values::{Payload, PinValue, Targets};

use crate::world::{Engine, Phase};
use crate::{AbilityHandle, ActorId};
use state::{Abilities, Instance};

impl Engine<'_> {
    #[inline]
    fn abilities(&self, actor: ActorId) -> Option<&Abilities> {
        self.view.actors.get(actor).map(|state| &*state.abilities)
    }

    #[inline]
    fn abilities_mut(&mut self, actor: ActorId) -> Option<&mut Abilities> {
        self.actor_mut(actor).map(|state| &mut *state.abilities)
    }

    /// Whether it runs on a client, unknown to the server.
    pub(crate) fn is_local(&self, ability: crate::AbilityId) -> bool {
        self.view.is_client && self.library.is_local_only(ability)
    }

    #[inline]
    fn instance(&self, handle: AbilityHandle) -> Option<&Instance> {
        self.abilities(handle.actor)?.instances.get(handle.serial)
    }

    #[inline]
    fn instance_mut(&mut self, handle: AbilityHandle) -> Option<&mut Instance> {
        self.abilities_mut(handle.actor)?.instances.get_mut(handle.serial)
    }

    /// Enters all that an actor's abilities and cues wait for in the schedule, and among the listeners.
    pub(crate) fn index_abilities(&mut self, actor: ActorId) {
        let Some(state) = self.view.actors.remains(actor) else { return };
        let (abilities, all) = (&state.abilities, &self.view.actors);
        let due = (abilities.recharges.iter().map(|recharge| (Phase::Cooldown, recharge.serial)))
            .chain(abilities.pauses.iter().map(|pause| (Phase::Cooldown, pause.serial)))
            .chain(abilities.tasks.iter().map(|task| (Phase::Task, task.serial)))
            .chain(abilities.montages.iter().map(|playing| (Phase::Task, playing.serial)))
            .chain(abilities.projectiles.iter().map(|flying| (Phase::Projectile, flying.serial)))
            .chain(state.cues.loops.iter().map(|looping| (Phase::Cue, looping.serial)));
        due.for_each(|(phase, serial)| self.schedule.enter(phase, actor, serial, all));
        self.index_listeners(actor, true);
        self.index_press(actor);
    }

    pub(crate) fn index_listeners(&mut self, actor: ActorId, listening: bool) {
        for task in self.view.actors.get(actor).into_iter().flat_map(|state| state.abilities.tasks.iter()) {
            let on = task.on.filter(|on| self.view.actors.remains(*on).is_some());
            let handle = crate::TaskHandle { actor, serial: task.serial };
            on.into_iter().for_each(|on| self.watchers.listen(on, handle, listening));
        }
    }

    /// A task or a montage that the schedule found due.
    pub(crate) fn run_due_task(&mut self, actor: ActorId, serial: u64) {
        self.run_marks(actor, serial);
        self.time_is_up(crate::TaskHandle { actor, serial });
    }
}

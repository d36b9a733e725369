//! A game's calls on abilities.

use gasworks_schemas::assets::{CooldownChange, Revocation};
use gasworks_schemas::graph::PinKind;
use gasworks_schemas::names::{did_you_mean, place_of};

use crate::library::{OutputDef, OutputPin};
use crate::persist::recording::format::{Call, Command};
use crate::persist::save::{role_number, saved_targets};
use crate::state::{AbilitySelector, Granted, Sender};
use crate::{
    AbilityFilter, AbilityHandle, AbilityId, ActorId, Driver, Error, Grant, GrantHandle, Hit, Key, Library,
    NetRole, NodeId, Payload, PinValue, ProjectileHandle, TagId, Targets, TaskHandle, Waiting,
};

impl Driver<'_> {
    /// Gives an actor an ability. A passive starts at once.
    pub fn grant(
        &mut self,
        actor: ActorId,
        ability: impl Key<AbilityId>,
        terms: Grant,
    ) -> Result<GrantHandle, Error> {
        let ability = ability.resolve(self.library())?;
        PinValue::Number(terms.level).validate(self)?;
        PinValue::Tag(terms.input).validate(self)?;
        if let Some(item) = terms.item {
            self.actor(item)?;
        }
        self.call_on(
            actor,
            |writer| {
                Command::Grant(
                    writer.name(ability),
                    terms.level,
                    terms.input.map(|input| writer.name(input)),
                    terms.item.map(ActorId::to_bits),
                )
            },
            |engine| engine.grant_all(actor, &[(ability, terms)], None),
        )?
        .ok_or(Error::TooManyGrants)
    }

    /// Takes a grant away. Its running instances are cancelled, unless the actor has another grant like it.
    pub fn revoke(&mut self, grant: GrantHandle) -> Result<(), Error> {
        let was_there = self.call_on(
            grant.actor,
            |_| Command::Revoke(grant.serial),
            |engine| engine.revoke(grant, Revocation::Cancel, None),
        )?;
        if was_there { Ok(()) } else { Err(Error::NoSuchGrant) }
    }

    /// Takes away every grant that matches, and says how many did.
    pub fn revoke_matching(&mut self, actor: ActorId, filter: &AbilityFilter) -> Result<usize, Error> {
        let selector = filter.selector(self.library())?;
        self.call_on(
            actor,
            |writer| Command::RevokeMatching(writer.ability_filter(&selector)),
            |engine| engine.revoke_where(actor, &selected(&selector, engine.library)),
        )
    }

    /// Applies the effects that an item's template `wears`, and then grants the abilities that it `lends`. It does nothing
    /// if the actor has the item already.
    pub fn equip(&mut self, actor: ActorId, item: ActorId) -> Result<(), Error> {
        self.actor(item)?;
        self.call_on(actor, |_| Command::Equip(item.to_bits()), |engine| engine.equip(actor, item))
    }

    /// Takes away the grants that have an item, and the stacks that it `wears`. Says how many grants there were.
    pub fn unequip(&mut self, actor: ActorId, item: ActorId) -> Result<usize, Error> {
        self.call_on(actor, |_| Command::Unequip(item.to_bits()), |engine| engine.unequip(actor, item))
    }

    /// Moves an item to another actor: what it `wears`, and its grants with their cooldowns. Says how many grants there were.
    pub fn hand_over(&mut self, item: ActorId, from: ActorId, to: ActorId) -> Result<usize, Error> {
        self.check_changeable(to)?;
        self.call_on(
            from,
            |_| Command::HandOver(item.to_bits(), to.to_bits()),
            |engine| if from == to { 0 } else { engine.hand_over(item, from, to) },
        )
    }

    /// Starts an ability. The instance may have ended by the time that this returns. One that has a `buffer` may start
    /// later, though this call is denied.
    pub fn activate(
        &mut self,
        actor: ActorId,
        ability: impl Key<AbilityId>,
        payload: &Payload,
    ) -> Result<AbilityHandle, Error> {
        let selector = AbilitySelector::only(ability.resolve(self.library())?);
        self.request(actor, &selector, payload)
    }

    /// Starts the first of an actor's abilities that matches and may start.
    pub fn activate_matching(
        &mut self,
        actor: ActorId,
        filter: &AbilityFilter,
        payload: &Payload,
    ) -> Result<AbilityHandle, Error> {
        let selector = filter.selector(self.library())?;
        self.request(actor, &selector, payload)
    }

    fn request(
        &mut self,
        actor: ActorId,
        selector: &AbilitySelector<'_>,
        payload: &Payload,
    ) -> Result<AbilityHandle, Error> {
        payload.validate(self)?;
        self.call_on(
            actor,
            |writer| Command::ActivateMatching(writer.ability_filter(selector), writer.payload(payload)),
            |engine| engine.request_matching(actor, selector, payload, None),
        )?
        .map_err(Error::Denied)
    }

    /// Cancels a running ability, and says whether it was still running.
    pub fn cancel(&mut self, ability: AbilityHandle) -> Result<bool, Error> {
        self.call_on(
            ability.actor,
            |_| Command::Cancel(ability.serial),
            |engine| engine.cancel_where(ability.actor, None, |running| running.serial == ability.serial) > 0,
        )
    }

    /// Cancels the running abilities that match, and says how many did.
    pub fn cancel_matching(&mut self, actor: ActorId, filter: &AbilityFilter) -> Result<usize, Error> {
        let selector = filter.selector(self.library())?;
        self.call_on(
            actor,
            |writer| Command::CancelMatching(writer.ability_filter(&selector)),
            |engine| engine.cancel_matching(actor, &selector, None, None),
        )
    }

    /// Presses a button, and says how many abilities have it. Each that is waiting for the press gets it, and each
    /// other tries to start, with an event if it may not.
    pub fn press(
        &mut self,
        actor: ActorId,
        input: impl Key<TagId>,
        payload: &Payload,
    ) -> Result<usize, Error> {
        let input = input.resolve(self.library())?;
        payload.validate(self)?;
        self.call_on(
            actor,
            |writer| Command::Press(writer.name(input), writer.payload(payload)),
            |engine| engine.press(actor, payload, &|grant| grant.input == Some(input)),
        )
    }

    /// Lets go of a button.
    pub fn release(&mut self, actor: ActorId, input: impl Key<TagId>) -> Result<(), Error> {
        let input = input.resolve(self.library())?;
        self.call_on(
            actor,
            |writer| Command::Release(writer.name(input)),
            |engine| engine.let_go(actor, &|grant| grant.input == Some(input)),
        )
    }

    /// Like [`press`](Self::press), for the abilities that match, whatever their input.
    pub fn press_matching(
        &mut self,
        actor: ActorId,
        filter: &AbilityFilter,
        payload: &Payload,
    ) -> Result<usize, Error> {
        let selector = filter.selector(self.library())?;
        payload.validate(self)?;
        self.call_on(
            actor,
            |writer| Command::PressMatching(writer.ability_filter(&selector), writer.payload(payload)),
            |engine| engine.press(actor, payload, &selected(&selector, engine.library)),
        )
    }

    /// Like [`release`](Self::release), for the abilities that match.
    pub fn release_matching(&mut self, actor: ActorId, filter: &AbilityFilter) -> Result<(), Error> {
        let selector = filter.selector(self.library())?;
        self.call_on(
            actor,
            |writer| Command::ReleaseMatching(writer.ability_filter(&selector)),
            |engine| engine.let_go(actor, &selected(&selector, engine.library)),
        )
    }

    /// Confirms all that waits for the actor's player, and says how many tasks did. An empty aim leaves each its own.
    pub fn confirm(&mut self, actor: ActorId, aim: &Targets) -> Result<usize, Error> {
        aim.validate()?;
        self.call_on(
            actor,
            |_| Command::Confirm(saved_targets(aim)),
            |engine| engine.answer_all(actor, Some(aim)),
        )
    }

    /// Declines all that waits for the actor's player, and says how many tasks did.
    pub fn decline(&mut self, actor: ActorId) -> Result<usize, Error> {
        self.call_on(actor, |_| Command::Decline, |engine| engine.answer_all(actor, None))
    }

    /// Confirms one task with an aim, or declines it without one.
    #[cfg(feature = "net")]
    pub(crate) fn answer_task(&mut self, task: TaskHandle, aim: Option<&Targets>) -> Result<(), Error> {
        if let Some(aim) = aim {
            aim.validate()?;
        }
        self.node_waiting_for(task, Waiting::Confirmation)?;
        self.call_on(
            task.actor,
            |_| Command::AnswerTask(task.serial, aim.map(saved_targets)),
            |engine| engine.answer_task(task, aim),
        )
    }

    /// Gives an aim to targeting that waits for the host. [`Host::find_targets`](crate::Host::find_targets) follows.
    pub fn supply_aim(&mut self, task: TaskHandle, aim: &Targets) -> Result<(), Error> {
        aim.validate()?;
        self.node_waiting_for(task, Waiting::Aim)?;
        self.call_on(
            task.actor,
            |_| Command::SupplyAim(task.serial, saved_targets(aim)),
            |engine| engine.take_aim(task, aim),
        )
    }

    /// Finishes a host task by one of its exits. An output that is left out is empty.
    pub fn finish_task(
        &mut self,
        task: TaskHandle,
        exit: &str,
        outputs: &[(&str, PinValue)],
    ) -> Result<(), Error> {
        let node = self.node_waiting_for(task, Waiting::Host)?;
        let pins = &self.library().ability(node.ability).ok_or(Error::NoSuchTask)?.graph.nodes
            [node.index as usize]
            .outputs;
        let exit_pin = find_output(pins, exit, true)?;
        let mut values: Vec<(OutputPin, PinValue)> =
            (0..pins.len()).map(|pin| (pin, PinValue::Number(0.0))).collect();
        for (name, value) in outputs {
            value.validate(self)?;
            values[find_output(pins, name, false)?].1 = value.clone();
        }
        self.call_on(
            task.actor,
            |writer| {
                Command::FinishTask(
                    task.serial,
                    exit.to_owned(),
                    outputs.iter().map(|(name, value)| ((*name).to_owned(), writer.value(value))).collect(),
                )
            },
            |engine| engine.finish_host_task(task, exit_pin, &values),
        )
    }

    fn node_waiting_for(&self, task: TaskHandle, waiting: Waiting) -> Result<NodeId, Error> {
        match self.task(task) {
            Ok(task) if task.waiting() == waiting => Ok(task.node()),
            _ => Err(Error::NoSuchTask),
        }
    }

    /// Sends a gameplay event, which starts the abilities that it triggers and ends the waits for it.
    pub fn send_event(
        &mut self,
        actor: ActorId,
        event: impl Key<TagId>,
        payload: &Payload,
    ) -> Result<(), Error> {
        let tag = event.resolve(self.library())?;
        payload.validate(self)?;
        self.call_on(
            actor,
            |writer| Command::SendEvent(writer.name(tag), writer.payload(payload)),
            |engine| engine.send_event(actor, tag, payload.clone(), Sender::Game, None),
        )
    }

    /// Changes the running cooldowns that match, and says how many did. `amount` is seconds, or a factor.
    pub fn change_cooldowns(
        &mut self,
        actor: ActorId,
        filter: &AbilityFilter,
        change: CooldownChange,
        amount: f64,
    ) -> Result<usize, Error> {
        let selector = filter.selector(self.library())?;
        PinValue::Number(amount).validate(self)?;
        self.call_on(
            actor,
            |writer| Command::ChangeCooldowns(writer.ability_filter(&selector), change, amount),
            |engine| engine.change_cooldowns(actor, &selector, change, amount, None),
        )
    }

    /// Reports that a projectile has reached an actor, and says whether that is a hit, which applies its spec.
    /// It is not if the actor fails the projectile's filter, or was hit by it before.
    pub fn projectile_hit(
        &mut self,
        projectile: ProjectileHandle,
        target: ActorId,
        hit: Option<Hit>,
    ) -> Result<bool, Error> {
        if hit.is_some_and(|hit| !hit.is_finite()) {
            return Err(Error::InvalidNumber);
        }
        self.call_on(
            target,
            |_| {
                Command::ProjectileHit(projectile.to_bits(), hit.map(|hit| (hit.point, hit.normal, hit.part)))
            },
            |engine| engine.strike(projectile, target, hit),
        )?
    }

    /// Ends a projectile early, as when it meets a wall.
    pub fn end_projectile(&mut self, projectile: ProjectileHandle) -> Result<(), Error> {
        self.projectile(projectile)?;
        self.record(|_| Call::On(projectile.actor.to_bits(), Command::EndProjectile(projectile.serial)));
        self.call(|engine| engine.end_projectile(projectile));
        Ok(())
    }

    /// Gives an actor a new body, by the game's own id. Attributes, effects, cooldowns and running abilities stay.
    /// Its montages are cancelled, and its looping cues play `WhileActive` again.
    pub fn swap_avatar(&mut self, actor: ActorId, avatar: u64) -> Result<(), Error> {
        self.call_on(actor, |_| Command::SwapAvatar(avatar), |engine| engine.swap_avatar(actor, avatar))
    }

    /// Says what this machine is for an actor and its items. `Server` cancels their `LocalOnly` abilities.
    pub fn set_role(&mut self, actor: ActorId, role: NetRole) -> Result<(), Error> {
        self.call_on(
            actor,
            |_| Command::SetRole(role_number(role)),
            |engine| engine.set_role(actor, role, None),
        )
    }
}

fn selected<'a>(selector: &'a AbilitySelector<'a>, library: &'a Library) -> impl Fn(&Granted) -> bool {
    |grant| selector.matches(grant.slot, library)
}

/// A host task's exit, or with `is_flow` false its output.
fn find_output(pins: &[OutputDef], name: &str, is_flow: bool) -> Result<OutputPin, Error> {
    let of_kind = || pins.iter().enumerate().filter(move |(_, pin)| (pin.kind == PinKind::Flow) == is_flow);
    let names = || of_kind().map(|(_, pin)| &*pin.name);
    match place_of(name, names()).and_then(|nth| of_kind().nth(nth)) {
        Some((place, _)) => Ok(place),
        None => {
            let noun = if is_flow { "exit" } else { "output" };
            let hint = did_you_mean(name, names(), "it has none");
            Err(Error::UnknownName(format!("this task has no {noun} `{name}`; {hint}")))
        }
    }
}

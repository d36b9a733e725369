//! A game's calls on abilities.

use gasworks_schemas::assets::{CooldownChange, Revocation};
use gasworks_schemas::graph::PinKind;
use gasworks_schemas::names::{did_you_mean, place_of};

use super::Notice;
use super::filter::Choice;
use super::state::{Granted, Wait};
use crate::world::{Call, Deed, Engine, role_number, saved_targets};
use crate::{
    AbilityFilter, AbilityHandle, AbilityId, ActorId, Driver, Error, EventId, EventKind, Grant, GrantHandle,
    Hit, Interest, Key, MontageEnd, NetRole, Payload, PinValue, ProjectileHandle, TagId, Targets, TaskHandle,
    Waiting,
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
        terms.item.map(|item| self.actor(item)).transpose()?;
        self.call_on(
            actor,
            |writer| {
                Deed::Grant(
                    writer.name(ability),
                    terms.level,
                    terms.input.map(|input| writer.name(input)),
                    terms.item.map(ActorId::to_bits),
                )
            },
            |engine| engine.grant_all(actor, [(ability, terms)], None),
        )?
        .ok_or(Error::TooManyGrants)
    }

    /// Takes a grant away. Its running instances are cancelled, unless the actor has another grant like it.
    pub fn revoke(&mut self, grant: GrantHandle) -> Result<(), Error> {
        self.call_on(
            grant.actor,
            |_| Deed::Revoke(grant.serial),
            |engine| engine.revoke(grant, Revocation::Cancel, None),
        )?
        .ok_or(Error::NoSuchGrant)
    }

    /// Takes away every grant that matches, and says how many did.
    pub fn revoke_matching(&mut self, actor: ActorId, filter: &AbilityFilter) -> Result<usize, Error> {
        let choice = filter.choice(self.library())?;
        self.call_on(
            actor,
            |writer| Deed::RevokeMatching(writer.choice(&choice)),
            |engine| {
                let library = engine.library;
                engine.revoke_where(actor, None, |grant| choice.matches(grant.slot, library))
            },
        )
    }

    /// Grants the abilities that an item's template `lends`, unless the actor has grants with that item already.
    pub fn equip(&mut self, actor: ActorId, item: ActorId) -> Result<(), Error> {
        let template = self.actor(item)?.template;
        let is_equipped = self.grants(actor)?.any(|grant| grant.item() == Some(item));
        self.call_on(
            actor,
            |_| Deed::Equip(item.to_bits()),
            |engine| {
                let lent = template
                    .filter(|_| !is_equipped)
                    .into_iter()
                    .flat_map(|own| &engine.library.template(own).lends);
                engine.grant_all(actor, lent.map(|(ability, terms)| (*ability, terms.with_item(item))), None);
            },
        )
    }

    /// Takes away the grants that have an item, and says how many there were.
    pub fn unequip(&mut self, actor: ActorId, item: ActorId) -> Result<usize, Error> {
        self.revoke_matching(actor, &AbilityFilter::default().item(item))
    }

    /// Moves the grants that have an item to another actor, with their cooldowns, and says how many there were.
    pub fn hand_over(&mut self, item: ActorId, from: ActorId, to: ActorId) -> Result<usize, Error> {
        self.may_change(to)?;
        self.call_on(
            from,
            |_| Deed::HandOver(item.to_bits(), to.to_bits()),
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
        let filter = AbilityFilter::default().ability(ability.resolve(self.library())?);
        self.activate_matching(actor, &filter, payload)
    }

    /// Starts the first of an actor's abilities that matches and may start.
    pub fn activate_matching(
        &mut self,
        actor: ActorId,
        filter: &AbilityFilter,
        payload: &Payload,
    ) -> Result<AbilityHandle, Error> {
        let choice = filter.choice(self.library())?;
        payload.validate(self)?;
        self.call_on(
            actor,
            |writer| Deed::ActivateMatching(writer.choice(&choice), writer.payload(payload)),
            |engine| engine.request(actor, &engine.chosen_slots(actor, &choice, None), payload, None),
        )?
        .map_err(Error::Denied)
    }

    /// Cancels a running ability, and says whether it was still running.
    pub fn cancel(&mut self, ability: AbilityHandle) -> Result<bool, Error> {
        self.call_on(
            ability.actor,
            |_| Deed::Cancel(ability.serial),
            |engine| engine.cancel_where(ability.actor, None, |running| running.serial == ability.serial) > 0,
        )
    }

    /// Cancels the running abilities that match, and says how many did.
    pub fn cancel_matching(&mut self, actor: ActorId, filter: &AbilityFilter) -> Result<usize, Error> {
        let choice = filter.choice(self.library())?;
        self.call_on(
            actor,
            |writer| Deed::CancelMatching(writer.choice(&choice)),
            |engine| {
                let library = engine.library;
                engine.cancel_where(actor, None, |running| choice.matches(running.slot, library))
            },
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
            |writer| Deed::Press(writer.name(input), writer.payload(payload)),
            |engine| engine.press(actor, payload, |grant| grant.input == Some(input)),
        )
    }

    /// Lets go of a button.
    pub fn release(&mut self, actor: ActorId, input: impl Key<TagId>) -> Result<(), Error> {
        let input = input.resolve(self.library())?;
        self.call_on(
            actor,
            |writer| Deed::Release(writer.name(input)),
            |engine| engine.let_go(actor, |grant| grant.input == Some(input)),
        )
    }

    /// Like [`press`](Self::press), for the abilities that match, whatever their input.
    pub fn press_matching(
        &mut self,
        actor: ActorId,
        filter: &AbilityFilter,
        payload: &Payload,
    ) -> Result<usize, Error> {
        let choice = filter.choice(self.library())?;
        payload.validate(self)?;
        self.call_on(
            actor,
            |writer| Deed::PressMatching(writer.choice(&choice), writer.payload(payload)),
            |engine| engine.press(actor, payload, engine.chosen(choice)),
        )
    }

    /// Like [`release`](Self::release), for the abilities that match.
    pub fn release_matching(&mut self, actor: ActorId, filter: &AbilityFilter) -> Result<(), Error> {
        let choice = filter.choice(self.library())?;
        self.call_on(
            actor,
            |writer| Deed::ReleaseMatching(writer.choice(&choice)),
            |engine| engine.let_go(actor, engine.chosen(choice)),
        )
    }

    /// Confirms all that waits for the actor's player, and says how many tasks did. An empty aim leaves each its own.
    pub fn confirm(&mut self, actor: ActorId, aim: &Targets) -> Result<usize, Error> {
        aim.validate()?;
        self.call_on(actor, |_| Deed::Confirm(saved_targets(aim)), |engine| engine.answer(actor, Some(aim)))
    }

    /// Declines all that waits for the actor's player, and says how many tasks did.
    pub fn decline(&mut self, actor: ActorId) -> Result<usize, Error> {
        self.call_on(actor, |_| Deed::Decline, |engine| engine.answer(actor, None))
    }

    /// Confirms one task with an aim, or declines it without one.
    #[cfg(feature = "net")]
    pub(crate) fn answer_task(&mut self, task: TaskHandle, aim: Option<&Targets>) -> Result<(), Error> {
        aim.map(Targets::validate).transpose()?;
        self.task(task)
            .ok()
            .filter(|task| task.waiting() == Waiting::Confirmation)
            .ok_or(Error::NoSuchTask)?;
        self.call_on(
            task.actor,
            |_| Deed::AnswerTask(task.serial, aim.map(saved_targets)),
            |engine| engine.answer_task(task, aim),
        )
    }

    /// Gives an aim to targeting that waits for the host. [`Host::find_targets`](crate::Host::find_targets) follows.
    pub fn supply_aim(&mut self, task: TaskHandle, aim: &Targets) -> Result<(), Error> {
        aim.validate()?;
        self.task(task).ok().filter(|task| task.waiting() == Waiting::Aim).ok_or(Error::NoSuchTask)?;
        self.call_on(
            task.actor,
            |_| Deed::SupplyAim(task.serial, saved_targets(aim)),
            |engine| _ = engine.take_aim(task, aim),
        )
    }

    /// Finishes a host task by one of its exits. An output that is left out is empty.
    pub fn finish_task(
        &mut self,
        task: TaskHandle,
        exit: &str,
        outputs: &[(&str, PinValue)],
    ) -> Result<(), Error> {
        let node = self
            .task(task)
            .ok()
            .filter(|task| task.waiting() == Waiting::Host)
            .ok_or(Error::NoSuchTask)?
            .node();
        let pins = &self.library().ability(node.ability).ok_or(Error::NoSuchTask)?.graph.nodes
            [node.index as usize]
            .outputs;
        let find = |name: &str, noun: &str, is_flow: bool| {
            let of_kind =
                || pins.iter().enumerate().filter(move |(_, pin)| (pin.kind == PinKind::Flow) == is_flow);
            let found =
                place_of(name, of_kind().map(|(_, pin)| &pin.name)).and_then(|nth| of_kind().nth(nth));
            found.map(|(place, _)| place).ok_or_else(|| {
                let hint = did_you_mean(name, of_kind().map(|(_, pin)| &*pin.name), "it has none");
                Error::UnknownName(format!("this task has no {noun} `{name}`; {hint}"))
            })
        };
        let way_out = find(exit, "exit", true)?;
        let mut values: Vec<(usize, PinValue)> =
            (0..pins.len()).map(|pin| (pin, PinValue::Number(0.0))).collect();
        for (name, value) in outputs {
            value.validate(self)?;
            values[find(name, "output", false)?].1 = value.clone();
        }
        self.call_on(
            task.actor,
            |writer| {
                Deed::FinishTask(
                    task.serial,
                    exit.to_owned(),
                    outputs.iter().map(|(name, value)| ((*name).to_owned(), writer.value(value))).collect(),
                )
            },
            |engine| {
                // The game has finished it, and needs no word that it stopped.
                engine.task_mut(task).into_iter().for_each(|task| task.wait = Wait::Plain);
                engine.wake(task, true, None, |engine, at| engine.leave_with(at, way_out, values));
            },
        )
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
            |writer| Deed::SendEvent(writer.name(tag), writer.payload(payload)),
            |engine| engine.send_event(actor, tag, payload.clone(), None),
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
        let choice = filter.choice(self.library())?;
        PinValue::Number(amount).validate(self)?;
        self.call_on(
            actor,
            |writer| Deed::ChangeCooldowns(writer.choice(&choice), change, amount),
            |engine| engine.change_cooldowns(actor, &choice, (change, amount), None),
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
        hit.into_iter().fold(crate::Context::default(), crate::Context::with_hit).validate(self.library())?;
        self.call_on(
            target,
            |_| Deed::ProjectileHit(projectile.to_bits(), hit.map(|hit| (hit.point, hit.normal, hit.part))),
            |engine| engine.strike(projectile, target, hit),
        )?
    }

    /// Ends a projectile early, as when it meets a wall.
    pub fn end_projectile(&mut self, projectile: ProjectileHandle) -> Result<(), Error> {
        self.projectile(projectile)?;
        self.record(|_| Call::On(projectile.actor.to_bits(), Deed::EndProjectile(projectile.serial)));
        self.engine().call(|engine| engine.end_projectile(projectile, None));
        Ok(())
    }

    /// Gives an actor a new body, by the game's own id. Attributes, effects, cooldowns and running abilities stay.
    /// Its montages are cancelled, and its looping cues play `WhileActive` again.
    pub fn swap_avatar(&mut self, actor: ActorId, avatar: u64) -> Result<(), Error> {
        self.call_on(actor, |_| Deed::SwapAvatar(avatar), |engine| _ = engine.swap_avatar(actor, avatar))
    }

    /// Says what this machine is for an actor and its items. `Server` cancels their `LocalOnly` abilities.
    pub fn set_role(&mut self, actor: ActorId, role: NetRole) -> Result<(), Error> {
        self.call_on(actor, |_| Deed::SetRole(role_number(role)), |engine| engine.set_role(actor, role, None))
    }
}

impl<'a> Engine<'a> {
    fn chosen<'c>(&self, choice: Choice<'c>) -> impl Fn(&Granted) -> bool + use<'a, 'c> {
        let library = self.library;
        move |grant| choice.matches(grant.slot, library)
    }

    /// For a call that a hook has queued.
    pub(crate) fn activate_by_id(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        payload: &Payload,
        cause: Option<EventId>,
    ) {
        let choice = Choice { ability: Some(ability), ..Choice::default() };
        let _denial_is_an_event =
            self.request(actor, &self.chosen_slots(actor, &choice, None), payload, cause);
    }

    fn swap_avatar(&mut self, actor: ActorId, avatar: u64) -> Option<()> {
        self.abilities_mut(actor)?.avatar = avatar;
        let cause = Some(self.emit(Interest::ACTORS, actor, None, || EventKind::AvatarSwapped { avatar }));
        self.show_loops_again(actor, cause);
        for playing in self.abilities(actor)?.montages.serials(|_| true) {
            self.stop_montage(actor, playing, MontageEnd::Cancelled, cause);
        }
        self.notify(actor, &Notice::AvatarSwapped, cause);
        self.settle(cause);
        Some(())
    }
}

//! What a player asks of an actor. The server and the client's prediction run it through the same code.

use std::collections::{BTreeMap, BTreeSet};

use gasworks_schemas::assets::{ClientMay, Confirmation, NetPolicy};

use super::Rejection;
use super::aim::{MAX_TARGETS, narrowed};
use super::wire::{Wire, wire_enum, wire_struct};
use crate::library::AbilityDef;
use crate::{
    AbilityFilter, AbilityId, ActorId, Denial, Driver, GrantInfo, Host, NoHost, Payload, TagId, Targets,
    TaskHandle, TaskInfo, View, Waiting,
};

/// One thing that a player does. It carries an aim, but no numbers: those are the server's to work out.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    verb: Verb,
    item: Option<ActorId>,
    aim: Targets,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verb {
    Activate(AbilityId),
    Press(Button),
    Release(Button),
    Cancel(AbilityId),
    Confirm,
    Decline,
    SupplyAim,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Button {
    Input(TagId),
    Ability(AbilityId),
}

wire_struct! { Input { verb, item, aim } }
wire_enum! { Button: 0 Input(tag), 1 Ability(ability), }
wire_enum! { Verb: 0 Activate(ability), 1 Press(button), 2 Release(button), 3 Cancel(ability), 4 Confirm, 5 Decline, 6 SupplyAim, }

impl Wire for Targets {
    fn put(&self, out: &mut Vec<u8>) {
        (self.actors.to_vec(), self.point()).put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let (actors, point): (Vec<ActorId>, _) = Wire::take(bytes)?;
        Some(Self::new(Self::from_iter(actors).actors, point))
    }
}

impl Input {
    fn new(verb: Verb) -> Self {
        Self { verb, item: None, aim: Targets::default() }
    }

    /// As [`Driver::activate`].
    pub fn activate(ability: AbilityId) -> Self {
        Self::new(Verb::Activate(ability))
    }

    /// As [`Driver::press`].
    pub fn press(input: TagId) -> Self {
        Self::new(Verb::Press(Button::Input(input)))
    }

    /// As [`Driver::release`].
    pub fn release(input: TagId) -> Self {
        Self::new(Verb::Release(Button::Input(input)))
    }

    /// A press for one ability, whatever its input.
    pub fn press_ability(ability: AbilityId) -> Self {
        Self::new(Verb::Press(Button::Ability(ability)))
    }

    /// A release for one ability, whatever its input.
    pub fn release_ability(ability: AbilityId) -> Self {
        Self::new(Verb::Release(Button::Ability(ability)))
    }

    /// Cancels an ability's running instances.
    pub fn cancel(ability: AbilityId) -> Self {
        Self::new(Verb::Cancel(ability))
    }

    /// As [`Driver::confirm`], for the abilities that the player may answer.
    pub fn confirm() -> Self {
        Self::new(Verb::Confirm)
    }

    /// As [`Driver::decline`], for the abilities that the player may answer or cancel.
    pub fn decline() -> Self {
        Self::new(Verb::Decline)
    }

    /// As [`Driver::supply_aim`], for each of the actor's tasks that waits for one.
    pub fn supply_aim() -> Self {
        Self::new(Verb::SupplyAim)
    }

    /// Aims it at an actor or a point. Of up to 16 actors, an ability takes the first, or as many as its targeting asks for.
    #[must_use]
    pub fn at(self, aim: impl Into<Targets>) -> Self {
        Self { aim: aim.into(), ..self }
    }

    /// Only for the ability that was granted with this item.
    #[must_use]
    pub fn with_item(self, item: ActorId) -> Self {
        Self { item: Some(item), ..self }
    }

    /// The ability that it names, if it names one.
    #[cfg(feature = "scenario")]
    pub(crate) fn ability(&self) -> Option<AbilityId> {
        match self.verb {
            Verb::Activate(ability) | Verb::Cancel(ability) | Verb::Press(Button::Ability(ability)) => {
                Some(ability)
            }
            _ => None,
        }
    }

    pub(super) fn aim(&self) -> &Targets {
        &self.aim
    }

    /// The grants that it names, with their abilities.
    fn grants<'a>(
        &self,
        world: &'a View,
        actor: ActorId,
    ) -> impl Iterator<Item = (GrantInfo<'a>, &'a AbilityDef)> {
        let verb = self.verb;
        let item = self.item;
        let is_named = move |grant: &GrantInfo<'_>| match verb {
            Verb::Press(Button::Input(tag)) | Verb::Release(Button::Input(tag)) => grant.input() == Some(tag),
            Verb::Press(Button::Ability(ability))
            | Verb::Release(Button::Ability(ability))
            | Verb::Activate(ability)
            | Verb::Cancel(ability) => {
                grant.ability() == ability && item.is_none_or(|item| item_of(grant) == item)
            }
            Verb::Confirm | Verb::Decline | Verb::SupplyAim => true,
        };
        // What is left to finish can no longer be started, but may still wait for its player.
        let counts = move |grant: &GrantInfo<'_>| !(grant.is_leaving() && matches!(verb, Verb::Activate(_)));
        let named = world.grants_and_leaving(actor).into_iter().flatten().filter(is_named).filter(counts);
        named.filter_map(|grant| Some((grant, world.library().ability(grant.ability())?)))
    }

    /// Whether it would start or reach this grant's ability now, and if it would not start, why.
    fn reaches(
        &self,
        world: &View,
        host: &mut dyn Host,
        actor: ActorId,
        grant: &GrantInfo<'_>,
    ) -> Result<(), Option<Denial>> {
        let waits = |waiting: Waiting| tasks(world, actor, grant).any(|task| task.waiting() == waiting);
        let ability = world.library().ability(grant.ability());
        let reaches = match self.verb {
            Verb::Press(_) if waits(Waiting::Press) => true,
            Verb::Press(_) if !ability.is_some_and(|ability| may_start(grant, ability)) => false,
            Verb::Activate(_) | Verb::Press(_) => {
                return grant.check_with(&Payload::at(self.aim.clone()), host).map_err(Some);
            }
            Verb::Release(_) => waits(Waiting::Release),
            Verb::Confirm | Verb::Decline => waits(Waiting::Confirmation),
            Verb::SupplyAim => ability.is_some_and(|ability| {
                tasks(world, actor, grant).any(|task| takes_players_aim(&task, ability))
            }),
            Verb::Cancel(ability) => world.is_active(actor, ability) == Ok(true),
        };
        if reaches { Ok(()) } else { Err(None) }
    }

    /// The grants that a player may ask this of, and that the server knows of.
    fn shared<'a>(&self, world: &'a View, actor: ActorId) -> impl Iterator<Item = GrantInfo<'a>> {
        let allowed = self.allowed(world, actor);
        allowed.filter(|(_, ability)| ability.net != NetPolicy::LocalOnly).map(|(grant, _)| grant)
    }

    /// The abilities that it would start or reach now.
    pub(super) fn reached(
        &self,
        world: &View,
        host: &mut dyn Host,
        actor: ActorId,
    ) -> impl Iterator<Item = AbilityId> {
        self.shared(world, actor)
            .filter(move |grant| self.reaches(world, host, actor, grant).is_ok())
            .map(|grant| grant.ability())
    }

    /// The grants that may get its aim. One that cannot start yet still may, from a buffer.
    pub(super) fn aimed(&self, world: &View, actor: ActorId) -> Vec<crate::state::Slot> {
        let gets_aim = |grant: &GrantInfo<'_>| match self.verb {
            Verb::Activate(_) | Verb::Press(_) => true,
            Verb::Confirm | Verb::SupplyAim => self.reaches(world, &mut NoHost, actor, grant).is_ok(),
            Verb::Release(_) | Verb::Cancel(_) | Verb::Decline => false,
        };
        let aimed = self.shared(world, actor).filter(gets_aim);
        aimed.map(|grant| crate::state::Slot { ability: grant.ability(), item: grant.item() }).collect()
    }

    /// Whether nothing but its range could keep it from doing something now. Waiting would only make that worse.
    pub(super) fn is_ready(&self, world: &View, host: &mut dyn Host, actor: ActorId) -> bool {
        self.shared(world, actor).any(|grant| {
            matches!(self.reaches(world, host, actor, &grant), Ok(()) | Err(Some(Denial::Range { .. })))
        })
    }

    /// The first ability that it reaches.
    pub(super) fn effect(&self, world: &View, host: &mut dyn Host, actor: ActorId) -> Option<AbilityId> {
        self.reached(world, host, actor).next()
    }

    /// On a client, an ability of which only the server can tell whether this starts it.
    pub(super) fn open_question(
        &self,
        world: &View,
        host: &mut dyn Host,
        actor: ActorId,
    ) -> Option<AbilityId> {
        let is_open =
            |grant: &GrantInfo<'_>| self.reaches(world, host, actor, grant) == Err(Some(Denial::Role));
        self.shared(world, actor).find(is_open).map(|grant| grant.ability())
    }

    /// Whether all that it names is `LocalOnly`, so that the server need not hear of it.
    pub(super) fn is_local(&self, world: &View, actor: ActorId) -> bool {
        let mut policies = self.grants(world, actor).map(|(_, ability)| ability.net).peekable();
        let names_its_ability = !matches!(self.verb, Verb::Confirm | Verb::Decline | Verb::SupplyAim);
        names_its_ability
            && policies.peek().is_some()
            && policies.all(|policy| policy == NetPolicy::LocalOnly)
    }

    fn is_allowed(
        &self,
        world: &View,
        actor: ActorId,
        (grant, ability): &(GrantInfo<'_>, &AbilityDef),
    ) -> bool {
        let may_end = matches!(client_may(grant, ability), ClientMay::StartAndEnd | ClientMay::End);
        match self.verb {
            Verb::Activate(_) => may_start(grant, ability),
            // A client is not always sent the tasks, so it cannot tell whether a running ability waits.
            Verb::Press(_) => {
                may_start(grant, ability)
                    || (may_answer(grant, ability) && world.is_active(actor, grant.ability()) == Ok(true))
            }
            Verb::Cancel(_) => may_end,
            Verb::Release(_) | Verb::Confirm => may_answer(grant, ability),
            Verb::Decline => may_answer(grant, ability) || may_end,
            // The game on the server aims what runs only there.
            Verb::SupplyAim => may_answer(grant, ability) && ability.net != NetPolicy::ServerOnly,
        }
    }

    /// The grants that it names, and that a player may ask this of.
    fn allowed<'a>(
        &self,
        world: &'a View,
        actor: ActorId,
    ) -> impl Iterator<Item = (GrantInfo<'a>, &'a AbilityDef)> {
        self.grants(world, actor).filter(move |named| self.is_allowed(world, actor, named))
    }

    /// What both sides can refuse without asking the game.
    pub(super) fn check(&self, world: &View, actor: ActorId) -> Result<(), Rejection> {
        if self.aim.actors.len() > MAX_TARGETS || self.aim.validate().is_err() {
            return Err(Rejection::BadAim);
        }
        let mut allowed =
            self.grants(world, actor).map(|named| self.is_allowed(world, actor, &named)).peekable();
        if allowed.peek().is_none() || allowed.any(|is_allowed| is_allowed) {
            Ok(())
        } else {
            Err(Rejection::Forbidden)
        }
    }

    /// Makes the calls, but only on the grants that allow it. A denial is an event.
    pub(super) fn perform(&self, game: &mut Driver<'_>, actor: ActorId) {
        let named = |ability| {
            let filter = AbilityFilter::default().ability(ability);
            if let Some(item) = self.item { filter.item(item) } else { filter }
        };
        match self.verb {
            Verb::Activate(ability) => self.activate_allowed(game, actor, named(ability)),
            Verb::Press(Button::Input(tag)) if self.is_plain(game, actor) => {
                _ = game.press(actor, tag, &Payload::at(self.aim.clone()))
            }
            Verb::Press(_) => {
                for slot in self.allowed_slots(game, actor) {
                    // A press that nothing waits for would start the ability. An earlier one may have ended the wait.
                    let found = self.allowed(game, actor).find(|(grant, ability)| {
                        slot_of(grant) == slot
                            && (may_start(grant, ability)
                                || self.reaches(game, &mut NoHost, actor, grant).is_ok())
                    });
                    if let Some(aim) = found.map(|(_, ability)| narrowed(&self.aim, ability)) {
                        _ = game.press_matching(actor, &only(slot), &Payload::at(aim));
                    }
                }
            }
            Verb::Cancel(_) => {
                for slot in self.allowed_slots(game, actor) {
                    _ = game.cancel_matching(actor, &only(slot));
                }
            }
            Verb::Release(Button::Input(tag)) if self.is_plain(game, actor) => _ = game.release(actor, tag),
            Verb::Release(_) => {
                for slot in self.allowed_slots(game, actor) {
                    _ = game.release_matching(actor, &only(slot));
                }
            }
            Verb::Confirm | Verb::Decline => {
                for (task, aim) in
                    self.answered(game, actor, |task, _| task.waiting() == Waiting::Confirmation)
                {
                    _ = game.answer_task(task, (self.verb == Verb::Confirm).then_some(&aim));
                }
            }
            Verb::SupplyAim => {
                for (task, aim) in self.answered(game, actor, takes_players_aim) {
                    _ = game.supply_aim(task, &aim);
                }
            }
        }
    }

    /// Whether every grant that it names may be started with it as it stands.
    fn is_plain(&self, world: &View, actor: ActorId) -> bool {
        self.aim.actors.len() <= 1
            && self.grants(world, actor).all(|(grant, ability)| may_start(&grant, ability))
    }

    /// Each once, oldest first.
    fn allowed_slots(&self, world: &View, actor: ActorId) -> Vec<Slot> {
        let mut seen = BTreeSet::new();
        self.allowed(world, actor)
            .map(|(grant, _)| slot_of(&grant))
            .filter(|slot| seen.insert(*slot))
            .collect()
    }

    fn activate_allowed(&self, game: &mut Driver<'_>, actor: ActorId, named: AbilityFilter) {
        let (filter, aim) = if self.is_plain(game, actor) {
            (named, self.aim.clone())
        } else {
            let ready_first =
                |(grant, _): &(GrantInfo<'_>, _)| self.reaches(game, &mut NoHost, actor, grant).is_err();
            let Some((grant, ability)) = self.allowed(game, actor).min_by_key(ready_first) else { return };
            (only(slot_of(&grant)), narrowed(&self.aim, ability))
        };
        _ = game.activate_matching(actor, &filter, &Payload::at(aim));
    }

    /// The tasks that it may answer and that pass `waits`, oldest first, each with as much of the aim as it takes.
    fn answered(
        &self,
        world: &View,
        actor: ActorId,
        waits: impl Fn(&TaskInfo<'_>, &AbilityDef) -> bool,
    ) -> BTreeMap<TaskHandle, Targets> {
        let mut aims = BTreeMap::new();
        for (grant, ability) in self.allowed(world, actor) {
            for task in tasks(world, actor, &grant).filter(|task| waits(task, ability)) {
                aims.insert(task.handle(), narrowed(&self.aim, ability));
            }
        }
        aims
    }
}

fn client_may(grant: &GrantInfo<'_>, ability: &AbilityDef) -> ClientMay {
    match ability.client_may {
        _ if ability.net == NetPolicy::LocalOnly => ClientMay::StartAndEnd,
        Some(may) => may,
        None if grant.input().is_some() => ClientMay::StartAndEnd,
        None => ClientMay::Neither,
    }
}

fn may_start(grant: &GrantInfo<'_>, ability: &AbilityDef) -> bool {
    !grant.is_leaving() && matches!(client_may(grant, ability), ClientMay::StartAndEnd | ClientMay::Start)
}

fn may_answer(grant: &GrantInfo<'_>, ability: &AbilityDef) -> bool {
    matches!(client_may(grant, ability), ClientMay::StartAndEnd | ClientMay::Start | ClientMay::Answer)
}

/// An ability, and its item or nobody.
type Slot = (AbilityId, ActorId);

fn item_of(grant: &GrantInfo<'_>) -> ActorId {
    grant.item().unwrap_or(ActorId::NOBODY)
}

fn slot_of(grant: &GrantInfo<'_>) -> Slot {
    (grant.ability(), item_of(grant))
}

fn only((ability, item): Slot) -> AbilityFilter {
    AbilityFilter::default().ability(ability).item(item)
}

/// `HostMany` fires for each aim, so a player could set its rate. That takes a `client_may` that is written.
fn takes_players_aim(task: &TaskInfo<'_>, ability: &AbilityDef) -> bool {
    let node = &ability.graph.nodes[task.node().index as usize];
    let repeats = node.op.targeting().is_some_and(|own| own.confirm == Confirmation::HostMany);
    task.waiting() == Waiting::Aim
        && (!repeats || ability.client_may.is_some() || ability.net == NetPolicy::LocalOnly)
}

fn tasks<'a>(
    world: &'a View,
    actor: ActorId,
    grant: &GrantInfo<'_>,
) -> impl Iterator<Item = TaskInfo<'a>> + use<'a> {
    let slot = (grant.ability(), grant.item());
    let running = world.abilities(actor).into_iter().flatten();
    running
        .filter(move |running| (running.ability(), running.item()) == slot)
        .flat_map(|running| running.tasks())
}

//! What a player asks of an actor. The server and the client's prediction run it through the same code.

use gasworks_schemas::assets::{ClientMay, NetPolicy};

use super::Rejection;
use super::wire::{Wire, wire_enum, wire_struct};
use crate::library::AbilityDef;
use crate::{
    AbilityFilter, AbilityId, ActorId, Denial, Driver, GrantInfo, Payload, TagId, Targets, TaskInfo, View,
    Waiting,
};

const MOST_TARGETS: usize = 16;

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
        (self.actors.to_vec(), self.point).put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let (actors, point): (Vec<ActorId>, _) = Wire::take(bytes)?;
        Some(Self { actors: actors.into(), point })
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

    /// As [`Driver::confirm`].
    pub fn confirm() -> Self {
        Self::new(Verb::Confirm)
    }

    /// As [`Driver::decline`].
    pub fn decline() -> Self {
        Self::new(Verb::Decline)
    }

    /// As [`Driver::supply_aim`], for each of the actor's tasks that waits for one.
    pub fn supply_aim() -> Self {
        Self::new(Verb::SupplyAim)
    }

    /// Aims it at up to 16 actors, or at a point.
    #[must_use]
    pub fn at(self, aim: impl Into<Targets>) -> Self {
        Self { aim: aim.into(), ..self }
    }

    /// Only for the ability that was granted with this item.
    #[must_use]
    pub fn with_item(self, item: ActorId) -> Self {
        Self { item: Some(item), ..self }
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
        let (verb, item) = (self.verb, self.item);
        let is_named = move |grant: &GrantInfo<'_>| match verb {
            Verb::Press(Button::Input(tag)) | Verb::Release(Button::Input(tag)) => grant.input() == Some(tag),
            Verb::Press(Button::Ability(ability))
            | Verb::Release(Button::Ability(ability))
            | Verb::Activate(ability)
            | Verb::Cancel(ability) => {
                grant.ability() == ability && item.is_none_or(|item| grant.item() == Some(item))
            }
            Verb::Confirm | Verb::Decline | Verb::SupplyAim => true,
        };
        let named = world.grants(actor).into_iter().flatten().filter(is_named);
        named.filter_map(|grant| Some((grant, world.library().ability(grant.ability())?)))
    }

    /// Whether it would start or reach this grant's ability now, and if it would not start, why.
    fn reaches(&self, world: &View, actor: ActorId, grant: &GrantInfo<'_>) -> Result<(), Option<Denial>> {
        let waits = |waiting: Waiting| tasks(world, actor, grant).any(|task| task.waiting() == waiting);
        let reaches = match self.verb {
            Verb::Press(_) if waits(Waiting::Press) => true,
            Verb::Activate(_) | Verb::Press(_) => {
                return grant.check(&Payload::at(self.aim.clone())).map_err(Some);
            }
            Verb::Release(_) => waits(Waiting::Release),
            Verb::Confirm | Verb::Decline => waits(Waiting::Confirmation),
            Verb::SupplyAim => waits(Waiting::Aim),
            Verb::Cancel(ability) => world.is_active(actor, ability) == Ok(true),
        };
        if reaches { Ok(()) } else { Err(None) }
    }

    /// The first ability that it would start or reach now, of those that the server knows of.
    pub(super) fn effect(&self, world: &View, actor: ActorId) -> Option<AbilityId> {
        let mut shared = self.grants(world, actor).filter(|(_, ability)| ability.net != NetPolicy::LocalOnly);
        shared.find(|(grant, _)| self.reaches(world, actor, grant).is_ok()).map(|(grant, _)| grant.ability())
    }

    /// On a client, an ability of which only the server can tell whether this starts it.
    pub(super) fn open_question(&self, world: &View, actor: ActorId) -> Option<AbilityId> {
        let mut shared = self.grants(world, actor).filter(|(_, ability)| ability.net != NetPolicy::LocalOnly);
        let is_open = |grant: &GrantInfo<'_>| self.reaches(world, actor, grant) == Err(Some(Denial::Role));
        shared.find(|(grant, _)| is_open(grant)).map(|(grant, _)| grant.ability())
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
        let may =
            if ability.net == NetPolicy::LocalOnly { ClientMay::StartAndEnd } else { ability.client_may };
        match self.verb {
            Verb::Press(_) if tasks(world, actor, grant).any(|task| task.waiting() == Waiting::Press) => true,
            Verb::Activate(_) | Verb::Press(_) => matches!(may, ClientMay::StartAndEnd | ClientMay::Start),
            Verb::Cancel(_) => matches!(may, ClientMay::StartAndEnd | ClientMay::End),
            // The game on the server aims what runs only there.
            Verb::SupplyAim => ability.net != NetPolicy::ServerOnly,
            Verb::Release(_) | Verb::Confirm | Verb::Decline => true,
        }
    }

    /// What both sides can refuse without asking the game.
    pub(super) fn check(&self, world: &View, actor: ActorId) -> Result<(), Rejection> {
        if self.aim.actors.len() > MOST_TARGETS || self.aim.validate().is_err() {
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

    /// Makes the calls, but only on the abilities that allow it. A denial is an event.
    pub(super) fn perform(&self, game: &mut Driver<'_>, actor: ActorId) {
        let of = |ability, item: Option<ActorId>| {
            item.into_iter().fold(AbilityFilter::default().ability(ability), AbilityFilter::item)
        };
        let (allowed, forbidden): (Vec<_>, Vec<_>) =
            self.grants(game, actor).partition(|named| self.is_allowed(game, actor, named));
        let asking = allowed.iter().flat_map(|(grant, _)| tasks(game, actor, grant));
        let aims: Vec<_> =
            asking.filter(|task| task.waiting() == Waiting::Aim).map(|task| task.handle()).collect();
        let mut slots: Vec<_> = allowed.iter().map(|(grant, _)| (grant.ability(), grant.item())).collect();
        slots.sort_unstable();
        slots.dedup();
        let (is_all_allowed, payload) = (forbidden.is_empty(), Payload::at(self.aim.clone()));
        match self.verb {
            Verb::Activate(ability) if is_all_allowed => {
                _ = game.activate_matching(actor, &of(ability, self.item), &payload)
            }
            // An ability may run on after its grant has gone.
            Verb::Cancel(ability) if !slots.is_empty() => {
                _ = game.cancel_matching(actor, &of(ability, self.item))
            }
            Verb::Activate(_) | Verb::Cancel(_) => {}
            Verb::Press(Button::Input(tag)) if is_all_allowed => _ = game.press(actor, tag, &payload),
            Verb::Press(Button::Ability(ability)) if is_all_allowed => {
                _ = game.press_matching(actor, &of(ability, self.item), &payload)
            }
            Verb::Press(_) => slots
                .into_iter()
                .for_each(|(ability, item)| _ = game.press_matching(actor, &of(ability, item), &payload)),
            Verb::Release(Button::Input(tag)) => _ = game.release(actor, tag),
            Verb::Release(Button::Ability(ability)) => {
                _ = game.release_matching(actor, &of(ability, self.item))
            }
            Verb::Confirm => _ = game.confirm(actor, &self.aim),
            Verb::Decline => _ = game.decline(actor),
            Verb::SupplyAim => aims.into_iter().for_each(|task| _ = game.supply_aim(task, &self.aim)),
        }
    }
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

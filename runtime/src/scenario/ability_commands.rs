//! A scenario's steps that use abilities, compiled and done.

use gasworks_schemas::assets::Action;
use gasworks_schemas::path::FieldPath;

use super::stage::Point;
use crate::library::{Lowering, Program, terms};
use crate::net::Input;
use crate::{
    AbilityFilter, AbilityId, ActorId, Driver, EffectId, Error, Grant, Levelled, Payload, TagId, Targets,
    Waiting,
};

/// Actors are places in the scenario's list.
pub(super) enum AbilityCommand {
    Activate(Button, Aim),
    Cancel(AbilityId),
    Press(Button, Aim),
    Release(Button),
    Confirm(Aim),
    Decline,
    Supply(Aim),
    Send { event: TagId, source: Option<usize>, aim: Aim, magnitude: Program },
    Grant { ability: AbilityId, terms: Grant, item: Option<usize> },
    Revoke(AbilityId),
    Equip(usize),
    Unequip(usize),
    HandOver { item: usize, to: usize },
    SwapAvatar,
    SetAbilityLevel(AbilityId, f64),
    SetEffectLevel(EffectId, f64),
}

pub(super) struct Aim {
    target: Option<usize>,
    point: Option<Point>,
    /// Whether the point only says which member of a pack is meant.
    only_picks: bool,
}

impl Aim {
    fn targets(&self, actors: &[ActorId]) -> Targets {
        Targets::new(
            self.target.map(|target| actors[target]).into_iter().collect(),
            self.point.filter(|_| !self.only_picks).map(|(x, y)| [x, y, 0.0]),
        )
    }
}

pub(super) struct Button {
    input: Option<TagId>,
    ability: Option<AbilityId>,
    item: Option<usize>,
}

impl AbilityCommand {
    /// With the actor that does it.
    pub fn new(lowering: &mut Lowering<'_>, field: &FieldPath, action: &Action) -> Option<(usize, Self)> {
        let scope = lowering.scope.clone();
        let who = |name: &Option<String>| scope.participant(name.as_ref()?);
        let aim = |target: &Option<String>, point: &Option<Point>| Aim {
            target: who(target),
            point: *point,
            only_picks: false,
        };
        let button = |input: &Option<String>, ability: Option<&String>, item: &Option<String>| Button {
            input: input.as_ref().and_then(|input| lowering.id(input)),
            ability: ability.and_then(|ability| lowering.id(ability)),
            item: who(item),
        };
        let (actor, command) = match action {
            Action::Activate { actor, ability, target, point, item, .. } => {
                (actor, Self::Activate(button(&None, Some(ability), item), aim(target, point)))
            }
            Action::Cancel { actor, ability, .. } => (actor, Self::Cancel(lowering.id(ability)?)),
            Action::Press { actor, input, ability, item, target, point, .. } => {
                (actor, Self::Press(button(input, ability.as_ref(), item), aim(target, point)))
            }
            Action::Release { actor, input, ability, item, .. } => {
                (actor, Self::Release(button(input, ability.as_ref(), item)))
            }
            Action::Confirm { actor, target, point, .. } => (actor, Self::Confirm(aim(target, point))),
            Action::Decline { actor, .. } => (actor, Self::Decline),
            Action::Supply { actor, target, point, .. } => (actor, Self::Supply(aim(target, point))),
            Action::Send { actor, event, source, target, magnitude, .. } => {
                let magnitude = lowering.program(&field.join("magnitude"), magnitude);
                (
                    actor,
                    Self::Send {
                        event: lowering.id(event)?,
                        source: who(source),
                        aim: aim(target, &None),
                        magnitude,
                    },
                )
            }
            Action::Grant { actor, ability, level, input, item, .. } => {
                let (ability, terms) = terms(lowering.names, ability, *level, input.as_ref())?;
                (actor, Self::Grant { ability, terms, item: who(item) })
            }
            Action::Revoke { actor, ability, .. } => (actor, Self::Revoke(lowering.id(ability)?)),
            Action::Equip { actor, item, .. } => (actor, Self::Equip(scope.participant(item)?)),
            Action::Unequip { actor, item, .. } => (actor, Self::Unequip(scope.participant(item)?)),
            Action::HandOver { actor, item, to, .. } => {
                (actor, Self::HandOver { item: scope.participant(item)?, to: scope.participant(to)? })
            }
            Action::SetLevel { actor, ability: Some(ability), level, .. } => {
                (actor, Self::SetAbilityLevel(lowering.id(ability)?, *level))
            }
            Action::SetLevel { actor, effect: Some(effect), level, .. } => {
                (actor, Self::SetEffectLevel(lowering.id(effect)?, *level))
            }
            Action::SwapAvatar { actor, .. } => (actor, Self::SwapAvatar),
            _ => return None,
        };
        Some((scope.participant(actor)?, command))
    }

    /// The actor that it uses as an item.
    pub fn item(&self) -> Option<usize> {
        match self {
            Self::Grant { item, .. } => *item,
            Self::Equip(item) | Self::HandOver { item, .. } => Some(*item),
            _ => None,
        }
    }

    pub fn mark_pack(&mut self, is_pack: impl Fn(usize) -> bool) {
        if let Self::Activate(_, aim) | Self::Press(_, aim) | Self::Confirm(aim) | Self::Supply(aim) = self {
            aim.only_picks = aim.target.is_some_and(is_pack);
        }
    }

    /// Its target and its point, if it has both.
    pub fn target_and_point(&self) -> Option<(usize, Point)> {
        match self {
            Self::Activate(_, aim) | Self::Press(_, aim) | Self::Confirm(aim) | Self::Supply(aim) => {
                aim.target.zip(aim.point)
            }
            _ => None,
        }
    }

    pub fn magnitude(&self) -> Option<&Program> {
        if let Self::Send { magnitude, .. } = self { Some(magnitude) } else { None }
    }

    /// As a player gives it to a client; `None` for what only the server does.
    pub fn input(&self, actors: &[ActorId]) -> Option<Input> {
        let (mut input, item, aim) = match self {
            Self::Activate(button, aim) => (Input::activate(button.ability?), button.item, Some(aim)),
            Self::Cancel(ability) => (Input::cancel(*ability), None, None),
            Self::Press(Button { input: Some(input), .. }, aim) => (Input::press(*input), None, Some(aim)),
            Self::Press(button, aim) => (Input::press_ability(button.ability?), button.item, Some(aim)),
            Self::Release(Button { input: Some(input), .. }) => (Input::release(*input), None, None),
            Self::Release(button) => (Input::release_ability(button.ability?), button.item, None),
            Self::Confirm(aim) => (Input::confirm(), None, Some(aim)),
            Self::Decline => (Input::decline(), None, None),
            Self::Supply(aim) => (Input::supply_aim(), None, Some(aim)),
            _ => return None,
        };
        if let Some(item) = item {
            input = input.with_item(actors[item]);
        }
        if let Some(aim) = aim {
            input = input.at(aim.targets(actors));
        }
        Some(input)
    }

    /// A denial is no error, since it is the ability's own rule.
    pub fn act(
        &self,
        game: &mut Driver<'_>,
        actor: ActorId,
        actors: &[ActorId],
        magnitude: f64,
    ) -> Result<(), Error> {
        let targets = |aim: &Aim| aim.targets(actors);
        let of = |ability: &AbilityId| AbilityFilter::default().ability(*ability);
        let filter = |button: &Button| {
            let filter = button.ability.as_ref().map(of).unwrap_or_default();
            if let Some(item) = button.item { filter.item(actors[item]) } else { filter }
        };
        match self {
            Self::Activate(button, aim) => {
                match game.activate_matching(actor, &filter(button), &Payload::at(targets(aim))) {
                    Ok(_) | Err(Error::Denied(_)) => Ok(()),
                    Err(error) => Err(error),
                }
            }
            Self::Cancel(ability) => game.cancel_matching(actor, &of(ability)).map(drop),
            Self::Press(Button { input: Some(input), .. }, aim) => {
                game.press(actor, *input, &Payload::at(targets(aim))).map(drop)
            }
            Self::Press(button, aim) => {
                game.press_matching(actor, &filter(button), &Payload::at(targets(aim))).map(drop)
            }
            Self::Release(Button { input: Some(input), .. }) => game.release(actor, *input),
            Self::Release(button) => game.release_matching(actor, &filter(button)),
            Self::Confirm(aim) => game.confirm(actor, &targets(aim)).map(drop),
            Self::Decline => game.decline(actor).map(drop),
            Self::Supply(aim) => {
                let tasks = game.abilities(actor)?.flat_map(|running| running.tasks());
                let aiming: Vec<_> =
                    tasks.filter(|task| task.waiting() == Waiting::Aim).map(|task| task.handle()).collect();
                for task in aiming {
                    let _an_earlier_one_may_have_ended_it = game.supply_aim(task, &targets(aim));
                }
                Ok(())
            }
            Self::Send { event, source, aim, .. } => {
                let source = source.map_or(actor, |source| actors[source]);
                game.send_event(
                    actor,
                    *event,
                    &Payload::at(targets(aim)).with_instigator(source).with_magnitude(magnitude),
                )
            }
            Self::Grant { ability, terms, item } => {
                game.grant(actor, *ability, Grant { item: item.map(|item| actors[item]), ..*terms }).map(drop)
            }
            Self::Revoke(ability) => game.revoke_matching(actor, &of(ability)).map(drop),
            Self::Equip(item) => game.equip(actor, actors[*item]),
            Self::Unequip(item) => game.unequip(actor, actors[*item]).map(drop),
            Self::HandOver { item, to } => game.hand_over(actors[*item], actor, actors[*to]).map(drop),
            Self::SetAbilityLevel(ability, level) => {
                let grants = game.grants(actor)?.filter(|grant| grant.ability() == *ability);
                let grants = grants.map(|grant| grant.handle().into()).collect();
                set_levels(game, grants, *level, Error::NoSuchGrant)
            }
            Self::SetEffectLevel(effect, level) => {
                let copies = game.effects(actor)?.filter(|copy| copy.spec().effect() == *effect);
                let copies = copies.map(|copy| copy.handle().into()).collect();
                set_levels(game, copies, *level, Error::NoSuchEffect)
            }
            Self::SwapAvatar => game.swap_avatar(actor, game.avatar(actor)? + 1),
        }
    }
}

/// `missing` is the error if there are none.
fn set_levels(game: &mut Driver<'_>, all: Vec<Levelled>, level: f64, missing: Error) -> Result<(), Error> {
    if all.is_empty() {
        return Err(missing);
    }
    for one in all {
        let _an_earlier_one_may_have_ended_it = game.set_level(one, level);
    }
    Ok(())
}

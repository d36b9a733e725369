//! What a designer does on the stage, as changes to a scenario.

use gasworks_runtime::scenario::Point;
use gasworks_schemas::assets::{Action, Asset, Movement, Participant, Scenario, ScenarioStep};
use gasworks_schemas::names::same_name;
use gasworks_schemas::rename::rename_each;

use super::renames::Renames;

/// How long a scenario goes on after something played by hand, so that its outcome is seen.
pub const AFTERMATH: f64 = 3.0;

/// How long after a step by hand a quick look takes its own turns again. It is more than a beat of the stage.
const GRACE: f64 = 2.0;

#[derive(Clone, Debug)]
pub enum Amendment {
    Step(ScenarioStep),
    /// At time 0 it sets where the actor starts. Later it is a `Move`.
    Place {
        actor: String,
        at: f64,
        to: Point,
    },
    AddActor(String, Participant),
    /// With the steps that it takes part in.
    RemoveActor(String),
    Moves(String, Movement),
    AddWall((Point, Point)),
    RemoveWall((Point, Point)),
    /// So that the scenario lasts to this time, when the answer to the step before is over.
    Lengthen(f64),
}

/// One of an actor's grants, as steps name it.
#[derive(Clone, Debug, PartialEq)]
pub struct Button {
    pub actor: String,
    pub ability: String,
    pub item: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Aim {
    pub target: Option<String>,
    pub point: Option<Point>,
}

impl Amendment {
    /// A player's step: `keyword` is `Activate`, `Press`, `Release`, `Confirm`, `Decline` or `Supply`.
    pub fn played(at: f64, keyword: &str, actor: &str, button: Option<&Button>, aim: &Aim) -> Option<Self> {
        let mut action = Action::blank(keyword, actor)?;
        if let (Action::Activate { ability, item, .. }, Some(button)) = (&mut action, button) {
            (*ability, *item) = (button.ability.clone(), button.item.clone());
        }
        if let (Action::Press { ability, item, .. } | Action::Release { ability, item, .. }, Some(button)) =
            (&mut action, button)
        {
            (*ability, *item) = (Some(button.ability.clone()), button.item.clone());
        }
        if let Action::Press { target, point, .. }
        | Action::Confirm { target, point, .. }
        | Action::Supply { target, point, .. } = &mut action
        {
            (*target, *point) = (aim.target.clone(), aim.point);
        }
        Some(Self::Step(ScenarioStep::new(at, action)))
    }

    /// With no heading, the actor stops.
    pub fn steer(at: f64, actor: &str, heading: Option<f64>) -> Self {
        Self::Step(ScenarioStep::new(at, Action::Steer { actor: actor.to_owned(), heading }))
    }

    /// One turn of an actor's. With no clock, it is of `Turn`.
    pub fn advance(at: f64, actor: &str, clock: Option<&str>) -> Self {
        let action =
            Action::Advance { actor: actor.to_owned(), clock: clock.map(str::to_owned), by: 1.0.into() };
        Self::Step(ScenarioStep::new(at, action))
    }

    /// When it is, if it is an `Advance`.
    pub fn advances_at(&self) -> Option<f64> {
        self.as_played().filter(|step| is_an_advance(step)).map(|step| step.at)
    }

    /// Its step, if that is something that a player does.
    pub fn as_played(&self) -> Option<&ScenarioStep> {
        match self {
            Self::Step(step) if is_a_players(&step.action) => Some(step),
            _ => None,
        }
    }

    /// Whether it only ends what the step before began.
    pub fn is_release(&self) -> bool {
        let action = self.as_played().map(|step| &step.action);
        matches!(self, Self::Lengthen(_))
            || matches!(action, Some(Action::Release { .. } | Action::Steer { heading: None, .. }))
    }

    pub fn is_steering(&self) -> bool {
        matches!(self.as_played().map(|step| &step.action), Some(Action::Steer { heading: Some(_), .. }))
    }

    pub fn rename(&mut self, renames: &Renames) {
        // The walk over names takes a whole asset.
        let mut scenario = Scenario::default();
        match self {
            Self::Step(step) => scenario.steps.push(step.clone()),
            Self::AddActor(name, actor) => scenario.actors.push((name.clone(), actor.clone())),
            Self::Place { .. }
            | Self::RemoveActor(_)
            | Self::Moves(..)
            | Self::AddWall(_)
            | Self::Lengthen(_)
            | Self::RemoveWall(_) => return,
        }
        let mut asset = Asset::Scenario(scenario);
        rename_each(&mut asset, |kind, old| renames.new_name(kind, old));
        let Asset::Scenario(mut scenario) = asset else { return };
        if let Some(step) = scenario.steps.pop() {
            *self = Self::Step(step);
        } else if let Some((name, actor)) = scenario.actors.pop() {
            *self = Self::AddActor(name, actor);
        }
    }

    pub fn apply(&self, scenario: &mut Scenario) {
        match self {
            Self::Step(step) => {
                // The turns and stops of an earlier try would pull the actor off its new way.
                if let Some(actor) = walker(&step.action) {
                    let is_its =
                        |other: &ScenarioStep| walker(&other.action).is_some_and(|it| same_name(it, actor));
                    scenario.steps.retain(|other| other.at < step.at || !is_its(other));
                }
                let mut routed = step.clone();
                super::network::route(scenario, &mut routed);
                insert(scenario, routed);
                if is_a_players(&step.action) {
                    scenario.duration = scenario.duration.max((step.at + AFTERMATH).ceil());
                }
            }
            Self::Place { actor, at, to } => place(scenario, actor, *at, *to),
            Self::AddActor(name, actor) => scenario.actors.push((name.clone(), actor.clone())),
            Self::Moves(name, moves) => {
                let named = scenario.actors.iter_mut().filter(|(other, _)| other == name);
                named.for_each(|(_, actor)| actor.moves = *moves);
            }
            Self::Lengthen(time) => scenario.duration = scenario.duration.max(time.ceil()),
            Self::AddWall(wall) => scenario.walls.push(*wall),
            Self::RemoveWall(wall) => scenario.walls.retain(|other| other != wall),
            Self::RemoveActor(name) => {
                scenario.actors.retain(|(other, _)| other != name);
                for (_, holder) in scenario.actors.iter_mut() {
                    holder.items.retain(|item| !same_name(item, name));
                    holder.abilities.retain(|held| held.item.as_ref().is_none_or(|it| !same_name(it, name)));
                }
                scenario.steps.retain(|step| !cast_of(&step.action).any(|other| same_name(other, name)));
            }
        }
    }
}

/// Readies a quick look for the designer's `tries`. Its own turns wait while the designer plays, and then go on.
pub fn make_way(scenario: &mut Scenario, tries: &[Amendment]) {
    let played = || tries.iter().filter_map(Amendment::as_played);
    let Some(first) = played().next() else { return };
    let turns: Vec<ScenarioStep> = scenario.steps.iter().filter(|own| is_an_advance(own)).cloned().collect();
    let length = scenario.duration;
    take_over(scenario, first);
    let mut times: Vec<f64> = played().map(|step| step.at).filter(|at| *at >= first.at).collect();
    times.sort_by(f64::total_cmp);
    for (place, time) in times.iter().enumerate() {
        let (at, next) = (time + GRACE, times.get(place + 1));
        if next.is_some_and(|next| *next < at) {
            continue;
        }
        for turn in &turns {
            let Some(every) = turn.every else { continue };
            let times = next.map(|next| ((next - at) / every + 1e-9) as u32 + 1);
            insert(scenario, ScenarioStep { at, times, ..turn.clone() });
            scenario.duration = scenario.duration.max((at + length).ceil());
        }
    }
}

/// Drops what a quick look would play by itself from the designer's `first` step on.
pub fn take_over(scenario: &mut Scenario, first: &ScenarioStep) {
    let is_press = matches!(first.action, Action::Press { .. }) || walker(&first.action).is_some();
    let stays =
        |own: &ScenarioStep| own.at < first.at || (own.at == first.at && (!is_press || is_an_advance(own)));
    scenario.steps.retain(|own| !is_a_players(&own.action) || stays(own));
    for own in scenario.steps.iter_mut().filter(|own| is_an_advance(own)) {
        if let Some(every) = own.every {
            let so_far = ((first.at - own.at) / every + 1e-9) as u32 + 1;
            own.times = Some(own.times.map_or(so_far, |times| times.min(so_far)));
        }
    }
}

fn is_an_advance(step: &ScenarioStep) -> bool {
    matches!(step.action, Action::Advance { .. })
}

fn is_a_players(action: &Action) -> bool {
    ["Activate", "Press", "Release", "Confirm", "Decline", "Supply", "Walk", "Steer", "Advance"]
        .contains(&action.keyword())
}

fn walker(action: &Action) -> Option<&str> {
    if let Action::Walk { actor, .. } | Action::Steer { actor, .. } = action { Some(actor) } else { None }
}

/// Puts a step after all that are due by its time, and gives its place.
pub fn insert(scenario: &mut Scenario, step: ScenarioStep) -> usize {
    let place = scenario.steps.iter().rposition(|other| other.at <= step.at).map_or(0, |last| last + 1);
    scenario.duration = scenario.duration.max(step.at);
    scenario.steps.insert(place, step);
    place
}

fn place(scenario: &mut Scenario, name: &str, at: f64, point: Point) {
    scenario.steps.retain(|step| {
        let moves_it = matches!(&step.action, Action::Move { actor, .. } if same_name(actor, name));
        !(moves_it && step.at == at && step.every.is_none())
    });
    if at == 0.0 {
        let named = scenario.actors.iter_mut().filter(|(other, _)| other == name);
        named.for_each(|(_, actor)| actor.position = Some(point));
    } else {
        insert(scenario, ScenarioStep::new(at, Action::Move { actor: name.to_owned(), to: point }));
    }
}

/// The actors that an action names, outside its formulas.
fn cast_of(action: &Action) -> impl Iterator<Item = &String> {
    let names = match action {
        Action::Apply { source, target, .. } => [Some(target), source.as_ref(), None],
        Action::Remove { target, .. } => [Some(target), None, None],
        Action::Activate { actor, target, item, .. } | Action::Press { actor, target, item, .. } => {
            [Some(actor), target.as_ref(), item.as_ref()]
        }
        Action::Send { actor, source, target, .. } => [Some(actor), source.as_ref(), target.as_ref()],
        Action::Release { actor, item: other, .. }
        | Action::Grant { actor, item: other, .. }
        | Action::Confirm { actor, target: other, .. }
        | Action::Supply { actor, target: other, .. } => [Some(actor), other.as_ref(), None],
        Action::Equip { actor, item } | Action::Unequip { actor, item } => [Some(actor), Some(item), None],
        Action::SetLevel { actor, .. } => [Some(actor), None, None],
        Action::HandOver { actor, item, to } => [Some(actor), Some(item), Some(to)],
        Action::AddTag { actor, .. }
        | Action::RemoveTag { actor, .. }
        | Action::SetBase { actor, .. }
        | Action::Despawn { actor }
        | Action::Cancel { actor, .. }
        | Action::Decline { actor }
        | Action::Revoke { actor, .. }
        | Action::SwapAvatar { actor }
        | Action::Move { actor, .. }
        | Action::Advance { actor, .. }
        | Action::Walk { actor, .. }
        | Action::Steer { actor, .. } => [Some(actor), None, None],
        Action::Expect { .. } | Action::ExpectEvent { .. } => [None; 3],
    };
    names.into_iter().flatten()
}

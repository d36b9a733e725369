//! A scenario, compiled.

use crate::ClockId;
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{
    Action, Asset, NameKind, Network, Participant, Scenario, ScenarioStep, Sighting,
};
use gasworks_schemas::check::{LONGEST_SCENARIO, check_file};
use gasworks_schemas::formula::Scope;
use gasworks_schemas::names::same_name;
use gasworks_schemas::path::FieldPath;

use super::ability_commands::AbilityCommand;
use super::cast::{self, Member};
use super::network::On;
use super::patterns::Pattern;
use super::priorities::Lists;
use super::stage::Point;
use crate::library::{Gauge, Loadout, Lowering, Program, extend_loadout, terms};
use crate::{AttributeId, ContextFieldId, EffectId, Library, Micros, TagId};

#[derive(Default)]
pub(super) struct Script {
    pub duration: Micros,
    pub seed: u64,
    pub network: Option<Network>,
    /// None without a network.
    pub clients: Vec<String>,
    /// By actor.
    pub owners: Vec<On>,
    pub actors: Vec<(String, Loadout)>,
    pub steps: Vec<TimedStep>,
    pub walls: Vec<(Point, Point)>,
    /// All that it spawns: the actors, each followed by the rest of its pack.
    pub members: Vec<Member>,
    /// The abilities and items that members get once all have spawned, each with its member's place.
    pub outfit: Vec<(usize, AbilityCommand)>,
    pub priorities: Lists,
    /// The meters that its formulas read.
    pub gauges: std::sync::Arc<[Gauge]>,
    /// The events that its steps expect.
    pub patterns: Vec<Pattern>,
}

pub(super) struct TimedStep {
    /// In the scenario's list, which may also hold steps that were left out.
    pub position: usize,
    pub on: On,
    at: f64,
    every: f64,
    pub times: u64,
    pub command: Command,
}

impl TimedStep {
    /// Each run is rounded on its own, so rounding never adds up.
    pub fn time(&self, run: u64) -> Option<Micros> {
        (run < self.times).then(|| Micros::from_seconds(self.at + run as f64 * self.every))
    }
}

/// Actors are places in the scenario's list.
pub(super) enum Command {
    Apply {
        effect: EffectId,
        source: usize,
        target: usize,
        level: Program,
        stacks: Program,
        caller: Vec<(TagId, Program)>,
        context: Vec<(ContextFieldId, Program)>,
        point: Option<Point>,
    },
    Remove {
        effect: EffectId,
        target: usize,
        stacks: Option<Program>,
    },
    AddTag {
        actor: usize,
        tag: TagId,
    },
    RemoveTag {
        actor: usize,
        tag: TagId,
    },
    Advance {
        actor: usize,
        clock: ClockId,
        by: Program,
    },
    SetBase {
        actor: usize,
        attribute: AttributeId,
        value: Program,
    },
    Despawn {
        actor: usize,
    },
    Move {
        actor: usize,
        to: Point,
    },
    Walk {
        actor: usize,
        to: Point,
    },
    Steer {
        actor: usize,
        heading: Option<f64>,
    },
    Ability(usize, AbilityCommand),
    Expect {
        value: Program,
        is: Program,
        within: f64,
    },
    ExpectEvent {
        pattern: usize,
        count: Option<u32>,
    },
}

impl Script {
    pub fn new(library: &Library, file: &AssetFile) -> Self {
        let Some(Asset::Scenario(scenario)) = file.asset() else { return Self::default() };
        let problems = check_file(library.checked().project(), library.names(), file);
        let is_faulty = |position: usize| {
            let step = FieldPath::of("steps").join(position);
            problems.iter().any(|problem| problem.spoils(&step))
        };
        let mut lowering = Lowering::new(library.names(), file.name(), Scope::of_scenario(scenario));
        let sound = scenario.steps.iter().enumerate().filter(|(position, _)| !is_faulty(*position));
        let clients = if scenario.network.is_some() { scenario.clients() } else { Vec::new() };
        let client = |name: &Option<String>| {
            clients.iter().position(|client| name.as_ref().is_some_and(|name| same_name(client, name)))
        };
        let mut patterns = Vec::new();
        let mut steps: Vec<TimedStep> = sound
            .filter_map(|(position, step)| {
                timed(&mut lowering, &mut patterns, position, step, client(&step.on))
            })
            .collect();
        for step in &mut steps {
            if let Command::Ability(_, command) = &mut step.command {
                command.mark_pack(|role| cast::size(&scenario.actors[role].1) > 1);
            }
        }
        let outfit = outfit(&lowering, scenario);
        let items = items(&outfit, &steps);
        Self {
            duration: Micros::from_seconds(scenario.duration.min(LONGEST_SCENARIO)),
            seed: scenario.seed,
            network: scenario.network,
            owners: scenario.actors.iter().map(|(_, actor)| client(&actor.client)).collect(),
            clients: clients.into_iter().map(str::to_owned).collect(),
            actors: scenario
                .actors
                .iter()
                .map(|(name, actor)| (name.clone(), loadout(library, actor)))
                .collect(),
            walls: scenario.walls.clone(),
            members: cast::members(scenario, |role| items.contains(&role)),
            priorities: Lists::new(library, &mut lowering, scenario),
            gauges: lowering.gauges.into(),
            patterns,
            outfit,
            steps,
        }
    }
}

/// In a pack, only the first gets the items, and the abilities that use one.
fn outfit(lowering: &Lowering<'_>, scenario: &Scenario) -> Vec<(usize, AbilityCommand)> {
    let mut outfit = Vec::new();
    let who = |name: &String| lowering.scope.participant(name);
    let members =
        scenario.actors.iter().flat_map(|(_, actor)| (0..cast::size(actor)).map(move |rank| (actor, rank)));
    for (member, (actor, rank)) in members.enumerate() {
        outfit.extend(actor.abilities.iter().filter(|held| rank == 0 || held.item.is_none()).filter_map(
            |held| {
                let (ability, terms) = terms(lowering.names, &held.ability, held.level, held.input.as_ref())?;
                Some((
                    member,
                    AbilityCommand::Grant { ability, terms, item: held.item.as_ref().and_then(who) },
                ))
            },
        ));
        if rank == 0 {
            outfit.extend(
                actor.items.iter().filter_map(|item| Some((member, AbilityCommand::Equip(who(item)?)))),
            );
        }
    }
    outfit
}

/// The actors that are ever used as items.
fn items(outfit: &[(usize, AbilityCommand)], steps: &[TimedStep]) -> std::collections::BTreeSet<usize> {
    let in_steps = steps.iter().filter_map(|step| {
        if let Command::Ability(_, command) = &step.command { command.item() } else { None }
    });
    outfit.iter().filter_map(|(_, command)| command.item()).chain(in_steps).collect()
}

fn loadout(library: &Library, actor: &Participant) -> Loadout {
    let template = actor.template.as_ref().and_then(|name| library.id(name).ok());
    let mut loadout = template.map(|template| library.template(template).clone()).unwrap_or_default();
    extend_loadout(&mut loadout, library.names(), (&actor.sets, &actor.values, &actor.tags, &actor.effects));
    loadout
}

fn timed(
    lowering: &mut Lowering<'_>,
    patterns: &mut Vec<Pattern>,
    position: usize,
    step: &ScenarioStep,
    on: On,
) -> Option<TimedStep> {
    // On one machine nothing is predicted, so there is nothing to expect of that.
    if on.is_none() && matches!(step.action, Action::ExpectEvent { event, .. } if event.is_a_clients()) {
        return None;
    }
    let times = if step.every.is_some() { step.times.map_or(u64::MAX, u64::from) } else { 1 };
    let command =
        command(lowering, patterns, &FieldPath::of("steps").join(position).join("do"), &step.action)?;
    Some(TimedStep { position, on, at: step.at, every: step.every.unwrap_or(0.0), times, command })
}

fn command(
    lowering: &mut Lowering<'_>,
    patterns: &mut Vec<Pattern>,
    field: &FieldPath,
    action: &Action,
) -> Option<Command> {
    Some(match action {
        Action::Apply { effect, source, target, level, stacks, caller, context, point } => Command::Apply {
            point: *point,
            effect: lowering.id(effect)?,
            source: lowering.scope.participant(source.as_ref().unwrap_or(target))?,
            target: lowering.scope.participant(target)?,
            level: lowering.program(&field.join("level"), level),
            stacks: lowering.program(&field.join("stacks"), stacks),
            caller: lowering.programs_by(&field.join("caller"), caller),
            context: lowering.programs_by(&field.join("context"), context),
        },
        Action::Remove { effect, target, stacks, .. } => Command::Remove {
            effect: lowering.id(effect)?,
            target: lowering.scope.participant(target)?,
            stacks: lowering.optional(&field.join("stacks"), stacks.as_ref()),
        },
        Action::AddTag { actor, tag, .. } => {
            Command::AddTag { actor: lowering.scope.participant(actor)?, tag: lowering.id(tag)? }
        }
        Action::RemoveTag { actor, tag, .. } => {
            Command::RemoveTag { actor: lowering.scope.participant(actor)?, tag: lowering.id(tag)? }
        }
        Action::Advance { actor, clock, by } => Command::Advance {
            actor: lowering.scope.participant(actor)?,
            clock: clock.as_ref().map_or(Some(ClockId::TURN), |clock| lowering.id(clock))?,
            by: lowering.program(&field.join("by"), by),
        },
        Action::SetBase { actor, attribute, value, .. } => Command::SetBase {
            actor: lowering.scope.participant(actor)?,
            attribute: lowering.id(attribute)?,
            value: lowering.program(&field.join("value"), value),
        },
        Action::Despawn { actor, .. } => Command::Despawn { actor: lowering.scope.participant(actor)? },
        Action::Expect { value, is, within, .. } => Command::Expect {
            value: lowering.program(&field.join("value"), value),
            is: lowering.program(&field.join("is"), is),
            within: *within,
        },
        Action::ExpectEvent { event, of, reason, actor, count, since, .. } => {
            let names = lowering.names;
            let (subject, culprits) = if *event == Sighting::Fault {
                let declared = |kind: NameKind| Some(names.name(kind, names.find(kind, of).ok()?).to_owned());
                (0, Sighting::CULPRITS.into_iter().filter_map(declared).collect())
            } else {
                (names.find(event.subject(), of).ok()?, Vec::new())
            };
            patterns.push(Pattern {
                kind: *event,
                subject,
                culprits,
                reason: *reason,
                actor: actor.as_ref().and_then(|actor| lowering.scope.participant(actor)),
                since: Micros::from_seconds(*since),
            });
            Command::ExpectEvent { pattern: patterns.len() - 1, count: *count }
        }
        Action::Move { actor, to, .. } => {
            Command::Move { actor: lowering.scope.participant(actor)?, to: *to }
        }
        Action::Walk { actor, to } => Command::Walk { actor: lowering.scope.participant(actor)?, to: *to },
        Action::Steer { actor, heading } => {
            Command::Steer { actor: lowering.scope.participant(actor)?, heading: *heading }
        }
        _ => AbilityCommand::new(lowering, field, action)
            .map(|(actor, command)| Command::Ability(actor, command))?,
    })
}

//! Makes what an effect reacts to happen a few times, with the project's own assets, so that the look can be saved.

use gasworks_runtime::{EventKind, Library, Warning};
use gasworks_schemas::assets::{Action, Effect, HeldAbility, Occasion, Reaction, Scenario, ScenarioStep};

use super::effect::equip;
use super::provokers::{Provoker, abilities_with, effects_for};
use super::{CALLER_VALUE, SOURCE, TARGET, actor_id, participant, trial_until};
use crate::describe::words::sentences;

const TIMES: u32 = 3;
const MAX_REACTIONS: usize = 6;
/// How many assets are tried for one reaction, at each size.
const MAX_TRIED: usize = 4;
/// Tried when a modest hit will not do, as for a reaction to a killing blow.
const HEAVY_HITS: [f64; 2] = [400.0, 10_000.0];

/// The effect that is looked at, which the dummy holds.
pub struct Holder<'a> {
    pub library: &'a Library,
    pub name: &'a str,
    pub effect: &'a Effect,
    /// How many seconds it lasts.
    pub stay: f64,
}

/// A scenario with one more action, which is still to be timed.
type Attempt = (Scenario, Action);

impl Holder<'_> {
    /// What could not be made to happen is told in the scenario's description.
    pub fn provoke(&self, scenario: &mut Scenario) {
        let reactions = self.effect.reactions.as_deref().unwrap_or_default();
        if reactions.is_empty() || self.effect.is_instant() {
            return;
        }
        let (provokers, size) = (Provoker::all(self.library, self.name), self.modest_size(scenario));
        let (mut actions, mut notes) = (Vec::new(), Vec::new());
        for reaction in reactions.iter().take(MAX_REACTIONS) {
            let mut first = None;
            let working = self.attempts(scenario, reaction, &provokers, size).find(|attempt| {
                first.get_or_insert_with(|| attempt.clone());
                let mut tried = attempt.0.clone();
                tried.steps.push(self.repeated(attempt.1.clone(), 0.0));
                self.reacts_in(&tried)
            });
            let note = working.is_none().then(|| shortfall(&reaction.on, first.is_some()));
            notes.extend(note.filter(|note| !notes.contains(note)));
            if let Some((outfitted, action)) = working.or(first) {
                *scenario = outfitted;
                actions.extend(Some(action).filter(|action| !actions.contains(action)));
            }
        }
        let turn = 1.0 / actions.len().max(1) as f64;
        for (index, action) in actions.into_iter().enumerate() {
            let step = self.repeated(action, index as f64 * turn);
            if index > 0 {
                self.renew_if_spent(scenario, rounded(step.at - step.every.unwrap_or(0.0) * turn / 2.0));
            }
            scenario.steps.push(step);
        }
        scenario.description = sentences(notes);
    }

    /// Whether any of its reactions runs while it first lasts.
    pub fn reacts_in(&self, scenario: &Scenario) -> bool {
        trial_until(self.library, scenario, self.stay).1.iter().any(|event| {
            matches!(event.kind, EventKind::Reacted { effect, .. } if self.library.name(effect) == self.name)
        })
    }

    /// Spread over the stay, and `late` by a share of the gap between two.
    fn repeated(&self, action: Action, late: f64) -> ScenarioStep {
        let every = rounded(self.stay / 4.0).max(1e-6);
        let first = ScenarioStep::new(rounded(every * (0.8 + late)), action);
        ScenarioStep { every: Some(every), times: Some(TIMES), ..first }
    }

    /// One reaction may use the effect up before the next has had its turn.
    fn renew_if_spent(&self, scenario: &mut Scenario, at: f64) {
        let (playback, _) = trial_until(self.library, scenario, at);
        if actor_id(&playback, TARGET)
            .is_some_and(|holder| playback.world().stacks(holder, self.name) == Ok(0))
        {
            scenario.steps.push(ScenarioStep::new(at, scenario.steps[0].action.clone()));
        }
    }

    /// A var that starts above 0 is most often a pool, which the last hit should just empty.
    fn modest_size(&self, scenario: &Scenario) -> f64 {
        let pool = trial_until(self.library, scenario, 0.0).1.iter().find_map(|event| match event.kind {
            EventKind::VarSet { effect, value, .. } if self.library.name(effect) == self.name => {
                Some(rounded(value * 0.4)).filter(|size| *size > 0.0 && size.is_finite())
            }
            _ => None,
        });
        pool.unwrap_or(CALLER_VALUE)
    }

    fn attempts<'a>(
        &'a self,
        scenario: &'a Scenario,
        reaction: &'a Reaction,
        provokers: &'a [Provoker<'a>],
        size: f64,
    ) -> Box<dyn Iterator<Item = Attempt> + 'a> {
        match &reaction.on {
            Occasion::Event(tag) => {
                let send = Action::Send {
                    actor: TARGET.to_owned(),
                    event: tag.clone(),
                    source: Some(SOURCE.to_owned()),
                    target: None,
                    magnitude: size.into(),
                };
                Box::new(std::iter::once((scenario.clone(), send)))
            }
            Occasion::Activated(tag) | Occasion::Committed(tag) | Occasion::Ended(tag) => {
                Box::new(abilities_with(self.library, tag).take(MAX_TRIED).map(|name| {
                    let mut scenario = scenario.clone();
                    let holder = participant(&mut scenario, TARGET);
                    if let Some(holder) =
                        holder.filter(|holder| holder.abilities.iter().all(|held| held.ability != name))
                    {
                        holder.abilities.push(HeldAbility::new(name));
                    }
                    (scenario, Action::activate(TARGET, name, Some(SOURCE)))
                }))
            }
            on @ (Occasion::Outgoing(_)
            | Occasion::Incoming(_)
            | Occasion::Dealt(_)
            | Occasion::Taken(_)
            | Occasion::Applying(_)
            | Occasion::Receiving(_)
            | Occasion::Applied(_)
            | Occasion::Received(_)
            | Occasion::Blocked) => {
                let mut likely = effects_for(self.library, provokers, self.effect, reaction);
                likely.truncate(MAX_TRIED);
                let modest = likely.iter().map(|provoker| (*provoker, size));
                let scalable = || likely.iter().filter(|provoker| provoker.is_sized_by_level());
                let heavy =
                    HEAVY_HITS.into_iter().flat_map(|size| scalable().map(move |provoker| (*provoker, size)));
                let sized: Vec<_> = modest.chain(heavy).collect();
                Box::new(
                    sized
                        .into_iter()
                        .map(move |(provoker, size)| self.application(scenario, on, provoker, size)),
                )
            }
        }
    }

    fn application(&self, scenario: &Scenario, on: &Occasion, provoker: &Provoker<'_>, size: f64) -> Attempt {
        let goes_out = matches!(
            on,
            Occasion::Outgoing(_) | Occasion::Dealt(_) | Occasion::Applying(_) | Occasion::Applied(_)
        );
        let (source, target) = if goes_out { (TARGET, SOURCE) } else { (SOURCE, TARGET) };
        let mut scenario = scenario.clone();
        let mut needs = Effect {
            modifiers: provoker.effect.modifiers.clone(),
            execution: provoker.effect.execution.clone(),
            ..Effect::default()
        };
        if *on == Occasion::Blocked {
            needs.source_requires =
                self.effect.immunities.iter().flatten().next().map(|first| first.source_tags.clone());
        }
        equip(&mut scenario, self.library, &needs);
        let level = if provoker.is_sized_by_level() { size } else { 1.0 };
        let mut action = Action::apply(provoker.name, Some(source), target, level);
        let mut alone = scenario.clone();
        alone.steps = vec![ScenarioStep::new(0.0, action.clone())];
        for event in trial_until(self.library, &alone, self.stay).1 {
            if let EventKind::Warning(Warning::MissingCaller { tag, .. }) = event.kind
                && let Action::Apply { caller, .. } = &mut action
                && !caller.iter().any(|(name, _)| name == self.library.name(tag))
            {
                caller.push((self.library.name(tag).to_owned(), size.into()));
            }
        }
        (scenario, action)
    }
}

/// To the microsecond, so that a saved scenario reads plainly.
fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

fn shortfall(on: &Occasion, was_tried: bool) -> String {
    use Occasion::*;
    let keyword = on.keyword();
    let lacking = match on {
        _ if was_tried => {
            return format!(
                "nothing that was tried sets off the {keyword} reaction; a scenario of your own can"
            );
        }
        Outgoing(name) | Incoming(name) | Dealt(name) | Taken(name) => {
            format!("other effect that adds to {name}")
        }
        Applying(tag) | Receiving(tag) => format!("other lasting effect with the tag {tag}"),
        Applied(tag) | Received(tag) => format!("other effect with the tag {tag}"),
        Activated(tag) | Committed(tag) | Ended(tag) => format!("ability with the tag {tag}"),
        Event(tag) => format!("way to send {tag}"),
        Blocked => "effect for the immunity to block".to_owned(),
    };
    format!("the project has no {lacking}, so nothing here sets off the {keyword} reaction")
}

//! Stands in for a player: starts an ability, and answers whatever the runtime says that it waits for.

use gasworks_runtime::scenario::{Options, Playback};
use gasworks_runtime::{Micros, NoHost, NodeId, TaskHandle, TaskInfo, Waiting};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{
    Action, Asset, NameKind, Node, Party, Scenario, ScenarioStep, Step, Trigger, Whom,
};

use super::ability::Subject;
use super::parts::{asset, graph_of};
use super::{CALLER_VALUE, FILE, ITEM, SOURCE, TARGET, TRIAL_WORK, actor_id};

pub const MAX_USES: u32 = 5;
/// Each one replays the trial, and an ability may ask for presses without end.
const MAX_ANSWERS: usize = 12;
/// The player looks once in every beat, and counts time in them.
const BEATS_PER_SECOND: u32 = 20;
/// How many beats it watches an ability that asks for nothing.
const PATIENCE: u32 = 10 * BEATS_PER_SECOND;
const SUMMON_AT: (f64, f64) = (2.25, 0.75);

fn seconds(beat: u32) -> f64 {
    f64::from(beat) / f64::from(BEATS_PER_SECOND)
}

/// The caster's action of that kind, aimed at the dummy.
fn action(keyword: &str, scenario: &Scenario, subject: &Subject<'_>) -> Option<Action> {
    let mut action = Action::blank(keyword, SOURCE)?;
    if let Action::Press { ability, item, .. } | Action::Release { ability, item, .. } = &mut action {
        *ability = Some(subject.name.to_owned());
        *item = scenario.actors.iter().map(|(name, _)| name).find(|name| *name == ITEM).cloned();
    }
    if let Action::Press { target, .. } | Action::Confirm { target, .. } | Action::Supply { target, .. } =
        &mut action
    {
        *target = Some(TARGET.to_owned());
    }
    Some(action)
}

/// The dummy sends the caster an event about itself.
fn send(tag: &str) -> Action {
    Action::Send {
        actor: SOURCE.to_owned(),
        event: tag.to_owned(),
        source: Some(TARGET.to_owned()),
        target: Some(TARGET.to_owned()),
        magnitude: CALLER_VALUE.into(),
    }
}

/// A press, which is let go at once unless the ability cares how long it is held.
fn press(scenario: &Scenario, subject: &Subject<'_>) -> Vec<Action> {
    let is_held = subject.parts.nodes().any(|node| matches!(node, Node::WaitInputRelease { .. }));
    let keywords = if is_held { &["Press"][..] } else { &["Press", "Release"] };
    keywords.iter().filter_map(|keyword| action(keyword, scenario, subject)).collect()
}

/// What starts the ability. A passive needs nothing.
pub fn start(scenario: &Scenario, subject: &Subject<'_>) -> Vec<Action> {
    let has_button =
        |node: &Node| matches!(node, Node::WaitInputPress { .. } | Node::WaitInputRelease { .. });
    match subject.ability.triggers.first() {
        _ if subject.ability.triggers.contains(&Trigger::Granted) => Vec::new(),
        Some(Trigger::Event(tag)) => vec![send(tag)],
        Some(Trigger::TagAdded(tag) | Trigger::TagPresent(tag)) => vec![Action::add_tag(SOURCE, tag)],
        Some(Trigger::AvatarSwapped) => vec![Action::SwapAvatar { actor: SOURCE.to_owned() }],
        _ if subject.parts.nodes().any(has_button) => press(scenario, subject),
        Some(Trigger::Granted) | None => vec![activation(subject)],
    }
}

/// At the dummy, but for a summon, which would then stand on top of it.
fn activation(subject: &Subject<'_>) -> Action {
    let summons = subject.parts.steps().any(|step| {
        let Step::Spawn { template, at: Party::Aim, .. } = step else { return false };
        matches!(asset(subject.library, NameKind::Actor, template), Some(Asset::Actor(body)) if body.targetable)
    });
    let reaches = subject
        .ability
        .range
        .as_number()
        .is_some_and(|range| range == 0.0 || range >= SUMMON_AT.0 + SUMMON_AT.1);
    let mut action = Action::activate(SOURCE, subject.name, Some(TARGET));
    if let Action::Activate { target, point, .. } = &mut action
        && summons
        && reaches
        && subject.ability.target_requires.is_empty()
    {
        *target = None;
        *point = Some(SUMMON_AT);
    }
    action
}

pub fn play(scenario: &mut Scenario, subject: &Subject<'_>) {
    let mut player = Player { subject, beat: 0, uses: 1, prompted: Vec::new() };
    let mut actions = start(scenario, subject);
    for answers in 0..=MAX_ANSWERS {
        let at = seconds(player.beat);
        scenario.steps.extend(actions.into_iter().map(|action| ScenarioStep::new(at, action)));
        match (answers < MAX_ANSWERS).then(|| player.next_actions(scenario)).flatten() {
            Some(next) => actions = next,
            None => return,
        }
    }
}

struct Player<'a> {
    subject: &'a Subject<'a>,
    /// When it last acted.
    beat: u32,
    uses: u32,
    /// The nodes that have been given what they wait for from the world, which happens once for each.
    prompted: Vec<NodeId>,
}

/// What the player means to do for a task.
struct Plan {
    task: TaskHandle,
    node: NodeId,
    due: u32,
    actions: Vec<Action>,
}

impl Player<'_> {
    /// Watches the scenario from the last action on, and moves the beat to the next one.
    fn next_actions(&mut self, scenario: &Scenario) -> Option<Vec<Action>> {
        let mut longer = scenario.clone();
        longer.duration = seconds(self.beat + PATIENCE);
        let file = AssetFile::bare(FILE, Asset::Scenario(longer));
        let mut playback =
            Playback::of_file(self.subject.library, &file, Options::default().most_work(TRIAL_WORK));
        let mut plan: Option<Plan> = None;
        for beat in self.beat..=self.beat + PATIENCE {
            playback.play_until(Micros::from_seconds(seconds(beat)), &mut NoHost).ok()?;
            let (world, caster) = (playback.world(), actor_id(&playback, SOURCE)?);
            // A wait that would run out is answered at the last moment.
            if let Some(plan) = plan.take_if(|plan| beat > plan.due || world.task(plan.task).is_err()) {
                self.beat = beat - 1;
                self.prompted.push(plan.node);
                return Some(plan.actions);
            }
            if !world.is_active(caster, self.subject.id).ok()? {
                let grant = world.grants(caster).ok()?.find(|grant| grant.ability() == self.subject.id)?;
                let (left, most) = grant.charges();
                let again = left > 0 && left < most && self.uses < most.min(MAX_USES);
                (self.beat, self.uses) = (beat + BEATS_PER_SECOND / 2, self.uses + 1);
                return again.then(|| start(scenario, self.subject));
            }
            let running =
                world.abilities(caster).ok()?.filter(|running| running.ability() == self.subject.id);
            let tasks: Vec<_> = running.flat_map(|running| running.tasks()).collect();
            let is_animating = world.montages(caster).ok()?.next().is_some();
            let is_idle = !tasks.iter().any(|task| self.ends_unprompted(task));
            plan = plan.or_else(|| {
                let plans = tasks.iter().filter_map(|task| {
                    let (pause, actions) = self.answer(scenario, task, is_animating, is_idle)?;
                    let due = beat + (pause * f64::from(BEATS_PER_SECOND)) as u32;
                    Some(Plan { task: task.handle(), node: task.node(), due, actions })
                });
                plans.min_by_key(|plan| plan.due)
            });
        }
        None
    }

    fn written(&self, task: &TaskInfo<'_>) -> Option<&Node> {
        let (library, node) = (self.subject.library, self.subject.library.node(task.node())?);
        let graph = match node.sub_graph() {
            Some(name) => graph_of(asset(library, NameKind::Graph, name)?)?,
            None => &self.subject.ability.graph,
        };
        graph.nodes.iter().find(|(name, _)| name == node.name()).map(|(_, node)| node)
    }

    fn ends_unprompted(&self, task: &TaskInfo<'_>) -> bool {
        task.waiting() != Waiting::World
            || matches!(
                self.written(task),
                Some(
                    Node::WaitDelay { .. }
                        | Node::PlayMontage { .. }
                        | Node::HostTask { .. }
                        | Node::RepeatEvery { times: Some(_), .. }
                )
            )
    }

    /// After how many seconds to answer a task, and how. Only an idle ability is prompted with events and tags,
    /// since a busy one waits for them to be interrupted.
    fn answer(
        &self,
        scenario: &Scenario,
        task: &TaskInfo<'_>,
        is_animating: bool,
        is_idle: bool,
    ) -> Option<(f64, Vec<Action>)> {
        let one = |pause, keyword| Some((pause, vec![action(keyword, scenario, self.subject)?]));
        let is_new = !self.prompted.contains(&task.node());
        match task.waiting() {
            // A combo wants its presses quickly; a toggle should stay on for a while.
            Waiting::Press => Some((if is_animating { 0.25 } else { 2.0 }, press(scenario, self.subject))),
            Waiting::Release => one(2.0, "Release"),
            Waiting::Confirmation => one(0.5, "Confirm"),
            Waiting::Aim => one(0.5, "Supply"),
            _ if !is_idle || !is_new => None,
            _ => match (self.written(task)?, self.subject.ability.triggers.first()) {
                (Node::WaitEvent { event, on: Whom::Owner, .. }, _) => Some((2.0, vec![send(event)])),
                (Node::WaitTagAdded { tag, on: Whom::Owner, repeat: true }, _) => {
                    Some((2.0, vec![Action::add_tag(SOURCE, tag)]))
                }
                (_, Some(Trigger::TagPresent(tag))) => Some((4.0, vec![Action::remove_tag(SOURCE, tag)])),
                _ => None,
            },
        }
    }
}

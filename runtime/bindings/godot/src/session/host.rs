//! Answers the runtime, from the stage and from the game's scripts.

use std::collections::HashMap;

use gasworks_runtime::{
    AbilityId, ActorId, ChangeHooks, Commands, CustomCall, Execution, Host, HostTaskCall, Motion, NoHost,
    PinValue, Placement, ProjectileHandle, ProjectileInfo, SpawnInfo, Spec, TargetQuery, Targets, TaskHandle,
    View,
};
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::names::same_name;
use glam::DVec3;
use godot::prelude::*;

use super::Session;
use super::signals::Note;
use crate::arguments::number;
use crate::problem::{Outcome, Problem, fail, report};
use crate::stage::{Flight, Space, Stage};

/// The game's own code. One whose object has been freed counts as not set.
#[derive(Default)]
pub struct Hooks {
    pub functions: HashMap<String, Callable>,
    pub steps: HashMap<String, Callable>,
    pub tasks: HashMap<String, Callable>,
    pub execution: Option<Callable>,
    pub duration: Option<Callable>,
}

fn named(hooks: &HashMap<String, Callable>, name: &str) -> Option<Callable> {
    hooks.iter().find(|(own, hook)| same_name(own, name) && hook.is_valid()).map(|(_, hook)| hook.clone())
}

fn valid(hook: Option<&Callable>) -> Option<Callable> {
    hook.filter(|hook| hook.is_valid()).cloned()
}

impl Session {
    /// A function's or a task's name as the project spells it.
    pub fn declared(&self, kind: NameKind, name: &GString) -> Outcome<String> {
        let Ok(library) = self.library() else { return Ok(name.to_string()) };
        let names = library.checked().names();
        match names.find(kind, &name.to_string()) {
            Ok(index) => Ok(names.name(kind, index).to_owned()),
            Err(unknown) => fail(format!("{}; {}", unknown.message(), unknown.hint(names))),
        }
    }
}

pub struct Bridge<'a> {
    session: &'a Session,
    space: Space,
}

impl<'a> Bridge<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self { session, space: session.space() }
    }

    fn on_stage<T>(&self, view: &View, look: impl FnOnce(&mut Stage, &Space) -> T) -> T {
        self.session.welcome(view);
        // The actor that is spawning may be the first with a body, and so tell 2D from 3D.
        if self.space.is_3d != self.session.is_3d.get() {
            return look(&mut self.session.stage.borrow_mut(), &self.session.space());
        }
        look(&mut self.session.stage.borrow_mut(), &self.space)
    }

    fn node(&self, view: &View, actor: ActorId) -> Variant {
        self.session.welcome(view);
        self.session.node_of(actor).to_variant()
    }

    fn ask(&self, view: &View, hook: &Callable, arguments: &[Variant]) -> Variant {
        self.session.loan.lend_view(view, || hook.call(arguments))
    }

    fn ask_custom(&self, view: &View, hook: &Callable, call: &CustomCall<'_>) -> Variant {
        let numbers = PackedFloat64Array::from(call.arguments).to_variant();
        self.ask(view, hook, &[self.node(view, call.source), self.node(view, call.target), numbers])
    }

    fn value(&self, view: &View, value: &PinValue) -> Variant {
        match value {
            PinValue::Condition(holds) => holds.to_variant(),
            PinValue::Tag(tag) => tag.map_or("", |tag| view.library().name(tag)).to_variant(),
            PinValue::Actors(targets) => {
                let actors = targets.actors().iter().map(|actor| self.node(view, *actor));
                actors
                    .chain(targets.point().map(|point| self.space.vector(point)))
                    .collect::<VarArray>()
                    .to_variant()
            }
            other => other.number().to_variant(),
        }
    }
}

/// With null, the runtime's own number stands.
fn answered(answer: &Variant, hook: &Callable) -> Option<f64> {
    let answer = Some(answer).filter(|answer| !answer.is_nil())?;
    number(answer).map_err(|Problem(words)| report(&format!("{words} from {hook}"))).ok()
}

impl Host for Bridge<'_> {
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        if self.session.hooks.borrow().execution.is_some() { Some(self) } else { None }
    }

    fn adjust_duration(&mut self, view: &View, spec: &Spec, target: ActorId, seconds: f64) -> f64 {
        let Some(hook) = valid(self.session.hooks.borrow().duration.as_ref()) else { return seconds };
        let effect = view.library().name(spec.effect());
        let arguments = variants![self.node(view, spec.source()), self.node(view, target), effect, seconds];
        answered(&self.ask(view, &hook, &arguments), &hook).unwrap_or(seconds)
    }

    fn custom_function(&mut self, view: &View, call: &CustomCall<'_>) -> Option<f64> {
        let hook = named(&self.session.hooks.borrow().functions, call.name)?;
        answered(&self.ask_custom(view, &hook, call), &hook)
    }

    fn custom_step(&mut self, view: &View, call: &CustomCall<'_>, commands: &mut Commands) {
        let Some(hook) = named(&self.session.hooks.borrow().steps, call.name) else { return };
        self.session.commands.replace(Some(std::mem::take(commands)));
        self.ask_custom(view, &hook, call);
        *commands = self.session.commands.take().unwrap_or_default();
    }

    fn place(&mut self, view: &View, actor: ActorId) -> Option<Placement> {
        self.on_stage(view, |stage, space| {
            let body = stage.body(view, actor, space)?;
            Some(Placement::new(body.position.into(), body.facing.into()).with_up(space.up().into()))
        })
    }

    fn turn_to(&mut self, view: &View, actor: ActorId, aim: &Targets) {
        self.on_stage(view, |stage, space| {
            if let Some((point, body)) = stage.aimed(view, aim, space).zip(stage.body(view, actor, space)) {
                body.face(point - body.position, space);
            }
        });
    }

    fn set_motion(&mut self, view: &View, actor: ActorId, motion: Option<&Motion>) {
        self.on_stage(view, |stage, space| stage.set_motion(actor, motion.copied(), view.now(), space));
    }

    fn teleport(&mut self, view: &View, actor: ActorId, to: [f64; 3]) {
        self.on_stage(view, |stage, space| {
            stage.body(view, actor, space).map(|body| body.put(to.into(), space))
        });
    }

    fn spawn(&mut self, view: &View, spawn: &SpawnInfo) {
        self.on_stage(view, |stage, space| {
            let maker = stage.body(view, spawn.maker, space).map(|body| (body.position, body.facing));
            if let Some(point) = spawn.point.map(DVec3::from).or(maker.map(|(position, _)| position)) {
                stage.add(spawn.actor, point, maker.map_or(DVec3::X, |(_, facing)| facing)).position = point;
            }
        });
        self.session.make(spawn.actor, view.library().name(spawn.template));
    }

    fn projectile_place(&mut self, view: &View, projectile: ProjectileHandle) -> Option<[f64; 3]> {
        self.on_stage(view, |stage, _| Some(stage.flights.get(&projectile)?.position(view.now()).into()))
    }

    fn find_targets(&mut self, view: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        self.on_stage(view, |stage, space| stage.find(view, query, space))
    }

    fn allows_aim(&mut self, view: &View, actor: ActorId, ability: Option<AbilityId>, aim: &Targets) -> bool {
        !self.session.network.borrow().checks_places || NoHost.allows_aim(view, actor, ability, aim)
    }

    fn launch(&mut self, view: &View, projectile: &ProjectileInfo<'_>) {
        let is_ghost = self.session.is_client();
        self.on_stage(view, |stage, space| {
            let start = stage.body(view, projectile.start(), space);
            let flight = Flight { is_ghost, ..Flight::new(view, projectile, start.as_deref(), space) };
            stage.launch(projectile.handle(), flight);
        });
    }

    fn start_task(&mut self, view: &View, call: &HostTaskCall<'_>, _: &mut Commands) -> bool {
        let Some(handler) = named(&self.session.hooks.borrow().tasks, call.name()) else { return false };
        let tasks = view.library().checked().project().settings().into_iter().flat_map(|it| &it.tasks);
        let mut inputs = VarDictionary::new();
        for (name, _) in
            tasks.filter(|task| same_name(&task.name, call.name())).flat_map(|task| task.inputs.iter())
        {
            if let Some(value) = call.input(name) {
                inputs.set(&name.to_variant(), &self.value(view, value));
            }
        }
        self.session.hook_notes.borrow_mut().push(Note::Task(call.task(), handler, inputs));
        true
    }

    fn stop_task(&mut self, _: &View, task: TaskHandle) {
        self.session.hook_notes.borrow_mut().push(Note::TaskStopped(task));
    }
}

impl ChangeHooks for Bridge<'_> {
    fn before_execute(&mut self, view: &View, change: &Execution<'_>, _: &mut Commands) -> Option<f64> {
        let Some(hook) = valid(self.session.hooks.borrow().execution.as_ref()) else {
            return Some(change.magnitude);
        };
        let (source, target) = (self.node(view, change.source), self.node(view, change.actor));
        let attribute = view.library().name(change.attribute);
        let answer = self.ask(view, &hook, &variants![source, target, attribute, change.magnitude]);
        match answer.try_to::<bool>() {
            Ok(is_allowed) => is_allowed.then_some(change.magnitude),
            Err(_) => answered(&answer, &hook).or(Some(change.magnitude)),
        }
    }
}

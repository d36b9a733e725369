//! The game's host as the rules call it, with its answers recorded on the way.

use super::format::{Answer, Command, SavedPlace};
use super::tape::Tape;
use crate::base::geometry::{ALONG_Z, Point};
use crate::persist::save::{Writer, saved_targets};
use crate::state::{AbilitySelector, Action};
use crate::{
    AbilityId, ActorId, Change, ChangeHooks, Commands, CustomCall, Execution, Host, HostTaskCall, Motion,
    Placement, ProjectileHandle, ProjectileInfo, SpawnInfo, Spec, TargetQuery, Targets, TaskHandle, View,
};

pub(super) struct TapingHost<'a> {
    pub host: &'a mut dyn Host,
    pub tape: &'a mut Tape,
}

impl TapingHost<'_> {
    /// `answer` gives `None` where the host answered as the default would.
    fn ask<T>(
        &mut self,
        hook: impl FnOnce(&mut dyn Host) -> T,
        answer: impl FnOnce(&T) -> Option<Answer>,
    ) -> T {
        let result = hook(self.host);
        self.tape.hooks += 1;
        if let Some(answer) = answer(&result) {
            self.tape.answers.push((self.tape.hooks, answer));
        }
        result
    }

    fn note_place(&mut self, place: Option<SavedPlace>) {
        self.tape.asked_places += 1;
        if let Some(place) = place {
            self.tape.places.push((self.tape.asked_places, place));
        }
    }

    /// For a hook that may queue commands.
    fn tell<T>(
        &mut self,
        world: &View,
        commands: &mut Commands,
        hook: impl FnOnce(&mut dyn Host, &mut Commands) -> T,
        answer: impl FnOnce(&T) -> Option<Answer>,
    ) -> T {
        let before = commands.queued().len();
        let result = self.ask(|host| hook(host, commands), answer);
        let mut writer = Writer::new(world.library(), &mut self.tape.names);
        for (actor, action) in commands.queued().skip(before) {
            if let Some(command) = recorded(&mut writer, action) {
                self.tape.answers.push((self.tape.hooks, Answer::Queued(actor.to_bits(), command)));
            }
        }
        result
    }
}

/// `None` for what only content can ask for.
fn recorded(writer: &mut Writer<'_>, action: &Action<'_>) -> Option<Command> {
    Some(match action {
        Action::Apply(spec) => Command::Apply(writer.named_spec(spec).into()),
        Action::Remove { effect, .. } => Command::RemoveStacks(effect.serial, u32::MAX),
        Action::AddTag(tag) => Command::AddTag(writer.name(*tag)),
        Action::RemoveTag(tag) => Command::RemoveTag(writer.name(*tag)),
        Action::SetBase(attribute, value) => Command::SetBase(writer.name(*attribute), *value),
        Action::Request { ability, payload } => Command::ActivateMatching(
            writer.ability_filter(&AbilitySelector::only(*ability)),
            writer.payload(payload),
        ),
        Action::SendEvent { tag, payload, .. } => {
            Command::SendEvent(writer.name(*tag), writer.payload(payload))
        }
        Action::Despawn => Command::Despawn,
        Action::RemoveMatching { .. }
        | Action::Extend { .. }
        | Action::PlayCue { .. }
        | Action::Activate { .. }
        | Action::Cancel { .. }
        | Action::ChangeCooldowns { .. } => return None,
    })
}

macro_rules! only_queue {
    ($($hook:ident($type:ty);)*) => {$(
        fn $hook(&mut self, world: &View, about: $type, commands: &mut Commands) {
            let hook = |host: &mut dyn Host, commands: &mut Commands| {
                if let Some(hooks) = host.change_hooks() {
                    hooks.$hook(world, about, commands);
                }
            };
            self.tell(world, commands, hook, |()| None);
        }
    )*};
}

#[deny(clippy::missing_trait_methods, reason = "a hook that is not passed on would silently never run")]
impl ChangeHooks for TapingHost<'_> {
    only_queue! {
        before_base_change(&Change);
        before_change(&Change);
        after_change(&Change);
        after_base_change(&Change);
        after_execute(&Execution<'_>);
    }

    fn before_execute(
        &mut self,
        world: &View,
        execution: &Execution<'_>,
        commands: &mut Commands,
    ) -> Option<f64> {
        let answer = |magnitude: &Option<f64>| match *magnitude {
            Some(magnitude) => (magnitude != execution.magnitude).then_some(Answer::Number(magnitude)),
            None => Some(Answer::Veto),
        };
        let hook = |host: &mut dyn Host, commands: &mut Commands| match host.change_hooks() {
            Some(hooks) => hooks.before_execute(world, execution, commands),
            None => Some(execution.magnitude),
        };
        self.tell(world, commands, hook, answer)
    }
}

#[deny(clippy::missing_trait_methods, reason = "a hook that is not passed on would silently never run")]
impl Host for TapingHost<'_> {
    /// A recording counts them even if the game has none, since what plays it has them all.
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        Some(self)
    }

    fn custom_step(&mut self, world: &View, call: &CustomCall<'_>, commands: &mut Commands) {
        self.tell(world, commands, |host, commands| host.custom_step(world, call, commands), |()| None);
    }

    fn adjust_duration(&mut self, world: &View, spec: &Spec, target: ActorId, seconds: f64) -> f64 {
        let answer = |adjusted: &f64| (*adjusted != seconds).then_some(Answer::Number(*adjusted));
        self.ask(|host| host.adjust_duration(world, spec, target, seconds), answer)
    }

    fn custom_function(&mut self, world: &View, call: &CustomCall<'_>) -> Option<f64> {
        self.ask(|host| host.custom_function(world, call), |value| value.map(Answer::Number))
    }

    fn place(&mut self, world: &View, actor: ActorId) -> Option<Placement> {
        let place = self.host.place(world, actor);
        self.note_place(
            place.map(|own| (own.position, Some(own.facing), (own.up != ALONG_Z).then_some(own.up))),
        );
        place
    }

    fn projectile_place(&mut self, world: &View, projectile: ProjectileHandle) -> Option<Point> {
        let point = self.host.projectile_place(world, projectile);
        self.note_place(point.map(|point| (point, None, None)));
        point
    }

    fn turn_to(&mut self, world: &View, actor: ActorId, aim: &Targets) {
        self.host.turn_to(world, actor, aim);
    }

    fn set_motion(&mut self, world: &View, actor: ActorId, motion: Option<&Motion>) {
        self.host.set_motion(world, actor, motion);
    }

    fn teleport(&mut self, world: &View, actor: ActorId, to: Point) {
        self.host.teleport(world, actor, to);
    }

    fn spawn(&mut self, world: &View, spawn: &SpawnInfo) {
        self.host.spawn(world, spawn);
    }

    fn find_targets(&mut self, world: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        self.ask(
            |host| host.find_targets(world, query),
            |found| found.as_ref().map(saved_targets).map(Answer::Targets),
        )
    }

    fn start_task(&mut self, world: &View, call: &HostTaskCall<'_>, commands: &mut Commands) -> bool {
        let answer = |takes_it: &bool| takes_it.then_some(Answer::TakesTask);
        self.tell(world, commands, |host, commands| host.start_task(world, call, commands), answer)
    }

    fn allows_aim(
        &mut self,
        world: &View,
        actor: ActorId,
        ability: Option<AbilityId>,
        aim: &Targets,
    ) -> bool {
        self.host.allows_aim(world, actor, ability, aim)
    }

    fn launch(&mut self, world: &View, projectile: &ProjectileInfo<'_>) {
        self.host.launch(world, projectile);
    }

    fn stop_task(&mut self, world: &View, task: TaskHandle) {
        self.host.stop_task(world, task);
    }
}

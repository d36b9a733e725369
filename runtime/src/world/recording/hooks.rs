//! The game's host as the rules call it, with its answers recorded on the way.

use super::format::{Answer, Deed};
use super::tape::{Recorder, Tape};
use crate::abilities::Choice;
use crate::world::commands::Command;
use crate::world::save::{Writer, saved_targets};
use crate::{
    AbilityId, ActorId, Change, ChangeHooks, Commands, CustomCall, Execution, Host, HostTaskCall,
    ProjectileInfo, Spec, TargetQuery, Targets, TaskHandle, View,
};

pub(crate) struct Hooks<'a> {
    host: &'a mut dyn Host,
    tape: Option<&'a mut Tape>,
    has_change_hooks: bool,
}

impl<'a> Hooks<'a> {
    #[inline]
    pub fn new(host: &'a mut dyn Host, recorder: &'a mut Recorder) -> Self {
        Self { has_change_hooks: host.change_hooks().is_some(), host, tape: recorder.0.as_deref_mut() }
    }

    /// Whether to call a hook of a change. A recording counts it either way, since what plays that has them all.
    #[inline]
    fn is_heard(&mut self) -> bool {
        if let Some(tape) = self.tape.as_mut().filter(|_| !self.has_change_hooks) {
            tape.hooks += 1;
        }
        self.has_change_hooks
    }

    /// `answer` gives `None` where the host answered as the default would.
    fn ask<T>(
        &mut self,
        hook: impl FnOnce(&mut dyn Host) -> T,
        answer: impl FnOnce(&T) -> Option<Answer>,
    ) -> T {
        let result = hook(self.host);
        if let Some(tape) = &mut self.tape {
            tape.hooks += 1;
            tape.answers.extend(answer(&result).map(|answer| (tape.hooks, answer)));
        }
        result
    }

    /// For a hook that may queue commands.
    #[inline(never)]
    fn tell<T>(
        &mut self,
        (world, commands): (&View, &mut Commands),
        hook: impl FnOnce(&mut dyn Host, &mut Commands) -> T,
        answer: impl FnOnce(&T) -> Option<Answer>,
    ) -> T {
        let before = commands.queue.len();
        let result = self.ask(|host| hook(host, commands), answer);
        if let Some(tape) = &mut self.tape {
            let mut writer = Writer::new(world.library(), &mut tape.names);
            for (actor, command) in commands.queue.iter().skip(before) {
                tape.answers.push((tape.hooks, Answer::Queued(actor.to_bits(), deed(&mut writer, command))));
            }
        }
        result
    }
}

fn deed(writer: &mut Writer<'_>, command: &Command) -> Deed {
    match command {
        Command::Apply(spec) => Deed::Apply(writer.named_spec(spec).into()),
        Command::Remove(effect) => Deed::RemoveStacks(effect.serial, u32::MAX),
        Command::AddTag(tag) => Deed::AddTag(writer.name(*tag)),
        Command::RemoveTag(tag) => Deed::RemoveTag(writer.name(*tag)),
        Command::SetBase(attribute, value) => Deed::SetBase(writer.name(*attribute), *value),
        Command::Activate(ability, payload) => {
            let choice = Choice { ability: Some(*ability), ..Choice::default() };
            Deed::ActivateMatching(writer.choice(&choice), writer.payload(payload))
        }
        Command::SendEvent(tag, payload) => Deed::SendEvent(writer.name(*tag), writer.payload(payload)),
        Command::Despawn => Deed::Despawn,
    }
}

macro_rules! only_queue {
    ($($hook:ident($type:ty);)*) => {$(
        #[inline]
        pub fn $hook(&mut self, world: &View, about: $type, commands: &mut Commands) {
            if self.is_heard() {
                let hook = |host: &mut dyn Host, commands: &mut Commands| {
                    if let Some(hooks) = host.change_hooks() {
                        hooks.$hook(world, about, commands);
                    }
                };
                self.tell((world, commands), hook, |()| None);
            }
        }
    )*};
}

/// The methods of [`ChangeHooks`], which cost one test if the game has none.
impl Hooks<'_> {
    only_queue! {
        before_base_change(&Change);
        before_change(&Change);
        after_change(&Change);
        after_base_change(&Change);
        after_execute(&Execution<'_>);
    }

    /// Whether any call of those hooks does something.
    #[inline]
    pub fn has_change_hooks(&self) -> bool {
        self.has_change_hooks || self.tape.is_some()
    }

    #[inline]
    pub fn before_execute(
        &mut self,
        world: &View,
        execution: &Execution<'_>,
        commands: &mut Commands,
    ) -> Option<f64> {
        if !self.is_heard() {
            return Some(execution.magnitude);
        }
        let answer = |magnitude: &Option<f64>| match *magnitude {
            Some(magnitude) => (magnitude != execution.magnitude).then_some(Answer::Number(magnitude)),
            None => Some(Answer::Veto),
        };
        let hook = |host: &mut dyn Host, commands: &mut Commands| match host.change_hooks() {
            Some(hooks) => hooks.before_execute(world, execution, commands),
            None => Some(execution.magnitude),
        };
        self.tell((world, commands), hook, answer)
    }
}

#[deny(clippy::missing_trait_methods, reason = "a hook that is not passed on would silently never run")]
impl Host for Hooks<'_> {
    /// The rules call the methods above, which record. The game's own hooks would not.
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        None
    }

    fn custom_step(&mut self, world: &View, call: &CustomCall<'_>, commands: &mut Commands) {
        self.tell((world, commands), |host, commands| host.custom_step(world, call, commands), |()| None);
    }

    fn adjust_duration(&mut self, world: &View, spec: &Spec, target: ActorId, seconds: f64) -> f64 {
        let answer = |adjusted: &f64| (*adjusted != seconds).then_some(Answer::Number(*adjusted));
        self.ask(|host| host.adjust_duration(world, spec, target, seconds), answer)
    }

    fn custom_function(&mut self, world: &View, call: &CustomCall<'_>) -> Option<f64> {
        self.ask(|host| host.custom_function(world, call), |value| value.map(Answer::Number))
    }

    fn find_targets(&mut self, world: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        self.ask(
            |host| host.find_targets(world, query),
            |found| found.as_ref().map(saved_targets).map(Answer::Targets),
        )
    }

    fn start_task(&mut self, world: &View, call: &HostTaskCall<'_>, commands: &mut Commands) -> bool {
        let answer = |takes_it: &bool| takes_it.then_some(Answer::TakesTask);
        self.tell((world, commands), |host, commands| host.start_task(world, call, commands), answer)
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

//! What a game can see of an actor's abilities.

use crate::Host;
use crate::eval::ask_with;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::graph::title_of;
use gasworks_schemas::names::place_of;
use gasworks_schemas::references::graph_of;

use crate::eval::ask;
use crate::library::{NodeDef, SectionDef, TaskOp};
use crate::state::{Granted, Instance, Playing, Task, Wait};
use crate::{
    AbilityHandle, AbilityId, ActorId, AttributeId, Denial, Error, GrantHandle, Key, Library, Micros,
    MontageId, NetRole, NodeId, Payload, PinValue, ProjectileHandle, ProjectileInfo, TagId, TargetQuery,
    Targets, TaskHandle, Tooltip, View,
};

/// A look at an ability that an actor has.
#[derive(Clone, Copy, Debug)]
pub struct GrantInfo<'a> {
    view: &'a View,
    actor: ActorId,
    grant: &'a Granted,
}

impl<'a> GrantInfo<'a> {
    pub(crate) fn is_leaving(&self) -> bool {
        self.grant.is_leaving
    }

    /// Its handle.
    pub fn handle(&self) -> GrantHandle {
        GrantHandle { actor: self.actor, serial: self.grant.serial }
    }

    /// The ability.
    pub fn ability(&self) -> AbilityId {
        self.grant.slot.ability
    }

    /// Its level, before tunes. Its [`tooltip`](Self::tooltip) has the level that it would start at.
    pub fn level(&self) -> f64 {
        self.view.library().held_level(self.ability(), self.grant.level)
    }

    /// Its text and its numbers, with the tunes of its owner and its item.
    pub fn tooltip(&self) -> Tooltip<'a> {
        Tooltip::of_ability(self.view, self.actor, self.grant.slot, self.grant.level)
    }

    /// What a commit would take from each attribute.
    pub fn costs(&self) -> impl Iterator<Item = (AttributeId, f64)> + use<> {
        self.tooltip().costs()
    }

    /// The seconds of the whole cooldown that a commit would start; 0 if it has none.
    pub fn full_cooldown(&self) -> f64 {
        self.tooltip().value("cooldown").unwrap_or(0.0)
    }

    /// The tag of its button.
    pub fn input(&self) -> Option<TagId> {
        self.grant.input
    }

    /// Its item.
    pub fn item(&self) -> Option<ActorId> {
        self.grant.slot.item
    }

    /// Whether its button is down.
    pub fn is_pressed(&self) -> bool {
        self.grant.pressed_at.is_some()
    }

    /// The charges that it has left, and the most that it can have. Without a cooldown, 1 of 1.
    pub fn charges(&self) -> (u32, u32) {
        ask(self.view, |evaluator| evaluator.charges_of(self.actor, self.grant.slot))
    }

    /// While a charge is coming back: the time that it still needs, and the whole time that one takes.
    pub fn recharge(&self) -> Option<(Micros, Micros)> {
        let recharge = self.view.actors.get(self.actor)?.abilities.recharge(self.grant.slot)?;
        Some((
            recharge.ends - self.view.time_on(recharge.stopwatch.as_ref()),
            Micros::from_seconds(recharge.length.seconds() / recharge.speed),
        ))
    }

    /// While its global cooldown runs: the time that is left of it, and its whole time.
    pub fn global_cooldown(&self) -> Option<(Micros, Micros)> {
        let (tag, _) = self.view.library().ability(self.grant.slot.ability)?.global_cooldown.as_ref()?;
        let pauses = self.view.actors.get(self.actor)?.abilities.pauses.iter();
        let last = pauses.filter(|pause| self.view.library().tag_matches(pause.tag, *tag)).map(|pause| {
            (pause.ends - self.view.time_on(pause.stopwatch.as_ref()), pause.ends - pause.since)
        });
        last.max_by_key(|(left, _)| *left)
    }

    /// Seconds until its cooldown lets it start, shared tags included. Infinite if no timer will take such a tag away.
    pub fn cooldown(&self) -> f64 {
        ask(self.view, |evaluator| evaluator.cooldown_of(self.actor, self.grant.slot))
    }

    /// Whether it would start now, or why not. Custom functions are answered by their stand-ins, and any range passes.
    pub fn check(&self, payload: &Payload) -> Result<(), Denial> {
        ask(self.view, |evaluator| evaluator.check_activation(self.actor, self.grant.slot, payload)).map(drop)
    }

    /// The same with the game's answers, so its `range` counts too.
    pub fn check_with(&self, payload: &Payload, host: &mut dyn Host) -> Result<(), Denial> {
        ask_with(self.view, Some(host), |evaluator| {
            evaluator.check_activation(self.actor, self.grant.slot, payload)
        })
        .map(drop)
    }
}

/// A look at a running ability.
#[derive(Clone, Copy, Debug)]
pub struct AbilityInfo<'a> {
    view: &'a View,
    actor: ActorId,
    instance: &'a Instance,
}

impl<'a> AbilityInfo<'a> {
    /// Its handle.
    pub fn handle(&self) -> AbilityHandle {
        AbilityHandle { actor: self.actor, serial: self.instance.serial }
    }

    /// The ability.
    pub fn ability(&self) -> AbilityId {
        self.instance.slot.ability
    }

    /// Its item.
    pub fn item(&self) -> Option<ActorId> {
        self.instance.slot.item
    }

    /// What it was aimed at as it started.
    pub fn targets(&self) -> &'a Targets {
        &self.instance.targets
    }

    /// One of its graph's variables.
    pub fn variable(&self, name: &str) -> Option<&'a PinValue> {
        let variables = &self.view.library().ability(self.ability())?.graph.variables;
        self.instance.values.get(place_of(name, variables)?)
    }

    /// Its nodes that are waiting, oldest first.
    pub fn tasks(&self) -> impl Iterator<Item = TaskInfo<'a>> + use<'a> {
        let Self { view, actor, instance } = *self;
        let tasks = view.actors.get(actor).into_iter().flat_map(|state| state.abilities.tasks.iter());
        let info = move |task| TaskInfo { view, actor, ability: instance.slot.ability, task };
        tasks.filter(move |task| task.instance == instance.serial).map(info)
    }
}

/// A look at a node that is waiting.
#[derive(Clone, Copy, Debug)]
pub struct TaskInfo<'a> {
    view: &'a View,
    actor: ActorId,
    ability: AbilityId,
    task: &'a Task,
}

/// What a task needs from the game or its player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Waiting {
    /// Nothing: time, or something in the world, will end it.
    World,
    /// A press of its ability's button.
    Press,
    /// The release of that button.
    Release,
    /// [`Driver::confirm`](crate::Driver::confirm) or [`Driver::decline`](crate::Driver::decline).
    Confirmation,
    /// [`Driver::supply_aim`](crate::Driver::supply_aim).
    Aim,
    /// [`Driver::finish_task`](crate::Driver::finish_task).
    Host,
}

impl<'a> TaskInfo<'a> {
    fn definition(&self) -> Option<&'a NodeDef> {
        Some(self.view.library().node(self.node())?.node)
    }

    /// Its handle.
    pub fn handle(&self) -> TaskHandle {
        TaskHandle { actor: self.actor, serial: self.task.serial }
    }

    /// Its node.
    pub fn node(&self) -> NodeId {
        NodeId { ability: self.ability, index: self.task.node }
    }

    /// What it needs.
    pub fn waiting(&self) -> Waiting {
        match self.definition().and_then(|node| node.op.task()) {
            Some(TaskOp::Press { .. }) => Waiting::Press,
            Some(TaskOp::Release { .. }) => Waiting::Release,
            Some(task) if task.asks_player() => Waiting::Confirmation,
            Some(TaskOp::Targeting(_)) => Waiting::Aim,
            _ if matches!(self.task.wait, Wait::Host) => Waiting::Host,
            _ => Waiting::World,
        }
    }

    /// For targeting that waits for its aim: what it will look for, so that the game can draw a reticle.
    pub fn targeting(&self) -> Option<TargetQuery<'a>> {
        let running = AbilityHandle { actor: self.actor, serial: self.task.instance };
        TargetQuery::of_task(self.view, running, self.ability, self.definition()?, &self.task.wait)
    }
}

/// A look at a montage that is playing.
#[derive(Clone, Copy, Debug)]
pub struct MontageInfo<'a> {
    view: &'a View,
    playing: &'a Playing,
}

impl<'a> MontageInfo<'a> {
    fn section_def(&self) -> Option<&'a SectionDef> {
        self.view.library().montage(self.playing.montage)?.sections.get(self.playing.section)
    }

    /// The montage.
    pub fn montage(&self) -> MontageId {
        self.playing.montage
    }

    /// How fast it plays.
    pub fn rate(&self) -> f64 {
        self.playing.rate
    }

    /// The name of the section that it is in; empty before the first.
    pub fn section(&self) -> &'a str {
        self.section_def().map_or("", |section| &section.name)
    }

    /// Where it is, in the montage's own seconds.
    pub fn position(&self) -> f64 {
        let played = (self.view.time_on(self.playing.stopwatch.as_ref()) - self.playing.section_began)
            .seconds()
            * self.playing.rate;
        self.section_def().map_or(0.0, |section| section.start) + played
    }
}

/// Where a node is written.
#[derive(Clone, Copy)]
pub struct NodeInfo<'a> {
    library: &'a Library,
    node: &'a NodeDef,
}

impl<'a> NodeInfo<'a> {
    /// Its name in its graph.
    pub fn name(&self) -> &'a str {
        &self.node.name
    }

    /// Its name, after that of its sub-graph if it is in one: `Cleave/hit`.
    pub fn path(&self) -> String {
        self.sub_graph().map_or_else(|| self.name().to_owned(), |graph| format!("{graph}/{}", self.name()))
    }

    /// Its kind, such as `WaitDelay`; empty for an entry.
    pub fn kind(&self) -> &'static str {
        self.node.keyword
    }

    /// The sub-graph that it is in; `None` if it is in the ability's own graph.
    pub fn sub_graph(&self) -> Option<&'a str> {
        self.node.graph.map(|graph| self.library.names().name(NameKind::Graph, graph))
    }

    /// For a node in a sub-graph, the place of the `Call` that led there.
    #[doc(hidden)]
    pub fn caller(&self, own: NodeId) -> Option<NodeId> {
        self.node.caller.map(|index| NodeId { index, ..own })
    }
}

impl Library {
    /// Where a node that an event or a task names is written.
    pub fn node(&self, node: NodeId) -> Option<NodeInfo<'_>> {
        Some(NodeInfo {
            library: self,
            node: self.ability(node.ability)?.graph.nodes.get(node.index as usize)?,
        })
    }

    /// What the canvas calls a node, with its sub-graph if it is in one: `Wait delay in Cleave`.
    #[doc(hidden)]
    pub fn node_title(&self, node: NodeId) -> Option<String> {
        let info = self.node(node)?;
        let names = self.checked().names();
        let project = self.checked().project();
        let asset = match info.node.graph {
            Some(graph) => names.asset(project, NameKind::Graph, graph),
            None => {
                let ability = names.find(NameKind::Ability, self.name(node.ability)).ok()?;
                names.asset(project, NameKind::Ability, names.graph_owner(project, ability))
            }
        };
        let title = title_of(graph_of(asset?)?, info.name());
        Some(match info.sub_graph() {
            Some(graph) => format!("{title} in {graph}"),
            None => title,
        })
    }
}

impl View {
    /// The abilities that an actor can use, oldest first.
    pub fn grants(&self, actor: ActorId) -> Result<impl Iterator<Item = GrantInfo<'_>>, Error> {
        Ok(self.grants_and_leaving(actor)?.filter(|grant| !grant.is_leaving()))
    }

    /// With those that were taken away, and whose running instances are left to finish.
    pub(crate) fn grants_and_leaving(
        &self,
        actor: ActorId,
    ) -> Result<impl Iterator<Item = GrantInfo<'_>>, Error> {
        let grants = self.actor(actor)?.abilities.grants.iter();
        Ok(grants.map(move |grant| GrantInfo { view: self, actor, grant }))
    }

    /// An actor's running abilities, oldest first.
    pub fn abilities(&self, actor: ActorId) -> Result<impl Iterator<Item = AbilityInfo<'_>>, Error> {
        Ok(self.actor(actor)?.abilities.instances.iter().map(move |instance| AbilityInfo {
            view: self,
            actor,
            instance,
        }))
    }

    /// Whether an instance of an ability is running on an actor.
    pub fn is_active(&self, actor: ActorId, ability: impl Key<AbilityId>) -> Result<bool, Error> {
        let ability = ability.resolve(self.library())?;
        Ok(self.abilities(actor)?.any(|running| running.ability() == ability))
    }

    /// One node that is waiting.
    pub fn task(&self, task: TaskHandle) -> Result<TaskInfo<'_>, Error> {
        let mut tasks = self.abilities(task.actor)?.flat_map(|running| running.tasks());
        tasks.find(|candidate| candidate.handle() == task).ok_or(Error::NoSuchTask)
    }

    /// The montages that an actor is playing.
    pub fn montages(&self, actor: ActorId) -> Result<impl Iterator<Item = MontageInfo<'_>>, Error> {
        Ok(self.actor(actor)?.abilities.montages.iter().map(|playing| MontageInfo { view: self, playing }))
    }

    /// The projectiles in flight that an actor has launched. They fly on if it is despawned.
    pub fn projectiles(&self, owner: ActorId) -> impl Iterator<Item = ProjectileInfo<'_>> {
        let flying =
            self.actors.last_known(owner).into_iter().flat_map(|state| state.abilities.projectiles.iter());
        flying.map(move |flying| ProjectileInfo { owner, flying })
    }

    /// One projectile in flight.
    pub fn projectile(&self, projectile: ProjectileHandle) -> Result<ProjectileInfo<'_>, Error> {
        let flying = self
            .actors
            .last_known(projectile.actor)
            .and_then(|state| state.abilities.projectiles.get(projectile.serial));
        flying.map(|flying| ProjectileInfo { owner: projectile.actor, flying }).ok_or(Error::NoSuchProjectile)
    }

    /// The game's own id for an actor's body; 0 until it is swapped.
    pub fn avatar(&self, actor: ActorId) -> Result<u64, Error> {
        Ok(self.actor(actor)?.abilities.avatar)
    }

    /// What this machine is for an actor.
    pub fn role(&self, actor: ActorId) -> Result<NetRole, Error> {
        Ok(self.actor(actor)?.abilities.role)
    }
}

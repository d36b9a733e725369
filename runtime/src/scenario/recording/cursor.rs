//! A place in a recording, and the host that answers as the game's did.

use std::sync::Arc;

use super::Part;
use super::perform::{perform, queue};
use crate::base::geometry::{ALONG_Z, Point};
use crate::net::difference;
use crate::persist::recording::format::{Answer, Call, Chunk, SavedPlace};
use crate::persist::save;
use crate::persist::save::{Reader, read_targets};
use crate::{
    ActorId, Change, ChangeHooks, Commands, CustomCall, Execution, Host, HostTaskCall, Interest, Micros,
    Placement, ProjectileHandle, SpawnInfo, Spec, TargetQuery, Targets, View, World,
};

#[derive(Clone)]
pub(crate) struct Cursor {
    pub part: Part,
    /// Whether the replay has stopped sending the events that the game did.
    pub is_out_of_step: bool,
    /// Every actor so far, with its name, in the order of spawning.
    pub cast: Arc<Vec<(String, ActorId)>>,
    chunk: usize,
    call: usize,
    /// How many of this chunk's hooks were called.
    hooks: u64,
    /// The same for those that give places.
    places: u64,
    /// How many events told of the world as it began, which the game never sent.
    announced: u64,
}

impl Cursor {
    /// With the world as the part begins. Its first events tell what is in it.
    pub fn new(part: &Part, interest: Interest) -> (Self, World) {
        let mut world = World::of(save::restore_recorded(&part.library, &part.start.world));
        for (actor, name) in &part.start.templates {
            if let Some(state) = world.simulation.view.actors.get_mut(ActorId::from_bits(*actor)) {
                state.template = part.library.id(name).ok();
            }
        }
        world.listen(interest);
        let before = world.simulation.events.count();
        for actor in world.actors().collect::<Vec<_>>() {
            world.write(|world| difference::announce(world, actor, None, None, |_| false));
        }
        let announced = world.simulation.events.count() - before;
        let mut cast: Vec<_> = world.actors().map(|actor| named(&world, actor)).collect();
        cast.sort_by_key(|(_, actor)| *actor);
        let cursor = Self {
            part: part.clone(),
            cast: Arc::new(cast),
            is_out_of_step: false,
            chunk: 0,
            call: 0,
            hooks: 0,
            places: 0,
            announced,
        };
        (cursor, world)
    }

    /// Makes the calls up to a time and at it, for as long as the world's fuel is within `limit`. Says whether it was.
    pub fn play_until(&mut self, world: &mut World, until: Micros, limit: u64) -> bool {
        world.simulation.set_fuel_ceiling(Some(limit));
        let is_done = self.play_within(world, until, limit);
        world.simulation.set_fuel_ceiling(None);
        is_done
    }

    fn play_within(&mut self, world: &mut World, until: Micros, limit: u64) -> bool {
        let chunks = Arc::clone(&self.part.chunks);
        while let Some((library, chunk)) = chunks.get(self.chunk).map(|entry| &**entry) {
            while let Some(call) = chunk.calls.get(self.call) {
                let known = self.cast.len();
                let mut host =
                    Answers { chunk, hooks: &mut self.hooks, places: &mut self.places, made: Vec::new() };
                let mut driver = world.drive(&mut host);
                let goes_past = matches!(call, Call::Advance(end) if Micros::new(*end) > until);
                let shortened = Call::Advance(until.get());
                let mut spawned =
                    |world: &View, actor| Arc::make_mut(&mut self.cast).push(named(world, actor));
                perform(
                    &mut driver,
                    library,
                    &chunk.names,
                    if goes_past { &shortened } else { call },
                    &mut spawned,
                );
                if !host.made.is_empty() {
                    let cast = Arc::make_mut(&mut self.cast);
                    cast.append(&mut host.made);
                    cast[known..].sort_by_key(|(_, actor)| *actor);
                }
                world.simulation.burn_fuel(1);
                if goes_past || world.simulation.fuel() > limit {
                    return world.simulation.fuel() <= limit;
                }
                self.call += 1;
            }
            self.is_out_of_step |=
                (world.now().get(), world.simulation.events.count() - self.announced) != chunk.end;
            self.chunk += 1;
            self.call = 0;
            self.hooks = 0;
            self.places = 0;
        }
        true
    }
}

fn named(world: &View, actor: ActorId) -> (String, ActorId) {
    let template = world.actors.last_known(actor).and_then(|state| state.template);
    let kind = template.map_or("Actor", |template| world.library().name(template));
    (format!("{kind}{}", actor.serial()), actor)
}

struct Answers<'a> {
    chunk: &'a Chunk,
    hooks: &'a mut u64,
    places: &'a mut u64,
    /// The actors that content has spawned, with their names.
    made: Vec<(String, ActorId)>,
}

impl<'a> Answers<'a> {
    /// All that the next hook did.
    fn next(&mut self) -> impl Iterator<Item = &'a Answer> + use<'a> {
        *self.hooks += 1;
        let hook = *self.hooks;
        let answers = &self.chunk.answers;
        let from = answers.partition_point(|(other, _)| *other < hook);
        answers[from..].iter().take_while(move |(other, _)| *other == hook).map(|(_, answer)| answer)
    }

    /// Queues the next hook's commands, and gives its answer.
    fn next_with(&mut self, world: &View, commands: &mut Commands) -> Option<&'a Answer> {
        let mut result = None;
        for answer in self.next() {
            if let Answer::Queued(actor, command) = answer {
                let mut reader = Reader::new(world.library(), &self.chunk.names);
                queue(commands, &mut reader, ActorId::from_bits(*actor), command);
            } else {
                result = Some(answer);
            }
        }
        result
    }

    fn next_place(&mut self) -> Option<SavedPlace> {
        *self.places += 1;
        let index = self.chunk.places.binary_search_by_key(self.places, |(number, _)| *number).ok()?;
        Some(self.chunk.places[index].1)
    }

    fn number(&mut self) -> Option<f64> {
        if let Answer::Number(number) = self.next().next()? { Some(*number) } else { None }
    }
}

macro_rules! only_queue {
    ($($hook:ident($type:ty);)*) => {$(
        fn $hook(&mut self, world: &View, _: $type, commands: &mut Commands) {
            self.next_with(world, commands);
        }
    )*};
}

impl ChangeHooks for Answers<'_> {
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
        match self.next_with(world, commands) {
            Some(Answer::Veto) => None,
            Some(Answer::Number(magnitude)) => Some(*magnitude),
            _ => Some(execution.magnitude),
        }
    }
}

impl Host for Answers<'_> {
    only_queue! {
        custom_step(&CustomCall<'_>);
    }

    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        Some(self)
    }

    fn adjust_duration(&mut self, _: &View, _: &Spec, _: ActorId, seconds: f64) -> f64 {
        self.number().unwrap_or(seconds)
    }

    fn custom_function(&mut self, _: &View, _: &CustomCall<'_>) -> Option<f64> {
        self.number()
    }

    fn place(&mut self, _: &View, _: ActorId) -> Option<Placement> {
        let (position, facing, up) = self.next_place()?;
        Some(Placement::new(position, facing?).with_up(up.unwrap_or(ALONG_Z)))
    }

    fn projectile_place(&mut self, _: &View, _: ProjectileHandle) -> Option<Point> {
        Some(self.next_place()?.0)
    }

    fn spawn(&mut self, world: &View, spawn: &SpawnInfo) {
        self.made.push(named(world, spawn.actor));
    }

    fn find_targets(&mut self, _: &View, _: &TargetQuery<'_>) -> Option<Targets> {
        if let Answer::Targets(targets) = self.next().next()? { Some(read_targets(targets)) } else { None }
    }

    fn start_task(&mut self, world: &View, _: &HostTaskCall<'_>, commands: &mut Commands) -> bool {
        matches!(self.next_with(world, commands), Some(Answer::TakesTask))
    }
}

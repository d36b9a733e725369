//! A headless app to test with.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use bevy_app::{App, First, TaskPoolPlugin};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemState;
use bevy_math::Vec3;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use gasworks_bevy::runtime::{ActorId, Library, Payload, Project, Targets};
use gasworks_bevy::{Actor, ActorMessage, Gasworks, GasworksPlugin};

pub const SAMPLE_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../sample-project");
pub static SAMPLE: LazyLock<Library> = LazyLock::new(|| compile(SAMPLE_FOLDER.as_ref()));

/// Both a frame and a fixed step.
const STEP: Duration = Duration::from_millis(20);

pub fn compile(folder: &Path) -> Library {
    Library::compile(&Project::load(folder).unwrap()).unwrap()
}

/// A project of these files, in which a `Dummy` has 1,000 `Health`.
pub fn content(files: &[(&str, &str)]) -> Library {
    let folder = tempfile::TempDir::new().unwrap();
    let basics = [
        ("gasworks.ron", r#"(format: 1, name: "Test")"#),
        ("Vitals.attributes.ron", r#"(attributes: [(name: "Health", base: 1000)])"#),
        ("Dummy.actor.ron", r#"(sets: ["Vitals"])"#),
    ];
    for (name, text) in basics.iter().chain(files) {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    compile(folder.path())
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: impl Into<Vec3>) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) < 1e-3, "{found} is not {wanted}");
}

#[derive(Resource)]
struct Heard<M: Message>(Vec<M>);

pub struct Game {
    pub app: App,
}

impl Game {
    pub fn unloaded<Marker>(plugins: impl bevy_app::Plugins<Marker>) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin))
            .add_plugins(plugins)
            .insert_resource(Time::<Fixed>::from_duration(STEP))
            .insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
        let mut game = Self { app };
        game.listen::<ActorMessage>();
        game
    }

    pub fn with(plugin: GasworksPlugin) -> Self {
        Self::playing(&SAMPLE, plugin)
    }

    pub fn playing(library: &Library, plugin: GasworksPlugin) -> Self {
        let mut game = Self::unloaded(plugin);
        game.call(|gasworks| gasworks.swap_library(library)).unwrap();
        // Bevy's first frame takes no time.
        game.app.update();
        game
    }

    pub fn new() -> Self {
        Self::with(GasworksPlugin::default())
    }

    pub fn spawn(&mut self, template: &str) -> Entity {
        self.world().spawn(Actor::new(template)).id()
    }

    pub fn spawn_at(&mut self, template: &str, at: impl Into<Vec3>) -> Entity {
        self.world().spawn((Actor::new(template), Transform::from_translation(at.into()))).id()
    }

    pub fn transform(&mut self, entity: Entity) -> Mut<'_, Transform> {
        self.world().get_mut(entity).unwrap()
    }

    pub fn all_with<C: Component>(&mut self) -> Vec<Entity> {
        self.world().query_filtered::<Entity, With<C>>().iter(self.world()).collect()
    }

    pub fn actor(&mut self, entity: Entity) -> ActorId {
        self.call(|gasworks| gasworks.actor(entity)).unwrap()
    }

    /// Grants the ability first, if need be.
    pub fn cast(&mut self, entity: Entity, ability: &str, aim: impl Into<Targets>) {
        self.call(|gasworks| {
            let (actor, id) =
                (gasworks.actor(entity).unwrap(), gasworks.library().unwrap().id(ability).unwrap());
            if !gasworks.grants(entity).unwrap().any(|grant| grant.ability() == id) {
                gasworks.drive().unwrap().grant(actor, id, Default::default()).unwrap();
            }
            gasworks.activate(entity, ability, &Payload::at(aim)).unwrap();
        });
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn call<T>(&mut self, call: impl FnOnce(&mut Gasworks) -> T) -> T {
        let mut state = SystemState::<Gasworks>::new(self.world());
        call(&mut state.get_mut(self.world()).unwrap())
    }

    pub fn health(&mut self, entity: Entity) -> f64 {
        self.call(|gasworks| gasworks.current(entity, "Health")).unwrap()
    }

    pub fn actor_count(&mut self) -> usize {
        self.call(|gasworks| gasworks.world().unwrap().actors().count())
    }

    pub fn wait(&mut self, seconds: f64) {
        (0..(seconds / STEP.as_secs_f64()).round() as u32).for_each(|_| self.app.update());
    }

    pub fn listen<M: Message + Clone>(&mut self) {
        let keep = |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
            heard.0.extend(messages.read().cloned());
        };
        self.app
            .insert_resource(Heard::<M>(Vec::new()))
            .add_systems(First, keep.after(bevy_time::TimeSystems));
    }

    /// Takes what has been written so far. No time passes.
    pub fn heard<M: Message>(&mut self) -> Vec<M> {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        (0..2).for_each(|_| self.app.update());
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
        std::mem::take(&mut self.world().resource_mut::<Heard<M>>().0)
    }
}

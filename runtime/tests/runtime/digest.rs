//! Digests of every event, hook call and saved byte. They are taken from runs, so they say only that nothing has changed:
//! work on speed or structure must leave them alone, and a new rule that moves one says so in the changelog.

use std::fmt::{Debug, Write};
use std::path::{Path, PathBuf};

use gasworks_runtime::scenario::{Options, Playback};
use gasworks_runtime::*;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::generated::{plain_story, story};
use crate::generated_graphs::{cast, moves, random_library};

#[derive(Default)]
struct Digest(crc32fast::Hasher);

impl Write for Digest {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0.update(text.as_bytes());
        Ok(())
    }
}

impl Digest {
    fn note(&mut self, value: impl Debug) {
        // The digests are older than a denial's clock, and than what is left on one.
        let text = format!("{value:?};").replace(", clock: ClockId(0)", "").replace(", left: None", "");
        self.write_str(&text).unwrap();
    }

    /// A warning and a node's value hold the runtime's own types, which are free to change.
    fn note_event(&mut self, event: &Event, library: &Library) {
        self.note((event.id, event.cause, event.at, event.actor));
        match &event.kind {
            EventKind::Warning(warning) => self.note(warning.describe(library)),
            EventKind::PinSet { handle, node, pin, value: PinValue::Spec(spec), .. } => {
                self.note((handle, node, pin, spec.as_ref().map(outline)));
            }
            kind => self.note(kind),
        }
    }

    fn note_change(&mut self, hook: &str, world: &View, change: &Change) {
        self.note((hook, change));
        for attribute in world.attributes(change.actor).unwrap() {
            self.note((world.base(change.actor, attribute), world.current(change.actor, attribute)));
        }
    }

    fn note_execution(&mut self, hook: &str, execution: &Execution<'_>) {
        let Execution { actor, attribute, source, spec, magnitude, .. } = *execution;
        self.note((hook, actor, attribute, source, outline(spec), magnitude));
    }
}

fn outline(spec: &Spec) -> impl Debug {
    (spec.effect(), spec.source(), spec.level(), spec.context().clone())
}

impl Host for Digest {
    fn change_hooks(&mut self) -> Option<&mut dyn ChangeHooks> {
        Some(self)
    }

    fn adjust_duration(&mut self, _: &View, spec: &Spec, target: ActorId, seconds: f64) -> f64 {
        self.note(("adjust_duration", outline(spec), target, seconds));
        seconds
    }

    fn custom_function(&mut self, _: &View, call: &CustomCall<'_>) -> Option<f64> {
        self.note(("custom_function", call.name, call.arguments, call.source, call.target));
        None
    }

    fn custom_step(&mut self, _: &View, call: &CustomCall<'_>, _: &mut Commands) {
        self.note(("custom_step", call.name, call.arguments, call.source, call.target));
    }

    fn find_targets(&mut self, _: &View, query: &TargetQuery<'_>) -> Option<Targets> {
        let TargetQuery { owner, ability, shape, aim, range, radius, angle, .. } = query;
        let fields = format!("owner: {owner:?}, ability: {ability:?}, shape: {shape:?}, aim: {aim:?}");
        self.note((
            "find_targets",
            format_args!(
                "TargetQuery {{ {fields}, range: {range:?}, radius: {radius:?}, angle: {angle:?} }}"
            ),
        ));
        None
    }

    fn launch(&mut self, _: &View, projectile: &ProjectileInfo<'_>) {
        self.note(("launch", projectile.handle(), outline(projectile.spec()), projectile.aim()));
    }

    fn start_task(&mut self, _: &View, call: &HostTaskCall<'_>, _: &mut Commands) -> bool {
        self.note(("start_task", call.task(), call.name()));
        false
    }
}

impl ChangeHooks for Digest {
    fn before_execute(&mut self, _: &View, execution: &Execution<'_>, _: &mut Commands) -> Option<f64> {
        self.note_execution("before_execute", execution);
        Some(execution.magnitude)
    }

    fn before_base_change(&mut self, world: &View, change: &Change, _: &mut Commands) {
        self.note_change("before_base_change", world, change);
    }

    fn before_change(&mut self, world: &View, change: &Change, _: &mut Commands) {
        self.note_change("before_change", world, change);
    }

    fn after_change(&mut self, world: &View, change: &Change, _: &mut Commands) {
        self.note_change("after_change", world, change);
    }

    fn after_base_change(&mut self, world: &View, change: &Change, _: &mut Commands) {
        self.note_change("after_base_change", world, change);
    }

    fn after_execute(&mut self, _: &View, execution: &Execution<'_>, _: &mut Commands) {
        self.note_execution("after_execute", execution);
    }
}

/// With hooks and every event, and as a game would play: no hooks, and only some events.
fn ways() -> [(bool, Interest); 2] {
    [(true, Interest::ALL), (false, Interest::EXECUTIONS | Interest::CUES | Interest::WARNINGS)]
}

fn play<C>(digest: &mut Digest, start: &World, calls: &[C], make: impl Fn(&C, &mut Driver<'_>) -> String) {
    for (has_hooks, interest) in ways() {
        let (mut world, mut no_host) = (start.clone(), NoHost);
        world.listen(interest);
        let library = world.library().clone();
        for call in calls {
            let host: &mut dyn Host = if has_hooks { &mut *digest } else { &mut no_host };
            let result = make(call, &mut world.drive(host));
            digest.note(result);
            world.drain_events().for_each(|event| digest.note_event(&event, &library));
            digest.0.update(&world.save());
        }
    }
}

fn draw<S: Strategy>(runner: &mut TestRunner, strategy: S) -> S::Value {
    strategy.new_tree(runner).unwrap().current()
}

#[test]
fn the_digest_of_generated_effects_and_reactions_stays() {
    let (mut digest, mut runner) = (Digest::default(), TestRunner::deterministic());
    for _ in 0..60 {
        for story in [draw(&mut runner, story()), draw(&mut runner, plain_story())] {
            play(&mut digest, &story.world(), &story.calls, |call, game| call.make(game));
        }
    }
    assert_eq!(digest.0.finalize(), 3_866_449_608);
}

#[test]
fn the_digest_of_generated_abilities_stays() {
    let (mut digest, mut runner) = (Digest::default(), TestRunner::deterministic());
    for seed in 0..60 {
        let (world, moves) = (cast(&random_library(seed), seed), draw(&mut runner, moves()));
        play(&mut digest, &world, &moves, |call, game| call.make(game));
    }
    assert_eq!(digest.0.finalize(), 3_321_103_439);
}

fn projects(folder: &Path) -> Vec<PathBuf> {
    if folder.join("gasworks.ron").exists() {
        return vec![folder.to_owned()];
    }
    let mut inside: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    inside.sort();
    inside.iter().filter(|path| path.is_dir()).flat_map(|path| projects(path)).collect()
}

#[test]
fn the_digest_of_every_scenario_stays() {
    let (mut digest, mut played) = (Digest::default(), 0);
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for folder in ["sample-project", "tests/conformance"].iter().flat_map(|name| projects(&root.join(name))) {
        let project = Project::load(folder).unwrap();
        let library = Library::compile(&project).unwrap();
        for file in project.files().filter(|file| file.path().ends_with(".scenario.ron")) {
            for (has_hooks, interest) in ways() {
                let mut playback =
                    Playback::new(&library, file.name(), Options::default().listen(interest)).unwrap();
                if has_hooks { playback.play(&mut digest) } else { playback.play(&mut NoHost) }.unwrap();
                playback.drain_events().for_each(|event| digest.note_event(&event, &library));
                digest.0.update(&playback.world().save());
            }
            played += 1;
        }
    }
    assert_eq!((played, digest.0.finalize()), (168, 1_441_482_872));
}

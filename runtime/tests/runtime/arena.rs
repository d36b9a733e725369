//! A small project, and a world in which a hero applies effects to a dummy.

use gasworks_runtime::*;
use gasworks_schemas::{AssetFile, store};

const SETTINGS: &str = r#"(
    format: 1,
    context: ["critical", "blocked"],
    functions: [(name: "Double", parameters: ["x"], stand_in: "2 * x")],
)"#;

const TAGS: &str = r#"(tags: {
    "State.Debuff.Stun": "", "State.Debuff.Slow": "", "State.Wet": "", "Buff.Haste": "", "Buff.Might": "",
    "Red": "", "Green": "", "Blue": "", "Data": "", "Bonus": "", "Note": "", "Cue.Glow": "",
})"#;

pub const VITALS: &str = r#"(attributes: [
    (name: "MaxHealth", base: 1000),
    (name: "Health", base: 1000, min: 0, max: "self.MaxHealth"),
    (name: "MaxMana", base: 100),
    (name: "Mana", base: 100, min: 0, max: "self.MaxMana", on_max_change: KeepRatio),
    (name: "Damage", meta: true, on_execute: [Modify(attribute: "Health", op: Add, magnitude: "-amount")]),
    (name: "Strength", base: 10),
    (name: "Power", derived: "2 * self.Strength"),
    (name: "Stat", base: 100, channels: [
        (name: "Late"), (name: "Best", keep: Highest), (name: "Least", keep: Lowest),
        (name: "Slows", keep: WorstPenalty),
    ]),
    (name: "Tally"),
])"#;

/// A file's name without `.ron`, and its text. A name with no kind is an effect's.
pub type File<'a> = (&'a str, &'a str);

pub fn insert(project: &mut Project, (name, text): File<'_>) {
    let kind = if name.contains('.') || name == "gasworks" { "" } else { ".effect" };
    let path = format!("{name}{kind}.ron");
    project.insert(AssetFile::parse(&path, store::kind_of(&path).unwrap(), text.to_owned()));
}

/// The common files, with `files` added to them or replacing them.
pub fn project(files: &[File<'_>]) -> Project {
    let common = [
        ("gasworks", SETTINGS),
        ("Core.tags", TAGS),
        ("Vitals.attributes", VITALS),
        ("Fighter.actor", r#"(sets: ["Vitals"])"#),
    ];
    let mut project = Project::default();
    common.iter().chain(files).for_each(|file| insert(&mut project, *file));
    project
}

#[track_caller]
pub fn library(files: &[File<'_>]) -> Library {
    match Library::compile(&project(files)) {
        Ok(library) => library,
        Err(errors) => panic!("{errors}"),
    }
}

pub fn seconds(seconds: f64) -> Micros {
    Micros::from_seconds(seconds)
}

/// Runs `test` on a stack as small as a game's job threads may have.
pub fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    on_a_stack_of(256, test);
}

pub fn on_a_stack_of(kib: usize, test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(kib << 10).spawn(test).unwrap().join().unwrap();
}

/// Unless a method takes an actor, it is about the dummy, and the hero is the source.
#[derive(Clone)]
pub struct Arena<H = NoHost> {
    pub world: World,
    pub host: H,
    pub hero: ActorId,
    pub dummy: ActorId,
}

impl Arena {
    #[track_caller]
    pub fn new(files: &[File<'_>]) -> Self {
        Self::of(&library(files), 0)
    }

    pub fn of(library: &Library, seed: u64) -> Self {
        let mut world = World::new(library, seed);
        let [hero, dummy] = [(); 2].map(|()| world.drive(&mut NoHost).spawn("Fighter").unwrap());
        world.listen(Interest::ALL);
        Self { world, host: NoHost, hero, dummy }
    }

    pub fn hosted_by<H>(self, host: H) -> Arena<H> {
        Arena { world: self.world, host, hero: self.hero, dummy: self.dummy }
    }
}

impl<H: Host> Arena<H> {
    pub fn drive(&mut self) -> Driver<'_> {
        self.world.drive(&mut self.host)
    }

    pub fn id<I: Id>(&self, name: &str) -> I {
        self.world.library().id(name).unwrap()
    }

    pub fn spawn(&mut self) -> ActorId {
        self.drive().spawn("Fighter").unwrap()
    }

    pub fn spec(&self, effect: &str) -> Spec {
        self.world.spec(effect, self.hero).unwrap()
    }

    pub fn try_spec(&mut self, spec: Spec) -> Result<Option<EffectHandle>, Error> {
        let dummy = self.dummy;
        self.drive().apply(&spec, dummy)
    }

    #[track_caller]
    pub fn apply_spec(&mut self, spec: Spec) -> Option<EffectHandle> {
        self.try_spec(spec).unwrap()
    }

    #[track_caller]
    pub fn apply(&mut self, effect: &str) -> Option<EffectHandle> {
        self.apply_spec(self.spec(effect))
    }

    #[track_caller]
    pub fn apply_all(&mut self, effects: &[&str]) {
        for effect in effects {
            self.apply(effect);
        }
    }

    #[track_caller]
    pub fn apply_level(&mut self, effect: &str, level: f64) -> Option<EffectHandle> {
        self.apply_spec(self.spec(effect).with_level(level))
    }

    #[track_caller]
    pub fn apply_stacks(&mut self, effect: &str, stacks: u32) -> Option<EffectHandle> {
        self.apply_spec(self.spec(effect).with_stacks(stacks))
    }

    #[track_caller]
    pub fn apply_between(&mut self, effect: &str, source: ActorId, target: ActorId) -> Option<EffectHandle> {
        let spec = self.world.spec(effect, source).unwrap();
        self.drive().apply(&spec, target).unwrap()
    }

    #[track_caller]
    pub fn refusal(&mut self, effect: &str) -> Option<Refusal> {
        match self.try_spec(self.spec(effect)) {
            Ok(_) => None,
            Err(Error::Refused(reason)) => Some(reason),
            Err(error) => panic!("{error}"),
        }
    }

    pub fn remove(&mut self, effect: &str) {
        let (dummy, filter) = (self.dummy, EffectFilter::default().effect(self.id(effect)));
        self.drive().remove_matching(dummy, &filter).unwrap();
    }

    pub fn until(&mut self, time: f64) {
        let step = seconds(time) - self.world.now();
        self.drive().advance(step).unwrap();
    }

    pub fn set(&mut self, attribute: &str, value: f64) {
        self.set_on(self.dummy, attribute, value);
    }

    pub fn set_on(&mut self, actor: ActorId, attribute: &str, value: f64) {
        self.drive().set_base(actor, attribute, value).unwrap();
    }

    pub fn tag(&mut self, tag: &str) {
        self.tag_on(self.dummy, tag);
    }

    pub fn tag_on(&mut self, actor: ActorId, tag: &str) {
        self.drive().add_tag(actor, tag).unwrap();
    }

    pub fn untag(&mut self, tag: &str) {
        let dummy = self.dummy;
        self.drive().remove_tag(dummy, tag).unwrap();
    }

    pub fn get(&self, attribute: &str) -> f64 {
        self.get_on(self.dummy, attribute)
    }

    pub fn get_on(&self, actor: ActorId, attribute: &str) -> f64 {
        self.world.current(actor, attribute).unwrap()
    }

    pub fn base(&self, attribute: &str) -> f64 {
        self.world.base(self.dummy, attribute).unwrap()
    }

    pub fn count(&self, tag: &str) -> u32 {
        self.world.tag_count(self.dummy, tag).unwrap()
    }

    pub fn stacks(&self, effect: &str) -> u32 {
        self.world.stacks(self.dummy, effect).unwrap()
    }

    /// The names of the active effects, oldest first.
    pub fn effects(&self) -> Vec<&str> {
        let effects = self.world.effects(self.dummy).unwrap();
        effects.map(|active| self.world.library().name(active.spec().effect())).collect()
    }

    pub fn remaining(&self, effect: EffectHandle) -> f64 {
        self.world.effect(effect).unwrap().remaining().unwrap().seconds()
    }

    /// This and the methods below take every event so far.
    pub fn events(&mut self) -> Vec<Event> {
        self.world.drain_events().collect()
    }

    /// The time and the magnitude of each `Send` step, which is how a test's content reports.
    pub fn timed_notes(&mut self) -> Vec<(f64, f64)> {
        let note = |event: Event| match event.kind {
            EventKind::Sent { magnitude, .. } => Some((event.at.seconds(), magnitude)),
            _ => None,
        };
        self.world.drain_events().filter_map(note).collect()
    }

    pub fn notes(&mut self) -> Vec<f64> {
        self.timed_notes().into_iter().map(|(_, magnitude)| magnitude).collect()
    }

    pub fn note_times(&mut self) -> Vec<f64> {
        self.timed_notes().into_iter().map(|(time, _)| time).collect()
    }

    pub fn warnings(&mut self) -> Vec<Warning> {
        let warning = |event: Event| match event.kind {
            EventKind::Warning(warning) => Some(warning),
            _ => None,
        };
        self.world.drain_events().filter_map(warning).collect()
    }
}

/// An effect with one lasting modifier.
pub fn lasting(attribute: &str, op: &str, magnitude: &str) -> String {
    format!(
        r#"(duration: Infinite, modifiers: [(attribute: "{attribute}", op: {op}, magnitude: "{magnitude}")])"#
    )
}

/// An effect with one instant modifier.
pub fn instant(attribute: &str, op: &str, magnitude: &str) -> String {
    format!(r#"(modifiers: [(attribute: "{attribute}", op: {op}, magnitude: "{magnitude}")])"#)
}

/// An instant effect that sends a note with each formula's value.
pub fn reporting(formulas: &[&str]) -> String {
    let steps = formulas.iter().map(|formula| format!(r#"Send(event: "Note", magnitude: {formula:?}),"#));
    format!("(execution: [{}])", steps.collect::<String>())
}

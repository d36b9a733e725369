//! Graphs in shorthand, and an arena whose hero has abilities.

pub use gasworks_runtime::*;

pub use crate::arena::*;

const TAGS: &str = r#"(tags: {
    "Kind.Spell.Fire": "", "Kind.Move": "", "Input.Fire": "", "Input.Jump": "", "Event.Hit.Hard": "", "Event.Go": "",
    "Busy": "", "Wait.Shared": "", "Cue.Hit.Metal": "", "Cue.Hit.Wood": "",
})"#;

const COMMON: &[File<'_>] = &[
    ("Abilities.tags", TAGS),
    ("Hit", r#"(modifiers: [(attribute: "Damage", op: Add, magnitude: "10 * level + caller('Data', 0)")])"#),
    ("Aura", r#"(duration: Infinite, grants: ["Blue"])"#),
    ("Haste", r#"(duration: Seconds(2), tags: ["Buff.Haste"])"#),
    ("Pile", "(duration: Infinite, stacking: (by: Target, limit: 5))"),
    (
        "Swing.montage",
        r#"(length: 2, blend_out: 0.5, notifies: [(at: 1, event: "Event.Hit", magnitude: 7)])"#,
    ),
];

/// Statements end in `;`. One is a node, `name = Node(…)`, or a row of wires, `a.done -> b -> c`. In a row, `$formula`
/// is a node that sends a note with that value, and `$formula.magnitude` is its pin.
pub fn graph(text: &str, variables: &str) -> String {
    let (mut nodes, mut wires, mut notes) = (String::new(), String::new(), Vec::new());
    for statement in text.split(';').map(str::trim).filter(|statement| !statement.is_empty()) {
        if !statement.contains("->") {
            let (name, node) = statement.split_once(" = ").unwrap();
            nodes += &format!("{name:?}: {node},");
            continue;
        }
        let end = |end: &str| {
            let Some(note) = end.trim().strip_prefix('$') else { return end.trim().to_owned() };
            let formula = note.strip_suffix(".magnitude").filter(|rest| *rest != "event").unwrap_or(note);
            if !notes.contains(&formula.to_owned()) {
                nodes +=
                    &format!(r#""note{}": SendEvent(event: "Note", magnitude: {formula:?}),"#, notes.len());
                notes.push(formula.to_owned());
            }
            format!(
                "note{}{}",
                notes.iter().position(|other| other == formula).unwrap(),
                &note[formula.len()..]
            )
        };
        let ends: Vec<String> = statement.split("->").map(end).collect();
        wires.extend(ends.windows(2).map(|wire| format!("({:?}, {:?}),", wire[0], wire[1])));
    }
    format!("graph: (variables: [{variables}], nodes: {{{nodes}}}, wires: [{wires}])")
}

/// An ability or a sub-graph: its fields, and a [`graph`] with a number `n` and actors `who` if it mentions a variable.
pub fn asset(fields: &str, text: &str) -> String {
    let variables =
        if text.contains("Variable(") { r#"(name: "n"), (name: "who", holds: Actors)"# } else { "" };
    format!("({}, {fields})", graph(text, variables))
}

/// Runs until it is cancelled.
pub const HOLD: &str = "hold = WaitConfirm; activated -> hold";
pub const PAY: &str = "pay = Commit; activated -> pay";

pub fn with_common<'a>(files: &[File<'a>]) -> Vec<File<'a>> {
    COMMON.iter().chain(files).copied().collect()
}

/// Nothing is granted.
#[track_caller]
pub fn novice(files: &[File<'_>]) -> Arena {
    Arena::new(&with_common(files))
}

/// The hero has every ability among `files`, each on `Input.Fire`.
#[track_caller]
pub fn caster(files: &[File<'_>]) -> Arena {
    let mut arena = novice(files);
    for ability in files.iter().filter_map(|(name, _)| name.strip_suffix(".ability")) {
        arena.grant(ability, Grant::default().with_input(arena.id("Input.Fire")));
    }
    arena
}

/// The hero has one ability, `A`.
#[track_caller]
pub fn solo(fields: &str, text: &str) -> Arena {
    caster(&[("A.ability", &asset(fields, text))])
}

/// The hero has cast an ability with this graph.
#[track_caller]
pub fn casting(text: &str) -> Arena {
    let mut arena = solo("", text);
    arena.cast("A");
    arena
}

/// These are about the hero, who aims at the dummy.
impl<H: Host> Arena<H> {
    /// Makes a call with the hero and the dummy at hand.
    #[track_caller]
    pub fn call<T>(&mut self, call: impl FnOnce(&mut Driver<'_>, ActorId, ActorId) -> Result<T, Error>) -> T {
        let (hero, dummy) = (self.hero, self.dummy);
        call(&mut self.drive(), hero, dummy).unwrap()
    }

    #[track_caller]
    pub fn grant(&mut self, ability: &str, terms: Grant) -> GrantHandle {
        self.call(|game, hero, _| game.grant(hero, ability, terms))
    }

    #[track_caller]
    pub fn cast(&mut self, ability: &str) -> AbilityHandle {
        self.cast_at(ability, &[self.dummy])
    }

    #[track_caller]
    pub fn cast_at(&mut self, ability: &str, targets: &[ActorId]) -> AbilityHandle {
        let payload = Payload::at(Targets::from_iter(targets.iter().copied()));
        self.call(|game, hero, _| game.activate(hero, ability, &payload))
    }

    /// Casts, and gives the words of the denial; none if it started.
    #[track_caller]
    pub fn denial(&mut self, ability: &str) -> String {
        let (hero, payload) = (self.hero, Payload::at(self.dummy));
        match self.drive().activate(hero, ability, &payload) {
            Ok(_) => String::new(),
            Err(Error::Denied(reason)) => reason.describe(self.world.library()),
            Err(error) => panic!("{error}"),
        }
    }

    pub fn only(&self, ability: &str) -> AbilityFilter {
        AbilityFilter::default().ability(self.id(ability))
    }

    pub fn cancel(&mut self, ability: &str) {
        let filter = self.only(ability);
        self.call(|game, hero, _| game.cancel_matching(hero, &filter));
    }

    pub fn press(&mut self) {
        self.call(|game, hero, dummy| game.press(hero, "Input.Fire", &Payload::at(dummy)));
    }

    pub fn release(&mut self) {
        self.call(|game, hero, _| game.release(hero, "Input.Fire"));
    }

    pub fn confirm(&mut self) {
        self.call(|game, hero, _| game.confirm(hero, &Targets::default()));
    }

    pub fn send(&mut self, event: &str, magnitude: f64) {
        self.call(|game, hero, _| {
            game.send_event(hero, event, &Payload::default().with_magnitude(magnitude))
        });
    }

    pub fn wear(&mut self, effect: &str) -> EffectHandle {
        self.apply_between(effect, self.hero, self.hero).unwrap()
    }

    pub fn take_off(&mut self, effect: EffectHandle) {
        self.drive().remove(effect).unwrap();
    }

    pub fn gain(&mut self, tag: &str) {
        self.tag_on(self.hero, tag);
    }

    pub fn lose(&mut self, tag: &str) {
        self.call(|game, hero, _| game.remove_tag(hero, tag));
    }

    pub fn own(&self, attribute: &str) -> f64 {
        self.get_on(self.hero, attribute)
    }

    pub fn set_own(&mut self, attribute: &str, value: f64) {
        self.set_on(self.hero, attribute, value);
    }

    pub fn holds(&self, tag: &str) -> u32 {
        self.world.tag_count(self.hero, tag).unwrap()
    }

    /// The names of the running abilities, oldest first.
    pub fn running(&self) -> Vec<&str> {
        self.world.abilities(self.hero).unwrap().map(|own| self.world.library().name(own.ability())).collect()
    }

    pub fn is_idle(&self) -> bool {
        self.running().is_empty()
    }

    pub fn first_grant(&self) -> GrantInfo<'_> {
        self.world.grants(self.hero).unwrap().next().unwrap()
    }

    pub fn first_task(&self) -> TaskInfo<'_> {
        self.world.abilities(self.hero).unwrap().flat_map(|running| running.tasks()).next().unwrap()
    }

    /// Takes every event so far, and gives what `pick` finds in them.
    pub fn picked<T>(&mut self, pick: impl Fn(&Event, &Library) -> Option<T>) -> Vec<T> {
        self.events().iter().filter_map(|event| pick(event, self.world.library())).collect()
    }

    /// The time and value of each `$` note.
    pub fn timeline(&mut self) -> Vec<(f64, f64)> {
        self.picked(|event, library| match event.kind {
            EventKind::Sent { tag, magnitude, .. } if library.name(tag) == "Note" => {
                Some((event.at.seconds(), magnitude))
            }
            _ => None,
        })
    }

    pub fn heard(&mut self) -> Vec<f64> {
        self.timeline().into_iter().map(|(_, value)| value).collect()
    }

    /// For each ability that ended, whether it was cancelled.
    pub fn endings(&mut self) -> Vec<bool> {
        self.picked(
            |event, _| {
                if let EventKind::Ended { cancelled, .. } = event.kind { Some(cancelled) } else { None }
            },
        )
    }
}

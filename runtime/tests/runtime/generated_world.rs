//! Random content with sides, places, motion, spawns, links and casts, and random calls to make on it.

use gasworks_runtime::*;
use gasworks_schemas::assets::{Asset, Step};
use gasworks_schemas::check::Checked;
use gasworks_schemas::{AssetFile, store};

use crate::arena::*;
use crate::generated_clocks::{STEPPED, clock_settings, has_clocks, put_on_clocks};
use crate::generated_graphs::{ABILITIES, Dice, Move, library_by};

/// Each applies only later ones, so that they cannot breed. The last has no steps.
pub const EFFECTS: [&str; 7] = ["W0", "W1", "W2", "W3", "W4", "W5", "W6"];
pub const LINKS: [&str; 2] = ["Data", "Note"];
pub const AWAITED: [&str; 6] = [
    "x > 1",
    "self.Health < 990",
    "enemy(self, target)",
    "links(self, 'Data') > 0",
    "spawned(self, 'Pet') > 0",
    "has(target, 'Red')",
];

const CONTENT: &[File<'_>] = &[
    (
        "World.attributes",
        r#"(attributes: [(name: "Team"), (name: "Coins", base: 5.5, min: 0, whole: true),
            (name: "Pack", derived: "spawned(self, 'Pet') + links(self, 'Data')")])"#,
    ),
    (
        "Caster.actor",
        r#"(sets: ["Vitals", "World"],
            abilities: [(ability: "A0", input: "Bonus"), (ability: "A1", input: "Green", level: 2)])"#,
    ),
    // A pet always ends with its maker, and a zone always has at most two seconds.
    ("Pet.actor", r#"(sets: ["Vitals", "World"], abilities: [(ability: "A2")])"#),
    ("Zone.actor", r#"(sets: ["Vitals", "World"], targetable: false)"#),
    // Only `until_ended` applies it.
    (
        "Loan",
        r#"(duration: Infinite, stacking: (limit: 4), modifiers: [(attribute: "Coins", op: Multiply, magnitude: 1.15)])"#,
    ),
    ("Pile.cue", r#"(tag: "Cue.Glow", kind: Looping, handles: [OnActive, WhileActive, Updated, Removed])"#),
];

const NUMBERS: &[&str] = &[
    "1",
    "2",
    "level",
    "3 * random()",
    "distance(source, target)",
    "angle(source, target) / 60",
    "1 + ally(source, target)",
    "link(target, 'Data', source) / 2",
    "spawned(source, 'Zone') + links(source, 'Note')",
    "1 + reached(target, 'W5')",
    "source.Coins / 4",
];
const SIDES: &[&str] = &["Anyone", "Anyone", "Enemies", "Allies"];
const FLAGS: &[&str] = &["false", "true"];

/// Where steps are written.
#[derive(Clone, Copy)]
struct Spot {
    /// The first effect that they may apply.
    first: usize,
    has_other: bool,
    depth: usize,
}

impl Spot {
    fn number(self, dice: &mut Dice) -> &'static str {
        if self.has_other && dice.below(3) == 0 {
            return dice.pick(&["distance(target, other)", "1 + enemy(source, other)"]);
        }
        dice.pick(NUMBERS)
    }

    fn party(self, dice: &mut Dice) -> &'static str {
        if self.has_other && dice.below(2) == 0 {
            return "Other";
        }
        dice.pick(&["Target", "Target", "Source", "Source", "Maker"])
    }

    fn place(self, dice: &mut Dice) -> &'static str {
        if dice.below(3) == 0 { "Aim" } else { self.party(dice) }
    }

    fn effect(self, dice: &mut Dice) -> &'static str {
        dice.pick(&EFFECTS[self.first..])
    }

    fn steps(self, dice: &mut Dice) -> String {
        (0..1 + dice.below(2)).map(|_| self.step(dice) + ",").collect()
    }

    fn step(self, dice: &mut Dice) -> String {
        let [on, to] = [(); 2].map(|()| self.party(dice));
        let at = self.place(dice);
        let number = self.number(dice);
        let effect = self.effect(dice);
        let link = dice.pick(&LINKS);
        let flag = dice.pick(FLAGS);
        match dice.below(if self.depth < 2 { 20 } else { 14 }) {
            0 | 1 => format!(r#"Apply(effect: "{effect}", on: {on})"#),
            2 => format!(r#"Apply(effect: "{effect}", on: {on}, from: {to}, duration: 0.75)"#),
            3 => format!(r#"Apply(effect: "Loan", on: {on}, until_ended: true)"#),
            4 => format!(
                r#"Modify(on: {on}, attribute: "{}", op: Add, magnitude: "{number}")"#,
                dice.pick(&["Damage", "Coins"])
            ),
            5 | 6 => {
                let place = dice.pick(&["Back", "Front", "Random"]);
                format!(r#"Link(name: "{link}", on: {on}, to: {to}, add: "{number}", place: {place})"#)
            }
            7 => format!(r#"Unlink(name: "{link}", on: {on}, {})"#, dice.pick(&["", "to: Source"])),
            8 => format!(
                r#"Spawn(template: "Pet", at: {at}, most: 2, ends_with_maker: true, values: {{"Coins": "{number}"}}, effects: ["{effect}"])"#
            ),
            9 => format!(
                r#"Spawn(template: "Zone", at: {at}, seconds: {}, most: 3, effects: ["{effect}"])"#,
                dice.pick(&[0.5, 2.0])
            ),
            10 | 11 => self.launch(dice),
            12 => {
                format!(r#"Activate(ability: "{}", on: {on}, at: {at}, free: {flag})"#, dice.pick(&ABILITIES))
            }
            13 => dice
                .pick(&[
                    r#"Each(of: Spawned("Pet"), on: Source, most: 1, steps: [Despawn(on: Other)])"#,
                    r#"If(condition: "random() < 0.1", then: [Despawn()])"#,
                    "ChangeCooldown(which: This, on: Source, change: Shorten, amount: 0.5)",
                    r#"Remove(tags: ["Red"], stacks: 1)"#,
                ])
                .to_owned(),
            kind => self.rounds(dice, kind - 14),
        }
    }

    fn launch(self, dice: &mut Dice) -> String {
        let [effect, last] = [(); 2].map(|()| self.effect(dice));
        let [start, at] = [(); 2].map(|()| self.place(dice));
        let [shotgun, homing, stops] = [(); 3].map(|()| dice.pick(FLAGS));
        let on_end = if dice.below(2) == 0 { format!(r#"on_end: "{last}","#) } else { String::new() };
        let filter = dice.pick(&[
            "",
            r#"filter: (when: "other != target or level > 1"),"#,
            r#"filter: (when: "other.Coins > snapshot(source.Coins) - 2"),"#,
        ]);
        format!(
            r#"Launch(effect: "{effect}", start: {start}, at: {at}, speed: 4, lifetime: {}, hits: 2, side: {}, {filter}
                count: {}, spread: {}, shotgun: {shotgun}, homing: {homing}, stop_at_aim: {stops}, {on_end})"#,
            dice.pick(&[0.75, 3.0]),
            dice.pick(SIDES),
            dice.pick(&[1, 1, 3]),
            dice.pick(&[30, 360]),
        )
    }

    fn rounds(self, dice: &mut Dice, kind: usize) -> String {
        let inside = Self { depth: self.depth + 1, has_other: self.has_other || kind < 4, ..self };
        let steps = inside.steps(dice);
        let side = dice.pick(SIDES);
        let key = if self.has_other { "distance(outer, other)" } else { "other.Coins" };
        let counted = r#"Modify(on: Other, attribute: "Tally", op: Add, magnitude: "index + count"),"#;
        match kind {
            0 => format!(
                "Nearby(around: {}, radius: 3, side: {side}, most: 2, steps: [{steps}])",
                self.place(dice)
            ),
            1..=3 => {
                let set = dice.pick(&[
                    "Everyone",
                    r#"Spawned("Pet")"#,
                    r#"Linked("Data")"#,
                    r#"Reached("W5")"#,
                    r#"Reached("W6")"#,
                ]);
                format!(
                    r#"Each(of: {set}, side: {side}, sort_by: "{key}", most: 2, steps: [{counted} {steps}])"#
                )
            }
            4 => format!(r#"Repeat(times: 2, steps: [If(condition: "index < level", then: [{steps}])])"#),
            _ => format!(
                r#"Pick(times: 2, distinct: {}, ways: [(steps: [{steps}]), (weight: "{}", steps: [{}])])"#,
                dice.pick(FLAGS),
                self.number(dice),
                inside.steps(dice),
            ),
        }
    }
}

fn effect(dice: &mut Dice, index: usize) -> String {
    let duration = dice.pick(&["Instant", "Instant", "Seconds(0.5)", "Seconds(2)", "Seconds(2)", "Infinite"]);
    let lasts = duration != "Instant";
    let is_timed = duration.starts_with("Seconds");
    let mut fields = vec![format!(
        r#"duration: {duration}, tags: ["{}"], cues: ["Cue.Glow"]"#,
        dice.pick(&["Red", "Blue"])
    )];
    let mut maybe = |dice: &mut Dice, is_possible: bool, odds: usize, field: &dyn Fn(&mut Dice) -> String| {
        if is_possible && dice.below(odds) == 0 {
            fields.push(field(dice));
        }
    };
    let has_steps = index + 1 < EFFECTS.len();
    let spot = Spot { first: index + 1, has_other: false, depth: 0 };
    let met = Spot { has_other: true, ..spot };
    maybe(dice, true, 2, &|dice| {
        let magnitude = dice.pick(&["1 + hit_index", "1 + ally(source, target)", "links(target, 'Data')"]);
        format!(r#"modifiers: [(attribute: "Tally", op: Add, magnitude: "{magnitude}")]"#)
    });
    maybe(dice, !lasts || is_timed, 2, &|dice| {
        let way = dice.pick(&["Away", "Towards", "Forward", "ToAim"]);
        let blocked = if lasts && has_steps { spot.steps(dice) } else { String::new() };
        format!("motion: (way: {way}, distance: 2, on_blocked: [{blocked}])")
    });
    maybe(dice, lasts, 3, &|_| "ends_with_source: true".to_owned());
    maybe(dice, lasts, 5, &|_| r#"ongoing: (none: ["State.Wet"])"#.to_owned());
    maybe(dice, true, 5, &|_| r#"removes: ["Red", "Blue"], spares: ["Blue"]"#.to_owned());
    maybe(dice, lasts && has_steps, 2, &|dice| {
        format!("stacking: (limit: 3, expiry: RemoveOne), on_stacks_lost: [{}]", met.steps(dice))
    });
    maybe(dice, has_steps, 1, &|dice| format!("on_applied: [{}]", spot.steps(dice)));
    maybe(dice, is_timed && has_steps, 3, &|dice| {
        format!("period: (every: 0.75), execution: [{}]", spot.steps(dice))
    });
    maybe(dice, lasts && has_steps, 4, &|dice| format!("on_removed: [{}]", met.steps(dice)));
    maybe(dice, lasts && has_steps, 2, &|dice| {
        let (on, own) = dice.pick(&[
            (r#"Receiving("Red")"#, "Refuse,"),
            (r#"Receiving("Blue")"#, "Reapply(), Refuse,"),
            (r#"Received("Blue")"#, "Reapply(),"),
            (r#"Taken("Damage")"#, ""),
        ]);
        format!("reactions: [(on: {on}, cooldown: 0.25, steps: [{own} {}])]", met.steps(dice))
    });
    format!("({})", fields.join(",\n"))
}

fn parse(name: &str, text: String) -> AssetFile {
    let path = format!("{name}.effect.ron");
    AssetFile::parse(&path, store::kind_of(&path).unwrap(), text)
}

pub fn steps_of_a_node(dice: &mut Dice) -> Vec<Step> {
    let steps = Spot { first: 0, has_other: false, depth: 0 }.steps(dice);
    let own = dice.pick(&["", r#"Set(name: "x", value: "x + 1"),"#]);
    parse_steps(&format!("{own} {steps}"))
}

pub fn parse_steps(steps: &str) -> Vec<Step> {
    match parse("Steps", format!("(execution: [{steps}])")).asset() {
        Some(Asset::Effect(effect)) => effect.execution.clone().unwrap(),
        _ => panic!("{steps}"),
    }
}

/// Draws each effect until the check takes it.
pub fn fill_effects(dice: &mut Dice, mut checked: Checked) -> Checked {
    for (index, name) in EFFECTS.into_iter().enumerate() {
        for tries in 0.. {
            let mut project = checked.project().clone();
            project.insert(parse(name, effect(dice, index)));
            checked = checked.after_edit(project);
            let Some(error) = checked.errors().next() else { break };
            assert!(tries < 30, "{error}");
        }
    }
    checked
}

/// `files` are added to the common ones or replace them, and each ability gets one of `fields`.
pub fn world_library(seed: u64, files: &[File<'_>], fields: [&str; 4]) -> Library {
    library_with_settings(seed, files, fields, "")
}

/// The same content, on random clocks.
pub fn clocked_library(seed: u64, files: &[File<'_>], fields: [&str; 4]) -> Library {
    let mut dice = Dice::new(!seed, true);
    let library = library_with_settings(seed, files, fields, &clock_settings(&mut dice));
    put_on_clocks(&mut dice, &library)
}

fn library_with_settings(seed: u64, files: &[File<'_>], fields: [&str; 4], more: &str) -> Library {
    let mut dice = Dice::new(seed, true);
    let settings = format!(
        r#"(format: 1, team: "Team", distance: {}, speed: "self.Coins", tasks: [(name: "Walk", inputs: {{"far": Number}},
            exits: ["arrived", "stuck"], stand_in: (seconds: "far / 2"))], {more})"#,
        dice.pick(&["Straight", "Tiles", "King"])
    );
    let fields = fields.map(|own| {
        format!("{own} {}", dice.pick(&["", "", "range: 4,", r#"spares: ["State.Debuff.Slow"],"#]))
    });
    let own = [("gasworks", settings.as_str()), ("Glow.cue", r#"(tag: "Cue.Glow")"#)];
    let files = [CONTENT, &own, &EFFECTS.map(|name| (name, "()")), files].concat();
    library_by(&mut dice, &files, fields.each_ref().map(String::as_str))
}

/// A call on a world that content adds actors to, and takes them from.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub plain: Move,
    kind: u64,
    picks: [usize; 3],
}

impl Turn {
    /// `below` gives a random number under the one that it is given.
    pub fn at_random(mut below: impl FnMut(u64) -> u64) -> Self {
        Self { kind: below(20), picks: [(); 3].map(|()| below(1000) as usize), plain: Move::at_random(below) }
    }

    /// Gives the call's result as text.
    pub fn make(&self, game: &mut Driver<'_>) -> String {
        if self.plain.micros.is_some() {
            return self.plain.make(game);
        }
        for _ in game.actors().count()..3 {
            game.spawn("Caster").unwrap();
        }
        let actors: Vec<ActorId> = game.actors().collect();
        if actors.len() < 3 {
            return "content has despawned them".to_owned();
        }
        let [first, second, which] = self.picks;
        let [actor, other] = [first, second].map(|pick| actors[pick % actors.len()]);
        let point = [(which % 5) as f64, 1.0, 0.0];
        let flying: Vec<_> =
            actors.iter().flat_map(|own| game.projectiles(*own)).map(|own| own.handle()).collect();
        let flying = flying.get(which % flying.len().max(1)).copied();
        let moving = actors.iter().copied().find(|own| game.motion(*own).is_some());
        let result: &dyn std::fmt::Debug = match self.kind {
            0..=4 => {
                let spec = game.spec(EFFECTS[which % 4], other).unwrap();
                &game.apply(&if which % 3 == 0 { spec } else { spec.with_aim(point) }, actor)
            }
            5..=8 if let Some(flying) = flying => &game.projectile_hit(flying, other, None),
            9 if let Some(flying) = flying => &game.end_projectile(flying),
            10 | 11 if let Some(moving) = moving => &game.block_motion(moving),
            12 => &game.set_base(actor, "Team", (which % 2) as f64),
            13 => &game.activate(
                actors[0],
                ABILITIES[which % 2],
                &Payload::at(Targets::default().with_point(point)),
            ),
            14..=16 if has_clocks(game.library()) => {
                &game.advance_clock(actor, STEPPED[which % 2], [1.0, 0.5, 3.0][which % 3])
            }
            17 if has_clocks(game.library()) => &game.set_base(actor, "Coins", (which % 4 * 4) as f64),
            _ => return self.plain.make(game),
        };
        format!("{result:?}")
    }
}

/// Forty calls, of which about ten let time pass.
pub fn turns(seed: u64) -> Vec<Turn> {
    let mut dice = Dice::new(!seed, true);
    let mut draw = |_| {
        let mut turn = Turn::at_random(|count| dice.below(count as usize) as u64);
        if dice.below(4) == 0 {
            turn.plain.micros = Some(dice.pick(&[250_000, 500_000, 333_333, 900_001, 2_500_000]));
        }
        turn
    };
    (0..40).map(&mut draw).collect()
}

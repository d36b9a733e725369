//! Random abilities, with every kind of node wired at random, and random calls to make on them.

use gasworks_runtime::*;
use gasworks_schemas::assets::{Asset, Cooldowns, NameKind, Node, Side, Whom};
use gasworks_schemas::check::Checked;
use gasworks_schemas::graph::{End, Field, Group, PinKind, Setting, Wiring, fits};
use gasworks_schemas::{AssetFile, Formula};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::arena::*;
use crate::generated_world;

pub const ABILITIES: [&str; 4] = ["A0", "A1", "A2", "A3"];
/// Only things that end may hold these: running abilities, cooldowns, effects and windows.
pub const OWNED_TAGS: [&str; 3] = ["Red", "Blue", "Buff.Haste"];
const EVENTS: [&str; 2] = ["Note", "Data"];
pub const INPUTS: [&str; 2] = ["Bonus", "Green"];
const EFFECTS: [&str; 6] = ["Hit", "Mark", "Form", "Lesson", "Daze", "Daze"];
const NUMBERS: [&str; 10] = [
    "0",
    "0.25",
    "1",
    "1",
    "2",
    "3",
    "x + 1",
    "2 * random()",
    "target.Strength / level",
    "1 / has(self, 'Red')",
];

const CONTENT: &[File<'_>] = &[
    (
        "gasworks",
        r#"(format: 1, tasks: [(name: "Walk", inputs: {"far": Number, "who": Actors},
            outputs: {"far": Number, "who": Actors}, exits: ["arrived", "stuck"], stand_in: (seconds: "far / 2"))])"#,
    ),
    (
        "Hit",
        r#"(modifiers: [(attribute: "Damage", op: Add, magnitude: "snapshot(source.Strength) + caller('Note', 1)")],
            cues: ["Cue.Glow"], execution: [Send(event: "Data", on: Source, magnitude: 2)])"#,
    ),
    (
        "Mark",
        r#"(duration: Seconds(2), stacking: (limit: 3), grants: ["Red"], cues: ["Cue.Glow"],
            reactions: [(on: Activated("State"), steps: [ChangeCooldown(change: Shorten, amount: 0.5)]),
                (on: Ended("State"), steps: [Send(event: "Data")]), (on: Committed("State"), steps: [Apply(effect: "Hit")]),
                (on: Event("Note"), steps: [RemoveSelf(stacks: 1)])])"#,
    ),
    (
        "Form",
        r#"(duration: Seconds(1.5), ongoing: (none: ["State.Wet"]), abilities: [(ability: "A3", input: "Green")])"#,
    ),
    ("Lesson", r#"(duration: Seconds(1), abilities: [(ability: "A3", on_end: Finish, level: 2)])"#),
    (
        "Daze",
        r#"(duration: Seconds(0.5), grants: ["Blue"], blocks: ["State.Debuff.Slow"], cancels: ["State.Debuff.Stun"])"#,
    ),
    ("Glow.cue", r#"(tag: "Cue.Glow", kind: Looping, linger: 0.5)"#),
    ("Any.cue", r#"(tag: "Cue", translations: [(target_requires: (all: ["Red"]), to: "Cue.Glow")])"#),
    (
        "Swing.montage",
        r#"(length: 1.5, blend_out: 0.25, sections: [(name: "One", start: 0), (name: "Two", start: 0.5, then: Stop),
            (name: "Spin", start: 1, then: Go("Spin"))], notifies: [(at: 0, event: "Note"), (at: 0.75, event: "Data")],
            windows: [(start: 0.25, end: 1.25, on_begin: "Data", on_end: "Note", grants: ["Buff.Haste"])])"#,
    ),
    ("Gun.actor", r#"(sets: ["Vitals"], lends: [(ability: "A2", input: "Bonus")])"#),
    (
        "Caster.actor",
        r#"(sets: ["Vitals"], abilities: [(ability: "A0", input: "Bonus"), (ability: "A1", input: "Green", level: 2)])"#,
    ),
];

const DETAILS: [&[&str]; 8] = [
    &["", "buffer: 0.6,", r#"buffer: 1, global_cooldown: (tag: "Blue", seconds: 0.5),"#],
    &["", "", "instancing: PerExecution,", "retrigger: true,"],
    &[r#"tags: ["State.Debuff.Stun"],"#, r#"tags: ["State.Debuff.Slow"],"#],
    &[
        "",
        r#"cost: [(attribute: "Mana", amount: "10 * level")],"#,
        r#"cost: [(attribute: "Mana", amount: 5, of: Item)],"#,
    ],
    &[
        "",
        "",
        r#"cooldown: (seconds: 1, tags: ["Blue"]),"#,
        r#"cooldown: (seconds: 0.75, charges: "1 + has(self, 'Red')"),"#,
    ],
    &["", r#"grants: ["Red"],"#, r#"grants: ["Buff.Haste"],"#],
    &["", "", r#"blocks: ["State.Debuff.Slow"],"#, r#"cancels: ["State.Debuff"],"#],
    &[
        "",
        "",
        r#"triggers: [Event("Note")],"#,
        r#"triggers: [TagAdded("Red"), AvatarSwapped],"#,
        r#"triggers: [TagPresent("State.Wet")],"#,
        "triggers: [Granted],",
    ],
];

const VARIABLES: &str =
    r#"variables: [(name: "x"), (name: "crowd", holds: Actors), (name: "shot", holds: Spec)]"#;

pub struct Dice {
    rng: TestRng,
    /// Whether it also draws sides, places, spawns and the like. The digest pins what it draws without.
    draws_the_world: bool,
}

/// Whether a field, or its pin, came after the digest was taken.
fn came_later(node: &Node, field: &str) -> bool {
    const OF_LAUNCHES: [&str; 8] =
        ["start", "level", "count", "spread", "shotgun", "homing", "stop_at_aim", "on_end"];
    matches!(field, "side" | "which")
        || (node.keyword() == "LaunchProjectile" && OF_LAUNCHES.contains(&field))
}

impl Dice {
    pub fn new(seed: u64, draws_the_world: bool) -> Self {
        Self { rng: TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4)), draws_the_world }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.rng.random_range(0..count)
    }

    pub fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())].clone()
    }

    fn name(&mut self, kind: NameKind, field: &str) -> String {
        let all: &[&str] = match (kind, field) {
            (NameKind::Tag, "cue") => &["Cue", "Cue.Glow"],
            (NameKind::Tag, "event") => &EVENTS,
            (NameKind::Tag, _) => &OWNED_TAGS,
            (NameKind::Effect, _) if self.draws_the_world && self.below(3) > 0 => &generated_world::EFFECTS,
            (NameKind::Effect, _) => &EFFECTS,
            (NameKind::Ability, _) => &ABILITIES,
            (NameKind::Attribute, _) => &["Health", "Mana", "Damage"],
            (NameKind::Montage, _) => &["Swing"],
            (NameKind::Task, _) => &["Walk"],
            _ => &["Shared"],
        };
        self.pick(all).to_owned()
    }

    fn node(&mut self, in_sub_graph: bool) -> Node {
        let misplaced = if in_sub_graph { "Call" } else { "Return" };
        let is_newer = |node: &Node| matches!(node.keyword(), "Do" | "WaitUntil");
        let mut blanks: Vec<Node> =
            Node::blanks().into_iter().filter(|node| node.keyword() != misplaced).collect();
        if !self.draws_the_world {
            blanks.retain(|node| !is_newer(node));
        } else if self.below(2) == 0 {
            blanks.retain(|node| {
                is_newer(node) || matches!(node.keyword(), "LaunchProjectile" | "ApplyEffect")
            });
        }
        let mut node = self.pick(&blanks);
        let blank = node.clone();
        let is_loose_tag = node.keyword() == "AddTag";
        for (name, field) in node.fields().into_iter().filter(|(name, _)| *name != "caller") {
            if !self.draws_the_world && came_later(&blank, name) {
                if let Field::Side(own) = field {
                    *own = Side::Anyone;
                }
                continue;
            }
            use gasworks_schemas::assets::{Comparison::*, Confirmation::*};
            let number = Formula::new(self.pick(&NUMBERS));
            let is_set = self.below(2) == 0;
            match field {
                Field::Number(own) | Field::Condition(own) | Field::Expression(own) => *own = number,
                Field::OptionalNumber(own) | Field::SortKey(own) => *own = is_set.then_some(number),
                Field::Name(kind, own) => *own = self.name(kind, name),
                Field::OptionalName(NameKind::Effect, own) => *own = Some(self.name(NameKind::Effect, name)),
                Field::OptionalName(kind, own) => *own = is_set.then(|| self.name(kind, name)),
                Field::Arguments(own) => own.push(("far".to_owned(), number)),
                Field::Variable(own) => *own = self.pick(&["x", "x", "crowd", "shot"]).to_owned(),
                Field::Section(own) => *own = self.pick(&["One", "One", "Two", "Spin"]).to_owned(),
                Field::Whom(own) => *own = self.pick(&[Whom::Target, Whom::Owner, Whom::Owner, Whom::Item]),
                // A loose tag that is meant to stay would look like one that had leaked.
                Field::Flag(own) => *own = is_set || is_loose_tag,
                Field::Confirmation(own) => *own = self.pick(&[Instant, User, Host, HostMany]),
                Field::Comparison(own) => *own = self.pick(&[Below, AtLeast]),
                Field::CooldownChange(own) => {
                    use CooldownChange::*;
                    *own = self.pick(&[Reset, Shorten, Lengthen, SpeedUp]);
                }
                Field::Side(own) => {
                    *own = self.pick(&[Side::Anyone, Side::Anyone, Side::Enemies, Side::Allies])
                }
                Field::Cooldowns(own) => *own = self.pick(&[Cooldowns::This, Cooldowns::All]),
                Field::Start(own) => *own = self.pick(&[Whom::Owner, Whom::Owner, Whom::Target, Whom::Aim]),
                Field::Live(own) => *own = Formula::new(self.pick(&generated_world::AWAITED)),
                Field::Steps(own) => *own = generated_world::steps_of_a_node(self),
                _ => {}
            }
        }
        node
    }

    /// Each node is reached from an earlier one, most data pins have a wire, and a few wires go anywhere.
    fn wires(&mut self, wiring: &Wiring<'_>) -> Vec<(String, String)> {
        let mut wires = Vec::new();
        for (node, (_, written, pins)) in wiring.nodes.iter().enumerate() {
            for (pin, input) in pins.inputs.iter().enumerate() {
                if !self.draws_the_world && written.is_some_and(|written| came_later(written, &input.name)) {
                    continue;
                }
                let is_needed =
                    input.kind != PinKind::Flow && input.field.is_none() && input.name != "handle";
                let is_way_in = pin == 0 && written.is_some_and(|written| written.group() != Group::Value);
                let wanted =
                    [(is_way_in || is_needed, node), (self.below(5) == 0 && !is_needed, wiring.nodes.len())];
                for (_, before) in wanted.into_iter().filter(|(is_wanted, _)| *is_wanted) {
                    let ends = (0..before).flat_map(|node| {
                        (0..wiring.nodes[node].2.outputs.len()).map(move |pin| End { node, pin })
                    });
                    let ends: Vec<End> =
                        ends.filter(|end| fits(wiring.output(*end).kind, input.kind)).collect();
                    if !ends.is_empty() {
                        let from = if is_way_in && self.below(3) == 0 { ends[0] } else { self.pick(&ends) };
                        wires.push(wiring.text(from, End { node, pin }));
                    }
                }
            }
        }
        wires
    }

    /// Fills an asset's graph, and then takes out whatever the check objects to.
    fn fill(&mut self, checked: Checked, path: &str) -> Checked {
        let mut asset = checked.project().asset(path).unwrap().clone();
        let in_sub_graph = matches!(asset, Asset::Graph(_));
        let count = if in_sub_graph { 4 } else { 6 + self.below(10) };
        graph_of(&mut asset)
            .nodes
            .extend((0..count).map(|index| (format!("n{index}"), self.node(in_sub_graph))));
        let wires =
            self.wires(&Wiring::new(&Setting::of(checked.project(), checked.names(), &asset).unwrap()));
        graph_of(&mut asset).wires = wires;
        loop {
            let mut project = checked.project().clone();
            project.insert(AssetFile::bare(path, asset.clone()));
            let edited = checked.after_edit(project);
            let Some(error) = edited.in_file(path).iter().find(|problem| problem.is_error()) else {
                return edited;
            };
            use gasworks_schemas::path::Segment::{Field, Index, Key};
            match *error.field().segments() {
                [_, Field("wires"), Index(wire), ..] => drop(graph_of(&mut asset).wires.remove(wire)),
                [_, Field("nodes"), Index(node) | Key(node), ..] => {
                    let graph = graph_of(&mut asset);
                    let (name, _) = graph.nodes.remove(node);
                    graph.wires.retain(|(from, to)| {
                        [from, to].iter().all(|end| end.split('.').next() != Some(&name))
                    });
                }
                _ => panic!("{error}"),
            }
        }
    }
}

fn graph_of(asset: &mut Asset) -> &mut gasworks_schemas::assets::Graph {
    match asset {
        Asset::Ability(ability) => &mut ability.graph,
        Asset::Graph(shared) => &mut shared.graph,
        _ => unreachable!(),
    }
}

pub fn random_library(seed: u64) -> Library {
    random_library_with(seed, &[], [""; 4])
}

/// `files` are added to the common ones or replace them, and each ability gets one of `fields`.
pub fn random_library_with(seed: u64, files: &[File<'_>], fields: [&str; 4]) -> Library {
    library_by(&mut Dice::new(seed, false), files, fields)
}

pub fn library_by(dice: &mut Dice, files: &[File<'_>], fields: [&str; 4]) -> Library {
    let mut project = project(&[CONTENT, files].concat());
    let shared = format!(r#"(inputs: {{"far": Number}}, outputs: {{"far": Number}}, graph: ({VARIABLES}))"#);
    insert(&mut project, ("Shared.graph", &shared));
    for (name, fields) in ABILITIES.into_iter().zip(fields) {
        let details: String = DETAILS.iter().map(|choices| dice.pick(choices)).collect();
        insert(
            &mut project,
            (&format!("{name}.ability"), &format!("({fields} {details} graph: ({VARIABLES}))")),
        );
    }
    let paths = ["Shared.graph.ron".to_owned()]
        .into_iter()
        .chain(ABILITIES.map(|name| format!("{name}.ability.ron")));
    let mut checked = Checked::new(project);
    if dice.draws_the_world {
        checked = generated_world::fill_effects(dice, checked);
    }
    let checked = paths.fold(checked, |checked, path| dice.fill(checked, &path));
    Library::compile(checked.project()).unwrap()
}

/// Two casters and a gun, which the first holds.
pub fn cast(library: &Library, seed: u64) -> World {
    let (mut world, mut host) = (World::new(library, seed), NoHost);
    world.drive(&mut host).set_work_limit(2000);
    world.listen(Interest::ALL);
    let mut game = world.drive(&mut host);
    let actors = ["Caster", "Caster", "Gun"].map(|template| game.spawn(template).unwrap());
    game.equip(actors[0], actors[2]).unwrap();
    world
}

/// A call, by one of three actors, at another, about one of several things.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    kind: u32,
    actor: usize,
    other: usize,
    which: usize,
    /// For a move that only lets time pass.
    pub micros: Option<u64>,
}

pub fn moves() -> impl Strategy<Value = Vec<Move>> {
    let time = prop_oneof![(0..5u64).prop_map(|quarters| quarters * 250_000), 0..900_000u64];
    let one = (
        0..24u32,
        prop_oneof![3 => Just(0), 1 => 0..3usize],
        0..3usize,
        0..12usize,
        proptest::option::weighted(0.3, time),
    );
    proptest::collection::vec(
        one.prop_map(|(kind, actor, other, which, micros)| Move { kind, actor, other, which, micros }),
        30..60,
    )
}

impl Move {
    /// `below` gives a random number under the one that it is given.
    pub fn at_random(mut below: impl FnMut(u64) -> u64) -> Self {
        let [actor, other, which] = [3, 3, 12].map(|count| below(count) as usize);
        Self { kind: below(24) as u32, actor, other, which, micros: None }
    }

    /// Gives the call's result as text.
    pub fn make(&self, game: &mut Driver<'_>) -> String {
        if let Some(micros) = self.micros {
            return format!("{:?}", game.advance(Micros::new(micros)));
        }
        let actors: Vec<ActorId> = game.actors().collect();
        let (actor, other, ability) = (actors[self.actor], actors[self.other], ABILITIES[self.which % 4]);
        let (aimed, input) = (Payload::at(other).with_magnitude(2.0), INPUTS[self.which % 2]);
        let just = AbilityFilter::default().ability(game.library().id(ability).unwrap());
        let tasks = game.abilities(actor).unwrap().flat_map(|running| running.tasks());
        let aiming = tasks.filter(|task| task.waiting() == Waiting::Aim).map(|task| task.handle()).next();
        let flying = game.projectiles(actor).next().map(|flying| flying.handle());
        let result: &dyn std::fmt::Debug = match self.kind {
            0..=4 => &game.activate(actor, ability, &aimed),
            5..=7 => &game.press(actor, input, &aimed),
            8 => &game.release(actor, input),
            9 => &game.confirm(actor, &other.into()),
            10 => &game.decline(actor),
            11 => &aiming.map(|task| game.supply_aim(task, &other.into())),
            12 => &game.send_event(actor, EVENTS[self.which % 2], &aimed),
            13 => &game.cancel_matching(actor, &just),
            14 => &game.grant(actor, ability, Grant::default()),
            15 => &game.revoke_matching(actor, &just),
            16 | 17 => &game.apply(&game.spec(EFFECTS[self.which % 6], other).unwrap(), actor),
            18 => &flying.map(|flying| game.projectile_hit(flying, other, None)),
            19 => &game.hand_over(actors[2], actor, other),
            20 if self.which < 6 => &game.add_tag(actor, "State.Wet"),
            20 => &game.remove_tag(actor, "State.Wet"),
            21 => &game.swap_avatar(actor, self.which as u64),
            22 if self.which < 4 => &(game.despawn(other), game.spawn("Caster")),
            _ => {
                &game.batch(|game| (game.activate(actor, ability, &aimed), game.press(other, input, &aimed)))
            }
        };
        format!("{result:?}")
    }
}

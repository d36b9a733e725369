//! A large game: schools of magic that are built alike, to go beside the sample's files.

use std::path::Path;

use gasworks_schemas::store::kind_of;
use gasworks_schemas::{AssetFile, Project};

const ELEMENTS: [&str; 10] =
    ["Ember", "Frost", "Storm", "Stone", "Tide", "Venom", "Dusk", "Dawn", "Iron", "Thorn"];
const ORDERS: [&str; 5] = ["Adept", "Knight", "Oracle", "Ranger", "Warden"];
/// The nine groups of a school's tags.
const GROUPS: [&str; 9] = ["State", "Effect", "Ability", "Event", "Data", "Cue", "Item", "Quest", "Talent"];
const WORDS: [&str; 22] = [
    "Arc", "Bane", "Blast", "Bolt", "Brand", "Burst", "Chain", "Cloak", "Crush", "Curse", "Flare", "Grasp",
    "Guard", "Lance", "Mark", "Nova", "Pulse", "Shard", "Spike", "Surge", "Veil", "Ward",
];

fn add(project: &mut Project, path: &str, text: String) {
    let file = AssetFile::parse(path, kind_of(path).expect("an asset's path"), text);
    project.insert(file.formatted().unwrap_or_else(|| panic!("{path} is broken: {file:?}")));
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

pub fn write(project: &Project, folder: &Path) {
    for file in project.files() {
        std::fs::create_dir_all(folder.join(file.folder())).unwrap();
        std::fs::write(folder.join(file.path()), file.text()).unwrap();
    }
}

/// Each has 100 effects, 20 abilities and 200 tags.
pub fn add_schools(project: &mut Project, count: usize) {
    for index in 0..count {
        let age = if index < 50 { String::new() } else { format!("Age{}", index / 50) };
        let school = School(format!("{age}{}{}", ELEMENTS[index % 10], ORDERS[index / 10 % 5]));
        let mut add = |file: String, text| add(project, &format!("schools/{}/{file}.ron", school.0), text);
        school.basics(&mut add);
        (0..100).for_each(|n| add(format!("effects/{}.effect", school.effect_name(n)), school.effect(n)));
        (0..20).for_each(|n| add(format!("abilities/{}.ability", school.ability_name(n)), school.ability(n)));
    }
}

struct School(String);

impl School {
    fn tag(&self, group: &str, n: usize) -> String {
        format!("{group}.{}.{}", self.0, WORDS[n % WORDS.len()])
    }

    fn effect_name(&self, n: usize) -> String {
        format!("{}{}{}", self.0, WORDS[n / 5], n % 5 + 1)
    }

    fn ability_name(&self, n: usize) -> String {
        format!("Cast{}{}", self.0, WORDS[n])
    }

    fn basics(&self, add: &mut impl FnMut(String, String)) {
        let name = &self.0;
        let leaves = GROUPS.iter().flat_map(|group| (0..WORDS.len()).map(move |n| self.tag(group, n)));
        let deeper = ["Major", "Minor"].map(|size| format!("{}.{size}", self.tag("State", 0)));
        let mut tags: Vec<String> = leaves.chain(deeper).collect();
        tags.sort();
        let tags = joined(
            tags.iter()
                .map(|tag| format!(r#""{tag}": "What {} means to the school""#, tag.replace('.', " "))),
        );
        add(format!("{name}.tags"), format!("(tags: {{{tags}}})"));
        add(
            format!("{name}.attributes"),
            format!(
                r#"(attributes: [
                    (name: "{name}Skill", description: "Grows with use.", base: 10, min: 0),
                    (name: "{name}Power", derived: "5 + 1.5 * self.{name}Skill"),
                    (name: "{name}Resist", min: 0, max: 0.75),
                ])"#
            ),
        );
        add(format!("{name}Growth.curve"), "(keys: [(1, 10), (5, 30), (10, 80), (20, 200)])".to_owned());
        add(
            format!("{name}Cast.montage"),
            format!(r#"(length: 0.8, notifies: [(at: 0.4, event: "{}")])"#, self.tag("Event", 0)),
        );
        add(format!("{name}Hit.cue"), format!(r##"(tag: "Cue.{name}", colour: "#ff5a1f")"##));
        let abilities = joined((0..6).map(|n| format!(r#"(ability: "{}")"#, self.ability_name(n))));
        add(
            format!("{name}.actor"),
            format!(
                r#"(sets: ["Combat", "Progress", "Energy", "{name}"], values: {{"Team": 1}}, abilities: [{abilities}])"#
            ),
        );
        add(
            format!("{name}Opens.scenario"),
            format!(
                r#"(duration: 10, actors: {{"caster": (template: "{name}"), "dummy": (template: "Dummy", sets: ["{name}"])}}, steps: [
                    (at: 1, do: Activate(actor: "caster", ability: "{}", target: "dummy")),
                    (at: 1, do: Expect(value: "caster.Mana", is: 95)),
                ])"#,
                self.ability_name(0)
            ),
        );
    }

    /// Twenty families of five ranks. Each rank's parent is the one before it.
    fn effect(&self, n: usize) -> String {
        let (name, family, rank) = (&self.0, n / 5, n % 5 + 1);
        let [state, own, cue, quest] =
            ["State", "Effect", "Cue", "Quest"].map(|group| self.tag(group, family));
        let modifiers = match family % 4 {
            0 => format!(
                r#"(attribute: "Damage", op: Add, magnitude: "({rank} * curve('{name}Growth', level) + 0.2 * source.{name}Power) * (1 - target.{name}Resist)")"#
            ),
            1 => format!(
                r#"(attribute: "Health", op: Add, magnitude: "-{rank} - 0.1 * snapshot(source.AttackPower)")"#
            ),
            2 => format!(
                r#"(attribute: "{name}Skill", op: Add, magnitude: "{rank} * level"), (attribute: "Speed", op: Multiply, magnitude: 1.0{rank})"#
            ),
            _ => format!(
                r#"(attribute: "{name}Resist", op: Add, magnitude: "min(0.5, 0.02 * {rank} * level)")"#
            ),
        };
        let rest = match (family % 4, rank) {
            (0, 1) => {
                format!(r#"on_applied: [Apply(effect: "{}")], cues: ["{cue}"]"#, self.effect_name(n + 5))
            }
            (1, 1) => format!(
                r#"grants: ["{state}"], duration: Seconds(6), period: (every: 1), stacking: (by: Target, limit: 5), cues: ["{cue}"]"#
            ),
            (2, 1) => format!(
                r#"grants: ["{state}"], duration: Seconds("4 + level"), ongoing: (none: ["State.Dead"])"#
            ),
            (_, 1) => format!(
                r#"grants: ["{state}"], duration: Seconds(12), reactions: [(on: Taken("Health"), when: "amount < -20", steps: [
                    Modify(attribute: "Shield", op: Add, magnitude: "-amount / 10"),
                ])]"#
            ),
            // Nothing grants this tag, so one effect in ten has a warning.
            (0 | 2, 5) => format!(r#"parent: "{}", requires: (all: ["{quest}"])"#, self.effect_name(n - 1)),
            _ => format!(r#"parent: "{}""#, self.effect_name(n - 1)),
        };
        format!(
            r#"(description: "Rank {rank} of the school's {}, which its trainer teaches at level {n}.", tags: ["{own}"], modifiers: [{modifiers}], {rest})"#,
            WORDS[family]
        )
    }

    fn ability(&self, n: usize) -> String {
        let (name, own, state) = (&self.0, self.tag("Ability", n), self.tag("State", 1));
        let [hit, finisher, buff] =
            [n / 4 * 20, n / 4 * 20 + 1 + n % 4, n / 4 * 20 + 10].map(|n| self.effect_name(n));
        format!(
            r#"(
                description: "Winds up and hits, harder if the target is wounded. Then it strengthens its caster.",
                tags: ["{own}"], cost: [(attribute: "Mana", amount: "4 + level")], cooldown: (seconds: {}), grants: ["State.Casting"],
                graph: (
                    nodes: {{
                        "pay": Commit,
                        "wind_up": PlayMontage(montage: "{name}Cast"),
                        "is_wounded": Branch(condition: "has(target, '{state}')"),
                        "finish": ApplyEffect(effect: "{finisher}", to: Target),
                        "hit": ApplyEffect(effect: "{hit}", to: Target),
                        "recover": WaitDelay(seconds: 0.25),
                        "strengthen": ApplyEffect(effect: "{buff}", to: Owner),
                    }},
                    wires: [
                        ("activated", "pay"), ("pay.committed", "wind_up"), ("wind_up.notify", "is_wounded"),
                        ("is_wounded.true", "finish"), ("is_wounded.false", "hit"),
                        ("wind_up.completed", "recover"), ("recover", "strengthen"),
                    ],
                ),
            )"#,
            2 + n % 5
        )
    }
}

/// `Ritual`, a graph of 300 nodes; `LongFight`, ten minutes with over 100,000 events; and `LongLag`, 64 s of the same
/// fight over a network. They use the first school.
pub fn add_heavy_assets(project: &mut Project) {
    let school = School(format!("{}{}", ELEMENTS[0], ORDERS[0]));
    let nodes = joined((0..100).map(|n| {
        format!(
            r#""test{n}": Branch(condition: "target.Health > {n}"), "hit{n}": ApplyEffect(effect: "{}", to: Target), "wait{n}": WaitDelay(seconds: 0.1)"#,
            school.effect_name(n / 25 * 20 + 10)
        )
    }));
    let wires = joined((0..100).map(|n| {
        let before = if n == 0 { "activated".to_owned() } else { format!("wait{}", n - 1) };
        format!(r#"("{before}", "test{n}"), ("test{n}.true", "hit{n}"), ("test{n}.false", "wait{n}"), ("hit{n}", "wait{n}")"#)
    }));
    let layout = joined((0..300).map(|n| {
        format!(
            r#""{}{}": ({}, {})"#,
            ["test", "hit", "wait"][n % 3],
            n / 3,
            260 * (n % 15 + 1),
            160 * (n / 15)
        )
    }));
    add(
        project,
        "heavy/Ritual.ability.ron",
        format!("(graph: (nodes: {{{nodes}}}, wires: [{wires}], layout: {{{layout}}}))"),
    );

    let fighters = joined((0..4).map(|n| {
        let priorities = joined((0..6).map(|own| format!(r#"(ability: "{}", target: "fighter{}")"#, school.ability_name(own), n ^ 1)));
        format!(
            r#""fighter{n}": (template: "{}", values: {{"MaxHealth": 100000, "Health": 100000, "MaxMana": 10000, "Mana": 10000}}, priorities: [{priorities}])"#,
            school.0
        )
    }));
    add(project, "heavy/LongFight.scenario.ron", format!("(duration: 600, actors: {{{fighters}}})"));
    let players = fighters.replacen("(template", r#"(client: "p1", template"#, 1);
    add(
        project,
        "heavy/LongLag.scenario.ron",
        format!("(duration: 64, network: (latency: 0.1), actors: {{{players}}})"),
    );
}

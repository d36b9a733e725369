//! What a new ability starts from. Each template brings the assets and names that it needs, so it plays at once.

use gasworks_schemas::assets::{Ability, Asset, AssetKind, Cooldown, Cost, NameKind, Node};
use gasworks_schemas::names::Names;
use gasworks_schemas::{Formula, Project};

use super::mechanic::{HEAL, Mechanic, write_hit};
use super::writer::{Size, Writer, by_rank};
use super::{conventions, hero};
use crate::describe::words::spaced;
use crate::document::declare::free_tag;
use crate::document::files::{create, free_path};
use crate::document::recipes::attribute_like;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Template {
    SkillShot,
    Area,
    Dash,
    Zone,
    Summon,
    Buff,
    Passive,
    Teleport,
    Instant,
    Cast,
    Channel,
    Toggle,
    Empty,
}

/// The choices that go with a template.
#[derive(Clone, Debug)]
pub struct Setup {
    pub ranks: u32,
    pub is_for_hero: bool,
    /// The effect to deal damage through, if not the likeliest.
    pub pipeline: Option<String>,
}

impl Default for Setup {
    fn default() -> Self {
        Self { ranks: 1, is_for_hero: false, pipeline: None }
    }
}

const SKILL_SHOT: &str = r#"(graph: (nodes: {"commit": Commit,
        "launch": LaunchProjectile(effect: "$hit", speed: 16, lifetime: "reach / 16", radius: 0.25,
            filter: (when: "target.$health > 0"), side: Enemies)},
    wires: [("activated", "commit"), ("commit.committed", "launch")]))"#;
const AREA: &str = r#"(range: 10, graph: (nodes: {"commit": Commit,
        "find": WaitTargetData(shape: Point, radius: "radius", side: Enemies, filter: (when: "target.$health > 0")),
        "hit": ApplyEffect(effect: "$hit", to: Target)},
    wires: [("activated", "commit"), ("commit.committed", "find"), ("find.found", "hit"), ("find.targets", "hit.targets")]))"#;
const ON_CASTER: &str = r#"(range: $range, graph: (nodes: {"commit": Commit, "start": ApplyEffect(effect: "$effect", to: Owner)},
    wires: [("activated", "commit"), ("commit.committed", "start")]))"#;
const INSTANT: &str = r#"($at_an_enemy graph: (nodes: {"commit": Commit, "hit": ApplyEffect(effect: "$hit", to: Target)},
    wires: [("activated", "commit"), ("commit.committed", "hit")]))"#;
const CAST: &str = r#"($at_an_enemy grants: ["State.Casting"], graph: (nodes: {"commit": Commit, "cast": PlayMontage(montage: "$montage"),
        "hit": ApplyEffect(effect: "$hit", to: Target), "cancel": Cancel},
    wires: [("activated", "commit"), ("commit.committed", "cast"), ("cast.notify", "hit"), ("cast.interrupted", "cancel")]))"#;
const CHANNEL: &str = r#"($at_an_enemy grants: ["State.Channelling"], graph: (nodes: {"commit": Commit,
        "pulse": RepeatEvery(seconds: 0.5, times: 6), "hit": ApplyEffect(effect: "$hit", to: Target)},
    wires: [("activated", "commit"), ("commit.committed", "pulse"), ("pulse.each", "hit")]))"#;
const TOGGLE: &str = r#"(graph: (nodes: {"commit": Commit,
        "switch_on": ApplyEffect(effect: "$effect", to: Owner, until_ended: true), "press": WaitInputPress(), "end": End},
    wires: [("activated", "commit"), ("commit.committed", "switch_on"), ("switch_on", "press"), ("press.pressed", "end")]))"#;
const PASSIVE: &str = r#"(triggers: [Granted], graph: (
    nodes: {"pulse": RepeatEvery(seconds: 1), "heal": ApplyEffect(effect: "$effect", to: Owner)},
    wires: [("activated", "pulse"), ("pulse.each", "heal")]))"#;
/// No node waits for a turn, so it waits for an effect that lasts one.
const PASSIVE_IN_TURNS: &str = r#"(triggers: [Granted], graph: (
    nodes: {"start_turn": ApplyEffect(effect: "$timer", to: Owner, until_ended: true), "turn_over": WaitEffectRemoved(),
        "heal": ApplyEffect(effect: "$effect", to: Owner)},
    wires: [("activated", "start_turn"), ("start_turn", "turn_over"), ("start_turn.handle", "turn_over.handle"),
        ("turn_over.removed", "heal"), ("heal", "start_turn")]))"#;

const ONE_TURN: &str = r#"(description: "Tells the passive when a turn has passed.", display: (hidden: true), duration: Turns(1))"#;
const DASH_HIT: &str = r#"(description: "What happens to whoever is in the way, once in a dash.",
    requires: (when: "not reached(target, \"$hit\")"), execution: [$deal])"#;
const DASH_MOTION: &str = r#"(description: "Carries its holder forward, which is towards the aim, and hits the enemies in the way.",
    duration: Seconds(0.25), period: (every: 0.05), motion: (way: Forward, distance: "$reach"),
    execution: [Nearby(radius: 1.25, side: Enemies, filter: (when: "other.$health > 0"), steps: [
        Apply(effect: "$hit", on: Other)])])"#;
const BUFF: &str = r#"(display: (text: "Deals {boost:%} more damage, and has {haste:%} more speed."), tags: [$tags],
    duration: $lifetime("$duration"), vars: {"boost": "$boost", "haste": "$haste"},
    modifiers: [(attribute: "$speed", op: Multiply, magnitude: "1 + haste")], stacking: (by: Target, limit: 1),
    reactions: [(on: Outgoing("$hurt"), when: "$is_harm and other != target", steps: [
        Set(name: "amount", value: "amount * (1 + boost)")])],
    cues: ["$cue"])"#;
const STANCE: &str = r#"(duration: Infinite, $by_turns period: (every: 1), grants: ["$state"], cues: ["$cue"],
    modifiers: [(attribute: "$health", op: Add, magnitude: "-$drain")])"#;
const GLOW: &str = r##"(tag: "$cue", kind: Looping, look: Aura, colour: "#5aa9ff")"##;
const WIND_UP: &str = r#"(length: 1, blend_out: 0.2, notifies: [(at: 0.6, event: "Event.Release")])"#;

impl Template {
    pub const ALL: [Self; 13] = [
        Self::SkillShot,
        Self::Area,
        Self::Dash,
        Self::Zone,
        Self::Summon,
        Self::Buff,
        Self::Passive,
        Self::Teleport,
        Self::Instant,
        Self::Cast,
        Self::Channel,
        Self::Toggle,
        Self::Empty,
    ];

    /// Its title, what it does, and other words that a search finds it by.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::SkillShot => {
                ["Skill shot", "Fires a shot that hurts the first enemy in its way.", "projectile"]
            }
            Self::Area => ["Area", "Hurts every enemy around the aim.", "aoe"],
            Self::Dash => {
                ["Dash", "Carries the caster towards the aim, and hurts the enemies in the way.", "charge"]
            }
            Self::Zone => {
                ["Zone", "Leaves an area at the aim, which hurts the enemies in it for a while.", "spawn"]
            }
            Self::Summon => ["Summon", "Brings an ally, which fights for a while.", "spawn, minion"],
            Self::Buff => ["Buff", "Gives the caster more damage and speed for a while.", "haste"],
            Self::Passive => {
                ["Passive", "Needs no key, and heals its caster again and again.", "regeneration"]
            }
            Self::Teleport => ["Teleport", "Puts the caster at the aim.", "blink"],
            Self::Instant => ["Instant", "Hurts its target at once.", "targeted"],
            Self::Cast => ["Cast", "Plays a montage, and hits at its notify.", "wind-up"],
            Self::Channel => ["Channel", "Hurts its target every half second, for 3 s.", "beam"],
            Self::Toggle => ["Toggle", "Keeps an effect on until the next press.", "stance"],
            Self::Empty => ["Empty", "No nodes, and no other files.", "blank"],
        }
    }

    pub fn title(self) -> &'static str {
        self.words()[0]
    }

    pub fn description(self) -> &'static str {
        self.words()[1]
    }

    pub fn synonyms(self) -> &'static str {
        self.words()[2]
    }

    pub fn deals_damage(self) -> bool {
        !matches!(self, Self::Buff | Self::Passive | Self::Teleport | Self::Toggle | Self::Empty)
    }

    /// What the dialog starts with.
    pub fn usual_setup(self) -> Setup {
        let ranks = if matches!(self, Self::Passive | Self::Empty) { 1 } else { 5 };
        Setup { ranks, is_for_hero: self != Self::Empty, pipeline: None }
    }

    /// At rank 1, in seconds and in turns.
    fn cooldown(self) -> (f64, f64) {
        match self {
            Self::Toggle => (1.0, 1.0),
            Self::SkillShot | Self::Instant | Self::Cast => (3.0, 1.0),
            Self::Area | Self::Dash | Self::Channel | Self::Teleport => (6.0, 2.0),
            _ => (12.0, 4.0),
        }
    }

    pub(in crate::document) fn create(
        self,
        known: &Names,
        project: &mut Project,
        folder: &str,
        name: &str,
        setup: &Setup,
    ) -> Result<(), String> {
        // A name that will not do is refused as the ability's, before anything is named after it.
        free_path(project, folder, name, AssetKind::Ability)?;
        let mut ability = Ability::default();
        if self != Self::Empty {
            let mut writer = Writer::new(known, project, folder, name);
            writer.ranks = Some(setup.ranks);
            writer.preferred.extend(setup.pipeline.clone());
            ability = self.write(&mut writer, name, setup.ranks)?;
        }
        ability.max_level = (setup.ranks > 1).then_some(f64::from(setup.ranks));
        create(project, folder, name, Asset::Ability(ability))?;
        if setup.is_for_hero {
            hero::give(known, project, name)?;
        }
        Ok(())
    }

    fn write(self, writer: &mut Writer<'_>, name: &str, ranks: u32) -> Result<Ability, String> {
        writer.health()?;
        let (text, tooltip) = self.write_parts(writer, name)?;
        let Asset::Ability(mut ability) = writer.read(AssetKind::Ability, text)? else {
            return Err("the starter's ability cannot be read".to_owned());
        };
        ability.display.name = Some(spaced(name));
        ability.display.text = Some(writer.tooltip(tooltip)?);
        ability.params =
            writer.params.iter().map(|param| (param.name.clone(), param.value.clone())).collect();
        scale_with_power(writer, &mut ability);
        // The last node that applies anything is the one that reads the numbers.
        for (_, node) in ability.graph.nodes.iter_mut().rev() {
            if let Node::ApplyEffect { caller, .. } | Node::LaunchProjectile { caller, .. } = node {
                *caller = writer.caller_values();
                break;
            }
        }
        if self != Self::Passive {
            self.make_action(writer, &mut ability, name, ranks);
        }
        writer.declare_tags(&Asset::Ability(ability.clone()))?;
        Ok(ability)
    }

    /// Writes its effects and other parts. Gives the ability's text and its tooltip, to be filled in.
    fn write_parts(
        self,
        writer: &mut Writer<'_>,
        name: &str,
    ) -> Result<(&'static str, &'static str), String> {
        writer.set("at_an_enemy", r#"range: 8, target_requires: (when: "enemy(self, target)"),"#);
        writer.set("range", if matches!(self, Self::Zone | Self::Summon) { "8" } else { "0" });
        let mut on_caster = |mechanic: Mechanic, ending: &str| {
            let effect = writer.part(AssetKind::Effect, ending);
            writer.set_name("effect", &effect);
            mechanic.write(writer, &effect).map(|tooltip| (ON_CASTER, tooltip))
        };
        Ok(match self {
            Self::Zone => on_caster(Mechanic::Zone, "Spawn")?,
            Self::Summon => on_caster(Mechanic::Summon, "Spawn")?,
            Self::Teleport => on_caster(Mechanic::Teleport, "Motion")?,
            Self::SkillShot => {
                write_hit(writer, Size::Health(20.0, 60.0))?;
                writer.number("reach", Size::Length(10.0))?;
                (
                    SKILL_SHOT,
                    "Fires a shot up to {reach} $lengths, which deals {damage} $harm to the first enemy in its way.",
                )
            }
            Self::Area => {
                write_hit(writer, Size::Health(20.0, 60.0))?;
                writer.number("radius", Size::Length(3.0))?;
                (AREA, "Deals {damage} $harm to enemies within {radius} $lengths of the aim.")
            }
            Self::Dash => {
                writer.number("damage", Size::Health(10.0, 30.0))?;
                writer.number("reach", Size::Length(5.0))?;
                writer.deal("damage")?;
                writer.write("hit", AssetKind::Effect, "Hit", DASH_HIT)?;
                writer.write("effect", AssetKind::Effect, "Motion", DASH_MOTION)?;
                (ON_CASTER, "Dashes {reach} $lengths, and deals {damage} $harm to each enemy in the way.")
            }
            Self::Buff => {
                writer.number("boost", Size::Share(0.2, 0.4))?;
                // A speed of a few whole tiles would round a fifth away.
                let speed = writer.speed()?;
                let is_whole = writer.names.attribute(speed).definition.whole;
                writer
                    .number("haste", if is_whole { Size::Share(0.35, 0.7) } else { Size::Share(0.2, 0.4) })?;
                writer.number("duration", Size::Time { seconds: 5.0, turns: 2.0 })?;
                let hurt = writer.pipeline()?.attribute;
                let is_meta = writer.names.attribute(hurt).definition.meta;
                writer.set("hurt", writer.attribute_name(hurt));
                writer.set("is_harm", if is_meta { "amount > 0" } else { "amount < 0" });
                writer.kind_tag("Effect.Buff");
                write_glow(writer, name)?;
                writer.write("effect", AssetKind::Effect, "Boost", BUFF)?;
                (
                    ON_CASTER,
                    "For {duration} $units, you deal {boost:%} more damage and have {haste:%} more speed.",
                )
            }
            Self::Passive => {
                writer.number("healing", Size::Health(2.0, 10.0))?;
                writer.write("effect", AssetKind::Effect, "Heal", HEAL)?;
                if writer.counts_turns {
                    writer.write("timer", AssetKind::Effect, "Timer", ONE_TURN)?;
                }
                (
                    if writer.counts_turns { PASSIVE_IN_TURNS } else { PASSIVE },
                    "Heals you by {healing} each $tick.",
                )
            }
            Self::Instant | Self::Empty => {
                write_hit(writer, Size::Health(20.0, 60.0))?;
                (INSTANT, "Deals {damage} $harm to the target.")
            }
            Self::Cast => {
                write_hit(writer, Size::Health(20.0, 60.0))?;
                writer.write("montage", AssetKind::Montage, "Cast", WIND_UP)?;
                (CAST, "After a short wind-up, deals {damage} $harm to the target.")
            }
            Self::Channel => {
                write_hit(writer, Size::Health(5.0, 15.0))?;
                (CHANNEL, "Deals {damage} $harm to the target every half second, for 3 s.")
            }
            Self::Toggle => {
                writer.number("drain", Size::Health(2.0, 2.0))?;
                writer.set_name("state", &free_tag(&writer.names, "State", name));
                write_glow(writer, name)?;
                writer.write("effect", AssetKind::Effect, "Stance", STANCE)?;
                (TOGGLE, "Stays on until you press it again, and drains {drain} health each $tick.")
            }
        })
    }

    /// Gives it what the project's other actions have: a tag that a stun blocks, a cost, a cooldown and its owner's turn.
    fn make_action(self, writer: &Writer<'_>, ability: &mut Ability, name: &str, ranks: u32) {
        let (project, names) = (&*writer.project, &writer.names);
        ability.tags.push(free_tag(names, &conventions::action_tag(project, names), name));
        if let Some((attribute, amount)) = conventions::cost(project, names) {
            let attribute = names.written_name(NameKind::Attribute, attribute).to_owned();
            ability.cost.push(Cost { attribute, amount: amount.into(), ..Cost::default() });
        }
        let (seconds, turns) = self.cooldown();
        ability.cooldown = Some(if writer.counts_turns {
            Cooldown { seconds: Formula::default(), turns: Some(turns.into()), ..Cooldown::default() }
        } else {
            let shortest = if self == Self::Toggle { seconds } else { seconds * 2.0 / 3.0 };
            Cooldown { seconds: by_rank(seconds, shortest, 4.0, ranks), ..Cooldown::default() }
        });
        if let Some(end_turn) = conventions::end_turn(project, names) {
            ability.requires = end_turn.requires.clone();
        }
    }
}

fn write_glow(writer: &mut Writer<'_>, name: &str) -> Result<(), String> {
    writer.set_name("cue", &free_tag(&writer.names, "Cue", name));
    writer.write("glow", AssetKind::Cue, "Cue", GLOW)
}

/// Where the hero has ability power, damage grows with it, unless the pipeline adds the attacker's share itself.
fn scale_with_power(writer: &mut Writer<'_>, ability: &mut Ability) {
    let Some((_, damage)) = ability.params.iter_mut().find(|(name, _)| name == "damage") else { return };
    let is_added_later = writer.pipeline().is_ok_and(|pipeline| pipeline.reads_source);
    let Some((_, hero)) = hero::hero(writer.project).filter(|_| !is_added_later) else { return };
    let mut powers =
        ["AbilityPower", "SpellPower"].into_iter().filter_map(|name| attribute_like(name, &writer.names));
    if let Some(power) = powers.find(|power| hero::holds(&hero.sets, *power, &writer.names)) {
        let power = writer.names.written_name(NameKind::Attribute, power);
        *damage = Formula::new(format!("{damage} + 0.5 * self.{power}"));
    }
}

//! Ready-made effects, which templates, the On hit list and the menus of nodes and steps all share.

use gasworks_schemas::Project;
use gasworks_schemas::assets::{ActorTemplate, Asset, AssetKind, NameKind, Priority, StartingAbility};
use gasworks_schemas::names::{Names, fold, is_within};

use super::conventions::{self, END_TURN};
use super::hero;
use super::writer::{Size, Writer};
use crate::describe::words::free_name;
use crate::document::recipes::{attribute_like, cap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mechanic {
    Damage,
    Heal,
    Shield,
    Slow,
    Stun,
    Mark,
    DamageOverTime,
    Knockback,
    Dash,
    Teleport,
    Zone,
    Summon,
    Aura,
}

pub(super) const HIT: &str = r#"(description: "What happens to whoever is hit.", execution: [$deal])"#;
pub(super) const HEAL: &str = r#"(requires: (when: "target.$health > 0"),
    modifiers: [(attribute: "$health", op: Add, magnitude: "$healing")])"#;
const SHIELD: &str = r#"(tags: [$tags], modifiers: [(attribute: "$pool", op: Add, magnitude: "$shield")])"#;
/// For a project that has no attribute for shields.
const WARD: &str = r#"(display: (name: "Shield", text: "Absorbs {left:0} more damage."), tags: [$tags],
    duration: $lifetime("$shield_time"), vars: {"left": "$shield"},
    reactions: [(on: Incoming("$health"), when: "amount < 0", steps: [
        Let(name: "absorbed", value: "min(left, -amount)"),
        Set(name: "left", value: "left - absorbed"),
        Set(name: "amount", value: "amount + absorbed"),
        If(condition: "left <= 0", then: [RemoveSelf()])])])"#;
const SLOW: &str = r#"(display: (name: "Slowed", text: "Has {slow:%} less speed."), tags: [$tags], grants: ["$state"],
    duration: $lifetime("$slow_time"), vars: {"slow": "$slow"},
    modifiers: [(attribute: "$speed", op: Compound, magnitude: "max(0, 1 - slow)", $channel)],
    stacking: (by: Source, limit: 1))"#;
const STUN: &str = r#"(display: (name: "Stunned", text: "Cannot act."), tags: [$tags], grants: ["$state"],
    duration: $lifetime("$stun_time"), modifiers: [$halt], stacking: (by: Target, limit: 1, duration: Longest),
    blocks: [$actions], cancels: [$actions])"#;
const MARK: &str = r#"(display: (name: "Marked"), tags: [$tags], grants: ["$state"],
    duration: $lifetime("$mark_time"), stacking: (by: Source, limit: 1))"#;
const DAMAGE_OVER_TIME: &str = r#"(tags: [$tags], duration: $lifetime("$tick_time"),
    period: (every: 1, on_application: false), stacking: (by: Source, limit: 1, period: Keep),
    removed_when: (when: "target.$health <= 0"), execution: [$deal])"#;
const KNOCKBACK: &str =
    r#"(tags: [$tags], duration: Seconds(0.25), motion: (way: Away, distance: "$knockback"))"#;
const DASH: &str = r#"(description: "Its holder has turned to the aim, so forward is that way.",
    duration: Seconds(0.25), motion: (way: Forward, distance: "$reach"))"#;
const TELEPORT: &str = r#"(description: "Puts its target at the aim, or as near as it reaches.",
    motion: (way: ToAim, distance: "$reach"))"#;
const SPAWN: &str = r#"(description: "Spawns it at the aim.",
    execution: [Spawn(template: "$body", at: Aim, effects: ["$life"])])"#;
const ZONE_BODY: &str =
    r#"(description: "A place and nothing more: it cannot be found or hit.", targetable: false)"#;
const ZONE_PULSE: &str = r#"(description: "The zone holds this and goes with it. Its source is the caster, who gets the credit.",
    duration: $lifetime("$duration"), $by_source period: (every: 1), on_expired: [Despawn()], on_removed: [Despawn()],
    execution: [Nearby(radius: "$radius", side: Enemies, filter: (when: "other.$health > 0"), steps: [
        Apply(effect: "$hit", on: Other)])])"#;
const SUMMON_FIGHT: &str = r#"(description: "The summon holds this and goes with it. It shoots at the nearest enemy, and the caster gets the credit.",
    duration: $lifetime("$duration"), $by_source period: (every: 1, on_application: false), grants: [$passed],
    removed_when: (when: "target.$health <= 0"), on_expired: [$retire Despawn()], on_removed: [Despawn()],
    execution: [Nearby(radius: "$reach", side: Enemies, filter: (when: "other != target and other.$health > 0"), most: 1, steps: [
        Launch(effect: "$hit", start: Target, at: Other, speed: 16, lifetime: 2, side: Enemies, homing: true)])])"#;
/// A turn order passes over the dead, but might give the turn to one who is about to be despawned.
const RETIRE: &str = r#"Modify(from: Target, attribute: "$health", op: Override, magnitude: 0),"#;
const AURA: &str = r#"(description: "Heals the allies around its holder.", tags: [$tags],
    duration: $lifetime("$duration"), period: (every: 1),
    execution: [Nearby(radius: "$radius", side: Allies, steps: [Apply(effect: "$heal", on: Other)])])"#;

impl Mechanic {
    pub const ALL: [Self; 13] = [
        Self::Damage,
        Self::Heal,
        Self::Shield,
        Self::Slow,
        Self::Stun,
        Self::Mark,
        Self::DamageOverTime,
        Self::Knockback,
        Self::Dash,
        Self::Teleport,
        Self::Zone,
        Self::Summon,
        Self::Aura,
    ];
    pub const ON_HIT: [Self; 5] = [Self::Slow, Self::Stun, Self::Mark, Self::DamageOverTime, Self::Knockback];

    /// Its title, what it does, and other words that a search finds it by.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Damage => ["Damage", "Hurts, through the project's own damage effect.", "hit, hurt"],
            Self::Heal => ["Heal", "Gives health back to the living.", "healing, restore"],
            Self::Shield => ["Shield", "Absorbs some damage.", "barrier, absorb"],
            Self::Slow => ["Slow", "Lowers speed for a while.", "snare, chill"],
            Self::Stun => ["Stun", "Stops every action for a while.", "disable, freeze"],
            Self::Mark => ["Mark", "Leaves a mark that other skills can look for.", "brand"],
            Self::DamageOverTime => {
                ["Damage over time", "Hurts again and again.", "poison, burn, bleed, dot"]
            }
            Self::Knockback => ["Knockback", "Pushes away from the caster.", "push"],
            Self::Dash => ["Dash", "Carries the caster forward.", "roll, leap, move"],
            Self::Teleport => ["Teleport", "Puts the caster at the aim.", "blink, warp"],
            Self::Zone => {
                ["Zone", "Spawns an area at the aim, which hurts the enemies in it.", "spawn, pool, field"]
            }
            Self::Summon => {
                ["Summon", "Spawns an ally at the aim, which fights.", "spawn, minion, pet, turret"]
            }
            Self::Aura => ["Aura", "Heals the allies around the caster for a while.", "nearby allies"],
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

    /// Whether each word of the query is in its title or its synonyms.
    pub fn matches(self, query: &str) -> bool {
        let words = fold(&format!("{} {}", self.title(), self.synonyms()));
        fold(query).split_whitespace().all(|word| words.contains(word))
    }

    /// Whether the caster gets the effect, and not its target.
    pub fn is_for_caster(self) -> bool {
        matches!(self, Self::Dash | Self::Teleport | Self::Zone | Self::Summon | Self::Aura)
    }

    /// What the name of its effect ends in.
    pub fn ending(self) -> &'static str {
        if self == Self::DamageOverTime { "OverTime" } else { self.title() }
    }

    /// What **On hit** made the effect for, by its name, which may end in a number that made it free.
    pub fn of_extra(ability: &str, effect: &str) -> Option<Self> {
        let ending = effect.strip_prefix(ability)?.trim_end_matches(|letter: char| letter.is_ascii_digit());
        Self::ON_HIT.into_iter().find(|mechanic| mechanic.ending() == ending)
    }

    /// A free name for its effect, as a part of the asset `owner`.
    pub fn name_for(self, names: &Names, owner: &str) -> String {
        let owner = if owner.is_empty() && self == Self::DamageOverTime { "Damage" } else { owner };
        free_name(&format!("{owner}{}", self.ending()), |name| names.find(NameKind::Effect, name).is_ok())
    }

    /// Makes the effect `name` and its parts, with plain numbers.
    pub(in crate::document) fn create(
        self,
        known: &Names,
        project: &mut Project,
        folder: &str,
        name: &str,
    ) -> Result<(), String> {
        self.write(&mut Writer::new(known, project, folder, name), name).map(drop)
    }

    /// Writes the effect `name` and its parts. Gives what a tooltip says of it, to be filled in.
    pub(super) fn write(self, writer: &mut Writer<'_>, name: &str) -> Result<&'static str, String> {
        let time = |seconds, turns| Size::Time { seconds, turns };
        let (text, tooltip) = match self {
            Self::Damage => {
                writer.number("damage", Size::Health(20.0, 60.0))?;
                writer.deal("damage")?;
                (HIT, "Deals {damage} $harm.")
            }
            Self::Heal => {
                writer.number("healing", Size::Health(20.0, 60.0))?;
                (HEAL, "Heals {healing}.")
            }
            Self::Shield => {
                writer.number("shield", Size::Health(20.0, 60.0))?;
                writer.kind_tag("Effect.Buff");
                let text = if let Some(pool) = attribute_like("Shield", &writer.names) {
                    writer.set("pool", writer.attribute_name(pool));
                    SHIELD
                } else {
                    writer.number("shield_time", time(5.0, 2.0))?;
                    WARD
                };
                (text, "Absorbs {shield} damage.")
            }
            Self::Slow => {
                writer.number("slow", Size::Share(0.2, 0.4))?;
                writer.number("slow_time", time(2.0, 2.0))?;
                writer.slows_channel()?;
                debuff(writer, "Effect.Debuff.Slow", "Slowed");
                (SLOW, "Slows by {slow:%} for {slow_time} $units.")
            }
            Self::Stun => {
                writer.number("stun_time", time(1.0, 1.0))?;
                debuff(writer, "Effect.Debuff.Stun", "Stunned");
                disable(writer);
                (STUN, "Stuns for {stun_time} $unit.")
            }
            Self::Mark => {
                writer.number("mark_time", time(4.0, 2.0))?;
                debuff(writer, "Effect.Debuff.Mark", "Marked");
                (MARK, "Marks for {mark_time} $units.")
            }
            Self::DamageOverTime => {
                writer.number("tick_damage", Size::Health(4.0, 12.0))?;
                writer.number("tick_time", time(3.0, 3.0))?;
                writer.deal("tick_damage")?;
                writer.kind_tag("Effect.Debuff");
                (DAMAGE_OVER_TIME, "Deals {tick_damage} $harm each $tick for {tick_time} $units.")
            }
            Self::Knockback => {
                writer.number("knockback", Size::Length(2.0))?;
                writer.kind_tag("Effect.Debuff.Push");
                (KNOCKBACK, "Knocks back {knockback} $lengths.")
            }
            Self::Dash => {
                writer.number("reach", Size::Length(5.0))?;
                (DASH, "Dashes {reach} $lengths.")
            }
            Self::Teleport => {
                writer.number("reach", Size::Length(4.0))?;
                (TELEPORT, "Teleports up to {reach} $lengths.")
            }
            Self::Zone => {
                write_hit(writer, Size::Health(5.0, 15.0))?;
                writer.number("radius", Size::Length(3.0))?;
                writer.number("duration", time(4.0, 3.0))?;
                writer.write("body", AssetKind::Actor, "Area", ZONE_BODY)?;
                writer.write("life", AssetKind::Effect, "Pulse", ZONE_PULSE)?;
                (
                    SPAWN,
                    "Leaves a zone for {duration} $units, which deals {damage} $harm to enemies within {radius} $lengths at once and each $tick.",
                )
            }
            Self::Summon => {
                write_hit(writer, Size::Health(8.0, 24.0))?;
                writer.number("reach", Size::Length(8.0))?;
                writer.number("duration", time(6.0, 3.0))?;
                write_minion(writer)?;
                writer.write("life", AssetKind::Effect, "Fight", SUMMON_FIGHT)?;
                (
                    SPAWN,
                    "Summons an ally for {duration} $units, which deals {damage} $harm to the nearest enemy within {reach} $lengths each $tick.",
                )
            }
            Self::Aura => {
                writer.number("healing", Size::Health(3.0, 7.0))?;
                writer.number("radius", Size::Length(4.0))?;
                writer.number("duration", time(6.0, 3.0))?;
                writer.write("heal", AssetKind::Effect, "Heal", HEAL)?;
                writer.kind_tag("Effect.Buff");
                (
                    AURA,
                    "For {duration} $units, heals allies within {radius} $lengths by {healing} each $tick.",
                )
            }
        };
        writer.effect(name, text)?;
        Ok(tooltip)
    }
}

/// Writes `$hit`, which deals the number `damage`.
pub(super) fn write_hit(writer: &mut Writer<'_>, damage: Size) -> Result<(), String> {
    writer.number("damage", damage)?;
    writer.deal("damage")?;
    writer.write("hit", AssetKind::Effect, "Hit", HIT)
}

fn debuff(writer: &mut Writer<'_>, kind: &str, state: &str) {
    writer.kind_tag(kind);
    writer.set_name("state", &conventions::state_tag(&writer.names, state));
}

/// Chooses how a stun stops its holder, who must still be able to end a turn.
fn disable(writer: &mut Writer<'_>) {
    let (project, names) = (&*writer.project, &writer.names);
    let actions = conventions::action_tag(project, names);
    let end_turn = conventions::end_turn(project, names);
    let would_block_turns =
        end_turn.is_some_and(|ability| ability.tags.iter().any(|tag| is_within(tag, &actions)));
    let walking = project.settings().and_then(|settings| settings.speed.as_ref());
    let heeds_stuns =
        walking.is_some_and(|speed| speed.text().contains(&conventions::state_tag(names, "Stunned")));
    let halted = if would_block_turns {
        conventions::cost(project, names).map(|(points, _)| points)
    } else if writer.counts_turns || heeds_stuns {
        None
    } else {
        conventions::speed(project, names)
    };
    let halt = halted.map(|index| {
        format!(r#"(attribute: "{}", op: Override, magnitude: 0)"#, writer.attribute_name(index))
    });
    writer.set("halt", halt.unwrap_or_default());
    writer.set("actions", if would_block_turns { String::new() } else { format!(r#""{actions}""#) });
}

/// Writes `$body`: a fighter like the hero, with half its health.
fn write_minion(writer: &mut Writer<'_>) -> Result<(), String> {
    let life = (writer.full_health()? / 2.0).ceil();
    let health = writer.health()?;
    let names = &writer.names;
    let mut minion =
        ActorTemplate { sets: hero::fighters_sets(writer.project, names), ..ActorTemplate::default() };
    minion.description = "A summon. It joins its maker's team, and can be hit like anyone else.".to_owned();
    let cap =
        cap(&names.attribute(health).definition).and_then(|cap| names.find(NameKind::Attribute, cap).ok());
    let cap = cap.filter(|cap| names.attribute(*cap).definition.derived.is_none());
    hero::add_sets(&mut minion.sets, cap.into_iter(), names);
    for attribute in cap.into_iter().chain([health]) {
        minion.values.push((names.written_name(NameKind::Attribute, attribute).to_owned(), life));
    }
    // It acts as its maker's turn ends, so a turn order must pass it over.
    let had_turn = conventions::state_tag(names, "HadTurn");
    let is_known = names.find(NameKind::Tag, &had_turn).is_ok();
    writer.set("passed", if is_known { format!(r#""{had_turn}""#) } else { String::new() });
    // With another kind of order it is an actor like any other, which passes its turns.
    let end_turn = conventions::end_turn(writer.project, &writer.names);
    let passes = !is_known && end_turn.is_some_and(|ability| !ability.requires.is_empty());
    if passes {
        minion.abilities.push(StartingAbility::new(END_TURN));
        minion.priorities.push(Priority::new(END_TURN));
    }
    let retire = if is_known || passes { writer.fill(RETIRE)? } else { String::new() };
    writer.set("retire", retire);
    let name = writer.part(AssetKind::Actor, "Minion");
    writer.set_name("body", &name);
    writer.add(&name, Asset::Actor(minion))
}

//! What a new ability starts from. Each template brings the assets and names that it needs, so it plays at once.

use gasworks_schemas::assets::{Asset, AssetKind, NameKind};
use gasworks_schemas::names::{Names, same_name};
use gasworks_schemas::{AssetFile, Project};

use super::declare::{declare, free_tag};
use super::files::create;
use crate::describe::words::free_name;

/// What the templates that have a cost pay.
const MANA_COST: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Template {
    Instant,
    Cast,
    Projectile,
    Area,
    Channel,
    Toggle,
    Passive,
    Empty,
}

/// The files of a template, in RON. A word after `$` stands for a name that is chosen to suit the project.
struct Texts {
    ability: &'static str,
    /// What follows the ability's name in the effect's, and the effect.
    effect: (&'static str, &'static str),
    cue: &'static str,
    montage: Option<&'static str>,
}

const DAMAGE: (&str, &str) =
    ("Damage", "(modifiers: [(attribute: $health, op: Add, magnitude: -20)], cues: [$cue])");
const RED_NUMBER: &str = r##"(tag: $cue, overrides: true, look: Number, colour: "#ff7b5c")"##;

const INSTANT: Texts = Texts {
    ability: r#"(tags: [$is], cost: [$cost], cooldown: (seconds: 2), graph: (
        nodes: {"commit": Commit, "hit": ApplyEffect(effect: $effect, to: Target), "end": End},
        wires: [("activated", "commit"), ("commit.committed", "hit"), ("hit", "end")]))"#,
    effect: DAMAGE,
    cue: RED_NUMBER,
    montage: None,
};

const CAST: Texts = Texts {
    ability: r#"(tags: [$is], cost: [$cost], cooldown: (seconds: 3), grants: ["State.Casting"], graph: (
        nodes: {"commit": Commit, "cast": PlayMontage(montage: $montage),
            "hit": ApplyEffect(effect: $effect, to: Target), "end": End, "cancel": Cancel},
        wires: [("activated", "commit"), ("commit.committed", "cast"), ("cast.notify", "hit"),
            ("cast.completed", "end"), ("cast.interrupted", "cancel")]))"#,
    effect: DAMAGE,
    cue: RED_NUMBER,
    montage: Some(r#"(length: 1, blend_out: 0.2, notifies: [(at: 0.6, event: "Event.Release")])"#),
};

const PROJECTILE: Texts = Texts {
    ability: r#"(tags: [$is], cost: [$cost], cooldown: (seconds: 1), graph: (
        nodes: {"commit": Commit, "launch": LaunchProjectile(effect: $effect, speed: 20, side: Enemies), "end": End},
        wires: [("activated", "commit"), ("commit.committed", "launch"), ("launch", "end")]))"#,
    ..INSTANT
};

const AREA: Texts = Texts {
    ability: r#"(tags: [$is], cost: [$cost], cooldown: (seconds: 4), range: 10, graph: (
        nodes: {"commit": Commit, "find": WaitTargetData(shape: Point, radius: 3, side: Enemies),
            "hit": ApplyEffect(effect: $effect, to: Target), "end": End},
        wires: [("activated", "commit"), ("commit.committed", "find"), ("find.found", "hit"),
            ("find.targets", "hit.targets"), ("hit", "end")]))"#,
    ..INSTANT
};

const CHANNEL: Texts = Texts {
    ability: r#"(tags: [$is], cost: [$cost], cooldown: (seconds: 5), grants: ["State.Channelling"], graph: (
        nodes: {"commit": Commit, "pulse": RepeatEvery(seconds: 0.5, times: 6),
            "hit": ApplyEffect(effect: $effect, to: Target), "end": End},
        wires: [("activated", "commit"), ("commit.committed", "pulse"), ("pulse.each", "hit"),
            ("pulse.done", "end")]))"#,
    effect: ("Damage", "(modifiers: [(attribute: $health, op: Add, magnitude: -5)], cues: [$cue])"),
    cue: RED_NUMBER,
    montage: None,
};

const TOGGLE: Texts = Texts {
    ability: r#"(tags: [$is], cost: [$cost], cooldown: (seconds: 1), graph: (
        nodes: {"commit": Commit, "switch_on": ApplyEffect(effect: $effect, to: Owner, until_ended: true),
            "press": WaitInputPress(), "end": End},
        wires: [("activated", "commit"), ("commit.committed", "switch_on"), ("switch_on", "press"),
            ("press.pressed", "end")]))"#,
    effect: (
        "Stance",
        "(duration: Infinite, period: (every: 1), modifiers: [(attribute: $health, op: Add, magnitude: -2)],
            grants: [$state], cues: [$cue])",
    ),
    cue: r##"(tag: $cue, kind: Looping, look: Aura, colour: "#5aa9ff")"##,
    montage: None,
};

const PASSIVE: Texts = Texts {
    ability: r#"(tags: [$is], triggers: [Granted], grants: [$state], graph: (
        nodes: {"pulse": RepeatEvery(seconds: 1), "heal": ApplyEffect(effect: $effect, to: Owner)},
        wires: [("activated", "pulse"), ("pulse.each", "heal")]))"#,
    effect: ("Heal", "(modifiers: [(attribute: $health, op: Add, magnitude: 2)], cues: [$cue])"),
    cue: r##"(tag: $cue, overrides: true, look: Number, colour: "#62d394")"##,
    montage: None,
};

impl Template {
    pub const ALL: [Self; 8] = [
        Self::Instant,
        Self::Cast,
        Self::Projectile,
        Self::Area,
        Self::Channel,
        Self::Toggle,
        Self::Passive,
        Self::Empty,
    ];

    pub fn description(self) -> &'static str {
        match self {
            Self::Instant => "Hurts its target at once, then cools down.",
            Self::Cast => "Plays a montage, and hits at its notify.",
            Self::Projectile => "Hurts the first enemy in its way.",
            Self::Area => "Hurts every enemy around the aim.",
            Self::Channel => "Hurts its target every half second, for 3 s.",
            Self::Toggle => "Keeps an effect on until the next press.",
            Self::Passive => "Starts when granted, and heals every second.",
            Self::Empty => "No nodes, and no other files.",
        }
    }

    fn texts(self) -> Option<Texts> {
        match self {
            Self::Instant => Some(INSTANT),
            Self::Cast => Some(CAST),
            Self::Projectile => Some(PROJECTILE),
            Self::Area => Some(AREA),
            Self::Channel => Some(CHANNEL),
            Self::Toggle => Some(TOGGLE),
            Self::Passive => Some(PASSIVE),
            Self::Empty => None,
        }
    }

    pub(super) fn create(self, project: &mut Project, folder: &str, name: &str) -> Result<(), String> {
        // A name that will not do is refused as the ability's, before anything is named after it.
        create(&mut project.clone(), folder, name, Asset::blank(AssetKind::Ability))?;
        let Some(texts) = self.texts() else {
            return create(project, folder, name, Asset::blank(AssetKind::Ability));
        };
        let (health, cost) = vitals(project, folder)?;
        let effect = free_file_name(project, AssetKind::Effect, &format!("{name}{}", texts.effect.0));
        let cue = free_file_name(project, AssetKind::Cue, &format!("{name}Cue"));
        let montage = free_file_name(project, AssetKind::Montage, &format!("{name}Cast"));
        let names = Names::new(project);
        let [is, state, cue_tag] = ["Ability", "State", "Cue"].map(|family| free_tag(&names, family, name));
        let chosen = [
            ("$health", &health),
            ("$effect", &effect),
            ("$montage", &montage),
            ("$is", &is),
            ("$state", &state),
            ("$cue", &cue_tag),
        ];
        let mut words: Vec<(&str, String)> =
            chosen.iter().map(|(word, name)| (*word, format!("{name:?}"))).collect();
        words.push(("$cost", cost));

        let files = [
            (AssetKind::Ability, name, Some(texts.ability)),
            (AssetKind::Effect, &effect, Some(texts.effect.1)),
            (AssetKind::Cue, &cue, Some(texts.cue)),
            (AssetKind::Montage, &montage, texts.montage),
        ];
        let mut written = String::new();
        for (kind, name, text) in files {
            let Some(text) = text.map(|text| filled(text, &words)) else { continue };
            create_from(project, folder, name, kind, &text)?;
            written += &text;
        }
        for tag in [&is, &state, &cue_tag, "State.Casting", "State.Channelling", "Event.Release"] {
            if written.contains(&format!("{tag:?}")) && Names::new(project).find(NameKind::Tag, tag).is_err()
            {
                declare(&Names::default(), project, NameKind::Tag, tag, "")?;
            }
        }
        Ok(())
    }
}

/// In one pass, so that a `$` in a designer's name stays as it is.
fn filled(text: &str, words: &[(&str, String)]) -> String {
    let mut parts = text.split('$');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| {
        let found =
            words.iter().find_map(|(word, value)| Some((value.as_str(), part.strip_prefix(&word[1..])?)));
        let (value, rest) = found.unwrap_or(("", part));
        done + value + rest
    })
}

fn create_from(
    project: &mut Project,
    folder: &str,
    name: &str,
    kind: AssetKind,
    text: &str,
) -> Result<(), String> {
    let file = AssetFile::parse(&AssetFile::path_for(folder, name, kind), kind, text.to_owned());
    let asset = file.asset().filter(|_| !file.is_broken()).cloned();
    create(
        project,
        folder,
        name,
        asset.ok_or_else(|| format!("the template's {} cannot be read", kind.noun()))?,
    )
}

/// The attribute to hurt, made if there is none, and the cost as RON. There is a cost only if whoever has that
/// attribute can also pay it.
fn vitals(project: &mut Project, folder: &str) -> Result<(String, String), String> {
    if Names::new(project).attributes_called("Health").is_empty() {
        let has_mana = !Names::new(project).attributes_called("Mana").is_empty();
        let mana = if has_mana { "" } else { r#"(name: "Mana", base: 100, min: 0)"# };
        let text = format!(r#"(attributes: [(name: "Health", base: 100, min: 0), {mana}])"#);
        let name = free_file_name(project, AssetKind::Attributes, "Vitals");
        create_from(project, folder, &name, AssetKind::Attributes, &text)?;
    }
    let names = Names::new(project);
    let health = *names.attributes_called("Health").first().ok_or("the project has no Health to change")?;
    let file = |index: u32| &names.declared(NameKind::Attribute)[index as usize].file;
    let mana = names
        .attributes_called("Mana")
        .iter()
        .find(|mana| file(**mana) == file(health) && names.attribute(**mana).definition.base >= MANA_COST);
    let written = |index: u32| names.written_name(NameKind::Attribute, index);
    let cost = mana.map(|mana| format!("(attribute: {:?}, amount: {MANA_COST})", written(*mana)));
    Ok((written(health).to_owned(), cost.unwrap_or_default()))
}

fn free_file_name(project: &Project, kind: AssetKind, stem: &str) -> String {
    free_name(stem, |name| project.files().any(|file| file.kind() == kind && same_name(file.name(), name)))
}

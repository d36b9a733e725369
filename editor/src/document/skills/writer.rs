//! Writes assets from RON texts, in which a word after `$` stands for something that suits the project.

use gasworks_schemas::assets::{Asset, AssetKind, Attribute, Distance, Keep, NameKind, Pairs};
use gasworks_schemas::names::{Names, same_name};
use gasworks_schemas::references::usages_in;
use gasworks_schemas::{AssetFile, Formula, Project, SETTINGS_FILE};

use super::pipeline::{Pipeline, mailboxes, pipelines};
use super::{conventions, hero};
use crate::describe::words::{capitalised, free_name};
use crate::document::declare::declare;
use crate::document::files::{change, create};
use crate::document::recipes::attribute_like;

/// Where the assets go that all skills share.
const SHARED_FOLDER: &str = "core";
const USUAL_HEALTH: f64 = 100.0;

const VITALS: &str = r#"(description: "Staying alive, and paying for skills.", attributes: [
    (name: "MaxHealth", description: "The most health that the actor can have.", base: 100, min: 1),
    (name: "Health", description: "What damage takes away.", base: 100, min: 0, max: "self.MaxHealth"),
    (name: "Mana", description: "Pays for skills.", base: 100, min: 0),
    (name: "Armor", description: "Damage is multiplied by 100 / (100 + Armor), so 100 halves it.", min: 0),
    (name: "Shield", description: "Absorbs damage before health does.", min: 0),
    (name: "$mailbox", description: "What gets past armor: the shield goes first, then health.", meta: true, on_execute: [
        Let(name: "absorbed", value: "min(target.Shield, amount)"),
        Modify(attribute: "Shield", op: Add, magnitude: "-absorbed"),
        Modify(attribute: "Health", op: Add, magnitude: "absorbed - amount")])])"#;
const DEAL_DAMAGE: &str = r#"(description: "Every skill hurts through this, so it is the place for armor and critical hits.",
    modifiers: [(attribute: "$mailbox", op: Add, magnitude: "$dealt")], cues: ["Cue.Hit"])"#;
const HIT_CUE: &str =
    r##"(description: "A number for the damage.", tag: "Cue.Hit", look: Number, colour: "#ff7b5c")"##;
const AMOUNT: &str = "caller('Data.Damage', 20)";

/// One of a skill's numbers. Of two, the first is for rank 1 and the second for the highest.
#[derive(Clone, Copy)]
pub(super) enum Size {
    /// Damage or healing, as it would be where actors have 100 health.
    Health(f64, f64),
    Share(f64, f64),
    Length(f64),
    Time {
        seconds: f64,
        turns: f64,
    },
}

/// A parameter for the ability.
pub(super) struct Param {
    word: &'static str,
    pub name: String,
    pub value: Formula,
    tag: String,
    /// Whether an effect reads it, so that it must be given as a caller value.
    is_passed: bool,
}

pub(super) struct Writer<'a> {
    pub project: &'a mut Project,
    pub names: Names,
    pub counts_turns: bool,
    /// With ranks, numbers become parameters. Without, they are written into the effects.
    pub ranks: Option<u32>,
    /// Effects to deal damage through, if they can.
    pub preferred: Vec<String>,
    /// The names and tags that new parameters must keep clear of.
    pub taken: Vec<String>,
    pub params: Vec<Param>,
    folder: &'a str,
    /// What the names of new assets start with.
    stem: &'a str,
    words: Vec<(&'static str, String)>,
    pipeline: Option<Pipeline>,
}

/// A name as it stands between quotes.
fn escaped(name: &str) -> String {
    name.replace('\\', "\\\\").replace('"', "\\\"")
}

/// Evenly from `first` to `last`, in multiples of `1 / per_unit`.
pub(super) fn by_rank(first: f64, last: f64, per_unit: f64, ranks: u32) -> Formula {
    let at = |rank: u32| {
        let share = f64::from(rank) / f64::from(ranks.max(2) - 1);
        ((first + (last - first) * share) * per_unit).round().max(1.0) / per_unit
    };
    let values: Vec<f64> = (0..ranks.max(1)).map(at).collect();
    if values.iter().all(|value| *value == values[0]) {
        values[0].into()
    } else {
        Formula::from_ranks(&values)
    }
}

impl<'a> Writer<'a> {
    pub fn new(known: &Names, project: &'a mut Project, folder: &'a str, stem: &'a str) -> Self {
        let names = known.after_edit(project);
        Self {
            counts_turns: conventions::counts_turns(project, &names),
            project,
            names,
            ranks: None,
            preferred: Vec::new(),
            taken: Vec::new(),
            params: Vec::new(),
            folder,
            stem,
            words: Vec::new(),
            pipeline: None,
        }
    }

    /// Makes `$word` stand for a piece of RON.
    pub fn set(&mut self, word: &'static str, text: impl Into<String>) {
        self.words.insert(0, (word, text.into()));
    }

    pub fn set_name(&mut self, word: &'static str, name: &str) {
        self.set(word, escaped(name));
    }

    /// Makes `$word` stand for a number in an effect, which with ranks is the parameter of that name.
    pub fn number(&mut self, word: &'static str, size: Size) -> Result<(), String> {
        let (first, last, per_unit) = match size {
            Size::Health(first, last) => {
                let unit = self.health_unit()?;
                (first * unit, last * unit, 1.0)
            }
            Size::Share(first, last) => (first, last, 100.0),
            Size::Length(length) => (length, length, 1.0),
            Size::Time { turns, .. } if self.counts_turns => (turns, turns, 1.0),
            Size::Time { seconds, .. } => (seconds, seconds, 10.0),
        };
        let at_first = by_rank(first, first, per_unit, 1);
        let Some(ranks) = self.ranks else {
            self.set(word, at_first.text());
            return Ok(());
        };
        let tag_of = |name: &str| format!("Data.{}", name.split('_').map(capitalised).collect::<String>());
        let name = free_name(word, |name| {
            self.taken.iter().any(|taken| same_name(taken, name) || same_name(taken, &tag_of(name)))
        });
        let tag = tag_of(&name);
        self.set(word, format!("caller('{tag}', {at_first})"));
        self.params.push(Param {
            word,
            name,
            value: by_rank(first, last, per_unit, ranks),
            tag,
            is_passed: false,
        });
        Ok(())
    }

    /// What a node must give its effects.
    pub fn caller_values(&self) -> Pairs<Formula> {
        let passed = self.params.iter().filter(|param| param.is_passed);
        passed.map(|param| (param.tag.clone(), Formula::new(&param.name))).collect()
    }

    /// A tooltip's text, with the names that the parameters got.
    pub fn tooltip(&mut self, text: &str) -> Result<String, String> {
        let mut text = self.fill(text)?;
        for Param { word, name, .. } in &self.params {
            for end in ['}', ':'] {
                text = text.replace(&format!("{{{word}{end}"), &format!("{{{name}{end}"));
            }
        }
        Ok(text)
    }

    /// In one pass, so that a `$` in a designer's name stays as it is.
    pub fn fill(&mut self, text: &str) -> Result<String, String> {
        let mut parts = text.split('$');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let end = part.find(|letter: char| !letter.is_ascii_lowercase() && letter != '_');
            let (word, rest) = part.split_at(end.unwrap_or(part.len()));
            filled += &self.meaning(word)?;
            filled += rest;
        }
        Ok(filled)
    }

    fn meaning(&mut self, word: &str) -> Result<String, String> {
        if let Some(param) = self.params.iter_mut().find(|param| param.word == word) {
            param.is_passed = true;
        }
        if let Some((_, text)) = self.words.iter().find(|(known, _)| *known == word) {
            return Ok(text.clone());
        }
        let counts_turns = self.counts_turns;
        let by_time = |seconds: &str, turns: &str| (if counts_turns { turns } else { seconds }).to_owned();
        Ok(match word {
            "lifetime" => by_time("Seconds", "Turns"),
            "by_source" => by_time("", "clock_of: Source,"),
            "by_turns" => by_time("", r#"clock: "Turn","#),
            "tick" => by_time("second", "turn"),
            "unit" => by_time("s", "turn"),
            "units" => by_time("s", "turns"),
            "lengths" => {
                let distance = self.project.settings().map(|settings| settings.distance).unwrap_or_default();
                (if distance == Distance::Straight { "m" } else { "tiles" }).to_owned()
            }
            "harm" => (if self.pipeline()?.reads_source { "base damage" } else { "damage" }).to_owned(),
            "health" => {
                let health = self.health()?;
                self.attribute_name(health)
            }
            "speed" => {
                let speed = self.speed()?;
                self.attribute_name(speed)
            }
            _ => return Err(format!("a starter has no meaning for `${word}`")),
        })
    }

    pub fn attribute_name(&self, attribute: u32) -> String {
        escaped(self.names.written_name(NameKind::Attribute, attribute))
    }

    /// A free name for one of the skill's own assets.
    pub fn part(&self, kind: AssetKind, ending: &str) -> String {
        free_asset_name(self.project, kind, &format!("{}{ending}", self.stem))
    }

    /// Also declares the tags that it names and the project lacks.
    pub fn read(&mut self, kind: AssetKind, text: &str) -> Result<Asset, String> {
        let file = AssetFile::parse(&AssetFile::path_for("", "Starter", kind), kind, self.fill(text)?);
        let asset = file.asset().filter(|_| !file.is_broken());
        let asset = asset.ok_or_else(|| format!("the starter's {} cannot be read", kind.noun()))?;
        self.declare_tags(asset)?;
        Ok(asset.clone())
    }

    pub fn declare_tags(&mut self, asset: &Asset) -> Result<(), String> {
        for usage in usages_in("", asset) {
            if usage.kind == NameKind::Tag && self.names.find(NameKind::Tag, &usage.name).is_err() {
                declare(&self.names, self.project, NameKind::Tag, &usage.name, "")?;
                self.refresh();
            }
        }
        Ok(())
    }

    pub fn add(&mut self, name: &str, asset: Asset) -> Result<(), String> {
        create(self.project, self.folder, name, asset)
    }

    pub fn effect(&mut self, name: &str, text: &str) -> Result<(), String> {
        let effect = self.read(AssetKind::Effect, text)?;
        self.add(name, effect)
    }

    /// Writes one of the skill's own assets, and makes `$word` stand for its name.
    pub fn write(
        &mut self,
        word: &'static str,
        kind: AssetKind,
        ending: &str,
        text: &str,
    ) -> Result<(), String> {
        let name = self.part(kind, ending);
        self.set_name(word, &name);
        let asset = self.read(kind, text)?;
        self.add(&name, asset)
    }

    fn refresh(&mut self) {
        self.names = self.names.after_edit(self.project);
    }

    fn add_shared(&mut self, stem: &str, asset: Asset) -> Result<String, String> {
        let name = free_asset_name(self.project, asset.kind(), stem);
        create(self.project, SHARED_FOLDER, &name, asset)?;
        self.refresh();
        Ok(name)
    }

    /// A project that has none gets health, with armor, a shield and a way for damage through them.
    pub fn health(&mut self) -> Result<u32, String> {
        if let Some(health) = conventions::health(self.project, &self.names) {
            return Ok(health);
        }
        let names = &self.names;
        let mailbox = free_name("Damage", |name| !names.attributes_called(name).is_empty());
        self.set_name("mailbox", &mailbox);
        let mut vitals = self.read(AssetKind::Attributes, VITALS)?;
        if let Asset::Attributes(set) = &mut vitals {
            set.attributes.retain(|attribute| self.names.attributes_called(&attribute.name).is_empty());
        }
        self.add_shared("Vitals", vitals)?;
        self.add_pipeline(&format!("{AMOUNT} * 100 / (100 + target.Armor)"))?;
        conventions::health(self.project, &self.names)
            .ok_or("the project's Health cannot be changed".to_owned())
    }

    fn add_pipeline(&mut self, magnitude: &str) -> Result<(), String> {
        self.set("dealt", magnitude);
        let effect = self.read(AssetKind::Effect, DEAL_DAMAGE)?;
        self.add_shared("DealDamage", effect)?;
        let shows_hits = |file: &AssetFile| matches!(file.asset(), Some(Asset::Cue(cue)) if same_name(&cue.tag, "Cue.Hit"));
        if !self.project.files().any(|file| shows_hits(file)) {
            let cue = self.read(AssetKind::Cue, HIT_CUE)?;
            self.add_shared("Hit", cue)?;
        }
        Ok(())
    }

    /// A project that has no shared effect for damage gets one, which writes to its meta attribute if it has that.
    pub fn pipeline(&mut self) -> Result<Pipeline, String> {
        if let Some(known) = &self.pipeline {
            return Ok(known.clone());
        }
        let health = self.health()?;
        let mut all = pipelines(self.project, &self.names);
        if all.is_empty() {
            let mailbox = mailboxes(&self.names, health).pop();
            self.set("mailbox", self.attribute_name(mailbox.unwrap_or(health)));
            self.add_pipeline(&format!("{}{AMOUNT}", if mailbox.is_some() { "" } else { "-" }))?;
            all = pipelines(self.project, &self.names);
        }
        let is_preferred =
            |pipeline: &Pipeline| self.preferred.iter().any(|name| same_name(name, &pipeline.effect));
        self.pipeline = all.into_iter().min_by_key(|pipeline| !is_preferred(pipeline));
        self.pipeline.clone().ok_or("the project has no effect to deal damage through".to_owned())
    }

    /// Makes `$deal` stand for the step that deals the number `word` as damage.
    pub fn deal(&mut self, word: &str) -> Result<(), String> {
        let pipeline = self.pipeline()?;
        let amount = self.meaning(word)?;
        let given = match &pipeline.amount {
            Some(tag) => format!(r#"caller: {{"{}": "{amount}"}}"#, escaped(tag)),
            None => format!(r#"level: "{amount}""#),
        };
        self.set("deal", format!(r#"Apply(effect: "{}", {given})"#, escaped(&pipeline.effect)));
        Ok(())
    }

    /// What the hero starts with.
    pub fn full_health(&mut self) -> Result<f64, String> {
        let health = self.health()?;
        let mut values =
            hero::hero(self.project).into_iter().flat_map(|(_, template)| template.values.iter());
        let own = values.find(|(name, _)| self.names.find(NameKind::Attribute, name) == Ok(health));
        let full = own.map_or(self.names.attribute(health).definition.base, |(_, value)| *value);
        Ok(if full > 0.0 { full } else { USUAL_HEALTH })
    }

    /// Games with more health tend to have longer fights too, and a turn holds several actions.
    fn health_unit(&mut self) -> Result<f64, String> {
        let times = self.full_health()? / USUAL_HEALTH;
        let unit = if times < 1.0 { times } else { times.sqrt().round() };
        Ok(if self.counts_turns { unit / 2.0 } else { unit })
    }

    /// A project that has none gets one beside its health.
    pub fn speed(&mut self) -> Result<u32, String> {
        if let Some(speed) = conventions::speed(self.project, &self.names) {
            return Ok(speed);
        }
        let health = self.health()?;
        let path = self.names.declared(NameKind::Attribute)[health as usize].file.clone();
        if let Some(Asset::Attributes(mut set)) = self.project.asset(&path).cloned() {
            set.attributes.push(Attribute {
                name: "Speed".to_owned(),
                description: "How fast it walks, in units a second.".to_owned(),
                base: 5.0,
                min: Some(0.0.into()),
                ..Attribute::default()
            });
            change(self.project, &path, Asset::Attributes(set))?;
        }
        if let Some(mut settings) =
            self.project.settings().filter(|settings| settings.speed.is_none()).cloned()
        {
            settings.speed = Some(Formula::new("self.Speed"));
            change(self.project, SETTINGS_FILE, Asset::Settings(settings))?;
        }
        self.refresh();
        // Indices follow names, so that of the pipeline's attribute may have moved.
        self.pipeline = None;
        attribute_like("Speed", &self.names).ok_or("the project has no speed to change".to_owned())
    }

    /// Makes `$channel` stand for the field that puts a slow among the project's other slows.
    pub fn slows_channel(&mut self) -> Result<(), String> {
        let speed = self.speed()?;
        let channels = &self.names.attribute(speed).definition.channels;
        let slows = channels.iter().find(|channel| matches!(channel.keep, Keep::WorstPenalty | Keep::Lowest));
        let field = slows.map(|channel| format!(r#"channel: "{}""#, escaped(&channel.name)));
        self.set("channel", field.unwrap_or_default());
        Ok(())
    }

    /// Makes `$tags` stand for the nearest of this tag and its parents that the project has, so that its cleanses work.
    pub fn kind_tag(&mut self, tag: &str) {
        let mut lineage = std::iter::successors(Some(tag), |tag| Some(tag.rsplit_once('.')?.0));
        let known = lineage.find(|tag| tag.contains('.') && self.names.find(NameKind::Tag, tag).is_ok());
        self.set("tags", known.map(|tag| format!(r#""{tag}""#)).unwrap_or_default());
    }
}

pub fn free_asset_name(project: &Project, kind: AssetKind, stem: &str) -> String {
    free_name(stem, |name| project.files().any(|file| file.kind() == kind && same_name(file.name(), name)))
}

//! The sample's cookbook, as recipes that can be copied into any project.

mod cast;
mod clocks;
mod copy;
mod mapping;
mod pace;
mod settings;

use std::sync::{Arc, LazyLock};

use gasworks_schemas::assets::{Asset, AssetKind, Attribute, AttributeSet, Clock, NameKind};
use gasworks_schemas::names::{Names, fold, same_name};
use gasworks_schemas::references::usages_in;
use gasworks_schemas::{AssetFile, Project};

pub use copy::{Brought, Copied, Fate};
pub(super) use mapping::attribute_like;
pub(super) use mapping::cap;
pub use mapping::{Choice, Link, Mapping};
pub(super) use settings::attribute_for;

use crate::describe::words::capitalised;
use crate::starter::Sample;

/// Each group's folder in the cookbook, and its title.
pub const GROUPS: [(&str, &str); 8] = [
    ("defence", "Defence"),
    ("offence", "Offence"),
    ("control", "Control and support"),
    ("motion", "Motion and position"),
    ("projectiles", "Projectiles and chains"),
    ("spawns", "Zones and summons"),
    ("feel", "Feel"),
    ("kits", "Talents and items"),
];

const BASICS: &str = "cookbook/basics";

/// All that a recipe may assume of the sample's attributes. Each comes before those that it reads.
const PLAIN_ATTRIBUTES: &str = r#"(attributes: [
    (name: "Damage", description: "Add to this to hurt an actor.", meta: true,
        on_execute: [Modify(attribute: "Health", op: Add, magnitude: "-amount")]),
    (name: "Health", description: "What damage takes away.", base: 1000, min: 0, max: "self.MaxHealth"),
    (name: "MaxHealth", description: "The most health that the actor can have.", base: 1000, min: 1),
    (name: "Speed", description: "How fast the actor moves.", base: 600, min: 150, max: 1000),
    (name: "Team", description: "Tells friend from foe."),
    (name: "Mana", description: "Pays for spells.", base: 100, min: 0, max: "self.MaxMana"),
    (name: "MaxMana", description: "The most mana that the actor can have.", base: 100, min: 0),
    (name: "Stamina", description: "Pays for effort.", base: 100, min: 0, max: 100),
])"#;

/// One mechanic, with the scenario that proves it.
#[derive(Debug)]
pub struct Recipe {
    /// The title of its group.
    pub group: &'static str,
    /// Its folder in the sample.
    pub folder: String,
    pub title: String,
    pub text: String,
    /// Its own files, the main one first, and then the basics that they use.
    files: Vec<Arc<AssetFile>>,
    /// Its own attributes, and then the plain ones that it leads to.
    attributes: Vec<Ingredient>,
    /// The tags that it uses or declares, with what they mean. Each comes before those below it.
    tags: Vec<(String, String)>,
    context: Vec<String>,
    /// Those of the sample's settings that it names. Their rates read only its own attributes.
    clocks: Vec<Clock>,
    /// Whether anyone walks in its scenario, which takes the settings' `speed`.
    walks: bool,
}

/// An attribute that a recipe relies on.
#[derive(Debug)]
struct Ingredient {
    definition: Attribute,
    /// The place among the recipe's files of the set that declares it, unless it is a plain one.
    home: Option<usize>,
    /// Whether the recipe's files name it, and not just another attribute's definition.
    is_named: bool,
    /// The sample's sets that give it to an actor.
    sets: Vec<String>,
}

/// By group, and then by title.
pub fn all() -> &'static [Recipe] {
    static ALL: LazyLock<Vec<Recipe>> = LazyLock::new(|| {
        let sample = Sample::Arena.project();
        let names = Names::new(&sample);
        let in_group = |(folder, group): (&str, &'static str)| {
            let (prefix, sample, names) = (format!("cookbook/{folder}/"), &sample, &names);
            let scenarios = sample
                .files()
                .filter(move |file| file.kind() == AssetKind::Scenario && file.path().starts_with(&prefix));
            scenarios.filter_map(move |scenario| Recipe::read(sample, names, group, scenario))
        };
        GROUPS.into_iter().flat_map(in_group).collect()
    });
    &ALL
}

impl Recipe {
    fn read(sample: &Project, names: &Names, group: &'static str, scenario: &AssetFile) -> Option<Self> {
        let Asset::Scenario(played) = scenario.asset()? else { return None };
        let folder = scenario.folder();
        let mut files: Vec<_> = sample.files().filter(|file| file.folder() == folder).cloned().collect();
        files.sort_by_key(|file| std::cmp::Reverse(prominence(file)));
        let (mut used, mut next) = (Vec::new(), 0);
        while let Some(file) = files.get(next).cloned() {
            for usage in usages_in(file.path(), file.asset()?) {
                let Ok(index) = names.find(usage.kind, &usage.name) else { continue };
                let home = sample.file(&names.declared(usage.kind)[index as usize].file)?;
                if home.folder() == BASICS && !files.contains(home) {
                    files.push(Arc::clone(home));
                }
                used.push((usage.kind, index));
            }
            next += 1;
        }
        let walks = settings::has_walking(played);
        if walks {
            let read = settings::READ_BY_SPEED.into_iter();
            used.extend(read.filter_map(|(kind, name)| Some((kind, names.find(kind, name).ok()?))));
        }
        let wanted = |kind: NameKind| {
            let declared = (0..).zip(names.declared(kind));
            declared
                .filter(|(index, declared)| {
                    let is_own = files.iter().any(|file| file.path() == declared.file);
                    let is_listed = kind == NameKind::Tag && names.tag_nodes()[*index as usize].listed;
                    used.contains(&(kind, *index)) || (is_own && is_listed)
                })
                .map(|(index, declared)| (index as usize, declared.name.clone()))
                .collect::<Vec<_>>()
        };
        let mut clocks = sample.settings()?.clocks.clone();
        let named = wanted(NameKind::Clock);
        clocks.retain(|clock| named.iter().any(|(_, name)| *name == clock.name));
        let meaning = |(index, tag): (usize, String)| (tag, names.tag_nodes()[index].description.to_string());
        Some(Self {
            group,
            folder: folder.to_owned(),
            title: capitalised(&folder.rsplit('/').next()?.replace('-', " ")),
            text: played.description.clone(),
            attributes: ingredients(names, &files, &used),
            tags: wanted(NameKind::Tag).into_iter().map(meaning).collect(),
            context: wanted(NameKind::Context).into_iter().map(|(_, field)| field).collect(),
            clocks,
            walks,
            files,
        })
    }

    /// The files in its folder, the main one first.
    pub fn own_files(&self) -> impl Iterator<Item = &AssetFile> {
        self.files.iter().map(|file| &**file).filter(|file| file.folder() == self.folder)
    }

    /// Whether each word of the query is in its title, group, folder, text or the names of its files.
    pub fn matches(&self, query: &str) -> bool {
        let words = [&self.title, self.group, &self.folder, &self.text]
            .into_iter()
            .chain(self.own_files().map(AssetFile::name));
        let words = fold(&words.collect::<Vec<_>>().join(" "));
        fold(query).split_whitespace().all(|word| words.contains(word))
    }
}

/// A mechanic lives in what reacts, or else in its longest effect or ability.
fn prominence(file: &AssetFile) -> (u8, usize) {
    let rank = match file.asset() {
        Some(Asset::Effect(_)) if file.text().contains("reactions:") => 3,
        Some(Asset::Effect(_) | Asset::Ability(_)) => 2,
        Some(Asset::Scenario(_)) => 0,
        _ => 1,
    };
    (rank, file.text().len())
}

fn ingredients(names: &Names, files: &[Arc<AssetFile>], used: &[(NameKind, u32)]) -> Vec<Ingredient> {
    let declared_in = |file: &AssetFile| match file.asset() {
        Some(Asset::Attributes(set)) => set.attributes.clone(),
        _ => Vec::new(),
    };
    let own = files.iter().enumerate().flat_map(|(place, file)| {
        declared_in(file).into_iter().map(move |definition| (definition, Some(place)))
    });
    let plain = declared_in(&AssetFile::parse("", AssetKind::Attributes, PLAIN_ATTRIBUTES.to_owned()));
    let mut found: Vec<Ingredient> = Vec::new();
    for (definition, home) in own.chain(plain.into_iter().map(|definition| (definition, None))) {
        let Ok(index) = names.find(NameKind::Attribute, &definition.name) else { continue };
        let is_named = home.is_some() || used.contains(&(NameKind::Attribute, index));
        if is_named || found.iter().any(|earlier| earlier.reads(&definition.name)) {
            let sets = (0..).zip(names.declared(NameKind::Set));
            let sets = sets.filter(|(set, _)| names.members(*set).contains(&index));
            let sets = sets.map(|(_, set)| set.name.clone()).collect();
            found.push(Ingredient { definition, home, is_named, sets });
        }
    }
    found
}

impl Ingredient {
    fn reads(&self, attribute: &str) -> bool {
        let set = AttributeSet { attributes: vec![self.definition.clone()], ..AttributeSet::default() };
        let usages = usages_in("", &Asset::Attributes(set));
        usages.iter().any(|usage| usage.kind == NameKind::Attribute && same_name(&usage.name, attribute))
    }
}

//! Copies a recipe into a project, under names that suit it. Nothing of the project's is replaced.

use std::sync::Arc;

use gasworks_schemas::assets::{Asset, AssetKind, NameKind, Settings};
use gasworks_schemas::names::{Names, is_within, same_name};
use gasworks_schemas::rename::rename_each;
use gasworks_schemas::{AssetFile, Project, SETTINGS_FILE};

use super::cast::{Placed, recast};
use super::clocks;
use super::clocks::Fitted;
use super::{Link, Mapping, Recipe, pace, settings};
use crate::describe::words::free_name;
use crate::document::declare::declare;

/// Each recipe gets a folder in this one.
const TOP: &str = "recipes";
/// What recipes share is kept apart, so that deleting one leaves the others whole.
const SHARED: &str = "recipes/basics";
const SHARED_NAME: &str = "Basics";

/// A project with a recipe in it.
pub struct Copied {
    pub project: Project,
    pub links: Vec<Link>,
    /// The main asset comes first.
    pub files: Vec<Brought>,
    /// What it does to the project's clocks, in sentences.
    pub notes: Vec<String>,
}

/// A file that the recipe needs, by its path in the project.
#[derive(Clone, Debug, PartialEq)]
pub struct Brought {
    pub path: String,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    New,
    /// The project has the very same asset.
    Reused,
    /// A file of the project's gets more declarations.
    Extended,
}

impl Copied {
    pub fn main(&self) -> Option<&AssetFile> {
        self.assets().next()
    }

    pub fn scenario(&self) -> Option<&Arc<AssetFile>> {
        let mut files = self.files.iter().filter_map(|brought| self.project.file(&brought.path));
        files.find(|file| file.kind() == AssetKind::Scenario)
    }

    pub fn assets(&self) -> impl Iterator<Item = &AssetFile> {
        self.files.iter().filter_map(|brought| Some(&**self.project.file(&brought.path)?))
    }

    pub fn changes_anything(&self) -> bool {
        self.files.iter().any(|brought| brought.fate != Fate::Reused)
    }

    fn put(&mut self, file: AssetFile) {
        let fate = if self.project.file(file.path()).is_some() { Fate::Extended } else { Fate::New };
        self.files.push(Brought { path: file.path().to_owned(), fate });
        self.project.insert(file);
    }
}

impl Recipe {
    pub fn copy_into(&self, project: &Project, mapping: &Mapping) -> Result<Copied, String> {
        let names = Names::new(project);
        let links = mapping.links(self, &settings_of(project), &names)?;
        let speed =
            links.iter().find(|link| link.kind == NameKind::Attribute && link.from == settings::SPEED);
        let is_in_meters = speed
            .and_then(|link| link.existing)
            .is_some_and(|index| pace::is_in_meters(&names.attribute(index).definition));
        let in_units = |file: &Arc<AssetFile>| {
            let converted = if is_in_meters { pace::in_meters(file) } else { None };
            converted.map_or_else(|| Arc::clone(file), Arc::new)
        };
        let mut copier = Copier {
            files: self.files.iter().map(in_units).collect(),
            is_in_meters,
            recipe: self,
            project,
            names: &names,
            links: &links,
            clocks: clocks::fit(self, &links, &settings_of(project), &names),
            shared_set: shared_file(project, AssetKind::Attributes)?,
            new_names: self.files.iter().map(|file| file.name().to_owned()).collect(),
        };
        copier.settle_names();
        let mut copied =
            Copied { project: project.clone(), links: links.clone(), files: Vec::new(), notes: Vec::new() };
        copier.bring_files(&mut copied)?;
        copier.declare_shared(&mut copied)?;
        copier.extend_settings(&mut copied)?;
        Ok(copied)
    }
}

struct Copier<'a> {
    recipe: &'a Recipe,
    /// The recipe's, in the project's units.
    files: Vec<Arc<AssetFile>>,
    is_in_meters: bool,
    project: &'a Project,
    names: &'a Names,
    links: &'a [Link],
    clocks: Vec<Fitted>,
    /// Where created plain attributes go.
    shared_set: AssetFile,
    /// For each of the recipe's files.
    new_names: Vec<String>,
}

impl Copier<'_> {
    fn link(&self, kind: NameKind, name: &str) -> Option<&Link> {
        let name = if kind == NameKind::Attribute { name.rsplit('.').next()? } else { name };
        self.links.iter().find(|link| link.kind == kind && same_name(&link.from, name))
    }

    fn is_created(&self, kind: NameKind, name: &str) -> bool {
        self.link(kind, name).is_some_and(|link| link.existing.is_none())
    }

    fn respelled(&self, mut asset: Asset) -> Asset {
        rename_each(&mut asset, |kind, name| match kind {
            NameKind::Attribute | NameKind::Tag => Some(self.link(kind, name)?.to.clone()),
            NameKind::Set => None,
            NameKind::Clock => {
                Some(self.clocks.iter().find(|it| same_name(&it.from, name))?.clock.name.clone())
            }
            _ => {
                let is_it =
                    |file: &AssetFile| Some(file.kind()) == kind.asset_kind() && same_name(file.name(), name);
                Some(self.new_names[self.files.iter().position(|file| is_it(file))?].clone())
            }
        });
        asset
    }

    /// The sample's images are not copied.
    fn drop_missing_icons(&self, asset: &mut Asset) {
        let displays = match asset {
            Asset::Ability(ability) => vec![&mut ability.display],
            Asset::Effect(effect) => vec![&mut effect.display],
            Asset::Actor(template) => vec![&mut template.display],
            Asset::Attributes(set) => {
                set.attributes.iter_mut().map(|attribute| &mut attribute.display).collect()
            }
            _ => Vec::new(),
        };
        for display in displays {
            display
                .icon
                .take_if(|icon| self.project.images().is_some_and(|images| images.find(icon).is_err()));
        }
    }

    /// One of the recipe's files as the project needs it, unless it has all that the file declares.
    fn adapted(&self, place: usize) -> Option<Asset> {
        let mut asset = self.files[place].asset()?.clone();
        match &mut asset {
            Asset::Attributes(set) => {
                set.extends = None;
                set.attributes.retain(|attribute| self.is_created(NameKind::Attribute, &attribute.name));
                set.attributes.first()?;
            }
            Asset::Tags(list) => {
                list.tags.retain(|(tag, _)| self.is_created(NameKind::Tag, tag));
                list.tags.first()?;
            }
            _ => {}
        }
        let mut asset = self.respelled(asset);
        self.drop_missing_icons(&mut asset);
        let attributes = self.placed_attributes();
        match &mut asset {
            Asset::Scenario(scenario) => {
                for (_, actor) in scenario.actors.iter_mut() {
                    recast(&mut actor.sets, &mut actor.values, &attributes, self.names);
                }
            }
            Asset::Actor(template) => {
                recast(&mut template.sets, &mut template.values, &attributes, self.names)
            }
            _ => {}
        }
        Some(asset)
    }

    fn placed_attributes(&self) -> Vec<Placed<'_>> {
        let placed = self.recipe.attributes.iter().filter_map(|ingredient| {
            let link = self.link(NameKind::Attribute, &ingredient.definition.name)?;
            let set = match (link.existing, ingredient.home) {
                (Some(index), _) => self.names.name(NameKind::Set, self.names.attribute(index).set),
                (None, Some(place)) => &self.new_names[place],
                (None, None) => self.shared_set.name(),
            };
            let mut base = ingredient.definition.base;
            if self.is_in_meters && link.from == settings::SPEED {
                base /= pace::CENTIMETERS_IN_A_METER;
            }
            Some(Placed { ingredient, link, set, base })
        });
        placed.collect()
    }

    fn namesake(&self, place: usize) -> Option<&AssetFile> {
        named(self.project, self.files[place].kind(), &self.new_names[place])
    }

    fn clashes(&self, place: usize) -> bool {
        let (files, name) = (&self.files, &self.new_names[place]);
        let Some(asset) = self.adapted(place) else { return false };
        let is_sibling =
            |other: usize| files[other].kind() == asset.kind() && same_name(&self.new_names[other], name);
        // The sample's own scenario or template serves as it is, without pinned values.
        let is_original = |theirs: &AssetFile| {
            matches!(asset.kind(), AssetKind::Scenario | AssetKind::Actor)
                && theirs.asset() == files[place].asset()
                && theirs.asset() == files[place].asset().map(|own| self.respelled(own.clone())).as_ref()
        };
        (0..place).any(is_sibling)
            || match self.namesake(place) {
                Some(theirs) => {
                    theirs.is_broken() || !(theirs.asset() == Some(&asset) || is_original(theirs))
                }
                None => {
                    NameKind::of_asset(asset.kind()).is_some_and(|kind| self.names.find(kind, name).is_ok())
                }
            }
    }

    /// Moves each file on to a name that is free or holds its twin. That changes the files which use it, so they
    /// are looked at again.
    fn settle_names(&mut self) {
        let mut numbers = vec![1; self.new_names.len()];
        while let Some(place) = (0..numbers.len()).rfind(|place| self.clashes(*place)) {
            numbers[place] += 1;
            self.new_names[place] = format!("{}{}", self.files[place].name(), numbers[place]);
        }
    }

    fn bring_files(&self, copied: &mut Copied) -> Result<(), String> {
        let stem = format!("{TOP}/{}", self.recipe.folder.rsplit('/').next().unwrap_or_default());
        let own_folder =
            free_name(&stem, |folder| self.project.files().any(|file| same_name(file.folder(), folder)));
        for (place, file) in self.files.iter().enumerate() {
            let Some(asset) = self.adapted(place) else { continue };
            if let Some(twin) = self.namesake(place) {
                copied.files.push(Brought { path: twin.path().to_owned(), fate: Fate::Reused });
                continue;
            }
            let folder = if file.folder() == self.recipe.folder { &own_folder } else { SHARED };
            let path = AssetFile::path_for(
                &self.project.folder_as_spelled(folder),
                &self.new_names[place],
                file.kind(),
            );
            copied.put(file.moved(&path).edited(asset).map_err(|error| error.to_string())?);
        }
        Ok(())
    }

    /// Declares what the recipe takes from the rest of the sample, and the project lacks.
    fn declare_shared(&self, copied: &mut Copied) -> Result<(), String> {
        let mut plain = Asset::blank(AssetKind::Attributes);
        if let Asset::Attributes(set) = &mut plain {
            let shared = self.recipe.attributes.iter().filter(|ingredient| ingredient.home.is_none());
            set.attributes.extend(shared.map(|ingredient| ingredient.definition.clone()));
            set.attributes.retain(|attribute| self.is_created(NameKind::Attribute, &attribute.name));
        }
        self.drop_missing_icons(&mut plain);
        let mut set = self.shared_set.asset().cloned();
        if let (Some(Asset::Attributes(set)), Asset::Attributes(plain)) = (&mut set, self.respelled(plain)) {
            set.attributes.extend(plain.attributes);
        }

        let shared_list = shared_file(&copied.project, AssetKind::Tags)?;
        let mut list = shared_list.asset().cloned();
        if let Some(Asset::Tags(list)) = &mut list {
            let so_far = Names::new(&copied.project);
            for (tag, meaning) in &self.recipe.tags {
                let Some(link) = self.link(NameKind::Tag, tag).filter(|link| link.existing.is_none()) else {
                    continue;
                };
                let own = so_far.find_declared(NameKind::Tag, &link.to);
                if own.is_none_or(|index| !so_far.tag_nodes()[index as usize].listed) {
                    let place = list
                        .tags
                        .iter()
                        .position(|(other, _)| is_within(other, &link.to) || *other > link.to);
                    let place = place.unwrap_or(list.tags.len());
                    list.tags.insert(place, (link.to.clone(), meaning.clone()));
                }
            }
        }

        for (file, asset) in [(&self.shared_set, set), (&shared_list, list)] {
            if let Some(asset) = asset.filter(|asset| file.asset() != Some(asset)) {
                copied.put(file.edited(asset).map_err(|error| error.to_string())?);
            }
        }
        Ok(())
    }

    fn extend_settings(&self, copied: &mut Copied) -> Result<(), String> {
        for field in
            self.recipe.context.iter().filter(|field| self.names.find(NameKind::Context, field).is_err())
        {
            declare(&Names::default(), &mut copied.project, NameKind::Context, field, "")?;
        }
        let before = settings_of(&copied.project);
        let mut after = before.clone();
        settings::complete(&mut after, self.recipe, self.links, self.names);
        copied.notes = clocks::declare(&mut after, &self.clocks);
        if after != before {
            let file = copied.project.file(SETTINGS_FILE).filter(|file| !file.is_broken());
            let file = file.ok_or_else(|| {
                format!("this recipe adds to {SETTINGS_FILE}, which cannot be read; mend that first")
            })?;
            let edited = file.edited(Asset::Settings(after)).map_err(|error| error.to_string())?;
            copied.project.insert(edited);
        }
        if copied.project.file(SETTINGS_FILE) != self.project.file(SETTINGS_FILE) {
            copied.files.push(Brought { path: SETTINGS_FILE.to_owned(), fate: Fate::Extended });
        }
        Ok(())
    }
}

fn settings_of(project: &Project) -> Settings {
    project.settings().cloned().unwrap_or_default()
}

fn named<'a>(project: &'a Project, kind: AssetKind, name: &str) -> Option<&'a AssetFile> {
    project.files().map(|file| &**file).find(|file| file.kind() == kind && same_name(file.name(), name))
}

/// The set or tag list that earlier recipes share, or a blank one that is not yet in the project.
fn shared_file(project: &Project, kind: AssetKind) -> Result<AssetFile, String> {
    let is_shared =
        |file: &AssetFile| file.kind() == kind && same_name(file.folder(), SHARED) && !file.is_broken();
    if let Some(file) = project.files().find(|file| is_shared(file)) {
        return Ok(file.moved(file.path()));
    }
    let name = free_name(SHARED_NAME, |name| named(project, kind, name).is_some());
    let path = AssetFile::path_for(&project.folder_as_spelled(SHARED), &name, kind);
    AssetFile::new(&path, Asset::blank(kind)).map_err(|error| error.to_string())
}

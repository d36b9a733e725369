use super::belongings;
use super::files::{change, create, file, free_path, movable, relocate, unreadable};
use std::sync::Arc;

use gasworks_schemas::assets::{Asset, NameKind};
use gasworks_schemas::names::{Names, same_name};
use gasworks_schemas::rename::{PinList, rename, rename_channel, rename_param, rename_pin, rename_section};
use gasworks_schemas::{AssetFile, Project};

use super::declare;
use super::graph::parameters::{Number, make_parameter};
use super::recipes::{Mapping, Recipe};
use super::skills::{Mechanic, Setup, Template, hero, on_hit};

/// A change to a project.
#[derive(Clone, Debug)]
pub enum Edit {
    Change {
        path: String,
        asset: Box<Asset>,
    },
    /// A file's whole text, as typed to repair it.
    Retype {
        path: String,
        text: String,
    },
    /// Rewrites a file in canonical form.
    Format {
        path: String,
    },
    Create {
        folder: String,
        name: String,
        asset: Box<Asset>,
    },
    /// With whatever else its template needs.
    CreateAbility {
        folder: String,
        name: String,
        template: Template,
        setup: Setup,
    },
    /// The effect of this name, with its parts.
    CreateMechanic {
        folder: String,
        name: String,
        mechanic: Mechanic,
    },
    /// `ability` is a path.
    OnHit {
        ability: String,
        change: on_hit::Change,
    },
    /// Gives the ability of this name to the hero.
    Give {
        ability: String,
    },
    /// With its scenario, and whatever the project lacks.
    AddRecipe {
        recipe: &'static Recipe,
        mapping: Mapping,
    },
    /// The files that importing the file of this name gives.
    Import {
        name: String,
        files: Vec<Arc<AssetFile>>,
    },
    Duplicate {
        path: String,
        name: String,
    },
    /// `ability` is a path.
    MakeParameter {
        ability: String,
        number: Box<Number>,
    },
    Move {
        path: String,
        folder: String,
    },
    Delete {
        path: String,
    },
    /// Renames any asset, with its uses.
    RenameFile {
        path: String,
        name: String,
        redirect: bool,
    },
    /// An ability whose shown name is its own, with spaces, takes the one that goes with `name`.
    Retitle {
        path: String,
        name: String,
    },
    Rename {
        kind: NameKind,
        old: String,
        new: String,
        redirect: bool,
    },
    RenameChannel {
        attribute: String,
        old: String,
        new: String,
    },
    /// A pin or an exit of a sub-graph or a host task.
    RenamePin {
        kind: NameKind,
        owner: String,
        list: PinList,
        old: String,
        new: String,
    },
    RenameParam {
        ability: String,
        old: String,
        new: String,
    },
    RenameSection {
        montage: String,
        old: String,
        new: String,
    },
    /// Makes a name exist with the least that it needs. `home` is the preferred file, or the folder for a new one.
    Declare {
        kind: NameKind,
        name: String,
        home: String,
    },
    DescribeTag {
        tag: String,
        description: String,
    },
    /// With all below it.
    DeleteTag {
        tag: String,
    },
    Group {
        label: String,
        edits: Vec<Edit>,
    },
}

impl Edit {
    pub fn change(path: &str, asset: Asset) -> Self {
        Self::Change { path: path.to_owned(), asset: asset.into() }
    }

    /// Whether it goes through every file, to update the uses of a name.
    pub fn is_rename(&self) -> bool {
        match self {
            Self::Group { edits, .. } => edits.iter().any(Self::is_rename),
            edit => matches!(
                edit,
                Self::RenameFile { .. }
                    | Self::Rename { .. }
                    | Self::RenameChannel { .. }
                    | Self::RenamePin { .. }
                    | Self::RenameParam { .. }
                    | Self::RenameSection { .. }
            ),
        }
    }

    /// As the Undo menu item shows it.
    pub fn label(&self) -> String {
        let name = |path: &str| {
            path.rsplit('/').next().unwrap_or(path).rsplitn(3, '.').last().unwrap_or(path).to_owned()
        };
        match self {
            Self::Change { path, .. } | Self::Retype { path, .. } => format!("Edit {}", name(path)),
            Self::Format { path } => format!("Format {}", name(path)),
            Self::Create { name, .. }
            | Self::CreateAbility { name, .. }
            | Self::CreateMechanic { name, .. }
            | Self::Declare { name, .. } => {
                format!("Create {name}")
            }
            Self::OnHit { ability, change } => match change {
                on_hit::Change::Add(mechanic) => format!("Add {} to {}", mechanic.title(), name(ability)),
                on_hit::Change::Remove(effect) => format!("Remove {effect} from {}", name(ability)),
                on_hit::Change::Reset(_) => format!("Change when {} resets", name(ability)),
            },
            Self::Give { ability } => format!("Give {ability} to the hero"),
            Self::AddRecipe { recipe, .. } => format!("Add {}", recipe.title),
            Self::Import { name, .. } => format!("Import {name}"),
            Self::Duplicate { path, .. } => format!("Duplicate {}", name(path)),
            Self::MakeParameter { number, .. } => format!("Make a parameter of {}", number.text()),
            Self::Move { path, .. } => format!("Move {}", name(path)),
            Self::Delete { path } => format!("Delete {}", name(path)),
            Self::RenameFile { path, .. } | Self::Retitle { path, .. } => format!("Rename {}", name(path)),
            Self::Rename { old, .. }
            | Self::RenamePin { old, .. }
            | Self::RenameParam { old, .. }
            | Self::RenameSection { old, .. }
            | Self::RenameChannel { old, .. } => format!("Rename {old}"),
            Self::DescribeTag { tag, .. } => format!("Describe {tag}"),
            Self::DeleteTag { tag } => format!("Delete {tag}"),
            Self::Group { label, .. } => label.clone(),
        }
    }

    /// On an error, `project` may be half changed, so work on a clone.
    pub fn apply(self, project: &mut Project) -> Result<(), String> {
        self.apply_knowing(&Names::default(), project)
    }

    /// `known` are the names of any version of the project. The nearer it is, the less has to be worked out.
    pub(super) fn apply_knowing(self, known: &Names, project: &mut Project) -> Result<(), String> {
        match self {
            Self::Change { path, asset } => change(project, &path, *asset)?,
            Self::Retype { path, text } => project.insert(movable(project, &path, true)?.retyped(text)),
            Self::Format { path } => {
                let own = file(project, &path)?;
                let asset = own.asset().filter(|_| !own.is_broken()).ok_or_else(|| unreadable(&path))?;
                project.insert(own.edited(asset.clone()).map_err(|refusal| refusal.to_string())?)
            }
            Self::Create { folder, name, asset } => create(project, &folder, &name, *asset)?,
            Self::CreateAbility { folder, name, template, setup } => {
                template.create(known, project, &folder, &name, &setup)?
            }
            Self::CreateMechanic { folder, name, mechanic } => {
                mechanic.create(known, project, &folder, &name)?
            }
            Self::OnHit { ability, change } => on_hit::edit(known, project, &ability, &change)?,
            Self::Give { ability } => hero::give(known, project, &ability)?,
            Self::AddRecipe { recipe, mapping } => *project = recipe.copy_into(project, &mapping)?.project,
            Self::Import { files, .. } => files.into_iter().for_each(|file| project.insert(file)),
            Self::Duplicate { path, name } => {
                let original = movable(project, &path, false)?;
                project.insert(original.copied(&free_path(
                    project,
                    original.folder(),
                    &name,
                    original.kind(),
                )?));
            }
            Self::MakeParameter { ability, number } => {
                make_parameter(&known.after_edit(project), project, &ability, &number)?
            }
            Self::Move { path, folder } => relocate(project, &path, Some(&folder), None)?,
            Self::Delete { path } => project.remove(movable(project, &path, false)?.path()),
            Self::RenameFile { path, name, redirect } => {
                let file = movable(project, &path, false)?;
                let has_twin = project.files().any(|other| {
                    other.path() != path
                        && other.kind() == file.kind()
                        && same_name(other.name(), file.name())
                });
                match NameKind::of_asset(file.kind()).filter(|_| !has_twin) {
                    Some(kind) => Self::Rename { kind, old: file.name().to_owned(), new: name, redirect }
                        .apply(project)?,
                    None => relocate(project, &path, None, Some(&name))?,
                }
            }
            Self::Retitle { path, name } => belongings::retitle(project, &path, &name)?,
            Self::Rename { kind, old, new, redirect } => {
                *project = rename(project, kind, &old, &new, redirect).map_err(|why| why.to_string())?
            }
            Self::RenameChannel { attribute, old, new } => {
                *project = rename_channel(project, &attribute, &old, &new).map_err(|why| why.to_string())?
            }
            Self::RenamePin { kind, owner, list, old, new } => {
                *project =
                    rename_pin(project, kind, &owner, list, &old, &new).map_err(|why| why.to_string())?
            }
            Self::RenameParam { ability, old, new } => {
                *project = rename_param(project, &ability, &old, &new).map_err(|why| why.to_string())?
            }
            Self::RenameSection { montage, old, new } => {
                *project = rename_section(project, &montage, &old, &new).map_err(|why| why.to_string())?
            }
            Self::Declare { kind, name, home } => declare::declare(known, project, kind, &name, &home)?,
            Self::DescribeTag { tag, description } => {
                declare::describe_tag(known, project, &tag, &description)?
            }
            Self::DeleteTag { tag } => declare::delete_tag(known, project, &tag)?,
            Self::Group { edits, .. } => {
                edits.into_iter().try_for_each(|edit| edit.apply_knowing(known, project))?
            }
        }
        Ok(())
    }
}

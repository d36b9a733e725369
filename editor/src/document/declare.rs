//! Edits that find the right file by themselves: declaring what a picker did not find, and the tag tree's.

use crate::describe::words::free_name;
use gasworks_schemas::assets::{Asset, AssetKind, Attribute, Clock, CustomFunction, HostTask, NameKind};
use gasworks_schemas::formula::{Mentioned, Place, Scope};
use gasworks_schemas::names::{Names, fold, insert_in_order, is_within, name_problem, same_name};
use gasworks_schemas::{AssetFile, Project, SETTINGS_FILE};

use super::files::{change, create};

fn amend(project: &mut Project, path: &str, amendment: impl FnOnce(&mut Asset)) -> Result<(), String> {
    let mut asset =
        project.asset(path).cloned().ok_or_else(|| format!("{path} cannot be read; fix it first"))?;
    amendment(&mut asset);
    change(project, path, asset)
}

/// `preferred` if it is of this kind, or else the project's first such file, which is made if there is none.
fn file_for(
    project: &mut Project,
    kind: AssetKind,
    preferred: &str,
    new_name: &str,
) -> Result<String, String> {
    let candidates = project.file(preferred).into_iter().chain(project.files());
    if let Some(file) = candidates.into_iter().find(|file| file.kind() == kind) {
        return Ok(file.path().to_owned());
    }
    create(project, "", new_name, Asset::blank(kind))?;
    Ok(AssetFile::path_for("", new_name, kind))
}

/// The list that declares the tag's nearest ancestor, so that a family stays together.
fn family_list<'a>(names: &'a Names, tag: &str) -> Option<&'a str> {
    let ancestor =
        tag.rmatch_indices('.').find_map(|(dot, _)| names.find_declared(NameKind::Tag, &tag[..dot]))?;
    Some(&names.declared(NameKind::Tag)[ancestor as usize].file)
}

fn is_in_a_rate(project: &Project, attribute: &str) -> bool {
    let clocks = project.settings().into_iter().flat_map(|settings| &settings.clocks);
    let scope = Scope::new(Place::Attribute);
    let mut mentions = clocks.filter_map(|clock| clock.rate.as_ref()).flat_map(|rate| rate.mentions(&scope));
    mentions.any(|it| it.what == Mentioned::Project(NameKind::Attribute) && same_name(&it.name, attribute))
}

pub(super) fn declare(
    known: &Names,
    project: &mut Project,
    kind: NameKind,
    name: &str,
    home: &str,
) -> Result<(), String> {
    let names = known.after_edit(project);
    name_problem(Some(kind), name).map_or(Ok(()), Err)?;
    if names.find_declared(kind, name).is_some() {
        return Err(format!("there is a {} `{name}` already", kind.noun()));
    }
    if let Some(asset_kind) = kind.asset_kind() {
        let folder = project.file(home).map_or("", |file| file.folder()).to_owned();
        return create(project, &folder, name, Asset::blank(asset_kind));
    }
    let is_list = project.file(home).is_some_and(|file| file.kind() == AssetKind::Tags);
    let path = match kind {
        NameKind::Tag => file_for(
            project,
            AssetKind::Tags,
            family_list(&names, name).filter(|_| !is_list).unwrap_or(home),
            "Core",
        )?,
        NameKind::Attribute => file_for(project, AssetKind::Attributes, home, "Vitals")?,
        _ => SETTINGS_FILE.to_owned(),
    };
    // At 0, an attribute that a clock's rate reads would freeze every actor.
    let base = if kind == NameKind::Attribute && is_in_a_rate(project, name) { 1.0 } else { 0.0 };
    amend(project, &path, |asset| match asset {
        Asset::Tags(list) => {
            insert_in_order(&mut list.tags, [(name.to_owned(), String::new())], |(tag, _)| fold(tag));
        }
        Asset::Attributes(set) => {
            let attribute = set.attributes.push_mut(Attribute::default());
            (attribute.name, attribute.base) = (name.to_owned(), base);
        }
        Asset::Settings(settings) if kind == NameKind::Context => {
            insert_in_order(&mut settings.context, [name.to_owned()], |field| fold(field));
        }
        Asset::Settings(settings) if kind == NameKind::Task => {
            let task = HostTask { name: name.to_owned(), ..HostTask::default() };
            insert_in_order(&mut settings.tasks, [task], |task| fold(&task.name));
        }
        Asset::Settings(settings) if kind == NameKind::Clock => {
            let clock = Clock { name: name.to_owned(), ..Clock::default() };
            insert_in_order(&mut settings.clocks, [clock], |clock| fold(&clock.name));
        }
        Asset::Settings(settings) => {
            let function = CustomFunction { name: name.to_owned(), ..CustomFunction::default() };
            insert_in_order(&mut settings.functions, [function], |function| fold(&function.name));
        }
        _ => {}
    })
}

pub(super) fn describe_tag(
    known: &Names,
    project: &mut Project,
    tag: &str,
    description: &str,
) -> Result<(), String> {
    let names = known.after_edit(project);
    let index = names.find(NameKind::Tag, tag).map_err(|unknown| unknown.message())?;
    amend(project, &names.declared(NameKind::Tag)[index as usize].file, |asset| {
        let Asset::Tags(list) = asset else { return };
        // A parent that was only implied is listed right before its first child.
        if !list.tags.iter().any(|(name, _)| same_name(name, tag)) {
            let place = list.tags.iter().position(|(name, _)| is_within(name, tag)).unwrap_or(0);
            list.tags.insert(place, (tag.to_owned(), String::new()));
        }
        list.tags
            .iter_mut()
            .filter(|(name, _)| same_name(name, tag))
            .for_each(|(_, old)| description.clone_into(old));
    })
}

pub(super) fn delete_tag(known: &Names, project: &mut Project, tag: &str) -> Result<(), String> {
    let names = known.after_edit(project);
    let index = names.find(NameKind::Tag, tag).map_err(|unknown| unknown.message())?;
    let declares_it = |file: &AssetFile| matches!(file.asset(), Some(Asset::Tags(list)) if list.tags.iter().any(|(name, _)| is_within(name, tag)));
    for file in project.clone().files().filter(|file| declares_it(file)) {
        amend(project, file.path(), |asset| {
            if let Asset::Tags(list) = asset {
                list.tags.retain(|(name, _)| !is_within(name, tag));
            }
        })?;
    }
    // Deleting a tag must not take its parent along, as it would if that was only implied.
    match tag
        .rsplit_once('.')
        .filter(|(parent, _)| known.after_edit(project).find_declared(NameKind::Tag, parent).is_none())
    {
        Some((parent, _)) => declare(
            known,
            project,
            NameKind::Tag,
            parent,
            &names.declared(NameKind::Tag)[index as usize].file,
        ),
        None => Ok(()),
    }
}

/// A new tag in `family` that is named after an asset, whose name may hold what a tag's cannot.
pub fn free_tag(names: &Names, family: &str, asset: &str) -> String {
    let word: String = asset.chars().filter(|c| c.is_alphanumeric() || *c == '_').collect();
    let tag = Some(format!("{family}.{word}")).filter(|tag| name_problem(Some(NameKind::Tag), tag).is_none());
    free_name(&tag.unwrap_or_else(|| format!("{family}.Unnamed")), |tag| {
        names.find(NameKind::Tag, tag).is_ok()
    })
}

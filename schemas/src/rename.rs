//! Renames a thing and every use of it.

use crate::assets::{Asset, NameKind, Redirect};
use crate::formula::Mentioned;
use crate::names::{Names, fold, is_within, name_problem, same_name};
use crate::path::FieldPath;
use crate::references::{Role, Site, Visitor, usages, walk};
use crate::{AssetFile, Formula, Project, SETTINGS_FILE};

/// Why a rename was refused, with what to do instead.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Refused(String);

impl From<crate::store::TooDeep> for Refused {
    fn from(error: crate::store::TooDeep) -> Self {
        Self(error.to_string())
    }
}

/// Gives the new spelling of a name where it stands, if it changes.
type Respell<'a> = dyn Fn(&Site, &Mentioned, Role, &str) -> Option<String> + 'a;

struct Respeller<'a>(&'a Respell<'a>);

impl Visitor for Respeller<'_> {
    fn name(&mut self, site: &Site, what: &Mentioned, role: Role, name: &mut String) {
        if let Some(new) = self.0(site, what, role, name) {
            *name = new;
        }
    }

    fn formula(&mut self, site: &Site, formula: &mut Formula) {
        formula.rename(&site.scope, |mention| self.0(site, &mention.what, Role::Use, &mention.name));
    }
}

/// Renames a scenario's actor, a `Let` or a parameter, in the part of an asset below `within`.
pub fn rename_local(asset: &mut Asset, within: &FieldPath, old: &str, new: &str) {
    let respell = |site: &Site, what: &Mentioned, _: Role, name: &str| {
        (*what == Mentioned::Local && site.path.starts_with(within) && same_name(name, old))
            .then(|| new.to_owned())
    };
    walk(asset, &mut Respeller(&respell));
}

/// The project with one of an attribute's channels renamed.
pub fn rename_channel(project: &Project, attribute: &str, old: &str, new: &str) -> Result<Project, Refused> {
    let names = &Names::new(project);
    let index = find(names, NameKind::Attribute, attribute)?;
    let channel =
        names.channel(index, old).map_err(|(message, hint)| Refused(format!("{message}; {hint}")))?;
    if channel == 0 {
        return Err(Refused("the Default channel keeps its name".to_owned()));
    }
    available(NameKind::Attribute, new, names.channel(index, new).is_ok_and(|other| other != channel))?;
    let home = &names.declared(NameKind::Attribute)[index as usize].file;
    respell_all(project, old, |file, what, role, name| {
        let Mentioned::Channel(of) = what else { return None };
        let is_ours = match role {
            Role::Declaration => file == home && *of == names.attribute(index).definition.name,
            _ => names.find(NameKind::Attribute, of) == Ok(index),
        };
        (is_ours && same_name(name, old)).then(|| new.to_owned())
    })
}

/// The project with `old` called `new` everywhere. With `redirect`, the old name keeps working.
pub fn rename(
    project: &Project,
    kind: NameKind,
    old: &str,
    new: &str,
    redirect: bool,
) -> Result<Project, Refused> {
    let names = &Names::new(project);
    let index = find(names, kind, old)?;
    let old = names.name(kind, index);
    let (mut renamed, new) = match kind {
        NameKind::Tag => (rename_tag(project, names, index, new)?, new.to_owned()),
        NameKind::Attribute => rename_attribute(project, names, index, new)?,
        _ => (rename_plain(project, names, kind, index, new)?, new.to_owned()),
    };
    match renamed.settings().cloned() {
        Some(mut settings) => {
            let reborn = Names::new(&renamed);
            let is_undone = |from: &str| {
                reborn.find_declared(kind, from).is_some() && names.find_declared(kind, from).is_none()
            };
            settings.redirects.retain(|redirect| !(redirect.kind == kind && is_undone(&redirect.from)));
            settings
                .redirects
                .extend((redirect && !same_name(old, &new)).then(|| Redirect::new(kind, old, &new)));
            replace(&mut renamed, SETTINGS_FILE, Asset::Settings(settings))?;
        }
        None if redirect => return Err(unreadable(SETTINGS_FILE)),
        None => {}
    }
    Ok(renamed)
}

fn find(names: &Names, kind: NameKind, name: &str) -> Result<u32, Refused> {
    names
        .find(kind, name)
        .map_err(|unknown| Refused(format!("{}; {}", unknown.message(), unknown.hint(names))))
}

fn available(kind: NameKind, name: &str, taken: bool) -> Result<(), Refused> {
    let problem = name_problem(Some(kind), name);
    problem
        .or_else(|| taken.then(|| format!("the name `{name}` is taken; choose another")))
        .map_or(Ok(()), |why| Err(Refused(why)))
}

fn unreadable(path: &str) -> Refused {
    Refused(format!("{path} cannot be read whole, so it cannot be updated; fix it first"))
}

fn replace(project: &mut Project, path: &str, asset: Asset) -> Result<(), Refused> {
    match project.file(path).filter(|file| file.asset() != Some(&asset)) {
        Some(file) if file.is_broken() => return Err(unreadable(path)),
        Some(file) => project.insert(file.edited(asset)?),
        None => {}
    }
    Ok(())
}

/// Rewrites the files in which a name changes, and no others.
fn respell_all(
    project: &Project,
    old: &str,
    respell: impl Fn(&str, &Mentioned, Role, &str) -> Option<String>,
) -> Result<Project, Refused> {
    let mut renamed = project.clone();
    for file in project.files() {
        if file.is_broken() && (file.text().is_empty() || fold(file.text()).contains(&fold(old))) {
            return Err(unreadable(file.path()));
        }
        let Some(mut asset) = file.asset().cloned() else { continue };
        walk(&mut asset, &mut Respeller(&|_, what, role, name| respell(file.path(), what, role, name)));
        replace(&mut renamed, file.path(), asset)?;
    }
    Ok(renamed)
}

fn rename_plain(
    project: &Project,
    names: &Names,
    kind: NameKind,
    index: u32,
    new: &str,
) -> Result<Project, Refused> {
    available(kind, new, names.find_declared(kind, new).is_some_and(|other| other != index))?;
    let is_ours = |name: &str| names.find(kind, name) == Ok(index);
    let mut renamed = respell_all(project, names.name(kind, index), |_, what, _, name| match what {
        Mentioned::Project(found) if *found == kind => is_ours(name).then(|| new.to_owned()),
        Mentioned::Project(NameKind::Attribute) if kind == NameKind::Set => {
            name.rsplit_once('.').filter(|(set, _)| is_ours(set)).map(|(_, short)| format!("{new}.{short}"))
        }
        _ => None,
    })?;
    let path = &names.declared(kind)[index as usize].file;
    if let (Some(asset_kind), Some(file)) = (kind.asset_kind(), renamed.file(path).cloned()) {
        if file.text().is_empty() {
            return Err(unreadable(path));
        }
        renamed.remove(path);
        renamed.insert(file.moved(&AssetFile::path_for(file.folder(), new, asset_kind)));
    }
    Ok(renamed)
}

fn rename_tag(project: &Project, names: &Names, index: u32, new: &str) -> Result<Project, Refused> {
    const TAG: NameKind = NameKind::Tag;
    available(TAG, new, names.find_declared(TAG, new).is_some_and(|other| other != index))?;
    let old = names.name(TAG, index);
    let mut renamed = respell_all(project, old, |_, what, _, name| {
        let is_declared = names.find_declared(TAG, name).is_some();
        let name = if is_declared {
            name
        } else {
            names.find(TAG, name).map_or(name, |index| names.name(TAG, index))
        };
        let below = name.split('.').skip(old.split('.').count());
        (*what == Mentioned::Project(TAG) && is_within(name, old))
            .then(|| [new].into_iter().chain(below).collect::<Vec<_>>().join("."))
    })?;
    // A parent that only this tag declared must stay for as long as something uses it.
    let (after, home) = (Names::new(&renamed), &names.declared(TAG)[index as usize].file);
    let lost = usages(&renamed).filter(|usage| {
        usage.kind == TAG && is_within(old, &usage.name) && after.find(TAG, &usage.name).is_err()
    });
    if let (Some(parent), Some(Asset::Tags(list))) =
        (lost.max_by_key(|usage| usage.name.len()), renamed.asset(home))
    {
        let mut list = list.clone();
        list.tags.push((parent.name, String::new()));
        replace(&mut renamed, home, Asset::Tags(list))?;
    }
    Ok(renamed)
}

/// Also gives the attribute's new full name.
fn rename_attribute(
    project: &Project,
    names: &Names,
    index: u32,
    new: &str,
) -> Result<(Project, String), Refused> {
    const ATTRIBUTE: NameKind = NameKind::Attribute;
    let entry = names.attribute(index);
    let set_of = |index: u32| names.name(NameKind::Set, names.attribute(index).set);
    let new =
        new.rsplit_once('.').filter(|(set, _)| same_name(set, set_of(index))).map_or(new, |(_, short)| short);
    let namesakes: Vec<u32> =
        names.attributes_called(new).iter().copied().filter(|other| *other != index).collect();
    let share_a_set = |other: &u32| {
        names.members(entry.set).contains(other)
            || names.members(names.attribute(*other).set).contains(&index)
    };
    available(ATTRIBUTE, new, namesakes.iter().any(share_a_set))?;
    let home = &names.declared(ATTRIBUTE)[index as usize].file;
    let renamed = respell_all(project, &entry.definition.name, |file, what, role, name| {
        if *what != Mentioned::Project(ATTRIBUTE) {
            return None;
        }
        if role == Role::Declaration {
            return (file == home && name == entry.definition.name).then(|| new.to_owned());
        }
        // Once two sets share the name, every use of either has to say which.
        match (names.find(ATTRIBUTE, name).ok()?, name.rsplit_once('.')) {
            (found, Some((set, _))) if found == index => Some(format!("{set}.{new}")),
            (found, None) if found == index && namesakes.is_empty() => Some(new.to_owned()),
            (found, None) if found == index => Some(format!("{}.{new}", set_of(found))),
            (found, None) if namesakes.contains(&found) => Some(names.name(ATTRIBUTE, found).to_owned()),
            _ => None,
        }
    })?;
    Ok((renamed, format!("{}.{new}", set_of(index))))
}

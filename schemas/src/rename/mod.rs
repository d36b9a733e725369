//! Renames a thing and every use of it.

mod graphs;
mod params;
mod respell;

pub use graphs::{PinList, rename_pin, rename_section, step_names};
pub use params::rename_param;

use crate::assets::{Asset, BUILT_IN_CLOCKS, NameKind, Redirect};
use crate::formula::Mentioned;
use crate::names::{Names, fold, insert_in_order, insert_redirects, is_within, name_problem, same_name};
use crate::path::FieldPath;
use crate::references::{Role, Site, usages};
use crate::{AssetFile, Project, SETTINGS_FILE};
use respell::{replace, respell_all, respell_in, unreadable};

/// Why a rename was refused, with what to do instead.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Refused(String);

impl From<crate::store::Unwritable> for Refused {
    fn from(error: crate::store::Unwritable) -> Self {
        Self(error.to_string())
    }
}

/// Renames a scenario's actor, a `Let`, a parameter or a graph's variable, in the part of an asset below `within`.
/// With the path of a `Formula` node, it renames that node's input, with its wire.
pub fn rename_local(asset: &mut Asset, within: &FieldPath, old: &str, new: &str) {
    let hidden = graphs::settle_formula_inputs(asset, within, old, new);
    let respell = |site: &Site, what: &Mentioned, _: Role, name: &str| {
        let is_ours =
            || site.path.starts_with(within) && !hidden.iter().any(|node| site.path.starts_with(node));
        (*what == Mentioned::Local && same_name(name, old) && is_ours()).then(|| new.to_owned())
    };
    respell_in(asset, &[], &respell);
}

/// Renames any of a project's names in one asset, all at once, so that two can even swap.
pub fn rename_each(asset: &mut Asset, new_name: impl Fn(NameKind, &str) -> Option<String>) {
    respell_in(asset, &[], &|_, what, _, name| match what {
        Mentioned::Project(kind) => new_name(*kind, name),
        _ => None,
    });
}

/// The project with one of an attribute's channels renamed.
pub fn rename_channel(project: &Project, attribute: &str, old: &str, new: &str) -> Result<Project, Refused> {
    let names = &names_of(project)?;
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
    let names = &names_of(project)?;
    let index = find(names, kind, old)?;
    if let Some(own) = BUILT_IN_CLOCKS.get(index as usize).filter(|_| kind == NameKind::Clock) {
        return Err(Refused(format!(
            "the clock `{own}` keeps its name; add a clock in the settings instead"
        )));
    }
    // Files that still use such a name would silently start to mean something else.
    if let (None, Ok(other)) = (names.find_declared(kind, new), names.find(kind, new))
        && other != index
        && usages(project).any(|usage| usage.kind == kind && same_name(&usage.name, new))
    {
        let other = names.written_name(kind, other);
        return Err(Refused(format!(
            "some files still call `{other}` by its old name `{new}`; write `{other}` there first"
        )));
    }
    let old = names.name(kind, index);
    let (mut renamed, new) = match kind {
        NameKind::Tag => (rename_tag(project, names, index, new)?, new.to_owned()),
        NameKind::Attribute => rename_attribute(project, names, index, new)?,
        _ => (rename_plain(project, names, kind, index, new)?, new.to_owned()),
    };
    match renamed.settings().cloned() {
        Some(mut settings) => {
            let reborn = Names::new(&renamed);
            settings.redirects.retain(|redirect| redirect.kind != kind || !reborn.is_spent(redirect));
            let left = Some(Redirect::new(kind, old, &new)).filter(|left| redirect && !reborn.is_spent(left));
            // The old name may have been another's before.
            let is_replaced = |earlier: &Redirect| earlier.kind == kind && same_name(&earlier.from, old);
            settings.redirects.retain(|earlier| left.is_none() || !is_replaced(earlier));
            insert_redirects(&mut settings.redirects, left);
            replace(&mut renamed, SETTINGS_FILE, Asset::Settings(settings))?;
        }
        None if redirect => return Err(unreadable(SETTINGS_FILE)),
        None => {}
    }
    Ok(renamed)
}

fn names_of(project: &Project) -> Result<Names, Refused> {
    if project.is_newer() {
        return Err(Refused("this project is in a newer format; open it with a newer Gasworks".to_owned()));
    }
    Ok(Names::new(project))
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
        if file.is_opaque() {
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
    let moved = |tag: &str| {
        let below = tag.split('.').skip(old.split('.').count());
        [new].into_iter().chain(below).collect::<Vec<_>>().join(".")
    };
    for below in index..names.tag_nodes()[index as usize].end {
        available(TAG, &moved(names.name(TAG, below)), false)?;
    }
    let mut renamed = respell_all(project, old, |_, what, _, name| {
        if *what != Mentioned::Project(TAG) {
            return None;
        }
        let name = match (names.find_declared(TAG, name), names.find(TAG, name)) {
            (None, Ok(redirected)) => names.name(TAG, redirected),
            _ => name,
        };
        is_within(name, old).then(|| moved(name))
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
        insert_in_order(&mut list.tags, [(parent.name.clone(), String::new())], |(tag, _)| fold(tag));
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

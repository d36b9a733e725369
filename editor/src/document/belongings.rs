//! The assets and tags that only one ability uses, which go along when it is duplicated or renamed.

use std::collections::{BTreeSet, HashMap};

use gasworks_schemas::assets::{Ability, Asset, AssetKind, NameKind};
use gasworks_schemas::names::{Names, is_within, same_name};
use gasworks_schemas::references::Usage;
use gasworks_schemas::rename::rename_each;
use gasworks_schemas::{AssetFile, Project};

use super::Edit;
use super::files::{change, file};
use crate::describe::words::spaced;

/// An asset or a tag, by its kind and its place among the project's names.
type Key = (NameKind, u32);

const KINDS: [NameKind; 7] = [
    NameKind::Effect,
    NameKind::Graph,
    NameKind::Montage,
    NameKind::Curve,
    NameKind::Actor,
    NameKind::Cue,
    NameKind::Tag,
];

pub struct Belonging {
    pub kind: NameKind,
    pub name: String,
    key: Key,
    /// For a tag, the list that declares it.
    file: String,
}

impl Belonging {
    /// Whether it is named after the ability. Of a tag, only the last part counts.
    pub fn bears(&self, ability: &str) -> bool {
        self.parts().1.contains(ability)
    }

    fn parts(&self) -> (&str, &str) {
        let dot = self.name.rfind('.').filter(|_| self.kind == NameKind::Tag);
        self.name.split_at(dot.map_or(0, |dot| dot + 1))
    }

    /// A tag stays in its family, so that what asks for the family still finds it.
    pub fn new_name(&self, old: &str, new: &str) -> String {
        let (family, own) = self.parts();
        let fits = |letter: &char| self.kind != NameKind::Tag || letter.is_alphanumeric() || *letter == '_';
        let new: String = new.chars().filter(fits).collect();
        if self.bears(old) {
            format!("{family}{}", own.replacen(old, &new, 1))
        } else {
            format!("{family}{new}{own}")
        }
    }
}

/// Without those that are `left`, nor what they use. A scenario's uses do not count.
pub fn belongings(project: &Project, names: &Names, ability: &str, left: &[&Belonging]) -> Vec<Belonging> {
    let key = |usage: &Usage| Some((usage.kind, names.find(usage.kind, &usage.name).ok()?));
    let declared = |(kind, index): Key| &names.declared(kind)[index as usize];
    let mut users: HashMap<Key, BTreeSet<&str>> = HashMap::new();
    let mut cues = Vec::new();
    for file in project.files().filter(|file| file.kind() != AssetKind::Scenario) {
        for used in file.usages().iter().filter(|usage| KINDS.contains(&usage.kind)).filter_map(key) {
            users.entry(used).or_default().insert(file.path());
        }
        if let Some(Asset::Cue(cue)) = file.asset() {
            cues.extend(
                names.find(NameKind::Tag, &cue.tag).ok().zip(names.find_declared(NameKind::Cue, file.name())),
            );
        }
    }
    let is_family = |tag: Key| {
        let name = &declared(tag).name;
        names.written_names(NameKind::Tag).any(|other| !same_name(other, name) && is_within(other, name))
    };
    let mut shared: Vec<Key> = left.iter().map(|belonging| belonging.key).collect();
    loop {
        let (mut found, mut files, mut next) = (Vec::<Key>::new(), vec![ability], 0);
        while let Some(file) = files.get(next).and_then(|path| project.file(path)) {
            for used in file.usages().iter().filter(|usage| KINDS.contains(&usage.kind)).filter_map(key) {
                let is_tag = used.0 == NameKind::Tag;
                if shared.contains(&used) || found.contains(&used) || is_tag && is_family(used) {
                    continue;
                }
                // A cue is used through its tag.
                let answers = cues.iter().filter(|(tag, _)| is_tag && *tag == used.1);
                let answers =
                    answers.map(|(_, cue)| (NameKind::Cue, *cue)).filter(|cue| !shared.contains(cue));
                for new in answers.chain([used]) {
                    found.push(new);
                    files.extend((new.0 != NameKind::Tag).then_some(declared(new).file.as_str()));
                }
            }
            next += 1;
        }
        let known = shared.len();
        let is_shared = |key: &&Key| users.get(key).into_iter().flatten().any(|user| !files.contains(user));
        shared.extend(found.iter().filter(is_shared));
        if shared.len() == known {
            found.sort_by_key(|(kind, index)| (KINDS.iter().position(|other| other == kind), *index));
            let belonging = |key: Key| Belonging {
                kind: key.0,
                name: declared(key).name.clone(),
                key,
                file: declared(key).file.clone(),
            };
            return found.into_iter().map(belonging).collect();
        }
    }
}

/// The copies use one another where the originals did. The ability's own copy is the group's first edit.
pub fn duplicate(
    project: &Project,
    names: &Names,
    ability: &AssetFile,
    name: &str,
    along: &[&Belonging],
) -> Edit {
    let new = |belonging: &Belonging| belonging.new_name(ability.name(), name);
    let respelt = |kind: NameKind, used: &str| {
        let index = names.find(kind, used).ok()?;
        if kind == NameKind::Ability && same_name(names.name(kind, index), ability.name()) {
            return Some(name.to_owned());
        }
        along.iter().find(|belonging| belonging.key == (kind, index)).map(|belonging| new(belonging))
    };
    let copy = |file: &AssetFile, name: String| {
        let path = AssetFile::path_for(file.folder(), &name, file.kind());
        let change = file.asset().cloned().filter(|_| !file.is_broken()).map(|mut asset| {
            rename_each(&mut asset, respelt);
            if let Asset::Ability(copy) = &mut asset {
                follow_name(copy, file.name(), &name);
            }
            Edit::change(&path, asset)
        });
        [Edit::Duplicate { path: file.path().to_owned(), name }].into_iter().chain(change)
    };
    let mut edits: Vec<Edit> = copy(ability, name.to_owned()).collect();
    for belonging in along {
        if belonging.kind == NameKind::Tag {
            edits.push(Edit::Declare {
                kind: NameKind::Tag,
                name: new(belonging),
                home: belonging.file.clone(),
            });
        } else if let Some(file) = project.file(&belonging.file) {
            edits.extend(copy(file, new(belonging)));
        }
    }
    Edit::Group { label: format!("Duplicate {}", ability.name()), edits }
}

pub fn rename(ability: &AssetFile, name: &str, redirect: bool, along: &[&Belonging]) -> Edit {
    let mut edits = vec![
        Edit::Retitle { path: ability.path().to_owned(), name: name.to_owned() },
        Edit::RenameFile { path: ability.path().to_owned(), name: name.to_owned(), redirect },
    ];
    for belonging in along {
        let (kind, old, new) =
            (belonging.kind, belonging.name.clone(), belonging.new_name(ability.name(), name));
        edits.extend((old != new).then_some(Edit::Rename { kind, old, new, redirect }));
    }
    Edit::Group { label: format!("Rename {}", ability.name()), edits }
}

pub(super) fn retitle(project: &mut Project, path: &str, name: &str) -> Result<(), String> {
    let own = file(project, path)?;
    if let Some(Asset::Ability(mut ability)) = own.asset().cloned().filter(|_| !own.is_broken())
        && follow_name(&mut ability, own.name(), name)
    {
        change(project, path, Asset::Ability(ability))?;
    }
    Ok(())
}

/// Says whether the name that players see was the old one.
fn follow_name(ability: &mut Ability, old: &str, new: &str) -> bool {
    let follows = ability.display.name == Some(spaced(old));
    if follows {
        ability.display.name = Some(spaced(new));
    }
    follows
}

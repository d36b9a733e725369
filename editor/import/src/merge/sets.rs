//! Finds the attributes that a file names, and declares those that are new.

use std::collections::{BTreeMap, HashMap};

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Asset, Attribute, AttributeSet, NameKind};
use gasworks_schemas::formula::Mentioned;
use gasworks_schemas::names::{Names, fold};
use gasworks_schemas::references::{Role, Site, Visitor, walk};

use super::Draft;
use crate::read::Cell;
use crate::{Change, Choice, Place, Problem, Status};

const ATTRIBUTE: NameKind = NameKind::Attribute;

/// What a cell names.
pub struct Found {
    pub set: String,
    pub name: String,
    /// Its place in its set, unless it is new.
    pub position: Option<usize>,
}

impl Found {
    pub fn full_name(&self) -> String {
        format!("{}.{}", self.set, self.name)
    }
}

/// The attribute sets that an import is changing.
pub struct Sets<'a> {
    /// The set of the attributes that name none.
    chosen: Option<&'a str>,
    /// Lets `Max Health` find `MaxHealth`.
    unspaced: HashMap<String, String>,
    /// By folded path, each with its path.
    open: BTreeMap<String, (String, AttributeSet)>,
}

pub fn unspaced(name: &str) -> String {
    fold(name).replace([' ', '_'], "")
}

/// Or was, before a rename.
fn is_any_called(names: &Names, short_name: &str) -> bool {
    !names.attributes_called(short_name).is_empty() || names.find(ATTRIBUTE, short_name).is_ok()
}

impl<'a> Sets<'a> {
    pub fn new(draft: &Draft<'_>, chosen: Option<&'a str>) -> Self {
        let names = &draft.names;
        let redirects = draft.project.settings().into_iter().flat_map(|settings| &settings.redirects);
        let old_names = redirects.filter(|redirect| redirect.kind == ATTRIBUTE);
        let old_names = old_names.filter_map(|redirect| redirect.from.rsplit('.').next());
        let short_names =
            (0..names.declared(ATTRIBUTE).len() as u32).map(|index| &*names.attribute(index).definition.name);
        let unspaced = old_names.chain(short_names).map(|name| (unspaced(name), name.to_owned())).collect();
        Self { chosen, unspaced, open: BTreeMap::new() }
    }

    /// Its set, if it has one, and its name as the project spells it.
    fn parts<'s>(&'s self, names: &Names, text: &'s str) -> (Option<&'s str>, &'s str) {
        let (set, name) = text.rsplit_once('.').map_or((None, text), |(set, name)| (Some(set), name));
        let is_in_reach = |name: &str| match set {
            Some(set) => names.find(ATTRIBUTE, &format!("{set}.{name}")).is_ok(),
            None => is_any_called(names, name),
        };
        let respelt =
            self.unspaced.get(&unspaced(name)).filter(|respelt| !is_in_reach(name) && is_in_reach(respelt));
        (set, respelt.map_or(name, String::as_str))
    }

    pub fn is_known(&self, names: &Names, cell: &Cell) -> bool {
        is_any_called(names, self.parts(names, &cell.text).1)
    }

    /// `None` once it has reported why the cell names no one attribute.
    pub fn find(&self, cell: &Cell, draft: &mut Draft<'_>) -> Option<Found> {
        let (set, name) = self.parts(&draft.names, &cell.text);
        if !set.into_iter().all(|set| draft.accepts(NameKind::Set, set, cell.place))
            || !draft.accepts(ATTRIBUTE, name, cell.place)
        {
            return None;
        }
        let names = &draft.names;
        let set_of = |index: u32| names.name(NameKind::Set, names.attribute(index).set).to_owned();
        let in_set = set.or(self.chosen).and_then(|set| names.find(ATTRIBUTE, &format!("{set}.{name}")).ok());
        if let Some(index) = in_set.or_else(|| names.find(ATTRIBUTE, name).ok().filter(|_| set.is_none())) {
            let entry = names.attribute(index);
            return Some(Found {
                set: set_of(index),
                name: entry.definition.name.clone(),
                position: Some(entry.position),
            });
        }
        if let (None, namesakes @ [_, _, ..]) = (set, names.attributes_called(name)) {
            let message = format!("{} sets have an attribute {}", namesakes.len(), cell.quoted());
            let problem =
                Problem::error(cell.place, message, "write it as `Set.Attribute`, or choose the set");
            draft
                .problems
                .add(problem.offering(namesakes.iter().take(8).map(|index| Choice::Set(set_of(*index)))));
            return None;
        }
        let set = set.or(self.chosen).unwrap_or(&draft.stem);
        let set =
            names.find(NameKind::Set, set).map_or(set, |index| names.name(NameKind::Set, index)).to_owned();
        draft.accepts(NameKind::Set, &set, cell.place).then(|| Found {
            set,
            name: name.to_owned(),
            position: None,
        })
    }

    /// The attribute's definition, which this declares if it is new.
    pub fn open(&mut self, found: &Found, draft: &Draft<'_>) -> &mut Attribute {
        let path = draft.path_of(NameKind::Set, &found.set);
        let (_, set) = self.open.entry(fold(&path)).or_insert_with(|| match draft.project.asset(&path) {
            Some(Asset::Attributes(set)) => (path, set.clone()),
            _ => (path, AttributeSet::default()),
        });
        if let Some(position) = found.position {
            return &mut set.attributes[position];
        }
        let attribute = set.attributes.push_mut(Attribute::default());
        attribute.name.clone_from(&found.name);
        attribute
    }

    pub fn write(self, draft: &mut Draft<'_>) -> Result<(), Problem> {
        let before = draft.names.clone();
        self.open.into_values().try_for_each(|(path, set)| draft.write(&path, Asset::Attributes(set)))?;
        draft.refresh_names();
        qualify_namesakes(&before, draft)
    }
}

/// Once a second set has a `Health`, each use of the first one has to say `Vitals.Health`.
fn qualify_namesakes(before: &Names, draft: &mut Draft<'_>) -> Result<(), Problem> {
    let mut edited = Vec::new();
    let mut qualifier = Qualifier { before, after: &draft.names, uses: BTreeMap::new(), has_changed: false };
    for file in draft.project.files() {
        let Some(mut asset) = file.asset().cloned() else { continue };
        walk(&mut asset, &mut qualifier);
        if std::mem::take(&mut qualifier.has_changed) {
            edited.push((file.path().to_owned(), asset));
        }
    }
    for (attribute, uses) in qualifier.uses {
        let (name, short) =
            (before.name(ATTRIBUTE, attribute).to_owned(), before.written_name(ATTRIBUTE, attribute));
        let detail = format!(
            "written {short} → {name} in {uses} {}, as another set now has one",
            if uses == 1 { "place" } else { "places" }
        );
        draft.changes.push(Change {
            status: Status::Changed,
            kind: ATTRIBUTE,
            noun: ATTRIBUTE.noun(),
            name,
            detail,
            place: Place::FILE,
        });
    }
    edited.into_iter().try_for_each(|(path, asset)| draft.write(&path, asset))?;
    draft.refresh_names();
    Ok(())
}

struct Qualifier<'a> {
    before: &'a Names,
    after: &'a Names,
    /// By attribute, as it was numbered before.
    uses: BTreeMap<u32, usize>,
    has_changed: bool,
}

impl Qualifier<'_> {
    fn full_name(&mut self, what: &Mentioned, name: &str) -> Option<String> {
        let is_shared =
            *what == Mentioned::Project(ATTRIBUTE) && self.after.attributes_called(name).len() > 1;
        let attribute = is_shared.then(|| self.before.find(ATTRIBUTE, name).ok())??;
        *self.uses.entry(attribute).or_default() += 1;
        self.has_changed = true;
        Some(self.before.name(ATTRIBUTE, attribute).to_owned())
    }
}

impl Visitor for Qualifier<'_> {
    fn name(&mut self, _: &Site, what: &Mentioned, role: Role, name: &mut String) {
        if let Some(full) = (role != Role::Declaration).then(|| self.full_name(what, name)).flatten() {
            *name = full;
        }
    }

    fn formula(&mut self, site: &Site, formula: &mut Formula) {
        formula.rename(&site.scope, |mention| self.full_name(&mention.what, &mention.name));
    }
}

//! Every name that a project declares, with the dense index that it compiles to.

mod clocks;
mod edits;
mod kits;
mod lineage;
mod map;
mod neighbours;
mod order;
mod spelling;
mod tag_tree;
mod unknown;

use crate::assets::BUILT_IN_CLOCKS;
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

pub(crate) use edits::changes_names;
pub use kits::{Kit, param_names};
pub use lineage::LONGEST_LINEAGE;
pub(crate) use map::{NameMap, get_by_name, name_key, name_map};
pub use order::{insert_in_order, insert_redirects};
pub use spelling::{caseless, did_you_mean, fold, name_problem, nearest, place_of, same_name};
pub(crate) use spelling::{same_form, spelling_problem, unseen_character};
pub use tag_tree::{TagNode, is_within};
pub use unknown::Unknown;

use crate::assets::{Asset, AssetKind, Attribute, AttributeSet, NameKind, Redirect};
use crate::{Project, SETTINGS_FILE};
use neighbours::Neighbours;
use tag_tree::TagTree;

/// A name, and the file that declares it.
#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    pub name: String,
    pub file: String,
}

#[derive(Clone, Debug, Default)]
struct Table {
    entries: Vec<Declared>,
    /// Whatever their case. A bundle may hold two names that differ only in how they are composed.
    by_name: NameMap<u32>,
    /// Those that are declared in another form than the [folded](fold) one, by that.
    decomposed: HashMap<String, u32>,
    /// Made for the first name that is not found among many.
    neighbours: OnceLock<Neighbours>,
}

impl Table {
    fn with_capacity(names: usize) -> Self {
        Self { entries: Vec::with_capacity(names), by_name: name_map(names), ..Self::default() }
    }

    /// The first declaration of a name stands; the check reports the others.
    fn declare(&mut self, name: &str, file: &str) -> bool {
        let next = self.entries.len() as u32;
        let is_new = *self.by_name.entry(name_key(name, caseless)).or_insert(next) == next;
        if is_new && !name.is_ascii() && fold(name) != caseless(name) {
            self.decomposed.entry(fold(name)).or_insert(next);
        }
        if is_new {
            self.entries.push(Declared { name: name.to_owned(), file: file.to_owned() });
        }
        is_new
    }

    /// A copy with a run of new ASCII names, the first of which takes the index `place`.
    fn with(&self, place: u32, names: &[&str], file: &str) -> Self {
        let declared = |name: &&str| Declared { name: (*name).to_owned(), file: file.to_owned() };
        let (before, after) = self.entries.split_at(place as usize);
        let mut table = Self {
            entries: before
                .iter()
                .cloned()
                .chain(names.iter().map(declared))
                .chain(after.iter().cloned())
                .collect(),
            by_name: self.by_name.clone(),
            decomposed: self.decomposed.clone(),
            neighbours: OnceLock::new(),
        };
        for index in table.by_name.values_mut().chain(table.decomposed.values_mut()) {
            if *index >= place {
                *index += names.len() as u32;
            }
        }
        table.by_name.extend(names.iter().map(|name| name_key(name, caseless)).zip(place..));
        table
    }

    /// Only a name that differs by case at most.
    fn get_in_same_form(&self, name: &str) -> Option<u32> {
        get_by_name(&self.by_name, name, caseless).copied()
    }

    fn get(&self, name: &str) -> Option<u32> {
        let in_another_form = || {
            let folded = fold(name);
            self.by_name.get(folded.as_bytes()).or_else(|| self.decomposed.get(&folded))
        };
        get_by_name(&self.by_name, name, caseless).or_else(in_another_form).copied()
    }
}

/// What other assets need to know about an attribute.
#[derive(Clone, Debug)]
pub struct AttributeEntry {
    pub set: u32,
    /// Its place in its set's list.
    pub position: usize,
    pub definition: Attribute,
}

/// The symbol table of a project. Indices depend on names alone, never on folders.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// What they are the names of.
    project: Project,
    /// By kind. Attributes are listed as `Set.Name`.
    tables: [Arc<Table>; NameKind::ALL.len()],
    tags: TagTree,
    attributes: Vec<AttributeEntry>,
    attributes_by_short_name: NameMap<Vec<u32>>,
    /// For each set, its attributes and those of the sets that it extends.
    members: Vec<Vec<u32>>,
    parameters: Vec<Vec<String>>,
    /// By clock. A stepped one has none.
    rates: Vec<Option<crate::Formula>>,
    kits: OnceLock<Vec<Kit>>,
    redirects: HashMap<(NameKind, String), String>,
    /// Files that declare names but could not be read whole.
    unreadable: Vec<(AssetKind, String)>,
}

impl Names {
    pub fn new(project: &Project) -> Self {
        Self::default().after_edit(project)
    }

    fn table(&mut self, kind: NameKind) -> &mut Table {
        Arc::make_mut(&mut self.tables[kind as usize])
    }

    fn declare_settings(&mut self, project: &Project) {
        for clock in BUILT_IN_CLOCKS {
            self.table(NameKind::Clock).declare(clock, SETTINGS_FILE);
        }
        self.rates = vec![Some(1.0.into()), None];
        let Some(settings) = project.settings() else { return };
        for field in &settings.context {
            self.table(NameKind::Context).declare(field, SETTINGS_FILE);
        }
        for function in &settings.functions {
            if self.table(NameKind::Function).declare(&function.name, SETTINGS_FILE) {
                self.parameters.push(function.parameters.clone());
            }
        }
        for clock in &settings.clocks {
            if self.table(NameKind::Clock).declare(&clock.name, SETTINGS_FILE) {
                self.rates.push(clock.rate.clone());
            }
        }
        for task in &settings.tasks {
            self.table(NameKind::Task).declare(&task.name, SETTINGS_FILE);
        }
        for redirect in &settings.redirects {
            self.redirects.insert((redirect.kind, caseless(&redirect.from)), redirect.to.clone());
            self.redirects
                .entry((redirect.kind, fold(&redirect.from)))
                .or_insert_with(|| redirect.to.clone());
            if let (NameKind::Attribute, Some((_, short))) = (redirect.kind, redirect.from.rsplit_once('.')) {
                self.redirects.entry((redirect.kind, fold(short))).or_insert_with(|| redirect.to.clone());
            }
        }
    }

    fn declare_attributes(&mut self, project: &Project) {
        let sets = self.declared(NameKind::Set).to_vec();
        let mut own: Vec<Vec<u32>> = vec![Vec::new(); sets.len()];
        for (set, Declared { name, file }) in (0..).zip(&sets) {
            let attributes = self.set(project, set).map_or(&[][..], |set| &set.attributes);
            for (position, attribute) in attributes.iter().enumerate() {
                let index = self.attributes.len() as u32;
                if self.table(NameKind::Attribute).declare(&[name, ".", &attribute.name].concat(), file) {
                    self.attributes.push(AttributeEntry { set, position, definition: attribute.clone() });
                    self.attributes_by_short_name
                        .entry(name_key(&attribute.name, fold))
                        .or_default()
                        .push(index);
                    own[set as usize].push(index);
                }
            }
        }
        self.members = (0..sets.len() as u32)
            .map(|set| {
                let (lineage, _) = self.lineage(project, NameKind::Set, set);
                lineage.iter().rev().flat_map(|set| own[*set as usize].iter().copied()).collect()
            })
            .collect();
    }

    /// In order of index.
    pub fn declared(&self, kind: NameKind) -> &[Declared] {
        &self.tables[kind as usize].entries
    }

    /// An attribute's name here is the full one, `Set.Name`.
    pub fn name(&self, kind: NameKind, index: u32) -> &str {
        self.declared(kind).get(index as usize).map_or("", |declared| &declared.name)
    }

    /// The name as a designer writes it: an attribute leaves out its set where it can.
    pub fn written_name(&self, kind: NameKind, index: u32) -> &str {
        let short = self.attributes.get(index as usize).map(|entry| entry.definition.name.as_str());
        match short.filter(|_| kind == NameKind::Attribute) {
            Some(short) if self.find_declared(kind, short) == Some(index) => short,
            _ => self.name(kind, index),
        }
    }

    pub fn written_names(&self, kind: NameKind) -> impl Iterator<Item = &str> {
        (0..self.declared(kind).len() as u32).map(move |index| self.written_name(kind, index))
    }

    pub fn attributes_called(&self, short_name: &str) -> &[u32] {
        get_by_name(&self.attributes_by_short_name, short_name, fold).map_or(&[], Vec::as_slice)
    }

    /// Looks a name up ignoring case, following redirects.
    pub fn find(&self, kind: NameKind, name: &str) -> Result<u32, Unknown> {
        match self.find_declared(kind, name) {
            Some(index) => Ok(index),
            None => self.find_redirected(kind, name),
        }
    }

    #[cold]
    fn find_redirected(&self, kind: NameKind, name: &str) -> Result<u32, Unknown> {
        let mut current = Cow::Borrowed(name);
        // Redirects can form a ring; no honest chain is longer than this.
        for _ in 0..=LONGEST_LINEAGE {
            if let Some(index) = self.find_declared(kind, &current) {
                return Ok(index);
            }
            let candidates = if kind == NameKind::Attribute { self.attributes_called(&current) } else { &[] };
            match self.redirected(kind, &current).filter(|_| candidates.is_empty()) {
                Some(next) => current = next.into(),
                None => return Err(Unknown { kind, name: name.to_owned(), candidates: candidates.to_vec() }),
            }
        }
        Err(Unknown { kind, name: name.to_owned(), candidates: Vec::new() })
    }

    /// Looks a name up without following redirects.
    pub fn find_declared(&self, kind: NameKind, name: &str) -> Option<u32> {
        if kind != NameKind::Attribute {
            return self.tables[kind as usize].get(name);
        }
        let short_name = |index: u32| &self.attribute(index).definition.name;
        match name.bytes().rposition(|byte| byte == b'.').map(|dot| (&name[..dot], &name[dot + 1..])) {
            None => {
                let namesakes = self.attributes_called(name);
                if let [only] = namesakes {
                    return Some(*only);
                }
                let mut exact = namesakes.iter().copied().filter(|index| same_form(short_name(*index), name));
                exact.next().filter(|_| exact.next().is_none())
            }
            Some((set, short)) => {
                let members = self.members(self.find_declared(NameKind::Set, set)?);
                let own =
                    || self.attributes_called(short).iter().copied().filter(|index| members.contains(index));
                own().nth(place_of(short, own().map(short_name))?)
            }
        }
    }

    fn redirected(&self, kind: NameKind, name: &str) -> Option<String> {
        let lookup = |kind: NameKind, name: &str| {
            self.redirects.get(&(kind, caseless(name))).or_else(|| self.redirects.get(&(kind, fold(name))))
        };
        // A renamed tag takes the tags below it along, and a renamed set its attributes.
        let outer = match kind {
            NameKind::Tag => Some(NameKind::Tag),
            NameKind::Attribute => Some(NameKind::Set),
            _ => None,
        };
        let below_outer = || {
            name.rmatch_indices('.')
                .find_map(|(dot, _)| Some(format!("{}{}", lookup(outer?, &name[..dot])?, &name[dot..])))
        };
        // A renamed attribute may be reached through a set that extends its own, or that was renamed since.
        let through_another_set = || {
            let (set, short) = name.rsplit_once('.').filter(|_| kind == NameKind::Attribute)?;
            Some(format!("{set}.{}", lookup(kind, short)?.rsplit('.').next()?))
        };
        lookup(kind, name).cloned().or_else(below_outer).or_else(through_another_set)
    }

    /// Whether every name that a redirect stands for is declared again, so that it does nothing.
    pub fn is_spent(&self, Redirect { kind, from, to }: &Redirect) -> bool {
        if self.find_declared(*kind, from).is_none() {
            return false;
        }
        let is_declared = |kind, below: &str| self.find_declared(kind, &format!("{from}.{below}")).is_some();
        match (*kind, self.find_declared(*kind, to)) {
            (NameKind::Tag, Some(tag)) => (tag + 1..self.tag_nodes()[tag as usize].end).all(|below| {
                let own_parts = self.name(*kind, below).splitn(to.split('.').count() + 1, '.').last();
                is_declared(NameKind::Tag, own_parts.unwrap_or_default())
            }),
            (NameKind::Set, Some(set)) => (self.members(set).iter())
                .all(|member| is_declared(NameKind::Attribute, &self.attribute(*member).definition.name)),
            _ => true,
        }
    }

    /// A channel's place in its attribute's order, or a message and a hint.
    pub fn channel(&self, attribute: u32, name: &str) -> Result<u32, (String, String)> {
        let definition = &self.attribute(attribute).definition;
        let channels = definition.channel_order();
        let position = place_of(name, channels.iter().map(|channel| &channel.name));
        position.map(|position| position as u32).ok_or_else(|| {
            let hint = did_you_mean(name, channels.iter().map(|channel| channel.name.as_str()), "");
            (format!("`{}` has no channel `{name}`", definition.name), hint)
        })
    }

    pub fn attribute(&self, index: u32) -> &AttributeEntry {
        &self.attributes[index as usize]
    }

    /// Whether any attribute is `owner_only`.
    pub(crate) fn has_secrets(&self) -> bool {
        let mut all = 0..self.declared(NameKind::Attribute).len() as u32;
        all.any(|index| self.attribute(index).definition.owner_only == Some(true))
    }

    pub fn members(&self, set: u32) -> &[u32] {
        self.members.get(set as usize).map_or(&[], Vec::as_slice)
    }

    /// The attribute that tells sides.
    pub fn team(&self) -> Option<u32> {
        self.find(NameKind::Attribute, self.project.settings()?.team.as_ref()?).ok()
    }

    pub fn parameters(&self, function: u32) -> &[String] {
        &self.parameters[function as usize]
    }

    /// In order of index, which puts each tag right before those below it.
    pub fn tag_nodes(&self) -> &[TagNode] {
        &self.tags.nodes
    }

    pub fn asset<'a>(&self, project: &'a Project, kind: NameKind, index: u32) -> Option<&'a Asset> {
        project.asset(&self.declared(kind).get(index as usize)?.file)
    }

    pub fn set<'a>(&self, project: &'a Project, index: u32) -> Option<&'a AttributeSet> {
        match self.asset(project, NameKind::Set, index)? {
            Asset::Attributes(set) => Some(set),
            _ => None,
        }
    }
}

//! The numbers that can be varied, and their paths.

use std::collections::HashMap;

use gasworks_schemas::assets::{Action, Asset, NameKind, Participant};
use gasworks_schemas::check::Checked;
use gasworks_schemas::formula::{Mentioned, number_text};
use gasworks_schemas::names::{fold, nearest, same_name};
use gasworks_schemas::path::{FieldPath, Segment};
use gasworks_schemas::references::{Role, Site, Visitor, walk};
use gasworks_schemas::{AssetFile, Formula};

use super::scenario_in;
use crate::describe::literals::{literals, with_literal};

const MAX_SUGGESTED: usize = 8;

/// One number of a project.
#[derive(Clone, Debug, PartialEq)]
pub struct Knob {
    /// As the command line names it: `Bleed.modifiers[0].magnitude#2`.
    pub path: String,
    /// As the editor names it.
    pub words: String,
    pub value: f64,
    pub file: String,
    /// The path with the asset's kind after its name, for when two assets share a name.
    long_path: String,
    place: Place,
}

#[derive(Clone, Debug, PartialEq)]
enum Place {
    /// A number, or which of the numbers in a formula.
    Field(FieldPath, usize),
    /// The base that a scenario's actor starts with, whether or not the scenario sets it yet.
    ActorValue { actor: usize, attribute: String },
}

impl Knob {
    /// Whether both are the same number, whatever its value.
    pub fn is(&self, other: &Self) -> bool {
        self.long_path == other.long_path
    }

    /// Tells it from every other number of the project.
    pub fn key(&self) -> &str {
        &self.long_path
    }

    pub fn is_in(&self, file: &str, field: &FieldPath) -> bool {
        self.file == file && matches!(&self.place, Place::Field(own, _) if own.starts_with(field))
    }

    pub(super) fn set(&self, asset: &mut Asset, value: f64) -> Result<(), String> {
        let gone = || format!("`{}` is no longer there", self.path);
        match (&self.place, asset) {
            (Place::ActorValue { actor, attribute }, Asset::Scenario(scenario)) => {
                let values = &mut scenario.actors.get_mut(*actor).ok_or_else(gone)?.1.values;
                match values.iter_mut().find(|(name, _)| name == attribute) {
                    Some((_, old)) => *old = value,
                    None => values.push((attribute.clone(), value)),
                }
                Ok(())
            }
            (Place::ActorValue { .. }, _) => Err(gone()),
            (Place::Field(field, literal), asset) => {
                let mut setter = Setter { field, literal: *literal, value, found: None };
                walk(asset, &mut setter);
                // A count keeps only the whole part, which a second walk finds out.
                walk(asset, &mut setter);
                match setter.found.ok_or_else(gone)? {
                    kept if kept == value => Ok(()),
                    _ => Err(format!("`{}` is a count, and cannot be {}", self.path, number_text(value))),
                }
            }
        }
    }
}

struct Setter<'a> {
    field: &'a FieldPath,
    literal: usize,
    value: f64,
    found: Option<f64>,
}

impl Visitor for Setter<'_> {
    fn name(&mut self, _: &Site, _: &Mentioned, _: Role, _: &mut String) {}

    fn formula(&mut self, site: &Site, formula: &mut Formula) {
        if site.path == *self.field
            && let Some(changed) = with_literal(formula, self.literal, self.value)
        {
            (*formula, self.found) = (changed, Some(self.value));
        }
    }

    fn number(&mut self, site: &Site, number: &mut f64) {
        if site.path == *self.field {
            self.found = Some(std::mem::replace(number, self.value));
        }
    }
}

struct Collector<'a> {
    file: &'a AssetFile,
    /// The entries that go by a name, and not by their place.
    names: HashMap<Vec<Segment>, String>,
    /// What an item without a name is about, such as a modifier's attribute.
    subjects: HashMap<Vec<Segment>, String>,
    /// The parts whose numbers change no run, or are offered in another way.
    skipped: Vec<FieldPath>,
    knobs: Vec<Knob>,
}

impl Collector<'_> {
    fn add(&mut self, field: &FieldPath, value: f64, in_formula: Option<(usize, String)>) {
        if self.skipped.iter().any(|part| field.starts_with(part)) {
            return;
        }
        let (mut path, mut words, segments) = (String::new(), Vec::new(), field.segments());
        for (depth, segment) in segments.iter().enumerate() {
            let so_far = &segments[..=depth];
            match (segment, self.names.get(so_far)) {
                (Segment::Field(name), _) => {
                    path += &format!(".{name}");
                    words.extend((!["graph", "nodes", "do"].contains(name)).then(|| name.replace('_', " ")));
                }
                (_, Some(name)) => {
                    path += &format!(".{name}");
                    words.push(name.clone());
                }
                _ if path.ends_with(".duration") => {}
                (Segment::Index(index) | Segment::Key(index), None) => {
                    path += &format!("[{index}]");
                    words.push((index + 1).to_string());
                }
            }
            words.extend(self.subjects.get(so_far).map(|subject| format!("({subject})")));
        }
        let (name, mut words) = (self.file.name(), words.join(" "));
        if let Some((place, marked)) = &in_formula {
            path += &format!("#{}", place + 1);
            words += &format!(": {marked}");
        }
        self.knobs.push(Knob {
            long_path: format!("{name}.{}{path}", self.file.kind().suffix()),
            path: format!("{name}{path}"),
            words: format!("{name} {words}"),
            value,
            file: self.file.path().to_owned(),
            place: Place::Field(field.clone(), in_formula.map_or(0, |(place, _)| place)),
        });
    }
}

impl Visitor for Collector<'_> {
    fn name(&mut self, site: &Site, _: &Mentioned, role: Role, name: &mut String) {
        match site.path.segments() {
            [map @ .., Segment::Key(index)] => {
                self.names.insert([map, &[Segment::Index(*index)]].concat(), name.clone())
            }
            [item @ .., Segment::Field("name")] if role == Role::Declaration => {
                self.names.insert(item.to_vec(), name.clone())
            }
            [item @ .., Segment::Field("attribute" | "effect" | "ability")] => {
                self.subjects.insert(item.to_vec(), name.clone())
            }
            _ => None,
        };
    }

    fn formula(&mut self, site: &Site, formula: &mut Formula) {
        if let Some(value) = formula.as_number() {
            return self.add(&site.path, value, None);
        }
        for (place, (span, value)) in literals(formula).into_iter().enumerate() {
            let text = formula.text();
            let marked = format!("{}[{}]{}", &text[..span.start], &text[span.clone()], &text[span.end..]);
            self.add(&site.path, value, Some((place, marked)));
        }
    }

    fn number(&mut self, site: &Site, number: &mut f64) {
        self.add(&site.path, *number, None);
    }
}

fn knobs_in(file: &AssetFile) -> Vec<Knob> {
    let Some(asset) = file.asset() else { return Vec::new() };
    let graph = FieldPath::of("graph");
    let (mut names, mut skipped) = (HashMap::new(), vec![graph.join("layout"), graph.join("frames")]);
    let nodes = match asset {
        Asset::Ability(ability) => &ability.graph.nodes[..],
        Asset::Graph(sub_graph) => &sub_graph.graph.nodes[..],
        _ => &[],
    };
    for (index, (name, _)) in nodes.iter().enumerate() {
        names.insert(graph.join("nodes").join(index).segments().to_vec(), name.clone());
    }
    if let Asset::Scenario(scenario) = asset {
        skipped.extend(
            (0..scenario.actors.len()).map(|actor| FieldPath::of("actors").join(actor).join("values")),
        );
        let steps = scenario.steps.iter().enumerate();
        let checks = steps
            .filter(|(_, step)| matches!(step.action, Action::Expect { .. } | Action::ExpectEvent { .. }));
        skipped.extend(checks.map(|(index, _)| FieldPath::of("steps").join(index)));
    }
    let mut collector = Collector { file, names, subjects: HashMap::new(), skipped, knobs: Vec::new() };
    walk(&mut asset.clone(), &mut collector);
    collector.knobs
}

fn actor_values(
    checked: &Checked,
    file: &str,
    actor: usize,
    (name, own): &(String, Participant),
) -> Vec<Knob> {
    let names = checked.names();
    let template = own.template.as_ref().and_then(|template| names.find(NameKind::Actor, template).ok());
    let (sets, values) =
        match template.and_then(|index| names.asset(checked.project(), NameKind::Actor, index)) {
            Some(Asset::Actor(template)) => (&template.sets[..], &template.values[..]),
            _ => (&[][..], &[][..]),
        };
    let sets = sets.iter().chain(&own.sets).filter_map(|set| names.find(NameKind::Set, set).ok());
    let mut attributes: Vec<u32> = sets.flat_map(|set| names.members(set).iter().copied()).collect();
    attributes.sort_unstable();
    attributes.dedup();
    attributes.retain(|index| {
        let definition = &names.attribute(*index).definition;
        definition.derived.is_none() && !definition.meta
    });
    let knob = |index: u32| {
        let is_it = |(written, _): &&(String, f64)| names.find(NameKind::Attribute, written) == Ok(index);
        let (short, set_here) =
            (names.written_name(NameKind::Attribute, index), own.values.iter().find(is_it));
        let written = set_here.or_else(|| values.iter().find(is_it));
        Knob {
            path: format!("{name}.{short}"),
            long_path: format!("{name}.{}", names.name(NameKind::Attribute, index)),
            words: format!("{name}'s {short}"),
            value: written.map_or(names.attribute(index).definition.base, |(_, value)| *value),
            file: file.to_owned(),
            place: Place::ActorValue {
                actor,
                attribute: set_here.map_or(short, |(written, _)| written).to_owned(),
            },
        }
    };
    attributes.into_iter().map(knob).collect()
}

/// The starting values of a scenario's actors, then the numbers of the files that are wanted.
pub fn knobs(checked: &Checked, scenario: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Knob> {
    let actors = scenario_in(checked.project(), scenario).into_iter().flat_map(|own| own.actors.iter());
    let values = actors.enumerate().flat_map(|(index, actor)| actor_values(checked, scenario, index, actor));
    let files = checked.project().files().filter(|file| is_wanted(file.path()));
    values.chain(files.flat_map(|file| knobs_in(file))).collect()
}

/// Looks a path up, ignoring case. A formula that holds one number needs no `#1`, and a plain number may have it.
pub fn find_knob(checked: &Checked, scenario: &str, path: &str) -> Result<Knob, String> {
    let all = knobs(checked, scenario, |_| true);
    let is_it = |own: &String| {
        let field = own.rsplit_once('#').filter(|(_, place)| place.parse::<usize>().is_ok());
        same_name(own, path) || same_name(field.map_or(&format!("{own}#1"), |(field, _)| field), path)
    };
    let found: Vec<&Knob> = all.iter().filter(|knob| is_it(&knob.path) || is_it(&knob.long_path)).collect();
    let (why, offered) = match found[..] {
        [only] => return Ok(only.clone()),
        [] => (format!("no number `{path}`; the nearest are"), nearest_knobs(&all, path)),
        _ => (format!("`{path}` could be several numbers; choose from"), found),
    };
    let line = |knob: &Knob| {
        let is_shared = all.iter().filter(|other| same_name(&other.path, &knob.path)).count() > 1;
        format!("\n  {} = {}", if is_shared { &knob.long_path } else { &knob.path }, number_text(knob.value))
    };
    Err(format!("{why}:{}", offered.into_iter().take(MAX_SUGGESTED).map(line).collect::<String>()))
}

/// The likeliest slip, then those that start most like it.
fn nearest_knobs<'a>(all: &'a [Knob], path: &str) -> Vec<&'a Knob> {
    let slip = nearest(path, all.iter().map(|knob| knob.path.as_str()));
    let model = fold(slip.unwrap_or(path));
    let shared =
        |knob: &Knob| fold(&knob.path).chars().zip(model.chars()).take_while(|(a, b)| a == b).count();
    let mut ranked: Vec<&Knob> = all.iter().collect();
    ranked.sort_by_cached_key(|knob| std::cmp::Reverse(shared(knob)));
    ranked
}

//! Keeps one table from overwriting what came from another, or from a designer. Unreal's tables often share the names
//! of their rows, as when each enemy has its own.

use std::path::{Path, PathBuf};

use gasworks_schemas::assets::{Asset, AssetKind, Attribute};
use gasworks_schemas::names::same_name;
use gasworks_schemas::{AssetFile, Formula};

use super::Draft;
use crate::problem::{Quoted, excerpt};
use crate::{Choice, Options, Place, Problem};

/// What a file goes by in a project: its path from the nearest folder that holds both, which is the same for the whole
/// team, or from the user's own.
pub fn source_name(file: &Path, project: &Path) -> String {
    let resolved = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let whole = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let (folder, project) = (whole.parent().map_or_else(PathBuf::new, resolved), resolved(project));
    let home = std::env::home_dir().map(|home| resolved(&home));
    let is_base = |above: &&Path| project.starts_with(above) || home.as_deref() == Some(above);
    let below = folder.ancestors().find(is_base).and_then(|base| folder.strip_prefix(base).ok());
    let parts = below.unwrap_or(&folder).iter().chain(file.file_name());
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The table that is being imported.
pub struct Origin {
    pub file: String,
    pub sheet: Option<String>,
}

impl Origin {
    /// As a comment can hold it.
    fn name(&self) -> String {
        let sheet = self.sheet.as_ref().map(|sheet| format!(", sheet {sheet}")).unwrap_or_default();
        format!("{}{sheet}", self.file).replace(char::is_control, " ").trim().to_owned()
    }

    /// A word that the other table's name lacks, to keep their rows apart by.
    fn own_word<'a>(&'a self, stem: &'a str, other: Option<&str>) -> &'a str {
        let mut words = self.sheet.as_deref().into_iter().chain([stem]).chain(self.file.rsplit('/').skip(1));
        words.find(|word| other.is_none_or(|other| !other.contains(word))).unwrap_or(stem)
    }
}

/// An entry of a list to which the import gives other numbers.
struct Written {
    place: usize,
    name: String,
    was: Was,
}

#[derive(PartialEq)]
enum Was {
    Missing,
    /// An attribute with nothing but its defaults.
    Blank,
    Set,
}

fn numbers(attribute: &Attribute) -> (f64, [Option<f64>; 2]) {
    (
        attribute.base,
        [&attribute.min, &attribute.max].map(|bound| bound.as_ref().and_then(Formula::as_number)),
    )
}

/// The list that holds a file's numbers, and what changes there. An import only ever adds at its end.
fn written(old: Option<&Asset>, new: &AssetFile, gives_bases: bool) -> (&'static str, Vec<Written>) {
    let of = |place: usize, name: String, was: Was| Written { place, name, was };
    match (old, new.asset()) {
        (old, Some(Asset::Curve(curve))) => {
            let was = || old.map_or(Was::Missing, |_| Was::Set);
            ("keys", (0..curve.keys.len()).map(|place| of(place, new.name().to_owned(), was())).collect())
        }
        (old, Some(Asset::Attributes(set))) if gives_bases => {
            let old = if let Some(Asset::Attributes(old)) = old { &old.attributes[..] } else { &[] };
            let changed = set.attributes.iter().enumerate().filter_map(|(place, attribute)| {
                let was = match old.get(place).map(numbers) {
                    None => Was::Missing,
                    Some(old) if old == numbers(attribute) => return None,
                    Some((0.0, [None, None])) => Was::Blank,
                    Some(_) => Was::Set,
                };
                Some(of(place, format!("{}.{}", new.name(), attribute.name), was))
            });
            ("attributes", changed.collect())
        }
        (old, Some(Asset::Actor(template))) => {
            let old = if let Some(Asset::Actor(old)) = old { &old.values[..] } else { &[] };
            let changed = template.values.iter().enumerate().filter_map(|(place, (name, value))| {
                let was = match old.get(place) {
                    None => Was::Missing,
                    Some((_, old)) if old == value => return None,
                    Some(_) => Was::Set,
                };
                Some(of(place, format!("{}.{name}", new.name()), was))
            });
            ("values", changed.collect())
        }
        _ => ("", Vec::new()),
    }
}

/// What kind of table it is, which says how its rows can be kept apart from another's.
#[derive(Clone, Copy, PartialEq)]
pub enum Rows {
    CurvesOrActors,
    Metadata,
}

/// Notes the table beside each number that it wrote, or refuses if one of them was not its own to write.
pub fn claim(rows: Rows, options: &Options, draft: &mut Draft<'_>) -> Result<(), Problem> {
    if draft.problems.has_errors() {
        return Ok(());
    }
    let (own, drafted, mut taken) = (draft.source.name(), draft.project.clone(), Vec::new());
    for [old, new] in drafted.changes_from(draft.original) {
        let Some(new) = new else { continue };
        let (list, written) = written(old.and_then(AssetFile::asset), new, rows == Rows::Metadata);
        if written.is_empty() {
            continue;
        }
        let sources = old.map(|old| old.sources(list)).unwrap_or_default();
        // With no comment to say otherwise, what is where this file puts new things came from it.
        let home = if new.kind() == AssetKind::Attributes { new.name() } else { new.folder() };
        for Written { place, name, was } in written.iter().filter(|entry| entry.was != Was::Missing) {
            // A curve's keys are replaced as one.
            let source =
                sources.get(if new.kind() == AssetKind::Curve { 0 } else { *place }).cloned().flatten();
            let is_own = match &source {
                Some(source) => same_name(source, &own),
                None => *was == Was::Blank || same_name(home, &draft.stem),
            };
            taken.extend((!is_own).then(|| (name.clone(), source)));
        }
        taken.dedup();
        let places: Vec<usize> = written.iter().map(|entry| entry.place).collect();
        let noted = new.with_source(list, &places, &own);
        draft.project.insert(
            noted.map_err(|error| {
                Problem::error(Place::FILE, error.to_string(), "import it in smaller parts")
            })?,
        );
    }
    if taken.is_empty() || options.replace { Ok(()) } else { Err(refusal(&taken, rows, options, draft)) }
}

fn refusal(taken: &[(String, Option<String>)], rows: Rows, options: &Options, draft: &Draft<'_>) -> Problem {
    const MAX_NAMED: usize = 3;
    let other = taken[0].1.as_deref();
    let mut named: Vec<String> =
        taken.iter().take(MAX_NAMED).map(|(name, _)| Quoted(name).to_string()).collect();
    named.extend((taken.len() > MAX_NAMED).then(|| format!("{} more", taken.len() - MAX_NAMED)));
    let named = match named.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => named.concat(),
    };
    let whence = match other.filter(|_| taken.iter().all(|(_, source)| source.as_deref() == other)) {
        Some(other) => format!("came from {}", excerpt(other)),
        None => "did not come from this file".to_owned(),
    };
    let message = format!("this would replace {named}, which {whence}");
    let word = draft.source.own_word(&draft.stem, other);
    let (hint, apart) = match rows {
        Rows::CurvesOrActors => {
            ("keep both with a prefix, or replace what is there", Choice::Prefix(format!("{word}.")))
        }
        Rows::Metadata => (
            "keep both with a template for this table, or replace what is there",
            Choice::Template(word.to_owned()),
        ),
    };
    let mut with_it = options.clone();
    with_it.choose(apart.clone());
    let choices = (with_it != *options).then_some(apart).into_iter().chain([Choice::Replace]);
    Problem::error(Place::FILE, message, hint).offering(choices)
}

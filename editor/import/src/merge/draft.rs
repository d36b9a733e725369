//! The project as an import is changing it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use gasworks_schemas::assets::{Asset, AssetKind, NameKind};
use gasworks_schemas::names::{Names, fold, name_problem, same_name};
use gasworks_schemas::store::folder_problem;
use gasworks_schemas::{AssetFile, Diagnostic, Project};

use super::sources::Origin;
use crate::limits::NAME_BYTES;
use crate::problem::{Problems, Quoted};
use crate::read::Cell;
use crate::{Change, Kind, Place, Problem};

pub struct Draft<'a> {
    pub original: &'a Project,
    pub project: Project,
    /// As they were when last [refreshed](Self::refresh_names).
    pub names: Names,
    pub source: Origin,
    /// What a new tag list or set is called: the imported file's name, without its extension.
    pub stem: String,
    /// Where new curves and templates go.
    folder: String,
    pub changes: Vec<Change>,
    pub problems: Problems,
}

impl<'a> Draft<'a> {
    pub fn new(project: &'a Project, file_name: &str) -> Self {
        let stem = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy();
        let is_usable = name_problem(None, &stem).is_none() && folder_problem(&stem).is_none();
        let stem = if is_usable { &stem } else { "Imported" };
        Self {
            original: project,
            project: project.clone(),
            names: Names::new(project),
            source: Origin { file: file_name.to_owned(), sheet: None },
            stem: stem.to_owned(),
            folder: project.folder_as_spelled(stem),
            changes: Vec::new(),
            problems: Problems::default(),
        }
    }

    /// A file that was not read whole may declare what the import would declare again.
    pub fn refuse_unreadable(&self, kind: Kind) -> Result<(), Problem> {
        if self.project.is_newer() {
            return Err(Problem::error(
                Place::FILE,
                "this project is in a newer format",
                "open it with a newer Gasworks",
            ));
        }
        let declaring = match kind {
            Kind::Tags => AssetKind::Tags,
            Kind::Curves => AssetKind::Settings,
            Kind::Attributes => AssetKind::Attributes,
        };
        let mut broken = self.project.files().filter(|file| file.is_broken());
        broken
            .find(|file| [declaring, AssetKind::Settings].contains(&file.kind()))
            .map_or(Ok(()), |file| Err(unreadable(file)))
    }

    pub fn refresh_names(&mut self) {
        self.names = self.names.after_edit(&self.project);
    }

    /// Whether a name from the file can be stored. If not, that is reported.
    pub fn accepts(&mut self, kind: NameKind, name: &str, place: Place) -> bool {
        let Some(problem) = storage_problem(kind, name) else { return true };
        let message = format!("the {} {} cannot be stored: {problem}", kind.noun(), Quoted(name));
        self.problems.error(place, message, "give it another name");
        false
    }

    /// What the project now calls a thing that the file may know by an old name.
    pub fn present_name(&self, kind: NameKind, name: &str) -> String {
        // A tag that is new goes below its renamed parent.
        let parents = name.rmatch_indices('.').map(|(dot, _)| dot).filter(|_| kind == NameKind::Tag);
        let mut known = [name.len()].into_iter().chain(parents);
        match known.find_map(|end| Some((self.names.find(kind, &name[..end]).ok()?, end))) {
            Some((index, end)) if self.names.find_declared(kind, &name[..end]).is_none() => {
                [self.names.name(kind, index), &name[end..]].concat()
            }
            _ => name.to_owned(),
        }
    }

    /// The path of the asset of this name, following redirects; or else that of a new one.
    pub fn path_of(&self, kind: NameKind, name: &str) -> String {
        match (self.names.find(kind, name), kind.asset_kind()) {
            (Ok(index), _) => self.names.declared(kind)[index as usize].file.clone(),
            (_, Some(of @ (AssetKind::Curve | AssetKind::Actor))) => {
                AssetFile::path_for(&self.folder, name, of)
            }
            (_, of) => AssetFile::path_for("", name, of.unwrap_or(AssetKind::Tags)),
        }
    }

    /// Leaves a file byte for byte as it is, unless its asset differs.
    pub fn write(&mut self, path: &str, asset: Asset) -> Result<(), Problem> {
        let file = match self.project.file(path) {
            Some(old) if old.is_broken() => return Err(unreadable(old)),
            Some(old) if old.asset() == Some(&asset) => return Ok(()),
            Some(old) => old.edited(asset),
            None => AssetFile::new(path, asset),
        };
        let file = file
            .map_err(|error| Problem::error(Place::FILE, error.to_string(), "import it in smaller parts"))?;
        self.project.insert(file);
        Ok(())
    }

    /// Whatever the file holds, an import never adds an error to a project.
    pub fn verify(&mut self) -> Result<(), Problem> {
        if self.problems.has_errors() || self.project.differences(self.original).next().is_none() {
            return Ok(());
        }
        let errors =
            |project: &Project| project.check().into_iter().filter(Diagnostic::is_error).collect::<Vec<_>>();
        let after = errors(&self.project);
        let before = if after.is_empty() { Vec::new() } else { errors(self.original) };
        // An import can reword an old error, as by declaring a name, so only a new place counts.
        let known: HashSet<_> = before.iter().map(|error| (error.file(), error.field())).collect();
        after.iter().find(|error| !known.contains(&(error.file(), error.field()))).map_or(Ok(()), |error| {
            Err(Problem::error(
                Place::FILE,
                format!("this would break {}: {}", error.file(), error.message()),
                error.hint(),
            ))
        })
    }
}

/// Why a name cannot be stored, if it cannot.
pub fn storage_problem(kind: NameKind, name: &str) -> Option<String> {
    let too_long = (name.len() > NAME_BYTES).then(|| format!("it is longer than {NAME_BYTES} bytes"));
    too_long.or_else(|| name_problem(Some(kind), name))
}

fn unreadable(file: &AssetFile) -> Problem {
    Problem::error(Place::FILE, format!("{} cannot be read whole", file.path()), "fix it first")
}

/// The things that a file has named so far, each of which it may name only once.
#[derive(Default)]
pub struct Named<'a>(HashMap<String, &'a Cell>);

impl<'a> Named<'a> {
    /// `identity` is what the cell turned out to name. A repeat is reported.
    pub fn is_first(&mut self, identity: &str, cell: &'a Cell, problems: &mut Problems) -> bool {
        let first = *self.0.entry(fold(identity)).or_insert(cell);
        let is_first = first.id() == cell.id();
        if !is_first {
            let line = first.place.line.unwrap_or(1);
            let case = if first.text != cell.text && same_name(&first.text, &cell.text) {
                ", as names ignore case"
            } else {
                ""
            };
            let message = format!("{} repeats {} of line {line}{case}", cell.quoted(), first.quoted());
            problems.error(cell.place, message, "remove or rename one of them");
        }
        is_first
    }
}

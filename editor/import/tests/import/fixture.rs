use gasworks_import::{Choice, Import, Options, import};
use gasworks_schemas::assets::{Asset, NameKind};
use gasworks_schemas::rename::rename;
use gasworks_schemas::store::kind_of;
use gasworks_schemas::{AssetFile, Project};

/// With settings, and these files.
pub fn project(files: &[(&str, &str)]) -> Project {
    let mut project = Project::default();
    for (path, text) in [("gasworks.ron", "(format: 1)")].iter().chain(files) {
        project.insert(AssetFile::parse(path, kind_of(path).unwrap(), (*text).to_owned()));
    }
    project
}

pub fn choosing(choice: Choice) -> Options {
    let mut options = Options::default();
    options.choose(choice);
    options
}

pub struct Imported {
    pub import: Import,
    pub project: Project,
}

pub fn imported(bytes: impl AsRef<[u8]>) -> Imported {
    imported_into(&[], bytes)
}

pub fn imported_into(files: &[(&str, &str)], bytes: impl AsRef<[u8]>) -> Imported {
    imported_with(&Options::default(), files, bytes)
}

pub fn imported_with(options: &Options, files: &[(&str, &str)], bytes: impl AsRef<[u8]>) -> Imported {
    imported_as("Table.csv", options, project(files), bytes)
}

pub fn replacing(files: &[(&str, &str)], bytes: impl AsRef<[u8]>) -> Imported {
    imported_with(&choosing(Choice::Replace), files, bytes)
}

/// Also asserts what holds for every import: it adds no error, and a second one changes nothing.
pub fn imported_as(name: &str, options: &Options, mut project: Project, bytes: impl AsRef<[u8]>) -> Imported {
    let first = import(name, bytes.as_ref(), options, &project);
    first.files.iter().for_each(|file| project.insert(file.clone()));
    if first.has_failed() {
        assert!(first.files.is_empty() && first.changes.is_empty());
    } else {
        assert_eq!(project.check().iter().find(|problem| problem.is_error()), None);
        let again = import(name, bytes.as_ref(), options, &project);
        assert!(!again.has_failed() && again.files.is_empty(), "{again:?}");
    }
    Imported { import: first, project }
}

impl Imported {
    /// Imports another file into the result.
    pub fn then(&self, name: &str, options: &Options, bytes: impl AsRef<[u8]>) -> Self {
        imported_as(name, options, self.project.clone(), bytes)
    }

    pub fn renamed(mut self, kind: NameKind, old: &str, new: &str) -> Self {
        self.project = rename(&self.project, kind, old, new, true).unwrap();
        self
    }

    #[track_caller]
    pub fn asset(&self, path: &str) -> &Asset {
        self.project.asset(path).unwrap_or_else(|| panic!("no {path}: {:?}", self.import))
    }

    /// Asserts that a file holds the same asset as this text.
    #[track_caller]
    pub fn holds(&self, path: &str, text: &str) -> &Self {
        assert_eq!(Some(self.asset(path)), project(&[(path, text)]).asset(path));
        self
    }

    #[track_caller]
    pub fn has_keys(&self, curve: &str, keys: &str) -> &Self {
        self.holds(&format!("Table/{curve}.curve.ron"), &format!("(keys: [{keys}])"))
    }

    #[track_caller]
    pub fn is_quiet(&self) -> &Self {
        assert_eq!(self.import.problems, []);
        self
    }

    #[track_caller]
    fn reports(&self, is_error: bool, line: u32, words: &str) -> &Self {
        let mut problems = self.import.problems.iter().filter(|problem| problem.is_error == is_error);
        let is_found = problems
            .any(|problem| problem.place.line.unwrap_or(0) == line && problem.message.contains(words));
        assert!(
            is_found && self.import.has_failed() == is_error,
            "no `{words}` at {line}: {:#?}",
            self.import.problems
        );
        self
    }

    /// Line 0 is the whole file.
    #[track_caller]
    pub fn warns(&self, line: u32, words: &str) -> &Self {
        self.reports(false, line, words)
    }

    #[track_caller]
    pub fn fails(&self, line: u32, words: &str) -> &Self {
        self.reports(true, line, words)
    }

    #[track_caller]
    pub fn offers(&self, choices: &[Choice]) {
        assert_eq!(self.import.problems[0].choices, choices);
    }
}

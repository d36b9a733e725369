//! New projects: empty, of a genre, or a copy of a sample.

mod genre;

use std::path::{Path, PathBuf};

use directories::UserDirs;
use gasworks_samples::{ARENA, Files, TACTICS};
use gasworks_schemas::assets::{Asset, Settings};
use gasworks_schemas::store::{kind_of, project_around, project_below, save_changes, write_atomically};
use gasworks_schemas::{AssetFile, Formula, Project, SETTINGS_FILE};

pub use genre::Genre;

/// What a new project's `team` and `speed` read.
const BODY: &str = r#"(
    description: "What every actor on the stage needs.",
    attributes: [
        (
            name: "Team",
            description: "Actors with the same value are allies.",
        ),
        (
            name: "Speed",
            description: "How fast it walks, in units a second.",
            base: 5,
            min: 0,
        ),
    ],
)
"#;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Sample {
    /// A real-time brawler, with the cookbook
    Arena,
    /// A turn-based fight on a grid, with a deck of cards
    Tactics,
}

impl Sample {
    fn files(self) -> &'static Files {
        match self {
            Self::Arena => &ARENA,
            Self::Tactics => &TACTICS,
        }
    }

    pub fn project(self) -> Project {
        project_of(self.files().texts)
    }
}

/// From each file's path and text.
fn project_of(texts: &[(&str, &str)]) -> Project {
    let mut project = Project::default();
    for (path, text) in texts {
        if let Some(kind) = kind_of(path) {
            project.insert(AssetFile::parse(path, kind, (*text).to_owned()));
        }
    }
    project
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Starter {
    Empty,
    Genre(Genre),
    Sample(Sample),
}

impl Starter {
    /// Each with its name, and what it is.
    pub const ALL: [(Self, &str, &str); 6] = [
        (Self::Empty, "Empty", "Only a team and a walking speed"),
        (Self::Genre(Genre::Action), "Action", "Melee, stamina, a dodge and armor"),
        (Self::Genre(Genre::Moba), "MOBA", "Mana, basic attacks, and physical and magic damage"),
        (Self::Genre(Genre::TurnBased), "Turn-based", "Initiative, action points and moves by tiles"),
        (Self::Sample(Sample::Arena), "Arena sample", "A real-time brawler, with the cookbook"),
        (
            Self::Sample(Sample::Tactics),
            "Tactics sample",
            "A turn-based fight on a grid, with a deck of cards",
        ),
    ];

    /// Writes the project into a folder, which may exist as long as nothing in it would be replaced.
    pub fn create(self, folder: &Path) -> Result<(), String> {
        let project = self.project(folder)?;
        let images = if let Self::Sample(sample) = self { sample.files().images } else { &[] };
        let paths = project.files().map(|file| file.path()).chain(images.iter().map(|(path, _)| *path));
        if let Some(taken) = paths.map(|path| folder.join(path)).find(|path| path.exists()) {
            return Err(format!("{} exists already; choose another folder", taken.display()));
        }
        refuse_shared_folder(folder)?;
        save_changes(folder, &Project::default(), &project).map_err(|error| error.to_string())?;
        for (path, bytes) in images {
            write_atomically(&folder.join(path), bytes).map_err(|error| error.to_string())?;
        }
        Ok(())
    }

    fn project(self, folder: &Path) -> Result<Project, String> {
        if let Self::Sample(sample) = self {
            return Ok(sample.project());
        }
        let absolute = std::path::absolute(folder).unwrap_or_default();
        let name = absolute.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (mut project, settings) = match self {
            Self::Genre(genre) => {
                let project = genre.project();
                let settings = project.settings().cloned().unwrap_or_default();
                (project, settings)
            }
            _ => {
                let speed = Some(Formula::new("self.Speed"));
                let settings = Settings { team: Some("Team".to_owned()), speed, ..Settings::default() };
                (project_of(&[("Body.attributes.ron", BODY)]), settings)
            }
        };
        let settings = Asset::Settings(Settings { name, ..settings });
        let file = match project.file(SETTINGS_FILE) {
            Some(file) => file.edited(settings),
            None => AssetFile::new(SETTINGS_FILE, settings),
        };
        project.insert(file.map_err(|error| error.to_string())?);
        Ok(project)
    }
}

/// A project reads and watches all that is below its folder.
fn refuse_shared_folder(folder: &Path) -> Result<(), String> {
    let (real, shown) = (resolved(folder), folder.display());
    let user = UserDirs::new();
    let users = user.iter().flat_map(|user| {
        [Some(user.home_dir()), user.desktop_dir(), user.document_dir(), user.download_dir()]
    });
    if users.flatten().chain([&*std::env::temp_dir()]).any(|general| resolved(general).starts_with(&real)) {
        return Err(format!(
            "a project takes in everything below its folder, so it cannot go straight into {}; give it a new folder there",
            real.display()
        ));
    }
    if let Some(outer) = project_around(&real) {
        return Err(format!(
            "{shown} is inside the project in {}; choose a folder outside it",
            outer.display()
        ));
    }
    project_below(folder).map_or(Ok(()), |inner| {
        Err(format!("{shown} holds the project in {}; choose a new folder", inner.display()))
    })
}

/// Without links and `..`, as far as it exists.
fn resolved(folder: &Path) -> PathBuf {
    let whole = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    let through = |above: &Path| Some(above.canonicalize().ok()?.join(whole.strip_prefix(above).ok()?));
    whole.ancestors().find_map(through).unwrap_or_else(|| whole.clone())
}

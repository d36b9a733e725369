use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gasworks_build::Output;

use crate::analysis::handout::Handout;
use crate::document::Document;
use crate::starter::Starter;

/// With no desktop portal, rfd answers at once just as if it had been cancelled. Nobody cancels this fast.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

/// What a file or folder is wanted for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    NewProject(Starter),
    OpenProject,
    Import,
    Export(Output),
    HandOff(Handout),
    ExportCurves,
    ExportSweep,
    OpenRecording,
}

impl Purpose {
    /// A title, what to give, and the word on the button.
    pub fn words(self) -> [&'static str; 3] {
        match self {
            Self::NewProject(_) => ["New project", "Folder for the new project", "Create"],
            Self::OpenProject => ["Open project", "Folder that holds gasworks.ron", "Open"],
            Self::Import => {
                ["Import tags, curves or attributes", "An ini, CSV, JSON or xlsx file", "Preview"]
            }
            Self::OpenRecording => ["Open a game's recording", "Recording file", "Open"],
            Self::Export(Output::Bundle) => ["Export for a game", "Bundle file", "Export"],
            Self::Export(Output::Rust) => {
                ["Export names for Rust", "Rust file, with a constant for every name", "Export"]
            }
            Self::Export(Output::C) => {
                ["Export names for C", "C header, with a constant for every name", "Export"]
            }
            Self::Export(Output::CSharp) => {
                ["Export names for C#", "C# file, with a constant for every name", "Export"]
            }
            Self::HandOff(Handout::Balance) => {
                ["Export the balance sheet", "An .xlsx or .csv file", "Export"]
            }
            Self::HandOff(Handout::Text) => ["Export players' text", "A .csv, .po or .pot file", "Export"],
            Self::HandOff(Handout::Needs) => ["Export what the game must supply", "Markdown file", "Export"],
            Self::ExportCurves => ["Export curves as CSV", "CSV file", "Export"],
            Self::ExportSweep => ["Export the sweep", "CSV file", "Export"],
        }
    }

    pub fn suggestion(self, document: Option<&Document>) -> PathBuf {
        let home =
            directories::UserDirs::new().map(|folders| folders.home_dir().to_owned()).unwrap_or_default();
        let folder = document.and_then(|document| std::path::absolute(document.folder()).ok());
        match (self, folder) {
            (Self::Export(Output::Bundle), Some(folder)) => {
                folder.join(format!("{}.bundle", folder.file_name().unwrap_or_default().display()))
            }
            (Self::Export(Output::Rust), Some(folder)) => folder.join("names.rs"),
            (Self::Export(Output::C), Some(folder)) => folder.join("names.h"),
            (Self::Export(Output::CSharp), Some(folder)) => folder.join("Names.cs"),
            (Self::HandOff(Handout::Balance), _) => home.join("balance.xlsx"),
            (Self::HandOff(Handout::Text), _) => home.join("text.csv"),
            (Self::HandOff(Handout::Needs), _) => home.join("needs.md"),
            (Self::ExportCurves, _) => home.join("curves.csv"),
            (Self::ExportSweep, _) => home.join("sweep.csv"),
            (Self::NewProject(_), _) => home.join("My game"),
            _ => home,
        }
    }
}

/// How paths are asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum FileDialogs {
    /// The system's dialogs, and a typed path where it has none.
    Native,
    Typed,
}

pub struct NoFileDialog;

impl FileDialogs {
    /// `None` if the user cancelled.
    pub(in crate::ui) fn ask(
        self,
        purpose: Purpose,
        suggestion: &Path,
    ) -> Result<Option<PathBuf>, NoFileDialog> {
        if self == Self::Typed {
            return Err(NoFileDialog);
        }
        let start = suggestion.ancestors().find(|folder| folder.is_dir()).unwrap_or(suggestion);
        let (dialog, asked) =
            (rfd::FileDialog::new().set_title(purpose.words()[0]).set_directory(start), Instant::now());
        let path = match purpose {
            Purpose::NewProject(_) | Purpose::OpenProject => {
                dialog.set_can_create_directories(true).pick_folder()
            }
            Purpose::Import => {
                // Some systems match extensions by case.
                let lower = ["ini", "csv", "tsv", "txt", "json", "xlsx", "xlsm"].map(str::to_owned);
                let both = [lower.clone().map(|extension| extension.to_uppercase()), lower].concat();
                dialog.add_filter("Tables and tag files", &both).pick_file()
            }
            Purpose::OpenRecording => dialog.pick_file(),
            Purpose::Export(_) | Purpose::HandOff(_) | Purpose::ExportCurves | Purpose::ExportSweep => {
                let formats: &[(&str, &[&str])] = match purpose {
                    Purpose::HandOff(Handout::Balance) => &[("Excel workbook", &["xlsx"]), ("CSV", &["csv"])],
                    Purpose::HandOff(Handout::Text) => &[("CSV", &["csv"]), ("gettext", &["po", "pot"])],
                    _ => &[],
                };
                let dialog =
                    formats.iter().fold(dialog, |dialog, (name, endings)| dialog.add_filter(*name, endings));
                dialog.set_file_name(suggestion.file_name().unwrap_or_default().to_string_lossy()).save_file()
            }
        };
        if path.is_none() && asked.elapsed() < QUICKEST_CANCEL { Err(NoFileDialog) } else { Ok(path) }
    }
}

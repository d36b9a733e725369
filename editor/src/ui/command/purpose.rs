use std::path::{Path, PathBuf};

use gasworks_build::Output;

use crate::analysis::handout::Handout;
use crate::document::Document;
use crate::starter::Starter;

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
            (Self::NewProject(_), _) => free_folder(&home, "My game"),
            _ => home,
        }
    }
}

/// A folder of this name that does not exist yet, with a number after it if need be.
pub fn free_folder(parent: &Path, name: &str) -> PathBuf {
    let mut folder = parent.join(name);
    let mut number = 1;
    while folder.exists() {
        number += 1;
        folder = parent.join(format!("{name} {number}"));
    }
    folder
}

use crate::ui::command::Purpose;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::analysis::handout::Handout;

/// With no desktop portal, rfd answers at once just as if it had been cancelled. Nobody cancels this fast.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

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

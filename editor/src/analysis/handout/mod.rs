//! Files for the rest of the team: the balance sheet, the text to translate, and what the game must supply.

mod needs;
mod spreadsheet;
mod texts;

use std::path::Path;

use gasworks_runtime::{Library, TemplateId};

use crate::describe::balance::Balance;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handout {
    Balance,
    Text,
    Needs,
}

impl Handout {
    pub const ALL: [Self; 3] = [Self::Balance, Self::Text, Self::Needs];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Balance => "the balance sheet",
            Self::Text => "players' text",
            Self::Needs => "what the game must supply",
        }
    }

    /// What to write to a file, in the format that its name asks for. `actor` is the balance sheet's.
    pub fn bytes(self, library: &Library, actor: Option<TemplateId>, to: &Path) -> Result<Vec<u8>, String> {
        let balance = || Balance::new(library, actor).map_err(|error| error.to_string());
        let extension = to.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let unknown = |endings: &str| {
            Err(format!("{} names no format for {}; end it in {endings}", to.display(), self.noun()))
        };
        match (self, extension.as_str()) {
            (Self::Balance, "xlsx") => spreadsheet::xlsx(&balance()?).map_err(|error| error.to_string()),
            (Self::Balance, "csv") => spreadsheet::csv(&balance()?),
            (Self::Balance, _) => unknown(".xlsx or .csv"),
            (Self::Text, "csv") => over_its_like(to, texts::csv(library)?),
            (Self::Text, "po" | "pot") => texts::spare_translations(to).map(|()| texts::po(library).into()),
            (Self::Text, _) => unknown(".csv, .po or .pot"),
            (Self::Needs, _) => over_its_like(to, needs::page(library.checked()).into()),
        }
    }
}

/// Refuses to replace a file that starts with another line: a table that has gained translations, or someone's notes.
fn over_its_like(to: &Path, new: Vec<u8>) -> Result<Vec<u8>, String> {
    let first_line = |bytes: &[u8]| {
        String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').lines().next().map(str::to_owned)
    };
    let old = to.is_file().then(|| std::fs::read(to).ok()).flatten();
    match old.and_then(|old| first_line(&old)) {
        Some(line) if first_line(&new).as_ref() != Some(&line) => Err(format!(
            "{} holds more than an earlier export, which would be lost; name another file",
            to.display()
        )),
        _ => Ok(new),
    }
}

//! What the panes ask for. It knows none of them, so all of them can use it.

mod pane;
mod preview;
mod purpose;
mod tutorial;

use crate::analysis::live::Game;
use std::path::PathBuf;

use gasworks_schemas::assets::Asset;
use gasworks_schemas::path::FieldPath;

pub use pane::Pane;
pub use preview::{Inspection, PreviewCommand};
pub use purpose::{Purpose, free_folder};
pub use tutorial::Tutorial;

use crate::analysis::usages::Subject;
use crate::document::recipes::Recipe;
use crate::document::{Edit, Template};
use crate::manual::{Place, Spot};
use crate::starter::{Sample, Starter};

/// Something that a panel asks for. Commands run after the frame is drawn, in order.
pub enum Command {
    Edit(Edit),
    /// Makes the edit, says what it did, and shows the result.
    Import {
        edit: Edit,
        summary: String,
        then: Box<Command>,
    },
    Undo,
    Redo,
    Save,
    /// Opens a file in the editor, and brings a field into view.
    Show(String, Option<FieldPath>),
    /// Opens a file as text, where its comments are.
    ShowText(String),
    /// Shows the Usages pane, for this or else for the open asset.
    FindUsages(Option<Subject>),
    /// As `Show`, while the Usages pane keeps its list.
    FollowUsage(String, FieldPath),
    /// Opens the Sweep pane on a number in a file. Its value tells it from others in the same formula.
    Sweep(String, FieldPath, Option<f64>),
    CloseTab(String),
    /// Closes all but this one.
    CloseOtherTabs(String),
    /// Opens the manual where it was left.
    OpenManual,
    Help(Place),
    /// Opens the manual at a heading that was found in it.
    Read(Spot),
    /// Takes a project off the list of recent ones.
    ForgetProject(PathBuf),
    Reveal(Pane),
    ResetLayout,
    Preview(PreviewCommand),
    /// Attaches to a game, or asks which.
    Attach(Option<Game>),
    Ask(Ask),
    /// Makes the edit at once if that breaks nothing, since undo brings it back; otherwise asks.
    Delete(Edit),
    /// Asks for a file or folder, then acts on it.
    Choose(Purpose),
    /// Asks first if there are unsaved edits.
    Leave(Leaving),
    /// Settles conflicts with the versions on disk.
    Resolve {
        paths: Vec<String>,
        keep_mine: bool,
    },
    Recover(Recover),
}

/// A dialog to open. A text is a file's path unless it says otherwise.
pub enum Ask {
    Create {
        asset: Box<Asset>,
        folder: String,
        name: String,
    },
    Duplicate(String),
    Variant(String),
    RenameFile(String),
    /// With the tag.
    RenameTag(String),
    Move(Vec<String>),
    /// A new ability, with this template chosen.
    Ability(Template),
    Recipes,
    Recipe(&'static Recipe),
    GoTo,
}

impl Ask {
    pub fn create(asset: Asset, folder: &str, name: &str) -> Self {
        Self::Create { asset: asset.into(), folder: folder.to_owned(), name: name.to_owned() }
    }
}

/// What to do about the edits that an earlier run did not save.
#[derive(Clone, Copy)]
pub enum Recover {
    Offer,
    Restore,
    Postpone,
    Discard,
}

/// A way to leave the open project.
#[derive(Clone, Debug)]
pub enum Leaving {
    Open(PathBuf),
    New(Starter, PathBuf),
    /// To play the user's own copy of it.
    Sample(Sample),
    /// To follow it in a new project.
    Tutorial(Tutorial),
    Close,
    Quit,
}

impl Command {
    pub fn show(path: &str) -> Self {
        Self::Show(path.to_owned(), None)
    }
}

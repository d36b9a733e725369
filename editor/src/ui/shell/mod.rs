//! What surrounds the panels: menus, the dock, dialogs and the status bar.

mod along;
mod attach;
mod conflict;
mod deletion;
mod dialog;
mod dock;
mod file_dialogs;
mod gallery;
mod go_to;
mod import;
mod invitation;
mod menu;
mod new_ability;
mod recovery;
mod start;
mod status;

pub use conflict::conflict;
pub use dialog::{Answer, Dialog};
pub use dock::{default_layout, panes, reveal};
pub use file_dialogs::{FileDialogs, NoFileDialog};
pub use import::dropped_file;
pub use menu::{menu_bar, shortcuts};
pub use recovery::recovery;
pub use start::{Recent, opening, start_page};
pub use status::{Notice, status_bar};

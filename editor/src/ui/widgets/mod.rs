//! The editor's own widgets. Panels are put together from these.

mod controls;
mod cue_look;
mod display;
mod fields;
mod form;
mod formula;
mod growing_box;
pub mod help;
mod icon;
mod layout;
mod list;
mod list_focus;
mod list_keys;
mod magnitude;
mod menu_items;
mod mistakes;
mod number;
mod picker;
mod search;
mod tree_row;

pub use controls::{Named, add_button, dropdown, icon_button, primary_button, select_all, text_box};
pub use cue_look::CueLook;
pub use display::{display_fields, icon, tooltip};
pub use form::{Form, Jump, Moment, land};
pub use growing_box::GrowingBox;
pub use icon::paint_icon;
pub use layout::{banner, card, chip, column, empty_state, padded, painted_line, part};
pub use list_focus::ListFocus;
pub use list_keys::ListKeys;
pub use menu_items::{find_usages_item, keyed_item, new_asset_items};
pub use mistakes::{Missing, Mistakes, problem_line};
pub use number::{number_box, take_refusal};
pub use picker::{list_popup, pick_name};
pub use search::{Candidate, Search, filter_box};
pub use tree_row::TreeRow;

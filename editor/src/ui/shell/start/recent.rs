//! The start page's list of recent projects.

use std::path::PathBuf;

use egui::{Align2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use gasworks_schemas::SETTINGS_FILE;

use crate::ui::command::{Command, Leaving};
use crate::ui::theme::{GAP, RADIUS, ROW, bold_font, icon_font, icons, palette, small_font};
use crate::ui::widgets::{Named, icon_button, painted_line, part};

const HEIGHT: f32 = 44.0;

pub struct Recent {
    folder: PathBuf,
    name: String,
    is_missing: bool,
}

impl Recent {
    /// A project whose name is not known goes by its folder's.
    pub fn look_up(folder: PathBuf, name: Option<String>) -> Self {
        let name =
            name.unwrap_or_else(|| folder.file_name().unwrap_or_default().to_string_lossy().into_owned());
        Self { is_missing: !folder.join(SETTINGS_FILE).is_file(), folder, name }
    }

    /// The text that the fonts must cover.
    pub fn letters(&self) -> String {
        format!("{}{}", self.name, self.folder.display())
    }

    pub(super) fn show(&self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let palette = palette(ui);
        let place = self.folder.display().to_string();
        let (rect, row) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click());
        let (title, glyph, colour) = match self.is_missing {
            true => (format!("{} (missing)", self.name), icons::WARNING, palette.warning),
            false => (self.name.clone(), icons::FOLDER, palette.weak),
        };
        row.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &place));
        ui.ctx().accesskit_node_builder(row.id, |node| node.set_value(title.as_str()));
        let painter = ui.painter();
        if row.contains_pointer() || row.has_focus() {
            painter.rect_filled(rect, RADIUS, palette.card);
        }
        painter.text(
            rect.left_center() + vec2(GAP, 0.0),
            Align2::LEFT_CENTER,
            glyph,
            icon_font(17.0),
            colour,
        );
        let (left, right) = (rect.left_center() + vec2(34.0, 0.0), rect.right() - ROW - GAP);
        let ink = if self.is_missing { palette.weak } else { palette.text };
        painted_line(painter, left - vec2(0.0, 8.0), right, &title, bold_font(13.0), ink);
        let end = end_that_fits(ui, &place, right - left.x);
        painted_line(painter, left + vec2(0.0, 9.0), right, &end, small_font(), palette.weak);

        let button =
            Rect::from_center_size(rect.right_center() - vec2(ROW / 2.0 + 4.0, 0.0), Vec2::splat(ROW));
        let remove = icon_button(&mut part(ui, &place, button), icons::X, "Remove from this list");
        if remove.named(format!("Forget {place}")).clicked() {
            commands.push(Command::ForgetProject(self.folder.clone()));
        }
        let hint = if self.is_missing { format!("There is no project in {place} any more") } else { place };
        // It may be back by now, so even a missing one is tried.
        if row.on_hover_text(hint).clicked() {
            commands.push(Command::Leave(Leaving::Open(self.folder.clone())));
        }
    }
}

/// A path's last folders tell most about it.
fn end_that_fits(ui: &Ui, path: &str, width: f32) -> String {
    let fits = |text: &String| {
        ui.painter().layout_no_wrap(text.clone(), small_font(), palette(ui).weak).size().x <= width
    };
    let ends = path.match_indices(['/', '\\']).map(|(at, _)| format!("…{}", &path[at..]));
    std::iter::once(path.to_owned()).chain(ends).find(fits).unwrap_or_else(|| path.to_owned())
}

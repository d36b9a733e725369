use std::time::Duration;

use egui::{Align, Context, Layout, Modal, RichText, ScrollArea};

use crate::describe::words::counted;
use crate::document::{Abandoned, Document};
use crate::ui::Command;
use crate::ui::command::Recover;
use crate::ui::theme::{GAP, palette};
use crate::ui::widgets::primary_button;

/// Offers back the edits that an earlier run did not save. Only its Discard button gives them up.
pub fn recovery(ctx: &Context, document: &Document, offer: &Abandoned, commands: &mut Vec<Command>) {
    let id = egui::Id::new("recovery");
    let area = Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 96.0]);
    let modal = Modal::new(id).area(area).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
        ui.set_width(480.0);
        ui.heading("Restore your unsaved edits?");
        ui.add_space(GAP);
        let (files, when) = (offer.files(), ago(offer.age()));
        ui.label(format!(
            "Gasworks closed before it saved {}, last edited {when}:",
            counted(files.len(), "file")
        ));
        let height = ui.text_style_height(&egui::TextStyle::Body);
        ScrollArea::vertical().max_height(160.0).auto_shrink([false, true]).show_rows(
            ui,
            height,
            files.len(),
            |ui, rows| {
                for change in &files[rows] {
                    let (path, weak) = (change.path(), palette(ui).weak);
                    let (words, colour) = match (change.text_before(), change.text_after()) {
                        _ if document.is_at_odds_with(change) => {
                            (format!("{path} (also changed on disk)"), palette(ui).warning)
                        }
                        (None, _) => (format!("{path} (new)"), weak),
                        (_, None) => (format!("{path} (to be deleted)"), weak),
                        _ => (path.to_owned(), weak),
                    };
                    ui.add(egui::Label::new(RichText::new(words).color(colour)).truncate());
                }
            },
        );
        ui.add_space(GAP);
        ui.label("Restoring writes nothing until you save, and you can undo it.");
        ui.add_space(GAP);
        let buttons = |ui: &mut egui::Ui| {
            let restore = primary_button(ui, "Restore");
            let later =
                ui.button("Not now").on_hover_text("They stay under File, and are offered at the next start");
            let discard = ui.button(RichText::new("Discard them").color(palette(ui).error));
            let choices =
                [(restore, Recover::Restore), (later, Recover::Postpone), (discard, Recover::Discard)];
            choices.into_iter().find(|(button, _)| button.clicked()).map(|(_, choice)| choice)
        };
        ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner
    });
    let choice = if modal.should_close() { Some(Recover::Postpone) } else { modal.inner };
    commands.extend(choice.map(Command::Recover));
}

fn ago(age: Duration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    match units.into_iter().find(|(seconds, _)| age.as_secs() >= *seconds) {
        Some((seconds, unit)) => format!("{} ago", counted((age.as_secs() / seconds) as usize, unit)),
        None => "moments ago".to_owned(),
    }
}

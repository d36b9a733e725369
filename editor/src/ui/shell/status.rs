use egui::{Align, Align2, Button, Label, Layout, RichText, Ui};
use gasworks_schemas::check::Checked;

use crate::describe::words::{capitalised, counted};
use crate::ui::command::Pane;

use crate::ui::Command;
use crate::ui::preview::link_status;
use crate::ui::theme::{icons, palette};
use crate::ui::widgets::banner;
use crate::ui::workspace::Workspace;

/// The outcome of the last command. An error floats above the panes until it is dismissed or overtaken.
#[derive(Default)]
pub struct Notice {
    text: String,
    is_error: bool,
    /// Whether it came while the user was at other work, which must not wipe it.
    is_late: bool,
}

impl Notice {
    pub fn info(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn error(text: String) -> Self {
        Self { text: capitalised(&text), is_error: true, is_late: false }
    }

    pub fn late_error(text: String) -> Self {
        Self { is_late: true, ..Self::error(text) }
    }

    /// For the outcome of everyday work.
    pub fn overtake(&mut self, next: Self) {
        if !self.is_late {
            *self = next;
        }
    }

    pub fn is_error(&self) -> bool {
        self.is_error
    }
}

pub fn status_bar(
    ui: &mut Ui,
    workspace: Option<&Workspace>,
    notice: &mut Notice,
    commands: &mut Vec<Command>,
) {
    let palette = palette(ui);
    let frame = egui::Frame::NONE.fill(palette.frame).inner_margin(egui::Margin::symmetric(10, 0));
    egui::Panel::bottom("status").frame(frame).show_separator_line(false).exact_size(24.0).show(ui, |ui| {
        let Some(Workspace { document, preview, .. }) = workspace else { return };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 14.0;
            let unsaved = document.unsaved().count();
            if unsaved == 0 {
                ui.label(RichText::new("All saved").small().weak());
            } else if ui
                .add(
                    Button::new(RichText::new(format!("● {} to save", counted(unsaved, "file"))).small())
                        .frame(false),
                )
                .clicked()
            {
                commands.push(Command::Save);
            }
            link_status(ui, preview, commands);
            let problems = || document.finished_check().into_iter().flat_map(Checked::diagnostics);
            let (errors, all) = (problems().filter(|problem| problem.is_error()).count(), problems().count());
            for (count, noun) in
                [(all - errors, "warning"), (errors, "error")].into_iter().filter(|(count, _)| *count > 0)
            {
                let words =
                    RichText::new(counted(count, noun)).small().color(palette.of_problem(noun == "error").1);
                if ui.add(Button::new(words).frame(false)).clicked() {
                    commands.push(Command::Reveal(Pane::Problems));
                }
            }
            if !document.checked().is_finished() {
                ui.label(RichText::new("Checking…").small().weak());
            }
            let text = if notice.is_error || notice.text.is_empty() {
                RichText::new(document.name()).weak()
            } else {
                RichText::new(&notice.text)
            };
            let label = Label::new(text.small()).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(label).on_hover_text(document.folder().display().to_string())
            });
        });
    });
    if notice.is_error {
        egui::Area::new("notice".into())
            .order(egui::Order::Foreground)
            .anchor(Align2::CENTER_TOP, [0.0, 34.0])
            .show(ui.ctx(), |ui| {
                egui::Frame::popup(ui.style())
                    .stroke((1.0, palette.error))
                    .fill(palette.tint(palette.error))
                    .show(ui, |ui| {
                        ui.set_width(560.0);
                        if banner(ui, (icons::WARNING, palette.error), &notice.text, Some("Dismiss")) {
                            *notice = Notice::default();
                        }
                    });
            });
    }
}

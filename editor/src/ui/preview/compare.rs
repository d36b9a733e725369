//! A pinned run, and the Compare pane, which tells how the present one differs from it.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use egui::{
    Align, Align2, Label, Layout, Link, RichText, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2,
};
use gasworks_schemas::Project;

use super::{Preview, Run};
use crate::analysis::compare::{Change, Changes, Figures, Shift};
use crate::analysis::timeline::Timeline;
use crate::document::Document;
use crate::ui::Command;
use crate::ui::command::Pane;
use crate::ui::command::PreviewCommand;
use crate::ui::jobs::{self, Latest};
use crate::ui::theme::{GAP, body_font, bold, bold_font, icon, icons, palette};
use crate::ui::widgets::{Named, banner, empty_state, icon_button, padded, painted_line, primary_button};

const LINE: f32 = 20.0;
const NUMBER_WIDTH: f32 = 62.0;

type Differences = (Vec<Shift>, Vec<Change>);

pub(super) struct Pin {
    /// The path of what was played.
    pub subject: Option<String>,
    pub timeline: Arc<Timeline>,
    project: Project,
    is_long: bool,
    /// Worked out by whoever first compares, which lets go of the run's events.
    figures: Arc<LazyLock<Figures, Box<dyn FnOnce() -> Figures + Send>>>,
    /// Against the run with this serial. It is worked out only when the pane is in view.
    differences: RefCell<Latest<u64, Differences>>,
}

impl Pin {
    pub fn new(run: &Run, subject: Option<String>) -> Self {
        let (trace, timeline) = (Arc::clone(&run.trace), Arc::clone(&run.timeline));
        Self {
            subject,
            is_long: run.is_long,
            timeline: Arc::clone(&run.timeline),
            project: run.trace.library.checked().project().clone(),
            figures: Arc::new(LazyLock::new(Box::new(move || Figures::of(&trace, &timeline)))),
            differences: RefCell::default(),
        }
    }

    fn name(&self, document: &Document) -> String {
        let path = self.subject.as_deref().unwrap_or_default();
        let file = document.project().file(path).or(self.project.file(path));
        file.map_or("nothing", |file| file.name()).to_owned()
    }
}

pub(super) fn pin_button(ui: &mut Ui, preview: &Preview, commands: &mut Vec<Command>) {
    let (glyph, name, command) = match preview.pin {
        Some(_) => (icons::PUSH_PIN_SLASH, "Unpin the run", PreviewCommand::Unpin),
        None => (icons::PUSH_PIN, "Pin this run", PreviewCommand::Pin),
    };
    commands.extend(icon_button(ui, glyph, name).clicked().then_some(Command::Preview(command)));
}

/// Says what the faint lines in the timeline are.
pub(super) fn legend(ui: &mut Ui, preview: &Preview, document: &Document, commands: &mut Vec<Command>) {
    let Some(pin) = &preview.pin else { return };
    let words = format!("Faint lines are the pinned run of {}.", pin.name(document));
    let is_clicked = banner(ui, (icons::PUSH_PIN, palette(ui).weak), &words, Some("Compare"));
    commands.extend(is_clicked.then_some(Command::Reveal(Pane::Compare)));
}

pub fn compare(ui: &mut Ui, preview: &Preview, document: &Document, commands: &mut Vec<Command>) {
    padded(ui, |ui| {
        let Some(pin) = &preview.pin else {
            empty_state(ui, icons::PUSH_PIN, "No run is pinned", "Pin one, then edit, to see what moves.");
            ui.add_space(GAP);
            let is_clicked = ui.vertical_centered(|ui| primary_button(ui, "Pin this run").clicked()).inner;
            return commands.extend(is_clicked.then_some(Command::Preview(PreviewCommand::Pin)));
        };
        heading(ui, pin, preview, document, commands);
        let (run, mut differences) = (&preview.run, pin.differences.borrow_mut());
        let (trace, timeline, pinned) =
            (Arc::clone(&run.trace), Arc::clone(&run.timeline), Arc::clone(&pin.figures));
        let (old, new) = (pin.project.clone(), document.project().clone());
        let is_long = pin.is_long || run.is_long || jobs::is_large(document);
        differences.catch_up_with(ui.ctx(), is_long, preview.serial, move || {
            (pinned.shifts_to(&Figures::of(&trace, &timeline)), Changes::between(&old, &new).list)
        });
        let Some((shifts, changes)) = differences.get() else { return drop(ui.weak("Comparing…")) };
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = LINE;
        let rows = changes.len() + 1 + shifts.len().max(1);
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, LINE, rows, |ui, rows| {
            for row in rows {
                match row.checked_sub(changes.len()).map(|row| row.checked_sub(1).map(|row| shifts.get(row)))
                {
                    None => change_line(ui, &changes[row], commands),
                    Some(None) => {
                        line(ui, "Result", ["Pinned", "Now", "Change", "%"].map(str::to_owned), true)
                    }
                    Some(Some(Some(shift))) => line(ui, &shift.figure.to_string(), shift.words(), false),
                    Some(Some(None)) => _ = ui.weak("No result has moved."),
                }
            }
        });
    });
}

fn heading(ui: &mut Ui, pin: &Pin, preview: &Preview, document: &Document, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (label, command) in [("Unpin", PreviewCommand::Unpin), ("Pin again", PreviewCommand::Pin)] {
                commands.extend(ui.button(label).clicked().then_some(Command::Preview(command)));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.label(icon(icons::PUSH_PIN).weak());
                ui.add(Label::new(bold(pin.name(document))).truncate());
            });
        });
    });
    if pin.subject != preview.subject {
        let now = preview.subject(document).map_or("nothing", |file| file.name());
        let words = format!("What plays now is {now}, which is not what was pinned.");
        let path = pin.subject.clone().filter(|path| document.project().file(path).is_some());
        if banner(ui, (icons::INFO, palette(ui).weak), &words, path.as_ref().map(|_| "Go back")) {
            commands.extend(path.map(|path| Command::Preview(PreviewCommand::Play(path))));
        }
    }
    if preview.run.trace.stopped.is_some() || !preview.run.left_out.is_empty() {
        banner(
            ui,
            palette(ui).of_problem(false),
            "The present run is not whole; the timeline says why.",
            None,
        );
    }
}

fn change_line(ui: &mut Ui, change: &Change, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        ui.label(icon(icons::PENCIL_SIMPLE).weak());
        let Some((path, field)) = &change.place else { return drop(ui.label(&change.words)) };
        if ui
            .add(Link::new(RichText::new(&change.words)))
            .named(&change.words)
            .on_hover_text(&change.words)
            .clicked()
        {
            commands.push(Command::Show(path.clone(), Some(field.clone())));
        }
    });
}

fn line(ui: &mut Ui, name: &str, numbers: [String; 4], is_header: bool) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width().min(640.0), LINE), Sense::hover());
    response.widget_info(|| {
        WidgetInfo::labeled(WidgetType::Other, true, format!("{name}: {}", numbers.join(" | ")))
    });
    let (palette, font) = (palette(ui), if is_header { bold_font(12.0) } else { body_font() });
    let left = rect.right() - GAP - 4.0 * NUMBER_WIDTH;
    painted_line(ui.painter(), rect.left_center(), left, name, font.clone(), palette.text);
    for (index, text) in numbers.iter().enumerate() {
        let end = egui::pos2(left + NUMBER_WIDTH * (index + 1) as f32, rect.center().y);
        let colour = if index == 0 && !is_header { palette.weak } else { palette.text };
        ui.painter().text(end, Align2::RIGHT_CENTER, text, font.clone(), colour);
    }
    ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, palette.line));
}

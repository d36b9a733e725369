//! What shows while no project is open.

mod recent;
mod sketch;
mod tile;

use std::path::Path;

use egui::{Align, Button, Layout, RichText, ScrollArea, Ui, vec2};
pub use recent::Recent;

use self::tile::{Tile, tiles};
use crate::manual;
use crate::starter::{Sample, Starter};
use crate::ui::command::{Command, Leaving, Purpose, Tutorial};
use crate::ui::theme::{GAP, WIDE, bold_font, icon, icons, palette};
use crate::ui::widgets::{Named, column, empty_state};

const WIDEST: f32 = 1120.0;
/// About how high the page is, to set it a little above the middle of a tall window.
const HEIGHT: f32 = 620.0;
/// In less than this, the recent projects go below the rest.
const TWO_COLUMNS: f32 = 780.0;
const SIDE: f32 = 290.0;

/// What shows while a project is read.
pub fn opening(ui: &mut Ui, folder: &Path) {
    let place = folder.display().to_string();
    egui::CentralPanel::default().show(ui, |ui| empty_state(ui, icons::HOURGLASS_MEDIUM, "Opening…", &place));
}

/// `recent` is `None` until the projects have been looked up.
pub fn start_page(ui: &mut Ui, recent: Option<&[Recent]>, commands: &mut Vec<Command>) {
    egui::CentralPanel::no_frame().frame(egui::Frame::NONE.fill(palette(ui).pane)).show(ui, |ui| {
        let top = ((ui.available_height() - HEIGHT) * 0.35).max(WIDE);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let room = ui.available_rect_before_wrap();
            let width = (room.width() - 4.0 * WIDE).min(WIDEST);
            let rect = egui::Rect::from_min_size(
                room.min + vec2((room.width() - width) / 2.0, top).round(),
                vec2(width, room.height()),
            );
            let mut page = ui.new_child(egui::UiBuilder::new().max_rect(rect));
            header(&mut page, commands);
            if width < TWO_COLUMNS {
                choices(&mut page, commands);
                projects(&mut page, recent, commands);
            } else {
                page.horizontal_top(|ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    column(ui, width - SIDE - 2.0 * WIDE, |ui| choices(ui, commands));
                    ui.add_space(2.0 * WIDE);
                    column(ui, SIDE, |ui| projects(ui, recent, commands));
                });
            }
            ui.expand_to_include_y(page.min_rect().bottom() + WIDE);
        });
    });
}

fn header(ui: &mut Ui, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        ui.label(RichText::new("Gasworks").font(bold_font(28.0)));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let manual = Button::new((icon(icons::BOOK_OPEN).color(palette(ui).accent), "Manual"));
            if ui.add(manual.shortcut_text("F1")).named("Open the manual").clicked() {
                commands.push(Command::OpenManual);
            }
        });
    });
    ui.weak("Build effects and abilities, watch them on a dummy, ship them in a game.");
}

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(WIDE);
    ui.label(RichText::new(title).font(bold_font(14.0)));
    ui.add_space(2.0);
}

fn choices(ui: &mut Ui, commands: &mut Vec<Command>) {
    let palette = palette(ui);
    heading(ui, "Play a sample");
    let samples = [
        (Sample::Arena, "Play the arena", "A mage with a whole kit, in real time"),
        (Sample::Tactics, "Play the tactics game", "A fight in turns, with a deck of cards"),
    ];
    let samples = samples.map(|(sample, title, about)| Tile {
        icon: (icons::PLAY, palette.good),
        title,
        about: about.to_owned(),
        name: title.to_owned(),
        sketch: Some(sample),
        command: Command::Leave(Leaving::Sample(sample)),
    });
    tiles(ui, 2, samples.into(), commands);

    heading(ui, "Follow a tutorial");
    let tutorials = Tutorial::ALL.map(|tutorial| Tile {
        icon: (icons::GRADUATION_CAP, palette.ability),
        title: tutorial.title(),
        about: manual::page(tutorial.page).and_then(manual::Page::about).unwrap_or_default(),
        name: format!("Tutorial: {}", tutorial.title()),
        sketch: None,
        command: Command::Leave(Leaving::Tutorial(tutorial)),
    });
    tiles(ui, 2, tutorials.into(), commands);

    heading(ui, "Start a project");
    let starters = Starter::ALL.map(|(starter, title, about)| Tile {
        icon: (if matches!(starter, Starter::Sample(_)) { icons::COPY } else { icons::PLUS }, palette.accent),
        title,
        about: about.to_owned(),
        name: format!("Start from {title}"),
        sketch: None,
        command: Command::Choose(Purpose::NewProject(starter)),
    });
    tiles(ui, 3, starters.into(), commands);
}

fn projects(ui: &mut Ui, recent: Option<&[Recent]>, commands: &mut Vec<Command>) {
    heading(ui, "Your projects");
    let size = vec2((ui.available_width() - GAP) / 2.0, 32.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        for (glyph, label, purpose) in [
            (icons::FOLDER_OPEN, "Open a project", Purpose::OpenProject),
            (icons::PLUS, "New project", Purpose::NewProject(Starter::Empty)),
        ] {
            let button = Button::new((icon(glyph).color(palette(ui).accent), label)).gap(6.0).min_size(size);
            if ui.add(button).named(label).clicked() {
                commands.push(Command::Choose(purpose));
            }
        }
    });
    ui.add_space(GAP);
    if recent.is_some_and(<[Recent]>::is_empty) {
        ui.weak("The projects that you open are listed here.");
    }
    for project in recent.unwrap_or_default() {
        project.show(ui, commands);
    }
}

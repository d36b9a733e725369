//! A montage: its tracks, and the fields of the part that is selected on them.

use egui::Ui;
use gasworks_schemas::assets::{AfterSection, Montage, NameKind, Notify, Section, Window};
use gasworks_schemas::names::same_name;
use gasworks_schemas::path::Segment;

use super::frames::Frames;
use super::montage_tracks;
use super::montage_tracks::{Selection, Track};
use crate::describe::ability_summary;
use crate::describe::words::{capitalised, free_name};
use crate::document::Edit;
use crate::ui::theme::{ROW, bold, icons, palette};
use crate::ui::widgets::{Form, banner, card, icon_button};

const MONTAGE: &str = "Montage";

pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, montage: &mut Montage) {
    form.description(ui, &mut montage.description);
    banner(ui, (icons::CHAT_TEXT, palette(ui).weak), &ability_summary::montage(montage), None);
    let frames = ui.horizontal_wrapped(Frames::switch).inner;
    ui.horizontal_wrapped(|ui| {
        form.inline(ui, (MONTAGE, "length"), "Length", |form, ui| {
            frames.field(form, ui, &mut montage.length)
        });
        form.inline(ui, (MONTAGE, "blend_out"), "Blend out", |form, ui| {
            frames.field(form, ui, &mut montage.blend_out)
        });
        form.inline(ui, (MONTAGE, "slot"), "Slot", |form, ui| {
            form.text(ui, &mut montage.slot, "The whole body", 140.0)
        });
    });
    let id = form.id().with("selected");
    let before: Option<Selection> = jumped_to(form).or_else(|| ui.data(|data| data.get_temp(id)).flatten());
    let mut selected = before;
    if let Some((track, time)) = montage_tracks::show(form, ui, montage, &mut selected, frames) {
        selected = Some((track, add(montage, track, time, frames)));
    }
    // The old selection is drawn once more, so that its fields hand in what was typed.
    match before.filter(|(track, index)| *index < track.count(montage)) {
        Some(part) => selected = selected.filter(|_| fields(form, ui, montage, part, frames)),
        None => drop(
            ui.weak("Double-click a track to add to it. Drag a part to move it, and click it to edit it."),
        ),
    }
    if selected != before {
        ui.ctx().request_repaint();
    }
    ui.data_mut(|data| data.insert_temp(id, selected));
}

/// The part that a problem or a search leads to.
fn jumped_to(form: &Form<'_>) -> Option<Selection> {
    let [Segment::Field(field), Segment::Index(index), ..] = form.jump.as_ref()?.field.segments() else {
        return None;
    };
    Some((Track::ALL.into_iter().find(|track| track.field() == *field)?, *index))
}

/// Adds a part at `time`, or else where there is room. Gives its place in its list.
fn add(montage: &mut Montage, track: Track, time: Option<f64>, frames: Frames) -> usize {
    let length = montage.length;
    let half_way = |from: f64| frames.round((from + length) / 2.0).min(length);
    match track {
        Track::Sections => {
            let last = montage.sections.iter().map(|section| section.start).reduce(f64::max);
            let name = free_name("Section", |name| {
                montage.sections.iter().any(|other| same_name(&other.name, name))
            });
            let section = montage.sections.push_mut(Section::default());
            (section.name, section.start) = (name, time.unwrap_or(last.map_or(0.0, half_way)));
        }
        Track::Notifies => {
            let last = montage.notifies.iter().map(|notify| notify.at).fold(0.0, f64::max);
            montage.notifies.push_mut(Notify::default()).at = time.unwrap_or(half_way(last));
        }
        Track::Windows => {
            let window = montage.windows.push_mut(Window::default());
            window.start = time.unwrap_or(frames.round(length / 4.0));
            window.end = frames.round(window.start + length / 4.0).min(length);
        }
    }
    track.count(montage) - 1
}

/// Gives whether the part is still there.
fn fields(
    form: &mut Form<'_>,
    ui: &mut Ui,
    montage: &mut Montage,
    (track, index): Selection,
    frames: Frames,
) -> bool {
    let mut is_removed = false;
    let mut inside = |form: &mut Form<'_>, ui: &mut Ui| {
        ui.set_width(ui.available_width());
        ui.horizontal_wrapped(|ui| {
            is_removed = icon_button(ui, icons::TRASH, &format!("Remove {}", form.spoken())).clicked();
            ui.label(bold(capitalised(track.noun())).color(track.colour(ui)));
            match track {
                Track::Sections => section(form, ui, &mut montage.sections, index, frames),
                Track::Notifies => notify(form, ui, &mut montage.notifies[index], frames),
                Track::Windows => window(form, ui, &mut montage.windows[index], frames),
            }
        });
        form.tell_problems(ui);
    };
    ui.push_id((track.field(), index), |ui| {
        card(ui).show(ui, |ui| form.at(track.field(), |form| form.at(index, |form| inside(form, ui))))
    });
    if is_removed {
        match track {
            Track::Sections => drop(montage.sections.remove(index)),
            Track::Notifies => drop(montage.notifies.remove(index)),
            Track::Windows => drop(montage.windows.remove(index)),
        }
    }
    !is_removed
}

fn section(form: &mut Form<'_>, ui: &mut Ui, sections: &mut [Section], index: usize, frames: Frames) {
    let names: Vec<String> = sections.iter().map(|section| section.name.clone()).collect();
    let (section, montage) = (&mut sections[index], form.file.name().to_owned());
    form.inline(ui, ("Section", "name"), "named", |form, ui| {
        form.used_name(ui, &mut section.name, |old, new| Edit::RenameSection { montage, old, new })
    });
    form.inline(ui, ("Section", "start"), "from", |form, ui| frames.field(form, ui, &mut section.start));
    form.inline(ui, ("Section", "then"), "then", |form, ui| {
        let options = [
            (AfterSection::Continue, "Continue"),
            (AfterSection::Stop, "Stop"),
            (AfterSection::Go(section.name.clone()), "Go to"),
        ];
        form.choice(ui, "AfterSection", &mut section.then, &options, 104.0);
        if let AfterSection::Go(next) = &mut section.then {
            form.at(0, |form| form.one_of(ui, next, &names));
        }
    });
}

fn notify(form: &mut Form<'_>, ui: &mut Ui, notify: &mut Notify, frames: Frames) {
    form.inline(ui, ("Notify", "event"), "sends", |form, ui| {
        form.name_in(ui, 220.0, NameKind::Tag, &mut notify.event)
    });
    form.inline(ui, ("Notify", "at"), "at", |form, ui| frames.field(form, ui, &mut notify.at));
    form.inline(ui, ("Notify", "magnitude"), "with", |form, ui| form.number(ui, &mut notify.magnitude));
}

fn window(form: &mut Form<'_>, ui: &mut Ui, window: &mut Window, frames: Frames) {
    const TOPIC: &str = "Window";
    form.inline(ui, (TOPIC, "start"), "from", |form, ui| frames.field(form, ui, &mut window.start));
    form.inline(ui, (TOPIC, "end"), "to", |form, ui| frames.field(form, ui, &mut window.end));
    form.inline(ui, (TOPIC, "grants"), "grants", |form, ui| {
        form.names_list(ui, NameKind::Tag, &mut window.grants)
    });
    ui.end_row();
    ui.set_row_height(ROW);
    for (field, label, event) in [
        ("on_begin", "at its start sends", &mut window.on_begin),
        ("on_end", "at its end", &mut window.on_end),
    ] {
        form.inline(ui, (TOPIC, field), label, |form, ui| {
            form.optional_name(ui, NameKind::Tag, event, "Nothing")
        });
    }
}

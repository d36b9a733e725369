//! A montage's ruler, with a track each for its sections, notifies and windows.

use egui::{
    Align2, Color32, CursorIcon, Rangef, Rect, Response, Sense, Shape, Stroke, StrokeKind, Ui, pos2, vec2,
};
use gasworks_schemas::assets::{AfterSection, Montage};
use gasworks_schemas::names::same_name;

use super::frames::{Frames, tidy};
use crate::describe::words::{capitalised, number, round_marks, round_step};
use crate::ui::theme::{GAP, RADIUS, ROW, TIGHT, body_font, icon_font, icons, palette, small_font};
use crate::ui::widgets::{Form, Named, icon_button, painted_line};

const NAMES_WIDTH: f32 = 92.0;
const RULER_HEIGHT: f32 = 20.0;
/// Room under the sections for the arrows between them.
const LINKS_HEIGHT: f32 = 16.0;
const LANE: f32 = ROW + TIGHT;
const GRIP: f32 = 8.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Track {
    Sections,
    Notifies,
    Windows,
}

/// A track, and a place in its list.
pub(super) type Selection = (Track, usize);

impl Track {
    pub const ALL: [Self; 3] = [Self::Sections, Self::Notifies, Self::Windows];

    pub fn field(self) -> &'static str {
        ["sections", "notifies", "windows"][self as usize]
    }

    pub fn noun(self) -> &'static str {
        ["section", "notify", "window"][self as usize]
    }

    pub fn count(self, montage: &Montage) -> usize {
        [montage.sections.len(), montage.notifies.len(), montage.windows.len()][self as usize]
    }

    pub fn colour(self, ui: &Ui) -> Color32 {
        [palette(ui).montage, palette(ui).effect, palette(ui).scenario][self as usize]
    }
}

/// Where times are on the screen. The whole montage always fits.
#[derive(Clone, Copy)]
struct Axis {
    across: Rangef,
    length: f64,
    frames: Frames,
}

impl Axis {
    fn x(self, time: f64) -> f32 {
        let share = if time.is_nan() { 0.0 } else { (time / self.length).clamp(0.0, 1.0) };
        egui::lerp(self.across, share as f32)
    }

    fn seconds(self, points: f32) -> f64 {
        f64::from(points / self.across.span()) * self.length
    }

    /// What a drag moves by.
    fn step(self) -> f64 {
        self.frames.0.map_or(round_step(self.length / 100.0).max(0.001), f64::recip)
    }

    /// The nearest round time from `least` to `most`.
    fn snap(self, time: f64, least: f64, most: f64) -> f64 {
        tidy(((time / self.step()).round() * self.step()).min(most).max(least))
    }
}

struct Tracks<'a> {
    ui: &'a Ui,
    axis: Axis,
    selected: &'a mut Option<Selection>,
}

/// Gives the track that is to get a new part, and the time if one was pointed at.
pub(super) fn show(
    form: &mut Form<'_>,
    ui: &mut Ui,
    montage: &mut Montage,
    selected: &mut Option<Selection>,
    frames: Frames,
) -> Option<(Track, Option<f64>)> {
    // Each window has a lane, so none hides another, and a spare one leaves room for a double click.
    let heights = [LANE + LINKS_HEIGHT, LANE, LANE * (montage.windows.len() + 1) as f32];
    let size = vec2(ui.available_width().max(2.0 * NAMES_WIDTH), RULER_HEIGHT + heights.iter().sum::<f32>());
    let (rect, palette) = (ui.allocate_space(size).1, palette(ui));
    let length = if montage.length > 0.0 && montage.length.is_finite() { montage.length } else { 1.0 };
    let axis = Axis {
        across: Rangef::new(rect.left() + NAMES_WIDTH + GAP, rect.right() - 2.0 * GAP),
        length,
        frames,
    };
    ui.painter().rect(rect, RADIUS, palette.field, (1.0, palette.line), StrokeKind::Inside);
    let per_second = frames.0.unwrap_or(1.0);
    let marks = round_marks(0.0, length * per_second, f64::from(axis.across.span() / 60.0));
    for mark in marks.filter(|mark| frames.0.is_none() || tidy(*mark).fract() == 0.0) {
        let x = axis.x(mark / per_second);
        ui.painter().vline(
            x,
            rect.top() + RULER_HEIGHT - TIGHT..=rect.bottom(),
            (1.0, palette.line.gamma_multiply(0.6)),
        );
        ui.painter().text(
            pos2(x, rect.top() + 3.0),
            Align2::CENTER_TOP,
            number(mark),
            small_font(),
            palette.weak,
        );
    }

    let (mut top, mut added, mut tops) = (rect.top() + RULER_HEIGHT, None, [0.0; 3]);
    for (track, height) in Track::ALL.into_iter().zip(heights) {
        ui.painter().hline(rect.x_range(), top, (1.0, palette.line));
        let at = pos2(rect.left() + GAP, top + LANE / 2.0);
        ui.painter().text(at, Align2::LEFT_CENTER, capitalised(track.field()), body_font(), palette.weak);
        let button = Rect::from_min_size(pos2(rect.left() + NAMES_WIDTH - ROW, top + 2.0), vec2(ROW, ROW));
        let mut corner = ui.new_child(egui::UiBuilder::new().id_salt(track.field()).max_rect(button));
        if icon_button(&mut corner, icons::PLUS, &format!("Add to {}", track.field())).clicked() {
            added = Some((track, None));
        }
        let area = Rect::from_x_y_ranges(axis.across, top..=top + height);
        let lane = ui.interact(area, form.id().with(track.field()), Sense::CLICK);
        let name = format!("Track of {}", track.field());
        lane.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, &name));
        added = pointed_time(&lane, axis).map(|time| (track, Some(time))).or(added);
        tops[track as usize] = top + 2.0;
        top += height;
    }
    let mut tracks = Tracks { ui, axis, selected };
    tracks.blend_out(&mut montage.blend_out, rect);
    let split = tracks.sections(montage, tops[0]);
    tracks.notifies(montage, tops[1]);
    tracks.windows(montage, tops[2]);
    split.map(|time| (Track::Sections, Some(time))).or(added)
}

/// Where a double click fell.
fn pointed_time(response: &Response, axis: Axis) -> Option<f64> {
    let pointer = response.interact_pointer_pos().filter(|_| response.double_clicked())?;
    Some(axis.snap(axis.seconds(pointer.x - axis.across.min), 0.0, axis.length - axis.step()))
}

impl Tracks<'_> {
    /// Something to drag that stands for `time`. Also gives the time that it is being dragged to.
    fn handle(
        &mut self,
        rect: Rect,
        name: String,
        part: Option<Selection>,
        time: f64,
    ) -> (Response, Option<f64>) {
        let id = self.ui.id().with(&name);
        let response = self.ui.interact(rect, id, Sense::click_and_drag()).named(name);
        if part.is_some() && (response.clicked() || response.drag_started()) {
            *self.selected = part;
        }
        if response.drag_started() {
            self.ui.data_mut(|data| data.insert_temp(id, time));
        }
        let from = self.ui.data(|data| data.get_temp::<f64>(id)).filter(|_| response.dragged());
        let moved =
            self.ui.input(|input| Some(input.pointer.latest_pos()?.x - input.pointer.press_origin()?.x));
        let to = from.zip(moved).map(|(from, moved)| from + self.axis.seconds(moved));
        (
            response.on_hover_cursor(if rect.width() <= GRIP {
                CursorIcon::ResizeHorizontal
            } else {
                CursorIcon::Grab
            }),
            to,
        )
    }

    fn outline(&self, part: Selection) -> Stroke {
        if *self.selected == Some(part) {
            Stroke::new(2.0, palette(self.ui).text)
        } else {
            Stroke::new(1.0, part.0.colour(self.ui))
        }
    }

    fn bar(&self, part: Selection, (start, end): (f64, f64), top: f32, text: &str) -> Rect {
        let left = self.axis.x(start);
        let rect = Rect::from_x_y_ranges(left..=self.axis.x(end).max(left + GRIP), top..=top + ROW);
        let (palette, painter) = (palette(self.ui), self.ui.painter());
        painter.rect(
            rect,
            RADIUS,
            palette.tint(part.0.colour(self.ui)),
            self.outline(part),
            StrokeKind::Inside,
        );
        painted_line(
            painter,
            rect.left_center() + vec2(GAP, 0.0),
            rect.right() - TIGHT,
            text,
            body_font(),
            palette.text,
        );
        rect
    }

    fn blend_out(&mut self, seconds: &mut f64, whole: Rect) {
        let (axis, weak) = (self.axis, palette(self.ui).weak);
        let (x, down) =
            (axis.x(axis.length - *seconds), Rangef::new(whole.top() + RULER_HEIGHT, whole.bottom()));
        let painter = self.ui.painter();
        painter.rect_filled(Rect::from_x_y_ranges(x..=axis.across.max, down), 0, weak.gamma_multiply(0.15));
        painter.vline(x, down, (1.0, weak));
        painted_line(
            painter,
            pos2(x + TIGHT, down.max - GAP),
            axis.across.max,
            "blend out",
            small_font(),
            weak,
        );
        let grip = Rect::from_x_y_ranges(x - GRIP / 2.0..=x + GRIP / 2.0, down);
        if let (_, Some(to)) =
            self.handle(grip, "Start of the blend out".to_owned(), None, axis.length - *seconds)
        {
            *seconds = tidy(axis.length - axis.snap(to, 0.0, axis.length));
        }
    }

    /// Gives where a double click asks for a section to be split.
    fn sections(&mut self, montage: &mut Montage, top: f32) -> Option<f64> {
        let (axis, colour, mut split) = (self.axis, Track::Sections.colour(self.ui), None);
        let before = montage.sections.clone();
        for (index, section) in montage.sections.iter_mut().enumerate() {
            let (part, start) = ((Track::Sections, index), section.start);
            let starts = || before.iter().map(|other| other.start);
            let end = starts().filter(|other| *other > start).fold(axis.length, f64::min);
            let rect = self.bar(part, (start, end), top, &section.name);
            let (painter, from) = (self.ui.painter(), rect.right_bottom() - vec2(GAP, 0.0));
            match &section.then {
                AfterSection::Go(next) => {
                    if let Some(next) = before.iter().find(|other| same_name(&other.name, next)) {
                        let (to, y) =
                            (pos2(axis.x(next.start) + GAP, from.y), from.y + 8.0 + 3.0 * (index % 3) as f32);
                        painter.line(vec![from, pos2(from.x, y), pos2(to.x, y), to], (1.2, colour));
                        let head = vec![to, to + vec2(4.0, 6.0), to + vec2(-4.0, 6.0)];
                        painter.add(Shape::convex_polygon(head, colour, Stroke::NONE));
                    }
                }
                AfterSection::Stop => {
                    painter.text(
                        from + vec2(TIGHT, 1.0),
                        Align2::RIGHT_TOP,
                        icons::STOP_CIRCLE,
                        icon_font(13.0),
                        colour,
                    );
                }
                AfterSection::Continue => {}
            }
            let (response, to) = self.handle(rect, format!("Section {}", index + 1), Some(part), start);
            split = pointed_time(&response, axis).or(split);
            // A section stays between its neighbours, so a drag never changes the order of play.
            let least =
                starts().filter(|other| *other < start).map(|other| other + axis.step()).fold(0.0, f64::max);
            section.start = to.map_or(start, |to| axis.snap(to, least, end - axis.step()));
        }
        split
    }

    fn notifies(&mut self, montage: &mut Montage, top: f32) {
        let (axis, colour) = (self.axis, Track::Notifies.colour(self.ui));
        let places: Vec<f32> = montage.notifies.iter().map(|notify| axis.x(notify.at)).collect();
        for (index, notify) in montage.notifies.iter_mut().enumerate() {
            let (part, centre) = ((Track::Notifies, index), pos2(places[index], top + ROW / 2.0));
            let corners = [vec2(0.0, -7.0), vec2(7.0, 0.0), vec2(0.0, 7.0), vec2(-7.0, 0.0)]
                .map(|corner| centre + corner);
            self.ui.painter().add(Shape::convex_polygon(corners.into(), colour, self.outline(part)));
            let next =
                places.iter().filter(|x| **x > centre.x).fold(axis.across.max + 2.0 * GAP, |a, b| a.min(*b));
            painted_line(
                self.ui.painter(),
                centre + vec2(11.0, 0.0),
                next - GAP,
                &notify.event,
                small_font(),
                palette(self.ui).text,
            );
            let rect = Rect::from_center_size(centre, vec2(2.0 * GRIP, ROW));
            let (response, to) = self.handle(rect, format!("Notify {}", index + 1), Some(part), notify.at);
            response.on_hover_text(format!("{} at {}", notify.event, axis.frames.words(notify.at)));
            notify.at = to.map_or(notify.at, |to| axis.snap(to, 0.0, axis.length));
        }
    }

    fn windows(&mut self, montage: &mut Montage, top: f32) {
        let axis = self.axis;
        for (index, window) in montage.windows.iter_mut().enumerate() {
            let (part, start, end, number) = ((Track::Windows, index), window.start, window.end, index + 1);
            let tags: Vec<&str> = window
                .grants
                .iter()
                .chain(&window.on_begin)
                .chain(&window.on_end)
                .map(String::as_str)
                .collect();
            let rect = self.bar(part, (start, end), top + index as f32 * LANE, &tags.join(", "));
            let grip = |x: f32| Rect::from_x_y_ranges(x - GRIP / 2.0..=x + GRIP / 2.0, rect.y_range());
            if let (_, Some(to)) = self.handle(rect, format!("Window {number}"), Some(part), start) {
                window.start = axis.snap(to, 0.0, axis.length - (end - start));
                window.end = tidy(window.start + end - start);
            }
            if let (_, Some(to)) =
                self.handle(grip(rect.left()), format!("Start of window {number}"), Some(part), start)
            {
                window.start = axis.snap(to, 0.0, end - axis.step());
            }
            if let (_, Some(to)) =
                self.handle(grip(rect.right()), format!("End of window {number}"), Some(part), end)
            {
                window.end = axis.snap(to, start + axis.step(), axis.length);
            }
        }
    }
}

//! Draws the timeline's lanes. Values step and never slope, and no meaning rests on colour alone.

mod tracks;

use egui::{Align2, Color32, Painter, Pos2, Rangef, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use crate::analysis::timeline::{AttributeLane, Bar, BarLane, Point, Timeline, Track};
use crate::analysis::words::number;
use crate::ui::theme::{Palette, body_font, bold_font, icon_font, icons, palette, small_font};
use crate::ui::widgets::painted_line;

pub(super) const BAR_ROW: f32 = 22.0;
/// Copies of an effect beyond this share the last row.
const MOST_ROWS: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub left: f32,
    pub width: f32,
    pub from: f64,
    pub span: f64,
}

impl Axis {
    pub fn x(self, time: f64) -> f32 {
        (self.left + self.width * ((time - self.from) / self.span) as f32).clamp(-1e4, 3e4)
    }

    pub fn time(self, x: f32) -> f64 {
        self.from + self.span * f64::from((x - self.left) / self.width)
    }
}

pub(super) struct Lane<'a> {
    actor: &'a str,
    /// Whether to say whose it is.
    is_one_of_several: bool,
    is_folded: bool,
    duration: f64,
    /// How long the run before the edit was.
    ghost_duration: f64,
    kind: Kind<'a>,
}

enum Kind<'a> {
    /// With the same attribute from before the edit.
    Attribute(&'a AttributeLane, Option<&'a AttributeLane>),
    Effect(&'a BarLane),
    Tag(&'a BarLane),
    Writes(&'a AttributeLane),
    Track(&'a Track),
}

impl<'a> Lane<'a> {
    /// The lanes in which something happens, or did before the edit. Abilities come first, since they cause the
    /// rest, and then the last actor, which is usually the target.
    pub fn all(ui: &Ui, timeline: &'a Timeline, ghost: Option<&'a Timeline>) -> Vec<Self> {
        let of_abilities = timeline.actors.iter().flat_map(|actor| {
            actor.tracks.of_abilities().map(|track| (actor.name.as_str(), Kind::Track(track)))
        });
        let mut lanes: Vec<_> = of_abilities.collect();
        for actor in timeline.actors.iter().rev() {
            let attributes = actor.attributes.values().filter(|lane| !lane.is_meta).filter_map(|lane| {
                let before = ghost
                    .and_then(|ghost| ghost.attribute(&actor.name, &lane.name))
                    .filter(|before| before.has_changed() && before.points != lane.points);
                (lane.has_changed() || before.is_some()).then_some(Kind::Attribute(lane, before))
            });
            let writes = actor.attributes.values().filter(|lane| !lane.writes.is_empty()).map(Kind::Writes);
            let kinds = attributes
                .chain(actor.effects.values().map(Kind::Effect))
                .chain(actor.tags.values().map(Kind::Tag))
                .chain(writes)
                .chain(actor.tracks.cues.iter().map(Kind::Track));
            lanes.extend(kinds.map(|kind| (actor.name.as_str(), kind)));
        }
        let is_one_of_several = lanes.iter().any(|(actor, _)| *actor != lanes[0].0);
        let lane = |(actor, kind)| Self {
            actor,
            is_one_of_several,
            is_folded: matches!(kind, Kind::Track(track) if tracks::is_folded(ui, actor, track)),
            duration: timeline.duration,
            ghost_duration: ghost.map_or(0.0, |ghost| ghost.duration),
            kind,
        };
        lanes.into_iter().map(lane).collect()
    }

    /// How many bar rows high it is; `None` for a plot.
    pub fn rows(&self) -> Option<usize> {
        match self.kind {
            Kind::Attribute(..) => None,
            Kind::Effect(lane) => Some(lane.rows().min(MOST_ROWS)),
            Kind::Track(track) if !self.is_folded => Some(track.rows().min(MOST_ROWS)),
            Kind::Tag(_) | Kind::Writes(_) | Kind::Track(_) => Some(1),
        }
    }

    fn name(&self) -> String {
        match self.kind {
            Kind::Attribute(lane, _) | Kind::Writes(lane) => lane.name.clone(),
            Kind::Effect(lane) | Kind::Tag(lane) => lane.name.clone(),
            Kind::Track(track) => track.title(),
        }
    }

    /// Its readings are long, so they are told only while the pointer is on it.
    pub fn is_track(&self) -> bool {
        matches!(self.kind, Kind::Track(_))
    }

    /// Its value at a time, in words.
    pub fn reading(&self, time: f64) -> Option<String> {
        let value = match self.kind {
            Kind::Attribute(lane, before) => {
                let Point { base, current, .. } = lane.at(time)?;
                let was = before
                    .and_then(|before| before.at(time).filter(|_| time <= self.ghost_duration))
                    .filter(|was| was.current != current)
                    .map(|was| format!(", was {}", number(was.current)));
                format!(
                    "{}{}{}",
                    number(current),
                    if base == current { String::new() } else { format!(" (base {})", number(base)) },
                    was.unwrap_or_default()
                )
            }
            Kind::Track(track) => Some(track.at(time).take(MOST_ROWS).collect::<Vec<_>>().join("; "))
                .filter(|all| !all.is_empty())?,
            Kind::Writes(lane) => number(lane.writes.iter().find(|(at, _)| *at == time)?.1),
            Kind::Effect(lane) | Kind::Tag(lane) => {
                format!("×{}", Some(lane.count_at(time)).filter(|count| *count > 0)?)
            }
        };
        Some(format!("{} {}: {value}", self.actor, self.name()))
    }
}

pub(super) struct Lanes {
    pub axis: Axis,
    pub plot: Rangef,
    pub playhead: f64,
    pub plot_height: f32,
}

impl Lanes {
    /// Gives the room that it took.
    pub fn show(&self, ui: &mut Ui, lane: &Lane<'_>) -> Rect {
        let height = lane.rows().map_or(self.plot_height, |rows| rows as f32 * BAR_ROW);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let spoken =
            || lane.reading(self.playhead).unwrap_or_else(|| format!("{} {}: none", lane.actor, lane.name()));
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Image, true, format!("Lane {}", spoken()))
        });
        if ui.is_rect_visible(rect) {
            self.draw(ui, lane, rect);
        }
        rect
    }

    fn draw(&self, ui: &Ui, lane: &Lane<'_>, rect: Rect) {
        let (palette, area) = (palette(ui), Rect::from_x_y_ranges(self.plot, rect.y_range()));
        let (painter, inside) = (ui.painter(), ui.painter_at(area.with_max_x(area.right() + 6.0)));
        let part = if let Kind::Track(track) = lane.kind { track.kind.part_name() } else { None };
        if part.is_none() {
            painter.hline(rect.x_range(), rect.top(), (1.0, palette.card));
        }
        let (glyph, colour) = match lane.kind {
            Kind::Attribute(..) | Kind::Writes(_) => (icons::SLIDERS_HORIZONTAL, palette.attribute),
            Kind::Effect(_) => (icons::LIGHTNING, palette.effect),
            Kind::Tag(_) => (icons::TAG, palette.tag),
            Kind::Track(track) => tracks::look(palette, track.kind),
        };
        let mut at = rect.left_top() + vec2(if part.is_some() { 22.0 } else { 4.0 }, BAR_ROW / 2.0);
        at.x = painter.text(at, Align2::LEFT_CENTER, glyph, icon_font(13.0), colour).right() + 6.0;
        let right = area.left() - if lane.rows().is_none() { 44.0 } else { 4.0 };
        let name = match lane.kind {
            Kind::Tag(tag) => super::tag_label::fitted(painter, &tag.name, &body_font(), right - at.x - 1.0),
            _ => part.map_or_else(|| lane.name(), str::to_owned),
        };
        let end = painted_line(
            painter,
            at,
            right,
            &name,
            body_font(),
            if part.is_some() { palette.weak } else { palette.text },
        );
        painted_line(
            painter,
            pos2(end + 6.0, at.y),
            right,
            if lane.is_one_of_several && part.is_none() { lane.actor } else { "" },
            small_font(),
            palette.weak,
        );
        match lane.kind {
            Kind::Attribute(now, before) => {
                self.readout(painter, palette, at + vec2(0.0, 20.0), right, now);
                self.attribute(
                    [painter, &inside],
                    palette,
                    area,
                    [lane.duration, lane.ghost_duration],
                    now,
                    before,
                );
            }
            Kind::Effect(bars) | Kind::Tag(bars) => {
                self.bars(&inside, palette, area, colour, lane.duration, bars)
            }
            Kind::Writes(lane) => self.writes(&inside, palette, area, lane),
            Kind::Track(track) => {
                tracks::fold_button(ui, lane, track, rect.with_max_x(area.left()));
                self.track(&inside, palette, area, lane, track);
            }
        }
    }

    fn readout(&self, painter: &Painter, palette: &Palette, at: Pos2, right: f32, lane: &AttributeLane) {
        let Some(Point { base, current, .. }) = lane.at(self.playhead) else { return };
        let end = painted_line(painter, at, right, &number(current), bold_font(15.0), palette.attribute);
        if base != current {
            painted_line(
                painter,
                pos2(end + 6.0, at.y + 1.0),
                right,
                &format!("base {}", number(base)),
                small_font(),
                palette.weak,
            );
        }
    }

    fn attribute(
        &self,
        [outside, painter]: [&Painter; 2],
        palette: &Palette,
        area: Rect,
        [duration, ghost_duration]: [f64; 2],
        lane: &AttributeLane,
        before: Option<&AttributeLane>,
    ) {
        let (low, high) = before
            .map(AttributeLane::range)
            .into_iter()
            .fold(lane.range(), |(low, high), (other_low, other_high)| {
                (low.min(other_low), high.max(other_high))
            });
        let y = |value: f64| {
            area.top()
                + 10.0
                + (area.height() - 20.0)
                    * if high > low {
                        ((high / 2.0 - value / 2.0) / (high / 2.0 - low / 2.0)) as f32
                    } else {
                        0.5
                    }
        };
        for value in [low, high] {
            outside.text(
                pos2(area.left() - 5.0, y(value)),
                Align2::RIGHT_CENTER,
                number(value),
                small_font(),
                palette.weak,
            );
        }
        let steps = |lane: &AttributeLane, duration: f64, value: fn(&Point) -> f64| {
            self.staircase(area, duration, lane.points.iter().map(|point| (point.at, y(value(point)))))
        };
        let draw = |corners: Vec<Pos2>, stroke: Stroke| {
            corners.windows(2).for_each(|pair| {
                painter.line_segment([pair[0], pair[1]], stroke);
            })
        };
        if let Some(before) = before {
            draw(
                steps(before, ghost_duration, |point| point.current),
                Stroke::new(1.0, palette.pane.lerp_to_gamma(palette.weak, 0.65)),
            );
        }
        if lane.points.iter().any(|point| point.base != point.current) {
            painter.extend(Shape::dashed_line(
                &steps(lane, duration, |point| point.base),
                Stroke::new(1.2, palette.attribute),
                4.0,
                4.0,
            ));
        }
        let current = steps(lane, duration, |point| point.current);
        for level in current.windows(2).filter(|pair| pair[1].x > pair[0].x) {
            painter.rect_filled(
                Rect::from_x_y_ranges(level[0].x..=level[1].x, level[0].y..=area.bottom()),
                0,
                palette.attribute.gamma_multiply(0.09),
            );
        }
        draw(current, Stroke::new(2.0, palette.attribute));
    }

    /// The corners of a stepped line. Changes within one pixel become one upright stroke.
    fn staircase(
        &self,
        area: Rect,
        duration: f64,
        mut values: impl Iterator<Item = (f64, f32)>,
    ) -> Vec<Pos2> {
        let Some((_, mut level)) = values.next() else { return Vec::new() };
        let mut corners = vec![pos2(area.left(), level)];
        let mut values = values
            .map(|(at, y)| (self.axis.x(at).clamp(area.left() - 4.0, area.right() + 12.0).round(), y))
            .peekable();
        while let Some((x, first)) = values.next() {
            let (mut top, mut bottom, mut last) = (first, first, first);
            while let Some((_, y)) = values.next_if(|(next, _)| *next == x) {
                (top, bottom, last) = (top.min(y), bottom.max(y), y);
            }
            corners.extend([level, top, bottom, last].map(|y| pos2(x, y)));
            level = last;
        }
        corners.push(pos2(self.axis.x(duration).min(area.right() + 12.0), level));
        corners.dedup();
        corners
    }

    /// The places of some times, leaving out those that are off screen or would crowd the one before.
    fn marks(&self, times: &[f64], apart: f32) -> impl Iterator<Item = f32> {
        let mut last = f32::MIN;
        let places = times.iter().map(|at| self.axis.x(*at)).filter(|x| self.plot.expand(6.0).contains(*x));
        places.filter(move |x| *x - last >= apart && std::mem::replace(&mut last, *x) < *x)
    }

    fn bars(
        &self,
        painter: &Painter,
        palette: &Palette,
        area: Rect,
        colour: Color32,
        duration: f64,
        lane: &BarLane,
    ) {
        let mut drawn_to = [f32::MIN; MOST_ROWS];
        for bar in &lane.bars {
            let (row, end) = (bar.row.min(MOST_ROWS - 1), self.axis.x(bar.end.unwrap_or(duration)));
            let top = area.top() + BAR_ROW * row as f32;
            let rect = Rect::from_x_y_ranges(
                self.axis.x(bar.start)..=end.max(self.axis.x(bar.start) + 2.0),
                top + 3.0..=top + BAR_ROW - 2.0,
            );
            if rect.intersects(area) && end.round() > drawn_to[row] {
                drawn_to[row] = end.round();
                self.bar(painter, palette, rect, colour, duration, bar);
            }
        }
        let middle = area.top() + BAR_ROW / 2.0;
        for (times, glyph, colour) in
            [(&lane.instants, icons::LIGHTNING, colour), (&lane.refusals, icons::PROHIBIT, palette.error)]
        {
            self.marks(times, 5.0).for_each(|x| {
                painter.text(pos2(x, middle), Align2::CENTER_CENTER, glyph, icon_font(15.0), colour);
            });
        }
    }

    fn bar(
        &self,
        painter: &Painter,
        palette: &Palette,
        rect: Rect,
        colour: Color32,
        duration: f64,
        bar: &Bar,
    ) {
        let most = bar.counts.iter().map(|(_, count)| *count).max().unwrap_or(1);
        let between =
            |from: f64, to: f64| Rect::from_x_y_ranges(self.axis.x(from)..=self.axis.x(to), rect.y_range());
        painter.rect_filled(rect, 3, palette.tint(colour));
        for (part, count) in bar
            .stretches(duration)
            .map(|(from, to, count)| (between(from, to), count))
            .filter(|(part, _)| most > 1 && part.width() >= 1.0)
        {
            painter.rect_filled(
                part,
                0,
                palette.pane.lerp_to_gamma(colour, 0.15 + 0.3 * count as f32 / most as f32),
            );
            if part.width() > 16.0 + 4.0 * count.ilog10() as f32 {
                painter.text(
                    pos2(part.left().max(self.plot.min) + 4.0, rect.center().y - 1.0),
                    Align2::LEFT_CENTER,
                    format!("×{count}"),
                    small_font(),
                    palette.text,
                );
            }
        }
        for (from, to) in &bar.inhibited {
            let part = between(*from, to.or(bar.end).unwrap_or(duration)).intersect(painter.clip_rect());
            let hatch = painter.with_clip_rect(part);
            hatch.rect_filled(part, 0, palette.pane);
            for x in (0..((part.width() + BAR_ROW) / 6.0) as u32).map(|line| part.left() + 6.0 * line as f32)
            {
                hatch.line_segment(
                    [pos2(x, rect.top()), pos2(x - rect.height(), rect.bottom())],
                    (1.0, palette.weak),
                );
            }
        }
        painter.rect_stroke(rect, 3, (1.0, colour), egui::StrokeKind::Inside);
        self.marks(&bar.joins, 3.0).for_each(|x| {
            painter.vline(x, rect.y_range(), (1.0, colour));
        });
        self.marks(&bar.ticks, 5.0).for_each(|x| {
            painter.circle(pos2(x, rect.bottom() - 1.0), 2.5, palette.text, (1.0, palette.pane));
        });
        if bar.ended_early {
            painter.text(
                rect.right_center() + vec2(2.0, 0.0),
                Align2::LEFT_CENTER,
                icons::X,
                icon_font(11.0),
                colour,
            );
        }
    }

    fn writes(&self, painter: &Painter, palette: &Palette, area: Rect, lane: &AttributeLane) {
        let mut written_to = f32::MIN;
        for (x, amount) in lane
            .writes
            .iter()
            .map(|(at, amount)| (self.axis.x(*at), *amount))
            .filter(|(x, _)| self.plot.contains(*x))
        {
            if x > written_to {
                written_to = painter
                    .text(
                        pos2(x + 4.0, area.center().y),
                        Align2::LEFT_CENTER,
                        number(amount),
                        small_font(),
                        palette.text,
                    )
                    .right()
                    + 2.0;
                painter.vline(x, area.y_range().shrink(4.0), (2.0, palette.attribute));
            }
        }
    }
}

//! Draws the timeline's lanes. Values step and never slope, and no meaning rests on colour alone.

mod bars;
mod folds;
mod groups;
mod order;
mod paces;
mod plots;
mod tracks;
mod views;

use egui::{Align2, Rangef, Rect, Sense, Ui, pos2, vec2};
use gasworks_runtime::{Event, EventKind, Micros};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::formula::{quote, word};

use self::folds::Heading;
use self::views::View;
pub(super) use self::views::legend;
use crate::analysis::expectation::attribute_of;
use crate::analysis::timeline::{
    AttributeLane, BarLane, Fold, Group, Pace, Point, Timeline, Track, TrackKind, VarLane,
};
use crate::analysis::trace::Trace;
use crate::analysis::why::{Focus, Question};
use crate::describe::words::number;
use crate::ui::theme::{body_font, bold_font, icon_font, icons, palette, small_font};
use crate::ui::widgets::painted_line;

pub(super) const BAR_ROW: f32 = 22.0;
/// Copies of an effect beyond this share the last row.
const MAX_ROWS: usize = 6;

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
    /// Its actor's.
    paces: &'a [Pace],
    /// If not, `kind` is a client's and only names the lane, as for a cast that was rejected.
    is_on_the_server: bool,
    /// The same lane as clients saw it.
    seen: Vec<(View<'a>, Kind<'a>)>,
    /// For a heading, the names of what it stands for.
    contents: String,
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    /// With the same attribute from before the edit.
    Attribute(&'a AttributeLane, Option<&'a AttributeLane>),
    Effect(&'a BarLane),
    /// Under its effect's lane.
    Var(&'a BarLane, &'a VarLane),
    Tag(&'a BarLane),
    Writes(&'a AttributeLane),
    Track(&'a Track),
    Group(&'a Group),
    /// Of all its clients.
    Traffic(&'a Timeline),
    /// Stands for the lanes that are folded away, which follow it once it is unfolded.
    Heading(Heading),
}

impl<'a> Lane<'a> {
    fn new(
        ui: &Ui,
        actor: &'a str,
        kind: Kind<'a>,
        timeline: &'a Timeline,
        ghost: Option<&Timeline>,
    ) -> Self {
        Self {
            actor,
            is_one_of_several: true,
            is_folded: matches!(kind, Kind::Track(track) if tracks::is_folded(ui, actor, track)),
            duration: timeline.duration,
            ghost_duration: ghost.map_or(0.0, |ghost| ghost.duration),
            kind,
            paces: timeline.named(actor).map_or(&[], |lanes| &lanes.paces),
            is_on_the_server: true,
            seen: Vec::new(),
            contents: String::new(),
        }
    }

    fn fold(&self) -> Option<Fold> {
        match self.kind {
            // What an edit has just moved is news, even if a passive moved it.
            Kind::Attribute(lane, None) | Kind::Writes(lane) if self.seen_is_idle() => lane.fold,
            Kind::Effect(lane) | Kind::Var(lane, _) | Kind::Tag(lane) => lane.fold,
            Kind::Track(track) => track.fold,
            _ => None,
        }
    }

    /// A client may have predicted a change that the server never made.
    fn seen_is_idle(&self) -> bool {
        let last_change = |lane: &AttributeLane| lane.points.last().map_or(0.0, |point| point.at);
        self.seen.iter().all(|(_, seen)| match (seen, self.kind) {
            (Kind::Attribute(seen, _), Kind::Attribute(own, _)) => last_change(seen) <= last_change(own),
            _ => true,
        })
    }

    /// `None` for a plot, which shares the room that is left.
    pub fn height(&self) -> Option<f32> {
        let (bars, strips) = (self.rows()? as f32 * BAR_ROW, self.seen.len() as f32 * views::STRIP);
        Some(if self.is_on_the_server { bars + strips } else { strips.max(BAR_ROW) })
    }

    /// What it is called, if it lies under another lane as a part of that.
    fn part(&self) -> Option<&'a str> {
        match self.kind {
            Kind::Track(track) => track.kind.part_name(),
            Kind::Var(_, var) => Some(var.name.as_str()),
            _ => None,
        }
    }

    /// How many bar rows high it is; `None` for a plot.
    fn rows(&self) -> Option<usize> {
        match self.kind {
            Kind::Attribute(..) => None,
            Kind::Effect(lane) => Some(lane.rows().min(MAX_ROWS)),
            Kind::Var(..) | Kind::Group(_) | Kind::Traffic(_) => Some(2),
            Kind::Track(track) if !self.is_folded => Some(track.rows().min(MAX_ROWS)),
            Kind::Tag(_) | Kind::Writes(_) | Kind::Track(_) | Kind::Heading(_) => Some(1),
        }
    }

    fn name(&self) -> String {
        match self.kind {
            Kind::Attribute(lane, _) | Kind::Writes(lane) => lane.name.clone(),
            Kind::Effect(lane) | Kind::Tag(lane) => lane.name.clone(),
            Kind::Var(lane, var) => format!("{} {}", lane.name, var.name),
            Kind::Track(track) => track.title(),
            Kind::Group(group) => format!("{} ×{}", group.name, group.members.len()),
            Kind::Traffic(_) => "Bytes a second".to_owned(),
            Kind::Heading(heading) => heading.title(),
        }
    }

    /// Its readings are long, so they are told only while the pointer is on it.
    pub fn is_track(&self) -> bool {
        matches!(self.kind, Kind::Track(_) | Kind::Traffic(_) | Kind::Heading(_))
    }

    /// The formulas that read what it plots.
    pub fn formulas(&self) -> Vec<Formula> {
        let counted =
            |function: &str, name: &str| vec![format!("{function}({}, {})", word(self.actor), quote(name))];
        let texts = match self.kind {
            Kind::Attribute(lane, _) => {
                let current = attribute_of(self.actor, &lane.name);
                vec![current.clone(), format!("base({current})")]
            }
            Kind::Effect(lane) | Kind::Var(lane, _) => counted("stacks", &lane.name),
            Kind::Tag(lane) => counted("count", &lane.name),
            Kind::Writes(_) | Kind::Track(_) | Kind::Group(_) | Kind::Traffic(_) | Kind::Heading(_) => {
                Vec::new()
            }
        };
        texts.into_iter().map(Formula::new).collect()
    }

    /// What a click on it at a time asks.
    pub fn question(&self, trace: &Trace, time: f64) -> Option<Question> {
        let (kind, name) = match self.kind {
            Kind::Attribute(lane, _) | Kind::Writes(lane) => (NameKind::Attribute, lane.name.as_str()),
            Kind::Effect(lane) | Kind::Var(lane, _) => (NameKind::Effect, lane.name.as_str()),
            Kind::Tag(lane) => (NameKind::Tag, lane.name.as_str()),
            Kind::Group(_)
            | Kind::Traffic(_)
            | Kind::Heading(_)
            | Kind::Track(Track { kind: TrackKind::Predictions, .. }) => {
                return None;
            }
            Kind::Track(track) if track.kind == TrackKind::Montage => {
                (NameKind::Montage, track.name.as_str())
            }
            Kind::Track(track) if track.kind == TrackKind::Cues => {
                let mut earlier = trace.until(Micros::from_seconds(time)).iter().rev();
                let is_own_cue = |event: &&Event| {
                    matches!(event.kind, EventKind::Cue { .. }) && trace.actor_name(event.actor) == self.actor
                };
                return Question::about(trace, earlier.find(is_own_cue)?);
            }
            // An item's name follows in brackets.
            Kind::Track(track) => (NameKind::Ability, track.name.split(" (").next()?),
        };
        let is_cooldown = matches!(self.kind, Kind::Track(Track { kind: TrackKind::Cooldown, .. }));
        let focus = if is_cooldown { Focus::Cooldown } else { Focus::Latest };
        Some(Question { focus, ..Question::new(self.actor, kind, name) })
    }

    /// How its actor's clocks run at a time, unless they keep the world's.
    pub fn pace(&self, time: f64) -> Option<String> {
        Pace::at(self.paces, time).map(|pace| format!("{} is {}", self.actor, pace.words))
    }

    /// Its value at a time, in words.
    pub fn reading(&self, time: f64) -> Option<String> {
        let own = self.value(self.kind, time).filter(|_| self.is_on_the_server);
        let seen = self.seen.iter().map(|(view, kind)| (view, self.value(*kind, time)));
        if own.is_none() && seen.clone().all(|(_, value)| value.is_none()) {
            return None;
        }
        let or_none = |value: Option<String>| value.unwrap_or_else(|| "none".to_owned());
        let seen: String =
            seen.map(|(view, value)| format!("; on {}: {}", view.client.name, or_none(value))).collect();
        Some(format!("{} {}: {}{seen}", self.actor, self.name(), or_none(own)).trim_start().to_owned())
    }

    fn value(&self, kind: Kind<'_>, time: f64) -> Option<String> {
        Some(match kind {
            Kind::Heading(_) => self.contents.clone(),
            Kind::Traffic(timeline) => {
                let words =
                    |view: View<'_>| format!("{} {}", view.client.name, view.client.traffic.at(time).words());
                View::all(timeline).map(words).collect::<Vec<_>>().join("; ")
            }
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
            Kind::Track(track) => Some(track.at(time).take(MAX_ROWS).collect::<Vec<_>>().join("; "))
                .filter(|all| !all.is_empty())?,
            Kind::Group(group) => format!("{} there", number(group.count.at(time)?.current)),
            Kind::Writes(lane) => number(lane.writes.iter().find(|(at, _)| *at == time)?.1),
            Kind::Var(lane, var) => var_values(lane, var, time)?,
            Kind::Effect(lane) | Kind::Tag(lane) => {
                let count =
                    Some(lane.count_at(time)).filter(|count| *count > 0).map(|count| format!("×{count}"));
                let reactions = lane.bars.iter().flat_map(|bar| &bar.reactions).filter(|(at, _)| *at == time);
                let reactions = reactions.map(|(_, amount)| format!("reacts (amount {})", number(*amount)));
                some_of(count.into_iter().chain(reactions))?
            }
        })
    }
}

fn some_of(parts: impl Iterator<Item = String>) -> Option<String> {
    Some(parts.take(MAX_ROWS).collect::<Vec<_>>().join(", ")).filter(|all| !all.is_empty())
}

/// In each copy, oldest first.
fn var_values(lane: &BarLane, var: &VarLane, time: f64) -> Option<String> {
    some_of(var.at(&lane.bars, time).map(number))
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
        let height = lane.height().unwrap_or(self.plot_height);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let spoken =
            || lane.reading(self.playhead).unwrap_or_else(|| format!("{} {}: none", lane.actor, lane.name()));
        response.widget_info(|| {
            let pace = lane.pace(self.playhead).map(|pace| format!("; {pace}")).unwrap_or_default();
            egui::WidgetInfo::labeled(egui::WidgetType::Image, true, format!("Lane {}{pace}", spoken()))
        });
        if ui.is_rect_visible(rect) {
            self.draw(ui, lane, rect);
        }
        rect
    }

    fn draw(&self, ui: &Ui, lane: &Lane<'_>, rect: Rect) {
        let (palette, area) = (palette(ui), Rect::from_x_y_ranges(self.plot, rect.y_range()));
        let (painter, inside) = (ui.painter(), ui.painter_at(area.with_max_x(area.right() + 6.0)));
        let part = lane.part();
        if part.is_none() {
            painter.hline(rect.x_range(), rect.top(), (1.0, palette.card));
        }
        let (glyph, colour) = match lane.kind {
            Kind::Attribute(..) | Kind::Writes(_) => (icons::SLIDERS_HORIZONTAL, palette.attribute),
            Kind::Effect(_) => (icons::LIGHTNING, palette.effect),
            Kind::Var(..) => (icons::CHART_LINE, palette.effect),
            Kind::Tag(_) => (icons::TAG, palette.tag),
            Kind::Track(track) => tracks::look(palette, track.kind),
            Kind::Group(_) => (icons::USERS_THREE, palette.actor),
            Kind::Traffic(_) => (icons::ARROWS_DOWN_UP, palette.weak),
            Kind::Heading(heading) => (heading.glyph(), palette.weak),
        };
        let mut at = rect.left_top() + vec2(if part.is_some() { 22.0 } else { 4.0 }, BAR_ROW / 2.0);
        at.x = painter.text(at, Align2::LEFT_CENTER, glyph, icon_font(13.0), colour).right() + 6.0;
        let right = area.left()
            - if matches!(lane.kind, Kind::Attribute(..) | Kind::Var(..) | Kind::Group(_) | Kind::Traffic(_))
            {
                44.0
            } else {
                4.0
            };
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
        self.strips(&inside, palette, area, lane);
        match lane.kind {
            _ if !lane.is_on_the_server => {}
            Kind::Traffic(timeline) => self.traffic([painter, &inside], palette, area, timeline),
            Kind::Attribute(now, before) => {
                self.readout(painter, palette, at + vec2(0.0, 20.0), right, now);
                self.attribute([painter, &inside], palette, area, lane, now, before);
            }
            Kind::Effect(bars) | Kind::Tag(bars) => {
                self.bars(&inside, palette, area, colour, lane.duration, bars)
            }
            Kind::Var(effect, var) => {
                let values = var_values(effect, var, self.playhead).unwrap_or_default();
                painted_line(painter, at + vec2(0.0, 19.0), right, &values, bold_font(13.0), colour);
                self.var([painter, &inside], palette, area, lane.duration, (effect, var));
            }
            Kind::Group(group) => {
                let there = lane.value(lane.kind, self.playhead).unwrap_or_default();
                painted_line(painter, at + vec2(0.0, 19.0), right, &there, bold_font(13.0), colour);
                groups::fold_button(ui, group, rect.with_max_x(right + 12.0));
                self.group([painter, &inside], palette, area, lane.duration, group);
            }
            Kind::Heading(heading) => {
                let start = pos2(self.axis.left, at.y);
                painted_line(&inside, start, area.right(), &lane.contents, small_font(), palette.weak);
                heading.button(ui, rect.with_max_x(area.left()));
            }
            Kind::Writes(lane) => self.writes(&inside, palette, area, lane),
            Kind::Track(track) => {
                if track.rows() > 1 {
                    let (id, name) =
                        (tracks::fold_id(lane.actor, track), format!("{} {}", lane.actor, track.title()));
                    tracks::fold_button(ui, id, lane.is_folded, &name, rect.with_max_x(area.left()));
                }
                self.track(&inside, palette, area, lane, track);
            }
        }
        self.paces(&inside, palette, area, lane);
    }
}

//! Draws what the clients saw over and under the server's lanes. Each has a colour and a dash of its own.

use egui::{Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::plots::scale;
use super::{Kind, Lane, Lanes};
use crate::analysis::timeline::{ClientLanes, Timeline, Track, TrackKind};
use crate::ui::theme::{GAP, Palette, palette};

/// The height of a client's strip under a lane of bars.
pub(super) const STRIP: f32 = 8.0;
const MAX_OWNERS: usize = 3;

/// A client that is drawn.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub client: &'a ClientLanes,
    place: usize,
}

impl<'a> View<'a> {
    /// The first owners and one observer; more lines could not be told apart.
    pub fn all(timeline: &'a Timeline) -> impl Iterator<Item = Self> {
        let owners = timeline.clients.iter().filter(|client| client.is_owner).take(MAX_OWNERS);
        let observer = timeline.clients.iter().find(|client| !client.is_owner);
        let owners = owners.enumerate().map(|(place, client)| Self { client, place });
        owners.chain(observer.map(|client| Self { client, place: MAX_OWNERS }))
    }

    fn colour(self, palette: &Palette) -> Color32 {
        [palette.actor, palette.montage, palette.curve, palette.text][self.place]
    }

    pub fn line(self, painter: &Painter, palette: &Palette, corners: &[Pos2]) {
        let (dashes, gaps): (&[f32], &[f32]) = match self.place {
            0 => (&[7.0], &[3.0]),
            1 => (&[8.0, 2.0], &[3.0, 3.0]),
            2 => (&[14.0], &[6.0]),
            _ => (&[2.0], &[3.0]),
        };
        let stroke = Stroke::new(1.8, self.colour(palette));
        // Piece by piece, so that even a short upright one shows.
        for pair in corners.windows(2) {
            painter.extend(Shape::dashed_line_with_offset(pair, stroke, dashes, gaps, 0.0));
        }
    }
}

/// Says which line is whose, and what each client costs.
pub(in crate::ui::preview) fn legend(ui: &mut Ui, timeline: &Timeline) {
    if timeline.clients.is_empty() {
        return;
    }
    let palette = palette(ui);
    let sample = |ui: &mut Ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(27.0, 14.0), Sense::hover());
        [rect.left_center(), rect.right_center()]
    };
    ui.scope(|ui| {
        (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.x) = (14.0, 5.0);
        ui.horizontal_wrapped(|ui| {
            let ends = sample(ui);
            ui.painter().line_segment(ends, (2.0, palette.attribute));
            ui.small("server");
            for view in View::all(timeline) {
                ui.add_space(GAP);
                let ends = sample(ui);
                view.line(ui.painter(), palette, &ends);
                ui.small(format!("{}: {}", view.client.name, view.client.traffic.mean.words()))
                    .on_hover_text("Bytes a second over the whole run, without a transport's headers");
            }
        });
    });
}

/// Gives each of the server's lanes what the clients saw of it, and adds the lanes that only a client has.
pub(super) fn merge<'a>(
    lanes: &mut Vec<Lane<'a>>,
    timeline: &'a Timeline,
    of: impl Fn(&'a Timeline) -> Vec<Lane<'a>>,
) {
    for view in View::all(timeline) {
        let mut next = 0;
        for mut own in of(&view.client.timeline) {
            if matches!(
                own.kind,
                Kind::Var(..)
                    | Kind::Writes(_)
                    | Kind::Group(_)
                    | Kind::Track(Track { kind: TrackKind::Tasks, .. })
            ) {
                continue;
            }
            let (kind, name) = (own.kind, own.name());
            let is_same = |lane: &Lane<'_>| {
                lane.actor == own.actor
                    && std::mem::discriminant(&lane.kind) == std::mem::discriminant(&kind)
                    && lane.name() == name
            };
            let place = lanes.iter().position(is_same).unwrap_or_else(|| {
                // The server has every attribute, though it never changed there.
                match timeline.attribute(own.actor, &name).filter(|_| matches!(kind, Kind::Attribute(..))) {
                    Some(steady) => own.kind = Kind::Attribute(steady, None),
                    None => own.is_on_the_server = false,
                }
                if own.part().is_none() {
                    next += lanes[next..].iter().take_while(|lane| lane.part().is_some()).count();
                }
                lanes.insert(next, own);
                next
            });
            lanes[place].seen.push((view, kind));
            next = place + 1;
        }
    }
    // An attribute that a client never saw change is still worth a line, unless it is hidden from that client.
    for lane in lanes.iter_mut().filter(|lane| matches!(lane.kind, Kind::Attribute(..))) {
        let seen = |view: View<'a>| {
            Some((view, Kind::Attribute(view.client.timeline.attribute(lane.actor, &lane.name())?, None)))
        };
        lane.seen = View::all(timeline).filter_map(seen).collect();
    }
}

impl Lanes {
    /// For each client that saw a lane of bars, when they were on and when something happened at an instant.
    pub(super) fn strips(&self, painter: &Painter, palette: &Palette, area: Rect, lane: &Lane<'_>) {
        let height = lane.seen.len() as f32 * STRIP;
        let top = if lane.is_on_the_server { area.bottom() - height } else { area.center().y - height / 2.0 };
        for (index, (view, kind)) in lane.seen.iter().enumerate() {
            let (spans, instants): (Vec<_>, Vec<_>) = match kind {
                Kind::Effect(own) | Kind::Tag(own) => {
                    (own.bars.iter().map(|bar| (bar.start, bar.end)).collect(), own.instants.clone())
                }
                Kind::Track(own) => (
                    own.spans.iter().map(|span| (span.start, span.end)).collect(),
                    own.marks.iter().filter(|mark| mark.is_labelled()).map(|mark| mark.at).collect(),
                ),
                _ => continue,
            };
            let (y, colour) = (top + STRIP * (index as f32 + 0.5) - 1.0, view.colour(palette));
            let (x, mut drawn_to) =
                (|at: f64| self.axis.x(at).clamp(area.left() - 9.0, area.right() + 9.0).round(), f32::MIN);
            for (start, end) in spans {
                let (left, right) = (x(start), x(end.unwrap_or(lane.duration)));
                if right > drawn_to {
                    view.line(painter, palette, &[pos2(left.max(drawn_to), y), pos2(right, y)]);
                    for cap in [Some(left), end.map(x)].into_iter().flatten() {
                        painter.vline(cap, y - 3.0..=y + 3.0, (1.5, colour));
                    }
                    drawn_to = right;
                }
            }
            // An owner's are full and an observer's hollow.
            let fill = if view.client.is_owner { colour } else { palette.pane };
            self.marks(&instants, 4.0).for_each(|x| _ = painter.circle(pos2(x, y), 2.5, fill, (1.0, colour)));
        }
    }

    /// What each client receives.
    pub(super) fn traffic(
        &self,
        [outside, painter]: [&Painter; 2],
        palette: &Palette,
        area: Rect,
        timeline: &Timeline,
    ) {
        let rates = View::all(timeline).flat_map(|view| &view.client.traffic.rates);
        let most = rates.map(|(_, rate)| rate.down).fold(1.0, f64::max).ceil();
        let y = scale(outside, palette, area, 7.0, (0.0, most));
        for view in View::all(timeline) {
            let values = view.client.traffic.rates.iter().map(|(at, rate)| (*at, y(rate.down)));
            let from = self.axis.x(0.0).max(area.left());
            view.line(painter, palette, &self.staircase(area, (from, timeline.duration), values));
        }
    }
}

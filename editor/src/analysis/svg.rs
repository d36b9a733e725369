//! A timeline as a picture.

use super::timeline::{
    ActorLanes, AttributeLane, BarLane, Mark, MarkKind, Point, Span, Tempo, Timeline, Track, TrackKind, Turn,
    VarLane, depth,
};
use crate::describe::words::{number, round_marks};

const WIDTH: f64 = 1000.0;
const LEFT: f64 = 230.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 52.0;
const PLOT_HEIGHT: f64 = 72.0;
const VAR_HEIGHT: f64 = 52.0;
const ROW_HEIGHT: f64 = 22.0;

const STYLE: &str = "text{font:12px sans-serif;fill:#22262e}.weak{fill:#667085;font-size:11px}.small{font-size:11px}.end{text-anchor:end}\
    .mid{text-anchor:middle}.title{font-weight:bold}.grid{stroke:#e4e7ec}.current{stroke:#1570cd;stroke-width:2;fill:none}\
    .base{stroke:#667085;stroke-dasharray:4 3;fill:none}.effect{fill:#fbdcc0;stroke:#c2600a}.tag{fill:#d3efdc;stroke:#1d8348}\
    .mark{fill:#c2600a}.var{stroke:#c2600a;stroke-width:2;fill:none}.second{stroke-dasharray:5 3}.inhibited{fill:url(#hatch)}\
    .ability{fill:#f8ecb8;stroke:#856a00}.task{fill:#dfe2fb;stroke:#4450c8}.cooldown{fill:#eceef2;stroke:#667085}\
    .montage{fill:#e2efc6;stroke:#547508}.cue{fill:#f6dcf6;stroke:#a62ba6}.sign{fill:#22262e}.denial{fill:#c42b2b}";
/// About as wide as a letter of the small text gets.
const LETTER: f64 = 6.0;

/// XML cannot hold control characters at all, even escaped.
fn escaped(text: &str) -> String {
    let printable: String =
        text.chars().filter(|c| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}')).collect();
    printable.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Of a pack, or of a template's spawns. The table and the JSON have them all.
const MAX_MEMBERS: usize = 8;

struct Canvas {
    shapes: Vec<String>,
    duration: f64,
    /// The top of the next lane.
    y: f64,
}

pub fn picture(title: &str, timeline: &Timeline) -> String {
    let mut canvas = Canvas { shapes: Vec::new(), duration: timeline.duration.max(1e-6), y: TOP };
    canvas.text(12.0, 20.0, "title", title);
    canvas.turns(&timeline.turns);
    let is_busy = |actor: &&ActorLanes| {
        actor.attributes.values().any(AttributeLane::has_changed)
            || !actor.effects.is_empty()
            || !actor.tags.is_empty()
            || actor.tracks.of_abilities().chain(&actor.tracks.cues).next().is_some()
    };
    let loners = timeline.actors.iter().filter(|actor| !actor.is_grouped);
    loners.filter(is_busy).for_each(|actor| canvas.actor(actor));
    for group in &timeline.groups {
        let (size, shown) = (group.members.len(), group.members.len().min(MAX_MEMBERS));
        let rest = if shown < size { format!(", of which the first {shown} follow") } else { String::new() };
        canvas.text(12.0, canvas.y + 15.0, "title", &format!("{} ×{size}{rest}", group.name));
        canvas.y += ROW_HEIGHT;
        canvas.attribute(&group.count);
        let members = group.members[..shown].iter().map(|place| &timeline.actors[*place]);
        members.filter(is_busy).for_each(|actor| canvas.actor(actor));
    }
    let (lanes, height) = (std::mem::take(&mut canvas.shapes), canvas.y + 12.0);
    for mark in round_marks(0.0, canvas.duration, 12.0) {
        canvas.shapes.push(format!(
            r#"<path class="grid" d="M{:.1} {TOP}V{:.1}"/>"#,
            canvas.x(mark),
            canvas.y
        ));
        canvas.text(canvas.x(mark), TOP - 6.0, "weak mid", &format!("{} s", number(mark)));
    }
    let hatch = r##"<pattern id="hatch" width="6" height="6" patternUnits="userSpaceOnUse"><path d="M0 6L6 0" stroke="#667085"/></pattern>"##;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\">\n\
         <style>{STYLE}</style>\n<defs>{hatch}</defs>\n<rect width=\"{WIDTH}\" height=\"{height}\" fill=\"white\"/>\n{}\n{}\n</svg>\n",
        canvas.shapes.join("\n"),
        lanes.join("\n")
    )
}

impl Canvas {
    fn x(&self, time: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * time / self.duration
    }

    fn text(&mut self, x: f64, y: f64, class: &str, text: &str) {
        self.shapes.push(format!(r#"<text x="{x:.1}" y="{y:.1}" class="{class}">{}</text>"#, escaped(text)));
    }

    fn block(&mut self, class: &str, from: f64, to: f64, top: f64) {
        let (x, width) = (self.x(from), (self.x(to) - self.x(from)).max(1.0));
        self.shapes.push(format!(
            r#"<rect class="{class}" x="{x:.1}" y="{top:.1}" width="{width:.1}" height="{}"/>"#,
            ROW_HEIGHT - 4.0
        ));
    }

    fn dot(&mut self, time: f64, y: f64, radius: f64) {
        self.shapes
            .push(format!(r#"<circle class="mark" cx="{:.1}" cy="{y:.1}" r="{radius}"/>"#, self.x(time)));
    }

    fn actor(&mut self, actor: &ActorLanes) {
        self.text(12.0, self.y + 15.0, "title", &actor.name);
        self.y += ROW_HEIGHT;
        let (top, first) = (self.y, self.shapes.len());
        actor.tracks.of_abilities().for_each(|track| self.track(track));
        actor.attributes.values().filter(|lane| lane.has_changed()).for_each(|lane| self.attribute(lane));
        actor.effects.values().for_each(|lane| self.bars(lane, "effect"));
        actor.tags.values().for_each(|lane| self.bars(lane, "tag"));
        actor.tracks.cues.iter().for_each(|track| self.track(track));
        // The shades go behind the lanes, whose own words show on hover.
        let lanes = self.shapes.split_off(first);
        for pace in &actor.paces {
            let (fill, opacity) = match pace.tempo {
                Tempo::Frozen => ("#4450c8", 0.35),
                Tempo::Slowed => ("#4450c8", 0.14),
                Tempo::Hasted => ("#e0b000", 0.14),
            };
            let (left, right) = (self.x(pace.start), self.x(pace.end.unwrap_or(self.duration)));
            let (width, height) = ((right - left).max(1.0), self.y - top + ROW_HEIGHT);
            self.titled(&pace.words, |canvas| {
                canvas.shapes.push(format!(
                    r#"<rect x="{left:.1}" y="{:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}" opacity="{opacity}"/>"#,
                    top - ROW_HEIGHT
                ));
                canvas.label(left + 3.0, right, top - 7.0, "small", &pace.words);
            });
        }
        self.shapes.extend(lanes);
    }

    /// A row for each actor, so that the turns of one instant can all be read.
    fn turns(&mut self, turns: &[Turn]) {
        let mut seats: Vec<Vec<&Turn>> = Vec::new();
        for turn in turns {
            seats.resize_with(seats.len().max(turn.seat + 1), Vec::new);
            seats[turn.seat].push(turn);
        }
        for own in seats {
            self.text(12.0, self.y + 15.0, "", &format!("Turns of {}", own[0].actor));
            for (place, turn) in own.iter().enumerate() {
                let right = own.get(place + 1).map_or(WIDTH, |next| self.x(next.start));
                self.titled(&turn.words(), |canvas| {
                    canvas.block("task", turn.start, turn.end, canvas.y + 2.0);
                    canvas.label(
                        canvas.x(turn.start) + 5.0,
                        right,
                        canvas.y + 15.0,
                        "small",
                        &number(turn.count),
                    );
                });
            }
            self.y += ROW_HEIGHT;
        }
    }

    fn attribute(&mut self, lane: &AttributeLane) {
        let ((low, high), top) = (lane.range(), self.y + 8.0);
        let y = |value: f64| top + (PLOT_HEIGHT - 16.0) * depth(value, low, high);
        self.text(24.0, self.y + PLOT_HEIGHT / 2.0 + 4.0, "", &lane.name);
        [low, high]
            .into_iter()
            .for_each(|value| self.text(LEFT - 8.0, y(value) + 4.0, "weak end", &number(value)));
        let steps = |value: fn(&Point) -> f64| -> String {
            let moves =
                lane.points.iter().map(|point| format!("H{:.1}V{:.1}", self.x(point.at), y(value(point))));
            format!(
                "M{LEFT} {:.1}{}H{RIGHT}",
                y(lane.points.first().map_or(0.0, value)),
                moves.collect::<String>()
            )
        };
        let stems: String = lane
            .writes
            .iter()
            .map(|(at, amount)| format!("M{:.1} {:.1}V{:.1}", self.x(*at), y(0.0), y(*amount)))
            .collect();
        let paths = [("base", steps(|point| point.base)), ("current", steps(|point| point.current) + &stems)];
        self.shapes.extend(paths.map(|(class, path)| format!(r#"<path class="{class}" d="{path}"/>"#)));
        self.y += PLOT_HEIGHT;
    }

    fn bars(&mut self, lane: &BarLane, class: &str) {
        self.text(24.0, self.y + 15.0, "", &lane.name);
        for bar in &lane.bars {
            let (top, end) = (self.y + 2.0 + ROW_HEIGHT * bar.row as f64, bar.end.unwrap_or(self.duration));
            for (from, to, count) in bar.stretches(self.duration) {
                self.block(class, from, to, top);
                if bar.counts.iter().any(|(_, count)| *count > 1) && self.x(to) - self.x(from) > 28.0 {
                    self.text(self.x(from) + 6.0, top + 12.0, "", &format!("×{count}"));
                }
            }
            bar.inhibited
                .iter()
                .for_each(|(from, to)| self.block("inhibited", *from, to.unwrap_or(end), top));
            bar.ticks.iter().for_each(|tick| self.dot(*tick, top + ROW_HEIGHT - 4.0, 2.0));
            for (at, amount) in &bar.reactions {
                let wedge = format!(r#"<path class="sign" d="M{:.1} {top:.1}h4l-4 7l-4 -7z"/>"#, self.x(*at));
                self.titled(&format!("reacts (amount {})", number(*amount)), |canvas| {
                    canvas.shapes.push(wedge)
                });
            }
        }
        lane.instants.iter().for_each(|at| self.dot(*at, self.y + 11.0, 4.0));
        lane.refusals.iter().for_each(|at| self.text(self.x(*at), self.y + 15.0, "mid title", "×"));
        self.y += ROW_HEIGHT * lane.rows() as f64;
        lane.vars.iter().for_each(|var| self.var(lane, var));
    }

    fn var(&mut self, effect: &BarLane, var: &VarLane) {
        let ((low, high), top) = (var.range(), self.y + 8.0);
        let y = |value: f64| top + (VAR_HEIGHT - 16.0) * depth(value, low, high);
        self.text(38.0, self.y + VAR_HEIGHT / 2.0 + 4.0, "weak", &var.name);
        for value in [low, high] {
            self.text(LEFT - 8.0, y(value) + 4.0, "weak end", &number(value));
        }
        for line in &var.lines {
            let (bar, first) = (&effect.bars[line.bar], line.points[0]);
            let moves = line.points.iter().map(|(at, value)| format!("H{:.1}V{:.1}", self.x(*at), y(*value)));
            self.shapes.push(format!(
                r#"<path class="{}" d="M{:.1} {:.1}{}H{:.1}"/>"#,
                if bar.row % 2 == 0 { "var" } else { "var second" },
                self.x(first.0),
                y(first.1),
                moves.skip(1).collect::<String>(),
                self.x(bar.end.unwrap_or(self.duration))
            ));
            self.dot(first.0, y(first.1), 3.0);
        }
        self.y += VAR_HEIGHT;
    }

    /// As much of a text as fits before `right`.
    fn label(&mut self, x: f64, right: f64, y: f64, class: &str, text: &str) {
        let room = ((right - x) / LETTER) as usize;
        if text.chars().count() > room && room > 3 {
            self.text(x, y, class, &text.chars().take(room - 1).chain(['…']).collect::<String>());
        } else if (1..=room).contains(&text.chars().count()) {
            self.text(x, y, class, text);
        }
    }

    /// What is drawn inside shows these words on hover.
    fn titled(&mut self, words: &str, draw: impl FnOnce(&mut Self)) {
        self.shapes.push(format!("<g><title>{}</title>", escaped(words)));
        draw(self);
        self.shapes.push("</g>".to_owned());
    }

    fn track(&mut self, track: &Track) {
        match track.kind.part_name() {
            Some(part) => self.text(38.0, self.y + 15.0, "weak", part),
            None => self.text(24.0, self.y + 15.0, "", &track.name),
        }
        let class = match track.kind {
            TrackKind::Ability | TrackKind::Denials | TrackKind::Projectiles | TrackKind::Predictions => {
                "ability"
            }
            TrackKind::Tasks => "task",
            TrackKind::Cooldown => "cooldown",
            TrackKind::Montage => "montage",
            TrackKind::Cues => "cue",
        };
        let starts = track.starts(usize::MAX);
        let next =
            |row: usize, after: f64| starts[row].get(starts[row].partition_point(|at| *at <= after)).copied();
        track.spans.iter().for_each(|span| self.span(span, class, next(span.row, span.start)));
        track.marks.iter().for_each(|mark| self.mark(mark, next(mark.row, mark.at)));
        self.y += ROW_HEIGHT * track.rows() as f64;
    }

    fn span(&mut self, span: &Span, class: &str, next: Option<f64>) {
        let (top, end) = (self.y + 2.0 + ROW_HEIGHT * span.row as f64, span.end.unwrap_or(self.duration));
        for (from, to, label) in span.stretches(self.duration) {
            self.titled(&span.words(from, ""), |canvas| {
                canvas.block(class, from, to, top);
                canvas.label(canvas.x(from) + 5.0, canvas.x(to), top + 13.0, "small", label);
            });
        }
        span.fades.into_iter().for_each(|fades| self.block("inhibited", fades, end, top));
        if let Some(cut) = span.cut {
            self.text(self.x(end), top + 13.0, "mid title", "×");
            self.label(self.x(end) + 7.0, next.map_or(WIDTH, |next| self.x(next)), top + 13.0, "weak", cut);
        }
    }

    fn mark(&mut self, mark: &Mark, next: Option<f64>) {
        let (x, top) = (self.x(mark.at), self.y + ROW_HEIGHT * mark.row as f64);
        let shape = match mark.kind {
            MarkKind::Commit | MarkKind::Predicted | MarkKind::Confirmed => "m0 6l5 5l-5 5l-5 -5z",
            MarkKind::Buffered => "m-4 5h8l-8 12h8z",
            MarkKind::Notify => "m0 14l4 7h-8z",
            MarkKind::Denial | MarkKind::Rejected | MarkKind::Corrected => {
                "m-5 7l1 -1l4 4l4 -4l1 1l-4 4l4 4l-1 1l-4 -4l-4 4l-1 -1l4 -4z"
            }
            MarkKind::Hit | MarkKind::Burst => {
                "m0 5l1.5 4.5l4.5 1.5l-4.5 1.5l-1.5 4.5l-1.5 -4.5l-4.5 -1.5l4.5 -1.5z"
            }
        };
        let class = if mark.kind == MarkKind::Denial { "denial" } else { "sign" };
        self.titled(&mark.label, |canvas| {
            canvas.shapes.push(format!(r#"<path class="{class}" d="M{x:.1} {top:.1}{shape}"/>"#));
        });
        if mark.is_labelled() {
            self.label(
                x + 9.0,
                next.map_or(WIDTH, |next| self.x(next) - 6.0),
                top + 15.0,
                "small",
                &mark.label,
            );
        }
    }
}

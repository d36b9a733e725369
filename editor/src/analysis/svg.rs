//! A timeline as a picture.

use super::timeline::{ActorLanes, AttributeLane, BarLane, Point, Timeline};
use super::words::{number, round_marks};

const WIDTH: f64 = 1000.0;
const LEFT: f64 = 230.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 52.0;
const PLOT_HEIGHT: f64 = 72.0;
const ROW_HEIGHT: f64 = 22.0;

const STYLE: &str = "text{font:12px sans-serif;fill:#22262e}.weak{fill:#667085;font-size:11px}.end{text-anchor:end}\
    .mid{text-anchor:middle}.title{font-weight:bold}.grid{stroke:#e4e7ec}.current{stroke:#1570cd;stroke-width:2;fill:none}\
    .base{stroke:#667085;stroke-dasharray:4 3;fill:none}.effect{fill:#fbdcc0;stroke:#c2600a}.tag{fill:#d3efdc;stroke:#1d8348}\
    .mark{fill:#c2600a}.inhibited{fill:url(#hatch)}";

/// XML cannot hold control characters at all, even escaped.
fn escaped(text: &str) -> String {
    let printable: String =
        text.chars().filter(|c| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}')).collect();
    printable.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

struct Canvas {
    shapes: Vec<String>,
    duration: f64,
    /// The top of the next lane.
    y: f64,
}

pub fn picture(title: &str, timeline: &Timeline) -> String {
    let mut canvas = Canvas { shapes: Vec::new(), duration: timeline.duration.max(1e-6), y: TOP };
    canvas.text(12.0, 20.0, "title", title);
    let is_busy = |actor: &&ActorLanes| {
        actor.attributes.values().any(AttributeLane::has_changed)
            || !actor.effects.is_empty()
            || !actor.tags.is_empty()
    };
    for actor in timeline.actors.iter().filter(is_busy) {
        canvas.text(12.0, canvas.y + 15.0, "title", &actor.name);
        canvas.y += ROW_HEIGHT;
        actor.attributes.values().filter(|lane| lane.has_changed()).for_each(|lane| canvas.attribute(lane));
        actor.effects.values().for_each(|lane| canvas.bars(lane, "effect"));
        actor.tags.values().for_each(|lane| canvas.bars(lane, "tag"));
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

    fn attribute(&mut self, lane: &AttributeLane) {
        let ((low, high), top) = (lane.range(), self.y + 8.0);
        let y = |value: f64| {
            top + (PLOT_HEIGHT - 16.0)
                * if high > low { (high / 2.0 - value / 2.0) / (high / 2.0 - low / 2.0) } else { 0.5 }
        };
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
        }
        lane.instants.iter().for_each(|at| self.dot(*at, self.y + 11.0, 4.0));
        lane.refusals.iter().for_each(|at| self.text(self.x(*at), self.y + 15.0, "mid title", "×"));
        self.y += ROW_HEIGHT * lane.rows() as f64;
    }
}

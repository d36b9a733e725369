//! A timeline as a table: one row for each value that a lane takes.

use std::borrow::Cow;

use super::timeline::Timeline;

/// Time, actor, kind, name, value and base.
type Row<'a> = (f64, &'a str, &'static str, Cow<'a, str>, f64, Option<f64>);

/// Keeps a spreadsheet from running a name as a formula. Where the list separator is a semicolon, a spreadsheet starts
/// a new cell after each one, and a new row after each line, even inside quotes.
pub fn as_text(name: &str) -> String {
    let guarded = |part: &str| {
        let bare = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_live = bare.starts_with(['=', '+', '-', '@']) || part.starts_with(['\t', '\r']);
        format!("{}{part}", if is_live { "'" } else { "" })
    };
    name.split_inclusive([';', '\n']).map(guarded).collect()
}

/// Rows of cells that are [safe](as_text) already, as a file that a spreadsheet reads as UTF-8.
pub fn for_spreadsheets(rows: &[Vec<String>]) -> Result<Vec<u8>, String> {
    // Without the mark, Excel reads the text in a code page.
    let mark = if rows.iter().flatten().all(|cell| cell.is_ascii()) { "" } else { "\u{feff}" };
    let mut writer = csv::Writer::from_writer(Vec::from(mark));
    rows.iter().try_for_each(|row| writer.write_record(row)).map_err(|error| error.to_string())?;
    writer.into_inner().map_err(|error| error.to_string())
}

/// The total count at each time that a stretch begins or ends.
fn totals(stretches: impl Iterator<Item = (f64, f64, u32)>) -> Vec<(f64, f64)> {
    let mut changes: Vec<(f64, f64)> =
        stretches.flat_map(|(from, to, count)| [(from, f64::from(count)), (to, -f64::from(count))]).collect();
    changes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut total = 0.0;
    let instants = changes.chunk_by(|a, b| a.0 == b.0).filter(|instant| instant[0].0.is_finite());
    instants
        .map(|instant| {
            total += instant.iter().map(|(_, change)| change).sum::<f64>();
            (instant[0].0, total)
        })
        .collect()
}

pub fn table<'a>(timeline: &'a Timeline) -> Result<Vec<u8>, csv::Error> {
    let mut rows: Vec<Row<'a>> = Vec::new();
    for actor in &timeline.actors {
        let mut add = |at: f64, kind: &'static str, name: Cow<'a, str>, value: f64, base: Option<f64>| {
            rows.push((at, &actor.name, kind, name, value, base))
        };
        for lane in actor.attributes.values() {
            lane.points.iter().for_each(|point| {
                add(point.at, "attribute", Cow::from(&lane.name), point.current, Some(point.base))
            });
            lane.writes
                .iter()
                .for_each(|(at, amount)| add(*at, "write", Cow::from(&lane.name), *amount, None));
        }
        for (kind, lane) in actor
            .effects
            .values()
            .map(|lane| ("effect", lane))
            .chain(actor.tags.values().map(|lane| ("tag", lane)))
        {
            let stretches = lane.bars.iter().flat_map(|bar| bar.stretches(f64::INFINITY));
            totals(stretches)
                .into_iter()
                .for_each(|(at, total)| add(at, kind, Cow::from(&lane.name), total, None));
        }
        for lane in actor.effects.values() {
            for var in &lane.vars {
                for line in &var.lines {
                    let name = format!("{}.{}#{}", lane.name, var.name, line.bar + 1);
                    line.points
                        .iter()
                        .for_each(|(at, value)| add(*at, "var", name.clone().into(), *value, None));
                }
            }
            let reactions = lane.bars.iter().flat_map(|bar| &bar.reactions);
            reactions.for_each(|(at, amount)| add(*at, "reaction", Cow::from(&lane.name), *amount, None));
        }
        for lane in actor.clocks.values() {
            let kind = if lane.is_stepped { "turns" } else { "rate" };
            lane.points.iter().for_each(|(at, value)| add(*at, kind, Cow::from(&lane.name), *value, None));
        }
        for ability in actor.tracks.abilities.values() {
            let (name, spans) = (&ability.activations.name, ability.activations.spans.iter());
            let running = totals(spans.map(|span| (span.start, span.end.unwrap_or(f64::INFINITY), 1)));
            running.into_iter().for_each(|(at, total)| add(at, "ability", Cow::from(name), total, None));
            ability
                .charges
                .iter()
                .for_each(|(at, left)| add(*at, "charges", Cow::from(name), f64::from(*left), None));
            ability
                .buffered
                .iter()
                .for_each(|(at, until)| add(*at, "buffered", Cow::from(name), *until, None));
        }
    }
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["time", "actor", "kind", "name", "value", "base"])?;
    for (at, actor, kind, name, value, base) in rows {
        writer.write_record([
            at.to_string(),
            as_text(actor),
            kind.to_owned(),
            as_text(&name),
            value.to_string(),
            base.map(|base| base.to_string()).unwrap_or_default(),
        ])?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

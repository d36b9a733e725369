//! A sweep in words, and as a table.

use gasworks_schemas::formula::number_text;

use super::{PERCENTILES, Point, Solution, Statistics, Sweep};
use crate::analysis::csv::as_text;
use crate::describe::words::{counted, listed, number};

/// Why a point has no value, or which runs its value leaves out. Empty if all is well.
pub fn trouble(point: &Point) -> String {
    if let Some(error) = &point.error {
        return format!("error: {error}");
    }
    let runs = point.left_out() + point.statistics.as_ref().map_or(0, |statistics| statistics.count);
    let kinds = [
        (point.never, "never"),
        (point.undefined, "not a number"),
        (point.too_long, "too long"),
        (point.failed, "failed"),
    ];
    let told = kinds.into_iter().filter(|(count, _)| *count > 0).map(|(count, kind)| {
        if count == runs { kind.to_owned() } else { format!("{kind} in {count} of {runs} runs") }
    });
    let mut told = told.collect::<Vec<_>>().join(", ");
    if let Some(failure) = &point.failure {
        told += &format!(" ({failure})");
    }
    if point.statistics.is_some() && !told.is_empty() { format!("left out: {told}") } else { told }
}

/// The mean with its margin, and any trouble.
pub fn reading(point: &Point) -> String {
    let value = point.statistics.as_ref().map(|Statistics { mean, margin, .. }| match margin {
        Some(margin) => format!("{} ± {}", number(*mean), number(*margin)),
        None => number(*mean),
    });
    let trouble = Some(trouble(point)).filter(|trouble| !trouble.is_empty());
    value.into_iter().chain(trouble).collect::<Vec<_>>().join("; ")
}

/// The mean and the spread of many runs, a line each.
pub fn spread(statistics: &Statistics) -> [String; 2] {
    let Statistics { count, mean, margin, least, most, percentiles } = statistics;
    let interval = margin.map(|margin| {
        format!(", 95% confidence interval {} to {}", number(mean - margin), number(mean + margin))
    });
    let shares =
        PERCENTILES.iter().zip(percentiles).map(|(share, value)| format!("{share}%: {}", number(*value)));
    [
        format!("Mean {} over {}{}", number(*mean), counted(*count, "run"), interval.unwrap_or_default()),
        format!(
            "Least: {}, {}, most: {}",
            number(*least),
            shares.collect::<Vec<_>>().join(", "),
            number(*most)
        ),
    ]
}

pub fn answer(solution: &Solution, goal: f64) -> String {
    let goal = number_text(goal);
    let at = |(at, measure): &(f64, f64)| {
        let measure = if measure.is_finite() { number(*measure) } else { "never".to_owned() };
        format!("{measure} at {}", number_text(*at))
    };
    match solution {
        Solution::Met { ranges, has_more, .. } => {
            let range = |(from, to): &(f64, f64)| match from == to {
                true => format!("at {}", number_text(*from)),
                false => format!("from {} to {}", number_text(*from), number_text(*to)),
            };
            let more = has_more.then(|| "perhaps further on".to_owned());
            let places: Vec<String> = ranges.iter().map(range).chain(more).collect();
            format!("The goal of {goal} is met {}.", listed(&places, "and"))
        }
        Solution::Skipped { before, after, nearest } => format!(
            "No value found gives {goal}: the measure jumps from {} to {}. The nearest is {}.",
            at(before),
            at(after),
            at(nearest)
        ),
        Solution::OutOfRange { nearest: Some(nearest) } => {
            format!("The goal of {goal} is out of this range. The nearest is {}.", at(nearest))
        }
        Solution::OutOfRange { nearest: None } => {
            format!("The goal of {goal} is out of this range, where no point has a value.")
        }
    }
}

/// A heading, then a row for each point. A value that is missing is an empty cell, which the note explains.
pub fn rows(sweep: &Sweep, show: fn(f64) -> String) -> Vec<Vec<String>> {
    let plan = &sweep.plan;
    let mut heading: Vec<String> = plan.axes.iter().map(|axis| axis.knob.path.clone()).collect();
    heading.push(plan.measure.clone());
    if plan.runs > 1 {
        heading.extend(["mean_low", "mean_high", "min"].map(str::to_owned));
        heading.extend(PERCENTILES.map(|share| format!("p{share}")));
        heading.extend(["max", "runs"].map(str::to_owned));
    }
    let width = heading.len();
    heading.push("note".to_owned());
    let row = |point: &Point| {
        let mut cells: Vec<String> = point.at.iter().copied().map(number_text).collect();
        if let Some(Statistics { count, mean, margin, least, most, percentiles }) = &point.statistics {
            cells.push(show(*mean));
            cells.extend([-1.0, 1.0].map(|sign| margin.map(|by| show(mean + sign * by)).unwrap_or_default()));
            cells.extend([least].into_iter().chain(percentiles).chain([most]).map(|value| show(*value)));
            cells.push(count.to_string());
        }
        cells.resize(width, String::new());
        cells.push(trouble(point));
        cells
    };
    std::iter::once(heading).chain(sweep.points.iter().map(row)).collect()
}

pub fn csv(sweep: &Sweep) -> Result<Vec<u8>, String> {
    let mut rows = rows(sweep, number_text);
    // Only the heading and the notes hold a designer's text.
    rows[1..].iter_mut().filter_map(|row| row.last_mut()).for_each(|note| *note = as_text(note));
    rows[0].iter_mut().for_each(|cell| *cell = as_text(cell));
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| writer.write_record(row)).map_err(|error| error.to_string())?;
    writer.into_inner().map_err(|error| error.to_string())
}

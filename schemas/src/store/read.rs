//! Text to an asset. What is not understood is reported and left out, so that one reading finds every problem.

use std::ops::Range;

use ron::error::SpannedResult;

use super::explain::Misreading;
use super::outline::Outline;
use super::scan::scan;
use super::{Fault, bounds, ron_options};
use crate::FORMAT_VERSION;
use crate::assets::{Asset, AssetKind};
use crate::limits::LARGEST_FILE;
use crate::path::FieldPath;

/// Each part that is left out costs another parse.
const MAX_ATTEMPTS: usize = 40;
/// Over all attempts, so that a large file gets fewer.
const MAX_BYTES_PARSED: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Reading {
    pub asset: Option<Asset>,
    pub faults: Vec<Fault>,
    /// The parts of the text that the asset leaves out.
    pub unread: Vec<Range<usize>>,
    pub values: usize,
}

pub(super) fn read(kind: AssetKind, text: &str) -> Reading {
    let refused = |fault| Reading { faults: vec![fault], ..Reading::default() };
    let mut reading = match bounds::values_in(text) {
        _ if text.len() > LARGEST_FILE => return refused(bounds::too_many_bytes()),
        None => return refused(bounds::too_many_values()),
        Some(values) => Reading { values, ..Reading::default() },
    };
    if kind == AssetKind::Settings
        && let Some((span, version)) = newer_format(text)
    {
        let message =
            format!("this project is in format {version}, and this Gasworks reads up to {FORMAT_VERSION}");
        reading.faults.push(Fault::new(span, message, "open it with a newer Gasworks"));
        return reading;
    }
    for _ in 0..(MAX_BYTES_PARSED / text.len().max(1)).clamp(2, MAX_ATTEMPTS) {
        let readable = without(text, &reading.unread);
        let error = match deserialize(kind, &readable) {
            Ok(asset) => {
                if let Some(fault) = bounds::excess(&asset, &readable, reading.values) {
                    return Reading { values: reading.values, ..refused(fault) };
                }
                // Inside a comment or a string, the markers are sound RON.
                if has_whole_conflict(text) {
                    reading.faults.extend(merge_conflict(text));
                }
                return Reading { asset: Some(asset), ..reading };
            }
            Err(error) => error,
        };
        let outline = match scan(&readable) {
            Ok(outline) => outline,
            Err(fault) => {
                reading.faults.push(merge_conflict(text).or_else(|| endless_comment(text)).unwrap_or(fault));
                break;
            }
        };
        let misreading = Misreading::new(kind, &readable, &outline, error);
        if !misreading.follows_from(&reading.unread) {
            reading.faults.push(misreading.fault());
        }
        let Some(part) = misreading.part_to_leave_out() else { break };
        reading.unread.push(part);
    }
    reading
}

/// The text with these parts blanked, which keeps every other byte in its place.
pub(super) fn without(text: &str, parts: &[Range<usize>]) -> String {
    // `ron` rejects a last comment with no end of line.
    let mut readable = [text, "\n"].concat();
    for part in parts {
        readable.replace_range(part.clone(), &" ".repeat(part.len()));
    }
    readable
}

pub(super) fn deserialize(kind: AssetKind, text: &str) -> SpannedResult<Asset> {
    // A line break in a string is the same in every checkout. Lines and columns stay as they are.
    let plain = text.contains('\r').then(|| text.replace("\r\n", "\n"));
    let text = plain.as_deref().unwrap_or(text);
    let options = ron_options();
    match kind {
        AssetKind::Settings => options.from_str(text).map(Asset::Settings),
        AssetKind::Tags => options.from_str(text).map(Asset::Tags),
        AssetKind::Attributes => options.from_str(text).map(Asset::Attributes),
        AssetKind::Curve => options.from_str(text).map(Asset::Curve),
        AssetKind::Effect => options.from_str(text).map(Asset::Effect),
        AssetKind::Actor => options.from_str(text).map(Asset::Actor),
        AssetKind::Scenario => options.from_str(text).map(Asset::Scenario),
        AssetKind::Ability => options.from_str(text).map(Asset::Ability),
        AssetKind::Graph => options.from_str(text).map(Asset::Graph),
        AssetKind::Montage => options.from_str(text).map(Asset::Montage),
        AssetKind::Cue => options.from_str(text).map(Asset::Cue),
    }
}

/// Looked for in the outline, since a newer format may hold fields that this version would reject first.
pub(super) fn newer_format(text: &str) -> Option<(Range<usize>, f64)> {
    let span = Outline::of(text)?.span_of(&FieldPath::of("format"), None);
    let version: f64 = text[span.clone()].parse().ok()?;
    (version.is_finite() && version > f64::from(FORMAT_VERSION)).then_some((span, version))
}

/// What opens and closes a conflict in git, and in Perforce.
const MARKERS: [[&str; 2]; 2] = [["<<<<<<<", ">>>>>>>"], [">>>> ORIGINAL", "<<<<"]];

fn line_starting(text: &str, marker: &str) -> Option<usize> {
    let mut places = text.match_indices(marker).map(|(at, _)| at);
    places.find(|at| *at == 0 || text[..*at].ends_with('\n'))
}

fn has_whole_conflict(text: &str) -> bool {
    // Every file is searched, and both kinds of conflict have these.
    text.contains("<<<<")
        && MARKERS.iter().any(|pair| pair.iter().all(|marker| line_starting(text, marker).is_some()))
}

fn merge_conflict(text: &str) -> Option<Fault> {
    let span =
        MARKERS.iter().find_map(|[marker, _]| line_starting(text, marker).map(|at| at..at + marker.len()))?;
    Some(Fault::new(span, "this file has merge conflict markers", "resolve the conflict in a text editor"))
}

/// With the line endings of old Macs, a `//` comment swallows the rest of the file.
fn endless_comment(text: &str) -> Option<Fault> {
    let at = text.find("//").filter(|at| text[*at..].contains('\r') && !text.contains('\n'))?;
    let message = "this comment never ends, since the file's lines end in a carriage return alone";
    Some(Fault::new(at..at + 2, message, "save the file again with Windows or Unix line endings"))
}

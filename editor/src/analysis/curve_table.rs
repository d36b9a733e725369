//! A project's curves as one of Unreal's curve tables, which the import reads back.

use gasworks_import::limits::CELLS;
use gasworks_schemas::Project;
use gasworks_schemas::assets::{Asset, AssetKind};
use gasworks_schemas::formula::number_text;

use super::csv::as_text;

/// A row for each curve, and a column for each level at which any has a key.
pub fn curve_table(project: &Project) -> Result<Vec<u8>, String> {
    let mut curves = Vec::new();
    for file in project.files().filter(|file| file.kind() == AssetKind::Curve) {
        match file.asset().filter(|_| !file.is_broken()) {
            Some(Asset::Curve(curve)) => curves.push((file.name(), &curve.keys)),
            _ => return Err(format!("{} cannot be read whole; fix it first", file.path())),
        }
    }
    curves.sort_by_key(|(name, _)| *name);
    // Adding 0 turns -0 into 0.
    let mut levels: Vec<f64> =
        curves.iter().flat_map(|(_, keys)| keys.iter().map(|(x, _)| x + 0.0)).collect();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    if curves.is_empty() {
        return Err("the project has no curves".to_owned());
    } else if curves.len().saturating_mul(levels.len()) > 16 * CELLS {
        return Err(format!(
            "{} curves at {} different levels are too many for one table",
            curves.len(),
            levels.len()
        ));
    }
    let header = std::iter::once("---".to_owned()).chain(levels.iter().copied().map(number_text)).collect();
    let rows = curves.iter().map(|(name, keys)| {
        let mut row = vec![String::new(); 1 + levels.len()];
        row[0] = as_text(name);
        for (x, value) in *keys {
            row[1 + levels.partition_point(|level| level.total_cmp(&(x + 0.0)).is_lt())] =
                number_text(*value);
        }
        // As in Unreal's own files, a row ends with its last key.
        row.truncate(1 + row.iter().rposition(|cell| !cell.is_empty()).unwrap_or(0));
        row
    });
    // Without the mark, Excel reads the names in a code page.
    let mark = if curves.iter().all(|(name, _)| name.is_ascii()) { "" } else { "\u{feff}" };
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::from(mark));
    std::iter::once(header)
        .chain(rows)
        .try_for_each(|row: Vec<String>| writer.write_record(row))
        .map_err(|error| error.to_string())?;
    writer.into_inner().map_err(|error| error.to_string())
}

//! A project's curves as one of Unreal's curve tables, which the import reads back.

use gasworks_import::limits::CELLS;
use gasworks_runtime::Library;
use gasworks_schemas::Project;
use gasworks_schemas::assets::{Asset, AssetKind};
use gasworks_schemas::check::Checked;
use gasworks_schemas::formula::number_text;

use super::csv::{as_text, for_spreadsheets};

/// A row for each curve, and a column for each level at which any has a key. Every cell is filled, since Unreal
/// drops a short row and reads a blank as 0.
pub fn curve_table(project: &Project) -> Result<Vec<u8>, String> {
    let (library, mut curves) = (Library::compile_sound_parts(Checked::begin(project.clone())), Vec::new());
    for file in project.files().filter(|file| file.kind() == AssetKind::Curve) {
        let has_errors = library.checked().in_file(file.path()).iter().any(|problem| problem.is_error());
        match file.asset().filter(|_| !has_errors) {
            Some(Asset::Curve(curve)) => curves.push((file.name(), &curve.keys)),
            _ => return Err(format!("{} has errors; fix them first", file.path())),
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
    } else if curves.len().saturating_mul(levels.len()) > CELLS {
        return Err(format!(
            "{} curves at {} different levels are too many for one table",
            curves.len(),
            levels.len()
        ));
    }
    let header = std::iter::once("---".to_owned()).chain(levels.iter().copied().map(number_text)).collect();
    let mut rows: Vec<Vec<String>> = vec![header];
    for (name, _) in &curves {
        let values = levels.iter().map(|level| library.curve(*name, *level).map(number_text));
        let row: Result<_, _> = std::iter::once(Ok(as_text(name))).chain(values).collect();
        rows.push(row.map_err(|error| error.to_string())?);
    }
    for_spreadsheets(&rows)
}

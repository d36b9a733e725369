//! The sample's `Speed` is in centimeters a second. A project that walks in meters gets a recipe's speeds in those.

use gasworks_schemas::assets::{Action, Asset, Attribute, Op};
use gasworks_schemas::{AssetFile, Formula};

use super::settings::{LEAST_IN_CENTIMETERS, SPEED};
use crate::describe::words::number;

pub(super) const CENTIMETERS_IN_A_METER: f64 = 100.0;

pub(super) fn is_in_meters(speed: &Attribute) -> bool {
    let least = speed.min.as_ref().and_then(Formula::as_number).unwrap_or(0.0);
    let pace = speed.base.max(least);
    pace > 0.0 && pace < LEAST_IN_CENTIMETERS
}

/// One of the sample's files, with its speeds in meters.
pub(super) fn in_meters(file: &AssetFile) -> Option<AssetFile> {
    let text: String = file.text().split_inclusive('\n').map(line_in_meters).collect();
    let file = AssetFile::parse(file.path(), file.kind(), text);
    let mut asset = file.asset()?.clone();
    match &mut asset {
        Asset::Effect(effect) => {
            for modifier in effect.modifiers.iter_mut().flatten() {
                if modifier.attribute == SPEED && matches!(modifier.op, Op::Add | Op::AddFinal | Op::Override)
                {
                    convert(&mut modifier.magnitude);
                }
            }
        }
        Asset::Scenario(scenario) => {
            for step in &mut scenario.steps {
                if let Action::Expect { value, is, .. } = &mut step.action
                    && value.text().trim_end_matches(')').ends_with(".Speed")
                {
                    convert(is);
                }
            }
        }
        _ => {}
    }
    file.edited(asset).ok()
}

fn convert(speed: &mut Formula) {
    *speed = match speed.as_number() {
        Some(number) => (number / CENTIMETERS_IN_A_METER).into(),
        None => Formula::new(format!("({speed}) / {CENTIMETERS_IN_A_METER}")),
    };
}

/// Converts the numbers of a comment that works a speed out, and of a description that tells of one.
fn line_in_meters(line: &str) -> String {
    let start = if line.contains(".Speed") {
        line.find("//")
    } else if line.contains(" more speed") || line.contains(" less speed") {
        Some(0)
    } else {
        None
    };
    let (code, prose) = line.split_at(start.unwrap_or(line.len()));
    let words = prose.split_inclusive([' ', '\n']).map(|word| match word.trim_end().parse::<f64>() {
        Ok(speed) if speed >= LEAST_IN_CENTIMETERS => {
            word.replace(word.trim_end(), &number(speed / CENTIMETERS_IN_A_METER))
        }
        _ => word.to_owned(),
    });
    code.to_owned() + &words.collect::<String>()
}

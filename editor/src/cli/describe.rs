use std::path::PathBuf;

use gasworks_runtime::{AbilityId, EffectId, Error, NumberName, TemplateId};
use gasworks_schemas::assets::NameKind;
use serde_json::{Map, json};

use super::{Failure, Outcome, find, open, output};
use crate::describe::holder::{Holder, Owners};
use crate::describe::units::Unit;
use crate::describe::words::number;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// The ability's name
    ability: String,
    /// The template of the actor that has it, or of the item that lends it
    #[arg(long, value_name = "TEMPLATE")]
    actor: String,
    /// The grant's level, before tunes [default: that of the template's grant, or 1]
    #[arg(long, value_name = "N", value_parser = level)]
    level: Option<f64>,
    /// An effect, such as a talent, that the actor first applies to itself. Give it once for each
    #[arg(long, value_name = "EFFECT")]
    with: Vec<String>,
    /// Prints one JSON object
    #[arg(long)]
    json: bool,
}

fn level(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|level: &f64| level.is_finite() && *level >= 1.0)
        .ok_or_else(|| "write 1 or more".to_owned())
}

pub fn run(arguments: &Arguments) -> Outcome {
    let document = open(&arguments.project)?;
    output::errors(&document)?;
    let (library, failed) = (document.library(), |error: Error| Failure::Content(error.to_string()));
    let ability: AbilityId = find(&document, NameKind::Ability, &arguments.ability)?;
    let template: TemplateId = find(&document, NameKind::Actor, &arguments.actor)?;
    let pairing = Owners::new(library).pairing(ability, Some(template));
    let mut holder = Holder::new(library, pairing).map_err(failed)?;
    for name in &arguments.with {
        let effect: EffectId = find(&document, NameKind::Effect, name)?;
        holder.take(effect).map_err(|error| Failure::Content(format!("{name} was not applied; {error}")))?;
    }
    let (tooltip, granted) = holder.tooltip(ability).map_err(failed)?;
    let tooltip = tooltip.at_level(arguments.level.unwrap_or(granted));
    let (name, text) = (tooltip.display().name(), tooltip.to_string());
    let unit = Unit::of_clock(library, library.cooldown_clock(ability));
    if arguments.json {
        let values: Map<_, _> =
            tooltip.values().map(|(name, value)| (name.to_string(), json!(value))).collect();
        let mut all = json!({"name": name, "text": text, "values": values});
        if unit == Unit::Turns {
            all["cooldown_unit"] = json!(unit.noun());
        }
        output::say(all);
        return Ok(());
    }
    output::say(name);
    if let (Some(actor), Some(item)) = (pairing.actor, pairing.item) {
        output::say(format_args!("Lent by {} to {}", library.name(item), library.name(actor)));
    }
    text.lines().for_each(output::say);
    output::say("");
    let words = |(name, value)| match (name, unit) {
        (NumberName::Word("cooldown"), Unit::Turns) => (name.to_string(), unit.after(&number(value))),
        _ => (name.to_string(), number(value)),
    };
    let values: Vec<_> = tooltip.values().map(words).collect();
    let width = values.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    values.iter().for_each(|(name, value)| output::say(format_args!("{name:width$}  {value}")));
    Ok(())
}

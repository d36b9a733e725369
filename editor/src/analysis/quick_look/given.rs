//! The caller values that some ability's node gives an effect.

use gasworks_runtime::Library;
use gasworks_runtime::scenario::Playback;
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Asset, NameKind, Pairs};

use super::{SOURCE, actor_id};
use crate::describe::applied::{carried, effects_of};

/// The first such ability, with the values that are numbers or parameters, as the hero would have them at this level.
pub fn by_a_node<'a>(
    library: &'a Library,
    playback: &Playback,
    effect: &str,
    level: f64,
) -> Option<(&'a str, Pairs<f64>)> {
    let (names, project, hero) =
        (library.checked().names(), library.checked().project(), actor_id(playback, SOURCE)?);
    project.files().find_map(|file| {
        let Asset::Ability(ability) = file.asset()? else { return None };
        let caller = ability.graph.nodes.iter().find_map(|(_, node)| {
            let (_, caller) = carried(node).filter(|(_, caller)| !caller.is_empty())?;
            effects_of(project, names, node).iter().any(|file| file.name() == effect).then_some(caller)
        })?;
        let tooltip = playback.world().ability_tooltip(hero, file.name(), level).ok()?;
        let value = |(tag, formula): &(String, Formula)| {
            let tag = names.name(NameKind::Tag, names.find(NameKind::Tag, tag).ok()?).to_owned();
            let value = formula.as_number().or_else(|| tooltip.value(formula.text().trim()))?;
            value.is_finite().then_some((tag, value))
        };
        let values: Pairs<f64> = caller.iter().filter_map(value).collect();
        (!values.is_empty()).then_some((file.name(), values))
    })
}

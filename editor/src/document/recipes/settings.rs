//! What a recipe needs of a project's settings: an attribute that tells sides, and a speed to walk at.

use gasworks_schemas::assets::{Action, Asset, Movement, NameKind, Scenario, Settings};
use gasworks_schemas::names::Names;
use gasworks_schemas::references::usages_in;
use gasworks_schemas::{Formula, SETTINGS_FILE};

use super::{Link, Recipe};

const TEAM: &str = "Team";
pub(super) const SPEED: &str = "Speed";
const STUNNED: &str = "State.Stunned";
pub(super) const READ_BY_SPEED: [(NameKind, &str); 2] =
    [(NameKind::Attribute, SPEED), (NameKind::Tag, STUNNED)];

/// Nobody walks so many meters in a second, so a speed from here up is in centimeters, as the sample's is.
pub(super) const LEAST_IN_CENTIMETERS: f64 = 50.0;

pub(super) fn has_walking(scenario: &Scenario) -> bool {
    scenario.steps.iter().any(|step| matches!(step.action, Action::Walk { .. }))
        || scenario.actors.iter().any(|(_, actor)| actor.moves != Movement::Stand)
}

/// The project's attribute that its settings already use for the job of one of a recipe's.
pub(in crate::document) fn attribute_for(plain: &str, settings: &Settings, names: &Names) -> Option<u32> {
    let only = match plain {
        TEAM => Settings { team: settings.team.clone(), ..Settings::default() },
        SPEED => Settings { speed: settings.speed.clone(), ..Settings::default() },
        _ => return None,
    };
    let usages = usages_in(SETTINGS_FILE, &Asset::Settings(only));
    match usages.iter().filter(|usage| usage.kind == NameKind::Attribute).collect::<Vec<_>>()[..] {
        [usage] => names.find(NameKind::Attribute, &usage.name).ok(),
        _ => None,
    }
}

/// Fills in what the recipe needs. What is set stays as it is.
pub(super) fn complete(settings: &mut Settings, recipe: &Recipe, links: &[Link], names: &Names) {
    let link = |kind, name: &str| links.iter().find(|link| link.kind == kind && link.from == name);
    if settings.team.is_none() {
        settings.team = link(NameKind::Attribute, TEAM).map(|team| team.to.clone());
    }
    if recipe.walks
        && settings.speed.is_none()
        && let [Some(speed), Some(stunned)] = READ_BY_SPEED.map(|(kind, name)| link(kind, name))
    {
        let is_in_meters =
            speed.existing.is_some_and(|index| names.attribute(index).definition.base < LEAST_IN_CENTIMETERS);
        let scale = if is_in_meters { "" } else { " / 100" };
        settings.speed =
            Some(Formula::new(format!("if(has(self, '{}'), 0, self.{}{scale})", stunned.to, speed.to)));
    }
}

//! Which of a project's clocks stand for a recipe's, and which it gains.

use gasworks_schemas::assets::{Asset, Clock, NameKind, Settings};
use gasworks_schemas::names::{Names, same_name};
use gasworks_schemas::rename::rename_each;

use super::{Link, Recipe};
use crate::describe::words::free_name;

/// Recipes that slow or stop this clock are meant to reach all that an actor does.
const OWN_TIME: &str = "Body";

/// One of a recipe's clocks, as the project will have it.
pub(super) struct Fitted {
    pub from: String,
    pub clock: Clock,
    is_new: bool,
}

/// A clock of the project's that has the same rate serves, by any name. Otherwise the recipe's gets a free name.
pub(super) fn fit(recipe: &Recipe, links: &[Link], settings: &Settings, names: &Names) -> Vec<Fitted> {
    let mut own = Asset::Settings(Settings { clocks: recipe.clocks.clone(), ..Settings::default() });
    rename_each(&mut own, |kind, name| {
        links.iter().find(|link| link.kind == kind && same_name(&link.from, name)).map(|link| link.to.clone())
    });
    let Asset::Settings(own) = own else { return Vec::new() };
    let fitted = own.clocks.into_iter().map(|clock| {
        let from = clock.name.clone();
        if let Some(twin) = settings.clocks.iter().find(|theirs| theirs.rate == clock.rate) {
            return Fitted { from, clock: twin.clone(), is_new: false };
        }
        let name = free_name(&from, |name| names.find(NameKind::Clock, name).is_ok());
        Fitted { from, clock: Clock { name, ..clock }, is_new: true }
    });
    fitted.collect()
}

/// Adds those that are new, and tells the user what that means. A project that has the clock already has made its
/// choice of a default.
pub(super) fn declare(settings: &mut Settings, clocks: &[Fitted]) -> Vec<String> {
    let mut notes = Vec::new();
    for Fitted { from, clock, .. } in clocks.iter().filter(|fitted| fitted.is_new) {
        settings.clocks.push(clock.clone());
        let name = &clock.name;
        notes.push(match &settings.default_clock {
            _ if from != OWN_TIME => format!("The settings get the clock {name}."),
            Some(default) => format!(
                "The settings get the clock {name}. The default clock stays {default}, so this reaches only what names {name}."
            ),
            None => {
                settings.default_clock = Some(name.clone());
                format!(
                    "The settings get the clock {name} as the default clock, so this reaches your own effects and abilities too, on actors that have its attribute."
                )
            }
        });
    }
    notes
}

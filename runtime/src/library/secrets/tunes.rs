//! The flows from tunes into the numbers of abilities.

use super::flows::{Flows, Roles};
use super::{Site, Value, Whose};
use crate::EffectId;
use crate::library::{AbilityDef, Stat, TagFilter, TuneDef};

impl Flows<'_> {
    /// It must be known by now which effects are on their own source.
    pub fn tunes(&mut self) {
        let library = self.library;
        let on_others = self.applied_to_others();
        for id in library.ids::<EffectId>() {
            let Some(effect) = library.effect(id) else { continue };
            let site = Site::Effect(id);
            let is_always_own = self.self_applied.contains(&id) && !on_others.contains(&site);
            let source = if is_always_own { Whose::SOURCE } else { Whose::STRANGER };
            let to_owner = Roles([source, Whose::SOURCE, Whose::STRANGER]);
            for (place, tune) in
                effect.tunes.iter().enumerate().filter(|(_, tune)| tune.magnitude.constant().is_none())
            {
                let magnitude = (site, Value::Tune(place));
                self.formula(&tune.magnitude, site, magnitude, Roles::SAME);
                for ability in library.abilities() {
                    if let Some(value) = self.tuned_value(tune, ability) {
                        self.link(magnitude, (Site::Ability(ability.id), value), to_owner);
                    }
                }
            }
        }
    }

    /// `None` if the tune surely leaves the ability alone, or changes only times, counts and places, which show anyway.
    fn tuned_value(&self, tune: &TuneDef, ability: &AbilityDef) -> Option<Value> {
        let may_pass = tune.abilities.as_ref().is_none_or(|query| {
            let needed = TagFilter { any: &query.any[..], all: &query.all[..], none: &[][..] };
            needed.passes(|tag| self.library.any_tag_matches(&ability.tags, &[*tag]))
        });
        match tune.stat {
            _ if !may_pass || !tune.names(ability) => None,
            Stat::Level => Some(Value::Level),
            Stat::Param(_) => {
                ability.params.iter().position(|param| param.stat == tune.stat).map(Value::Param)
            }
            Stat::Cost(attribute) => {
                ability.costs.iter().any(|cost| cost.attribute == attribute).then_some(Value::Cost)
            }
            Stat::Cooldown | Stat::Charges | Stat::Range => None,
        }
    }
}

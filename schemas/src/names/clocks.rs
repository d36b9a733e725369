//! Which clock each kind of time runs on.

use super::Names;
use crate::Formula;
use crate::assets::{Ability, Effect, Lifetime, NameKind, TURN_CLOCK, WORLD_CLOCK};
use crate::formula::{Place, Scope};

impl Names {
    /// `None` for a stepped clock.
    pub fn rate(&self, clock: u32) -> Option<&Formula> {
        self.rates.get(clock as usize)?.as_ref()
    }

    pub fn is_stepped(&self, clock: u32) -> bool {
        self.rate(clock).is_none()
    }

    /// Whether a rate reads the attribute, or reads a derived one that may.
    pub(super) fn may_set_a_rate(&self, attribute: &str) -> bool {
        let wanted = self.find(NameKind::Attribute, attribute).ok();
        let mentions =
            self.rates.iter().flatten().flat_map(|rate| rate.mentions(&Scope::new(Place::Attribute)));
        let mut read = mentions.filter_map(|mention| self.find(NameKind::Attribute, &mention.name).ok());
        read.any(|read| Some(read) == wanted || self.attribute(read).definition.derived.is_some())
    }

    fn clock(&self, name: Option<&String>) -> Option<u32> {
        self.find(NameKind::Clock, name?).ok()
    }

    /// What seconds run on, unless an asset names a clock.
    pub fn default_clock(&self) -> u32 {
        let written =
            self.clock(self.project.settings().and_then(|settings| settings.default_clock.as_ref()));
        written.filter(|clock| !self.is_stepped(*clock)).unwrap_or(WORLD_CLOCK)
    }

    /// Here and below, the asset has what it inherits filled in.
    pub fn effect_clock(&self, effect: &Effect) -> u32 {
        match (self.clock(effect.clock.as_ref()), &effect.duration) {
            _ if effect.is_instant() => WORLD_CLOCK,
            (Some(clock), _) => clock,
            (None, Some(Lifetime::Turns(_))) => TURN_CLOCK,
            (None, _) => self.default_clock(),
        }
    }

    /// That of its waits, its montages and its global cooldown.
    pub fn ability_clock(&self, ability: &Ability) -> u32 {
        self.clock(ability.clock.as_ref()).unwrap_or_else(|| self.default_clock())
    }

    pub fn cooldown_clock(&self, ability: &Ability) -> u32 {
        let cooldown = ability.cooldown.as_ref();
        match self.clock(cooldown.and_then(|cooldown| cooldown.clock.as_ref())) {
            Some(clock) => clock,
            None if cooldown.is_some_and(|cooldown| cooldown.turns.is_some()) => TURN_CLOCK,
            None => self.ability_clock(ability),
        }
    }
}

//! Whether a time is in seconds or in turns, and the words for it.

use gasworks_runtime::{ClockId, Library};
use gasworks_schemas::Project;
use gasworks_schemas::assets::{Ability, Asset, Cooldowns, Effect, Lifetime, NameKind};
use gasworks_schemas::graph::Setting;
use gasworks_schemas::names::Names;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Seconds,
    Turns,
    /// It is applied to several timers, each in its own unit.
    Either,
}

impl Unit {
    pub fn new(counts_turns: bool) -> Self {
        if counts_turns { Self::Turns } else { Self::Seconds }
    }

    pub fn of_clock(library: &Library, clock: ClockId) -> Self {
        Self::new(library.is_stepped(clock))
    }

    /// `effect` has what it inherits.
    pub fn of_effect(names: &Names, effect: &Effect) -> Self {
        match effect.duration {
            Some(Lifetime::Seconds(_)) => Self::Seconds,
            Some(Lifetime::Turns(_)) => Self::Turns,
            _ => Self::new(names.is_stepped(names.effect_clock(effect))),
        }
    }

    /// Such as `2 s`, `1 turn` or `2 turns`.
    pub fn after(self, amount: &str) -> String {
        let word = match (self, amount) {
            (Self::Seconds, _) => "s",
            (Self::Turns, "1") => "turn",
            (Self::Either, "1") => "second or turn",
            _ => self.noun(),
        };
        format!("{amount} {word}")
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Seconds => "seconds",
            Self::Turns => "turns",
            Self::Either => "seconds or turns",
        }
    }
}

/// Finds the unit of what a step or a node changes.
#[derive(Clone, Copy)]
pub struct Units<'a> {
    pub project: &'a Project,
    pub names: &'a Names,
    /// Those that the step belongs to, with what they inherit.
    pub effect: Option<&'a Effect>,
    pub ability: Option<&'a Ability>,
}

impl<'a> Units<'a> {
    pub fn of_graph(setting: &Setting<'a>) -> Self {
        Self { project: setting.project, names: setting.names, effect: None, ability: setting.ability }
    }

    pub fn own(self) -> Unit {
        self.effect.map_or(Unit::Seconds, |effect| Unit::of_effect(self.names, effect))
    }

    pub fn of_effect(self, name: &str) -> Unit {
        let index = self.names.find(NameKind::Effect, name).ok();
        let effect = index.and_then(|index| self.names.resolved_effect(self.project, index));
        effect.map_or(Unit::Seconds, |effect| Unit::of_effect(self.names, &effect))
    }

    /// Of the effects that an `Extend` picks.
    pub fn of_effects(self, name: Option<&str>, tags: &[String]) -> Unit {
        match name {
            Some(name) => self.of_effect(name),
            None if tags.is_empty() => self.own(),
            None => self.common(|asset| {
                let Asset::Effect(Effect { duration: Some(duration), .. }) = asset else { return None };
                duration.length().map(|_| Unit::new(matches!(duration, Lifetime::Turns(_))))
            }),
        }
    }

    /// Of the cooldowns that a `ChangeCooldown` picks.
    pub fn of_cooldowns(self, name: Option<&str>, tags: &[String], which: Cooldowns) -> Unit {
        let named = name.and_then(|name| self.names.find(NameKind::Ability, name).ok());
        let named = named.and_then(|index| self.names.ability(self.project, index));
        let own = self.ability.filter(|_| name.is_none() && tags.is_empty() && which == Cooldowns::This);
        named.as_deref().or(own).and_then(|ability| self.of_cooldown(ability)).unwrap_or_else(|| {
            self.common(|asset| match asset {
                Asset::Ability(ability) => self.of_cooldown(ability),
                _ => None,
            })
        })
    }

    fn of_cooldown(self, ability: &Ability) -> Option<Unit> {
        let cooldown = ability.cooldown.as_ref()?;
        Some(match &cooldown.effect {
            Some(effect) if cooldown.length().1.as_number() == Some(0.0) => self.of_effect(effect),
            _ => Unit::new(cooldown.turns.is_some()),
        })
    }

    /// The one that all assets agree on.
    fn common(self, unit: impl Fn(&Asset) -> Option<Unit>) -> Unit {
        let mut all = self.project.files().filter_map(|file| unit(file.asset()?));
        let first = all.next().unwrap_or(Unit::Seconds);
        if all.all(|other| other == first) { first } else { Unit::Either }
    }
}

/// Whether it counts turns or names a clock.
pub fn minds_clocks(asset: &Asset) -> bool {
    match asset {
        Asset::Effect(effect) => {
            effect.clock.is_some() || matches!(effect.duration, Some(Lifetime::Turns(_)))
        }
        Asset::Ability(ability) => {
            ability.cooldown.as_ref().is_some_and(|own| own.clock.is_some() || own.turns.is_some())
        }
        _ => false,
    }
}

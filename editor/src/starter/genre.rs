//! The genres that a new project can start from. Each is a small project under `editor/genres`.

use gasworks_schemas::Project;

/// Each file's path in the project, and its text.
macro_rules! files {
    ($genre:literal: $($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../../genres/", $genre, "/", $path))),)*]
    };
}

const ACTION: &[(&str, &str)] = files!("action":
    "Playground.scenario.ron",
    "abilities/Dodge.ability.ron",
    "abilities/Dodging.effect.ron",
    "abilities/Slash.ability.ron",
    "actors/Dummy.actor.ron",
    "actors/Grunt.actor.ron",
    "actors/Hero.actor.ron",
    "core/Core.tags.ron",
    "core/Dead.effect.ron",
    "core/DealDamage.effect.ron",
    "core/Fighter.attributes.ron",
    "core/Hit.cue.ron",
    "core/Recovery.effect.ron",
    "gasworks.ron",
);

const MOBA: &[(&str, &str)] = files!("moba":
    "Playground.scenario.ron",
    "abilities/Attack.ability.ron",
    "actors/Dummy.actor.ron",
    "actors/Hero.actor.ron",
    "actors/Minion.actor.ron",
    "core/Core.tags.ron",
    "core/Dead.effect.ron",
    "core/Hit.cue.ron",
    "core/MagicDamage.effect.ron",
    "core/PhysicalDamage.effect.ron",
    "core/Recovery.effect.ron",
    "core/Unit.attributes.ron",
    "gasworks.ron",
);

const TURN_BASED: &[(&str, &str)] = files!("turn-based":
    "Playground.scenario.ron",
    "abilities/Attack.ability.ron",
    "abilities/Move.ability.ron",
    "abilities/Moving.effect.ron",
    "actors/Dummy.actor.ron",
    "actors/Goblin.actor.ron",
    "actors/Hero.actor.ron",
    "core/Core.tags.ron",
    "core/Dead.effect.ron",
    "core/DealDamage.effect.ron",
    "core/Fighter.attributes.ron",
    "core/Hit.cue.ron",
    "gasworks.ron",
    "turns/EndTurn.ability.ron",
    "turns/HadTurn.effect.ron",
    "turns/NextTurn.effect.ron",
    "turns/TakingTurn.effect.ron",
);

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Genre {
    /// Melee, stamina, a dodge and armor
    Action,
    /// Mana, basic attacks, and physical and magic damage
    Moba,
    /// Initiative, action points and moves by tiles
    TurnBased,
}

impl Genre {
    pub(super) fn project(self) -> Project {
        super::project_of(match self {
            Self::Action => ACTION,
            Self::Moba => MOBA,
            Self::TurnBased => TURN_BASED,
        })
    }
}

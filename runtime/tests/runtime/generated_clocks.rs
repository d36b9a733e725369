//! Puts random content on random clocks.

use gasworks_runtime::*;
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Ability, Asset, ClockOf, Effect, Lifetime, Step};

use crate::generated_graphs::Dice;
use crate::generated_world::{EFFECTS, parse_steps};

/// Each can come to 0.
const RATES: &[&str] = &[
    "min(self.Coins / 5, 3)",
    "if(has(self, 'Red'), 0, 1.3)",
    "if(has(self, 'State.Wet'), 0, min(self.Coins / 3, 4))",
    "clamp(1.5 - self.Tally / 7, 0, 2)",
    "min(sqrt(self.Coins - 1), 3) / (1 + stacks(self, 'W4'))",
];
const RUNNING: &[Option<&str>] = &[None, None, Some("World"), Some("Body"), Some("Quick")];
pub const STEPPED: [&str; 2] = ["Turn", "Round"];

/// As fields of the settings.
pub fn clock_settings(dice: &mut Dice) -> String {
    format!(
        r#"clocks: [(name: "Round"), (name: "Body", rate: "{}"), (name: "Quick", rate: "{}")], {}"#,
        dice.pick(RATES),
        dice.pick(RATES),
        dice.pick(&[r#"default_clock: "Body""#, r#"default_clock: "Quick""#, ""]),
    )
}

fn running(dice: &mut Dice) -> Option<String> {
    dice.pick(RUNNING).map(str::to_owned)
}

fn stepped(dice: &mut Dice) -> Option<String> {
    dice.pick(&[None, None, Some("Round")]).map(str::to_owned)
}

fn advance(dice: &mut Dice) -> Vec<Step> {
    let on = dice.pick(&["Target", "Source"]);
    parse_steps(&format!(
        r#"Advance(on: {on}, clock: "{}", by: {})"#,
        dice.pick(&STEPPED),
        dice.pick(&[1.0, 0.4, 2.0])
    ))
}

fn put_effect(dice: &mut Dice, effect: &mut Effect, may_advance: bool) {
    let lists = [&mut effect.on_applied, &mut effect.execution];
    for steps in lists.into_iter().flatten().filter(|_| may_advance) {
        if dice.below(4) == 0 {
            steps.extend(advance(dice));
        }
    }
    if effect.is_instant() {
        return;
    }
    let takes_turns = dice.below(3) == 0 && effect.motion.is_none();
    effect.clock = match effect.duration.clone() {
        Some(Lifetime::Seconds(length)) if takes_turns => {
            effect.duration = Some(Lifetime::Turns(length));
            stepped(dice)
        }
        _ if takes_turns => Some(dice.pick(&STEPPED).to_owned()),
        _ => running(dice),
    };
    effect.clock_of = (dice.below(3) == 0).then_some(ClockOf::Source);
    effect.pauses = (effect.ongoing.is_some() && dice.below(3) > 0).then_some(true);
}

fn put_ability(dice: &mut Dice, ability: &mut Ability) {
    ability.clock = running(dice);
    let Some(cooldown) = &mut ability.cooldown else { return };
    if dice.below(3) == 0 {
        cooldown.turns = Some(std::mem::take(&mut cooldown.seconds));
        cooldown.clock = stepped(dice);
    } else {
        cooldown.clock = running(dice);
    }
}

/// The library has the clocks of [`clock_settings`].
pub fn put_on_clocks(dice: &mut Dice, library: &Library) -> Library {
    let original = library.checked().project();
    let mut project = original.clone();
    for file in original.files() {
        let mut asset = file.asset().unwrap().clone();
        match &mut asset {
            Asset::Effect(effect) if EFFECTS.contains(&file.name()) => put_effect(dice, effect, true),
            Asset::Effect(effect) if ["Mark", "Form", "Daze"].contains(&file.name()) => {
                put_effect(dice, effect, false)
            }
            Asset::Ability(ability) => put_ability(dice, ability),
            _ => continue,
        }
        project.insert(AssetFile::bare(file.path(), asset));
    }
    Library::compile(&project).unwrap()
}

pub fn has_clocks(library: &Library) -> bool {
    library.id::<ClockId>("Round").is_ok()
}

/// `None` for an ability's own.
pub fn written(library: &Library, effect: EffectId) -> Option<&Effect> {
    match library.checked().project().asset(&format!("{}.effect.ron", library.name(effect)))? {
        Asset::Effect(own) => Some(own),
        _ => None,
    }
}

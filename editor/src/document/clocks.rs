//! Changes between seconds and turns, which never leave a clock of the wrong kind behind.

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Cooldown, Effect, Lifetime, NameKind, TURN_CLOCK};
use gasworks_schemas::names::Names;

/// For after a change of the duration. A child cannot unset its parent's clock, so it names one that fits.
pub fn fit_effect(own: &mut Effect, parent: &Effect, names: &Names) {
    let Some(duration) = own.duration.as_ref().or(parent.duration.as_ref()) else { return };
    let (has_length, counts_turns) = (duration.length().is_some(), matches!(duration, Lifetime::Turns(_)));
    let misfits = |clock: &str| {
        let clock = names.find(NameKind::Clock, clock);
        has_length && clock.is_ok_and(|clock| names.is_stepped(clock) != counts_turns)
    };
    own.clock.take_if(|clock| misfits(clock));
    if own.clock.is_none() && parent.clock.as_deref().is_some_and(misfits) {
        let fitting = if counts_turns { TURN_CLOCK } else { names.default_clock() };
        own.clock = Some(names.name(NameKind::Clock, fitting).to_owned());
    }
}

/// An effect that no longer runs out goes on ticking in turns. `before` has what it inherited.
pub fn keep_turns(own: &mut Effect, before: &Effect, names: &Names) {
    let was_on_turn = matches!(before.duration, Some(Lifetime::Turns(_))) && before.clock.is_none();
    if was_on_turn && own.duration == Some(Lifetime::Infinite) {
        own.clock = Some(names.name(NameKind::Clock, TURN_CLOCK).to_owned());
    }
}

/// The number stays as it is.
pub fn count_turns(cooldown: &mut Cooldown, counts_turns: bool) {
    if cooldown.turns.is_some() == counts_turns {
        return;
    }
    cooldown.clock = None;
    match cooldown.turns.take() {
        Some(turns) => cooldown.seconds = turns,
        None => cooldown.turns = Some(std::mem::take(&mut cooldown.seconds)),
    }
}

pub fn length_mut(cooldown: &mut Cooldown) -> &mut Formula {
    cooldown.turns.as_mut().unwrap_or(&mut cooldown.seconds)
}

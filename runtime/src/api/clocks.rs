//! Turns, haste and hitstop, as a game drives and reads them.

use crate::persist::recording::format::Command;
use crate::{AbilityId, ActorId, ClockId, Driver, EffectId, Error, Key, Library, View};

impl Library {
    /// The clock of an effect's duration and period. An instant effect's is [`ClockId::WORLD`].
    pub fn effect_clock(&self, effect: EffectId) -> ClockId {
        self.effect(effect).map_or(ClockId::WORLD, |effect| effect.clock)
    }

    /// The clock of an ability's cooldown. If that is only an effect, the effect's.
    pub fn cooldown_clock(&self, ability: AbilityId) -> ClockId {
        let Some(ability) = self.ability(ability) else { return ClockId::WORLD };
        let by_effect = ability
            .cooldown
            .as_ref()
            .filter(|own| own.seconds.constant() == Some(0.0))
            .and_then(|own| own.effect);
        by_effect.map_or(ability.cooldown_clock, |effect| self.effect_clock(effect))
    }
}

impl View {
    /// How far an actor's count of a clock has come, in its seconds or its turns.
    pub fn clock(&self, actor: ActorId, clock: impl Key<ClockId>) -> Result<f64, Error> {
        self.actor(actor)?;
        Ok(self.count_of(actor, clock.resolve(self.library())?).at(self.now()).seconds())
    }

    /// How many times as fast as the world an actor's count of a clock runs. It is 0 for a stepped clock.
    pub fn rate(&self, actor: ActorId, clock: impl Key<ClockId>) -> Result<f64, Error> {
        self.actor(actor)?;
        Ok(self.count_of(actor, clock.resolve(self.library())?).rate)
    }
}

impl Driver<'_> {
    /// Moves an actor's count of a stepped clock, such as `"Turn"`, on by so many turns, and runs all that comes due on
    /// the way. The world's time stays. With 0 or less, nothing happens.
    pub fn advance_clock(
        &mut self,
        actor: ActorId,
        clock: impl Key<ClockId>,
        turns: f64,
    ) -> Result<(), Error> {
        let clock = clock.resolve(self.library())?;
        if !self.library().is_stepped(clock) {
            return Err(Error::NotStepped);
        }
        if !turns.is_finite() {
            return Err(Error::InvalidNumber);
        }
        if self.world.simulation.is_in_batch() {
            return Err(Error::NotNow);
        }
        self.call_on(
            actor,
            |writer| Command::AdvanceClock(writer.name(clock), turns),
            |engine| engine.advance_clock(actor, clock, turns, None),
        )
    }
}

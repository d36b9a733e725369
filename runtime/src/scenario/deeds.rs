//! What each step of a scenario does.

use super::network::On;
use super::script::Deed;
use super::stage::Staged;
use super::{Playback, Verdict};
use crate::{ActorId, Driver, EffectFilter, Error, Host};

impl Playback {
    pub(super) fn act_on_client(&mut self, client: usize, deed: &Deed, host: &mut dyn Host) -> Verdict {
        if let Deed::Ability(actor, deed) = deed
            && let Some(input) = deed.input(&self.actors)
        {
            self.give_input(client, self.actors[*actor], input, host);
            return Verdict::Done;
        }
        self.catch_up(client, host);
        self.check(Some(client), deed, host)
    }

    fn check(&mut self, on: On, deed: &Deed, host: &mut dyn Host) -> Verdict {
        match deed {
            Deed::ExpectEvent { pattern, count } => {
                let seen = self.observer_on(on).sightings[*pattern];
                let passed = count.map_or(seen > 0, |count| seen == u64::from(count));
                Verdict::Checked { expected: count.unwrap_or(1).into(), actual: seen as f64, passed }
            }
            Deed::Expect { value, is, within } => {
                let (actual, expected) =
                    match (self.exact_number(on, value, host), self.exact_number(on, is, host)) {
                        (Ok(actual), Ok(expected)) => (actual, expected),
                        (Err(verdict), _) | (_, Err(verdict)) => return verdict,
                    };
                let passed = actual == expected || (actual - expected).abs() <= *within;
                Verdict::Checked { expected, actual, passed }
            }
            _ => Verdict::Done,
        }
    }

    pub(super) fn act(&mut self, deed: &Deed, host: &mut dyn Host) -> Result<Verdict, Error> {
        match deed {
            Deed::Apply { effect, source, target, level, stacks, caller, context } => {
                let mut spec = self.world.spec(*effect, self.actors[*source])?;
                (spec.level, spec.extras.stacks) =
                    (self.number(level, host), self.number(stacks, host) as u32);
                caller.iter().for_each(|(tag, value)| spec.set_caller(*tag, self.number(value, host)));
                context.iter().for_each(|(field, value)| {
                    spec.extras.context.set_field(*field, self.number(value, host))
                });
                match self.on_stage(host, |game, actors| game.apply(&spec, actors[*target])) {
                    Ok(_) | Err(Error::Refused(_)) => {}
                    Err(error) => return Err(error),
                }
            }
            Deed::Remove { effect, target, stacks } => {
                let stacks = stacks.as_ref().map_or(u32::MAX, |stacks| self.number(stacks, host) as u32);
                self.on_stage(host, |game, actors| {
                    game.remove_matching(
                        actors[*target],
                        &EffectFilter::default().effect(*effect).stacks(stacks),
                    )
                })?;
            }
            Deed::AddTag { actor, tag } => {
                self.on_stage(host, |game, actors| game.add_tag(actors[*actor], *tag))?
            }
            Deed::RemoveTag { actor, tag } => {
                self.on_stage(host, |game, actors| game.remove_tag(actors[*actor], *tag))?
            }
            Deed::SetBase { actor, attribute, value } => {
                let value = self.number(value, host);
                self.on_stage(host, |game, actors| game.set_base(actors[*actor], *attribute, value))?;
            }
            Deed::Despawn { actor } => self.on_stage(host, |game, actors| game.despawn(actors[*actor]))?,
            Deed::Move { actor, to } => self.stage.place(self.actors[*actor], *to),
            Deed::Ability(actor, deed) => {
                let magnitude = deed.magnitude().map_or(0.0, |magnitude| self.number(magnitude, host));
                self.on_stage(host, |game, actors| deed.act(game, actors[*actor], actors, magnitude))?;
            }
            Deed::Expect { .. } | Deed::ExpectEvent { .. } => return Ok(self.check(None, deed, host)),
        }
        Ok(Verdict::Done)
    }

    /// Makes calls with the stage in front of the game's host.
    fn on_stage<T>(
        &mut self,
        host: &mut dyn Host,
        calls: impl FnOnce(&mut Driver<'_>, &[ActorId]) -> T,
    ) -> T {
        calls(&mut self.world.drive(&mut Staged { stage: &mut self.stage, host }), &self.actors)
    }
}

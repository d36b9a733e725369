//! What each step of a scenario does.

use super::network::On;
use super::script::Command;
use super::stage::Staged;
use super::{Playback, Verdict};
use crate::{ActorId, ClockId, Driver, EffectFilter, Error, Host};

impl Playback {
    pub(super) fn act_on_client(&mut self, client: usize, command: &Command, host: &mut dyn Host) -> Verdict {
        if let Command::Ability(actor, command) = command
            && let Some(input) = command.input(self.aimed_cast(command).as_ref().unwrap_or(&self.actors))
        {
            self.give_input(client, self.actors[*actor], input, host);
            return Verdict::Done;
        }
        self.catch_up(client, host);
        self.check(Some(client), command, host)
    }

    fn check(&mut self, on: On, command: &Command, host: &mut dyn Host) -> Verdict {
        match command {
            Command::ExpectEvent { pattern, count } => {
                let seen = self.observer_on(on).match_counts[*pattern];
                let passed = count.map_or(seen > 0, |count| seen == u64::from(count));
                Verdict::Checked { expected: count.unwrap_or(1).into(), actual: seen as f64, passed }
            }
            Command::Expect { value, is, within } => {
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

    pub(super) fn act(&mut self, command: &Command, host: &mut dyn Host) -> Result<Verdict, Error> {
        match command {
            Command::Apply { effect, source, target, level, stacks, caller, context, point } => {
                let mut spec = self.world.spec(*effect, self.actors[*source])?;
                if let Some((x, y)) = *point {
                    spec = spec.with_aim([x, y, 0.0]);
                }
                spec.level = self.number(level, host);
                spec.extras.stacks = self.number(stacks, host) as u32;
                for (tag, value) in caller {
                    spec.set_caller(*tag, self.number(value, host));
                }
                for (field, value) in context {
                    spec.context.set_field(*field, self.number(value, host));
                }
                match self.on_stage(host, |game, actors| game.apply(&spec, actors[*target])) {
                    Ok(_) | Err(Error::Refused(_)) => {}
                    Err(error) => return Err(error),
                }
            }
            Command::Remove { effect, target, stacks } => {
                let stacks = stacks.as_ref().map_or(u32::MAX, |stacks| self.number(stacks, host) as u32);
                self.on_stage(host, |game, actors| {
                    game.remove_matching(
                        actors[*target],
                        &EffectFilter::default().effect(*effect).stacks(stacks),
                    )
                })?;
            }
            Command::AddTag { actor, tag } => {
                self.on_stage(host, |game, actors| game.add_tag(actors[*actor], *tag))?
            }
            Command::RemoveTag { actor, tag } => {
                self.on_stage(host, |game, actors| game.remove_tag(actors[*actor], *tag))?
            }
            Command::SetBase { actor, attribute, value } => {
                let value = self.number(value, host);
                self.on_stage(host, |game, actors| game.set_base(actors[*actor], *attribute, value))?;
            }
            Command::Advance { actor, clock, by } => {
                let by = self.number(by, host);
                self.advance_role(*actor, *clock, by, host)?;
            }
            Command::Despawn { actor } => self.on_stage(host, |game, actors| game.despawn(actors[*actor]))?,
            Command::Move { actor, to } => self.stage.put(&self.world, self.actors[*actor], *to),
            Command::Walk { actor, to } => {
                let actor = self.walker(*actor)?;
                self.stage.walk(actor, *to);
            }
            Command::Steer { actor, heading } => {
                let actor = self.walker(*actor)?;
                self.stage.steer(actor, *heading);
            }
            Command::Ability(actor, command) => {
                let magnitude = command.magnitude().map_or(0.0, |magnitude| self.number(magnitude, host));
                let cast = self.aimed_cast(command);
                self.on_stage(host, |game, actors| {
                    command.act(game, actors[*actor], cast.as_deref().unwrap_or(actors), magnitude)
                })?;
            }
            Command::Expect { .. } | Command::ExpectEvent { .. } => {
                return Ok(self.check(None, command, host));
            }
        }
        Ok(Verdict::Done)
    }

    /// A pack takes its turn as one, since no step can name the rest of its members.
    fn advance_role(
        &mut self,
        role: usize,
        clock: ClockId,
        by: f64,
        host: &mut dyn Host,
    ) -> Result<(), Error> {
        let members = self.members.iter().zip(&self.script.members);
        let mut living: Vec<ActorId> = members
            .filter(|(actor, member)| member.role == role && self.world.contains(**actor))
            .map(|(actor, _)| *actor)
            .collect();
        if living.is_empty() {
            living.push(self.actors[role]);
        }
        for (place, actor) in living.into_iter().enumerate() {
            // An earlier one's turn may have despawned it.
            if place == 0 || self.world.contains(actor) {
                self.on_stage(host, |game, _| game.advance_clock(actor, clock, by))?;
            }
        }
        Ok(())
    }

    /// From now on the stage has to hear of all that may change its speed.
    fn walker(&mut self, role: usize) -> Result<ActorId, Error> {
        self.world.actor(self.actors[role])?;
        self.follow_every_actor();
        Ok(self.actors[role])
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

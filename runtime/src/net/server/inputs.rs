//! Checking and running what clients ask for.

use super::session::Session;
use super::{ClientId, Notice, Server};
use crate::Placement;
use crate::net::queue::{Guess, MAX_WAITING, Stamped};
use crate::net::update::Record;
use crate::net::{Input, MAX_LAG, MAX_LEAD, Rejection, redact};
use crate::{AbilityId, ActorId, Denial, EventKind, Host, Micros, World};

/// Takes each key once, and in order. Whatever times a client writes, its inputs never run in the past.
pub(super) fn accept(session: &mut Session, first_key: u64, inputs: Vec<Stamped>, now: Micros) {
    let Some(known) = (session.queue.last_key() + 1).checked_sub(first_key) else { return };
    let room = MAX_WAITING - session.queue.inputs.len();
    for mut input in inputs.into_iter().skip(known.try_into().unwrap_or(usize::MAX)).take(room) {
        input.at = input.at.min(now + MAX_LEAD);
        input.is_too_fast = session.allowance < 1.0;
        if !input.is_too_fast {
            session.allowance -= 1.0;
        }
        session.queue.inputs.push_back(input);
    }
}

/// Gives the first ability that the input reaches.
fn perform_if_allowed(
    world: &mut World,
    host: &mut dyn Host,
    actor: ActorId,
    input: &Input,
) -> Result<Option<AbilityId>, Rejection> {
    // A shared button or a confirmation carries one aim to several abilities.
    let reached: Vec<AbilityId> = input.reached(world, host, actor).collect();
    let first = reached.first().copied();
    let others = reached.into_iter().map(Some).filter(|other| *other != first);
    let aim = input.aim();
    if !aim.is_empty()
        && !std::iter::once(first).chain(others).all(|own| host.allows_aim(world, actor, own, aim))
    {
        return Err(Rejection::BadAim);
    }
    input.perform(&mut world.drive(host), actor);
    Ok(first)
}

impl Server {
    pub(super) fn run_inputs(&mut self, world: &mut World, host: &mut dyn Host) {
        let is_due = |session: &Session| session.queue.next_due().is_some_and(|due| due <= world.now());
        let due: Vec<ClientId> =
            self.sessions.iter().filter(|(_, own)| is_due(own)).map(|(client, _)| *client).collect();
        for client in due {
            while let Some(stamped) =
                self.sessions.get_mut(&client).and_then(|session| session.queue.take_due(world, host))
            {
                let spot = |world: &World, host: &mut dyn Host| {
                    Placement::of(stamped.actor, world, host).map(|own| own.position)
                };
                let before = spot(world, host);
                let rejection = self.run(world, host, client, &stamped).err();
                if spot(world, host) != before {
                    self.aims.note_jump(stamped.actor, world.now());
                }
                let Some(session) = self.sessions.get_mut(&client) else { break };
                session.queue.answer();
                if let Some(reason) = rejection {
                    let granted =
                        world.grants(stamped.actor).into_iter().flatten().map(|grant| grant.ability());
                    let told = redact::rejection(reason, granted, world.library());
                    session.record(Record::Rejected(session.queue.answered, told));
                    self.notice(Notice::Rejected { client, actor: stamped.actor, reason });
                }
            }
        }
    }

    fn run(
        &self,
        world: &mut World,
        host: &mut dyn Host,
        client: ClientId,
        stamped: &Stamped,
    ) -> Result<(), Rejection> {
        let Stamped { actor, ref input, guess, is_too_fast, at, behind } = *stamped;
        let require = |holds: bool, rejection: Rejection| if holds { Ok(()) } else { Err(rejection) };
        require(!is_too_fast, Rejection::TooFast)?;
        require(self.sharing.owner(actor) == Some(client) && world.contains(actor), Rejection::NotOwner)?;
        input.check(world, actor)?;
        // One that was never there is refused as a hidden one is, so that the answer gives neither away.
        let is_known = |target: &ActorId| {
            world.actors.last_known(*target).is_some() && self.sharing.is_relevant(client, *target)
        };
        let is_seen = input.aim().actors().iter().all(is_known);
        require(is_seen, Rejection::BadAim)?;
        let lag = (world.now() - (at - behind)).min(MAX_LAG);
        let (input, mut remote) = self.aims.admit(world, host, actor, input, lag)?;
        if guess == Guess::Nothing {
            // The player has been told that it failed, so lag is no excuse.
            remote.slack = 0.0;
        }

        let earlier = world.net_events().len();
        world.drive(host).act_for(Some(remote));
        let outcome = perform_if_allowed(world, host, actor, &input);
        world.drive(host).act_for(None);
        let ability = outcome?;
        if guess == Guess::Nothing {
            return Ok(());
        }
        let own = world.net_events()[earlier..].iter().filter(|event| event.actor == actor);
        let mut denials = own.filter_map(|event| match event.kind {
            EventKind::Denied { ability: denied, reason, at_commit: true, .. } if Some(denied) == ability => {
                Some(reason)
            }
            EventKind::Denied { reason, .. } if ability.is_none() && reason != Denial::Role => Some(reason),
            _ => None,
        });
        match denials.next() {
            Some(reason) => Err(Rejection::Denied(reason)),
            None => require(ability.is_some(), Rejection::NothingWaits),
        }
    }
}

//! One client's inputs in order, and when each is run. The server and the client's replay each have one.

use std::collections::VecDeque;

use super::wire::{Wire, wire_enum, wire_struct};
use super::{Input, MAX_LEAD};
use crate::{AbilityId, ActorId, Host, Micros, View};

/// Unanswered inputs of one client.
pub(super) const MAX_WAITING: usize = 256;

/// What a client made of an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Guess {
    /// It did nothing there, and the player has been told so.
    Nothing,
    Predicted(AbilityId),
    /// Only the server can tell.
    Open(AbilityId),
}

/// An input as it is sent.
#[derive(Clone, Debug)]
pub(super) struct Stamped {
    /// The world time at which the client made it.
    pub at: Micros,
    /// How far behind that the client's picture of others was.
    pub behind: Micros,
    pub actor: ActorId,
    pub input: Input,
    pub guess: Guess,
    /// The server's own mark.
    pub is_too_fast: bool,
}

wire_enum! { Guess: 0 Nothing, 1 Predicted(ability), 2 Open(ability), }
wire_struct! { Stamped { at, behind, actor, input, guess; is_too_fast } }

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    pub inputs: VecDeque<Stamped>,
    /// The key before that of the first of `inputs`.
    pub answered: u64,
    /// How many of them have been run.
    ran: usize,
    /// How long after its time the last predicted input was run.
    pub lateness: Micros,
    /// Whether the next one waits for `lateness` to pass.
    is_held: bool,
}

impl Queue {
    pub fn last_key(&self) -> u64 {
        self.answered + self.inputs.len() as u64
    }

    pub fn next_due(&self) -> Option<Micros> {
        let next = self.inputs.get(self.ran)?;
        Some(if self.is_held { next.at + self.lateness } else { next.at })
    }

    /// The next input, if it is to be run now.
    ///
    /// One shot that came late starts its cooldown late. The next, though on time, would find that still running and be
    /// lost. So an input that the client saw succeed, and that would fail, is given as much time as the last was late.
    pub fn take_due(&mut self, world: &View, host: &mut dyn Host) -> Option<Stamped> {
        let now = world.now();
        if self.next_due()? > now {
            return None;
        }
        let next = &self.inputs[self.ran];
        if matches!(next.guess, Guess::Predicted(_)) {
            if next.input.is_ready(world, host, next.actor) {
                self.lateness = (now - next.at).min(MAX_LEAD);
            } else if next.at + self.lateness > now {
                self.is_held = true;
                return None;
            }
        }
        self.ran += 1;
        self.is_held = false;
        Some(next.clone())
    }

    /// Drops the first, which the server has run.
    pub fn answer(&mut self) -> Option<Stamped> {
        let first = self.inputs.pop_front()?;
        self.answered += 1;
        self.ran = self.ran.saturating_sub(1);
        Some(first)
    }

    /// For a replay: all are to be run again.
    pub fn rewind(&mut self, lateness: Micros) {
        self.ran = 0;
        self.lateness = lateness;
        self.is_held = false;
    }
}

//! Evaluating a scenario's own formulas, with the stage to say where actors are.

use super::network::On;
use super::stage::Grounded;
use super::{Playback, Verdict};
use crate::eval::{Evaluator, Frame, Memory, Scope};
use crate::library::Program;
use crate::{ActorId, Error, Host};

/// Whom a formula's names mean.
#[derive(Clone, Copy)]
pub(super) enum Parties {
    /// The scenario's actors.
    Named,
    /// The same, but the name at this place in the scenario's list means a member of its pack.
    Member(usize, ActorId),
    /// `self` and `target`, in a template's priority.
    Pair(ActorId, ActorId),
}

pub(super) struct Answer<T> {
    pub value: T,
    /// Whether it read a place, which can change with no event to say so.
    pub reads_places: bool,
}

impl Playback {
    pub(super) fn number(&mut self, program: &Program, host: &mut dyn Host) -> f64 {
        self.evaluate(None, Parties::Named, program, host, |evaluator, scope| evaluator.value(program, scope))
            .value
    }

    /// For what is checked or measured. The error is the verdict on a formula that reads what is not there, or tests NaN.
    pub(super) fn exact_number(
        &mut self,
        on: On,
        program: &Program,
        host: &mut dyn Host,
    ) -> Result<f64, Verdict> {
        let answer = self.evaluate(on, Parties::Named, program, host, |evaluator, scope| {
            let value =
                evaluator.value_if_present(program, scope).ok_or(Verdict::Failed(Error::MissingAttribute))?;
            match evaluator.memory.warnings.first() {
                Some((_, warning)) => Err(Verdict::of_fault(warning, evaluator.view.library())),
                None => Ok(value),
            }
        });
        answer.value
    }

    /// A formula with mistakes gives NaN, which does not hold.
    pub(super) fn holds(
        &mut self,
        on: On,
        parties: Parties,
        condition: &Program,
        host: &mut dyn Host,
    ) -> Answer<bool> {
        let Answer { value: (holds, faults), reads_places } =
            self.evaluate(on, parties, condition, host, |evaluator, scope| {
                (evaluator.truth(condition, scope), std::mem::take(&mut evaluator.memory.warnings))
            });
        let no_events = self.world.simulation.events.next_id()..self.world.simulation.events.next_id();
        for (_, fault) in &faults {
            self.add_fault(on, fault, self.world.now(), no_events.clone());
        }
        Answer { value: holds, reads_places }
    }

    fn evaluate<T>(
        &mut self,
        on: On,
        parties: Parties,
        program: &Program,
        host: &mut dyn Host,
        evaluate: impl FnOnce(&mut Evaluator<'_>, &Scope<'_>) -> T,
    ) -> Answer<T> {
        let readings =
            if program.is_sampled() { self.readings(on, &self.observer_on(on).gauges) } else { Vec::new() };
        self.own_work += readings.len() as u64 / 4 + program.fuel() / 4;
        let frame = match parties {
            Parties::Pair(own, target) => Frame::new(own, target),
            _ => Frame::on(self.actors.first().copied().unwrap_or(ActorId::NOBODY), None),
        };
        let mut participants = std::borrow::Cow::from(&self.actors[..]);
        if let Parties::Member(role, member) = parties {
            participants.to_mut()[role] = member;
        }
        let scope = Scope { samples: &readings, participants: &participants, ..Scope::bare(&frame) };
        let mut memory = Memory::default();
        let mut host = Grounded::new(&self.stage, host, self.lag_on(on));
        let mut evaluator = Evaluator::new(self.world_on(on), &mut memory, Some(&mut host));
        evaluator.rng = Some(self.rng);
        let value = evaluate(&mut evaluator, &scope);
        self.rng = evaluator.rng.unwrap_or(self.rng);
        Answer { value, reads_places: host.gave_places }
    }
}

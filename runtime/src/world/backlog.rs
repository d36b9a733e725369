//! What is too deep for the stack waits here, and goes on from near the top within the same call.
//!
//! Once one thing waits, so does the rest of each list of steps, flow and settling on the way back up. The jobs then
//! run in the order in which an endless stack would have run them.

use gasworks_schemas::assets::Op;
use rustc_hash::FxHashSet;

use super::budget::Chain;
use super::{Deferred, Engine};
use crate::abilities::PausedFlow;
use crate::effects::{PausedSteps, ReactionId};
use crate::formula::Frame;
use crate::{AbilityHandle, ActorId, AttributeId, EventId, Spec};

/// Jobs run once the stack is back at this depth.
const SHALLOW: u32 = 4;
/// No content is meant to get here, since everything waits before it.
const FULL: u32 = 24;

/// From which depth something waits.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Patience {
    /// It would begin a new link of a chain, which is the best place to cut one.
    Link = 12,
    /// It is a part of a link that has begun.
    Part = 15,
    /// It is in a reaction whose deed is waiting for the answer, so it goes before all that waits already.
    Awaited = 18,
}

pub(crate) enum Job {
    Steps(PausedSteps),
    Apply {
        spec: Spec,
        target: ActorId,
        cause: Option<EventId>,
    },
    Change {
        spec: Spec,
        frame: Frame,
        attribute: AttributeId,
        op: Op,
        magnitude: f64,
    },
    /// An execution, from this modifier on.
    Execute {
        spec: Spec,
        frame: Frame,
        modifier: usize,
    },
    /// An execution's cues, with where its tally starts.
    Cues {
        spec: Spec,
        frame: Frame,
        tally: usize,
    },
    EmptyMailbox {
        actor: ActorId,
        attribute: AttributeId,
        cause: Option<EventId>,
    },
    React {
        reaction: ReactionId,
        other: Option<ActorId>,
        spec: Spec,
        amount: f64,
        cause: Option<EventId>,
    },
    Deferred {
        item: Deferred,
        cause: Option<EventId>,
    },
    Commands {
        cause: Option<EventId>,
    },
    Flow(PausedFlow),
    /// An instance whose montages have been cancelled.
    End {
        handle: AbilityHandle,
        cause: Option<EventId>,
    },
    /// An instance whose `ended` wires have run.
    Release {
        handle: AbilityHandle,
        cancelled: bool,
        cause: Option<EventId>,
    },
}

struct Waiting {
    job: Job,
    chain: Chain,
    innermost_reaction: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Backlog {
    /// Of the stack, in levels.
    pub(super) depth: u32,
    /// What has been put off since the running job began, the first to run first.
    fresh: Vec<Waiting>,
    /// The next to run last.
    jobs: Vec<Waiting>,
    is_running: bool,
    /// The reactions that jobs are inside of, each with the one that it is inside of.
    reactions: Vec<(ReactionId, Option<usize>)>,
    innermost_reaction: Option<usize>,
    /// The same reactions, so that a long chain is not searched for each one that is new to it.
    has_run: FxHashSet<ReactionId>,
}

impl Backlog {
    #[inline]
    pub(crate) fn must_wait(&self, patience: Patience) -> bool {
        self.depth >= patience as u32 || (patience != Patience::Awaited && self.is_unwinding())
    }

    /// Whether something waits that would have been finished by now.
    #[inline]
    pub(crate) fn is_unwinding(&self) -> bool {
        !self.fresh.is_empty()
    }

    /// Grows with each job that is put off, until the stack has unwound.
    pub(crate) fn mark(&self) -> usize {
        self.fresh.len()
    }

    /// Whether a few more levels would neither wait nor overtake anything.
    #[inline]
    pub(crate) fn is_shallow(&self) -> bool {
        self.depth + 6 <= Patience::Part as u32 && !self.is_unwinding()
    }

    #[inline]
    pub(super) fn is_stack_full(&self) -> bool {
        self.depth >= FULL
    }

    #[inline]
    pub(super) fn is_due(&self) -> bool {
        self.is_unwinding() && self.depth <= SHALLOW && !self.is_running
    }

    /// Whether the running job is a part of what this reaction set off.
    pub(crate) fn is_inside(&self, reaction: ReactionId) -> bool {
        let mut outer = std::iter::successors(self.innermost_reaction, |place| self.reactions[*place].1);
        self.innermost_reaction.is_some()
            && self.has_run.contains(&reaction)
            && outer.any(|place| self.reactions[place].0 == reaction)
    }
}

impl Engine<'_> {
    #[cold]
    pub(crate) fn postpone(&mut self, job: Job) {
        let (backlog, chain) = (&mut self.work.backlog, self.work.budget.chain.clone());
        let mut innermost_reaction = backlog.innermost_reaction;
        for reaction in &self.work.reacting {
            backlog.reactions.push((*reaction, innermost_reaction));
            backlog.has_run.insert(*reaction);
            innermost_reaction = Some(backlog.reactions.len() - 1);
        }
        backlog.fresh.push(Waiting { job, chain, innermost_reaction });
    }

    /// For what has to be done even though its chain was stopped.
    pub(crate) fn postpone_outside_chain(&mut self, job: Job) {
        self.work.backlog.fresh.push(Waiting { job, chain: Chain::default(), innermost_reaction: None });
    }

    #[cold]
    pub(super) fn run_backlog(&mut self) {
        let (outer_chain, outer_reactions) =
            (self.work.budget.chain.clone(), std::mem::take(&mut self.work.reacting));
        self.work.backlog.is_running = true;
        loop {
            let backlog = &mut self.work.backlog;
            backlog.jobs.extend(backlog.fresh.drain(..).rev());
            let Some(Waiting { job, chain, innermost_reaction }) = backlog.jobs.pop() else { break };
            (self.work.budget.chain, backlog.innermost_reaction) = (chain, innermost_reaction);
            self.run_job(job);
        }
        let backlog = &mut self.work.backlog;
        (backlog.is_running, backlog.innermost_reaction) = (false, None);
        backlog.reactions.clear();
        backlog.has_run.clear();
        (self.work.budget.chain, self.work.reacting) = (outer_chain, outer_reactions);
    }

    fn run_job(&mut self, job: Job) {
        match job {
            Job::Steps(paused) => self.resume_steps(paused),
            Job::Apply { spec, target, cause } if self.may_change(target) => {
                let _refusal_is_an_event = self.apply(spec, target, cause);
            }
            Job::Apply { .. } => {}
            Job::Change { mut spec, frame, attribute, op, magnitude } => {
                self.execute_change(&mut spec, &frame, attribute, op, magnitude);
            }
            Job::Execute { mut spec, frame, modifier } => self.resume_execution(&mut spec, &frame, modifier),
            Job::Cues { spec, frame, tally } => self.send_execution_cues(&spec, &frame, tally),
            Job::EmptyMailbox { actor, attribute, cause } => _ = self.empty_mailbox(actor, attribute, cause),
            Job::React { reaction, other, mut spec, amount, cause } => {
                self.resume_reaction(reaction, other, &mut spec, amount, cause);
            }
            Job::Deferred { item, cause } => self.run_deferred(item, cause),
            Job::Commands { cause } => self.run_commands(cause),
            Job::Flow(paused) => _ = self.resume_flow(paused),
            Job::End { handle, cause } => self.run_ended_wires(handle, cause),
            Job::Release { handle, cancelled, cause } => self.finish_ending(handle, cancelled, cause),
        }
    }
}

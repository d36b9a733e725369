//! What is too deep for the stack waits here, and goes on from near the top within the same call.
//!
//! Once one thing waits, so does the rest of each list of steps, flow and settling on the way back up. The jobs then
//! run in the order in which an endless stack would have run them.

use super::effects::Lender;
use crate::ClockId;
use rustc_hash::FxHashSet;

use super::abilities::PausedFlow;
use super::budget::Chain;
use super::effects::{PausedSteps, ReactionId, Stimulus};
use super::engine::Engine;
use crate::eval::Frame;
use crate::write::{BaseChange, Deferred};
use crate::{AbilityHandle, ActorId, AttributeId, EventId, Spec};

/// Jobs run once the stack is back at this depth.
const SHALLOW: u32 = 4;

/// From which depth something waits.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Patience {
    /// It would begin a new link of a chain, which is the best place to cut one.
    Link = 12,
    /// It is a part of a link that has begun.
    Part = 15,
    /// It is in a reaction whose change or application is waiting for the answer, so it goes before all that waits already.
    Awaited = 18,
}

pub(super) enum Job {
    Steps(PausedSteps),
    Apply {
        spec: Spec,
        target: ActorId,
        lender: Option<Lender>,
        cause: Option<EventId>,
    },
    Change {
        spec: Spec,
        frame: Frame,
        change: BaseChange,
    },
    /// An execution, from this modifier on.
    Execute {
        spec: Spec,
        frame: Frame,
        modifier: usize,
    },
    /// An execution's cues, with where its own changes start.
    Cues {
        spec: Spec,
        frame: Frame,
        first_change: usize,
    },
    EmptyMeta {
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
    Advance {
        actor: ActorId,
        clock: ClockId,
    },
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

struct WaitingJob {
    job: Job,
    chain: Chain,
    innermost_reaction: Option<usize>,
}

#[derive(Default)]
pub(super) struct Backlog {
    /// What has been put off since the running job began, the first to run first.
    fresh: Vec<WaitingJob>,
    /// The next to run last.
    jobs: Vec<WaitingJob>,
    is_running: bool,
    /// The reactions that jobs are inside of, each with the one that it is inside of.
    reactions: Vec<(ReactionId, Option<usize>)>,
    innermost_reaction: Option<usize>,
    /// The same reactions, so that a long chain is not searched for each one that is new to it.
    has_run: FxHashSet<ReactionId>,
}

impl Backlog {
    /// Whether something waits that would have been finished by now.
    #[inline]
    pub fn is_unwinding(&self) -> bool {
        !self.fresh.is_empty()
    }

    /// Grows with each job that is put off, until the stack has unwound.
    #[inline]
    pub fn mark(&self) -> usize {
        self.fresh.len()
    }

    /// Whether the running job is a part of what this reaction set off.
    #[inline]
    pub fn is_inside(&self, reaction: ReactionId) -> bool {
        let mut outer = std::iter::successors(self.innermost_reaction, |place| self.reactions[*place].1);
        self.innermost_reaction.is_some()
            && self.has_run.contains(&reaction)
            && outer.any(|place| self.reactions[place].0 == reaction)
    }

    /// `reacting` are the reactions on the stack.
    fn add(&mut self, job: Job, chain: Chain, reacting: &[ReactionId]) {
        let mut innermost_reaction = self.innermost_reaction;
        for reaction in reacting {
            self.reactions.push((*reaction, innermost_reaction));
            self.has_run.insert(*reaction);
            innermost_reaction = Some(self.reactions.len() - 1);
        }
        self.fresh.push(WaitingJob { job, chain, innermost_reaction });
    }

    /// For what has to be done even though its chain was stopped.
    pub fn add_outside_chain(&mut self, job: Job) {
        self.fresh.push(WaitingJob { job, chain: Chain::default(), innermost_reaction: None });
    }

    /// With `None`, it is empty and at rest again.
    fn next_job(&mut self) -> Option<(Job, Chain)> {
        self.jobs.extend(self.fresh.drain(..).rev());
        let next = self.jobs.pop();
        self.is_running = next.is_some();
        self.innermost_reaction = next.as_ref().and_then(|next| next.innermost_reaction);
        if next.is_none() {
            self.reactions.clear();
            self.has_run.clear();
        }
        next.map(|next| (next.job, next.chain))
    }
}

impl Engine<'_> {
    #[inline]
    pub(super) fn must_wait(&self, patience: Patience) -> bool {
        self.call.budget.depth() >= patience as u32
            || (patience != Patience::Awaited && self.call.backlog.is_unwinding())
    }

    #[cold]
    pub(super) fn postpone(&mut self, job: Job) {
        self.call.backlog.add(job, self.call.budget.chain(), &self.call.reactions.running);
    }

    #[cold]
    pub(super) fn run_backlog_if_shallow(&mut self) {
        if self.call.budget.depth() > SHALLOW || self.call.backlog.is_running {
            return;
        }
        let outer_reactions = std::mem::take(&mut self.call.reactions.running);
        while let Some((job, chain)) = self.call.backlog.next_job() {
            self.call.budget.begin_job(chain);
            self.run_job(job);
        }
        self.call.budget.end_jobs();
        self.call.reactions.running = outer_reactions;
    }

    fn run_job(&mut self, job: Job) {
        match job {
            Job::Steps(paused) => self.resume_steps(paused),
            Job::Apply { spec, target, lender, cause } => {
                self.apply_for(spec, lender, &Frame::on(target, cause))
            }
            Job::Change { mut spec, frame, change } => self.execute_change(&mut spec, &frame, change),
            Job::Execute { mut spec, frame, modifier } => {
                if let Some(definition) = self.library.effect(spec.effect) {
                    self.execute_from(modifier, definition, &mut spec, &frame);
                }
            }
            Job::Cues { spec, frame, first_change } => {
                if let Some(definition) = self.library.effect(spec.effect) {
                    self.send_execution_cues(definition, &spec, &frame, first_change);
                }
            }
            Job::EmptyMeta { actor, attribute, cause } => self.empty_meta(actor, attribute, cause),
            Job::React { reaction, other, mut spec, amount, cause } => {
                self.take_turn(reaction, other, &mut Stimulus::new(&mut spec, amount, cause));
            }
            Job::Deferred { item, cause } => self.run_deferred(item, cause),
            Job::Commands { cause } => self.run_commands(cause),
            Job::Advance { actor, clock } => self.go_on_advancing(actor, clock),
            Job::Flow(paused) => self.resume_flow(paused),
            Job::End { handle, cause } => self.run_ended_wires(handle, cause),
            Job::Release { handle, cancelled, cause } => self.finish_ending(handle, cancelled, cause),
        }
    }
}

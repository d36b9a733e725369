//! What the editor needs to let a designer play a scenario by hand.

use std::cmp::Reverse;
use std::sync::Arc;

use gasworks_schemas::formula::{Scope as NameScope, Term, bind};
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::{AssetFile, Formula};

use super::Playback;
use super::script::{Script, TimedStep};
use crate::eval::{Cast, Frame, ask};
use crate::library::{Lowering, Stat};
use crate::{ActorId, GrantInfo, Micros};

impl Playback {
    /// Goes on from here with another version of its scenario, which may differ only in its duration and in players'
    /// steps from now on. `added` are the places of the new steps, which run even if they are due now.
    #[doc(hidden)]
    pub fn amend(&mut self, file: &AssetFile, added: &[usize], more_work: u64) {
        let (script, now) = (Script::new(self.world.library(), file), self.world.now());
        let next = |(index, step): (usize, &TimedStep)| {
            let run = if added.contains(&step.position) { 0 } else { runs_by(step, now) };
            Some(Reverse((step.time(run)?.max(now), index, run)))
        };
        self.queue = script.steps.iter().enumerate().filter_map(next).collect();
        self.script = Arc::new(script);
        self.options.max_work = self.work().saturating_add(more_work);
    }

    /// A formula of an ability's graph, as a cast with no target would work it out now. `None` if it has mistakes, or
    /// needs a value that exists only while the graph runs.
    #[doc(hidden)]
    pub fn probe_cast(
        &self,
        formula: &Formula,
        names: &NameScope,
        owner: ActorId,
        grant: &GrantInfo<'_>,
    ) -> Option<f64> {
        let library = self.world.library();
        let term = bind(formula, names, library.names()).ok()?;
        if term.any(&mut |term| matches!(term, Term::Local(_) | Term::Random)) {
            return None;
        }
        let mut lowering = Lowering::new(library.names(), "", names.clone());
        lowering.ability = Some(grant.ability());
        let program = lowering.program(&FieldPath::default(), formula);
        let (ability, item) = (library.ability(grant.ability())?, grant.item());
        ask(&self.world, |evaluator| {
            let cast = Cast {
                ability,
                owner,
                item,
                level: evaluator.tuned_level(ability, owner, item, grant.level()),
            };
            evaluator.as_cast(&cast, |evaluator, scope| evaluator.value_if_present(&program, scope))
        })
    }

    /// A targeting node's range, with the owner's tunes.
    #[doc(hidden)]
    pub fn tuned_range(&self, written: f64, owner: ActorId, grant: &GrantInfo<'_>) -> f64 {
        let Some(ability) = self.world.library().ability(grant.ability()) else { return written };
        let frame = Frame::of_ability(owner, None, grant.item());
        ask(&self.world, |evaluator| evaluator.tuned_amount(ability, &frame, &Stat::Range, written))
    }
}

/// How often a step has run up to a time, and at it.
fn runs_by(step: &TimedStep, now: Micros) -> u64 {
    let (mut done, mut most) = (0, step.times);
    while done < most {
        let middle = done + (most - done) / 2;
        if step.time(middle).is_some_and(|at| at <= now) { done = middle + 1 } else { most = middle }
    }
    done
}

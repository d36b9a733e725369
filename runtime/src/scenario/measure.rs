//! Formulas that a caller asks of a scenario, besides the scenario's own.

use std::sync::Arc;

use gasworks_schemas::Formula;
use gasworks_schemas::formula::{Place, Scope, bind};
use gasworks_schemas::path::FieldPath;

use super::{Options, Playback};
use crate::library::{Lowering, Program};
use crate::{Interest, NoHost};

/// A compiled formula, for the playback that [watches](Playback::watch) it and for copies made of that afterwards.
#[derive(Clone)]
pub struct Measure(Arc<Program>);

impl std::fmt::Debug for Measure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Measure").field(&self.0.origin.text()).finish()
    }
}

/// A formula that cannot be measured. The text says what is wrong in it, and what to do.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct BadMeasure(String);

impl Playback {
    /// Compiles a formula with the scenario's actor names. Call it before play, so that its meters see the whole run.
    pub fn watch(&mut self, formula: &str) -> Result<Measure, BadMeasure> {
        let participants = self.script.actors.iter().map(|(name, _)| name.clone()).collect();
        let scope = Scope { participants, ..Scope::new(Place::Scenario) };
        let names = self.world.library().names();
        let formula = Formula::new(formula);
        bind(&formula, &scope, names).map_err(|errors| {
            let errors = errors.iter().map(|error| format!("{}; {}", error.message, error.hint));
            BadMeasure(errors.collect::<Vec<_>>().join("\n"))
        })?;
        let mut lowering = Lowering::new(names, "", scope);
        lowering.gauges = self.observer.gauges.to_vec();
        let program = lowering.program(&FieldPath::default(), &formula);
        let gauges = lowering.gauges;
        if !self.can_follow(&gauges) {
            return Err(BadMeasure(
                "its meters have missed the start of the run; watch it before play".to_owned(),
            ));
        }
        self.follow(gauges.into());
        Ok(Measure(Arc::new(program)))
    }

    /// A measure's present value. Reading never changes the run. A `first(…)` that has not held yet is infinite.
    /// One that reads an attribute which the actor lacks is NaN.
    pub fn read(&mut self, measure: &Measure) -> f64 {
        let rng = self.rng;
        let value = self.exact_number(None, &measure.0, &mut NoHost).unwrap_or(f64::NAN);
        self.rng = rng;
        value
    }

    /// [`watch`](Self::watch) and [`read`](Self::read) in one. Meters that nothing watched from the start are an error.
    pub fn measure(&mut self, formula: &str) -> Result<f64, BadMeasure> {
        let measure = self.watch(formula)?;
        Ok(self.read(&measure))
    }

    /// The same scenario and measures from the start, with another seed. Nothing is compiled again.
    #[must_use]
    pub fn reseeded(&self, seed: u64) -> Self {
        self.restarted_with(self.options.seed(seed))
    }

    /// The same scenario, measures and seed from the start, keeping no events.
    #[must_use]
    #[doc(hidden)]
    pub fn restarted(&self) -> Self {
        self.restarted_with(Options { watches_clients: false, ..self.options.listen(Interest::NONE) })
    }

    fn restarted_with(&self, options: Options) -> Self {
        let mut playback = Self::of_script(self.world.library(), Arc::clone(&self.script), options);
        playback.follow(Arc::clone(&self.observer.gauges));
        playback
    }
}

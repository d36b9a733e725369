use super::{Samples, Spec, Timer};

/// Parts of effects that are done with, kept for the memory that they hold, so that a warm world does not allocate.
#[derive(Default)]
pub(crate) struct Spares {
    specs: Vec<Spec>,
    timers: Vec<Timer>,
    samples: Vec<Samples>,
}

impl Spares {
    pub fn copy_of(&mut self, spec: &Spec) -> Spec {
        let mut copy = self.specs.pop().unwrap_or_else(|| Spec::blank(spec.effect, spec.source));
        copy.clone_from(spec);
        copy
    }

    /// For a spec from [`Self::copy_of`]. Any others would pile up here.
    pub fn recycle(&mut self, spec: Spec) {
        self.specs.push(spec);
    }

    /// For stacks with timers of their own; any other timer needs no memory.
    pub fn timer(&mut self) -> Timer {
        self.timers.pop().unwrap_or_default()
    }

    pub fn samples(&mut self) -> Samples {
        self.samples.pop().unwrap_or_default()
    }

    pub fn recycle_parts(&mut self, timer: Timer, mut samples: Samples) {
        if timer.is_per_stack() {
            self.timers.push(timer);
        }
        if !samples.is_empty() {
            samples.clear();
            self.samples.push(samples);
        }
    }
}

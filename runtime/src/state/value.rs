/// An attribute's bounds, as last evaluated. Infinite where there is none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limits {
    pub min: f64,
    pub max: f64,
    /// The lowest that base can be: `min`, less a temporary bonus that can be spent.
    pub floor: f64,
}

impl Limits {
    pub const NONE: Self = Self { min: f64::NEG_INFINITY, max: f64::INFINITY, floor: f64::NEG_INFINITY };

    #[inline]
    pub fn clamp_current(&self, value: f64) -> f64 {
        self.clamp(value, self.min)
    }

    #[inline]
    pub fn clamp_base(&self, value: f64) -> f64 {
        self.clamp(value, self.floor)
    }

    #[inline]
    fn clamp(&self, value: f64, lowest: f64) -> f64 {
        // If the bounds cross, `min` wins. Adding 0 turns -0 into 0. No bound is NaN, so comparisons do.
        let highest = if self.max > self.min { self.max } else { self.min };
        let capped = if value < highest { value } else { highest };
        (if capped > lowest { capped } else { lowest }) + 0.0
    }

    /// What base becomes under these bounds. `old_max` is given if it is to keep its ratio.
    #[inline]
    pub fn enforce(&self, base: f64, old_max: Option<f64>) -> f64 {
        let scaled = match old_max.filter(|old| *old != self.max && *old != 0.0 && old.is_finite()) {
            // Full stays exactly full, whatever the rounding.
            Some(old) if base == old => self.max,
            Some(old) => base * self.max / old,
            None => base,
        };
        self.clamp_base(if scaled.is_finite() { scaled } else { base })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Value {
    pub base: f64,
    pub current: f64,
    pub limits: Limits,
}

impl Value {
    #[inline]
    pub fn unmodified(base: f64) -> Self {
        Self { base, current: base, limits: Limits::NONE }
    }
}

//! The world as a [plain formula](crate::library::PlainFormula) reads it.

use std::cell::Cell;
use std::ops::Deref;

use gasworks_schemas::formula::{Variable, Who};

use super::scope::Frame;
use crate::library::{PlainFormula, PlainInputs, PlainReads};
use crate::state::{Attributes, Rng};
use crate::{AttributeId, ContextFieldId, CurveId, Library, Spec, TagId, View};

/// Every stored value is up to date. The step kernel, which changes the target and the spec, holds those as `&mut`.
pub(crate) struct Operands<'a, A = &'a Attributes, S = &'a Spec> {
    pub library: &'a Library,
    /// `None` if it is the target.
    pub source: Option<&'a Attributes>,
    pub target: A,
    pub spec: S,
    pub frame: &'a Frame,
    /// A copy of the source's, if it `has_dice`. Otherwise a formula that rolls has no value.
    pub rng: Cell<Rng>,
    pub has_dice: bool,
}

impl<'a> Operands<'a> {
    /// Without dice. An actor that is not there has no attributes.
    #[inline(always)]
    pub fn new(view: &'a View, spec: &'a Spec, frame: &'a Frame) -> Self {
        let attributes =
            |actor| view.actors.last_known(actor).map_or_else(Attributes::none, |state| &state.attributes);
        Self {
            source: Some(attributes(frame.source)),
            ..Self::of_actor(view.library(), attributes(frame.target), spec, frame)
        }
    }

    /// For formulas whose every party is one actor.
    #[inline(always)]
    pub fn of_actor(
        library: &'a Library,
        attributes: &'a Attributes,
        spec: &'a Spec,
        frame: &'a Frame,
    ) -> Self {
        Self { library, source: None, target: attributes, spec, frame, rng: Cell::default(), has_dice: false }
    }
}

impl<A: Deref<Target = Attributes>, S: Deref<Target = Spec>> Operands<'_, A, S> {
    /// `locals` begin with the formula's own.
    #[inline(always)]
    pub fn value(&self, formula: &PlainFormula, locals: &[f64]) -> Option<f64> {
        formula.value(&PlainInputs { locals, reads: self })
    }
}

impl<A: Deref<Target = Attributes>, S: Deref<Target = Spec>> PlainReads for Operands<'_, A, S> {
    fn source(&self, attribute: AttributeId) -> f64 {
        self.source.unwrap_or(&self.target).current(attribute).unwrap_or(f64::NAN)
    }

    fn target(&self, attribute: AttributeId) -> f64 {
        self.target.current(attribute).unwrap_or(f64::NAN)
    }

    fn var(&self, place: usize) -> f64 {
        self.spec.extras.vars.get(place).copied().unwrap_or(f64::NAN)
    }

    fn captured(&self, place: usize) -> f64 {
        self.spec.extras.captured.get(place).copied().unwrap_or(f64::NAN)
    }

    fn context(&self, field: ContextFieldId) -> f64 {
        self.spec.context.field(field)
    }

    fn caller(&self, tag: TagId) -> f64 {
        self.spec.caller(tag).unwrap_or(f64::NAN)
    }

    fn variable(&self, variable: Variable) -> f64 {
        self.frame.variable(variable, Some(&self.spec))
    }

    fn same_actor(&self, a: Who, b: Who) -> f64 {
        f64::from(self.frame.actor(a).is_some_and(|a| Some(a) == self.frame.actor(b)))
    }

    fn curve(&self, curve: CurveId, x: f64) -> f64 {
        if x.is_nan() { x } else { self.library.curve_value(curve.0, x) }
    }

    fn roll(&self) -> f64 {
        if !self.has_dice {
            return f64::NAN;
        }
        let mut rng = self.rng.get();
        let roll = rng.roll();
        self.rng.set(rng);
        roll
    }
}

//! The present value of a formula that a designer is typing.

use gasworks_schemas::Formula;
use gasworks_schemas::formula::{Place, Scope as NameScope, Term, bind};
use gasworks_schemas::path::FieldPath;

use super::Playback;
use super::stage::Grounded;
use crate::eval::{Evaluator, Frame, Memory, Scope};
use crate::library::Lowering;
use crate::{ActorId, EffectId, Micros, NoHost, Spec};

impl Playback {
    /// Evaluates a formula at `level`, for a source, a target and an ability's item. One of an `effect` is read as if that
    /// were applied now, or from its active copy if there is one of that level.
    ///
    /// `None` if it has mistakes, or needs a value that exists only while steps run.
    #[doc(hidden)]
    pub fn probe(
        &self,
        formula: &Formula,
        names: &NameScope,
        effect: Option<&str>,
        level: f64,
        (source, target, item): (ActorId, ActorId, Option<ActorId>),
    ) -> Option<f64> {
        let library = self.world.library();
        let spec =
            effect.and_then(|effect| self.world.spec(effect, source).ok()).map(|spec| spec.with_level(level));
        let spec = spec.as_ref();
        let term = bind(formula, names, library.names()).ok()?;
        let mut is_unknown = |term: &Term| match term {
            Term::Local(_) | Term::Random => true,
            Term::Caller(tag, None) => spec.and_then(|spec| spec.caller(crate::TagId(*tag))).is_none(),
            _ => false,
        };
        if term.any(&mut is_unknown)
            || (names.place == Place::Scenario && names.participants.len() != self.actors.len())
        {
            return None;
        }
        let mut lowering = Lowering::new(library.names(), "", names.clone());
        lowering.gauges = self.observer.gauges.to_vec();
        let program = lowering.program(&FieldPath::default(), formula);
        if !self.can_follow(&lowering.gauges) {
            return None;
        }
        let readings = self.readings(None, &lowering.gauges);
        let active =
            spec.and_then(|spec| self.world.actors.get(target)?.effects.copies_of(spec.effect).last());
        // Outside an effect, a spec only carries the level.
        let bare = Spec::blank(EffectId(u32::MAX), source).with_level(level);
        let active = active.filter(|active| active.spec.level == level);
        let (frame, spec) = match (active, spec) {
            (Some(active), _) => (Frame::of_active(target, active, self.world.now()), Some(&active.spec)),
            (None, Some(spec)) => (Frame::new(spec.source, target), Some(spec)),
            (None, None) if matches!(names.place, Place::Attribute | Place::Scenario) => {
                (Frame::on(target, None), None)
            }
            (None, None) => (Frame::of_ability(source, Some(target), item), Some(&bare)),
        };
        let scope = Scope { spec, ..Scope::bare(&frame) };
        Some(
            Evaluator::new(
                &self.world,
                &mut Memory::default(),
                Some(&mut Grounded::new(&self.stage, &mut NoHost, Micros::ZERO)),
            )
            .value(&program, &Scope { participants: &self.actors, samples: &readings, ..scope }),
        )
    }
}

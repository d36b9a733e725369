use super::agenda::Agenda;
use super::kernels::Kernels;
use super::schedule::Schedule;
use super::watchers::Watchers;
use crate::eval::{Evaluator, Frame, Memory, Operands, Scope, make_spec};
use crate::events::{EventHeader, Stream};
use crate::library::Program;
use crate::{
    ActorId, AttributeId, ChangeHooks, Commands, EffectHandle, EffectId, EventId, EventKind, Host, Interest,
    Library, Spec, View, Warning,
};

/// A world and its host, borrowed for one call.
///
/// The functions of this layer take it to change state, and keep the indexes, the dirty attributes and the events in
/// step. None of them runs content: what a change sets off is left on the agenda, and whoever made it settles.
pub(crate) struct WorldMut<'a> {
    pub library: &'a Library,
    pub view: &'a mut View,
    pub schedule: &'a mut Schedule,
    pub watchers: &'a mut Watchers,
    pub agenda: &'a mut Agenda,
    pub events: &'a mut Stream,
    pub memory: &'a mut Memory,
    pub kernels: &'a mut Kernels,
    pub commands: &'a mut Commands,
    pub host: &'a mut dyn Host,
    pub has_change_hooks: bool,
    /// Whether kernels may run at all. They keep no accounts.
    pub has_kernels: bool,
}

impl WorldMut<'_> {
    /// `kind` is called only if someone listens to `topic`.
    #[inline(always)]
    pub fn emit(
        &mut self,
        topic: Interest,
        actor: ActorId,
        cause: Option<EventId>,
        kind: impl FnOnce() -> EventKind,
    ) -> EventId {
        self.events.emit(EventHeader { topic, at: self.view.now(), actor, attribute: None, cause }, kind)
    }

    /// For `AttributeChanged` and `Executed`, which a game can listen to by `attribute`.
    #[inline(always)]
    pub fn emit_about(
        &mut self,
        topic: Interest,
        actor: ActorId,
        attribute: AttributeId,
        cause: Option<EventId>,
        kind: impl FnOnce() -> EventKind,
    ) -> EventId {
        self.events
            .emit(EventHeader { topic, at: self.view.now(), actor, attribute: Some(attribute), cause }, kind)
    }

    #[cold]
    pub fn warn(&mut self, actor: ActorId, cause: Option<EventId>, warning: Warning) {
        // A client would meet it again with each update, and replays only what the server runs too.
        if !self.view.is_replaying() {
            self.events.emit_fault(self.view.now(), actor, cause, warning, self.library);
        }
    }

    /// Those that formulas have left.
    #[inline]
    pub fn send_warnings(&mut self, cause: Option<EventId>) {
        if !self.memory.warnings.is_empty() {
            self.send_each_warning(cause);
        }
    }

    #[cold]
    fn send_each_warning(&mut self, cause: Option<EventId>) {
        for (actor, warning) in std::mem::take(&mut self.memory.warnings) {
            self.warn(actor, cause, warning);
        }
    }

    /// Calls one of the game's change hooks, if it has them.
    #[inline]
    pub fn call_hook(&mut self, hook: impl FnOnce(&mut dyn ChangeHooks, &View, &mut Commands)) {
        if self.has_change_hooks
            && let Some(hooks) = self.host.change_hooks()
        {
            hook(hooks, self.view, self.commands);
        }
    }

    /// Whether nothing waits for a settling.
    #[inline]
    pub fn is_quiet(&self) -> bool {
        self.memory.dirty.is_empty() && self.agenda.is_idle() && !self.agenda.is_in_batch()
    }

    #[inline]
    pub fn make_spec(&mut self, effect: EffectId, source: ActorId) -> Spec {
        make_spec(self.view, effect, source, Some(self.memory))
    }

    /// Evaluates formulas, with dice from `source`.
    #[inline]
    pub fn evaluate<T>(
        &mut self,
        source: ActorId,
        cause: Option<EventId>,
        formulas: impl FnOnce(&mut Evaluator<'_>) -> T,
    ) -> T {
        let mut evaluator = Evaluator::new(self.view, self.memory, Some(self.host));
        evaluator.takes_notes = self.events.keeps_accounts();
        let result = formulas(&mut evaluator);
        let Evaluator { rng, takes_notes, .. } = evaluator;
        if let Some(rng) = rng
            && let Some(state) = self.view.last_known_mut(source)
        {
            state.rng = rng;
        }
        if takes_notes {
            self.file_notes(cause);
        }
        self.send_warnings(cause);
        result
    }

    #[cold]
    fn file_notes(&mut self, cause: Option<EventId>) {
        if let Some(accounts) = self.events.accounts() {
            accounts.file(cause, self.memory.notes.drain(..));
        }
    }

    /// Like [`Self::evaluate`], but `None` on a client if they read what only the server knows.
    #[inline]
    pub fn evaluate_known<T>(
        &mut self,
        source: ActorId,
        cause: Option<EventId>,
        formulas: impl FnOnce(&mut Evaluator<'_>) -> T,
    ) -> Option<T> {
        self.evaluate(source, cause, |evaluator| evaluator.known(formulas))
    }

    /// Evaluates formulas of an active effect. `None` if it is gone.
    pub fn evaluate_active<T>(
        &mut self,
        handle: EffectHandle,
        cause: Option<EventId>,
        formulas: impl FnOnce(&mut Evaluator<'_>, &Scope<'_>) -> T,
    ) -> Option<T> {
        let source = self.view.active(handle)?.spec.source;
        self.evaluate(source, cause, |evaluator| {
            let active = evaluator.view.active(handle)?;
            let frame = Frame::of_active(handle.actor, active, active.now(evaluator.view));
            Some(formulas(evaluator, &Scope::of_active(active, &frame)))
        })
    }

    /// The place of one of `weights`, none of which is negative, by one roll of `source`'s dice.
    pub fn draw(&mut self, weights: &[f64], source: ActorId, cause: Option<EventId>) -> Option<usize> {
        let mut left =
            weights.iter().sum::<f64>() * self.evaluate(source, cause, |evaluator| evaluator.roll(source));
        let drawn = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        drawn.or_else(|| weights.iter().rposition(|weight| *weight > 0.0))
    }

    /// Whether evaluating a formula that reads nothing would do nothing but give its value.
    #[inline(always)]
    pub fn may_skip_evaluator(&self) -> bool {
        self.has_kernels && self.memory.warnings.is_empty()
    }

    /// `None`, having done nothing, if it takes the evaluator.
    #[inline(always)]
    fn plain_number(&self, program: &Program, spec: &Spec, frame: &Frame) -> Option<f64> {
        if !self.may_skip_evaluator() {
            return None;
        }
        if let Some(constant) = program.constant() {
            return Some(constant);
        }
        if !self.memory.dirty.is_fresh() {
            return None;
        }
        let plain = program.plain(self.view.is_client())?;
        Operands::new(self.view, spec, frame).value(plain, self.memory.locals.get(frame.locals..)?)
    }

    /// A step's formula. `None`, with a warning, for NaN or infinity.
    #[inline]
    pub fn number(&mut self, program: &Program, spec: &Spec, frame: &Frame) -> Option<f64> {
        match self.plain_number(program, spec, frame) {
            None => self.general_number(program, spec, frame),
            plain => plain,
        }
    }

    #[inline(never)]
    fn general_number(&mut self, program: &Program, spec: &Spec, frame: &Frame) -> Option<f64> {
        self.evaluate(frame.source, frame.cause, |evaluator| {
            evaluator.finite(program, &Scope::new(spec, frame))
        })
    }

    /// Whatever it comes to.
    #[inline]
    pub fn value(&mut self, program: &Program, spec: &Spec, frame: &Frame) -> f64 {
        self.plain_number(program, spec, frame).unwrap_or_else(|| self.general_value(program, spec, frame))
    }

    #[inline(never)]
    fn general_value(&mut self, program: &Program, spec: &Spec, frame: &Frame) -> f64 {
        self.evaluate(frame.source, frame.cause, |evaluator| {
            evaluator.value(program, &Scope::new(spec, frame))
        })
    }

    #[inline]
    pub fn truth(&mut self, program: &Program, spec: &Spec, frame: &Frame) -> bool {
        match self.plain_number(program, spec, frame) {
            Some(value) => value != 0.0,
            None => self.general_truth(program, spec, frame),
        }
    }

    #[inline(never)]
    fn general_truth(&mut self, program: &Program, spec: &Spec, frame: &Frame) -> bool {
        self.evaluate(frame.source, frame.cause, |evaluator| {
            evaluator.truth(program, &Scope::new(spec, frame))
        })
    }
}

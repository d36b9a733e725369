//! Values on data pins. A node that has flow pins keeps its outputs from when it last ran; the others are worked out
//! each time that they are read.

use std::sync::Arc;

use gasworks_schemas::assets::{Node, ValueKind, Whom};
use gasworks_schemas::graph::PinKind;

use super::flow::At;
use crate::formula::{Evaluator, Frame, Scope};
use crate::library::secrets::{Site, Value, Viewer};
use crate::library::{Feed, Input};
use crate::pooled::Pooled;
use crate::world::Engine;
use crate::{ActorId, EventKind, Handles, Interest, PinValue, Spec, TagId, Targets};

impl Engine<'_> {
    /// Works formulas of a node out. `target` replaces the activation's, and `extra` are further locals.
    pub(super) fn in_scope_of<T>(
        &mut self,
        at: At<'_>,
        target: Option<ActorId>,
        extra: &[PinValue],
        formulas: impl FnOnce(&mut Evaluator<'_>, &Scope<'_>) -> T,
    ) -> Option<T> {
        let owner = at.handle.actor;
        let known = self.evaluate_known(owner, at.cause, |evaluator| {
            let instance = evaluator.view.actors.get(owner)?.abilities.instances.get(at.handle.serial)?;
            let mut frame = Frame::of_ability(owner, target.or(instance.targets.first()), instance.slot.item);
            frame.elapsed = (evaluator.view.now() - instance.since).seconds();
            let locals = (instance.magnitude, instance.values.get(at.node.locals.clone())?);
            evaluator.memory.effort += locals.1.len() as u64 / 16;
            Some(evaluator.with_locals(locals, &instance.spec, frame, |evaluator, scope| {
                evaluator.memory.locals.extend(extra.iter().map(PinValue::number));
                formulas(evaluator, scope)
            }))
        });
        self.work.node_waits |= known.is_none();
        known?
    }

    /// Sets an output. `value` is called only if something wants it.
    pub(super) fn put(&mut self, at: At<'_>, pin: &str, value: impl FnOnce() -> PinValue) {
        if let Some(pin) = at.node.output(pin) {
            self.put_by(at, pin, value);
        }
    }

    pub(super) fn put_by(&mut self, at: At<'_>, pin: usize, value: impl FnOnce() -> PinValue) {
        let output = &at.node.outputs[pin];
        let PinKind::Data(kind) = output.kind else { return };
        let Some(slot) = output.slot else {
            return self.show(at, &output.name, true, || value().into_kind(kind));
        };
        let value = value().into_kind(kind);
        self.show(at, &output.name, true, || value.clone());
        self.instance_mut(at.handle)
            .into_iter()
            .zip([value])
            .for_each(|(instance, value)| instance.values[slot] = value);
    }

    fn show(&mut self, at: At<'_>, pin: &Arc<str>, is_output: bool, value: impl FnOnce() -> PinValue) {
        let (handle, node) = (at.handle, at.id);
        self.emit(Interest::GRAPHS, handle.actor, at.cause, || EventKind::PinSet {
            handle,
            node,
            pin: Arc::clone(pin),
            is_output,
            value: value(),
        });
    }

    /// `None` if it has neither a wire nor a field, or its formula is not finite.
    pub(super) fn input(&mut self, at: At<'_>, pin: &str, target: Option<ActorId>) -> Option<PinValue> {
        self.read_input(at, at.node.input(pin)?, target)
    }

    /// In order, with an empty value for one that has neither a wire nor a field. `None` if a formula is not finite.
    pub(super) fn all_inputs(&mut self, at: At<'_>) -> Option<Pooled<Vec<PinValue>>> {
        let value = |input: &Input| match input.feed {
            Feed::Nothing => Some(PinValue::blank(input.kind)),
            _ => self.read_input(at, input, None),
        };
        at.node.inputs.iter().map(value).collect()
    }

    pub(super) fn read_input(
        &mut self,
        at: At<'_>,
        input: &Input,
        target: Option<ActorId>,
    ) -> Option<PinValue> {
        if self.waits_for_secret(at) {
            return None;
        }
        let instance = self.instance(at.handle)?;
        let value = match &input.feed {
            Feed::Nothing => return None,
            Feed::Tag(tag) => PinValue::Tag(Some(*tag)),
            Feed::Slot(slot) => instance.values[*slot].clone(),
            Feed::Whom(Whom::Owner) => PinValue::Actors(at.handle.actor.into()),
            Feed::Whom(Whom::Item) => PinValue::Actors(instance.slot.item.into_iter().collect()),
            Feed::Whom(Whom::Instigator) => PinValue::Actors(instance.instigator.into()),
            Feed::Whom(_) => PinValue::Actors(instance.targets.clone()),
            Feed::Formula(program) if input.kind == ValueKind::Condition => PinValue::Condition(
                self.in_scope_of(at, target, &[], |evaluator, scope| evaluator.truth(program, scope))?,
            ),
            Feed::Formula(program) => {
                PinValue::Number(match program.constant().filter(|number| number.is_finite()) {
                    Some(constant) => constant,
                    None => self.in_scope_of(at, target, &[], |evaluator, scope| {
                        evaluator.finite(program, scope)
                    })??,
                })
            }
            Feed::Computed { node, pin } => {
                let frame = Frame { cause: at.cause, ..Frame::new(at.handle.actor, at.handle.actor) };
                self.nested_reading(&frame, |engine| engine.compute(at.moved(*node), *pin))??
            }
        };
        let value = value.into_kind(input.kind);
        self.show(at, &input.name, false, || value.clone());
        Some(value)
    }

    /// On a client, a node is left to the server if it reads a variable that may hold another actor's secret.
    #[inline]
    fn waits_for_secret(&mut self, at: At<'_>) -> bool {
        let stored =
            || self.library.secrets().whose(Site::Ability(at.id.ability), Value::Stored(at.id.index));
        let waits = self.view.is_client && !Viewer::OWNER.may_see(stored());
        self.work.node_waits |= waits;
        waits
    }

    fn compute(&mut self, at: At<'_>, pin: usize) -> Option<PinValue> {
        if self.waits_for_secret(at) {
            return None;
        }
        let value = match at.node.written.as_ref()? {
            Node::GetVariable { .. } => self.instance(at.handle)?.values[at.node.variable?].clone(),
            Node::Formula { .. } => {
                let (mut inputs, formula) = (self.all_inputs(at)?, at.node.expression.as_ref()?);
                let Some(PinValue::Actors(targets)) = inputs.pop() else { return None };
                let target = Some(targets.first().unwrap_or(ActorId::NOBODY));
                PinValue::Number(self.in_scope_of(at, target, &inputs, |evaluator, scope| {
                    evaluator.finite(formula, scope)
                })??)
            }
            _ => PinValue::Actors(self.actors_in(at, "targets")),
        };
        let PinKind::Data(kind) = at.node.outputs[pin].kind else { return None };
        let value = value.into_kind(kind);
        self.put_by(at, pin, || value.clone());
        Some(value)
    }

    pub(super) fn number_in(&mut self, at: At<'_>, pin: &str) -> Option<f64> {
        self.number_for(at, pin, None)
    }

    /// `target` is the actor that the node is acting on. The owner and the item have names of their own, so a node
    /// that is set to one of those can still read the activation's target.
    pub(super) fn number_for(&mut self, at: At<'_>, pin: &str, target: Option<ActorId>) -> Option<f64> {
        let is_named = |whom: &Input| matches!(whom.feed, Feed::Whom(Whom::Owner | Whom::Item));
        let target = target.filter(|_| !at.node.input("targets").is_some_and(is_named));
        self.input(at, pin, target).as_ref().map(PinValue::number)
    }

    /// The outer `None` is a formula that failed; the inner one, a number that was left out.
    pub(super) fn optional_in(
        &mut self,
        at: At<'_>,
        pin: &str,
        target: Option<ActorId>,
    ) -> Option<Option<f64>> {
        at.node.input(pin).map_or(Some(None), |_| self.number_for(at, pin, target).map(Some))
    }

    pub(super) fn actors_in(&mut self, at: At<'_>, pin: &str) -> Targets {
        if let Some(PinValue::Actors(targets)) = self.input(at, pin, None) {
            targets
        } else {
            Targets::default()
        }
    }

    pub(super) fn tag_in(&mut self, at: At<'_>, pin: &str) -> Option<TagId> {
        if let PinValue::Tag(tag) = self.input(at, pin, None)? { tag } else { None }
    }

    pub(super) fn spec_in(&mut self, at: At<'_>) -> Option<Spec> {
        let PinValue::Spec(spec) = self.input(at, "spec", None)? else { return None };
        spec.filter(|spec| self.view.actors.remains(spec.source).is_some())
    }

    /// `None` if the pin has no wire.
    pub(super) fn handles_in(&mut self, at: At<'_>) -> Option<Handles> {
        if let PinValue::Handle(handles) = self.input(at, "handle", None)? { Some(handles) } else { None }
    }
}

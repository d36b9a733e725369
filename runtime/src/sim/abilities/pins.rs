//! Values on data pins. A node that has flow pins keeps its outputs from when it last ran; the others are evaluated each
//! time that they are read.

use std::sync::Arc;

use gasworks_schemas::assets::{ValueKind, Whom};
use gasworks_schemas::graph::PinKind;

use super::flow::NodeRun;
use crate::base::Pooled;
use crate::eval::{Evaluator, Frame, Scope};
use crate::library::secrets::{Site, Viewer};
use crate::library::{Feed, InputDef, InputPin, NodeOp, OutputPin, ValueOp, secrets};
use crate::sim::engine::Engine;
use crate::state::Instance;
use crate::{ActorId, EffectId, EventKind, Handles, Interest, PinValue, Spec, TagId, Targets};

impl Engine<'_> {
    /// Evaluates formulas of a node. `target` replaces the activation's. The locals are the event's magnitude, the
    /// variables and then `extra`. `None` if the instance is gone, or on a client if only the server can tell.
    #[inline]
    pub(super) fn evaluate_at<T>(
        &mut self,
        at: &NodeRun<'_>,
        target: Option<ActorId>,
        extra: &[PinValue],
        formulas: impl FnOnce(&mut Evaluator<'_>, &Scope<'_>) -> T,
    ) -> Option<T> {
        let owner = at.handle.actor;
        let known = self.world.evaluate_known(owner, at.cause, |evaluator| {
            let instance = evaluator.view.instance(at.handle)?;
            let variables = instance.values.get(at.node.locals.clone())?;
            let memory = &mut *evaluator.memory;
            let frame = Frame {
                elapsed: (evaluator.view.time_on(instance.stopwatch.as_ref()) - instance.since).seconds(),
                locals: memory.locals.len(),
                ..Frame::of_ability(owner, target.or(instance.targets.first()), instance.slot.item)
            };
            memory.fuel += variables.len() as u64 / 16;
            memory.locals.push(instance.magnitude);
            for value in variables.iter().chain(extra) {
                memory.locals.push(value.number());
            }
            let result = formulas(evaluator, &Scope::new(&instance.spec, &frame));
            evaluator.memory.locals.truncate(frame.locals);
            Some(result)
        });
        self.call.needs_server |= known.is_none();
        known?
    }

    /// Sets an output. `value` is called only if something wants it.
    #[inline]
    pub(super) fn put(&mut self, at: &NodeRun<'_>, pin: OutputPin, value: impl FnOnce() -> PinValue) {
        let output = &at.node.outputs[pin];
        let PinKind::Data(kind) = output.kind else { return };
        match output.slot {
            Some(slot) => self.store(at, &output.name, slot, value().into_kind(kind)),
            None => self.show(at, &output.name, true, || value().into_kind(kind)),
        }
    }

    #[inline(never)]
    fn store(&mut self, at: &NodeRun<'_>, pin: &Arc<str>, slot: usize, value: PinValue) {
        self.show(at, pin, true, || value.clone());
        if let Some(instance) = self.world.view.instance_mut(at.handle) {
            instance.values[slot] = value;
        }
    }

    #[inline]
    fn show(&mut self, at: &NodeRun<'_>, pin: &Arc<str>, is_output: bool, value: impl FnOnce() -> PinValue) {
        self.world.emit(Interest::GRAPHS, at.handle.actor, at.cause, || EventKind::PinSet {
            handle: at.handle,
            node: at.id,
            pin: Arc::clone(pin),
            is_output,
            value: value(),
        });
    }

    /// `None` if it has neither a wire nor a field, or its formula is not finite.
    #[inline]
    pub(super) fn value_in(
        &mut self,
        at: &NodeRun<'_>,
        pin: InputPin,
        target: Option<ActorId>,
    ) -> Option<PinValue> {
        self.read_input(at, at.node.input(pin)?, target)
    }

    /// In order, with an empty value for one that has neither a wire nor a field. `None` if a formula is not finite.
    pub(super) fn all_inputs(&mut self, at: &NodeRun<'_>) -> Option<Pooled<Vec<PinValue>>> {
        let mut values = Pooled::<Vec<PinValue>>::BLANK;
        for input in &at.node.inputs {
            let value = match input.feed {
                Feed::Nothing => PinValue::blank(input.kind),
                _ => self.read_input(at, input, None)?,
            };
            values.push(value);
        }
        Some(values)
    }

    pub(super) fn read_input(
        &mut self,
        at: &NodeRun<'_>,
        input: &InputDef,
        target: Option<ActorId>,
    ) -> Option<PinValue> {
        if self.waits_for_secret(at) {
            return None;
        }
        let value = match &input.feed {
            Feed::Nothing => return None,
            Feed::Tag(tag) => PinValue::Tag(Some(*tag)),
            Feed::Slot(slot) => {
                self.world.view.instance(at.handle)?.values[*slot].clone().into_kind(input.kind)
            }
            Feed::Whom(whom) => {
                PinValue::Actors(actors_named(*whom, at.handle.actor, self.world.view.instance(at.handle)?))
            }
            Feed::Formula(program) if input.kind == ValueKind::Condition => PinValue::Condition(
                self.evaluate_at(at, target, &[], |evaluator, scope| evaluator.truth(program, scope))?,
            ),
            Feed::Formula(program) => {
                let number = match program.constant() {
                    Some(constant) => constant,
                    None => self.evaluate_at(at, target, &[], |evaluator, scope| {
                        evaluator.finite(program, scope)
                    })??,
                };
                PinValue::Number(number).into_kind(input.kind)
            }
            Feed::Computed { node, pin } => self.read_computed(&at.moved(*node), *pin)?.into_kind(input.kind),
        };
        self.show(at, &input.name, false, || value.clone());
        Some(value)
    }

    /// On a client, a node is left to the server if it reads a variable that may hold another actor's secret.
    #[inline]
    pub(super) fn waits_for_secret(&mut self, at: &NodeRun<'_>) -> bool {
        if !self.world.view.is_client() {
            return false;
        }
        let stored =
            self.library.secrets().whose(Site::Ability(at.id.ability), secrets::Value::Stored(at.id.index));
        let waits = !Viewer::OWNER.may_see(stored);
        self.call.needs_server |= waits;
        waits
    }

    #[inline(never)]
    fn read_computed(&mut self, at: &NodeRun<'_>, pin: OutputPin) -> Option<PinValue> {
        if let Err(exceeded) = self.call.budget.begin_reading(at.handle.actor) {
            self.stop_chain(exceeded, EffectId::NONE, at.handle.actor, at.cause);
            return None;
        }
        let value = self.compute(at, pin);
        self.call.budget.end_reading();
        value
    }

    fn compute(&mut self, at: &NodeRun<'_>, pin: OutputPin) -> Option<PinValue> {
        let (NodeOp::Value(op), PinKind::Data(kind)) = (&at.node.op, at.node.outputs[pin].kind) else {
            return None;
        };
        if self.waits_for_secret(at) {
            return None;
        }
        let value = match op {
            ValueOp::GetVariable { slot } => self.world.view.instance(at.handle)?.values[*slot].clone(),
            ValueOp::Formula(formula) => {
                let mut inputs = self.all_inputs(at)?;
                let Some(PinValue::Actors(targets)) = inputs.pop() else { return None };
                let target = Some(targets.first().unwrap_or(ActorId::NOBODY));
                PinValue::Number(self.evaluate_at(at, target, &inputs, |evaluator, scope| {
                    evaluator.finite(formula, scope)
                })??)
            }
            ValueOp::GetActors { targets } => PinValue::Actors(self.actors_in(at, *targets)),
        };
        let value = value.into_kind(kind);
        self.put(at, pin, || value.clone());
        Some(value)
    }

    #[inline]
    pub(super) fn number_in(&mut self, at: &NodeRun<'_>, pin: InputPin) -> Option<f64> {
        self.number_for(at, pin, None)
    }

    /// `target` is the actor that the node is acting on.
    pub(super) fn number_for(
        &mut self,
        at: &NodeRun<'_>,
        pin: InputPin,
        target: Option<ActorId>,
    ) -> Option<f64> {
        let input = at.node.input(pin)?;
        // Most are plain numbers, which need not become values.
        if let (Feed::Formula(program), ValueKind::Number) = (&input.feed, input.kind)
            && let Some(constant) = program.constant()
            && !self.world.view.is_client()
        {
            self.show(at, &input.name, false, || PinValue::Number(constant));
            return Some(constant);
        }
        let target = if at.node.acts_on_self { None } else { target };
        Some(self.read_input(at, input, target)?.number())
    }

    /// The outer `None` is a formula that failed; the inner one, a number that was left out.
    #[inline]
    pub(super) fn optional_in(
        &mut self,
        at: &NodeRun<'_>,
        pin: InputPin,
        target: Option<ActorId>,
    ) -> Option<Option<f64>> {
        if pin.is_fed() { Some(Some(self.number_for(at, pin, target)?)) } else { Some(None) }
    }

    #[inline]
    pub(super) fn actors_in(&mut self, at: &NodeRun<'_>, pin: InputPin) -> Targets {
        match self.value_in(at, pin, None) {
            Some(PinValue::Actors(targets)) => targets,
            _ => Targets::default(),
        }
    }

    pub(super) fn tag_in(&mut self, at: &NodeRun<'_>, pin: InputPin) -> Option<TagId> {
        if let PinValue::Tag(tag) = self.value_in(at, pin, None)? { tag } else { None }
    }

    #[inline]
    pub(super) fn spec_in(&mut self, at: &NodeRun<'_>, pin: InputPin) -> Option<Spec> {
        let PinValue::Spec(spec) = self.value_in(at, pin, None)? else { return None };
        spec.filter(|spec| self.world.view.if_known(spec.source).is_some())
    }

    /// `None` if the pin has no wire.
    pub(super) fn handles_in(&mut self, at: &NodeRun<'_>, pin: InputPin) -> Option<Handles> {
        if let PinValue::Handle(handles) = self.value_in(at, pin, None)? { Some(handles) } else { None }
    }
}

#[inline]
fn actors_named(whom: Whom, owner: ActorId, instance: &Instance) -> Targets {
    match whom {
        Whom::Target => instance.targets.clone(),
        Whom::Owner => owner.into(),
        Whom::Item => instance.slot.item.map(Targets::from).unwrap_or_default(),
        Whom::Instigator => instance.instigator.into(),
        Whom::Aim => Targets::at_point(instance.spec.aim()),
    }
}

//! The `Do` node, which runs steps from a graph.

use gasworks_schemas::assets::ValueKind;

use super::flow::NodeRun;
use crate::eval::Frame;
use crate::library::{DoOp, Program};
use crate::sim::Engine;
use crate::state::Doing;
use crate::{AbilityHandle, PinValue, Spec};

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn do_steps(&mut self, at: &NodeRun<'_>, node: &DoOp) {
        let unknowns = self.world.memory.unknowns();
        self.for_targets(at, node.targets, |engine, frame| {
            if !engine.waits_for_secret(at) && engine.world.memory.unknowns() == unknowns {
                engine.do_for_target(at, node, frame);
            }
        });
        self.call.needs_server |= self.world.memory.unknowns() != unknowns;
    }

    /// The locals are those of the graph's formulas, and then the steps' own.
    fn do_for_target(&mut self, at: &NodeRun<'_>, node: &DoOp, frame: &Frame) {
        let Some(instance) = self.world.view.instance(at.handle) else { return };
        let mut spec = instance.spec.clone();
        spec.extras.doing = Some(Doing {
            instance: instance.serial,
            item: instance.slot.item,
            variables: at.node.locals.start as u32,
        });
        let all = &mut self.world.memory.locals;
        let locals = node.steps.push_locals(all, instance.magnitude);
        for (local, value) in all[locals + 1..].iter_mut().zip(&instance.values[at.node.locals.clone()]) {
            *local = value.number();
        }
        let frame = Frame {
            locals,
            elapsed: (self.world.view.time_on(instance.stopwatch.as_ref()) - instance.since).seconds(),
            ..*frame
        };
        self.finish_steps(&node.steps, 0, &mut spec, &frame);
    }

    /// A `Set` of one of the graph's variables. One that holds no number or condition keeps its value.
    #[inline(never)]
    pub(crate) fn set_variable_step(&mut self, local: usize, value: &Program, spec: &Spec, frame: &Frame) {
        let Some((value, doing)) = self.world.number(value, spec, frame).zip(spec.extras.doing) else {
            return;
        };
        self.world.memory.locals[frame.locals + local] = value;
        let Some(instance) =
            self.world.view.instance_mut(AbilityHandle { actor: frame.source, serial: doing.instance })
        else {
            return;
        };
        let variable = &mut instance.values[doing.variables as usize + local - 1];
        match variable {
            PinValue::Number(_) => *variable = PinValue::Number(value),
            PinValue::Condition(_) => *variable = PinValue::Number(value).into_kind(ValueKind::Condition),
            _ => return,
        }
        self.note_variable(frame.source, frame.cause);
    }
}

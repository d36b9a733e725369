//! Warnings for one file's content that is valid, but surely not what was meant.

use super::Report;
use super::flow::Flow;
use super::graphs::node_field;
use crate::assets::{Effect, Op};
use crate::graph::{PinKind, Setting};
use crate::names::is_within;
use crate::path::FieldPath;

impl Report<'_> {
    pub(super) fn multipliers(&mut self, written: &Effect, effect: &Effect) {
        for (index, modifier) in written.modifiers.iter().flatten().enumerate() {
            if !matches!(modifier.op, Op::Multiply | Op::Compound | Op::Divide) {
                continue;
            }
            let (field, name) = (FieldPath::of("modifiers").join(index), &modifier.attribute);
            let is_zero = modifier.magnitude.as_number() == Some(0.0);
            // A pool, whose max is another attribute, may well lose a share at each tick.
            let is_stat = self.definition(name).is_some_and(|attribute| {
                let is_pool = attribute.max.as_ref().is_some_and(|max| max.as_number().is_none());
                !is_pool && !attribute.meta && attribute.derived.is_none()
            });
            if is_zero && modifier.op == Op::Divide {
                self.warning(&field.join("magnitude"), "a divisor of 0 counts as 1", "write 2 to halve");
            } else if is_zero {
                self.warning(
                    &field.join("magnitude"),
                    format!("a multiplier of 0 wipes out `{name}`"),
                    "1 changes nothing and 1.2 adds 20%; if 0 is meant, use Override",
                );
            } else if is_stat && effect.active_period().is_some() && !modifier.lasting {
                self.warning(
                    &field.join("op"),
                    format!("each tick scales the base of `{name}` again, and it never comes back"),
                    "mark the modifier `lasting`; if the change is meant to stay, use a `Modify` step",
                );
            }
        }
    }

    pub(super) fn impossible_ongoing(&mut self, written: &Effect) {
        let Some(ongoing) = written.ongoing.as_ref().filter(|query| !query.exact) else { return };
        for (index, forbidden) in ongoing.none.iter().enumerate() {
            if let Some(required) = ongoing.all.iter().find(|required| is_within(required, forbidden)) {
                self.warning(
                    &FieldPath::of("ongoing").join("none").join(index),
                    format!(
                        "this effect is always inhibited: it needs `{required}` and forbids `{forbidden}`"
                    ),
                    "remove one of the two",
                );
            }
        }
    }

    /// One warning for each stretch that is cut off, at its first node.
    pub(super) fn unreachable_nodes(&mut self, setting: &Setting<'_>, flow: &Flow<'_>) {
        // A wire that is at fault may be just the one that was to lead there.
        if self.found.has_errors() || !flow.wiring.faults.is_empty() {
            return;
        }
        for place in flow.sooner_or_later().heads() {
            let (_, node, pins) = &flow.wiring.nodes[place];
            if node.is_some() && pins.inputs.first().is_some_and(|pin| pin.kind == PinKind::Flow) {
                let message = format!("nothing leads to `{}`, so it never runs", flow.wiring.title(place));
                self.warning(&node_field(setting, place), message, "wire it in, or remove it");
            }
        }
    }
}

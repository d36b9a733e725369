//! The checks of one node: what it must be given, and the numbers that it cannot use.

use super::flow::Flow;
use super::graphs::node_field;
use super::{Report, SHORTEST_PERIOD};
use crate::Formula;
use crate::assets::{Asset, CooldownChange, NameKind, Node, Pairs, Shape, ValueKind};
use crate::graph::{Field, LONGEST_SEQUENCE, PinKind, Setting};
use crate::names::{did_you_mean, place_of};
use crate::path::{FieldPath, Segment};

impl Report<'_> {
    pub(super) fn node(&mut self, setting: &Setting<'_>, flow: &Flow<'_>, place: usize) {
        let (_, Some(node), pins) = &flow.wiring.nodes[place] else { return };
        let (path, is_wired) = (node_field(setting, place), |pin: &str| flow.is_wired(place, pin));
        self.needs(setting, &path, node, is_wired);
        for (name, value) in Node::clone(node).fields() {
            let field = path.join(name);
            match value {
                Field::Number(formula) | Field::OptionalNumber(Some(formula)) => {
                    if let Some(number) = formula.as_number().filter(|_| !is_wired(name)) {
                        self.literal(&field, node, name, number);
                        let is_size = |shape: &Shape| shape.uses(name) && matches!(name, "radius" | "angle");
                        if number == 0.0
                            && matches!(node, Node::WaitTargetData { shape, .. } if is_size(shape))
                        {
                            self.warning(
                                &field,
                                format!("with a `{name}` of 0, this area has no size"),
                                "write a larger one",
                            );
                        }
                    }
                }
                Field::NumbersBy(_, values) => self.unique_keys(&field, "caller value", values),
                Field::Weights(weights) => self.weights(&field, weights, is_wired),
                Field::Arguments(arguments) if self.knows_pins(setting, node) => {
                    let declared = pins.inputs.iter().filter_map(|pin| match pin.kind {
                        PinKind::Data(kind) => Some((pin.name.as_str(), kind)),
                        PinKind::Flow => None,
                    });
                    let noun = if matches!(node, Node::Return { .. }) { "output" } else { "input" };
                    self.arguments(&field, arguments, noun, &declared.collect::<Vec<_>>());
                }
                Field::Inputs(inputs) => {
                    self.unique("input", inputs.iter(), |index| field.join(index));
                    for (index, input) in inputs.iter().enumerate() {
                        self.not_built_in(&field.join(index), input, &["targets", "value", "holds"]);
                    }
                }
                _ => {}
            }
        }
    }

    fn needs(
        &mut self,
        setting: &Setting<'_>,
        path: &FieldPath,
        node: &Node,
        is_wired: impl Fn(&str) -> bool,
    ) {
        match node {
            Node::Sequence { count } if !(1..=LONGEST_SEQUENCE).contains(count) => {
                let hint = format!("write 1 to {LONGEST_SEQUENCE}");
                self.error(&path.join("count"), format!("a sequence cannot have {count} pins"), hint);
            }
            Node::SetVariable { name, .. } if !is_wired("value") => {
                if let Some((_, kind)) =
                    setting.variable(name).filter(|(_, kind)| !is_written_as_formula(*kind))
                {
                    let message =
                        format!("`{name}` holds {}, which only a wire can give", PinKind::Data(kind).noun());
                    self.lack(path, message, "wire its `value` pin");
                }
            }
            Node::SetCaller { .. } | Node::ApplySpec { .. } if !is_wired("spec") => {
                self.lack(path, "this node has no spec", "wire its `spec` pin, from a `Make spec` node");
            }
            Node::LaunchProjectile { effect: None, .. } if !is_wired("spec") => {
                self.lack(
                    path,
                    "this projectile carries nothing",
                    "give it an effect, or wire its `spec` pin",
                );
            }
            Node::RemoveEffect { effect: None, tags, own: false, .. }
                if tags.is_empty() && !is_wired("handle") =>
            {
                self.lack(
                    path,
                    "this node does not say what to remove",
                    "give it an effect or tags, or wire its `handle` pin",
                );
            }
            Node::Return { .. } if setting.sub_graph.is_none() => {
                self.error(path, "only a sub-graph can return", "use `End` to end an ability");
            }
            Node::PlayMontage { section, .. } if section.is_empty() => {}
            Node::PlayMontage { montage, section, .. } | Node::JumpToSection { montage, section, .. } => {
                let index = self.names.find(NameKind::Montage, montage).ok();
                if let Some(Asset::Montage(montage)) =
                    index.and_then(|index| self.whole_asset(NameKind::Montage, index))
                {
                    self.section(&path.join("section"), montage, section);
                }
            }
            Node::Branch { .. }
            | Node::Sequence { .. }
            | Node::Repeat { .. }
            | Node::ForEach { .. }
            | Node::RandomBranch { .. }
            | Node::SwitchOnTag { .. }
            | Node::SetVariable { .. }
            | Node::Call { .. }
            | Node::Return { .. }
            | Node::End
            | Node::Cancel
            | Node::GetVariable { .. }
            | Node::Formula { .. }
            | Node::GetActors { .. }
            | Node::Commit
            | Node::CommitCost
            | Node::CommitCooldown
            | Node::MakeSpec { .. }
            | Node::SetCaller { .. }
            | Node::ApplyEffect { .. }
            | Node::ApplySpec { .. }
            | Node::RemoveEffect { .. }
            | Node::AddTag { .. }
            | Node::RemoveTag { .. }
            | Node::SendEvent { .. }
            | Node::PlayCue { .. }
            | Node::AddCue { .. }
            | Node::RemoveCue { .. }
            | Node::ActivateAbility { .. }
            | Node::CancelAbility { .. }
            | Node::ChangeCooldown { .. }
            | Node::FilterTargets { .. }
            | Node::LaunchProjectile { .. }
            | Node::WaitDelay { .. }
            | Node::WaitTargetData { .. }
            | Node::WaitEvent { .. }
            | Node::WaitTagAdded { .. }
            | Node::WaitTagRemoved { .. }
            | Node::WaitAttributeChange { .. }
            | Node::WaitAttributeThreshold { .. }
            | Node::WaitEffectApplied { .. }
            | Node::WaitEffectRemoved { .. }
            | Node::WaitStackChange { .. }
            | Node::WaitInputPress { .. }
            | Node::WaitInputRelease { .. }
            | Node::WaitConfirm
            | Node::WaitAbilityActivated { .. }
            | Node::WaitAbilityCommitted { .. }
            | Node::RepeatEvery { .. }
            | Node::Do { .. }
            | Node::WaitUntil { .. }
            | Node::HostTask { .. } => {}
        }
    }

    /// A number field that is just a number, and has no wire.
    fn literal(&mut self, field: &FieldPath, node: &Node, name: &str, number: f64) {
        match (node, name) {
            (Node::ChangeCooldown { change: CooldownChange::Reset, .. }, _) => {}
            (Node::ChangeCooldown { change: CooldownChange::SpeedUp, .. }, _) if number <= 0.0 => {
                self.error(
                    field,
                    format!("a cooldown cannot run {number} times as fast"),
                    "write more than 0",
                );
            }
            (Node::RepeatEvery { .. }, "seconds") if (0.0..SHORTEST_PERIOD).contains(&number) => {
                self.warning(
                    field,
                    format!("a wait of {number} s becomes {SHORTEST_PERIOD} s"),
                    "write a longer one",
                );
            }
            (_, "rate") if number <= 0.0 => {
                self.warning(
                    field,
                    format!("a montage cannot start at a rate of {number}"),
                    "write more than 0",
                );
            }
            (_, "hits" | "most" | "stacks" | "times" | "count") if (0.0..1.0).contains(&number) => {
                self.warning(
                    field,
                    format!("with `{name}` at {number}, this node comes to nothing"),
                    "write 1 or more",
                );
            }
            (_, "hits" | "most" | "stacks" | "times" | "seconds" | "duration" | "lifetime" | "amount")
            | (_, "speed" | "range" | "radius" | "angle" | "count")
                if number < 0.0 =>
            {
                self.not_negative(field, &format!("`{name}`"), number)
            }
            _ => {}
        }
    }

    pub(super) fn not_negative(&mut self, field: &FieldPath, what: &str, number: impl Into<Option<f64>>) {
        if number.into().is_some_and(|number| number < 0.0) {
            self.error(field, format!("{what} cannot be negative"), "write 0 or more");
        }
    }

    fn weights(&mut self, field: &FieldPath, weights: &[Formula], is_wired: impl Fn(&str) -> bool) {
        let literal = |index: usize| {
            weights[index]
                .as_number()
                .filter(|weight| *weight <= 0.0 && !is_wired(&format!("weight_{}", index + 1)))
        };
        for index in 0..weights.len() {
            self.not_negative(&field.join(index), "a weight", literal(index));
        }
        if weights.is_empty() {
            self.lack(field, "there is no way to choose", "add a weight for each way");
        } else if (0..weights.len()).all(|index| literal(index) == Some(0.0)) {
            self.warning(field, "every weight is 0", "give one of the ways more");
        }
    }

    /// Formulas for some of the `declared` pins.
    pub(super) fn arguments(
        &mut self,
        field: &FieldPath,
        arguments: &Pairs<Formula>,
        noun: &str,
        declared: &[(&str, ValueKind)],
    ) {
        self.unique_keys(field, noun, arguments);
        for (index, (name, _)) in arguments.iter().enumerate() {
            let field = field.join(Segment::Key(index));
            match place_of(name, declared.iter().map(|(pin, _)| pin)).map(|place| &declared[place]) {
                Some((_, kind)) if is_written_as_formula(*kind) => {}
                Some((_, kind)) => {
                    let message = format!(
                        "`{name}` holds {}, which a formula cannot give",
                        PinKind::Data(*kind).noun()
                    );
                    self.error(&field, message, "remove this value");
                }
                None => {
                    let hint = did_you_mean(name, declared.iter().map(|(pin, _)| *pin), "remove this value");
                    self.lack(&field, format!("no {noun} `{name}`"), hint);
                }
            }
        }
    }
}

fn is_written_as_formula(kind: ValueKind) -> bool {
    matches!(kind, ValueKind::Number | ValueKind::Condition)
}

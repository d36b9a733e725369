//! The pins of every kind of node.

use smol_str::{SmolStr, ToSmolStr, format_smolstr};

use super::{ACTIVATED, ENDED, Field, Group, Setting};
use crate::assets::ValueKind::{Actors, Condition, Handle, Number, Spec, Tag};
use crate::assets::{NameKind, Node, Pairs, ValueKind};

/// The most pins that a `Sequence` has.
pub(crate) const LONGEST_SEQUENCE: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PinKind {
    Flow,
    Data(ValueKind),
}

/// Whether an output of one kind can be wired to an input of another.
pub fn fits(output: PinKind, input: PinKind) -> bool {
    output == input || (output, input) == (PinKind::Data(Condition), PinKind::Data(Number))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    /// What a wire calls it.
    pub name: SmolStr,
    pub kind: PinKind,
    /// Empty where `field`'s help says it all.
    pub help: &'static str,
    /// The node's field that stands in while an input has no wire.
    pub field: Option<&'static str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pins {
    pub inputs: Vec<Pin>,
    pub outputs: Vec<Pin>,
}

fn flow(name: &'static str, help: &'static str) -> Pin {
    Pin { name: SmolStr::new_static(name), kind: PinKind::Flow, help, field: None }
}

fn data(name: &'static str, kind: ValueKind, help: &'static str) -> Pin {
    Pin { name: SmolStr::new_static(name), kind: PinKind::Data(kind), help, field: None }
}

/// A pin whose name comes from the content.
fn named(name: SmolStr, kind: PinKind, help: &'static str) -> Pin {
    Pin { name, kind, help, field: None }
}

fn declared(pins: Option<&Pairs<ValueKind>>) -> impl Iterator<Item = Pin> {
    let pins = pins.map_or(&[][..], |pins| pins);
    pins.iter().map(|(name, kind)| named(name.into(), PinKind::Data(*kind), ""))
}

fn numbered(count: usize, help: &'static str) -> impl Iterator<Item = Pin> {
    (1..=count).map(move |number| named(number.to_smolstr(), PinKind::Flow, help))
}

fn add_field_pins(pins: &mut Vec<Pin>, name: &'static str, field: &Field<'_>) {
    let pin = |pin: &'static str, kind: ValueKind| Pin { field: Some(name), ..data(pin, kind, "") };
    match field {
        Field::Number(_) | Field::OptionalNumber(_) => pins.push(pin(name, Number)),
        Field::Condition(_) => pins.push(pin(name, Condition)),
        Field::Name(NameKind::Tag, _) | Field::OptionalName(NameKind::Tag, _) => pins.push(pin(name, Tag)),
        Field::Whom(_) => pins.push(pin("targets", Actors)),
        Field::Start(_) => pins.push(pin(name, Actors)),
        Field::Weights(weights) => {
            for number in 1..=weights.len() {
                pins.push(Pin { name: format_smolstr!("weight_{number}"), ..pin(name, Number) });
            }
        }
        Field::Inputs(inputs) => {
            for input in inputs.iter() {
                pins.push(named(input.into(), PinKind::Data(Number), "0 without a wire."));
            }
        }
        _ => {}
    }
}

impl Setting<'_> {
    /// For one of [`Self::entries`].
    pub fn entry_pins(&self, entry: &str) -> Pins {
        let outputs = match entry {
            ACTIVATED => vec![
                flow("then", "The ability has passed its checks, and has paid nothing yet."),
                data("targets", Actors, "The activation's targets."),
                data("instigator", Actors, "The sender of the event that started it, or else the owner."),
                data("tag", Tag, "The tag of the event that started it."),
                data("magnitude", Number, "That event's number; `event.magnitude` in a formula."),
            ],
            ENDED => vec![
                flow("then", "The ability is ending. No task can start from here."),
                data("cancelled", Condition, "Whether it was cancelled."),
            ],
            _ => {
                let inputs = declared(self.sub_graph.map(|sub| &sub.inputs));
                [flow("then", "A `Call` node has run.")].into_iter().chain(inputs).collect()
            }
        };
        Pins { inputs: Vec::new(), outputs }
    }

    pub fn pins(&self, node: &Node) -> Pins {
        let mut inputs = Vec::with_capacity(8);
        if node.group() != Group::Value {
            inputs.push(flow("in", "Runs the node."));
        }
        if node.group() == Group::Task {
            inputs.push(flow("stop", "Stops waiting, by no exit."));
        }
        inputs.append(&mut self.own_inputs(node));
        if !matches!(node, Node::SetVariable { .. }) {
            for (name, field) in &node.clone().fields() {
                add_field_pins(&mut inputs, name, field);
            }
        }
        Pins { inputs, outputs: self.outputs(node) }
    }

    fn held_by(&self, variable: &str) -> ValueKind {
        self.variable(variable).map_or(Number, |(_, kind)| kind)
    }

    /// The data inputs that do not follow from a field's type.
    fn own_inputs(&self, node: &Node) -> Vec<Pin> {
        let stood_in_by = |field: &'static str| {
            move |pin: Pin| {
                let has_formula = matches!(pin.kind, PinKind::Data(Number | Condition));
                Pin { field: has_formula.then_some(field), ..pin }
            }
        };
        match node {
            Node::SetVariable { name, .. } => {
                vec![stood_in_by("value")(data("value", self.held_by(name), "The new value."))]
            }
            Node::Call { graph, .. } => {
                let inputs = self.callee(graph).and_then(|callee| callee.sub_graph).map(|sub| &sub.inputs);
                declared(inputs).map(stood_in_by("arguments")).collect()
            }
            Node::Return { .. } => {
                declared(self.sub_graph.map(|sub| &sub.outputs)).map(stood_in_by("values")).collect()
            }
            Node::HostTask { task, .. } => declared(self.host_task(task).map(|task| &task.inputs))
                .map(stood_in_by("arguments"))
                .collect(),
            Node::SetCaller { .. } | Node::ApplySpec { .. } => vec![data("spec", Spec, "It needs a wire.")],
            Node::LaunchProjectile { .. } => vec![data("spec", Spec, "What a hit applies.")],
            Node::RemoveEffect { .. } | Node::WaitEffectRemoved { .. } | Node::WaitStackChange { .. } => {
                vec![data("handle", Handle, "With a wire, these very effects, whatever the fields say.")]
            }
            Node::SendEvent { .. } => {
                vec![data("about", Actors, "The event's targets. Without a wire, none.")]
            }
            _ => Vec::new(),
        }
    }

    fn outputs(&self, node: &Node) -> Vec<Pin> {
        let then = || flow("then", "Next.");
        let done = |help: &'static str| flow("done", help);
        let index = || data("index", Number, "Which time this is, counted from 0.");
        let found = || {
            vec![
                data("targets", Actors, "The actors."),
                data("count", Number, "How many they are."),
                data("any", Condition, "Whether there is at least one."),
            ]
        };
        let change = || vec![data("old", Number, "Before."), data("new", Number, "After.")];
        let event =
            || vec![data("tag", Tag, "The event's tag."), data("magnitude", Number, "The event's number.")];
        let with = |mut first: Vec<Pin>, mut rest: Vec<Pin>| {
            first.append(&mut rest);
            first
        };
        match node {
            Node::Branch { .. } => vec![flow("true", "It holds."), flow("false", "It does not.")],
            Node::Sequence { count } => {
                numbered((*count).min(LONGEST_SEQUENCE) as usize, "In turn.").collect()
            }
            Node::Repeat { .. } => vec![flow("each", "Each time."), index(), done("After the last time.")],
            Node::ForEach { .. } => vec![
                flow("each", "For each actor."),
                data("target", Actors, "That actor."),
                index(),
                done("After the last actor."),
            ],
            Node::RandomBranch { weights } => numbered(weights.len(), "The dice chose this way.").collect(),
            Node::SwitchOnTag { cases, .. } => {
                numbered(cases.len(), "This case matches.").chain([flow("otherwise", "None does.")]).collect()
            }
            Node::Call { graph, .. } => {
                let outputs = self.callee(graph).and_then(|callee| callee.sub_graph).map(|sub| &sub.outputs);
                [flow("returned", "A `Return` node has run.")].into_iter().chain(declared(outputs)).collect()
            }
            Node::Return { .. } | Node::End | Node::Cancel => Vec::new(),
            Node::GetVariable { name } => vec![data("value", self.held_by(name), "Its value.")],
            Node::Formula { .. } => {
                vec![data("value", Number, "Its result."), data("holds", Condition, "Whether that is not 0.")]
            }
            Node::GetActors { .. } => found(),
            Node::Commit | Node::CommitCost | Node::CommitCooldown => {
                vec![flow("committed", "It is paid."), flow("failed", "Nothing was paid.")]
            }
            Node::MakeSpec { .. } | Node::SetCaller { .. } => vec![then(), data("spec", Spec, "The spec.")],
            Node::ApplyEffect { .. } | Node::ApplySpec { .. } => {
                vec![then(), data("handle", Handle, "The effects that it started or joined.")]
            }
            Node::ActivateAbility { .. } => {
                vec![flow("activated", "One started."), flow("failed", "None did.")]
            }
            Node::FilterTargets { .. } => with(vec![then()], found()),
            Node::SetVariable { .. }
            | Node::RemoveEffect { .. }
            | Node::AddTag { .. }
            | Node::RemoveTag { .. }
            | Node::SendEvent { .. }
            | Node::PlayCue { .. }
            | Node::AddCue { .. }
            | Node::RemoveCue { .. }
            | Node::CancelAbility { .. }
            | Node::ChangeCooldown { .. }
            | Node::JumpToSection { .. }
            | Node::LaunchProjectile { .. }
            | Node::Do { .. } => vec![then()],
            Node::WaitUntil { .. } => vec![done("It holds.")],
            Node::WaitDelay { .. } => vec![done("The time has passed.")],
            Node::PlayMontage { .. } => with(
                vec![
                    flow("completed", "It has played to its end."),
                    flow("blend_out", "It starts to blend out, and goes on playing."),
                    flow("interrupted", "Another montage has taken its slot."),
                    flow(
                        "cancelled",
                        "The ability is cancelled, the avatar is swapped, or it could not start.",
                    ),
                    flow("notify", "One of its notifies or windows has sent an event."),
                ],
                event(),
            ),
            Node::WaitTargetData { .. } => with(
                vec![
                    flow("found", "It has looked."),
                    flow("cancelled", "The player declined, or aimed out of range."),
                ],
                found(),
            ),
            Node::WaitEvent { .. } => [flow("received", "The event has come.")]
                .into_iter()
                .chain(event())
                .chain([data("instigator", Actors, "Its sender."), data("targets", Actors, "Its targets.")])
                .collect(),
            Node::WaitTagAdded { .. } => vec![flow("added", "The actor holds it.")],
            Node::WaitTagRemoved { .. } => vec![flow("removed", "The actor does not hold it.")],
            Node::WaitAttributeChange { .. } | Node::WaitStackChange { .. } => {
                with(vec![flow("changed", "It has changed.")], change())
            }
            Node::WaitAttributeThreshold { .. } => vec![
                flow("reached", "The comparison has come to hold."),
                flow("left", "With `repeat`: it no longer holds."),
                data("value", Number, "The attribute's value."),
            ],
            Node::WaitEffectApplied { .. } => vec![
                flow("applied", "It has landed, joined a stack or executed."),
                data("handle", Handle, "The effect, unless it is instant."),
                data("source", Actors, "Who applied it."),
            ],
            Node::WaitEffectRemoved { .. } => {
                vec![flow("removed", "It is gone."), data("expired", Condition, "Whether its time ran out.")]
            }
            Node::WaitInputPress { .. } => {
                vec![flow("pressed", "It is down."), data("waited", Number, "Seconds since the wait began.")]
            }
            Node::WaitInputRelease { .. } => {
                vec![flow("released", "It is up."), data("held", Number, "Seconds for which it was down.")]
            }
            Node::WaitConfirm => vec![
                flow("confirmed", "The player confirmed."),
                flow("cancelled", "The player declined, or aimed out of range."),
                data("targets", Actors, "What the player aimed at."),
            ],
            Node::WaitAbilityActivated { .. } => vec![flow("activated", "It has started.")],
            Node::WaitAbilityCommitted { .. } => vec![flow("committed", "It has paid.")],
            Node::RepeatEvery { .. } => {
                vec![flow("each", "Each time."), index(), done("After the last time.")]
            }
            Node::HostTask { task, .. } => {
                let task = self.host_task(task);
                let exits = task.map_or(vec!["done"], |task| task.exit_names());
                let exits = exits.into_iter().map(|exit| {
                    named(exit.into(), PinKind::Flow, "The game has finished the task this way.")
                });
                exits.chain(declared(task.map(|task| &task.outputs))).collect()
            }
        }
    }
}

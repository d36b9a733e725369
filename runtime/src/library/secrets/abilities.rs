//! The flows through abilities and their graphs.

use gasworks_schemas::assets::{Node, Shape, ValueKind, Whom};
use gasworks_schemas::graph::PinKind;

use super::flows::{Flows, Handed, Reads, Roles};
use super::{Key, Site, Value, Whose};
use crate::formula::Program;
use crate::library::{ACTIVATED, Feed, GraphDef, Input, NodeDef, TriggerDef};
use crate::{AbilityId, EffectId, TagId};

/// For a value that outlasts the node's target. The item has the owner's player.
const OWN: Roles = Roles([Whose::SOURCE, Whose::STRANGER, Whose::SOURCE]);
/// For what a node does to each of its targets.
const TO_EACH: Roles = Roles([Whose::SOURCE, Whose::TARGET, Whose::SOURCE]);
/// For what it does to the owner or the item, while `target` stays the activation's.
const TO_SELF: Roles = Roles([Whose::TARGET, Whose::STRANGER, Whose::TARGET]);

/// One node of one ability.
#[derive(Clone, Copy)]
struct At<'a> {
    site: Site,
    graph: &'a GraphDef,
    index: u32,
    node: &'a NodeDef,
}

impl At<'_> {
    fn input(self, name: &str) -> Option<Key> {
        let is_fed = |input: &Input| *input.name == *name && !matches!(input.feed, Feed::Nothing);
        Some((self.site, Value::Input(self.index, self.node.inputs.iter().position(is_fed)?)))
    }

    /// `None` if it comes by wire.
    fn tag(self, pin: &str) -> Option<TagId> {
        if let Feed::Tag(tag) = self.node.input(pin)?.feed { Some(tag) } else { None }
    }

    /// Whether its actors are surely the owner or the item.
    fn is_on_self(self) -> bool {
        let is_own = |node: &NodeDef| {
            node.input("targets")
                .is_some_and(|input| matches!(input.feed, Feed::Whom(Whom::Owner | Whom::Item)))
        };
        match self.node.input("targets").map(|input| &input.feed) {
            Some(Feed::Computed { node, .. }) => is_own(&self.graph.nodes[*node as usize]),
            _ => {
                is_own(self.node)
                    || matches!(self.node.written, Some(Node::WaitTargetData { shape: Shape::Owner, .. }))
            }
        }
    }

    fn roles(self) -> Roles {
        if self.is_on_self() { TO_SELF } else { TO_EACH }
    }

    /// Its locals are the event's magnitude, the variables, and then a `Formula` node's pins.
    fn local(self, place: usize) -> Key {
        let variables = &self.node.locals;
        let value = match place.checked_sub(1) {
            None => Value::Magnitude,
            Some(variable) if variable < variables.len() => Value::Slot(variables.start + variable),
            Some(pin) => Value::Input(self.index, pin - variables.len()),
        };
        (self.site, value)
    }
}

fn is_number(kind: ValueKind) -> bool {
    matches!(kind, ValueKind::Number | ValueKind::Condition)
}

impl Flows<'_> {
    pub fn ability(&mut self, id: AbilityId) {
        let Some(ability) = self.library.ability(id) else { return };
        let (site, graph) = (Site::Ability(id), &ability.graph);
        for trigger in &ability.triggers {
            if let TriggerDef::Event(tag) = *trigger {
                let listener = self.listener(tag);
                self.link((listener, Value::Magnitude), (site, Value::Magnitude), Roles::TO_OWNER);
                self.hand_on(listener, site, Handed::CONTEXT, Roles::TO_OWNER);
            }
        }
        self.link((site, Value::Magnitude), (Site::Anything, Value::Magnitude), TO_SELF);
        let cooldown = ability.cooldown.as_ref().and_then(|cooldown| cooldown.effect);
        for effect in ability.cost_effect.into_iter().chain(cooldown) {
            self.self_applied.insert(effect);
            self.hand_on(site, Site::Effect(effect), Handed::LEVEL, TO_SELF);
        }
        let made = graph.nodes.iter().filter(|node| matches!(node.written, Some(Node::MakeSpec { .. })));
        let mut specs: Vec<EffectId> = made.filter_map(|node| node.effect).collect();
        specs.sort_unstable();
        specs.dedup();
        for (index, node) in (0..).zip(&graph.nodes) {
            let at = At { site, graph, index, node };
            if index == ACTIVATED {
                for cost in &ability.costs {
                    let reads = self.reads(&cost.amount, site, |place| Some(at.local(place)));
                    self.feed(&reads, (site, Value::Cost), OWN);
                }
            }
            self.inputs(at);
            self.outputs(at);
            self.node_action(at, &specs);
        }
    }

    fn node_reads(&self, program: &Program, at: At<'_>) -> Reads {
        self.reads(program, at.site, |place| Some(at.local(place)))
    }

    /// Also notes what the node takes from the instance, which its client may lack.
    fn feed_node(&mut self, at: At<'_>, reads: &Reads, to: Value, roles: Roles) {
        self.feed(reads, (at.site, to), roles);
        for (key, _) in
            reads.iter().filter(|((_, value), _)| matches!(value, Value::Slot(_) | Value::Magnitude))
        {
            self.link(*key, (at.site, Value::Stored(at.index)), Roles::SAME);
        }
    }

    fn inputs(&mut self, at: At<'_>) {
        let At { site, index, node, .. } = at;
        let plain = |value| vec![((site, value), Roles::SAME)];
        for (place, input) in node.inputs.iter().enumerate().filter(|(_, input)| is_number(input.kind)) {
            let reads = match &input.feed {
                Feed::Formula(program) => self.node_reads(program, at),
                Feed::Slot(slot) => plain(Value::Slot(*slot)),
                Feed::Computed { node, .. } => plain(Value::Result(*node)),
                _ => continue,
            };
            self.feed_node(at, &reads, Value::Input(index, place), Roles::SAME);
            self.link((site, Value::Input(index, place)), (site, Value::Inputs(index)), OWN);
        }
        if let Some(expression) = &node.expression {
            let reads = self.node_reads(expression, at);
            let roles = if at.is_on_self() { Roles::all(Whose::SOURCE) } else { OWN };
            self.feed_node(at, &reads, Value::Result(index), roles);
        } else if let (Some(Node::GetVariable { .. }), Some(slot)) = (&node.written, node.variable) {
            self.feed_node(at, &plain(Value::Slot(slot)), Value::Result(index), Roles::SAME);
        }
    }

    /// The outputs that it keeps in slots.
    fn outputs(&mut self, at: At<'_>) {
        let At { site, graph, index, node } = at;
        let on = if at.is_on_self() { Whose::SOURCE } else { Whose::STRANGER };
        let reads: Reads = match &node.written {
            None if index == ACTIVATED => vec![((site, Value::Magnitude), Roles::SAME)],
            Some(Node::WaitAttributeChange { .. } | Node::WaitAttributeThreshold { .. }) => {
                let current = |id| ((Site::Attribute(id), Value::Current), Roles::all(on));
                node.attribute.map(current).into_iter().collect()
            }
            Some(Node::WaitEvent { .. }) => {
                let roles = Roles([Whose::STRANGER, on, Whose::STRANGER]);
                // A tag that comes by wire may be any.
                let tags = at.tag("event").map_or_else(|| self.library.ids().collect(), |tag| vec![tag]);
                tags.into_iter().map(|tag| ((self.listener(tag), Value::Magnitude), roles)).collect()
            }
            Some(Node::HostTask { .. }) => {
                let values = node.host_task.iter().flat_map(|task| &task.values);
                let mut reads: Reads =
                    values.flat_map(|(_, value)| self.reads(value, site, |_| None)).collect();
                reads.push(((site, Value::Inputs(index)), Roles::SAME));
                self.feed(&reads, (site, Value::Inputs(index)), OWN);
                reads
            }
            // A call's inputs are the outputs of its sub-graph's entry, and a return's those of the call.
            Some(Node::Call { .. } | Node::Return { .. }) => {
                for output in node.partner.iter().flat_map(|partner| &graph.nodes[*partner as usize].outputs)
                {
                    if let Some((input, slot)) = at.input(&output.name).zip(output.slot) {
                        self.link(input, (site, Value::Slot(slot)), OWN);
                    }
                }
                return;
            }
            _ => return,
        };
        for output in &node.outputs {
            if let (PinKind::Data(kind), Some(slot)) = (output.kind, output.slot)
                && is_number(kind)
            {
                self.feed(&reads, (site, Value::Slot(slot)), OWN);
            }
        }
    }

    /// `specs` are the effects that a spec on a wire may be of.
    fn node_action(&mut self, at: At<'_>, specs: &[EffectId]) {
        let At { site, node, .. } = at;
        let pass = |flows: &mut Self, pin: &str, to: Key, roles: Roles| {
            if let Some(input) = at.input(pin) {
                flows.link(input, to, roles);
            }
        };
        match &node.written {
            Some(Node::SetVariable { .. }) if let Some(slot) = node.variable => {
                pass(self, "value", (site, Value::Slot(slot)), OWN);
            }
            Some(Node::SetCaller { .. }) => {
                for effect in specs {
                    pass(self, "value", (Site::Effect(*effect), Value::Caller(at.tag("tag"))), OWN);
                }
            }
            Some(Node::ApplySpec { .. }) if at.is_on_self() => self.self_applied.extend(specs),
            Some(
                made @ (Node::MakeSpec { .. } | Node::ApplyEffect { .. } | Node::LaunchProjectile { .. }),
            ) if let Some(effect) = node.effect => {
                let is_applied = matches!(made, Node::ApplyEffect { .. });
                let roles = if is_applied { at.roles() } else { OWN };
                self.self_applied.extend((is_applied && at.is_on_self()).then_some(effect));
                pass(self, "level", (Site::Effect(effect), Value::Level), roles);
                let handed = Handed { level: at.input("level").is_none(), callers: false };
                self.hand_on(site, Site::Effect(effect), handed, roles);
            }
            Some(Node::SendEvent { .. }) => {
                let event = self.event(at.tag("event"));
                pass(self, "magnitude", (event, Value::Magnitude), at.roles());
                self.hand_on(site, event, Handed::CONTEXT, at.roles());
            }
            Some(Node::PlayCue { .. } | Node::AddCue { .. }) => {
                let cue = Site::Cue(at.tag("cue"));
                pass(self, "magnitude", (cue, Value::Magnitude), at.roles());
                self.hand_on(site, cue, Handed::LEVEL, at.roles());
            }
            _ => {}
        }
    }
}

//! The flows through abilities and their graphs.

use gasworks_schemas::assets::{Shape, ValueKind};
use gasworks_schemas::graph::PinKind;

use super::flows::{Flows, Handed, Reads, Roles};
use super::{Key, Site, Value, Whose};
use crate::library::formula::Program;
use crate::library::node_ops::{Awaited, InputPin, NodeOp, SpecRecipe, TaskOp, ValueOp, Verb};
use crate::library::{ACTIVATED, Feed, GraphDef, Instruction, NodeDef, TriggerDef};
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
    fn input(self, pin: InputPin) -> Option<Key> {
        pin.is_fed().then_some((self.site, Value::Input(self.index, pin.0 as usize)))
    }

    /// `None` if it comes by wire.
    fn tag(self, pin: InputPin) -> Option<TagId> {
        if let Feed::Tag(tag) = self.node.input(pin)?.feed { Some(tag) } else { None }
    }

    /// Whether its actors are surely the owner or the item.
    fn is_on_self(self) -> bool {
        match self.node.feed_named("targets") {
            Some(Feed::Computed { node, .. }) => self.graph.nodes[*node as usize].acts_on_self,
            _ => {
                self.node.acts_on_self
                    || self.node.op.targeting().is_some_and(|own| own.shape == Shape::Owner)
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
        let site = Site::Ability(id);
        let graph = &ability.graph;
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
        self.link((site, Value::GrantLevel), (site, Value::Level), Roles::SAME);
        if let Some(effect) = ability.cost_effect {
            self.cost_by_effect(effect, site);
        }
        for (place, param) in ability.params.iter().enumerate() {
            self.formula(&param.value, site, (site, Value::Param(place)), OWN);
        }
        let mut specs = Vec::new();
        for node in &graph.nodes {
            if let NodeOp::MakeSpec { recipe, .. } = node.op {
                specs.push(recipe.effect);
            }
        }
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

    /// Any number that the effect works out may go into its price.
    fn cost_by_effect(&mut self, id: EffectId, ability: Site) {
        let Some(effect) = self.library.effect(id) else { return };
        let modifiers = effect.executed.iter().chain(&effect.lasting).map(|modifier| &modifier.magnitude);
        let steps = effect.execution.instructions.iter().filter_map(|step| match step {
            Instruction::Modify { magnitude: value, .. }
            | Instruction::Store { value, .. }
            | Instruction::JumpUnless { condition: value, .. } => Some(value),
            _ => None,
        });
        for program in modifiers.chain(steps) {
            self.formula(program, Site::Effect(id), (ability, Value::Cost), Roles::all(Whose::SOURCE));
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
        let expression = match &node.op {
            NodeOp::Value(ValueOp::Formula(formula)) => Some(formula),
            NodeOp::Task(TaskOp::Until(condition)) => Some(&**condition),
            op => op.sieve().and_then(|sieve| sieve.criteria.sort_by.as_ref()),
        };
        if let Some(expression) = expression {
            let reads = self.node_reads(expression, at);
            let roles = if at.is_on_self() { Roles::all(Whose::SOURCE) } else { OWN };
            self.feed_node(at, &reads, Value::Result(index), roles);
        } else if let NodeOp::Value(ValueOp::GetVariable { slot }) = node.op {
            self.feed_node(at, &plain(Value::Slot(slot)), Value::Result(index), Roles::SAME);
        }
    }

    /// The outputs that it keeps in slots.
    fn outputs(&mut self, at: At<'_>) {
        let At { site, graph, index, node } = at;
        let on = if at.is_on_self() { Whose::SOURCE } else { Whose::STRANGER };
        let reads: Reads = match &node.op {
            NodeOp::Activated { .. } => vec![((site, Value::Magnitude), Roles::SAME)],
            NodeOp::Task(TaskOp::Listen { until, .. }) => match *until {
                Awaited::AttributeChange { attribute, .. } | Awaited::Threshold { attribute, .. } => {
                    vec![((Site::Attribute(attribute), Value::Current), Roles::all(on))]
                }
                Awaited::Event { event, .. } => {
                    let roles = Roles([Whose::STRANGER, on, Whose::STRANGER]);
                    // A tag that comes by wire may be any.
                    let tags = at.tag(event).map_or_else(|| self.library.ids().collect(), |tag| vec![tag]);
                    tags.into_iter().map(|tag| ((self.listener(tag), Value::Magnitude), roles)).collect()
                }
                _ => return,
            },
            NodeOp::Task(TaskOp::Press { .. } | TaskOp::Release { .. }) => {
                self.time_of(site).into_iter().collect()
            }
            NodeOp::Task(TaskOp::Host(task)) => {
                let mut reads: Reads =
                    task.values.iter().flat_map(|(_, value)| self.reads(value, site, |_| None)).collect();
                reads.push(((site, Value::Inputs(index)), Roles::SAME));
                self.feed(&reads, (site, Value::Inputs(index)), OWN);
                reads
            }
            // A call's inputs are the outputs of its sub-graph's entry, and a return's those of the call.
            NodeOp::Call { entry: partner } | NodeOp::Return { call: partner } => {
                for output in &graph.nodes[*partner as usize].outputs {
                    if let Some((input, slot)) = at.input(node.input_named(&output.name)).zip(output.slot) {
                        self.link(input, (site, Value::Slot(slot)), OWN);
                    }
                }
                return;
            }
            _ => return,
        };
        for output in &node.outputs {
            if let PinKind::Data(kind) = output.kind
                && let Some(slot) = output.slot
                && is_number(kind)
            {
                self.feed(&reads, (site, Value::Slot(slot)), OWN);
            }
        }
    }

    fn pass(&mut self, at: At<'_>, pin: InputPin, to: Key, roles: Roles) {
        if let Some(input) = at.input(pin) {
            self.link(input, to, roles);
        }
    }

    fn made_spec(&mut self, at: At<'_>, recipe: SpecRecipe, roles: Roles) {
        let effect = Site::Effect(recipe.effect);
        self.callers(at, recipe.effect, roles);
        self.pass(at, recipe.level, (effect, Value::Level), roles);
        self.hand_on(at.site, effect, Handed { level: !recipe.level.is_fed(), callers: false }, roles);
    }

    fn callers(&mut self, at: At<'_>, effect: EffectId, roles: Roles) {
        for (place, (tag, value)) in at.node.callers.iter().enumerate() {
            // They are numbered on from its pins.
            let input = Value::Input(at.index, at.node.inputs.len() + place);
            let reads = self.node_reads(value, at);
            self.feed_node(at, &reads, input, Roles::SAME);
            self.link((at.site, input), (Site::Effect(effect), Value::Caller(Some(*tag))), roles);
        }
    }

    /// `specs` are the effects that a spec on a wire may be of.
    fn node_action(&mut self, at: At<'_>, specs: &[EffectId]) {
        let site = at.site;
        match &at.node.op {
            NodeOp::SetVariable { slot, value } => self.pass(at, *value, (site, Value::Slot(*slot)), OWN),
            NodeOp::SetCaller { tag, value, .. } => {
                for effect in specs {
                    self.pass(at, *value, (Site::Effect(*effect), Value::Caller(at.tag(*tag))), OWN);
                }
            }
            NodeOp::MakeSpec { recipe, .. } => self.made_spec(at, *recipe, OWN),
            NodeOp::LaunchProjectile(launch) => {
                for pin in [launch.speed, launch.lifetime, launch.radius, launch.count, launch.spread] {
                    self.pass(at, pin, (site, Value::Flight(Some(at.index))), OWN);
                }
                for effect in specs {
                    self.callers(at, *effect, OWN);
                    self.on_end(*effect, launch.rules.on_end);
                }
                if let Some(recipe) = launch.spec.recipe {
                    self.made_spec(at, recipe, OWN);
                    self.on_end(recipe.effect, launch.rules.on_end);
                }
            }
            NodeOp::Do(node) => {
                for place in 0..=at.node.locals.len() {
                    self.link(at.local(place), (site, Value::Stored(at.index)), Roles::SAME);
                }
                self.do_node(node, site, at.node.locals.clone(), at.is_on_self());
            }
            NodeOp::Apply(apply) => match apply.spec.recipe {
                Some(recipe) => {
                    if at.is_on_self() {
                        self.self_applied.insert(recipe.effect);
                    }
                    self.made_spec(at, recipe, at.roles());
                }
                None if at.is_on_self() => self.self_applied.extend(specs),
                None => {}
            },
            NodeOp::ToEach { verb, .. } => self.verb(at, verb),
            // These pass no number on, or do it through their outputs.
            NodeOp::Activated { .. }
            | NodeOp::Ended { .. }
            | NodeOp::Entered
            | NodeOp::Branch { .. }
            | NodeOp::Sequence
            | NodeOp::Repeat { .. }
            | NodeOp::ForEach { .. }
            | NodeOp::RandomBranch
            | NodeOp::SwitchOnTag { .. }
            | NodeOp::Call { .. }
            | NodeOp::Return { .. }
            | NodeOp::End { .. }
            | NodeOp::Value(_)
            | NodeOp::Commit { .. }
            | NodeOp::RemoveEffect(_)
            | NodeOp::ActivateAbility { .. }
            | NodeOp::JumpToSection { .. }
            | NodeOp::FilterTargets { .. }
            | NodeOp::Task(_) => {}
        }
    }

    fn verb(&mut self, at: At<'_>, verb: &Verb) {
        match *verb {
            Verb::SendEvent { event, magnitude, .. } => {
                let event = self.event(at.tag(event));
                self.pass(at, magnitude, (event, Value::Magnitude), at.roles());
                self.hand_on(at.site, event, Handed::CONTEXT, at.roles());
            }
            Verb::PlayCue { cue, magnitude } | Verb::AddCue { cue, magnitude } => {
                let cue = Site::Cue(at.tag(cue));
                self.pass(at, magnitude, (cue, Value::Magnitude), at.roles());
                self.hand_on(at.site, cue, Handed::LEVEL, at.roles());
            }
            Verb::AddTag { .. }
            | Verb::RemoveTag { .. }
            | Verb::RemoveCue { .. }
            | Verb::CancelAbility(_)
            | Verb::ChangeCooldown { .. } => {}
        }
    }
}

//! One node to its [`NodeOp`].

use super::{Criteria, DoOp, Feed};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{HostTask, Node, Query};
use gasworks_schemas::assets::{Shape, Side, Whom};
use gasworks_schemas::formula::Place;
use gasworks_schemas::formula::{Scope, Who};
use gasworks_schemas::graph::Setting;
use gasworks_schemas::names::place_of;
use gasworks_schemas::path::FieldPath;

use super::formula::Program;
use super::graph::NodeDef;
use super::lower::Lowering;
use super::node_ops::{
    ApplyOp, Awaited, EventPins, FIRST_EXIT, HostTaskDef, InputPin, LaunchOp, LoopPins, MontageOp, NodeOp,
    OutputPin, RemoveOp, Sieve, SpecRecipe, SpecSource, TargetingOp, TaskOp, ValueOp, Verb,
};
use super::query::QueryDef;
use crate::TagId;

/// Compiles a node whose pins have been wired.
pub(super) struct NodeLowering<'a, 'n> {
    pub node: &'n NodeDef,
    pub setting: &'a Setting<'a>,
    pub lowering: &'n mut Lowering<'a>,
    pub path: FieldPath,
}

/// For one of a graph's entries.
pub(super) fn entry_op(node: &NodeDef) -> Option<NodeOp> {
    let output = |name| node.output_named(name);
    Some(match node.name.as_str() {
        gasworks_schemas::graph::ACTIVATED => NodeOp::Activated {
            targets: output("targets")?,
            instigator: output("instigator")?,
            tag: output("tag")?,
            magnitude: output("magnitude")?,
        },
        gasworks_schemas::graph::ENDED => NodeOp::Ended { cancelled: output("cancelled")? },
        _ => NodeOp::Entered,
    })
}

impl NodeLowering<'_, '_> {
    /// `None` for a name that is unknown, which the check has reported. A `Call` gets its entry later.
    pub fn op(&mut self, written: &Node) -> Option<NodeOp> {
        let targets = self.input("targets");
        let to_each = |verb| NodeOp::ToEach { targets, verb };
        let listen =
            |repeats: &bool, until| NodeOp::Task(TaskOp::Listen { targets, repeats: *repeats, until });
        Some(match written {
            Node::Branch { .. } => NodeOp::Branch {
                condition: self.input("condition"),
                if_true: self.output("true")?,
                if_false: self.output("false")?,
            },
            Node::Sequence { .. } => NodeOp::Sequence,
            Node::Repeat { .. } => NodeOp::Repeat { times: self.input("times"), pins: self.loop_pins()? },
            Node::ForEach { .. } => {
                NodeOp::ForEach { targets, target: self.output("target")?, pins: self.loop_pins()? }
            }
            Node::RandomBranch { .. } => NodeOp::RandomBranch,
            Node::SwitchOnTag { cases, .. } => {
                NodeOp::SwitchOnTag { tag: self.input("tag"), cases: self.tags(cases) }
            }
            Node::SetVariable { name, .. } => {
                NodeOp::SetVariable { slot: self.variable(name)?, value: self.input("value") }
            }
            Node::Call { .. } => NodeOp::Call { entry: 0 },
            Node::Return { .. } => NodeOp::Return { call: self.node.caller? },
            Node::End => NodeOp::End { cancelled: false },
            Node::Cancel => NodeOp::End { cancelled: true },
            Node::GetVariable { name } => NodeOp::Value(ValueOp::GetVariable { slot: self.variable(name)? }),
            Node::Formula { inputs, value, .. } => {
                NodeOp::Value(ValueOp::Formula(self.formula(inputs, value)))
            }
            Node::GetActors { .. } => NodeOp::Value(ValueOp::GetActors { targets }),
            Node::Commit => self.commit(true, true)?,
            Node::CommitCost => self.commit(true, false)?,
            Node::CommitCooldown => self.commit(false, true)?,
            Node::MakeSpec { effect, .. } => {
                NodeOp::MakeSpec { recipe: self.recipe(effect)?, spec: self.output("spec")? }
            }
            Node::SetCaller { .. } => NodeOp::SetCaller {
                spec: self.input("spec"),
                tag: self.input("tag"),
                value: self.input("value"),
                result: self.output("spec")?,
            },
            Node::ApplyEffect { effect, until_ended, .. } => self.apply(Some(effect), *until_ended)?,
            Node::ApplySpec { until_ended, .. } => self.apply(None, *until_ended)?,
            Node::RemoveEffect { effect, tags, own, .. } => NodeOp::RemoveEffect(RemoveOp {
                effects: self.lowering.effects(effect, tags),
                only_own: *own,
                handle: self.input("handle"),
                targets,
                stacks: self.input("stacks"),
            }),
            Node::AddTag { until_ended, .. } => {
                to_each(Verb::AddTag { tag: self.input("tag"), until_ended: *until_ended })
            }
            Node::RemoveTag { .. } => to_each(Verb::RemoveTag { tag: self.input("tag") }),
            Node::SendEvent { .. } => to_each(Verb::SendEvent {
                event: self.input("event"),
                magnitude: self.input("magnitude"),
                about: self.input("about"),
            }),
            Node::PlayCue { .. } => {
                to_each(Verb::PlayCue { cue: self.input("cue"), magnitude: self.input("magnitude") })
            }
            Node::AddCue { .. } => {
                to_each(Verb::AddCue { cue: self.input("cue"), magnitude: self.input("magnitude") })
            }
            Node::RemoveCue { .. } => to_each(Verb::RemoveCue { cue: self.input("cue") }),
            Node::ActivateAbility { ability, tags, .. } => NodeOp::ActivateAbility {
                abilities: self.lowering.abilities(ability, tags),
                targets,
                failed: self.output("failed")?,
            },
            Node::CancelAbility { ability, tags, .. } => {
                to_each(Verb::CancelAbility(self.lowering.abilities(ability, tags)))
            }
            Node::ChangeCooldown { ability, tags, which, change, .. } => to_each(Verb::ChangeCooldown {
                abilities: self.lowering.abilities(ability, tags),
                which: *which,
                change: *change,
                amount: self.input("amount"),
            }),
            Node::JumpToSection { montage, section, queued } => NodeOp::JumpToSection {
                montage: self.lowering.id(montage)?,
                section: section.clone(),
                queued: *queued,
            },
            Node::FilterTargets { side, filter, sort_by, .. } => NodeOp::FilterTargets {
                targets,
                sieve: Box::new(self.sieve(*side, false, filter, sort_by.as_ref())?),
            },
            Node::LaunchProjectile { effect, filter, side, shotgun, homing, stop_at_aim, on_end, .. } => {
                NodeOp::LaunchProjectile(Box::new(LaunchOp {
                    spec: self.spec_source(effect.as_ref()),
                    targets,
                    speed: self.input("speed"),
                    lifetime: self.input("lifetime"),
                    radius: self.input("radius"),
                    hits: self.input("hits"),
                    filter: self.filter(filter),
                    start: match self.node.feed_named("start") {
                        Some(Feed::Whom(Whom::Owner)) => InputPin::UNFED,
                        _ => self.input("start"),
                    },
                    count: self.input_unless("count", 1.0),
                    spread: self.input_unless("spread", 0.0),
                    is_shotgun: *shotgun,
                    rules: self.lowering.flight_rules(*side, *homing, *stop_at_aim, on_end),
                }))
            }
            Node::Do { steps, .. } => {
                let scope = Scope { place: Place::Do, ..self.lowering.scope.clone() };
                self.lowering.variables = self.node.locals.len();
                NodeOp::Do(Box::new(DoOp {
                    targets,
                    steps: self.lowering.steps_in(&self.path.join("steps"), scope, steps),
                }))
            }
            Node::WaitUntil { condition } => NodeOp::Task(TaskOp::Until(Box::new(
                self.lowering.program(&self.path.join("condition"), condition),
            ))),
            Node::WaitDelay { .. } => NodeOp::Task(TaskOp::Delay { seconds: self.input("seconds") }),
            Node::PlayMontage { montage, section, stop_when_ended, interrupt_after_blend_out, .. } => {
                NodeOp::Task(TaskOp::Montage(Box::new(MontageOp {
                    montage: self.lowering.id(montage)?,
                    section: section.clone(),
                    rate: self.input("rate"),
                    stop_when_ended: *stop_when_ended,
                    interrupt_after_blend_out: *interrupt_after_blend_out,
                    blend_out: self.output("blend_out")?,
                    interrupted: self.output("interrupted")?,
                    cancelled: self.output("cancelled")?,
                    notify: self.output("notify")?,
                    tag: self.output("tag")?,
                    magnitude: self.output("magnitude")?,
                })))
            }
            Node::WaitTargetData { shape, confirm, side, filter, sort_by, .. } => {
                NodeOp::Task(TaskOp::Targeting(Box::new(TargetingOp {
                    shape: *shape,
                    confirm: *confirm,
                    targets,
                    range: self.input("range"),
                    radius: self.input("radius"),
                    angle: self.input("angle"),
                    sieve: self.sieve(*side, *shape != Shape::Owner, filter, sort_by.as_ref())?,
                    cancelled: self.output("cancelled")?,
                })))
            }
            Node::WaitEvent { exact, repeat, .. } => {
                let pins = EventPins {
                    tag: self.output("tag")?,
                    magnitude: self.output("magnitude")?,
                    instigator: self.output("instigator")?,
                    targets: self.output("targets")?,
                };
                listen(repeat, Awaited::Event { event: self.input("event"), exact: *exact, pins })
            }
            Node::WaitTagAdded { repeat, .. } => {
                listen(repeat, Awaited::Tag { tag: self.input("tag"), is_held: true })
            }
            Node::WaitTagRemoved { repeat, .. } => {
                listen(repeat, Awaited::Tag { tag: self.input("tag"), is_held: false })
            }
            Node::WaitAttributeChange { attribute, repeat, .. } => {
                let attribute = self.lowering.id(attribute)?;
                listen(
                    repeat,
                    Awaited::AttributeChange {
                        attribute,
                        old: self.output("old")?,
                        new: self.output("new")?,
                    },
                )
            }
            Node::WaitAttributeThreshold { attribute, is, repeat, .. } => {
                let until = Awaited::Threshold {
                    attribute: self.lowering.id(attribute)?,
                    is: *is,
                    threshold: self.input("threshold"),
                    left: self.output("left")?,
                    value: self.output("value")?,
                };
                listen(repeat, until)
            }
            Node::WaitEffectApplied { effect, tags, repeat, .. } => {
                let until = Awaited::EffectApplied {
                    effects: self.lowering.effects(effect, tags),
                    handle: self.output("handle")?,
                    source: self.output("source")?,
                };
                listen(repeat, until)
            }
            Node::WaitEffectRemoved { effect, tags, repeat, .. } => {
                let until = Awaited::EffectRemoved {
                    effects: self.lowering.effects(effect, tags),
                    handle: self.input("handle"),
                    expired: self.output("expired")?,
                };
                listen(repeat, until)
            }
            Node::WaitStackChange { effect, tags, repeat, .. } => {
                let until = Awaited::StackChange {
                    effects: self.lowering.effects(effect, tags),
                    handle: self.input("handle"),
                    old: self.output("old")?,
                    new: self.output("new")?,
                };
                listen(repeat, until)
            }
            Node::WaitInputPress { repeat } => {
                NodeOp::Task(TaskOp::Press { repeats: *repeat, waited: self.output("waited")? })
            }
            Node::WaitInputRelease { if_already_up } => {
                NodeOp::Task(TaskOp::Release { if_already_up: *if_already_up, held: self.output("held")? })
            }
            Node::WaitConfirm => NodeOp::Task(TaskOp::Confirm {
                cancelled: self.output("cancelled")?,
                targets: self.output("targets")?,
            }),
            Node::WaitAbilityActivated { ability, tags, repeat, .. } => {
                listen(repeat, Awaited::AbilityActivated(self.lowering.abilities(ability, tags)))
            }
            Node::WaitAbilityCommitted { ability, tags, repeat, .. } => {
                listen(repeat, Awaited::AbilityCommitted(self.lowering.abilities(ability, tags)))
            }
            Node::RepeatEvery { at_once, .. } => NodeOp::Task(TaskOp::RepeatEvery {
                seconds: self.input("seconds"),
                times: self.input("times"),
                at_once: *at_once,
                pins: self.loop_pins()?,
            }),
            Node::HostTask { task, .. } => {
                NodeOp::Task(TaskOp::Host(Box::new(self.host_task(self.setting.host_task(task)?))))
            }
        })
    }

    fn input(&self, name: &str) -> InputPin {
        self.node.input_named(name)
    }

    /// A pin that is not read while its field is just this number.
    fn input_unless(&self, name: &str, usual: f64) -> InputPin {
        match self.node.feed_named(name) {
            Some(Feed::Formula(program)) if program.constant() == Some(usual) => InputPin::UNFED,
            _ => self.input(name),
        }
    }

    fn output(&self, name: &str) -> Option<OutputPin> {
        self.node.output_named(name)
    }

    fn loop_pins(&self) -> Option<LoopPins> {
        Some(LoopPins { index: self.output("index")?, done: self.output("done")? })
    }

    fn variable(&self, name: &str) -> Option<usize> {
        let (place, _) = self.setting.variable(name)?;
        Some(self.node.locals.start + place)
    }

    /// In the order in which they are written.
    fn tags(&self, names: &[String]) -> Vec<TagId> {
        names.iter().filter_map(|name| self.lowering.id(name)).collect()
    }

    fn formula(&mut self, inputs: &[String], value: &Formula) -> Program {
        let variables = self.lowering.scope.locals.len();
        self.lowering.scope.locals.extend(inputs.iter().cloned());
        let program = self.lowering.program(&self.path.join("value"), value);
        self.lowering.scope.locals.truncate(variables);
        program
    }

    fn commit(&self, cost: bool, cooldown: bool) -> Option<NodeOp> {
        Some(NodeOp::Commit { cost, cooldown, failed: self.output("failed")? })
    }

    fn recipe(&self, effect: &str) -> Option<SpecRecipe> {
        Some(SpecRecipe {
            effect: self.lowering.id(effect)?,
            level: self.input("level"),
            stacks: self.input("stacks"),
            duration: self.input("duration"),
        })
    }

    fn spec_source(&self, effect: Option<&String>) -> SpecSource {
        SpecSource { wired: self.input("spec"), recipe: effect.and_then(|effect| self.recipe(effect)) }
    }

    fn apply(&self, effect: Option<&String>, until_ended: bool) -> Option<NodeOp> {
        Some(NodeOp::Apply(ApplyOp {
            spec: self.spec_source(effect),
            targets: self.input("targets"),
            until_ended,
            handle: self.output("handle")?,
        }))
    }

    fn filter(&mut self, filter: &Query) -> Option<QueryDef> {
        self.lowering.query(&self.path.join("filter"), Some(filter), Who::Target)
    }

    fn sieve(
        &mut self,
        side: Side,
        only_targetable: bool,
        filter: &Query,
        sort_by: Option<&Formula>,
    ) -> Option<Sieve> {
        Some(Sieve {
            criteria: Criteria {
                side,
                only_targetable,
                filter: self.filter(filter),
                sort_by: self.lowering.optional(&self.path.join("sort_by"), sort_by),
            },
            most: self.input("most"),
            found: self.output("targets")?,
            count: self.output("count")?,
            any: self.output("any")?,
        })
    }

    fn host_task(&self, task: &HostTask) -> HostTaskDef {
        let mut lowering = Lowering::new(self.setting.names, &task.name, Scope::of_host_task(task));
        let field = FieldPath::of("stand_in");
        let stand_in = &task.stand_in;
        let output = |name: &String| place_of(name, self.node.outputs.iter().map(|output| &output.name));
        HostTaskDef {
            name: task.name.clone(),
            seconds: lowering.program(&field.join("seconds"), &stand_in.seconds),
            exit: stand_in.exit.as_ref().and_then(output).unwrap_or(FIRST_EXIT),
            values: (stand_in.values.iter())
                .filter_map(|(name, value)| {
                    Some((output(name)?, lowering.program(&field.join("values"), value)))
                })
                .collect(),
        }
    }
}

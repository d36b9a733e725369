//! What an ability's graph does, in plain words, with the condition of each way that it can go.

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Comparison, Node, Query, Whom};
use gasworks_schemas::graph::{End, PinKind, Setting, Wiring};

use super::step_summary::chosen;
use super::summary::{query, value};
use super::words::number;

/// A summary that named every node would be no quicker to read than the graph.
const MAX_ACTIONS: usize = 8;
/// Ways that part and meet again are each told in full, so a walk has to be bounded.
const MAX_VISITS: usize = 200;
const MORE: &str = "does more";

/// What follows from the entries `activated` and `ended`.
pub(super) fn flow(setting: &Setting<'_>) -> [String; 2] {
    let wiring = Wiring::new(setting);
    [0, 1].map(|entry| {
        let mut walk = Walk { wiring: &wiring, trail: Vec::new(), visits: 0, actions: 0 };
        joined(&walk.after(End { node: entry, pin: 0 }), false)
    })
}

#[derive(PartialEq)]
enum Clause {
    Plain(String),
    /// The ability ends. That goes without saying, unless a condition decides it.
    Ends,
    /// Words whose condition would seem to cover what follows them, or to share an `otherwise`, without brackets.
    Conditional(String),
}

fn joined(clauses: &[Clause], is_nested: bool) -> String {
    let told: Vec<&Clause> = clauses.iter().filter(|clause| **clause != Clause::Ends).collect();
    let words = told.iter().enumerate().map(|(place, clause)| match clause {
        Clause::Conditional(words) if is_nested || place + 1 < told.len() => format!("[{words}]"),
        Clause::Plain(words) | Clause::Conditional(words) => words.clone(),
        Clause::Ends => String::new(),
    });
    let mut words: Vec<String> = words.collect();
    words.dedup_by(|a, b| a == MORE && b == MORE);
    words.join(", then ")
}

/// A flow output that has something to tell.
struct Exit<'a> {
    name: &'a str,
    place: usize,
    clauses: Vec<Clause>,
}

/// Follows the wires depth first, as they run.
struct Walk<'a> {
    wiring: &'a Wiring<'a>,
    /// The nodes that led here.
    trail: Vec<usize>,
    visits: usize,
    actions: usize,
}

impl<'a> Walk<'a> {
    fn after(&mut self, output: End) -> Vec<Clause> {
        let wiring = self.wiring;
        // Flow runs a node through its first pin. A task's second one only stops it.
        let wires = wiring.wires.iter().filter(|wire| wire.from == output && wire.to.pin == 0);
        wires.flat_map(|wire| self.visit(wire.to.node)).collect()
    }

    fn visit(&mut self, place: usize) -> Vec<Clause> {
        let (_, Some(node), pins) = &self.wiring.nodes[place] else { return Vec::new() };
        if matches!(node, Node::End { .. } | Node::Cancel { .. }) {
            return vec![Clause::Ends];
        }
        if self.trail.contains(&place) {
            return vec![Clause::Plain("goes round again".to_owned())];
        }
        let inputs = Inputs { wiring: self.wiring, node: place };
        let action = inputs.action(node);
        self.visits += 1;
        self.actions += usize::from(action.is_some());
        if self.visits > MAX_VISITS || (action.is_some() && self.actions > MAX_ACTIONS) {
            return vec![Clause::Plain(MORE.to_owned())];
        }
        self.trail.push(place);
        let mut exits = Vec::new();
        for (pin, output) in pins.outputs.iter().enumerate().filter(|(_, pin)| pin.kind == PinKind::Flow) {
            let clauses = self.after(End { node: place, pin });
            let has_words = clauses.iter().any(|clause| *clause != Clause::Ends);
            if has_words || (is_decision(node) && !clauses.is_empty()) {
                exits.push(Exit { name: &output.name, place: pin, clauses });
            }
        }
        self.trail.pop();
        action.map(Clause::Plain).into_iter().chain(inputs.onward(node, exits)).collect()
    }
}

fn is_decision(node: &Node) -> bool {
    matches!(node, Node::Branch { .. } | Node::RandomBranch { .. } | Node::SwitchOnTag { .. })
}

/// A node's inputs in words. A wire takes the place of what its field says.
struct Inputs<'a> {
    wiring: &'a Wiring<'a>,
    node: usize,
}

impl Inputs<'_> {
    fn wired(&self, input: &str) -> Option<String> {
        let wiring = self.wiring;
        let wire = wiring
            .wires
            .iter()
            .find(|wire| wire.to.node == self.node && wiring.input(wire.to).name == input)?;
        let (name, node, _) = &wiring.nodes[wire.from.node];
        Some(match (node, wiring.output(wire.from).name.as_str()) {
            (Some(Node::Formula { value, .. }), _) => format!("({value})"),
            (Some(Node::GetVariable { name, .. }), _) => format!("({name})"),
            (Some(Node::WaitTargetData { .. } | Node::FilterTargets { .. }), "any") => {
                "anyone is found".to_owned()
            }
            (_, pin) => format!("({name}.{pin})"),
        })
    }

    fn number(&self, input: &str, field: &Formula) -> String {
        self.wired(input).unwrap_or_else(|| value(field))
    }

    fn optional_number(&self, input: &str, field: &Option<Formula>) -> Option<String> {
        self.wired(input).or_else(|| field.as_ref().map(value))
    }

    fn tag(&self, input: &str, field: &str) -> String {
        self.wired(input).unwrap_or_else(|| field.to_owned())
    }

    fn whom(&self, whom: &Whom) -> &'static str {
        match whom {
            _ if self.wired("targets").is_some() => "those found",
            Whom::Owner => "the owner",
            Whom::Item => "the item",
            Whom::Instigator => "the instigator",
            _ => "the target",
        }
    }

    /// Whom a task watches. The owner goes without saying.
    fn on(&self, whom: &Whom) -> String {
        match self.whom(whom) {
            "the owner" => String::new(),
            other => format!(" on {other}"),
        }
    }

    /// Goes on from "anyone".
    fn picked(&self, filter: &Query, most: &Option<Formula>) -> String {
        let filter = if filter.is_empty() { String::new() } else { format!(" who {}", query(filter)) };
        filter
            + &self.optional_number("most", most).map(|most| format!(" (at most {most})")).unwrap_or_default()
    }

    /// What comes after a node: the exits that depend on something, and then those that simply follow.
    fn onward(&self, node: &Node, exits: Vec<Exit<'_>>) -> Vec<Clause> {
        let is_alone = exits.len() == 1;
        let (mut conditional, mut plain) = (Vec::new(), Vec::new());
        for exit in exits {
            let Some(condition) = self.condition(node, &exit, is_alone) else {
                plain.extend(exit.clauses);
                continue;
            };
            let mut words = joined(&exit.clauses, true);
            if is_decision(node) && exit.clauses.contains(&Clause::Ends) {
                words += if words.is_empty() { "ends" } else { ", then ends" };
            }
            conditional.push(format!("{condition}, {words}"));
        }
        let conditional = (!conditional.is_empty()).then(|| Clause::Conditional(conditional.join("; ")));
        conditional.into_iter().chain(plain).collect()
    }

    /// When an exit is taken, unless it simply comes next. `is_alone` is whether no other exit is told.
    fn condition(&self, node: &Node, exit: &Exit<'_>, is_alone: bool) -> Option<String> {
        Some(match (node, exit.name) {
            (Node::Branch { condition, .. }, "true") => format!("if {}", self.number("condition", condition)),
            (Node::Branch { condition, .. }, _) if is_alone => {
                format!("unless {}", self.number("condition", condition))
            }
            (Node::Branch { .. }, _) => "otherwise".to_owned(),
            (Node::RandomBranch { weights, .. }, _) => self.chance(weights, exit.place),
            (Node::SwitchOnTag { tag, cases, .. }, _) => {
                let tag =
                    self.wired("tag").or_else(|| tag.clone()).unwrap_or_else(|| "the event's tag".to_owned());
                match cases.get(exit.place) {
                    Some(case) => format!("if {tag} is {case}"),
                    None => format!("if {tag} is none of {}", cases.join(", ")),
                }
            }
            (Node::Repeat { times, .. }, "each") => format!("{} times over", self.number("times", times)),
            (Node::ForEach { .. }, "each") => "for each actor".to_owned(),
            (Node::RepeatEvery { .. }, "each") if !is_alone => "each time".to_owned(),
            (Node::RepeatEvery { .. }, "done") => "after the last time".to_owned(),
            (Node::Commit { .. } | Node::CommitCost { .. } | Node::CommitCooldown { .. }, "failed") => {
                "if it cannot pay".to_owned()
            }
            (Node::ActivateAbility { .. }, "activated") => "if that starts".to_owned(),
            (Node::ActivateAbility { .. }, _) => "if that does not start".to_owned(),
            (Node::PlayMontage { .. }, "completed") if !is_alone => "at its end".to_owned(),
            (Node::PlayMontage { .. }, "blend_out") if !is_alone => "as it blends out".to_owned(),
            (Node::PlayMontage { .. }, "notify") if !is_alone => "at each notify".to_owned(),
            (Node::PlayMontage { .. }, how @ ("interrupted" | "cancelled")) => format!("if that is {how}"),
            (Node::WaitTargetData { .. } | Node::WaitConfirm { .. }, "cancelled") => {
                "if the player declines".to_owned()
            }
            (Node::WaitAttributeThreshold { .. }, "left") => "when it no longer is".to_owned(),
            (Node::HostTask { .. }, how) => {
                let outputs = &self.wiring.nodes[self.node].2.outputs;
                if outputs.iter().filter(|pin| pin.kind == PinKind::Flow).count() == 1 {
                    return None;
                }
                format!("if it ends as {how}")
            }
            _ => return None,
        })
    }

    fn chance(&self, weights: &[Formula], place: usize) -> String {
        let fixed = |(place, weight): (usize, &Formula)| match self.wired(&format!("weight_{}", place + 1)) {
            Some(_) => None,
            None => weight.as_number().map(|weight| weight.max(0.0)),
        };
        match weights.iter().enumerate().map(fixed).collect::<Option<Vec<f64>>>() {
            Some(fixed) if fixed.iter().any(|weight| *weight > 0.0) => {
                format!("{}% of the time", number(100.0 * fixed[place] / fixed.iter().sum::<f64>()))
            }
            _ => format!(
                "by chance, with weight {}",
                self.number(&format!("weight_{}", place + 1), &weights[place])
            ),
        }
    }

    /// What a player would notice of a node. Bookkeeping gives nothing.
    fn action(&self, node: &Node) -> Option<String> {
        let while_it_runs = |until_ended: &bool| if *until_ended { " while it runs" } else { "" };
        let effects = |effect: &Option<String>, tags, unset| match self.wired("handle") {
            Some(handle) => format!("the effect {handle}"),
            None => chosen(effect.as_deref(), "effects", tags, unset),
        };
        let abilities =
            |ability: &Option<String>, tags, unset| chosen(ability.as_deref(), "abilities", tags, unset);
        Some(match node {
            Node::ApplyEffect { effect, to, until_ended, .. } => {
                format!("applies {effect} to {}{}", self.whom(to), while_it_runs(until_ended))
            }
            Node::MakeSpec { effect, .. } => format!("readies {effect}"),
            Node::ApplySpec { to, until_ended, .. } => {
                format!("applies it to {}{}", self.whom(to), while_it_runs(until_ended))
            }
            Node::RemoveEffect { effect, tags, from, .. } => {
                format!("removes {} from {}", effects(effect, tags, "effects"), self.whom(from))
            }
            Node::AddTag { tag, to, until_ended, .. } => {
                format!("gives {} {}{}", self.whom(to), self.tag("tag", tag), while_it_runs(until_ended))
            }
            Node::RemoveTag { tag, from, .. } => {
                format!("takes {} from {}", self.tag("tag", tag), self.whom(from))
            }
            Node::SendEvent { event, .. } => format!("sends {}", self.tag("event", event)),
            Node::ActivateAbility { ability, tags, .. } => {
                format!("starts {}", abilities(ability, tags, "another ability"))
            }
            Node::CancelAbility { ability, tags, .. } => {
                format!("cancels {}", abilities(ability, tags, "other abilities"))
            }
            Node::ChangeCooldown { .. } => "changes a cooldown".to_owned(),
            Node::Call { graph, .. } => format!("runs {graph}"),
            Node::HostTask { task, .. } => format!("waits for the game's {task}"),
            Node::PlayMontage { montage, .. } => format!("plays {montage}"),
            Node::WaitDelay { seconds, .. } => format!("waits {} s", self.number("seconds", seconds)),
            Node::WaitTargetData { filter, most, .. } if filter.is_empty() => {
                format!("finds targets{}", self.picked(filter, most))
            }
            Node::WaitTargetData { filter, most, .. } => format!("finds anyone{}", self.picked(filter, most)),
            Node::FilterTargets { filter, most, .. } => format!("keeps anyone{}", self.picked(filter, most)),
            Node::WaitEvent { event, on, .. } => {
                format!("waits for {}{}", self.tag("event", event), self.on(on))
            }
            Node::WaitTagAdded { tag, on, .. } => {
                format!("waits for {}{}", self.tag("tag", tag), self.on(on))
            }
            Node::WaitTagRemoved { tag, on, .. } => {
                format!("waits for {}{} to go", self.tag("tag", tag), self.on(on))
            }
            Node::WaitAttributeChange { attribute, on, .. } => {
                format!("waits for {attribute}{} to change", self.on(on))
            }
            Node::WaitAttributeThreshold { attribute, is, threshold, on, .. } => {
                let comparison = match is {
                    Comparison::Below => "below",
                    Comparison::AtMost => "at most",
                    Comparison::AtLeast => "at least",
                    _ => "above",
                };
                format!(
                    "waits until {attribute}{} is {comparison} {}",
                    self.on(on),
                    self.number("threshold", threshold)
                )
            }
            Node::WaitEffectApplied { effect, tags, on, .. } => {
                format!("waits for {} to land{}", effects(effect, tags, "an effect"), self.on(on))
            }
            Node::WaitEffectRemoved { effect, tags, on, .. } => {
                format!("waits for {}{} to go", effects(effect, tags, "an effect"), self.on(on))
            }
            Node::WaitStackChange { effect, tags, on, .. } => {
                format!(
                    "waits for the stacks of {}{} to change",
                    effects(effect, tags, "an effect"),
                    self.on(on)
                )
            }
            Node::WaitAbilityActivated { ability, tags, on, .. } => {
                format!("waits for {}{} to start", abilities(ability, tags, "another ability"), self.on(on))
            }
            Node::WaitAbilityCommitted { ability, tags, on, .. } => {
                format!("waits for {}{} to pay", abilities(ability, tags, "another ability"), self.on(on))
            }
            Node::WaitInputPress { .. } => "waits for another press".to_owned(),
            Node::WaitInputRelease { .. } => "waits for the button's release".to_owned(),
            Node::WaitConfirm { .. } => "waits for the player to confirm".to_owned(),
            Node::RepeatEvery { seconds, times, .. } => {
                let times = self.optional_number("times", times).map(|times| format!(" {times} times,"));
                format!("repeats{} every {} s", times.unwrap_or_default(), self.number("seconds", seconds))
            }
            Node::LaunchProjectile { filter, .. } if filter.is_empty() => "launches a projectile".to_owned(),
            Node::LaunchProjectile { filter, .. } => {
                format!("launches a projectile that hits anyone who {}", query(filter))
            }
            _ => return None,
        })
    }
}

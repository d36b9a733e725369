//! One node of a graph, and the conditions of its exits, in plain words.

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{Comparison, Node, Query, Side, Whom};
use gasworks_schemas::graph::{Field, PinKind, Wiring};

use super::applied::carried;
use super::step_summary::{Telling, anyone, chosen, cooldown_change, cooldowns, flight, projectiles, who};
use super::summary::value;
use super::units::Units;
use super::words::{listed, number};

/// Whether a task goes on waiting after it has gone on.
fn repeats(node: &Node) -> bool {
    node.clone().fields().iter().any(|field| matches!(field, ("repeat", Field::Flag(true))))
}

pub(super) fn whom_words(whom: Whom, is_wired: bool) -> &'static str {
    match whom {
        _ if is_wired => "those found",
        Whom::Owner => "the caster",
        Whom::Item => "the item",
        Whom::Instigator => "the instigator",
        Whom::Target => "the target",
        Whom::Aim => "the aim",
    }
}

/// A node's inputs in words. A wire takes the place of what its field says.
pub(super) struct Inputs<'a> {
    pub wiring: &'a Wiring<'a>,
    pub units: Units<'a>,
    pub node: usize,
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
            (Some(Node::GetVariable { name }), _) => format!("({name})"),
            (Some(Node::WaitTargetData { .. } | Node::FilterTargets { .. }), "any") => {
                "anyone is found".to_owned()
            }
            (None, "cancelled") => "it was cancelled".to_owned(),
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
        whom_words(*whom, self.wired("targets").is_some())
    }

    /// Whom a task watches. The caster goes without saying.
    fn on(&self, whom: &Whom) -> String {
        match self.whom(whom) {
            "the caster" => String::new(),
            other => format!(" on {other}"),
        }
    }

    /// Goes on from "anyone".
    fn picked(&self, filter: &Query, most: &Option<Formula>) -> String {
        who(filter)
            + &self.optional_number("most", most).map(|most| format!(" (at most {most})")).unwrap_or_default()
    }

    /// When the exit of this name and place is taken, unless it simply comes next. `is_alone` is whether no other exit is told.
    pub fn condition(&self, node: &Node, (exit, place): (&str, usize), is_alone: bool) -> Option<String> {
        Some(match (node, exit) {
            (Node::Branch { condition }, "true") => format!("if {}", self.number("condition", condition)),
            (Node::Branch { condition }, _) if is_alone => {
                format!("unless {}", self.number("condition", condition))
            }
            (Node::Branch { .. }, _) => "otherwise".to_owned(),
            (Node::RandomBranch { weights }, _) => self.chance(weights, place),
            (Node::SwitchOnTag { tag, cases }, _) => {
                let tag =
                    self.wired("tag").or_else(|| tag.clone()).unwrap_or_else(|| "the event's tag".to_owned());
                match cases.get(place) {
                    Some(case) => format!("if {tag} is {case}"),
                    None => format!("if {tag} is none of {}", cases.join(", ")),
                }
            }
            (Node::Repeat { times }, "each") => format!("{} times over", self.number("times", times)),
            (Node::ForEach { .. }, "each") => "for each actor".to_owned(),
            (Node::RepeatEvery { .. }, "each") if !is_alone => "each time".to_owned(),
            (Node::RepeatEvery { .. }, "done") => "after the last time".to_owned(),
            (Node::Commit | Node::CommitCost | Node::CommitCooldown, "failed") => {
                "if it cannot pay".to_owned()
            }
            (Node::ActivateAbility { .. }, "activated") => "if that starts".to_owned(),
            (Node::ActivateAbility { .. }, _) => "if that does not start".to_owned(),
            (Node::PlayMontage { .. }, "completed") if !is_alone => "at its end".to_owned(),
            (Node::PlayMontage { .. }, "blend_out") if !is_alone => "as it blends out".to_owned(),
            (Node::PlayMontage { .. }, "notify") if !is_alone => "at each notify".to_owned(),
            (Node::PlayMontage { .. }, how @ ("interrupted" | "cancelled")) => format!("if that is {how}"),
            (Node::WaitTargetData { .. } | Node::WaitConfirm, "cancelled") => {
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
            _ if repeats(node) => "each time".to_owned(),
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

    /// What is told only of a node that a decision leads to, since the decision would otherwise go untold.
    pub fn bookkeeping(&self, node: &Node) -> Option<String> {
        Some(match node {
            Node::SetVariable { name, value } => {
                format!("sets {name} to {}", self.number("value", value))
            }
            Node::SetCaller { tag, value } => {
                format!("sets {} to {}", self.tag("tag", tag), self.number("value", value))
            }
            Node::PlayCue { cue, .. } | Node::AddCue { cue, .. } => format!("shows {}", self.tag("cue", cue)),
            Node::RemoveCue { cue, .. } => format!("stops showing {}", self.tag("cue", cue)),
            Node::Commit | Node::CommitCost => "pays".to_owned(),
            Node::CommitCooldown => "starts its cooldown".to_owned(),
            _ => return None,
        })
    }

    /// What a player would notice of a node. Bookkeeping gives nothing.
    pub fn action(&self, node: &Node) -> Option<String> {
        let while_it_runs = |until_ended: &bool| if *until_ended { " while it runs" } else { "" };
        let effects = |effect: &Option<String>, tags, unset| match self.wired("handle") {
            Some(handle) => format!("the effect {handle}"),
            None => chosen(effect.as_deref(), "effects", tags, unset),
        };
        let abilities =
            |ability: &Option<String>, tags, unset| chosen(ability.as_deref(), "abilities", tags, unset);
        let given = carried(node).into_iter().flat_map(|(_, caller)| caller.iter());
        let given: Vec<String> = given
            .map(|(tag, given)| {
                format!("{tag} = {}", given.as_number().map_or_else(|| given.to_string(), number))
            })
            .collect();
        let given =
            if given.is_empty() { String::new() } else { format!(" (with {})", listed(&given, "and")) };
        Some(match node {
            Node::ApplyEffect { effect, to, until_ended, .. } => {
                format!("applies {effect}{given} to {}{}", self.whom(to), while_it_runs(until_ended))
            }
            Node::MakeSpec { effect, .. } => format!("readies {effect}{given}"),
            Node::ApplySpec { to, until_ended } => {
                format!("applies it to {}{}", self.whom(to), while_it_runs(until_ended))
            }
            Node::RemoveEffect { effect, tags, from, own, .. } => {
                let own = if *own { " applied by the caster" } else { "" };
                format!("removes {}{own} from {}", effects(effect, tags, "effects"), self.whom(from))
            }
            Node::AddTag { tag, to, until_ended } => {
                format!("gives {} {}{}", self.whom(to), self.tag("tag", tag), while_it_runs(until_ended))
            }
            Node::RemoveTag { tag, from } => {
                format!("takes {} from {}", self.tag("tag", tag), self.whom(from))
            }
            Node::SendEvent { event, .. } => format!("sends {}", self.tag("event", event)),
            Node::ActivateAbility { ability, tags, .. } => {
                format!("starts {}", abilities(ability, tags, "another ability"))
            }
            Node::CancelAbility { ability, tags, .. } => {
                format!("cancels {}", abilities(ability, tags, "other abilities"))
            }
            Node::ChangeCooldown { ability, tags, which, of, change, amount } => {
                let whose = cooldowns(ability.as_deref(), tags, *which) + &self.on(of);
                let unit = self.units.of_cooldowns(ability.as_deref(), tags, *which);
                cooldown_change(&whose, *change, &self.number("amount", amount), unit)
            }
            Node::JumpToSection { section, queued, .. } => {
                format!("{} the section {section}", if *queued { "queues" } else { "jumps to" })
            }
            Node::Call { graph, .. } => format!("runs {graph}"),
            Node::HostTask { task, .. } => format!("waits for the game's {task}"),
            Node::PlayMontage { montage, .. } => format!("plays {montage}"),
            Node::WaitDelay { seconds } => format!("waits {} s", self.number("seconds", seconds)),
            Node::WaitTargetData { side: Side::Anyone, filter, most, .. } if filter.is_empty() => {
                format!("finds targets{}", self.picked(filter, most))
            }
            Node::WaitTargetData { side, filter, most, .. } => {
                format!("finds {}{}", anyone(*side), self.picked(filter, most))
            }
            Node::FilterTargets { side, filter, most, .. } => {
                format!("keeps {}{}", anyone(*side), self.picked(filter, most))
            }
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
                    Comparison::Above => "above",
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
            Node::WaitConfirm => "waits for the player to confirm".to_owned(),
            Node::RepeatEvery { seconds, times, .. } => {
                let times = self.optional_number("times", times).map(|times| format!(" {times} times,"));
                format!("repeats{} every {} s", times.unwrap_or_default(), self.number("seconds", seconds))
            }
            Node::Do { steps, to } => Some(Telling::of_graph(self.units, self.whom(to)).steps(steps))
                .filter(|deeds| !deeds.is_empty())?,
            Node::WaitUntil { condition } => format!("waits until {}", value(condition)),
            Node::LaunchProjectile { count, homing, side, filter, on_end, .. } => {
                let count = self.number("count", count);
                format!(
                    "launches {}{given}{}",
                    projectiles(&count, *homing),
                    flight(&count, *side, filter, on_end)
                )
            }
            Node::Branch { .. }
            | Node::Sequence { .. }
            | Node::Repeat { .. }
            | Node::ForEach { .. }
            | Node::RandomBranch { .. }
            | Node::SwitchOnTag { .. }
            | Node::SetVariable { .. }
            | Node::Return { .. }
            | Node::End
            | Node::Cancel
            | Node::GetVariable { .. }
            | Node::Formula { .. }
            | Node::GetActors { .. }
            | Node::Commit
            | Node::CommitCost
            | Node::CommitCooldown
            | Node::SetCaller { .. }
            | Node::PlayCue { .. }
            | Node::AddCue { .. }
            | Node::RemoveCue { .. } => return None,
        })
    }
}

//! What `--json` prints. Scripts depend on these keys, so keys may be added but never changed.

use gasworks_runtime::net::PredictionKey;
use gasworks_runtime::scenario::{Outcome, Verdict};
use gasworks_runtime::{
    AbilityId, ActorId, Denial, Event, EventKind, Micros, NodeId, PinValue, Refusal, Targets,
};
use gasworks_schemas::check::Checked;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::log::{describe, describe_outcome};
use super::trace::Trace;

#[derive(Serialize)]
pub struct Problems<'a> {
    errors: usize,
    warnings: usize,
    #[serde(serialize_with = "each_problem")]
    problems: &'a Checked,
}

pub fn problems(checked: &Checked) -> Problems<'_> {
    let (all, errors) = (checked.diagnostics().count(), checked.errors().count());
    Problems { errors, warnings: all - errors, problems: checked }
}

fn each_problem<S: Serializer>(checked: &&Checked, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(checked.diagnostics().map(|problem| {
        json!({
            "severity": problem.severity().to_string(),
            "file": problem.file(),
            "line": problem.line(),
            "column": problem.column(),
            "message": problem.message(),
            "hint": problem.hint(),
        })
    }))
}

#[derive(Serialize)]
pub struct Run<'a> {
    scenario: &'a str,
    duration: f64,
    passed: bool,
    /// The time at which too much work cut it short.
    stopped: Option<f64>,
    r#final: Map<String, Value>,
    #[serde(serialize_with = "expectations")]
    expectations: &'a Trace,
    #[serde(serialize_with = "events")]
    events: &'a Trace,
    /// Only for a scenario with a network.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    clients: Vec<Client<'a>>,
}

#[derive(Serialize)]
struct Client<'a> {
    name: Option<&'a str>,
    bytes_down: usize,
    bytes_up: usize,
    #[serde(serialize_with = "events")]
    events: &'a Trace,
}

fn client(trace: &Trace) -> Client<'_> {
    let bytes = |is_upward| {
        trace.traffic.iter().filter(|sent| sent.is_upward == is_upward).map(|sent| sent.bytes).sum()
    };
    Client { name: trace.client.as_deref(), bytes_down: bytes(false), bytes_up: bytes(true), events: trace }
}

/// One at a time: a million of them as values would take gigabytes.
fn events<S: Serializer>(trace: &&Trace, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(trace.events.iter().map(|each| event(trace, each)))
}

fn expectations<S: Serializer>(trace: &&Trace, to: S) -> Result<S::Ok, S::Error> {
    let checks = trace.outcomes.iter().filter(|outcome| outcome.verdict != Verdict::Done);
    to.collect_seq(checks.map(|outcome| expectation(trace, outcome)))
}

pub fn run(trace: &Trace) -> Run<'_> {
    let playback = trace.playback_at(trace.end());
    let world = playback.world();
    let values = |actor: ActorId| -> Map<String, Value> {
        let attributes = world.attributes(actor).into_iter().flatten();
        attributes
            .map(|attribute| {
                (trace.library.name(attribute).to_owned(), json!(world.current(actor, attribute).ok()))
            })
            .collect()
    };
    Run {
        scenario: trace.file.name(),
        duration: trace.duration.seconds(),
        passed: trace.passed(),
        stopped: trace.stopped.map(|stopped| stopped.at.seconds()),
        r#final: trace.actors.iter().map(|(name, actor)| (name.clone(), values(*actor).into())).collect(),
        expectations: trace,
        events: trace,
        clients: trace.clients.iter().map(client).collect(),
    }
}

fn expectation(trace: &Trace, outcome: &Outcome) -> Value {
    let numbers = if let Verdict::Checked { expected, actual, .. } = outcome.verdict {
        Some((expected, actual))
    } else {
        None
    };
    json!({
        "time": outcome.at.seconds(),
        "step": Some(outcome.step).filter(|step| *step != Outcome::NO_STEP),
        "passed": !outcome.is_failure(),
        "expected": numbers.map(|(expected, _)| expected),
        "actual": numbers.map(|(_, actual)| actual),
        "text": describe_outcome(outcome, trace.step(outcome.step)),
    })
}

/// What is on a stepped or a stopped clock has none.
fn date(time: Option<Micros>) -> Option<f64> {
    time.filter(|time| *time != Micros::NEVER).map(Micros::seconds)
}

fn event(trace: &Trace, event: &Event) -> Value {
    let (library, who) = (&trace.library, |actor: &ActorId| trace.actor_name(*actor));
    let (kind, details) = match &event.kind {
        EventKind::Spawned => ("spawned", json!({})),
        EventKind::Despawned => ("despawned", json!({})),
        EventKind::AttributeChanged { attribute, base, current, .. } => (
            "attribute_changed",
            json!({"attribute": library.name(*attribute), "base": base, "current": current}),
        ),
        EventKind::Executed { attribute, effect, source, amount, asked, reactions, magnitude, .. } => {
            let reactions: Vec<Value> = reactions
                .iter()
                .map(|(by, left)| json!({"effect": library.name(*by), "amount": left}))
                .collect();
            let mut details = json!({"attribute": library.name(*attribute), "effect": library.name(*effect), "source": who(source), "amount": amount, "asked": asked, "reactions": reactions, "magnitude": magnitude});
            if let Some(ability) = super::tuning::paid_for(trace, event) {
                details["cost_of"] = library.name(ability).into();
            }
            ("executed", details)
        }
        EventKind::TagChanged { tag, count, .. } => {
            ("tag_changed", json!({"tag": library.name(*tag), "count": count}))
        }
        EventKind::Applied { effect, source, level, stacks, ends, .. } => (
            "applied",
            json!({"effect": library.name(*effect), "source": who(source), "level": level, "stacks": stacks, "ends": date(*ends)}),
        ),
        EventKind::Refused { effect, source, reason, .. } => {
            let by = match reason {
                Refusal::Immune(by) | Refusal::Resisted(by) => Some(library.name(*by)),
                _ => None,
            };
            ("refused", json!({"effect": library.name(*effect), "source": who(source), "by": by}))
        }
        EventKind::VarSet { effect, handle, name, value, .. } => (
            "var_set",
            json!({"effect": library.name(*effect), "copy": handle.to_bits()[1], "name": &**name, "value": value}),
        ),
        EventKind::Reacted { effect, handle, other, amount, .. } => (
            "reacted",
            json!({"effect": library.name(*effect), "copy": handle.to_bits()[1], "other": other.as_ref().map(who), "amount": amount}),
        ),
        EventKind::Overflowed { effect, .. } => ("overflowed", json!({"effect": library.name(*effect)})),
        EventKind::Ticked { effect, stacks, .. } => {
            ("ticked", json!({"effect": library.name(*effect), "stacks": stacks}))
        }
        EventKind::Altered { effect, stacks, .. } => {
            ("altered", json!({"effect": library.name(*effect), "stacks": stacks}))
        }
        EventKind::Inhibited { effect, .. } => ("inhibited", json!({"effect": library.name(*effect)})),
        EventKind::Resumed { effect, .. } => ("resumed", json!({"effect": library.name(*effect)})),
        EventKind::Removed { effect, expired, .. } => {
            ("removed", json!({"effect": library.name(*effect), "expired": expired}))
        }
        EventKind::Cue { tag, phase, .. } => {
            ("cue", json!({"tag": library.name(*tag), "phase": format!("{phase:?}")}))
        }
        EventKind::Sent { tag, source, magnitude, .. } => {
            ("sent", json!({"tag": library.name(*tag), "source": who(source), "magnitude": magnitude}))
        }
        EventKind::Custom { name, .. } => ("custom", json!({"name": &**name})),
        EventKind::RateChanged { clock, rate, .. } => {
            ("rate_changed", json!({"clock": library.name(*clock), "rate": rate}))
        }
        EventKind::Advanced { clock, by, to, .. } => {
            ("advanced", json!({"clock": library.name(*clock), "by": by, "to": to}))
        }
        EventKind::Warning(_) => ("warning", json!({})),
        other => of_abilities(trace, other),
    };
    let mut object = json!({
        "id": event.id.get(),
        "cause": event.cause.map(|cause| cause.get()),
        "time": event.at.seconds(),
        "actor": who(&event.actor),
        "kind": kind,
        "text": describe(trace, event),
    });
    if let (Some(object), Value::Object(details)) = (object.as_object_mut(), details) {
        object.extend(details);
    }
    object
}

/// An activation, a task and a projectile each have a number, which is unique on their actor.
fn of_abilities(trace: &Trace, kind: &EventKind) -> (&'static str, Value) {
    let library = &trace.library;
    let who = |actor: &Option<ActorId>| actor.map(|actor| trace.actor_name(actor));
    let of_node = |node: &NodeId, [_, activation]: [u64; 2], mut details: Value| {
        let written = library.node(*node);
        details["ability"] = library.name(node.ability()).into();
        details["activation"] = activation.into();
        details["node"] = written.map(|node| node.name()).into();
        details["graph"] = written.and_then(|node| node.sub_graph()).into();
        details
    };
    match kind {
        EventKind::AvatarSwapped { avatar, .. } => ("avatar_swapped", json!({"avatar": avatar})),
        EventKind::Granted { ability, item, level, .. } => {
            ("granted", json!({"ability": library.name(*ability), "item": who(item), "level": level}))
        }
        EventKind::LevelChanged { ability, item, level, .. } => {
            ("level_changed", json!({"ability": library.name(*ability), "item": who(item), "level": level}))
        }
        EventKind::Revoked { ability, .. } => ("revoked", json!({"ability": library.name(*ability)})),
        EventKind::Activated { ability, handle, item, level, targets, .. } => (
            "activated",
            json!({"ability": library.name(*ability), "activation": handle.to_bits()[1], "item": who(item), "level": level, "targets": aim(trace, targets)}),
        ),
        EventKind::Denied { ability, item, reason, at_commit, .. } => (
            "denied",
            json!({"ability": library.name(*ability), "item": who(item), "reason": denial(reason), "at_commit": at_commit}),
        ),
        EventKind::Buffered { ability, item, until, .. } => (
            "buffered",
            json!({"ability": library.name(*ability), "item": who(item), "until": until.seconds()}),
        ),
        EventKind::Committed { ability, handle, cost, cooldown, .. } => (
            "committed",
            json!({"ability": library.name(*ability), "activation": handle.to_bits()[1], "cost": cost, "cooldown": cooldown}),
        ),
        EventKind::Ended { ability, handle, cancelled, .. } => (
            "ended",
            json!({"ability": library.name(*ability), "activation": handle.to_bits()[1], "cancelled": cancelled}),
        ),
        EventKind::CooldownChanged { ability, item, charges, next, .. } => (
            "cooldown_changed",
            json!({"ability": library.name(*ability), "item": who(item), "charges": charges, "next": date(*next), "recharging": next.is_some()}),
        ),
        EventKind::MontageStarted { montage, rate, .. } => {
            ("montage_started", json!({"montage": library.name(*montage), "rate": rate}))
        }
        EventKind::MontageSection { montage, section, .. } => {
            ("montage_section", json!({"montage": library.name(*montage), "section": &**section}))
        }
        EventKind::MontageRate { montage, rate, .. } => {
            ("montage_rate", json!({"montage": library.name(*montage), "rate": rate}))
        }
        EventKind::MontageBlendingOut { montage, .. } => {
            ("montage_blending_out", json!({"montage": library.name(*montage)}))
        }
        EventKind::MontageEnded { montage, end, .. } => {
            ("montage_ended", json!({"montage": library.name(*montage), "end": format!("{end:?}")}))
        }
        EventKind::Launched { projectile, ability, .. } => {
            ("launched", json!({"ability": library.name(*ability), "projectile": projectile.to_bits()[1]}))
        }
        EventKind::Struck { projectile, target, .. } => {
            ("struck", json!({"projectile": projectile.to_bits()[1], "target": trace.actor_name(*target)}))
        }
        EventKind::ProjectileEnded { projectile, .. } => {
            ("projectile_ended", json!({"projectile": projectile.to_bits()[1]}))
        }
        EventKind::CuePlayed { cue, phase, parameters, .. } => (
            "cue_played",
            json!({"cue": library.name(*cue), "tag": library.name(parameters.sent), "phase": format!("{phase:?}"), "magnitude": parameters.magnitude}),
        ),
        EventKind::CueDestroyed { cue, .. } => ("cue_destroyed", json!({"cue": library.name(*cue)})),
        EventKind::NodeRan { handle, node, .. } => ("node_ran", of_node(node, handle.to_bits(), json!({}))),
        EventKind::PinSet { handle, node, pin, is_output, value, .. } => {
            let details = json!({"pin": &**pin, "is_output": is_output, "value": pin_value(trace, value)});
            ("pin_set", of_node(node, handle.to_bits(), details))
        }
        EventKind::TaskStarted { handle, task, node, .. } => {
            ("task_started", of_node(node, handle.to_bits(), json!({"task": task.to_bits()[1]})))
        }
        EventKind::TaskEnded { task, .. } => ("task_ended", json!({"task": task.to_bits()[1]})),
        EventKind::Teleported { effect, to: [x, y, _], .. } => {
            ("teleported", json!({"effect": library.name(*effect), "to": [x, y]}))
        }
        EventKind::MotionBlocked { effect, handle, .. } => {
            ("motion_blocked", json!({"effect": library.name(*effect), "copy": handle.to_bits()[1]}))
        }
        EventKind::LinkChanged { name, other, number, .. } => (
            "link_changed",
            json!({"link": library.name(*name), "other": trace.actor_name(*other), "number": number}),
        ),
        other => of_predictions(trace, other),
    }
}

fn of_predictions(trace: &Trace, kind: &EventKind) -> (&'static str, Value) {
    let library = &trace.library;
    let input = |key: &PredictionKey, ability: &Option<AbilityId>| json!({"key": key.get(), "ability": ability.map(|ability| library.name(ability))});
    match kind {
        EventKind::Predicted { key, ability, .. } => ("predicted", input(key, &Some(*ability))),
        EventKind::Confirmed { key, ability, .. } => ("confirmed", input(key, ability)),
        EventKind::Rejected { key, ability, .. } => ("rejected", input(key, ability)),
        EventKind::Corrected { .. } => ("corrected", json!({})),
        EventKind::CueTakenBack { tag, .. } => ("cue_taken_back", json!({"tag": library.name(*tag)})),
        _ => ("other", json!({})),
    }
}

fn denial(reason: &Denial) -> &'static str {
    match reason {
        Denial::NotGranted => "not_granted",
        Denial::Role => "role",
        Denial::AlreadyActive => "already_active",
        Denial::Cooldown { .. } => "cooldown",
        Denial::Cost { .. } => "cost",
        Denial::BlockedByAbility(_) | Denial::BlockedByEffect(_) => "blocked",
        Denial::Requires(_) => "requires",
        Denial::SourceRequires(_) => "source_requires",
        Denial::TargetRequires(_) => "target_requires",
        Denial::Range { .. } => "range",
        _ => "other",
    }
}

fn aim(trace: &Trace, targets: &Targets) -> Value {
    let actors: Vec<&str> = targets.actors().iter().map(|actor| trace.actor_name(*actor)).collect();
    json!({"actors": actors, "point": targets.point().map(|[x, y, _]| [x, y])})
}

/// A spec is its effect's name, and a handle the number of its effects.
fn pin_value(trace: &Trace, value: &PinValue) -> Value {
    match value {
        PinValue::Number(number) => json!(number),
        PinValue::Condition(holds) => json!(holds),
        PinValue::Actors(targets) => aim(trace, targets),
        PinValue::Tag(Some(tag)) => json!(trace.library.name(*tag)),
        PinValue::Spec(Some(spec)) => json!(trace.library.name(spec.effect())),
        PinValue::Handle(handles) => json!(handles.len()),
        _ => Value::Null,
    }
}

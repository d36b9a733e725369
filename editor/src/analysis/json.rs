//! What `--json` prints. Scripts depend on these keys, so keys may be added but never changed.

use gasworks_runtime::scenario::{Outcome, Verdict};
use gasworks_runtime::{ActorId, Event, EventKind, Micros};
use gasworks_schemas::check::Checked;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::log::{describe, describe_outcome};
use super::trace::Trace;

pub fn problems(checked: &Checked) -> Value {
    let problems = checked.diagnostics().map(|problem| {
        json!({
            "severity": problem.severity().to_string(),
            "file": problem.file(),
            "line": problem.line(),
            "column": problem.column(),
            "message": problem.message(),
            "hint": problem.hint(),
        })
    });
    let (all, errors) = (checked.diagnostics().count(), checked.errors().count());
    json!({"errors": errors, "warnings": all - errors, "problems": problems.collect::<Vec<Value>>()})
}

#[derive(Serialize)]
pub struct Run<'a> {
    scenario: &'a str,
    duration: f64,
    passed: bool,
    /// The time at which too much work cut it short.
    stopped: Option<f64>,
    r#final: Map<String, Value>,
    expectations: Vec<Value>,
    #[serde(serialize_with = "events")]
    events: &'a Trace,
}

/// One at a time: a million of them as values would take gigabytes.
fn events<S: Serializer>(trace: &&Trace, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(trace.events.iter().map(|each| event(trace, each)))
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
    let checks = trace.outcomes.iter().filter(|outcome| outcome.verdict != Verdict::Done);
    Run {
        scenario: trace.file.name(),
        duration: trace.duration.seconds(),
        passed: trace.passed(),
        stopped: trace.stopped.map(|stopped| stopped.at.seconds()),
        r#final: trace.actors.iter().map(|(name, actor)| (name.clone(), values(*actor).into())).collect(),
        expectations: checks.map(|outcome| expectation(trace, outcome)).collect(),
        events: trace,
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
        "step": outcome.step,
        "passed": !outcome.is_failure(),
        "expected": numbers.map(|(expected, _)| expected),
        "actual": numbers.map(|(_, actual)| actual),
        "text": describe_outcome(outcome, trace.step(outcome.step)),
    })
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
        EventKind::Executed { attribute, effect, source, amount, .. } => (
            "executed",
            json!({"attribute": library.name(*attribute), "effect": library.name(*effect), "source": who(source), "amount": amount}),
        ),
        EventKind::TagChanged { tag, count, .. } => {
            ("tag_changed", json!({"tag": library.name(*tag), "count": count}))
        }
        EventKind::Applied { effect, source, level, stacks, ends, .. } => (
            "applied",
            json!({"effect": library.name(*effect), "source": who(source), "level": level, "stacks": stacks, "ends": ends.map(Micros::seconds)}),
        ),
        EventKind::Refused { effect, source, .. } => {
            ("refused", json!({"effect": library.name(*effect), "source": who(source)}))
        }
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
        EventKind::Warning(_) => ("warning", json!({})),
        _ => ("other", json!({})),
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

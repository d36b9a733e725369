//! A trace in words.

mod abilities;
mod network;
mod reactions;
mod steps;

use gasworks_runtime::scenario::{Outcome, Verdict};
use gasworks_runtime::{
    ClockId, Context, ContextFieldId, CuePhase, EffectId, Event, EventKind, Library, Micros, Refusal,
};

pub use abilities::{aim_words, commit_words, denial_words};
pub use steps::{describe_action, describe_outcome};

use super::trace::Trace;
use crate::describe::units::Unit;
use crate::describe::words::{number, signed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    Attribute,
    Effect,
    Tag,
    Ability,
    /// An ability that did not start, or could not commit.
    Denial,
    Montage,
    /// What a graph's nodes and pins do, which only [`lines_with_nodes`] tells.
    Node,
    /// Cues, gameplay events and custom steps: what only the game acts on.
    Signal,
    /// A client's prediction, and its confirmation.
    Network,
    /// A rejection or a correction.
    Misprediction,
    Passed,
    Trouble,
}

/// A line of the log. Its words are made when it is shown, since most lines never are.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub at: Micros,
    pub topic: Topic,
    source: Source,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    Event(usize),
    /// A client, and one of its events.
    Client(usize, usize),
    Outcome(usize),
}

impl Line {
    pub fn actor<'a>(&self, trace: &'a Trace) -> &'a str {
        match self.source {
            Source::Event(index) => trace.actor_name(trace.events[index].actor),
            Source::Client(client, index) => trace.actor_name(trace.clients[client].events[index].actor),
            Source::Outcome(_) => "",
        }
    }

    pub fn event<'a>(&self, trace: &'a Trace) -> Option<&'a Event> {
        match self.source {
            Source::Event(index) => trace.events.get(index),
            Source::Client(..) | Source::Outcome(_) => None,
        }
    }

    pub fn text(&self, trace: &Trace) -> String {
        match self.source {
            Source::Event(index) => describe(trace, &trace.events[index]),
            Source::Client(client, index) => {
                let seen = &trace.clients[client];
                format!(
                    "on {}: {}",
                    seen.client.as_deref().unwrap_or_default(),
                    describe(seen, &seen.events[index])
                )
            }
            Source::Outcome(index) => {
                describe_outcome(&trace.outcomes[index], trace.step(trace.outcomes[index].step))
            }
        }
    }
}

/// In order of time; at one instant, expectations come after the events.
pub fn lines(trace: &Trace) -> Vec<Line> {
    let mut lines = lines_with_nodes(trace);
    lines.retain(|line| line.topic != Topic::Node);
    lines
}

pub fn lines_with_nodes(trace: &Trace) -> Vec<Line> {
    let told = reactions::worth_a_line(trace);
    let events = (trace.events.iter().enumerate())
        .filter(|(_, event)| !matches!(event.kind, EventKind::Reacted { .. }) || told.contains(&event.id));
    let events = events.filter_map(|(index, event)| {
        Some(Line { at: event.at, topic: topic(trace, event)?, source: Source::Event(index) })
    });
    // A fault has the line of its event.
    let is_check = |outcome: &Outcome| outcome.verdict != Verdict::Done && outcome.step != Outcome::NO_STEP;
    let checks =
        trace.outcomes.iter().enumerate().filter(|(_, outcome)| is_check(outcome)).map(|(index, outcome)| {
            Line {
                at: outcome.at,
                topic: if outcome.is_failure() { Topic::Trouble } else { Topic::Passed },
                source: Source::Outcome(index),
            }
        });
    let predictions = trace.clients.iter().enumerate().flat_map(|(client, seen)| {
        seen.events.iter().enumerate().filter_map(move |(index, event)| {
            Some(Line { at: event.at, topic: network::topic(event)?, source: Source::Client(client, index) })
        })
    });
    let mut lines: Vec<Line> = events.chain(predictions).chain(checks).collect();
    lines.sort_by_key(|line| line.at);
    lines
}

/// `None` for an event that another line already tells of.
pub fn topic(trace: &Trace, event: &Event) -> Option<Topic> {
    match &event.kind {
        // The scenario's own actors are there from the start.
        EventKind::Spawned => event.cause.map(|_| Topic::Effect),
        EventKind::Cue { phase: CuePhase::WhileActive, .. }
        | EventKind::CueTakenBack { phase: CuePhase::WhileActive, .. }
        | EventKind::Refused { reason: Refusal::Overflow, .. } => None,
        EventKind::AttributeChanged { attribute, .. } => {
            (!trace.is_starting_value(event) && !trace.is_meta(*attribute)).then_some(Topic::Attribute)
        }
        EventKind::Executed { attribute, amount, magnitude, reactions, .. } => {
            let came_to_nothing = *amount == 0.0 && (*magnitude != 0.0 || !reactions.is_empty());
            (trace.is_meta(*attribute) || came_to_nothing).then_some(Topic::Attribute)
        }
        EventKind::VarSet { .. } => {
            (!reactions::is_told_with_application(trace, event)).then_some(Topic::Effect)
        }
        EventKind::TagChanged { .. } => Some(Topic::Tag),
        EventKind::Cue { .. } | EventKind::Sent { .. } | EventKind::Custom { .. } => Some(Topic::Signal),
        // Only a cue that stands in for another tag says more than the tag's own line.
        EventKind::CuePlayed { phase, parameters, .. } => (*phase != CuePhase::WhileActive
            && parameters.sent != parameters.matched)
            .then_some(Topic::Signal),
        EventKind::CueDestroyed { .. } => Some(Topic::Signal),
        EventKind::Granted { .. } => {
            let cause = event.cause.and_then(|cause| trace.event(cause));
            cause.is_none_or(|cause| cause.kind != EventKind::Spawned).then_some(Topic::Ability)
        }
        EventKind::Revoked { .. }
        | EventKind::LevelChanged { .. }
        | EventKind::AvatarSwapped { .. }
        | EventKind::Activated { .. }
        | EventKind::Buffered { .. }
        | EventKind::Committed { .. }
        | EventKind::Ended { .. }
        | EventKind::CooldownChanged { .. }
        | EventKind::Launched { .. }
        | EventKind::Struck { .. }
        | EventKind::ProjectileEnded { .. } => Some(Topic::Ability),
        EventKind::Denied { .. } => Some(Topic::Denial),
        EventKind::MontageSection { section, .. } => (!section.is_empty()).then_some(Topic::Montage),
        EventKind::MontageStarted { .. }
        | EventKind::MontageRate { .. }
        | EventKind::MontageBlendingOut { .. }
        | EventKind::MontageEnded { .. } => Some(Topic::Montage),
        EventKind::NodeRan { .. }
        | EventKind::PinSet { .. }
        | EventKind::TaskStarted { .. }
        | EventKind::TaskEnded { .. } => Some(Topic::Node),
        EventKind::Warning(_) => Some(Topic::Trouble),
        _ => network::topic(event).or(Some(Topic::Effect)),
    }
}

pub fn describe(trace: &Trace, event: &Event) -> String {
    let library = &trace.library;
    let from = |source| {
        if source == event.actor { String::new() } else { format!(" from {}", trace.actor_name(source)) }
    };
    let times = |stacks: u32| if stacks > 1 { format!(" ×{stacks}") } else { String::new() };
    let until = |effect: &EffectId, ends: Option<Micros>, left: Option<Micros>| match (
        own_time(library, library.effect_clock(*effect), event.at, ends, left),
        ends,
    ) {
        (Some(left), _) => format!(", for {left}"),
        (None, Some(ends)) if ends != Micros::NEVER => format!(", until {} s", number(ends.seconds())),
        (None, _) => String::new(),
    };
    match &event.kind {
        EventKind::Spawned => "spawns".to_owned(),
        EventKind::Despawned => "is despawned".to_owned(),
        EventKind::RateChanged { clock, rate: 0.0, .. } => {
            format!("its clock {} stands still", library.name(*clock))
        }
        EventKind::RateChanged { clock, rate, .. } => {
            format!("its clock {} runs at rate {}", library.name(*clock), number(*rate))
        }
        EventKind::Advanced { clock: ClockId::TURN, by: 1.0, to, .. } => {
            format!("ends its turn {}", number(*to))
        }
        EventKind::Advanced { clock, by, to, .. } => {
            format!("its clock {} advances by {}, to {}", library.name(*clock), number(*by), number(*to))
        }
        EventKind::Teleported { effect, to: [x, y, _], .. } => {
            format!("{} teleports it to ({}, {})", library.name(*effect), number(*x), number(*y))
        }
        EventKind::MotionBlocked { effect, .. } => format!("{} is stopped by a wall", library.name(*effect)),
        EventKind::LinkChanged { name, other, number: now, .. } => {
            let (other, link) = (trace.actor_name(*other), library.name(*name));
            match now {
                None => format!("{other} leaves its link {link}"),
                Some(0.0) => format!("{other} is in its link {link}"),
                Some(now) => format!("{other} is in its link {link} with {}", number(*now)),
            }
        }
        EventKind::AttributeChanged { attribute, old_base, base, old_current, current, .. } => {
            let change = format!(
                "{} {} → {} ({})",
                library.name(*attribute),
                number(*old_current),
                number(*current),
                signed(current - old_current)
            );
            let behind = reactions::behind_change(trace, event).unwrap_or_default();
            if base == current || base == old_base {
                change + &behind
            } else {
                format!("{change}, base {} → {}{behind}", number(*old_base), number(*base))
            }
        }
        EventKind::Executed { attribute, effect, amount, magnitude, context, .. } => {
            let (trail, is_meta) = (reactions::trail(library, event), trace.is_meta(*attribute));
            let (change, behind) = match trail {
                _ if *amount == 0.0 && !is_meta => ("is unchanged".to_owned(), trail),
                Some(trail) if amount == magnitude => (trail, None),
                _ => (number(*amount), trail),
            };
            let behind = behind.map(|trail| format!(": {trail}")).unwrap_or_default();
            format!(
                "{} {change} by {}{behind}{}",
                library.name(*attribute),
                library.name(*effect),
                context_words(trace, context)
            )
        }
        EventKind::TagChanged { tag, count: 0, .. } => format!("loses {}", library.name(*tag)),
        EventKind::TagChanged { tag, count, .. } => format!("holds {}{}", library.name(*tag), times(*count)),
        EventKind::Applied { effect, source, level, stacks, joined, ends, left, .. } => {
            let level = if *level == 1.0 { String::new() } else { format!(" at level {}", number(*level)) };
            let verb = if *joined { "stacks" } else { "lands" };
            format!(
                "{} {verb}{}{}{level}{}{}",
                library.name(*effect),
                times(*stacks),
                from(*source),
                until(effect, *ends, *left),
                reactions::first_vars(trace, event)
            )
        }
        EventKind::Refused { effect, reason: Refusal::Immune(guard), .. } => {
            format!("{} is refused: {} gives immunity", library.name(*effect), library.name(*guard))
        }
        EventKind::Refused { effect, reason: Refusal::Resisted(by), .. } => {
            let how = if reactions::can_refuse(library, *by) { "turns it away" } else { "leaves it no time" };
            format!("{} is refused: {} {how}", library.name(*effect), library.name(*by))
        }
        EventKind::Refused { effect, reason, .. } => {
            format!("{} is refused: {reason}", library.name(*effect))
        }
        EventKind::Overflowed { effect, .. } => format!("{} overflows", library.name(*effect)),
        EventKind::Ticked { effect, stacks, .. } => {
            format!("{} ticks{}", library.name(*effect), times(*stacks))
        }
        EventKind::Altered { effect, stacks, ends, left, .. } => {
            format!("{} is now ×{stacks}{}", library.name(*effect), until(effect, *ends, *left))
        }
        EventKind::VarSet { effect, name, value, .. } => {
            format!("{} now has {name} = {}", library.name(*effect), number(*value))
        }
        EventKind::Reacted { effect, other, amount, .. } => {
            let other = other.filter(|other| *other != event.actor);
            let to = other.map(|other| format!(" to {}", trace.actor_name(other))).unwrap_or_default();
            format!("{} reacts{to} (amount {})", library.name(*effect), number(*amount))
        }
        EventKind::Inhibited { effect, .. } => {
            let why =
                reactions::outranking_group(library, *effect).map(|group| format!(": outranked in {group}"));
            format!("{} is inhibited{}", library.name(*effect), why.unwrap_or_default())
        }
        EventKind::Resumed { effect, .. } => format!("{} resumes", library.name(*effect)),
        EventKind::Removed { effect, expired, .. } => {
            format!("{} {}", library.name(*effect), if *expired { "expires" } else { "is removed" })
        }
        EventKind::Cue { tag, phase, context, .. } => {
            format!(
                "cue {} {}{}",
                library.name(*tag),
                abilities::cue_verb(*phase),
                context_words(trace, context)
            )
        }
        EventKind::Sent { tag, source, magnitude, .. } => {
            format!("event {} ({}){}", library.name(*tag), number(*magnitude), from(*source))
        }
        EventKind::Custom { name, .. } => format!("the game would run its step {name}"),
        EventKind::Warning(warning) => warning.describe(library),
        other => abilities::describe(trace, event)
            .or_else(|| network::describe(library, event))
            .unwrap_or_else(|| format!("{other:?}")),
    }
}

/// What is `left` of a timer in its own unit. On any clock but the world's, `ends` is only a forecast.
fn own_time(
    library: &Library,
    clock: ClockId,
    at: Micros,
    ends: Option<Micros>,
    left: Option<Micros>,
) -> Option<String> {
    let is_told = |left: &Micros| clock == ClockId::WORLD && ends == Some(at + *left);
    left.filter(|left| !is_told(left)).map(|left| time_on(library, clock, left))
}

/// Such as `2 turns`, `3 turns (Round)` or `4 s (Body)`.
pub fn time_on(library: &Library, clock: ClockId, time: Micros) -> String {
    let time = Unit::of_clock(library, clock).after(&number(time.seconds()));
    if [ClockId::WORLD, ClockId::TURN].contains(&clock) {
        time
    } else {
        format!("{time} ({})", library.name(clock))
    }
}

fn context_words(trace: &Trace, context: &Context) -> String {
    let fields =
        trace.library.ids::<ContextFieldId>().map(|field| (trace.library.name(field), context.field(field)));
    let set = fields.filter(|(_, value)| *value != 0.0);
    set.map(
        |(name, value)| {
            if value == 1.0 { format!(", {name}") } else { format!(", {name} {}", number(value)) }
        },
    )
    .collect()
}

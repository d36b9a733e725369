//! Why something is as it is: its latest changes, each with the chain of causes back to the step that began it.

use gasworks_runtime::{
    AbilityId, ActorId, Denial, EffectId, Event, EventId, EventKind, Library, Micros, NodeId, Op, Working,
};
use gasworks_schemas::assets::{Asset, NameKind, Participant};
use gasworks_schemas::check::Checked;
use gasworks_schemas::path::FieldPath;

use super::log::{Topic, describe, describe_action, topic};
use super::trace::Trace;
use super::tuning::{self, Tuning};
use crate::describe::words::{capitalised, number};

/// One instant can hold thousands of changes, and a loop's chain thousands of nodes.
const MAX_CHANGES: usize = 12;
const MAX_LINKS: usize = 24;
/// How long before or after the server a client may show a cue.
const MAX_LAG: Micros = Micros::new(2_000_000);

/// A file, and perhaps a field in it.
pub type Place = (String, Option<FieldPath>);

/// What is asked about. It goes by names, so that the question outlasts an edit.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub actor: String,
    /// An attribute, an effect, a tag (also a cue's or an event's), an ability or a montage.
    pub kind: NameKind,
    pub name: String,
    pub focus: Focus,
}

/// Which of its subject's events a question is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Focus {
    Latest,
    /// An ability's latest that has to do with its cooldown and charges.
    Cooldown,
    /// Of several in one instant, those that follow from this event.
    Hit(EventId),
}

impl Question {
    pub fn new(actor: &str, kind: NameKind, name: &str) -> Self {
        Self { actor: actor.to_owned(), kind, name: name.to_owned(), focus: Focus::Latest }
    }

    pub fn about(trace: &Trace, event: &Event) -> Option<Self> {
        let (kind, name) = subject(&trace.library, event)?;
        Some(Self::new(trace.actor_name(event.actor), kind, name))
    }

    /// About the change that a played cue shows as a number, or else about the cue. Also gives when that was.
    /// `shown` may be a client's event, which stands for the server's that is nearest in time.
    pub fn about_number(trace: &Trace, shown: &Event) -> Option<(Self, Micros)> {
        let EventKind::CuePlayed { cue, parameters, .. } = &shown.kind else { return None };
        let plays_it = |event: &&Event| {
            event.actor == shown.actor
                && matches!(&event.kind, EventKind::CuePlayed { cue: own, parameters: its, .. }
                    if own == cue && its.magnitude == parameters.magnitude)
        };
        let distance = |event: &&Event| (event.at.get().abs_diff(shown.at.get()), event.id != shown.id);
        let near = trace.recent(shown.at + MAX_LAG, 2.0 * MAX_LAG.seconds());
        let Some(played) = near.filter(plays_it).min_by_key(distance) else {
            let tag = trace.library.name(parameters.sent);
            return Some((Self::new(trace.actor_name(shown.actor), NameKind::Tag, tag), shown.at));
        };
        let (event, hit) = change_behind(trace, played, parameters.magnitude)?;
        Some((Self { focus: Focus::Hit(hit), ..Self::about(trace, event)? }, played.at))
    }

    pub fn actor(&self, trace: &Trace) -> Option<ActorId> {
        trace.actors.iter().find(|(name, _)| *name == self.actor).map(|(_, actor)| *actor)
    }

    fn concerns(&self, trace: &Trace, actor: ActorId, event: &Event) -> bool {
        use EventKind::{CooldownChanged, Granted, LevelChanged};
        let is_of_cooldown =
            matches!(event.kind, CooldownChanged { .. } | Granted { .. } | LevelChanged { .. });
        event.actor == actor
            && (self.focus != Focus::Cooldown || is_of_cooldown)
            && subject(&trace.library, event) == Some((self.kind, &self.name))
    }

    /// When something last happened to it, up to a time.
    pub fn latest(&self, trace: &Trace, until: Micros) -> Option<Micros> {
        let actor = self.actor(trace)?;
        trace.until(until).iter().rfind(|event| self.concerns(trace, actor, event)).map(|event| event.at)
    }
}

/// The write of so much that shares a cause with a cue. Failing that, the first of the writes that it sums up, or else
/// the sending of the cue. Also gives the event from which all of that follows.
fn change_behind<'a>(trace: &'a Trace, played: &Event, number: f64) -> Option<(&'a Event, EventId)> {
    let sent = trace.event(played.cause?)?;
    let is_write =
        |event: &&Event| event.actor == played.actor && matches!(event.kind, EventKind::Executed { .. });
    let is_so_much = |event: &&Event| {
        matches!(event.kind, EventKind::Executed { asked, magnitude, amount, .. }
            if [asked, magnitude, amount].iter().any(|own| own.abs() == number.abs()))
    };
    let writes: Vec<&Event> = trace.recent(played.at, 0.0).filter(is_write).collect();
    for cause in sent.causes(&trace.events).take_while(|cause| cause.at == played.at) {
        let own =
            writes.iter().copied().filter(|write| write.id == cause.id || write.cause == Some(cause.id));
        // The latest come first, and a cue follows its write.
        let earlier = own.clone().filter(is_so_much).find(|write| write.id < sent.id);
        if let Some(write) = earlier.or_else(|| own.clone().rfind(is_so_much)) {
            return Some((write, write.id));
        }
    }
    match writes.iter().rfind(|write| write.cause == sent.cause).zip(sent.cause) {
        Some((write, cause)) => Some((write, cause)),
        None => Some((sent, sent.id)),
    }
}

fn subject<'a>(library: &'a Library, event: &Event) -> Option<(NameKind, &'a str)> {
    use EventKind::*;
    Some(match event.kind {
        AttributeChanged { attribute, .. } | Executed { attribute, .. } => {
            (NameKind::Attribute, library.name(attribute))
        }
        LinkChanged { name: tag, .. } | TagChanged { tag, .. } | Cue { tag, .. } | Sent { tag, .. } => {
            (NameKind::Tag, library.name(tag))
        }
        RateChanged { clock, .. } | Advanced { clock, .. } => (NameKind::Clock, library.name(clock)),
        MontageStarted { montage, .. } | MontageRate { montage, .. } | MontageEnded { montage, .. } => {
            (NameKind::Montage, library.name(montage))
        }
        _ => match effect_of(event) {
            Some((effect, _)) => (NameKind::Effect, library.name(effect)),
            None => (NameKind::Ability, library.name(ability_of(event)?.0)),
        },
    })
}

/// With the field that most has to do with the event.
fn effect_of(event: &Event) -> Option<(EffectId, Option<&'static str>)> {
    use EventKind::*;
    Some(match event.kind {
        Ticked { effect, .. } => (effect, Some("period")),
        Removed { effect, expired, .. } => (effect, expired.then_some("duration")),
        Teleported { effect, .. } | MotionBlocked { effect, .. } => (effect, Some("motion")),
        Overflowed { effect, .. } => (effect, Some("stacking")),
        Reacted { effect, .. } => (effect, Some("reactions")),
        VarSet { effect, .. } => (effect, Some("vars")),
        Inhibited { effect, .. } | Resumed { effect, .. } => (effect, Some("ongoing")),
        Applied { effect, .. } | Refused { effect, .. } | Altered { effect, .. } => (effect, None),
        _ => return None,
    })
}

fn ability_of(event: &Event) -> Option<(AbilityId, Option<&'static str>)> {
    use EventKind::*;
    Some(match event.kind {
        Launched { ability: AbilityId::NONE, .. } => return None,
        Denied { ability, reason: Denial::Range { .. }, .. } => (ability, Some("range")),
        Committed { ability, .. } => (ability, Some("cost")),
        CooldownChanged { ability, .. } => (ability, Some("cooldown")),
        Buffered { ability, .. } => (ability, Some("buffer")),
        Activated { ability, .. }
        | Denied { ability, .. }
        | Ended { ability, .. }
        | Launched { ability, .. }
        | Granted { ability, .. }
        | LevelChanged { ability, .. }
        | Revoked { ability, .. } => (ability, None),
        _ => return None,
    })
}

/// One event of a chain, or the step at its end.
pub struct Link {
    pub at: Micros,
    /// `None` for the step.
    pub topic: Option<Topic>,
    pub text: String,
    pub place: Option<Place>,
    /// The formulas that decided it, and last the bound that cut it, each with what it is called.
    pub workings: Vec<(String, Working)>,
    /// The numbers of an ability that it used.
    pub tunings: Vec<Tuning>,
    /// How many links were left out before this one.
    pub skipped: usize,
}

/// What happened to the subject at one instant, the latest first. Each chain starts with the change itself.
pub struct Changes {
    pub at: Micros,
    pub chains: Vec<Vec<Link>>,
    pub left_out: usize,
}

impl Changes {
    /// Places are in `project`, which for a recording need not be the content that was played.
    pub fn new(trace: &Trace, project: &Checked, question: &Question, at: Micros) -> Self {
        let mut teller = Teller { trace, project, replayed: Vec::new() };
        let (actor, instant) =
            (question.actor(trace), trace.until(at).iter().rev().take_while(|event| event.at == at));
        let own: Vec<&Event> = instant
            .filter(|event| actor.is_some_and(|actor| question.concerns(trace, actor, event)))
            .collect();
        // A write is told in the chain of the change that it made, and a mailbox's emptying is no change.
        let is_mailbox = |event: &Event| matches!(event.kind, EventKind::AttributeChanged { attribute, .. } if trace.is_meta(attribute));
        let causes: std::collections::BTreeSet<_> =
            own.iter().filter(|event| !is_mailbox(event)).filter_map(|event| event.cause).collect();
        let mut last: Vec<_> =
            own.iter().filter(|event| !is_mailbox(event) && !causes.contains(&event.id)).collect();
        if let Focus::Hit(hit) = question.focus {
            let follows = |event: &Event| {
                let causes = event.causes(&trace.events).take_while(|cause| cause.at == at);
                std::iter::once(event).chain(causes).any(|own| own.id == hit)
            };
            // The playhead may have left that hit, or an edit undone it.
            if last.iter().any(|event| follows(event)) {
                last.retain(|event| follows(event));
            }
        }
        let chains = last.iter().take(MAX_CHANGES).map(|event| teller.chain(event)).collect();
        Self { at, chains, left_out: last.len().saturating_sub(MAX_CHANGES) }
    }
}

struct Teller<'a> {
    trace: &'a Trace,
    project: &'a Checked,
    /// The instants that were played again with accounts.
    replayed: Vec<(Micros, Vec<Event>)>,
}

impl Teller<'_> {
    fn chain(&mut self, last: &Event) -> Vec<Link> {
        let trace = self.trace;
        let causes =
            last.causes(&trace.events).filter(|event| !matches!(event.kind, EventKind::TaskStarted { .. }));
        let events: Vec<&Event> = std::iter::once(last).chain(causes).collect();
        let skipped = events.len().saturating_sub(MAX_LINKS);
        let (near, far) = events.split_at(events.len().min(MAX_LINKS * 3 / 4));
        let mut links: Vec<Link> = near.iter().chain(&far[skipped..]).map(|event| self.link(event)).collect();
        links.get_mut(near.len()).into_iter().for_each(|link| link.skipped = skipped);
        links.extend(events.last().and_then(|first| self.origin(first)));
        links
    }

    fn link(&mut self, event: &Event) -> Link {
        let (trace, instant) = (self.trace, self.accounted(event.at));
        let account = instant.iter().find(|other| other.id == event.id).and_then(|own| own.account.clone());
        let (account, tunings) = (account.unwrap_or_default(), tuning::behind(trace, event, instant));
        let (library, magnitude) = (&self.trace.library, account.workings.last());
        let place = match event.kind {
            EventKind::Executed { .. } => match tuning::paid_for(trace, event) {
                Some(ability) => self.place(NameKind::Ability, library.name(ability), Some("cost")),
                None => magnitude.and_then(|magnitude| locate(self.project, magnitude)),
            },
            EventKind::NodeRan { node, .. } => node_place(self.project, library, node),
            _ => {
                let field =
                    effect_of(event).and_then(|own| own.1).or(ability_of(event).and_then(|own| own.1));
                subject(library, event).and_then(|(kind, name)| self.place(kind, name, field))
            }
        };
        let worked = account.workings.iter().filter(|working| working.formula.text().parse::<f64>().is_err());
        let mut workings: Vec<_> = worked.map(|working| (label(working), working.clone())).collect();
        // One event can have the same rate worked out several times.
        let mut rates = std::collections::HashSet::new();
        workings.retain(|(label, working)| {
            label != "rate" || rates.insert((working.formula.text().to_owned(), working.value.to_bits()))
        });
        // Stacks, a partial tick or the game's hook stand between a formula and what it asks for.
        if let (Some(magnitude), EventKind::Executed { asked, .. }) = (magnitude, &event.kind)
            && magnitude.value != *asked
        {
            workings.pop_if(|(_, last)| last == magnitude);
            workings.push((format!("magnitude (scaled to {})", number(*asked)), magnitude.clone()));
        }
        if let (Some(before), Some(wanted), EventKind::Executed { amount, .. }) =
            (&account.explanation, account.wanted, &event.kind)
            && (wanted - before.base - amount).abs() > 1e-9 * wanted.abs().max(1.0)
            && let Some((name, bound)) = before.bound_between(wanted, before.base + amount)
        {
            workings.push((format!("would be {}, but {name} cut it", number(wanted)), bound.clone()));
        }
        let told = || tunings.iter().flat_map(|tuning| &tuning.account.written);
        workings.retain(|(_, working)| told().all(|told| told.formula != working.formula));
        let words = match event.kind {
            EventKind::NodeRan { node, .. } => {
                format!(
                    "{} runs its node {}",
                    library.name(node.ability()),
                    library.node_title(node).unwrap_or_default()
                )
            }
            EventKind::AttributeChanged { attribute, current, .. } if self.trace.is_starting_value(event) => {
                format!("{} starts at {}", library.name(attribute), number(current))
            }
            _ => describe(self.trace, event),
        };
        let text = format!("{}: {words}", self.trace.actor_name(event.actor));
        let unlogged = if subject(library, event).is_some_and(|own| own.0 == NameKind::Attribute) {
            Topic::Attribute
        } else {
            Topic::Effect
        };
        let topic = Some(topic(self.trace, event).unwrap_or(unlogged));
        Link { at: event.at, topic, text, place, workings, tunings, skipped: 0 }
    }

    fn accounted(&mut self, at: Micros) -> &[Event] {
        if self.replayed.iter().all(|(other, _)| *other != at) {
            self.replayed.push((at, self.trace.accounted(at)));
        }
        self.replayed.iter().find(|(other, _)| *other == at).map_or(&[], |(_, events)| events)
    }

    /// What began a chain, if its first event does not say so itself.
    fn origin(&self, first: &Event) -> Option<Link> {
        let trace = self.trace;
        let step = trace.outcomes.iter().find(|outcome| outcome.events.contains(&first.id));
        let (text, field) = match step.and_then(|outcome| Some((outcome.step, trace.step(outcome.step)?))) {
            Some((index, step)) => (
                format!("Step {}: {}", index + 1, describe_action(&step.action)),
                Some(FieldPath::of("steps").join(index)),
            ),
            None if first.cause.is_some() => return None,
            None if trace.recorded.is_some() && first.kind != EventKind::Spawned => {
                ("The game called for it".to_owned(), Some(FieldPath::default()))
            }
            None => {
                let name = trace.actor_name(first.actor);
                let field = participant_field(trace, name);
                let actor = capitalised(name);
                match first.kind {
                    EventKind::Spawned | EventKind::Granted { .. } => {
                        (format!("{actor} is set up in the scenario"), field)
                    }
                    EventKind::Activated { .. } => (
                        format!("{actor}'s priority list chose it"),
                        field.map(|field| field.join("priorities")),
                    ),
                    _ => return None,
                }
            }
        };
        let file = self.project.project().file(trace.file.path());
        let place = file.zip(field).map(|(file, field)| (file.path().to_owned(), Some(field)));
        Some(Link {
            at: first.at,
            topic: None,
            text,
            place,
            workings: Vec::new(),
            tunings: Vec::new(),
            skipped: 0,
        })
    }

    fn place(&self, kind: NameKind, name: &str, field: Option<&'static str>) -> Option<Place> {
        let (file, own) = declaration(self.project, kind, name)?;
        Some((file, own.or(field.map(FieldPath::of))))
    }
}

/// Where the scenario has an actor, or the pack that it is one of, such as `wolf` for `wolf 3`. A spawn has no such place.
fn participant_field(trace: &Trace, name: &str) -> Option<FieldPath> {
    let Asset::Scenario(scenario) = trace.file.asset()? else { return None };
    let pack = name.rsplit_once(' ').map(|(pack, _)| pack);
    let is_it =
        |(own, actor): &(String, Participant)| own == name || actor.pack.is_some() && pack == Some(own);
    Some(FieldPath::of("actors").join(scenario.actors.iter().position(is_it)?))
}

/// Where a node is written, which for a child ability may be in a parent.
pub fn node_place(project: &Checked, library: &Library, node: NodeId) -> Option<Place> {
    let (names, info) = (project.names(), library.node(node)?);
    let (file, _) = match info.sub_graph() {
        Some(graph) => declaration(project, NameKind::Graph, graph),
        None => {
            let index = names.find(NameKind::Ability, library.name(node.ability())).ok()?;
            let owner = names.graph_owner(project.project(), index);
            declaration(project, NameKind::Ability, names.name(NameKind::Ability, owner))
        }
    }?;
    let nodes = match project.project().asset(&file)? {
        Asset::Ability(ability) => &ability.graph.nodes,
        Asset::Graph(own) => &own.graph.nodes,
        _ => return None,
    };
    let index = nodes.iter().position(|(name, _)| name == info.name());
    Some((file, index.map(|index| FieldPath::of("graph").join("nodes").join(index))))
}

/// Where a name is declared.
pub fn declaration(project: &Checked, kind: NameKind, name: &str) -> Option<Place> {
    let (names, index) = (project.names(), project.names().find(kind, name).ok()?);
    if kind == NameKind::Clock {
        return super::usages::Subject::Name(kind, name.to_owned()).home(project);
    }
    let field = (kind == NameKind::Attribute)
        .then(|| FieldPath::of("attributes").join(names.attribute(index).position));
    Some((names.declared(kind)[index as usize].file.clone(), field))
}

pub fn locate(project: &Checked, working: &Working) -> Option<Place> {
    working.formula.locate(project.names()).map(|(file, field)| (file.to_owned(), Some(field)))
}

/// A channel's arithmetic with its numbers, such as `(100 + 20) × (1 + 0.5 − 0.2)`.
pub fn arithmetic(channel: &gasworks_runtime::ChannelAccount) -> String {
    let of = |op: Op| {
        let counting = channel.modifiers.iter().filter(move |own| own.op == op && own.ignored.is_none());
        counting.map(|modifier| modifier.magnitude).collect::<Vec<f64>>()
    };
    let plus = |value: f64| format!(" {} {}", if value < 0.0 { "−" } else { "+" }, number(value.abs()));
    let sum = |op: Op| of(op).into_iter().map(plus).collect::<String>();
    let shares = |op: Op, sign: &str| match of(op)[..] {
        [] => String::new(),
        [only] => format!(" {sign} {}", number(only)),
        ref all => format!(" {sign} (1{})", all.iter().map(|factor| plus(factor - 1.0)).collect::<String>()),
    };
    let compounds: String = of(Op::Compound).iter().map(|factor| format!(" × {}", number(*factor))).collect();
    let (start, factors) = (
        number(channel.input) + &sum(Op::Add),
        shares(Op::Multiply, "×") + &shares(Op::Divide, "÷") + &compounds,
    );
    let start = if factors.is_empty() || of(Op::Add).is_empty() { start } else { format!("({start})") };
    match start + &factors + &sum(Op::AddFinal) {
        all if all == number(channel.input) => number(channel.output),
        all => format!("{all} = {}", number(channel.output)),
    }
}

/// The name of the `Let` or var that it gives a value to, or else of its field.
fn label(working: &Working) -> String {
    let field = working.formula.field();
    let last = field.rsplit('.').next().and_then(|last| last.split('[').next());
    working.formula.sets().or(last).unwrap_or_default().to_owned()
}

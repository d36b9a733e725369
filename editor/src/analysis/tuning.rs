//! An ability's numbers with their formulas and tunes, and which of them stand behind an event.

use gasworks_runtime::scenario::Playback;
use gasworks_runtime::{
    AbilityId, ActorId, Event, EventKind, Library, NoHost, NodeId, NumberAccount, Op, Tooltip, TuneAccount,
};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::formula::Mentioned;
use gasworks_schemas::names::{place_of, same_name};
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::references::{Role, Site, Visitor, walk};

use super::trace::Trace;
use super::why::node_place;
use crate::describe::words::{number, signed};

/// How many pieces of one instant are played to come to an event.
const MAX_STINTS: usize = 1_000;

#[derive(Clone, PartialEq)]
pub struct Tuning {
    /// As a tooltip's text calls it.
    pub name: String,
    pub account: NumberAccount,
}

impl Tuning {
    pub fn title(&self) -> String {
        format!("{} is {}", self.name, number(self.account.value))
    }
}

/// A number, then the parameters that it reads, then the level if that is tuned. Empty if there is no such number.
pub fn tunings(tooltip: Tooltip<'_>, name: &str) -> Vec<Tuning> {
    let explain = |name: &str| Some(Tuning { name: name.to_owned(), account: tooltip.explain(name)? });
    let mut all: Vec<Tuning> = explain(name).into_iter().collect();
    let mut done = 0;
    while let Some(next) = all.get(done) {
        let read = next.account.written.iter().flat_map(|working| working.readings());
        for name in read.map(|(text, _)| text.to_owned()).collect::<Vec<_>>() {
            if !same_name(&name, "level") && all.iter().all(|own| !same_name(&own.name, &name)) {
                all.extend(explain(&name));
            }
        }
        done += 1;
    }
    if !all.is_empty() && name != "level" {
        all.extend(explain("level").filter(|level| !level.account.tunes.is_empty()));
    }
    all
}

/// Such as `×1.3 from ColdMastery`.
pub fn tune_words(library: &Library, tune: &TuneAccount) -> String {
    let change = match tune.op {
        Op::Add => signed(tune.magnitude),
        Op::AddFinal => format!("{} at the end", signed(tune.magnitude)),
        Op::Multiply => format!("×{}", number(tune.magnitude)),
        Op::Compound => format!("×{} compounding", number(tune.magnitude)),
        Op::Divide => format!("÷{}", number(tune.magnitude)),
        _ => format!("= {}", number(tune.magnitude)),
    };
    let stacks = if tune.stacks > 1 { format!(", with {} stacks", tune.stacks) } else { String::new() };
    format!("{change} from {}{stacks}", library.name(tune.effect))
}

/// The numbers of one grant that an event used.
struct Used {
    owner: ActorId,
    ability: AbilityId,
    item: Option<ActorId>,
    /// What the activation started with, after tunes.
    level: Option<f64>,
    /// Each with its value then, where the run tells it.
    numbers: Vec<(String, Option<f64>)>,
}

/// The parameters that a node read, the cost that was paid or the cooldown that began. `instant` has the accounts.
///
/// A run can be stopped only between calls, so a number is explained just before the event's call and just after. The
/// account that comes to the value used is the one given, and if neither does there is none.
pub fn behind(trace: &Trace, event: &Event, instant: &[Event]) -> Vec<Tuning> {
    let Some(used) = used_by(trace, event, instant).filter(|used| !used.numbers.is_empty()) else {
        return Vec::new();
    };
    let (mut playback, mut before) = (trace.playback_before(event.at), Vec::new());
    let has_come = (0..MAX_STINTS).any(|_| {
        before = used.explain(&playback);
        let _known_from_the_first_run = playback.play_some(event.at, 1, &mut NoHost);
        playback.drain_events().last().is_some_and(|last| last.id >= event.id)
    });
    let mut all: Vec<Tuning> = Vec::new();
    let sides = before.into_iter().zip(used.explain(&playback)).filter(|_| has_come);
    for ((before, after), (_, value)) in sides.zip(&used.numbers) {
        let is_steady = before == after;
        let fits = |side: &Vec<Tuning>| match (side.first(), value) {
            (Some(first), Some(value)) => (first.account.value - value).abs() <= 1e-6,
            _ => is_steady,
        };
        for tuning in [before, after].into_iter().find(fits).unwrap_or_default() {
            if all.iter().all(|own| !same_name(&own.name, &tuning.name)) {
                all.push(tuning);
            }
        }
    }
    all
}

impl Used {
    fn explain(&self, playback: &Playback) -> Vec<Vec<Tuning>> {
        let mut grants = playback.world().grants(self.owner).into_iter().flatten();
        let grant = grants.find(|grant| (grant.ability(), grant.item()) == (self.ability, self.item));
        let tooltip = grant.and_then(|grant| {
            let Some(started) = self.level else { return Some(grant.tooltip()) };
            // A running instance keeps its level, whatever has become of its grant's.
            let gained = grant.tooltip().value("level")? - started;
            Some(grant.tooltip().at_level(grant.level() - gained))
                .filter(|tooltip| tooltip.value("level").is_some_and(|level| (level - started).abs() < 1e-9))
        });
        let explain = |name: &str| tooltip.map(|tooltip| tunings(tooltip, name)).unwrap_or_default();
        self.numbers.iter().map(|(name, _)| explain(name)).collect()
    }
}

/// The ability whose cost a change is. The changes of its `Do` nodes bear its id too, but no commit causes them.
pub fn paid_for(trace: &Trace, event: &Event) -> Option<AbilityId> {
    let EventKind::Executed { effect, .. } = event.kind else { return None };
    let cause = trace.event(event.cause?)?;
    trace.library.ability_of(effect).filter(|_| matches!(cause.kind, EventKind::Committed { .. }))
}

fn used_by(trace: &Trace, event: &Event, instant: &[Event]) -> Option<Used> {
    let numbers = match event.kind {
        EventKind::NodeRan { node, .. } => params_read(trace, event, node, instant)?,
        EventKind::Executed { attribute, .. } if paid_for(trace, event).is_some() => {
            let paid =
                instant.iter().filter(|other| other.cause == event.cause).map(|other| match other.kind {
                    EventKind::Executed { attribute: own, asked, .. } if own == attribute => -asked,
                    _ => 0.0,
                });
            vec![(format!("cost.{}", trace.library.name(attribute)), Some(paid.sum()))]
        }
        EventKind::CooldownChanged { ability, item, next: Some(next), left, .. } if next > event.at => {
            let numbers = vec![("cooldown".to_owned(), Some(left.unwrap_or(next - event.at).seconds()))];
            return Some(Used { owner: event.actor, ability, item, level: None, numbers });
        }
        _ => return None,
    };
    let running =
        std::iter::once(event).chain(event.causes(&trace.events)).find_map(|own| match own.kind {
            EventKind::NodeRan { handle, .. }
            | EventKind::Committed { handle, .. }
            | EventKind::Activated { handle, .. } => Some(handle),
            _ => None,
        })?;
    let (start, ability, item, level) =
        trace.until(event.at).iter().rev().find_map(|own| match own.kind {
            EventKind::Activated { handle, ability, item, level, .. } if handle == running => {
                Some((own, ability, item, level))
            }
            _ => None,
        })?;
    Some(Used { owner: start.actor, ability, item, level: Some(level), numbers })
}

/// Those in the node's own fields, and those in the formulas that were worked out as it ran.
fn params_read(
    trace: &Trace,
    event: &Event,
    node: NodeId,
    instant: &[Event],
) -> Option<Vec<(String, Option<f64>)>> {
    struct Reader(FieldPath, Vec<String>);
    impl Visitor for Reader {
        fn name(&mut self, _: &Site, _: &Mentioned, _: Role, _: &mut String) {}

        fn formula(&mut self, site: &Site, formula: &mut Formula) {
            if site.path.starts_with(&self.0) {
                let mentions = formula.mentions(&site.scope).into_iter();
                let local = mentions.filter(|mention| !matches!(mention.what, Mentioned::Project(_)));
                self.1.extend(local.map(|mention| mention.name));
            }
        }
    }
    let (library, checked) = (&trace.library, trace.library.checked());
    let params = &checked
        .names()
        .kit(checked.names().find(NameKind::Ability, library.name(node.ability())).ok()?)
        .params;
    // A sub-graph's names are its own. The node that calls it tells of the arguments.
    if params.is_empty() || library.node(node)?.sub_graph().is_some() {
        return None;
    }
    let (file, field) = node_place(checked, library, node)?;
    let mut reader = Reader(field?, Vec::new());
    walk(&mut checked.project().asset(&file)?.clone(), &mut reader);
    let accounts =
        instant.iter().filter(|own| own.cause == Some(event.id)).filter_map(|own| own.account.as_ref());
    let readings: Vec<_> = (accounts.flat_map(|account| &account.workings))
        .filter(|working| working.formula.field().starts_with("graph"))
        .flat_map(|working| working.readings())
        .collect();
    let read = params.iter().filter_map(|param| {
        let value = readings.iter().find(|(text, _)| same_name(text, param)).map(|(_, value)| *value);
        (value.is_some() || place_of(param, &reader.1).is_some()).then(|| (param.clone(), value))
    });
    Some(read.collect())
}

//! A run's meters as rows, each number with the scenario formula that gives it.

use std::collections::{BTreeMap, BTreeSet};

use gasworks_runtime::scenario::{Meters, Origin, Tally};
use gasworks_runtime::{ActorId, AttributeId, Micros, NoHost};
use gasworks_schemas::formula::{quote, word};

use super::expectation::attribute_of;
use super::trace::Trace;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Measured {
    #[default]
    Loss,
    Gain,
    Uptime,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Grouping {
    Source,
    Ability,
    #[default]
    Effect,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub value: f64,
    /// `None` where no one meter gives it, as for what no ability did.
    pub formula: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub name: String,
    /// Whether it stands for an actor, whose rows follow.
    pub is_heading: bool,
    /// Of the heading's total, or of the time.
    pub share: Option<f64>,
    /// In the order of [`Measured::columns`].
    pub readings: Vec<Reading>,
}

impl Measured {
    pub fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Loss => &["Total", "Per second", "Hits", "Overkill"],
            Self::Gain => &["Total", "Per second", "Hits", "Overheal"],
            Self::Uptime => &["Seconds", "Uptime"],
        }
    }
}

/// What to show of a run's meters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    pub measured: Measured,
    pub grouping: Grouping,
    /// By name, which outlives a library. Left out, it is `Health` or the first.
    pub attribute: Option<String>,
}

/// The rows for one choice, up to a time.
pub struct Sheet {
    pub measured: Measured,
    /// Those that were changed, and the one of them that the rows are of.
    pub attributes: Vec<String>,
    pub attribute: Option<String>,
    pub likely_kill: Option<String>,
    pub rows: Vec<Row>,
}

impl Sheet {
    pub fn new(trace: &Trace, until: Micros, choice: &Choice) -> Self {
        let (metered, name) =
            (Metered::new(trace, until), |id: AttributeId| trace.library.name(id).to_owned());
        let attributes = metered.attributes();
        let named = |name: &str| attributes.iter().copied().find(|id| trace.library.name(*id) == name);
        let attribute =
            choice.attribute.as_deref().and_then(named).or(named("Health")).or(attributes.first().copied());
        Self {
            measured: choice.measured,
            attributes: attributes.iter().copied().map(name).collect(),
            attribute: attribute.map(name),
            likely_kill: attribute.and_then(|attribute| metered.likely_kill(trace, attribute)),
            rows: match (choice.measured, attribute) {
                (Measured::Uptime, _) => metered.uptimes(trace),
                (measured, Some(attribute)) => metered.changes(trace, attribute, measured, choice.grouping),
                _ => Vec::new(),
            },
        }
    }
}

/// A run, metered up to a time.
struct Metered {
    meters: Meters,
    until: Micros,
}

impl Metered {
    fn new(trace: &Trace, until: Micros) -> Self {
        let mut meters = Meters::new(&trace.library);
        trace.until(until).iter().for_each(|event| meters.observe(event));
        Self { meters, until }
    }

    /// Those that were changed.
    fn attributes(&self) -> BTreeSet<AttributeId> {
        self.meters.tallies().map(|(origin, _)| origin.attribute).collect()
    }

    /// That the actor who lost most of the attribute has none left.
    fn likely_kill(&self, trace: &Trace, attribute: AttributeId) -> Option<String> {
        let loss =
            |actor| self.meters.total(|origin| (origin.target, origin.attribute) == (actor, attribute)).loss;
        let (victim, _) = trace.actors.iter().max_by(|a, b| loss(a.1).total_cmp(&loss(b.1)))?;
        Some(format!("{} <= 0", attribute_of(victim, trace.library.name(attribute))))
    }

    /// For each actor that lost or gained any: its total, and then the groups, largest first.
    fn changes(&self, trace: &Trace, attribute: AttributeId, measured: Measured, by: Grouping) -> Vec<Row> {
        let mut rows = Vec::new();
        for (name, actor) in &trace.actors {
            let subject = attribute_of(name, trace.library.name(attribute));
            let (mut all, mut groups) = (Tally::default(), BTreeMap::<_, Tally>::new());
            let is_its = |origin: &Origin| (origin.target, origin.attribute) == (*actor, attribute);
            for (origin, tally) in self.meters.tallies().filter(|(origin, _)| is_its(origin)) {
                all += tally;
                *groups.entry(group(trace, &origin, by)).or_default() += tally;
            }
            let Some(total) = self.readings(measured, Some(&subject), all) else { continue };
            let mut parts: Vec<Row> = groups
                .into_iter()
                .filter_map(|(key, tally)| {
                    let arguments = key.1.as_ref().map(|filter| format!("{subject}, {filter}"));
                    let readings = self.readings(measured, arguments.as_deref(), tally)?;
                    let share = (total[0].value > 0.0).then(|| readings[0].value / total[0].value);
                    Some(Row { name: key.0, is_heading: false, share, readings })
                })
                .collect();
            parts.sort_by(|a, b| b.readings[0].value.total_cmp(&a.readings[0].value));
            rows.push(Row { name: name.clone(), is_heading: true, share: None, readings: total });
            rows.extend(parts);
        }
        rows
    }

    /// `None` if nothing went that way.
    fn readings(&self, measured: Measured, arguments: Option<&str>, tally: Tally) -> Option<Vec<Reading>> {
        let ((sum, total), (bound, cut)) = match measured {
            Measured::Gain => (("gain", tally.gain), ("overheal", tally.overheal)),
            _ => (("loss", tally.loss), ("overkill", tally.overkill)),
        };
        let call = |function: &str| arguments.map(|arguments| format!("{function}({arguments})"));
        let rate = if self.until == Micros::ZERO { 0.0 } else { total / self.until.seconds() };
        (total + cut > 0.0).then(|| {
            vec![
                Reading { value: total, formula: call(sum) },
                Reading { value: rate, formula: call(sum).map(|total| format!("per_second({total})")) },
                Reading { value: tally.hits as f64, formula: call("hits") },
                Reading { value: cut, formula: call(bound) },
            ]
        })
    }

    /// For each actor: its effects, and then its tags.
    fn uptimes(&self, trace: &Trace) -> Vec<Row> {
        let (library, meters, mut rows) = (&trace.library, &self.meters, Vec::new());
        for (holder, actor) in &trace.actors {
            let row = |function: &str, name: &str, share: f64| {
                let formula = format!("{function}({}, {})", word(holder), quote(name));
                let seconds = Reading {
                    value: share * self.until.seconds(),
                    formula: Some(format!("{formula} * time()")),
                };
                let readings = vec![seconds, Reading { value: share, formula: Some(formula) }];
                Row { name: name.to_owned(), is_heading: false, share: Some(share), readings }
            };
            let effects = of(*actor, meters.effects())
                .map(|effect| row("uptime", library.name(effect), meters.uptime(*actor, effect, self.until)));
            let share = |tag| meters.tag_uptime(*actor, tag, self.until);
            // A parent would only repeat a child that accounts for all of its time.
            let is_repeat = |tag| {
                of(*actor, meters.tags()).any(|child| {
                    child != tag && library.tag_matches(child, tag) && share(child) == share(tag)
                })
            };
            let tags = of(*actor, meters.tags())
                .filter(|tag| !is_repeat(*tag))
                .map(|tag| row("tag_uptime", library.name(tag), share(tag)));
            let held: Vec<Row> = effects.chain(tags).filter(|row| row.share != Some(0.0)).collect();
            if !held.is_empty() {
                rows.push(Row { name: holder.clone(), is_heading: true, share: None, readings: Vec::new() });
                rows.extend(held);
            }
        }
        rows
    }
}

fn of<T>(actor: ActorId, pairs: impl Iterator<Item = (ActorId, T)>) -> impl Iterator<Item = T> {
    pairs.filter(move |(holder, _)| *holder == actor).map(|(_, held)| held)
}

/// The group's name, and what narrows a meter to it.
fn group(trace: &Trace, origin: &Origin, by: Grouping) -> (String, Option<String>) {
    let named = |function: &str, name: &str| (name.to_owned(), Some(format!("{function}({})", quote(name))));
    match (by, origin.ability, origin.effect) {
        (Grouping::Source, ..) => {
            let name = trace.actor_name(origin.source);
            (name.to_owned(), trace.actors.iter().any(|(_, id)| *id == origin.source).then(|| word(name)))
        }
        (Grouping::Ability, Some(ability), _) => named("by_ability", trace.library.name(ability)),
        (Grouping::Ability, None, _) => ("(no ability)".to_owned(), None),
        (Grouping::Effect, _, Some(effect)) => named("by_effect", trace.library.name(effect)),
        (Grouping::Effect, _, None) => ("(costs and steps of abilities)".to_owned(), None),
    }
}

/// A formula's value at the end of the run, which is played again so that its meters see all of it.
pub fn replayed(trace: &Trace, formula: &str) -> Result<f64, String> {
    let mut playback = trace.playback_at(Micros::ZERO).restarted();
    let measure = playback.watch(formula).map_err(|error| error.to_string())?;
    let _known_from_the_trace = playback.play_until(trace.end(), &mut NoHost);
    Ok(playback.read(&measure))
}

//! A run's meters as rows, each number with the scenario formula that gives it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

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
        let named = trace.actors.iter().filter(|(_, actor)| trace.is_named(*actor));
        let (victim, _) = named.max_by(|a, b| loss(a.1).total_cmp(&loss(b.1)))?;
        Some(format!("{} <= 0", attribute_of(victim, trace.library.name(attribute))))
    }

    /// For each actor that lost or gained any: its total, and then the groups, largest first.
    fn changes(&self, trace: &Trace, attribute: AttributeId, measured: Measured, by: Grouping) -> Vec<Row> {
        let mut rows = Vec::new();
        let tallies = self.meters.tallies().filter(|(origin, _)| origin.attribute == attribute);
        let tallies = by_actor(tallies.map(|(origin, tally)| (origin.target, (origin, tally))));
        for (name, actor) in &trace.actors {
            let subject = trace.is_named(*actor).then(|| attribute_of(name, trace.library.name(attribute)));
            let (mut all, mut groups) = (Tally::default(), BTreeMap::<_, Tally>::new());
            for (origin, tally) in of(*actor, &tallies) {
                all += tally;
                *groups.entry(group(trace, &origin, by)).or_default() += tally;
            }
            let Some(total) = self.readings(measured, subject.as_deref(), all) else { continue };
            let mut parts: Vec<Row> = groups
                .into_iter()
                .filter_map(|(key, tally)| {
                    let arguments =
                        subject.as_ref().zip(key.1).map(|(subject, filter)| format!("{subject}, {filter}"));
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
        let (all_effects, all_tags) = (by_actor(meters.effects()), by_actor(meters.tags()));
        for (holder, actor) in &trace.actors {
            let row = |function: &str, name: &str, share: f64| {
                let formula =
                    trace.is_named(*actor).then(|| format!("{function}({}, {})", word(holder), quote(name)));
                let seconds = Reading {
                    value: share * self.until.seconds(),
                    formula: formula.as_ref().map(|formula| format!("{formula} * time()")),
                };
                let readings = vec![seconds, Reading { value: share, formula }];
                Row { name: name.to_owned(), is_heading: false, share: Some(share), readings }
            };
            let effects = of(*actor, &all_effects)
                .map(|effect| row("uptime", library.name(effect), meters.uptime(*actor, effect, self.until)));
            let share = |tag| meters.tag_uptime(*actor, tag, self.until);
            // A parent would only repeat a child that accounts for all of its time.
            let is_repeat = |tag| {
                of(*actor, &all_tags).any(|child| {
                    child != tag && library.tag_matches(child, tag) && share(child) == share(tag)
                })
            };
            let tags = of(*actor, &all_tags)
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

fn by_actor<T>(pairs: impl Iterator<Item = (ActorId, T)>) -> HashMap<ActorId, Vec<T>> {
    let mut all = HashMap::<_, Vec<T>>::new();
    pairs.for_each(|(actor, own)| all.entry(actor).or_default().push(own));
    all
}

fn of<T: Copy>(actor: ActorId, all: &HashMap<ActorId, Vec<T>>) -> impl Iterator<Item = T> {
    all.get(&actor).into_iter().flatten().copied()
}

/// The group's name, and what narrows a meter to it.
fn group(trace: &Trace, origin: &Origin, by: Grouping) -> (String, Option<String>) {
    let named = |function: &str, name: &str| (name.to_owned(), Some(format!("{function}({})", quote(name))));
    match (by, origin.ability, origin.effect) {
        (Grouping::Source, ..) => match trace.group(origin.source) {
            Some(group) if !trace.is_named(origin.source) => (format!("{group} (unnamed)"), None),
            _ => {
                let name = trace.actor_name(origin.source);
                (name.to_owned(), trace.is_named(origin.source).then(|| word(name)))
            }
        },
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

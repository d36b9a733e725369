//! The numbers that sum up a run, by name, so that runs of different libraries can be set side by side.

use std::collections::BTreeMap;
use std::fmt;

use gasworks_runtime::scenario::{Meters, Verdict};
use gasworks_schemas::assets::Action;

use crate::analysis::timeline::Timeline;
use crate::analysis::trace::Trace;
use crate::describe::words::{number, signed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Statistic {
    /// What an `Expect` read.
    Checked,
    Final,
    Lowest,
    Highest,
    Lost,
    Gained,
    EffectUptime,
    TagUptime,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Figure {
    is_uptime: bool,
    actor: String,
    subject: String,
    pub statistic: Statistic,
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = match self.statistic {
            Statistic::Checked => return f.write_str(&self.subject),
            Statistic::Final => "final",
            Statistic::Lowest => "lowest",
            Statistic::Highest => "highest",
            Statistic::Lost => "total lost",
            Statistic::Gained => "total gained",
            Statistic::EffectUptime | Statistic::TagUptime => "uptime %",
        };
        write!(f, "{} {}, {words}", self.actor, self.subject)
    }
}

/// A figure that differs. `None` is an attribute or an expectation that one run does not have.
pub struct Shift {
    pub figure: Figure,
    pub old: Option<f64>,
    pub new: Option<f64>,
}

impl Shift {
    /// The old value, the new, the change, and the change as a share of the old.
    pub fn words(&self) -> [String; 4] {
        let [old, new] = [self.old, self.new].map(|value| value.map_or_else(|| "none".to_owned(), number));
        let change = self.old.zip(self.new).map(|(old, new)| new - old);
        let share = change.zip(self.old).map(|(change, old)| (change / old.abs() * 1000.0).round() / 10.0);
        let share = share.filter(|share| share.is_finite()).map(|share| format!("{}%", signed(share)));
        [old, new, change.map(signed).unwrap_or_default(), share.unwrap_or_default()]
    }
}

pub struct Figures(BTreeMap<Figure, f64>);

impl Figures {
    pub fn of(trace: &Trace, timeline: &Timeline) -> Self {
        let mut figures = BTreeMap::new();
        let mut add = |actor: &str, subject: &str, statistic: Statistic, value: f64| {
            let (actor, subject) = (actor.to_owned(), subject.to_owned());
            let figure =
                Figure { is_uptime: statistic >= Statistic::EffectUptime, actor, subject, statistic };
            *figures.entry(figure).or_default() += value;
        };
        for actor in &timeline.actors {
            for lane in actor.attributes.values().filter(|lane| !lane.is_meta) {
                let values = || lane.points.iter().map(|point| point.current);
                for (statistic, value) in [
                    (Statistic::Final, values().next_back()),
                    (Statistic::Lowest, values().reduce(f64::min)),
                    (Statistic::Highest, values().reduce(f64::max)),
                ] {
                    value.into_iter().for_each(|value| add(&actor.name, &lane.name, statistic, value));
                }
            }
        }
        let (library, end, mut meters) = (&trace.library, trace.end(), Meters::new(&trace.library));
        trace.events.iter().for_each(|event| meters.observe(event));
        for (origin, tally) in meters.tallies() {
            let (actor, attribute) = (trace.actor_name(origin.target), library.name(origin.attribute));
            add(actor, attribute, Statistic::Lost, tally.loss);
            add(actor, attribute, Statistic::Gained, tally.gain);
        }
        for (actor, effect) in meters.effects() {
            let uptime = 100.0 * meters.uptime(actor, effect, end);
            add(trace.actor_name(actor), library.name(effect), Statistic::EffectUptime, uptime);
        }
        // The meters also time every tag above a held one, which would only repeat it.
        for (name, actor) in &trace.actors {
            for (tag, lane) in timeline.of(*actor).into_iter().flat_map(|lanes| &lanes.tags) {
                add(name, &lane.name, Statistic::TagUptime, 100.0 * meters.tag_uptime(*actor, *tag, end));
            }
        }
        for outcome in &trace.outcomes {
            if let (Verdict::Checked { actual, .. }, Some(Action::Expect { value, .. })) =
                (&outcome.verdict, trace.step(outcome.step).map(|step| &step.action))
            {
                let (actor, subject) = (String::new(), format!("{value}, at {}", outcome.at));
                figures.insert(
                    Figure { is_uptime: false, actor, subject, statistic: Statistic::Checked },
                    *actual,
                );
            }
        }
        Self(figures)
    }

    pub fn shifts_to(&self, later: &Self) -> Vec<Shift> {
        let all: std::collections::BTreeSet<&Figure> = self.0.keys().chain(later.0.keys()).collect();
        let shift = |figure: &Figure| {
            // What never happened adds up to nothing.
            let absent = (figure.statistic >= Statistic::Lost).then_some(0.0);
            let [old, new] = [self, later].map(|run| run.0.get(figure).copied().or(absent));
            // Sums in another order differ in their last digits.
            let is_same =
                old.zip(new).is_some_and(|(a, b)| a == b || (a - b).abs() <= 1e-12 * a.abs().min(b.abs()));
            (!is_same).then(|| Shift { figure: figure.clone(), old, new })
        };
        all.into_iter().filter_map(shift).collect()
    }
}

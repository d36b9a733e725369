use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use gasworks_runtime::Library;
use gasworks_runtime::scenario::{Options, Outcome as Check, Verdict};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::Action;
use gasworks_schemas::check::Checked;
use gasworks_schemas::names::fold;

use super::play::MAX_SHOWN;
use super::{Failure, Outcome, open, output};
use crate::analysis::compare::{Changes, Figures, Statistic};
use crate::analysis::job::Progress;
use crate::analysis::log::describe_action;
use crate::analysis::runaway::{MAX_WORK, traced};
use crate::analysis::suite::{Report, scenarios};
use crate::analysis::timeline::Timeline;
use crate::analysis::trace::Trace;
use crate::describe::words::{counted, number};

#[derive(clap::Args)]
pub struct Arguments {
    /// The older copy's folder
    old: PathBuf,
    /// The newer copy's folder
    new: PathBuf,
    /// Exits with 1 if anything differs
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (old, new) = (open(&arguments.old)?, open(&arguments.new)?);
    let (old_soundness, new_soundness) = (output::errors(&old), output::errors(&new));
    let Changes { list, renamed } = Changes::between(old.project(), new.project());
    list.iter().for_each(|change| output::say(&change.words));

    let before = Library::compile_sound_parts(Checked::new(renamed.clone()));
    let twins: HashMap<_, _> =
        scenarios(&renamed).into_iter().map(|file| (fold(file.name()), file)).collect();
    let mut moved = 0;
    for file in scenarios(new.project()) {
        let Some(twin) = twins.get(&fold(file.name())) else { continue };
        let (old, new) = (Results::of(&before, twin), Results::of(new.library(), file));
        let (lines, [was, is]) = (old.moves_to(&new), [&old, &new].map(Results::verdict));
        if lines.is_empty() && was == is {
            continue;
        }
        moved += 1;
        let verdict = if was == is { format!("still {is}") } else { format!("{was} → {is}") };
        output::say(format_args!("\nScenario {}: {verdict}", file.name()));
        lines.iter().for_each(|line| output::say(format_args!("  {line}")));
    }
    let differs = !list.is_empty() || moved > 0;
    if differs {
        output::say(format_args!(
            "\n{}, {} moved",
            counted(list.len(), "change"),
            counted(moved, "scenario")
        ));
    } else {
        output::say("No differences");
    }
    new_soundness.and(old_soundness)?;
    if differs && arguments.check { Err(Failure::Content("the projects differ".to_owned())) } else { Ok(()) }
}

struct Results {
    report: Report,
    /// `None` if the run did not get to its end.
    figures: Option<Figures>,
}

impl Results {
    fn of(library: &Library, file: &Arc<AssetFile>) -> Self {
        let options = Options::default();
        let report = Report::new(library, file, options.most_work(MAX_WORK), &Progress::default());
        let trace =
            report.stopped.is_none().then(|| Trace::record(library, Arc::clone(file), traced(options)));
        let trace = trace.filter(|trace| trace.stopped.is_none());
        if trace.is_none() {
            output::warning(format_args!("too much happens in {} to compare its final values", file.name()));
        }
        let whole = trace.filter(|_| report.error.is_none());
        Self { report, figures: whole.map(|trace| Figures::of(&trace, &Timeline::new(&trace))) }
    }

    fn verdict(&self) -> &'static str {
        match &self.report {
            report if report.error.is_some() => "has errors",
            report if report.passed() => "passes",
            _ => "fails",
        }
    }

    /// Each expectation by its time and what it reads, so that added steps shift nothing; then its value and verdict.
    fn expectations(&self) -> Vec<(String, (f64, bool))> {
        let named = |check: &Check| {
            let Verdict::Checked { actual, passed, .. } = check.verdict else { return None };
            let subject = match &self.report.step(check)?.action {
                Action::Expect { value, .. } => value.to_string(),
                action => describe_action(action),
            };
            Some((format!("at {}: {subject}", check.at), (actual, passed)))
        };
        self.report.checks.iter().filter_map(named).collect()
    }

    fn moves_to(&self, later: &Self) -> Vec<String> {
        // Last first, so that those with the same name are taken in their order.
        let mut before: HashMap<String, Vec<(f64, bool)>> = HashMap::new();
        for (name, result) in self.expectations().into_iter().rev() {
            before.entry(name).or_default().push(result);
        }
        let moved = |(name, (new, passes)): (String, (f64, bool))| {
            let (old, passed) = before.get_mut(&name)?.pop()?;
            let turn = match (passed, passes) {
                (true, false) => ", now fails",
                (false, true) => ", now passes",
                _ if number(old) == number(new) => return None,
                _ => "",
            };
            Some(format!("{name} {} → {}{turn}", number(old), number(new)))
        };
        let mut lines: Vec<String> = later.expectations().into_iter().filter_map(moved).collect();
        if lines.len() > MAX_SHOWN {
            let more = lines.split_off(MAX_SHOWN).len();
            lines.push(format!("and {more} more"));
        }
        let shifts = self.figures.iter().zip(&later.figures).flat_map(|(old, new)| old.shifts_to(new));
        for shift in shifts.filter(|shift| shift.figure.statistic == Statistic::Final) {
            let [old, new, _, share] = shift.words();
            let share = if share.is_empty() { share } else { format!(" ({share})") };
            lines.push(format!("{} {old} → {new}{share}", shift.figure));
        }
        lines
    }
}

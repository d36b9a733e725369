//! Makes the preview's runs: a short one at once, and a long one in a job.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use gasworks_runtime::scenario::{Options, Verdict};
use gasworks_runtime::{AbilityId, ActorId, EventKind, Library, Micros};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, AssetKind, Network, Scenario};

use super::end_turn::has_turns;
use super::hand::Overtime;
use crate::analysis::amendment::{Amendment, make_way};
use crate::analysis::job::{Job, Progress};
use crate::analysis::log::{Line, describe, lines, lines_with_nodes};
use crate::analysis::network::connect_look;
use crate::analysis::quick_look;
use crate::analysis::quick_look::build::{Build, of_template};
use crate::analysis::reach::errors_reached;
use crate::analysis::runaway::{MAX_WORK, Runaway, traced};
use crate::analysis::timeline::Timeline;
use crate::analysis::trace::Trace;
use crate::ui::jobs;

/// A few milliseconds' worth, which the window's own thread can spare.
const SHORT_WORK: u64 = 20_000;
/// What is expected to take less than this is tried on the window's thread. A job does more between two frames.
const SHORT: Duration = Duration::from_millis(4);
/// What is expected to take less than this is not cancelled by a newer edit, so that a drag shows a stream of runs.
const BRIEF: Duration = Duration::from_millis(100);

/// One run, ready to draw.
pub struct Run {
    pub trace: Arc<Trace>,
    pub timeline: Arc<Timeline>,
    /// The server's, and then each client's. Each is also given with its nodes, once that is asked for.
    logs: Vec<(Vec<Line>, OnceLock<Vec<Line>>)>,
    /// The files with errors that the run would have used.
    pub left_out: Vec<String>,
    /// The first fault that no step expects, or else the first of all, in words.
    pub warning: Option<String>,
    pub is_warning_expected: bool,
    pub runaway: Option<Runaway>,
    pub runs_graphs: bool,
    /// Whether the stage has End turn.
    pub counts_turns: bool,
    /// Each actor's abilities with their items, in the order in which they are first granted.
    pub granted: HashMap<ActorId, Vec<FirstGrant>>,
    /// Whether going through it again is work for a job.
    pub is_long: bool,
}

/// The first time in a run that an actor is given an ability.
pub struct FirstGrant {
    /// The ability, and its item.
    pub slot: (AbilityId, Option<ActorId>),
    actor: ActorId,
    at: Micros,
    has_input: OnceLock<bool>,
}

impl FirstGrant {
    /// No event tells this, so the run is played to then, once.
    pub fn has_input(&self, trace: &Trace) -> bool {
        *self.has_input.get_or_init(|| {
            let playback = trace.playback_at(self.at);
            let mut grants = playback.world().grants(self.actor).into_iter().flatten();
            grants.any(|grant| (grant.ability(), grant.item()) == self.slot && grant.input().is_some())
        })
    }
}

impl Run {
    pub(super) fn of(trace: Trace, left_out: Vec<String>) -> Self {
        let mut warnings = trace.events.iter().filter(|event| matches!(event.kind, EventKind::Warning(_)));
        // A fault is an outcome only once, and that may be on a client which predicted it.
        let faults = trace.outcomes.iter().filter_map(|outcome| match &outcome.verdict {
            Verdict::Fault { warning, .. } => Some(warning),
            _ => None,
        });
        let faults: Vec<_> = faults.collect();
        let unexpected = warnings
            .clone()
            .find(|event| matches!(&event.kind, EventKind::Warning(own) if faults.contains(&own)));
        let warning = unexpected.or_else(|| warnings.next());
        let mut granted = HashMap::<_, Vec<FirstGrant>>::new();
        for event in &trace.events {
            if let EventKind::Granted { ability, item, .. } = event.kind {
                let slots = granted.entry(event.actor).or_default();
                if !slots.iter().any(|first| first.slot == (ability, item)) {
                    slots.push(FirstGrant {
                        slot: (ability, item),
                        actor: event.actor,
                        at: event.at,
                        has_input: OnceLock::new(),
                    });
                }
            }
        }
        let timeline = Timeline::new(&trace);
        Self {
            granted,
            counts_turns: has_turns(&trace),
            is_warning_expected: unexpected.is_none(),
            warning: warning.map(|event| format!("At {}, {}.", event.at, describe(&trace, event))),
            runs_graphs: trace.events.iter().any(|event| matches!(event.kind, EventKind::NodeRan { .. })),
            runaway: Runaway::of(&trace).filter(|_| trace.recorded.is_none()),
            is_long: trace.stopped.is_some() || trace.event_count() > SHORT_WORK,
            timeline: timeline.into(),
            logs: [&trace]
                .into_iter()
                .chain(&trace.clients)
                .map(|seen| (lines(seen), OnceLock::new()))
                .collect(),
            left_out,
            trace: trace.into(),
        }
    }

    pub(super) fn of_nothing(library: &Library) -> Self {
        let file = AssetFile::bare(quick_look::FILE, Asset::Scenario(Scenario::default()));
        Self::of(Trace::record(library, file.into(), Options::default()), Vec::new())
    }

    pub(super) fn discard(self) {
        if self.is_long {
            jobs::discard(self);
        }
    }

    /// As a client saw it, or else the server.
    pub(super) fn log(&self, client: Option<usize>, with_nodes: bool) -> &[Line] {
        let seen = client.and_then(|client| self.trace.clients.get(client).zip(self.logs.get(client + 1)));
        let (trace, (plain, full)) = seen.unwrap_or((&self.trace, &self.logs[0]));
        if with_nodes { full.get_or_init(|| lines_with_nodes(trace)) } else { plain }
    }
}

/// All that a run depends on.
pub(super) struct Order {
    pub library: Library,
    /// A scenario, or the asset to take a quick look at.
    pub subject: Option<Arc<AssetFile>>,
    pub level: f64,
    /// For an actor template.
    pub build: Build,
    pub tries: Vec<Amendment>,
    /// For a quick look, with the actor that the player controls.
    pub network: Option<(Network, String)>,
    pub overtime: Overtime,
    pub is_running: bool,
}

/// What an order came to.
pub(super) struct Played {
    pub run: Run,
    pub overtime: Overtime,
    pub took: Duration,
}

/// An order that is being played.
pub(super) struct Playing {
    job: Job<Option<Played>>,
    /// Whether it was played on this thread.
    pub is_ready: bool,
    began: Instant,
    expected: Duration,
}

impl Playing {
    pub fn take(&self) -> Option<Played> {
        self.job.take()?
    }

    /// Whether a newer order had better wait for it.
    pub fn is_nearly_done(&self) -> bool {
        self.expected.max(self.began.elapsed()) < BRIEF
    }

    /// The share that is done. A run that ends before anyone could read this has none, so that nothing flickers.
    pub fn share(&self, ctx: &egui::Context) -> Option<f32> {
        ctx.request_repaint_after(BRIEF);
        let (done, total) = self.job.progress().counts();
        (!self.is_nearly_done()).then(|| done as f32 / total.max(1) as f32)
    }
}

impl Order {
    /// `expected` is how long the subject's last run took.
    pub fn start(self, ctx: &egui::Context, is_large: bool, expected: Duration) -> Playing {
        let began = Instant::now();
        let is_long = self.subject.as_ref().is_some_and(|file| match file.asset() {
            // A network's own work is not counted.
            Some(Asset::Scenario(scenario)) => scenario.network.is_some(),
            _ => {
                self.network.is_some() || (is_large && quick_look::searches_the_project(&self.library, file))
            }
        });
        let short = (!is_long && expected < SHORT).then(|| self.play(SHORT_WORK, &Progress::default()));
        let is_ready = matches!(short, Some(Some(_))) || jobs::are_waited_for(ctx);
        let job = match short.flatten() {
            Some(played) => Job::finished(Some(played)),
            None => jobs::start(ctx, move |progress| self.play(MAX_WORK, progress)),
        };
        Playing { job, is_ready, began, expected }
    }

    fn play(&self, most_work: u64, progress: &Progress) -> Option<Played> {
        let (began, checked, mut overtime) = (Instant::now(), self.library.checked(), self.overtime);
        let file = overtime.lengthened(self.scenario(), self.is_running);
        let trace = Trace::record_with(
            &self.library,
            file,
            traced(Options::default()).most_work(most_work),
            progress,
        );
        if progress.is_cancelled() || (trace.stopped.is_some() && most_work < MAX_WORK) {
            return None;
        }
        let left_out =
            errors_reached(checked, &trace.file).iter().map(|error| error.file().to_owned()).collect();
        let mut run = Run::of(trace, left_out);
        run.is_long |= most_work > SHORT_WORK;
        Some(Played { run, overtime, took: began.elapsed() })
    }

    fn scenario(&self) -> Arc<AssetFile> {
        let mut scenario = match &self.subject {
            Some(file) if file.kind() == AssetKind::Scenario => return Arc::clone(file),
            Some(file) if file.kind() == AssetKind::Actor => {
                of_template(&self.library, file.name(), &self.build)
            }
            Some(file) => quick_look::of_asset(&self.library, file, self.level),
            None => quick_look::of_nothing(&self.library),
        };
        make_way(&mut scenario, &self.tries);
        for amendment in &self.tries {
            amendment.apply(&mut scenario);
            if let Amendment::Step(step) = amendment {
                scenario.duration = scenario.duration.max((step.at + 1.0).ceil());
            }
        }
        if let Some((network, player)) = &self.network {
            connect_look(&mut scenario, *network, player, &self.library);
        }
        AssetFile::bare(quick_look::FILE, Asset::Scenario(scenario)).into()
    }
}

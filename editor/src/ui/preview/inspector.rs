//! A game in the preview, from a recording that may still grow or over the live link.

use crate::ui::command::Inspection;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use egui::{Button, Context, Popup, Ui};
use gasworks_runtime::{EventKind, Part};

use super::{Preview, Run, link};
use crate::analysis::job::{Job, Progress};
use crate::analysis::live::{Live, Received};
use crate::analysis::tail::Tail;
use crate::analysis::trace::Trace;
use crate::describe::words::number;
use crate::ui::Command;
use crate::ui::command::PreviewCommand;
use crate::ui::theme::{icons, palette};
use crate::ui::widgets::{Named, banner, dropdown, icon_button, text_box};

const LOOK_EVERY: Duration = Duration::from_millis(200);
/// Of those that the filter lets through.
const MAX_ACTORS: usize = 24;
/// A linked game is asked for a new part after so many events, which keeps each refresh of the timeline short.
const MAX_LIVE_EVENTS: usize = 200_000;

#[derive(Clone)]
enum Source {
    File(Tail),
    Game(Live, Received),
}

impl Source {
    fn has_news(&self) -> bool {
        match self {
            Self::File(tail) => tail.has_news(),
            Self::Game(live, received) => live.received().serial != received.serial,
        }
    }

    fn catch_up(&mut self) {
        match self {
            Self::File(tail) => tail.catch_up(),
            Self::Game(live, received) => *received = live.received(),
        }
    }

    /// The number of the first part that is kept, and the parts.
    fn parts(&self) -> (usize, &[Part]) {
        match self {
            Self::File(tail) => (0, tail.recording.parts()),
            Self::Game(_, received) => (received.forgotten, received.recording.parts()),
        }
    }

    fn restarts(&self) -> u64 {
        if let Self::File(tail) = self { tail.restarts } else { 0 }
    }
}

/// What has been read and played so far.
#[derive(Clone)]
struct Reading {
    source: Source,
    /// Of which beginning of the file, and of which part.
    trace: Option<((u64, usize), Arc<Trace>)>,
    /// The actors that the filter lets through, but that have no lanes.
    hidden: usize,
}

pub(super) struct Inspector {
    reading: Reading,
    choice: Inspection,
    /// `None` when the choice has changed.
    job: Option<Job<(Reading, Option<Run>)>>,
}

impl Inspector {
    pub fn of_file(path: &Path) -> Result<Self, String> {
        Ok(Self::of(Source::File(Tail::open(path)?)))
    }

    pub fn of_game(live: &Live) -> Self {
        Self::of(Source::Game(live.clone(), Received::default()))
    }

    fn of(source: Source) -> Self {
        Self { reading: Reading { source, trace: None, hidden: 0 }, choice: Inspection::default(), job: None }
    }

    pub fn is_of_game(&self) -> bool {
        matches!(self.reading.source, Source::Game(..))
    }

    pub fn choose(&mut self, choice: Inspection) {
        (self.choice, self.job) = (choice, None);
    }

    /// Keeps to the part on show, so that a new one does not take away what the designer has scrubbed back to.
    pub fn stay(&mut self) {
        if let (None, Some(((_, shown), _))) = (self.choice.part, &self.reading.trace) {
            self.choose(Inspection { part: Some(*shown), ..self.choice.clone() });
        }
    }

    /// A newer run, once there is one.
    pub fn poll(&mut self, ctx: &Context) -> Option<Run> {
        let (waits, run) = match &self.job {
            Some(job) => {
                let (reading, run) = job.take()?;
                self.reading = reading;
                (true, run)
            }
            None => (false, None),
        };
        let (reading, choice, waker) = (self.reading.clone(), self.choice.clone(), ctx.clone());
        let work = move |progress: &Progress| {
            // The waiting is done here, so that the window sleeps while the game does.
            while waits && !progress.is_cancelled() {
                std::thread::sleep(LOOK_EVERY);
                if reading.source.has_news() {
                    break;
                }
            }
            if progress.is_cancelled() { (reading, None) } else { read(reading, &choice) }
        };
        self.job = Some(Job::start(move || waker.request_repaint(), work));
        run
    }
}

fn read(mut reading: Reading, choice: &Inspection) -> (Reading, Option<Run>) {
    reading.source.catch_up();
    let (first, parts) = reading.source.parts();
    let Some(last) = parts.len().checked_sub(1) else { return (reading, None) };
    let index = choice.part.map_or(last, |part| part.saturating_sub(first).min(last));
    let key = (reading.source.restarts(), first + index);
    let mut trace = match reading.trace.take().filter(|(of, _)| *of == key) {
        Some((_, trace)) => Arc::unwrap_or_clone(trace),
        None => Trace::of_recording(&parts[index]),
    };
    trace.follow(&parts[index]);
    // The events that tell of the world as it began do not count, or a horde would begin parts for ever.
    let played = trace.events.len() - trace.until(trace.start).len();
    if let Source::Game(live, _) = &reading.source
        && index == last
        && (played > MAX_LIVE_EVENTS || trace.stopped.is_some())
    {
        live.ask_for_part();
    }
    reading.trace = Some((key, Arc::new(trace.clone())));
    let (mut run, wanted) = (Run::of(trace, Vec::new()), choice.actors.trim().to_lowercase());
    let is_wanted = |name: &str| {
        wanted.is_empty() || wanted.split_whitespace().any(|part| name.to_lowercase().contains(part))
    };
    // In a long fight the earliest dead give way, or the living would have no lanes.
    let excess =
        run.timeline.actors.iter().filter(|lanes| is_wanted(&lanes.name)).count().saturating_sub(MAX_ACTORS);
    let despawns = run.trace.events.iter().filter(|event| event.kind == EventKind::Despawned);
    let dead: HashSet<&str> = despawns
        .map(|event| run.trace.actor_name(event.actor))
        .filter(|name| is_wanted(name))
        .take(excess)
        .collect();
    Arc::make_mut(&mut run.timeline).narrow(|name| is_wanted(name) && !dead.contains(name), MAX_ACTORS);
    reading.hidden = excess;
    (reading, Some(run))
}

/// Takes the place of the choice of what plays, and is laid out from the right.
pub(super) fn controls(ui: &mut Ui, preview: &Preview, inspector: &Inspector, commands: &mut Vec<Command>) {
    let (source, mut choice) = (&inspector.reading.source, inspector.choice.clone());
    let (name, look, closing) = match source {
        Source::File(tail) => (
            tail.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            (icons::RECORD, palette(ui).error),
            "Close the recording",
        ),
        Source::Game(live, _) => {
            (live.name.clone(), (icons::BROADCAST, link::colour(ui, &live.status())), "Detach from the game")
        }
    };
    if icon_button(ui, icons::X, closing).clicked() {
        commands.push(Command::Preview(PreviewCommand::CloseRecording));
    }
    let (first, parts) = source.parts();
    let last = first + parts.len().saturating_sub(1);
    let shown = choice.part.map_or(last, |part| part.clamp(first, last));
    let label = if last > 0 { format!("{name}, part {}", shown + 1) } else { name };
    let button = dropdown(ui, Some(look), label, 180.0).named("Part of the recording");
    Popup::menu(&button.on_hover_text("A reload that adds, renames or removes something begins a new part"))
        .show(|ui| {
            egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                for (index, part) in (first..).zip(parts) {
                    let span =
                        format!("{} s to {} s", number(part.start().seconds()), number(part.end().seconds()));
                    if ui
                        .add(Button::selectable(index == shown, format!("Part {}: {span}", index + 1)))
                        .clicked()
                    {
                        choice.part = (index < last).then_some(index);
                        commands.push(Command::Preview(PreviewCommand::Seek(f64::MAX)));
                    }
                }
            });
            if inspector.is_of_game() {
                ui.separator();
                if ui.button("Show the preview, and stay attached").clicked() {
                    commands.push(Command::Preview(PreviewCommand::HideGame));
                }
            }
        });
    let follows = preview.is_at_end() && choice.part.is_none();
    let follow = ui.add(Button::selectable(follows, "Follow"));
    if follow.on_hover_text("Keeps the playhead at the end as the game goes on").clicked() {
        let time = if follows { preview.run.timeline.duration - 0.001 } else { f64::MAX };
        commands.push(Command::Preview(PreviewCommand::Seek(time)));
        choice.part = None;
    }
    ui.add(text_box(&mut choice.actors).hint_text("All actors").desired_width(90.0)).named("Actors to show");
    if choice != inspector.choice {
        commands.push(Command::Preview(PreviewCommand::Inspect(choice)));
    }
}

pub(super) fn banners(ui: &mut Ui, run: &Run, inspector: &Inspector, commands: &mut Vec<Command>) {
    let (Reading { source, trace, hidden }, palette) = (&inspector.reading, palette(ui));
    let tail = match source {
        Source::File(tail) => Some(tail),
        Source::Game(live, _) => {
            link::status_banner(ui, live, trace.is_some(), commands);
            None
        }
    };
    let troubles = [
        tail.and_then(|tail| tail.fault.as_ref()).map(|why| format!("The rest of the recording cannot be read: {why}.")),
        run.trace.stopped.map(|stopped| {
            format!("This part is shown up to {}, as it is very long. A game begins a new part each time it starts recording.", stopped.at)
        }),
        run.trace.recorded.as_ref().filter(|recorded| recorded.is_out_of_step).map(|_| {
            "The replay differs from what the game did. Open it with the version of Gasworks that the game uses.".to_owned()
        }),
    ];
    troubles.into_iter().flatten().for_each(|words| _ = banner(ui, palette.of_problem(false), &words, None));
    let notes = [
        (trace.is_none() && tail.is_some_and(|tail| tail.fault.is_none()))
            .then(|| "Reading the recording…".to_owned()),
        (*hidden > 0).then(|| format!("Actors without lanes: {hidden}. Type a part of a name to see them.")),
    ];
    notes.into_iter().flatten().for_each(|words| _ = banner(ui, (icons::INFO, palette.weak), &words, None));
}

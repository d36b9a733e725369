//! A game's recording in the preview, which follows the file as it grows.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use egui::{Button, Context, Popup, Ui};

use super::{Preview, PreviewCommand, Run};
use crate::analysis::job::{Job, Progress};
use crate::analysis::tail::Tail;
use crate::analysis::trace::Trace;
use crate::analysis::words::number;
use crate::ui::Command;
use crate::ui::theme::{icons, palette};
use crate::ui::widgets::{Named, banner, dropdown, icon_button, text_box};

const LOOK_EVERY: Duration = Duration::from_millis(200);
/// Of those that the filter lets through.
const MAX_ACTORS: usize = 24;

/// What the designer has chosen to see.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    /// `None` for the latest.
    part: Option<usize>,
    /// A part of the names of the actors that get lanes.
    actors: String,
}

/// What has been read and played so far.
#[derive(Clone)]
struct Reading {
    tail: Tail,
    /// Of which beginning of the file, and of which part.
    trace: Option<((u64, usize), Arc<Trace>)>,
    /// The actors that the filter lets through, but that have no lanes.
    hidden: usize,
}

pub(super) struct Inspector {
    reading: Reading,
    choice: Choice,
    /// `None` when the choice has changed.
    job: Option<Job<(Reading, Option<Run>)>>,
}

impl Inspector {
    pub fn open(path: &Path) -> Result<Self, String> {
        let reading = Reading { tail: Tail::open(path)?, trace: None, hidden: 0 };
        Ok(Self { reading, choice: Choice::default(), job: None })
    }

    pub fn choose(&mut self, choice: Choice) {
        (self.choice, self.job) = (choice, None);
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
            // The waiting is done here, so that the window sleeps while the file does.
            while waits && !progress.is_cancelled() {
                std::thread::sleep(LOOK_EVERY);
                if reading.tail.has_news() {
                    break;
                }
            }
            if progress.is_cancelled() { (reading, None) } else { read(reading, &choice) }
        };
        self.job = Some(Job::start(move || waker.request_repaint(), work));
        run
    }
}

fn read(mut reading: Reading, choice: &Choice) -> (Reading, Option<Run>) {
    reading.tail.catch_up();
    let (tail, parts) = (&reading.tail, reading.tail.recording.parts());
    let Some(last) = parts.len().checked_sub(1) else { return (reading, None) };
    let index = choice.part.unwrap_or(last).min(last);
    let mut trace = match reading.trace.take().filter(|(of, _)| *of == (tail.restarts, index)) {
        Some((_, trace)) => Arc::unwrap_or_clone(trace),
        None => Trace::of_recording(&parts[index]),
    };
    trace.follow(&parts[index]);
    reading.trace = Some(((tail.restarts, index), Arc::new(trace.clone())));
    let (mut run, wanted) = (Run::of(trace, Vec::new()), choice.actors.trim().to_lowercase());
    let is_wanted = |name: &str| {
        wanted.is_empty() || wanted.split_whitespace().any(|part| name.to_lowercase().contains(part))
    };
    reading.hidden = Arc::make_mut(&mut run.timeline).narrow(is_wanted, MAX_ACTORS);
    (reading, Some(run))
}

/// Takes the place of the choice of what plays, and is laid out from the right.
pub(super) fn controls(ui: &mut Ui, preview: &Preview, inspector: &Inspector, commands: &mut Vec<Command>) {
    let (tail, mut choice) = (&inspector.reading.tail, inspector.choice.clone());
    if icon_button(ui, icons::X, "Close the recording").clicked() {
        commands.push(Command::Preview(PreviewCommand::CloseRecording));
    }
    let (parts, name) = (tail.recording.parts(), tail.path.file_name().unwrap_or_default().to_string_lossy());
    let shown = choice.part.unwrap_or(parts.len().saturating_sub(1));
    let label = if parts.len() > 1 { format!("{name}, part {}", shown + 1) } else { name.into_owned() };
    let button =
        dropdown(ui, Some((icons::RECORD, palette(ui).error)), label, 180.0).named("Part of the recording");
    Popup::menu(&button.on_hover_text("A reload that adds, renames or removes something begins a new part"))
        .show(|ui| {
            for (index, part) in parts.iter().enumerate() {
                let span =
                    format!("{} s to {} s", number(part.start().seconds()), number(part.end().seconds()));
                if ui.add(Button::selectable(index == shown, format!("Part {}: {span}", index + 1))).clicked()
                {
                    choice.part = (index + 1 < parts.len()).then_some(index);
                }
            }
        });
    let follow = ui.add(Button::selectable(preview.is_at_end(), "Follow"));
    if follow.on_hover_text("Keeps the playhead at the end as the game goes on").clicked() {
        let behind = preview.run.timeline.duration - 0.001;
        commands.push(Command::Preview(PreviewCommand::Seek(if preview.is_at_end() {
            behind
        } else {
            f64::MAX
        })));
    }
    ui.add(text_box(&mut choice.actors).hint_text("All actors").desired_width(90.0)).named("Actors to show");
    if choice != inspector.choice {
        commands.push(Command::Preview(PreviewCommand::Inspect(choice)));
    }
}

pub(super) fn banners(ui: &mut Ui, run: &Run, inspector: &Inspector) {
    let (Reading { tail, trace, hidden }, palette) = (&inspector.reading, palette(ui));
    let troubles = [
        tail.fault.as_ref().map(|why| format!("The rest of the recording cannot be read: {why}.")),
        run.trace.stopped.map(|stopped| {
            format!("This part is shown up to {}, as it is very long. A game begins a new part each time it starts recording.", stopped.at)
        }),
        run.trace.recorded.as_ref().filter(|recorded| recorded.is_out_of_step).map(|_| {
            "The replay differs from what the game did. Open it with the version of Gasworks that the game uses.".to_owned()
        }),
    ];
    troubles.into_iter().flatten().for_each(|words| _ = banner(ui, palette.of_problem(false), &words, None));
    let notes = [
        (trace.is_none() && tail.fault.is_none()).then(|| "Reading the recording…".to_owned()),
        (*hidden > 0).then(|| format!("Actors without lanes: {hidden}. Type a part of a name to see them.")),
    ];
    notes.into_iter().flatten().for_each(|words| _ = banner(ui, (icons::INFO, palette.weak), &words, None));
}

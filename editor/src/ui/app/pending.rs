//! Saving and renaming, which run in jobs, one at a time.
//!
//! Plain edits go on meanwhile. A save leaves them unsaved, and a rename starts again so as to reach them too. Any
//! other command whose outcome depends on the job is held back, and runs after it.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};

use egui::Context;
use gasworks_schemas::Project;

use super::App;
use super::commands::edit_notice;
use crate::analysis::job::Job;
use crate::describe::words::counted;
use crate::document::{Edit, Prepared, Reading, Writing};
use crate::ui::command::Command;
use crate::ui::jobs;
use crate::ui::shell::{Dialog, Notice};
use crate::ui::workspace::Workspace;

#[derive(Default)]
pub(super) struct Pending {
    work: Option<Work>,
    held: VecDeque<Command>,
    /// The dialog that started the work. If that fails, it comes back with the reason.
    pub asked_by: Option<Dialog>,
}

enum Work {
    /// A save's first half, with the project as it was when the save was asked for.
    Reading(Guarded<Reading>, Project),
    Writing(Guarded<Writing>),
    /// `revision` is the document's when the job began.
    Renaming {
        job: Guarded<Result<Prepared, String>>,
        edit: Edit,
        revision: u64,
    },
}

/// A job that fails where another would panic, since saving and closing would wait for that one for ever.
type Guarded<T> = Job<Result<T, String>>;

fn start<T: Send + 'static>(ctx: &Context, work: impl FnOnce() -> T + Send + 'static) -> Guarded<T> {
    jobs::start(ctx, |_| {
        catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
            "a fault in Gasworks stopped it; your edits are still here, and not saved".to_owned()
        })
    })
}

enum Step {
    Waiting,
    Next(Work),
    Done(Notice),
}

impl Work {
    fn renaming(ctx: &Context, workspace: &Workspace, edit: Edit) -> Result<Self, String> {
        let prepare = workspace.document.preparer(edit.clone())?;
        Ok(Self::Renaming { job: start(ctx, prepare), edit, revision: workspace.document.revision() })
    }

    fn step(&self, ctx: &Context, workspace: &mut Workspace) -> Result<Step, String> {
        match self {
            Self::Reading(job, asked_for) => {
                let Some(reading) = job.take().transpose()? else { return Ok(Step::Waiting) };
                let revision = workspace.document.revision();
                workspace.changing(|document| document.prepare_save(reading)).0?;
                let document = &workspace.document;
                // To write the earlier project would take back what has just come from the disk.
                let project = if document.revision() == revision { asked_for } else { document.project() };
                let write = document.writer(project.clone());
                Ok(Step::Next(Self::Writing(start(ctx, write))))
            }
            Self::Writing(job) => {
                let Some(writing) = job.take().transpose()? else { return Ok(Step::Waiting) };
                let saved = workspace.finish_save(ctx, writing)?;
                Ok(Step::Done(Notice::info(match saved.len() {
                    0 => "Nothing to save".to_owned(),
                    files => format!("Saved {}", counted(files, "file")),
                })))
            }
            Self::Renaming { job, edit, revision } => {
                let Some(prepared) = job.take().transpose()? else { return Ok(Step::Waiting) };
                if *revision != workspace.document.revision() {
                    jobs::discard(prepared);
                    return Self::renaming(ctx, workspace, edit.clone()).map(Step::Next);
                }
                let before = workspace.document.project().clone();
                workspace.changing(|document| document.commit(prepared?, None)).0?;
                Ok(Step::Done(edit_notice(&edit.label(), &before, workspace.document.project())))
            }
        }
    }
}

fn is_rename(command: &Command) -> bool {
    matches!(command, Command::Edit(edit) if edit.is_rename())
}

impl Pending {
    pub fn is_busy(&self) -> bool {
        self.work.is_some()
    }

    pub fn is_saving(&self) -> bool {
        matches!(self.work, Some(Work::Reading(..) | Work::Writing(_)))
    }

    pub fn awaits_rename(&self) -> bool {
        matches!(self.work, Some(Work::Renaming { .. })) || self.held.iter().any(is_rename)
    }

    /// Gives the command back if it can run now.
    pub fn hold_back(&mut self, command: Command) -> Option<Command> {
        let must_wait = match command {
            Command::Save | Command::Leave(_) | Command::Resolve { .. } | Command::Recover(_) => true,
            Command::Undo | Command::Redo | Command::Choose(_) => self.awaits_rename(),
            _ => is_rename(&command),
        };
        if !(must_wait && self.is_busy()) {
            return Some(command);
        }
        // A key that is kept down repeats.
        if !matches!((self.held.back(), &command), (Some(Command::Save), Command::Save)) {
            self.held.push_back(command);
        }
        None
    }
}

impl Drop for Pending {
    /// However the editor ends, it does not cut a save short.
    fn drop(&mut self) {
        if let Some(Work::Writing(job)) = &self.work {
            job.wait();
        }
    }
}

impl App {
    pub(super) fn start_saving(&mut self, ctx: &Context) -> Result<(), String> {
        let Some(workspace) = &mut self.workspace else { return Ok(()) };
        workspace.stop_reloading();
        let read = workspace.document.reader();
        let project = workspace.document.project().clone();
        self.pending.work = Some(Work::Reading(start(ctx, read), project));
        self.notice = Notice::default();
        self.advance(ctx)
    }

    pub(super) fn start_renaming(&mut self, ctx: &Context, edit: Edit) -> Result<(), String> {
        let Some(workspace) = &self.workspace else { return Ok(()) };
        self.pending.work = Some(Work::renaming(ctx, workspace, edit)?);
        self.notice = Notice::info("Renaming…");
        if jobs::are_waited_for(ctx) { self.advance(ctx) } else { Ok(()) }
    }

    /// Takes the work as far as its jobs have got.
    fn advance(&mut self, ctx: &Context) -> Result<(), String> {
        while let Some(work) = self.pending.work.take()
            && let Some(workspace) = &mut self.workspace
        {
            match work.step(ctx, workspace) {
                Ok(Step::Waiting) => {
                    if !self.notice.is_error() {
                        let is_rename = matches!(work, Work::Renaming { .. });
                        self.notice = Notice::info(if is_rename { "Renaming…" } else { "Saving…" });
                    }
                    self.pending.work = Some(work);
                    break;
                }
                Ok(Step::Next(next)) => self.pending.work = Some(next),
                Ok(Step::Done(_)) if self.notice.is_error() => {}
                Ok(Step::Done(notice)) => self.notice = notice,
                Err(why) => {
                    self.notice = Notice::default();
                    return Err(why);
                }
            }
        }
        Ok(())
    }

    /// Takes in a job that has ended, and runs what was held back for it.
    pub(super) fn go_on(&mut self, ctx: &Context) {
        // A dialog may hold an edit that was made from the project as it is, which has to go first.
        let is_renaming = matches!(self.pending.work, Some(Work::Renaming { .. }));
        if is_renaming && self.dialog.is_some() && self.pending.held.is_empty() {
            return;
        }
        let outcome = self.advance(ctx);
        if self.pending.is_busy() {
            return;
        }
        let asked_by = self.pending.asked_by.take();
        if let Err(why) = outcome {
            self.fail(why, asked_by);
        }
        while !self.pending.is_busy()
            && let Some(command) = self.pending.held.pop_front()
        {
            // The user has had no time to read it.
            let error = self.notice.is_error().then(|| std::mem::take(&mut self.notice));
            match (self.run(ctx, command), error) {
                (Err(why), _) => self.fail(why, None),
                (Ok(()), Some(error)) => self.notice = error,
                (Ok(()), None) => {}
            }
        }
    }

    fn fail(&mut self, why: String, asked_by: Option<Dialog>) {
        // These counted on success: an undo would now take back something else, and leaving would hide the reason.
        self.pending.held.retain(|command| {
            !matches!(command, Command::Undo | Command::Redo | Command::Leave(_) | Command::Choose(_))
        });
        match asked_by {
            Some(mut dialog) if self.dialog.is_none() => {
                dialog.refuse(why);
                self.dialog = Some(dialog);
            }
            _ => self.notice = Notice::late_error(why),
        }
    }
}

//! Opening a project, and leaving it.

use std::path::{Path, PathBuf};

use egui::{Context, ViewportCommand};
use gasworks_schemas::SETTINGS_FILE;

use super::App;
use super::pending::Pending;
use crate::document::{Abandoned, Document, Recovery};
use crate::manual::Place;
use crate::starter::Sample;
use crate::ui::command::Leaving;
use crate::ui::command::Pane;
use crate::ui::shell::{self, Notice};
use crate::ui::workspace::Workspace;
use crate::ui::{Preferences, jobs};

impl App {
    /// For the projects that are opened from now on.
    pub fn keep_recovery_copies_in(&mut self, home: PathBuf) {
        self.recovery_home = Some(home);
    }

    pub fn adopt(&mut self, ctx: &Context, document: Document) {
        self.close_project();
        self.preferences.note_opened(document.folder());
        self.notice =
            document.interrupted_save().map(|what| Notice::error(what.to_owned())).unwrap_or_default();
        let session = self.preferences.session(document.folder());
        if let Some(page) = session.manual.as_deref().filter(|_| self.manual.page().is_none())
            && let Some(spot) = Place::new(page).find()
        {
            self.manual.go_to(spot);
        }
        let (workspace, waker) = (self.workspace.insert(Workspace::new(document, session)), ctx.clone());
        let start = |home| Recovery::start(home, &workspace.document, move || waker.request_repaint());
        workspace.recovery = self.recovery_home.as_deref().map(start);
        self.catch_up(ctx, false);
    }

    /// What the next run starts with.
    pub fn preferences(&mut self) -> &Preferences {
        self.note_session();
        &self.preferences
    }

    fn note_session(&mut self) {
        if let Some(workspace) = &self.workspace {
            let session = workspace.session(self.manual.page().map(|page| page.path.clone()));
            self.preferences.note_session(workspace.document.folder(), session);
        }
    }

    /// The user has saved its edits, or given them up.
    fn close_project(&mut self) {
        self.note_session();
        self.recent = None;
        self.looking_up = None;
        self.pending = Pending::default();
        self.workspace.take().and_then(|workspace| workspace.recovery).into_iter().for_each(Recovery::close);
        self.opening = None;
    }

    /// Reads a project in a job. What is no project at all is refused at once, and leaves the open one as it is.
    pub fn open(&mut self, ctx: &Context, folder: PathBuf) -> Result<(), String> {
        if !folder.join(SETTINGS_FILE).is_file() {
            return Document::open(&folder).map(|document| self.adopt(ctx, document));
        }
        self.close_project();
        self.opening = Some((folder.clone(), jobs::start(ctx, move |_| Document::open(&folder))));
        self.take_opened(ctx)
    }

    pub(super) fn take_opened(&mut self, ctx: &Context) -> Result<(), String> {
        let Some(opened) = self.opening.as_ref().and_then(|(_, job)| job.take()) else { return Ok(()) };
        self.opening = None;
        opened.map(|document| self.adopt(ctx, document))
    }

    /// Opens the project that a crash last left with unsaved edits, if there is one. The crash may have come before
    /// the recent projects were stored.
    pub fn open_interrupted(&mut self, ctx: &Context) -> bool {
        let folder = self.recovery_home.as_deref().and_then(Abandoned::latest_project);
        // As the user spelt it, so that it is not listed twice.
        let known = self
            .preferences
            .recent
            .iter()
            .find(|known| folder.is_some() && known.canonicalize().ok() == folder);
        known.cloned().or(folder).is_some_and(|folder| self.open(ctx, folder).is_ok())
    }

    pub(in crate::ui) fn open_last_or_sample(&mut self, ctx: &Context) {
        let last = self.preferences.recent.first().filter(|folder| folder.join(SETTINGS_FILE).is_file());
        if let Err(why) = self.leave(ctx, last.cloned().map_or(Leaving::Sample(Sample::Arena), Leaving::Open))
        {
            self.notice = Notice::error(why);
        }
    }

    pub(in crate::ui) fn open_recording(&mut self, ctx: &Context, path: &Path) -> Result<(), String> {
        shell::reveal(&mut self.preferences.layout, Pane::Timeline);
        // It plays in a workspace, so it cannot wait for one.
        if let Some((folder, _)) = self.opening.take() {
            self.adopt(ctx, Document::open(&folder)?);
        }
        self.workspace.as_mut().map_or(Ok(()), |workspace| workspace.preview.open_recording(path))
    }

    pub(super) fn leave(&mut self, ctx: &Context, leaving: Leaving) -> Result<(), String> {
        match leaving {
            Leaving::Open(folder) => self.open(ctx, folder)?,
            Leaving::New(starter, folder) => {
                starter.create(&folder)?;
                self.adopt(ctx, Document::open(&folder)?);
            }
            Leaving::Sample(sample) => self.play_sample(ctx, sample)?,
            Leaving::Tutorial(tutorial) => self.follow_tutorial(ctx, tutorial)?,
            Leaving::Close => self.close_project(),
            Leaving::Quit => {
                self.pending = Pending::default();
                self.workspace
                    .as_mut()
                    .and_then(|it| it.recovery.take())
                    .into_iter()
                    .for_each(Recovery::close);
                self.may_close = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
        Ok(())
    }
}

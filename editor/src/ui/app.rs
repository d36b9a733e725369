//! Draws a frame, then carries out what it asked for.

use std::path::{Path, PathBuf};

use egui::{Context, Id, Ui, ViewportCommand};
use gasworks_schemas::{Project, SETTINGS_FILE};

use super::command::{Command, Leaving};
use super::fonts::{self, SystemFonts};
use super::shell::{self, Answer, Dialog, FileDialogs, Notice, Pane, Purpose};
use super::workspace::Workspace;
use super::{Preferences, jobs, theme};
use crate::analysis::curve_table::curve_table;
use crate::analysis::job::Job;
use crate::analysis::timeline::Timeline;
use crate::analysis::words::counted;
use crate::document::{Abandoned, Document, Edit, Gesture, Recovery, Watcher, write_output};
use crate::starter::Starter;

pub struct App {
    preferences: Preferences,
    file_dialogs: FileDialogs,
    /// Where copies of unsaved edits go. Without it, none are kept.
    recovery_home: Option<PathBuf>,
    workspace: Option<Workspace>,
    /// The project that is being read, while there is no workspace.
    opening: Option<(PathBuf, Job<Result<Document, String>>)>,
    dialog: Option<Dialog>,
    notice: Notice,
    /// The widget being dragged or typed in, and the number of that stretch of work.
    gesture: (Option<Id>, Gesture),
    fonts: SystemFonts,
    /// The project whose text the fonts are known to cover.
    covered: Project,
    title: String,
    may_close: bool,
}

impl App {
    pub fn new(ctx: &Context, preferences: Preferences, file_dialogs: FileDialogs) -> Self {
        fonts::install(ctx);
        theme::install(ctx);
        Self {
            preferences,
            file_dialogs,
            recovery_home: None,
            workspace: None,
            opening: None,
            dialog: None,
            notice: Notice::default(),
            gesture: (None, 0),
            fonts: SystemFonts::default(),
            covered: Project::default(),
            title: String::new(),
            may_close: false,
        }
    }

    /// For the projects that are opened from now on.
    pub fn keep_recovery_copies_in(&mut self, home: PathBuf) {
        self.recovery_home = Some(home);
    }

    pub fn adopt(&mut self, ctx: &Context, document: Document) {
        self.close_project();
        self.preferences.note_opened(document.folder());
        self.notice =
            document.interrupted_save().map(|what| Notice::error(what.to_owned())).unwrap_or_default();
        let (workspace, waker) = (self.workspace.insert(Workspace::new(document)), ctx.clone());
        let start = |home| Recovery::start(home, &workspace.document, move || waker.request_repaint());
        workspace.recovery = self.recovery_home.as_deref().map(start);
        self.watch(ctx);
        self.catch_up(ctx);
    }

    /// The user has saved its edits, or given them up.
    fn close_project(&mut self) {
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

    fn take_opened(&mut self, ctx: &Context) -> Result<(), String> {
        let Some(opened) = self.opening.as_ref().and_then(|(_, job)| job.take()) else { return Ok(()) };
        self.opening = None;
        opened.map(|document| self.adopt(ctx, document))
    }

    fn watch(&mut self, ctx: &Context) {
        let (Some(workspace), waker) = (&mut self.workspace, ctx.clone()) else { return };
        let watcher =
            Watcher::new(workspace.document.folder(), move |wait| waker.request_repaint_after(wait));
        if let Err(error) = &watcher {
            self.notice = Notice::error(format!("changes on disk will be noticed only on saving: {error}"));
        }
        workspace.watcher = watcher.ok();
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

    pub(super) fn open_last_or_sample(&mut self, ctx: &Context) {
        let last = self.preferences.recent.first().filter(|folder| folder.join(SETTINGS_FILE).is_file());
        if let Err(why) = self.leave(ctx, last.cloned().map_or(Leaving::Sample, Leaving::Open)) {
            self.notice = Notice::error(why);
        }
    }

    pub(super) fn open_recording(&mut self, ctx: &Context, path: &Path) -> Result<(), String> {
        shell::reveal(&mut self.preferences.layout, Pane::Timeline);
        // It plays in a workspace, so it cannot wait for one.
        if let Some((folder, _)) = self.opening.take() {
            self.adopt(ctx, Document::open(&folder)?);
        }
        self.workspace.as_mut().map_or(Ok(()), |workspace| workspace.preview.open_recording(path))
    }

    pub fn document(&self) -> Option<&Document> {
        Some(&self.workspace.as_ref()?.document)
    }

    /// What the timeline pane plots.
    pub fn timeline(&self) -> Option<&Timeline> {
        Some(&*self.workspace.as_ref()?.preview.run().timeline)
    }

    /// Whether the Tests pane has yet to catch up with the document.
    pub fn is_testing(&self) -> bool {
        self.workspace.as_ref().is_some_and(|workspace| workspace.tests.is_running())
    }

    /// Whether a job other than the tests has yet to bring the window up to date.
    pub fn is_working(&self) -> bool {
        self.opening.is_some() || self.workspace.as_ref().is_some_and(Workspace::is_working)
    }

    /// Whether the timeline on show is about to be replaced.
    pub fn is_playing_again(&self) -> bool {
        self.workspace.as_ref().is_some_and(|workspace| workspace.preview.is_working())
    }

    /// The number of events in the preview's run.
    pub fn events_played(&self) -> usize {
        self.workspace.as_ref().map_or(0, |workspace| workspace.preview.run().trace.events.len())
    }

    /// Does what the end of a frame does when a panel has sent this edit.
    pub fn edit(&mut self, ctx: &Context, edit: Edit) -> Result<(), String> {
        self.run(ctx, Command::Edit(edit))?;
        self.catch_up(ctx);
        Ok(())
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let (ctx, mut commands) = (ui.ctx().clone(), Vec::new());
        let mut last = self.listen(&ctx);
        let is_free =
            |workspace: &Workspace| workspace.document.conflict().is_none() && workspace.offer().is_none();
        if self.dialog.is_none() && self.workspace.as_ref().is_none_or(is_free) {
            last.extend(shell::shortcuts(&ctx, self.workspace.as_ref()));
        }
        let mut from_menus = Vec::new();
        shell::menu_bar(ui, self.workspace.as_ref(), &self.preferences.recent, &mut from_menus);
        shell::status_bar(
            ui,
            self.workspace.as_ref().map(|workspace| &workspace.document),
            &mut self.notice,
            &mut from_menus,
        );
        // Letters meant for a dialog that is not yet drawn must not reach a pane as its shortcuts.
        let is_asking = self.dialog.is_some()
            || from_menus.iter().chain(&last).any(|command| matches!(command, Command::Ask(_)));
        let withheld = is_asking.then(|| ctx.input_mut(|input| std::mem::take(&mut input.events)));
        match (&mut self.workspace, &self.opening) {
            (Some(workspace), _) => shell::panes(ui, &mut self.preferences.layout, workspace, &mut commands),
            (None, Some((folder, _))) => shell::opening(ui, folder),
            (None, None) => shell::welcome(ui, &self.preferences.recent, &mut commands),
        }
        withheld.into_iter().for_each(|events| ctx.input_mut(|input| input.events = events));
        // The panes come first, so that Save includes a name that was still being typed.
        commands.extend(from_menus.into_iter().chain(last));
        self.note_gesture(&ctx);
        self.run_dialog(&ctx, &mut commands);
        for command in commands {
            if let Err(why) = self.run(&ctx, command) {
                self.notice = Notice::error(why);
            }
            ctx.request_repaint();
        }
        self.catch_up(&ctx);
    }

    /// Takes in what comes from outside the panes: the disk, and the window's close button.
    fn listen(&mut self, ctx: &Context) -> Vec<Command> {
        let reloaded = self.workspace.as_mut().map_or(Ok(false), |workspace| workspace.reload(ctx));
        match self.take_opened(ctx).and(reloaded) {
            Ok(true) => self.notice = Notice::info("Reloaded what changed on disk"),
            Ok(false) => {}
            Err(why) => self.notice = Notice::error(why),
        }
        if let Some(why) =
            self.workspace.as_ref().and_then(|workspace| workspace.recovery.as_ref()?.take_failure())
        {
            self.notice = Notice::error(why);
        }
        let dropped = shell::dropped_file(ctx, self.workspace.is_some()).transpose();
        if let Some(Err(why)) = dropped.map(|path| self.use_path(ctx, Purpose::Import, path?)) {
            self.notice = Notice::error(why);
        }
        if self.may_close || !ctx.input(|input| input.viewport().close_requested()) {
            return Vec::new();
        }
        ctx.send_viewport_cmd(ViewportCommand::CancelClose);
        ctx.memory_mut(|memory| memory.stop_text_input());
        vec![Command::Leave(Leaving::Quit)]
    }

    fn note_gesture(&mut self, ctx: &Context) {
        let widget = ctx.dragged_id().or(ctx.drag_stopped_id()).or(ctx.memory(|memory| memory.focused()));
        // A number box hands in a formula only after it has lost the focus, and that is still the same typing.
        let is_ending = widget.is_none()
            && !ctx.input(|input| input.pointer.any_released())
            && self.gesture.0.and_then(|id| ctx.read_response(id)).is_some_and(|last| last.lost_focus());
        if (widget != self.gesture.0 && !is_ending) || ctx.input(|input| input.pointer.any_pressed()) {
            self.gesture = (widget, self.gesture.1 + 1);
        }
    }

    /// Brings the preview, the fonts and the title up to date with the document.
    fn catch_up(&mut self, ctx: &Context) {
        for event in ctx.input(|input| input.events.clone()) {
            if let egui::Event::Text(text)
            | egui::Event::Paste(text)
            | egui::Event::Ime(egui::ImeEvent::Commit(text)) = event
            {
                self.fonts.cover(ctx, &text);
            }
        }
        self.fonts.cover(ctx, self.dialog.as_ref().map_or("", Dialog::foreign_letters));
        let mut title = "Gasworks".to_owned();
        if let Some(workspace) = &mut self.workspace {
            workspace.catch_up(ctx, self.gesture.0.map(|_| self.gesture.1));
            let Workspace { document, preview, tabs, .. } = workspace;
            let project = document.project();
            for file in project.differences(&self.covered).filter_map(|path| project.file(path)) {
                [file.path(), file.text()].into_iter().for_each(|text| self.fonts.cover(ctx, text));
            }
            self.fonts.cover(ctx, &document.folder().to_string_lossy());
            self.covered = project.clone();
            if let Some(path) = preview.take_graph_to_open() {
                tabs.open(&path);
                shell::reveal(&mut self.preferences.layout, Pane::Editor);
                ctx.request_repaint();
            }
            title = format!(
                "{}{} - {title}",
                document.name(),
                if document.unsaved().next().is_some() { " *" } else { "" }
            );
        }
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn run_dialog(&mut self, ctx: &Context, commands: &mut Vec<Command>) {
        let document = self.workspace.as_ref().map(|workspace| &workspace.document);
        if let Some(document) = document.filter(|document| document.conflict().is_some()) {
            return shell::conflict(ctx, document, commands);
        }
        let offer = self.workspace.as_ref().and_then(Workspace::offer).filter(|_| self.dialog.is_none());
        if let Some((document, offer)) = document.zip(offer) {
            return shell::recovery(ctx, document, offer, commands);
        }
        let Some(answer) = self.dialog.as_mut().and_then(|dialog| dialog.show(ctx, document)) else { return };
        let mut dialog = self.dialog.take();
        let outcome = match answer {
            Answer::Cancel => Ok(()),
            Answer::Run(command) => self.run(ctx, command),
            Answer::Path(purpose, path) => self.use_path(ctx, purpose, path),
            Answer::Leave { leaving, save: true } => {
                self.run(ctx, Command::Save).and_then(|()| self.leave(ctx, leaving))
            }
            Answer::Leave { leaving, save: false } => self.leave(ctx, leaving),
        };
        // The dialog stays, with the reason, so that what was typed can be corrected.
        if let (Err(why), Some(refused)) = (outcome, dialog.as_mut()) {
            refused.refuse(why);
            self.dialog = dialog;
        }
        ctx.request_repaint();
    }

    fn run(&mut self, ctx: &Context, command: Command) -> Result<(), String> {
        if let (Command::Reveal(_) | Command::ResetLayout, Some(workspace)) = (&command, &mut self.workspace)
        {
            workspace.tabs.is_maximised = false;
        }
        match command {
            Command::Ask(dialog) => self.dialog = Some(dialog),
            Command::Reveal(pane) => shell::reveal(&mut self.preferences.layout, pane),
            Command::ResetLayout => self.preferences.layout = shell::default_layout(),
            Command::Choose(purpose) => self.choose(ctx, purpose)?,
            Command::Leave(leaving) => match self.document().map_or(0, |document| document.unsaved().count())
            {
                0 => self.leave(ctx, leaving)?,
                _ => self.dialog = Some(Dialog::unsaved(leaving)),
            },
            command => self.run_in_workspace(ctx, command)?,
        }
        Ok(())
    }

    fn run_in_workspace(&mut self, ctx: &Context, command: Command) -> Result<(), String> {
        let Some(workspace) = &mut self.workspace else { return Ok(()) };
        match command {
            Command::Edit(edit) => {
                let is_continuous =
                    matches!(edit, Edit::Change { .. } | Edit::Retype { .. } | Edit::DescribeTag { .. });
                let (label, before) = (edit.label(), workspace.document.project().clone());
                workspace.edit(edit, self.gesture.0.filter(|_| is_continuous).map(|_| self.gesture.1))?;
                // A rename reaches files that are not in view.
                self.notice = match workspace.document.project().differences(&before).count() {
                    files if files > 1 => Notice::info(format!("{label}: {files} files changed")),
                    _ => Notice::default(),
                };
            }
            Command::Import { edit, summary, then } => {
                workspace.edit(edit, None)?;
                self.notice = Notice::info(summary);
                self.run(ctx, *then)?;
            }
            Command::Undo | Command::Redo => {
                let (word, label, step): (_, _, fn(&mut Document)) = match command {
                    Command::Undo => ("Undid", workspace.document.undo_label(), Document::undo),
                    _ => ("Redid", workspace.document.redo_label(), Document::redo),
                };
                self.notice = label.map(|label| Notice::info(format!("{word}: {label}"))).unwrap_or_default();
                workspace.changing(step);
            }
            Command::Save => {
                let saved = workspace.changing(Document::save).0?;
                self.notice = Notice::info(if saved.is_empty() {
                    "Nothing to save".to_owned()
                } else {
                    format!("Saved {}", counted(saved.len(), "file"))
                });
                // A watch ends with the folder that it was on. Every save that brings the folder back writes this file.
                if saved.iter().any(|path| path == SETTINGS_FILE) {
                    self.watch(ctx);
                }
            }
            Command::Show(path, field) => {
                workspace.show(&path);
                workspace.tabs.jump_to(field);
                shell::reveal(&mut self.preferences.layout, Pane::Editor);
            }
            Command::ShowText(path) => {
                workspace.show(&path);
                workspace.tabs.shows_source = true;
                shell::reveal(&mut self.preferences.layout, Pane::Editor);
            }
            Command::FindUsages(subject) => {
                workspace.usages.ask(subject);
                self.run(ctx, Command::Reveal(Pane::Usages))?;
            }
            Command::FollowUsage(path, field) => {
                workspace.usages.hold();
                self.run(ctx, Command::Show(path, Some(field)))?;
            }
            Command::Sweep(path, field, value) => {
                workspace.sweeper.vary(&workspace.document, &workspace.preview, &path, &field, value)?;
                self.run(ctx, Command::Reveal(Pane::Sweep))?;
            }
            Command::CloseTab(path) => {
                workspace.tabs.follow(&path, None);
                workspace.tabs.active().map(str::to_owned).into_iter().for_each(|next| workspace.show(&next));
            }
            Command::Preview(command) => workspace.preview.obey(command),
            Command::Resolve { paths, keep_mine: true } => {
                paths.iter().for_each(|path| workspace.document.keep_mine(path))
            }
            Command::Resolve { paths, keep_mine: false } => {
                drop(workspace.changing(|document| document.take_theirs(&paths)))
            }
            Command::Recover(choice) => workspace.recover(choice)?,
            Command::Ask(_)
            | Command::Reveal(_)
            | Command::ResetLayout
            | Command::Choose(_)
            | Command::Leave(_) => {}
        }
        Ok(())
    }

    fn choose(&mut self, ctx: &Context, purpose: Purpose) -> Result<(), String> {
        let errors = self
            .document()
            .filter(|_| matches!(purpose, Purpose::Export(_)))
            .map_or(0, |document| document.checked().errors().count());
        if errors > 0 {
            shell::reveal(&mut self.preferences.layout, Pane::Problems);
            return Err(format!(
                "the project has {}; fix what Problems lists, then export",
                counted(errors, "error")
            ));
        }
        let suggestion = purpose.suggestion(self.document());
        match self.file_dialogs.ask(purpose, &suggestion) {
            Ok(Some(path)) => self.use_path(ctx, purpose, path)?,
            Ok(None) => {}
            Err(shell::NoFileDialog) => self.dialog = Some(Dialog::path(purpose, &suggestion)),
        }
        Ok(())
    }

    fn use_path(&mut self, ctx: &Context, purpose: Purpose, path: PathBuf) -> Result<(), String> {
        match (purpose, &mut self.workspace) {
            (Purpose::NewProject, _) => self.run(ctx, Command::Leave(Leaving::New(path)))?,
            (Purpose::OpenProject, _) => self.run(ctx, Command::Leave(Leaving::Open(path)))?,
            (Purpose::OpenRecording, _) => self.open_recording(ctx, &path)?,
            (Purpose::Export(what), Some(workspace)) => {
                self.notice = Notice::info(match workspace.document.export(what, &path)? {
                    file if file.is_changed => format!("Exported {} bytes to {}", file.size, path.display()),
                    _ => format!("{} is up to date", path.display()),
                });
            }
            (Purpose::ExportSweep, Some(workspace)) => {
                workspace.sweeper.export(&path)?;
                self.notice = Notice::info(format!("Exported the sweep to {}", path.display()));
            }
            (Purpose::ExportCurves, Some(workspace)) => {
                write_output(&path, &curve_table(workspace.document.project())?)?;
                self.notice = Notice::info(format!("Exported the curves to {}", path.display()));
            }
            (Purpose::Import, Some(_)) => self.dialog = Some(Dialog::import(&path)?),
            _ => {}
        }
        Ok(())
    }

    fn leave(&mut self, ctx: &Context, leaving: Leaving) -> Result<(), String> {
        match leaving {
            Leaving::Open(folder) => self.open(ctx, folder)?,
            Leaving::New(folder) => {
                Starter::Empty.create(&folder)?;
                self.adopt(ctx, Document::open(&folder)?);
            }
            Leaving::Sample => self.adopt(ctx, Document::open(&sample_copy()?)?),
            Leaving::Close => self.close_project(),
            Leaving::Quit => {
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

/// The user's own copy of the sample, made on first use, so that it can be edited and saved like any project.
fn sample_copy() -> Result<PathBuf, String> {
    let copy_in = |home: &Path| {
        let folder = home.join(concat!("sample-", env!("CARGO_PKG_VERSION")));
        if folder.join(SETTINGS_FILE).is_file() {
            Ok(folder)
        } else {
            Starter::Sample.create(&folder).map(|()| folder)
        }
    };
    let own = directories::ProjectDirs::from("", "", "gasworks")
        .and_then(|folders| copy_in(folders.data_dir()).ok());
    own.map_or_else(|| copy_in(&std::env::temp_dir().join("gasworks")), Ok)
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, eframe::APP_KEY, &self.preferences);
    }
}

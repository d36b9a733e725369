//! The window's state, and one frame of it.

mod commands;
mod pending;
mod projects;
mod start;
mod undo;

use std::path::PathBuf;

use egui::{Context, Id, Ui, ViewportCommand};
use gasworks_schemas::Project;

use super::command::{Command, Leaving};
use super::fonts::{self, SystemFonts};
use super::help::Reader;
use super::shell::{self, Answer, Dialog, FileDialogs, Notice, Recent};
use super::workspace::Workspace;
use super::{Preferences, theme, widgets};
use crate::analysis::job::Job;
use crate::analysis::timeline::Timeline;
use crate::document::{Document, Edit, Gesture};
use crate::ui::command::{Pane, Purpose};
use pending::Pending;

pub struct App {
    preferences: Preferences,
    file_dialogs: FileDialogs,
    /// Where copies of unsaved edits go. Without it, none are kept.
    recovery_home: Option<PathBuf>,
    /// Where running games list themselves.
    games: Option<PathBuf>,
    /// Where the copies of the samples and the tutorials' projects go: the first of these that can be written.
    own_projects: Vec<PathBuf>,
    /// The recent projects as they were last found on disk, and the job that looks again.
    recent: Option<Vec<Recent>>,
    looking_up: Option<Job<Vec<Recent>>>,
    manual: Reader,
    workspace: Option<Workspace>,
    /// The project that is being read, while there is no workspace.
    opening: Option<(PathBuf, Job<Result<Document, String>>)>,
    pending: Pending,
    dialog: Option<Dialog>,
    notice: Notice,
    /// The widget being dragged or typed in, and the number of that stretch of work.
    gesture: (Option<Id>, Gesture),
    fonts: SystemFonts,
    /// The project whose text the fonts are known to cover.
    covered: Project,
    title: String,
    may_close: bool,
    /// Whether the window was asked to close while hidden, and has yet to ask about unsaved edits.
    is_close_pending: bool,
}

impl App {
    pub fn new(ctx: &Context, preferences: Preferences, file_dialogs: FileDialogs) -> Self {
        fonts::install(ctx);
        theme::install(ctx);
        Self {
            preferences,
            file_dialogs,
            recovery_home: None,
            games: gasworks_link::listings_folder(),
            own_projects: start::own_project_homes(),
            recent: None,
            looking_up: None,
            manual: Reader::default(),
            workspace: None,
            opening: None,
            pending: Pending::default(),
            dialog: None,
            notice: Notice::default(),
            gesture: (None, 0),
            fonts: SystemFonts::default(),
            covered: Project::default(),
            title: String::new(),
            may_close: false,
            is_close_pending: false,
        }
    }

    pub fn look_for_games_in(&mut self, folder: PathBuf) {
        self.games = Some(folder);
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
        self.opening.is_some()
            || self.is_saving_or_renaming()
            || self.workspace.as_ref().is_some_and(Workspace::is_working)
    }

    pub fn is_saving_or_renaming(&self) -> bool {
        self.pending.is_busy()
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
        self.catch_up(ctx, false);
        Ok(())
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let (ctx, mut commands) = (ui.ctx().clone(), Vec::new());
        let mut last = self.listen(&ctx);
        if self.workspace.as_ref().is_some_and(|workspace| workspace.preview.only_waits()) {
            self.catch_up(&ctx, false);
        }
        let is_free =
            |workspace: &Workspace| workspace.document.conflict().is_none() && workspace.offer().is_none();
        if self.dialog.is_none() && self.workspace.as_ref().is_none_or(is_free) {
            widgets::help::listen(&ctx);
            last.extend(shell::shortcuts(&ctx, self.workspace.as_ref()));
        }
        let mut from_menus = Vec::new();
        shell::menu_bar(ui, self.workspace.as_ref(), &self.preferences.recent, &mut from_menus);
        shell::status_bar(ui, self.workspace.as_ref(), &mut self.notice, &mut from_menus);
        // Letters meant for a dialog that is not yet drawn must not reach a pane as its shortcuts.
        let is_asking = self.dialog.is_some()
            || from_menus.iter().chain(&last).any(|command| matches!(command, Command::Ask(_)));
        let withheld = is_asking.then(|| ctx.input_mut(|input| std::mem::take(&mut input.events)));
        self.manual.show(ui);
        match (&mut self.workspace, &self.opening) {
            (Some(workspace), _) => shell::panes(ui, &mut self.preferences.layout, workspace, &mut commands),
            (None, Some((folder, _))) => shell::opening(ui, folder),
            (None, None) => self.start_page(ui, &mut commands),
        }
        withheld.into_iter().for_each(|events| ctx.input_mut(|input| input.events = events));
        // The panes come first, so that Save includes a name that was still being typed.
        commands.extend(from_menus.into_iter().chain(last));
        if let Some(request) = widgets::help::take_request(&ctx) {
            commands.push(request.place.map_or(Command::OpenManual, Command::Help));
        }
        self.note_gesture(&ctx);
        self.run_dialog(&ctx, &mut commands);
        let has_commands = !commands.is_empty();
        for command in commands {
            if let Err(why) = self.run(&ctx, command) {
                self.notice = Notice::error(why);
            }
            ctx.request_repaint();
        }
        if let Some(why) = widgets::take_refusal(&ctx) {
            self.notice = Notice::error(why);
            ctx.request_repaint();
        }
        self.catch_up(&ctx, !has_commands);
    }

    /// Runs in place of [`Self::show`] while the window is minimised or covered. Closing it brings it back, to ask.
    pub fn tick_hidden(&mut self, ctx: &Context) {
        self.go_on(ctx);
        if let Some(Workspace { recovery: Some(recovery), document, .. }) = &mut self.workspace {
            recovery.keep(document);
        }
        // A name that is being typed becomes an edit only when a frame ends the typing.
        let has_edits = ctx.text_edit_focused()
            || self.pending.is_busy()
            || self.document().is_some_and(|document| document.unsaved().next().is_some());
        if self.may_close || !has_edits || !ctx.input(|input| input.viewport().close_requested()) {
            return;
        }
        self.is_close_pending = true;
        for command in
            [ViewportCommand::CancelClose, ViewportCommand::Minimized(false), ViewportCommand::Focus]
        {
            ctx.send_viewport_cmd(command);
        }
    }

    /// Takes in what comes from outside the panes: a save or a rename, the disk, and the window's close button.
    fn listen(&mut self, ctx: &Context) -> Vec<Command> {
        self.go_on(ctx);
        let reloaded = match &mut self.workspace {
            // A save's own files must not pass for another program's.
            Some(workspace) if !self.pending.is_saving() => workspace.reload(ctx),
            _ => Ok(false),
        };
        match self.take_opened(ctx).and(reloaded) {
            Ok(true) => self.notice.overtake(Notice::info("Reloaded what changed on disk")),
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
        let was_asked = std::mem::take(&mut self.is_close_pending);
        if self.may_close || !(was_asked || ctx.input(|input| input.viewport().close_requested())) {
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
    fn catch_up(&mut self, ctx: &Context, has_drawn: bool) {
        for event in ctx.input(|input| input.events.clone()) {
            if let egui::Event::Text(text)
            | egui::Event::Paste(text)
            | egui::Event::Ime(egui::ImeEvent::Commit(text)) = event
            {
                self.fonts.cover(ctx, &text);
            }
        }
        self.fonts.cover(ctx, self.dialog.as_ref().map_or("", Dialog::foreign_letters));
        if let Some(page) = self.manual.take_fresh_page() {
            self.fonts.cover(ctx, &page.markdown().replace('▸', ""));
        }
        let mut title = "Gasworks".to_owned();
        if let Some(workspace) = &mut self.workspace {
            workspace.is_renaming = self.pending.awaits_rename();
            workspace.catch_up(ctx, self.gesture.0.map(|_| self.gesture.1), has_drawn);
            let Workspace { document, preview, tabs, .. } = workspace;
            let project = document.project();
            for file in project.changes_from(&self.covered).filter_map(|[_, new]| new) {
                self.fonts.cover(ctx, file.path());
                self.fonts.cover(ctx, file.text());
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
        let was_busy = self.pending.is_busy();
        let outcome = match answer {
            Answer::Cancel => Ok(()),
            Answer::Run(command) => self.run(ctx, command),
            Answer::Browse(purpose, typed) => self.browse(purpose, typed),
            Answer::Path(purpose, path) => self.use_path(ctx, purpose, path),
            Answer::Leave { leaving, save: true } => {
                self.run(ctx, Command::Save).and_then(|()| self.run(ctx, Command::Leave(leaving)))
            }
            Answer::Leave { leaving, save: false } => self.leave(ctx, leaving),
        };
        // The dialog stays, with the reason, so that what was typed can be corrected.
        if let (Err(why), Some(refused)) = (outcome, dialog.as_mut()) {
            refused.refuse(why);
            self.dialog = dialog;
        } else if !was_busy && self.pending.is_busy() {
            self.pending.asked_by = dialog;
        }
        ctx.request_repaint();
    }
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().visible()) == Some(false) {
            self.tick_hidden(ctx);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, eframe::APP_KEY, self.preferences());
    }
}

//! Carries out what a frame asked for.

use std::path::PathBuf;

use egui::Context;
use gasworks_schemas::Project;

use super::App;
use crate::analysis::curve_table::curve_table;
use crate::describe::words::counted;
use crate::document::{Document, Edit, write_output};
use crate::ui::command::PreviewCommand;
use crate::ui::command::{Ask, Command, Leaving};
use crate::ui::command::{Pane, Purpose};
use crate::ui::jobs;
use crate::ui::shell::{self, Dialog, Notice};

/// A rename reaches files that are not in view.
pub(super) fn edit_notice(label: &str, before: &Project, after: &Project) -> Notice {
    match after.differences(before).count() {
        files if files > 1 => Notice::info(format!("{label}: {files} files changed")),
        _ => Notice::default(),
    }
}

impl App {
    pub(super) fn run(&mut self, ctx: &Context, command: Command) -> Result<(), String> {
        let Some(command) = self.pending.hold_back(command) else { return Ok(()) };
        if let (Command::Reveal(_) | Command::ResetLayout, Some(workspace)) = (&command, &mut self.workspace)
        {
            workspace.tabs.is_maximised = false;
        }
        if let (
            Command::Reveal(_) | Command::ResetLayout | Command::Show(..) | Command::ShowText(_),
            Some(workspace),
        ) = (&command, &mut self.workspace)
        {
            workspace.preview.obey(PreviewCommand::Fill(false));
        }
        match command {
            Command::Ask(ask) => {
                if let (Ask::GoTo, Some(workspace)) = (&ask, &mut self.workspace) {
                    workspace.browser.release_keys();
                }
                self.dialog = Dialog::of(ask, self.workspace.as_ref());
            }
            Command::Delete(edit) => {
                match self.document().and_then(|document| Dialog::deletion(document, &edit)) {
                    None => self.run(ctx, Command::Edit(edit))?,
                    dialog => self.dialog = dialog,
                }
            }
            Command::Reveal(pane) => shell::reveal(&mut self.preferences.layout, pane),
            Command::ResetLayout => self.preferences.layout = shell::default_layout(),
            Command::OpenManual => self.manual.open(),
            Command::Help(place) => self.manual.open_at(&place),
            Command::Read(spot) => self.manual.go_to(spot),
            Command::ForgetProject(folder) => {
                self.preferences.recent.retain(|known| *known != folder);
                self.look_up_recent(ctx);
            }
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
            Command::Edit(edit) if edit.is_rename() && jobs::is_large(&workspace.document) => {
                self.start_renaming(ctx, edit)?
            }
            Command::Edit(edit) => {
                let is_continuous =
                    matches!(edit, Edit::Change { .. } | Edit::Retype { .. } | Edit::DescribeTag { .. });
                let (label, before) = (edit.label(), workspace.document.project().clone());
                workspace.edit(edit, self.gesture.0.filter(|_| is_continuous).map(|_| self.gesture.1))?;
                self.notice.overtake(edit_notice(&label, &before, workspace.document.project()));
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
                self.notice.overtake(
                    label.map(|label| Notice::info(format!("{word}: {label}"))).unwrap_or_default(),
                );
                self.step_through_history(ctx, step);
            }
            Command::Save => self.start_saving(ctx)?,
            Command::Show(path, field) => {
                workspace.show(&path);
                if field.is_some() {
                    workspace.browser.release_keys();
                }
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
            Command::CloseOtherTabs(path) => {
                workspace.tabs.close_others(&path);
                workspace.show(&path);
            }
            Command::Attach(None) => self.dialog = Some(Dialog::attach(self.games.clone())),
            Command::Attach(Some(game)) => {
                workspace.preview.attach(ctx, game);
                self.run(ctx, Command::Reveal(Pane::Timeline))?;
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
            | Command::Delete(_)
            | Command::Reveal(_)
            | Command::ResetLayout
            | Command::OpenManual
            | Command::Help(_)
            | Command::Read(_)
            | Command::ForgetProject(_)
            | Command::Choose(_)
            | Command::Leave(_) => {}
        }
        Ok(())
    }

    fn choose(&mut self, ctx: &Context, purpose: Purpose) -> Result<(), String> {
        let errors = self
            .document()
            .filter(|_| matches!(purpose, Purpose::Export(_) | Purpose::HandOff(_)))
            .map_or(0, |document| document.checked().errors().count());
        if errors > 0 {
            shell::reveal(&mut self.preferences.layout, Pane::Problems);
            return Err(format!(
                "the project has {}; fix what Problems lists, then export",
                counted(errors, "error")
            ));
        }
        let suggestion = purpose.suggestion(self.document());
        // The system's dialog could not ask what it starts from.
        if let Purpose::NewProject(_) = purpose {
            self.dialog = Some(Dialog::path(purpose, &suggestion));
            return Ok(());
        }
        match self.file_dialogs.ask(purpose, &suggestion) {
            Ok(Some(path)) => self.use_path(ctx, purpose, path)?,
            Ok(None) => {}
            Err(shell::NoFileDialog) => self.dialog = Some(Dialog::path(purpose, &suggestion)),
        }
        Ok(())
    }

    /// Lets the system's dialog fill in a path that is being asked for.
    pub(super) fn browse(&mut self, purpose: Purpose, typed: PathBuf) -> Result<(), String> {
        let chosen = self
            .file_dialogs
            .ask(purpose, &typed)
            .map_err(|_| "this desktop has no file dialog; type the path")?;
        self.dialog = Some(Dialog::path(purpose, &chosen.unwrap_or(typed)));
        Ok(())
    }

    pub(super) fn use_path(&mut self, ctx: &Context, purpose: Purpose, path: PathBuf) -> Result<(), String> {
        match (purpose, &mut self.workspace) {
            (Purpose::NewProject(starter), _) => {
                self.run(ctx, Command::Leave(Leaving::New(starter, path)))?
            }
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
            (Purpose::HandOff(what), Some(workspace)) => {
                let library = workspace.document.library();
                write_output(&path, &what.bytes(library, workspace.table.actor(library), &path)?)?;
                self.notice = Notice::info(format!("Exported {} to {}", what.noun(), path.display()));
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
}

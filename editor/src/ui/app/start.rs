//! The start page, and the projects that the editor makes by itself: copies of the samples, and those of tutorials.

use std::path::{Path, PathBuf};

use egui::{Context, Event, Ui};
use gasworks_schemas::SETTINGS_FILE;

use super::App;
use crate::document::Document;
use crate::manual::Place;
use crate::starter::{Sample, Starter};
use crate::ui::command::{Command, Pane, PreviewCommand, Tutorial, free_folder};
use crate::ui::{jobs, shell};

pub(super) fn own_project_homes() -> Vec<PathBuf> {
    let data =
        directories::ProjectDirs::from("", "", "gasworks").map(|folders| folders.data_dir().to_owned());
    data.into_iter().chain([std::env::temp_dir().join("gasworks")]).collect()
}

impl App {
    pub fn keep_own_projects_in(&mut self, home: PathBuf) {
        self.own_projects = vec![home];
    }

    pub(super) fn start_page(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        // The user may have moved a project, or plugged a drive in, while away.
        let is_back = ui.input(|input| input.events.contains(&Event::WindowFocused(true)));
        if self.looking_up.is_none() && (self.recent.is_none() || is_back) {
            self.look_up_recent(ui.ctx());
        }
        if let Some(recent) = self.looking_up.as_ref().and_then(|job| job.take()) {
            for project in &recent {
                self.fonts.cover(ui.ctx(), &project.letters());
            }
            self.recent = Some(recent);
            self.looking_up = None;
        }
        shell::start_page(ui, self.recent.as_deref(), commands);
    }

    pub(super) fn look_up_recent(&mut self, ctx: &Context) {
        let read = self.preferences.recent_reader();
        self.looking_up = Some(jobs::start(ctx, |_| read()));
    }

    /// Opens the project in the folder that `choose` finds in a home, after making it if it is not there.
    fn open_own(
        &mut self,
        ctx: &Context,
        starter: Starter,
        choose: impl Fn(&Path) -> PathBuf,
    ) -> Result<(), String> {
        let mut failure = None;
        for folder in self.own_projects.iter().map(|home| choose(home)).collect::<Vec<_>>() {
            let made = if folder.join(SETTINGS_FILE).is_file() { Ok(()) } else { starter.create(&folder) };
            match made {
                Ok(()) => return Document::open(&folder).map(|document| self.adopt(ctx, document)),
                Err(why) => failure = failure.or(Some(why)),
            }
        }
        Err(failure.unwrap_or_default())
    }

    /// The user's copy is made on first use, so that it can be edited and saved like any project.
    pub(super) fn play_sample(&mut self, ctx: &Context, sample: Sample) -> Result<(), String> {
        let name = match sample {
            Sample::Arena => concat!("arena-", env!("CARGO_PKG_VERSION")),
            Sample::Tactics => concat!("tactics-", env!("CARGO_PKG_VERSION")),
        };
        self.open_own(ctx, Starter::Sample(sample), |home| home.join(name))?;
        if let Some(workspace) = &mut self.workspace
            && workspace.invite()
        {
            workspace.preview.obey(PreviewCommand::Fill(true));
            shell::reveal(&mut self.preferences.layout, Pane::Stage);
        }
        Ok(())
    }

    /// Each try has a new project, as the page expects. An earlier one stays among the recent projects.
    pub(super) fn follow_tutorial(&mut self, ctx: &Context, tutorial: Tutorial) -> Result<(), String> {
        self.open_own(ctx, tutorial.starter, |home| free_folder(&home.join("tutorials"), tutorial.title()))?;
        if let Some(workspace) = &mut self.workspace {
            workspace.preview.hide_keys();
        }
        for pane in [Pane::Project, Pane::Stage, Pane::Timeline, Pane::Editor] {
            shell::reveal(&mut self.preferences.layout, pane);
        }
        self.manual.open_at(&Place::new(tutorial.page));
        Ok(())
    }
}

//! One open project, with all that the panes remember about it.

use std::sync::Arc;

use egui::Context;
use gasworks_schemas::assets::{Asset, AssetKind, NameKind};
use gasworks_schemas::store::kind_of;
use gasworks_schemas::{AssetFile, Project, SETTINGS_FILE};

use super::command::Recover;
use super::jobs;
use super::preview::{MetersPane, Preview};
use super::session::Session;
use super::sweep::Sweeper;
use super::table::Table;
use crate::analysis::job::Job;
use crate::document::skills::conventions::END_TURN;
use crate::document::skills::hero::has_expectations;
use crate::document::{Abandoned, Document, Edit, Gesture, Reading, Recovery, Watcher, Writing, moves};
use crate::ui::command::PreviewCommand;
use crate::ui::panes::{Browser, Matrix, Tabs, TagTree, Tests, Usages};

pub struct Workspace {
    pub document: Document,
    watcher: Option<Watcher>,
    /// Starts the next watcher, which goes through every folder.
    watching: Option<Job<Result<Watcher, String>>>,
    must_watch: bool,
    /// Whether the disk may have changed with no watcher to tell.
    has_missed_news: bool,
    pub recovery: Option<Recovery>,
    /// Whether a rename has been asked for, and has yet to reach the document.
    pub is_renaming: bool,
    is_offer_postponed: bool,
    /// Whether the last reload failed, as one does in the middle of a checkout.
    is_adrift: bool,
    pub sweeper: Sweeper,
    pub tabs: Tabs,
    pub table: Table,
    pub browser: Browser,
    pub tests: Tests,
    pub meters: MetersPane,
    pub tag_tree: TagTree,
    pub usages: Usages,
    pub matrix: Matrix,
    pub preview: Preview,

    /// Finishes the check of a revision.
    checking: Option<(u64, Job<()>)>,
    reading: Option<Job<Reading>>,
}

impl Workspace {
    pub fn new(document: Document, session: Session) -> Self {
        let sweeper = Sweeper::restored(session.sweep, &document);
        let preview = Preview::new(&document);
        let mut workspace = Self {
            document,
            watcher: None,
            watching: None,
            must_watch: true,
            has_missed_news: false,
            recovery: None,
            is_renaming: false,
            is_offer_postponed: false,
            is_adrift: false,
            sweeper,

            preview,
            tabs: Tabs::default(),
            table: Table::default(),
            browser: Browser::default(),
            tests: Tests::default(),
            meters: MetersPane::default(),
            tag_tree: TagTree::default(),
            usages: Usages::default(),
            matrix: Matrix::default(),
            checking: None,
            reading: None,
        };
        workspace.open_tabs(&session.tabs, session.active.as_deref());
        workspace
    }

    /// Opens those of the files that still exist, or else what the project starts on.
    fn open_tabs(&mut self, paths: &[String], active: Option<&str>) {
        let project = self.document.project().clone();
        let files: Vec<_> = paths.iter().filter_map(|path| project.file(path)).collect();
        let Some(last) = files.last() else {
            if !self.invite()
                && let Some(first) = project.files().find(|file| file.kind() == AssetKind::Effect)
            {
                self.show(first.path());
            }
            return;
        };
        for file in &files {
            self.tabs.open(file.path());
        }
        // The active tab may have nothing to play.
        let plays = |kind| matches!(kind, AssetKind::Scenario | AssetKind::Ability | AssetKind::Effect);
        if let Some(played) = files.iter().rfind(|file| plays(file.kind())) {
            self.preview.obey(PreviewCommand::Play(played.path().to_owned()));
        }
        self.show(files.iter().find(|file| Some(file.path()) == active).unwrap_or(last).path());
        if let Some(file) = playground(&self.document) {
            self.preview.invite(file);
            self.preview.hide_keys();
        }
    }

    /// Turns to the scenario that is there to be played by hand, and says whether there is one.
    pub fn invite(&mut self) -> bool {
        let Some(file) = playground(&self.document).cloned() else { return false };
        self.show(file.path());
        self.preview.invite(&file);
        true
    }

    /// With the page of the manual that is open beside it.
    pub fn session(&self, manual: Option<String>) -> Session {
        Session {
            name: self.document.name().to_owned(),
            tabs: self.tabs.paths().to_vec(),
            active: self.tabs.active().map(str::to_owned),
            sweep: self.sweeper.stored(),
            manual,
        }
    }

    pub fn is_working(&self) -> bool {
        let panes = [self.tag_tree.is_working(), self.usages.is_working(), self.preview.is_working()];
        panes.contains(&true)
            || self.checking.is_some()
            || self.reading.is_some()
            || self.must_watch
            || self.watching.is_some()
            || self.has_missed_news
    }

    /// Sets going what follows from an edit. Work on the whole project waits for `has_drawn`, so that the preview and
    /// the frame which shows it have the processor to themselves.
    pub fn catch_up(&mut self, ctx: &Context, gesture: Option<Gesture>, has_drawn: bool) {
        let Self { document, preview, tabs, tests, checking, recovery, .. } = self;
        if let Some(recovery) = recovery {
            recovery.keep(document);
        }
        checking.take_if(|(revision, _)| *revision != document.revision());
        tests.catch_up(ctx, document, gesture);
        preview.catch_up(ctx, document, gesture, &tabs.graphs.breakpoints);
        if (has_drawn && !preview.is_nearly_done()) || !jobs::is_large(document) {
            self.start_jobs(ctx);
        }
    }

    fn start_jobs(&mut self, ctx: &Context) {
        if std::mem::take(&mut self.must_watch) {
            self.watch(ctx);
        }
        let Self { document, tests, checking, .. } = self;
        tests.start_if_due(ctx, document);
        if document.checked().is_finished() {
            if let Some(spent) = document.take_spent_check() {
                jobs::discard(spent);
            }
            // The panes may have been drawn just before it finished.
            if checking.take().is_some() {
                ctx.request_repaint();
            }
        } else if checking.is_none() {
            let checked = document.checked().clone();
            let job = jobs::start(ctx, move |progress| {
                jobs::let_the_frame_end();
                checked.finish(&|| progress.is_cancelled())
            });
            *checking = Some((document.revision(), job));
        }
    }

    /// Watches the folder from now on, in place of any earlier watch.
    fn watch(&mut self, ctx: &Context) {
        let (folder, waker) = (self.document.folder().to_owned(), ctx.clone());
        let start = move || {
            Watcher::new(&folder, move |wait| waker.request_repaint_after(wait))
                .map_err(|error| format!("changes on disk will be noticed only on saving: {error}"))
        };
        self.watching = Some(if jobs::is_large(&self.document) {
            jobs::start(ctx, |_| start())
        } else {
            Job::finished(start())
        });
    }

    fn take_watcher(&mut self) -> Result<(), String> {
        let Some(watcher) = self.watching.as_ref().and_then(Job::take) else { return Ok(()) };
        self.watching = None;
        self.has_missed_news = self.watcher.take().is_some() || jobs::is_large(&self.document);
        self.watcher = Some(watcher?);
        Ok(())
    }

    /// For a save, which reads the disk for itself.
    pub fn stop_reloading(&mut self) {
        self.has_missed_news |= self.reading.take().is_some();
    }

    /// Gives the files that were written or removed.
    pub fn finish_save(&mut self, ctx: &Context, writing: Writing) -> Result<Vec<String>, String> {
        let saved = self.document.finish_save(writing).map_err(|error| error.to_string())?;
        self.is_adrift = false;
        // A watch ends with the folder that it was on. Every save that brings the folder back writes this file.
        if saved.iter().any(|path| path == SETTINGS_FILE) {
            self.watch(ctx);
        }
        Ok(saved)
    }

    /// Takes in what has changed on disk, and says whether anything had.
    pub fn reload(&mut self, ctx: &Context) -> Result<bool, String> {
        self.take_watcher()?;
        let news = match &self.watcher {
            _ if self.reading.is_some() => Ok(false),
            _ if std::mem::take(&mut self.has_missed_news) => Ok(true),
            Some(watcher) => watcher.has_news(),
            None => Ok(false),
        };
        match news {
            Ok(true) => {
                let read = self.document.reader();
                self.reading = Some(jobs::start(ctx, |_| read()));
            }
            Ok(false) => {}
            Err(wait) => ctx.request_repaint_after(wait),
        }
        let Some(reading) = self.reading.as_ref().and_then(Job::take) else { return Ok(false) };
        self.reading = None;
        // More may have changed meanwhile.
        ctx.request_repaint();
        let taken = self.changing(|document| document.take_in(reading)).0;
        let was_adrift = std::mem::replace(&mut self.is_adrift, taken.is_err());
        taken.map(|has_changed| has_changed || was_adrift)
    }

    pub fn has_edits_to_restore(&self) -> bool {
        self.recovery.as_ref().is_some_and(|recovery| recovery.offer().is_some())
    }

    /// The edits of an earlier run that the user is being asked about.
    pub fn offer(&self) -> Option<&Abandoned> {
        self.recovery.as_ref().filter(|_| !self.is_offer_postponed)?.offer()
    }

    pub fn recover(&mut self, choice: Recover) -> Result<(), String> {
        let Some(mut recovery) = self.recovery.take() else { return Ok(()) };
        let mut outcome = Ok(());
        match choice {
            Recover::Offer | Recover::Postpone => {}
            Recover::Discard => recovery.discard_offer(),
            Recover::Restore => {
                let files = recovery.offer().map_or(&[][..], Abandoned::files);
                let kept = files.iter().filter(|change| change.text_after().is_some());
                let paths: Vec<String> = kept.map(|change| change.path().to_owned()).collect();
                outcome = self.changing(|document| recovery.restore_offer(document)).0;
                let open = paths.iter().find(|path| self.tabs.active() == Some(path));
                if let Some(path) = open.or(paths.first()).filter(|_| outcome.is_ok()) {
                    self.show(path);
                }
            }
        }
        self.is_offer_postponed = matches!(choice, Recover::Postpone) || outcome.is_err();
        self.recovery = Some(recovery);
        outcome
    }

    pub fn show(&mut self, path: &str) {
        if let Some(file) = self.document.project().file(path) {
            self.tabs.open(path);
            self.browser.reveal(file.folder());
            match file.kind() {
                AssetKind::Curve => self.preview.select_curve(&self.document, file),
                _ => self.preview.select(&self.document, file),
            }
        }
    }

    /// Makes an edit, and opens the asset if it creates one.
    pub fn edit(&mut self, edit: Edit, gesture: Option<Gesture>) -> Result<(), String> {
        let creates = matches!(edit, Edit::Create { .. } | Edit::Duplicate { .. });
        let is_ability = match &edit {
            Edit::Group { edits, .. } => matches!(edits.first(), Some(Edit::Duplicate { .. })),
            _ => false,
        };
        let copied = match &edit {
            Edit::AddRecipe { recipe, mapping } => Some(recipe.copy_into(self.document.project(), mapping)?),
            _ => None,
        };
        let started = match &edit {
            Edit::CreateAbility { name, .. } => Some((NameKind::Ability, name.clone())),
            Edit::CreateMechanic { name, .. } => Some((NameKind::Effect, name.clone())),
            _ => None,
        };
        let (result, added) = self.changing(|document| document.edit(edit, gesture));
        // What comes from a starter shows its quick look, even where a scenario that is playing has come to use it.
        if let Some((kind, name)) = started.filter(|_| result.is_ok())
            && let Ok(index) = self.document.names().find(kind, &name)
        {
            let path = self.document.names().declared(kind)[index as usize].file.clone();
            self.show(&path);
            self.preview.obey(PreviewCommand::Play(path));
        }
        // An ability's copy brings other files along.
        let is_it = |path: &&String| creates || (is_ability && kind_of(path) == Some(AssetKind::Ability));
        if let Some(path) = added.iter().find(is_it) {
            self.show(path);
        }
        let copied = copied.filter(|_| result.is_ok());
        if let Some((main, scenario)) =
            copied.as_ref().and_then(|copied| copied.main().zip(copied.scenario()))
        {
            self.show(main.path());
            self.preview.obey(PreviewCommand::Play(scenario.path().to_owned()));
        }
        result
    }

    /// Lets the document change, then follows files that moved. Also gives the paths that are new.
    pub fn changing<T>(&mut self, change: impl FnOnce(&mut Document) -> T) -> (T, Vec<String>) {
        let checked = self.document.checked().clone();
        let before = checked.project();
        let result = change(&mut self.document);
        let after = self.document.project();
        let only_in = |project: &Project, other: &Project| -> Vec<(String, AssetKind)> {
            let missing = project.differences(other).filter(|path| other.file(path).is_none());
            missing.filter_map(|path| Some((path.to_owned(), project.file(path)?.kind()))).collect()
        };
        let (gone, added) = (only_in(before, after), only_in(after, before));
        let active = self.tabs.active().map(str::to_owned);
        let moved = moves(before, after);
        let mut followed = Vec::new();
        for (path, kind) in &gone {
            let successor = match (&gone[..], &added[..]) {
                ([_], [(new, new_kind)]) if new_kind == kind => Some(new.as_str()),
                // An ability that is renamed along with its effects changes both its name and its text.
                _ if *kind == AssetKind::Ability
                    && gone.len() == added.len()
                    && sole_ability(&gone).is_some() =>
                {
                    sole_ability(&added)
                }
                _ => moved.get(path).map(String::as_str),
            };
            self.tabs.follow(path, successor);
            self.preview.follow(path, successor);
            followed.extend(successor.map(|successor| (path.as_str(), successor)));
        }
        self.preview.follow_renames(&checked, self.document.checked(), &followed);
        // The open file moved or went, so the browser and the preview turn to what the editor now shows.
        if let Some(next) =
            self.tabs.active().filter(|next| active.as_deref() != Some(next)).map(str::to_owned)
        {
            self.show(&next);
        }
        (result, added.into_iter().map(|(path, _)| path).collect())
    }
}

fn sole_ability(files: &[(String, AssetKind)]) -> Option<&str> {
    let mut abilities = files.iter().filter(|(_, kind)| *kind == AssetKind::Ability);
    abilities.next().filter(|_| abilities.next().is_none()).map(|(path, _)| path.as_str())
}

/// The scenario named Playground. A game that runs its own turns shows little outside a fight, so there it is any
/// scenario that expects nothing.
fn playground(document: &Document) -> Option<&Arc<AssetFile>> {
    let is_playground =
        |asset: &Asset| matches!(asset, Asset::Scenario(scenario) if !has_expectations(scenario));
    let has_turns = document.names().find(NameKind::Ability, END_TURN).is_ok();
    let scenarios = || document.project().files().filter(|file| file.kind() == AssetKind::Scenario);
    let named = scenarios().find(|file| file.name() == "Playground");
    let fight = || scenarios().find(|file| has_turns && file.asset().is_some_and(is_playground));
    named.or_else(fight)
}

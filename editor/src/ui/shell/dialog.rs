//! Questions that need an answer before anything else goes on.

use super::menu::named_commands;
use crate::ui::command::Ask;
use crate::ui::workspace::Workspace;
use std::path::{Path, PathBuf};

use egui::{Align, Context, Key, Layout, Modal, RichText, Ui};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Ability, Asset, AssetKind, NameKind};

use super::along::Along;
use super::attach::Games;
use super::deletion::Deletion;
use super::gallery::Gallery;
use super::import::Importer;
use super::new_ability::NewAbility;
use crate::describe::words::capitalised;
use crate::document::{Document, Edit, Template, games_know, several};
use crate::starter::Starter;
use crate::ui::command::Purpose;
use crate::ui::command::{Command, Leaving};
use crate::ui::theme::{GAP, palette};
use crate::ui::widgets::{Named, primary_button, select_all, text_box};

enum Question {
    Create(Box<Asset>),
    Duplicate(String),
    /// With the name of its parent.
    Variant(String),
    RenameFile(String),
    RenameTag(String),
    Move(Vec<String>),
    Delete(Box<Deletion>),
    Path(Purpose),
    Unsaved(Leaving),
    Recipe(Box<Gallery>),
    Import(Box<Importer>),
    Attach(Box<Games>),
    /// With the commands that it offers, by name.
    GoTo(Vec<(String, Command)>),
}

pub struct Dialog {
    question: Question,
    title: String,
    /// The main thing typed: a name, a folder or a path.
    text: String,
    folder: String,
    redirect: bool,
    new_ability: NewAbility,
    along: Option<Box<Along>>,
    refusal: Option<String>,
    wants_focus: bool,
}

pub enum Answer {
    Cancel,
    Run(Command),
    Path(Purpose, PathBuf),
    /// With what is typed so far.
    Browse(Purpose, PathBuf),
    Leave {
        leaving: Leaving,
        save: bool,
    },
}

impl Dialog {
    fn new(question: Question, title: String, text: &str) -> Self {
        Self {
            question,
            title,
            text: text.to_owned(),
            folder: String::new(),
            redirect: true,
            new_ability: NewAbility::new(Template::SkillShot),
            along: None,
            refusal: None,
            wants_focus: true,
        }
    }

    fn create(asset: Asset, folder: &str, name: &str) -> Self {
        let title = format!("New {}", asset.kind().noun());
        Self { folder: folder.to_owned(), ..Self::new(Question::Create(asset.into()), title, name) }
    }

    fn duplicate(file: &AssetFile) -> Self {
        Self::new(
            Question::Duplicate(file.path().to_owned()),
            format!("Duplicate {}", file.name()),
            &format!("{}Copy", file.name()),
        )
    }

    fn variant(file: &AssetFile) -> Self {
        let (question, title) =
            (Question::Variant(file.name().to_owned()), format!("Make a variant of {}", file.name()));
        Self {
            folder: file.folder().to_owned(),
            ..Self::new(question, title, &format!("{}Variant", file.name()))
        }
    }

    fn rename_file(file: &AssetFile) -> Self {
        let (question, title) =
            (Question::RenameFile(file.path().to_owned()), format!("Rename {}", file.name()));
        let redirect = NameKind::of_asset(file.kind()).is_some_and(games_know);
        Self { redirect, ..Self::new(question, title, file.name()) }
    }

    fn move_files(first: &AssetFile, paths: Vec<String>) -> Self {
        let title = several::move_to(&paths, "").label();
        Self::new(Question::Move(paths), title, first.folder())
    }

    /// `None` if what it is about has gone.
    pub fn of(ask: Ask, workspace: Option<&Workspace>) -> Option<Self> {
        let file = |path: &str| workspace?.document.project().file(path);
        Some(match ask {
            Ask::Create { asset, folder, name } => Self::create(*asset, &folder, &name),
            Ask::Ability(template) => Self {
                new_ability: NewAbility::new(template),
                ..Self::create(Asset::blank(AssetKind::Ability), workspace?.tabs.folder(), "")
            },
            Ask::Recipe(recipe) => Self::new(Question::Recipe(Gallery::at(recipe).into()), String::new(), ""),
            Ask::Duplicate(path) => Self::duplicate(file(&path)?),
            Ask::Variant(path) => Self::variant(file(&path)?),
            Ask::RenameFile(path) => Self::rename_file(file(&path)?),
            Ask::RenameTag(tag) => Self::new(Question::RenameTag(tag.clone()), format!("Rename {tag}"), &tag),
            Ask::Move(paths) => Self::move_files(file(paths.first()?)?, paths),
            Ask::Recipes => Self::new(Question::Recipe(Box::default()), String::new(), ""),
            Ask::GoTo => Self::new(Question::GoTo(named_commands(workspace?)), "Go to".to_owned(), ""),
        })
    }

    /// `None` if the deletion breaks nothing.
    pub fn deletion(document: &Document, edit: &Edit) -> Option<Self> {
        let deletion = Deletion::harmful(document, edit)?;
        let title = deletion.title.clone();
        Some(Self::new(Question::Delete(deletion.into()), title, ""))
    }

    pub fn path(purpose: Purpose, suggestion: &Path) -> Self {
        Self::new(Question::Path(purpose), purpose.words()[0].to_owned(), &suggestion.to_string_lossy())
    }

    pub fn unsaved(leaving: Leaving) -> Self {
        Self::new(Question::Unsaved(leaving), "Save your edits?".to_owned(), "")
    }

    pub fn import(path: &Path) -> Result<Self, String> {
        Ok(Self::new(Question::Import(Importer::open(path)?.into()), String::new(), ""))
    }

    pub fn attach(folder: Option<PathBuf>) -> Self {
        Self::new(
            Question::Attach(Games::in_folder(folder).into()),
            "Attach to a running game".to_owned(),
            "",
        )
    }

    /// Those that it shows from outside the project, which the fonts may not cover yet.
    pub fn foreign_letters(&self) -> &str {
        if let Question::Import(importer) = &self.question { importer.letters() } else { "" }
    }

    pub fn refuse(&mut self, why: String) {
        (self.refusal, self.wants_focus) = (Some(capitalised(&why)), true);
    }

    pub fn show(&mut self, ctx: &Context, document: Option<&Document>) -> Option<Answer> {
        if let Question::Recipe(gallery) = &mut self.question {
            return gallery.show(ctx, document?, self.refusal.as_deref());
        }
        if let Question::Import(importer) = &mut self.question {
            return importer.show(ctx, document?, self.refusal.as_deref());
        }
        let id = egui::Id::new(("dialog", &self.title));
        let area = Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 96.0]);
        let modal =
            Modal::new(id).area(area).frame(egui::Frame::window(&ctx.global_style())).show(ctx, |ui| {
                ui.set_width(440.0);
                ui.heading(&self.title);
                ui.add_space(GAP);
                let chosen = self.body(ui, document);
                if let Some(refusal) = &self.refusal {
                    ui.colored_label(palette(ui).error, refusal);
                }
                ui.add_space(GAP);
                chosen.or(ui
                    .horizontal(|ui| {
                        ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.buttons(ui, document))
                            .inner
                    })
                    .inner)
            });
        if modal.should_close() { Some(Answer::Cancel) } else { modal.inner }
    }

    fn main_field(&mut self, ui: &mut Ui, label: &str) {
        ui.weak(label);
        let field = ui.add(text_box(&mut self.text).desired_width(f32::INFINITY)).named(label);
        // The first pass over a new window only measures it, and drops the focus.
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            field.request_focus();
            select_all(ui.ctx(), field.id, &self.text);
        }
    }

    fn body(&mut self, ui: &mut Ui, document: Option<&Document>) -> Option<Answer> {
        match &mut self.question {
            Question::Create(asset) => {
                let is_ability = asset.kind() == AssetKind::Ability;
                self.main_field(ui, "Name");
                ui.weak("Folder");
                ui.add(
                    text_box(&mut self.folder).hint_text("the project's top").desired_width(f32::INFINITY),
                )
                .named("Folder");
                // Whoever chooses the template first can then type the name.
                if is_ability && self.new_ability.show(ui, document?) && self.text.is_empty() {
                    self.wants_focus = true;
                }
            }
            Question::Duplicate(_) => {
                self.main_field(ui, "Name");
                self.show_along(ui, document?);
            }
            Question::Variant(parent) => {
                let words =
                    format!("It follows {parent} in all that you do not change, and runs the same graph.");
                self.main_field(ui, "Name");
                ui.weak(words);
            }
            Question::RenameFile(_) | Question::RenameTag(_) => {
                self.main_field(ui, "Name");
                ui.weak("Every use is updated, formulas included.");
                if document.is_some_and(|document| self.can_redirect(document)) {
                    ui.checkbox(
                        &mut self.redirect,
                        "Keep the old name working, for game code and saved games",
                    );
                }
                self.show_along(ui, document?);
            }
            Question::Move(_) => self.main_field(ui, "Folder"),
            &mut Question::Path(purpose) => {
                self.main_field(ui, purpose.words()[1]);
                if let Question::Path(Purpose::NewProject(starter)) = &mut self.question {
                    let is_browsing = ui.button("Browse…").clicked();
                    starters(ui, starter);
                    return is_browsing.then(|| Answer::Browse(purpose, typed_path(self.text.trim())));
                }
            }
            Question::Delete(deletion) => return deletion.show(ui, document?).map(Answer::Run),
            Question::Unsaved(_) => {
                let document = document?;
                let fate = |path: &str| {
                    if document.project().file(path).is_some() {
                        path.to_owned()
                    } else {
                        format!("{path} (to be deleted)")
                    }
                };
                files(ui, "These changes are not on disk yet:", document.unsaved().map(fate));
            }
            Question::GoTo(commands) => return super::go_to::show(ui, document?, commands).map(Answer::Run),
            Question::Attach(games) => {
                return games.show(ui).map(|game| Answer::Run(Command::Attach(Some(game))));
            }
            Question::Recipe(_) | Question::Import(_) => {}
        }
        None
    }

    fn show_along(&mut self, ui: &mut Ui, document: &Document) {
        let (Question::Duplicate(path) | Question::RenameFile(path)) = &self.question else { return };
        if !self.along.as_ref().is_some_and(|along| along.is_of(document)) {
            self.along =
                Along::new(document, path, matches!(self.question, Question::Duplicate(_))).map(Box::new);
        }
        self.along.iter_mut().for_each(|along| along.show(ui, document, self.text.trim()));
    }

    fn can_redirect(&self, document: &Document) -> bool {
        let old = match &self.question {
            Question::RenameTag(tag) => Some((NameKind::Tag, tag.as_str())),
            Question::RenameFile(path) => document
                .project()
                .file(path)
                .and_then(|file| Some((NameKind::of_asset(file.kind())?, file.name()))),
            _ => None,
        };
        old.is_some_and(|(kind, name)| document.is_known_outside(kind, name))
    }

    fn buttons(&self, ui: &mut Ui, document: Option<&Document>) -> Option<Answer> {
        let (name, redirect) = (self.text.trim().to_owned(), self.redirect);
        let edit = |edit: Edit| Answer::Run(Command::Edit(edit));
        let with_belongings =
            self.along.as_ref().zip(document).map(|(along, document)| along.edit(document, &name, redirect));
        let (word, answer) = match &self.question {
            Question::Create(asset) if asset.kind() == AssetKind::Ability => {
                ("Create", edit(self.new_ability.edit(self.folder.clone(), name)))
            }
            Question::Create(asset) => {
                ("Create", edit(Edit::Create { folder: self.folder.clone(), name, asset: asset.clone() }))
            }
            Question::Duplicate(path) => {
                ("Duplicate", edit(with_belongings.unwrap_or(Edit::Duplicate { path: path.clone(), name })))
            }
            Question::Variant(parent) => {
                let asset =
                    Asset::Ability(Ability { parent: Some(parent.clone()), ..Ability::default() }).into();
                ("Create", edit(Edit::Create { folder: self.folder.clone(), name, asset }))
            }
            Question::RenameFile(path) => (
                "Rename",
                edit(with_belongings.unwrap_or(Edit::RenameFile { path: path.clone(), name, redirect })),
            ),
            Question::RenameTag(old) => {
                ("Rename", edit(Edit::Rename { kind: NameKind::Tag, old: old.clone(), new: name, redirect }))
            }
            Question::Move(paths) => ("Move", edit(several::move_to(paths, &name))),
            Question::Delete(deletion) => {
                // Breaking other files is never the obvious choice, and takes a click.
                let is_cancelled = primary_button(ui, "Cancel").clicked();
                if ui.button(RichText::new("Delete anyway").color(palette(ui).error)).clicked() {
                    return Some(edit(deletion.edit.clone()));
                }
                return is_cancelled.then_some(Answer::Cancel);
            }
            Question::Path(purpose) => (purpose.words()[2], Answer::Path(*purpose, typed_path(&name))),
            Question::Unsaved(leaving) => ("Save", Answer::Leave { leaving: leaving.clone(), save: true }),
            Question::GoTo(_) | Question::Attach(_) | Question::Recipe(_) | Question::Import(_) => {
                return ui.button("Close").clicked().then_some(Answer::Cancel);
            }
        };
        let is_ready = !(matches!(self.question, Question::Path(_)) && self.text.trim().is_empty());
        let confirmed = ui.add_enabled_ui(is_ready, |ui| primary_button(ui, word)).inner.clicked();
        if ui.button("Cancel").clicked() {
            return Some(Answer::Cancel);
        }
        if let Question::Unsaved(leaving) = &self.question
            && ui.button("Discard edits").clicked()
        {
            return Some(Answer::Leave { leaving: leaving.clone(), save: false });
        }
        (confirmed || (is_ready && ui.input(|input| input.key_pressed(Key::Enter)))).then_some(answer)
    }
}

fn starters(ui: &mut Ui, chosen: &mut Starter) {
    ui.add_space(GAP);
    ui.weak("Start from");
    egui::Grid::new("starters").show(ui, |ui| {
        for (starter, name, description) in Starter::ALL {
            ui.radio_value(chosen, starter, name);
            ui.weak(description);
            ui.end_row();
        }
    });
}

/// With `~` for the home folder, as a shell would read it.
fn typed_path(text: &str) -> PathBuf {
    let in_home = text.strip_prefix("~/").zip(directories::UserDirs::new());
    in_home.map_or_else(|| text.into(), |(rest, folders)| folders.home_dir().join(rest))
}

fn files(ui: &mut Ui, heading: &str, paths: impl Iterator<Item = String>) {
    ui.label(heading);
    egui::ScrollArea::vertical()
        .max_height(160.0)
        .auto_shrink([false, true])
        .show(ui, |ui| paths.for_each(|path| drop(ui.weak(path))));
}

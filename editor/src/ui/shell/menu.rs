//! The menu bar and its shortcuts.

use std::path::PathBuf;

use egui::{Button, Context, Key, Modifiers, ThemePreference, Ui};
use gasworks_build::Output;
use gasworks_schemas::SETTINGS_FILE;
use gasworks_schemas::assets::{Asset, AssetKind};

use crate::analysis::handout::Handout;
use crate::document::skills::Mechanic;
use crate::document::{Edit, Template, recipes};
use crate::manual::Place;
use crate::starter::{Sample, Starter};
use crate::ui::command::Ask;
use crate::ui::command::PreviewCommand;
use crate::ui::command::{Command, Leaving, Recover};
use crate::ui::command::{Pane, Purpose, Tutorial};
use crate::ui::keys;
use crate::ui::theme::palette;
use crate::ui::widgets::Named;
use crate::ui::workspace::Workspace;

#[derive(Clone, Copy, PartialEq)]
enum Item {
    NewProject,
    Open,
    Save,
    Export(Output),
    Quit,
    Redo,
    Undo,
    GoTo,
    FindUsages,
    NewEffect,
    FromRecipe,
    CloseTab,
    CloseOtherTabs,
}

const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// A shortcut with Shift comes before its twin without, which would otherwise take the key.
const SHORTCUTS: [(Item, Modifiers, Key); 13] = [
    (Item::NewProject, SHIFTED, Key::N),
    (Item::Redo, SHIFTED, Key::Z),
    (Item::NewEffect, Modifiers::COMMAND, Key::N),
    (Item::FromRecipe, Modifiers::COMMAND, Key::R),
    (Item::Open, Modifiers::COMMAND, Key::O),
    (Item::Save, Modifiers::COMMAND, Key::S),
    (Item::Export(Output::Bundle), Modifiers::COMMAND, Key::E),
    (Item::Quit, Modifiers::COMMAND, Key::Q),
    (Item::Undo, Modifiers::COMMAND, Key::Z),
    (Item::Redo, Modifiers::COMMAND, Key::Y),
    (Item::GoTo, Modifiers::COMMAND, Key::P),
    (Item::FindUsages, Modifiers::SHIFT, Key::F12),
    (Item::CloseTab, Modifiers::COMMAND, Key::W),
];

impl Item {
    /// `None` where it does not apply.
    fn command(self, workspace: Option<&Workspace>) -> Option<Command> {
        Some(match self {
            Self::NewProject => Command::Choose(Purpose::NewProject(Starter::Empty)),
            Self::Open => Command::Choose(Purpose::OpenProject),
            Self::Quit => Command::Leave(Leaving::Quit),
            Self::Save => workspace.map(|_| Command::Save)?,
            Self::Export(what) => workspace.map(|_| Command::Choose(Purpose::Export(what)))?,
            Self::Undo if workspace?.preview.was_just_tried(&workspace?.document) => {
                Command::Preview(PreviewCommand::UndoTry)
            }
            // A rename that is under way is not in the history yet.
            Self::Undo if workspace?.is_renaming => Command::Undo,
            Self::Undo => workspace?.document.undo_label().map(|_| Command::Undo)?,
            Self::Redo => workspace?.document.redo_label().map(|_| Command::Redo)?,
            Self::GoTo => workspace.map(|_| Command::Ask(Ask::GoTo))?,
            Self::FindUsages => workspace.map(|_| Command::FindUsages(None))?,
            Self::FromRecipe => workspace.map(|_| Command::Ask(Ask::Recipes))?,
            Self::NewEffect => {
                Command::Ask(Ask::create(Asset::blank(AssetKind::Effect), workspace?.tabs.folder(), ""))
            }
            Self::CloseTab => Command::CloseTab(workspace?.tabs.active()?.to_owned()),
            Self::CloseOtherTabs => Command::CloseOtherTabs(workspace?.tabs.active()?.to_owned()),
        })
    }

    fn show(self, ui: &mut Ui, label: &str, workspace: Option<&Workspace>, commands: &mut Vec<Command>) {
        let shortcut = SHORTCUTS.iter().find(|(item, ..)| *item == self);
        let shortcut = shortcut.map(|(_, modifiers, key)| keys::shortcut(ui, *modifiers, *key));
        let command = self.command(workspace);
        if ui
            .add_enabled(command.is_some(), Button::new(label).shortcut_text(shortcut.unwrap_or_default()))
            .named(label)
            .clicked()
        {
            commands.extend(command);
        }
    }
}

/// What the menus can do just now, for "Go to anything".
pub(super) fn named_commands(workspace: &Workspace) -> Vec<(String, Command)> {
    let items = [
        ("New project", Item::NewProject),
        ("Open project", Item::Open),
        ("New from a recipe", Item::FromRecipe),
        ("Save", Item::Save),
        ("Export for a game", Item::Export(Output::Bundle)),
        ("Export names for Rust", Item::Export(Output::Rust)),
        ("Export names for C", Item::Export(Output::C)),
        ("Export names for C#", Item::Export(Output::CSharp)),
        ("Undo", Item::Undo),
        ("Redo", Item::Redo),
        ("Find usages of the open asset", Item::FindUsages),
        ("Close tab", Item::CloseTab),
        ("Close other tabs", Item::CloseOtherTabs),
        ("Quit", Item::Quit),
    ];
    let items = items.into_iter().filter_map(|(label, item)| Some((label, item.command(Some(workspace))?)));
    let others = [
        ("Open the sample", Command::Leave(Leaving::Sample(Sample::Arena))),
        ("Open the tactics sample", Command::Leave(Leaving::Sample(Sample::Tactics))),
        ("Import tags, curves or attributes", Command::Choose(Purpose::Import)),
        ("Export curves as CSV", Command::Choose(Purpose::ExportCurves)),
        ("Close project", Command::Leave(Leaving::Close)),
        ("Reset the layout", Command::ResetLayout),
        ("Help", Command::OpenManual),
        ("Search the manual", Command::OpenManual),
    ];
    let panes = Pane::ALL.map(|pane| (format!("{} pane", pane.name()), Command::Reveal(pane)));
    let new_assets = AssetKind::NAMED.iter().map(|kind| {
        let dialog = Ask::create(Asset::blank(*kind), workspace.tabs.folder(), "");
        (format!("New {}", kind.noun()), Command::Ask(dialog))
    });
    let handouts = Handout::ALL.map(Purpose::HandOff).map(|it| (it.words()[0], Command::Choose(it)));
    let labelled = items.chain(others).chain(handouts).map(|(label, command)| (label.to_owned(), command));
    panes.into_iter().chain(new_assets).chain(labelled).chain(starting_points(workspace)).collect()
}

/// The templates, the ready-made effects and the recipes, under the words that a designer would look for.
fn starting_points(workspace: &Workspace) -> Vec<(String, Command)> {
    let mut all = Vec::new();
    for template in Template::ALL {
        let label = format!("New {} ability ({})", template.title().to_lowercase(), template.synonyms());
        all.push((label, Command::Ask(Ask::Ability(template))));
    }
    for mechanic in Mechanic::ALL {
        let label = format!("New {} effect ({})", mechanic.title().to_lowercase(), mechanic.synonyms());
        let name = mechanic.name_for(workspace.document.names(), "");
        let folder = workspace.tabs.folder().to_owned();
        all.push((label, Command::Edit(Edit::CreateMechanic { folder, name, mechanic })));
    }
    for recipe in recipes::all() {
        all.push((format!("Recipe: {}", recipe.title), Command::Ask(Ask::Recipe(recipe))));
    }
    all
}

pub fn shortcuts(ctx: &Context, workspace: Option<&Workspace>) -> Vec<Command> {
    let pressed = SHORTCUTS
        .iter()
        .filter(|(_, modifiers, key)| ctx.input_mut(|input| input.consume_key(*modifiers, *key)));
    let mut commands: Vec<Command> = pressed.filter_map(|(item, ..)| item.command(workspace)).collect();
    if !commands.is_empty() {
        // A field that is being typed in keeps its own copy of the text, which would hide an undo.
        ctx.memory_mut(|memory| memory.stop_text_input());
    } else if ctx.memory(|memory| memory.focused().is_none()) {
        let keys = [
            (Key::Space, PreviewCommand::PlayOrPause),
            (Key::Comma, PreviewCommand::StepBack),
            (Key::Period, PreviewCommand::StepOn),
            (Key::F10, PreviewCommand::NextNode),
        ];
        let pressed = keys
            .into_iter()
            .filter(|(key, _)| ctx.input_mut(|input| input.consume_key(Modifiers::NONE, *key)));
        commands.extend(pressed.map(|(_, command)| Command::Preview(command)));
    }
    commands
}

pub fn menu_bar(ui: &mut Ui, workspace: Option<&Workspace>, recent: &[PathBuf], commands: &mut Vec<Command>) {
    let frame = egui::Frame::NONE.fill(palette(ui).frame).inner_margin(egui::Margin::symmetric(6, 3));
    egui::Panel::top("menu").frame(frame).show_separator_line(false).show(ui, |ui| {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            ui.menu_button("File", |ui| file_menu(ui, workspace, recent, commands));
            ui.menu_button("Edit", |ui| edit_menu(ui, workspace, commands));
            ui.menu_button("View", |ui| view_menu(ui, commands));
            ui.menu_button("Help", |ui| help_menu(ui, commands));
            if workspace.is_some() {
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    let shortcut = keys::shortcut(ui, Modifiers::COMMAND, Key::P);
                    if ui
                        .button(egui::RichText::new(format!("Go to anything   {shortcut}")).weak())
                        .named("Go to anything")
                        .clicked()
                    {
                        commands.extend(Item::GoTo.command(workspace));
                    }
                });
            }
        });
    });
}

fn plain(ui: &mut Ui, label: &str, command: impl FnOnce() -> Command, commands: &mut Vec<Command>) {
    if ui.button(label).clicked() {
        commands.push(command());
    }
}

fn file_menu(ui: &mut Ui, workspace: Option<&Workspace>, recent: &[PathBuf], commands: &mut Vec<Command>) {
    ui.set_min_width(240.0);
    Item::NewProject.show(ui, "New project…", workspace, commands);
    Item::Open.show(ui, "Open project…", workspace, commands);
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        let list = |ui: &mut Ui| {
            recent.iter().for_each(|folder| {
                plain(
                    ui,
                    &folder.display().to_string(),
                    || Command::Leave(Leaving::Open(folder.clone())),
                    commands,
                )
            })
        };
        ui.menu_button("Open recent", list).response.named("Open recent");
    });
    plain(ui, "Open the sample", || Command::Leave(Leaving::Sample(Sample::Arena)), commands);
    plain(ui, "Open the tactics sample", || Command::Leave(Leaving::Sample(Sample::Tactics)), commands);
    ui.separator();
    Item::FromRecipe.show(ui, "New from a recipe…", workspace, commands);
    Item::Save.show(ui, "Save", workspace, commands);
    if workspace.is_some_and(Workspace::has_edits_to_restore) {
        plain(ui, "Restore unsaved edits…", || Command::Recover(Recover::Offer), commands);
    }
    Item::Export(Output::Bundle).show(ui, "Export for a game…", workspace, commands);
    Item::Export(Output::Rust).show(ui, "Export names for Rust…", workspace, commands);
    Item::Export(Output::C).show(ui, "Export names for C…", workspace, commands);
    Item::Export(Output::CSharp).show(ui, "Export names for C#…", workspace, commands);
    ui.add_enabled_ui(workspace.is_some(), |ui| {
        plain(ui, "Export curves as CSV…", || Command::Choose(Purpose::ExportCurves), commands);
        for purpose in Handout::ALL.map(Purpose::HandOff) {
            plain(ui, &format!("{}…", purpose.words()[0]), || Command::Choose(purpose), commands);
        }
        ui.separator();
        plain(ui, "Import…", || Command::Choose(Purpose::Import), commands);
        plain(ui, "Attach to a running game…", || Command::Attach(None), commands);
        plain(ui, "Open a game's recording…", || Command::Choose(Purpose::OpenRecording), commands);
        ui.separator();
        plain(ui, "Close project", || Command::Leave(Leaving::Close), commands);
    });
    Item::Quit.show(ui, "Quit", workspace, commands);
}

fn edit_menu(ui: &mut Ui, workspace: Option<&Workspace>, commands: &mut Vec<Command>) {
    ui.set_min_width(240.0);
    let document = workspace.map(|workspace| &workspace.document);
    let tried = workspace
        .filter(|workspace| workspace.preview.was_just_tried(&workspace.document))
        .map(|_| "Step on the stage");
    let label = |verb: &str, step: Option<&str>| {
        step.map_or_else(|| verb.to_owned(), |step| format!("{verb}: {step}"))
    };
    Item::Undo.show(
        ui,
        &label("Undo", tried.or(document.and_then(|document| document.undo_label()))),
        workspace,
        commands,
    );
    Item::Redo.show(
        ui,
        &label("Redo", document.and_then(|document| document.redo_label())),
        workspace,
        commands,
    );
    ui.separator();
    Item::NewEffect.show(ui, "New effect…", workspace, commands);
    Item::GoTo.show(ui, "Go to anything…", workspace, commands);
    Item::FindUsages.show(ui, "Find usages of the open asset", workspace, commands);
    Item::CloseTab.show(ui, "Close tab", workspace, commands);
    Item::CloseOtherTabs.show(ui, "Close other tabs", workspace, commands);
    ui.add_enabled_ui(workspace.is_some(), |ui| {
        plain(ui, "Project settings", || Command::show(SETTINGS_FILE), commands)
    });
}

fn view_menu(ui: &mut Ui, commands: &mut Vec<Command>) {
    ui.set_min_width(220.0);
    for pane in Pane::ALL {
        plain(ui, &format!("{} pane", pane.name()), || Command::Reveal(pane), commands);
    }
    plain(ui, "Reset the layout", || Command::ResetLayout, commands);
    ui.separator();
    let current = ui.ctx().options(|options| options.theme_preference);
    for (theme, label) in [
        (ThemePreference::Dark, "Dark theme"),
        (ThemePreference::Light, "Light theme"),
        (ThemePreference::System, "Follow the system"),
    ] {
        if ui.radio(theme == current, label).clicked() {
            ui.ctx().set_theme(theme);
        }
    }
    ui.separator();
    // egui's own items would spell a Mac's keys in another way than the rest of the editor.
    let item = |ui: &mut Ui, label: &str, key| {
        let button = Button::new(label).shortcut_text(keys::shortcut(ui, Modifiers::COMMAND, key));
        ui.add(button).named(label).clicked()
    };
    if item(ui, "Zoom in", Key::Plus) {
        egui::gui_zoom::zoom_in(ui.ctx());
    }
    if item(ui, "Zoom out", Key::Minus) {
        egui::gui_zoom::zoom_out(ui.ctx());
    }
    if item(ui, "Reset the zoom", Key::Num0) {
        ui.ctx().set_zoom_factor(1.0);
    }
}

fn help_menu(ui: &mut Ui, commands: &mut Vec<Command>) {
    ui.set_min_width(220.0);
    if ui.add(Button::new("Manual").shortcut_text("F1")).named("Manual").clicked() {
        commands.push(Command::OpenManual);
    }
    for (label, address) in [
        ("Keys", "editor.md#keys"),
        ("Formulas", "rules.md#formulas"),
        ("Formula functions", "reference.md#functions"),
        ("Glossary", "glossary.md"),
    ] {
        plain(ui, label, || Command::Help(Place::new(address)), commands);
    }
    ui.separator();
    let tutorials = |ui: &mut Ui| {
        for tutorial in Tutorial::ALL {
            plain(ui, tutorial.title(), || Command::Leave(Leaving::Tutorial(tutorial)), commands);
        }
    };
    ui.menu_button("Follow a tutorial", tutorials).response.named("Follow a tutorial");
    ui.separator();
    ui.weak(concat!("Gasworks ", env!("CARGO_PKG_VERSION")));
}

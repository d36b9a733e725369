//! The stage pane: the floor from above, the ability bar and the actors' cards, all as they are at the playhead.

use egui::{Align, Button, Event, Key, Layout, Popup, Rect, Ui, UiBuilder};
use gasworks_runtime::scenario::Point;
use gasworks_runtime::{ActorId, TaskInfo, Waiting};
use gasworks_schemas::assets::{Asset, AssetKind, Scenario};
use gasworks_schemas::names::same_name;

use super::camera::Camera;
use super::{Preview, PreviewCommand, bar, cards, floor};
use crate::analysis::amendment::{self, Aim, Amendment};
use crate::document::{Document, Edit};
use crate::ui::Command;
use crate::ui::theme::{GAP, ROW, icons, palette};
use crate::ui::widgets::{Named, dropdown, empty_state, icon_button, padded};

/// The width of the cards, where the pane is wide enough to have them beside the floor.
const CARDS: f32 = 250.0;

/// What the parts of the pane read, and what they ask for in one frame.
pub(super) struct Scene<'a> {
    pub preview: &'a Preview,
    pub document: &'a Document,
    pub caster: (&'a str, ActorId),
    pub target: Option<(&'a str, ActorId)>,
    /// Whether keys are for the stage, and not for a text field, a menu or a dialog.
    pub has_keys: bool,
    pub commands: &'a mut Vec<Command>,
    pub amendments: Vec<Amendment>,
}

impl<'a> Scene<'a> {
    pub fn position(&self, actor: ActorId) -> Option<Point> {
        self.preview.at_playhead.stage().position(actor)
    }

    pub fn scenario(&self) -> Option<&'a Scenario> {
        self.preview.run.trace.scenario()
    }

    /// When a step made by hand happens. It is rounded up, so that it comes after all that is on show.
    pub fn time(&self) -> f64 {
        (self.preview.playhead * 100.0 - 1e-6).ceil().max(0.0) / 100.0 + 0.0
    }

    /// Whether a key has just gone down.
    pub fn is_struck(&self, ui: &Ui, wanted: Key) -> bool {
        let is_it = |event: &Event| {
            matches!(event, Event::Key { key, pressed: true, repeat: false, modifiers, .. }
                if *key == wanted && !modifiers.command && !modifiers.alt)
        };
        self.has_keys && ui.input(|input| input.events.iter().any(is_it))
    }

    pub fn at_target(&self) -> Aim {
        Aim { target: self.target.map(|(name, _)| name.to_owned()), point: None }
    }

    /// The caster's nodes that wait for a confirmation or an aim.
    pub fn questions(&self) -> impl Iterator<Item = TaskInfo<'a>> + use<'a> {
        let running = self.preview.casters_world().abilities(self.caster.1).into_iter().flatten();
        let tasks = running.flat_map(|running| running.tasks());
        tasks.filter(|task| matches!(task.waiting(), Waiting::Confirmation | Waiting::Aim))
    }

    /// Records a step of the caster's, and runs the clock.
    pub fn play(&mut self, keyword: &str, button: Option<&amendment::Button>, aim: &Aim) {
        self.amendments.extend(Amendment::played(self.time(), keyword, self.caster.0, button, aim));
        self.ask(PreviewCommand::PlayOn);
    }

    pub fn ask(&mut self, command: PreviewCommand) {
        self.commands.push(Command::Preview(command));
    }

    /// A quick look keeps the amendments beside it. A scenario gets them as one edit.
    fn record(self) {
        let file = self.preview.subject(self.document).filter(|file| file.kind() == AssetKind::Scenario);
        match file.map(|file| (file.path(), file.asset())) {
            Some((path, Some(Asset::Scenario(scenario)))) if !self.amendments.is_empty() => {
                let mut scenario = scenario.clone();
                self.amendments.iter().for_each(|amendment| amendment.apply(&mut scenario));
                self.commands.push(Command::Edit(Edit::change(path, Asset::Scenario(scenario))));
            }
            Some(_) => {}
            None => self.commands.extend(
                self.amendments
                    .into_iter()
                    .map(|change| Command::Preview(PreviewCommand::Try(change.into()))),
            ),
        }
    }
}

pub fn stage(ui: &mut Ui, preview: &Preview, document: &Document, commands: &mut Vec<Command>) {
    if preview.inspector.is_some() {
        return padded(ui, |ui| cards::of_recording(ui, preview, document.project()));
    }
    let Some(caster) = preview.caster() else {
        return empty_state(ui, icons::USER, "Nobody is here", "Add an actor to the scenario.");
    };
    let (target, has_keys) = (preview.target(), has_keys(ui));
    let mut scene = Scene { preview, document, caster, target, has_keys, commands, amendments: Vec::new() };
    padded(ui, |ui| {
        let all = ui.available_rect_before_wrap();
        if all.width() > (2.2 * CARDS).max(all.height()) {
            let (left, right) = all.split_left_right_at_x(all.right() - CARDS);
            let mut part =
                |name: &str, rect: Rect| ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
            play_area(&mut part("floor", left.with_max_x(left.right() - GAP)), &mut scene, f32::INFINITY);
            cards::show(&mut part("cards", right), &mut scene);
        } else {
            play_area(ui, &mut scene, (all.height() * 0.36).min(all.width()));
            ui.add_space(2.0);
            cards::show(ui, &mut scene);
        }
    });
    scene.record();
}

/// Enter and Esc take the focus from a field before the stage is drawn, so the frame before counts too.
fn has_keys(ui: &Ui) -> bool {
    let is_taken = ui.ctx().text_edit_focused()
        || Popup::is_any_open(ui.ctx())
        || ui.memory(|memory| memory.top_modal_layer().is_some());
    let id = ui.id().with("keys are taken");
    let was_taken = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), is_taken));
    !is_taken && !was_taken
}

fn play_area(ui: &mut Ui, scene: &mut Scene<'_>, most_height: f32) {
    let camera = ui.id().with(("camera", &scene.preview.subject));
    ui.horizontal(|ui| {
        choose_caster(ui, scene);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if icon_button(ui, icons::CORNERS_OUT, "Fit the stage to its actors").clicked() {
                Camera::forget(ui, camera);
            }
            let removable = scene.target.filter(|target| *target != scene.caster);
            let remove = |ui: &mut Ui| icon_button(ui, icons::USER_MINUS, "Remove the target");
            if ui.add_enabled_ui(removable.is_some(), remove).inner.clicked() {
                scene.amendments.extend(removable.map(|(name, _)| Amendment::RemoveActor(name.to_owned())));
            }
            if icon_button(ui, icons::USER_PLUS, "Add a dummy").clicked() {
                scene.amendments.extend(another_dummy(scene));
                Camera::forget(ui, camera);
            }
        });
    });
    if !scene.preview.run.trace.clients.is_empty() {
        ui.horizontal(|ui| {
            ui.weak("As seen by");
            super::network::view_picker(ui, scene.preview, "Stage view", scene.commands);
        });
        if scene.preview.seen_trace().client.is_some() {
            ui.weak("Projectiles fly as on the server.");
        }
    }
    let height = (ui.available_height() - bar::height(ui, scene) - GAP).min(most_height);
    floor::show(ui, scene, camera, height.max(3.0 * ROW));
    bar::show(ui, scene);
}

fn choose_caster(ui: &mut Ui, scene: &mut Scene<'_>) {
    let (glyph, width) =
        ((icons::GAME_CONTROLLER, palette(ui).accent), ui.available_width() - 3.0 * ROW - GAP);
    let button = dropdown(ui, Some(glyph), scene.caster.0, width.clamp(40.0, 180.0)).named("Caster");
    Popup::menu(&button.on_hover_text("Whose abilities the bar plays and the graphs follow")).show(|ui| {
        for (name, actor) in scene.preview.standing() {
            if ui
                .add(Button::selectable(actor == scene.caster.1, name))
                .named(format!("Play as {name}"))
                .clicked()
            {
                scene.ask(PreviewCommand::Caster(name.to_owned()));
            }
        }
    });
}

/// One like the target, in a free place.
fn another_dummy(scene: &Scene<'_>) -> Option<Amendment> {
    let (actors, (model, _)) = (&scene.scenario()?.actors, scene.target.unwrap_or(scene.caster));
    let mut dummy = actors.iter().find(|(name, _)| name == model)?.1.clone();
    dummy.items.clear();
    dummy.abilities.retain(|held| held.item.is_none());
    let taken: Vec<Point> = scene.preview.standing().filter_map(|(_, actor)| scene.position(actor)).collect();
    let mut places =
        (0..).map(|index| (5.0 + 3.0 * f64::from(index / 3), [0.0, -2.5, 2.5][index as usize % 3]));
    dummy.position = places.find(|(x, y)| taken.iter().all(|other| (other.0 - x).hypot(other.1 - y) >= 1.5));
    let mut names = std::iter::once("dummy".to_owned()).chain((2..).map(|number| format!("dummy{number}")));
    let name = names.find(|name| !actors.iter().any(|(other, _)| same_name(other, name)))?;
    Some(Amendment::AddActor(name, dummy))
}

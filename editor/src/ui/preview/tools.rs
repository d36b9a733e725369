//! The controls above the stage's floor: who plays, who else is there and how they move, walls, and the view.

use egui::{Align, Button, Id, Key, Layout, Popup, Ui};
use gasworks_runtime::scenario::Point;
use gasworks_runtime::{ActorId, AttributeId};
use gasworks_schemas::assets::{Movement, Participant, Scenario};
use gasworks_schemas::check::LARGEST_PACK;
use gasworks_schemas::names::same_name;

use super::camera::Camera;
use super::stage::Scene;
use crate::analysis::amendment::Amendment;
use crate::ui::command::PreviewCommand;
use crate::ui::theme::{GAP, ROW, icon, icons, palette};
use crate::ui::widgets::{Named, dropdown, icon_button, number_box};

const PACK_SIZE: f64 = 6.0;
const MOVEMENTS: [(Movement, &str); 4] = [
    (Movement::Stand, "Stands"),
    (Movement::Chase, "Chases"),
    (Movement::Flee, "Flees"),
    (Movement::Strafe, "Strafes"),
];

/// Says whether a drag on the floor builds a wall.
pub(super) fn show(ui: &mut Ui, scene: &mut Scene<'_>, camera: Id) -> bool {
    if scene.preview.is_filling {
        return ui
            .horizontal(|ui| {
                choose_caster(ui, scene, 180.0);
                ui.add_space(GAP);
                let builds = cast(ui, scene, camera, 180.0);
                view(ui, scene, camera);
                builds
            })
            .inner;
    }
    ui.horizontal(|ui| {
        choose_caster(ui, scene, (ui.available_width() - 2.0 * ROW - GAP).clamp(40.0, 180.0));
        view(ui, scene, camera);
    });
    let width = (ui.available_width() - 4.0 * ROW - 56.0).clamp(40.0, 180.0);
    ui.horizontal(|ui| cast(ui, scene, camera, width)).inner
}

fn view(ui: &mut Ui, scene: &mut Scene<'_>, camera: Id) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (glyph, name) = match scene.preview.is_filling {
            true => (icons::ARROWS_IN_SIMPLE, "Back to the panes"),
            false => (icons::ARROWS_OUT_SIMPLE, "Play in the whole window"),
        };
        if icon_button(ui, glyph, name).on_hover_text("F11").clicked() || scene.is_struck(ui, Key::F11) {
            scene.ask(PreviewCommand::Fill(!scene.preview.is_filling));
        }
        if icon_button(ui, icons::CORNERS_OUT, "Fit the stage to its actors").clicked() {
            Camera::fit_again(ui, camera);
        }
    });
}

fn cast(ui: &mut Ui, scene: &mut Scene<'_>, camera: Id, width: f32) -> bool {
    let chosen = scene.target.filter(|target| *target != scene.caster);
    let chosen = chosen.and_then(|(_, actor)| scene.participant(actor));
    let moves = chosen.and_then(|(_, own)| MOVEMENTS.iter().find(|(moves, _)| *moves == own.moves));
    let label = chosen.zip(moves).map(|((name, _), (_, verb))| match width > 160.0 {
        true => format!("{name} {}", verb.to_lowercase()),
        false => (*verb).to_owned(),
    });
    let face = |ui: &mut Ui| {
        let glyph = (icons::PERSON_SIMPLE_WALK, palette(ui).weak);
        dropdown(ui, Some(glyph), label.unwrap_or_else(|| "No dummy chosen".to_owned()), width)
    };
    let button = ui.add_enabled_ui(chosen.is_some(), face).inner.named("How the target moves");
    Popup::menu(&button.on_hover_text("How the target moves by itself"))
        .show(|ui| scene.target.into_iter().for_each(|(_, actor)| movement_items(ui, scene, actor)));
    ui.spacing_mut().item_spacing.x = 0.0;
    let remove = |ui: &mut Ui| icon_button(ui, icons::USER_MINUS, "Remove the target");
    if ui.add_enabled_ui(chosen.is_some(), remove).inner.clicked() {
        scene.amendments.extend(chosen.map(|(name, _)| Amendment::RemoveActor(name.to_owned())));
    }
    if icon_button(ui, icons::USER_PLUS, "Add a dummy").clicked() {
        scene.amendments.extend(another_dummy(scene));
        Camera::forget(ui, camera);
    }
    let (size_id, wall_id) = (Id::new("pack size"), camera.with("builds walls"));
    let mut size = ui.data(|data| data.get_temp(size_id)).unwrap_or(PACK_SIZE);
    let adds = icon_button(ui, icons::USERS_THREE, "Add a pack").clicked();
    let size_box = number_box(&mut size).whole(2.0, LARGEST_PACK.into());
    ui.add_sized([42.0, ROW], size_box).named("Size of a pack").on_hover_text("How many are in a new pack");
    ui.data_mut(|data| data.insert_temp(size_id, size));
    if adds {
        scene.amendments.extend(pack(scene, size as u32));
        Camera::forget(ui, camera);
    }
    ui.add_space(GAP / 2.0);
    let mut builds = ui.data(|data| data.get_temp(wall_id)).unwrap_or(false);
    ui.spacing_mut().button_padding.x = 5.0;
    let walls = ui.add(Button::selectable(builds, icon(icons::WALL))).named("Edit walls");
    builds ^= walls.on_hover_text("Add and remove walls").clicked();
    builds &= !scene.is_struck(ui, Key::Escape);
    ui.data_mut(|data| data.insert_temp(wall_id, builds));
    builds
}

/// A pack moves as one, and a spawn has no say.
pub(super) fn movement_items(ui: &mut Ui, scene: &mut Scene<'_>, actor: ActorId) {
    let Some((name, own)) = scene.participant(actor) else { return };
    for (moves, verb) in MOVEMENTS {
        if ui.add(Button::selectable(moves == own.moves, verb)).clicked() {
            scene.amendments.push(Amendment::Moves(name.to_owned(), moves));
        }
    }
}

fn choose_caster(ui: &mut Ui, scene: &mut Scene<'_>, width: f32) {
    let glyph = (icons::GAME_CONTROLLER, palette(ui).accent);
    let button = dropdown(ui, Some(glyph), scene.caster.0, width).named("Caster");
    Popup::menu(&button.on_hover_text("Whose abilities the bar plays and the graphs follow")).show(|ui| {
        for member in scene.preview.standing().filter(|member| member.is_named()) {
            let item = ui.add(Button::selectable(member.actor == scene.caster.1, &member.name));
            if item.named(format!("Play as {}", member.name)).clicked() {
                scene.ask(PreviewCommand::Caster(member.name.clone()));
            }
        }
    });
}

/// A copy of an actor, alone and without its items.
fn copy_of(scene: &Scene<'_>, actor: ActorId) -> Option<Participant> {
    let mut copy = scene.participant(actor)?.1.clone();
    copy.items.clear();
    copy.abilities.retain(|held| held.item.is_none());
    copy.pack = None;
    Some(copy)
}

fn free_name(scenario: &Scenario, stem: &str) -> Option<String> {
    let mut names = std::iter::once(stem.to_owned()).chain((2..).map(|number| format!("{stem}{number}")));
    names.find(|name| !scenario.actors.iter().any(|(other, _)| same_name(other, name)))
}

/// The first of these places with nobody within `room` of it at the start.
fn free_place(scene: &Scene<'_>, room: f64, places: impl Iterator<Item = Point>) -> Option<Point> {
    let taken = scene.starting_places();
    // Far enough out, a step of a few units changes no float.
    places.take(10_000).find(|(x, y)| taken.iter().all(|other| (other.0 - x).hypot(other.1 - y) >= room))
}

/// One like the target.
fn another_dummy(scene: &Scene<'_>) -> Option<Amendment> {
    let mut dummy =
        [scene.target, Some(scene.caster)].iter().flatten().find_map(|it| copy_of(scene, it.1))?;
    let places = (0..).map(|index| (5.0 + 3.0 * f64::from(index / 3), [0.0, -2.5, 2.5][index as usize % 3]));
    dummy.position = free_place(scene, 1.5, places);
    Some(Amendment::AddActor(free_name(scene.scenario()?, "dummy")?, dummy))
}

/// Enemies that chase the caster: like the target if that is one, or else like the first that there is.
fn pack(scene: &Scene<'_>, size: u32) -> Option<Amendment> {
    let (start, caster) = (scene.preview.run.trace.starting(), scene.caster.1);
    let others = scene.preview.standing().map(|member| member.actor);
    let models = scene.target.map(|(_, actor)| actor).into_iter().chain(others).chain([caster]);
    let is_enemy = |actor: &ActorId| !start.world().are_allies(caster, *actor);
    let mut candidates = models.clone().filter(is_enemy).chain(models);
    let (model, mut pack) = candidates.find_map(|actor| Some((actor, copy_of(scene, actor)?)))?;
    let team = scene.document.project().settings().and_then(|settings| settings.team.as_ref());
    if let Some(team) = team.filter(|_| !is_enemy(&model)) {
        let id: AttributeId = start.world().library().id(team).ok()?;
        pack.values.retain(|(name, _)| start.world().library().id(name).ok() != Some(id));
        pack.values.push((team.clone(), start.world().current(caster, id).unwrap_or(0.0) + 1.0));
    }
    let (x, y) = start.stage().position(caster).unwrap_or_default();
    let room = (f64::from(size).sqrt() * 0.8 + 1.0).ceil();
    let places = (0..).map(|index| {
        let (far, turn) = (room * f64::from(1 + index / 4) + 6.0, index as usize % 4);
        (x + far * [1.0, -1.0, 0.0, 0.0][turn], y + far * [0.0, 0.0, 1.0, -1.0][turn])
    });
    (pack.position, pack.facing) = (free_place(scene, room, places), 0.0);
    (pack.pack, pack.moves, pack.client) = (Some(size), Movement::Chase, None);
    Some(Amendment::AddActor(free_name(scene.scenario()?, "pack")?, pack))
}

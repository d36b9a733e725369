//! The stage from above: actors to choose and drag, and the floor to walk on.

use egui::{CursorIcon, Id, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use gasworks_runtime::scenario::Point;
use gasworks_schemas::assets::{Action, ScenarioStep};

use super::aiming::{self, Pointing};
use super::bodies::{self, Token};
use super::camera::Camera;
use super::stage::Scene;
use super::{figures, notes, scenery, tools, walls};
use crate::analysis::amendment::Amendment;
use crate::analysis::roster::Member;
use crate::ui::command::PreviewCommand;
use crate::ui::theme::TIGHT;

pub(super) fn show<'a>(ui: &mut Ui, scene: &mut Scene<'a>, id: Id, height: f32, builds_walls: bool) {
    let (rect, floor) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click_and_drag());
    floor.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Stage floor"));
    let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt("floor").max_rect(rect));
    ui.shrink_clip_rect(rect);
    let (preview, world) = (scene.preview, scene.preview.at_playhead.world());
    let now = || preview.standing().filter_map(|member| scene.position(member.actor)).collect();
    let mut camera = Camera::load(ui, id, rect, || places(scene), now);
    let is_steered =
        camera.steer(ui, &floor, !builds_walls) | camera.follow(ui, id, scene.position(scene.caster.1));
    let is_zone = |member: &&Member| world.contains(member.actor) && !world.is_targetable(member.actor);
    let (mut zones, others): (Vec<&'a Member>, Vec<&'a Member>) =
        preview.standing().partition(|member| is_zone(member) && member.actor != scene.caster.1);
    // Such as the cards of a deck.
    zones.retain(|zone| {
        world.spawned_from(zone.actor).is_none_or(|template| !world.library().display(template).is_hidden())
    });
    let mut tokens: Vec<Token<'a>> =
        others.into_iter().filter_map(|it| token(ui, scene, camera, it)).collect();
    // Fitting the view again would move an actor from where it was dropped.
    if is_steered || builds_walls || tokens.iter().any(|token| token.response.dragged()) {
        camera.keep(ui, id);
    }
    let pointer = ui.ctx().pointer_hover_pos().filter(|_| floor.contains_pointer());
    let under = tokens.iter().rfind(|token| token.response.contains_pointer()).map(|token| token.member);
    scene.pointing = pointer.map(|pointer| Pointing { point: camera.round_point(pointer), member: under });
    scenery::grid(ui, camera);
    scenery::areas(ui, scene, camera, &zones);
    walls::paint(ui, scene, camera);
    scenery::destination(ui, scene, camera);
    let is_aiming = scene.questions().next().is_some();
    if is_aiming {
        let responses: Vec<&Response> = tokens.iter().map(|token| &token.response).chain([&floor]).collect();
        aiming::answer(ui, scene, camera, &responses);
    } else {
        if !builds_walls {
            aiming::foresee(ui, scene, camera);
        }
        tokens.iter().for_each(|token| choose(scene, token));
        if let Some(pointer) = floor.interact_pointer_pos().filter(|_| floor.secondary_clicked()) {
            walk(scene, camera.round_point(pointer));
        }
    }
    // Before the actors, so that an aura hides no name or bar.
    let numbers = scenery::cues(ui, scene, camera, &tokens);
    // The caster is never lost under a crowd.
    tokens.sort_by_key(|token| token.member.actor == scene.caster.1);
    let mut figures = Vec::new();
    for token in &tokens {
        figures.extend(bodies::paint(ui, scene, camera, token));
        if token.response.drag_stopped() {
            let (actor, to) = (token.member.name.clone(), camera.round_point(token.centre));
            let at = scene.time();
            scene.amendments.push(Amendment::Place { actor, at, to });
            if !scene.preview.is_playing && at != scene.preview.playhead {
                scene.ask(PreviewCommand::Seek(at));
            }
        }
    }
    scenery::jolts(ui, scene, camera);
    scenery::projectiles(ui, scene, camera);
    let numbers = scenery::numbers(ui, camera, numbers);
    bodies::label(ui, scene, camera, &tokens, numbers.iter().map(|number| number.rect).collect());
    figures.extend(numbers);
    if builds_walls {
        walls::edit(ui, scene, camera, &floor);
    }
    figures.extend(notes::show(ui, scene, rect, builds_walls));
    // While a click gives an aim or builds a wall, it does nothing else.
    if !is_aiming && !builds_walls {
        let is_walk = figures::offer(ui, scene, &figures).iter().any(Response::secondary_clicked);
        if is_walk && let Some(Pointing { point, .. }) = scene.pointing {
            walk(scene, point);
        }
    }
}

/// Where the scenario puts anyone or anything, so that the view keeps still while it plays.
fn places(scene: &Scene<'_>) -> Vec<Point> {
    let steps = scene.scenario().into_iter().flat_map(|scenario| &scenario.steps);
    let moves =
        steps.filter_map(|step| if let Action::Move { to, .. } = step.action { Some(to) } else { None });
    let walls = scene.preview.at_playhead.stage().walls().iter().flat_map(|(a, b)| [*a, *b]);
    scene.starting_places().into_iter().chain(moves).chain(walls).collect()
}

fn token<'a>(ui: &Ui, scene: &Scene<'_>, camera: Camera, member: &'a Member) -> Option<Token<'a>> {
    let (mut centre, name) = (camera.pos(scene.position(member.actor)?), &member.name);
    let rect = Rect::from_center_size(centre, Vec2::splat(2.0 * scenery::body(camera) + TIGHT));
    // A step can move only an actor that it can name.
    let (sense, cursor) = match member.is_named() {
        true => (Sense::click_and_drag(), CursorIcon::Grab),
        false => (Sense::CLICK, CursorIcon::PointingHand),
    };
    let response = ui.interact(rect, ui.id().with(name), sense);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{name} on the stage")));
    if let Some(pointer) =
        response.interact_pointer_pos().filter(|_| response.dragged() || response.drag_stopped())
    {
        centre = camera.rect.clamp(pointer);
    }
    Some(Token { member, centre, response: response.on_hover_cursor(cursor) })
}

fn choose(scene: &mut Scene<'_>, token: &Token<'_>) {
    let member = token.member;
    if token.response.clicked() {
        scene.ask(PreviewCommand::Target(member.name.clone()));
    }
    // In the thick of play, a right click that meant the floor must not bring up a menu.
    if scene.preview.is_playing && scene.preview.hand.is_playing && !token.response.context_menu_opened() {
        if let Some(Pointing { point, .. }) = scene.pointing.filter(|_| token.response.secondary_clicked()) {
            walk(scene, point);
        }
        return;
    }
    let Some(name) = &member.participant else { return };
    token.response.context_menu(|ui| {
        if ui.button(format!("Play as {name}")).clicked() {
            scene.ask(PreviewCommand::Caster(name.clone()));
        }
        if name != scene.caster.0 && ui.button(format!("Remove {name}")).clicked() {
            scene.amendments.push(Amendment::RemoveActor(name.clone()));
        }
        ui.separator();
        tools::movement_items(ui, scene, member.actor);
    });
}

fn walk(scene: &mut Scene<'_>, to: Point) {
    let action = Action::Walk { actor: scene.caster.0.to_owned(), to };
    scene.amendments.push(Amendment::Step(ScenarioStep::new(scene.time(), action)));
    scene.go_on();
}

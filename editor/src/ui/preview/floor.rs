//! The stage from above: actors to choose and drag, and aiming with the pointer.

use egui::{
    Align2, Color32, CursorIcon, Id, Key, Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};
use gasworks_runtime::{ActorId, EventKind, Targets, Waiting};
use gasworks_schemas::assets::{Action, AssetKind};

use super::camera::Camera;
use super::stage::Scene;
use super::{PreviewCommand, scenery};
use crate::analysis::amendment::{Aim, Amendment};
use crate::ui::theme::{RADIUS, TIGHT, body_font, icon_font, icons, palette, small_font};

/// How many seconds of play a denial stays on show.
const DENIAL_SECONDS: f64 = 3.0;

/// An actor that stands on the floor.
struct Token<'a> {
    name: &'a str,
    actor: ActorId,
    centre: Pos2,
    response: Response,
}

pub(super) fn show(ui: &mut Ui, scene: &mut Scene<'_>, id: Id, height: f32) {
    let (rect, floor) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click_and_drag());
    floor.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Stage floor"));
    let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt("floor").max_rect(rect));
    ui.shrink_clip_rect(rect);
    let mut camera = Camera::load(ui, id, rect, places(scene).into_iter());
    let is_steered = camera.steer(ui, &floor);
    let tokens: Vec<Token<'_>> =
        scene.preview.standing().filter_map(|actor| token(ui, scene, camera, actor)).collect();
    // Fitting the view again would move an actor from where it was dropped.
    if is_steered || tokens.iter().any(|token| token.response.dragged()) {
        camera.keep(ui, id);
    }
    scenery::grid(ui, camera);
    scenery::latest_area(ui, scene, camera);
    if scene.questions().next().is_some() {
        aim(ui, scene, camera, &floor, &tokens);
    } else {
        tokens.iter().for_each(|token| choose(scene, token));
    }
    // Before the actors, so that an aura hides no name or bar.
    tokens.iter().for_each(|token| scenery::cues(ui, scene, camera, (token.name, token.actor), token.centre));
    for token in &tokens {
        scenery::actor(ui, scene, camera, (token.name, token.actor), token.centre, token.response.hovered());
        if token.response.drag_stopped() {
            let (actor, to) = (token.name.to_owned(), camera.round_point(token.centre));
            let at = scene.time();
            scene.amendments.push(Amendment::Place { actor, at, to });
            if !scene.preview.is_playing && at != scene.preview.playhead {
                scene.ask(PreviewCommand::Seek(at));
            }
        }
    }
    scenery::projectiles(ui, scene, camera);
    notes(ui, scene, rect);
}

/// Everywhere that anyone stands during the run, so that the view keeps still while it plays.
fn places(scene: &Scene<'_>) -> Vec<(f64, f64)> {
    let start = scene.preview.run.trace.starting_stage();
    let steps = scene.scenario().into_iter().flat_map(|scenario| &scenario.steps);
    let moves =
        steps.filter_map(|step| if let Action::Move { to, .. } = step.action { Some(to) } else { None });
    scene.preview.standing().filter_map(|(_, actor)| start.position(actor)).chain(moves).collect()
}

fn token<'a>(
    ui: &Ui,
    scene: &Scene<'_>,
    camera: Camera,
    (name, actor): (&'a str, ActorId),
) -> Option<Token<'a>> {
    let mut centre = camera.pos(scene.position(actor)?);
    let rect = Rect::from_center_size(centre, Vec2::splat(2.0 * scenery::body(camera) + TIGHT));
    let response = ui.interact(rect, ui.id().with(name), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{name} on the stage")));
    if let Some(pointer) =
        response.interact_pointer_pos().filter(|_| response.dragged() || response.drag_stopped())
    {
        centre = camera.rect.clamp(pointer);
    }
    Some(Token { name, actor, centre, response: response.on_hover_cursor(CursorIcon::Grab) })
}

fn choose(scene: &mut Scene<'_>, token: &Token<'_>) {
    let name = || token.name.to_owned();
    if token.response.clicked() {
        scene.ask(PreviewCommand::Target(name()));
    }
    token.response.context_menu(|ui| {
        if ui.button(format!("Play as {}", token.name)).clicked() {
            scene.ask(PreviewCommand::Caster(name()));
        }
        if token.actor != scene.caster.1 && ui.button(format!("Remove {}", token.name)).clicked() {
            scene.amendments.push(Amendment::RemoveActor(name()));
        }
    });
}

/// Lays the waiting shapes towards the pointer, or else towards the target, and takes the player's answer.
fn aim(ui: &Ui, scene: &mut Scene<'_>, camera: Camera, floor: &Response, tokens: &[Token<'_>]) {
    let pointer = ui.ctx().pointer_hover_pos().filter(|_| floor.contains_pointer());
    let under = tokens.iter().rfind(|token| token.response.contains_pointer());
    let (actor, point) = match (under, pointer) {
        (Some(token), _) => (Some((token.name, token.actor)), None),
        (None, Some(pointer)) => (None, Some(camera.round_point(pointer))),
        (None, None) => (scene.target, None),
    };
    let targets: Targets = actor.map(|(_, actor)| actor).into_iter().collect();
    let targets = point.into_iter().fold(targets, |targets, (x, y)| targets.with_point([x, y, 0.0]));
    for mut query in scene.questions().filter_map(|task| task.targeting()) {
        query.aim = &targets;
        scenery::area(ui, camera, &scene.preview.at_playhead.stage().area(&query), palette(ui).accent, 1.0);
    }
    if pointer.is_some() {
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    }
    let responses = || tokens.iter().map(|token| &token.response).chain([floor]);
    let pressed = |key| scene.is_struck(ui, key);
    let confirms = responses().any(Response::clicked) || pressed(Key::Enter);
    let declines = responses().any(Response::secondary_clicked) || pressed(Key::Escape);
    let aim = Aim { target: actor.map(|(name, _)| name.to_owned()), point };
    for (keyword, waiting, is_given) in [
        ("Supply", Waiting::Aim, confirms),
        ("Confirm", Waiting::Confirmation, confirms),
        ("Decline", Waiting::Confirmation, declines),
    ] {
        if is_given && scene.questions().any(|task| task.waiting() == waiting) {
            scene.play(keyword, None, &aim);
        }
    }
}

/// What the stage has to say, stacked up from the edge by the bar.
fn notes(ui: &Ui, scene: &Scene<'_>, floor: Rect) {
    let (palette, trace) = (palette(ui), &scene.preview.run.trace);
    let paused = scene
        .preview
        .pause
        .node(trace)
        .map(|(_, node)| format!("Paused at {node}. F10 steps, Space plays on."));
    let question = scene.questions().next().map(|task| match task.waiting() {
        Waiting::Aim => "Click or Enter gives the aim.".to_owned(),
        _ => "Click or Enter confirms. Esc declines.".to_owned(),
    });
    let subject = scene.preview.subject(scene.document).map(|file| file.kind());
    let is_a_part = matches!(subject, Some(AssetKind::Graph | AssetKind::Montage | AssetKind::Cue));
    let user = scene.scenario().filter(|_| is_a_part).map(|scenario| scenario.description.clone());
    let mut bottom = floor.bottom() - TIGHT;
    for (text, glyph, colour, font) in [
        (denial(scene), icons::PROHIBIT, palette.error, body_font()),
        (question, icons::CROSSHAIR, palette.accent, small_font()),
        (paused, icons::PAUSE, palette.warning, small_font()),
        (user, icons::INFO, palette.weak, small_font()),
    ] {
        let Some(text) = text else { continue };
        let galley = ui.painter().layout(text.clone(), font, Color32::PLACEHOLDER, floor.width() - 38.0);
        let size = galley.size() + vec2(30.0, 8.0);
        let rect = Align2::CENTER_BOTTOM.anchor_size(Pos2::new(floor.center().x, bottom), size);
        ui.painter().rect_filled(rect, RADIUS, palette.tint(colour));
        ui.painter().text(
            rect.left_center() + vec2(12.0, 0.0),
            Align2::CENTER_CENTER,
            glyph,
            icon_font(13.0),
            colour,
        );
        ui.painter().galley(rect.min + vec2(23.0, 4.0), galley, palette.text);
        scenery::announce(ui, rect, glyph, || text.clone());
        bottom = rect.top() - 2.0;
    }
}

/// The latest failure to start or to commit, unless that ability has started since.
fn denial(scene: &Scene<'_>) -> Option<String> {
    let (trace, mut started) = (scene.preview.seen_trace(), Vec::new());
    for event in trace.recent(scene.preview.at_playhead.world().now(), DENIAL_SECONDS) {
        match event.kind {
            EventKind::Activated { ability, .. } => started.push((event.actor, ability)),
            EventKind::Rejected { ability: Some(ability), reason, .. } => {
                let (name, why) = (trace.library.name(ability), reason.describe(&trace.library));
                return Some(format!("The server rejected {name}: {why}"));
            }
            EventKind::Denied { ability, reason, .. } if !started.contains(&(event.actor, ability)) => {
                let whose =
                    (event.actor != scene.caster.1).then(|| format!("{}'s ", trace.actor_name(event.actor)));
                let (name, why) = (trace.library.name(ability), reason.describe(&trace.library));
                return Some(format!("{}{name}: {why}", whose.unwrap_or_default()));
            }
            _ => {}
        }
    }
    None
}

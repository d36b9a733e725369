//! Paints what is on the stage's floor. It depends on the playhead alone, and never on the frames before.

use std::collections::BTreeMap;

use egui::{Align2, Color32, Pos2, Rect, Sense, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use gasworks_runtime::Area;
use gasworks_runtime::scenario::{Point, Stage, on_stage};
use gasworks_runtime::{
    AbilityId, ActorId, CueId, CuePhase, Distance, EventId, EventKind, Look, Micros, Shape,
};

use super::bodies::{self, Token};
use super::camera::Camera;
use super::figures::{Figure, Shows};
use super::stage::Scene;
use crate::analysis::roster::Member;
use crate::analysis::shots::{between, reach_of};
use crate::describe::words::{number, round_step};
use crate::ui::theme::{RADIUS, icon_font, palette, small_font};
use crate::ui::widgets::CueLook;

/// How many seconds a shape stays after it has looked.
const AREA_SECONDS: f64 = 0.7;
const JOLT_SECONDS: f64 = 0.4;
const MAX_AREAS: usize = 24;
const MAX_CUES: usize = 12;
const MAX_NUMBERS: usize = 100;
const MAX_PROJECTILES: usize = 200;

/// Tells a screen reader of something that is only painted.
pub(super) fn announce(
    ui: &Ui,
    rect: Rect,
    salt: impl std::hash::Hash + std::fmt::Debug,
    words: impl Fn() -> String,
) {
    let response = ui.interact(rect, ui.id().with(("painted", salt)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, words()));
}

/// An actor's radius on the screen.
pub(super) fn body(camera: Camera) -> f32 {
    camera.length(Stage::BODY_RADIUS).max(4.0)
}

/// To a thousandth, since walking leaves crumbs.
pub(super) fn place_words((x, y): Point) -> String {
    let [x, y] = [x, y].map(|value| number((value * 1000.0).round() / 1000.0));
    format!("({x}, {y})")
}

pub(super) fn grid(ui: &Ui, camera: Camera) {
    let (painter, palette, rect) = (ui.painter(), palette(ui), camera.rect);
    painter.rect_filled(rect, RADIUS, palette.field);
    let (step, stroke) =
        (round_step(18.0 / f64::from(camera.scale)), Stroke::new(1.0, palette.line.gamma_multiply(0.5)));
    let (low, high) = (camera.point(rect.left_bottom()), camera.point(rect.right_top()));
    let marks = |from: f64, to: f64| {
        (0..400)
            .map(move |index| ((from / step).ceil() + f64::from(index)) * step)
            .take_while(move |mark| *mark < to)
    };
    marks(low.0, high.0).for_each(|x| _ = painter.vline(camera.pos((x, 0.0)).x, rect.y_range(), stroke));
    marks(low.1, high.1).for_each(|y| _ = painter.hline(rect.x_range(), camera.pos((0.0, y)).y, stroke));
    let legend = format!("1 square = {}", number(step)) + if step == 1.0 { " unit" } else { " units" };
    painter.text(rect.right_top() + vec2(-6.0, 4.0), Align2::RIGHT_TOP, legend, small_font(), palette.weak);
}

/// All within a radius, as the project measures it.
pub(super) fn disc(
    ui: &Ui,
    camera: Camera,
    metric: Distance,
    (centre, radius): (Point, f64),
    fill: Color32,
    stroke: Stroke,
) {
    let (centre, radius) = (camera.pos(centre), camera.length(radius.max(0.0)).max(2.0));
    let corners = match metric {
        Distance::Tiles => [vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0), vec2(0.0, -1.0)],
        Distance::King => [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)],
        _ => {
            ui.painter().circle(centre, radius, fill, stroke);
            return;
        }
    };
    ui.painter().add(egui::Shape::convex_polygon(
        corners.map(|it| centre + it * radius).into(),
        fill,
        stroke,
    ));
}

pub(super) fn dashes(ui: &Ui, from: Pos2, to: Pos2, stroke: Stroke) {
    // The dashes of a line that runs far out of view are longer, and so not more.
    let dash = (from.distance(to) / 400.0).max(5.0);
    ui.painter().extend(egui::Shape::dashed_line(&[from, to], stroke, dash, dash));
}

/// Where the caster is walking to.
pub(super) fn destination(ui: &Ui, scene: &Scene<'_>, camera: Camera) {
    let stage = scene.preview.at_playhead.stage();
    let Some((from, to)) = stage.position(scene.caster.1).zip(stage.destination(scene.caster.1)) else {
        return;
    };
    let stroke = Stroke::new(1.0, palette(ui).weak);
    dashes(ui, camera.pos(from), camera.pos(to), stroke);
    ui.painter().circle_stroke(camera.pos(to), 4.0, stroke);
}

/// The reach of each zone for as long as it is there, and any other shape for a moment after it has looked.
pub(super) fn areas(ui: &Ui, scene: &Scene<'_>, camera: Camera, zones: &[&Member]) {
    let (playback, metric) = (&scene.preview.at_playhead, scene.metric());
    let age = |at: Micros| ((playback.world().now() - at).seconds() / AREA_SECONDS).min(1.0) as f32;
    let mut latest: BTreeMap<ActorId, (Micros, Area)> =
        playback.stage().areas().map(|(at, owner, area)| (owner, (at, area))).collect();
    for zone in zones {
        let (looked, (glyph, colour, whose)) =
            (latest.remove(&zone.actor), bodies::of_zone(ui, scene, zone.actor));
        let Some(centre) = scene.position(zone.actor) else { continue };
        let radius = looked
            .map(|(_, area)| area.radius)
            .or_else(|| reach_of(playback, zone.actor))
            .unwrap_or(Stage::BODY_RADIUS);
        if !camera.rect.expand(camera.length(radius)).contains(camera.pos(centre)) {
            continue;
        }
        let pulse = looked.map_or(0.0, |(at, _)| 1.0 - age(at));
        let (fill, stroke) = (colour.gamma_multiply(0.08 + 0.08 * pulse), (1.5, colour.gamma_multiply(0.7)));
        disc(ui, camera, metric, (centre, radius), fill, stroke.into());
        ui.painter().text(camera.pos(centre), Align2::CENTER_CENTER, glyph, icon_font(11.0), colour);
        announce(ui, Rect::from_pos(camera.pos(centre)), ("zone", zone.actor), || {
            format!(
                "Zone {} at ({}, {}) reaches {}, {whose}",
                zone.name,
                number(centre.0),
                number(centre.1),
                number(radius)
            )
        });
    }
    let fresh = latest.into_iter().filter(|(_, (at, _))| age(*at) < 1.0);
    for (owner, (at, looked)) in fresh.take(MAX_AREAS) {
        let is_casters = owner == scene.caster.1;
        // Whoever is in the middle of an effect's circle need not be on the side that is looking.
        let colour = match looked.shape {
            _ if is_casters => palette(ui).ability,
            Shape::Radius => palette(ui).weak,
            _ => bodies::colour(ui, scene, owner),
        };
        let strength = (1.0 - age(at) * age(at)) * if is_casters { 1.0 } else { 0.5 };
        if is_casters && matches!(looked.shape, Shape::Actor | Shape::Point) && looked.range.is_finite() {
            let stroke = Stroke::new(1.0, colour.gamma_multiply(0.45 * strength));
            disc(ui, camera, metric, (on_stage(looked.origin), looked.range), Color32::TRANSPARENT, stroke);
        }
        area(ui, camera, &looked, colour, strength);
        announce_area(ui, camera, &looked, owner);
    }
}

/// A ring where an actor has just been teleported to, or was stopped by a wall.
pub(super) fn jolts(ui: &Ui, scene: &Scene<'_>, camera: Camera) {
    let now = scene.preview.at_playhead.world().now();
    for event in scene.preview.recent(JOLT_SECONDS) {
        let (place, colour) = match event.kind {
            EventKind::Teleported { to: [x, y, _], .. } => (Some((x, y)), palette(ui).curve),
            EventKind::MotionBlocked { .. } => (scene.position(event.actor), palette(ui).warning),
            _ => continue,
        };
        let age = ((now - event.at).seconds() / JOLT_SECONDS) as f32;
        let (radius, stroke) = (body(camera) * (1.2 + 1.5 * age), (2.5, colour.gamma_multiply(1.0 - age)));
        place.into_iter().for_each(|place| _ = ui.painter().circle_stroke(camera.pos(place), radius, stroke));
    }
}

pub(super) fn area(ui: &Ui, camera: Camera, area: &Area, colour: Color32, strength: f32) {
    let (painter, origin, metric) = (ui.painter(), camera.pos(on_stage(area.origin)), area.distance);
    let (fill, stroke) =
        (colour.gamma_multiply(0.16 * strength), Stroke::new(1.5, colour.gamma_multiply(strength)));
    let (range, radius) = (camera.length(area.range.max(0.0)), camera.length(area.radius.max(0.0)));
    let heading = vec2(area.heading[0] as f32, -area.heading[1] as f32);
    // On a grid, a range reaches further some ways than others.
    let reach = |way: Vec2| way * range / between(metric, (0.0, 0.0), (way.x.into(), way.y.into())) as f32;
    match area.shape {
        Shape::Radius | Shape::Point => {
            disc(ui, camera, metric, (on_stage(area.centre), area.radius), fill, stroke)
        }
        Shape::Line => {
            let (side, end) = (heading.rot90() * radius.max(0.5), origin + reach(heading));
            painter.add(egui::Shape::convex_polygon(
                vec![origin + side, end + side, end - side, origin - side],
                fill,
                stroke,
            ));
        }
        Shape::Cone => {
            let width = (area.angle as f32).clamp(0.0, 360.0).to_radians();
            let rim = (0..=48u8).map(|step| {
                origin + reach(Vec2::angled(heading.angle() + width * (f32::from(step) / 48.0 - 0.5)))
            });
            let outline: Vec<Pos2> = std::iter::once(origin).chain(rim).collect();
            // A fan, since a wedge of more than half a turn is not convex.
            let mut fan = egui::Mesh::default();
            outline.iter().for_each(|corner| fan.colored_vertex(*corner, fill));
            (1..=48).for_each(|corner| fan.add_triangle(0, corner, corner + 1));
            painter.add(fan);
            painter.add(egui::Shape::closed_line(outline, stroke));
        }
        _ => {}
    }
}

pub(super) fn announce_area(
    ui: &Ui,
    camera: Camera,
    area: &Area,
    whose: impl std::hash::Hash + std::fmt::Debug,
) {
    let salt = (whose, area.shape as u8, area.radius.to_bits(), area.range.to_bits());
    announce(ui, Rect::from_pos(camera.pos(on_stage(area.origin))), salt, || {
        format!("{:?} shape at ({}, {})", area.shape, number(area.centre[0]), number(area.centre[1]))
    });
}

pub(super) fn projectiles(ui: &Ui, scene: &Scene<'_>, camera: Camera) {
    let (playback, colour) = (&scene.preview.at_playhead, palette(ui).effect);
    let (world, now) = (playback.world(), playback.world().now());
    for (index, flight) in playback.stage().flights().iter().take(MAX_PROJECTILES).enumerate() {
        let Ok(projectile) = world.projectile(flight.projectile()) else { continue };
        let (place, radius) = (flight.position(now), camera.length(projectile.radius()).max(4.0));
        let (head, tail) = (camera.pos(place), camera.pos(flight.position(now - Micros::new(80_000))));
        ui.painter().line_segment([tail, head], (radius.min(6.0), colour.gamma_multiply(0.35)));
        ui.painter().circle(head, radius, colour, (3.0, colour.gamma_multiply(0.3)));
        announce(ui, Rect::from_pos(head), index, || {
            let name = match projectile.ability() {
                AbilityId::NONE => "an effect",
                ability => world.library().name(ability),
            };
            format!("Projectile of {name} at {}", place_words(place))
        });
    }
}

/// A cue that looks like a number, at the centre of its actor.
pub(super) struct Number {
    look: CueLook,
    centre: Pos2,
    actor: ActorId,
    shows: Shows,
}

/// Gives the numbers, to be painted over the actors.
pub(super) fn cues(ui: &Ui, scene: &Scene<'_>, camera: Camera, tokens: &[Token<'_>]) -> Vec<Number> {
    let (library, now) = (&scene.preview.seen_trace().library, scene.preview.at_playhead.world().now());
    let mut bursts = BTreeMap::<ActorId, Vec<Burst>>::new();
    for event in scene.preview.recent(CueLook::BURST_SECONDS.into()) {
        if let EventKind::CuePlayed {
            cue, phase: CuePhase::Executed | CuePhase::OnActive, parameters, ..
        } = &event.kind
            && library.cue(*cue).is_ok_and(|cue| !cue.is_looping())
        {
            bursts.entry(event.actor).or_default().push((
                *cue,
                parameters.magnitude,
                now - event.at,
                Some(event.id),
            ));
        }
    }
    let mut numbers = Vec::new();
    for token in tokens.iter().filter(|token| camera.rect.expand(40.0).contains(token.centre)) {
        let own = bursts.remove(&token.member.actor).unwrap_or_default();
        cues_on(ui, scene, camera, token, own, &mut numbers);
    }
    numbers
}

/// The newest first. One that finds no room beside the others is left out, since a crowd's would be a blot.
/// Gives those that were painted.
pub(super) fn numbers(ui: &Ui, camera: Camera, mut numbers: Vec<Number>) -> Vec<Figure> {
    numbers.sort_by(|a, b| a.look.age.total_cmp(&b.look.age));
    let mut taken: Vec<Figure> = Vec::new();
    for Number { look, centre, actor, shows } in numbers.into_iter().take(MAX_NUMBERS) {
        let size = vec2(9.0 * number(look.magnitude).len() as f32 + 6.0, 16.0);
        let room =
            |place: Pos2| Rect::from_center_size(place - vec2(0.0, body(camera) + look.rise() + 11.0), size);
        let mut places =
            [0.0, 1.0, -1.0, 1.5, -1.5].into_iter().map(|side| centre + vec2(side * (size.x + 4.0), 0.0));
        if let Some(place) =
            places.find(|place| !taken.iter().any(|other| other.rect.intersects(room(*place))))
        {
            taken.push(Figure { rect: room(place), actor, shows });
            look.paint(ui.painter(), place, body(camera));
        }
    }
    taken
}

/// A cue, its magnitude, its age and the event that played it.
type Burst = (CueId, f64, Micros, Option<EventId>);

fn cues_on(
    ui: &Ui,
    scene: &Scene<'_>,
    camera: Camera,
    token: &Token<'_>,
    bursts: Vec<Burst>,
    numbers: &mut Vec<Number>,
) {
    let (world, trace) = (scene.preview.seen_world(), scene.preview.seen_trace());
    let (name, actor, centre) = (&token.member.name, token.member.actor, token.centre);
    let now = scene.preview.at_playhead.world().now();
    let loops = world.looping_cues(actor).into_iter().flatten().map(|cue| (cue, 0.0, now, None));
    let mut auras = 0.0;
    for (index, (id, magnitude, age, event)) in loops.chain(bursts).take(MAX_CUES).enumerate() {
        let Ok(cue) = trace.library.cue(id) else { continue };
        let ([red, green, blue], mut radius) = (cue.colour(), body(camera));
        // Auras nest.
        if cue.look() == Look::Aura {
            radius += auras;
            auras += 5.0;
        }
        let (colour, age) = (Color32::from_rgb(red, green, blue), age.seconds() as f32);
        let look = CueLook { look: cue.look(), colour, magnitude, age, is_looping: cue.is_looping() };
        if cue.look() == Look::Number {
            numbers.push(Number { look, centre, actor, shows: Shows::Number(id, event) });
        } else {
            look.paint(ui.painter(), centre, radius);
        }
        announce(ui, Rect::from_pos(centre), (name, index), || {
            format!("Cue {} on {name}: {}", trace.library.name(id), number(magnitude))
        });
    }
}

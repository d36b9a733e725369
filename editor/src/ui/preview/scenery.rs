//! Paints what is on the stage's floor. It depends on the playhead alone, and never on the frames before.

use egui::{Align2, Color32, Pos2, Rect, Sense, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use gasworks_runtime::scenario::{Area, Stage};
use gasworks_runtime::{ActorId, CueId, CuePhase, EventKind, Look, Micros, Shape};

use super::camera::Camera;
use super::stage::Scene;
use crate::analysis::words::{number, round_step};
use crate::ui::theme::{RADIUS, icon_font, icons, palette, small_font};
use crate::ui::widgets::CueLook;

/// How many seconds a shape stays after it has looked.
const AREA_SECONDS: f64 = 0.7;
const MAX_CUES: usize = 12;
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
    camera.length(Stage::BODY_RADIUS).max(7.0)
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

pub(super) fn actor(
    ui: &Ui,
    scene: &Scene<'_>,
    camera: Camera,
    who: (&str, ActorId),
    centre: Pos2,
    is_lit: bool,
) {
    let (painter, palette, radius) = (ui.painter(), palette(ui), body(camera));
    let (glyph, colour) = match scene.preview.seen_world().contains(who.1) {
        false => (icons::X, palette.weak),
        true if who == scene.caster => (icons::GAME_CONTROLLER, palette.accent),
        true => (icons::USER, palette.actor),
    };
    painter.circle(centre, radius, palette.tint(colour), (if is_lit { 2.5 } else { 1.5 }, colour));
    // In whole sizes, so that zooming does not fill the font atlas.
    painter.text(centre, Align2::CENTER_CENTER, glyph, icon_font((radius * 1.15).round().min(32.0)), colour);
    if Some(who) == scene.target {
        for corner in [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)] {
            let tip = centre + corner * (radius + 3.0);
            let arms = vec![tip - vec2(5.0 * corner.x, 0.0), tip, tip - vec2(0.0, 5.0 * corner.y)];
            painter.line(arms, Stroke::new(1.5, palette.text));
        }
        announce(ui, Rect::from_pos(centre), "target", || format!("The target is {}", who.0));
    }
    let mut below = centre + vec2(0.0, radius + 6.0);
    if let Some(share) = health(scene, who.1) {
        let bar = Align2::CENTER_TOP.anchor_size(below, vec2(34.0, 4.0));
        painter.rect_filled(bar, 2, palette.control);
        painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 2, palette.good);
        below.y += 5.0;
    }
    painter.text(below, Align2::CENTER_TOP, who.0, small_font(), palette.text);
}

/// How full the actor's health is: the attribute of that name, or else its first that runs from 0 to a limit.
fn health(scene: &Scene<'_>, actor: ActorId) -> Option<f32> {
    let (world, run) = (scene.preview.at_playhead.world(), &scene.preview.run);
    let lanes = run.trace.actors.iter().zip(&run.timeline.actors).find(|((_, id), _)| *id == actor)?.1;
    let limit = |attribute| world.bounds(actor, attribute).ok().and_then(|(_, max)| max);
    let named = lanes.attributes.iter().find(|(_, lane)| lane.name.rsplit('.').next() == Some("Health"));
    let is_pool =
        |attribute| matches!(world.bounds(actor, attribute), Ok((Some(0.0), Some(max))) if max > 1.0);
    let (attribute, lane) =
        named.or_else(|| lanes.attributes.iter().find(|(attribute, _)| is_pool(**attribute)))?;
    let share = scene.preview.seen_world().current(actor, *attribute).ok()?
        / limit(*attribute).unwrap_or_else(|| lane.range().1);
    Some(if share > 0.0 { share.min(1.0) as f32 } else { 0.0 })
}

pub(super) fn latest_area(ui: &Ui, scene: &Scene<'_>, camera: Camera) {
    let playback = &scene.preview.at_playhead;
    let Some((at, latest)) = playback.stage().latest_area() else { return };
    let age = (playback.world().now() - at).seconds() / AREA_SECONDS;
    if age < 1.0 {
        area(ui, camera, &latest, palette(ui).ability, 1.0 - (age * age) as f32);
    }
}

pub(super) fn area(ui: &Ui, camera: Camera, area: &Area, colour: Color32, strength: f32) {
    let (painter, origin) = (ui.painter(), camera.pos(area.origin));
    let (fill, stroke) =
        (colour.gamma_multiply(0.16 * strength), Stroke::new(1.5, colour.gamma_multiply(strength)));
    let (range, radius) = (camera.length(area.range.max(0.0)), camera.length(area.radius.max(0.0)));
    let heading = vec2(area.heading.0 as f32, -area.heading.1 as f32);
    if matches!(area.shape, Shape::Actor | Shape::Point) && area.range.is_finite() {
        painter.circle_stroke(origin, range, (1.0, colour.gamma_multiply(0.45 * strength)));
    }
    match area.shape {
        Shape::Radius | Shape::Point => {
            _ = painter.circle(camera.pos(area.centre), radius.max(2.0), fill, stroke)
        }
        Shape::Line => {
            let (side, end) = (heading.rot90() * radius.max(0.5), origin + heading * range);
            painter.add(egui::Shape::convex_polygon(
                vec![origin + side, end + side, end - side, origin - side],
                fill,
                stroke,
            ));
        }
        Shape::Cone => {
            let width = (area.angle as f32).clamp(0.0, 360.0).to_radians();
            let rim = (0..=48u8).map(|step| {
                origin + Vec2::angled(heading.angle() + width * (f32::from(step) / 48.0 - 0.5)) * range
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
    announce(ui, Rect::from_pos(origin), (colour, area.shape as u8, radius as u32, range as u32), || {
        format!("{:?} shape at ({}, {})", area.shape, number(area.centre.0), number(area.centre.1))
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
            let name = world.library().name(projectile.ability());
            format!("Projectile of {name} at ({}, {})", number(place.0), number(place.1))
        });
    }
}

pub(super) fn cues(ui: &Ui, scene: &Scene<'_>, camera: Camera, (name, actor): (&str, ActorId), centre: Pos2) {
    let (world, trace) = (scene.preview.seen_world(), scene.preview.seen_trace());
    let now = scene.preview.at_playhead.world().now();
    let is_burst = |cue: CueId| trace.library.cue(cue).is_ok_and(|cue| !cue.is_looping());
    let recent = trace.recent(now, CueLook::BURST_SECONDS.into()).filter(|event| event.actor == actor);
    let bursts =
        recent.filter_map(|event| match &event.kind {
            EventKind::CuePlayed {
                cue, phase: CuePhase::Executed | CuePhase::OnActive, parameters, ..
            } if is_burst(*cue) => Some((*cue, parameters.magnitude, now - event.at)),
            _ => None,
        });
    let loops = world.looping_cues(actor).into_iter().flatten().map(|cue| (cue, 0.0, now));
    let (mut auras, mut numbers) = (0.0, Vec::new());
    for (index, (id, magnitude, age)) in loops.chain(bursts).take(MAX_CUES).enumerate() {
        let Ok(cue) = trace.library.cue(id) else { continue };
        let ([red, green, blue], mut place, mut radius) = (cue.colour(), centre, body(camera));
        // Auras nest, and numbers that come together stand side by side.
        if cue.look() == Look::Aura {
            radius += auras;
            auras += 5.0;
        } else if cue.look() == Look::Number {
            place.x += [0.0, 30.0, -30.0][numbers.iter().filter(|other| **other == age).count() % 3];
            numbers.push(age);
        }
        let (colour, age) = (Color32::from_rgb(red, green, blue), age.seconds() as f32);
        CueLook { look: cue.look(), colour, magnitude, age, is_looping: cue.is_looping() }.paint(
            ui.painter(),
            place,
            radius,
        );
        announce(ui, Rect::from_pos(centre), (name, index), || {
            format!("Cue {} on {name}: {}", trace.library.name(id), number(magnitude))
        });
    }
}

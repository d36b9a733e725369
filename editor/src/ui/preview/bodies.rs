//! Paints the actors on the stage's floor. A side is told by shape and sign as well as by colour.

use std::collections::{HashMap, HashSet};

use egui::{Align2, Color32, Pos2, Rect, Response, Shape, Stroke, Ui, Vec2, vec2};
use gasworks_runtime::{ActorId, AttributeId};

use super::camera::Camera;
use super::figures::{Figure, Shows};
use super::scenery::{announce, body, place_words};
use super::stage::Scene;
use crate::analysis::roster::Member;
use crate::analysis::timeline::{Pace, Tempo, is_health};
use crate::describe::words::number;
use crate::ui::theme::{icon_font, icons, palette, small_font};

/// Below this radius on the screen, a sign could not be made out.
const LEAST_FOR_A_SIGN: f32 = 6.0;
/// More names than this are not read, and are slow to place.
const MAX_LABELS: usize = 40;

/// An actor that stands on the floor.
pub(super) struct Token<'a> {
    pub member: &'a Member,
    pub centre: Pos2,
    pub response: Response,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Caster,
    Ally,
    Enemy,
}

fn side(scene: &Scene<'_>, actor: ActorId) -> Side {
    match scene.preview.at_playhead.world().are_allies(scene.caster.1, actor) {
        _ if actor == scene.caster.1 => Side::Caster,
        true => Side::Ally,
        false => Side::Enemy,
    }
}

pub(super) fn colour(ui: &Ui, scene: &Scene<'_>, actor: ActorId) -> Color32 {
    match side(scene, actor) {
        Side::Caster => palette(ui).accent,
        Side::Ally => palette(ui).good,
        Side::Enemy => palette(ui).error,
    }
}

/// A zone's sign, its colour and whose it is in words. It often has no team, and acts for its maker.
pub(super) fn of_zone(ui: &Ui, scene: &Scene<'_>, zone: ActorId) -> (&'static str, Color32, &'static str) {
    let maker = scene.preview.at_playhead.world().maker(zone).unwrap_or(zone);
    let (glyph, whose) = match side(scene, maker) {
        Side::Caster => (icons::GAME_CONTROLLER, "the caster's"),
        Side::Ally => (icons::SHIELD, "an ally's"),
        Side::Enemy => (icons::SWORD, "an enemy's"),
    };
    (glyph, colour(ui, scene, maker), whose)
}

/// Gives its health bar, if it has one.
pub(super) fn paint(ui: &Ui, scene: &Scene<'_>, camera: Camera, token: &Token<'_>) -> Option<Figure> {
    let (painter, palette, radius) = (ui.painter(), palette(ui), body(camera));
    let (Token { member, centre, .. }, playback) = (token, &scene.preview.at_playhead);
    let (actor, centre) = (member.actor, *centre);
    let side = side(scene, actor);
    let (attribute, health) = health(scene, actor).unzip();
    let is_there = scene.preview.seen_world().contains(actor);
    let colour = if is_there && health != Some(0.0) { colour(ui, scene, actor) } else { palette.weak };
    if !camera.rect.expand(radius).contains(centre) {
        beyond_the_edge(ui, camera, centre, colour);
        return None;
    }
    if let Some(motion) = playback.world().motion(actor) {
        let back = vec2(-motion.direction[0] as f32, motion.direction[1] as f32);
        for aside in [-0.6, 0.0, 0.6] {
            let from = centre + (back + back.rot90() * aside) * radius;
            let length = camera.length(motion.speed * 0.08).clamp(8.0, 80.0) * (1.0 - aside.abs() / 2.0);
            painter.line_segment([from, from + back * length], (1.5, colour.gamma_multiply(0.6)));
        }
    }
    let facing = playback.stage().facing(actor).unwrap_or(0.0);
    let ahead = Vec2::angled(-facing.to_radians() as f32);
    let nose = [(1.5, 0.0), (0.8, 0.5), (0.8, -0.5)];
    let nose = nose.map(|(far, aside)| centre + (ahead * far + ahead.rot90() * aside) * radius);
    painter.add(Shape::convex_polygon(nose.into(), colour, Stroke::NONE));
    let stroke = Stroke::new(if token.response.hovered() { 2.5 } else { 1.5 }, colour);
    if side == Side::Enemy {
        let square = Rect::from_center_size(centre, Vec2::splat(1.8 * radius));
        painter.rect(square, 2, palette.tint(colour), stroke, egui::StrokeKind::Middle);
    } else {
        painter.circle(centre, radius, palette.tint(colour), stroke);
    }
    let (glyph, words) = match side {
        _ if !is_there => (icons::X, "gone"),
        Side::Caster => (icons::GAME_CONTROLLER, "the caster"),
        Side::Ally => (icons::SHIELD, "an ally"),
        Side::Enemy if health == Some(0.0) => (icons::SKULL, "an enemy"),
        Side::Enemy => (icons::SWORD, "an enemy"),
    };
    if radius >= LEAST_FOR_A_SIGN {
        // In whole sizes, so that zooming does not fill the font atlas.
        painter.text(
            centre,
            Align2::CENTER_CENTER,
            glyph,
            icon_font((radius * 1.15).round().min(32.0)),
            colour,
        );
    }
    let usual = scene.preview.run.trace.starting().world().speed(actor);
    let pace = playback.world().speed(actor).zip(usual).filter(|(now, usual)| now != usual);
    let pace = pace.filter(|_| health != Some(0.0)).map(|(now, usual)| match now < usual {
        true => (icons::CARET_DOUBLE_DOWN, ", slowed"),
        false => (icons::CARET_DOUBLE_UP, ", hastened"),
    });
    if let Some((glyph, _)) = pace {
        let corner = centre + vec2(radius, -radius) * 0.85;
        painter.circle_filled(corner, 6.0, palette.field);
        painter.text(corner, Align2::CENTER_CENTER, glyph, icon_font(11.0), palette.scenario);
    }
    let lanes = scene.preview.run.timeline.of(actor);
    let clocks = lanes.and_then(|lanes| Pace::at(&lanes.paces, scene.preview.playhead));
    if let Some(clocks) = clocks {
        let (glyph, ink, veil) = match clocks.tempo {
            Tempo::Frozen => (icons::SNOWFLAKE, palette.graph, 0.45),
            Tempo::Slowed => (icons::HOURGLASS_MEDIUM, palette.graph, 0.2),
            Tempo::Hasted => (icons::FAST_FORWARD, palette.warning, 0.0),
        };
        let corner = centre - vec2(radius, radius) * 0.85;
        painter.circle(centre, radius + 2.0, ink.gamma_multiply(veil), (1.0, ink));
        painter.circle_filled(corner, 7.0, palette.field);
        painter.text(corner, Align2::CENTER_CENTER, glyph, icon_font(12.0), ink);
    }
    if scene.target.is_some_and(|(_, target)| target == actor) {
        for corner in [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)] {
            let tip = centre + corner * (radius + 3.0);
            let arms = vec![tip - vec2(5.0 * corner.x, 0.0), tip, tip - vec2(0.0, 5.0 * corner.y)];
            painter.line(arms, Stroke::new(1.5, palette.text));
        }
        announce(ui, Rect::from_pos(centre), "target", || format!("The target is {}", member.name));
    }
    let mut figure = None;
    // In a crowd, a bar is news only once it is not full.
    if let Some(share) = health.filter(|share| member.group.is_none() || *share < 1.0) {
        // Neighbours on a grid stand a body apart, and their bars must not run together.
        let width = (2.0 * radius - 2.0).clamp(14.0, 34.0);
        let size = if member.group.is_none() { vec2(width, 4.0) } else { vec2(1.8 * radius, 3.0) };
        let below = if member.group.is_none() { radius + 6.0 } else { radius - 1.0 };
        let bar = Align2::CENTER_TOP.anchor_size(centre + vec2(0.0, below), size);
        painter.rect_filled(bar, 2, palette.control);
        painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * share), 2, palette.good);
        // So thin a bar needs a margin to be clicked in.
        let rect = bar.expand(3.0).with_min_y(bar.top() - if member.group.is_none() { 3.0 } else { 0.0 });
        figure = attribute.map(|attribute| Figure { rect, actor, shows: Shows::Health(attribute) });
    }
    announce(ui, Rect::from_pos(centre), ("body", actor), || {
        let (place, name) = (place_words(scene.position(actor).unwrap_or_default()), &member.name);
        let pace = pace.map_or("", |(_, words)| words);
        let clocks = clocks.map(|clocks| format!(", {}", clocks.words)).unwrap_or_default();
        format!("{name}, {words}, is at {place} facing {}{pace}{clocks}", number(facing))
    });
    figure
}

/// Points to an actor that is out of view.
fn beyond_the_edge(ui: &Ui, camera: Camera, centre: Pos2, colour: Color32) {
    let tip = camera.rect.shrink(3.0).clamp(centre);
    let way = (centre - tip).normalized();
    let corners = vec![tip, tip - way * 8.0 + way.rot90() * 4.0, tip - way * 8.0 - way.rot90() * 4.0];
    ui.painter().add(Shape::convex_polygon(corners, colour.gamma_multiply(0.7), Stroke::NONE));
}

/// The actor's health, and how full it is: the attribute of that name, or else its first that runs from 0 to a limit.
fn health(scene: &Scene<'_>, actor: ActorId) -> Option<(AttributeId, f32)> {
    let world = scene.preview.at_playhead.world();
    let is_named = |id: &AttributeId| is_health(world.library(), *id);
    let is_pool =
        |id: &AttributeId| matches!(world.bounds(actor, *id), Ok((Some(0.0), Some(max))) if max > 1.0);
    let named = world.attributes(actor).ok()?.find(is_named);
    let attribute = named.or_else(|| world.attributes(actor).ok()?.find(is_pool))?;
    let highest = || Some(scene.preview.run.timeline.of(actor)?.attributes.get(&attribute)?.range().1);
    let full = world.bounds(actor, attribute).ok()?.1.or_else(highest)?;
    let share = scene.preview.seen_world().current(actor, attribute).ok()? / full;
    Some((attribute, if share > 0.0 { share.min(1.0) as f32 } else { 0.0 }))
}

/// Writes names where there is room, and leaves out the rest. A crowd has one name, with its number.
pub(super) fn label(ui: &Ui, scene: &Scene<'_>, camera: Camera, tokens: &[Token<'_>], mut taken: Vec<Rect>) {
    let mut sizes = HashMap::<&str, usize>::new();
    let living = scene.preview.standing().filter(|it| scene.preview.at_playhead.world().contains(it.actor));
    living.filter_map(|it| it.group.as_deref()).for_each(|group| *sizes.entry(group).or_default() += 1);
    let rank = |token: &Token<'_>| {
        let is = |who: Option<(&str, ActorId)>| who.is_some_and(|(_, actor)| actor == token.member.actor);
        (!token.response.hovered(), !is(Some(scene.caster)), !is(scene.target), token.member.group.is_some())
    };
    let mut in_view: Vec<&Token<'_>> = tokens.iter().filter(|it| camera.rect.contains(it.centre)).collect();
    in_view.sort_by_key(|token| rank(token));
    let (radius, palette) = (body(camera), palette(ui));
    let (most, mut labelled) = (taken.len() + MAX_LABELS, HashSet::new());
    let bodies: Vec<Rect> =
        in_view.iter().map(|it| Rect::from_center_size(it.centre, Vec2::splat(2.0 * radius))).collect();
    let mut tries = 0..4 * MAX_LABELS;
    for token in in_view {
        let (member, (is_plain, is_other, is_not_target, _)) = (token.member, rank(token));
        // The first of a pack has the pack's own name, which once is enough of.
        let stands_for_its_pack = member.is_named() && member.group.is_some();
        let is_singled_out = !(is_plain && is_other && (is_not_target || stands_for_its_pack));
        let crowd = member.group.as_deref().filter(|_| !is_singled_out);
        if crowd.is_some_and(|group| labelled.contains(group)) {
            continue;
        } else if taken.len() == most || tries.next().is_none() {
            break;
        }
        let text = match crowd.map(|group| (group, sizes.get(group))) {
            Some((group, Some(size @ 2..))) => format!("{group} ×{size}"),
            _ => member.name.clone(),
        };
        let galley = ui.painter().layout_no_wrap(text.clone(), small_font(), palette.text);
        let places = [
            (Align2::CENTER_TOP, vec2(0.0, radius + if member.group.is_none() { 11.0 } else { 5.0 })),
            (Align2::CENTER_BOTTOM, vec2(0.0, -radius - 5.0)),
            (Align2::LEFT_CENTER, vec2(radius + 8.0, 0.0)),
            (Align2::RIGHT_CENTER, vec2(-radius - 8.0, 0.0)),
        ];
        let places = places
            .map(|(align, by)| align.anchor_size(token.centre + by, galley.size()).expand2(vec2(2.0, 0.0)));
        let is_clear = |rect: &&Rect, of: &[Rect]| !of.iter().any(|other| other.intersects(**rect));
        let mut free =
            places.iter().filter(|rect| camera.rect.contains_rect(**rect) && is_clear(rect, &taken));
        // Only a name that matters may cover a body.
        let best = free.clone().find(|rect| is_clear(rect, &bodies));
        let Some(rect) = best.or_else(|| free.next().filter(|_| is_singled_out)).copied() else { continue };
        ui.painter().rect_filled(rect, 3, palette.field.gamma_multiply(0.8));
        ui.painter().galley(rect.min + vec2(2.0, 0.0), galley, palette.text);
        announce(ui, rect, ("label", member.actor), || format!("Label {text}"));
        taken.push(rect);
        labelled.extend(crowd);
    }
}

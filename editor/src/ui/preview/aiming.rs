//! Aiming with the pointer: what the next press would do, and the answer to an ability that waits for its aim.

use egui::{Color32, CursorIcon, Id, Key, Rect, Response, Stroke, Ui};
use gasworks_runtime::Area;
use gasworks_runtime::scenario::{Point, fan_direction, in_space, on_stage};
use gasworks_runtime::{Distance, GrantInfo, Shape, Targets, Waiting};

use super::camera::Camera;
use super::stage::Scene;
use super::{bar, scenery};
use crate::analysis::amendment::{Aim, Button};
use crate::analysis::roster::Member;
use crate::analysis::shots::{Shot, Shots, between};
use crate::describe::words::{counted, number};
use crate::ui::theme::palette;

/// More lines than this would be a disc.
const MAX_LINES: usize = 72;
/// Out of the stage's floor.
const UP: [f64; 3] = [0.0, 0.0, 1.0];

/// What the pointer is on.
#[derive(Clone, Copy)]
pub(super) struct Pointing<'a> {
    pub point: Point,
    pub member: Option<&'a Member>,
}

/// The button that was last pointed at or pressed, and whether the pointer is still on it.
#[derive(Clone, PartialEq)]
pub(super) struct Armed(pub Button, pub bool);

impl Armed {
    pub fn load(ui: &Ui) -> Option<Self> {
        ui.data(|data| data.get_temp(Id::new("armed ability")))
    }

    pub fn store(self, ui: &Ui) {
        if Self::load(ui).as_ref() != Some(&self) {
            ui.data_mut(|data| data.insert_temp(Id::new("armed ability"), self));
            ui.ctx().request_repaint();
        }
    }
}

/// An aim, as a step writes it and as the runtime takes it.
#[derive(Default)]
pub(super) struct Aimed {
    pub aim: Aim,
    pub targets: Targets,
    place: Option<Point>,
}

impl Aimed {
    fn at_point(point: Point) -> Self {
        let targets = Targets::default().with_point([point.0, point.1, 0.0]);
        Self { aim: Aim { target: None, point: Some(point) }, targets, place: Some(point) }
    }

    /// A member of a pack is the pack's name and where it stands. A spawn has no name, so it is only a place.
    fn at(scene: &Scene<'_>, member: &Member) -> Self {
        let place = scene.position(member.actor);
        let rounded =
            place.map(|(x, y)| ((x * 100.0).round() / 100.0 + 0.0, (y * 100.0).round() / 100.0 + 0.0));
        if member.participant.is_none() {
            return rounded.map(Self::at_point).unwrap_or_default();
        }
        let aim = Aim { target: member.participant.clone(), point: rounded.filter(|_| !member.is_named()) };
        Self { aim, targets: [member.actor].into_iter().collect(), place }
    }

    /// Whoever is under the pointer, or else the floor there if that will do, or else the target.
    fn new(scene: &Scene<'_>, takes_a_point: impl FnOnce() -> bool) -> Self {
        match scene.pointing {
            Some(Pointing { member: Some(member), .. }) => Self::at(scene, member),
            Some(Pointing { point, .. }) if takes_a_point() => Self::at_point(point),
            _ => scene.preview.target().map(|member| Self::at(scene, member)).unwrap_or_default(),
        }
    }

    /// What a press would be aimed at.
    pub fn of(scene: &Scene<'_>, grant: &GrantInfo<'_>) -> Self {
        Self::new(scene, || Shots::of(&scene.preview.at_playhead, scene.caster.1, grant).takes_a_point())
    }
}

/// Lays the waiting shapes towards the pointer, or else towards the target, and takes the player's answer.
pub(super) fn answer(ui: &Ui, scene: &mut Scene<'_>, camera: Camera, responses: &[&Response]) {
    let (aimed, colour) = (Aimed::new(scene, || true), palette(ui).accent);
    for mut query in scene.questions().filter_map(|task| task.targeting()) {
        query.aim = &aimed.targets;
        let area = scene.preview.at_playhead.stage().area(&query);
        scenery::area(ui, camera, &area, colour, 1.0);
        scenery::announce_area(ui, camera, &area, "waiting");
    }
    let asking = scene.questions().next().map(|task| task.handle());
    let mut running = scene.preview.casters_world().abilities(scene.caster.1).into_iter().flatten();
    let ability = running.find(|own| own.tasks().any(|task| Some(task.handle()) == asking));
    let grants = bar::grants(scene);
    let grant = grants.iter().find(|(_, grant)| Some(grant.ability()) == ability.map(|own| own.ability()));
    if let Some(range) = grant.and_then(|(_, grant)| grant.tooltip().value("range")) {
        range_ring(ui, scene, camera, range, colour);
    }
    if scene.pointing.is_some() {
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    }
    let pressed = |key| scene.is_struck(ui, key);
    let confirms = responses.iter().any(|it| it.clicked()) || pressed(Key::Enter);
    let declines = responses.iter().any(|it| it.secondary_clicked()) || pressed(Key::Escape);
    for (keyword, waiting, is_given) in [
        ("Supply", Waiting::Aim, confirms),
        ("Confirm", Waiting::Confirmation, confirms),
        ("Decline", Waiting::Confirmation, declines),
    ] {
        if is_given && scene.questions().any(|task| task.waiting() == waiting) {
            scene.play(keyword, None, &aimed.aim);
        }
    }
}

fn range_ring(ui: &Ui, scene: &Scene<'_>, camera: Camera, range: f64, colour: Color32) {
    let Some(origin) = scene.position(scene.caster.1).filter(|_| range > 0.0 && range.is_finite()) else {
        return;
    };
    let stroke = Stroke::new(1.0, colour.gamma_multiply(0.55));
    scenery::disc(ui, camera, scene.metric(), (origin, range), Color32::TRANSPARENT, stroke);
}

/// Shows where the armed ability would go, while the pointer is on the floor or on its button.
pub(super) fn foresee(ui: &Ui, scene: &Scene<'_>, camera: Camera) -> Option<()> {
    let (armed, grants) = (Armed::load(ui), bar::grants(scene));
    let is_armed = |grant| armed.as_ref().is_some_and(|armed| armed.0 == bar::button_of(scene, grant));
    let (_, grant) = grants.iter().find(|(_, grant)| is_armed(grant)).or(grants.first())?;
    if scene.pointing.is_none() && !armed.as_ref().is_some_and(|armed| armed.1) {
        return None;
    }
    let (shots, metric) = (Shots::of(&scene.preview.at_playhead, scene.caster.1, grant), scene.metric());
    let origin = scene.position(scene.caster.1)?;
    let aim = Aimed::new(scene, || shots.takes_a_point()).place.unwrap_or(origin);
    let distance = between(Distance::Straight, origin, aim);
    let heading = Area::laid(Shape::Line, [0.0; 3], metric, in_space(origin), Some(in_space(aim))).heading;
    let is_too_far = shots.range.is_some_and(|range| between(metric, origin, aim) > range + 1e-9);
    let colour = palette(ui).accent;
    let along = |way: [f64; 3], far: f64| {
        let (x, y) = on_stage(way);
        (origin.0 + x * far, origin.1 + y * far)
    };
    let mut words: Vec<String> =
        shots.range.iter().map(|range| format!("range {}", number(*range))).collect();
    shots.range.into_iter().for_each(|range| range_ring(ui, scene, camera, range, colour));
    if shots.needs_actor && distance > 0.0 && shots.all.is_empty() {
        let stroke =
            Stroke::new(1.0, if is_too_far { palette(ui).error } else { colour }.gamma_multiply(0.6));
        scenery::dashes(ui, camera.pos(origin), camera.pos(aim), stroke);
    }
    let (stage, mut landings) = (scene.preview.at_playhead.stage(), Vec::new());
    for shot in &shots.all {
        match *shot {
            Shot::Area { shape, range, radius, angle } => {
                let area =
                    Area::laid(shape, [range, radius, angle], metric, in_space(origin), Some(in_space(aim)));
                scenery::area(ui, camera, &area, colour, 0.5);
                words.push(format!("{shape:?} at ({}, {})", number(area.centre[0]), number(area.centre[1])));
            }
            Shot::Fan { count, spread, length, radius, stops_at_aim } => {
                let length = if stops_at_aim { length.min(distance) } else { length };
                landings.clear();
                let width = (2.0 * camera.length(radius)).max(2.0);
                for index in (0..count).take(MAX_LINES) {
                    let way = fan_direction(heading, UP, index, count, spread);
                    let ends =
                        [origin, stage.up_to_a_wall(origin, along(way, length))].map(|it| camera.pos(it));
                    landings.push(camera.point(ends[1]));
                    ui.painter().line_segment(ends, (width, colour.gamma_multiply(0.07)));
                    ui.painter().line_segment(ends, (1.0, colour.gamma_multiply(0.5)));
                }
                words.push(format!("{} of {}", counted(count as usize, "line"), number(length)));
            }
            Shot::Landing { radius } => {
                let (fill, stroke) =
                    (colour.gamma_multiply(0.08), Stroke::new(1.5, colour.gamma_multiply(0.5)));
                landings
                    .iter()
                    .for_each(|end| scenery::disc(ui, camera, metric, (*end, radius), fill, stroke));
            }
            Shot::Dash { length, stops_at_aim, is_teleport } => {
                let end = along(heading, if stops_at_aim { length.min(distance) } else { length });
                let end = if is_teleport { end } else { stage.up_to_a_wall(origin, end) };
                let stroke = Stroke::new(1.5, colour.gamma_multiply(0.6));
                scenery::dashes(ui, camera.pos(origin), camera.pos(end), stroke);
                ui.painter().circle_stroke(camera.pos(end), scenery::body(camera), stroke);
                words.push(format!("dash to ({}, {})", number(end.0), number(end.1)));
            }
        }
    }
    let name = scene.preview.run.trace.library.name(grant.ability());
    scenery::announce(ui, Rect::from_pos(camera.pos(origin)), "aim", || {
        format!("Aim of {name}: {}", words.join(", "))
    });
    Some(())
}

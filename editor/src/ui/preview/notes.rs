//! What the stage has to say, at the foot of its floor.

use egui::{Align2, Color32, Pos2, Rect, Ui, vec2};
use gasworks_runtime::{AbilityId, ActorId, EventKind, Waiting};
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::graph::title_of;
use gasworks_schemas::references::graph_of;

use super::figures::{Figure, Shows};
use super::scenery;
use super::stage::Scene;
use crate::describe::caster::{denial_reason, rejection_reason};
use crate::ui::theme::{RADIUS, TIGHT, body_font, icon_font, icons, palette, small_font};

/// How many seconds of play a denial stays on show.
const DENIAL_SECONDS: f64 = 3.0;

/// They are stacked up from the edge by the bar. Gives the note of a denial, if there is one.
pub(super) fn show(ui: &Ui, scene: &Scene<'_>, floor: Rect, builds_walls: bool) -> Option<Figure> {
    let (palette, trace) = (palette(ui), &scene.preview.run.trace);
    let paused = scene.preview.pause.node(trace).and_then(|(path, node)| {
        let title = title_of(graph_of(scene.document.project().asset(path)?)?, node);
        Some(format!("Paused at {title}. F10 steps, Space plays on."))
    });
    let question = scene.questions().next().map(|task| match task.waiting() {
        Waiting::Aim => "Click or Enter gives the aim.".to_owned(),
        _ => "Click or Enter confirms. Esc declines.".to_owned(),
    });
    let subject = scene.preview.subject(scene.document).map(|file| file.kind());
    let is_a_part = matches!(subject, Some(AssetKind::Graph | AssetKind::Montage | AssetKind::Cue));
    let user = scene.scenario().filter(|_| is_a_part).map(|scenario| scenario.description.clone());
    let is_idle =
        scene.pointing.is_some() && !scene.preview.is_playing && paused.is_none() && question.is_none();
    let advice = match builds_walls {
        true => Some("Drag to build a wall. Esc when done."),
        false if is_idle && scene.preview.run.counts_turns && super::beat::is_in_turns(scene) => {
            Some("Digits cast. T ends the turn.")
        }
        false => is_idle.then_some("WASD or a right click walks. Digits cast."),
    };
    let (denial, mut denied) = denial(scene).unzip();
    let mut figure = None;
    let mut bottom = floor.bottom() - TIGHT;
    for (text, glyph, colour, font) in [
        (denial, icons::PROHIBIT, palette.error, body_font()),
        (question, icons::CROSSHAIR, palette.accent, small_font()),
        (paused, icons::PAUSE, palette.warning, small_font()),
        (user, icons::INFO, palette.weak, small_font()),
        (advice.map(str::to_owned), icons::GAME_CONTROLLER, palette.weak, small_font()),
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
        // A denial's note is the first.
        if let Some((actor, ability)) = denied.take() {
            figure = Some(Figure { rect, actor, shows: Shows::Denial(ability) });
        }
        bottom = rect.top() - 2.0;
    }
    figure
}

/// The latest failure to start or to commit, unless that ability has started or a turn has passed since.
fn denial(scene: &Scene<'_>) -> Option<(String, (ActorId, AbilityId))> {
    let (trace, mut started) = (scene.preview.seen_trace(), Vec::new());
    for event in scene.preview.recent(DENIAL_SECONDS) {
        match event.kind {
            EventKind::Activated { ability, .. } => started.push((event.actor, ability)),
            EventKind::Advanced { .. } if event.actor == scene.caster.1 => return None,
            EventKind::Rejected { ability: Some(ability), reason, .. } => {
                let (name, why) = (trace.library.name(ability), rejection_reason(reason, &trace.library));
                return Some((format!("The server rejected {name}: {why}"), (event.actor, ability)));
            }
            EventKind::Denied { ability, reason, .. } if !started.contains(&(event.actor, ability)) => {
                let whose =
                    (event.actor != scene.caster.1).then(|| format!("{}'s ", trace.actor_name(event.actor)));
                let (name, why) = (trace.library.name(ability), denial_reason(reason, &trace.library));
                return Some((format!("{}{name}: {why}", whose.unwrap_or_default()), (event.actor, ability)));
            }
            _ => {}
        }
    }
    None
}

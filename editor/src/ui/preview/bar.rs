//! The caster's abilities as buttons. Key or pointer down is a press, and up is a release. A right click asks why
//! the cooldown and the charges are as they are.

use egui::{
    Align2, Color32, Key, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    WidgetType, vec2,
};
use gasworks_runtime::Denial;
use gasworks_runtime::scenario::Stage;
use gasworks_runtime::{ActorId, GrantInfo, Host, Payload, Placement, View};
use gasworks_schemas::assets::{Ability, NameKind, Node};

use super::aiming::{Aimed, Armed};
use super::cards::is_written;
use super::digit_keys::{DIGITS, DigitKeys};
use super::end_turn::{stands_for, time_left};
use super::stage::Scene;
use super::why;
use crate::analysis::amendment::{Aim, Amendment, Button};
use crate::analysis::why::{Focus, Question};
use crate::describe::caster::denial_reason;
use crate::document::Document;
use crate::ui::command::PreviewCommand;
use crate::ui::theme::{RADIUS, TIGHT, body_font, bold_font, icon_font, icons, palette, small_font};
use crate::ui::widgets::{paint_icon, painted_line, tooltip};

const SLOT: Vec2 = vec2(116.0, 36.0);
const CORNER: f32 = 20.0;
/// The half row shows that there is more.
const MAX_ROWS: f32 = 3.5;

/// The caster's grants, each with its place among the keys.
///
/// The places follow the order in which the whole run first grants each, so that a key keeps its ability while others come
/// and go. Abilities that start by themselves come last, so that the keys go to those that a player uses.
pub(super) fn grants<'a>(scene: &Scene<'a>) -> Vec<(usize, GrantInfo<'a>)> {
    let (world, caster) = (scene.preview.casters_world(), scene.caster.1);
    let held: Vec<GrantInfo<'a>> = world.grants(caster).into_iter().flatten().collect();
    let slot_of = |grant: &GrantInfo<'_>| (grant.ability(), grant.item());
    let run = &scene.preview.run;
    let firsts = run.granted.get(&caster).map_or(&[][..], Vec::as_slice);
    let mut slots: Vec<_> = firsts.iter().map(|first| first.slot).collect();
    for slot in held.iter().map(slot_of) {
        if !slots.contains(&slot) {
            slots.push(slot);
        }
    }
    slots.retain(|slot| !stands_for(scene, slot.0));
    slots.sort_by_cached_key(|slot| {
        let ability = resolved(scene.document, world.library().name(slot.0));
        let has_input = || match firsts.iter().find(|first| first.slot == *slot) {
            Some(first) => first.has_input(&run.trace),
            None => held.iter().any(|grant| slot_of(grant) == *slot && grant.input().is_some()),
        };
        ability.is_some_and(|ability| !ability.triggers.is_empty()) && !has_input()
    });
    let placed = held
        .into_iter()
        .filter_map(|grant| Some((slots.iter().position(|slot| *slot == slot_of(&grant))?, grant)));
    let mut grants: Vec<_> = placed.collect();
    grants.sort_by_key(|(place, _)| *place);
    grants
}

fn resolved<'a>(document: &'a Document, ability: &str) -> Option<std::borrow::Cow<'a, Ability>> {
    let index = document.names().find(NameKind::Ability, ability).ok()?;
    document.names().ability(document.project(), index)
}

fn columns(ui: &Ui) -> usize {
    (((ui.available_width() + TIGHT) / (SLOT.x + TIGHT)) as usize).max(1)
}

pub(super) fn height(ui: &Ui, scene: &Scene<'_>) -> f32 {
    (grants(scene).len().div_ceil(columns(ui)) as f32).min(MAX_ROWS) * (SLOT.y + TIGHT)
}

pub(super) fn show(ui: &mut Ui, scene: &mut Scene<'_>) {
    let (grants, was_held) = (grants(scene), &scene.preview.hand.held);
    let (mut pressed, mut held) = (Vec::new(), Vec::new());
    let (keys, mut aims) = (DigitKeys::read(ui), Vec::new());
    let mut armed = Armed::load(ui).map(|armed| Armed(armed.0, false));
    let mut asked = None;
    let mut slot = |ui: &mut Ui, index: usize, size: Vec2| {
        let (place, grant) = &grants[index];
        let button = button_of(scene, grant);
        let response = ui.allocate_response(size, Sense::click_and_drag());
        let is_pointed =
            response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
        let is_struck = scene.has_keys && keys.is_struck(*place);
        let was_down = was_held.contains(&button);
        let starts =
            !was_down && !pressed.contains(&button) && (is_struck || is_pointed || response.clicked());
        let is_down = (starts || was_down) && (is_pointed || keys.is_down(*place));
        if starts || response.hovered() {
            armed = Some(Armed(button.clone(), response.hovered()));
        }
        let Aimed { aim, targets, .. } = Aimed::of(scene, grant);
        aims.extend(starts.then_some(aim));
        let verdict = grant.check_with(&Payload::at(targets), &mut Places(scene.preview.at_playhead.stage()));
        let is_right_clicked = response.secondary_clicked();
        let corner = why_corner(ui, &response, grant, &button);
        let shows_corner = corner.as_ref().is_some_and(|own| response.contains_pointer() || own.has_focus());
        let key = DIGITS.get(*place).copied();
        paint(ui, scene, (grant, &button, verdict.err()), key, (is_down, shows_corner), response);
        if let Some(corner) = corner.as_ref().filter(|_| shows_corner) {
            let ink = if corner.hovered() { palette(ui).text } else { palette(ui).weak };
            ui.painter().text(
                corner.rect.center(),
                Align2::CENTER_CENTER,
                icons::QUESTION,
                icon_font(14.0),
                ink,
            );
        }
        if corner.is_some_and(|own| own.secondary_clicked() || why::is_asked(own)) || is_right_clicked {
            let question = Question::new(&button.actor, NameKind::Ability, &button.ability);
            asked = Some(Question { focus: Focus::Cooldown, ..question });
        }
        pressed.extend(starts.then(|| button.clone()));
        held.extend(is_down.then_some(button));
    };
    if !grants.is_empty() {
        let (columns, height) = (columns(ui), height(ui, scene));
        ScrollArea::vertical().id_salt("bar").max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(TIGHT);
            let size =
                vec2(((ui.available_width() + TIGHT) / columns as f32 - TIGHT).floor().max(0.0), SLOT.y);
            for first in (0..grants.len()).step_by(columns) {
                ui.horizontal(|ui| {
                    (first..grants.len().min(first + columns)).for_each(|index| slot(ui, index, size))
                });
            }
        });
    }
    scene.commands.extend(asked.into_iter().flat_map(why::ask));
    if let Some(armed) = armed {
        armed.store(ui);
    }
    pressed.iter().zip(&aims).for_each(|(button, aim)| scene.play("Press", Some(button), aim));
    for button in was_held.iter().chain(&pressed).filter(|button| !held.contains(button)) {
        if heeds_release(scene.document, &button.ability) {
            let release =
                Amendment::played(scene.time(), "Release", &button.actor, Some(button), &Aim::default());
            scene.amendments.extend(release);
        }
    }
    if held != *was_held {
        scene.ask(PreviewCommand::Hold(held));
    }
}

/// The question mark of a button that shows a number.
fn why_corner(ui: &Ui, slot: &Response, grant: &GrantInfo<'_>, button: &Button) -> Option<Response> {
    if grant.charges().1 <= 1 && grant.cooldown() <= 0.0 {
        return None;
    }
    let rect = Align2::RIGHT_TOP.anchor_size(slot.rect.right_top(), Vec2::splat(CORNER));
    // Sensing drags too keeps the press from reaching the button beneath, which would cast.
    let corner = ui.interact(rect, slot.id.with("why"), Sense::click_and_drag());
    let words = || format!("Explain the cooldown of {}", button.ability);
    corner.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, words()));
    Some(corner)
}

pub(super) fn button_of(scene: &Scene<'_>, grant: &GrantInfo<'_>) -> Button {
    let trace = &scene.preview.run.trace;
    Button {
        actor: scene.caster.0.to_owned(),
        ability: trace.library.name(grant.ability()).to_owned(),
        item: grant.item().map(|item| trace.actor_name(item).to_owned()),
    }
}

/// Tells a check where everyone stands, for the sake of ranges.
struct Places<'a>(&'a Stage);

impl Host for Places<'_> {
    fn place(&mut self, _: &View, actor: ActorId) -> Option<Placement> {
        let ((x, y), (sin, cos)) = (self.0.position(actor)?, self.0.facing(actor)?.to_radians().sin_cos());
        Some(Placement::new([x, y, 0.0], [cos, sin, 0.0]))
    }
}

/// Whether a release could matter to an ability. Those that cannot would only clutter the scenario.
fn heeds_release(document: &Document, ability: &str) -> bool {
    let heeds = |node: &Node| matches!(node, Node::WaitInputRelease { .. } | Node::Call { .. });
    resolved(document, ability).is_none_or(|ability| ability.graph.nodes.iter().any(|(_, node)| heeds(node)))
}

fn paint(
    ui: &Ui,
    scene: &Scene<'_>,
    (grant, button, denial): (&GrantInfo<'_>, &Button, Option<Denial>),
    key: Option<Key>,
    (is_down, shows_corner): (bool, bool),
    response: Response,
) {
    let (world, palette, painter, rect) =
        (scene.preview.casters_world(), palette(ui), ui.painter(), response.rect);
    let mut running = world.abilities(scene.caster.1).into_iter().flatten();
    let is_running =
        running.any(|running| (running.ability(), running.item()) == (grant.ability(), grant.item()));
    let ((charges, most), cooldown) = (grant.charges(), grant.cooldown());
    let wait = if cooldown > 0.0 { Some(cooldown) } else { grant.recharge().map(|(left, _)| left.seconds()) };
    let clock = match denial {
        Some(Denial::Cooldown { clock, .. }) => clock,
        _ => world.library().cooldown_clock(grant.ability()),
    };
    let state = [
        (most > 1).then(|| format!("{charges}/{most}")),
        is_running.then(|| "running".to_owned()),
        wait.filter(|wait| wait.is_finite()).map(|wait| time_left(world.library(), clock, wait)),
    ];
    let state: Vec<String> = state.into_iter().flatten().collect();
    let idle = denial.map_or("ready", short_reason);
    let state = if state.is_empty() { idle.to_owned() } else { state.join(" · ") };

    let is_dim = denial.is_some() && !is_running;
    let fill = match (is_down, response.hovered(), is_dim) {
        (true, ..) => palette.tint(palette.ability),
        (_, true, _) => palette.hover,
        (.., true) => palette.card,
        _ => palette.control,
    };
    let outline =
        if is_running || response.has_focus() { Stroke::new(1.5, palette.ability) } else { Stroke::NONE };
    painter.rect(rect, RADIUS, fill, outline, StrokeKind::Inside);
    let face = Rect::from_min_size(rect.min + Vec2::splat(TIGHT), Vec2::splat(SLOT.y - 2.0 * TIGHT));
    // The sweep is for whatever keeps it waiting longest, or else for a spare charge.
    let waits = grant.recharge().filter(|_| charges == 0).into_iter().chain(grant.global_cooldown());
    let timer = waits.max_by_key(|(left, _)| *left).or(grant.recharge());
    let recharging = timer.map(|(left, whole)| (left.seconds() / whole.seconds()) as f32);
    let share = recharging.unwrap_or(if denial.is_some() && !is_running { 1.0 } else { 0.0 });
    let (project, display) = (scene.document.project(), world.library().display(grant.ability()));
    let has_icon = display.icon().is_some_and(|path| paint_icon(ui, project, path, face).is_ok());
    if !has_icon {
        painter.rect_filled(face, 3, palette.field.lerp_to_gamma(palette.ability, 0.45));
    }
    sweep(ui, face, share, palette.field.gamma_multiply(0.85));
    let ink = if is_dim { palette.weak } else { palette.text };
    match key.map(Key::name) {
        Some(key) if has_icon => {
            let corner = Rect::from_min_max(face.max - vec2(10.0, 12.0), face.max);
            painter.rect_filled(corner, 2, palette.field);
            painter.text(corner.center(), Align2::CENTER_CENTER, key, bold_font(10.0), ink);
        }
        Some(key) => _ = painter.text(face.center(), Align2::CENTER_CENTER, key, bold_font(14.0), ink),
        None => {}
    }
    let (left, right) = (face.right_center() + vec2(6.0, 0.0), rect.right() - TIGHT);
    let end_of_name = if shows_corner { rect.right() - CORNER } else { right };
    painted_line(painter, left - vec2(0.0, 7.0), end_of_name, display.name(), body_font(), ink);
    let detail = button.item.as_ref().map_or_else(|| state.clone(), |item| format!("{item} · {state}"));
    painted_line(painter, left + vec2(0.0, 8.0), right, &detail, small_font(), palette.weak);

    let name = button
        .item
        .as_ref()
        .map_or_else(|| button.ability.clone(), |item| format!("{} ({item})", button.ability));
    let words = denial
        .map_or_else(|| state.clone(), |why| format!("{state}; {}", denial_reason(why, world.library())));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Use {name}: {words}")));
    response.on_hover_ui(|ui| {
        if is_written(&display) {
            tooltip(ui, project, &grant.tooltip());
            ui.separator();
        }
        ui.label(format!("{name}: {words}"));
        ui.weak("Right-click to see why");
    });
}

/// What fits on a button. The whole reason is in its tooltip.
fn short_reason(denial: Denial) -> &'static str {
    match denial {
        Denial::Range { .. } => "too far",
        Denial::Cost { .. } | Denial::EffectRefused(_) => "can't pay",
        Denial::Cooldown { .. } => "on cooldown",
        Denial::BlockedByAbility(_) | Denial::BlockedByEffect(_) => "blocked",
        Denial::Requires(_) => "not allowed",
        Denial::SourceRequires(_) => "bad instigator",
        Denial::TargetRequires(_) => "bad target",
        Denial::AlreadyActive => "running",
        Denial::Role => "not from here",
        Denial::Broken | Denial::NotFinite => "has errors",
        _ => "can't start",
    }
}

/// Shades the share of a square that a clock's hand has still to pass.
fn sweep(ui: &Ui, square: Rect, share: f32, shade: Color32) {
    if share > 0.0 {
        let mut fan = egui::Mesh::default();
        fan.colored_vertex(square.center(), shade);
        for step in 0..=16u8 {
            let angle = -std::f32::consts::TAU * (0.25 + share.min(1.0) * f32::from(step) / 16.0);
            fan.colored_vertex(square.center() + Vec2::angled(angle) * square.width(), shade);
        }
        (1..=16).for_each(|corner| fan.add_triangle(0, corner, corner + 1));
        ui.painter_at(square).add(fan);
    }
}

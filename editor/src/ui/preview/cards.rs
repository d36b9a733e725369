//! Each actor's values, effects and tags at the playhead, and buttons that apply and remove an effect there.
//! A click on any of their numbers asks why.

use crate::ui::widgets::Moment;
use egui::{Align2, Color32, Rect, Response, ScrollArea, Sense, Ui, vec2};
use gasworks_runtime::{ActorId, AttributeId, DisplayInfo, EffectInfo, Library, World};
use gasworks_schemas::Project;
use gasworks_schemas::assets::{Action, AssetKind, NameKind, ScenarioStep};

use super::end_turn::time_left;
use super::stage::Scene;
use super::{Preview, why};
use crate::analysis::amendment::Amendment;
use crate::analysis::roster::Member;
use crate::analysis::timeline::ActorLanes;
use crate::analysis::why::Question;
use crate::describe::words::{counted, number};
use crate::document::Document;
use crate::ui::Command;
use crate::ui::command::PreviewCommand;
use crate::ui::theme::{ROW, body_font, bold, icon, icons, palette};
use crate::ui::widgets::{
    Named, card, chip, dropdown, number_box, paint_icon, painted_line, pick_name, tooltip,
};

const GAUGE: f32 = 20.0;
const VAR_LINE: f32 = 15.0;

pub(super) fn show(ui: &mut Ui, scene: &mut Scene<'_>) {
    let (preview, world) = (scene.preview, scene.preview.seen_world());
    let effect = effect_and_level(ui, preview, scene.document, scene.commands);
    // Of a crowd, only the one that was clicked has a card.
    let is_shown = |it: &&Member| it.is_named() || scene.target.is_some_and(|(_, target)| target == it.actor);
    let mut actors: Vec<((&str, ActorId), &ActorLanes)> = (preview.present.iter().filter(is_shown))
        .filter_map(|it| Some(((it.name.as_str(), it.actor), preview.run().timeline.of(it.actor)?)))
        .collect();
    actors.sort_by_key(|(actor, _)| (Some(*actor) != scene.target, *actor != scene.caster));
    let holder = |item: ActorId| {
        let holds = |actor: &ActorId| {
            *actor != item
                && scene.position(*actor).is_some()
                && world.grants(*actor).into_iter().flatten().any(|grant| grant.item() == Some(item))
        };
        scene.position(item).is_none().then(|| actors.iter().map(|((_, id), _)| *id).find(holds))?
    };
    let holders: Vec<Option<ActorId>> = actors.iter().map(|((_, actor), _)| holder(*actor)).collect();
    let held_by = |holder: Option<ActorId>| {
        actors.iter().zip(&holders).filter(move |(_, its)| **its == holder).map(|(actor, _)| *actor)
    };
    let mut part = |ui: &mut Ui, (actor, lanes): ((&str, ActorId), &ActorLanes)| {
        let glyph = if scene.position(actor.1).is_some() { icons::USER } else { icons::SWORD };
        let clicked = ui.push_id(actor.0, |ui| {
            actor_card(
                ui,
                scene.document.project(),
                [world, preview.at_playhead.world()],
                actor,
                lanes,
                (preview.run().trace.is_named(actor.1).then_some(effect.is_some()), glyph),
                scene.commands,
            )
        });
        if let Some((applies, effect)) = clicked.inner.zip(effect.as_deref()) {
            let action = if applies {
                Action::apply(effect, Some(scene.caster.0), actor.0, preview.level)
            } else {
                Action::remove(effect, actor.0)
            };
            scene.amendments.push(Amendment::Step(ScenarioStep::new(preview.playhead(), action)));
        }
    };
    ScrollArea::vertical().id_salt("cards").auto_shrink(false).show(ui, |ui| {
        for actor in held_by(None) {
            card(ui).inner_margin(6).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                part(ui, actor);
                for item in held_by(Some(actor.0.1)) {
                    ui.indent(item.0.0, |ui| part(ui, item));
                }
            });
        }
    });
}

/// A recording knows no positions and cannot be changed, so there are only the cards.
pub(super) fn of_recording(ui: &mut Ui, preview: &Preview, project: &Project, commands: &mut Vec<Command>) {
    let playback = &preview.at_playhead;
    let present: std::collections::HashMap<&str, _> =
        preview.present.iter().map(|member| (member.name.as_str(), member)).collect();
    ScrollArea::vertical().id_salt("cards").auto_shrink(false).show(ui, |ui| {
        for lanes in &preview.run().timeline.actors {
            let Some(member) = present.get(lanes.name.as_str()) else {
                continue;
            };
            let actor = (member.name.as_str(), member.actor);
            card(ui).inner_margin(6).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.push_id(actor.0, |ui| {
                    actor_card(
                        ui,
                        project,
                        [playback.world(); 2],
                        actor,
                        lanes,
                        (None, icons::USER),
                        commands,
                    )
                });
            });
        }
    });
}

/// Gives the effect that the buttons apply: the one that is playing, unless another was picked.
fn effect_and_level(
    ui: &mut Ui,
    preview: &Preview,
    document: &Document,
    commands: &mut Vec<Command>,
) -> Option<String> {
    let id = ui.id().with(&preview.subject);
    let picked = ui
        .data(|data| data.get_temp::<String>(id))
        .filter(|name| document.names().find(NameKind::Effect, name).is_ok());
    let playing =
        preview.subject(document).filter(|file| file.kind() == AssetKind::Effect).map(|file| file.name());
    let in_scenario = || {
        preview
            .run()
            .timeline
            .actors
            .iter()
            .flat_map(|actor| actor.effects.values())
            .map(|lane| lane.name.as_str())
            .next()
    };
    let effect = picked.or_else(|| playing.or_else(in_scenario).map(str::to_owned));
    ui.horizontal(|ui| {
        let icon = Some(palette(ui).of_name(NameKind::Effect));
        let button = dropdown(
            ui,
            icon,
            effect.as_deref().unwrap_or("Choose…"),
            (ui.available_width() - 86.0).max(60.0),
        )
        .named("Effect to apply");
        pick_name(&button, document.names(), NameKind::Effect, false).into_iter().for_each(|(name, _)| {
            ui.data_mut(|data| {
                data.insert_temp(id, name);
            })
        });
        ui.weak("level");
        let mut level = preview.level;
        if ui.add_sized([44.0, ROW], number_box(&mut level).dragging(0.05, 0)).named("Level").changed() {
            commands.push(Command::Preview(PreviewCommand::Level(level)));
        }
    });
    if !preview.tries().is_empty()
        && ui.link(format!("Forget {}", counted(preview.tries().len(), "added step"))).clicked()
    {
        commands.push(Command::Preview(PreviewCommand::ForgetTries));
    }
    effect
}

/// Gives `true` if Apply was clicked, and `false` if Remove was. With no `has_effect`, there are no buttons.
fn actor_card(
    ui: &mut Ui,
    project: &Project,
    [world, server]: [&World; 2],
    (name, actor): (&str, ActorId),
    lanes: &ActorLanes,
    (has_effect, glyph): (Option<bool>, &str),
    commands: &mut Vec<Command>,
) -> Option<bool> {
    let (palette, library) = (palette(ui), world.library());
    ui.set_width(ui.available_width());
    let header = ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let clicked = [("Remove", "from", false), ("Apply", "to", true)]
                .into_iter()
                .filter(|_| has_effect.is_some())
                .fold(None, |clicked, (verb, word, applies)| {
                    let button = ui
                        .add_enabled(
                            has_effect == Some(true) && world.contains(actor),
                            egui::Button::new(verb),
                        )
                        .named(format!("{verb} {word} {name}"));
                    button
                        .on_hover_text(format!("{verb} the effect above, at the playhead"))
                        .clicked()
                        .then_some(applies)
                        .or(clicked)
                });
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                (ui.label(icon(glyph).color(palette.actor)), ui.add(egui::Label::new(bold(name)).truncate()))
            });
            clicked
        })
        .inner
    });
    if !world.contains(actor) {
        ui.weak("Despawned");
    }
    // A client is not sent the bounds of others' actors, and a gauge needs a scale all the same.
    let bounds = |attribute: AttributeId| {
        let own = world.bounds(actor, attribute).ok().filter(|own| *own != (None, None));
        own.or_else(|| server.bounds(actor, attribute).ok()).unwrap_or_default()
    };
    // Pools, and whatever this run changes, come first; the rest waits behind a link.
    let is_pool = |attribute: AttributeId| matches!(bounds(attribute), (Some(0.0), Some(max)) if max > 1.0);
    let attributes = world.attributes(actor).into_iter().flatten().filter_map(|attribute| {
        Some((attribute, lanes.attributes.get(&attribute).filter(|lane| !lane.is_meta)?))
    });
    let (first, rest): (Vec<_>, Vec<_>) =
        attributes.partition(|(attribute, lane)| lane.has_changed() || is_pool(*attribute));
    let shows_all = ui.data(|data| data.get_temp(ui.id())).unwrap_or(false);
    let is_short = first.len() + rest.len() <= 4;
    for (attribute, lane) in first.iter().chain(rest.iter().filter(|_| shows_all || is_short)) {
        let (current, max) = (world.current(actor, *attribute).unwrap_or(0.0), bounds(*attribute).1);
        let value = max
            .filter(|_| is_pool(*attribute))
            .map_or_else(|| number(current), |max| format!("{} / {}", number(current), number(max)));
        let share = max
            .filter(|_| is_pool(*attribute))
            .or(lane.has_changed().then(|| lane.range().1))
            .map_or(0.0, |full| current / full);
        let display = library.display(*attribute);
        let face = Face {
            own: &lane.name,
            shown: if display.has_name() { display.name() } else { &lane.name },
            icon: display.icon(),
        };
        if why::is_asked(gauge(ui, project, name, (face, &value), share, palette.attribute)) {
            commands.extend(why::ask(Question::new(name, NameKind::Attribute, &lane.name)));
        }
    }
    if !rest.is_empty()
        && !is_short
        && ui
            .link(if shows_all {
                "Fewer attributes".to_owned()
            } else {
                counted(rest.len(), "more attribute")
            })
            .clicked()
    {
        ui.data_mut(|data| data.insert_temp(ui.id(), !shows_all));
    }
    effect_gauges(ui, project, world, (name, actor), commands);
    let mut tags = world.tags(actor).into_iter().flatten().peekable();
    if tags.peek().is_some() {
        let width = ui.available_width() - 2.0 * ui.spacing().button_padding.x;
        ui.horizontal_wrapped(|ui| {
            for (tag, count) in tags {
                let tag = library.name(tag);
                let text = if count > 1 { format!("{tag} ×{count}") } else { tag.to_owned() };
                let shown = super::tag_label::fitted(ui.painter(), &text, &body_font(), width);
                let pill = chip(ui, &shown, palette.tag, false).interact(Sense::click());
                if why::is_asked(pill.named(format!("{name} holds {text}")).on_hover_text(text)) {
                    commands.extend(why::ask(Question::new(name, NameKind::Tag, tag)));
                }
            }
        });
    }
    header.inner
}

const MAX_EFFECTS: usize = 12;

/// Whether there is anything to show a player but an asset's own name.
pub(super) fn is_written(display: &DisplayInfo<'_>) -> bool {
    display.has_name() || display.icon().is_some() || !display.text().is_empty()
}

/// As in a game, hidden effects stay off the bar. A designer can still ask for them.
fn effect_gauges(
    ui: &mut Ui,
    project: &Project,
    world: &World,
    (name, actor): (&str, ActorId),
    commands: &mut Vec<Command>,
) {
    let (library, id) = (world.library(), ui.id().with("hidden effects"));
    let all = world.effects(actor).into_iter().flatten();
    let (hidden, mut effects): (Vec<_>, Vec<_>) =
        all.partition(|effect| library.display(effect.spec().effect()).is_hidden());
    let (count, shows_hidden) = (hidden.len(), ui.data(|data| data.get_temp(id)).unwrap_or(false));
    if shows_hidden {
        effects.extend(hidden);
    }
    for effect in effects.iter().take(MAX_EFFECTS) {
        if effect_gauge(ui, project, library, name, effect) {
            let question = Question::new(name, NameKind::Effect, library.name(effect.spec().effect()));
            commands.extend(why::ask(question));
        }
    }
    if effects.len() > MAX_EFFECTS {
        ui.weak(format!("and {} more", effects.len() - MAX_EFFECTS));
    }
    if count > 0 {
        let words =
            if shows_hidden { "Only what players see".to_owned() } else { counted(count, "hidden effect") };
        if ui.link(&words).named(format!("{words} on {name}")).clicked() {
            ui.data_mut(|data| data.insert_temp(id, !shows_hidden));
        }
    }
}

/// Says whether it, or one of its vars, was clicked.
fn effect_gauge(
    ui: &mut Ui,
    project: &Project,
    library: &Library,
    actor: &str,
    effect: &EffectInfo<'_>,
) -> bool {
    let (name, display) = (library.name(effect.spec().effect()), library.display(effect.spec().effect()));
    let stacks = if effect.stacks() > 1 { format!(" ×{}", effect.stacks()) } else { String::new() };
    let time = effect
        .remaining()
        .map_or_else(|| "∞".to_owned(), |left| time_left(library, effect.clock(), left.seconds()));
    let share = effect
        .remaining()
        .zip(effect.duration())
        .map_or(1.0, |(left, whole)| left.seconds() / whole.seconds());
    let (state, colour) =
        if effect.is_inhibited() { ("inhibited, ", palette(ui).weak) } else { ("", palette(ui).effect) };
    let shown = if display.has_name() { display.name() } else { name };
    let face =
        Face { own: &format!("{name}{stacks}"), shown: &format!("{shown}{stacks}"), icon: display.icon() };
    let mut response = gauge(ui, project, actor, (face, &format!("{state}{time}")), share, colour);
    if is_written(&display) {
        response = response.on_hover_ui(|ui| {
            tooltip(ui, project, &effect.tooltip());
            ui.weak(name);
        });
    }
    let mut is_asked = why::is_asked(response);
    for (var, value) in effect.vars() {
        is_asked |= why::is_asked(var_line(ui, &format!("{actor} has {name}"), var, &number(value)));
    }
    is_asked
}

/// A small line under its effect's gauge.
fn var_line(ui: &mut Ui, owner: &str, name: &str, value: &str) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), VAR_LINE), Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("{owner} with {name} = {value}"))
    });
    let (painter, palette, at) = (ui.painter(), palette(ui), rect.right_center() - vec2(8.0, 0.0));
    let right = painter.text(at, Align2::RIGHT_CENTER, value, body_font(), palette.effect).left();
    painted_line(painter, rect.left_center() + vec2(20.0, 0.0), right - 6.0, name, body_font(), palette.weak);
    response
}

/// What a gauge is of: its name in the project, and what players see.
struct Face<'a> {
    own: &'a str,
    shown: &'a str,
    icon: Option<&'a str>,
}

/// A bar with its name and value written on it.
fn gauge(
    ui: &mut Ui,
    project: &Project,
    actor: &str,
    (face, value): (Face<'_>, &str),
    share: f64,
    colour: Color32,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), GAUGE), Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(
            egui::WidgetType::Button,
            true,
            format!("{actor} has {}: {value}", face.own),
        )
    });
    let (painter, palette) = (ui.painter(), palette(ui));
    painter.rect_filled(rect, 4, palette.field);
    if share > 0.0 {
        painter.rect_filled(
            Rect::from_min_size(rect.min, vec2(rect.width() * share.min(1.0) as f32, GAUGE)),
            4,
            palette.field.lerp_to_gamma(colour, 0.38),
        );
    }
    if response.hovered() || response.has_focus() {
        painter.rect_stroke(rect, 4, (1.0, colour), egui::StrokeKind::Inside);
    }
    let right = painter
        .text(rect.right_center() - vec2(8.0, 0.0), Align2::RIGHT_CENTER, value, body_font(), palette.text)
        .left();
    let square = Rect::from_min_size(rect.min, vec2(GAUGE, GAUGE)).shrink(1.0);
    let has_icon = face.icon.is_some_and(|path| paint_icon(ui, project, path, square).is_ok());
    let left = rect.left_center() + vec2(if has_icon { GAUGE + 4.0 } else { 8.0 }, 0.0);
    painted_line(painter, left, right - 6.0, face.shown, body_font(), palette.text);
    response
}

//! The stage's End turn button, for a run that has something in turns.

use egui::{Button, Key, Label, Popup, RichText, Sense, Ui};
use gasworks_runtime::{
    AbilityId, ActorId, ClockId, Denial, EffectId, EventKind, GrantInfo, Library, Payload, World,
};
use gasworks_schemas::assets::{Asset, NameKind};
use gasworks_schemas::names::same_name;

use super::stage::Scene;
use super::{bar, beat, why};
use crate::analysis::amendment::{Aim, Amendment};
use crate::analysis::trace::Trace;
use crate::analysis::why::Question;
use crate::describe::caster::denial_reason;
use crate::describe::words::{listed, number};
use crate::document::skills::conventions::END_TURN;
use crate::ui::theme::{GAP, ROW, TIGHT, icons, palette};
use crate::ui::widgets::{Named, icon_button, primary_button};

/// Whether a turn passes in a run, or anyone in it has an effect or an ability to which one would matter.
pub(super) fn has_turns(trace: &Trace) -> bool {
    let library = &trace.library;
    trace.events.iter().any(|event| match event.kind {
        EventKind::Advanced { .. } => true,
        EventKind::Applied { effect, handle: Some(_), .. } => {
            library.is_stepped(library.effect_clock(effect))
        }
        EventKind::Granted { ability, .. } => {
            library.is_stepped(library.cooldown_clock(ability))
                || (same_name(library.name(ability), END_TURN) && counts_turns(library))
        }
        _ => false,
    })
}

/// Whether anything in a project is timed in turns, or it has a stepped clock of its own.
pub(super) fn counts_turns(library: &Library) -> bool {
    let of_effects = library.ids::<EffectId>().map(|effect| library.effect_clock(effect));
    let of_cooldowns = library.ids::<AbilityId>().map(|ability| library.cooldown_clock(ability));
    other_clocks(library).chain(of_effects).chain(of_cooldowns).any(|clock| library.is_stepped(clock))
}

fn other_clocks(library: &Library) -> impl Iterator<Item = ClockId> {
    library.ids::<ClockId>().filter(|clock| *clock != ClockId::TURN && library.is_stepped(*clock))
}

/// What is left of an effect or a cooldown, in the unit of its clock.
pub(super) fn time_left(library: &Library, clock: ClockId, left: f64) -> String {
    let amount = if library.is_stepped(clock) { number(left) } else { format!("{left:.1}") };
    format!("{amount} {}", library.unit(clock, left == 1.0))
}

pub(super) fn height(scene: &Scene<'_>) -> f32 {
    if scene.preview.run.counts_turns { ROW + GAP } else { 0.0 }
}

pub(super) fn show(ui: &mut Ui, scene: &mut Scene<'_>) {
    if !scene.preview.run.counts_turns {
        return;
    }
    let world = scene.preview.casters_world();
    let (library, own) = (world.library(), own_ability(world, scene.caster.1));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = TIGHT;
        let obstacle = obstacle(scene, own.as_ref());
        // In a real-time fight, turns are a side matter.
        let is_main = obstacle.is_none() && beat::is_in_turns(scene);
        let add = |ui: &mut Ui| if is_main { primary_button(ui, "End turn") } else { ui.button("End turn") };
        let button = ui.add_enabled_ui(obstacle.is_none(), add).inner.on_hover_ui(|ui| {
            ui.label(match &own {
                Some(grant) => format!("Uses {}. Key: T", library.name(grant.ability())),
                None => format!("A turn passes for {}. Key: T", listed(&takers(scene), "and then")),
            });
        });
        if let Some(obstacle) = obstacle {
            button.on_disabled_hover_text(obstacle);
        } else if button.clicked() || scene.is_struck(ui, Key::T) {
            match &own {
                Some(grant) => scene.play("Activate", Some(&bar::button_of(scene, grant)), &Aim::default()),
                None => advance(scene, None),
            }
        }
        if other_clocks(library).next().is_some() {
            Popup::menu(&icon_button(ui, icons::CARET_DOWN, "Advance another clock")).show(|ui| {
                for name in other_clocks(library).map(|clock| library.name(clock)) {
                    let words = format!("Advance {name}");
                    if ui.add(Button::new(&words)).named(&words).clicked() {
                        advance(scene, Some(name));
                    }
                }
            });
        }
        let (words, whose) = whose_turn(scene);
        let label = Label::new(RichText::new(words).color(palette(ui).weak)).truncate();
        if why::is_asked(ui.add(label.sense(Sense::click()))) {
            let question = Question::new(whose, NameKind::Clock, library.name(ClockId::TURN));
            scene.commands.extend(why::ask(question));
        }
    });
}

/// Why the caster cannot end a turn.
fn obstacle(scene: &Scene<'_>, own: Option<&GrantInfo<'_>>) -> Option<String> {
    let (world, (name, caster)) = (scene.preview.casters_world(), scene.caster);
    if !world.contains(caster) {
        return Some(format!("{name} is gone"));
    }
    // What a client cannot decide, it asks of the server.
    let denial = own?.check(&Payload::default()).err().filter(|denial| !matches!(denial, Denial::Role))?;
    Some(format!("{name} cannot end a turn: {}", denial_reason(denial, world.library())))
}

/// Whether the button is how this ability is used.
pub(super) fn stands_for(scene: &Scene<'_>, ability: AbilityId) -> bool {
    let run = &scene.preview.run;
    run.counts_turns && same_name(run.trace.library.name(ability), END_TURN)
}

fn own_ability(world: &World, actor: ActorId) -> Option<GrantInfo<'_>> {
    world.grants(actor).ok()?.find(|grant| same_name(world.library().name(grant.ability()), END_TURN))
}

/// `None` if it has no ability for that.
pub(super) fn may_end_turn(world: &World, actor: ActorId) -> Option<bool> {
    own_ability(world, actor).map(|grant| grant.check(&Payload::default()).is_ok())
}

/// Where the content keeps the order, it is the turn of whoever could end it. Also gives who is spoken of.
fn whose_turn<'a>(scene: &Scene<'a>) -> (String, &'a str) {
    let world = scene.preview.at_playhead.world();
    let may_end = |actor| may_end_turn(world, actor);
    let (name, actor) = if may_end(scene.caster.1) == Some(false) {
        match scene.preview.standing().find(|member| may_end(member.actor) == Some(true)) {
            Some(other) => (other.name.as_str(), other.actor),
            None => return (format!("Not the turn of {}", scene.caster.0), scene.caster.0),
        }
    } else {
        scene.caster
    };
    match world.clock(actor, ClockId::TURN) {
        Ok(count) => (format!("Turn {} of {name}", number(count.floor() + 1.0)), name),
        Err(_) => (format!("{name} is gone"), name),
    }
}

fn advance(scene: &mut Scene<'_>, clock: Option<&str>) {
    for name in takers(scene) {
        scene.amendments.push(Amendment::advance(scene.time(), &name, clock));
    }
    scene.go_on();
}

/// The caster, and then each other of the scenario's actors that turns matter to.
fn takers(scene: &Scene<'_>) -> Vec<String> {
    let world = scene.preview.at_playhead.world();
    let library = world.library();
    // An effect may count the turns of its source.
    let mut counting = std::collections::HashSet::new();
    for holder in world.actors() {
        for effect in world.effects(holder).into_iter().flatten().filter(|it| library.is_stepped(it.clock()))
        {
            counting.extend([holder, effect.spec().source()]);
        }
    }
    let matters = |actor: ActorId| {
        let mut grants = world.grants(actor).into_iter().flatten();
        actor == scene.caster.1
            || counting.contains(&actor)
            || grants.any(|grant| library.is_stepped(library.cooldown_clock(grant.ability())))
            || has_priorities(scene, actor)
    };
    let mut names = Vec::new();
    for member in scene.preview.present.iter().filter(|member| world.contains(member.actor)) {
        if let Some(name) =
            member.participant.as_ref().filter(|name| !names.contains(*name) && matters(member.actor))
        {
            names.push(name.clone());
        }
    }
    names.sort_by_key(|name| name != scene.caster.0);
    names
}

pub(super) fn has_priorities(scene: &Scene<'_>, actor: ActorId) -> bool {
    let Some((_, own)) = scene.participant(actor) else { return false };
    let (names, project) = (scene.document.names(), scene.document.project());
    let index = own.template.as_ref().and_then(|name| names.find(NameKind::Actor, name).ok());
    let template = index.and_then(|index| names.asset(project, NameKind::Actor, index));
    !own.priorities.is_empty() || matches!(template, Some(Asset::Actor(it)) if !it.priorities.is_empty())
}

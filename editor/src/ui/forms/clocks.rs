//! The fields that choose a clock or a unit, and a clock's own fields in the settings.

use egui::{Button, Popup, RichText, Ui};
use gasworks_schemas::SETTINGS_FILE;
use gasworks_schemas::assets::{
    BUILT_IN_CLOCKS, Clock, ClockOf, Cooldown, Effect, Lifetime, NameKind, TURN_CLOCK, WORLD_CLOCK,
};
use gasworks_schemas::formula::{Place, Scope};
use gasworks_schemas::names::same_name;

use super::effect::written;
use super::settings::renamed;
use crate::describe::units::Unit;
use crate::document::clocks::count_turns;
use crate::ui::Command;
use crate::ui::theme::{icons, palette};
use crate::ui::widgets::{Form, Named, dropdown};

const UNITS: [(Unit, &str); 2] = [(Unit::Seconds, "Seconds"), (Unit::Turns, "Turns")];

/// Whether the project has clocks besides `World` and `Turn`.
pub(super) fn are_declared(form: &Form<'_>) -> bool {
    form.names().declared(NameKind::Clock).len() > BUILT_IN_CLOCKS.len()
}

/// Offers the clocks that count in `unit`. `unset` is the one that leaving it out means, if it can be left out.
pub(super) fn picker(
    form: &mut Form<'_>,
    ui: &mut Ui,
    clock: &mut Option<String>,
    unit: Unit,
    unset: Option<u32>,
) {
    let text = match (&*clock, unset) {
        (None, Some(unset)) => RichText::new(form.names().name(NameKind::Clock, unset)).weak(),
        _ => RichText::new(clock.as_deref().unwrap_or_default()),
    };
    let button = dropdown(ui, Some((icons::CLOCK, palette(ui).weak)), text, 0.0);
    Popup::menu(&form.mark(ui, button)).show(|ui| choices(form, ui, clock, unit, unset));
}

fn choices(form: &mut Form<'_>, ui: &mut Ui, clock: &mut Option<String>, unit: Unit, unset: Option<u32>) {
    let names = form.names();
    if let Some(unset) = unset {
        let label = format!("Default ({})", names.name(NameKind::Clock, unset));
        ui.selectable_value(clock, None, label).named("Choose the default clock");
    }
    for (index, name) in (0..).zip(names.written_names(NameKind::Clock)) {
        let own = Unit::new(names.is_stepped(index));
        if unit == own || unit == Unit::Either {
            let is_chosen = clock.as_ref().is_some_and(|clock| same_name(clock, name));
            let button = Button::selectable(is_chosen, name).right_text(RichText::new(own.noun()).weak());
            if ui.add(button).named(format!("Choose {name}")).clicked() {
                *clock = Some(name.to_owned());
            }
        }
    }
    if form.file.path() != SETTINGS_FILE {
        ui.separator();
        if ui.button("Add or edit clocks…").clicked() {
            form.commands.push(Command::show(SETTINGS_FILE));
        }
    }
}

/// `effect` has what it inherits. Where only `World` could be chosen, there is no row.
pub(super) fn of_effect(form: &mut Form<'_>, ui: &mut Ui, effect: &mut Effect, parent: &Effect) {
    let (unit, unset) = match effect.duration {
        Some(Lifetime::Turns(_)) => (Unit::Turns, TURN_CLOCK),
        Some(Lifetime::Seconds(_)) => (Unit::Seconds, form.names().default_clock()),
        _ => (Unit::Either, form.names().default_clock()),
    };
    let has_time = unit != Unit::Either
        || effect.active_period().is_some()
        || effect.reactions.as_ref().is_some_and(|list| !list.is_empty());
    let can_pause = has_time && super::effect::can_be_inhibited(effect);
    let has_choice = are_declared(form) || has_time && unit != Unit::Seconds;
    if !(has_choice
        || can_pause
        || effect.clock.is_some()
        || effect.clock_of.is_some()
        || effect.pauses.is_some())
    {
        return;
    }
    let is_worlds = form.names().effect_clock(effect) == WORLD_CLOCK;
    form.group(ui, "Runs on", |form, ui| {
        form.at("clock_of", |form| {
            // Everyone's count of the world's clock is the same.
            if is_worlds && effect.clock_of.is_none() {
                ui.weak("the");
                return;
            }
            let owners = [(ClockOf::Target, "its holder's"), (ClockOf::Source, "its source's")];
            written(&mut effect.clock_of, |whose| form.choice(ui, "ClockOf", whose, &owners, 104.0));
        });
        form.at("clock", |form| {
            picker(form, ui, &mut effect.clock, unit, parent.clock.is_none().then_some(unset))
        });
        Form::helped(ui.weak("clock"), "Effect", "clock");
        if can_pause || effect.pauses.is_some() {
            written(&mut effect.pauses, |pauses| {
                form.check_box(ui, ("Effect", "pauses"), "pauses while inhibited", pauses)
            });
        }
    });
    for field in ["clock", "clock_of", "pauses"] {
        form.at(field, |form| form.tell_problems(ui));
    }
}

fn unit_of(cooldown: &Cooldown) -> Unit {
    Unit::new(cooldown.turns.is_some())
}

/// The form is at the cooldown.
pub(super) fn cooldown_unit(form: &mut Form<'_>, ui: &mut Ui, cooldown: &mut Cooldown) {
    let mut unit = unit_of(cooldown);
    form.at("unit", |form| form.choice(ui, "Cooldown", &mut unit, &UNITS, 0.0));
    count_turns(cooldown, unit == Unit::Turns);
}

/// `of_ability` is the ability's own clock.
pub(super) fn cooldown_clock(form: &mut Form<'_>, ui: &mut Ui, cooldown: &mut Cooldown, of_ability: u32) {
    if are_declared(form) || cooldown.clock.is_some() {
        let (unit, unset) =
            (unit_of(cooldown), if cooldown.turns.is_some() { TURN_CLOCK } else { of_ability });
        form.row(ui, ("Cooldown", "clock"), "Runs on", |form, ui| {
            picker(form, ui, &mut cooldown.clock, unit, Some(unset))
        });
    }
}

/// The unit and the clock in one small button, for the sheet.
pub(in crate::ui) fn cooldown_menu(
    form: &mut Form<'_>,
    ui: &mut Ui,
    cooldown: &mut Cooldown,
    of_ability: u32,
) {
    let text = RichText::new(if cooldown.turns.is_some() { "turns" } else { "s" }).color(palette(ui).accent);
    let button =
        ui.add(Button::new(text.size(12.0)).small().frame(false).wrap_mode(egui::TextWrapMode::Extend));
    Popup::menu(&button.named("Unit of the cooldown").on_hover_text("Seconds or turns, and the clock")).show(
        |ui| {
            for (unit, label) in UNITS {
                if ui.selectable_label(unit == unit_of(cooldown), label).clicked() {
                    count_turns(cooldown, unit == Unit::Turns);
                }
            }
            ui.separator();
            let (unit, unset) =
                (unit_of(cooldown), if cooldown.turns.is_some() { TURN_CLOCK } else { of_ability });
            choices(form, ui, &mut cooldown.clock, unit, Some(unset));
        },
    );
}

pub(super) fn declaration(form: &mut Form<'_>, ui: &mut Ui, clock: &mut Clock) {
    const TOPIC: &str = "Clock";
    form.row(ui, (TOPIC, "name"), "Name", |form, ui| renamed(form, ui, NameKind::Clock, &mut clock.name));
    form.row(ui, (TOPIC, "description"), "Description", |form, ui| {
        form.text(ui, &mut clock.description, "What it is for", ui.available_width() - 8.0)
    });
    form.within(Scope::new(Place::Attribute), |form| {
        form.row(ui, (TOPIC, "rate"), "Counts", |form, ui| {
            let kinds = [(None, "Turns, by Advance"), (Some(1.0.into()), "Seconds, at the rate")];
            form.at("kind", |form| form.choice(ui, TOPIC, &mut clock.rate, &kinds, 0.0));
            if let Some(rate) = &mut clock.rate {
                form.formula(ui, rate);
            }
        })
    });
}

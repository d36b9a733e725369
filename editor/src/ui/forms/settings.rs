//! The project's settings.

use egui::Ui;
use gasworks_schemas::assets::{
    Clock, CustomFunction, Distance, HostTask, NameKind, Redirect, Response, Settings, TagResponse,
    WORLD_CLOCK,
};
use gasworks_schemas::formula::{Place, Scope};
use gasworks_schemas::names::same_name;

use super::clocks;
use crate::describe::units::Unit;
use crate::describe::words::{counted, free_name};
use crate::document::Edit;
use crate::ui::widgets::Form;

pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, settings: &mut Settings) {
    form.description(ui, &mut settings.description);
    form.row(ui, ("Settings", "name"), "Name", |form, ui| {
        form.text(ui, &mut settings.name, "The project's name", 260.0)
    });
    ui.horizontal_wrapped(|ui| {
        form.check_box(ui, ("Settings", "ignore_costs"), "Ignore costs", &mut settings.ignore_costs);
        form.check_box(
            ui,
            ("Settings", "ignore_cooldowns"),
            "Ignore cooldowns",
            &mut settings.ignore_cooldowns,
        );
    });
    form.row(ui, ("Settings", "from_game"), "From the game", |form, ui| {
        form.names_list(ui, NameKind::Tag, &mut settings.from_game)
    });
    world(form, ui, settings);
    time(form, ui, settings);
    part(
        form,
        ui,
        ("context", "Context fields", "field"),
        &mut settings.context,
        |form| unused(form, NameKind::Context, "field"),
        |form, ui, field| {
            renamed(form, ui, NameKind::Context, field);
        },
    );
    let new_function = |form: &Form<'_>| CustomFunction {
        name: unused(form, NameKind::Function, "Function"),
        ..CustomFunction::default()
    };
    part(
        form,
        ui,
        ("functions", "Custom functions", "function"),
        &mut settings.functions,
        new_function,
        function,
    );
    let new_task =
        |form: &Form<'_>| HostTask { name: unused(form, NameKind::Task, "Task"), ..HostTask::default() };
    part(form, ui, ("tasks", "Host tasks", "task"), &mut settings.tasks, new_task, super::host_task::show);
    part(
        form,
        ui,
        ("tag_responses", "Tag responses", "response"),
        &mut settings.tag_responses,
        |_| TagResponse::default(),
        |form, ui, response| {
            form.row(ui, ("TagResponse", "positive"), "Counts up", |form, ui| {
                side(form, ui, &mut response.positive)
            });
            form.row(ui, ("TagResponse", "negative"), "Counts down", |form, ui| {
                side(form, ui, &mut response.negative)
            });
        },
    );
    part(
        form,
        ui,
        ("redirects", "Redirects", "redirect"),
        &mut settings.redirects,
        |_| Redirect::default(),
        |form, ui, redirect| {
            ui.horizontal_wrapped(|ui| {
                let kinds: Vec<(NameKind, &str)> =
                    NameKind::ALL.iter().map(|kind| (*kind, kind.noun())).collect();
                form.at("kind", |form| form.choice(ui, "NameKind", &mut redirect.kind, &kinds, 0.0));
                form.at("from", |form| form.text(ui, &mut redirect.from, "the old name", 220.0));
                form.inline(ui, ("Redirect", "to"), "is now", |form, ui| {
                    form.name_in(ui, 220.0, redirect.kind, &mut redirect.to)
                });
            });
        },
    );
}

fn world(form: &mut Form<'_>, ui: &mut Ui, settings: &mut Settings) {
    form.row(ui, ("Settings", "team"), "Team attribute", |form, ui| {
        form.optional_name(ui, NameKind::Attribute, &mut settings.team, "None: all are enemies")
    });
    form.row(ui, ("Settings", "distance"), "Distances", |form, ui| {
        let options = [
            (Distance::Straight, "Straight"),
            (Distance::Tiles, "Tiles, with no diagonals"),
            (Distance::King, "Tiles, with diagonals"),
        ];
        form.choice(ui, "Distance", &mut settings.distance, &options, 0.0)
    });
    form.within(Scope::new(Place::Attribute), |form| {
        form.row(ui, ("Settings", "speed"), "Walking speed", |form, ui| {
            form.optional_formula(
                ui,
                &mut settings.speed,
                "such as self.Speed",
                Some(ui.available_size_before_wrap().x - 8.0),
            )
        })
    });
}

fn time(form: &mut Form<'_>, ui: &mut Ui, settings: &mut Settings) {
    if !settings.clocks.is_empty() || settings.default_clock.is_some() {
        form.row(ui, ("Settings", "default_clock"), "Seconds run on", |form, ui| {
            clocks::picker(form, ui, &mut settings.default_clock, Unit::Seconds, Some(WORLD_CLOCK))
        });
    }
    let fresh = |form: &Form<'_>| Clock { name: unused(form, NameKind::Clock, "Clock"), ..Clock::default() };
    let default = &mut settings.default_clock;
    part(form, ui, ("clocks", "Clocks", "clock"), &mut settings.clocks, fresh, |form, ui, clock| {
        let had_rate = clock.rate.is_some();
        clocks::declaration(form, ui, clock);
        // Seconds cannot run on a clock that now counts turns.
        default.take_if(|name| had_rate && clock.rate.is_none() && same_name(name, &clock.name));
    });
}

/// One of the settings' lists, under its help.
fn part<T: Clone>(
    form: &mut Form<'_>,
    ui: &mut Ui,
    (field, title, noun): (&'static str, &str, &str),
    items: &mut Vec<T>,
    fresh: impl FnOnce(&Form<'_>) -> T,
    item: impl FnMut(&mut Form<'_>, &mut Ui, &mut T),
) {
    form.section(ui, title, &[field], Some(counted(items.len(), noun)), |form, ui| {
        gasworks_schemas::help::help("Settings", field)
            .into_iter()
            .for_each(|help| drop(ui.weak(help.text.replace('`', ""))));
        form.at(field, |form| {
            form.list(ui, items, item);
            items.extend(
                form.add(ui, &crate::describe::words::capitalised(noun)).clicked().then(|| fresh(form)),
            );
        });
    });
}

fn unused(form: &Form<'_>, kind: NameKind, stem: &str) -> String {
    free_name(stem, |name| form.names().find(kind, name).is_ok())
}

pub(super) fn renamed(form: &mut Form<'_>, ui: &mut Ui, kind: NameKind, name: &mut String) {
    form.used_name(ui, name, |old, new| Edit::Rename { kind, old, new, redirect: true });
}

fn function(form: &mut Form<'_>, ui: &mut Ui, function: &mut CustomFunction) {
    const TOPIC: &str = "CustomFunction";
    let (within, taken) = (form.path().clone(), function.parameters.clone());
    form.scope = Scope::of_function(function);
    form.row(ui, (TOPIC, "name"), "Name", |form, ui| {
        renamed(form, ui, NameKind::Function, &mut function.name)
    });
    form.row(ui, (TOPIC, "description"), "Description", |form, ui| {
        form.text(ui, &mut function.description, "What it is for", ui.available_width() - 8.0)
    });
    form.block(ui, (TOPIC, "parameters"), "Parameters", |form, ui| {
        form.list(ui, &mut function.parameters, |form, ui, parameter| {
            form.local_name(ui, parameter, &within, &taken)
        });
        let fresh = || free_name("x", |name| taken.iter().any(|taken| same_name(taken, name)));
        function.parameters.extend(form.add(ui, "Parameter").clicked().then(fresh));
    });
    form.row(ui, (TOPIC, "stand_in"), "Stand-in", |form, ui| form.formula(ui, &mut function.stand_in));
}

fn side(form: &mut Form<'_>, ui: &mut Ui, side: &mut Option<Response>) {
    form.switch(ui, "", side, Response::default);
    let Some(response) = side else { return };
    form.at("tag", |form| form.name(ui, NameKind::Tag, &mut response.tag));
    form.inline(ui, ("Response", "effect"), "keeps", |form, ui| {
        form.optional_name(ui, NameKind::Effect, &mut response.effect, "no effect")
    });
    form.at("cap", |form| {
        Form::helped(form.switch(ui, "at most", &mut response.cap, || 5), "Response", "cap");
        response.cap.iter_mut().for_each(|cap| form.whole_number(ui, cap, 0));
    });
}

//! A host task in the project's settings: its pins, its exits and its stand-in.

use egui::Ui;
use gasworks_schemas::assets::{HostTask, NameKind, Pairs, ValueKind};
use gasworks_schemas::formula::Scope;
use gasworks_schemas::names::same_name;
use gasworks_schemas::path::Segment;
use gasworks_schemas::rename::PinList;

use super::settings::renamed;
use crate::describe::words::free_name;
use crate::document::Edit;
use crate::ui::widgets::Form;

const TOPIC: &str = "HostTask";
const KINDS: [(ValueKind, &str); 6] = [
    (ValueKind::Number, "Number"),
    (ValueKind::Condition, "Condition"),
    (ValueKind::Actors, "Actors"),
    (ValueKind::Tag, "Tag"),
    (ValueKind::Spec, "Spec"),
    (ValueKind::Handle, "Handle"),
];

pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, task: &mut HostTask) {
    form.scope = Scope::of_host_task(task);
    form.row(ui, (TOPIC, "name"), "Name", |form, ui| renamed(form, ui, NameKind::Task, &mut task.name));
    form.row(ui, (TOPIC, "description"), "Description", |form, ui| {
        form.text(ui, &mut task.description, "What it is for", ui.available_width() - 8.0)
    });
    form.block(ui, (TOPIC, "inputs"), "Inputs", |form, ui| {
        pins(form, ui, (&task.name, PinList::Inputs), "Input", &mut task.inputs)
    });
    form.block(ui, (TOPIC, "outputs"), "Outputs", |form, ui| {
        pins(form, ui, (&task.name, PinList::Outputs), "Output", &mut task.outputs)
    });
    let exits: Vec<String> = task.exit_names().into_iter().map(str::to_owned).collect();
    form.block(ui, (TOPIC, "exits"), "Exits", |form, ui| {
        form.list(ui, &mut task.exits, |form, ui, exit| {
            pin_name(form, ui, (&task.name, PinList::Exits), exit)
        });
        if form.add(ui, "Exit").clicked() {
            // Wires may leave by the exit that it has had so far without naming it.
            task.exits.clone_from(&exits);
            task.exits.push(free_name("exit", |name| exits.iter().any(|exit| same_name(exit, name))));
        }
    });
    form.block(ui, (TOPIC, "stand_in"), "Stand-in", |form, ui| {
        let stand_in = &mut task.stand_in;
        ui.horizontal_wrapped(|ui| {
            form.inline(ui, ("StandIn", "exit"), "leaves by", |form, ui| {
                form.optional_one_of(ui, &mut stand_in.exit, "the first exit", &exits)
            });
            form.inline(ui, ("StandIn", "seconds"), "after seconds", |form, ui| {
                form.magnitude(ui, &mut stand_in.seconds)
            });
        });
        let is_number = |kind: &ValueKind| matches!(kind, ValueKind::Number | ValueKind::Condition);
        let numbers: Vec<String> =
            task.outputs.iter().filter(|(_, kind)| is_number(kind)).map(|(name, _)| name.clone()).collect();
        form.at("values", |form| {
            form.list(ui, &mut stand_in.values, |form, ui, (name, value)| {
                ui.horizontal_wrapped(|ui| {
                    form.at(Segment::Field("name"), |form| form.one_of(ui, name, &numbers));
                    form.magnitude(ui, value);
                });
            });
            let unset =
                numbers.iter().find(|name| !stand_in.values.iter().any(|(set, _)| same_name(set, name)));
            if let Some(name) = unset.filter(|_| form.add(ui, "Output value").clicked()) {
                stand_in.values.push((name.clone(), 1.0.into()));
            }
        });
    });
}

fn pins(form: &mut Form<'_>, ui: &mut Ui, place: (&str, PinList), noun: &str, pins: &mut Pairs<ValueKind>) {
    form.list(ui, pins, |form, ui, (name, kind)| {
        ui.horizontal_wrapped(|ui| {
            form.at(Segment::Field("name"), |form| pin_name(form, ui, place, name));
            form.choice(ui, "ValueKind", kind, &KINDS, 0.0);
        });
    });
    if form.add(ui, noun).clicked() {
        let name = free_name(&noun.to_lowercase(), |name| pins.iter().any(|(pin, _)| same_name(pin, name)));
        pins.push((name, ValueKind::Number));
    }
}

fn pin_name(form: &mut Form<'_>, ui: &mut Ui, (task, list): (&str, PinList), name: &mut String) {
    form.used_name(ui, name, |old, new| Edit::RenamePin {
        kind: NameKind::Task,
        owner: task.to_owned(),
        list,
        old,
        new,
    });
}

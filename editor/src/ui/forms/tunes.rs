//! An effect's tunes, each with the abilities that it fits.

use egui::{Label, RichText, Ui};
use gasworks_schemas::assets::{NameKind, Op, Tune, Tuned};
use gasworks_schemas::check::tuned_abilities;
use gasworks_schemas::formula::Place;

use super::effect::written;
use super::query;
use crate::describe::words::counted;
use crate::ui::Command;
use crate::ui::widgets::{Form, Named};

const TUNE: &str = "Tune";
const MAX_LINKS: usize = 12;

pub(super) fn section(form: &mut Form<'_>, ui: &mut Ui, tunes: &mut Option<Vec<Tune>>) {
    let gist = tunes.as_ref().filter(|list| !list.is_empty()).map(|list| counted(list.len(), "tune"));
    form.section(ui, "Tunes", &["tunes"], gist, |form, ui| {
        form.within(form.scope.moved_to(Place::Tune), |form| {
            written(tunes, |list| form.at("tunes", |form| show(form, ui, list)));
        });
    });
}

fn show(form: &mut Form<'_>, ui: &mut Ui, tunes: &mut Vec<Tune>) {
    if tunes.is_empty() {
        ui.weak("A tune changes a number of the holder's abilities, as a talent does.");
    }
    form.list(ui, tunes, |form, ui, tune| {
        ui.horizontal_wrapped(|ui| {
            form.at("what", |form| what(form, ui, tune));
            form.at("op", |form| form.op(ui, &mut tune.op));
            form.at("magnitude", |form| form.magnitude(ui, &mut tune.magnitude));
        });
        form.row(ui, (TUNE, "ability"), "Of", |form, ui| {
            form.optional_name(ui, NameKind::Ability, &mut tune.ability, "Any ability")
        });
        form.block(ui, (TUNE, "abilities"), "If the ability", |form, ui| {
            query::show(form, ui, &mut tune.abilities)
        });
        form.group(ui, "Fits", |form, ui| fits(form, ui, tune));
    });
    if form.add(ui, "Tune").clicked() {
        tunes.push(Tune { op: Op::Multiply, magnitude: 0.8.into(), ..Tune::default() });
    }
}

fn what(form: &mut Form<'_>, ui: &mut Ui, tune: &mut Tune) {
    let (project, names) = (form.document.project(), form.names());
    // Every ability has a level, so this fits all that the tune picks.
    let picker = Tune { what: Tuned::Level, ..tune.clone() };
    let (mut params, mut cost) = (Vec::new(), None);
    for kit in tuned_abilities(project, names, &picker).map(|index| names.kit(index)) {
        params.extend(&kit.params);
        cost = cost.or(kit.costs.first());
    }
    params.sort();
    params.dedup();
    // A new choice starts with a name that fits, so that it plays at once.
    let options = [
        (Tuned::Param(params.first().map(|name| (*name).clone()).unwrap_or_default()), "Parameter"),
        (Tuned::Cost(cost.cloned().unwrap_or_default()), "Cost"),
        (Tuned::Cooldown, "Cooldown"),
        (Tuned::Charges, "Charges"),
        (Tuned::Range, "Range"),
        (Tuned::Level, "Level"),
    ];
    form.choice(ui, "Tuned", &mut tune.what, &options, 0.0);
    form.at(0, |form| match &mut tune.what {
        Tuned::Param(name) => form.one_of(ui, name, &params.into_iter().cloned().collect::<Vec<_>>()),
        Tuned::Cost(name) => form.name_in(ui, 120.0, NameKind::Attribute, name),
        Tuned::Level | Tuned::Cooldown | Tuned::Charges | Tuned::Range => {}
    });
}

fn fits(form: &mut Form<'_>, ui: &mut Ui, tune: &Tune) {
    let names = form.names();
    let mut fitting = tuned_abilities(form.document.project(), names, tune).peekable();
    if fitting.peek().is_none() {
        ui.weak("No ability");
    }
    for index in fitting.by_ref().take(MAX_LINKS) {
        let ability = &names.declared(NameKind::Ability)[index as usize];
        let link = ui.link(&ability.name).named(format!("{} fits {}", form.spoken(), ability.name));
        form.commands.extend(link.clicked().then(|| Command::show(&ability.file)));
    }
    if let more @ 1.. = fitting.count() {
        ui.add(Label::new(RichText::new(format!("and {more} more")).weak()).extend());
    }
}

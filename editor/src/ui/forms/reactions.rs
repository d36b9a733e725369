//! An effect's reactions, each a sentence with steps below it.

use egui::Ui;
use gasworks_schemas::assets::{NameKind, Occasion, Reaction};
use gasworks_schemas::formula::Place;

use super::effect::written;
use super::steps;
use crate::describe::units::Unit;
use crate::describe::words::counted;
use crate::document::skills::conventions::likely_attribute;
use crate::ui::widgets::Form;

const TOPIC: &str = "Reaction";

/// Goes on from "when the target …".
fn words(occasion: &Occasion) -> &'static str {
    match occasion {
        Occasion::Incoming(_) => "is about to take",
        Occasion::Outgoing(_) => "is about to deal",
        Occasion::Taken(_) => "has taken",
        Occasion::Dealt(_) => "has dealt",
        Occasion::Receiving(_) => "is about to receive an effect",
        Occasion::Applying(_) => "is about to apply an effect",
        Occasion::Received(_) => "has received an effect",
        Occasion::Applied(_) => "has applied an effect",
        Occasion::Event(_) => "gets the event",
        Occasion::Activated(_) => "starts an ability",
        Occasion::Committed(_) => "has paid for an ability",
        Occasion::Ended(_) => "has ended an ability",
        Occasion::Blocked => "is spared by this effect's immunity",
    }
}

pub(super) fn section(form: &mut Form<'_>, ui: &mut Ui, reactions: &mut Option<Vec<Reaction>>, unit: Unit) {
    let gist = reactions.as_ref().filter(|list| !list.is_empty()).map(|list| counted(list.len(), "reaction"));
    form.section(ui, "Reactions", &["reactions"], gist, |form, ui| {
        written(reactions, |list| {
            form.at("reactions", |form| {
                form.within(form.scope.moved_to(Place::Reaction), |form| {
                    form.list_with_bodies(
                        ui,
                        list,
                        |form, ui, reaction| sentence(form, ui, reaction, unit),
                        steps::of_reaction,
                    )
                });
                if Form::helped(form.add(ui, "Reaction"), "Effect", "reactions").clicked() {
                    let names = form.names();
                    let damage = names.find(NameKind::Attribute, "Damage").ok();
                    let damage =
                        damage.map(|index| names.written_name(NameKind::Attribute, index).to_owned());
                    list.push(Reaction::new(Occasion::Incoming(
                        damage.unwrap_or_else(|| likely_attribute(names)),
                    )));
                }
            })
        });
    });
}

fn sentence(form: &mut Form<'_>, ui: &mut Ui, reaction: &mut Reaction, unit: Unit) {
    let line = ui.horizontal_wrapped(|ui| {
        let shows_more =
            form.disclosure(ui, &["order", "cooldown"], reaction.order != 0.0 || reaction.cooldown.is_some());
        form.inline(ui, (TOPIC, "on"), "When the target", |form, ui| occasion(form, ui, &mut reaction.on));
        // A condition needs room, and takes its word along to the next line.
        if ui.available_size_before_wrap().x < 200.0 {
            ui.end_row();
        }
        form.inline(ui, (TOPIC, "when"), "if", |form, ui| {
            form.optional_formula(ui, &mut reaction.when, "always", None)
        });
        shows_more
    });
    if line.inner {
        ui.horizontal_wrapped(|ui| {
            form.inline(ui, (TOPIC, "cooldown"), "Then rests for", |form, ui| {
                form.optional_formula(ui, &mut reaction.cooldown, "no time", Some(160.0));
                if reaction.cooldown.is_some() {
                    ui.weak(unit.noun());
                }
            });
            form.inline(ui, (TOPIC, "order"), "Order among reactions", |form, ui| {
                form.number(ui, &mut reaction.order)
            })
        });
    }
}

fn occasion(form: &mut Form<'_>, ui: &mut Ui, occasion: &mut Occasion) {
    let options: Vec<_> =
        Occasion::blanks().into_iter().map(|blank| (blank.clone(), words(&blank))).collect();
    let before = occasion.subject().map(|(kind, name)| (kind, name.clone()));
    form.choice(ui, "Occasion", occasion, &options, 0.0);
    let Some((kind, name)) = occasion.subject() else { return };
    // Another occasion keeps the attribute or the tag that was chosen.
    if let Some((_, kept)) = before.filter(|(old, _)| *old == kind) {
        *name = kept;
    }
    form.at(0, |form| form.name_in(ui, if kind == NameKind::Tag { 170.0 } else { 120.0 }, kind, name));
}

//! An ability's details: everything but its graph.

use egui::Ui;
use gasworks_schemas::assets::{
    Ability, ClientMay, Cooldown, Cost, GlobalCooldown, Instancing, NameKind, NetPolicy, Payer, Trigger,
};
use gasworks_schemas::formula::{Place, Scope};
use gasworks_schemas::graph::Setting;

use super::effect::gist;
use super::{ability_parent, clocks, query};
use crate::describe::ability_summary;
use crate::describe::units::Unit;
use crate::document::clocks::length_mut;
use crate::ui::Command;
use crate::ui::command::Pane;
use crate::ui::theme::{icons, palette};
use crate::ui::widgets::{Form, Named, banner};

const ABILITY: &str = "Ability";

pub(in crate::ui) fn details(form: &mut Form<'_>, ui: &mut Ui, own: &mut Ability) {
    let parent = ability_parent::parent(form, own);
    let before = own.inheriting(&parent);
    let mut ability = before.clone();
    let setting = Setting::of_ability(form.document.project(), form.names(), &before);
    form.description(ui, &mut own.description);
    banner(ui, (icons::CHAT_TEXT, palette(ui).weak), &ability_summary::ability(&before, setting), None);
    form.within(setting.scope(), |form| {
        cost(form, ui, &mut ability);
        let own_clock = form.names().ability_clock(&ability);
        cooldown(form, ui, &mut ability.cooldown, own_clock);
        clock(form, ui, &mut ability.clock);
        range(form, ui, &mut ability);
        pacing(form, ui, &mut ability);
        tags(form, ui, own, &parent);
        triggers(form, ui, &mut ability.triggers);
        conditions(form, ui, &mut ability);
        policies(form, ui, &mut ability);
    });
    ability_parent::keep_changes(own, &before, ability);
    ability_parent::section(form, ui, own, &parent);
}

pub(in crate::ui) fn scope(form: &Form<'_>, ability: &Ability) -> Scope {
    Setting::of_ability(form.document.project(), form.names(), ability).scope()
}

pub(in crate::ui) fn cost_scope(of_ability: &Scope) -> Scope {
    Scope { place: Place::Cost, ..of_ability.clone() }
}

pub(in crate::ui) fn charges_scope(of_ability: &Scope) -> Scope {
    Scope { vars: of_ability.vars.clone(), ..Scope::new(Place::Charges) }
}

fn cost(form: &mut Form<'_>, ui: &mut Ui, ability: &mut Ability) {
    form.section(ui, "Cost", &["cost", "cost_effect"], ability_summary::cost(ability), |form, ui| {
        form.at("cost", |form| {
            form.list(ui, &mut ability.cost, |form, ui, cost| {
                ui.horizontal_wrapped(|ui| {
                    form.at("attribute", |form| {
                        form.name_in(ui, 116.0, NameKind::Attribute, &mut cost.attribute)
                    });
                    let payers = [(Payer::Owner, "of caster"), (Payer::Item, "of item")];
                    form.at("of", |form| form.choice(ui, "Payer", &mut cost.of, &payers, 0.0));
                    form.inline(ui, ("Cost", "amount"), "amount", |form, ui| {
                        form.within(cost_scope(&form.scope), |form| form.magnitude(ui, &mut cost.amount))
                    });
                    form.check_box(ui, ("Cost", "overdraft"), "overdraft", &mut cost.overdraft);
                });
            });
            if let Some(attribute) = form.pick_to_add(ui, NameKind::Attribute, "Cost") {
                let cost = ability.cost.push_mut(Cost::default());
                (cost.attribute, cost.amount) = (attribute, 10.0.into());
            }
        });
        form.row(ui, (ABILITY, "cost_effect"), "Cost effect", |form, ui| {
            form.optional_name(ui, NameKind::Effect, &mut ability.cost_effect, "None")
        });
    });
}

fn cooldown(form: &mut Form<'_>, ui: &mut Ui, cooldown: &mut Option<Cooldown>, own_clock: u32) {
    const TOPIC: &str = "Cooldown";
    form.section(ui, TOPIC, &["cooldown"], cooldown.as_ref().map(ability_summary::cooldown), |form, ui| {
        form.at("cooldown", |form| {
            Form::helped(
                form.switch(ui, "Wait between uses", cooldown, Cooldown::default),
                ABILITY,
                "cooldown",
            );
            let Some(cooldown) = cooldown else { return };
            ui.horizontal_wrapped(|ui| {
                clocks::cooldown_unit(form, ui, cooldown);
                form.at(cooldown.length().0, |form| form.magnitude(ui, length_mut(cooldown)));
                form.within(charges_scope(&form.scope), |form| {
                    form.inline(ui, (TOPIC, "charges"), "Charges", |form, ui| {
                        form.magnitude(ui, &mut cooldown.charges)
                    })
                });
            });
            clocks::cooldown_clock(form, ui, cooldown, own_clock);
            form.row(ui, (TOPIC, "tags"), "Shared by tag", |form, ui| {
                form.names_list(ui, NameKind::Tag, &mut cooldown.tags)
            });
            form.row(ui, (TOPIC, "effect"), "Cooldown effect", |form, ui| {
                form.optional_name(ui, NameKind::Effect, &mut cooldown.effect, "None")
            });
        });
    });
}

fn clock(form: &mut Form<'_>, ui: &mut Ui, clock: &mut Option<String>) {
    if !clocks::are_declared(form) && clock.is_none() {
        return;
    }
    form.section(ui, "Clock", &["clock"], clock.clone(), |form, ui| {
        form.row(ui, (ABILITY, "clock"), "Its time runs on", |form, ui| {
            let unset = form.names().default_clock();
            clocks::picker(form, ui, clock, Unit::Seconds, Some(unset))
        });
    });
}

fn range(form: &mut Form<'_>, ui: &mut Ui, ability: &mut Ability) {
    form.section(ui, "Range", &["range"], ability_summary::range(ability), |form, ui| {
        form.row(ui, (ABILITY, "range"), "Aim at most", |form, ui| {
            form.magnitude(ui, &mut ability.range);
            if ability.range.as_number() == Some(0.0) {
                ui.weak("no limit");
            }
        });
    });
}

fn pacing(form: &mut Form<'_>, ui: &mut Ui, ability: &mut Ability) {
    const TOPIC: &str = "GlobalCooldown";
    let used =
        gist([("global cooldown", ability.global_cooldown.is_some()), ("buffer", ability.buffer != 0.0)]);
    form.section(ui, "Global cooldown and buffer", &["global_cooldown", "buffer"], used, |form, ui| {
        form.at("global_cooldown", |form| {
            let (shared, label) = (&mut ability.global_cooldown, "Share a short wait with others");
            Form::helped(form.switch(ui, label, shared, GlobalCooldown::default), ABILITY, "global_cooldown");
            let Some(GlobalCooldown { tag, seconds }) = shared else { return };
            form.row(ui, (TOPIC, "tag"), "Shared by tag", |form, ui| form.name(ui, NameKind::Tag, tag));
            form.row(ui, (TOPIC, "seconds"), "Seconds", |form, ui| form.magnitude(ui, seconds));
        });
        form.row(ui, (ABILITY, "buffer"), "Keep an early press", |form, ui| {
            form.number(ui, &mut ability.buffer);
            ui.weak("seconds");
        });
    });
}

fn tags(form: &mut Form<'_>, ui: &mut Ui, own: &mut Ability, parent: &Ability) {
    let lists = [
        ("tags", "Is", &mut own.tags, &parent.tags, &mut own.without.tags),
        ("grants", "Grants", &mut own.grants, &parent.grants, &mut own.without.grants),
        ("blocks", "Blocks", &mut own.blocks, &parent.blocks, &mut own.without.blocks),
        ("cancels", "Cancels", &mut own.cancels, &parent.cancels, &mut own.without.cancels),
        ("spares", "But spares", &mut own.spares, &parent.spares, &mut own.without.spares),
    ];
    let used: Vec<&str> = lists
        .iter()
        .flat_map(|(_, _, own, inherited, _)| own.iter().chain(*inherited))
        .map(String::as_str)
        .collect();
    let used = (!used.is_empty()).then(|| used.join(", "));
    form.section(
        ui,
        "Tags",
        &["tags", "grants", "blocks", "cancels", "spares", "without"],
        used,
        |form, ui| {
            for (field, label, own, inherited, without) in lists {
                form.inherited_tags(ui, (ABILITY, field), label, own, inherited, without);
            }
            if ui.link("See what blocks and cancels what").clicked() {
                form.commands.push(Command::Reveal(Pane::Matrix));
            }
        },
    );
}

fn trigger_words(trigger: &Trigger) -> &'static str {
    match trigger {
        Trigger::Event(_) => "On an event",
        Trigger::TagAdded(_) => "On gaining a tag",
        Trigger::TagPresent(_) => "While holding a tag",
        Trigger::Granted => "When granted",
        Trigger::AvatarSwapped => "On a respawn",
    }
}

fn triggers(form: &mut Form<'_>, ui: &mut Ui, triggers: &mut Vec<Trigger>) {
    form.section(ui, "Triggers", &["triggers"], ability_summary::triggers(triggers), |form, ui| {
        form.at("triggers", |form| {
            let kinds: Vec<(Trigger, &str)> =
                Trigger::blanks().into_iter().map(|blank| (blank.clone(), trigger_words(&blank))).collect();
            form.list(ui, triggers, |form, ui, trigger| {
                ui.horizontal_wrapped(|ui| {
                    form.choice(ui, "Trigger", trigger, &kinds, 0.0);
                    if let Trigger::Event(tag) | Trigger::TagAdded(tag) | Trigger::TagPresent(tag) = trigger {
                        form.at(0, |form| form.name(ui, NameKind::Tag, tag));
                    }
                });
            });
            egui::Popup::menu(&form.add(ui, "Trigger")).show(|ui| {
                for (blank, words) in kinds {
                    let button = ui.button(words).named(format!("New trigger: {words}"));
                    if Form::helped(button, "Trigger", blank.keyword()).clicked() {
                        triggers.push(blank);
                    }
                }
            });
        });
    });
}

fn conditions(form: &mut Form<'_>, ui: &mut Ui, ability: &mut Ability) {
    let queries = [
        ("requires", "Caster needs", &mut ability.requires),
        ("source_requires", "Instigator needs", &mut ability.source_requires),
        ("target_requires", "Target needs", &mut ability.target_requires),
    ];
    let used = gist(queries.each_ref().map(|(_, label, test)| (*label, !test.is_empty())));
    form.section(ui, "Conditions", &["requires", "source_requires", "target_requires"], used, |form, ui| {
        for (field, label, test) in queries {
            form.block(ui, (ABILITY, field), label, |form, ui| query::show(form, ui, test));
        }
    });
}

fn policies(form: &mut Form<'_>, ui: &mut Ui, ability: &mut Ability) {
    let used = gist([
        ("instancing", ability.instancing != Instancing::default()),
        ("retrigger", ability.retrigger),
        ("network", ability.net != NetPolicy::default() || ability.client_may.is_some()),
    ]);
    form.section(ui, "Policies", &["instancing", "retrigger", "net", "client_may"], used, |form, ui| {
        form.row(ui, (ABILITY, "instancing"), "Instancing", |form, ui| {
            let options = [
                (Instancing::PerActor, "One at a time"),
                (Instancing::PerExecution, "Many at once"),
                (Instancing::NonInstanced, "Finishes at once"),
            ];
            form.choice(ui, "Instancing", &mut ability.instancing, &options, 0.0);
        });
        if ability.instancing == Instancing::PerActor || ability.retrigger {
            form.check_box(ui, (ABILITY, "retrigger"), "A new use restarts it", &mut ability.retrigger);
        }
        form.row(ui, (ABILITY, "net"), "Network", |form, ui| {
            let options = [
                (NetPolicy::LocalOnly, "Local only"),
                (NetPolicy::LocalPredicted, "Local, predicted"),
                (NetPolicy::ServerOnly, "Server only"),
                (NetPolicy::ServerInitiated, "Server initiated"),
            ];
            form.choice(ui, "NetPolicy", &mut ability.net, &options, 0.0);
        });
        if ability.net != NetPolicy::LocalOnly {
            form.row(ui, (ABILITY, "client_may"), "Its player may", |form, ui| {
                let options = [
                    (ClientMay::StartAndEnd, "Start, answer and cancel it"),
                    (ClientMay::Start, "Start and answer it"),
                    (ClientMay::Answer, "Only answer it"),
                    (ClientMay::End, "Only cancel it"),
                    (ClientMay::Neither, "Do nothing with it"),
                ];
                let unset = "Use it if it has an input";
                form.optional_choice(ui, "ClientMay", &mut ability.client_may, unset, &options);
            });
        }
    });
}

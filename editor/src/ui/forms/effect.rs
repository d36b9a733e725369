//! The effect panel.

use egui::Ui;
use gasworks_schemas::assets::{
    Display, Effect, GrantedAbility, Immunity, Lifetime, NameKind, Period, Query, Resume, Revocation, Step,
};
use gasworks_schemas::formula::{Place, Scope};
use gasworks_schemas::replaced_fields;
use gasworks_schemas::text::EFFECT_WORDS;

use super::{clocks, modifiers, motion, query, reactions, stacking, steps, tunes, vars};
use crate::describe::summary;
use crate::describe::units::Unit;
use crate::describe::words::{counted, listed, number};
use crate::document::clocks::{fit_effect, keep_turns};
use crate::ui::theme::{icons, palette};
use crate::ui::widgets::{Form, Named, banner, card, chip, display_fields, tooltip};

const EFFECT: &str = "Effect";

/// The panel edits the effect as it plays, with inherited values in place. What changes becomes the effect's own.
pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, own: &mut Effect) {
    let (names, project) = (form.names(), form.document.project());
    let parent = own
        .parent
        .as_ref()
        .and_then(|parent| names.resolved_effect(project, names.find(NameKind::Effect, parent).ok()?));
    let parent = parent.unwrap_or_default();
    let before = own.inheriting(&parent);
    let mut effect = before.clone();
    form.scope = Scope::of_effect(&effect);

    form.description(ui, &mut own.description);
    let words = summary::effect(&effect, form.document.checked(), &|formula| {
        form.preview.probe(formula, &form.scope, form.file)
    });
    banner(ui, (icons::CHAT_TEXT, palette(ui).weak), &words, None);
    timing(form, ui, &mut effect, &parent);
    let count = effect.modifiers.as_ref().map_or(0, Vec::len);
    let (is_instant, executes) = (effect.is_instant(), effect.executes());
    form.section(ui, "Modifiers", &["modifiers"], Some(counted(count, "modifier")), |form, ui| {
        written(&mut effect.modifiers, |list| {
            form.at("modifiers", |form| modifiers::show(form, ui, list, is_instant, executes))
        });
    });
    if effect.executes() || !is_empty(&effect.execution) {
        form.section(
            ui,
            "Steps",
            &["execution"],
            gist([("after the modifiers", !is_empty(&effect.execution))]),
            |form, ui| {
                written(&mut effect.execution, |list| {
                    form.at("execution", |form| steps::run(form, ui, Place::Effect, list))
                });
            },
        );
    }
    motion::section(form, ui, &mut effect);
    if !is_instant {
        tunes::section(form, ui, &mut effect.tunes);
    }
    vars::section(form, ui, own, &parent);
    if !is_instant {
        let unit = Unit::of_effect(names, &effect);
        reactions::section(form, ui, &mut effect.reactions, unit);
    }
    stacking::section(form, ui, &mut effect);
    if !is_instant {
        stacking::exclusive(form, ui, &mut effect.exclusive);
    }
    tags(form, ui, own, &parent, effect.is_instant());
    if !effect.is_instant() {
        abilities(form, ui, &mut effect.abilities);
    }
    conditions(form, ui, &mut effect);
    follow_ups(form, ui, &mut effect);
    display(form, ui, &mut own.display, &parent.display, &effect);
    macro_rules! keep_changes {
        ($($field:ident),*) => {{ $(if format!("{:?}", effect.$field) != format!("{:?}", before.$field) { own.$field = effect.$field; })* }};
    }
    let kind_of = |effect: &Effect| effect.duration.as_ref().map(std::mem::discriminant);
    let written_kind = kind_of(own);
    if effect != before {
        replaced_fields!(keep_changes);
    }
    inheritance(form, ui, own, &parent);
    if kind_of(own) != written_kind {
        fit_effect(own, &parent, names);
        keep_turns(own, &before, names);
    }
    if before.is_instant() {
        leftovers(ui, own);
    }
}

/// Edits a field that may be unset, and sets it only if it changes.
pub(super) fn written<T: Clone + Default + PartialEq>(field: &mut Option<T>, edit: impl FnOnce(&mut T)) {
    let mut value = field.clone().unwrap_or_default();
    edit(&mut value);
    if field.is_some() || value != T::default() {
        *field = Some(value);
    }
}

fn is_empty<T>(list: &Option<Vec<T>>) -> bool {
    list.as_ref().is_none_or(Vec::is_empty)
}

/// The names of the parts that are in use, if any is.
pub(super) fn gist<const N: usize>(parts: [(&str, bool); N]) -> Option<String> {
    let used: Vec<&str> = parts.into_iter().filter(|(_, is_used)| *is_used).map(|(name, _)| name).collect();
    (!used.is_empty()).then(|| used.join(", "))
}

pub(super) fn can_be_inhibited(effect: &Effect) -> bool {
    effect.ongoing.as_ref().is_some_and(|query| !query.is_empty())
        || matches!(effect.exclusive, Some(Some(_)))
}

fn timing(form: &mut Form<'_>, ui: &mut Ui, effect: &mut Effect, parent: &Effect) {
    let moves = effect.motion().is_some();
    form.row(ui, (EFFECT, "duration"), "Duration", |form, ui| {
        written(&mut effect.duration, |lifetime| {
            let mut options = vec![
                (Lifetime::Instant, "Instant"),
                (Lifetime::Seconds(5.0.into()), "Seconds"),
                (Lifetime::Turns(2.0.into()), "Turns"),
                (Lifetime::Infinite, "Infinite"),
            ];
            // A motion needs seconds.
            options.retain(|(option, _)| !(moves && matches!(option, Lifetime::Turns(_))));
            form.choice(ui, "Lifetime", lifetime, &options, 104.0);
            if let Lifetime::Seconds(length) | Lifetime::Turns(length) = lifetime {
                form.at(0, |form| form.magnitude(ui, length));
            }
        });
    });
    if effect.is_instant() {
        return;
    }
    let (can_be_inhibited, unit) = (can_be_inhibited(effect), Unit::of_effect(form.names(), effect));
    let runs_out = effect.duration.as_ref().and_then(Lifetime::length).is_some();
    form.row(ui, (EFFECT, "period"), "Period", |form, ui| {
        written(&mut effect.period, |period| {
            ui.allocate_ui_with_layout(
                [104.0, 24.0].into(),
                egui::Layout::left_to_right(egui::Align::Center),
                |ui| {
                    ui.set_width(104.0);
                    form.switch(
                        ui,
                        if period.is_some() { "Tick every" } else { "Tick" },
                        period,
                        Period::default,
                    );
                },
            );
            let Some(period) = period else { return };
            form.at("every", |form| form.magnitude(ui, &mut period.every));
            ui.weak(match (unit, period.every.as_number()) {
                (Unit::Turns, Some(1.0)) => "turn",
                (Unit::Turns, _) => "turns",
                _ => "s",
            });
            form.check_box(ui, ("Period", "on_application"), "and on landing", &mut period.on_application);
            if runs_out || period.partial {
                form.check_box(ui, ("Period", "partial"), "partial last tick", &mut period.partial);
            }
            if period.every.as_number().is_none() || period.live {
                form.check_box(ui, ("Period", "live"), "worked out at each tick", &mut period.live);
            }
            if can_be_inhibited || period.on_resume != Resume::Keep {
                let options = [
                    (Resume::Keep, "keep the rhythm"),
                    (Resume::Reset, "start again"),
                    (Resume::ExecuteAndReset, "tick and start again"),
                ];
                form.inline(ui, ("Period", "on_resume"), "on resuming", |form, ui| {
                    form.choice(ui, "Resume", &mut period.on_resume, &options, 0.0)
                });
            }
        });
    });
    clocks::of_effect(form, ui, effect, parent);
}

fn tags(form: &mut Form<'_>, ui: &mut Ui, own: &mut Effect, parent: &Effect, is_instant: bool) {
    let lists = [
        ("tags", "Is", &mut own.tags, &parent.tags, &mut own.without.tags),
        ("grants", "Grants", &mut own.grants, &parent.grants, &mut own.without.grants),
        ("removes", "Removes", &mut own.removes, &parent.removes, &mut own.without.removes),
        ("cues", "Cues", &mut own.cues, &parent.cues, &mut own.without.cues),
        ("blocks", "Blocks abilities", &mut own.blocks, &parent.blocks, &mut own.without.blocks),
        ("cancels", "Cancels abilities", &mut own.cancels, &parent.cancels, &mut own.without.cancels),
        ("spares", "But spares", &mut own.spares, &parent.spares, &mut own.without.spares),
    ];
    let used: Vec<String> =
        lists.iter().flat_map(|(_, _, own, inherited, _)| own.iter().chain(*inherited)).cloned().collect();
    form.section(
        ui,
        "Tags",
        &["tags", "grants", "removes", "cues", "blocks", "cancels", "spares", "without"],
        (!used.is_empty()).then(|| used.join(", ")),
        |form, ui| {
            for (field, label, own, inherited, without) in
                lists.into_iter().filter(|(field, ..)| !(is_instant && matches!(*field, "grants" | "blocks")))
            {
                form.inherited_tags(ui, (EFFECT, field), label, own, inherited, without);
            }
        },
    );
}

fn abilities(form: &mut Form<'_>, ui: &mut Ui, abilities: &mut Option<Vec<GrantedAbility>>) {
    const TOPIC: &str = "GrantedAbility";
    let granted: Vec<&str> = abilities.iter().flatten().map(|grant| grant.ability.as_str()).collect();
    let granted = (!granted.is_empty()).then(|| granted.join(", "));
    let grant = |form: &mut Form<'_>, ui: &mut Ui, grant: &mut GrantedAbility| {
        ui.horizontal_wrapped(|ui| {
            form.at("ability", |form| form.name(ui, NameKind::Ability, &mut grant.ability));
            form.inline(ui, (TOPIC, "input"), "on", |form, ui| {
                form.optional_name(ui, NameKind::Tag, &mut grant.input, "No input")
            });
            form.inline(ui, (TOPIC, "level"), "at level", |form, ui| {
                form.optional_formula(ui, &mut grant.level, "the effect's", Some(96.0))
            });
            let endings = [
                (Revocation::Cancel, "cancel it"),
                (Revocation::Finish, "let it finish"),
                (Revocation::Keep, "keep it"),
            ];
            form.inline(ui, (TOPIC, "on_end"), "afterwards", |form, ui| {
                form.choice(ui, "Revocation", &mut grant.on_end, &endings, 0.0)
            });
        });
    };
    form.section(ui, "Granted abilities", &["abilities"], granted, |form, ui| {
        written(abilities, |list| {
            form.at("abilities", |form| {
                form.list(ui, list, grant);
                if let Some(ability) = form.pick_to_add(ui, NameKind::Ability, "Ability") {
                    list.push_mut(GrantedAbility::default()).ability = ability;
                }
            })
        });
    });
}

fn conditions(form: &mut Form<'_>, ui: &mut Ui, effect: &mut Effect) {
    let is_instant = effect.is_instant();
    let queries: [(&'static str, &str, Place, &mut Option<Query>); 4] = [
        ("requires", "Target needs", Place::Effect, &mut effect.requires),
        ("source_requires", "Source needs", Place::Effect, &mut effect.source_requires),
        ("ongoing", "Works while", Place::Condition, &mut effect.ongoing),
        (
            "removed_when",
            if is_instant { "Refused when" } else { "Removed when" },
            Place::Condition,
            &mut effect.removed_when,
        ),
    ];
    let [a, b, c, d] = queries
        .each_ref()
        .map(|(_, label, _, query)| (*label, query.as_ref().is_some_and(|query| !query.is_empty())));
    let used = gist([
        a,
        b,
        c,
        d,
        ("Chance", effect.chance.is_some()),
        ("Immune to", !is_empty(&effect.immunities)),
        ("Ends with its source", effect.ends_with_source == Some(true)),
    ]);
    form.section(
        ui,
        "Conditions",
        &[
            "requires",
            "source_requires",
            "ongoing",
            "removed_when",
            "chance",
            "immunities",
            "ends_with_source",
        ],
        used,
        |form, ui| {
            for (field, label, place, test) in
                queries.into_iter().filter(|(field, ..)| !(is_instant && *field == "ongoing"))
            {
                form.within(form.scope.moved_to(place), |form| {
                    form.block(ui, (EFFECT, field), label, |form, ui| {
                        written(test, |test| query::show(form, ui, test))
                    })
                });
            }
            form.row(ui, (EFFECT, "chance"), "Chance", |form, ui| {
                let mut chance = effect.chance.clone().unwrap_or_else(|| 1.0.into());
                form.magnitude(ui, &mut chance);
                effect.chance =
                    Some(chance).filter(|chance| effect.chance.is_some() || chance.as_number() != Some(1.0));
            });
            if !is_instant {
                form.block(ui, (EFFECT, "immunities"), "Immune to", |form, ui| {
                    written(&mut effect.immunities, |list| immunities(form, ui, list))
                });
                written(&mut effect.ends_with_source, |ends| {
                    form.check_box(
                        ui,
                        (EFFECT, "ends_with_source"),
                        "Ends when its source is despawned",
                        ends,
                    )
                });
            }
        },
    );
}

fn immunities(form: &mut Form<'_>, ui: &mut Ui, list: &mut Vec<Immunity>) {
    form.within(form.scope.moved_to(Place::Encounter), |form| {
        form.list(ui, list, |form, ui, immunity| {
            form.block(ui, ("Immunity", "effect_tags"), "The effect", |form, ui| {
                query::show(form, ui, &mut immunity.effect_tags)
            });
            form.block(ui, ("Immunity", "source_tags"), "Its source", |form, ui| {
                query::show(form, ui, &mut immunity.source_tags)
            });
        });
    });
    list.extend(form.add(ui, "Immunity").clicked().then(Immunity::default));
}

fn follow_ups(form: &mut Form<'_>, ui: &mut Ui, effect: &mut Effect) {
    let shown = if effect.is_instant() {
        1
    } else if effect.stacking().is_none() && is_empty(&effect.on_stacks_lost) {
        3
    } else {
        4
    };
    let lists: [(&'static str, &str, Place, &mut Option<Vec<Step>>); 4] = [
        ("on_applied", "On landing", Place::Effect, &mut effect.on_applied),
        ("on_expired", "On running out", Place::Effect, &mut effect.on_expired),
        ("on_removed", "On early removal", Place::Encounter, &mut effect.on_removed),
        ("on_stacks_lost", "On losing stacks", Place::Reaction, &mut effect.on_stacks_lost),
    ];
    let used = gist(lists.each_ref().map(|(_, label, _, list)| (*label, !is_empty(list))));
    form.section(
        ui,
        "Follow-ups",
        &["on_applied", "on_expired", "on_removed", "on_stacks_lost"],
        used,
        |form, ui| {
            for (field, label, place, list) in lists.into_iter().take(shown) {
                form.block(ui, (EFFECT, field), label, |form, ui| {
                    written(list, |list| steps::run(form, ui, place, list))
                });
            }
        },
    );
}

/// `effect` has what it inherits.
fn display(form: &mut Form<'_>, ui: &mut Ui, own: &mut Display, inherited: &Display, effect: &Effect) {
    let shown = &effect.display;
    let gist = (*shown != Display::default()).then(|| shown.name.clone().unwrap_or_default());
    form.section(ui, "What players see", &["display"], gist, |form, ui| {
        display_fields(form, ui, own, inherited, &text_numbers(effect));
        form.group(ui, "Tooltip", |form, ui| drop(ui.vertical(|ui| filled_tooltip(form, ui))));
    });
}

fn filled_tooltip(form: &Form<'_>, ui: &mut Ui) {
    let (preview, id) = (form.preview, form.id().with("tooltip height"));
    let is_sound = !form.document.checked().has_errors_in(form.file.path());
    let Some((actor, filled)) = preview.effect_tooltip(form.file.name()).filter(|_| is_sound) else {
        // A half-typed name is an error, and a shorter panel would scroll the text away under the cursor.
        ui.set_min_height(ui.data(|data| data.get_temp(id)).unwrap_or(0.0));
        ui.weak("It shows once the effect has no errors and the stage has an actor.");
        return;
    };
    card(ui).show(ui, |ui| tooltip(ui, form.document.project(), &filled));
    ui.weak(format!("As {actor} would apply it to itself, at level {}", number(preview.level())));
    let height = ui.min_rect().height();
    ui.data_mut(|data| data.insert_temp(id, height));
}

/// What its text can name.
fn text_numbers(effect: &Effect) -> Vec<String> {
    let words = EFFECT_WORDS.into_iter().filter(|word| match *word {
        "duration" | "remaining" => !effect.is_instant(),
        "period" => effect.active_period().is_some(),
        _ => true,
    });
    effect.vars.iter().map(|(name, _)| name.as_str()).chain(words).map(str::to_owned).collect()
}

fn inheritance(form: &mut Form<'_>, ui: &mut Ui, own: &mut Effect, parent: &Effect) {
    form.section(ui, "Parent", &["parent"], own.parent.clone(), |form, ui| {
        form.row(ui, (EFFECT, "parent"), "Starts from", |form, ui| form.optional_name(ui, NameKind::Effect, &mut own.parent, "Nothing"));
        if own.parent.is_none() {
            return;
        }
        form.row(ui, (EFFECT, "parent"), "Differs in", |_, ui| {
            macro_rules! offer_to_revert {
                ($($field:ident),*) => {{ $(own.$field.take_if(|_| {
                    let response = chip(ui, stringify!($field), palette(ui).effect, true).named(concat!("Inherit ", stringify!($field)));
                    response.on_hover_text("Click to take the parent's again.").clicked()
                });)* }};
            }
            replaced_fields!(offer_to_revert);
            let inherited = Scope::of_effect(parent);
            own.vars.retain(|(name, _)| {
                inherited.var(name).is_none() || {
                    let response = chip(ui, name, palette(ui).effect, true).named(format!("Inherit var {name}"));
                    !response.on_hover_text("Click to take the parent's again.").clicked()
                }
            });
        });
    });
}

/// An instant effect hides what only a lasting one uses, but keeps it until the designer says otherwise.
fn leftovers(ui: &mut Ui, own: &mut Effect) {
    let mut bare = own.clone();
    (bare.period, bare.ongoing, bare.immunities, bare.on_expired, bare.on_removed, bare.grants) =
        Default::default();
    (bare.abilities, bare.blocks, bare.reactions, bare.exclusive, bare.tunes) = Default::default();
    (bare.ends_with_source, bare.on_stacks_lost, bare.clock, bare.clock_of, bare.pauses) = Default::default();
    bare.stacking = own.stacking().filter(|stacking| !stacking.scale).map(|_| Some(stacking::unscaled()));
    let parts = [
        ("period", own.period.clone().flatten().is_some()),
        ("clock", own.clock.is_some() || own.clock_of.is_some() || own.pauses.is_some()),
        ("stacking", own.stacking() != bare.stacking()),
        ("tunes", !is_empty(&own.tunes)),
        ("reactions", !is_empty(&own.reactions)),
        ("exclusive group", matches!(own.exclusive, Some(Some(_)))),
        ("granted tags", !own.grants.is_empty()),
        ("granted abilities", !is_empty(&own.abilities)),
        ("blocked abilities", !own.blocks.is_empty()),
        (
            "conditions",
            own.ongoing.is_some() || own.immunities.is_some() || own.ends_with_source == Some(true),
        ),
        (
            "follow-ups",
            !is_empty(&own.on_expired) || !is_empty(&own.on_removed) || !is_empty(&own.on_stacks_lost),
        ),
    ];
    let kept: Vec<String> =
        parts.into_iter().filter(|(_, is_kept)| *is_kept).map(|(name, _)| name.to_owned()).collect();
    let words = format!(
        "An instant effect has no use for its {}. They are kept in case it gets a duration again.",
        listed(&kept, "and")
    );
    if !kept.is_empty() && banner(ui, palette(ui).of_problem(false), &words, Some("Discard")) {
        *own = bare;
    }
}

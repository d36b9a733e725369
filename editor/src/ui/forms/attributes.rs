//! An attribute set, as a table.

use egui::Ui;
use gasworks_schemas::assets::{
    Attribute, AttributeSet, Channel, DEFAULT_CHANNEL, Display, Keep, MaxChange, NameKind,
};
use gasworks_schemas::formula::{Place, Scope};
use gasworks_schemas::names::same_name;

use super::steps;
use crate::describe::words::free_name;
use crate::document::Edit;
use crate::ui::theme::{ROW, palette};
use crate::ui::widgets::{Form, column, display_fields};

const ATTRIBUTE: &str = "Attribute";
const RARER: [&str; 9] = [
    "whole",
    "description",
    "display",
    "on_max_change",
    "meta",
    "owner_only",
    "always_notify",
    "channels",
    "on_execute",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Plain,
    Derived,
    Meta,
}

pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, set: &mut AttributeSet) {
    form.description(ui, &mut set.description);
    form.row(ui, ("AttributeSet", "extends"), "Extends", |form, ui| {
        form.optional_name(ui, NameKind::Set, &mut set.extends, "Nothing")
    });
    // The card's margins, the arrow, the gaps and the two buttons take the rest.
    let share = (ui.available_width() - 3.0 * ROW - 44.0 - 84.0) / 4.0;
    let widths = [share * 1.05, 84.0, share * 1.1, share * 0.7, share * 1.15];
    ui.add_space(crate::ui::theme::TIGHT);
    ui.horizontal_top(|ui| {
        ui.add_space(ROW + 13.0);
        for ((title, field), width) in
            [("Name", "name"), ("Kind", "meta"), ("Base", "base"), ("Min", "min"), ("Max", "max")]
                .into_iter()
                .zip(widths)
        {
            column(ui, width, |ui| Form::helped(ui.weak(title), ATTRIBUTE, field));
        }
    });
    form.scope = Scope::new(Place::Attribute);
    form.at("attributes", |form| {
        form.list(ui, &mut set.attributes, |form, ui, attribute| {
            if ui.horizontal(|ui| cells(form, ui, attribute, widths)).inner {
                details(form, ui, attribute);
            }
        });
        if form.add(ui, "Attribute").clicked() {
            let name = free_name("Attribute", |name| {
                !form.names().attributes_called(name).is_empty()
                    || form.names().find(NameKind::Attribute, name).is_ok()
            });
            let new_row = form.at(set.attributes.len(), |form| form.at("name", |form| form.path().clone()));
            form.commands.push(crate::ui::Command::Show(form.file.path().to_owned(), Some(new_row)));
            set.attributes.push_mut(Attribute::default()).name = name;
        }
    });
}

/// The attribute's full name, if the project knows this row by it. A row that repeats a name has no uses to update.
fn declared_as(form: &Form<'_>, attribute: &Attribute) -> Option<String> {
    let full = format!("{}.{}", form.file.name(), attribute.name);
    let position = form.names().attribute(form.names().find_declared(NameKind::Attribute, &full)?).position;
    (form.path().segments().get(1) == Some(&position.into())).then_some(full)
}

/// Gives whether the details show.
fn cells(form: &mut Form<'_>, ui: &mut Ui, attribute: &mut Attribute, widths: [f32; 5]) -> bool {
    let shows_more = form.disclosure(ui, &RARER, false);
    match (
        form.at("name", |form| form.declared_name(ui, &attribute.name, widths[0])),
        declared_as(form, attribute),
    ) {
        (Some(new), Some(old)) => {
            form.edits.push(Edit::Rename { kind: NameKind::Attribute, old, new, redirect: true })
        }
        (Some(new), None) => attribute.name = new,
        (None, _) => {}
    }
    let before = if attribute.meta {
        Kind::Meta
    } else {
        attribute.derived.as_ref().map_or(Kind::Plain, |_| Kind::Derived)
    };
    let mut kind = before;
    form.at("kind", |form| {
        form.choice(
            ui,
            "",
            &mut kind,
            &[(Kind::Plain, "Plain"), (Kind::Derived, "Derived"), (Kind::Meta, "Meta")],
            widths[1],
        )
    });
    if kind != before {
        let id = form.id().with("kept derived");
        attribute.derived.take().into_iter().for_each(|formula| {
            ui.data_mut(|data| {
                data.insert_temp(id, formula);
            })
        });
        attribute.derived = (kind == Kind::Derived)
            .then(|| ui.data(|data| data.get_temp(id)).unwrap_or_else(|| attribute.base.into()));
        attribute.meta = kind == Kind::Meta;
        ui.data_mut(|data| data.insert_temp(form.id().with("more"), shows_more || attribute.meta));
    }
    if attribute.derived.is_some() {
        let mut formula = attribute.derived.clone();
        form.at("derived", |form| {
            form.optional_formula(ui, &mut formula, "self.Strength * 2", Some(widths[2]))
        });
        attribute.derived = formula.or_else(|| Some(gasworks_schemas::Formula::new("")));
    } else if attribute.meta {
        ui.add_sized(
            [widths[2], ROW],
            egui::Label::new(egui::RichText::new("spent by its steps").color(palette(ui).weak)).truncate(),
        );
    } else {
        let response = ui.add_sized([widths[2], ROW], crate::ui::widgets::number_box(&mut attribute.base));
        form.at("base", |form| form.mark(ui, response));
    }
    form.at("min", |form| form.optional_formula(ui, &mut attribute.min, "none", Some(widths[3])));
    form.at("max", |form| form.optional_formula(ui, &mut attribute.max, "none", Some(widths[4])));
    shows_more
}

fn details(form: &mut Form<'_>, ui: &mut Ui, attribute: &mut Attribute) {
    form.row(ui, (ATTRIBUTE, "description"), "Description", |form, ui| {
        form.text(ui, &mut attribute.description, "What it means", ui.available_width() - 8.0)
    });
    if attribute.max.is_some() && attribute.derived.is_none() && !attribute.meta {
        let options = [(MaxChange::Clamp, "only clamp"), (MaxChange::KeepRatio, "keep the ratio")];
        form.row(ui, (ATTRIBUTE, "on_max_change"), "If max moves", |form, ui| {
            form.choice(ui, "MaxChange", &mut attribute.on_max_change, &options, 0.0)
        });
    }
    form.group(ui, "", |form, ui| {
        form.check_box(ui, (ATTRIBUTE, "whole"), "Round down to a whole number", &mut attribute.whole)
    });
    if !attribute.meta {
        form.row(ui, (ATTRIBUTE, "owner_only"), "Sent to", |form, ui| sent_to(form, ui, attribute));
        form.group(ui, "", |form, ui| {
            form.check_box(
                ui,
                (ATTRIBUTE, "always_notify"),
                "Report every update",
                &mut attribute.always_notify,
            );
        });
    }
    if !attribute.meta || !attribute.channels.is_empty() {
        let declared = declared_as(form, attribute);
        form.block(ui, (ATTRIBUTE, "channels"), "Channels", |form, ui| {
            channels(form, ui, declared.as_deref(), &mut attribute.channels)
        });
    }
    if attribute.derived.is_none() || !attribute.on_execute.is_empty() {
        form.block(ui, (ATTRIBUTE, "on_execute"), "After a change", |form, ui| {
            steps::run(form, ui, Place::OnExecute, &mut attribute.on_execute)
        });
    }
    let shown = &mut attribute.display;
    let gist = (*shown != Display::default()).then(|| shown.name.clone().unwrap_or_default());
    form.section(ui, "What players see", &["display"], gist, |form, ui| {
        display_fields(form, ui, shown, &Display::default(), &[]);
    });
}

fn sent_to(form: &mut Form<'_>, ui: &mut Ui, attribute: &mut Attribute) {
    let library = form.document.library();
    let id = declared_as(form, attribute).and_then(|name| library.id(&name).ok());
    let unset = match attribute.owner_only {
        Some(_) => "Whoever may see its inputs",
        None if id.is_some_and(|id| library.is_owner_only(id)) => "Its own player, as it reads a secret",
        None => "Everyone",
    };
    let options = [(true, "Only its own player"), (false, "Everyone, even if it reads a secret")];
    form.optional_choice(ui, "", &mut attribute.owner_only, unset, &options);
}

fn channels(form: &mut Form<'_>, ui: &mut Ui, attribute: Option<&str>, channels: &mut Vec<Channel>) {
    let names: Vec<String> = channels.iter().map(|channel| channel.name.clone()).collect();
    form.list(ui, channels, |form, ui, channel| {
        ui.horizontal_wrapped(|ui| {
            if let Some(new) = form.at("name", |form| form.declared_name(ui, &channel.name, 130.0)) {
                let has_uses = names.iter().filter(|name| same_name(name, &channel.name)).count() == 1;
                match attribute.filter(|_| {
                    has_uses && ![&new, &channel.name].iter().any(|name| same_name(name, DEFAULT_CHANNEL))
                }) {
                    Some(attribute) => form.edits.push(Edit::RenameChannel {
                        attribute: attribute.to_owned(),
                        old: channel.name.clone(),
                        new,
                    }),
                    None => channel.name = new,
                }
            }
            let options = [
                (Keep::All, "all"),
                (Keep::Highest, "the highest"),
                (Keep::Lowest, "the lowest"),
                (Keep::WorstPenalty, "bonuses and the worst penalty"),
            ];
            form.inline(ui, ("Channel", "keep"), "counts", |form, ui| {
                form.choice(ui, "Keep", &mut channel.keep, &options, 0.0)
            });
        });
    });
    if form.add(ui, "Channel").clicked() {
        channels.push_mut(Channel::default()).name =
            free_name("Channel", |name| names.iter().any(|taken| same_name(taken, name)));
    }
}

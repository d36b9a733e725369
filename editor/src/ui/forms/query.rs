//! A query, which shows only the parts that it uses.

use egui::{Popup, Ui};
use gasworks_schemas::assets::{NameKind, Query};

use crate::ui::theme::icons;
use crate::ui::widgets::{Form, Named, icon_button};

const PARTS: [(&str, &str); 6] = [
    ("all", "has all of"),
    ("any", "has any of"),
    ("none", "has none of"),
    ("when", "meets the formula"),
    ("all_of", "passes all of these"),
    ("any_of", "passes any of these"),
];

pub(in crate::ui) fn show(form: &mut Form<'_>, ui: &mut Ui, query: &mut Query) {
    // A part that was just asked for is still empty, so the file cannot remember it.
    let id = form.id().with("asked for");
    let mut shown: [bool; 4] = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let used = [!query.all.is_empty(), !query.any.is_empty(), !query.none.is_empty(), query.when.is_some()];
    shown.iter_mut().zip(used).for_each(|(shown, used)| *shown |= used);

    let lists = [&mut query.all, &mut query.any, &mut query.none];
    for (((field, word), tags), shown) in
        PARTS.into_iter().zip(lists).zip(&mut shown).filter(|(_, shown)| **shown)
    {
        ui.horizontal_wrapped(|ui| {
            form.inline(ui, ("Query", field), word, |form, ui| {
                form.names_list(ui, NameKind::Tag, tags);
                *shown = !(tags.is_empty()
                    && icon_button(ui, icons::X, &format!("Remove {}", form.spoken())).clicked());
            });
        });
    }
    if shown[3] {
        let formula = |form: &mut Form<'_>, ui: &mut Ui| {
            form.optional_formula(ui, &mut query.when, "target.Health < 30", None)
        };
        ui.horizontal_wrapped(|ui| form.inline(ui, ("Query", "when"), "meets", formula));
    }
    for ((field, word), queries) in PARTS
        .into_iter()
        .skip(4)
        .zip([&mut query.all_of, &mut query.any_of])
        .filter(|(_, queries)| !queries.is_empty())
    {
        form.inline(ui, ("Query", field), word, |form, ui| form.list(ui, queries, show));
    }
    ui.horizontal(|ui| {
        Popup::menu(&form.add(ui, "Condition")).show(|ui| {
            for (part, (field, word)) in PARTS.into_iter().enumerate() {
                if Form::helped(ui.button(word).named(format!("New {field}")), "Query", field).clicked() {
                    match field {
                        "all_of" => query.all_of.push(Query::default()),
                        "any_of" => query.any_of.push(Query::default()),
                        _ => shown[part] = true,
                    }
                }
            }
        });
        if query.exact || used[..3].contains(&true) {
            form.check_box(ui, ("Query", "exact"), "exact tags only", &mut query.exact);
        }
    });
    ui.data_mut(|data| data.insert_temp(id, shown));
}

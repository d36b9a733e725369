//! A child ability is edited as it plays, with inherited values in place. What changes becomes its own.

use egui::Ui;
use gasworks_schemas::assets::{Ability, NameKind};
use gasworks_schemas::names::place_of;

use crate::ui::theme::palette;
use crate::ui::widgets::{Form, Named, chip};

/// Calls a macro with the fields that replace the parent's, but for the graph.
macro_rules! replaced_fields {
    ($each:ident) => {
        $each!(
            max_level,
            instancing,
            retrigger,
            net,
            client_may,
            triggers,
            cost,
            cost_effect,
            cooldown,
            global_cooldown,
            buffer,
            clock,
            requires,
            source_requires,
            target_requires,
            range
        )
    };
}

/// With all that it inherits. Blank if there is none.
pub(in crate::ui) fn parent(form: &Form<'_>, own: &Ability) -> Ability {
    let index = own.parent.as_ref().and_then(|parent| form.names().find(NameKind::Ability, parent).ok());
    index
        .and_then(|index| form.names().ability(form.document.project(), index))
        .unwrap_or_default()
        .into_owned()
}

/// Writes what differs between two versions of the ability as it plays. Parameters may have been added, but not removed.
pub(in crate::ui) fn keep_changes(own: &mut Ability, before: &Ability, after: Ability) {
    if after == *before {
        return;
    }
    let blank = Ability::default();
    macro_rules! keep {
        ($($field:ident),*) => {$(
            // NaN differs from itself.
            if format!("{:?}", after.$field) != format!("{:?}", before.$field) {
                own.$field = after.$field;
                own.cleared.remove(stringify!($field));
                own.cleared.extend((own.parent.is_some() && own.$field == blank.$field).then_some(stringify!($field)));
            }
        )*};
    }
    replaced_fields!(keep);
    if own.parent.is_none() {
        own.params = after.params;
        return;
    }
    for (index, param) in after.params.iter().enumerate() {
        if before.params.get(index) != Some(param) {
            match place_of(&param.0, own.params.iter().map(|(name, _)| name)) {
                Some(place) => own.params[place].1 = param.1.clone(),
                None => own.params.push(param.clone()),
            }
        }
    }
}

pub(super) fn section(form: &mut Form<'_>, ui: &mut Ui, own: &mut Ability, parent: &Ability) {
    form.section(ui, "Parent", &["parent"], own.parent.clone(), |form, ui| {
        form.row(ui, ("Ability", "parent"), "Starts from", |form, ui| {
            form.optional_name(ui, NameKind::Ability, &mut own.parent, "Nothing")
        });
        if own.parent.is_none() {
            return own.cleared.clear();
        }
        form.group(ui, "Differs in", |_, ui| {
            let mut is_reverted = |text: &str, name: String| {
                let response = chip(ui, text, palette(ui).ability, true).named(name);
                response.on_hover_text("Click to take the parent's again.").clicked()
            };
            macro_rules! offer_to_revert {
                ($($field:ident),*) => {$(
                    let field = stringify!($field);
                    if own.writes(field) && is_reverted(field, format!("Inherit {field}")) {
                        own.$field = Default::default();
                        own.cleared.remove(field);
                    }
                )*};
            }
            replaced_fields!(offer_to_revert);
            if own.has_own_graph() {
                offer_to_revert!(graph);
            }
            own.params.retain(|(name, _)| {
                place_of(name, parent.params.iter().map(|(name, _)| name)).is_none()
                    || !is_reverted(name, format!("Inherit parameter {name}"))
            });
        });
    });
}

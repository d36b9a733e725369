//! A scenario's step that expects an event.

use egui::Ui;
use gasworks_schemas::assets::{Action, Sighting};

use crate::ui::widgets::Form;

pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, topic: &str, action: &mut Action) {
    let Action::ExpectEvent { event, of, reason, actor, count, .. } = action else { return };
    let before = *event;
    let kinds = Sighting::ALL.map(|kind| format!("{kind:?}"));
    let mut kind = format!("{event:?}");
    form.inline(ui, (topic, "event"), "", |form, ui| form.one_of(ui, &mut kind, &kinds));
    *event = Sighting::ALL.into_iter().find(|other| format!("{other:?}") == kind).unwrap_or(before);
    if *event != before {
        *reason = None;
    }
    if event.subject() != before.subject() {
        of.clear();
    }
    form.at("of", |form| form.name_in(ui, 140.0, event.subject(), of));
    if !event.reasons().is_empty() || reason.is_some() {
        let reasons: Vec<String> = event.reasons().iter().map(|reason| format!("{reason:?}")).collect();
        let shown = reason.map(|reason| format!("{reason:?}"));
        let mut chosen = shown.clone();
        form.inline(ui, (topic, "reason"), "for", |form, ui| {
            form.optional_one_of(ui, &mut chosen, "any reason", &reasons)
        });
        if chosen != shown {
            *reason = event.reasons().iter().copied().find(|other| Some(format!("{other:?}")) == chosen);
        }
    }
    let actors = form.scope.participants.clone();
    form.inline(ui, (topic, "actor"), "on", |form, ui| form.optional_one_of(ui, actor, "anyone", &actors));
    form.at("count", |form| {
        Form::helped(form.switch(ui, "count", count, || 0), topic, "count");
        count.iter_mut().for_each(|count| form.whole_number(ui, count, 0));
    });
}

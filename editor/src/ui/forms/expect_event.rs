//! A scenario's step that expects an event.

use egui::Ui;
use gasworks_schemas::assets::{Action, NameKind, Sighting};

use crate::describe::actions::{event_words, reason_words};
use crate::ui::widgets::Form;

pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, topic: &str, action: &mut Action) {
    let Action::ExpectEvent { event, of, reason, actor, count, .. } = action else { return };
    let before = *event;
    let kinds = Sighting::ALL.map(|kind| (kind, event_words(kind)));
    form.at("event", |form| form.choice(ui, "Sighting", event, &kinds, 0.0));
    if *event != before {
        *reason = None;
    }
    if event.subject() != before.subject() {
        of.clear();
    }
    let kind = if *event == Sighting::Fault { culprit_kind(form, ui, of) } else { event.subject() };
    form.at("of", |form| form.name_in(ui, 140.0, kind, of));
    if !event.reasons().is_empty() || reason.is_some() {
        // One that does not fit the event still shows, since Problems speaks of it.
        let misfit = reason.filter(|reason| !event.reasons().contains(reason));
        let offered = event.reasons().iter().copied().chain(misfit);
        let reasons: Vec<_> = offered.map(|reason| (reason, reason_words(*event, reason))).collect();
        form.inline(ui, (topic, "reason"), "because", |form, ui| {
            form.optional_choice(ui, "", reason, "of anything", &reasons)
        });
    }
    let actors = form.scope.participants.clone();
    form.inline(ui, (topic, "actor"), "on", |form, ui| form.optional_one_of(ui, actor, "anyone", &actors));
    form.at("count", |form| {
        Form::helped(
            form.switch(ui, if count.is_some() { "exactly" } else { "count it" }, count, || 0),
            topic,
            "count",
        );
        if let Some(count) = count {
            form.whole_number(ui, count, 0);
            ui.weak(if *count == 1 { "time" } else { "times" });
        }
    });
}

/// The file holds only the name, so until one is picked the choice of kind is the window's to remember.
fn culprit_kind(form: &mut Form<'_>, ui: &mut Ui, name: &mut String) -> NameKind {
    let id = ui.next_auto_id();
    let chosen = ui.data(|data| data.get_temp::<NameKind>(id));
    let mut candidates = chosen.into_iter().chain(Sighting::CULPRITS);
    let before =
        candidates.find(|kind| form.names().find(*kind, name).is_ok()).or(chosen).unwrap_or(NameKind::Effect);
    let mut noun = before.noun().to_owned();
    form.one_of(ui, &mut noun, &Sighting::CULPRITS.map(|kind| kind.noun().to_owned()));
    let kind = Sighting::CULPRITS.into_iter().find(|kind| kind.noun() == noun).unwrap_or(before);
    if kind != before {
        ui.data_mut(|data| data.insert_temp(id, kind));
        name.clear();
    }
    kind
}

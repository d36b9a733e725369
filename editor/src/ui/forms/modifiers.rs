use egui::Ui;
use gasworks_schemas::assets::{DEFAULT_CHANNEL, Modifier, NameKind};

use super::query;
use crate::document::skills::conventions::likely_attribute;
use crate::ui::widgets::Form;

pub(super) fn show(
    form: &mut Form<'_>,
    ui: &mut Ui,
    modifiers: &mut Vec<Modifier>,
    is_instant: bool,
    executes: bool,
) {
    form.list(ui, modifiers, |form, ui, modifier| {
        let has_more = modifier.lasting
            || modifier.channel.is_some()
            || !modifier.source_requires.is_empty()
            || !modifier.target_requires.is_empty();
        let line = ui.horizontal_wrapped(|ui| {
            let shows_more =
                form.disclosure(ui, &["lasting", "channel", "source_requires", "target_requires"], has_more);
            form.at("attribute", |form| {
                form.name_in(ui, 140.0, NameKind::Attribute, &mut modifier.attribute)
            });
            form.at("op", |form| form.op(ui, &mut modifier.op));
            form.at("magnitude", |form| form.magnitude(ui, &mut modifier.magnitude));
            shows_more
        });
        if !line.inner {
            return;
        }
        if (executes && !is_instant) || modifier.lasting {
            let label = "Lasts as long as the effect, and does not tick";
            form.check_box(ui, ("Modifier", "lasting"), label, &mut modifier.lasting);
        }
        if !executes || (modifier.lasting && !is_instant) || modifier.channel.is_some() {
            let attribute = form
                .names()
                .find(NameKind::Attribute, &modifier.attribute)
                .map(|index| &form.names().attribute(index).definition);
            let channels: Vec<String> = attribute
                .iter()
                .flat_map(|attribute| attribute.channel_order())
                .skip(1)
                .map(|channel| channel.name)
                .collect();
            form.row(ui, ("Modifier", "channel"), "Channel", |form, ui| {
                form.optional_one_of(ui, &mut modifier.channel, DEFAULT_CHANNEL, &channels)
            });
        }
        form.block(ui, ("Modifier", "target_requires"), "While the target", |form, ui| {
            query::show(form, ui, &mut modifier.target_requires)
        });
        form.block(ui, ("Modifier", "source_requires"), "While the source", |form, ui| {
            query::show(form, ui, &mut modifier.source_requires)
        });
    });
    if form.add(ui, "Modifier").clicked() {
        let modifier = modifiers.push_mut(Modifier::default());
        (modifier.attribute, modifier.magnitude) = (likely_attribute(form.names()), (-10.0).into());
    }
}

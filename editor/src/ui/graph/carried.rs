//! What a node hands to its effect, the numbers that can become parameters, and the effect's own form.

use std::sync::Arc;

use egui::{Label, RichText, Ui};
use gasworks_schemas::assets::{Asset, AssetKind, NameKind, Node, Pairs};
use gasworks_schemas::path::{FieldPath, Segment};
use gasworks_schemas::references::{Bearing, usages_in};
use gasworks_schemas::{AssetFile, Formula};

use super::picture::Card;
use crate::analysis::usages::place_in_words;
use crate::describe::applied::{carried, effects_of};
use crate::describe::words::counted;
use crate::document::Edit;
use crate::document::graph::parameters::{Number, leaf_field, numbers, supply};
use crate::ui::Command;
use crate::ui::forms::effect_in_place;
use crate::ui::theme::{icon, icons};
use crate::ui::widgets::{Form, Named, icon_button};

/// The values that are given, then a line for each that the effect reads and is not given.
pub fn caller(form: &mut Form<'_>, ui: &mut Ui, node: &Node, values: &mut Pairs<Formula>) {
    let (project, names) = (form.document.project(), form.names());
    let find = |tag: &str| names.find(NameKind::Tag, tag).ok();
    let files = effects_of(project, names, node);
    let effects = files
        .iter()
        .filter_map(|file| names.resolved_effect(project, names.find(NameKind::Effect, file.name()).ok()?));
    let mut read: Vec<_> = effects.flat_map(|effect| usages_in("", &Asset::Effect(effect))).collect();
    read.retain(|usage| matches!(usage.bearing, Bearing::NeedsValue | Bearing::ReadsValue));
    read.sort_by_key(|usage| usage.bearing);
    let mut seen: Vec<_> = values.iter().map(|(tag, _)| find(tag)).collect();

    let mut removed = None;
    for (index, (tag, value)) in values.iter_mut().enumerate() {
        ui.push_id(index, |ui| {
            ui.horizontal(|ui| {
                if icon_button(ui, icons::X, &format!("Remove {tag} from {}", form.spoken())).clicked() {
                    removed = Some(index);
                }
                form.at(Segment::Key(index), |form| {
                    form.name_in(ui, ui.available_width().min(230.0), NameKind::Tag, tag)
                });
            });
            ui.horizontal_wrapped(|ui| form.at(index, |form| form.magnitude(ui, value)));
        });
    }
    removed.into_iter().for_each(|index| drop(values.remove(index)));
    for usage in read {
        if seen.contains(&find(&usage.name)) {
            continue;
        }
        seen.push(find(&usage.name));
        ui.horizontal_wrapped(|ui| {
            if ui.button(format!("Give {}", usage.name)).clicked() {
                // A parameter of the same name is what is most often meant.
                let leaf = usage.name.rsplit('.').next().unwrap_or_default();
                let param = form.scope.vars.iter().find(|param| param.eq_ignore_ascii_case(leaf));
                values.push((usage.name.clone(), param.map_or_else(|| 1.0.into(), Formula::new)));
            }
            ui.weak(if usage.bearing == Bearing::NeedsValue { "the effect needs it" } else { "optional" });
        });
    }
    if let Some(tag) = form.pick_to_add(ui, NameKind::Tag, "Value") {
        values.push((tag, 1.0.into()));
    }
}

/// The sections below the fields of the node at the form's path.
pub fn sections(form: &mut Form<'_>, ui: &mut Ui, card: &Card, node: &Node) {
    let (project, names) = (form.document.project(), form.names());
    let effects = effects_of(project, names, node);
    if form.file.kind() == AssetKind::Ability {
        let found = candidates(form, ui, card, node, &effects);
        if !found.is_empty() {
            let gist = Some(counted(found.len(), "number"));
            form.section(ui, "Make a parameter of", &[], gist, |form, ui| {
                found.iter().for_each(|(place, number)| offer(form, ui, place, number));
            });
        }
    }
    for file in effects {
        form.section(ui, &format!("Effect {}", file.name()), &[], None, |form, ui| {
            ui.horizontal_wrapped(|ui| {
                if ui.button("Open in a tab").named(format!("Open {} in a tab", file.name())).clicked() {
                    form.commands.push(Command::show(file.path()));
                }
                ui.weak("Edits reach all its users.");
            });
            effect_in_place(form, ui, file);
        });
    }
}

/// Each with its place in words. They are kept, since finding an effect's users goes through the whole project.
fn candidates(
    form: &Form<'_>,
    ui: &Ui,
    card: &Card,
    node: &Node,
    effects: &[&AssetFile],
) -> Arc<Vec<(String, Number)>> {
    let (id, revision) = (form.id().with("numbers"), form.document.revision());
    if let Some((_, found)) = ui.data(|data| data.get_temp::<(u64, _)>(id)).filter(|(of, _)| *of == revision)
    {
        return found;
    }
    let mut found = Vec::new();
    for number in numbers(form.file, form.path()) {
        let [_, _, _, Segment::Field(field), rest @ ..] = number.field.segments() else { continue };
        let pin = card.inputs.iter().filter(|socket| socket.pin.field == Some(*field));
        let is_unused = rest.is_empty() && pin.into_iter().any(|socket| socket.is_wired)
            || matches!(node, Node::WaitTargetData { shape, .. } if !shape.uses(field));
        let place = match (carried(node), *field, rest) {
            (Some((_, values)), "caller", [Segment::Index(at)]) => {
                values.get(*at).map(|(tag, _)| tag.clone())
            }
            (_, "steps", _) => leaf_field(&number.field).map(|field| field.replace('_', " ")),
            _ => None,
        };
        if !is_unused {
            found.push((place.unwrap_or_else(|| field.replace('_', " ")), number));
        }
    }
    for effect in effects {
        if supply(form.document.project(), form.names(), form.file, effect.path()).is_some() {
            let placed = |number: Number| {
                (format!("{}, {}", effect.name(), place_in_words(effect, &number.field)), number)
            };
            found.extend(numbers(effect, &FieldPath::default()).into_iter().map(placed));
        }
    }
    let found = Arc::new(found);
    ui.data_mut(|data| data.insert_temp(id, (revision, found.clone())));
    found
}

fn offer(form: &mut Form<'_>, ui: &mut Ui, place: &str, number: &Number) {
    ui.horizontal(|ui| {
        let button = ui
            .add(
                egui::Button::new((icon(icons::PLUS), number.text())).min_size([64.0, 0.0].into()).truncate(),
            )
            .named(format!("Make a parameter of {} in {place}", number.text()))
            .on_hover_text(format!("{place}: {}", number.formula));
        if button.clicked() {
            form.edits.push(Edit::MakeParameter {
                ability: form.file.path().to_owned(),
                number: number.clone().into(),
            });
        }
        ui.add(Label::new(RichText::new(place).weak()).truncate());
    });
}

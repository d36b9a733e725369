//! The fields of what players see: a name, an icon, a text and data for the game.

use egui::{Margin, RichText, TextEdit, Ui};
use gasworks_runtime::Tooltip;
use gasworks_schemas::Project;
use gasworks_schemas::assets::{Display, Pairs};
use gasworks_schemas::names::same_name;
use gasworks_schemas::path::Segment;

use super::formula::Typing;
pub use super::icon::icon;
use super::search::Found;
use super::{Candidate, Form, Search, dropdown, icon_button, list_popup, text_box};
use crate::analysis::completion::text_suggestions;
use crate::describe::words::free_name;
use crate::ui::theme::{ROW, bold, icons, palette};

const TOPIC: &str = "Display";
const WIDTH: f32 = 220.0;

/// The form is at the owner of `display`. Its text can name the `numbers`.
pub fn display_fields(
    form: &mut Form,
    ui: &mut Ui,
    display: &mut Display,
    inherited: &Display,
    numbers: &[String],
) {
    form.at("display", |form| {
        form.row(ui, (TOPIC, "name"), "Name", |form, ui| {
            name(form, ui, &mut display.name, inherited.name.as_deref());
        });
        form.row(ui, (TOPIC, "icon"), "Icon", |form, ui| {
            icon_picker(form, ui, &mut display.icon, inherited.icon.as_deref());
        });
        form.block(ui, (TOPIC, "text"), "Text", |form, ui| {
            overriding(&mut display.text, &inherited.text, |own| text(form, ui, own, numbers));
            offer_to_inherit(ui, &mut display.text, &inherited.text, "Use the parent's text");
        });
        form.group(ui, "On screen", |form, ui| {
            overriding(&mut display.hidden, &inherited.hidden, |hidden| {
                form.check_box(ui, (TOPIC, "hidden"), "Hidden from players", hidden);
            });
        });
        form.block(ui, (TOPIC, "data"), "Game data", |form, ui| {
            overriding(&mut display.data, &inherited.data, |own| data(form, ui, own));
            offer_to_inherit(ui, &mut display.data, &inherited.data, "Use the parent's data");
        });
    });
}

/// What a player would be shown: the icon, the name and the text filled in.
pub fn tooltip(ui: &mut Ui, project: &Project, tooltip: &Tooltip<'_>) {
    let display = tooltip.display();
    ui.horizontal(|ui| {
        display.icon().into_iter().for_each(|path| icon(ui, project, path, 32.0));
        ui.add(egui::Label::new(bold(display.name())).truncate());
    });
    if !display.text().is_empty() {
        ui.add(egui::Label::new(tooltip.to_string()).wrap());
    }
}

/// Edits the value that counts. A change is written, unless it leads back to what is inherited.
fn overriding<T: Clone + Default + PartialEq>(
    own: &mut Option<T>,
    inherited: &Option<T>,
    edit: impl FnOnce(&mut T),
) {
    let inherited = inherited.clone().unwrap_or_default();
    let before = own.as_ref().unwrap_or(&inherited);
    let mut value = before.clone();
    edit(&mut value);
    if value != *before {
        *own = Some(value).filter(|value| *value != inherited);
    }
}

fn offer_to_inherit<T>(ui: &mut Ui, own: &mut Option<T>, inherited: &Option<T>, label: &str) {
    own.take_if(|_| inherited.is_some() && ui.link(label).clicked());
}

fn name(form: &mut Form, ui: &mut Ui, name: &mut Option<String>, inherited: Option<&str>) {
    let mut typed = name.clone().unwrap_or_default();
    let field = text_box(&mut typed).id(form.id()).hint_text(inherited.unwrap_or("What players call it"));
    let response = ui.add_sized([WIDTH.min(ui.max_rect().width()), ROW], field);
    if form.mark(ui, response).changed() {
        *name = Some(typed).filter(|typed| !typed.is_empty());
    }
}

fn icon_picker(form: &mut Form, ui: &mut Ui, own: &mut Option<String>, inherited: Option<&str>) {
    let project = form.document.project();
    let path = own.as_deref().or(inherited).filter(|path| !path.is_empty());
    let mut width = WIDTH.min(ui.max_rect().width());
    if let Some(path) = path {
        icon(ui, project, path, ROW);
        width -= ROW + ui.spacing().item_spacing.x;
    }
    let face = RichText::new(path.unwrap_or("No icon"));
    let face = if own.is_some() && path.is_some() { face } else { face.weak() };
    // The picture comes and goes, which must not change the id of the button and its list.
    let button =
        ui.scope_builder(egui::UiBuilder::new().id(form.id()), |ui| dropdown(ui, None, face, width)).inner;
    let button = form.mark(ui, button);
    let picked = list_popup(&button).show(|ui| {
        ui.set_width(340.0);
        let paths = project.images().into_iter().flat_map(|images| images.paths());
        let candidates: Vec<Candidate<'_>> =
            paths.map(|text| Candidate { text, note: "", icon: (icons::IMAGE, palette(ui).weak) }).collect();
        if candidates.is_empty() {
            ui.weak("The project has no images yet. Put PNG files in its folder, such as in icons/.");
            return None;
        }
        let index =
            Search::new(button.id, &candidates).of_images(project).show(ui).and_then(Found::existing)?;
        ui.close();
        Some(candidates[index].text.to_owned())
    });
    let is_cleared = (path.is_some() || own.is_some()) && {
        let verb = if own.is_some() && inherited.is_some() { "Inherit" } else { "Clear" };
        icon_button(ui, icons::X, &format!("{verb} {}", form.spoken())).clicked()
    };
    if is_cleared {
        // An empty path leaves the parent's icon out.
        *own = own.is_none().then(String::new);
    } else if let Some(picked) = picked.and_then(|popup| popup.inner) {
        *own = Some(picked);
    }
}

fn text(form: &mut Form, ui: &mut Ui, text: &mut String, numbers: &[String]) {
    let id = form.id();
    let mut typing = Typing::resume(ui, id, text);
    let before = typing.text.clone();
    typing.steer(ui, id);
    let hint =
        if numbers.is_empty() { "What players read" } else { "What players read. Type { for a number" };
    let has_offers = typing.has_offers();
    let field = TextEdit::multiline(&mut typing.text).id(id).hint_text(hint).margin(Margin::symmetric(6, 4));
    let field =
        ui.add(field.desired_rows(2).desired_width(ui.available_width() - 8.0).lock_focus(has_offers));
    let field = form.mark(ui, field);
    typing.offer(&field, &before, |typed| text_suggestions(typed, numbers));
    if typing.text != before {
        text.clone_from(&typing.text);
    }
    typing.keep(ui, id);
}

fn data(form: &mut Form, ui: &mut Ui, data: &mut Pairs<String>) {
    let mut removed = None;
    for (index, (key, value)) in data.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            if icon_button(ui, icons::X, &format!("Remove {key} from {}", form.spoken())).clicked() {
                removed = Some(index);
            }
            form.at(Segment::Key(index), |form| form.text(ui, key, "Key", 100.0));
            form.at(index, |form| {
                form.text(ui, value, "Text", (ui.available_width() - 8.0).clamp(40.0, WIDTH))
            });
        });
    }
    removed.into_iter().for_each(|index| drop(data.remove(index)));
    if form.add(ui, "Entry").clicked() {
        let key = free_name("key", |name| data.iter().any(|(taken, _)| same_name(taken, name)));
        data.push((key, String::new()));
    }
}

//! Tags, attributes and assets are picked, not typed. A picker can create what is missing.

use egui::{Popup, PopupCloseBehavior, Response, RichText, Ui};
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::names::{Names, same_name};

use super::search::Found;
use super::{Candidate, Form, Named, Search, chip, dropdown, icon_button};
use crate::document::Edit;
use crate::ui::theme::{icons, palette};

const PICKER_WIDTH: f32 = 170.0;

/// The popup of a button that opens a list to search.
pub fn list_popup(button: &Response) -> Popup<'_> {
    if button.clicked() {
        // The Enter that opens the list must not also choose from it.
        button.ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter));
    }
    Popup::from_toggle_button_response(button)
        .gap(2.0)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
}

/// Opens from `button`. Gives the name, and whether it has yet to be created.
pub fn pick_name(
    button: &Response,
    names: &Names,
    kind: NameKind,
    may_create: bool,
) -> Option<(String, bool)> {
    let shown = list_popup(button).show(|ui| {
        ui.set_width(380.0);
        let note = |index: u32| match kind {
            NameKind::Tag => &*names.tag_nodes()[index as usize].description,
            NameKind::Attribute => names.attribute(index).definition.description.as_str(),
            _ => "",
        };
        let icon = palette(ui).of_name(kind);
        let candidates: Vec<Candidate<'_>> = (0..)
            .zip(names.written_names(kind))
            .map(|(index, text)| Candidate { text, note: note(index), icon })
            .collect();
        let found =
            Search::new(button.id, &candidates).creating(may_create.then_some(kind.noun())).show(ui)?;
        ui.close();
        Some(match found {
            Found::Existing(index) => (candidates[index].text.to_owned(), false),
            Found::New(name) => (name, true),
        })
    });
    shown?.inner
}

impl Form<'_> {
    fn pick(&mut self, button: &Response, kind: NameKind) -> Option<String> {
        let (name, is_new) = pick_name(button, self.names(), kind, true)?;
        if is_new {
            self.edits.push(Edit::Declare { kind, name: name.clone(), home: self.file.path().to_owned() });
        }
        Some(name)
    }

    pub fn name(&mut self, ui: &mut Ui, kind: NameKind, name: &mut String) {
        self.name_in(ui, PICKER_WIDTH, kind, name);
    }

    pub fn name_in(&mut self, ui: &mut Ui, width: f32, kind: NameKind, name: &mut String) {
        let text =
            if name.is_empty() { RichText::new("Choose…").weak() } else { RichText::new(name.as_str()) };
        let button = dropdown(ui, Some(palette(ui).of_name(kind)), text, width.min(ui.max_rect().width()));
        let button = self.mark(ui, button);
        if let Some(picked) = self.pick(&button, kind) {
            *name = picked;
        }
        if let Some(index) = self.names().find(kind, name).ok().filter(|_| button.secondary_clicked()) {
            self.commands.push(crate::ui::Command::show(&self.names().declared(kind)[index as usize].file));
        }
        button.on_hover_text(format!("{name}\nRight-click to open it"));
    }

    /// `unset` is what leaving it out means.
    pub fn optional_name(&mut self, ui: &mut Ui, kind: NameKind, name: &mut Option<String>, unset: &str) {
        if let Some(set) = name {
            self.name(ui, kind, set);
            name.take_if(|_| icon_button(ui, icons::X, &format!("Clear {}", self.spoken())).clicked());
        } else {
            let button = dropdown(ui, None, RichText::new(unset).weak(), PICKER_WIDTH);
            let button = self.mark(ui, button);
            *name = self.pick(&button, kind);
        }
    }

    /// A list of names as chips.
    pub fn names_list(&mut self, ui: &mut Ui, kind: NameKind, names: &mut Vec<String>) {
        let mut removed = None;
        for (index, name) in names.iter().enumerate() {
            let response = chip(ui, name, palette(ui).of_name(kind).1, true);
            let response = self
                .at(index, |form| form.mark(ui, response))
                .named(format!("Remove {name} from {}", self.spoken()));
            removed = response.clicked().then_some(index).or(removed);
        }
        removed.into_iter().for_each(|index| drop(names.remove(index)));
        let button = icon_button(ui, icons::PLUS, &format!("Add to {}", self.spoken()));
        let picked =
            self.pick(&button, kind).filter(|picked| !names.iter().any(|name| same_name(name, picked)));
        names.extend(picked);
    }

    /// The rows for a list of tags that adds to a parent's, and for those that it leaves out.
    pub fn inherited_tags(
        &mut self,
        ui: &mut Ui,
        (topic, field): (&str, &'static str),
        label: &str,
        own: &mut Vec<String>,
        inherited: &[String],
        without: &mut Vec<String>,
    ) {
        self.row(ui, (topic, field), label, |form, ui| {
            for tag in inherited {
                if without.iter().any(|other| same_name(other, tag)) {
                    continue;
                }
                let response = chip(ui, tag, palette(ui).weak, true).named(format!("Leave out {tag}"));
                if response.on_hover_text("From the parent. Click to leave it out.").clicked() {
                    without.push(tag.clone());
                }
            }
            form.names_list(ui, NameKind::Tag, own);
        });
        if !without.is_empty() {
            self.at("without", |form| {
                form.row(ui, ("Without", field), "   but not", |form, ui| {
                    form.names_list(ui, NameKind::Tag, without)
                })
            });
        }
    }

    /// A button that adds an entry under a picked name.
    pub fn pick_to_add(&mut self, ui: &mut Ui, kind: NameKind, label: &str) -> Option<String> {
        let button = self.add(ui, label);
        self.pick(&button, kind)
    }
}

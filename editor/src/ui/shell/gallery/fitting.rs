//! How a recipe would go into the project: what its names become, and the files that it brings.

use egui::{Label, Response, ScrollArea, Ui};
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::names::Names;

use crate::document::recipes::{Choice, Copied, Fate, Link, Mapping};
use crate::ui::theme::{GAP, ROW, bold, icon, icons, palette};
use crate::ui::widgets::{Candidate, Named, Search, column, dropdown};

pub(super) fn links(
    ui: &mut Ui,
    copied: &Copied,
    names: &Names,
    mapping: &mut Mapping,
    mut takes_focus: bool,
) {
    ui.label(bold("Its attributes and tags, in this project"));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let width = (ui.available_width() - 5.0 * GAP) / 2.0;
        for link in &copied.links {
            ui.horizontal_top(|ui| {
                let (glyph, colour) = palette(ui).of_name(link.kind);
                column(ui, width - ROW, |ui| {
                    ui.horizontal(|ui| {
                        ui.label(icon(glyph).color(colour));
                        ui.add(Label::new(&link.from).truncate());
                    })
                });
                ui.add_sized([ROW - GAP, ROW], Label::new(icon(icons::ARROW_RIGHT).weak()));
                let (leading, text) = match link.existing {
                    Some(_) => ((glyph, colour), link.to.clone()),
                    None => ((icons::PLUS, palette(ui).accent), format!("Create {}", link.to)),
                };
                let button =
                    dropdown(ui, Some(leading), text, width + ROW).named(format!("Map {}", link.from));
                if std::mem::take(&mut takes_focus) {
                    button.request_focus();
                }
                if button.gained_focus() {
                    button.scroll_to_me(None);
                }
                if let Some(choice) = pick(&button, link, names) {
                    mapping.choose(link.kind, &link.from, choice);
                    ui.ctx().request_repaint();
                }
            });
        }
    });
}

fn pick(button: &Response, link: &Link, names: &Names) -> Option<Choice> {
    let shown = crate::ui::widgets::list_popup(button).show(|ui| {
        ui.set_width(340.0);
        let (create, icon) = (format!("Create a new {}", link.kind.noun()), palette(ui).of_name(link.kind));
        let note = |index: u32| match link.kind {
            NameKind::Tag => &*names.tag_nodes()[index as usize].description,
            _ => names.attribute(index).definition.description.as_str(),
        };
        let mut candidates =
            vec![Candidate { text: &create, note: "", icon: (icons::PLUS, palette(ui).accent) }];
        let own = (0..).zip(names.written_names(link.kind));
        candidates.extend(own.map(|(index, text)| Candidate { text, note: note(index), icon }));
        let place = Search::new(button.id, &candidates).show(ui)?.existing()?;
        ui.close();
        Some(if place == 0 { Choice::Create } else { Choice::Use(candidates[place].text.to_owned()) })
    });
    shown?.inner
}

pub(super) fn files(ui: &mut Ui, copied: &Copied) {
    ui.label(bold("Files"));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 18.0;
        for (brought, file) in copied.files.iter().zip(copied.assets()) {
            let note = match brought.fate {
                Fate::New => format!("in {}", file.folder()),
                Fate::Reused => "already in the project".to_owned(),
                Fate::Extended => "is added to".to_owned(),
            };
            ui.horizontal(|ui| {
                let (glyph, colour) = palette(ui).of_asset(file.kind());
                ui.label(icon(glyph).color(colour));
                ui.label(file.name()).on_hover_text(file.path());
                ui.add(Label::new(egui::RichText::new(note).weak()).truncate());
            });
        }
    });
}

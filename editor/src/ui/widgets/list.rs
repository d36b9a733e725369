//! A list whose items can be added, moved, duplicated and removed.

use egui::{Id, Response, Sense, Ui};

use super::{Form, Named, TreeRow, add_button, card, column, icon_button};
use crate::ui::theme::{ROW, icons};

#[derive(Clone, Copy)]
enum Change {
    Move(usize, usize),
    Duplicate(usize),
    Remove(usize),
}

impl Form<'_> {
    /// Each item on a card.
    pub fn list<T: Clone>(
        &mut self,
        ui: &mut Ui,
        items: &mut Vec<T>,
        item: impl FnMut(&mut Self, &mut Ui, &mut T),
    ) {
        self.list_with_bodies(ui, items, item, |_, _, _| {});
    }

    /// Each item on a card, with a `body` that has the card's whole width.
    pub fn list_with_bodies<T: Clone>(
        &mut self,
        ui: &mut Ui,
        items: &mut Vec<T>,
        mut item: impl FnMut(&mut Self, &mut Ui, &mut T),
        mut body: impl FnMut(&mut Self, &mut Ui, &mut T),
    ) {
        let (list, count) = (self.id(), items.len());
        let mut change = None;
        for (index, value) in items.iter_mut().enumerate() {
            self.at(index, |form| {
                let shown = ui.push_id(index, |ui| {
                    card(ui).show(ui, |ui| {
                        ui.horizontal_top(|ui| {
                            ui.spacing_mut().item_spacing.x = 0.0;
                            column(ui, ui.available_width() - 2.0 * ROW, |ui| {
                                ui.spacing_mut().item_spacing.x = 6.0;
                                item(form, ui, value);
                            });
                            change = form.item_buttons(ui, list, index, count).or(change);
                        });
                        body(form, ui, value);
                        form.tell_problems(ui);
                    })
                });
                form.offer_for_jump(shown.response.rect, None);
                let dropped = TreeRow::take_drop(ui, &shown.response, |(from_list, from): &(Id, usize)| {
                    *from_list == list && *from != index
                });
                change = dropped.map(|dragged| Change::Move(dragged.1, index)).or(change);
            });
        }
        match change {
            Some(Change::Move(from, to)) => {
                let moved = items.remove(from.min(count - 1));
                items.insert(to, moved);
            }
            Some(Change::Duplicate(index)) => items.insert(index, items[index].clone()),
            Some(Change::Remove(index)) => {
                items.remove(index);
                self.has_removed = true;
            }
            None => {}
        }
    }

    fn item_buttons(&self, ui: &mut Ui, list: Id, index: usize, count: usize) -> Option<Change> {
        let handle =
            icon_button(ui, icons::DOTS_SIX_VERTICAL, &format!("Move or duplicate {}", self.spoken()))
                .interact(Sense::drag());
        handle.dnd_set_drag_payload((list, index));
        let menu = egui::Popup::menu(&handle).show(|ui| {
            let choices = [
                ("Move up", index > 0, Change::Move(index, index.saturating_sub(1))),
                ("Move down", index + 1 < count, Change::Move(index, index + 1)),
                ("Duplicate", true, Change::Duplicate(index)),
            ];
            choices.into_iter().fold(None, |chosen, (label, enabled, change)| {
                ui.add_enabled(enabled, egui::Button::new(label)).clicked().then_some(change).or(chosen)
            })
        });
        let removed = icon_button(ui, icons::TRASH, &format!("Remove {}", self.spoken())).clicked();
        removed.then_some(Change::Remove(index)).or(menu.and_then(|menu| menu.inner))
    }

    /// The button under a list.
    pub fn add(&self, ui: &mut Ui, label: &str) -> Response {
        add_button(ui, label).named(format!("Add to {}", self.spoken()))
    }
}

//! Draws the cells that are in view, under a header and beside names that stay put.

use egui::{
    Align2, EventFilter, Rect, Response, ScrollArea, Sense, StrokeKind, Ui, UiBuilder, WidgetInfo,
    WidgetType, pos2, vec2,
};

use super::selection::Place;
use super::{Selection, Table, focus_id, open};
use crate::document::Document;
use crate::document::table::{Column, Listing};
use crate::ui::Command;
use crate::ui::theme::{ROW, body_font, bold_font, icon_font, icons, palette};
use crate::ui::widgets::{GrowingBox, Named, painted_line};

const INSET: f32 = 6.0;

fn width(listing: Option<Listing>, column: Column) -> f32 {
    match column {
        Column::Name if listing == Some(Listing::Nodes) => 280.0,
        Column::Name if listing.is_none() => 220.0,
        Column::Name | Column::Magnitude(_) => 156.0,
        Column::Tags | Column::Grants | Column::Value | Column::Node => 200.0,
        Column::Attribute(_) | Column::Resource(_) | Column::Parent => 104.0,
        Column::GlobalCooldown => 124.0,
        Column::Cooldown | Column::Cost(_) => 140.0,
        Column::StackLimit | Column::Actor | Column::Item => 90.0,
        Column::Rank(_) => 68.0,
        _ => 78.0,
    }
}

/// Where the cells are on the screen.
struct Geometry {
    view: Rect,
    /// The top left corner of all the cells, which scrolling moves.
    origin: egui::Pos2,
    /// Where each column starts, and the last one ends.
    edges: Vec<f32>,
}

impl Geometry {
    fn cell(&self, (place, column): Place) -> Rect {
        let left = if column == 0 { self.view.left() } else { self.origin.x + self.edges[column] };
        let size = vec2(self.edges[column + 1] - self.edges[column], ROW);
        Rect::from_min_size(pos2(left, self.origin.y + ROW * (place + 1) as f32), size)
    }

    /// The part of the view in which a column shows.
    fn room(&self, column: usize) -> Rect {
        let names = if column == 0 { 0.0 } else { self.edges[1] };
        Rect::from_min_max(self.view.min + vec2(names, ROW), self.view.max)
    }
}

impl Table {
    pub(super) fn grid(&mut self, ui: &mut Ui, document: &Document, commands: &mut Vec<Command>) {
        let mut edges = vec![0.0];
        self.sheet
            .columns
            .iter()
            .for_each(|column| edges.push(edges[edges.len() - 1] + width(self.listing(), *column)));
        let size = vec2(edges[edges.len() - 1], ROW * (self.order.len() + 1) as f32);
        if ui.input(|input| input.pointer.any_pressed()) {
            // A box that has grown, and the mistakes under it, are in layers above the pane.
            let layer = ui.ctx().pointer_interact_pos().and_then(|pointer| ui.ctx().layer_id_at(pointer));
            let is_above = layer.is_some_and(|layer| layer.order == egui::Order::Foreground);
            self.has_keys = (self.has_keys && self.typing.is_some() && is_above)
                || ui.rect_contains_pointer(ui.available_rect_before_wrap());
        }
        let area = ScrollArea::both().id_salt(("cells", self.listing())).auto_shrink(false);
        area.animated(false).show_viewport(ui, |ui, viewport| {
            let origin = ui.max_rect().min;
            // The spare row keeps the last one clear of the scroll bar.
            ui.set_min_size(size + vec2(0.0, ROW / 2.0));
            let geometry = Geometry { view: viewport.translate(origin.to_vec2()), origin, edges };
            let first = (viewport.top() / ROW) as usize;
            let places = first..self.order.len().min((viewport.bottom() / ROW) as usize);
            for place in places.flat_map(|place| (0..geometry.edges.len() - 1).map(move |it| (place, it))) {
                if geometry.cell(place).intersect(geometry.room(place.1)).is_positive() {
                    let response = self.cell(ui, &geometry, place, document, commands);
                    self.point(ui, &response, place, document, commands);
                }
            }
            self.cursor(ui, &geometry, document, commands);
            self.header(ui, &geometry, document, commands);
        });
    }

    fn header(&mut self, ui: &Ui, geometry: &Geometry, document: &Document, commands: &mut Vec<Command>) {
        let (palette, top) = (palette(ui), geometry.view.top());
        for column in 0..self.sheet.columns.len() {
            let rect = geometry.cell((0, column)).with_min_y(top).with_max_y(top + ROW);
            let seen = rect.intersect(geometry.room(column).with_min_y(top));
            if !seen.is_positive() {
                continue;
            }
            let title = self.sheet.columns[column].title();
            let response = ui.interact(seen, focus_id().with(column), Sense::CLICK);
            response
                .widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Sort by {title}")));
            let painter = ui.painter_at(seen);
            painter.rect_filled(rect, 0, if response.hovered() { palette.hover } else { palette.control });
            let start = rect.left_center() + vec2(INSET, 0.0);
            painted_line(&painter, start, rect.right(), &title, bold_font(12.0), palette.text);
            if self.sorted_by == column {
                let glyph = if self.is_descending { icons::CARET_DOWN } else { icons::CARET_UP };
                let end = rect.right_center() - vec2(3.0, 0.0);
                painter.text(end, Align2::RIGHT_CENTER, glyph, icon_font(11.0), palette.accent);
            }
            if response.clicked() && self.finish_typing(document, commands) {
                self.is_descending = self.sorted_by == column && !self.is_descending;
                self.sorted_by = column;
                self.arrange();
            }
        }
    }

    fn cell(
        &self,
        ui: &Ui,
        geometry: &Geometry,
        place: Place,
        document: &Document,
        commands: &mut Vec<Command>,
    ) -> Response {
        let (row, column) = (&self.sheet.rows[self.order[place.0]], self.sheet.columns[place.1]);
        let (palette, rect, cell) = (palette(ui), geometry.cell(place), row.cells[place.1].as_ref());
        let (seen, text) = (rect.intersect(geometry.room(place.1)), row.text(place.1));
        let (painter, error) = (ui.painter_at(seen), row.error(document.checked(), place.1));
        let is_inherited = cell.is_some_and(|cell| cell.is_inherited);
        if cell.is_some() {
            painter.rect_filled(rect, 0, if column.is_label() { palette.card } else { palette.field });
        }
        if self.selection.holds(place) {
            painter.rect_filled(rect, 0, palette.accent.gamma_multiply(0.2));
        }
        painter.hline(rect.x_range(), rect.bottom() - 0.5, (1.0, palette.line));
        painter.vline(rect.right() - 0.5, rect.y_range(), (1.0, palette.line));
        let mark = match error {
            Some(_) => Some(palette.of_problem(true)),
            None => is_inherited.then_some((icons::ARROW_ELBOW_DOWN_RIGHT, palette.weak)),
        };
        let mut start = rect.left_center() + vec2(INSET, 0.0);
        if let Some((glyph, colour)) = mark {
            start.x = painter.text(start, Align2::LEFT_CENTER, glyph, icon_font(12.0), colour).right() + 3.0;
        }
        let right = rect.right() - if place.1 == 0 { ROW } else { 3.0 };
        let colour =
            mark.map_or(if row.is_default { palette.weak } else { palette.text }, |(_, colour)| colour);
        let end = painted_line(&painter, start, right, text, body_font(), colour);

        let mut response = ui.interact(seen, focus_id().with(place), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(format!("{text}{}", if is_inherited { " (inherited)" } else { "" })),
            ..WidgetInfo::labeled(WidgetType::Other, true, format!("{}: {}", row.name(), column.title()))
        });
        if let Some(error) = error {
            response = response.on_hover_text(format!("{}; {}", error.message(), error.hint()));
        } else if is_inherited {
            response = response.on_hover_text(format!("{text}\nInherited. Type to give it its own value."));
        } else if end > right - 12.0 {
            response = response.on_hover_text(text);
        }
        if place.1 == 0 {
            let link = ui.interact(seen.with_min_x(right), response.id.with("open"), Sense::CLICK);
            link.widget_info(|| WidgetInfo::labeled(WidgetType::Link, true, format!("Open {text}")));
            let colour = if link.hovered() { palette.accent } else { palette.weak };
            let middle = rect.with_min_x(right).center();
            painter.text(middle, Align2::CENTER_CENTER, icons::ARROW_SQUARE_OUT, icon_font(13.0), colour);
            commands.extend(link.clicked().then(|| open(row, 0)));
        }
        response
    }

    fn point(
        &mut self,
        ui: &Ui,
        cell: &Response,
        place: Place,
        document: &Document,
        commands: &mut Vec<Command>,
    ) {
        let (modifiers, is_press) = ui.input(|input| (input.modifiers, input.pointer.primary_pressed()));
        let is_pressed = is_press && (cell.is_pointer_button_down_on() || cell.clicked());
        if is_pressed && self.finish_typing(document, commands) {
            match modifiers {
                _ if modifiers.shift => self.selection.extend_to(place),
                _ if modifiers.command => self.selection.toggle(place.0),
                _ => self.selection = Selection::at(place),
            }
            ui.memory_mut(|memory| memory.request_focus(focus_id()));
            ui.ctx().request_repaint();
        }
        let is_at_cursor = self.selection.cursor == place;
        if cell.double_clicked() && modifiers.is_none() && is_at_cursor && self.typing.is_none() {
            self.start_typing(ui, None, commands);
        }
        let is_sweeping = self.has_keys && self.typing.is_none() && modifiers.is_none();
        let began_on_cell = || {
            let dragged = ui.ctx().dragged_id();
            dragged.is_some_and(|id| id == focus_id().with(self.selection.anchor))
        };
        if is_sweeping && cell.contains_pointer() && !is_at_cursor && began_on_cell() {
            self.selection.extend_to(place);
        }
    }

    /// The outline of the cursor's cell, or the box in which it is edited.
    fn cursor(&mut self, ui: &mut Ui, geometry: &Geometry, document: &Document, commands: &mut Vec<Command>) {
        let place = self.selection.cursor;
        let (rect, room) = (geometry.cell(place), geometry.room(place.1));
        if std::mem::take(&mut self.scrolls_to_cursor) {
            let back = (room.min - rect.min).max(egui::Vec2::ZERO);
            let on = (room.max - vec2(0.0, ROW / 2.0) - rect.max).min(egui::Vec2::ZERO);
            ui.scroll_with_delta_animation(back + on, egui::style::ScrollAnimation::none());
        }
        if let Some(text) = &mut self.typing {
            let mut inside = ui.new_child(UiBuilder::new().max_rect(rect));
            inside.shrink_clip_rect(room);
            let field = GrowingBox::new(focus_id(), rect.width()).keeping_enter().show(&mut inside, text);
            self.tell_mistakes(&field.named("Cell"), document, commands);
        } else {
            let response = ui.interact(rect, focus_id(), Sense::focusable_noninteractive());
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Table cursor"));
            let colour = if self.has_keys { palette(ui).accent } else { palette(ui).weak };
            ui.painter_at(room).rect_stroke(rect, 0, (1.5, colour), StrokeKind::Inside);
        }
        // egui drops the focus at a click on any other widget, and each cell is one.
        if self.has_keys && ui.memory(|memory| memory.focused().is_none()) {
            ui.memory_mut(|memory| memory.request_focus(focus_id()));
        }
        let all = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(focus_id(), all));
    }
}

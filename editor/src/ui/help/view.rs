//! One page, scrolled to somewhere. Only the blocks in view are laid out, and the others' heights are estimates. So the
//! position is kept as a block and not as an offset, which would shift whenever an estimate is corrected.

use std::ops::Range;

use egui::{
    CursorIcon, Galley, Id, Image, Label, Rect, ScrollArea, Sense, StrokeKind, Ui, UiBuilder, Vec2,
    WidgetInfo, WidgetType, vec2,
};

use super::layout::{Laid, Placed, estimated_height, lay_out};
use super::pictures::Pictures;
use crate::manual::{Block, Link, Page, Spot};
use crate::ui::theme::{GAP, RADIUS, ROW, TIGHT, icons, palette};
use crate::ui::widgets::{Named, icon_button};

/// Lines longer than this are hard to follow.
const WIDEST: f32 = 860.0;
/// How much is shown above a row or a paragraph that was asked for.
const CONTEXT: f32 = 90.0;

pub struct View {
    page: &'static Page,
    /// The first block in view, and how far into it the view starts.
    top: (usize, f32),
    /// The block that was asked for, and whether it is in view.
    marked: Option<(usize, bool)>,
    width: f32,
    /// For each block, at that width, with whether it was measured.
    heights: Vec<(f32, bool)>,
}

impl View {
    pub fn at(Spot { page, block }: Spot) -> Self {
        let is_heading = matches!(page.blocks().get(block), Some(Block::Heading { .. }));
        Self {
            page,
            top: (block, if is_heading { 0.0 } else { -CONTEXT }),
            marked: (block > 0).then_some((block, true)),
            width: 0.0,
            heights: Vec::new(),
        }
    }

    pub fn page(&self) -> &'static Page {
        self.page
    }

    /// What is being read.
    pub fn spot(&self) -> Spot {
        let block = match self.marked {
            Some((block, true)) => block,
            _ => self.top.0,
        };
        Spot { page: self.page, block }
    }

    /// Gives the link that was clicked.
    pub fn show(&mut self, ui: &mut Ui, pictures: &mut Pictures) -> Option<Link> {
        let width = (ui.available_width() - GAP).clamp(ROW, WIDEST).floor();
        if width != self.width {
            self.width = width;
            self.heights =
                self.page.blocks().iter().map(|block| (estimated_height(block, width), false)).collect();
        }
        self.measure_above(ui, pictures);
        let above: f32 = self.heights.iter().take(self.top.0).map(|(height, _)| height).sum();
        let area = ScrollArea::vertical().id_salt("page").auto_shrink(false);
        let area = area.vertical_scroll_offset((above + self.top.1).max(0.0));
        let output = area.show_viewport(ui, |ui, viewport| self.blocks(ui, viewport, pictures));
        self.top = (0, output.state.offset.y);
        while self.top.0 + 1 < self.heights.len() && self.top.1 >= self.heights[self.top.0].0 {
            self.top = (self.top.0 + 1, self.top.1 - self.heights[self.top.0].0);
        }
        output.inner.map(|written| Link::on(self.page, written))
    }

    /// What the next scroll may bring into view.
    fn measure_above(&mut self, ui: &Ui, pictures: &mut Pictures) {
        let mut room = ui.available_height();
        for (index, height) in self.heights.iter_mut().enumerate().take(self.top.0).rev() {
            if room <= 0.0 {
                break;
            }
            if !height.1 {
                *height = (lay_out(ui, self.page, index, self.width, pictures).height, true);
            }
            room -= height.0;
        }
    }

    fn blocks(&mut self, ui: &mut Ui, viewport: Rect, pictures: &mut Pictures) -> Option<&'static str> {
        let origin = ui.max_rect().min;
        let mut clicked = None;
        let mut y = 0.0;
        for index in 0..self.heights.len() {
            let is_in_view = y < viewport.bottom() && y + self.heights[index].0 > viewport.top();
            let mut is_marked = false;
            if let Some((block, is_seen)) = &mut self.marked
                && *block == index
            {
                *is_seen = is_in_view;
                is_marked = true;
            }
            if is_in_view {
                let laid = lay_out(ui, self.page, index, self.width, pictures);
                self.heights[index] = (laid.height, true);
                let corner = origin.to_vec2() + vec2(0.0, y);
                self.backdrop(ui, &laid, corner, is_marked);
                clicked = clicked.or(self.draw(ui, index, laid, corner, pictures));
            }
            y += self.heights[index].0;
        }
        ui.expand_to_include_y(origin.y + y + ROW);
        clicked
    }

    fn backdrop(&self, ui: &Ui, laid: &Laid, corner: Vec2, is_marked: bool) {
        let (palette, painter) = (palette(ui), ui.painter());
        let across = corner.x..=corner.x + self.width;
        if let Some(backing) = laid.backing {
            painter.rect_filled(backing.translate(corner), RADIUS, palette.card);
        }
        if is_marked && let Some(words) = laid.texts.iter().map(Placed::rect).reduce(Rect::union) {
            let rect = Rect::from_x_y_ranges(across.clone(), words.translate(corner).y_range());
            painter.rect_filled(rect.expand2(vec2(2.0, TIGHT - 1.0)), RADIUS, palette.tint(palette.accent));
        }
        if let Some(y) = laid.rule {
            painter.hline(across, corner.y + y, (1.0, palette.line));
        }
    }

    fn draw(
        &self,
        ui: &mut Ui,
        index: usize,
        laid: Laid,
        corner: Vec2,
        pictures: &mut Pictures,
    ) -> Option<&'static str> {
        let block = &self.page.blocks()[index];
        // Widgets keep their ids as others scroll in and out, so that a selection of text stays.
        let id = Id::new(("manual", &self.page.path, index));
        let mut part =
            |id: Id, rect: Rect| ui.new_child(UiBuilder::new().id(id).max_rect(rect.translate(corner)));
        let mut clicked = None;
        for (number, placed) in laid.texts.iter().enumerate() {
            let mut ui = part(id.with(number), placed.rect());
            let words = ui.add(Label::new(placed.galley.clone()).selectable(true)).rect;
            for (characters, written) in &placed.links {
                if self.link(&ui, &placed.galley, words, characters, written) {
                    clicked = Some(*written);
                }
            }
        }
        if let Some((rect, texture)) = laid.picture {
            let mut ui = part(id.with("picture"), rect);
            let image = Image::new((texture.id(), rect.size())).corner_radius(RADIUS).sense(Sense::click());
            let image = ui.add(image).named(format!("Enlarge: {}", block.plain()));
            ui.painter().rect_stroke(image.rect, RADIUS, (1.0, palette(&ui).line), StrokeKind::Inside);
            if image.on_hover_cursor(CursorIcon::ZoomIn).clicked() {
                pictures.enlarged = Some(texture);
            }
        }
        if let (Block::Code { code, .. }, Some(backing)) = (block, laid.backing) {
            let button = Rect::from_min_size(backing.right_top() + vec2(-ROW - 2.0, 2.0), Vec2::splat(ROW));
            let mut ui = part(id.with("copy"), button);
            if ui.rect_contains_pointer(backing.translate(corner))
                && icon_button(&mut ui, icons::COPY, "Copy the code").clicked()
            {
                ui.ctx().copy_text(code.clone());
            }
        }
        clicked
    }

    /// Makes some characters of a text a link, on each line that has them. Gives whether it was clicked.
    fn link(&self, ui: &Ui, galley: &Galley, words: Rect, characters: &Range<usize>, written: &str) -> bool {
        let name: String = galley.text().chars().take(characters.end).skip(characters.start).collect();
        let mut is_clicked = false;
        let mut start = 0;
        for row in &galley.rows {
            let own = row.glyphs.iter().take(characters.end.saturating_sub(start));
            let mut own = own.skip(characters.start.saturating_sub(start));
            start += row.glyphs.len() + usize::from(row.ends_with_newline);
            let Some(first) = own.next() else { continue };
            let across = row.pos.x + first.pos.x..=row.pos.x + own.last().unwrap_or(first).max_x();
            let rect = Rect::from_x_y_ranges(across, row.rect().y_range()).translate(words.min.to_vec2());
            let link = ui.interact(rect, ui.id().with((characters.start, start)), Sense::click());
            link.widget_info(|| WidgetInfo::labeled(WidgetType::Link, true, &name));
            is_clicked |= link.clicked();
            if !link.hovered() && !link.has_focus() {
                continue;
            }
            ui.painter().hline(rect.x_range(), rect.bottom() - 2.0, (1.0, palette(ui).accent));
            let link = link.on_hover_cursor(CursorIcon::PointingHand);
            match Link::on(self.page, written) {
                Link::Manual(_) => {}
                Link::Web(address) => _ = link.on_hover_text(address),
                Link::Source(path) => _ = link.on_hover_text(format!("In Gasworks's source code: {path}")),
            }
        }
        is_clicked
    }
}

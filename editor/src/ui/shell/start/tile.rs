//! The start page's large buttons.

use egui::text::LayoutJob;
use egui::{
    Align2, Color32, CursorIcon, FontId, Rect, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};

use super::sketch::sketch;
use crate::starter::Sample;
use crate::ui::Command;
use crate::ui::theme::{GAP, RADIUS, bold_font, icon_font, palette};
use crate::ui::widgets::painted_line;

const PADDING: f32 = 10.0;
const BADGE: f32 = 32.0;
const TITLE_HEIGHT: f32 = 18.0;
const SKETCH_HEIGHT: f32 = 104.0;
const MIN_WIDTH: f32 = 200.0;

pub struct Tile {
    pub icon: (&'static str, Color32),
    pub title: &'static str,
    pub about: String,
    /// For screen readers.
    pub name: String,
    /// Whose fight is drawn above the words.
    pub sketch: Option<Sample>,
    pub command: Command,
}

/// A grid of at most so many columns, whose tiles are all as high as the highest.
pub fn tiles(ui: &mut Ui, columns: usize, tiles: Vec<Tile>, commands: &mut Vec<Command>) {
    let palette = palette(ui);
    let room = ui.available_width();
    let columns = columns.min((room / MIN_WIDTH) as usize).max(1);
    let width = ((room + GAP) / columns as f32 - GAP).floor();
    let about = |tile: &Tile| {
        let words = width - BADGE - 3.0 * PADDING;
        ui.painter().layout_job(LayoutJob::simple(
            tile.about.clone(),
            FontId::proportional(12.0),
            palette.weak,
            words,
        ))
    };
    let abouts: Vec<_> = tiles.iter().map(about).collect();
    let words_height = TITLE_HEIGHT + abouts.iter().map(|galley| galley.size().y).fold(0.0, f32::max);
    let sketch_height = if tiles.iter().any(|tile| tile.sketch.is_some()) { SKETCH_HEIGHT } else { 0.0 };
    let size = vec2(width, sketch_height + words_height.ceil() + 2.0 * PADDING);
    let rows = tiles.len().div_ceil(columns);
    let (_, grid) = ui.allocate_space(vec2(room, rows as f32 * (size.y + GAP) - GAP));

    for (index, (tile, about)) in tiles.into_iter().zip(abouts).enumerate() {
        let place = vec2((index % columns) as f32, (index / columns) as f32);
        let rect = Rect::from_min_size(grid.min + place * (size + Vec2::splat(GAP)), size);
        let response = ui.interact(rect, ui.id().with(&tile.name), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &tile.name));
        let is_lit = response.hovered() || response.has_focus();
        let painter = ui.painter();
        painter.rect_filled(rect, RADIUS + 3, palette.card);
        if let Some(sample) = tile.sketch {
            sketch(ui, rect.with_max_y(rect.top() + sketch_height).shrink(1.0), sample);
        }
        let outline = if is_lit { palette.accent } else { palette.line };
        painter.rect_stroke(rect, RADIUS + 3, (1.0, outline), StrokeKind::Inside);

        let (glyph, colour) = tile.icon;
        let badge =
            Rect::from_min_size(rect.min + vec2(PADDING, sketch_height + PADDING), Vec2::splat(BADGE));
        painter.rect_filled(badge, RADIUS + 1, palette.tint(colour));
        painter.text(badge.center(), Align2::CENTER_CENTER, glyph, icon_font(17.0), colour);
        let corner = badge.right_top() + vec2(PADDING, 0.0);
        let middle = corner + vec2(0.0, TITLE_HEIGHT / 2.0 - 1.0);
        painted_line(painter, middle, rect.right() - PADDING, tile.title, bold_font(13.5), palette.text);
        painter.galley(corner + vec2(0.0, TITLE_HEIGHT), about, palette.weak);
        if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
            commands.push(tile.command);
        }
    }
}

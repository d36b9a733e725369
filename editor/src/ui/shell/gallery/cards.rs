//! The recipes that match, by group, each with a thumbnail of its timeline.

use std::collections::HashMap;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Response, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::analysis::timeline::Timeline;
use crate::analysis::trial::Trial;
use crate::document::recipes::Recipe;
use crate::ui::preview::thumbnail;
use crate::ui::theme::{GAP, RADIUS, TIGHT, bold, bold_font, palette, small_font};
use crate::ui::widgets::painted_line;

const HEIGHT: f32 = 62.0;
const THUMBNAIL_WIDTH: f32 = 104.0;

#[derive(Default)]
pub(super) struct Cards {
    /// By the recipe's folder.
    timelines: HashMap<&'static str, Timeline>,
}

impl Cards {
    pub fn show(&mut self, ui: &mut Ui, recipes: &[&'static Recipe], selected: &mut usize, reveals: bool) {
        let mut unplayed = None;
        ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = TIGHT;
            for (place, recipe) in recipes.iter().copied().enumerate() {
                if place == 0 || recipes[place - 1].group != recipe.group {
                    ui.add_space(TIGHT);
                    ui.label(bold(recipe.group).color(palette(ui).weak));
                }
                let timeline = self.timelines.get(recipe.folder.as_str());
                let card = card(ui, recipe, timeline, place == *selected);
                if timeline.is_none() && ui.is_rect_visible(card.rect) {
                    unplayed.get_or_insert(recipe);
                }
                if reveals && place == *selected {
                    ui.scroll_to_rect(card.rect.expand2(vec2(0.0, HEIGHT / 2.0)), None);
                }
                if card.clicked() {
                    *selected = place;
                }
            }
        });
        // One in view is played each frame, so that the gallery opens and scrolls at once.
        if let Some(recipe) = unplayed {
            let timeline = Trial::alone(recipe).map(|trial| trial.timeline).unwrap_or_default();
            self.timelines.insert(&recipe.folder, timeline);
            ui.ctx().request_repaint();
        }
    }
}

fn card(ui: &mut Ui, recipe: &Recipe, timeline: Option<&Timeline>, is_selected: bool) -> Response {
    // The arrows choose among the cards, so Tab passes them by.
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width() - GAP, HEIGHT), Sense::CLICK);
    response.widget_info(|| {
        WidgetInfo::selected(WidgetType::Button, true, is_selected, format!("Recipe {}", recipe.title))
    });
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let (palette, painter) = (palette(ui), ui.painter());
    let (fill, edge) = match (is_selected, response.hovered()) {
        (true, _) => (palette.tint(palette.accent), palette.accent),
        (false, true) => (palette.hover, palette.line),
        (false, false) => (palette.card, palette.line),
    };
    painter.rect(rect, RADIUS, fill, (1.0, edge), egui::StrokeKind::Inside);
    let inside = rect.shrink2(vec2(GAP, 6.0));
    let (words, picture) = inside.split_left_right_at_x(inside.right() - THUMBNAIL_WIDTH);
    let title = words.left_top() + vec2(0.0, 8.0);
    painted_line(painter, title, words.right() - GAP, &recipe.title, bold_font(13.0), palette.text);
    let mut text = LayoutJob::simple_singleline(recipe.text.clone(), small_font(), palette.weak);
    text.wrap = TextWrapping { max_width: words.width() - GAP, max_rows: 2, ..TextWrapping::default() };
    painter.galley(words.left_top() + vec2(0.0, 20.0), painter.layout_job(text), palette.weak);
    painter.rect_filled(picture, RADIUS - 2, palette.pane);
    if let Some(timeline) = timeline {
        thumbnail(ui, picture.shrink(TIGHT), timeline);
    }
    response
}

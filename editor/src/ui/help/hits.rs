//! The manual's search box, and what it finds.

use egui::text::{LayoutJob, TextFormat};
use egui::{Key, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};

use super::layout::keys_spelt;
use crate::manual::{Block, Spot, search};
use crate::ui::theme::{GAP, RADIUS, TIGHT, bold_font, icons, palette};
use crate::ui::widgets::{ListKeys, empty_state, filter_box, painted_line};

/// How many words of an excerpt come before the one that was found.
const LEAD: usize = 5;
const EXCERPT_WORDS: usize = 40;
const TRAIL_HEIGHT: f32 = 18.0;

#[derive(Default)]
pub struct Hits {
    query: String,
    /// Each with its trail and its excerpt.
    found: Vec<(Spot, String, String)>,
    highlighted: usize,
    /// Whether the highlighted hit has yet to be scrolled into view.
    has_moved: bool,
    wants_focus: bool,
    has_focus: bool,
}

impl Hits {
    pub fn is_searching(&self) -> bool {
        !self.query.trim().is_empty()
    }

    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    pub fn replace_query(&mut self, query: String) -> String {
        let old = std::mem::replace(&mut self.query, query);
        self.search();
        old
    }

    fn search(&mut self) {
        let spots = if self.is_searching() { search(&self.query) } else { Vec::new() };
        self.found = spots.into_iter().map(|spot| (spot, spot.trail(), excerpt(spot, &self.query))).collect();
        self.highlighted = 0;
        self.has_moved = true;
    }

    /// Gives the hit that Enter chose.
    pub fn search_box(&mut self, ui: &mut Ui) -> Option<Spot> {
        let keys = if self.has_focus { ListKeys::take(ui) } else { ListKeys::default() };
        let field = filter_box(ui, &mut self.query, "Search the manual", ui.available_width());
        if self.has_focus && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.replace_query(String::new());
        } else if field.changed() {
            self.search();
        }
        if std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        self.highlighted = keys.moved(self.highlighted, self.found.len());
        self.has_moved |= keys.has_arrow();
        let chosen = self.found.get(self.highlighted).filter(|_| keys.enter).map(|(spot, ..)| *spot);
        if chosen.is_some() {
            // The keys are the editor's again.
            field.surrender_focus();
        }
        self.has_focus = field.has_focus();
        chosen
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Spot> {
        if self.found.is_empty() {
            empty_state(
                ui,
                icons::MAGNIFYING_GLASS,
                "No page has all of these words",
                "Try fewer, or others.",
            );
            return None;
        }
        let mut chosen = None;
        ScrollArea::vertical().id_salt("hits").auto_shrink(false).show(ui, |ui| {
            for (index, (spot, trail, excerpt)) in self.found.iter().enumerate() {
                let is_highlighted = index == self.highlighted;
                let row = hit(ui, trail, &keys_spelt(ui, excerpt), &self.query, is_highlighted);
                if is_highlighted && std::mem::take(&mut self.has_moved) {
                    row.scroll_to_me(None);
                }
                if row.clicked() {
                    chosen = Some(*spot);
                }
            }
        });
        chosen
    }
}

fn is_wanted(word: &str, query: &str) -> bool {
    let word = word.to_lowercase();
    query.to_lowercase().split_whitespace().any(|wanted| word.contains(wanted))
}

/// The block's words from just before the first that was asked for. A heading has those of the block below it.
fn excerpt(spot: Spot, query: &str) -> String {
    let is_prose =
        |block: &&Block| !matches!(block, Block::Heading { .. } | Block::Row { is_head: true, .. });
    let text = spot.page.blocks()[spot.block..].iter().find(is_prose).map(Block::plain).unwrap_or_default();
    let words: Vec<&str> = text.split_whitespace().collect();
    let first = words.iter().position(|word| is_wanted(word, query)).unwrap_or(0);
    let start = if first > 2 * LEAD { first - LEAD } else { 0 };
    let shown = words[start..].iter().take(EXCERPT_WORDS).copied().collect::<Vec<_>>().join(" ");
    if start > 0 { format!("… {shown}") } else { shown }
}

fn hit(ui: &mut Ui, trail: &str, excerpt: &str, query: &str, is_highlighted: bool) -> egui::Response {
    let palette = palette(ui);
    let width = ui.available_width() - TIGHT;
    let mut job = LayoutJob::default();
    for word in excerpt.split_inclusive(' ') {
        let format = match is_wanted(word, query) {
            true => TextFormat::simple(bold_font(12.0), palette.text),
            false => TextFormat::simple(egui::FontId::proportional(12.0), palette.weak),
        };
        job.append(word, 0.0, format);
    }
    job.wrap.max_width = width - 2.0 * GAP;
    job.wrap.max_rows = 2;
    let galley = ui.painter().layout_job(job);
    let height = TRAIL_HEIGHT + galley.size().y + 2.0 * TIGHT + 2.0;
    let (rect, row) = ui.allocate_exact_size(vec2(width, height), Sense::click());
    row.widget_info(|| WidgetInfo::labeled(WidgetType::Link, true, format!("Read {trail}")));
    if is_highlighted || row.hovered() {
        ui.painter().rect_filled(rect, RADIUS, if is_highlighted { palette.control } else { palette.card });
    }
    let corner = rect.min + vec2(GAP, TIGHT);
    let middle = corner + vec2(0.0, TRAIL_HEIGHT / 2.0);
    painted_line(ui.painter(), middle, rect.right() - GAP, trail, bold_font(13.0), palette.accent);
    ui.painter().galley(corner + vec2(0.0, TRAIL_HEIGHT), galley, palette.weak);
    row
}

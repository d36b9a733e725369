//! Lays one block of a page out for a width. Positions are from the block's top left corner.

use std::ops::Range;
use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Color32, FontId, Galley, Pos2, Rect, TextureHandle, Ui, pos2, vec2};

use super::pictures::Pictures;
use crate::manual::{Block, Column, Page, Style, Text};
use crate::ui::keys;
use crate::ui::theme::{GAP, TIGHT, WIDE, bold_font, palette};

const TEXT_SIZE: f32 = 13.5;
const CELL_SIZE: f32 = 12.5;
const LINE_SPACING: f32 = 1.45;
const INDENT: f32 = 22.0;
/// About how wide a letter is. Those of code are the widest.
const LETTER: f32 = 7.3;
const CELL_PADDING: f32 = 6.0;
/// A column of sentences is hard to read in less than this.
const MIN_PROSE_WIDTH: f32 = 125.0;

pub struct Placed {
    pub at: Pos2,
    pub galley: Arc<Galley>,
    /// Which characters lead where.
    pub links: Vec<(Range<usize>, &'static str)>,
}

#[derive(Default)]
pub struct Laid {
    pub height: f32,
    pub texts: Vec<Placed>,
    /// What lies behind code, or a table's headings.
    pub backing: Option<Rect>,
    /// The height of the line under a table's row.
    pub rule: Option<f32>,
    pub picture: Option<(Rect, TextureHandle)>,
}

/// For a block that has not been laid out.
pub fn estimated_height(block: &Block, width: f32) -> f32 {
    let lines = |text: &Text| {
        let letters: usize = text.spans.iter().map(|span| span.text.len()).sum();
        (letters as f32 * LETTER / width).ceil()
    };
    let lines = match block {
        Block::Heading { .. } => 2.0,
        Block::Paragraph { text, .. } => lines(text),
        Block::Code { code, .. } => code.lines().count() as f32,
        Block::Picture { .. } => 10.0,
        Block::Row { cells, .. } => cells.iter().map(lines).sum(),
    };
    lines * TEXT_SIZE * LINE_SPACING + GAP
}

/// A text that names a Mac's keys itself is left as it is.
pub fn keys_spelt(ui: &Ui, text: &str) -> String {
    if text.contains("Cmd") { text.to_owned() } else { keys::spelt(ui, text) }
}

#[derive(Clone, Copy)]
struct Look {
    size: f32,
    is_bold: bool,
    colour: Color32,
}

impl Look {
    fn format(self, ui: &Ui, style: Style, is_link: bool) -> TextFormat {
        let palette = palette(ui);
        let font_id = if style.is_code {
            FontId::monospace(self.size - 1.0)
        } else if style.is_bold || self.is_bold {
            bold_font(self.size)
        } else {
            FontId::proportional(self.size)
        };
        let color = match style {
            _ if is_link => palette.accent,
            Style { is_code: true, is_bold: true, .. } => palette.effect,
            Style { is_code: true, .. } => palette.curve,
            _ => self.colour,
        };
        TextFormat {
            font_id,
            color,
            italics: style.is_italic,
            line_height: Some((self.size * LINE_SPACING).round()),
            valign: Align::Center,
            ..TextFormat::default()
        }
    }

    /// `lead` is a word that goes before the text, in a weaker colour.
    fn place(self, ui: &Ui, lead: &str, text: &'static Text, at: Pos2, width: f32) -> Placed {
        let mut job = LayoutJob::default();
        job.wrap.max_width = width;
        if !lead.is_empty() {
            job.append(
                lead,
                0.0,
                Self { colour: palette(ui).weak, ..self }.format(ui, Style::default(), false),
            );
        }
        let names_mac_keys = text.spans.iter().any(|span| span.text.contains("Cmd"));
        let mut links = Vec::new();
        let mut start = lead.chars().count();
        for span in &text.spans {
            let is_kept = span.style.is_code || names_mac_keys;
            let words = if is_kept { span.text.clone() } else { keys::spelt(ui, &span.text) };
            let end = start + words.chars().count();
            job.append(&words, 0.0, self.format(ui, span.style, span.link.is_some()));
            if let Some(link) = &span.link {
                links.push((start..end, link.as_str()));
            }
            start = end;
        }
        Placed { at, galley: ui.painter().layout_job(job), links }
    }

    fn place_plain(self, ui: &Ui, words: &str, at: Pos2, width: f32) -> Placed {
        let mut job = LayoutJob::single_section(words.to_owned(), self.format(ui, Style::default(), false));
        job.wrap.max_width = width;
        Placed { at, galley: ui.painter().layout_job(job), links: Vec::new() }
    }
}

impl Placed {
    pub fn rect(&self) -> Rect {
        Rect::from_min_size(self.at, self.galley.size())
    }
}

pub fn lay_out(ui: &Ui, page: &'static Page, index: usize, width: f32, pictures: &mut Pictures) -> Laid {
    let palette = palette(ui);
    let body = Look { size: TEXT_SIZE, is_bold: false, colour: palette.text };
    let mut laid = Laid::default();
    let below = match &page.blocks()[index] {
        Block::Heading { level, text, .. } => {
            let size = [22.0, 17.0, 14.5][(*level).min(3) - 1];
            let at = pos2(0.0, if *level == 1 { GAP } else { WIDE });
            laid.texts.push(Look { size, is_bold: true, ..body }.place(ui, "", text, at, width));
            TIGHT
        }
        Block::Paragraph { depth, marker, text } => {
            let left = INDENT * *depth as f32;
            if let Some(marker) = marker {
                let weak = Look { colour: palette.weak, ..body };
                laid.texts.push(weak.place_plain(ui, marker, pos2(left - INDENT + 2.0, 0.0), f32::INFINITY));
            }
            laid.texts.push(body.place(ui, "", text, pos2(left, 0.0), width - left));
            GAP
        }
        Block::Code { depth, code } => {
            let left = INDENT * *depth as f32;
            let galley = ui.painter().layout(
                code.clone(),
                FontId::monospace(12.0),
                palette.text,
                width - left - 2.0 * GAP,
            );
            let bottom = galley.size().y + 2.0 * GAP;
            laid.backing = Some(Rect::from_min_max(pos2(left, 0.0), pos2(width, bottom)));
            laid.texts.push(Placed { at: pos2(left + GAP, GAP), galley, links: Vec::new() });
            WIDE + TIGHT
        }
        Block::Picture { name, caption } => {
            let mut top = 0.0;
            if let Some(texture) = pictures.get(ui.ctx(), page, name) {
                let size = texture.size_vec2() * (width / texture.size_vec2().x).min(1.0);
                top = size.y + TIGHT;
                laid.picture = Some((Rect::from_min_size(Pos2::ZERO, size), texture));
            }
            let small = Look { size: 11.5, colour: palette.weak, ..body };
            laid.texts.push(small.place_plain(ui, caption, pos2(0.0, top), width));
            GAP + TIGHT
        }
        Block::Row { table, is_head, cells } => {
            let columns = page.columns(*table);
            laid = match column_widths(columns, width) {
                Some(widths) => row(ui, cells, *is_head, &widths),
                None if *is_head => Laid { height: 1.0, rule: Some(0.0), ..Laid::default() },
                None => stacked_row(ui, cells, columns, width),
            };
            if !matches!(page.blocks().get(index + 1), Some(Block::Row { is_head: false, .. })) {
                laid.height += GAP + TIGHT;
            }
            return laid;
        }
    };
    laid.height = bottom_of(&laid.texts) + below;
    laid
}

fn bottom_of(texts: &[Placed]) -> f32 {
    texts.iter().map(|placed| placed.rect().bottom()).fold(0.0, f32::max).ceil()
}

/// `None` if the columns do not fit side by side.
fn column_widths(columns: &[Column], width: f32) -> Option<Vec<f32>> {
    let span = |letters: usize| letters as f32 * LETTER + 2.0 * CELL_PADDING;
    let least =
        |column: &Column| span(column.longest_word).max(MIN_PROSE_WIDTH).min(span(column.longest_cell));
    let spare = width - columns.iter().map(least).sum::<f32>();
    if spare < 0.0 {
        return None;
    }
    // The root keeps a column with one very long cell from taking all.
    let hunger = |column: &Column| (span(column.longest_cell) - least(column) + 1.0).sqrt();
    let total: f32 = columns.iter().map(hunger).sum();
    Some(columns.iter().map(|column| (least(column) + spare * hunger(column) / total).floor()).collect())
}

fn row(ui: &Ui, cells: &'static [Text], is_head: bool, widths: &[f32]) -> Laid {
    let palette = palette(ui);
    let look =
        Look { size: CELL_SIZE, is_bold: is_head, colour: if is_head { palette.weak } else { palette.text } };
    let mut texts = Vec::new();
    let mut left = 0.0;
    for (cell, width) in cells.iter().zip(widths) {
        if !cell.spans.is_empty() {
            texts.push(look.place(
                ui,
                "",
                cell,
                pos2(left + CELL_PADDING, TIGHT),
                width - 2.0 * CELL_PADDING,
            ));
        }
        left += width;
    }
    let height = bottom_of(&texts) + TIGHT;
    let backing = is_head.then(|| Rect::from_min_size(Pos2::ZERO, vec2(left, height)));
    Laid { height, texts, backing, rule: (!is_head).then_some(height), picture: None }
}

/// Each cell on lines of its own. All but the first and the wordiest say which column they are.
fn stacked_row(ui: &Ui, cells: &'static [Text], columns: &[Column], width: f32) -> Laid {
    let wordiest = (1..columns.len()).max_by_key(|index| columns[*index].longest_cell);
    let mut texts = Vec::new();
    let mut top = TIGHT;
    for (index, (cell, column)) in cells.iter().zip(columns).enumerate() {
        if cell.spans.is_empty() {
            continue;
        }
        let is_plain = index == 0 || Some(index) == wordiest || column.heading.is_empty();
        let lead = if is_plain { String::new() } else { format!("{}: ", column.heading) };
        let left = CELL_PADDING + if index == 0 { 0.0 } else { GAP + TIGHT };
        let look = Look { size: CELL_SIZE, is_bold: index == 0, colour: palette(ui).text };
        texts.push(look.place(ui, &lead, cell, pos2(left, top), width - left - CELL_PADDING));
        top = bottom_of(&texts);
    }
    Laid { height: top + TIGHT, texts, rule: Some(top + TIGHT), ..Laid::default() }
}

//! A text box that grows over its neighbours while it is typed in, so that all of its text shows and nothing else moves.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Area, Id, Layout, Order, Rect, Response, Sense, TextEdit, TextStyle, Ui, UiBuilder, pos2, vec2};

use super::text_box;
use crate::ui::theme::{RADIUS, ROW, TIGHT, WIDE, palette};

type Colouring<'a> = &'a dyn Fn(&Ui, &str) -> LayoutJob;

/// Longer lines wrap.
const WIDEST: f32 = 720.0;
/// With less room than this to its right, the box also grows to the left.
const NARROWEST: f32 = 240.0;
/// Between the text and both sides of the box.
const MARGINS: f32 = 12.0;

pub struct GrowingBox<'a> {
    id: Id,
    /// The room that it takes in the layout.
    width: f32,
    hint: &'static str,
    keeps_tab: bool,
    ends_on_enter: bool,
    colours: Option<Colouring<'a>>,
}

impl<'a> GrowingBox<'a> {
    pub fn new(id: Id, width: f32) -> Self {
        Self { id, width, hint: "", keeps_tab: false, ends_on_enter: true, colours: None }
    }

    pub fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    /// Whether Tab is the caller's, and does not move the focus.
    pub fn keeping_tab(self, keeps_tab: bool) -> Self {
        Self { keeps_tab, ..self }
    }

    /// Enter is the caller's, and does not end the typing.
    pub fn keeping_enter(self) -> Self {
        Self { ends_on_enter: false, ..self }
    }

    /// Shows the text as code, laid out by `colours`.
    pub fn coloured(self, colours: &'a dyn Fn(&Ui, &str) -> LayoutJob) -> Self {
        Self { colours: Some(colours), ..self }
    }

    pub fn show(&self, ui: &mut Ui, text: &mut String) -> Response {
        let layout = Layout::centered_and_justified(ui.layout().main_dir());
        let inside = |ui: &mut Ui| {
            let slot = ui.max_rect();
            let is_cut = self.size(ui, text, f32::INFINITY).x + MARGINS > slot.width();
            if self.grows(ui, slot, is_cut) {
                ui.expand_to_include_rect(slot);
                return self.show_grown(ui, slot, text);
            }
            let response = self.field(ui, text, slot.width(), f32::INFINITY);
            if is_cut && !response.has_focus() { response.on_hover_text(text.as_str()) } else { response }
        };
        ui.allocate_ui_with_layout(vec2(self.width, ROW), layout, inside).inner
    }

    fn grows(&self, ui: &Ui, slot: Rect, is_cut: bool) -> bool {
        let flag = self.id.with("has grown");
        let had_grown = ui.data_mut(|data| data.remove_temp::<bool>(flag)).is_some();
        // Text that moved under a held button would be selected as if by a drag.
        let is_held = ui.input(|input| input.pointer.primary_down());
        let has_focus = ui.memory(|memory| memory.has_focus(self.id));
        let grows = has_focus && is_cut && (had_grown || !is_held) && ui.clip_rect().intersects(slot);
        if grows {
            ui.data_mut(|data| data.insert_temp(flag, true));
        }
        grows
    }

    fn show_grown(&self, ui: &mut Ui, slot: Rect, text: &mut String) -> Response {
        let room = ui.clip_rect().intersect(ui.ctx().content_rect());
        let right = (room.right() - TIGHT).max(slot.right().min(room.right()));
        let leftmost = slot.left().min(right - NARROWEST).max(room.left());
        let widest = (right - leftmost).min(WIDEST.max(slot.width())).max(ROW + MARGINS);
        let size = self.size(ui, text, widest - MARGINS);
        // With room for the next letter.
        let width = (size.x + MARGINS + WIDE).max(slot.width()).min(widest);
        let corner = pos2(slot.left().min(right - width).max(leftmost), slot.top());
        let rect = Rect::from_min_size(corner, vec2(width, (size.y + 2.0 * TIGHT).max(ROW)));

        // The box is not drawn in the area itself, whose first frame is unseen and would drop the focus.
        let area = Area::new(self.id.with("grown")).order(Order::Foreground).sense(Sense::hover());
        let layer = area.layer();
        area.fixed_pos(rect.min).constrain(false).show(ui.ctx(), |ui| ui.allocate_space(rect.size()));
        let above = UiBuilder::new().layer_id(layer).max_rect(rect).layout(Layout::default());
        let mut above = ui.new_child(above);
        above.set_clip_rect(ui.ctx().content_rect());
        above.painter().add(ui.visuals().popup_shadow.as_shape(rect, RADIUS));
        self.field(&mut above, text, width, widest - MARGINS)
    }

    fn field(&self, ui: &mut Ui, text: &mut String, width: f32, wrap: f32) -> Response {
        // At rest, text that does not fit ends in an ellipsis, so that half a number cannot pass for a whole one.
        let is_at_rest = !ui.memory(|memory| memory.has_focus(self.id));
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _: f32| {
            let mut job = self.job(ui, text.as_str(), wrap);
            if is_at_rest {
                job.wrap = TextWrapping::truncate_at_width(width - MARGINS + TIGHT);
            }
            ui.painter().layout_job(job)
        };
        let mut field: TextEdit<'_> = text_box(text).id(self.id).hint_text(self.hint).font(self.style());
        if !self.ends_on_enter {
            field = field.return_key(None);
        }
        ui.add(field.desired_width(width).lock_focus(self.keeps_tab).layouter(&mut layouter))
    }

    fn style(&self) -> TextStyle {
        if self.colours.is_some() { TextStyle::Monospace } else { TextStyle::Body }
    }

    fn plain(&self, ui: &Ui, text: &str, wrap: f32) -> LayoutJob {
        let colour = ui.visuals().override_text_color.unwrap_or(palette(ui).text);
        LayoutJob::simple(text.to_owned(), self.style().resolve(ui.style()), colour, wrap)
    }

    fn job(&self, ui: &Ui, text: &str, wrap: f32) -> LayoutJob {
        let mut job = self.colours.map_or_else(|| self.plain(ui, text, wrap), |colours| colours(ui, text));
        job.wrap.max_width = wrap;
        job.keep_trailing_whitespace = true;
        job
    }

    fn size(&self, ui: &Ui, text: &str, wrap: f32) -> egui::Vec2 {
        ui.painter().layout_job(self.plain(ui, text, wrap)).size()
    }
}

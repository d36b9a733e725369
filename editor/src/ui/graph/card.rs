//! Draws one node.

use egui::text::LayoutJob;
use egui::{
    Align2, Color32, CornerRadius, Id, Pos2, Rect, Sense, StrokeKind, Ui, UiBuilder, Vec2, pos2, vec2,
};
use gasworks_schemas::assets::Node;
use gasworks_schemas::graph::{PinKind, fits};
use gasworks_schemas::help::help;

use super::action::Action;
use super::canvas::Scene;
use super::do_node::node_help;
use super::look::{of_group, paint_pin, pin_colour};
use super::picture::{
    Card, FOLD_HEIGHT, HEADER, INSET, LINE, NUMBER_WIDTH, PIN_ROW, Port, Socket, label_font,
};

use crate::describe::caster::reworded;
use crate::describe::words::capitalised;
use crate::ui::theme::{bold_font, icon_font, icons, palette, small_font};
use crate::ui::widgets::{number_box, painted_line};

const ROUNDING: u8 = 6;
/// The size of a title from far out.
const FAR_TITLE: f32 = 21.0;
/// On the screen.
const SMALLEST_TEXT: f32 = 5.5;

impl Scene<'_> {
    /// Only its colour, its title and its state.
    pub(super) fn far_card(&self, ui: &Ui, card: &Card) {
        let (palette, painter, scaling) = (self.palette, ui.painter(), self.to_screen.scaling);
        let (_, colour) = of_group(palette, card.group());
        painter.rect_filled(card.rect, 0, palette.card.lerp_to_gamma(colour, 0.36));
        let outline = if self.selection.nodes.contains(&card.name) {
            Some(palette.accent)
        } else if let Some((is_error, _)) = card.problems.first() {
            Some(palette.of_problem(*is_error).1)
        } else {
            self.state(card).map(|(.., colour)| colour)
        };
        if let Some(colour) = outline {
            painter.rect_stroke(card.rect, 0, (2.0 / scaling, colour), StrokeKind::Outside);
        }
        if self.breakpoints.contains(&card.name) {
            painter.circle_filled(card.rect.right_top(), 4.0 / scaling, palette.error);
        }
        if scaling * FAR_TITLE >= SMALLEST_TEXT {
            let width = card.rect.width() - INSET;
            let mut job = LayoutJob::simple(card.title.clone(), bold_font(FAR_TITLE), palette.text, width);
            job.wrap.max_rows = (card.rect.height() / (1.25 * FAR_TITLE)) as usize;
            let text = painter.layout_job(job);
            painter.galley(card.rect.center() - text.size() / 2.0, text, palette.text);
        }
    }

    pub(super) fn card(&mut self, ui: &mut Ui, card: &Card) {
        let id = self.id.with(&card.name);
        self.halo(ui, card);
        self.body(ui, card);
        super::do_node::offer_help(ui, card);
        let header = card.rect.with_max_y(card.rect.top() + HEADER);
        if self.is_pointed_at(card) {
            ui.interact(header, id.with("header"), Sense::hover()).on_hover_ui(|ui| header_help(ui, card));
        }
        // The preview can pause only where flow arrives, or where an ability starts.
        if card.name == gasworks_schemas::graph::ACTIVATED
            || card.inputs.iter().any(|input| input.pin.kind == PinKind::Flow)
        {
            self.breakpoint(ui, id, card, header);
        }
        for (socket, at) in card.shown() {
            self.pin(ui, id, card, socket, at);
        }
        let bottom = card.rect.bottom() - if card.problems.is_empty() { 0.0 } else { 2.0 * LINE };
        self.fold(ui, id, card, bottom);
        problems(ui, id, card, card.rect.with_min_y(bottom));
    }

    /// Only that card needs the widgets that give help.
    fn is_pointed_at(&self, card: &Card) -> bool {
        self.pointer.is_some_and(|at| card.rect.expand(PIN_ROW).contains(at))
    }

    /// What the debugger says of the node.
    fn state(&self, card: &Card) -> Option<(&'static str, &'static str, Color32)> {
        let (palette, lights) = (self.palette, self.highlights);
        if lights.paused_at.as_ref() == Some(&card.name) {
            Some((icons::PAUSE, "paused here", palette.warning))
        } else if lights.waiting.contains(&card.name) {
            Some((icons::HOURGLASS_MEDIUM, "waiting", palette.good))
        } else {
            lights.just_run.contains(&card.name).then_some((icons::CHECK, "ran", palette.effect))
        }
    }

    /// A shadow, or the node's state as a glow and a word.
    fn halo(&self, ui: &Ui, card: &Card) {
        let painter = ui.painter();
        let Some((glyph, word, colour)) = self.state(card) else {
            let color = Color32::from_black_alpha(if ui.visuals().dark_mode { 90 } else { 30 });
            painter.add(
                egui::Shadow { offset: [0, 2], blur: 8, spread: 0, color }.as_shape(card.rect, ROUNDING),
            );
            return;
        };
        let glow = egui::Shadow { offset: [0, 0], blur: 18, spread: 4, color: colour.gamma_multiply(0.7) };
        painter.add(glow.as_shape(card.rect, ROUNDING));
        painter.rect_stroke(card.rect, ROUNDING, (2.5, colour), StrokeKind::Outside);
        let at = card.rect.left_top() + vec2(4.0, -16.0);
        let after = painter.text(at, Align2::LEFT_CENTER, glyph, icon_font(13.0), colour).right_center();
        let rect = painter.text(after + vec2(4.0, 0.0), Align2::LEFT_CENTER, word, bold_font(12.0), colour);
        self.tell(ui, rect, self.id.with((&card.name, "state")), || format!("{}: {word}", card.name));
    }

    fn body(&self, ui: &Ui, card: &Card) {
        let (palette, painter, rect) = (palette(ui), ui.painter(), card.rect);
        let (glyph, colour) = of_group(palette, card.group());
        painter.rect_filled(rect, ROUNDING, palette.card);
        let top = CornerRadius { nw: ROUNDING, ne: ROUNDING, sw: 0, se: 0 };
        painter.rect_filled(
            rect.with_max_y(rect.top() + HEADER),
            top,
            palette.card.lerp_to_gamma(colour, 0.36),
        );
        let middle = rect.left_top() + vec2(7.0, HEADER / 2.0);
        painter.text(middle, Align2::LEFT_CENTER, glyph, icon_font(13.0), palette.text);
        painted_line(
            painter,
            middle + vec2(18.0, 0.0),
            rect.right() - 16.0,
            &card.title,
            bold_font(13.0),
            palette.text,
        );
        let below = rect.left_top() + vec2(INSET, HEADER + 2.0 + LINE / 2.0);
        painted_line(painter, below, rect.right() - 4.0, &card.gist, label_font(), palette.text);
        let outline =
            card.problems.first().map_or(palette.hover, |(is_error, _)| palette.of_problem(*is_error).1);
        painter.rect_stroke(rect, ROUNDING, (1.0, outline), StrokeKind::Inside);
        if self.selection.nodes.contains(&card.name) {
            let width = 2.0 / self.to_screen.scaling.min(1.0);
            painter.rect_stroke(rect, ROUNDING, (width, palette.accent), StrokeKind::Outside);
        }
    }

    fn breakpoint(&mut self, ui: &Ui, id: Id, card: &Card, header: Rect) {
        let (palette, at) = (palette(ui), header.right_center() - vec2(11.0, 0.0));
        let dot =
            ui.interact(Rect::from_center_size(at, Vec2::splat(12.0)), id.with("breakpoint"), Sense::CLICK);
        let is_set = self.breakpoints.contains(&card.name);
        dot.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Checkbox, true, is_set, ""));
        if is_set {
            ui.painter().circle(at, 5.5, palette.error, (1.5, palette.text));
        } else if self.is_pointed_at(card) {
            ui.painter().circle_stroke(
                at,
                4.5,
                (1.2, if dot.hovered() { palette.error } else { palette.weak }),
            );
        }
        let dot = self.announce(dot, || format!("Breakpoint on {}", card.name));
        if dot.on_hover_text("Pause the preview here (F9)").clicked() {
            self.actions.push(Action::ToggleBreakpoints(vec![card.name.clone()]));
        }
    }

    fn pin(&mut self, ui: &mut Ui, id: Id, card: &Card, socket: &Socket, at: Pos2) {
        let (palette, painter, kind) = (palette(ui), ui.painter().clone(), socket.pin.kind);
        let is_input = matches!(socket.port, Port::Input(_));
        let id = id.with((is_input, socket.port.end().pin));
        // While a wire is dragged, the pins that would refuse it fade.
        let would_refuse =
            self.dragged.filter(|(port, ..)| *port != socket.port).is_some_and(|(port, held, _)| {
                matches!(port, Port::Input(_)) == is_input
                    || !if is_input { fits(held, kind) } else { fits(kind, held) }
            });
        let fade =
            |colour: Color32| if would_refuse { palette.card.lerp_to_gamma(colour, 0.25) } else { colour };
        let area = Rect::from_center_size(at, Vec2::splat(PIN_ROW));
        let colour = fade(pin_colour(palette, kind));
        let size = if self.pointer.is_some_and(|pointer| area.contains(pointer)) && !would_refuse {
            6.0
        } else {
            4.6
        };
        paint_pin(&painter, at, kind, size, if socket.is_wired { colour } else { palette.card }, colour);
        if self.is_pointed_at(card) {
            ui.interact(area, id, Sense::hover()).on_hover_ui(|ui| pin_help(ui, card, socket));
        }

        let (align, inward) =
            if is_input { (Align2::LEFT_CENTER, 1.0) } else { (Align2::RIGHT_CENTER, -1.0) };
        let ink = fade(if kind == PinKind::Flow { palette.text } else { palette.weak });
        let label = painter.with_clip_rect(card.rect);
        let label = label.text(at + vec2(INSET * inward, 0.0), align, &socket.label, label_font(), ink);
        if let Some(value) = socket.value.as_ref().filter(|_| is_input) {
            let from = pos2(label.right() + 6.0, at.y);
            match value.as_number() {
                Some(number) => self.number(ui, id, card, socket, from, number),
                None => {
                    let right = (from.x + 112.0).min(card.rect.right() - INSET);
                    painted_line(&painter, from, right, value.text(), small_font(), colour);
                }
            }
        }
        let value = self.highlights.values.get(&(card.name.clone(), socket.pin.name.to_string(), !is_input));
        let is_repeat = is_input
            && (socket.is_wired || socket.value.as_ref().is_none_or(|own| own.as_number().is_some()));
        if let Some(value) = value {
            let text = painter.layout_no_wrap(value.clone(), bold_font(11.0), palette.pane);
            let outward = if is_input { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
            let rect = outward.anchor_size(at - vec2(14.0 * inward, 0.0), text.size());
            self.tell(ui, rect, id.with("shown"), || format!("{}.{} is {value}", card.name, socket.pin.name));
            // Of the inputs, only a formula needs a badge: a wire's value shows at its other end.
            if !is_repeat {
                self.badges.push(egui::Shape::rect_filled(rect.expand2(vec2(4.0, 1.0)), 4, colour));
                self.badges.push(egui::Shape::galley(rect.min, text, palette.pane));
            }
        }
    }

    fn number(&mut self, ui: &mut Ui, id: Id, card: &Card, socket: &Socket, from: Pos2, before: f64) {
        let rect = Align2::LEFT_CENTER.anchor_size(from, vec2(NUMBER_WIDTH, LINE - 1.0));
        let layout = egui::Layout::centered_and_justified(egui::Direction::LeftToRight);
        let mut ui = ui.new_child(UiBuilder::new().id(id.with("number")).max_rect(rect).layout(layout));
        let style = ui.style_mut();
        (style.spacing.interact_size, style.spacing.button_padding) = (rect.size(), vec2(2.0, 0.0));
        style.drag_value_text_style = egui::TextStyle::Small;
        let (mut number, mut ranks) = (before, None);
        let response = ui.add(number_box(&mut number).or_ranks(&mut ranks));
        self.announce(response, || format!("{}.{} value", card.name, socket.pin.name));
        if let Some(new) = ranks.or_else(|| (number.to_bits() != before.to_bits()).then(|| number.into())) {
            self.actions.push(Action::SetNumber(socket.port, new));
        }
    }

    fn fold(&mut self, ui: &Ui, id: Id, card: &Card, bottom: f32) {
        let Some(is_unfolded) = card.is_unfolded else { return };
        let middle = pos2(card.rect.center().x, bottom - FOLD_HEIGHT / 2.0 - 1.0);
        let arrow = ui.interact(
            Rect::from_center_size(middle, vec2(40.0, FOLD_HEIGHT)),
            id.with("fold"),
            Sense::CLICK,
        );
        arrow.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, ""));
        let (glyph, words) =
            if is_unfolded { (icons::CARET_UP, "Fewer pins") } else { (icons::CARET_DOWN, "More pins") };
        let colour = if arrow.hovered() { palette(ui).accent } else { palette(ui).weak };
        ui.painter().text(middle, Align2::CENTER_CENTER, glyph, icon_font(11.0), colour);
        if self.announce(arrow, || format!("{words} of {}", card.name)).on_hover_text(words).clicked() {
            self.actions.push(Action::ToggleFold(card.name.clone()));
        }
    }
}

fn header_help(ui: &mut Ui, card: &Card) {
    ui.weak(&card.name);
    // The card has room for only the start of it.
    if matches!(card.node, Some(Node::Do { .. })) {
        ui.label(&card.gist);
    }
    if let Some(help) = card.node.as_ref().and_then(node_help) {
        ui.label(reworded(&help.text));
        if let Some(name) = &help.unreal {
            ui.weak(format!("In Unreal: {name}"));
        }
    }
}

fn pin_help(ui: &mut Ui, card: &Card, Socket { pin, .. }: &Socket) {
    ui.weak(format!("{}: {}", capitalised(&pin.name.replace('_', " ")), pin.kind.noun()));
    let of_field = || help(&format!("Node.{}", card.node.as_ref()?.keyword()), pin.field?);
    let words = if pin.help.is_empty() { of_field().map(|help| help.text.as_str()) } else { Some(pin.help) };
    if let Some(words) = words {
        ui.label(reworded(words));
    }
}

/// The worst problem at the foot of a node, and all of them on hover.
fn problems(ui: &Ui, id: Id, card: &Card, rect: Rect) {
    let Some((is_error, words)) = card.problems.first() else { return };
    let (palette, painter) = (palette(ui), ui.painter());
    let (glyph, colour) = palette.of_problem(*is_error);
    let foot = CornerRadius { nw: 0, ne: 0, sw: ROUNDING, se: ROUNDING };
    painter.rect_filled(rect.shrink(1.0), foot, palette.tint(colour));
    painter.text(rect.left_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER, glyph, icon_font(13.0), colour);
    let mut job = LayoutJob::simple(words.clone(), small_font(), colour, rect.width() - 28.0);
    job.wrap.max_rows = 2;
    let text = painter.layout_job(job);
    painter.galley(rect.left_center() + vec2(23.0, -text.size().y / 2.0), text, colour);
    ui.interact(rect, id.with("problems"), Sense::hover()).on_hover_ui(|ui| {
        for (is_error, words) in &card.problems {
            ui.colored_label(palette.of_problem(*is_error).1, words);
        }
    });
}

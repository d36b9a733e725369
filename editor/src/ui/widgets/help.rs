//! How panes and fields lead to the manual. In a frame with F1, all that is under the pointer offers its place. The
//! innermost is drawn to its end first, so the first offer wins.

use egui::{Context, Id, Key, Modifiers, Rect, RectAlign, Response, RichText, Tooltip, Ui};
use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::help::help;
use gasworks_schemas::path::FieldPath;

use crate::describe::caster;
use crate::manual::Place;

/// What a frame has asked of the manual.
#[derive(Clone, Default)]
pub struct Request {
    /// `None` if the pointer is over nothing that has a place.
    pub place: Option<Place>,
    /// The field under the pointer, where its path alone does not tell its place.
    pointed: Option<FieldPath>,
}

fn id() -> Id {
    Id::new("request for help")
}

/// Call it before the panes are drawn.
pub fn listen(ctx: &Context) {
    if ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::F1)) {
        ctx.data_mut(|data| data.insert_temp(id(), Request::default()));
    }
}

pub fn take_request(ctx: &Context) -> Option<Request> {
    ctx.data_mut(|data| data.remove_temp(id()))
}

fn unanswered(ctx: &Context) -> Option<Request> {
    ctx.data(|data| data.get_temp::<Request>(id())).filter(|request| request.place.is_none())
}

fn answer(ctx: &Context, place: Place) {
    ctx.data_mut(|data| data.insert_temp(id(), Request { place: Some(place), pointed: None }));
}

/// Call it after what is inside `rect` has been drawn.
pub fn offer(ui: &Ui, rect: Rect, place: impl FnOnce() -> Option<Place>) {
    if unanswered(ui.ctx()).is_some()
        && ui.rect_contains_pointer(rect)
        && let Some(place) = place()
    {
        answer(ui.ctx(), place);
    }
}

/// For what lies on a canvas that pans and zooms, whose layer egui never finds under the pointer.
pub fn offer_on_canvas(ui: &Ui, rect: Rect, place: impl FnOnce() -> Place) {
    if unanswered(ui.ctx()).is_none() {
        return;
    }
    let to_screen = ui.ctx().layer_transform_to_global(ui.layer_id()).unwrap_or_default();
    let shown = to_screen * rect.intersect(ui.clip_rect());
    if ui.ctx().pointer_hover_pos().is_some_and(|pointer| shown.contains(pointer)) {
        answer(ui.ctx(), place());
    }
}

/// For the control of a field.
pub(super) fn offer_control(control: &Response, kind: AssetKind, path: &FieldPath) {
    if !control.contains_pointer() || unanswered(&control.ctx).is_none() {
        return;
    }
    let request = Request { place: Place::of_path(kind, path), pointed: Some(path.clone()) };
    control.ctx.data_mut(|data| data.insert_temp(id(), request));
}

/// For a field whose controls have just been drawn, and have no rectangle of their own.
pub(super) fn offer_controls_at(ui: &Ui, path: &FieldPath, topic: &str, entry: &str) {
    let pointed = unanswered(ui.ctx()).and_then(|request| request.pointed);
    if pointed.is_some_and(|pointed| pointed.starts_with(path))
        && let Some(place) = place_of(topic, entry)
    {
        answer(ui.ctx(), place);
    }
}

pub fn place_of(topic: &str, entry: &str) -> Option<Place> {
    let topic = topic.trim_start_matches(caster::IN_ABILITY);
    help(topic, entry).map(|_| Place::of_field(topic, entry))
}

/// A field's or a choice's help and its name in Unreal, on hover, with the way to its row in the manual.
pub(super) fn tooltip(response: &Response, topic: &str, entry: &str) {
    if !response.contains_pointer() && !response.is_tooltip_open() {
        return;
    }
    let (worded_as, topic) = (topic, topic.trim_start_matches(caster::IN_ABILITY));
    let Some(help) = help(topic, entry) else { return };
    if response.contains_pointer() && unanswered(&response.ctx).is_some() {
        answer(&response.ctx, Place::of_field(topic, entry));
    }
    // A tooltip with a link stays under the pointer. So a control's has none, or it would block the next item of a
    // menu, and a label's goes above it, clear of the fields that are read next.
    let has_link = !response.sense.senses_click();
    let mut tooltip = Tooltip::for_enabled(response);
    if has_link {
        tooltip.popup = tooltip.popup.align(RectAlign::TOP_START);
    }
    tooltip.show(|ui| {
        ui.label(caster::help_words(worded_as, &help.text));
        if let Some(name) = &help.unreal {
            ui.weak(format!("In Unreal: {name}"));
        }
        if !has_link {
            ui.label(RichText::new("F1 for more").small().weak());
            return;
        }
        let is_clicked = ui.link("More (F1)").clicked();
        if is_clicked || (ui.ui_contains_pointer() && unanswered(ui.ctx()).is_some()) {
            answer(ui.ctx(), Place::of_field(topic, entry));
        }
    });
}

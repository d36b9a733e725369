//! A montage's times as frames. That is a way to look at them: its file stays in seconds.

use egui::{Id, Ui};

use crate::describe::words::number;
use crate::ui::theme::ROW;
use crate::ui::widgets::{Form, Named, number_box};

/// Without the noise that sums of decimals leave.
pub(super) fn tidy(time: f64) -> f64 {
    (time * 1e6).round() / 1e6
}

/// Frames a second, or `None` to show seconds.
#[derive(Clone, Copy)]
pub(super) struct Frames(pub Option<f64>);

impl Frames {
    /// The choice holds for every montage, and from one run of the editor to the next.
    pub fn switch(ui: &mut Ui) -> Self {
        let id = Id::new("montage frames");
        let (mut in_frames, mut rate) =
            ui.data_mut(|data| data.get_persisted(id)).unwrap_or((false, 60.0_f64));
        ui.weak("Times in");
        ui.selectable_value(&mut in_frames, false, "Seconds").named("Times in seconds");
        ui.selectable_value(&mut in_frames, true, "Frames").named("Times in frames");
        if in_frames {
            let field = number_box(&mut rate).dragging(0.1, 0).within(1.0, 1000.0).suffix(" fps");
            ui.add_sized([72.0, ROW], field).named("Frame rate");
        }
        ui.data_mut(|data| data.insert_persisted(id, (in_frames, rate)));
        Self(in_frames.then_some(rate))
    }

    /// A file holds a frame's time to the microsecond, which must still read as a whole frame.
    fn shown(self, seconds: f64) -> f64 {
        self.0.map_or(seconds, |rate| (seconds * rate * 1e3).round() / 1e3)
    }

    pub fn words(self, seconds: f64) -> String {
        let shown = number(self.shown(seconds));
        if self.0.is_some() { format!("frame {shown}") } else { format!("{shown} s") }
    }

    /// The nearest frame, or else millisecond.
    pub fn round(self, seconds: f64) -> f64 {
        let rate = self.0.unwrap_or(1000.0);
        tidy((seconds * rate).round() / rate)
    }

    pub fn field(self, form: &mut Form<'_>, ui: &mut Ui, seconds: &mut f64) {
        let Some(rate) = self.0 else { return form.number(ui, seconds) };
        let (before, id) = (self.shown(*seconds), form.id().with("exact"));
        let mut shown = before;
        let field = form.number_as(ui, number_box(&mut shown).dragging(0.1, 0).suffix(" f"));
        if shown.total_cmp(&before).is_ne() {
            // Escape puts back the frames that were shown, which may be rounded.
            let exact = ui.data(|data| data.get_temp::<f64>(id)).filter(|exact| self.shown(*exact) == shown);
            *seconds = exact.unwrap_or(tidy(shown / rate));
        } else if !field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, *seconds));
        }
    }
}

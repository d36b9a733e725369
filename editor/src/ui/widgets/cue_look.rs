//! How a cue looks, in its editor's swatch and on the stage.

use egui::ecolor::HsvaGamma;
use egui::{Align2, Color32, Painter, Pos2, Theme, vec2};
use gasworks_schemas::assets::{Cue, Look};

use crate::describe::words::number;
use crate::ui::theme::bold_font;

/// A cue that is playing.
#[derive(Clone, Copy)]
pub struct CueLook {
    pub look: Look,
    pub colour: Color32,
    pub magnitude: f64,
    /// Seconds since it began.
    pub age: f32,
    /// A looping cue stays. A burst fades within [`Self::BURST_SECONDS`].
    pub is_looping: bool,
}

impl CueLook {
    /// How far a number has floated up.
    pub fn rise(&self) -> f32 {
        if self.is_looping { 0.0 } else { 22.0 * (self.age / Self::BURST_SECONDS).min(1.0) }
    }

    pub const BURST_SECONDS: f32 = 1.0;

    pub fn new(cue: &Cue, magnitude: f64, age: f32) -> Self {
        let colour =
            cue.rgb().map_or(Color32::WHITE, |[red, green, blue]| Color32::from_rgb(red, green, blue));
        let is_looping = cue.kind == gasworks_schemas::assets::CueKind::Looping;
        Self { look: cue.look, colour, magnitude, age, is_looping }
    }

    /// On an actor that is drawn as a circle of this `radius`.
    pub fn paint(self, painter: &Painter, centre: Pos2, radius: f32) {
        let cycles = self.age / Self::BURST_SECONDS;
        if !self.is_looping && !(0.0..1.0).contains(&cycles) {
            return;
        }
        let phase = cycles.rem_euclid(1.0);
        let strength = if self.is_looping {
            0.8 + 0.2 * (phase * std::f32::consts::TAU).cos()
        } else {
            1.0 - phase * phase
        };
        let faded = |share: f32| self.colour.gamma_multiply(strength * share);
        match self.look {
            Look::Number => {
                // With a plus sign, what is added to Damage would read as healing.
                let text = number(self.magnitude);
                let at = centre - vec2(0.0, radius + 2.0 + self.rise());
                let (ink, edge) = match painter.ctx().theme() {
                    Theme::Dark => (self.colour, Color32::BLACK),
                    Theme::Light => (deepened(self.colour), Color32::WHITE),
                };
                // The edge keeps it readable over a body.
                for offset in [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)] {
                    let edge = edge.gamma_multiply(0.6 * strength);
                    painter.text(at + offset, Align2::CENTER_BOTTOM, &text, bold_font(15.0), edge);
                }
                painter.text(at, Align2::CENTER_BOTTOM, text, bold_font(15.0), ink.gamma_multiply(strength));
            }
            Look::Aura => {
                painter.circle_stroke(centre, radius + 6.0, (8.0, faded(0.2)));
                painter.circle_stroke(centre, radius + 6.0, (2.0, faded(1.0)));
            }
            _ => {
                let reach = radius * if self.is_looping { 1.3 } else { 1.1 + 0.8 * phase };
                painter.circle(centre, reach, faded(0.55), (1.5, faded(1.0)));
            }
        }
    }
}

/// A game's numbers are pale, for its dark scenes. This is the same hue for a pale stage.
fn deepened(colour: Color32) -> Color32 {
    let own = HsvaGamma::from(colour);
    HsvaGamma { s: (3.0 * own.s).min(1.0), v: own.v.min(0.7), ..own }.into()
}

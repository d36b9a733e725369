//! A small drawing of each sample's fight, in the stage's signs.

use egui::{Align2, Color32, CornerRadius, Painter, Pos2, Rect, StrokeKind, Ui, Vec2, vec2};

use crate::starter::Sample;
use crate::ui::theme::{Palette, RADIUS, icon_font, icons, palette};

const CELL: f32 = 34.0;
const BODY: f32 = 11.0;

pub fn sketch(ui: &Ui, rect: Rect, sample: Sample) {
    let (palette, painter) = (palette(ui), &ui.painter_at(rect));
    painter.rect_filled(rect, CornerRadius { nw: RADIUS + 2, ne: RADIUS + 2, sw: 0, se: 0 }, palette.field);
    let at = |x: f32, y: f32| rect.center().round() + vec2(x, y) * CELL;
    let line = (1.0, palette.field.lerp_to_gamma(palette.line, 0.55));
    let half = (rect.width() / CELL / 2.0).ceil() as i16;
    for column in -half..half {
        painter.vline(at(f32::from(column) + 0.5, 0.0).x, rect.y_range(), line);
    }
    for row in [-0.5, 0.5] {
        painter.hline(rect.x_range(), at(0.0, row).y, line);
    }
    match sample {
        Sample::Arena => {
            painter.circle(
                at(2.4, 0.0),
                1.35 * CELL,
                palette.effect.gamma_multiply(0.14),
                (1.0, palette.effect),
            );
            for step in 0..6_u8 {
                let share = f32::from(step + 1) / 6.0;
                let ball = at(-2.3, 0.2).lerp(at(0.2, 0.0), share);
                painter.circle_filled(ball, 1.5 + 4.5 * share, palette.effect.gamma_multiply(share));
            }
            hero(painter, palette, at(-2.8, 0.25));
            enemy(painter, palette, at(1.9, -0.45), 0.35);
            enemy(painter, palette, at(2.9, 0.3), 0.6);
            enemy(painter, palette, at(4.4, -0.7), 1.0);
        }
        Sample::Tactics => {
            for (x, y) in [(-3.0, 0.0), (-1.0, 0.0), (-2.0, -1.0), (-2.0, 1.0), (-2.0, 0.0)] {
                let cell = Rect::from_center_size(at(x, y), Vec2::splat(CELL - 3.0));
                painter.rect_filled(cell, 3, palette.accent.gamma_multiply(0.14));
            }
            hero(painter, palette, at(-2.0, -0.08));
            enemy(painter, palette, at(0.0, -0.08), 0.5);
            enemy(painter, palette, at(-4.0, -1.08), 1.0);
            let cards = [
                (icons::SWORD, palette.effect),
                (icons::SHIELD, palette.accent),
                (icons::HEART, palette.good),
            ];
            for (x, (glyph, colour)) in [1.7, 2.75, 3.8].into_iter().zip(cards) {
                let card = Rect::from_center_size(at(x, 0.0), vec2(30.0, 44.0));
                painter.rect(card, RADIUS, palette.tint(colour), (1.0, colour), StrokeKind::Inside);
                painter.text(card.center(), Align2::CENTER_CENTER, glyph, icon_font(16.0), colour);
            }
        }
    }
}

fn hero(painter: &Painter, palette: &Palette, at: Pos2) {
    painter.circle(at, BODY, palette.tint(palette.accent), (1.5, palette.accent));
    sign(painter, palette, at, (icons::GAME_CONTROLLER, palette.accent), 1.0);
}

fn enemy(painter: &Painter, palette: &Palette, at: Pos2, health: f32) {
    let body = Rect::from_center_size(at, Vec2::splat(2.0 * BODY - 2.0));
    painter.rect(body, RADIUS, palette.tint(palette.error), (1.5, palette.error), StrokeKind::Inside);
    sign(painter, palette, at, (icons::SWORD, palette.error), health);
}

fn sign(painter: &Painter, palette: &Palette, at: Pos2, (glyph, colour): (&str, Color32), health: f32) {
    painter.text(at, Align2::CENTER_CENTER, glyph, icon_font(13.0), colour);
    let bar = Rect::from_center_size(at + vec2(0.0, BODY + 4.0), vec2(2.0 * BODY + 2.0, 3.0));
    painter.rect_filled(bar, 1, palette.line);
    painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * health), 1, palette.good);
}

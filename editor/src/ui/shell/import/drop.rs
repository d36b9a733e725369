//! A file dragged onto the window.

use std::path::PathBuf;

use egui::{Align2, Context, LayerId, Order, StrokeKind};

use crate::ui::theme::{RADIUS, WIDE, bold_font};

/// Says what a drop will do while a file hovers, and gives the file once it lands.
pub fn dropped_file(ctx: &Context, has_project: bool) -> Result<Option<PathBuf>, String> {
    if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
        let painter = ctx.layer_painter(LayerId::new(Order::Tooltip, "drop".into()));
        let (rect, style) = (ctx.content_rect(), ctx.global_style());
        let (accent, words) = (
            style.visuals.hyperlink_color,
            if has_project { "Drop to import" } else { "Open a project first" },
        );
        painter.rect_filled(rect, 0.0, style.visuals.panel_fill.gamma_multiply(0.85));
        painter.rect_stroke(rect.shrink(WIDE), RADIUS, (2.0, accent), StrokeKind::Inside);
        painter.text(rect.center(), Align2::CENTER_CENTER, words, bold_font(22.0), accent);
    }
    ctx.input(|input| match &input.raw.dropped_files[..] {
        [] => Ok(None),
        _ if !has_project => Err("open or start a project, then drop the file again".to_owned()),
        [file] => Ok(Some(file.path().to_owned())),
        _ => Err("drop one file at a time, so that each has its own preview".to_owned()),
    })
}

use egui::{Color32, FontId, Painter};

/// A tag cut from the front to fit a width, since its last parts are what tell it from its siblings.
pub(super) fn fitted(painter: &Painter, tag: &str, font: &FontId, width: f32) -> String {
    let fits =
        |text: &String| painter.layout_no_wrap(text.clone(), font.clone(), Color32::WHITE).size().x <= width;
    let by_part = tag.match_indices('.').map(|(dot, _)| dot + 1);
    let last_part = tag.rfind('.').map_or(0, |dot| dot + 1);
    let by_letter = tag.char_indices().map(|(at, _)| at).filter(|at| *at > last_part);
    let shorter = by_part.chain(by_letter).map(|start| format!("…{}", &tag[start..]));
    std::iter::once(tag.to_owned()).chain(shorter).find(fits).unwrap_or_default()
}

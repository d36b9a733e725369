//! Keeps the icons that a window uploads, for its pictures.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use egui::{ColorImage, ImageData, TextureId, TexturesDelta};
use egui_kittest::TestRenderer;

thread_local! {
    /// Of the latest window of this thread's test.
    static ICONS: RefCell<HashMap<TextureId, Arc<ColorImage>>> = RefCell::default();
}

pub struct IconKeeper;

impl TestRenderer for IconKeeper {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        delta.free.clear();
        for (id, mut changes) in delta.set.drain().filter(|(id, _)| *id != TextureId::default()) {
            let ImageData::Color(image) = changes.pop().unwrap().image;
            ICONS.with_borrow_mut(|icons| icons.insert(id, image));
        }
    }
}

pub fn icon(id: TextureId) -> Arc<ColorImage> {
    ICONS.with_borrow(|icons| Arc::clone(&icons[&id]))
}

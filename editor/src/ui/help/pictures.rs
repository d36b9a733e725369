//! The manual's pictures. The panel is narrower than most, so a click shows one at its own size.

use std::collections::HashMap;

use egui::{
    ColorImage, Context, Id, Image, Modal, Sense, TextureFilter, TextureHandle, TextureOptions, vec2,
};

use crate::manual::{Page, picture};
use crate::ui::widgets::Named;

#[derive(Default)]
pub struct Pictures {
    /// Only those of one page are kept.
    page: &'static str,
    textures: HashMap<&'static str, Option<TextureHandle>>,
    pub enlarged: Option<TextureHandle>,
}

impl Pictures {
    pub fn get(&mut self, ctx: &Context, page: &'static Page, name: &'static str) -> Option<TextureHandle> {
        if self.page != page.path {
            self.page = &page.path;
            self.textures.clear();
        }
        let load = || {
            let pixels = image::load_from_memory(picture(page, name)?).ok()?.into_rgba8();
            let size = [pixels.width(), pixels.height()].map(|side| side as usize);
            let options = TextureOptions::LINEAR.with_mipmap_mode(Some(TextureFilter::Linear));
            Some(ctx.load_texture(name, ColorImage::from_rgba_unmultiplied(size, &pixels), options))
        };
        self.textures.entry(name).or_insert_with(load).clone()
    }

    pub fn show_enlarged(&mut self, ctx: &Context) {
        let Some(texture) = &self.enlarged else { return };
        let room = ctx.content_rect().size() - vec2(48.0, 48.0);
        let size = texture.size_vec2() * (room / texture.size_vec2()).min_elem().min(1.0);
        let modal = Modal::new(Id::new(("enlarged picture", texture.id()))).show(ctx, |ui| {
            ui.add(Image::new((texture.id(), size)).sense(Sense::click()))
                .named("Close the picture")
                .clicked()
        });
        if modal.inner || modal.should_close() {
            self.enlarged = None;
            ctx.request_repaint();
        }
    }
}

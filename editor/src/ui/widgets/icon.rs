//! Draws a project's images.

use std::fs::File;
use std::io::{BufReader, Read};

use egui::{
    Align2, Color32, ColorImage, Context, Id, Rect, Sense, TextureHandle, TextureOptions, Ui, Vec2, pos2,
};
use gasworks_schemas::Project;
use gasworks_schemas::limits::LARGEST_ICON;
use gasworks_schemas::store::Image;
use image::{ImageError, ImageFormat, ImageReader, Limits};

use crate::ui::theme::{icon_font, icons, palette};

/// In pixels. A small file can unpack to any size.
const LONGEST_SIDE: u32 = 2048;
/// No icon is drawn larger.
const KEPT_SIDE: u32 = 128;

/// The image at a path in the project, in a square. One that cannot be drawn has a stand-in, which says why.
pub fn icon(ui: &mut Ui, project: &Project, path: &str, size: f32) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(size), Sense::hover());
    let label = |words: String| {
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, &words))
    };
    match paint_icon(ui, project, path, rect) {
        Ok(()) => label(format!("Icon {path}")),
        Err(why) => {
            let font = icon_font((size * 0.75).round());
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                icons::IMAGE_BROKEN,
                font,
                palette(ui).weak,
            );
            let words = format!("{path} is not drawn: {why}");
            label(words.clone());
            response.on_hover_text(words);
        }
    }
}

/// Fits the image into `rect`, or says why not.
pub fn paint_icon(ui: &Ui, project: &Project, path: &str, rect: Rect) -> Result<(), String> {
    let image = project.images().and_then(|images| images.find(path).ok());
    let texture = texture(ui.ctx(), image.ok_or("the project has no such image")?)?;
    let size = texture.size_vec2() * (rect.size() / texture.size_vec2()).min_elem();
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    ui.painter().image(texture.id(), Rect::from_center_size(rect.center(), size), whole, Color32::WHITE);
    Ok(())
}

/// Each file is decoded once, and again when it has changed.
fn texture(ctx: &Context, image: &Image) -> Result<TextureHandle, String> {
    let id = Id::new(("icon", &image.on_disk));
    let kept = ctx.data(|data| data.get_temp::<(Image, Result<TextureHandle, String>)>(id));
    if let Some((_, texture)) = kept.filter(|(version, _)| version == image) {
        return texture;
    }
    let options = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
    let texture = decode(image).map(|pixels| ctx.load_texture("icon", pixels, options));
    ctx.data_mut(|data| data.insert_temp(id, (image.clone(), texture.clone())));
    texture
}

fn decode(image: &Image) -> Result<ColorImage, String> {
    if image.bytes > LARGEST_ICON {
        return Err(format!("it is larger than {} MiB", LARGEST_ICON >> 20));
    }
    let file = File::open(&image.on_disk).map_err(|error| error.to_string())?;
    let mut reader = ImageReader::with_format(BufReader::new(file.take(LARGEST_ICON)), ImageFormat::Png);
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    limits.max_alloc = Some(64 << 20);
    reader.limits(limits);
    let mut pixels = reader.decode().map_err(|error| match error {
        ImageError::Limits(_) => format!("it has more than {LONGEST_SIDE} pixels a side"),
        _ => "the editor draws PNG, and this is another format or damaged".to_owned(),
    })?;
    if pixels.width().max(pixels.height()) > KEPT_SIDE {
        pixels = pixels.thumbnail(KEPT_SIDE, KEPT_SIDE);
    }
    let size = [pixels.width(), pixels.height()].map(|side| side as usize);
    Ok(ColorImage::from_rgba_unmultiplied(size, &pixels.into_rgba8()))
}

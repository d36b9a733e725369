//! Paints egui's triangles as its OpenGL painter does, with no display or GPU. Only dithering is left out.

use egui::epaint::{ClippedPrimitive, Primitive, Vertex};
use egui::{Color32, ColorImage, Pos2, Rect, TextureId, Vec2, pos2};

use crate::gui::textures;

/// Red, green, blue and alpha from 0 to 255, premultiplied and in gamma space.
type Colour = [f32; 4];

/// A part of the window, at one pixel to a point.
pub struct Picture {
    area: Rect,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// `glyphs` is the font atlas.
    pub fn paint(area: Rect, primitives: &[ClippedPrimitive], glyphs: &ColorImage) -> Self {
        let area = whole_pixels(area);
        let mut picture = Self { area, pixels: vec![[0; 3]; area.area() as usize] };
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let Primitive::Mesh(mesh) = primitive else { panic!("a paint callback needs a GPU") };
            let icon = (mesh.texture_id != TextureId::default()).then(|| textures::icon(mesh.texture_id));
            for corners in mesh.triangles() {
                let corners = corners.map(|index| mesh.vertices[index as usize]);
                picture.fill(
                    corners,
                    whole_pixels(*clip_rect).intersect(area),
                    icon.as_deref().unwrap_or(glyphs),
                );
            }
        }
        picture
    }

    fn fill(&mut self, mut corners: [Vertex; 3], clip: Rect, texture: &ColorImage) {
        let size = Edge::between(corners[0].pos, corners[1].pos).side(corners[2].pos);
        if size < 0 {
            corners.swap(1, 2);
        }
        let [a, b, c] = corners.map(|corner| corner.pos);
        let opposite = [Edge::between(b, c), Edge::between(c, a), Edge::between(a, b)];
        let bounds = Rect::from_points(&[a, b, c]).intersect(clip);
        for y in bounds.top().floor() as i32..bounds.bottom().ceil() as i32 {
            for x in bounds.left().floor() as i32..bounds.right().ceil() as i32 {
                let middle = pos2(x as f32 + 0.5, y as f32 + 0.5);
                if opposite.iter().all(|edge| edge.holds(middle)) {
                    let shares = opposite.map(|edge| edge.side(middle) as f32 / size.abs() as f32);
                    let uv = (0..3).fold(Pos2::ZERO, |uv, i| uv + corners[i].uv.to_vec2() * shares[i]);
                    let (tint, texel) =
                        (mix(corners.map(|corner| corner.color), shares), sample(texture, uv));
                    self.blend(middle, std::array::from_fn(|channel| tint[channel] * texel[channel] / 255.0));
                }
            }
        }
    }

    fn blend(&mut self, at: Pos2, colour: Colour) {
        let Vec2 { x, y } = at - self.area.min;
        let pixel = &mut self.pixels[y as usize * self.area.width() as usize + x as usize];
        for (below, above) in pixel.iter_mut().zip(colour) {
            *below = (above + f32::from(*below) * (1.0 - colour[3] / 255.0)).round() as u8;
        }
    }

    pub fn png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.area.width() as u32, self.area.height() as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::High);
        // Flat colours and repeated letters pack best as they are.
        encoder.set_filter(png::Filter::NoFilter);
        encoder.write_header().unwrap().write_image_data(self.pixels.as_flattened()).unwrap();
        bytes
    }
}

/// In 256ths of a pixel, so that two triangles agree exactly on the edge that they share.
#[derive(Clone, Copy)]
struct Edge {
    from: [i64; 2],
    along: [i64; 2],
}

impl Edge {
    fn between(from: Pos2, to: Pos2) -> Self {
        let (from, to) = (fixed(from), fixed(to));
        Self { from, along: [to[0] - from[0], to[1] - from[1]] }
    }

    /// Twice the area of the triangle that it makes with a point, positive on the inside.
    fn side(self, point: Pos2) -> i64 {
        let [x, y] = fixed(point);
        self.along[0] * (y - self.from[1]) - self.along[1] * (x - self.from[0])
    }

    /// A point on the edge itself belongs to only one of its two triangles.
    fn holds(self, point: Pos2) -> bool {
        (self.side(point), -self.along[1], -self.along[0]) > (0, 0, 0)
    }
}

fn fixed(point: Pos2) -> [i64; 2] {
    [(point.x * 256.0).round() as i64, (point.y * 256.0).round() as i64]
}

fn whole_pixels(rect: Rect) -> Rect {
    Rect { min: rect.min.round(), max: rect.max.round() }
}

fn mix<const N: usize>(colours: [Color32; N], shares: [f32; N]) -> Colour {
    let mut mixed = [0.0; 4];
    for (colour, share) in colours.into_iter().zip(shares) {
        mixed = std::array::from_fn(|channel| mixed[channel] + f32::from(colour[channel]) * share);
    }
    mixed
}

/// Between the four nearest texels.
fn sample(texture: &ColorImage, uv: Pos2) -> Colour {
    if uv == egui::epaint::WHITE_UV {
        return [255.0; 4];
    }
    let [width, height] = texture.size;
    let (x, y) = ((uv.x * width as f32 - 0.5).max(0.0), (uv.y * height as f32 - 0.5).max(0.0));
    let texels = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
        texture[((x as usize + right).min(width - 1), (y as usize + down).min(height - 1))]
    });
    let (x, y) = (x.fract(), y.fract());
    mix(texels, [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y])
}

//! The built-in fonts, and the system's for scripts that they lack.

use std::collections::HashSet;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily, VariationCoords};
use egui::{FontData, FontDefinitions, FontFamily};
use skrifa::MetadataProvider;

pub const BOLD: &str = "bold";
/// A family of its own, since Inter has glyphs at some of the icons' code points.
pub const ICONS: &str = "icons";

pub fn install(ctx: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    let regular = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE);
    let mut bold = regular.clone();
    bold.tweak.coords = VariationCoords::new([(b"wght", 620.0)]);
    let icons = FontData::from_static(egui_phosphor::Variant::Regular.font_bytes());
    let fallbacks = fonts.families.remove(&FontFamily::Proportional).unwrap_or_default();
    for (name, family, data) in [
        ("inter", FontFamily::Proportional, regular),
        (BOLD, FontFamily::Name(BOLD.into()), bold),
        (ICONS, FontFamily::Name(ICONS.into()), icons),
    ] {
        fonts.font_data.insert(name.to_owned(), data.into());
        fonts
            .families
            .insert(family, [name.to_owned()].into_iter().chain(fallbacks.iter().cloned()).collect());
    }
    fonts.families.entry(FontFamily::Monospace).or_default().push("inter".to_owned());
    ctx.set_fonts(fonts);
}

/// Loads a system font only once some text needs it: one for Chinese is 20 MB.
#[derive(Default)]
pub struct SystemFonts {
    database: Option<fontdb::Database>,
    seen: HashSet<char>,
    loaded: Vec<fontdb::ID>,
}

/// Each character that no font has costs a search of them all.
const MAX_SEARCHES: usize = 16;

fn has_glyph(font: &[u8], index: u32, c: char) -> bool {
    skrifa::FontRef::from_index(font, index)
        .is_ok_and(|font| font.charmap().map(c).is_some() && font.outline_glyphs().format().is_some())
}

impl SystemFonts {
    pub fn cover(&mut self, ctx: &egui::Context, text: &str) {
        if text.is_ascii() {
            return;
        }
        let mut searches = 0;
        for c in text.chars().filter(|c| {
            !c.is_ascii() && self.seen.insert(*c) && !has_glyph(damascene_fonts_inter::INTER_VARIABLE, 0, *c)
        }) {
            let database = self.database.get_or_insert_with(|| {
                let mut database = fontdb::Database::new();
                database.load_system_fonts();
                database
            });
            let covers = |id: &fontdb::ID| {
                database.with_face_data(*id, |font, index| has_glyph(font, index, c)) == Some(true)
            };
            if searches == MAX_SEARCHES || self.loaded.iter().any(covers) {
                continue;
            }
            searches += 1;
            let mut faces: Vec<&fontdb::FaceInfo> =
                database.faces().filter(|face| face.style == fontdb::Style::Normal).collect();
            faces.sort_by_key(|face| {
                (face.weight.0.abs_diff(400), face.post_script_name.contains("Serif"), face.monospaced)
            });
            let Some(face) = faces.into_iter().find(|face| covers(&face.id)) else { continue };
            let Some(data) = database.with_face_data(face.id, |font, index| FontData {
                index,
                ..FontData::from_owned(font.to_vec())
            }) else {
                continue;
            };
            let families = [FontFamily::Proportional, FontFamily::Monospace, FontFamily::Name(BOLD.into())];
            let families = families.map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
            ctx.add_font(FontInsert::new(&face.post_script_name, data, families.into()));
            ctx.request_repaint();
            self.loaded.push(face.id);
        }
    }
}

//! Every colour, size and icon, in one place.

use egui::{Color32, CornerRadius, FontFamily, FontId, Margin, RichText, Stroke, TextStyle, Theme, Ui, vec2};
pub use egui_phosphor::regular as icons;
use gasworks_schemas::assets::{AssetKind, NameKind};

/// The spacing scale.
pub const TIGHT: f32 = 4.0;
pub const GAP: f32 = 8.0;
pub const WIDE: f32 = 16.0;
/// The height of a control, and of a row in a list.
pub const ROW: f32 = 24.0;
pub const RADIUS: u8 = 5;

pub struct Palette {
    /// Behind the panes.
    pub frame: Color32,
    pub pane: Color32,
    pub card: Color32,
    pub field: Color32,
    pub control: Color32,
    pub hover: Color32,
    pub line: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub error: Color32,
    pub warning: Color32,
    pub good: Color32,
    pub effect: Color32,
    pub attribute: Color32,
    pub tag: Color32,
    pub curve: Color32,
    pub actor: Color32,
    pub scenario: Color32,
    pub ability: Color32,
    pub graph: Color32,
    pub montage: Color32,
    pub cue: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: Palette = Palette {
    frame: rgb(0x111318),
    pane: rgb(0x1a1d24),
    card: rgb(0x21252e),
    field: rgb(0x13151b),
    control: rgb(0x2c313c),
    hover: rgb(0x383e4c),
    line: rgb(0x313642),
    text: rgb(0xdfe3ea),
    weak: rgb(0x959dad),
    accent: rgb(0x5aa9ff),
    on_accent: rgb(0x0b1524),
    error: rgb(0xff7b7b),
    warning: rgb(0xf2c14e),
    good: rgb(0x62d394),
    effect: rgb(0xffa25c),
    attribute: rgb(0x5aa9ff),
    tag: rgb(0x62d394),
    curve: rgb(0xc79bff),
    actor: rgb(0xff8fbd),
    scenario: rgb(0x55d3d9),
    ability: rgb(0xf5d565),
    graph: rgb(0x9aa5ff),
    montage: rgb(0xb4dc64),
    cue: rgb(0xf08cf0),
};

const LIGHT: Palette = Palette {
    frame: rgb(0xe3e6ec),
    pane: rgb(0xfbfcfd),
    card: rgb(0xf0f2f6),
    field: rgb(0xffffff),
    control: rgb(0xe2e6ed),
    hover: rgb(0xd3d9e3),
    line: rgb(0xd3d8e1),
    text: rgb(0x1d222b),
    weak: rgb(0x5d6778),
    accent: rgb(0x1668c9),
    on_accent: rgb(0xffffff),
    error: rgb(0xc42b2b),
    warning: rgb(0x946200),
    good: rgb(0x187a42),
    effect: rgb(0xb85400),
    attribute: rgb(0x1668c9),
    tag: rgb(0x187a42),
    curve: rgb(0x7a3fd0),
    actor: rgb(0xbb2d6e),
    scenario: rgb(0x087880),
    ability: rgb(0x856a00),
    graph: rgb(0x4450c8),
    montage: rgb(0x547508),
    cue: rgb(0xa62ba6),
};

pub fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

impl Palette {
    /// A kind's icon and colour.
    pub fn of_asset(&self, kind: AssetKind) -> (&'static str, Color32) {
        match kind {
            AssetKind::Effect => (icons::LIGHTNING, self.effect),
            AssetKind::Attributes => (icons::SLIDERS_HORIZONTAL, self.attribute),
            AssetKind::Tags => (icons::TAG, self.tag),
            AssetKind::Curve => (icons::CHART_LINE_UP, self.curve),
            AssetKind::Actor => (icons::USER, self.actor),
            AssetKind::Scenario => (icons::FILM_SLATE, self.scenario),
            AssetKind::Ability => (icons::MAGIC_WAND, self.ability),
            AssetKind::Graph => (icons::FLOW_ARROW, self.graph),
            AssetKind::Montage => (icons::PERSON_SIMPLE_RUN, self.montage),
            AssetKind::Cue => (icons::SPARKLE, self.cue),
            AssetKind::Settings => (icons::GEAR, self.weak),
        }
    }

    pub fn of_name(&self, kind: NameKind) -> (&'static str, Color32) {
        self.of_asset(match kind {
            NameKind::Tag => AssetKind::Tags,
            NameKind::Attribute => AssetKind::Attributes,
            _ => kind.asset_kind().unwrap_or(AssetKind::Settings),
        })
    }

    pub fn of_problem(&self, is_error: bool) -> (&'static str, Color32) {
        if is_error { (icons::X_CIRCLE, self.error) } else { (icons::WARNING, self.warning) }
    }

    /// A faint, opaque wash of a colour, to go behind text.
    pub fn tint(&self, colour: Color32) -> Color32 {
        self.pane.lerp_to_gamma(colour, 0.2)
    }
}

pub fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(super::fonts::ICONS.into()))
}

pub fn bold_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(super::fonts::BOLD.into()))
}

pub fn body_font() -> FontId {
    FontId::proportional(13.0)
}

pub fn small_font() -> FontId {
    FontId::proportional(11.0)
}

pub fn icon(glyph: &str) -> RichText {
    RichText::new(glyph).font(icon_font(14.0))
}

pub fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).font(bold_font(13.0))
}

pub fn install(ctx: &egui::Context) {
    for (theme, palette) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        ctx.style_mut_of(theme, |style| {
            lay_out(style);
            paint(&mut style.visuals, palette);
        });
    }
}

fn lay_out(style: &mut egui::Style) {
    style.text_styles = [
        (TextStyle::Body, body_font()),
        (TextStyle::Button, body_font()),
        (TextStyle::Small, small_font()),
        (TextStyle::Heading, bold_font(17.0)),
        (TextStyle::Monospace, FontId::monospace(12.5)),
    ]
    .into();
    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, TIGHT), vec2(GAP, 3.0));
    (spacing.interact_size, spacing.menu_margin, spacing.window_margin) =
        (vec2(ROW, ROW), Margin::same(6), Margin::same(16));
    (spacing.icon_width, spacing.icon_spacing, spacing.tooltip_width) = (15.0, 6.0, 380.0);
    spacing.scroll = egui::style::ScrollStyle {
        bar_width: 8.0,
        foreground_color: true,
        dormant_handle_opacity: 0.3,
        active_handle_opacity: 0.45,
        dormant_background_opacity: 0.0,
        active_background_opacity: 0.0,
        floating_width: 3.0,
        ..egui::style::ScrollStyle::thin()
    };
    // The hinter starts afresh, for over a millisecond, whenever a new glyph has another size than the last.
    style.visuals.text_options.font_hinting = false;
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
    style.scroll_animation = egui::style::ScrollAnimation::none();
}

fn paint(visuals: &mut egui::Visuals, palette: &Palette) {
    (visuals.panel_fill, visuals.window_fill, visuals.faint_bg_color) =
        (palette.pane, palette.card, palette.card);
    (visuals.extreme_bg_color, visuals.code_bg_color) = (palette.field, palette.field);
    (visuals.weak_text_color, visuals.hyperlink_color) = (Some(palette.weak), palette.accent);
    (visuals.error_fg_color, visuals.warn_fg_color) = (palette.error, palette.warning);
    (visuals.window_stroke, visuals.window_corner_radius, visuals.menu_corner_radius) =
        (Stroke::new(1.0, palette.line), 8.into(), 6.into());
    visuals.selection.bg_fill = palette.pane.lerp_to_gamma(palette.accent, 0.3);
    visuals.selection.stroke = Stroke::new(1.0, palette.text);
    // A blinking cursor would keep an idle editor drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke.color = palette.accent;
    let widgets = &mut visuals.widgets;
    for (widget, fill, outline) in [
        (&mut widgets.noninteractive, palette.pane, palette.line),
        (&mut widgets.inactive, palette.control, palette.line),
        (&mut widgets.hovered, palette.hover, palette.weak),
        (&mut widgets.active, palette.hover, palette.accent),
        (&mut widgets.open, palette.hover, palette.accent),
    ] {
        (widget.bg_fill, widget.weak_bg_fill, widget.bg_stroke) = (fill, fill, Stroke::new(1.0, outline));
        (widget.fg_stroke, widget.corner_radius, widget.expansion) =
            (Stroke::new(1.4, palette.text), CornerRadius::same(RADIUS), 0.0);
    }
}

/// A value stepping down, as on the timeline. `editor/icon` has it in each system's format.
pub fn window_icon() -> egui::IconData {
    eframe::icon_data::from_png_bytes(include_bytes!("../../icon/gasworks.png")).unwrap_or_default()
}

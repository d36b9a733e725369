//! A cue: its look, when it plays, and its place among the other cues.

use egui::{Color32, Sense, Ui, vec2};
use gasworks_schemas::assets::{Asset, Cue, CueKind, CueMoment, Look, NameKind, Translation};
use gasworks_schemas::formula::{Place, Scope};
use gasworks_schemas::names::{is_within, same_name};

use super::effect::gist;
use super::query;
use crate::describe::ability_summary;
use crate::describe::words::counted;
use crate::ui::Command;
use crate::ui::theme::{RADIUS, icons, palette, small_font};
use crate::ui::widgets::{CueLook, Form, Named, banner, chip, column};

const CUE: &str = "Cue";
const SWATCH: egui::Vec2 = vec2(150.0, 108.0);
const MOMENTS: [(CueMoment, &str); 5] = [
    (CueMoment::Executed, "executed"),
    (CueMoment::OnActive, "on active"),
    (CueMoment::WhileActive, "while active"),
    (CueMoment::Removed, "removed"),
    (CueMoment::Updated, "updated"),
];

pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui, cue: &mut Cue) {
    form.scope = Scope::new(Place::Cue);
    form.description(ui, &mut cue.description);
    banner(ui, (icons::CHAT_TEXT, palette(ui).weak), &ability_summary::cue(cue), None);
    ui.horizontal_top(|ui| {
        column(ui, (ui.available_width() - SWATCH.x - 8.0).min(400.0), |ui| looks(form, ui, cue));
        swatch(ui, cue);
    });
    form.section(ui, "Fallback", &["overrides"], Some(cue.tag.clone()), |form, ui| fallback(form, ui, cue));
    let used = gist([
        ("moments", !cue.handles.is_empty()),
        ("linger", cue.linger != 0.0),
        ("magnitude", cue.attribute.is_some() || cue.range.is_some()),
        ("local", cue.local),
        ("public", cue.public),
        ("resource", !cue.resource.is_empty()),
    ]);
    let fields = ["handles", "linger", "attribute", "range", "local", "public", "resource"];
    form.section(ui, "Playing", &fields, used, |form, ui| playing(form, ui, cue));
    let count = (!cue.translations.is_empty()).then(|| counted(cue.translations.len(), "rule"));
    form.section(ui, "Translations", &["translations"], count, |form, ui| {
        form.at("translations", |form| translations(form, ui, &mut cue.translations))
    });
}

fn looks(form: &mut Form<'_>, ui: &mut Ui, cue: &mut Cue) {
    form.row(ui, (CUE, "tag"), "Answers", |form, ui| form.name_in(ui, 220.0, NameKind::Tag, &mut cue.tag));
    form.row(ui, (CUE, "kind"), "Kind", |form, ui| {
        form.choice(
            ui,
            "CueKind",
            &mut cue.kind,
            &[(CueKind::Burst, "Burst"), (CueKind::Looping, "Looping")],
            104.0,
        )
    });
    form.row(ui, (CUE, "look"), "Look", |form, ui| {
        let looks = [(Look::Flash, "Flash"), (Look::Number, "Number"), (Look::Aura, "Aura")];
        form.choice(ui, "Look", &mut cue.look, &looks, 104.0)
    });
    form.row(ui, (CUE, "colour"), "Colour", |form, ui| {
        let mut text = cue.colour.clone().unwrap_or_default();
        form.text(ui, &mut text, "#ffffff", 104.0);
        let mut rgb = cue.rgb().unwrap_or([255; 3]);
        if ui.color_edit_button_srgb(&mut rgb).named("Pick a colour").changed() {
            text = format!("#{:02x}{:02x}{:02x}", rgb[0], rgb[1], rgb[2]);
        }
        if text != cue.colour.as_deref().unwrap_or_default() {
            cue.colour = Some(text).filter(|text| !text.is_empty());
        }
    });
}

/// It moves only under the pointer, so that an idle editor draws nothing.
fn swatch(ui: &mut Ui, cue: &Cue) {
    const RADIUS_OF_ACTOR: f32 = 14.0;
    let (rect, response) = ui.allocate_exact_size(SWATCH, Sense::hover());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Image, true, format!("Swatch: {:?}", cue.look))
    });
    // Dark in both themes, since a cue is white unless it says otherwise.
    let (painter, centre) = (ui.painter_at(rect), rect.center() + vec2(0.0, 4.0));
    painter.rect_filled(rect, RADIUS, Color32::from_gray(18));
    painter.circle_filled(centre, RADIUS_OF_ACTOR, Color32::from_gray(90));
    let mut age = 0.25;
    if response.hovered() {
        let pause = if cue.kind == CueKind::Looping { 0.0 } else { 0.4 };
        age = (ui.input(|input| input.time) % f64::from(CueLook::BURST_SECONDS + pause)) as f32;
        ui.ctx().request_repaint();
    } else {
        let at = rect.center_bottom() - vec2(0.0, 3.0);
        painter.text(
            at,
            egui::Align2::CENTER_BOTTOM,
            "Point here to play",
            small_font(),
            Color32::from_gray(150),
        );
    }
    CueLook::new(cue, -20.0, age).paint(&painter, centre, RADIUS_OF_ACTOR);
}

fn fallback(form: &mut Form<'_>, ui: &mut Ui, cue: &mut Cue) {
    let others: Vec<_> = form
        .document
        .project()
        .files()
        .filter_map(|file| match file.asset() {
            Some(Asset::Cue(other)) if !same_name(&other.tag, &cue.tag) => Some((file, other.tag.as_str())),
            _ => None,
        })
        .collect();
    form.row(ui, (CUE, "tag"), "Also answers", |form, ui| {
        let has_nearer =
            |tag: &str| others.iter().any(|(_, other)| is_within(tag, other) && is_within(other, &cue.tag));
        let below: Vec<&str> = form
            .names()
            .written_names(NameKind::Tag)
            .filter(|tag| is_within(tag, &cue.tag) && !same_name(tag, &cue.tag) && !has_nearer(tag))
            .collect();
        below
            .iter()
            .for_each(|tag| drop(chip(ui, tag, palette(ui).tag, false).named(format!("Also answers {tag}"))));
        if below.is_empty() {
            ui.weak("No tag below it lacks a cue");
        }
    });
    form.row(ui, (CUE, "overrides"), "Cue above it", |form, ui| {
        match others.iter().filter(|(_, tag)| is_within(&cue.tag, tag)).max_by_key(|(_, tag)| tag.len()) {
            Some((file, tag)) => {
                let link = ui.link(format!("{} ({tag})", file.name()));
                form.commands.extend(link.clicked().then(|| Command::show(file.path())));
            }
            None => drop(ui.weak("None")),
        }
    });
    form.check_box(ui, (CUE, "overrides"), "Silence the cues above it", &mut cue.overrides);
}

fn playing(form: &mut Form<'_>, ui: &mut Ui, cue: &mut Cue) {
    form.row(ui, (CUE, "handles"), "Plays when", |_, ui| {
        let before = MOMENTS.map(|(moment, _)| cue.plays_at(moment));
        let mut after = before;
        for ((moment, label), plays) in MOMENTS.into_iter().zip(&mut after) {
            Form::helped(ui.checkbox(plays, label), "CueMoment", &format!("{moment:?}"));
        }
        if after != before {
            // What its kind handles anyway is left out of the file.
            cue.handles.clear();
            if MOMENTS.map(|(moment, _)| cue.plays_at(moment)) != after {
                cue.handles.extend(
                    MOMENTS.into_iter().zip(after).filter(|(_, plays)| *plays).map(|((moment, _), _)| moment),
                );
            }
        }
    });
    if cue.kind == CueKind::Looping || cue.linger != 0.0 {
        form.row(ui, (CUE, "linger"), "Lingers for", |form, ui| form.number(ui, &mut cue.linger));
    }
    form.row(ui, (CUE, "attribute"), "Magnitude from", |form, ui| {
        form.optional_name(ui, NameKind::Attribute, &mut cue.attribute, "The first change")
    });
    form.row(ui, (CUE, "range"), "Range", |form, ui| {
        form.switch(ui, "", &mut cue.range, || (0.0, 100.0));
        cue.range.iter_mut().for_each(|range| form.two_numbers(ui, range));
    });
    form.row(ui, (CUE, "resource"), "Resource", |form, ui| {
        form.text(ui, &mut cue.resource, "The game's name for it", 220.0)
    });
    form.check_box(ui, (CUE, "local"), "Do not send it to other players", &mut cue.local);
    form.check_box(ui, (CUE, "public"), "Show everyone its secret numbers", &mut cue.public);
}

fn translations(form: &mut Form<'_>, ui: &mut Ui, translations: &mut Vec<Translation>) {
    const TOPIC: &str = "Translation";
    form.list(ui, translations, |form, ui, rule| {
        form.row(ui, (TOPIC, "to"), "Becomes", |form, ui| {
            form.name_in(ui, 220.0, NameKind::Tag, &mut rule.to)
        });
        form.block(ui, (TOPIC, "target_requires"), "If the target", |form, ui| {
            query::show(form, ui, &mut rule.target_requires)
        });
        form.block(ui, (TOPIC, "source_requires"), "If the source", |form, ui| {
            query::show(form, ui, &mut rule.source_requires)
        });
    });
    if let Some(tag) = form.pick_to_add(ui, NameKind::Tag, "Translation") {
        translations.push_mut(Translation::default()).to = tag;
    }
}

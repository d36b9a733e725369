//! An actor's build planner. Its choices are for trying out, and change no file.

use egui::{Label, RichText, Ui};
use gasworks_runtime::Library;
use gasworks_schemas::assets::NameKind;

use crate::analysis::planner::{self, Figure, Plan, Skill};
use crate::analysis::quick_look::build::{Build, Choice};
use crate::analysis::tuning::tune_words;
use crate::describe::words::{capitalised, counted, listed, number, signed};
use crate::ui::Command;
use crate::ui::command::PreviewCommand;
use crate::ui::theme::{GAP, ROW, TIGHT, bold, icon, icons, palette};
use crate::ui::widgets::{
    Candidate, Form, Named, Search, add_button, card, column, icon_button, list_popup, number_box,
};

/// With more ranks than this, a box takes the place of a button for each.
const MOST_BUTTONS: u32 = 10;
const LEVEL_WIDTH: f32 = 44.0;

pub(super) fn show(form: &mut Form<'_>, ui: &mut Ui) {
    let (builds, path) = (form.preview.builds(), form.file.path());
    let before = builds.of(path);
    let gist = match before.choices.len() {
        0 => "Try ranks, talents and items".to_owned(),
        count => counted(count, "choice"),
    };
    form.section(ui, "Build planner", &[], Some(gist), |form, ui| {
        let (plan, mut build) = (builds.plan(form.document, form.file), before.clone());
        let library = form.document.library();
        // The numbers come before the list of choices, so that a new choice does not move the buttons.
        let added = toolbar(form, ui, &plan, &mut build);
        figures(ui, library, "", plan.sheet.attributes.iter(), &plan.plain.attributes);
        for (place, own) in plan.sheet.skills.iter().enumerate() {
            ui.push_id(place, |ui| {
                card(ui).inner_margin(6).show(ui, |ui| skill(form, ui, &plan, own, &mut build))
            });
        }
        choices(form, ui, &plan, &mut build);
        build.choices.extend(added);
        if build != before {
            form.commands.push(Command::Preview(PreviewCommand::Build(path.to_owned(), build)));
        }
    });
}

fn toolbar(form: &Form<'_>, ui: &mut Ui, plan: &Plan, build: &mut Build) -> Option<Choice> {
    let project = form.document.checked();
    let row = ui.horizontal_wrapped(|ui| {
        let talent = pick(ui, NameKind::Effect, "Talent", "tunes", || planner::talents(project, &plan.sheet));
        let item = pick(ui, NameKind::Actor, "Item", "gives", || planner::items(project));
        if build.choices.is_empty() {
            ui.weak("The stage plays what you choose. No file changes.");
        } else if ui.button("Clear the build").clicked() {
            build.choices.clear();
        }
        talent.or(item)
    });
    row.inner
}

fn pick<'a>(
    ui: &mut Ui,
    kind: NameKind,
    label: &str,
    verb: &str,
    options: impl FnOnce() -> Vec<(&'a str, Vec<String>)>,
) -> Option<Choice> {
    let button = add_button(ui, label).named(format!("Add {} to the build", label.to_lowercase()));
    let shown = list_popup(&button).show(|ui| {
        ui.set_width(380.0);
        let note = |what: &[String]| match what {
            [] => String::new(),
            _ => format!("{verb} {}", listed(what, "and")),
        };
        let options: Vec<_> = options().into_iter().map(|(name, what)| (name, note(&what))).collect();
        if options.is_empty() {
            ui.weak(match kind {
                NameKind::Actor => "No actor wears an effect or lends an ability yet.",
                _ => "No effect lasts yet.",
            });
            return None;
        }
        let icon = palette(ui).of_name(kind);
        let candidates: Vec<_> = options.iter().map(|(text, note)| Candidate { text, note, icon }).collect();
        let place = Search::new(button.id, &candidates).show(ui)?.existing()?;
        ui.close();
        Some(Choice { kind, name: options[place].0.to_owned(), level: 1.0 })
    });
    shown?.inner
}

fn skill(form: &mut Form<'_>, ui: &mut Ui, plan: &Plan, skill: &Skill, build: &mut Build) {
    ui.set_width(ui.available_width());
    ui.horizontal_wrapped(|ui| {
        match &skill.icon {
            Some(path) => crate::ui::widgets::icon(ui, form.document.project(), path, ROW),
            None => {
                let (glyph, colour) = palette(ui).of_name(NameKind::Ability);
                ui.label(icon(glyph).color(colour));
            }
        }
        ui.label(bold(&skill.title));
        ui.add_space(GAP);
        ui.weak("rank");
        let (mut rank, name) = (skill.rank, format!("{} rank", skill.title));
        match skill.max_rank {
            Some(most @ ..=MOST_BUTTONS) => {
                ui.spacing_mut().item_spacing.x = 2.0;
                for each in 1..=most {
                    ui.selectable_value(&mut rank, each.into(), each.to_string())
                        .named(format!("{name} {each}"));
                }
            }
            most => {
                let field =
                    number_box(&mut rank).dragging(0.1, 0).within(1.0, most.map_or(f64::MAX, f64::from));
                if !ui.add_sized([LEVEL_WIDTH, ROW], field).named(name).changed() {
                    rank = skill.rank;
                }
            }
        }
        if rank != skill.rank {
            build.set_rank(&skill.ability, rank);
        }
    });
    if !skill.text.is_empty() {
        ui.add(Label::new(RichText::new(&skill.text).weak()).wrap());
    }
    // These say nothing until a tune or a formula makes more of them.
    let is_news = |figure: &&Figure| match figure.name.as_str() {
        "level" => figure.value != skill.rank,
        "charges" => figure.value != 1.0,
        _ => true,
    };
    let plain = plan.plain.like(skill).map_or(&[][..], |plain| &plain.figures);
    let owner = format!("{} ", skill.title);
    figures(ui, form.document.library(), &owner, skill.figures.iter().filter(is_news), plain);
}

/// Each with how far it is from the actor's own, and an ability's with its account on hover.
fn figures<'a>(
    ui: &mut Ui,
    library: &Library,
    owner: &str,
    figures: impl Iterator<Item = &'a Figure>,
    plain: &[Figure],
) {
    let (palette, font) = (palette(ui), crate::ui::theme::body_font());
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0 * GAP;
        for figure in figures {
            let mut text = egui::text::LayoutJob::default();
            let mut add = |part: String, colour| {
                text.append(&part, 0.0, egui::TextFormat::simple(font.clone(), colour))
            };
            add(format!("{} ", figure.label), palette.weak);
            add(number(figure.value), palette.text);
            if let Some(was) = figure.was(plain) {
                add(format!(" ({})", signed(figure.value - was)), palette.accent);
            }
            let name = format!("{owner}{}", text.text);
            let response = ui.add(Label::new(text).extend().selectable(false)).named(name);
            if !figure.tunings.is_empty() {
                response.on_hover_ui(|ui| account(ui, library, figure));
            }
        }
    });
}

fn account(ui: &mut Ui, library: &Library, figure: &Figure) {
    for tuning in &figure.tunings {
        ui.label(bold(tuning.title()));
        for working in &tuning.account.written {
            ui.weak(working.to_string());
        }
        for tune in &tuning.account.tunes {
            ui.label(tune_words(library, tune));
        }
    }
}

fn choices(form: &mut Form<'_>, ui: &mut Ui, plan: &Plan, build: &mut Build) {
    let mut removed = None;
    for (place, (choice, differences)) in build.choices.iter_mut().zip(&plan.differences).enumerate() {
        if place == 0 {
            ui.add_space(TIGHT);
            ui.label(bold("What each choice changes"));
        }
        let is_known = form.names().find(choice.kind, &choice.name).is_ok();
        let row = |ui: &mut Ui| {
            if icon_button(ui, icons::X, &format!("Take {} out of the build", choice.name)).clicked() {
                removed = Some(place);
            }
            column(ui, ui.available_width(), |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                ui.horizontal(|ui| heading(ui, choice));
                let words = match &differences[..] {
                    [] if !is_known => "The project no longer has it.".to_owned(),
                    [] => "It changes none of these numbers.".to_owned(),
                    _ => differences.iter().map(|line| capitalised(line)).collect::<Vec<_>>().join("\n"),
                };
                ui.add(Label::new(RichText::new(words).size(12.0).weak()).wrap());
            });
        };
        ui.push_id(("choice", place), |ui| ui.horizontal_top(row));
    }
    if let Some(place) = removed {
        build.choices.remove(place);
    }
}

fn heading(ui: &mut Ui, choice: &mut Choice) {
    let (glyph, colour) = palette(ui).of_name(choice.kind);
    ui.label(icon(glyph).color(colour));
    ui.label(&choice.name);
    match choice.kind {
        NameKind::Ability => drop(ui.weak(format!("at rank {}", number(choice.level)))),
        NameKind::Effect => {
            ui.weak("at level");
            ui.add_sized([LEVEL_WIDTH, ROW], number_box(&mut choice.level).dragging(0.1, 0))
                .named(format!("{} level in the build", choice.name));
        }
        _ => {}
    }
}

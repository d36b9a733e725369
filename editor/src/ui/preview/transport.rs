//! The bar above the timeline and the log: what plays, and the controls that move the playhead.

use crate::ui::widgets::Moment;
use egui::{Align, Button, Layout, RichText, Ui};
use gasworks_runtime::scenario::Verdict;
use gasworks_schemas::assets::{Asset, AssetKind, Scenario};

use super::{Preview, inspector, network};
use crate::describe::words::{capitalised, counted, listed, number};
use crate::document::Document;
use crate::ui::Command;
use crate::ui::command::Ask;
use crate::ui::command::Pane;
use crate::ui::command::PreviewCommand;
use crate::ui::theme::{icon, icons, palette};
use crate::ui::widgets::{Candidate, Named, Search, banner, dropdown, empty_state, icon_button, number_box};

/// The width that the controls and the subject need side by side.
const ONE_ROW: f32 = 734.0;

pub(super) fn show(ui: &mut Ui, preview: &Preview, document: &Document, commands: &mut Vec<Command>) {
    let (has_room, from_the_right) = (ui.available_width() >= ONE_ROW, Layout::right_to_left(Align::Center));
    ui.horizontal(|ui| {
        controls(ui, preview, commands);
        if preview.inspector.is_none() {
            network::switch(ui, preview, document, commands);
        }
        if has_room {
            ui.with_layout(from_the_right, |ui| subject(ui, preview, document, commands));
        }
    });
    if !has_room {
        ui.horizontal(|ui| ui.with_layout(from_the_right, |ui| subject(ui, preview, document, commands)));
    }
    let run = preview.run();
    if let Some(inspector) = &preview.inspector {
        return inspector::banners(ui, run, inspector, commands);
    }
    network::settings(ui, preview, document, commands);
    if !run.left_out.is_empty() {
        let names: Vec<String> = run
            .left_out
            .iter()
            .filter_map(|path| Some(document.project().file(path)?.name().to_owned()))
            .collect();
        let words =
            format!("This run fails, as it leaves out what has errors: see {}.", listed(&names, "and"));
        commands.extend(
            banner(ui, palette(ui).of_problem(true), &words, Some("Problems"))
                .then_some(Command::Reveal(Pane::Problems)),
        );
    }
    if let Some(warning) = run.warning.as_ref().filter(|_| run.left_out.is_empty()) {
        if run.is_warning_expected {
            banner(ui, (icons::INFO, palette(ui).weak), &format!("An expected fault. {warning}"), None);
        } else {
            banner(ui, palette(ui).of_problem(false), warning, None);
        }
    }
    // An effect's quick look describes only its stand-ins and what it could not show.
    if preview.subject(document).is_some_and(|file| file.kind() == AssetKind::Effect)
        && let Some(Asset::Scenario(scenario)) = run.trace.file.asset()
        && !scenario.description.is_empty()
    {
        banner(ui, (icons::INFO, palette(ui).weak), &scenario.description, None);
    }
    if let Some(runaway) = &run.runaway {
        let words = format!("The preview {}. {}.", runaway.what, capitalised(&runaway.hint));
        banner(ui, palette(ui).of_problem(false), &words, None);
    }
    preview.took.and(preview.progress(ui.ctx())).into_iter().for_each(|share| out_of_date(ui, share));
}

/// Says so, if there is nothing to show yet.
pub(super) fn awaits_first_run(ui: &mut Ui, preview: &Preview) -> bool {
    let awaits = preview.is_working() && preview.took.is_none();
    if let Some(share) = preview.progress(ui.ctx()).filter(|_| awaits) {
        empty_state(ui, icons::HOURGLASS_MEDIUM, "Playing…", &format!("{:.0}% done", share * 100.0));
    }
    awaits
}

/// Floats over the top of what follows, so that nothing moves under the pointer when it comes and goes.
fn out_of_date(ui: &mut Ui, share: f32) {
    let rest = ui.available_rect_before_wrap();
    let area = egui::Area::new(ui.id().with("out of date")).interactable(false).fade_in(false);
    area.pivot(egui::Align2::CENTER_TOP).fixed_pos(rest.center_top() + egui::vec2(0.0, 40.0)).show(
        ui.ctx(),
        |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| {
                let words = format!("Out of date. Playing again… {:.0}%", share * 100.0);
                ui.horizontal(|ui| {
                    ui.label(icon(icons::HOURGLASS_MEDIUM).color(palette(ui).accent));
                    ui.add(egui::Label::new(words).extend());
                });
            });
        },
    );
}

fn controls(ui: &mut Ui, preview: &Preview, commands: &mut Vec<Command>) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (glyph, name) = if preview.is_playing { (icons::PAUSE, "Pause") } else { (icons::PLAY, "Play") };
        for (glyph, name, command) in [
            (icons::SKIP_BACK, "Go to the start", PreviewCommand::Seek(0.0)),
            (icons::CARET_LEFT, "Previous event", PreviewCommand::StepBack),
            (glyph, name, PreviewCommand::PlayOrPause),
            (icons::CARET_RIGHT, "Next event", PreviewCommand::StepOn),
        ] {
            commands.extend(icon_button(ui, glyph, name).clicked().then_some(Command::Preview(command)));
        }
        super::compare::pin_button(ui, preview, commands);
        if preview.run().runs_graphs && icon_button(ui, icons::ARROW_BEND_DOWN_RIGHT, "Next node").clicked() {
            commands.push(Command::Preview(PreviewCommand::NextNode));
        }
    });
    let mut time = preview.playhead();
    if ui
        .add_sized([68.0, 24.0], number_box(&mut time).dragging(0.02, 2).suffix(" s"))
        .named("Playhead")
        .changed()
    {
        commands.push(Command::Preview(PreviewCommand::Seek(time)));
    }
    egui::Popup::menu(&dropdown(ui, None, format!("{}×", number(preview.speed)), 0.0).named("Speed")).show(
        |ui| {
            for speed in [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0] {
                commands.extend(
                    ui.add(Button::selectable(speed == preview.speed, format!("{speed}×")))
                        .clicked()
                        .then_some(Command::Preview(PreviewCommand::Speed(speed))),
                );
            }
        },
    );
}

fn subject(ui: &mut Ui, preview: &Preview, document: &Document, commands: &mut Vec<Command>) {
    if let Some(inspector) = &preview.inspector {
        return inspector::controls(ui, preview, inspector, commands);
    }
    let (palette, subject, is_quick_look) =
        (palette(ui), preview.subject(document), preview.is_quick_look(document));
    if let Some(Asset::Scenario(scenario)) = subject.and(preview.run().trace.file.asset())
        && is_quick_look
        && preview.took.is_some()
        && icon_button(ui, icons::FLOPPY_DISK, "Save as a scenario").clicked()
    {
        commands.extend(save_as(preview, document, scenario.clone()));
    }
    let label = subject.map_or_else(
        || "Nothing to play".to_owned(),
        |file| format!("{}{}", if is_quick_look { "Quick look: " } else { "" }, file.name()),
    );
    // A quick look has the longer label, and no count of expectations beside it.
    let width = if is_quick_look { ui.available_width().clamp(200.0, 260.0) } else { 200.0 };
    let button =
        dropdown(ui, subject.map(|file| palette.of_asset(file.kind())), label, width).named("What plays");
    crate::ui::widgets::list_popup(&button).show(|ui| {
        ui.set_width(320.0);
        let files: Vec<_> = [AssetKind::Scenario, AssetKind::Ability, AssetKind::Effect]
            .iter()
            .flat_map(|kind| document.project().files().filter(|file| file.kind() == *kind))
            .collect();
        let note = |kind: AssetKind| if kind == AssetKind::Scenario { "scenario" } else { "quick look" };
        let candidates: Vec<Candidate<'_>> = files
            .iter()
            .map(|file| Candidate {
                text: file.name(),
                note: note(file.kind()),
                icon: palette.of_asset(file.kind()),
            })
            .collect();
        if let Some(index) = Search::new(button.id, &candidates).show(ui).and_then(|found| found.existing()) {
            commands.push(Command::Preview(PreviewCommand::Play(files[index].path().to_owned())));
            ui.close();
        }
    });
    let checks = preview.run().trace.outcomes.iter().filter(|outcome| outcome.verdict != Verdict::Done);
    let (failed, all) =
        (checks.clone().filter(|outcome| outcome.is_failure()).count(), checks.clone().count());
    let faults = checks.clone().filter(|outcome| matches!(outcome.verdict, Verdict::Fault { .. })).count();
    let ((glyph, colour), words) = match failed {
        _ if !is_quick_look && !preview.run().left_out.is_empty() => {
            (palette.of_problem(true), "Fails: errors".to_owned())
        }
        _ if faults > 0 => (palette.of_problem(true), format!("{} in play", counted(faults, "fault"))),
        0 if all == 0 => return,
        // The expectations after the stop were never tested.
        0 if preview.run().trace.stopped.is_some() => (palette.of_problem(true), "Fails: stopped".to_owned()),
        0 => ((icons::CHECK_CIRCLE, palette.good), format!("{} met", counted(all, "expectation"))),
        _ => (palette.of_problem(true), format!("{failed} of {all} failed")),
    };
    ui.label(RichText::new(words).color(colour));
    ui.label(icon(glyph).color(colour));
}

/// Asks for the name under which to keep a quick look.
pub(super) fn save_as(preview: &Preview, document: &Document, scenario: Scenario) -> Option<Command> {
    let file = preview.subject(document)?;
    Some(Command::Ask(Ask::create(Asset::Scenario(scenario), file.folder(), &format!("{}Test", file.name()))))
}

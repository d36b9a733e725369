//! The stage pane: the floor from above, the ability bar and the actors' cards, all as they are at the playhead.

use egui::{Event, Key, Popup, Rect, Ui, UiBuilder};
use gasworks_runtime::scenario::Point;
use gasworks_runtime::{ActorId, Distance, TaskInfo, Waiting};
use gasworks_schemas::assets::{Asset, AssetKind, Participant, Scenario};

use super::aiming::Pointing;
use super::{Preview, bar, beat, cards, end_turn, floor, tools, walking};
use crate::analysis::amendment::{self, Aim, Amendment};
use crate::document::{Document, Edit};
use crate::ui::Command;
use crate::ui::command::PreviewCommand;
use crate::ui::theme::{GAP, ROW, icons, palette};
use crate::ui::widgets::{empty_state, padded};

/// The width of the cards, where the pane is wide enough to have them beside the floor.
const CARDS: f32 = 250.0;

/// What the parts of the pane read, and what they ask for in one frame.
pub(super) struct Scene<'a> {
    pub preview: &'a Preview,
    pub document: &'a Document,
    pub caster: (&'a str, ActorId),
    pub target: Option<(&'a str, ActorId)>,
    /// Set by the floor, while the pointer is on it.
    pub pointing: Option<Pointing<'a>>,
    /// Whether keys are for the stage, and not for a text field, a menu or a dialog.
    pub has_keys: bool,
    pub commands: &'a mut Vec<Command>,
    pub amendments: Vec<Amendment>,
    takes_a_beat: bool,
}

impl<'a> Scene<'a> {
    pub fn position(&self, actor: ActorId) -> Option<Point> {
        self.preview.at_playhead.stage().position(actor)
    }

    pub fn scenario(&self) -> Option<&'a Scenario> {
        self.preview.run.trace.scenario()
    }

    /// When a step made by hand happens. It is rounded up, so that it comes after all that is on show.
    pub fn time(&self) -> f64 {
        (self.preview.playhead * 100.0 - 1e-6).ceil().max(0.0) / 100.0 + 0.0
    }

    /// Whether a key has just gone down.
    pub fn is_struck(&self, ui: &Ui, wanted: Key) -> bool {
        let is_it = |event: &Event| {
            matches!(event, Event::Key { key, pressed: true, repeat: false, modifiers, .. }
                if *key == wanted && !modifiers.command && !modifiers.alt)
        };
        self.has_keys && ui.input(|input| input.events.iter().any(is_it))
    }

    /// The scenario's actor that this is, or whose pack it is in.
    pub fn participant(&self, actor: ActorId) -> Option<(&'a str, &'a Participant)> {
        let name = self.preview.present.iter().find(|member| member.actor == actor)?.participant.as_ref()?;
        let (name, own) = self.scenario()?.actors.iter().find(|(other, _)| other == name)?;
        Some((name, own))
    }

    /// Where everyone stands at time 0.
    pub fn starting_places(&self) -> Vec<Point> {
        let start = self.preview.run.trace.starting();
        start.world().actors().filter_map(|actor| start.stage().position(actor)).collect()
    }

    pub fn metric(&self) -> Distance {
        self.document.project().settings().map(|settings| settings.distance).unwrap_or_default()
    }

    /// The caster's nodes that wait for a confirmation or an aim.
    pub fn questions(&self) -> impl Iterator<Item = TaskInfo<'a>> + use<'a> {
        let running = self.preview.casters_world().abilities(self.caster.1).into_iter().flatten();
        let tasks = running.flat_map(|running| running.tasks());
        tasks.filter(|task| matches!(task.waiting(), Waiting::Confirmation | Waiting::Aim))
    }

    /// Records a step of the caster's, and goes on.
    pub fn play(&mut self, keyword: &str, button: Option<&amendment::Button>, aim: &Aim) {
        self.amendments.extend(Amendment::played(self.time(), keyword, self.caster.0, button, aim));
        self.go_on();
    }

    /// Runs the clock. In a paused game of turns it moves on by one beat, and waits for the player again.
    pub fn go_on(&mut self) {
        if !self.preview.is_playing && beat::is_in_turns(self) {
            self.takes_a_beat = true;
        } else {
            self.ask(PreviewCommand::PlayOn);
        }
    }

    pub fn ask(&mut self, command: PreviewCommand) {
        self.commands.push(Command::Preview(command));
    }

    /// A quick look keeps the amendments beside it. A scenario gets them as one edit.
    fn record(mut self) {
        if self.takes_a_beat {
            beat::move_on(&mut self);
        }
        let played: Vec<_> = self.amendments.iter().filter_map(Amendment::as_played).cloned().collect();
        if !played.is_empty() {
            self.ask(PreviewCommand::Played(played));
        }
        let file = self.preview.subject(self.document).filter(|file| file.kind() == AssetKind::Scenario);
        match file.map(|file| (file.path(), file.asset())) {
            Some((path, Some(Asset::Scenario(scenario)))) if !self.amendments.is_empty() => {
                let mut scenario = scenario.clone();
                self.amendments.iter().for_each(|amendment| amendment.apply(&mut scenario));
                self.commands.push(Command::Edit(Edit::change(path, Asset::Scenario(scenario))));
            }
            Some(_) => {}
            None => self.commands.extend(
                self.amendments
                    .into_iter()
                    .map(|change| Command::Preview(PreviewCommand::Try(change.into()))),
            ),
        }
    }
}

pub fn stage(ui: &mut Ui, preview: &Preview, document: &Document, commands: &mut Vec<Command>) {
    if preview.is_filling
        && (preview.inspector.is_some() || (preview.caster().is_none() && !preview.is_working()))
    {
        commands.push(Command::Preview(PreviewCommand::Fill(false)));
    }
    if preview.inspector.is_some() {
        return padded(ui, |ui| cards::of_recording(ui, preview, document.project(), commands));
    }
    let Some(caster) = preview.caster() else {
        return empty_state(ui, icons::USER, "Nobody is here", "Add an actor to the scenario.");
    };
    let (target, has_keys) = (preview.target().map(|it| (it.name.as_str(), it.actor)), has_keys(ui));
    let mut scene = Scene {
        preview,
        document,
        caster,
        target,
        pointing: None,
        has_keys,
        commands,
        amendments: Vec::new(),
        takes_a_beat: false,
    };
    let is_attended = preview.is_filling || ui.rect_contains_pointer(ui.max_rect());
    if is_attended != preview.hand.is_attended {
        scene.ask(PreviewCommand::Attend(is_attended));
    }
    walking::steer(ui.ctx(), &mut scene, is_attended);
    padded(ui, |ui| {
        let all = ui.available_rect_before_wrap();
        if all.width() > (2.2 * CARDS).max(all.height()) {
            let (left, right) = all.split_left_right_at_x(all.right() - CARDS);
            let mut part =
                |name: &str, rect: Rect| ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect));
            play_area(&mut part("floor", left.with_max_x(left.right() - GAP)), &mut scene, f32::INFINITY);
            cards::show(&mut part("cards", right), &mut scene);
        } else {
            play_area(ui, &mut scene, (all.height() * 0.36).min(all.width()));
            ui.add_space(2.0);
            cards::show(ui, &mut scene);
        }
    });
    scene.record();
}

/// Enter and Esc take the focus from a field before the stage is drawn, so the frame before counts too.
fn has_keys(ui: &Ui) -> bool {
    let is_taken = ui.ctx().text_edit_focused()
        || Popup::is_any_open(ui.ctx())
        || ui.memory(|memory| memory.top_modal_layer().is_some());
    let id = ui.id().with("keys are taken");
    let was_taken = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), is_taken));
    !is_taken && !was_taken
}

/// The stage over the whole window, with the timeline beneath.
pub fn filled(ui: &mut Ui, preview: &Preview, document: &Document, commands: &mut Vec<Command>) {
    let (frame, height) = (egui::Frame::NONE.fill(palette(ui).pane), ui.available_height());
    let below = egui::Panel::bottom("timeline under the stage").resizable(true).frame(frame);
    below.default_size(height * 0.28).size_range(90.0..=(height * 0.7).max(90.0)).show(ui, |ui| {
        ui.set_min_size(ui.available_size());
        super::timeline(ui, preview, document, commands);
    });
    egui::CentralPanel::no_frame().frame(frame).show(ui, |ui| stage(ui, preview, document, commands));
}

fn play_area(ui: &mut Ui, scene: &mut Scene<'_>, most_height: f32) {
    let camera = ui.id().with(("camera", &scene.preview.subject));
    let builds_walls = tools::show(ui, scene, camera);
    if !scene.preview.run.trace.clients.is_empty() {
        ui.horizontal(|ui| {
            ui.weak("As seen by");
            super::network::view_picker(ui, scene.preview, "Stage view", scene.commands);
        });
        if scene.preview.seen_trace().client.is_some() {
            ui.weak("Projectiles fly as on the server.");
        }
    }
    let height =
        (ui.available_height() - bar::height(ui, scene) - end_turn::height(scene) - GAP).min(most_height);
    floor::show(ui, scene, camera, height.max(3.0 * ROW), builds_walls);
    bar::show(ui, scene);
    end_turn::show(ui, scene);
}

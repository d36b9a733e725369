//! Editing a scenario's steps on the timeline: adding, dragging, repeating and deleting.

use egui::containers::menu::{MenuConfig, SubMenuButton};
use egui::{
    Align2, Area, Button, Frame, Id, Key, Modifiers, Order, Popup, Rect, Response, ScrollArea, Sense, Ui,
    pos2,
};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, Scenario, ScenarioStep};

use super::lanes::Axis;
use super::step_marks::{self, Mark};
use super::{Preview, transport};
use crate::analysis::amendment::insert;
use crate::analysis::log::{describe_action, describe_outcome};
use crate::describe::words::{capitalised, number, round_step};
use crate::document::{Document, Edit};
use crate::ui::Command;
use crate::ui::command::PreviewCommand;
use crate::ui::forms::lone_step;
use crate::ui::theme::{bold, icons};
use crate::ui::widgets::{Form, Named, TreeRow, icon_button};

/// For a menu that has a search box to click in.
const STAYS_OPEN: egui::PopupCloseBehavior = egui::PopupCloseBehavior::CloseOnClickOutside;
const CARD_WIDTH: f32 = 560.0;
/// In points: how near a dragged step has to be to jump to another's time, and the finest grid between them.
const SNAP: f32 = 5.0;

#[derive(Clone, Default)]
struct State {
    /// The step whose card is open, and how many steps there were, since an undo may shift them.
    chosen: Option<(usize, usize)>,
    /// Where the card hangs. It stays there while its own fields change the step's time.
    anchor: Option<Rect>,
    /// Each dragged step with the time that it had, and where the pointer took hold.
    drag: Option<(Vec<(usize, f64)>, f32)>,
}

pub(super) struct StepRow<'a> {
    preview: &'a Preview,
    document: &'a Document,
    /// `None` for a quick look, which has no file to change.
    file: Option<&'a AssetFile>,
    scenario: &'a Scenario,
    id: Id,
    state: State,
    commands: &'a mut Vec<Command>,
}

impl<'a> StepRow<'a> {
    pub fn new(
        ui: &Ui,
        preview: &'a Preview,
        document: &'a Document,
        commands: &'a mut Vec<Command>,
    ) -> Option<Self> {
        preview.inspector.is_none().then_some(())?;
        let file = preview.scenario_file(document);
        let Asset::Scenario(scenario) = file.unwrap_or(&preview.run().trace.file).asset()? else {
            return None;
        };
        let id = ui.id().with(("steps", &preview.subject));
        let mut state: State = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        state.chosen.take_if(|(_, count)| *count != scenario.steps.len());
        Some(Self { preview, document, file, scenario, id, state, commands })
    }

    /// `behind` is the time axis, which has the clicks that miss every mark.
    pub fn show(mut self, ui: &Ui, row: Rect, axis: Axis, behind: &Response) {
        let (marks, was_chosen) = (step_marks::marks(self.scenario, row, axis), self.chosen());
        if let Some(place) = was_chosen {
            let mark = marks.iter().find(|mark| mark.steps.contains(&place));
            let anchor = self.state.anchor.filter(|_| self.state.drag.is_none());
            let rect = anchor.or(mark.map(|mark| mark.rect)).unwrap_or(row);
            self.state.anchor = Some(rect);
            self.card(ui, &Mark { rect, steps: mark.map_or_else(|| vec![place], |mark| mark.steps.clone()) });
        }
        self.state.anchor = self.state.anchor.filter(|_| self.chosen().is_some());
        let mut lit = Vec::new();
        for mark in &marks {
            lit.extend(self.mark(ui, mark, was_chosen).then_some(&mark.steps).into_iter().flatten());
        }
        self.drag(ui, axis);
        let is_on_row = behind.interact_pointer_pos().is_some_and(|pointer| pointer.y <= row.bottom());
        let opens = is_on_row && (behind.secondary_clicked() || behind.double_clicked());
        let menu = Popup::context_menu(behind).id(self.id.with("add")).close_behavior(STAYS_OPEN);
        menu.open_memory(opens.then_some(true.into())).show(|ui| self.add_menu(ui, self.preview.playhead));
        lit.extend(self.chosen());
        step_marks::draw(ui, self.preview, &marks, &lit, row, axis);
        ui.data_mut(|data| data.insert_temp(self.id, self.state));
    }

    fn chosen(&self) -> Option<usize> {
        self.state.chosen.map(|(place, _)| place)
    }

    fn choose(&mut self, place: usize) {
        self.state.chosen = self.file.map(|_| (place, self.scenario.steps.len()));
    }

    fn change(&mut self, change: impl FnOnce(&mut Scenario)) {
        let mut changed = self.scenario.clone();
        change(&mut changed);
        if let Some(file) = self.file.filter(|_| changed != *self.scenario) {
            self.commands.push(Command::Edit(Edit::change(file.path(), Asset::Scenario(changed))));
        }
    }

    fn delete(&mut self, place: usize) {
        self.change(|scenario| drop(scenario.steps.remove(place)));
        self.state.chosen = None;
    }

    fn words(&self, place: usize) -> String {
        capitalised(&describe_action(&self.scenario.steps[place].action))
    }

    /// Gives whether the pointer is on it.
    fn mark(&mut self, ui: &Ui, mark: &Mark, was_chosen: Option<usize>) -> bool {
        let (first, steps) = (mark.steps[0], &self.scenario.steps);
        let sense = if self.file.is_some() { Sense::click_and_drag() } else { Sense::click() };
        let (response, at) = (ui.interact(mark.rect, self.id.with(first), sense), steps[first].at);
        let name = format!("Steps at {} s", number(at));
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
        let chosen = was_chosen.filter(|chosen| mark.steps.contains(chosen));
        if response.clicked() {
            self.choose(chosen.unwrap_or(first));
            self.commands.push(Command::Preview(PreviewCommand::Seek(at)));
        }
        if response.drag_started_by(egui::PointerButton::Primary) {
            let held = mark.steps.iter().filter(|place| chosen.is_none_or(|chosen| chosen == **place));
            let grip = ui.input(|input| input.pointer.press_origin()).unwrap_or(mark.rect.center());
            self.state.drag = Some((held.map(|place| (*place, steps[*place].at)).collect(), grip.x));
        }
        let menu = if self.file.is_some() { Popup::context_menu(&response) } else { Popup::menu(&response) };
        let opens = self.file.is_none() && response.secondary_clicked();
        let menu = if opens { menu.open_memory(Some(true.into())) } else { menu };
        let has_menu = menu.show(|ui| self.mark_menu(ui, mark)).is_some();
        if !has_menu && chosen.is_none() {
            response.clone().on_hover_ui(|ui| self.tooltip(ui, mark, &name));
        }
        has_menu || response.hovered() || response.has_focus()
    }

    fn tooltip(&self, ui: &mut Ui, mark: &Mark, title: &str) {
        ui.label(bold(title));
        for place in mark.steps.iter().take(12) {
            let outcome = self.preview.run().trace.outcomes.iter().find(|outcome| outcome.step == *place);
            let told = outcome.map(|outcome| describe_outcome(outcome, self.scenario.steps.get(*place)));
            ui.label(told.unwrap_or_else(|| format!("{} (did not run)", self.words(*place))));
        }
    }

    /// It follows the pointer and not a mark, since marks join and part on the way.
    fn drag(&mut self, ui: &Ui, axis: Axis) {
        let pointer = ui.input(|input| input.pointer.latest_pos().filter(|_| input.pointer.primary_down()));
        let (Some((held, grip)), Some(pointer)) = (self.state.drag.take(), pointer) else { return };
        let (from, last) = (held[0].1, held[held.len() - 1].1);
        let x = axis.x(from) + pointer.x - grip;
        let others =
            self.scenario.steps.iter().enumerate().filter(|(place, _)| held.iter().all(|it| it.0 != *place));
        let near = others.map(|(_, step)| step.at).chain([from]).find(|at| (axis.x(*at) - x).abs() < SNAP);
        let grid = round_step(axis.span * f64::from(SNAP / axis.width));
        let to = near.unwrap_or((axis.time(x) / grid).round() * grid);
        let shift = (to - from).min(self.scenario.duration - last).max(-from);
        self.change(|scenario| {
            for (place, at) in &held {
                scenario
                    .steps
                    .get_mut(*place)
                    .into_iter()
                    .for_each(|step| step.at = ((at + shift) * 1e6).round() / 1e6);
            }
        });
        self.commands.push(Command::Preview(PreviewCommand::Seek(from + shift)));
        ui.ctx().set_cursor_icon(egui::CursorIcon::ResizeHorizontal);
        self.state.drag = Some((held, grip));
    }

    fn mark_menu(&mut self, ui: &mut Ui, mark: &Mark) {
        match mark.steps[..] {
            _ if self.file.is_none() => return self.offer_to_save(ui),
            [only] => self.step_menu(ui, only),
            _ => mark
                .steps
                .iter()
                .for_each(|it| drop(ui.menu_button(self.words(*it), |ui| self.step_menu(ui, *it)))),
        }
        ui.separator();
        let add = SubMenuButton::new("Add a step here").config(MenuConfig::new().close_behavior(STAYS_OPEN));
        add.ui(ui, |ui| self.add_menu(ui, self.scenario.steps[mark.steps[0]].at));
    }

    fn step_menu(&mut self, ui: &mut Ui, place: usize) {
        if ui.button("Edit").named("Edit the step").clicked() {
            self.choose(place);
        }
        let repeats = self.scenario.steps[place].every.is_some();
        if ui.button(if repeats { "Stop repeating" } else { "Repeat" }).clicked() {
            let every = (!repeats).then(|| round_step(self.scenario.duration / 10.0).max(0.001));
            self.change(|scenario| {
                (scenario.steps[place].every, scenario.steps[place].times) = (every, None)
            });
            every.into_iter().for_each(|_| self.choose(place));
        }
        if ui.add(Button::new("Delete").shortcut_text("Del")).named("Delete the step").clicked() {
            self.delete(place);
        }
    }

    fn add_menu(&mut self, ui: &mut Ui, at: f64) {
        let Some(file) = self.file else { return self.offer_to_save(ui) };
        let (at, form) = ((at * 1e6).round() / 1e6, Form::new(self.document, self.preview, file, None));
        ui.weak(format!("Add a step at {} s", number(at)));
        if let Some(action) = lone_step::choose_action(ui, form, self.scenario) {
            let mut place = 0;
            self.change(|scenario| place = insert(scenario, ScenarioStep::new(at, action)));
            self.state.chosen = Some((place, self.scenario.steps.len() + 1));
        }
    }

    fn offer_to_save(&mut self, ui: &mut Ui) {
        ui.weak("A quick look makes its own steps.");
        if ui.button("Save as a scenario to edit them…").clicked() {
            self.commands.extend(transport::save_as(self.preview, self.document, self.scenario.clone()));
            ui.close();
        }
    }

    /// The chosen step's fields, above its mark, so that the lanes stay in view.
    fn card(&mut self, ui: &Ui, mark: &Mark) {
        let (Some(place), Some(file), ctx) = (self.chosen(), self.file, ui.ctx()) else { return };
        let has_keys = ctx
            .memory(|memory| memory.focused().is_none_or(|it| it == self.id.with(mark.steps[0])))
            && !Popup::is_any_open(ctx);
        let area = Area::new(self.id.with("card")).order(Order::Middle).pivot(Align2::LEFT_BOTTOM);
        area.fixed_pos(pos2(mark.rect.left() - 40.0, mark.rect.top() - 16.0)).show(ctx, |ui| {
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.set_width(CARD_WIDTH);
                self.card_heading(ui, mark, place);
                let form = Form::new(self.document, self.preview, file, None);
                ui.push_id(place, |ui| lone_step::fields(ui, form, place, self.commands));
            });
        });
        let pressed = |key| has_keys && ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let click = ctx.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_click()));
        let is_on_a_pane = |pointer| ctx.layer_id_at(pointer).is_none_or(|layer| layer == ui.layer_id());
        if pressed(Key::Delete) || pressed(Key::Backspace) {
            self.delete(place);
        } else if pressed(Key::Escape) || click.is_some_and(is_on_a_pane) {
            self.state.chosen = None;
        }
    }

    fn card_heading(&mut self, ui: &mut Ui, mark: &Mark, place: usize) {
        ui.horizontal(|ui| {
            ui.label(bold(format!("Step {}", place + 1)));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if icon_button(ui, icons::X, "Close the step").clicked() {
                    self.state.chosen = None;
                }
                if icon_button(ui, icons::TRASH, "Delete this step").clicked() {
                    self.delete(place);
                }
            });
        });
        if mark.steps.len() > 1 {
            ScrollArea::vertical().max_height(130.0).min_scrolled_height(130.0).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for other in &mark.steps {
                    let (words, time) =
                        (self.words(*other), format!("{} s", number(self.scenario.steps[*other].at)));
                    let row = TreeRow {
                        text: &words,
                        note: &time,
                        selected: *other == place,
                        ..Default::default()
                    };
                    if row.show(ui).clicked() {
                        self.choose(*other);
                    }
                }
            });
            ui.separator();
        }
    }
}

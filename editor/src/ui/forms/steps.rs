//! A tree of steps, which can be dragged within and between its lists.

use egui::{Button, Id, Popup, Response, Sense, Ui};
use gasworks_schemas::assets::{PickWay, Reaction, Step};
use gasworks_schemas::formula::{Answers, Place, Scope};
use gasworks_schemas::graph::{Field, title};
use gasworks_schemas::path::FieldPath;

use super::step_fields;
use super::step_fields::Locals;
use super::step_menu;
use super::step_moves::{Address, Change, branches, can_move, shifted};
use crate::describe::words::number;
use crate::ui::theme::{ROW, icons, palette};
use crate::ui::widgets::{Form, TreeRow, column, icon_button};

const INDENT: f32 = 20.0;

/// One run of steps, whose `Let` names last to its end.
struct Run {
    id: Id,
    path: FieldPath,
    /// The names that can only be read.
    fixed: Vec<String>,
    change: Option<Change>,
}

struct Dragged {
    run: Id,
    from: Address,
}

pub(super) fn run(form: &mut Form<'_>, ui: &mut Ui, place: Place, steps: &mut Vec<Step>) {
    let scope = form.scope.moved_to(place);
    // Outside a reaction, its `amount` only tells what has happened.
    let fixed = if place == Place::Reaction { scope.locals.clone() } else { Vec::new() };
    show(form, ui, scope, fixed, steps);
}

pub(super) fn of_reaction(form: &mut Form<'_>, ui: &mut Ui, reaction: &mut Reaction) {
    let scope = Scope { answers: Answers::of(&reaction.on), ..form.scope.moved_to(Place::Reaction) };
    // After the deed, it is too late to change `amount`.
    let fixed = if reaction.on.can_alter() { Vec::new() } else { scope.locals.clone() };
    form.at("steps", |form| show(form, ui, scope, fixed, &mut reaction.steps));
}

/// No `Set` is offered the names in `fixed`.
pub(in crate::ui) fn show(
    form: &mut Form<'_>,
    ui: &mut Ui,
    scope: Scope,
    fixed: Vec<String>,
    steps: &mut Vec<Step>,
) {
    let mut run = Run { id: form.id(), path: form.path().clone(), fixed, change: None };
    form.within(scope, |form| run.list(form, ui, &[], steps));
    run.change.and_then(|change| change.apply(steps));
}

impl Run {
    /// What a `Set` can change where the form now is.
    fn settable(&self, form: &Form<'_>) -> Vec<String> {
        let vars = form.scope.vars.iter().filter(|var| form.scope.local(var).is_none());
        vars.chain(&form.scope.locals).filter(|name| !self.fixed.contains(name)).cloned().collect()
    }

    fn list(&mut self, form: &mut Form<'_>, ui: &mut Ui, list: &[usize], steps: &mut Vec<Step>) {
        for index in 0..steps.len() {
            let at = [list, &[index]].concat();
            form.at(index, |form| {
                let shown = ui.push_id(index, |ui| {
                    self.head(form, ui, &at, steps, index);
                    self.inner_lists(form, ui, &at, &mut steps[index]);
                    form.tell_problems(ui);
                });
                form.offer_for_jump(shown.response.rect, None);
            });
        }
        let end = [list, &[steps.len()]].concat();
        let line = ui.horizontal(|ui| {
            if let Some((step, effect)) = step_menu::show(form, ui, || self.settable(form)) {
                steps.push(step);
                form.edits.extend(effect);
            }
            ui.allocate_space([ui.available_width(), 0.0].into());
        });
        self.take_drop(ui, &line.response, |_| (end.clone(), line.response.rect.top()));
    }

    /// A step's own fields, between its handle and its buttons.
    fn head(&mut self, form: &mut Form<'_>, ui: &mut Ui, at: &[usize], steps: &mut [Step], index: usize) {
        let head = ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            self.handle(form, ui, at, steps, index);
            column(ui, ui.available_width() - ROW, |ui| {
                ui.spacing_mut().item_spacing.x = 6.0;
                let locals = Locals { run: &self.path, settable: &self.settable(form) };
                step_fields::show(form, ui, locals, &mut steps[index]);
            });
            if icon_button(ui, icons::TRASH, &format!("Remove {}", form.spoken())).clicked() {
                self.change = Some(Change::Remove(at.to_vec()));
            }
        });
        // A step takes the place of the one that it is dropped on, so on its way down a list it lands after it.
        let (rect, has_lists) = (head.response.rect, !branches(&mut steps[index]).is_empty());
        self.take_drop(ui, &head.response, |from| {
            let is_going_down = from.len() == at.len() && from.starts_with(&at[..at.len() - 1]) && from < at;
            match (is_going_down, has_lists) {
                (true, true) => ([at, &[0, 0]].concat(), rect.bottom()),
                (true, false) => (shifted(at, 1), rect.bottom()),
                (false, _) => (at.to_vec(), rect.top()),
            }
        });
    }

    fn inner_lists(&mut self, form: &mut Form<'_>, ui: &mut Ui, at: &[usize], step: &mut Step) {
        if let Step::Pick { ways, .. } = step {
            return indented(ui, |ui| form.at("ways", |form| self.ways(form, ui, at, ways)));
        }
        let topic = &format!("Step.{}", step.keyword());
        let outside = form.scope.nesting;
        let lists = step.fields_with_options().filter_map(|field| match field.value {
            Field::Steps(steps) => Some((field.name, field.options, steps)),
            _ => None,
        });
        for (branch, (field, options, steps)) in lists.enumerate() {
            form.scope.nesting = outside.inside(options.inside);
            let (list, is_empty) = ([at, &[branch]].concat(), steps.is_empty());
            let mut contents = |ui: &mut Ui| form.at(field, |form| self.list(form, ui, &list, steps));
            ui.push_id(field, |ui| {
                if branch > 0 {
                    ui.horizontal(|ui| {
                        ui.add_space(ROW);
                        Form::helped(ui.weak(field), topic, field);
                        is_empty.then(|| contents(ui));
                    });
                }
                if branch == 0 || !is_empty {
                    indented(ui, contents);
                }
            });
        }
        form.scope.nesting = outside;
    }

    /// Each with its weight above its steps.
    fn ways(&mut self, form: &mut Form<'_>, ui: &mut Ui, at: &[usize], ways: &mut Vec<PickWay>) {
        let total: Option<f64> = ways.iter().map(|way| Some(way.weight.as_number()?.max(0.0))).sum();
        let mut removed = None;
        for (branch, PickWay { weight, steps }) in ways.iter_mut().enumerate() {
            let mut way = |form: &mut Form<'_>, ui: &mut Ui| {
                ui.horizontal_top(|ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    column(ui, ui.available_width() - ROW, |ui| {
                        ui.spacing_mut().item_spacing.x = 6.0;
                        ui.horizontal_wrapped(|ui| {
                            ui.label(format!("Way {}", branch + 1));
                            form.inline(ui, ("PickWay", "weight"), "weight", |form, ui| {
                                form.magnitude(ui, weight)
                            });
                            if let Some((own, total)) =
                                weight.as_number().zip(total.filter(|total| *total > 0.0))
                            {
                                ui.weak(format!(
                                    "{}%",
                                    number((1000.0 * own.max(0.0) / total).round() / 10.0)
                                ));
                            }
                        });
                    });
                    if icon_button(ui, icons::TRASH, &format!("Remove {}", form.spoken())).clicked() {
                        removed = Some(branch);
                    }
                });
                indented(ui, |ui| {
                    form.at("steps", |form| self.list(form, ui, &[at, &[branch]].concat(), steps))
                });
            };
            form.at(branch, |form| ui.push_id(branch, |ui| way(form, ui)));
        }
        if let Some(branch) = removed {
            ways.remove(branch);
            form.has_removed = true;
        }
        ways.extend(Form::helped(form.add(ui, "Way"), "Step.Pick", "ways").clicked().then(PickWay::default));
    }

    fn handle(&mut self, form: &Form<'_>, ui: &mut Ui, at: &[usize], steps: &mut [Step], index: usize) {
        let name = format!("Move or duplicate {}", form.spoken());
        let handle = icon_button(ui, icons::DOTS_SIX_VERTICAL, &name).interact(Sense::drag());
        TreeRow { text: &title(steps[index].keyword()), ..TreeRow::default() }
            .offer_drag(&handle, || Dragged { run: self.id, from: at.to_vec() });
        Popup::menu(&handle).show(|ui| {
            for (label, change) in choices(at, steps, index) {
                if ui.add_enabled(change.is_some(), Button::new(label)).clicked() {
                    self.change = change;
                }
            }
        });
    }

    /// `gap` gives where a step from an address would land, and the height of the line that shows it.
    fn take_drop(&mut self, ui: &Ui, target: &Response, gap: impl FnOnce(&[usize]) -> (Address, f32)) {
        let Some(dragged) = target.dnd_hover_payload::<Dragged>().filter(|dragged| dragged.run == self.id)
        else {
            return;
        };
        let (to, y) = gap(&dragged.from);
        if can_move(&dragged.from, &to) {
            ui.painter().hline(target.rect.x_range(), y, (2.0, palette(ui).accent));
            if target.dnd_release_payload::<Dragged>().is_some() {
                self.change = Some(Change::Move { from: dragged.from.clone(), to });
            }
        }
    }
}

/// What a step's menu offers. An entry with no change is greyed out.
fn choices(at: &[usize], steps: &mut [Step], index: usize) -> Vec<(String, Option<Change>)> {
    let to = |to: Address| Change::Move { from: at.to_vec(), to };
    let mut choices = vec![
        ("Move up".to_owned(), (index > 0).then(|| to(shifted(at, -1)))),
        ("Move down".to_owned(), (index + 1 < steps.len()).then(|| to(shifted(at, 2)))),
    ];
    for (by, side) in [(-1, "above"), (1, "below")] {
        let Some(neighbour) = index.checked_add_signed(by).and_then(|index| steps.get_mut(index)) else {
            continue;
        };
        for (branch, (part, list)) in branches(neighbour).into_iter().enumerate() {
            let gap = [shifted(at, by), vec![branch, if by < 0 { list.len() } else { 0 }]].concat();
            choices.push((format!("Move into {part} {side}"), Some(to(gap))));
        }
    }
    if let [outer @ .., _, _] = at {
        choices.push(("Move out".to_owned(), Some(to(shifted(outer, 1)))));
    }
    choices.push(("Duplicate".to_owned(), Some(Change::Duplicate(at.to_vec()))));
    choices.push(("Wrap in an If".to_owned(), Some(Change::Wrap(at.to_vec()))));
    if branches(&mut steps[index]).iter().any(|(_, list)| !list.is_empty()) {
        choices.push(("Replace with its steps".to_owned(), Some(Change::Unwrap(at.to_vec()))));
    }
    choices
}

/// Sets a list in, with a line down from the handle of the step that holds it.
fn indented(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let shown = ui.horizontal_top(|ui| {
        ui.add_space(INDENT);
        column(ui, ui.available_width(), contents);
    });
    let rect = shown.response.rect;
    ui.painter().vline(
        rect.left() + ROW / 2.0,
        rect.y_range(),
        (1.5, palette(ui).accent.gamma_multiply(0.4)),
    );
}

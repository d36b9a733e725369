//! A tree of steps, which can be dragged within and between its lists.

use egui::{Button, Id, Popup, Response, Sense, Ui};
use gasworks_schemas::assets::{NameKind, Reaction, Step};
use gasworks_schemas::formula::Place;
use gasworks_schemas::graph::Field;
use gasworks_schemas::path::FieldPath;

use super::modifiers::likely_attribute;
use super::step_fields::{self, Locals};
use super::step_moves::{Address, Change, branches, can_move, shifted};
use crate::analysis::words::free_name;
use crate::ui::theme::{ROW, icons, palette};
use crate::ui::widgets::{Form, TreeRow, column, icon_button};

const INDENT: f32 = 20.0;

/// These lead the add menu. The other steps follow as they are declared.
const COMMON_STEPS: [&str; 5] = ["Modify", "Apply", "Remove", "RemoveSelf", "If"];

/// One run of steps, whose `Let` names last to its end.
struct Run {
    id: Id,
    path: FieldPath,
    /// How many of the first locals can only be read.
    fixed_locals: usize,
    change: Option<Change>,
}

struct Dragged {
    run: Id,
    from: Address,
}

pub(super) fn run(form: &mut Form<'_>, ui: &mut Ui, place: Place, steps: &mut Vec<Step>) {
    Run::show(form, ui, place, 0, steps);
}

pub(super) fn of_reaction(form: &mut Form<'_>, ui: &mut Ui, reaction: &mut Reaction) {
    // After the deed, it is too late to change `amount`.
    let fixed_locals = usize::from(!reaction.on.can_alter());
    form.at("steps", |form| Run::show(form, ui, Place::Reaction, fixed_locals, &mut reaction.steps));
}

impl Run {
    fn show(form: &mut Form<'_>, ui: &mut Ui, place: Place, fixed_locals: usize, steps: &mut Vec<Step>) {
        let mut run = Self { id: form.id(), path: form.path().clone(), fixed_locals, change: None };
        form.within(form.scope.moved_to(place), |form| run.list(form, ui, &[], steps));
        run.change.and_then(|change| change.apply(steps));
    }

    /// What a `Set` can change where the form now is.
    fn settable(&self, form: &Form<'_>) -> Vec<String> {
        let vars = form.scope.vars.iter().filter(|var| form.scope.local(var).is_none());
        vars.chain(form.scope.locals.iter().skip(self.fixed_locals)).cloned().collect()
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
            steps.extend(self.new_step(form, ui));
            ui.allocate_space([ui.available_width(), 0.0].into());
        });
        self.take_drop(ui, &line.response, |_| (end.clone(), line.response.rect.top()));
    }

    fn new_step(&self, form: &Form<'_>, ui: &mut Ui) -> Option<Step> {
        let mut step = form.add_one_of(ui, "Step", "Step", || menu(form.scope.place))?;
        for (_, field) in step.fields() {
            match field {
                Field::Name(NameKind::Attribute, attribute) => *attribute = likely_attribute(form.names()),
                Field::Variable(name) => *name = self.settable(form).pop().unwrap_or_default(),
                Field::Declaration(name) => {
                    *name = free_name(name, |name| form.scope.local(name).or(form.scope.var(name)).is_some())
                }
                _ => {}
            }
        }
        Some(step)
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

    fn handle(&mut self, form: &Form<'_>, ui: &mut Ui, at: &[usize], steps: &mut [Step], index: usize) {
        let name = format!("Move or duplicate {}", form.spoken());
        let handle = icon_button(ui, icons::DOTS_SIX_VERTICAL, &name).interact(Sense::drag());
        TreeRow { text: steps[index].keyword(), ..TreeRow::default() }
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

/// The steps that can be added in a place, each with its keyword.
fn menu(place: Place) -> Vec<(&'static str, Step)> {
    let mut steps = Step::blanks();
    if place == Place::OnExecute {
        steps.retain(|step| !matches!(step, Step::RemoveSelf { .. }));
    }
    steps.sort_by_key(|step| {
        COMMON_STEPS.iter().position(|common| *common == step.keyword()).unwrap_or(usize::MAX)
    });
    steps.into_iter().map(|step| (step.keyword(), step)).collect()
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
        let keyword = neighbour.keyword();
        for (branch, (field, list)) in branches(neighbour).into_iter().enumerate() {
            let gap = [shifted(at, by), vec![branch, if by < 0 { list.len() } else { 0 }]].concat();
            let part = if branch == 0 { keyword } else { field };
            choices.push((format!("Move into the {part} {side}"), Some(to(gap))));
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

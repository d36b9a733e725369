//! The menu of steps to add, which offers only those that are valid in a place.

use egui::{Popup, RichText, Ui};
use gasworks_schemas::assets::{NameKind, Party, Step};
use gasworks_schemas::formula::{Answers, Place, Scope};
use gasworks_schemas::graph::Field;

use super::modifiers::likely_attribute;
use crate::describe::words::free_name;
use crate::ui::widgets::{Form, Named};

const GROUPS: [&str; 5] = ["Numbers", "Effects", "Flow", "The world", "Abilities and game"];

/// A place in `GROUPS`.
fn group(step: &Step) -> usize {
    use Step::*;
    match step {
        Modify { .. } | Let { .. } | Set { .. } | SetContext { .. } => 0,
        Apply { .. } | Remove { .. } | RemoveSelf { .. } | Extend { .. } | Refuse | Reapply { .. } => 1,
        If { .. } | Nearby { .. } | Each { .. } | Repeat { .. } | Pick { .. } => 2,
        Launch { .. } | Spawn { .. } | Despawn { .. } | Link { .. } | Unlink { .. } => 3,
        ChangeCooldown { .. }
        | Advance { .. }
        | Activate { .. }
        | Send { .. }
        | Cue { .. }
        | Custom { .. } => 4,
    }
}

/// Whether the steps of this place belong to an effect.
pub(super) fn has_own_effect(place: Place) -> bool {
    !matches!(place, Place::OnExecute | Place::Do)
}

/// A new step of each kind that is valid in a scope. `settable` is what a `Set` could change there.
pub(in crate::ui) fn blanks(form: &Form<'_>, scope: &Scope, settable: &[String]) -> Vec<Step> {
    use Step::*;
    let mut steps = Step::blanks();
    steps.retain(|step| match step {
        RemoveSelf { .. } => has_own_effect(scope.place),
        Refuse => scope.answers == Answers::Coming,
        Reapply { .. } => scope.answers != Answers::NoApplication,
        _ => true,
    });
    steps.sort_by_key(|step| !matches!(step, Modify { .. }));
    for step in &mut steps {
        match step {
            Link { to, .. } if scope.nesting.has_other => *to = Party::Other,
            // In the rounds of `Nearby` or `Each`, the target is the one who looks, and not the one who is found.
            Modify { on, .. }
            | Apply { on, .. }
            | Remove { on, .. }
            | ChangeCooldown { on, .. }
            | Send { on, .. }
            | Cue { on, .. }
            | Despawn { on }
            | Advance { on, .. }
            | Activate { on, .. }
            | Launch { at: on, .. }
            | Spawn { at: on, .. }
                if scope.nesting.has_count =>
            {
                *on = Party::Other
            }
            _ => {}
        }
        for (_, field) in step.fields() {
            match field {
                Field::Name(NameKind::Attribute, attribute) => *attribute = likely_attribute(form.names()),
                Field::Variable(name) => *name = settable.last().cloned().unwrap_or_default(),
                Field::Declaration(name) => {
                    *name = free_name(name, |name| scope.local(name).or(scope.var(name)).is_some())
                }
                _ => {}
            }
        }
    }
    steps
}

/// The button under a list of steps.
pub(super) fn show(form: &Form<'_>, ui: &mut Ui, settable: impl FnOnce() -> Vec<String>) -> Option<Step> {
    let mut chosen = None;
    Popup::menu(&form.add(ui, "Step")).show(|ui| {
        let steps = blanks(form, &form.scope, &settable());
        let mut columns = [0, 1, 2, 3, 4].map(|place| steps.iter().filter(move |step| group(step) == place));
        egui::Grid::new("steps").min_col_width(84.0).spacing([4.0, 0.0]).show(ui, |ui| {
            for title in GROUPS {
                ui.horizontal(|ui| {
                    ui.add_space(ui.spacing().button_padding.x);
                    ui.add(egui::Label::new(RichText::new(title).size(12.0).weak()).extend());
                });
            }
            loop {
                let row = columns.each_mut().map(Iterator::next);
                if row.iter().all(Option::is_none) {
                    break;
                }
                ui.end_row();
                for step in row {
                    let Some(keyword) = step.map(Step::keyword) else {
                        ui.label("");
                        continue;
                    };
                    let button = ui.button(keyword).named(format!("New {keyword}"));
                    if Form::helped(button, "Step", keyword).clicked() {
                        chosen = step.cloned();
                    }
                }
            }
        });
    });
    chosen
}

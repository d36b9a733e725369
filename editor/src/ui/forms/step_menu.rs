//! The menu of steps to add, which offers only those that are valid in a place.

use egui::{Key, Popup, PopupCloseBehavior, RichText, Ui};
use gasworks_schemas::assets::{NameKind, Party, Step};
use gasworks_schemas::formula::{Answers, Place, Scope};
use gasworks_schemas::graph::{Field, title};
use gasworks_schemas::help::help;
use gasworks_schemas::names::fold;

use crate::describe::caster::IN_ABILITY;
use crate::describe::words::free_name;
use crate::document::Edit;
use crate::document::skills::Mechanic;
use crate::document::skills::conventions::likely_attribute;
use crate::document::skills::on_hit::apply_step;
use crate::ui::widgets::{Form, Named, filter_box};

const WIDTH: f32 = 470.0;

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

/// The help of an ability's steps speaks of the caster, where an effect's speaks of the source.
pub(super) fn help_topic(form: &Form<'_>, topic: &str) -> String {
    if form.scope.place.is_in_ability() { format!("{IN_ABILITY}{topic}") } else { topic.to_owned() }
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

/// The button under a list of steps. A ready-made step comes with the edit that makes its effect.
pub(super) fn show(
    form: &Form<'_>,
    ui: &mut Ui,
    settable: impl FnOnce() -> Vec<String>,
) -> Option<(Step, Option<Edit>)> {
    let button = form.add(ui, "Step");
    let id = button.id.with("query");
    if button.clicked() {
        ui.data_mut(|data| data.remove::<String>(id));
        // The Enter that opens the menu must not also choose from it.
        ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
    }
    let menu = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(WIDTH);
        let mut query: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let is_entered = !query.trim().is_empty() && ui.input(|input| input.key_pressed(Key::Enter));
        let field = filter_box(ui, &mut query, "Search steps", WIDTH);
        if ui.memory(|memory| memory.focused().is_none()) || button.has_focus() {
            field.request_focus();
        }
        let chosen = choose(form, ui, &settable(), &fold(query.trim()), is_entered);
        ui.data_mut(|data| data.insert_temp(id, query));
        if chosen.is_some() {
            ui.close();
        }
        chosen
    });
    menu?.inner
}

/// Shows what matches. Enter takes a step that is named so, or else the first ready-made one, or else any step.
fn choose(
    form: &Form<'_>,
    ui: &mut Ui,
    settable: &[String],
    query: &str,
    is_entered: bool,
) -> Option<(Step, Option<Edit>)> {
    let mut steps = blanks(form, &form.scope, settable);
    steps.retain(|step| {
        let words = fold(&format!(
            "{} {}",
            step.keyword(),
            help("Step", step.keyword()).map_or("", |help| &help.text)
        ));
        query.split_whitespace().all(|word| words.contains(word))
    });
    let mechanics: Vec<Mechanic> =
        Mechanic::ALL.into_iter().filter(|mechanic| mechanic.matches(query)).collect();
    if steps.is_empty() && mechanics.is_empty() {
        ui.weak("Nothing matches");
    }
    let mut step = plain_steps(form, ui, &steps);
    let mut mechanic = ready_made(ui, &mechanics);
    if is_entered {
        step = steps.iter().find(|step| fold(step.keyword()).starts_with(&query.replace(' ', "")));
        mechanic = mechanics.first().copied();
        if mechanic.is_none() {
            step = step.or(steps.first());
        }
    }
    if let Some(step) = step {
        return Some((step.clone(), None));
    }
    let mechanic = mechanic?;
    let name = mechanic.name_for(form.names(), form.file.name());
    let on = if mechanic.is_for_caster() {
        Party::Source
    } else if form.scope.nesting.has_count {
        Party::Other
    } else {
        Party::Target
    };
    Some((
        apply_step(&name, on),
        Some(Edit::CreateMechanic { folder: form.file.folder().to_owned(), name, mechanic }),
    ))
}

fn heading(ui: &mut Ui, title: &str) {
    ui.horizontal(|ui| {
        ui.add_space(ui.spacing().button_padding.x);
        ui.add(egui::Label::new(RichText::new(title).size(12.0).weak()).extend());
    });
}

fn plain_steps<'a>(form: &Form<'_>, ui: &mut Ui, steps: &'a [Step]) -> Option<&'a Step> {
    if steps.is_empty() {
        return None;
    }
    let mut chosen = None;
    let mut columns = [0, 1, 2, 3, 4].map(|place| steps.iter().filter(move |step| group(step) == place));
    egui::Grid::new("steps").min_col_width(84.0).spacing([4.0, 0.0]).show(ui, |ui| {
        for title in GROUPS {
            heading(ui, title);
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
                let button = ui.button(title(keyword)).named(format!("New {keyword}"));
                if Form::helped(button, &help_topic(form, "Step"), keyword).clicked() {
                    chosen = step;
                }
            }
        }
    });
    chosen
}

fn ready_made(ui: &mut Ui, mechanics: &[Mechanic]) -> Option<Mechanic> {
    if mechanics.is_empty() {
        return None;
    }
    let mut chosen = None;
    heading(ui, "Ready-made: applies a new effect");
    ui.horizontal_wrapped(|ui| {
        for mechanic in mechanics {
            let button = ui.add(egui::Button::new(mechanic.title()).wrap_mode(egui::TextWrapMode::Extend));
            if button
                .named(format!("New {}", mechanic.title()))
                .on_hover_text(mechanic.description())
                .clicked()
            {
                chosen = Some(*mechanic);
            }
        }
    });
    chosen
}

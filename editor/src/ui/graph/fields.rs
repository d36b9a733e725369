//! A node's fields, drawn by how each is treated, so that a new kind of node needs nothing here.

use egui::Ui;
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{
    Asset, Comparison, Confirmation, CooldownChange, NameKind, Node, Pairs, Whom,
};
use gasworks_schemas::formula::{Place, Scope, is_identifier};
use gasworks_schemas::graph::{Field, Setting, title};
use gasworks_schemas::names::same_name;

use super::picture::Card;
use super::{carried, do_node};
use crate::describe::caster::{SHAPES, whom_title};
use crate::describe::units::Units;
use crate::describe::words::capitalised;
use crate::document::graph::free_name;
use crate::ui::forms::choices::{ANY_SOURCE, COOLDOWN_CHANGES, COOLDOWNS, SIDES};
use crate::ui::forms::query;
use crate::ui::theme::icons;
use crate::ui::widgets::{Form, icon_button};

const MAX_WAYS: u32 = 64;
const SHORT_LABEL: f32 = 64.0;

/// Gives the new order of the node's numbered pins, if that has changed.
pub fn show(
    form: &mut Form<'_>,
    ui: &mut Ui,
    setting: &Setting<'_>,
    card: &Card,
    node: &mut Node,
) -> Option<Vec<usize>> {
    let (topic, original, mut order) = (format!("Node.{}", node.keyword()), node.clone(), None);
    let mut scope = setting.scope();
    if let Node::Formula { inputs, .. } = &original {
        scope.locals.extend(inputs.iter().cloned());
    }
    let context = Context { setting, card, node: &original, path: form.path().clone() };
    form.within(scope, |form| {
        let mut fields = node.fields();
        fields.sort_by_key(|(name, _)| place_in_panel(&original, name));
        for (name, field) in fields {
            let pins = || card.inputs.iter().filter(|socket| socket.pin.field == Some(name));
            let is_list = matches!(field, Field::Weights(_) | Field::Arguments(_));
            let by_wire = !is_list && pins().any(|socket| socket.is_wired);
            if !by_wire && !is_used(&original, name) {
                continue;
            }
            // A variable that holds no number has no formula.
            if matches!(field, Field::Number(_)) && pins().next().is_none() {
                continue;
            }
            let label = label(&original, name, setting);
            match field {
                Field::Steps(steps) => do_node::show_steps(form, ui, setting, steps),
                Field::Flag(own) if name == "own" => form.row(ui, (&topic, name), &label, |form, ui| {
                    worded(form, ui, "", own, &[(false, ANY_SOURCE), (true, "caster")])
                }),
                Field::Flag(flag) => form.check_box(ui, (&topic, name), &label, flag),
                _ if by_wire => form.row(ui, (&topic, name), &label, |_, ui| drop(ui.label("From its wire"))),
                // It has too many fields to give each two lines.
                Field::Number(_) | Field::Whom(_) | Field::Start(_) | Field::Side(_)
                    if matches!(original, Node::LaunchProjectile { .. }) =>
                {
                    ui.horizontal_wrapped(|ui| {
                        form.inline(ui, (&topic, name), &label, |form, ui| {
                            ui.add_space((ui.max_rect().left() + SHORT_LABEL - ui.cursor().left()).max(0.0));
                            context.line(form, ui, name, field)
                        })
                    });
                }
                field => form.block(ui, (&topic, name), &label, |form, ui| {
                    order = context.field(form, ui, name, field).or(order.take());
                }),
            }
        }
    });
    carried::sections(form, ui, card, &original);
    order
}

/// Fields keep their order in the file, but for those that the others depend on.
fn place_in_panel(node: &Node, field: &str) -> u8 {
    match (node, field) {
        (Node::Do { .. }, "to") | (Node::ChangeCooldown { .. }, "which") => 0,
        (Node::LaunchProjectile { .. }, "effect" | "at" | "side" | "start") => 0,
        _ => 1,
    }
}

fn is_used(node: &Node, field: &str) -> bool {
    match (node, field) {
        (Node::WaitTargetData { shape, .. }, _) => shape.uses(field),
        (Node::ChangeCooldown { ability, tags, .. }, "which") => ability.is_none() && tags.is_empty(),
        (Node::ChangeCooldown { change, .. }, "amount") => *change != CooldownChange::Reset,
        _ => true,
    }
}

/// A node that has a step's job has the step's words, whatever its file calls the field.
fn label(node: &Node, field: &str, setting: &Setting<'_>) -> String {
    let words = match (node, field) {
        (Node::RemoveEffect { .. }, "from") | (Node::ChangeCooldown { .. }, "of") => "On",
        (Node::RemoveEffect { .. }, "own") | (Node::LaunchProjectile { .. }, "start") => "From",
        (Node::RemoveEffect { .. }, "stacks") => "Stacks of each",
        (Node::ChangeCooldown { .. }, "which") => "Of",
        (Node::ChangeCooldown { .. }, "ability") if is_used(node, "which") => "Or only of",
        (Node::ChangeCooldown { .. }, "ability") => "Of",
        (Node::ChangeCooldown { .. } | Node::RemoveEffect { .. }, "tags") => "Tagged",
        (Node::ChangeCooldown { change: CooldownChange::SpeedUp, .. }, "amount") => "By a factor of",
        (Node::ChangeCooldown { ability, tags, which, .. }, "amount") => {
            return format!(
                "By {}",
                Units::of_graph(setting).of_cooldowns(ability.as_deref(), tags, *which).noun()
            );
        }
        (Node::LaunchProjectile { .. }, "filter") => "Only one who",
        (Node::LaunchProjectile { .. }, "shotgun") => "Can all hit one",
        (Node::LaunchProjectile { .. }, "stop_at_aim") => "Stops at its aim",
        (Node::LaunchProjectile { .. }, "on_end") => "As it ends",
        (Node::Do { .. }, "to") => "Runs for",
        _ => return title(field),
    };
    words.to_owned()
}

struct Context<'a> {
    setting: &'a Setting<'a>,
    card: &'a Card,
    node: &'a Node,
    path: gasworks_schemas::path::FieldPath,
}

impl Context<'_> {
    fn field(&self, form: &mut Form<'_>, ui: &mut Ui, name: &str, field: Field<'_>) -> Option<Vec<usize>> {
        match field {
            Field::Weights(weights) => {
                return ordered(form, ui, weights, "Way", 1.0.into(), |form, ui, weight| {
                    form.magnitude(ui, weight)
                });
            }
            Field::Tags(cases) if matches!(self.node, Node::SwitchOnTag { .. }) => {
                let case = |form: &mut Form<'_>, ui: &mut Ui, tag: &mut String| {
                    form.name_in(ui, ui.available_width(), NameKind::Tag, tag);
                };
                return ordered(form, ui, cases, "Case", String::new(), case);
            }
            Field::Inputs(inputs) => self.inputs(form, ui, inputs),
            Field::Arguments(arguments) => self.arguments(form, ui, name, arguments),
            Field::NumbersBy(_, values) => carried::caller(form, ui, self.node, values),
            Field::Query(filter) => query::show(form, ui, filter),
            field => drop(ui.horizontal_wrapped(|ui| self.line(form, ui, name, field))),
        }
        None
    }

    fn line(&self, form: &mut Form<'_>, ui: &mut Ui, name: &str, field: Field<'_>) {
        match field {
            Field::Number(formula) => form.magnitude(ui, formula),
            Field::Condition(formula) | Field::Expression(formula) => form.formula(ui, formula),
            Field::OptionalNumber(formula) | Field::SortKey(formula) => {
                form.optional_formula(ui, formula, "left out", None)
            }
            Field::Name(kind, name) => form.name_in(ui, 230.0, kind, name),
            Field::OptionalName(kind, name) => form.optional_name(ui, kind, name, "Left out"),
            Field::Tags(tags) => form.names_list(ui, NameKind::Tag, tags),
            Field::Variable(name) => {
                let names: Vec<String> = self.setting.variables().map(|(name, _)| name.to_owned()).collect();
                form.one_of(ui, name, &names);
            }
            Field::Section(section) => {
                let mut chosen = Some(section.clone()).filter(|section| !section.is_empty());
                form.optional_one_of(ui, &mut chosen, "Left out", &self.sections());
                *section = chosen.unwrap_or_default();
            }
            Field::Count(count) => {
                // Buttons and no typing: a count of 1 on the way to 12 would drop wires.
                let fewer = icon_button(ui, icons::MINUS, "Fewer ways").clicked();
                ui.label(count.to_string());
                match (fewer, icon_button(ui, icons::PLUS, "More ways").clicked()) {
                    (true, _) => *count = count.saturating_sub(1).clamp(1, MAX_WAYS),
                    (_, true) => *count = count.saturating_add(1).min(MAX_WAYS),
                    _ => {}
                }
            }
            Field::Whom(whom) | Field::Start(whom) => {
                let all = [Whom::Target, Whom::Owner, Whom::Item, Whom::Instigator, Whom::Aim];
                let takes_aim = matches!(name, "at" | "start") || matches!(self.node, Node::GetActors { .. });
                let all = all.map(|whom| (whom, whom_title(whom)));
                form.choice(ui, "Whom", whom, &all[..all.len() - usize::from(!takes_aim)], 0.0)
            }
            Field::Live(condition) => form
                .within(Scope { place: Place::Until, ..form.scope.clone() }, |form| {
                    form.formula(ui, condition)
                }),
            Field::Side(side) => worded(form, ui, "Side", side, &SIDES),
            Field::Cooldowns(which) => worded(form, ui, "Cooldowns", which, &COOLDOWNS),
            Field::Shape(shape) => form.choice(ui, "Shape", shape, &SHAPES, 0.0),
            Field::Confirmation(when) => {
                use Confirmation::{Host, HostMany, Instant, User};
                choice(form, ui, "Confirmation", when, &[Instant, User, Host, HostMany]);
            }
            Field::Comparison(comparison) => {
                use Comparison::{Above, AtLeast, AtMost, Below};
                choice(form, ui, "Comparison", comparison, &[Below, AtMost, AtLeast, Above]);
            }
            Field::CooldownChange(change) => worded(form, ui, "CooldownChange", change, &COOLDOWN_CHANGES),
            Field::Weights(_)
            | Field::Arguments(_)
            | Field::Inputs(_)
            | Field::Query(_)
            | Field::Flag(_)
            | Field::Steps(_)
            | Field::NumbersBy(..) => {}
            // Only steps have these.
            Field::Declaration(_)
            | Field::Text(_)
            | Field::Numbers(_)
            | Field::Party(_)
            | Field::OptionalSource(_)
            | Field::Op(_)
            | Field::Names(..)
            | Field::OptionalParty(_)
            | Field::ActorSet(_)
            | Field::LinkPlace(_)
            | Field::Ways(_) => {}
        }
    }

    fn sections(&self) -> Vec<String> {
        let (Node::PlayMontage { montage, .. } | Node::JumpToSection { montage, .. }) = self.node else {
            return Vec::new();
        };
        let Setting { names, project, .. } = self.setting;
        match names
            .find(NameKind::Montage, montage)
            .ok()
            .and_then(|index| names.asset(project, NameKind::Montage, index))
        {
            Some(Asset::Montage(montage)) => {
                montage.sections.iter().map(|section| section.name.clone()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Wires go by an input's name, so they need no help to follow a new order.
    fn inputs(&self, form: &mut Form<'_>, ui: &mut Ui, inputs: &mut Vec<String>) {
        let taken: Vec<String> = self.card.inputs.iter().map(|socket| socket.pin.name.to_string()).collect();
        let letter = ('a'..='z').map(String::from).find(|letter| !taken.contains(letter));
        let fresh = free_name(&letter.unwrap_or_else(|| "input".to_owned()), &taken);
        ordered(form, ui, inputs, "Input", fresh, |form, ui, name| {
            rename_local(form, ui, name, &self.path, &taken)
        });
    }

    /// A line for each declared pin, and one for each value that has no pin.
    fn arguments(&self, form: &mut Form<'_>, ui: &mut Ui, field: &str, arguments: &mut Pairs<Formula>) {
        let pins = || self.card.inputs.iter().filter(|socket| socket.pin.field == Some(field));
        for (place, socket) in pins().enumerate() {
            let given = arguments.iter().position(|(name, _)| same_name(name, &socket.pin.name));
            let before = given.map_or_else(|| 0.0.into(), |index| arguments[index].1.clone());
            let mut value: Formula = before.clone();
            ui.push_id(place, |ui| {
                ui.horizontal_wrapped(|ui| {
                    ui.label(socket.pin.name.as_str());
                    if socket.is_wired {
                        ui.weak("from its wire");
                    } else {
                        // Values are kept in the pins' order, so that a field's path holds still as it is typed in.
                        form.at(given.unwrap_or(place), |form| form.magnitude(ui, &mut value));
                    }
                })
            });
            if value != before {
                let others = std::mem::take(arguments);
                let old = |pin: &str| others.iter().find(|(name, _)| same_name(name, pin)).cloned();
                arguments.extend(pins().map(|socket| {
                    old(&socket.pin.name).unwrap_or((socket.pin.name.to_string(), 0.0.into()))
                }));
                arguments.extend(
                    others
                        .iter()
                        .filter(|(name, _)| !pins().any(|socket| same_name(name, &socket.pin.name)))
                        .cloned(),
                );
                arguments[place].1 = value;
            }
        }
        if pins().next().is_none() {
            ui.weak("None");
        }
        arguments.retain(|(name, _)| {
            pins().any(|socket| same_name(name, &socket.pin.name))
                || !ui.button(format!("Remove “{name}”")).clicked()
        });
    }
}

/// A variable's or an input's name. One that formulas could not use, or that is `taken`, is refused.
pub fn rename_local(
    form: &mut Form<'_>,
    ui: &mut Ui,
    name: &str,
    within: &gasworks_schemas::path::FieldPath,
    taken: &[String],
) {
    let id = form.id().with("refused");
    if let Some(new) = form.declared_name(ui, name, 100.0) {
        let why = if taken.iter().any(|other| other != name && same_name(other, &new)) {
            format!("“{new}” is taken")
        } else if is_identifier(&new) {
            form.renamed_local = Some((within.clone(), name.to_owned(), new));
            String::new()
        } else {
            "Use letters, digits and _".to_owned()
        };
        ui.data_mut(|data| data.insert_temp(id, why));
    }
    if ui.input(|input| input.pointer.any_pressed()) {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    if let Some(why) = ui.data(|data| data.get_temp::<String>(id)).filter(|why| !why.is_empty()) {
        ui.colored_label(ui.visuals().warn_fg_color, why);
    }
}

pub fn choice<T: Clone + std::fmt::Debug + Send + Sync + 'static>(
    form: &mut Form<'_>,
    ui: &mut Ui,
    topic: &str,
    value: &mut T,
    options: &[T],
) {
    let titles: Vec<String> = options.iter().map(|option| title(&format!("{option:?}"))).collect();
    let options: Vec<(T, &str)> = options.iter().cloned().zip(titles.iter().map(String::as_str)).collect();
    form.choice(ui, topic, value, &options, 0.0);
}

/// A choice in a step's words.
fn worded<T: Copy + std::fmt::Debug + Send + Sync + 'static>(
    form: &mut Form<'_>,
    ui: &mut Ui,
    topic: &str,
    value: &mut T,
    options: &[(T, &str)],
) {
    let titles: Vec<String> = options.iter().map(|(_, words)| capitalised(words)).collect();
    let options: Vec<(T, &str)> =
        options.iter().zip(&titles).map(|((option, _), title)| (*option, &**title)).collect();
    form.choice(ui, topic, value, &options, 0.0);
}

/// A list with a line for each item. If an item was moved or removed, gives where each was before.
pub fn ordered<T: Clone>(
    form: &mut Form<'_>,
    ui: &mut Ui,
    items: &mut Vec<T>,
    noun: &str,
    fresh: T,
    mut item: impl FnMut(&mut Form<'_>, &mut Ui, &mut T),
) -> Option<Vec<usize>> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    for (index, value) in items.iter_mut().enumerate() {
        let mut line = |form: &mut Form<'_>, ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if icon_button(ui, icons::X, &format!("Remove {}", form.spoken())).clicked() {
                order.remove(index);
            }
            let up = format!("Move {} up", form.spoken());
            if ui.add_enabled_ui(index > 0, |ui| icon_button(ui, icons::ARROW_UP, &up)).inner.clicked() {
                order.swap(index, index - 1);
            }
            item(form, ui, value);
        };
        form.at(index, |form| ui.push_id(index, |ui| ui.horizontal_wrapped(|ui| line(form, ui))));
    }
    let has_changed = !order.iter().copied().eq(0..items.len());
    if has_changed {
        *items = order.iter().map(|index| items[*index].clone()).collect();
    }
    items.extend(form.add(ui, noun).clicked().then_some(fresh));
    has_changed.then_some(order)
}

//! The `Do` node: its steps, and the steps that the add menu offers as nodes.

use egui::Ui;
use gasworks_schemas::assets::{Node, Party, Step, ValueKind, Whom};
use gasworks_schemas::formula::{EVENT_MAGNITUDE, Place, Scope};
use gasworks_schemas::graph::{Setting, lone_step};
use gasworks_schemas::help::{Help, help};

use super::picture::Card;
use crate::manual;
use crate::ui::forms::{step_menu, steps};
use crate::ui::widgets::Form;
use crate::ui::widgets::help::offer_on_canvas;

/// A `Do` node with one step has that step's.
pub fn node_help(node: &Node) -> Option<&'static Help> {
    lone_step(node).map_or_else(|| help("Node", node.keyword()), |step| help("Step", step.keyword()))
}

/// Leads F1 over a card to its node in the manual.
pub(super) fn offer_help(ui: &Ui, card: &Card) {
    offer_on_canvas(ui, card.rect, || match card.node.as_ref().map(|node| (node, lone_step(node))) {
        Some((_, Some(step))) => manual::Place::of_field("Step", step.keyword()),
        Some((node, None)) => manual::Place::of_field("Node", node.keyword()),
        None => manual::Place::of_field("Node", &card.name),
    });
}

fn scope(setting: &Setting<'_>) -> Scope {
    Scope { place: Place::Do, ..setting.scope() }
}

pub fn show_steps(form: &mut Form<'_>, ui: &mut Ui, setting: &Setting<'_>, list: &mut Vec<Step>) {
    let scope = scope(setting);
    let wired_only =
        setting.variables().filter(|(_, holds)| !matches!(holds, ValueKind::Number | ValueKind::Condition));
    let params = scope.vars.iter().map(String::as_str).filter(|param| scope.local(param).is_none());
    let fixed =
        wired_only.map(|(name, _)| name).chain(params).chain([EVENT_MAGNITUDE]).map(str::to_owned).collect();
    form.at("steps", |form| {
        steps::show(form, ui, scope, fixed, list);
        form.tell_problems(ui);
    });
}

/// A node for each step that no other node does the work of.
pub fn offers(form: &Form<'_>, setting: &Setting<'_>) -> Vec<Node> {
    step_menu::blanks(form, &scope(setting), &[]).into_iter().filter_map(as_node).collect()
}

/// A step that needs no target runs for the owner, so that it also runs when the aim is a bare point.
fn as_node(mut step: Step) -> Option<Node> {
    let to = match &mut step {
        Step::Spawn { at: party, .. } | Step::Nearby { around: party, .. } => {
            *party = Party::Aim;
            Whom::Owner
        }
        Step::Each { on, .. } | Step::Unlink { on, .. } | Step::Activate { on, .. } => {
            *on = Party::Source;
            Whom::Owner
        }
        Step::Custom { .. } => Whom::Owner,
        Step::Link { on, to, .. } => {
            (*on, *to) = (Party::Source, Party::Target);
            Whom::Target
        }
        Step::Modify { .. }
        | Step::Advance { .. }
        | Step::Extend { .. }
        | Step::Despawn { .. }
        | Step::Pick { .. } => Whom::Target,
        // These have nodes of their own.
        Step::Set { .. }
        | Step::If { .. }
        | Step::Apply { .. }
        | Step::Remove { .. }
        | Step::ChangeCooldown { .. }
        | Step::Send { .. }
        | Step::Cue { .. }
        | Step::Launch { .. }
        | Step::Repeat { .. } => return None,
        // These do nothing alone, or nothing in a graph.
        Step::Let { .. }
        | Step::SetContext { .. }
        | Step::RemoveSelf { .. }
        | Step::Refuse
        | Step::Reapply { .. } => {
            return None;
        }
    };
    Some(Node::Do { steps: vec![step], to })
}

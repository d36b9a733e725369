//! A graph's nodes in words.

use gasworks_schemas::assets::{Cooldowns, Node, Query, Side, Whom};
pub use gasworks_schemas::graph::title;
use gasworks_schemas::graph::{Field, Setting};

use super::caster::{shape_title, whom_title};
use super::node_summary::whom_words;
use super::step_summary::Telling;
use super::units::Units;
use super::words::{capitalised, counted};

/// The fields that tell a node from others of its kind, such as "Burn → Target". It leaves out numbers, which
/// show beside their pins, and any field whose pin `is_wired`.
pub fn gist(node: &Node, setting: &Setting<'_>, is_wired: impl Fn(&str) -> bool) -> String {
    if let Node::Do { steps, to } = node {
        let words = Telling::of_graph(Units::of_graph(setting), whom_words(*to, is_wired("to"))).steps(steps);
        return if words.is_empty() { counted(steps.len(), "step") } else { capitalised(&words) };
    }
    let is_narrowed =
        matches!(node, Node::ChangeCooldown { ability, tags, .. } if ability.is_some() || !tags.is_empty());
    let choice = |choice: &dyn std::fmt::Debug| title(&format!("{choice:?}")).to_lowercase();
    let (mut parts, mut notes, mut whom) = (Vec::new(), Vec::new(), None);
    let is_switch = matches!(node, Node::SwitchOnTag { .. });
    for (name, field) in node.clone().fields().into_iter().filter(|(name, _)| !is_wired(name)) {
        match field {
            Field::OptionalName(_, Some(effect)) if name == "on_end" => notes.push(format!("then {effect}")),
            Field::Name(_, text) | Field::OptionalName(_, Some(text)) | Field::Variable(text) => {
                parts.push(if text.is_empty() { format!("no {name}") } else { text.clone() });
            }
            Field::Section(text) if !text.is_empty() => parts.push(text.clone()),
            Field::Tags(tags) if !is_switch => parts.extend(tags.iter().cloned()),
            Field::Expression(formula) | Field::Live(formula) => parts.push(formula.text().to_owned()),
            Field::Shape(shape) => parts.push(shape_title(*shape).to_owned()),
            Field::Confirmation(when) if *when != Default::default() => {
                notes.push(format!("{} confirms", choice(when)));
            }
            Field::Comparison(comparison) => parts.push(choice(comparison)),
            Field::CooldownChange(change) => parts.push(choice(change)),
            Field::Query(query) if *query != Query::default() => notes.push("filtered".to_owned()),
            Field::Flag(true)
                if matches!(name, "repeat" | "until_ended" | "at_once" | "queued" | "homing") =>
            {
                notes.push(name.replace('_', " "));
            }
            Field::Side(side) if *side != Side::Anyone => notes.push(choice(side)),
            Field::Start(who) if *who != Whom::Owner => notes.push(format!("from {}", whom_title(*who))),
            Field::Cooldowns(Cooldowns::All) if !is_narrowed => parts.push("all abilities".to_owned()),
            Field::Flag(true) if name == "own" => notes.push("from Caster".to_owned()),
            // As in the step, where "from" is whose effects they are.
            Field::Whom(who) if matches!(node, Node::RemoveEffect { .. }) => whom = Some(("on", *who)),
            Field::Whom(who) => whom = Some((name, *who)),
            _ => {}
        }
    }
    let what = parts.join(", ");
    let main = match whom {
        None => what,
        Some(("on", Whom::Owner)) if !matches!(node, Node::RemoveEffect { .. }) => what,
        Some((field, _)) if matches!(node, Node::WaitTargetData { shape, .. } if !shape.uses(field)) => what,
        Some(("of", Whom::Target)) if matches!(node, Node::Formula { .. }) => what,
        Some(("to" | "at", who)) => format!("{what} → {}", whom_title(who)),
        Some(("of", who)) if what.is_empty() => whom_title(who).to_owned(),
        Some((word, who)) => format!("{what} {word} {}", whom_title(who)),
    };
    let main = Some(main.trim().to_owned()).filter(|main| !main.is_empty());
    main.into_iter().chain(notes).collect::<Vec<_>>().join(", ")
}

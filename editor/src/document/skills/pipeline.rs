//! Finds the effects through which a project's abilities deal damage.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use gasworks_schemas::assets::{Asset, AssetKind, Effect, NameKind, Node, Step};
use gasworks_schemas::formula::Mentioned;
use gasworks_schemas::names::{Names, fold};
use gasworks_schemas::references::{Bearing, Role, Site, Visitor, graph_of, usages_in, walk};
use gasworks_schemas::{Formula, Project};

use super::conventions::{changes, executed, health, is_loss, meta_attributes};
use crate::describe::applied::nested;

/// An instant effect that hurts by as much as it is told to.
#[derive(Clone, Debug)]
pub struct Pipeline {
    pub effect: String,
    /// The caller value that holds the amount. Without one, the effect's level does.
    pub(super) amount: Option<String>,
    /// The meta attribute that it writes to, or else health.
    pub(super) attribute: u32,
    /// Whether it reads the attacker, so that the amount is only a base.
    pub(super) reads_source: bool,
    reads_defences: bool,
    is_child: bool,
}

fn has_any(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| fold(name).contains(word))
}

/// The meta attributes that take from `health`, and then those that lead to them. The last has the most steps ahead of it.
pub(super) fn mailboxes(names: &Names, health: u32) -> Vec<u32> {
    let mut found: Vec<u32> = Vec::new();
    loop {
        let next = meta_attributes(names).filter(|meta| !found.contains(meta)).find(|meta| {
            let definition = &names.attribute(*meta).definition;
            let is_named_so = has_any(&definition.name, &["damage", "dmg"]);
            changes(&definition.on_execute, names).into_iter().any(|(changed, magnitude)| {
                (changed == health && (is_named_so || is_loss(magnitude))) || found.contains(&changed)
            })
        });
        match next {
            Some(meta) => found.push(meta),
            None => return found,
        }
    }
}

/// The likeliest comes first: one that reads the target's defences, is meant for skills, and has the most users.
pub fn pipelines(project: &Project, names: &Names) -> Vec<Pipeline> {
    let Some(health) = health(project, names) else { return Vec::new() };
    let mailboxes = mailboxes(names, health);
    // Where there is a mailbox, an effect that takes from health itself goes past it.
    let hurts = |(attribute, magnitude): &(u32, &Formula)| {
        if mailboxes.is_empty() {
            *attribute == health && is_loss(magnitude)
        } else {
            mailboxes.contains(attribute)
        }
    };
    let given_levels = given_levels(project, names);
    let mut found = Vec::new();
    for (index, name) in (0..).zip(names.written_names(NameKind::Effect)) {
        if let Some(effect) = names.effect(project, index)
            && effect.is_instant()
            && let Some((attribute, _)) = executed(&effect, names).into_iter().find(hurts)
            && let Some(pipeline) = read(name, &effect, attribute, given_levels.contains(&index))
        {
            found.push((index, pipeline));
        }
    }
    let users = if found.is_empty() { HashMap::new() } else { user_counts(project, names) };
    let users_of = |index: &u32| users.get(index).copied().unwrap_or(0);
    // One ability's own effect, with a value that is named after that ability, is not for others.
    found.retain(|(index, pipeline)| {
        let is_general = |tag: &String| {
            matches!(fold(tag).rsplit('.').next(), Some("damage" | "amount" | "magnitude" | "dmg"))
        };
        pipeline.reads_defences || users_of(index) != 1 || pipeline.amount.as_ref().is_none_or(is_general)
    });
    found.sort_by_key(|(index, pipeline)| {
        let is_for_skills = has_any(&pipeline.effect, &["spell", "magic", "skill", "ability"]);
        Reverse((pipeline.reads_defences, is_for_skills, !pipeline.is_child, users_of(index)))
    });
    found.into_iter().map(|(_, pipeline)| pipeline).collect()
}

/// The names of those that stay shared, even while only one ability uses them.
pub fn shared(project: &Project, names: &Names) -> Vec<String> {
    let all = pipelines(project, names).into_iter();
    all.filter(|pipeline| !pipeline.is_child).map(|pipeline| pipeline.effect).collect()
}

/// `None` unless the effect takes its amount from outside.
fn read(name: &str, effect: &Effect, attribute: u32, is_given_a_level: bool) -> Option<Pipeline> {
    let mut asset = Asset::Effect(effect.clone());
    let mut formulas = Formulas(String::new());
    walk(&mut asset, &mut formulas);
    let text = formulas.0;
    let reads_defences = executed_text(effect).contains("target.");
    // A child with extras is one ability's hit.
    if has_extras(effect) && (!reads_defences || effect.parent.is_some()) {
        return None;
    }

    let mut values = usages_in("", &asset);
    values.retain(|usage| matches!(usage.bearing, Bearing::NeedsValue | Bearing::ReadsValue));
    let is_ratio =
        |tag: &str| has_any(tag, &["ratio", "scal", "coeff", "multipl", "percent", "share", "factor"]);
    let amounts = values.iter().map(|usage| &usage.name).filter(|tag| !is_ratio(tag));
    let amount = amounts.min_by_key(|tag| !has_any(tag, &["damage", "dmg", "amount"])).cloned();
    let needs_more = values
        .iter()
        .any(|usage| usage.bearing == Bearing::NeedsValue && Some(&usage.name) != amount.as_ref());
    let reads_level = text.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == "level");
    let level_is_amount = is_given_a_level && reads_level && !text.contains("curve(") && !text.contains('[');
    if needs_more || (amount.is_none() && !level_is_amount) {
        return None;
    }
    Some(Pipeline {
        effect: name.to_owned(),
        amount,
        attribute,
        reads_source: text.contains("source."),
        reads_defences,
        is_child: effect.parent.is_some(),
    })
}

/// The formulas that make up the amount, without those of conditions on applying it.
fn executed_text(effect: &Effect) -> String {
    let executing = Effect {
        vars: effect.vars.clone(),
        modifiers: effect.modifiers.clone(),
        execution: effect.execution.clone(),
        ..Effect::default()
    };
    let mut formulas = Formulas(String::new());
    walk(&mut Asset::Effect(executing), &mut formulas);
    formulas.0
}

/// Whether it does more than hurt, or does not always.
fn has_extras(effect: &Effect) -> bool {
    let steps = nested(effect.execution.as_deref().unwrap_or_default());
    effect.on_applied.as_ref().is_some_and(|steps| !steps.is_empty())
        || effect
            .requires
            .as_ref()
            .is_some_and(|query| query.when.is_some() || !query.all.is_empty() || !query.any.is_empty())
        || effect.chance.is_some()
        || effect.motion().is_some()
        || steps.iter().any(|step| {
            !matches!(
                step,
                Step::Let { .. }
                    | Step::Set { .. }
                    | Step::If { .. }
                    | Step::Modify { .. }
                    | Step::SetContext { .. }
                    | Step::Cue { .. }
            )
        })
}

struct Formulas(String);

impl Visitor for Formulas {
    fn name(&mut self, _: &Site, _: &Mentioned, _: Role, _: &mut String) {}

    fn formula(&mut self, _: &Site, formula: &mut Formula) {
        self.0.push_str(formula.text());
        self.0.push(' ');
    }
}

/// The effects to which some node gives a level of its own.
fn given_levels(project: &Project, names: &Names) -> HashSet<u32> {
    let graphs = project.files().filter_map(|file| graph_of(file.asset()?));
    let given = graphs.flat_map(|graph| graph.nodes.iter()).filter_map(|(_, node)| match node {
        Node::ApplyEffect { effect, level: Some(_), .. }
        | Node::MakeSpec { effect, level: Some(_), .. }
        | Node::LaunchProjectile { effect: Some(effect), level: Some(_), .. } => {
            names.find(NameKind::Effect, effect).ok()
        }
        _ => None,
    });
    given.collect()
}

/// For each effect, how often assets other than scenarios name it.
fn user_counts(project: &Project, names: &Names) -> HashMap<u32, usize> {
    let mut counts = HashMap::new();
    for file in project.files().filter(|file| file.kind() != AssetKind::Scenario) {
        for usage in file.usages().iter().filter(|usage| usage.kind == NameKind::Effect) {
            if let Ok(index) = names.find(NameKind::Effect, &usage.name) {
                *counts.entry(index).or_default() += 1;
            }
        }
    }
    counts
}

//! How a project already does things, read from its content: what health is, what skills cost, and whether it counts turns.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use gasworks_schemas::assets::{Ability, Asset, Effect, Lifetime, NameKind, Op, Party, Payer, Step};
use gasworks_schemas::names::{Names, fold, same_name};
use gasworks_schemas::{Formula, Project};

use crate::describe::applied::nested;
use crate::document::recipes::{attribute_for, attribute_like};

/// A project with an ability of this name keeps its own turn order.
pub const END_TURN: &str = "EndTurn";

fn abilities(project: &Project) -> impl Iterator<Item = &Ability> {
    project.files().filter_map(|file| match file.asset()? {
        Asset::Ability(ability) => Some(ability),
        _ => None,
    })
}

fn effects(project: &Project) -> impl Iterator<Item = &Effect> {
    project.files().filter_map(|file| match file.asset()? {
        Asset::Effect(effect) => Some(effect),
        _ => None,
    })
}

/// The least of those that occur most often.
fn commonest<T: Ord + Copy>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_insert(0) += 1;
    }
    counts.into_iter().min_by_key(|(_, count)| Reverse(*count)).map(|(item, _)| item)
}

/// Whether adding this takes something away, as far as its text tells.
pub(super) fn is_loss(magnitude: &Formula) -> bool {
    let text: String = magnitude.text().split_whitespace().collect();
    text.starts_with('-') || text.contains("-amount") || text.contains("*-") || text.starts_with("min(0,")
}

/// The attributes of their target that these steps change, each with its magnitude.
pub(super) fn changes<'a>(steps: &'a [Step], names: &Names) -> Vec<(u32, &'a Formula)> {
    let change = |step: &'a Step| match step {
        Step::Modify { on: Party::Target, attribute, magnitude, .. } => {
            Some((names.find(NameKind::Attribute, attribute).ok()?, magnitude))
        }
        _ => None,
    };
    nested(steps).into_iter().filter_map(change).collect()
}

/// The same for all that an effect executes.
pub(super) fn executed<'a>(effect: &'a Effect, names: &Names) -> Vec<(u32, &'a Formula)> {
    let mut found = Vec::new();
    for modifier in effect.modifiers.iter().flatten() {
        if modifier.op == Op::Add
            && !effect.is_lasting(modifier)
            && let Ok(attribute) = names.find(NameKind::Attribute, &modifier.attribute)
        {
            found.push((attribute, &modifier.magnitude));
        }
    }
    found.extend(changes(effect.execution.as_deref().unwrap_or_default(), names));
    found
}

pub(super) fn meta_attributes(names: &Names) -> impl Iterator<Item = u32> {
    (0..names.declared(NameKind::Attribute).len() as u32)
        .filter(|index| names.attribute(*index).definition.meta)
}

fn is_plain(names: &Names, attribute: u32) -> bool {
    let definition = &names.attribute(attribute).definition;
    !definition.meta && definition.derived.is_none()
}

/// By its name, or else the last that a meta attribute takes from, or else the one that most effects lower.
pub fn health(project: &Project, names: &Names) -> Option<u32> {
    let is_writable = |index: &u32| is_plain(names, *index);
    if let Some(named) = attribute_like("Health", names).filter(is_writable) {
        return Some(named);
    }
    let others = ["Mana", "Stamina", "Speed", "Team"].map(|name| attribute_like(name, names));
    let lowered = |(index, magnitude): (u32, &Formula)| {
        (is_loss(magnitude) && is_writable(&index) && !others.contains(&Some(index))).then_some(index)
    };
    let by_meta = meta_attributes(names).filter_map(|meta| {
        changes(&names.attribute(meta).definition.on_execute, names).into_iter().rev().find_map(lowered)
    });
    let by_effects = effects(project).flat_map(|effect| executed(effect, names)).filter_map(lowered);
    commonest(by_meta).or_else(|| commonest(by_effects))
}

/// The attribute that walking reads, or else one that is named like it.
pub(super) fn speed(project: &Project, names: &Names) -> Option<u32> {
    let walking = project.settings().and_then(|settings| attribute_for("Speed", settings, names));
    walking.or_else(|| attribute_like("Speed", names))
}

/// What most abilities pay with and a middling price, or else a tenth of the project's mana.
pub(super) fn cost(project: &Project, names: &Names) -> Option<(u32, f64)> {
    let health = health(project, names);
    let mut paid = Vec::new();
    for cost in abilities(project).flat_map(|ability| &ability.cost).filter(|cost| cost.of == Payer::Owner) {
        let amount = cost.amount.as_number().or_else(|| cost.amount.as_ranks()?.first().copied());
        if let (Ok(attribute), Some(amount)) = (names.find(NameKind::Attribute, &cost.attribute), amount)
            && Some(attribute) != health
        {
            paid.push((attribute, amount));
        }
    }
    if let Some(usual) = commonest(paid.iter().map(|(attribute, _)| *attribute)) {
        paid.retain(|(attribute, _)| *attribute == usual);
        paid.sort_by(|a, b| a.1.total_cmp(&b.1));
        return Some(paid[(paid.len() - 1) / 2]);
    }
    let mana = attribute_like("Mana", names)?;
    let price = (names.attribute(mana).definition.base / 10.0).floor();
    (price >= 1.0).then_some((mana, price))
}

pub(super) fn end_turn<'a>(project: &'a Project, names: &Names) -> Option<Cow<'a, Ability>> {
    names.ability(project, names.find(NameKind::Ability, END_TURN).ok()?)
}

/// Whether it keeps a turn order, or times more things in turns than in seconds.
pub(super) fn counts_turns(project: &Project, names: &Names) -> bool {
    let cooldowns = abilities(project).filter_map(|ability| Some(ability.cooldown.as_ref()?.turns.is_some()));
    let durations = effects(project).filter(|effect| effect.motion().is_none()).filter_map(|effect| {
        match effect.duration.as_ref()? {
            Lifetime::Turns(_) => Some(true),
            Lifetime::Seconds(_) => Some(false),
            Lifetime::Instant | Lifetime::Infinite => None,
        }
    });
    end_turn(project, names).is_some() || commonest(cooldowns.chain(durations)) == Some(true)
}

/// The family of ability tags that the project's stuns and deaths block.
pub(super) fn action_tag(project: &Project, names: &Names) -> String {
    let disables = |effect: &&Effect| {
        effect.grants.iter().any(|tag| ["stun", "dead"].iter().any(|word| fold(tag).contains(word)))
    };
    let blocked = commonest(effects(project).filter(disables).flat_map(|effect| &effect.blocks));
    let is_known = |tag: &str| names.find(NameKind::Tag, tag).is_ok();
    match blocked {
        Some(tag) => tag.clone(),
        None if is_known("Ability") && !is_known("Ability.Action") => "Ability".to_owned(),
        // The recipes' stuns block this one.
        None => "Ability.Action".to_owned(),
    }
}

/// The project's tag that ends in this word, such as `Status.Stunned`, or else a new one below `State`.
pub(super) fn state_tag(names: &Names, word: &str) -> String {
    let usual = format!("State.{word}");
    let ends_so = |tag: &&str| tag.rsplit('.').next().is_some_and(|last| same_name(last, word));
    let mut own = names.written_names(NameKind::Tag).filter(ends_so).filter(|tag| !fold(tag).contains("cue"));
    match own.next() {
        Some(tag) if names.find(NameKind::Tag, &usual).is_err() => tag.to_owned(),
        _ => usual,
    }
}

/// The attribute that a new modifier or step starts with, so that it plays at once. It is never the team.
pub fn likely_attribute(names: &Names) -> String {
    let teams = [names.team(), attribute_like("Team", names)];
    let all = 0..names.declared(NameKind::Attribute).len() as u32;
    let others = all.filter(|index| is_plain(names, *index) && !teams.contains(&Some(*index)));
    // Health is more often meant than how fast one walks.
    let speed = attribute_like("Speed", names);
    let likeliest =
        attribute_like("Health", names).or_else(|| others.min_by_key(|index| Some(*index) == speed));
    likeliest.map(|index| names.written_name(NameKind::Attribute, index).to_owned()).unwrap_or_default()
}

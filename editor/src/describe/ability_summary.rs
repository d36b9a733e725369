//! Abilities, montages, cues and their networking in plain words.

use gasworks_schemas::assets::{
    Ability, ActorTemplate, AfterSection, ClientMay, Cooldown, Cue, CueKind, GlobalCooldown, Look, Montage,
    NameKind, NetPolicy, Payer, Replication, Trigger,
};
use gasworks_schemas::graph::Setting;

use super::flow_summary::flow;
use super::summary::{or_unknown, query, requirements, value};
use super::units::Unit;
use super::words::{listed, number, sentences};

/// `opening` and `rest`, or nothing without a `rest`.
fn clause(opening: &str, rest: String) -> String {
    if rest.is_empty() { rest } else { format!("{opening}{rest}") }
}

/// A child may repeat a tag of its parent's.
fn distinct(tags: &[String]) -> Vec<String> {
    let firsts = tags.iter().enumerate().filter(|(place, tag)| !tags[..*place].contains(tag));
    firsts.map(|(_, tag)| tag.clone()).collect()
}

/// With all that it inherits.
pub fn ability(ability: &Ability, setting: Setting<'_>) -> String {
    let Setting { project, names, .. } = setting;
    let parent = ability
        .parent
        .as_ref()
        .and_then(|parent| names.ability(project, names.find(NameKind::Ability, parent).ok()?));
    let resolved = parent.map(|parent| ability.inheriting(&parent));
    let ability = resolved.as_ref().unwrap_or(ability);
    let [activated, ended] = flow(&Setting::of_ability(project, names, ability));
    sentences([
        clause("starts ", triggers(&ability.triggers).unwrap_or_default()),
        clause("costs ", cost(ability).unwrap_or_default()),
        ability.cooldown.as_ref().map(cooldown).unwrap_or_default(),
        ability.global_cooldown.as_ref().map(global_cooldown).unwrap_or_default(),
        if ability.buffer > 0.0 {
            format!("an early press is kept for {} s", number(ability.buffer))
        } else {
            String::new()
        },
        clause("its time runs on the clock ", ability.clock.clone().unwrap_or_default()),
        clause("aims ", range(ability).unwrap_or_default()),
        clause("only if the caster ", query(&ability.requires)),
        clause("only if the instigator ", query(&ability.source_requires)),
        clause("only if the target ", query(&ability.target_requires)),
        if activated.is_empty() && ended.is_empty() { "does nothing yet".to_owned() } else { activated },
        clause("as it ends: ", ended),
        clause("grants ", listed(&distinct(&ability.grants), "and")),
        clause("blocks abilities tagged ", listed(&distinct(&ability.blocks), "or")),
        clause("cancels abilities tagged ", listed(&distinct(&ability.cancels), "or")),
        clause("spares those tagged ", listed(&distinct(&ability.spares), "or")),
        network(ability),
    ])
}

fn network(ability: &Ability) -> String {
    let place = match ability.net {
        NetPolicy::LocalOnly => return "runs on its player's machine alone".to_owned(),
        NetPolicy::ServerOnly => Some("runs on the server alone"),
        NetPolicy::ServerInitiated => Some("the server starts it"),
        NetPolicy::LocalPredicted => None,
    };
    let limit = match ability.client_may {
        Some(ClientMay::StartAndEnd) => Some("its player may start and cancel it even without an input"),
        Some(ClientMay::Start) => Some("its player cannot cancel it"),
        Some(ClientMay::End) => Some("its player may only cancel it"),
        Some(ClientMay::Answer) => Some("its player may only answer it"),
        Some(ClientMay::Neither) => Some("its player cannot start, answer or cancel it"),
        None => None,
    };
    Vec::from_iter(place.into_iter().chain(limit)).join(", and ")
}

/// What differs from the defaults.
pub fn replication(actor: &ActorTemplate) -> Option<String> {
    let effects = match actor.replication {
        Replication::Full => Some("everyone is sent its effects".to_owned()),
        Replication::Minimal => Some("nobody is sent its effects".to_owned()),
        _ => None,
    };
    let rate = actor.update_rate.map(|rate| format!("at most {} updates a second", number(rate)));
    Some(Vec::from_iter(effects.into_iter().chain(rate)).join(", ")).filter(|words| !words.is_empty())
}

pub fn cost(ability: &Ability) -> Option<String> {
    let costs = ability.cost.iter().map(|cost| {
        let whose = if cost.of == Payer::Item { " of its item" } else { "" };
        let overdraft = if cost.overdraft { " (any above 0 will do)" } else { "" };
        format!("{} {}{whose}{overdraft}", value(&cost.amount), cost.attribute)
    });
    let costs: Vec<String> = costs.chain(ability.cost_effect.clone()).collect();
    (!costs.is_empty()).then(|| listed(&costs, "and"))
}

pub fn range(ability: &Ability) -> Option<String> {
    (ability.range.as_number() != Some(0.0)).then(|| format!("at most {} away", value(&ability.range)))
}

pub fn cooldown(cooldown: &Cooldown) -> String {
    let mut words = match &cooldown.effect {
        Some(effect) if cooldown.length().1.as_number() == Some(0.0) => format!("cooldown by {effect}"),
        _ if cooldown.turns.is_some() => {
            format!("cooldown of {}", Unit::Turns.after(&value(cooldown.length().1)))
        }
        _ => format!("{} s cooldown", value(&cooldown.seconds)),
    };
    words += &clause(" on the clock ", cooldown.clock.clone().unwrap_or_default());
    if cooldown.charges.as_number() != Some(1.0) {
        words += &format!(", with {} charges", value(&cooldown.charges));
    }
    words + &clause(", shared by ", listed(&cooldown.tags, "and"))
}

fn global_cooldown(shared: &GlobalCooldown) -> String {
    let tag = clause(" ", shared.tag.clone());
    match shared.seconds.as_number() {
        Some(0.0) => format!("waits for the global cooldown{tag}"),
        _ => format!("starts the global cooldown{tag}, of {} s", value(&shared.seconds)),
    }
}

/// Goes on from "starts …".
pub fn triggers(triggers: &[Trigger]) -> Option<String> {
    let words = triggers.iter().map(|trigger| match trigger {
        Trigger::Event(tag) => format!("on {tag}"),
        Trigger::TagAdded(tag) => format!("on gaining {tag}"),
        Trigger::TagPresent(tag) => format!("while the caster has {tag}"),
        Trigger::Granted => "when granted".to_owned(),
        Trigger::AvatarSwapped => "on a new avatar".to_owned(),
    });
    (!triggers.is_empty()).then(|| listed(&words.collect::<Vec<_>>(), "or"))
}

pub fn montage(montage: &Montage) -> String {
    let sections = montage.sections.iter().map(|section| match &section.then {
        AfterSection::Go(next) if *next == section.name => format!("{} (loops)", section.name),
        AfterSection::Go(next) => format!("{} (then {next})", section.name),
        AfterSection::Stop => format!("{} (then stops)", section.name),
        AfterSection::Continue => section.name.clone(),
    });
    let notifies = montage
        .notifies
        .iter()
        .map(|notify| format!("{} at {} s", or_unknown(&notify.event), number(notify.at)));
    let windows = montage.windows.iter().map(|window| {
        let tags = clause(" with ", listed(&window.grants, "and"));
        format!("from {} to {} s{tags}", number(window.start), number(window.end))
    });
    let blend_out = (montage.blend_out > 0.0)
        .then(|| format!("blends out over the last {} s", number(montage.blend_out)));
    sentences([
        format!("lasts {} s{}", number(montage.length), clause(" in the slot ", montage.slot.clone())),
        clause("sections: ", listed(&sections.collect::<Vec<_>>(), "and")),
        clause("sends ", listed(&notifies.collect::<Vec<_>>(), "and")),
        clause("opens a window ", listed(&windows.collect::<Vec<_>>(), "and")),
        blend_out.unwrap_or_default(),
    ])
}

pub fn cue(cue: &Cue) -> String {
    let look = match cue.look {
        Look::Number => "a floating number",
        Look::Aura => "an aura",
        _ => "a flash",
    };
    let tag = if cue.tag.is_empty() { "no tag yet" } else { &cue.tag };
    let span = if cue.kind == CueKind::Looping { "for as long as it is on" } else { "once" };
    let translations = cue.translations.iter().map(|translation| {
        translation.to.clone()
            + &clause(" if ", requirements(&translation.target_requires, &translation.source_requires))
    });
    let translations: Vec<String> = translations.collect();
    sentences([
        format!("answers {tag} with {look}, {span}"),
        if cue.linger > 0.0 { format!("lingers for {} s", number(cue.linger)) } else { String::new() },
        if cue.overrides { "silences the cues above it" } else { "" }.to_owned(),
        clause("may turn into ", translations.join(", or else into ")),
    ])
}

//! Gives the caster, the dummy and an item what an ability needs of them.

use gasworks_runtime::{Denial, EventKind, Unmet};
use gasworks_schemas::Formula;
use gasworks_schemas::assets::{
    Action, ActorTemplate, Asset, HeldAbility, NameKind, Participant, Payer, Scenario, ScenarioStep, Side,
    StartingAbility, Trigger, Whom,
};
use gasworks_schemas::formula::Mentioned;
use gasworks_schemas::graph::Field;
use gasworks_schemas::names::same_name;
use gasworks_schemas::references::{Role, Site, Visitor, walk};

use super::ability::Subject;
use super::{ITEM, SOURCE, TARGET, actor_id, participant, player, set_value, staging, trial_until};

/// Each trial finds one thing that is lacking.
const MAX_REMEDIES: usize = 8;
/// Tells sides in a project whose formulas compare it themselves.
const TEAM: &str = "Team";

pub fn prepare(scenario: &mut Scenario, subject: &Subject<'_>, level: f64) {
    let has_item = choose_actors(scenario, subject);
    add_sets(scenario, subject);
    grant(scenario, subject, level, has_item);
    staging::grant_activated(scenario, subject.library, &subject.parts);
    let mut denial = first_denial(scenario, subject);
    for _ in 0..MAX_REMEDIES {
        let Some(reason) = denial else { return };
        let remedied = remedies(scenario, subject, reason)
            .into_iter()
            .map(|remedied| (first_denial(&remedied, subject), remedied))
            .find(|(next, _)| !is_same_obstacle(*next, reason));
        // What cannot be remedied is left for the timeline to explain.
        let Some((next, remedied)) = remedied else { return };
        (denial, *scenario) = (next, remedied);
    }
}

fn is_same_obstacle(next: Option<Denial>, reason: Denial) -> bool {
    match (next, reason) {
        (
            Some(Denial::Cost { attribute, of_item, .. }),
            Denial::Cost { attribute: old, of_item: was, .. },
        ) => (attribute, of_item) == (old, was),
        _ => next == Some(reason),
    }
}

fn templates<'a>(subject: &Subject<'a>) -> impl Iterator<Item = (&'a str, &'a ActorTemplate)> {
    subject.library.checked().project().files().filter_map(|file| match file.asset()? {
        Asset::Actor(template) => Some((file.name(), template)),
        _ => None,
    })
}

/// Prefers the templates that have or lend the ability. Says whether there is an item.
fn choose_actors(scenario: &mut Scenario, subject: &Subject<'_>) -> bool {
    let lists = |list: &[StartingAbility]| list.iter().any(|held| same_name(&held.ability, subject.name));
    // One that fights by itself would use the ability before the look's own steps do.
    let holders = templates(subject)
        .filter(|(_, template)| lists(&template.abilities) && template.priorities.is_empty());
    let caster = &mut scenario.actors[0].1;
    if let Some((name, _)) = holders.min_by_key(|(name, _)| caster.template.as_deref() != Some(name)) {
        (caster.template, caster.sets) = (Some(name.to_owned()), Vec::new());
    }
    let mut item = Participant::default();
    if let Some((name, _)) = templates(subject).find(|(_, template)| lists(&template.lends)) {
        item.template = Some(name.to_owned());
        caster.items.push(ITEM.to_owned());
    } else if !uses_item(subject) {
        return false;
    }
    scenario.actors.insert(1, (ITEM.to_owned(), item));
    true
}

fn uses_item(subject: &Subject<'_>) -> bool {
    let means_item =
        |(_, field): &(_, Field<'_>)| matches!(field, Field::Whom(Whom::Item) | Field::Start(Whom::Item));
    !item_attributes(subject).is_empty()
        || subject.parts.nodes().any(|node| node.clone().fields().iter().any(means_item))
}

/// Those that the item pays, or that a formula reads as `item.…`.
fn item_attributes(subject: &Subject<'_>) -> Vec<String> {
    struct Reader(Vec<String>);
    impl Visitor for Reader {
        fn name(&mut self, _: &Site, _: &Mentioned, _: Role, _: &mut String) {}

        fn formula(&mut self, site: &Site, formula: &mut Formula) {
            let text = formula.text();
            if !text.contains("item.") {
                return;
            }
            let of_item = formula.mentions(&site.scope).into_iter().filter(|mention| {
                mention.what == Mentioned::Project(NameKind::Attribute)
                    && text.get(..mention.span.start).is_some_and(|before| before.ends_with("item."))
            });
            self.0.extend(of_item.map(|mention| mention.name));
        }
    }
    let paid = subject.ability.cost.iter().filter(|cost| cost.of == Payer::Item);
    let mut reader = Reader(paid.map(|cost| cost.attribute.clone()).collect());
    for asset in &subject.parts.assets {
        walk(&mut (*asset).clone(), &mut reader);
    }
    reader.0
}

/// Adds the sets of the attributes that are used, and puts the dummy on another team.
fn add_sets(scenario: &mut Scenario, subject: &Subject<'_>) {
    let (names, of_item) = (subject.library.checked().names(), item_attributes(subject));
    let set_of = |attribute: &str| {
        let index = names.find(NameKind::Attribute, attribute).ok()?;
        Some(names.name(NameKind::Set, names.attribute(index).set).to_owned())
    };
    let (playback, _) = trial_until(subject.library, scenario, 0.0);
    let has = |actor: &str, attribute: &str| {
        actor_id(&playback, actor).is_some_and(|actor| playback.world().base(actor, attribute).is_ok())
    };
    let item_sets: Vec<_> = of_item.iter().filter_map(|attribute| set_of(attribute)).collect();
    let costs =
        |attribute: &str| subject.ability.cost.iter().any(|cost| same_name(&cost.attribute, attribute));
    let used = subject.parts.usages.iter().filter(|usage| usage.kind == NameKind::Attribute);
    for (attribute, set) in used.filter_map(|usage| Some((usage.name.as_str(), set_of(&usage.name)?))) {
        let owner_pays = |cost: &gasworks_schemas::assets::Cost| {
            cost.of == Payer::Owner && same_name(&cost.attribute, attribute)
        };
        let is_items = item_sets.contains(&set) || has(ITEM, attribute);
        let needs = [
            (ITEM, is_items),
            (SOURCE, !is_items || subject.ability.cost.iter().any(owner_pays)),
            (TARGET, !is_items && !costs(attribute)),
        ];
        for (actor, _) in needs.into_iter().filter(|(actor, needs)| *needs && !has(actor, attribute)) {
            if let Some(actor) = participant(scenario, actor).filter(|actor| !actor.sets.contains(&set)) {
                actor.sets.push(set.clone());
            }
        }
    }
    if subject.parts.uses(NameKind::Attribute, TEAM) {
        staging::choose_side(scenario, subject.library, TEAM, Side::Enemies);
    }
    staging::suit_side(scenario, subject.library, &subject.parts);
}

/// Grants it with the input that the project gives it, unless the caster has it at that level already.
fn grant(scenario: &mut Scenario, subject: &Subject<'_>, level: f64, has_item: bool) {
    let (playback, _) = trial_until(subject.library, scenario, 0.0);
    let grants = actor_id(&playback, SOURCE).and_then(|caster| playback.world().grants(caster).ok());
    let held = grants.into_iter().flatten().find(|grant| grant.ability() == subject.id);
    let mut wanted = HeldAbility::new(subject.name);
    (wanted.level, wanted.item) = (level, has_item.then(|| ITEM.to_owned()));
    let Some(held) = held else {
        wanted.input = usual_input(subject);
        return scenario.actors[0].1.abilities.push(wanted);
    };
    if held.level() == level && held.item().is_some() == has_item {
        return;
    }
    let revoke = Action::Revoke { actor: SOURCE.to_owned(), ability: subject.name.to_owned() };
    let grant = Action::Grant {
        actor: SOURCE.to_owned(),
        ability: subject.name.to_owned(),
        level,
        input: held.input().map(|tag| subject.library.name(tag).to_owned()),
        item: wanted.item,
    };
    scenario.steps.extend([revoke, grant].map(|action| ScenarioStep::new(0.0, action)));
}

fn usual_input(subject: &Subject<'_>) -> Option<String> {
    let input =
        |ability: &str, input: &Option<String>| input.clone().filter(|_| same_name(ability, subject.name));
    subject.library.checked().project().files().find_map(|file| match file.asset()? {
        Asset::Effect(effect) => {
            effect.abilities.iter().flatten().find_map(|granted| input(&granted.ability, &granted.input))
        }
        Asset::Scenario(scenario) => (scenario.actors.iter().flat_map(|(_, actor)| &actor.abilities))
            .find_map(|held| input(&held.ability, &held.input)),
        _ => None,
    })
}

fn first_denial(scenario: &Scenario, subject: &Subject<'_>) -> Option<Denial> {
    let mut started = scenario.clone();
    started
        .steps
        .extend(player::start(scenario, subject).into_iter().map(|action| ScenarioStep::new(0.0, action)));
    trial_until(subject.library, &started, 0.0).1.iter().find_map(|event| match event.kind {
        EventKind::Denied { ability, reason, .. } if ability == subject.id => Some(reason),
        _ => None,
    })
}

/// Changed scenarios that may get past a denial.
fn remedies(scenario: &Scenario, subject: &Subject<'_>, reason: Denial) -> Vec<Scenario> {
    let (library, mut changed) = (subject.library, scenario.clone());
    let is_sent = matches!(subject.ability.triggers.first(), Some(Trigger::Event(_)));
    let (actor, unmet) = match reason {
        Denial::Cost { attribute, needs, of_item, .. } => {
            let payer = if of_item { ITEM } else { SOURCE };
            set_value(&mut changed, payer, library.name(attribute), needs * f64::from(player::MAX_USES));
            return vec![changed];
        }
        Denial::Range { range, .. } => {
            if let Some(dummy) = participant(&mut changed, TARGET) {
                dummy.position = Some(staging::rounded((range * 0.8, 0.0)));
            }
            return vec![changed];
        }
        Denial::Requires(unmet) => (SOURCE, unmet),
        Denial::SourceRequires(unmet) => (if is_sent { TARGET } else { SOURCE }, unmet),
        Denial::TargetRequires(unmet) => (TARGET, unmet),
        _ => return Vec::new(),
    };
    match unmet {
        Unmet::Lacks(tag) => {
            participant(&mut changed, actor)
                .into_iter()
                .for_each(|actor| actor.tags.push(library.name(tag).to_owned()));
        }
        Unmet::Holds(tag) => {
            changed.steps.push(ScenarioStep::new(0.0, Action::remove_tag(actor, library.name(tag))))
        }
        _ => {
            let mut all = with_a_bar_lowered(scenario, subject);
            if let Some(team) = staging::team(library) {
                staging::choose_side(&mut changed, library, team, Side::Allies);
                all.push(changed);
            }
            return all;
        }
    }
    vec![changed]
}

/// A condition most often asks for a bar that is not full, as a reload or a finishing blow does.
fn with_a_bar_lowered(scenario: &Scenario, subject: &Subject<'_>) -> Vec<Scenario> {
    let (playback, _) = trial_until(subject.library, scenario, 0.0);
    let tested = (subject.parts.usages.iter())
        .filter(|usage| usage.kind == NameKind::Attribute && usage.field.to_string().contains("requires"));
    let pairs = tested.flat_map(|usage| playback.actors().map(move |actor| (actor, usage.name.as_str())));
    let lowered = pairs.filter_map(|((name, actor), attribute)| {
        let (min, max) = playback.world().bounds(actor, attribute).ok()?;
        let (min, mut changed) = (min.unwrap_or(0.0), scenario.clone());
        set_value(&mut changed, name, attribute, (min + (max? - min) / 10.0).ceil());
        Some(changed)
    });
    lowered.take(MAX_REMEDIES).collect()
}

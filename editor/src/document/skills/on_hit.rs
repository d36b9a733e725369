//! What else happens to whoever an ability hits: the `on_applied` steps of the effect that lands on them.

use gasworks_schemas::assets::{
    Ability, Asset, AssetKind, CooldownChange, Cooldowns, Effect, NameKind, Node, Pairs, Party, Step, Whom,
};
use gasworks_schemas::graph::Field;
use gasworks_schemas::names::{Names, is_within, same_name};
use gasworks_schemas::references::usages;
use gasworks_schemas::text::{Piece, pieces};
use gasworks_schemas::{AssetFile, Formula, Project};

use super::conventions::{health, state_tag};
use super::mechanic::Mechanic;
use super::motion::has_wired_targets;
use super::pipeline;
use super::writer::{Writer, free_asset_name};
use crate::describe::applied::{carried, effects_of, nested};
use crate::document::files::{change, create, file};
use crate::document::graph::parameters::supply;
use crate::document::ranks::unread;

/// The var that tells a kill from a hit on the dead.
const WAS_ALIVE: &str = "was_alive";
const STOPS: [char; 6] = ['.', '!', '?', '。', '！', '？'];

/// When a hit gives the ability's cooldown back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reset {
    Never,
    OnMark,
    OnKill,
}

impl Reset {
    pub const ALL: [Self; 3] = [Self::Never, Self::OnMark, Self::OnKill];

    pub fn title(self) -> &'static str {
        match self {
            Self::Never => "Never",
            Self::OnMark => "It hits a marked target",
            Self::OnKill => "It kills",
        }
    }

    fn tooltip(self) -> &'static str {
        match self {
            Self::Never => "",
            Self::OnMark => "Hitting a marked enemy uses up the mark and resets the cooldown.",
            Self::OnKill => "A kill resets the cooldown.",
        }
    }

    fn of_step(step: &Step) -> Self {
        let Step::If { condition, then, otherwise } = step else { return Self::Never };
        match (&then[..], otherwise.is_empty()) {
            ([Step::Remove { .. }, last], true) if *last == reset_step() => Self::OnMark,
            ([only], true) if *only == reset_step() && condition.text().contains(WAS_ALIVE) => Self::OnKill,
            _ => Self::Never,
        }
    }
}

fn reset_step() -> Step {
    Step::ChangeCooldown {
        ability: None,
        tags: Vec::new(),
        which: Cooldowns::This,
        on: Party::Source,
        change: CooldownChange::Reset,
        amount: 1.0.into(),
    }
}

#[derive(Clone, Debug)]
pub enum Change {
    Add(Mechanic),
    /// With the name of the effect.
    Remove(String),
    Reset(Reset),
}

/// The instant effect that an ability lands on others.
pub struct Hit {
    pub path: String,
    /// With what it inherits.
    effect: Effect,
    /// The node that leads to it.
    node: usize,
}

impl Hit {
    /// `None` for an ability that hits nobody, or that runs its parent's graph.
    pub fn of(project: &Project, names: &Names, ability: &Ability) -> Option<Self> {
        ability.graph.nodes.iter().enumerate().find_map(|(place, (name, node))| {
            let is_on_caster = matches!(node, Node::ApplyEffect { to: Whom::Owner | Whom::Item, .. })
                && !has_wired_targets(&ability.graph, name);
            let own = carried(node)?.0;
            let landed = if is_on_caster { passed_on(project, names, node)? } else { own };
            let index = names.find(NameKind::Effect, landed).ok()?;
            let effect = names.resolved_effect(project, index).filter(Effect::is_instant)?;
            Some(Self {
                path: names.declared(NameKind::Effect)[index as usize].file.clone(),
                effect,
                node: place,
            })
        })
    }

    fn steps(&self) -> &[Step] {
        self.effect.on_applied.as_deref().unwrap_or_default()
    }

    /// The effects that it also applies to whoever it hits.
    pub fn extras(&self) -> impl Iterator<Item = &str> {
        self.steps().iter().filter_map(extra)
    }

    pub fn reset(&self) -> Reset {
        self.steps().iter().map(Reset::of_step).find(|reset| *reset != Reset::Never).unwrap_or(Reset::Never)
    }
}

/// Whether an effect grants the tag that [`Reset::OnMark`] looks for.
pub fn is_any_mark(project: &Project, names: &Names) -> bool {
    let mark = state_tag(names, "Marked");
    project.files().any(|file| {
        matches!(file.asset(), Some(Asset::Effect(effect)) if effect.grants.iter().any(|tag| is_within(tag, &mark)))
    })
}

fn extra(step: &Step) -> Option<&str> {
    match step {
        Step::Apply { effect, on: Party::Target, .. } => Some(effect),
        _ => None,
    }
}

/// The first effect that a dash, a zone or a summon brings to the actors that it finds.
fn passed_on<'a>(project: &'a Project, names: &Names, node: &Node) -> Option<&'a str> {
    effects_of(project, names, node).into_iter().find_map(|file| {
        let Asset::Effect(effect) = file.asset()? else { return None };
        let steps =
            [&effect.execution, &effect.on_applied].into_iter().flatten().flat_map(|steps| nested(steps));
        steps.into_iter().find_map(|step| match step {
            Step::Apply { effect, on: Party::Other, .. } | Step::Launch { effect, .. } => {
                Some(effect.as_str())
            }
            _ => None,
        })
    })
}

fn caller_of(node: &mut Node) -> Option<&mut Pairs<Formula>> {
    node.fields().into_iter().find_map(|(_, field)| match field {
        Field::NumbersBy(_, caller) => Some(caller),
        _ => None,
    })
}

/// An ability and its own hit effect, while they are changed.
struct Skill {
    name: String,
    folder: String,
    ability: Ability,
    /// With what it inherits, before the change.
    whole: Ability,
    hit_path: String,
    hit: Effect,
    steps: Vec<Step>,
    /// The nodes that lead to the hit.
    carriers: Vec<usize>,
}

pub(in crate::document) fn edit(
    known: &Names,
    project: &mut Project,
    path: &str,
    edit: &Change,
) -> Result<(), String> {
    let mut skill = Skill::open(known, project, path)?;
    match edit {
        Change::Add(mechanic) => skill.add(known, project, *mechanic)?,
        Change::Remove(effect) => skill.steps.retain(|step| extra(step) != Some(effect)),
        Change::Reset(reset) => skill.set_reset(known, project, *reset)?,
    }
    skill.hit.on_applied = Some(skill.steps.clone());
    skill.hit.drop_defaults();
    change(project, &skill.hit_path, Asset::Effect(skill.hit.clone()))?;
    change(project, path, Asset::Ability(skill.ability.clone()))?;
    if let Change::Remove(effect) = edit {
        skill.clear_up(&known.after_edit(project), project, effect);
        change(project, path, Asset::Ability(skill.ability))?;
    }
    Ok(())
}

impl Skill {
    /// An ability that shares its hit with others first gets a child of that effect, so that they stay as they are.
    fn open(known: &Names, project: &mut Project, path: &str) -> Result<Self, String> {
        let names = known.after_edit(project);
        let own = file(project, path)?;
        let Some(Asset::Ability(mut ability)) = own.asset().cloned() else {
            return Err(format!("{path} is no ability"));
        };
        let found = Hit::of(project, &names, &ability).ok_or(format!("{} hits nobody", own.name()))?;
        let shared = file(project, &found.path)?;
        let leads_to_hit = |node: &Node| {
            carried(node).is_some()
                && effects_of(project, &names, node).iter().any(|file| file.path() == found.path)
        };
        let nodes = &mut ability.graph.nodes;
        let mut carriers: Vec<usize> =
            (0..nodes.len()).filter(|place| leads_to_hit(&nodes[*place].1)).collect();
        let mut hit_path = found.path.clone();
        if supply(project, &names, &own, &found.path).is_none()
            || pipeline::shared(project, &names).iter().any(|name| name == shared.name())
        {
            let applies_it = |place: &usize| {
                carried(&nodes[*place].1).is_some_and(|(name, _)| same_name(name, shared.name()))
            };
            if !applies_it(&found.node) {
                return Err(format!(
                    "other assets use {} too, so it would change for them as well; open it to do that",
                    shared.name()
                ));
            }
            carriers.retain(applies_it);
            let name = free_asset_name(project, AssetKind::Effect, &format!("{}Hit", own.name()));
            let child = Effect { parent: Some(shared.name().to_owned()), ..Effect::default() };
            create(project, own.folder(), &name, Asset::Effect(child))?;
            hit_path = AssetFile::path_for(own.folder(), &name, AssetKind::Effect);
            for place in &carriers {
                if let Node::ApplyEffect { effect, .. }
                | Node::MakeSpec { effect, .. }
                | Node::LaunchProjectile { effect: Some(effect), .. } = &mut nodes[*place].1
                {
                    effect.clone_from(&name);
                }
            }
        }
        let Some(Asset::Effect(hit)) = project.asset(&hit_path).cloned() else {
            return Err(format!("{hit_path} cannot be read; fix it first"));
        };
        let steps = found.steps().to_vec();
        let parent = ability.parent.as_ref().and_then(|name| names.find(NameKind::Ability, name).ok());
        let parent = parent.and_then(|index| names.ability(project, index)).unwrap_or_default();
        let whole = ability.inheriting(&parent);
        ability.display.text.clone_from(&whole.display.text);
        Ok(Self {
            whole,
            name: own.name().to_owned(),
            folder: own.folder().to_owned(),
            ability,
            hit_path,
            hit,
            steps,
            carriers,
        })
    }

    fn add(&mut self, known: &Names, project: &mut Project, mechanic: Mechanic) -> Result<(), String> {
        let (folder, stem) = (self.folder.clone(), self.name.clone());
        let mut writer = Writer::new(known, project, &folder, &stem);
        let whole = &self.whole;
        writer.ranks = Some(whole.max_level.unwrap_or(1.0).clamp(1.0, 100.0) as u32);
        writer.taken.extend(whole.params.iter().map(|(name, _)| name.clone()));
        writer.taken.extend(whole.graph.variables.iter().map(|variable| variable.name.clone()));
        for place in &self.carriers {
            let node = &self.ability.graph.nodes[*place].1;
            writer.taken.extend(
                carried(node).into_iter().flat_map(|(_, caller)| caller.iter().map(|(tag, _)| tag.clone())),
            );
            for usage in
                effects_of(writer.project, &writer.names, node).into_iter().flat_map(AssetFile::usages)
            {
                match usage.kind {
                    NameKind::Tag => writer.taken.push(usage.name.clone()),
                    NameKind::Effect => writer.preferred.push(usage.name.clone()),
                    _ => {}
                }
            }
        }

        let name = writer.part(AssetKind::Effect, mechanic.ending());
        let tooltip = mechanic.write(&mut writer, &name)?;

        self.say(&writer.tooltip(tooltip)?);
        self.ability
            .params
            .extend(writer.params.iter().map(|param| (param.name.clone(), param.value.clone())));
        for place in &self.carriers {
            if let Some(caller) = caller_of(&mut self.ability.graph.nodes[*place].1) {
                caller.extend(writer.caller_values().iter().cloned());
            }
        }
        self.steps.push(apply_step(&name, Party::Target));
        Ok(())
    }

    fn set_reset(&mut self, known: &Names, project: &mut Project, reset: Reset) -> Result<(), String> {
        for old in self.steps.extract_if(.., |step| Reset::of_step(step) != Reset::Never).collect::<Vec<_>>()
        {
            let old = Reset::of_step(&old);
            self.unsay(|sentence| sentence == old.tooltip());
            self.hit.vars.retain(|(name, _)| old != Reset::OnKill || name != WAS_ALIVE);
        }
        let mut writer = Writer::new(known, project, "", "");
        let (condition, then) = match reset {
            Reset::Never => return Ok(()),
            Reset::OnMark => {
                let mark = state_tag(&writer.names, "Marked");
                let use_up = Step::Remove {
                    effect: None,
                    tags: vec![mark.clone()],
                    on: Party::Target,
                    from: None,
                    most: None,
                    stacks: None,
                };
                (format!("has(target, '{mark}')"), vec![use_up, reset_step()])
            }
            Reset::OnKill => {
                let health =
                    health(writer.project, &writer.names).ok_or("the project has no health to run out of")?;
                let health = writer.names.written_name(NameKind::Attribute, health);
                self.hit.vars.push((WAS_ALIVE.to_owned(), Formula::new(format!("target.{health} > 0"))));
                (format!("{WAS_ALIVE} and target.{health} <= 0"), vec![reset_step()])
            }
        };
        // It comes first, so that a skill which marks does not find its own fresh mark.
        self.steps.insert(0, Step::If { condition: Formula::new(condition), then, otherwise: Vec::new() });
        self.say(reset.tooltip());
        writer.declare_tags(&Asset::Effect(Effect {
            on_applied: Some(self.steps[..1].to_vec()),
            ..Effect::default()
        }))
    }

    /// Takes out the numbers that only a removed effect read, and the effect itself if it was made here and has no other use.
    fn clear_up(&mut self, names: &Names, project: &mut Project, effect: &str) {
        let Ok(index) = names.find(NameKind::Effect, effect) else { return };
        let Some(removed) = project.file(&names.declared(NameKind::Effect)[index as usize].file).cloned()
        else {
            return;
        };
        let names_tag = |file: &AssetFile, tag: &str| {
            file.usages().iter().any(|usage| usage.kind == NameKind::Tag && same_name(&usage.name, tag))
        };
        let mut given = Vec::new();
        for place in &self.carriers {
            let node = &mut self.ability.graph.nodes[*place].1;
            let left = effects_of(project, names, node);
            let is_idle = |(tag, _): &mut (String, Formula)| {
                names_tag(&removed, tag) && !left.iter().any(|file| names_tag(file, tag))
            };
            if let Some(caller) = caller_of(node) {
                given.extend(caller.extract_if(.., is_idle).map(|(_, value)| value.text().to_owned()));
            }
        }
        let idle: Vec<&str> = unread(&self.ability, given.iter().map(String::as_str).collect());
        self.unsay(|sentence| {
            let shown = shown_in(sentence);
            !shown.is_empty() && shown.iter().all(|name| idle.contains(name))
        });
        let text = self.ability.display.text.clone().unwrap_or_default();
        let shown = shown_in(&text);
        self.ability
            .params
            .retain(|(name, _)| !idle.contains(&name.as_str()) || shown.contains(&name.as_str()));

        let is_used = usages(project)
            .any(|usage| usage.kind == NameKind::Effect && names.find(usage.kind, &usage.name) == Ok(index));
        if !is_used && Mechanic::of_extra(&self.name, effect).is_some() && !removed.is_broken() {
            project.remove(removed.path());
        }
    }

    fn say(&mut self, sentence: &str) {
        let text = self.ability.display.text.get_or_insert_default();
        let before = text.trim_end();
        // Without a stop, the designer's words would be a part of the sentence, and go with it.
        let stop = if before.is_empty() || before.ends_with(STOPS) { "" } else { "." };
        *text = format!("{before}{stop} {sentence}").trim_start().to_owned();
    }

    fn unsay(&mut self, is_outdated: impl Fn(&str) -> bool) {
        let Some(text) = &self.ability.display.text else { return };
        let mut last = ' ';
        let ends_sentence = |letter: char| {
            let before = std::mem::replace(&mut last, letter);
            letter == '\n' || (letter == ' ' && STOPS.contains(&before))
        };
        let kept: String =
            text.split_inclusive(ends_sentence).filter(|sentence| !is_outdated(sentence.trim())).collect();
        self.ability.display.text = Some(kept.trim_end().to_owned()).filter(|text| !text.is_empty());
    }
}

/// The numbers that a text shows.
fn shown_in(text: &str) -> Vec<&str> {
    let numbers = pieces(text).filter_map(|piece| match piece {
        Piece::Number(number) => Some(number.name),
        _ => None,
    });
    numbers.collect()
}

pub fn apply_step(effect: &str, on: Party) -> Step {
    Step::Apply {
        effect: effect.to_owned(),
        on,
        from: Party::Source,
        level: None,
        stacks: 1.0.into(),
        caller: Pairs::default(),
        context: Pairs::default(),
        duration: None,
        until_ended: false,
    }
}

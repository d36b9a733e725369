//! Assets to definitions.

use super::MotionDef;
use crate::ClockId;
use gasworks_schemas::assets::ClockOf;
use std::sync::Arc;

use gasworks_schemas::assets::{
    Asset, AssetKind, Effect, Lifetime, MaxChange, Modifier, NameKind, Response, Stacking, StartingAbility,
    StartingEffect, Step, Tuned,
};
use gasworks_schemas::check::Checked;
use gasworks_schemas::formula::{Place, Scope, Who};
use gasworks_schemas::names::{Names, caseless};
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::{AssetFile, SETTINGS_FILE};

use super::curve::CurveDef;
use super::definitions::*;
use super::formula::Program;
use super::lower::{Lowering, find};
use super::overview::Overview;
use super::reactions::TriggerMask;
use super::{Assets, Compiled, Slot, TuneDef};
use crate::{AbilityId, AttributeId, EffectId, Grant, Id, TemplateId};

pub(super) fn all(checked: Checked) -> Compiled {
    fn slots<T>(checked: &Checked, kind: NameKind) -> Vec<Slot<T>> {
        checked.names().declared(kind).iter().map(|_| Slot::new()).collect()
    }
    let shared = Arc::new(shared(&checked, layout(checked.names())));
    let assets = Assets {
        effects: slots(&checked, NameKind::Effect),
        curves: slots(&checked, NameKind::Curve),
        templates: (0..shared.counts[NameKind::Actor as usize])
            .map(|index| template(&checked, index))
            .collect(),
        abilities: slots(&checked, NameKind::Ability),
        montages: slots(&checked, NameKind::Montage),
        cues: slots(&checked, NameKind::Cue),
    };
    Compiled::new(checked, shared, assets, None)
}

/// `checked` has the same ids as `old`, and differs only in `files`.
pub(super) fn only(old: &Compiled, checked: Checked, files: &[Arc<AssetFile>]) -> Compiled {
    let mut assets = old.assets.clone();
    for file in files {
        let kind = NameKind::of_asset(file.kind());
        match kind.and_then(|kind| Some((kind, checked.names().find_declared(kind, file.name())? as usize))) {
            Some((NameKind::Effect, index)) => assets.effects[index] = Slot::new(),
            Some((NameKind::Curve, index)) => assets.curves[index] = Slot::new(),
            Some((NameKind::Actor, index)) => assets.templates[index] = template(&checked, index as u32),
            Some((NameKind::Ability, index)) => assets.abilities[index] = Slot::new(),
            Some((NameKind::Montage, index)) => assets.montages[index] = Slot::new(),
            Some((NameKind::Cue, index)) => assets.cues[index] = Slot::new(),
            _ => {}
        }
    }
    // An edit to an effect can mend or break a tag response, and the settings are then among the files.
    let shared =
        if files.iter().any(|file| matches!(file.kind(), AssetKind::Settings | AssetKind::Attributes)) {
            Arc::new(shared(&checked, old.shared.layout))
        } else {
            Arc::clone(&old.shared)
        };
    let mut both_versions =
        files.iter().chain(files.iter().filter_map(|file| old.checked.project().file(file.path())));
    let overview = (!both_versions.any(|file| Overview::reads(file))).then(|| old.overview.clone());
    Compiled::new(checked, shared, assets, overview)
}

fn is_sound(checked: &Checked, file: &str, field: &FieldPath) -> bool {
    !checked.has_errors_in(file) || !checked.in_file(file).iter().any(|problem| problem.spoils(field))
}

fn layout(names: &Names) -> u32 {
    let kinds = NameKind::ALL
        .iter()
        .filter(|kind| matches!(kind, NameKind::Tag | NameKind::Context | NameKind::Ability));
    let lines: String =
        kinds.flat_map(|kind| names.declared(*kind)).flat_map(|declared| [&declared.name, "\n"]).collect();
    crc32fast::hash(caseless(&lines).as_bytes())
}

fn shared(checked: &Checked, layout: u32) -> Shared {
    let mut counts = [0; NameKind::ALL.len()];
    NameKind::ALL
        .iter()
        .for_each(|kind| counts[*kind as usize] = checked.names().declared(*kind).len() as u32);
    let mut reads = Vec::new();
    let mut attributes: Vec<AttributeDef> = (0..counts[NameKind::Attribute as usize])
        .map(|index| attribute(checked, AttributeId(index), &mut reads))
        .collect();
    let mut other_readers = Vec::new();
    for (signal, reader) in reads {
        match signal {
            Signal::Attribute(read) => attributes[read.0 as usize].readers.push(reader),
            _ => other_readers.push((signal, reader)),
        }
    }
    let team = checked
        .project()
        .settings()
        .and_then(|settings| find::<AttributeId>(checked.names(), settings.team.as_ref()?));
    team.into_iter().for_each(|team| attributes[team.0 as usize].is_team = true);
    let (rates, rate_signals) = rates(checked);
    for signal in &rate_signals {
        if let Signal::Attribute(read) = signal {
            attributes[read.0 as usize].sets_rate = true;
        }
    }
    super::cascades::plan_cascades(&mut attributes);
    let counted = |signal: &Signal| {
        if let Signal::Stacks(effect) = signal { Some(*effect) } else { None }
    };
    let stand_ins = stand_ins(checked);
    let responses = responses(checked);
    let settings = checked.project().settings();
    let speed = settings.and_then(|settings| settings.speed.as_ref());
    let speed = Lowering::new(checked.names(), SETTINGS_FILE, Scope::new(Place::Attribute))
        .optional(&FieldPath::of("speed"), speed);
    let (ignores_costs, ignores_cooldowns) =
        settings.map_or((false, false), |settings| (settings.ignore_costs, settings.ignore_cooldowns));
    Shared {
        counts,
        layout,
        attributes,
        tag_ends: checked.names().tag_nodes().iter().map(|node| node.end).collect(),
        counted_effects: other_readers
            .iter()
            .map(|(signal, _)| signal)
            .chain(&rate_signals)
            .filter_map(counted)
            .collect(),
        rates,
        rate_signals,
        other_readers,
        stand_ins,
        responses,
        ignores_costs,
        ignores_cooldowns,
        team: checked.names().team().map(AttributeId),
        distance: settings.map(|settings| settings.distance).unwrap_or_default(),
        speed,
    }
}

fn attribute(checked: &Checked, id: AttributeId, reads: &mut Vec<(Signal, AttributeId)>) -> AttributeDef {
    let names = checked.names();
    let entry = names.attribute(id.0);
    let declared = &names.declared(NameKind::Attribute)[id.0 as usize];
    let written = &entry.definition;
    let sound = |field: &'static str| {
        !checked.has_errors_in(&declared.file)
            || is_sound(
                checked,
                &declared.file,
                &FieldPath::of("attributes").join(entry.position).join(field),
            )
    };
    let mut lowering = Lowering::new(names, &declared.name, Scope::new(Place::Attribute));
    let [min, max, derived] = [("min", &written.min), ("max", &written.max), ("derived", &written.derived)]
        .map(|(field, formula)| {
            lowering.optional(&FieldPath::of(field), formula.as_ref().filter(|_| sound(field)))
        });
    reads.extend(lowering.reads.drain(..).map(|(_, signal)| (signal, id)));
    let on_execute: &[Step] = if sound("on_execute") { &written.on_execute } else { &[] };
    let empty = min.as_ref().and_then(|min| min.constant()).unwrap_or(0.0);
    AttributeDef {
        base: if sound("base") && !written.meta { written.base } else { 0.0 },
        has_formulas: derived.is_some() || min.iter().chain(&max).any(|bound| bound.constant().is_none()),
        bound_inputs: min.iter().chain(&max).flat_map(|bound| bound.attributes()).collect(),
        is_pool: max
            .as_ref()
            .is_some_and(|max| max.constant().is_none_or(|max| written.base >= max || written.base <= empty)),
        keeps_ratio: written.on_max_change == MaxChange::KeepRatio && derived.is_none(),
        min,
        max,
        derived,
        meta: written.meta,
        is_whole: written.whole,
        sets_rate: false,
        is_team: false,
        owner_only: written.owner_only,
        always_notifies: written.always_notify,
        channels: written.channel_order().iter().map(|channel| channel.keep).collect(),
        on_execute: lowering.steps(&FieldPath::of("on_execute"), Place::OnExecute, on_execute),
        readers: Vec::new(),
        cascade: None,
        stands_alone: false,
        triggers: TriggerMask::of_change(id),
        only_sums: matches!(&written.channel_order()[..], [only] if only.keep == gasworks_schemas::assets::Keep::All),
    }
}

/// With all that they read.
fn rates(checked: &Checked) -> (Vec<(ClockId, Program)>, Vec<Signal>) {
    let names = checked.names();
    let mut lowering = Lowering::new(names, SETTINGS_FILE, Scope::new(Place::Attribute));
    let written = checked.project().settings().into_iter().flat_map(|settings| &settings.clocks).enumerate();
    let rates = written.filter_map(|(index, clock)| {
        let id: ClockId = find(names, &clock.name).filter(|id| *id > ClockId::TURN)?;
        Some((id, lowering.program(&FieldPath::of("clocks").join(index).join("rate"), names.rate(id.0)?)))
    });
    (rates.collect(), lowering.reads.into_iter().map(|(_, signal)| signal).collect())
}

fn stand_ins(checked: &Checked) -> Vec<Program> {
    let functions = checked.project().settings().map_or(&[][..], |settings| &settings.functions);
    let declared = checked.names().declared(NameKind::Function).iter();
    let in_order =
        declared.filter_map(|declared| functions.iter().find(|function| function.name == declared.name));
    in_order
        .map(|function| {
            let mut lowering = Lowering::new(checked.names(), &function.name, Scope::of_function(function));
            lowering.program(&FieldPath::of("stand_in"), &function.stand_in)
        })
        .collect()
}

fn responses(checked: &Checked) -> Vec<[Option<ResponseSide>; 2]> {
    let names = checked.names();
    let side = |side: &Option<Response>| {
        let side = side.as_ref()?;
        let effect = side.effect.as_ref().and_then(|effect| find(names, effect));
        Some(ResponseSide { tag: find(names, &side.tag)?, effect, cap: side.cap.unwrap_or(u32::MAX) })
    };
    let written =
        checked.project().settings().into_iter().flat_map(|settings| &settings.tag_responses).enumerate();
    let sound = written
        .filter(|(index, _)| is_sound(checked, SETTINGS_FILE, &FieldPath::of("tag_responses").join(*index)));
    sound.map(|(_, response)| [side(&response.positive), side(&response.negative)]).collect()
}

pub(super) fn curve(checked: &Checked, index: u32) -> Option<Arc<CurveDef>> {
    match checked.names().asset(checked.project(), NameKind::Curve, index)? {
        Asset::Curve(curve) if checked.is_sound(NameKind::Curve, index) => {
            Some(Arc::new(CurveDef::new(curve)))
        }
        _ => None,
    }
}

fn template(checked: &Checked, index: u32) -> Arc<Loadout> {
    let mut loadout = Loadout { template: Some(TemplateId(index)), ..Loadout::default() };
    if let Some(Asset::Actor(actor)) = checked.names().asset(checked.project(), NameKind::Actor, index) {
        extend_loadout(
            &mut loadout,
            checked.names(),
            (&actor.sets, &actor.values, &actor.tags, &actor.effects),
        );
        (loadout.replication, loadout.update_rate) = (actor.replication, actor.update_rate);
        loadout.is_hidden = !actor.targetable;
        loadout.has_priorities = !actor.priorities.is_empty();
        loadout.wears = starting_effects(checked.names(), &actor.wears).collect();
        let grant =
            |own: &StartingAbility| terms(checked.names(), &own.ability, own.level, own.input.as_ref());
        [loadout.abilities, loadout.lends] =
            [&actor.abilities, &actor.lends].map(|list| list.iter().filter_map(grant).collect());
    }
    Arc::new(loadout)
}

pub(crate) fn terms(
    names: &Names,
    ability: &str,
    level: f64,
    input: Option<&String>,
) -> Option<(AbilityId, Grant)> {
    let terms = Grant { level, input: input.and_then(|input| find(names, input)), item: None };
    Some((find(names, ability)?, terms)).filter(|_| level.is_finite())
}

/// Sets, values, tags and effects, as templates and a scenario's actors both write them.
type WrittenLoadout<'a> = (&'a [String], &'a [(String, f64)], &'a [String], &'a [StartingEffect]);

pub(crate) fn extend_loadout(
    loadout: &mut Loadout,
    names: &Names,
    (sets, values, tags, effects): WrittenLoadout<'_>,
) {
    loadout.sets.extend(sets.iter().filter_map(|set| find::<crate::SetId>(names, set)));
    loadout.values.extend(values.iter().filter_map(|(name, value)| with_number(names, name, *value)));
    loadout.tags.extend(tags.iter().filter_map(|tag| find::<crate::TagId>(names, tag)));
    loadout.effects.extend(starting_effects(names, effects));
}

fn starting_effects(names: &Names, effects: &[StartingEffect]) -> impl Iterator<Item = (EffectId, f64)> {
    effects.iter().filter_map(|start| with_number(names, &start.effect, start.level))
}

fn with_number<I: Id>(names: &Names, name: &str, number: f64) -> Option<(I, f64)> {
    Some((find(names, name)?, number)).filter(|_| number.is_finite())
}

pub(super) fn effect(checked: &Checked, layout: u32, index: u32) -> Option<Arc<EffectDef>> {
    let names = checked.names();
    let written =
        names.effect(checked.project(), index).filter(|_| checked.is_sound(NameKind::Effect, index))?;
    let name = names.name(NameKind::Effect, index);
    let mut compiler = EffectCompiler {
        lowering: Lowering::new(names, name, Scope::of_effect(&written)),
        follows: Vec::new(),
    };
    compiler.lowering.captures = Some(Vec::new());
    let mut definition = compiler.effect(&written);
    definition.summarise();
    let mut signature = crc32fast::Hasher::new_with_initial(layout);
    for text in [name].into_iter().chain(definition.captures.iter().map(|capture| capture.key.as_str())) {
        signature.update(text.as_bytes());
        signature.update(b" ");
    }
    let [signature @ .., _] = signature.finalize().to_le_bytes();
    definition.signature = signature;
    Some(Arc::new(definition))
}

struct EffectCompiler<'a> {
    lowering: Lowering<'a>,
    follows: Vec<(Who, Signal, Follower)>,
}

impl EffectCompiler<'_> {
    fn effect(mut self, effect: &Effect) -> EffectDef {
        let field = FieldPath::of;
        let [executed, lasting] = [false, true].map(|lasts| {
            let modifiers = effect
                .modifiers
                .iter()
                .flatten()
                .enumerate()
                .filter(|(_, modifier)| effect.is_lasting(modifier) == lasts);
            modifiers.filter_map(|(index, modifier)| self.modifier(index, modifier, lasts)).collect()
        });
        let [ongoing, removed_when] = [("ongoing", &effect.ongoing), ("removed_when", &effect.removed_when)]
            .map(|(name, query)| {
                self.following(Follower::Conditions, |lowering| {
                    lowering.query(&field(name), query.as_ref(), Who::Target)
                })
            });
        let tunes = self.tunes(effect);
        let stacking =
            effect.stacking().filter(|_| !effect.is_instant()).map(|stacking| self.stacking(stacking));
        let lowering = &mut self.lowering;
        let [execution, on_applied, on_expired, on_removed, on_stacks_lost] = [
            ("execution", Place::Effect, &effect.execution),
            ("on_applied", Place::Effect, &effect.on_applied),
            ("on_expired", Place::Effect, &effect.on_expired),
            ("on_removed", Place::Encounter, &effect.on_removed),
            ("on_stacks_lost", Place::Reaction, &effect.on_stacks_lost),
        ]
        .map(|(name, place, steps)| {
            lowering.steps(&field(name), place, steps.as_deref().unwrap_or_default())
        });
        EffectDef {
            signature: Signature::default(),
            tags: lowering.tags(&effect.tags),
            grants: if effect.is_instant() { Vec::new() } else { lowering.tags(&effect.grants) },
            removes: lowering.tags(&effect.removes),
            cues: lowering.tags(&effect.cues),
            blocks: lowering.tags(&effect.blocks),
            cancels: lowering.tags(&effect.cancels),
            spares: lowering.tags(&effect.spares),
            motion: effect.motion().map(|motion| MotionDef {
                way: motion.way,
                distance: lowering.program(&field("motion").join("distance"), &motion.distance),
                on_blocked: lowering.steps(
                    &field("motion").join("on_blocked"),
                    Place::Effect,
                    &motion.on_blocked,
                ),
            }),
            clock: ClockId(lowering.names.effect_clock(effect)),
            uses_sources_clock: effect.clock_of == Some(ClockOf::Source) && !effect.is_instant(),
            pauses: effect.pauses == Some(true),
            has_own_time: false,
            ends_with_source: effect.ends_with_source == Some(true) && !effect.is_instant(),
            abilities: granted_abilities(lowering, effect),
            tunes,
            moves_charges: false,
            display: effect.display.clone(),
            lifetime: match &effect.duration {
                Some(Lifetime::Seconds(seconds) | Lifetime::Turns(seconds)) => {
                    LifetimeDef::Seconds(lowering.program(&field("duration"), seconds))
                }
                Some(Lifetime::Infinite) => LifetimeDef::Infinite,
                Some(Lifetime::Instant) | None => LifetimeDef::Instant,
            },
            period: effect.active_period().map(|period| PeriodDef {
                every: lowering.program(&field("period").join("every"), &period.every),
                on_application: period.on_application,
                on_resume: period.on_resume,
                is_live: period.live,
                is_partial: period.partial,
            }),
            executed,
            lasting,
            has_distinct_modifiers: false,
            is_unconditional: false,
            triggers: TriggerMask::NONE,
            stacking,
            scales: effect.stacking().is_none_or(|stacking| stacking.scale),
            requires: lowering.query(&field("requires"), effect.requires.as_ref(), Who::Target),
            source_requires: lowering.query(
                &field("source_requires"),
                effect.source_requires.as_ref(),
                Who::Source,
            ),
            ongoing,
            removed_when,
            chance: lowering.optional(&field("chance"), effect.chance.as_ref()),
            vars: (effect.vars.iter().enumerate())
                .map(|(index, (name, value))| {
                    (name.as_str().into(), lowering.value_of(name, &field("vars").join(index), value))
                })
                .collect(),
            exclusive: effect.exclusive.iter().flatten().filter(|_| !effect.is_instant()).find_map(
                |exclusive| {
                    Some((
                        lowering.id(&exclusive.group)?,
                        lowering.program(&field("exclusive").join("rank"), &exclusive.rank),
                    ))
                },
            ),
            immunities: immunities(lowering, effect),
            reactions: (effect.reactions.iter().flatten().enumerate())
                .filter_map(|(index, reaction)| lowering.reaction(&field("reactions").join(index), reaction))
                .collect(),
            execution,
            on_applied,
            on_expired,
            on_removed,
            on_stacks_lost,
            captures: self.lowering.captures.unwrap_or_default(),
            samples: self.lowering.samples,
            follows: self.follows,
        }
    }

    /// Notes what the formulas compiled by `compile` read, so that `follower` is kept up to date.
    fn following<T>(&mut self, follower: Follower, compile: impl FnOnce(&mut Lowering<'_>) -> T) -> T {
        self.lowering.reads.clear();
        let compiled = compile(&mut self.lowering);
        for (who, signal) in self.lowering.reads.drain(..) {
            if !self.follows.contains(&(who, signal, follower)) {
                self.follows.push((who, signal, follower));
            }
        }
        compiled
    }

    fn modifier(&mut self, index: usize, modifier: &Modifier, lasting: bool) -> Option<ModifierDef> {
        let field = FieldPath::of("modifiers").join(index);
        let attribute: AttributeId = self.lowering.id(&modifier.attribute)?;
        let channel =
            modifier.channel.as_ref().and_then(|name| self.lowering.names.channel(attribute.0, name).ok());
        let compile = |lowering: &mut Lowering<'_>| {
            lowering.sampling = lasting;
            let definition = ModifierDef {
                attribute,
                op: modifier.op,
                magnitude: lowering.program(&field.join("magnitude"), &modifier.magnitude),
                channel: channel.unwrap_or(0),
                always_counts: false,
                is_fixed: false,
                source_requires: lowering.query(
                    &field.join("source_requires"),
                    Some(&modifier.source_requires),
                    Who::Source,
                ),
                target_requires: lowering.query(
                    &field.join("target_requires"),
                    Some(&modifier.target_requires),
                    Who::Target,
                ),
            };
            lowering.sampling = false;
            definition
        };
        Some(if lasting {
            self.following(Follower::Modifier(attribute), compile)
        } else {
            compile(&mut self.lowering)
        })
    }

    fn tunes(&mut self, effect: &Effect) -> Vec<TuneDef> {
        let mut tunes = Vec::new();
        for (index, written) in effect.tunes.iter().flatten().enumerate().filter(|_| !effect.is_instant()) {
            let compile =
                |lowering: &mut Lowering<'_>| lowering.tune(&FieldPath::of("tunes").join(index), written);
            // The other numbers are read afresh each time, and so need no following.
            tunes.extend(match written.what {
                Tuned::Level | Tuned::Param(_) | Tuned::Charges => self.following(Follower::Tunes, compile),
                Tuned::Cost(_) | Tuned::Cooldown | Tuned::Range => compile(&mut self.lowering),
            });
        }
        tunes
    }

    fn stacking(&mut self, stacking: &Stacking) -> StackingDef {
        let field = FieldPath::of("stacking");
        StackingDef {
            by: stacking.by,
            limit: self.lowering.optional(&field.join("limit"), stacking.limit.as_ref()),
            duration: stacking.duration,
            period: stacking.period,
            expiry: stacking.expiry,
            spec: stacking.spec,
            overflow_steps: self.lowering.steps(
                &field.join("overflow").join("steps"),
                Place::Effect,
                &stacking.overflow.steps,
            ),
            overflow_then: stacking.overflow.then,
        }
    }
}

fn immunities(lowering: &mut Lowering<'_>, effect: &Effect) -> Vec<ImmunityDef> {
    lowering.scope = lowering.scope.moved_to(Place::Encounter);
    let written = effect.immunities.iter().flatten().enumerate();
    written
        .map(|(index, immunity)| {
            let field = FieldPath::of("immunities").join(index);
            ImmunityDef {
                effect_tags: lowering.query(
                    &field.join("effect_tags"),
                    Some(&immunity.effect_tags),
                    Who::Other,
                ),
                source_tags: lowering.query(
                    &field.join("source_tags"),
                    Some(&immunity.source_tags),
                    Who::Other,
                ),
            }
        })
        .collect()
}

fn granted_abilities(lowering: &mut Lowering<'_>, effect: &Effect) -> Vec<GrantedAbilityDef> {
    let written = effect.abilities.iter().flatten().enumerate();
    written
        .filter_map(|(index, granted)| {
            Some(GrantedAbilityDef {
                ability: lowering.id(&granted.ability)?,
                level: lowering
                    .optional(&FieldPath::of("abilities").join(index).join("level"), granted.level.as_ref()),
                input: granted.input.as_ref().and_then(|input| lowering.id(input)),
                on_end: granted.on_end,
            })
        })
        .collect()
}

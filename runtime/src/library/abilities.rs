//! Abilities to their compiled form.

use crate::ClockId;
use gasworks_schemas::names::fold;
use std::sync::Arc;

use gasworks_schemas::assets::{
    Ability, ClientMay, Cooldown, Display, Instancing, NameKind, NetPolicy, Payer, Trigger,
};
use gasworks_schemas::check::Checked;
use gasworks_schemas::formula::{Place, Scope, Who};
use gasworks_schemas::graph::Setting;
use gasworks_schemas::path::FieldPath;

use super::formula::Program;
use super::graph::GraphDef;
use super::query::QueryDef;
use super::tunes::{ParamDef, Stat, with_needs};
use super::{Lowering, Signal};
use crate::{AbilityId, AttributeId, EffectId, Micros, TagId};

pub(crate) struct AbilityDef {
    pub id: AbilityId,
    /// The nearest first.
    pub parents: Vec<AbilityId>,
    pub display: Display,
    /// Infinite if it has none.
    pub max_level: f64,
    pub params: Vec<ParamDef>,
    pub tags: Vec<TagId>,
    pub instancing: Instancing,
    pub retrigger: bool,
    pub net: NetPolicy,
    #[cfg_attr(not(feature = "net"), expect(dead_code, reason = "only a server and a client read it"))]
    pub client_may: Option<ClientMay>,
    pub triggers: Vec<TriggerDef>,
    pub costs: Vec<CostDef>,
    pub cost_effect: Option<EffectId>,
    pub cooldown: Option<CooldownDef>,
    /// Its tag, and its seconds.
    pub global_cooldown: Option<(TagId, Program)>,
    pub buffer: Micros,
    pub clock: ClockId,
    pub cooldown_clock: ClockId,
    pub requires: Option<QueryDef>,
    pub source_requires: Option<QueryDef>,
    pub target_requires: Option<QueryDef>,
    pub grants: Vec<TagId>,
    pub blocks: Vec<TagId>,
    pub cancels: Vec<TagId>,
    pub spares: Vec<TagId>,
    pub range: Option<Program>,
    pub graph: GraphDef,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TriggerDef {
    Event(TagId),
    TagAdded(TagId),
    TagPresent(TagId),
    Granted,
    AvatarSwapped,
}

impl TriggerDef {
    /// The tag that the owner gains or holds.
    pub fn held_tag(&self) -> Option<TagId> {
        if let Self::TagAdded(tag) | Self::TagPresent(tag) = self { Some(*tag) } else { None }
    }
}

pub(crate) struct CostDef {
    pub attribute: AttributeId,
    pub amount: Program,
    pub payer: Payer,
    pub allows_overdraft: bool,
}

pub(crate) struct CooldownDef {
    /// Or turns, as its clock has it.
    pub seconds: Program,
    pub charges: Program,
    /// What `charges` reads of the owner.
    pub follows: Vec<Signal>,
    pub tags: Vec<TagId>,
    pub effect: Option<EffectId>,
}

pub(super) fn ability(checked: &Checked, index: u32) -> Option<Arc<AbilityDef>> {
    let names = checked.names();
    let project = checked.project();
    let field = FieldPath::of;
    let written = names.ability(project, index).filter(|_| checked.is_sound(NameKind::Ability, index))?;
    let setting = Setting::of_ability(project, names, &written);
    let name = names.name(NameKind::Ability, index);
    let id = AbilityId(index);
    let mut lowering = Lowering::new(names, name, setting.scope());
    lowering.ability = Some(id);
    let params = params(&mut lowering, &written);
    let mut parents = Vec::new();
    if written.parent.is_some() {
        parents.extend(names.lineage(project, NameKind::Ability, index).0.into_iter().skip(1).map(AbilityId));
    }
    let costs = written.cost.iter().enumerate().map(|(index, cost)| {
        let amount = lowering.program(&field("cost").join(index).join("amount"), &cost.amount);
        Some(CostDef {
            attribute: lowering.id(&cost.attribute)?,
            amount,
            payer: cost.of,
            allows_overdraft: cost.overdraft,
        })
    });
    Some(Arc::new(AbilityDef {
        costs: costs.collect::<Option<_>>()?,
        id,
        parents,
        display: written.display.clone(),
        max_level: written.max_level.unwrap_or(f64::INFINITY),
        tags: lowering.tags(&written.tags),
        instancing: written.instancing,
        retrigger: written.retrigger,
        net: written.net,
        client_may: written.client_may,
        triggers: written.triggers.iter().filter_map(|written| trigger(&lowering, written)).collect(),
        cost_effect: written.cost_effect.as_ref().and_then(|effect| lowering.id(effect)),
        requires: lowering.query(&field("requires"), Some(&written.requires), Who::Source),
        source_requires: lowering.query(
            &field("source_requires"),
            Some(&written.source_requires),
            Who::Source,
        ),
        target_requires: lowering.query(
            &field("target_requires"),
            Some(&written.target_requires),
            Who::Target,
        ),
        grants: lowering.tags(&written.grants),
        blocks: lowering.tags(&written.blocks),
        cancels: lowering.tags(&written.cancels),
        spares: lowering.tags(&written.spares),
        range: lowering
            .optional(&field("range"), Some(&written.range).filter(|range| range.as_number() != Some(0.0))),
        global_cooldown: written.global_cooldown.as_ref().and_then(|global| {
            Some((
                lowering.id(&global.tag)?,
                lowering.program(&field("global_cooldown").join("seconds"), &global.seconds),
            ))
        }),
        buffer: Micros::from_seconds(written.buffer),
        clock: ClockId(names.ability_clock(&written)),
        cooldown_clock: ClockId(names.cooldown_clock(&written)),
        cooldown: written.cooldown.as_ref().map(|written| cooldown(lowering, written, &params)),
        params,
        graph: GraphDef::new(checked, id, &setting)?,
    }))
}

fn params(lowering: &mut Lowering<'_>, ability: &Ability) -> Vec<ParamDef> {
    let mut params: Vec<ParamDef> = Vec::new();
    for (place, (name, formula)) in ability.params.iter().enumerate() {
        let scope = Scope::of_param(&lowering.scope.vars, place);
        let outer = std::mem::replace(&mut lowering.scope, scope);
        lowering.reads.clear();
        let value = lowering.value_of(name, &FieldPath::of("params").join(place), formula);
        lowering.scope = outer;
        params.push(ParamDef {
            name: name.clone(),
            stat: Stat::Param(fold(name).into()),
            needs: with_needs(&params, value.params()) | 1 << place,
            reads: lowering.reads.iter().map(|(_, signal)| *signal).collect(),
            value,
        });
    }
    params
}

fn trigger(lowering: &Lowering<'_>, trigger: &Trigger) -> Option<TriggerDef> {
    Some(match trigger {
        Trigger::Event(tag) => TriggerDef::Event(lowering.id(tag)?),
        Trigger::TagAdded(tag) => TriggerDef::TagAdded(lowering.id(tag)?),
        Trigger::TagPresent(tag) => TriggerDef::TagPresent(lowering.id(tag)?),
        Trigger::Granted => TriggerDef::Granted,
        Trigger::AvatarSwapped => TriggerDef::AvatarSwapped,
    })
}

fn cooldown(mut lowering: Lowering<'_>, cooldown: &Cooldown, params: &[ParamDef]) -> CooldownDef {
    let field = FieldPath::of("cooldown");
    let (unit, length) = cooldown.length();
    let seconds = lowering.program(&field.join(unit), length);
    lowering.scope = lowering.scope.moved_to(Place::Charges);
    lowering.reads.clear();
    let charges = lowering.program(&field.join("charges"), &cooldown.charges);
    let mut follows: Vec<Signal> = lowering.reads.iter().map(|(_, signal)| *signal).collect();
    let needs = with_needs(params, charges.params());
    for (_, param) in params.iter().enumerate().filter(|(place, _)| needs >> place & 1 == 1) {
        follows.extend(&param.reads);
    }
    CooldownDef {
        seconds,
        charges,
        follows,
        tags: lowering.tags(&cooldown.tags),
        effect: cooldown.effect.as_ref().and_then(|effect| lowering.id(effect)),
    }
}

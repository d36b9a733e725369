//! Abilities to their compiled form.

use std::sync::Arc;

use gasworks_schemas::assets::{Asset, ClientMay, Cooldown, Instancing, NameKind, NetPolicy, Payer, Trigger};
use gasworks_schemas::check::Checked;
use gasworks_schemas::formula::{Place, Scope, Who};
use gasworks_schemas::graph::Setting;
use gasworks_schemas::path::FieldPath;

use super::formula::Program;
use super::graph::GraphDef;
use super::query::QueryDef;
use super::{Lowering, Signal};
use crate::{AttributeId, EffectId, Micros, TagId};

pub(crate) struct AbilityDef {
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
    pub requires: Option<QueryDef>,
    pub source_requires: Option<QueryDef>,
    pub target_requires: Option<QueryDef>,
    pub grants: Vec<TagId>,
    pub blocks: Vec<TagId>,
    pub cancels: Vec<TagId>,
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
    let asset = names.asset(project, NameKind::Ability, index)?;
    let (Asset::Ability(written), true) = (asset, checked.is_sound(NameKind::Ability, index)) else {
        return None;
    };
    let setting = Setting::of(project, names, asset)?;
    let name = names.name(NameKind::Ability, index);
    let mut lowering = Lowering::new(names, name, setting.scope());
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
        global_cooldown: written.global_cooldown.as_ref().and_then(|global| {
            Some((
                lowering.id(&global.tag)?,
                lowering.program(&field("global_cooldown").join("seconds"), &global.seconds),
            ))
        }),
        buffer: Micros::from_seconds(written.buffer),
        cooldown: written.cooldown.as_ref().map(|written| cooldown(lowering, written)),
        graph: GraphDef::new(checked, name, &setting)?,
    }))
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

fn cooldown(mut lowering: Lowering<'_>, cooldown: &Cooldown) -> CooldownDef {
    let field = FieldPath::of("cooldown");
    let seconds = lowering.program(&field.join("seconds"), &cooldown.seconds);
    lowering.scope = Scope::new(Place::Charges);
    lowering.reads.clear();
    CooldownDef {
        seconds,
        charges: lowering.program(&field.join("charges"), &cooldown.charges),
        follows: lowering.reads.iter().map(|(_, signal)| *signal).collect(),
        tags: lowering.tags(&cooldown.tags),
        effect: cooldown.effect.as_ref().and_then(|effect| lowering.id(effect)),
    }
}

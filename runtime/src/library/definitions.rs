//! The compiled forms of assets.

use crate::ClockId;
use gasworks_schemas::assets::{Distance, Way};
use std::sync::Arc;

use gasworks_schemas::assets::{
    Display, Keep, NameKind, Op, OverflowThen, Replication, Resume, Revocation, StackBy, StackDuration,
    StackExpiry, StackPeriod, StackSpec,
};
use gasworks_schemas::check::SHORTEST_PERIOD;
use gasworks_schemas::formula::{Read, Who};

use super::formula::Program;
use super::query::QueryDef;
use super::reactions::TriggerMask;
use super::{ReactionDef, Steps, TuneDef};
use crate::{AbilityId, AttributeId, EffectId, Grant, SetId, TagId, TemplateId};

/// What comes from the settings, the tag lists and the attribute sets. Every other asset depends on it.
pub(crate) struct Shared {
    pub counts: [u32; NameKind::ALL.len()],
    /// Differs between libraries in which an id could mean something else.
    pub layout: u32,
    pub attributes: Vec<AttributeDef>,
    /// By tag, the first id after those below it.
    pub tag_ends: Vec<u32>,
    /// Bounds and derived values that read tags or stacks.
    pub other_readers: Vec<(Signal, AttributeId)>,
    /// The effects whose stacks those read.
    pub counted_effects: Vec<EffectId>,
    pub stand_ins: Vec<Program>,
    pub responses: Vec<[Option<ResponseSide>; 2]>,
    pub ignores_costs: bool,
    pub ignores_cooldowns: bool,
    pub team: Option<AttributeId>,
    pub distance: Distance,
    /// The project's own running clocks, each with its rate.
    pub rates: Vec<(ClockId, Program)>,
    /// What those read of an actor.
    pub rate_signals: Vec<Signal>,
    /// Of walking.
    pub speed: Option<Program>,
}

/// Something on an actor that a formula can follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Signal {
    Attribute(AttributeId),
    Tag(TagId),
    Stacks(EffectId),
    /// Its running instances, or its charges.
    Ability(AbilityId),
    Link(TagId),
    /// How many of a template it has spawned.
    Spawns(TemplateId),
}

impl Signal {
    /// For a set of attributes in one word, where several may share a bit. 0 for any other signal.
    #[inline(always)]
    pub fn attribute_bit(self) -> u64 {
        if let Self::Attribute(attribute) = self { 1 << (attribute.0 % 64) } else { 0 }
    }
}

/// What has to be evaluated again when a signal fires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Follower {
    /// The holder's attribute, which a lasting modifier changes.
    Modifier(AttributeId),
    Conditions,
    /// How many charges the holder's abilities have.
    Tunes,
}

pub(crate) struct AttributeDef {
    pub base: f64,
    pub min: Option<Program>,
    pub max: Option<Program>,
    pub derived: Option<Program>,
    /// Whether it is derived, or has a bound that is no plain number.
    pub has_formulas: bool,
    /// The attributes that its bounds name.
    pub bound_inputs: Vec<AttributeId>,
    /// Whether it is spent from a maximum, as Health is, and not merely capped, as Speed is.
    pub is_pool: bool,
    pub keeps_ratio: bool,
    pub meta: bool,
    pub is_whole: bool,
    /// Whether a clock's rate reads it.
    pub sets_rate: bool,
    pub is_team: bool,
    /// As it is written. [`Library::is_owner_only`](crate::Library::is_owner_only) gives what follows.
    pub owner_only: Option<bool>,
    #[cfg_attr(not(feature = "net"), expect(dead_code, reason = "only a client reads it"))]
    pub always_notifies: bool,
    pub channels: Vec<Keep>,
    pub on_execute: Steps,
    /// The same actor's attributes whose bounds or derived value read this one.
    pub readers: Vec<AttributeId>,
    /// Those and their readers in turn, each after all that it reads. `None` if a change needs the general path.
    pub cascade: Option<Vec<AttributeId>>,
    /// Whether it is not derived, its bounds read only stored numbers, and no other attribute reads it.
    pub stands_alone: bool,
    /// Whether it has one channel, which keeps every modifier.
    pub only_sums: bool,
    /// The reactions to a change of it: those of the source, and those of the target.
    pub triggers: [TriggerMask; 2],
}

impl AttributeDef {
    /// The margin keeps 100 × 1.15 from coming to 114.
    #[inline]
    pub fn rounded(&self, value: f64) -> f64 {
        if self.is_whole { (value + 1e-9).floor() + 0.0 } else { value }
    }

    /// Whether stored bounds are these formulas' values. They are not where one has failed, or is ignored.
    #[inline(always)]
    pub fn has_sound_bounds(&self, min: f64, max: f64) -> bool {
        !self.has_formulas
            || ((self.min.is_none() || min > f64::NEG_INFINITY)
                && (self.max.is_none() || max < f64::INFINITY))
    }
}

pub(crate) struct ResponseSide {
    pub tag: TagId,
    pub effect: Option<EffectId>,
    pub cap: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Loadout {
    pub sets: Vec<SetId>,
    pub values: Vec<(AttributeId, f64)>,
    pub tags: Vec<TagId>,
    /// Each with its level.
    pub effects: Vec<(EffectId, f64)>,
    pub wears: Vec<(EffectId, f64)>,
    pub abilities: Vec<(AbilityId, Grant)>,
    pub lends: Vec<(AbilityId, Grant)>,
    pub template: Option<TemplateId>,
    pub replication: Replication,
    pub update_rate: Option<f64>,
    /// Not targetable.
    pub is_hidden: bool,
    pub has_priorities: bool,
}

impl Loadout {
    pub fn matters_after_spawning(&self) -> bool {
        !self.lends.is_empty()
            || !self.wears.is_empty()
            || self.replication != Replication::default()
            || self.update_rate.is_some()
            || self.is_hidden
            || self.has_priorities
    }
}

pub(crate) enum LifetimeDef {
    Instant,
    /// Or turns, as its clock has it.
    Seconds(Program),
    Infinite,
}

pub(crate) struct PeriodDef {
    pub every: Program,
    pub on_application: bool,
    pub on_resume: Resume,
    pub is_live: bool,
    pub is_partial: bool,
}

pub(crate) struct MotionDef {
    pub way: Way,
    pub distance: Program,
    pub on_blocked: Steps,
}

pub(crate) struct ModifierDef {
    pub attribute: AttributeId,
    pub op: Op,
    pub magnitude: Program,
    pub channel: u32,
    /// Whether it has neither of its queries.
    pub always_counts: bool,
    /// Whether it always counts, and reads nothing but its own effect.
    pub is_fixed: bool,
    pub source_requires: Option<QueryDef>,
    pub target_requires: Option<QueryDef>,
}

pub(crate) struct StackingDef {
    pub by: StackBy,
    pub limit: Option<Program>,
    pub duration: StackDuration,
    pub period: StackPeriod,
    pub expiry: StackExpiry,
    pub spec: StackSpec,
    pub overflow_steps: Steps,
    pub overflow_then: OverflowThen,
}

pub(crate) struct ImmunityDef {
    pub effect_tags: Option<QueryDef>,
    pub source_tags: Option<QueryDef>,
}

pub(crate) struct GrantedAbilityDef {
    pub ability: AbilityId,
    pub level: Option<Program>,
    pub input: Option<TagId>,
    pub on_end: Revocation,
}

/// One value that `snapshot(…)` freezes.
pub(crate) struct Capture {
    pub program: Program,
    /// `None` for dice and custom functions.
    pub read: Option<(Who, Read)>,
    /// What a saved world calls it: the read as a formula, or a number for the others.
    pub key: String,
}

impl Capture {
    /// Whether it is taken when the spec is made, and not when it is applied.
    pub fn is_of_source(&self) -> bool {
        match self.read {
            // A spec is made with no host to ask, and has no cast yet.
            Some((_, Read::Distance(_) | Read::Angle(_) | Read::Reached(_))) | None => false,
            Some((who, read)) => who == Who::Source && read.second() != Some(Who::Target),
        }
    }
}

/// Three bytes leave a spec room for a flag, and so for the tag of an enum around it.
pub(crate) type Signature = [u8; 3];

pub(crate) struct EffectDef {
    /// Differs between libraries whose specs for this effect do not fit each other.
    pub signature: Signature,
    pub tags: Vec<TagId>,
    pub grants: Vec<TagId>,
    pub removes: Vec<TagId>,
    pub cues: Vec<TagId>,
    pub blocks: Vec<TagId>,
    pub cancels: Vec<TagId>,
    pub spares: Vec<TagId>,
    pub motion: Option<MotionDef>,
    pub ends_with_source: bool,
    pub clock: ClockId,
    pub uses_sources_clock: bool,
    pub pauses: bool,
    /// Whether its time can differ from the world's.
    pub has_own_time: bool,
    pub abilities: Vec<GrantedAbilityDef>,
    pub tunes: Vec<TuneDef>,
    /// Whether one of those can change a number of charges.
    pub moves_charges: bool,
    pub display: Display,
    pub lifetime: LifetimeDef,
    pub period: Option<PeriodDef>,
    pub executed: Vec<ModifierDef>,
    pub lasting: Vec<ModifierDef>,
    /// Whether no two of those are on one attribute.
    pub has_distinct_modifiers: bool,
    /// Whether admitting it evaluates nothing but the target's immunities. Its times and its limit are plain numbers.
    pub is_unconditional: bool,
    /// What its reactions answer, and whether it has immunities.
    pub triggers: TriggerMask,
    pub stacking: Option<StackingDef>,
    pub scales: bool,
    pub requires: Option<QueryDef>,
    pub source_requires: Option<QueryDef>,
    pub ongoing: Option<QueryDef>,
    pub removed_when: Option<QueryDef>,
    pub chance: Option<Program>,
    pub immunities: Vec<ImmunityDef>,
    pub vars: Vec<(Arc<str>, Program)>,
    pub reactions: Vec<ReactionDef>,
    /// Its group, and its rank.
    pub exclusive: Option<(TagId, Program)>,
    pub execution: Steps,
    pub on_applied: Steps,
    pub on_expired: Steps,
    pub on_removed: Steps,
    pub on_stacks_lost: Steps,
    pub captures: Vec<Capture>,
    /// The parts of lasting modifiers that cannot be followed.
    pub samples: Vec<Program>,
    pub follows: Vec<(Who, Signal, Follower)>,
}

impl EffectDef {
    pub fn all_steps(&self) -> impl Iterator<Item = &Steps> {
        [&self.execution, &self.on_applied, &self.on_expired, &self.on_removed, &self.on_stacks_lost]
            .into_iter()
            .chain(self.stacking.as_ref().map(|stacking| &stacking.overflow_steps))
            .chain(self.motion.as_ref().map(|motion| &motion.on_blocked))
            .chain(self.reactions.iter().map(|reaction| &reaction.steps))
    }

    /// Fills in the fields that follow from the others.
    pub(super) fn summarise(&mut self) {
        for modifier in self.lasting.iter_mut().chain(&mut self.executed) {
            modifier.always_counts = modifier.source_requires.is_none() && modifier.target_requires.is_none();
            modifier.is_fixed = modifier.always_counts && modifier.magnitude.reads_only_spec();
        }
        self.has_own_time = self.clock != ClockId::WORLD || self.pauses;
        self.moves_charges = self.tunes.iter().any(TuneDef::may_move_charges);
        let is_repeat = |(place, own): (usize, &ModifierDef)| {
            self.lasting[..place].iter().any(|earlier| earlier.attribute == own.attribute)
        };
        // A long list takes the general path anyway.
        self.has_distinct_modifiers =
            self.lasting.len() <= 64 && !self.lasting.iter().enumerate().any(is_repeat);
        let is_constant = |program: &Program| program.constant().is_some();
        let has_constant_times = match (&self.lifetime, &self.period) {
            (LifetimeDef::Instant, period) => period.is_none() && self.stacking.is_none(),
            (LifetimeDef::Seconds(seconds), _) if !is_constant(seconds) => false,
            (_, period) => period
                .as_ref()
                .is_none_or(|own| own.every.constant().is_some_and(|every| every >= SHORTEST_PERIOD)),
        };
        self.is_unconditional = has_constant_times
            && self.stacking.as_ref().is_none_or(|stacking| stacking.limit.as_ref().is_none_or(is_constant))
            && [&self.requires, &self.source_requires, &self.removed_when]
                .iter()
                .all(|query| query.is_none())
            && self.chance.is_none()
            && self.motion.is_none()
            && !self.needs_source()
            && self.vars.is_empty()
            && self.captures.iter().all(Capture::is_of_source);
        for reaction in &self.reactions {
            self.triggers = self.triggers.union(TriggerMask::of(reaction.on));
        }
        if !self.immunities.is_empty() {
            self.triggers = self.triggers.union(TriggerMask::IMMUNITIES);
        }
    }

    /// Whether it goes when its source does.
    #[inline]
    pub fn needs_source(&self) -> bool {
        self.ends_with_source || self.uses_sources_clock
    }

    #[inline]
    pub fn follow_up(&self, expired: bool) -> &Steps {
        if expired { &self.on_expired } else { &self.on_removed }
    }

    #[inline]
    pub fn has_timer_per_stack(&self) -> bool {
        self.stacking.as_ref().is_some_and(|stacking| stacking.duration == StackDuration::PerStack)
    }

    #[inline]
    pub fn has_conditions(&self) -> bool {
        self.ongoing.is_some() || self.removed_when.is_some() || self.exclusive.is_some()
    }

    #[inline]
    pub fn is_instant(&self) -> bool {
        matches!(self.lifetime, LifetimeDef::Instant)
    }
}

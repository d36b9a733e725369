use super::CastId;
use super::Slot;
use crate::AbilityId;
use crate::base::geometry::{self, Point};
use std::sync::Arc;

use crate::base::{CowPooled, Reusable, copy_list, stock};
use crate::library::Signature;
use crate::library::arithmetic::is_finite;
use crate::{ActorId, Context, EffectId, Error, Key, Library, TagId};

/// An effect that is ready to apply: with its source, level, stacks, context, caller values and snapshots.
///
/// [`View::spec`](crate::View::spec) makes one. It can be kept, carried by a projectile and applied to many.
///
/// ```
/// # use gasworks_runtime::*;
/// # let library = Library::from_bundle(&std::fs::read("../benchmarks/sample.bundle")?)?;
/// # let mut world = World::new(&library, 7);
/// # let hero = world.drive(&mut NoHost).spawn("Hero")?;
/// # let dummy = world.drive(&mut NoHost).spawn("Dummy")?;
/// # let mut host = NoHost;
/// # let mut game = world.drive(&mut host);
/// let deep_cut = game.spec("Bleed", hero)?.with_stacks(3);
/// game.despawn(hero)?; // the spec has its snapshot of AttackPower
///
/// game.apply(&deep_cut, dummy)?;
/// game.advance(Micros::from_seconds(1.0))?;
/// assert_eq!(game.current(dummy, "Health")?, 1000.0 - 3.0 * 10.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Spec {
    pub(crate) effect: EffectId,
    pub(crate) signature: Signature,
    /// Whether a tag response keeps it on its actor.
    pub(crate) is_response: bool,
    pub(crate) source: ActorId,
    pub(crate) level: f64,
    pub(crate) context: Context,
    pub(crate) extras: CowPooled<Extras>,
}

/// What many specs do without.
#[derive(Debug, PartialEq)]
pub(crate) struct Extras {
    pub stacks: u32,

    /// While steps run and the spec's context shows them the fields of another hit: what their next change starts from.
    pub own_context: Option<Context>,
    pub callers: Vec<(TagId, f64)>,
    pub captured: Vec<f64>,
    pub vars: Vec<f64>,
    pub duration: Option<f64>,
    pub period: Option<f64>,
    pub tags: Vec<TagId>,
    pub grants: Vec<TagId>,
    pub heritage: Heritage,
    /// The rest lasts for one application or one run of steps, and is never saved.
    pub doing: Option<Doing>,
    /// In a reaction with a `Reapply` step, the application that it answers.
    pub answered: Option<Spec>,
    /// Whether a `Reapply` step made it.
    pub is_copy: bool,
    /// Whether a `Refuse` step has run.
    pub refuses: bool,
}

/// What a spec passes on to those that its steps make, besides its level and its caller values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Heritage {
    pub aim: Option<Point>,
    /// The actor whose place the aim tells, which a server keeps from those who cannot see that actor.
    pub aimed_at: Option<ActorId>,
    pub cast: Option<CastId>,
    /// How many actors its projectile had hit before.
    pub hit_index: u32,
}

impl Heritage {
    pub const NONE: Self = Self { aim: None, aimed_at: None, cast: None, hit_index: 0 };

    pub fn set_aim(&mut self, point: Option<Point>, at: Option<ActorId>) {
        self.aim = point;
        self.aimed_at = point.and(at);
    }
}

/// The running ability whose `Do` node runs the steps. It is the source's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Doing {
    pub instance: u64,
    pub item: Option<ActorId>,
    /// The slot of the first variable that the node can name.
    pub variables: u32,
}

stock!(
    Arc<Extras>,
    Extras {
        stacks: 1,
        own_context: None,
        callers: Vec::new(),
        captured: Vec::new(),
        vars: Vec::new(),
        duration: None,
        period: None,
        tags: Vec::new(),
        grants: Vec::new(),
        heritage: Heritage::NONE,
        doing: None,
        answered: None,
        is_copy: false,
        refuses: false,
    }
);

impl Reusable for Extras {
    #[inline]
    fn copy_from(&mut self, other: &Self) {
        let Self {
            stacks,
            own_context,
            callers,
            captured,
            vars,
            duration,
            period,
            tags,
            grants,
            heritage,
            doing,
            answered,
            is_copy,
            refuses,
        } = other;
        self.heritage = *heritage;
        self.doing = *doing;
        self.answered.clone_from(answered);
        self.is_copy = *is_copy;
        self.refuses = *refuses;
        self.stacks = *stacks;
        self.duration = *duration;
        self.period = *period;
        self.own_context.clone_from(own_context);
        copy_list(&mut self.callers, callers);
        copy_list(&mut self.captured, captured);
        copy_list(&mut self.vars, vars);
        copy_list(&mut self.tags, tags);
        copy_list(&mut self.grants, grants);
    }

    #[inline]
    fn clear(&mut self) {
        let Self {
            stacks,
            own_context,
            callers,
            captured,
            vars,
            duration,
            period,
            tags,
            grants,
            heritage,
            doing,
            answered,
            is_copy,
            refuses,
        } = self;
        *heritage = Heritage::NONE;
        *doing = None;
        *answered = None;
        *is_copy = false;
        *refuses = false;
        *stacks = 1;
        *own_context = None;
        *duration = None;
        *period = None;
        callers.clear();
        captured.clear();
        vars.clear();
        tags.clear();
        grants.clear();
    }
}

/// What a formula reads where it has no spec.
pub(crate) static NO_SPEC: Spec = Spec::blank(EffectId::NONE, ActorId::NOBODY);

impl Spec {
    /// Sets the level, which is 1 to start with.
    #[must_use]
    #[inline]
    pub fn with_level(mut self, level: f64) -> Self {
        self.level = level;
        self
    }

    /// Sets the number of stacks, which is 1 to start with.
    #[must_use]
    #[inline]
    pub fn with_stacks(mut self, stacks: u32) -> Self {
        self.set_stacks(stacks);
        self
    }

    /// Sets a value for `caller("Tag")` to read.
    #[must_use]
    pub fn with_caller(mut self, tag: TagId, value: f64) -> Self {
        self.set_caller(tag, value);
        self
    }

    /// Sets the context.
    #[must_use]
    pub fn with_context(mut self, context: Context) -> Self {
        self.context = context;
        self
    }

    /// Replaces the duration of an effect that is not instant.
    #[must_use]
    pub fn with_duration(mut self, seconds: f64) -> Self {
        self.extras.duration = Some(seconds);
        self
    }

    /// Replaces the period of an effect that has one.
    #[must_use]
    pub fn with_period(mut self, seconds: f64) -> Self {
        self.extras.period = Some(seconds);
        self
    }

    /// Sets the point that steps and motions know as `Aim`.
    #[must_use]
    pub fn with_aim(mut self, point: [f64; 3]) -> Self {
        self.extras.heritage.set_aim(Some(point), None);
        self
    }

    /// The point that it is aimed at. An ability's specs keep one only if some content reads it.
    pub fn aim(&self) -> Option<[f64; 3]> {
        self.extras.heritage.aim
    }

    /// The ability that it came from, or [`AbilityId::NONE`]. The item is known only in a `Do` node.
    pub(crate) fn slot(&self) -> Slot {
        Slot {
            ability: self.context.ability().unwrap_or(AbilityId::NONE),
            item: self.extras.doing.and_then(|doing| doing.item),
        }
    }

    #[inline]
    pub(crate) fn inherit(&mut self, parent: &Self) {
        if let Some(own) = parent.extras.written()
            && own.heritage != Heritage::NONE
        {
            self.extras.heritage = own.heritage;
        }
    }

    /// Adds to the effect's own tags.
    #[must_use]
    pub fn with_tag(mut self, tag: TagId) -> Self {
        self.extras.tags.push(tag);
        self
    }

    /// Adds to the tags that the effect grants.
    #[must_use]
    pub fn with_grant(mut self, tag: TagId) -> Self {
        if !self.extras.grants.contains(&tag) {
            self.extras.grants.push(tag);
        }
        self
    }

    /// The effect.
    pub fn effect(&self) -> EffectId {
        self.effect
    }

    /// Who made it.
    pub fn source(&self) -> ActorId {
        self.source
    }

    /// Its level.
    pub fn level(&self) -> f64 {
        self.level
    }

    /// Its context.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// A caller value, if it was set.
    #[inline]
    pub fn caller(&self, tag: TagId) -> Option<f64> {
        self.extras.callers.iter().find(|(key, _)| *key == tag).map(|(_, value)| *value)
    }

    #[inline]
    pub(crate) const fn blank(effect: EffectId, source: ActorId) -> Self {
        Self {
            effect,
            signature: [0; _],
            is_response: false,
            source,
            level: 1.0,
            context: Context::BLANK,
            extras: CowPooled::BLANK,
        }
    }

    #[inline]
    pub(crate) fn set_stacks(&mut self, stacks: u32) {
        if stacks != self.extras.stacks {
            self.extras.stacks = stacks;
        }
    }

    /// For a spec that the game may have taken from an active effect: no tag response keeps what it starts, and it
    /// begins a cast of its own.
    #[inline]
    pub(crate) fn disown(&mut self) {
        self.is_response = false;
        if self.extras.written().is_some_and(|own| own.heritage.cast.is_some() || own.is_copy) {
            self.extras.heritage.cast = None;
            self.extras.is_copy = false;
        }
    }

    #[inline(always)]
    pub(crate) fn shows_other_hit(&self) -> bool {
        self.extras.written().is_some_and(|own| own.own_context.is_some())
    }

    /// Drops the fields that its last change was given, or that a reaction saw.
    #[inline]
    pub(crate) fn forget_other_hit(&mut self) {
        if self.shows_other_hit() {
            self.context = self.extras.own_context.take().unwrap_or_default();
        }
    }

    /// Whether it replaces no duration or period, and brings no vars.
    #[inline]
    pub(crate) fn leaves_terms_to_effect(&self) -> bool {
        self.extras
            .written()
            .is_none_or(|own| own.duration.is_none() && own.period.is_none() && own.vars.is_empty())
    }

    /// Writes only if they differ, so that the spec goes on sharing its extras.
    #[inline]
    pub(crate) fn set_vars(&mut self, vars: &[f64]) {
        let own = &self.extras.vars;
        if own.len() != vars.len() || own.iter().zip(vars).any(|(a, b)| a.to_bits() != b.to_bits()) {
            copy_list(&mut self.extras.vars, vars);
        }
    }

    pub(crate) fn set_caller(&mut self, tag: TagId, value: f64) {
        let callers = &mut self.extras.callers;
        callers.retain(|(key, _)| *key != tag);
        callers.push((tag, value));
    }

    /// Refuses what a game could have put in that the world must not store.
    #[inline(always)]
    pub(crate) fn validate(&self, library: &Library) -> Result<(), Error> {
        let fits = library
            .effect(self.effect.resolve(library)?)
            .is_none_or(|definition| definition.signature == self.signature);
        if !fits {
            return Err(Error::OtherLibrary);
        }
        self.context.validate(library)?;
        if let Some(extras) = self.extras.written() {
            extras.validate(library)?;
        }
        if is_finite(self.level) { Ok(()) } else { Err(Error::InvalidNumber) }
    }

    /// For an ability's cost, those of the ability.
    #[inline]
    pub(crate) fn own_tags<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = TagId> {
        let declared: &[TagId] = match library.effect(self.effect) {
            Some(definition) => &definition.tags,
            None => library
                .ability_of(self.effect)
                .and_then(|id| library.ability(id))
                .map_or(&[], |own| &own.tags),
        };
        declared.iter().chain(&self.extras.tags).copied()
    }

    /// Each tag once.
    #[inline]
    pub(crate) fn grants<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = TagId> {
        let declared = library.effect(self.effect).map_or(&[][..], |definition| &definition.grants);
        declared.iter().chain(self.extras.grants.iter().filter(|tag| !declared.contains(tag))).copied()
    }

    pub(crate) fn all_tags<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = TagId> {
        self.own_tags(library).chain(self.grants(library))
    }

    /// Whether one of its own or granted tags is `tag` or below it.
    pub(crate) fn matches(&self, library: &Library, tag: TagId) -> bool {
        self.all_tags(library).any(|own| library.tag_matches(own, tag))
    }
}

impl Extras {
    #[inline]
    fn validate(&self, library: &Library) -> Result<(), Error> {
        for tag in self.callers.iter().map(|(tag, _)| tag).chain(&self.tags).chain(&self.grants) {
            tag.resolve(library)?;
        }
        let numbers = self.callers.iter().map(|(_, value)| value);
        let is_finite = numbers.chain(&self.duration).chain(&self.period).all(|number| number.is_finite());
        if is_finite && self.stacks > 0 && self.heritage.aim.is_none_or(geometry::is_finite) {
            Ok(())
        } else {
            Err(Error::InvalidNumber)
        }
    }
}

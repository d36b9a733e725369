use smallvec::SmallVec;

use super::Context;
use crate::formula::{Evaluator, Frame, Scope};
use crate::{ActorId, EffectId, Error, Key, Library, TagId};

/// An effect that is ready to apply: with its source, level, stacks, context, caller values and snapshots.
///
/// [`View::spec`](crate::View::spec) makes one. It can be kept, carried by a projectile and applied to many.
#[derive(Debug, PartialEq)]
pub struct Spec {
    pub(crate) effect: EffectId,
    pub(crate) signature: u32,
    pub(crate) source: ActorId,
    pub(crate) level: f64,
    pub(crate) stacks: u32,
    /// Whether a tag response keeps it on its actor.
    pub(crate) is_response: bool,
    pub(crate) context: Context,
    pub(crate) callers: SmallVec<[(TagId, f64); 1]>,
    pub(crate) captured: SmallVec<[f64; 2]>,
    pub(crate) vars: SmallVec<[f64; 2]>,
    pub(crate) duration: Option<f64>,
    pub(crate) period: Option<f64>,
    pub(crate) extra_tags: SmallVec<[TagId; 4]>,
    pub(crate) extra_grants: SmallVec<[TagId; 4]>,
}

impl Clone for Spec {
    fn clone(&self) -> Self {
        let mut copy = Self::blank(self.effect, self.source);
        copy.clone_from(self);
        copy
    }

    /// Reuses what is allocated, which is what lets a pool of specs keep ticks free of allocation.
    fn clone_from(&mut self, other: &Self) {
        let Self {
            effect,
            signature,
            source,
            level,
            stacks,
            is_response,
            context,
            callers,
            captured,
            vars,
            duration,
            period,
            extra_tags,
            extra_grants,
        } = other;
        (self.effect, self.signature, self.source, self.level) = (*effect, *signature, *source, *level);
        (self.stacks, self.is_response, self.duration, self.period) =
            (*stacks, *is_response, *duration, *period);
        self.context.clone_from(context);
        self.callers.clone_from(callers);
        self.captured.clone_from(captured);
        self.vars.clone_from(vars);
        self.extra_tags.clone_from(extra_tags);
        self.extra_grants.clone_from(extra_grants);
    }
}

impl Spec {
    /// Sets the level, which is 1 to start with.
    #[must_use]
    pub fn with_level(mut self, level: f64) -> Self {
        self.level = level;
        self
    }

    /// Sets the number of stacks, which is 1 to start with.
    #[must_use]
    pub fn with_stacks(mut self, stacks: u32) -> Self {
        self.stacks = stacks;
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
        self.duration = Some(seconds);
        self
    }

    /// Replaces the period of an effect that has one.
    #[must_use]
    pub fn with_period(mut self, seconds: f64) -> Self {
        self.period = Some(seconds);
        self
    }

    /// Adds to the effect's own tags.
    #[must_use]
    pub fn with_tag(mut self, tag: TagId) -> Self {
        self.extra_tags.push(tag);
        self
    }

    /// Adds to the tags that the effect grants.
    #[must_use]
    pub fn with_grant(mut self, tag: TagId) -> Self {
        if !self.extra_grants.contains(&tag) {
            self.extra_grants.push(tag);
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
    pub fn caller(&self, tag: TagId) -> Option<f64> {
        self.callers.iter().find(|(key, _)| *key == tag).map(|(_, value)| *value)
    }

    pub(crate) fn blank(effect: EffectId, source: ActorId) -> Self {
        Self {
            effect,
            signature: 0,
            source,
            level: 1.0,
            stacks: 1,
            is_response: false,
            context: Context::default(),
            callers: SmallVec::new(),
            captured: SmallVec::new(),
            vars: SmallVec::new(),
            duration: None,
            period: None,
            extra_tags: SmallVec::new(),
            extra_grants: SmallVec::new(),
        }
    }

    pub(crate) fn set_caller(&mut self, tag: TagId, value: f64) {
        self.callers.retain(|(key, _)| *key != tag);
        self.callers.push((tag, value));
    }

    /// Takes the snapshots of the source, as making a spec does.
    pub(crate) fn capture_source(&mut self, evaluator: &mut Evaluator<'_>) {
        let Some(definition) = evaluator.view.library().effect(self.effect) else { return };
        self.signature = definition.signature;
        let scope = Scope::of_actor(self.source);
        let values = definition.captures.iter().map(|capture| {
            if capture.is_of_source() { evaluator.value(&capture.program, &scope) } else { 0.0 }
        });
        self.captured.clear();
        self.captured.extend(values);
    }

    /// Takes the other snapshots, as applying a spec does. A later one may read an earlier one.
    pub(crate) fn capture_target(&mut self, evaluator: &mut Evaluator<'_>, frame: &Frame) {
        let captures = evaluator
            .view
            .library()
            .effect(self.effect)
            .into_iter()
            .flat_map(|definition| &definition.captures);
        for (index, capture) in captures.enumerate().filter(|(_, capture)| !capture.is_of_source()) {
            self.captured[index] = evaluator.value(&capture.program, &Scope::new(self, frame));
        }
    }

    /// Refuses what a game could have put in that the world must not store.
    pub(crate) fn validate(&self, library: &Library) -> Result<(), Error> {
        let fits = library
            .effect(self.effect.resolve(library)?)
            .is_none_or(|definition| definition.signature == self.signature);
        if !fits {
            return Err(Error::OtherLibrary);
        }
        self.context.validate(library)?;
        for tag in self.callers.iter().map(|(tag, _)| tag).chain(&self.extra_tags).chain(&self.extra_grants) {
            tag.resolve(library)?;
        }
        let numbers = self.callers.iter().map(|(_, value)| value);
        let is_finite = numbers
            .chain([&self.level])
            .chain(&self.duration)
            .chain(&self.period)
            .all(|number| number.is_finite());
        if is_finite && self.stacks > 0 { Ok(()) } else { Err(Error::InvalidNumber) }
    }

    /// For an ability's cost, those of the ability.
    pub(crate) fn own_tags<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = TagId> {
        let of_ability = || Some(&library.ability(library.ability_of(self.effect)?)?.tags);
        let declared = library.effect(self.effect).map(|definition| &definition.tags).or_else(of_ability);
        declared.into_iter().flatten().chain(&self.extra_tags).copied()
    }

    /// Each tag once.
    pub(crate) fn grants<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = TagId> {
        let declared = library.effect(self.effect).map_or(&[][..], |definition| &definition.grants);
        declared.iter().chain(self.extra_grants.iter().filter(|tag| !declared.contains(tag))).copied()
    }

    pub(crate) fn all_tags<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = TagId> {
        self.own_tags(library).chain(self.grants(library))
    }

    /// Whether one of its own or granted tags is `tag` or below it.
    pub(crate) fn matches(&self, library: &Library, tag: TagId) -> bool {
        self.all_tags(library).any(|own| library.tag_matches(own, tag))
    }
}

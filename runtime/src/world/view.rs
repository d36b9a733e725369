use super::actors::{Actor, Actors};
use super::budget::DEFAULT_WORK_LIMIT;
use super::user_data::UserData;
use crate::attributes::Value;
use crate::formula::{Evaluator, Memory};
use crate::library::EffectDef;
use crate::{
    ActorId, AttributeId, EffectHandle, EffectId, EffectInfo, Error, Key, Library, Micros, Spec, TagId,
};

/// A world that can only be read. [`World`](crate::World) and [`Driver`](crate::Driver) have all of its methods.
#[derive(Clone, Debug)]
pub struct View {
    library: Library,
    pub(crate) seed: u64,
    pub(crate) now: Micros,
    pub(crate) work_limit: u32,
    pub(crate) actors: Actors,
    pub(super) user_data: UserData,
    /// Whether it lacks what only the server knows.
    pub(crate) is_client: bool,
    pub(crate) is_replaying: bool,
}

impl View {
    pub(super) fn new(library: &Library, seed: u64) -> Self {
        Self {
            library: library.clone(),
            seed,
            now: Micros::ZERO,
            work_limit: DEFAULT_WORK_LIMIT,
            actors: Actors::default(),
            user_data: UserData::default(),
            is_client: false,
            is_replaying: false,
        }
    }

    /// The content that the world plays.
    #[inline]
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The world's clock.
    #[inline]
    pub fn now(&self) -> Micros {
        self.now
    }

    /// What [`Driver::set_work_limit`](crate::Driver::set_work_limit) has set.
    pub fn work_limit(&self) -> u32 {
        self.work_limit
    }

    /// Whether a client is playing again what it has predicted before. A hook that shows or counts something should
    /// then leave it be.
    pub fn is_replaying(&self) -> bool {
        self.is_replaying
    }

    /// Every living actor.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.actors.living()
    }

    /// Whether the actor is alive in this world.
    #[inline]
    pub fn contains(&self, actor: ActorId) -> bool {
        self.actors.get(actor).is_some()
    }

    #[inline]
    pub(crate) fn actor(&self, actor: ActorId) -> Result<&Actor, Error> {
        self.actors.get(actor).ok_or(Error::NoSuchActor)
    }

    pub(super) fn value(&self, actor: ActorId, attribute: impl Key<AttributeId>) -> Result<Value, Error> {
        let slot = self.actor(actor)?.attributes.get(attribute.resolve(&self.library)?);
        slot.map(|slot| slot.value).ok_or(Error::MissingAttribute)
    }

    /// Whether a spec from the game can be applied in this world.
    #[inline]
    pub(crate) fn accepts(&self, spec: &Spec) -> Result<(), Error> {
        spec.validate(&self.library)?;
        self.actors.remains(spec.source).map(drop).ok_or(Error::NoSuchActor)
    }

    /// The attributes that an actor has.
    pub fn attributes(&self, actor: ActorId) -> Result<impl Iterator<Item = AttributeId>, Error> {
        Ok(self.actor(actor)?.attributes.ids().iter().copied())
    }

    /// An attribute's value with its lasting modifiers.
    #[inline]
    pub fn current(&self, actor: ActorId, attribute: impl Key<AttributeId>) -> Result<f64, Error> {
        self.actor(actor)?
            .attributes
            .current(attribute.resolve(&self.library)?)
            .ok_or(Error::MissingAttribute)
    }

    /// An attribute's value without its lasting modifiers.
    #[inline]
    pub fn base(&self, actor: ActorId, attribute: impl Key<AttributeId>) -> Result<f64, Error> {
        self.actor(actor)?.attributes.base(attribute.resolve(&self.library)?).ok_or(Error::MissingAttribute)
    }

    /// An attribute's present `min` and `max`, where it has them.
    pub fn bounds(
        &self,
        actor: ActorId,
        attribute: impl Key<AttributeId>,
    ) -> Result<(Option<f64>, Option<f64>), Error> {
        let limits = self.value(actor, attribute)?.limits;
        Ok([limits.min, limits.max].map(|bound| bound.is_finite().then_some(bound)).into())
    }

    /// The tags that an actor holds, each with its own count. Their parents are not listed.
    pub fn tags(&self, actor: ActorId) -> Result<impl Iterator<Item = (TagId, u32)>, Error> {
        Ok(self.actor(actor)?.tags.iter())
    }

    /// How many times an actor holds a tag and those below it.
    pub fn tag_count(&self, actor: ActorId, tag: impl Key<TagId>) -> Result<u32, Error> {
        Ok(self.actor(actor)?.tags.within(tag.resolve(&self.library)?, &self.library))
    }

    /// Whether an actor holds a tag or one below it.
    pub fn has_tag(&self, actor: ActorId, tag: impl Key<TagId>) -> Result<bool, Error> {
        self.tag_count(actor, tag).map(|count| count > 0)
    }

    /// An actor's active effects, oldest first.
    pub fn effects(&self, actor: ActorId) -> Result<impl Iterator<Item = EffectInfo<'_>>, Error> {
        Ok(self.actor(actor)?.effects.iter().map(move |active| EffectInfo {
            holder: actor,
            library: &self.library,
            now: self.now,
            active,
        }))
    }

    /// One active effect.
    pub fn effect(&self, handle: EffectHandle) -> Result<EffectInfo<'_>, Error> {
        let active = self.actor(handle.actor)?.effects.get(handle.serial).ok_or(Error::NoSuchEffect)?;
        Ok(EffectInfo { holder: handle.actor, library: &self.library, now: self.now, active })
    }

    /// The stacks of all copies of an effect on an actor.
    pub fn stacks(&self, actor: ActorId, effect: impl Key<EffectId>) -> Result<u32, Error> {
        let copies = self.actor(actor)?.effects.copies_of(effect.resolve(&self.library)?);
        Ok(copies.map(|copy| copy.stacks).fold(0, u32::saturating_add))
    }

    /// Makes a spec at level 1, taking its snapshots of the source now.
    #[inline]
    pub fn spec(&self, effect: impl Key<EffectId>, source: ActorId) -> Result<Spec, Error> {
        self.actors.prefetch(source);
        self.actor(source)?.attributes.prefetch();
        Ok(self.blank_spec(effect.resolve(&self.library)?, source, None))
    }

    /// With its snapshots of the source. A world that is in the middle of a change gives its `memory`.
    #[inline]
    pub(crate) fn blank_spec(&self, effect: EffectId, source: ActorId, memory: Option<&mut Memory>) -> Spec {
        let mut spec = Spec::blank(effect, source);
        if let Some(definition) = self.library.effect(effect) {
            spec.signature = definition.signature;
            if !definition.captures.is_empty() {
                self.take_snapshots(&mut spec, definition, memory);
            }
        }
        spec
    }

    #[inline(never)]
    fn take_snapshots(&self, spec: &mut Spec, definition: &EffectDef, memory: Option<&mut Memory>) {
        let mut own = None;
        let memory = memory.unwrap_or_else(|| own.insert(Memory::default()));
        spec.capture_source(definition, &mut Evaluator::new(self, memory, None));
    }
}

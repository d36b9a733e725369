use super::holders::Holders;
use smallvec::SmallVec;

use super::abilities::{Abilities, Instance, Projectile, Task};
use super::actors::{Actor, Actors};
use super::authority::Authority;
use super::effects::ActiveEffect;
use super::user_data::UserData;
use crate::{
    AbilityHandle, AbilityId, ActorId, EffectHandle, Error, Library, Micros, ProjectileHandle, Spec,
    TaskHandle,
};

/// Applications, executed changes, steps and nodes, for one host call or scheduled item among a few actors.
pub(crate) const DEFAULT_WORK_LIMIT: u32 = 50_000;

/// A world that can only be read. [`World`](crate::World) and [`Driver`](crate::Driver) have all of its methods.
#[derive(Clone, Debug)]
pub struct View {
    library: Library,
    pub(crate) seed: u64,
    /// Not 0 in a dry run with other dice.
    pub(crate) dice_salt: u64,
    pub(crate) now: Micros,
    pub(crate) work_limit: u32,
    pub(crate) actors: Actors,
    pub(crate) authority: Authority,
    pub(crate) user_data: UserData,
    pub(crate) holders: Holders,
    /// Counts the events that told of a new team, so that a host can know whether those that it has filed still hold.
    pub(crate) team_changes: u64,
}

impl View {
    pub(crate) fn new(library: &Library, seed: u64) -> Self {
        Self {
            library: library.clone(),
            seed,
            dice_salt: 0,
            team_changes: 0,
            now: Micros::ZERO,
            work_limit: DEFAULT_WORK_LIMIT,
            actors: Actors::default(),
            authority: Authority::default(),
            user_data: UserData::default(),
            holders: Holders::default(),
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
    #[inline]
    pub fn is_replaying(&self) -> bool {
        self.authority.is_predicting_again()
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

    /// Whether targeting and projectiles can find it: it is alive, and its template does not hide it.
    #[inline]
    pub fn is_targetable(&self, actor: ActorId) -> bool {
        self.actors
            .get(actor)
            .is_some_and(|state| state.template.is_none_or(|own| !self.library.template(own).is_hidden))
    }

    /// The moment that a running ability's player is seeing.
    pub(crate) fn seen_at(&self, ability: AbilityHandle) -> Micros {
        self.now - self.instance(ability).map_or(Micros::ZERO, |instance| instance.lag)
    }

    /// Who holds an item. It is wherever they are.
    #[inline]
    pub fn holder(&self, item: ActorId) -> Option<ActorId> {
        self.holders.present(item, &self.actors)
    }

    /// The actor whose place it has: an item's holder, or else itself.
    #[doc(hidden)]
    pub fn carrier(&self, actor: ActorId) -> ActorId {
        // An item may be in a bag that is in a pack, but items that hold each other must not hang.
        const DEEPEST_ITEM: usize = 8;
        std::iter::successors(Some(actor), |item| self.holder(*item))
            .take(DEEPEST_ITEM)
            .last()
            .unwrap_or(actor)
    }

    /// The actor whose `Spawn` step made it. Either may have been despawned.
    pub fn maker(&self, actor: ActorId) -> Option<ActorId> {
        Some(self.actors.last_known(actor)?.ties.making?.maker)
    }

    pub(crate) fn note_holder(&mut self, item: ActorId, holder: ActorId) {
        // A despawned item is still held, and must be so after a load too.
        if self.actors.last_known(item).is_some() {
            self.holders.add(item, holder, &self.actors);
        }
    }

    /// Whether a spec from the game can be applied in this world.
    #[inline(always)]
    pub(crate) fn accepts(&self, spec: &Spec) -> Result<(), Error> {
        spec.validate(&self.library)?;
        self.actors.last_known(spec.source).map(drop).ok_or(Error::NoSuchActor)
    }

    #[inline]
    pub(crate) fn is_client(&self) -> bool {
        self.authority.is_client()
    }

    /// Whether an ability runs on a client, unknown to the server.
    #[inline]
    pub(crate) fn is_local(&self, ability: AbilityId) -> bool {
        self.is_client() && self.library.is_local_only(ability)
    }

    /// An actor that is alive, and that this machine may change now.
    #[inline]
    pub(crate) fn changeable(&self, actor: ActorId) -> Option<&Actor> {
        if self.authority.may_change(actor) { self.actors.get(actor) } else { None }
    }

    #[inline]
    pub(crate) fn may_change(&self, actor: ActorId) -> bool {
        self.changeable(actor).is_some()
    }

    #[inline(always)]
    pub(crate) fn actor_mut(&mut self, actor: ActorId) -> Option<&mut Actor> {
        if self.authority.may_change(actor) { self.actors.get_mut(actor) } else { None }
    }

    /// For what goes on after its actor has despawned: dice and projectiles.
    #[inline]
    pub(crate) fn last_known_mut(&mut self, actor: ActorId) -> Option<&mut Actor> {
        if self.authority.may_change(actor) { self.actors.last_known_mut(actor) } else { None }
    }

    /// `None` once nothing is left of it.
    #[inline]
    pub(crate) fn if_known(&self, actor: ActorId) -> Option<ActorId> {
        self.actors.last_known(actor).map(|_| actor)
    }

    #[inline(always)]
    pub(crate) fn active(&self, handle: EffectHandle) -> Option<&ActiveEffect> {
        self.actors.get(handle.actor)?.effects.get(handle.serial)
    }

    #[inline(always)]
    pub(crate) fn active_mut(&mut self, handle: EffectHandle) -> Option<&mut ActiveEffect> {
        self.actor_mut(handle.actor)?.effects.get_mut(handle.serial)
    }

    /// Of an actor's active effects, oldest first.
    pub(crate) fn effect_handles(&self, actor: ActorId) -> SmallVec<[EffectHandle; 8]> {
        let Some(state) = self.actors.get(actor) else { return SmallVec::new() };
        state.effects.iter().map(|active| active.handle(actor)).collect()
    }

    #[inline]
    pub(crate) fn abilities_of(&self, actor: ActorId) -> Option<&Abilities> {
        Some(&self.actors.get(actor)?.abilities)
    }

    #[inline]
    pub(crate) fn abilities_mut(&mut self, actor: ActorId) -> Option<&mut Abilities> {
        Some(&mut self.actor_mut(actor)?.abilities)
    }

    #[inline]
    pub(crate) fn instance(&self, handle: AbilityHandle) -> Option<&Instance> {
        self.abilities_of(handle.actor)?.instances.get(handle.serial)
    }

    #[inline]
    pub(crate) fn instance_mut(&mut self, handle: AbilityHandle) -> Option<&mut Instance> {
        self.abilities_mut(handle.actor)?.instances.get_mut(handle.serial)
    }

    #[inline]
    pub(crate) fn task_state(&self, handle: TaskHandle) -> Option<&Task> {
        self.abilities_of(handle.actor)?.tasks.get(handle.serial)
    }

    #[inline]
    pub(crate) fn task_mut(&mut self, handle: TaskHandle) -> Option<&mut Task> {
        self.abilities_mut(handle.actor)?.tasks.get_mut(handle.serial)
    }

    pub(crate) fn in_flight(&self, handle: ProjectileHandle) -> Option<&Projectile> {
        self.actors.last_known(handle.actor)?.abilities.projectiles.get(handle.serial)
    }
}

use crate::library::{EffectDef, Loadout};
use crate::persist::recording::format::{Call, Command};
use crate::persist::save::Writer;
use crate::sim::{Engine, MAX_WORK_LIMIT, SMALL_CALL};
use crate::state::TagChange;
use crate::write::sets;
use crate::{
    ActorId, AttributeId, CarryOver, EffectFilter, EffectHandle, Error, Event, GrantHandle, Host, Interest,
    Key, Library, Micros, SetId, Spec, Subject, TagId, TemplateId, View, World,
};

/// Makes the calls that change a [`World`]. Each call finishes, with all that follows from it, before it returns.
///
/// It reads like a [`View`].
///
/// ```
/// # use gasworks_runtime::*;
/// # let library = Library::from_bundle(&std::fs::read("../benchmarks/sample.bundle")?)?;
/// # let mut world = World::new(&library, 7);
/// let mut host = NoHost;
/// let mut game = world.drive(&mut host);
/// let hero = game.spawn("Hero")?;
/// let dummy = game.spawn("Dummy")?;
///
/// game.apply(&game.spec("Bleed", hero)?, dummy)?;
/// assert!(game.has_tag(dummy, "State.Bleeding")?);
/// game.advance(Micros::from_seconds(6.0))?;
/// assert!(!game.has_tag(dummy, "State.Bleeding")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Driver<'a> {
    pub(super) world: &'a mut World,
    host: &'a mut dyn Host,
}

/// What [`Driver::set_level`] takes. Either kind of handle turns into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Levelled {
    /// An active effect.
    Effect(EffectHandle),
    /// An ability that an actor has.
    Grant(GrantHandle),
}

impl From<EffectHandle> for Levelled {
    fn from(effect: EffectHandle) -> Self {
        Self::Effect(effect)
    }
}

impl From<GrantHandle> for Levelled {
    fn from(grant: GrantHandle) -> Self {
        Self::Grant(grant)
    }
}

impl std::ops::Deref for Driver<'_> {
    type Target = View;

    #[inline]
    fn deref(&self) -> &View {
        &self.world.simulation.view
    }
}

impl<'a> Driver<'a> {
    #[inline]
    pub(super) fn new(world: &'a mut World, host: &'a mut dyn Host) -> Self {
        Self { world, host }
    }

    #[inline]
    pub(super) fn with_engine<T>(&mut self, run: impl FnOnce(&mut Engine<'_>) -> T) -> T {
        self.world.with_engine(self.host, run)
    }

    /// One call, with a budget of its own.
    #[inline]
    pub(super) fn call<T>(&mut self, call: impl FnOnce(&mut Engine<'_>) -> T) -> T {
        self.with_engine(|engine| engine.call(call))
    }

    #[inline]
    pub(super) fn record(&mut self, call: impl FnOnce(&mut Writer<'_>) -> Call) {
        self.world.recorder.note(&self.world.simulation.library, call);
    }

    /// Makes `calls`, which a recording keeps inside one `whole`.
    pub(super) fn enclose<T>(
        &mut self,
        calls: impl FnOnce(&mut Self) -> T,
        whole: impl FnOnce(&mut Writer<'_>, Vec<Call>) -> Call,
    ) -> T {
        let outer = self.world.recorder.open();
        let result = calls(self);
        self.world.recorder.close(outer, &self.world.simulation.library, whole);
        result
    }

    #[inline]
    pub(super) fn check_changeable(&self, actor: ActorId) -> Result<(), Error> {
        self.actor(actor)?;
        if self.authority.may_change(actor) { Ok(()) } else { Err(Error::NotNow) }
    }

    /// `command` is the call as a recording keeps it.
    #[inline]
    pub(super) fn call_on<T>(
        &mut self,
        actor: ActorId,
        command: impl FnOnce(&mut Writer<'_>) -> Command,
        call: impl FnOnce(&mut Engine<'_>) -> T,
    ) -> Result<T, Error> {
        self.check_changeable(actor)?;
        self.record(|writer| Call::On(actor.to_bits(), command(writer)));
        Ok(self.call(call))
    }

    pub(super) fn outside_batch_and_replay(&self) -> Result<(), Error> {
        if self.is_in_batch() || self.authority.is_rolled_back() || self.actors.is_dry_run() {
            Err(Error::NotNow)
        } else {
            Ok(())
        }
    }

    #[inline]
    fn is_in_batch(&self) -> bool {
        self.world.simulation.is_in_batch()
    }

    /// Moves the clock on, running every tick and expiry on the way. How time is cut into frames never matters.
    pub fn advance(&mut self, time: Micros) -> Result<(), Error> {
        if self.is_in_batch() {
            return Err(Error::NotNow);
        }
        if time > Micros::ZERO {
            self.world.simulation.complete_dry_schedule();
        }
        let until = self.now() + time;
        self.record(|_| Call::Advance(until.get()));
        self.with_engine(|engine| engine.advance_to(until, u64::MAX));
        Ok(())
    }

    /// Sets how many steps, nodes, applications and changes one call or timer may set off among a few actors before it
    /// is stopped as a runaway. Each further actor that it reaches adds to that. It is 50,000 to start with, is kept
    /// between 1,000 and 10,000,000, and is saved with the world.
    pub fn set_work_limit(&mut self, units: u32) {
        self.record(|_| Call::WorkLimit(units));
        self.world.simulation.view.work_limit = units.clamp(SMALL_CALL, MAX_WORK_LIMIT);
    }

    /// Adds an actor with a template's sets, values, tags, effects and abilities.
    pub fn spawn(&mut self, template: impl Key<TemplateId>) -> Result<ActorId, Error> {
        self.spawn_with(template, &[])
    }

    /// Like [`spawn`](Self::spawn), with some starting values replaced before any bound is enforced.
    pub fn spawn_with(
        &mut self,
        template: impl Key<TemplateId>,
        values: &[(AttributeId, f64)],
    ) -> Result<ActorId, Error> {
        let library = self.library();
        let template = template.resolve(library)?;
        if values.is_empty() {
            self.record(|writer| Call::Spawn(Some(writer.name(template)), Vec::new()));
            return self.call(|engine| engine.spawn_template(template));
        }
        let mut loadout = library.template(template).clone();
        for (attribute, value) in values {
            let attribute = writable(attribute.resolve(library)?, library)?;
            if !loadout.sets.iter().any(|set| library.names().members(set.0).contains(&attribute.0)) {
                return Err(Error::MissingAttribute);
            }
            loadout.values.push((attribute, finite(*value)?));
        }
        self.record(|writer| {
            let values = values.iter().map(|(attribute, value)| (writer.name(*attribute), *value)).collect();
            Call::Spawn(Some(writer.name(template)), values)
        });
        self.call(|engine| engine.spawn(&loadout))
    }

    /// Adds an actor that has nothing yet.
    pub fn spawn_empty(&mut self) -> Result<ActorId, Error> {
        self.record(|_| Call::Spawn(None, Vec::new()));
        self.call(|engine| engine.spawn(&Loadout::default()))
    }

    /// Takes an actor out. Its effects go without follow-ups, and its abilities without their `ended` wires. Its last
    /// values stand for effects that it applied.
    pub fn despawn(&mut self, actor: ActorId) -> Result<(), Error> {
        if self.authority.is_rolled_back() {
            return Err(Error::NotNow);
        }
        self.call_on(actor, |_| Command::Despawn, |engine| engine.despawn(actor, None))
    }

    /// Gives an actor a set's attributes. Those that it has already keep their values.
    pub fn add_set(&mut self, actor: ActorId, set: impl Key<SetId>) -> Result<(), Error> {
        let set = set.resolve(self.library())?;
        self.call_on(
            actor,
            |writer| Command::AddSet(writer.name(set)),
            |engine| {
                sets::add(&mut engine.world, actor, &[set], [], None);
                engine.settle(None);
            },
        )
    }

    /// Takes a set's attributes from an actor, except those that another of its sets brings too.
    pub fn remove_set(&mut self, actor: ActorId, set: impl Key<SetId>) -> Result<(), Error> {
        let set = set.resolve(self.library())?;
        self.call_on(
            actor,
            |writer| Command::RemoveSet(writer.name(set)),
            |engine| {
                sets::remove(&mut engine.world, actor, set);
                engine.settle(None);
            },
        )
    }

    /// Sets an attribute's base. It obeys bounds, but is no execution.
    pub fn set_base(
        &mut self,
        actor: ActorId,
        attribute: impl Key<AttributeId>,
        value: f64,
    ) -> Result<(), Error> {
        let attribute = attribute.resolve(self.library())?;
        let value = finite(value)?;
        self.base(actor, attribute)?;
        writable(attribute, self.library())?;
        self.call_on(
            actor,
            |writer| Command::SetBase(writer.name(attribute), value),
            |engine| engine.set_base(actor, attribute, value, None),
        )
    }

    /// Adds one to a loose tag's count.
    pub fn add_tag(&mut self, actor: ActorId, tag: impl Key<TagId>) -> Result<(), Error> {
        let tag = tag.resolve(self.library())?;
        self.call_on(
            actor,
            |writer| Command::AddTag(writer.name(tag)),
            |engine| engine.change_tag(actor, tag, TagChange::AddLoose(1), None),
        )
    }

    /// Takes one from a loose tag's count, if it is above 0. What effects grant is not touched.
    pub fn remove_tag(&mut self, actor: ActorId, tag: impl Key<TagId>) -> Result<(), Error> {
        let tag = tag.resolve(self.library())?;
        self.call_on(
            actor,
            |writer| Command::RemoveTag(writer.name(tag)),
            |engine| engine.change_tag(actor, tag, TagChange::RemoveLoose(1), None),
        )
    }

    /// Applies a copy of a spec. Gives the effect that it started or joined, or `None` for an instant one.
    ///
    /// A spec stays good for at least a minute of the world's time after its source is despawned.
    #[inline]
    pub fn apply(&mut self, spec: &Spec, target: ActorId) -> Result<Option<EffectHandle>, Error> {
        self.actors.prefetch(target);
        self.accepts(spec)?;
        self.actor(target)?.attributes.prefetch();
        self.call_on(
            target,
            |writer| Command::Apply(writer.named_spec(spec).into()),
            |engine| {
                let mut copy = spec.clone();
                copy.disown();
                engine.apply(copy, target, None)
            },
        )?
        .map_err(Error::Refused)
    }

    fn call_on_effect(
        &mut self,
        effect: EffectHandle,
        command: impl FnOnce(&mut Writer<'_>) -> Command,
        call: impl FnOnce(&mut Engine<'_>),
    ) -> Result<(), Error> {
        self.effect(effect)?;
        self.call_on(effect.actor, command, call)
    }

    /// Ends an effect early, with all its stacks.
    pub fn remove(&mut self, effect: EffectHandle) -> Result<(), Error> {
        self.remove_stacks(effect, u32::MAX)
    }

    /// Takes some of an effect's stacks and leaves its timer alone. With the last stack, it ends early.
    pub fn remove_stacks(&mut self, effect: EffectHandle, stacks: u32) -> Result<(), Error> {
        self.call_on_effect(
            effect,
            |_| Command::RemoveStacks(effect.serial, stacks),
            |engine| engine.remove(effect, Some(stacks), None, None),
        )
    }

    /// Removes the actor's effects that match, the newest first, and says how many did.
    pub fn remove_matching(&mut self, actor: ActorId, filter: &EffectFilter) -> Result<usize, Error> {
        let selector = filter.selector(self.library())?;
        self.call_on(
            actor,
            |writer| Command::RemoveMatching(writer.effect_filter(&selector)),
            |engine| engine.remove_matching(actor, &selector, None, None),
        )
    }

    /// Changes the level of an active effect or of a grant.
    ///
    /// An effect's modifiers and tunes follow; its duration, period and vars stay. A grant keeps its place, its cooldown
    /// and its running instances, and is held to its ability's `max_level`.
    pub fn set_level(&mut self, of: impl Into<Levelled>, level: f64) -> Result<(), Error> {
        let level = finite(level)?;
        match of.into() {
            Levelled::Effect(effect) => self.call_on_effect(
                effect,
                |_| Command::SetLevel(effect.serial, level),
                |engine| engine.alter(effect, None, |active| active.spec.level = level),
            ),
            Levelled::Grant(grant) => {
                let command = |_: &mut Writer<'_>| Command::SetGrantLevel(grant.serial, level);
                let was_there =
                    self.call_on(grant.actor, command, |engine| engine.set_grant_level(grant, level))?;
                if was_there { Ok(()) } else { Err(Error::NoSuchGrant) }
            }
        }
    }

    /// Changes one of an active effect's caller values.
    pub fn set_caller(
        &mut self,
        effect: EffectHandle,
        tag: impl Key<TagId>,
        value: f64,
    ) -> Result<(), Error> {
        let tag = tag.resolve(self.library())?;
        let value = finite(value)?;
        self.call_on_effect(
            effect,
            |writer| Command::SetCaller(effect.serial, writer.name(tag), value),
            |engine| engine.alter(effect, None, |active| active.spec.set_caller(tag, value)),
        )
    }

    /// Changes how long an active effect has left, in the seconds or the turns of its clock. With zero, its time runs out at once.
    pub fn set_remaining(&mut self, effect: EffectHandle, remaining: Micros) -> Result<(), Error> {
        let info = self.effect(effect)?;
        let now = info.active.now(self);
        let ends_paused =
            remaining == Micros::ZERO && info.active.stopwatch().is_some_and(|own| own.is_paused);
        let definition = self.library().effect(info.spec().effect);
        let per_stack = definition.is_some_and(EffectDef::has_timer_per_stack).then_some(info.stacks());
        self.call_on_effect(
            effect,
            |_| Command::SetRemaining(effect.serial, remaining.get()),
            |engine| {
                engine.alter(effect, None, |active| active.timer.set_remaining(now, remaining, per_stack));
                if ends_paused { engine.expire(effect) } else { engine.run_overdue(effect, None) }
            },
        )?;
        if self.is_in_batch() { Ok(()) } else { self.advance(Micros::ZERO) }
    }

    /// The calls that follow are a remote player's, or with `None` the game's own again.
    #[cfg(feature = "net")]
    pub(crate) fn act_for(&mut self, remote: Option<crate::state::Remote>) {
        self.record(|_| Call::ActFor(remote.map(|own| (own.actor.to_bits(), own.lag.get(), own.slack))));
        self.world.simulation.view.authority.remote = remote;
    }

    /// Reports that a wall has stopped an actor's [motion](View::motion). That effect's `on_blocked` steps run, and it is
    /// removed. Says whether the actor had a motion.
    pub fn block_motion(&mut self, actor: ActorId) -> Result<bool, Error> {
        self.call_on(actor, |_| Command::BlockMotion, |engine| engine.block_motion(actor))
    }

    /// Makes several calls and settles once, so that swapping gear does not dip Health.
    ///
    /// Conditions, bounds on base, follow-ups and first ticks wait for the end of the batch.
    pub fn batch<T>(&mut self, calls: impl FnOnce(&mut Self) -> T) -> T {
        self.world.simulation.open_batch();
        let result = self.enclose(calls, |_, calls| Call::Batch(calls));
        self.world.simulation.close_batch();
        self.call(|engine| engine.settle(None));
        // Inside an outer batch this is refused, and that batch's end runs what is due.
        let _ = self.advance(Micros::ZERO);
        result
    }

    /// Goes on with other content. Actors, values and active effects carry over by name, and handles stay good.
    ///
    /// Ids and specs from the old library do not carry over, nor do the ids in events that were not yet taken.
    pub fn swap_library(&mut self, library: &Library) -> Result<CarryOver, Error> {
        self.outside_batch_and_replay()?;
        Ok(self.world.recorder.swap_library(&mut self.world.simulation, library, self.host))
    }

    /// The same as [`World::listen_to`].
    pub fn listen_to(&mut self, subject: impl Into<Subject>, interest: Interest) -> Result<(), Error> {
        self.world.listen_to(subject, interest)
    }

    /// The same as [`World::set_user_data`].
    pub fn set_user_data(&mut self, actor: ActorId, number: u64) -> Result<(), Error> {
        if self.actors.is_dry_run() { Err(Error::NotNow) } else { self.world.set_user_data(actor, number) }
    }

    /// The same as [`World::drain_events`].
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> + use<> {
        self.world.drain_events()
    }
}

#[inline]
fn writable(attribute: AttributeId, library: &Library) -> Result<AttributeId, Error> {
    if library.attribute(attribute).derived.is_none() { Ok(attribute) } else { Err(Error::DerivedAttribute) }
}

#[inline]
fn finite(number: f64) -> Result<f64, Error> {
    if number.is_finite() { Ok(number) } else { Err(Error::InvalidNumber) }
}

//! The checks that an activation and a commit go through. They change nothing, so a game can ask ahead.

use gasworks_schemas::assets::{Instancing, NetPolicy, Op, Payer};
use smallvec::SmallVec;

use super::state::Slot;
use crate::formula::{Evaluator, Frame, Scope};
use crate::library::{AbilityDef, CostDef, EffectDef, Instruction, LifetimeDef};
use crate::{ActorId, AttributeId, Denial, EffectId, Micros, PinValue, Spec, TagId};

/// On one actor. Abilities that breed would otherwise fill the memory.
const MOST_INSTANCES: usize = 1024;

/// What this machine is for an actor, which decides which `net` policies may start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NetRole {
    /// Both the server and the actor's player, as in a game on one machine. Every ability may start.
    #[default]
    Standalone,
    /// The server, for a player elsewhere. `LocalOnly` abilities may not start.
    Server,
    /// The actor's player. `ServerOnly` and `ServerInitiated` abilities may not start.
    Client,
    /// Neither. Nothing may start.
    Mirror,
}

impl NetRole {
    fn allows(self, policy: NetPolicy) -> bool {
        match self {
            Self::Standalone => true,
            Self::Server => policy != NetPolicy::LocalOnly,
            Self::Client => matches!(policy, NetPolicy::LocalOnly | NetPolicy::LocalPredicted),
            Self::Mirror => false,
        }
    }
}

/// One of an ability's own costs, worked out.
#[derive(Clone, Copy)]
pub(super) struct Price {
    pub payer: Option<ActorId>,
    pub attribute: AttributeId,
    pub amount: f64,
}

pub(super) type Prices = SmallVec<[Price; 2]>;

impl<'a> Evaluator<'a> {
    /// Runs `inner` with an ability's locals in place: the event's magnitude, then the variables.
    pub(super) fn with_locals<T>(
        &mut self,
        (magnitude, variables): (f64, &[PinValue]),
        spec: &Spec,
        frame: Frame,
        inner: impl FnOnce(&mut Self, &Scope<'_>) -> T,
    ) -> T {
        let locals = self.memory.locals.len();
        self.memory.locals.push(magnitude);
        self.memory.locals.extend(variables.iter().map(PinValue::number));
        let result = inner(self, &Scope::new(spec, &Frame { locals, ..frame }));
        self.memory.locals.truncate(locals);
        result
    }

    /// In the order of the rules. The scope's source is the owner.
    pub(super) fn may_start(
        &mut self,
        definition: &AbilityDef,
        slot: Slot,
        instigator: ActorId,
        scope: &Scope<'_>,
    ) -> Result<(), Denial> {
        let owner = scope.frame.source;
        let abilities = &self.view.actors.get(owner).ok_or(Denial::NotGranted)?.abilities;
        self.memory.effort += abilities.instances.len() as u64 / 16;
        if !abilities.role.allows(definition.net)
            || (self.view.is_replaying && definition.net == NetPolicy::LocalOnly)
        {
            return Err(Denial::Role);
        }
        if definition.instancing == Instancing::PerActor
            && !definition.retrigger
            && abilities.is_running(slot)
        {
            return Err(Denial::AlreadyActive);
        }
        self.off_cooldown(definition, owner, slot)?;
        self.cooldowns_are_finite(definition, scope)?;
        self.prices(definition, scope)?;
        self.unblocked(definition, owner, slot)?;
        self.meets(definition.requires.as_ref(), owner, scope).map_err(Denial::Requires)?;
        self.meets(definition.source_requires.as_ref(), instigator, scope).map_err(Denial::SourceRequires)?;
        self.meets(definition.target_requires.as_ref(), scope.frame.target, scope)
            .map_err(Denial::TargetRequires)?;
        if abilities.instances.len() < MOST_INSTANCES { Ok(()) } else { Err(Denial::TooManyInstances) }
    }

    fn unblocked(&self, definition: &AbilityDef, owner: ActorId, slot: Slot) -> Result<(), Denial> {
        let (library, Some(state)) = (self.view.library(), self.view.actors.get(owner)) else {
            return Ok(());
        };
        let stops = |blocks: &[TagId]| library.any_tag_matches(&definition.tags, blocks);
        let mut others = state
            .abilities
            .instances
            .iter()
            .map(|instance| instance.slot.ability)
            .filter(|other| *other != slot.ability);
        if let Some(other) =
            others.find(|other| library.ability(*other).is_some_and(|other| stops(&other.blocks)))
        {
            return Err(Denial::BlockedByAbility(other));
        }
        let effects = state.effects.iter().take_while(|_| library.overview().has_blocking_effects);
        let mut effects = effects.filter(|active| active.is_on).map(|active| active.spec.effect);
        let blocker =
            effects.find(|effect| library.effect(*effect).is_some_and(|effect| stops(&effect.blocks)));
        blocker.map_or(Ok(()), |effect| Err(Denial::BlockedByEffect(effect)))
    }

    /// The ability's own costs, if they can be paid together with those of its cost effect.
    pub(super) fn prices(&mut self, definition: &AbilityDef, scope: &Scope<'_>) -> Result<Prices, Denial> {
        let (owner, mut prices) = (scope.frame.source, Prices::new());
        if self.view.library().shared().ignores_costs {
            return Ok(prices);
        }
        let payer_of =
            |cost: &CostDef| if cost.payer == Payer::Item { scope.frame.other } else { Some(owner) };
        for cost in &definition.costs {
            let payer = payer_of(cost);
            let amount = self.finite(&cost.amount, scope).ok_or(Denial::NotFinite)?;
            prices.push(Price { payer, attribute: cost.attribute, amount });
        }
        let own = prices.len();
        self.add_effect_prices(definition, scope, &mut prices).ok_or(Denial::NotFinite)?;
        for Price { payer, attribute, .. } in prices.iter().copied() {
            let same = prices.iter().filter(|other| (other.payer, other.attribute) == (payer, attribute));
            let needs: f64 = same.map(|price| price.amount).sum();
            let living = payer.filter(|payer| self.view.contains(*payer));
            let has = living.map_or(0.0, |payer| self.attribute(payer, attribute).current);
            let mut costs =
                definition.costs.iter().filter(|cost| (cost.attribute, payer_of(cost)) == (attribute, payer));
            if has < needs && !(has > 0.0 && costs.any(|cost| cost.allows_overdraft)) {
                return Err(Denial::Cost { attribute, needs, has, of_item: payer != Some(owner) });
            }
        }
        prices.truncate(own);
        Ok(prices)
    }

    /// `None` if a magnitude is not finite.
    fn add_effect_prices(
        &mut self,
        ability: &AbilityDef,
        scope: &Scope<'_>,
        prices: &mut Prices,
    ) -> Option<()> {
        let Some((effect, spec)) = ability.cost_effect.and_then(|id| self.trial_spec(id, scope)) else {
            return Some(());
        };
        let own = Scope::new(&spec, &Frame::new(spec.source, spec.source));
        for modifier in effect.executed.iter().chain(&effect.lasting) {
            let adds = matches!(modifier.op, Op::Add | Op::AddFinal);
            if (adds || modifier.magnitude.is_repeatable()) && self.counts(modifier, &own) {
                let amount = -self.scaled_magnitude(effect, modifier, &own)?;
                prices.extend(adds.then_some(Price {
                    payer: Some(spec.source),
                    attribute: modifier.attribute,
                    amount,
                }));
            }
        }
        let frame = Frame { locals: self.memory.locals.len(), ..own.frame };
        self.memory.locals.resize(frame.locals + effect.execution.locals, 0.0);
        let added = self.add_step_prices(&effect.execution.instructions, &Scope::new(&spec, &frame), prices);
        self.memory.locals.truncate(frame.locals);
        added
    }

    /// Follows a cost effect's steps as far as they can be known without running them.
    fn add_step_prices(
        &mut self,
        steps: &[Instruction],
        scope: &Scope<'_>,
        prices: &mut Prices,
    ) -> Option<()> {
        let mut next = 0;
        while let Some(step) = steps.get(next) {
            next += 1;
            match step {
                Instruction::Jump { to } => next = *to,
                Instruction::JumpUnless { condition, to } if condition.is_repeatable() => {
                    next = if self.truth(condition, scope) { next } else { *to };
                }
                Instruction::Store { slot, value } if value.is_repeatable() => {
                    self.memory.locals[scope.frame.locals + slot] = self.value(value, scope);
                }
                Instruction::JumpUnless { .. }
                | Instruction::Store { .. }
                | Instruction::SetContext { .. }
                | Instruction::Nearby(_) => break,
                Instruction::Modify { attribute, op: Op::Add | Op::AddFinal, magnitude, .. }
                    if magnitude.is_repeatable() =>
                {
                    let amount = -self.finite(magnitude, scope)?;
                    prices.push(Price { payer: Some(scope.frame.source), attribute: *attribute, amount });
                }
                _ => {}
            }
        }
        Some(())
    }

    /// An effect as the owner would apply it to itself now.
    fn trial_spec(&mut self, id: EffectId, scope: &Scope<'_>) -> Option<(&'a EffectDef, Spec)> {
        let (effect, owner) = (self.view.library().effect(id)?, scope.frame.source);
        let mut spec = Spec::blank(id, owner).with_level(scope.spec.map_or(1.0, Spec::level));
        spec.capture_source(effect, self);
        spec.capture_target(self, &Frame::new(owner, owner));
        Some((effect, spec))
    }

    /// Only formulas that the activation itself cannot change can be tried before the commit.
    fn cooldowns_are_finite(&mut self, definition: &AbilityDef, scope: &Scope<'_>) -> Result<(), Denial> {
        if self.view.library().shared().ignores_cooldowns {
            return Ok(());
        }
        let own = definition.cooldown.iter().map(|cooldown| &cooldown.seconds);
        for seconds in own.chain(definition.global_cooldown.iter().map(|(_, seconds)| seconds)) {
            if seconds.is_repeatable() && !seconds.reads_activation() {
                let is_finite = self.known(|evaluator| evaluator.finite(seconds, scope).is_some());
                is_finite.unwrap_or(true).then_some(()).ok_or(Denial::NotFinite)?;
            }
        }
        self.cooldown_effect_is_finite(definition, scope)
    }

    pub(super) fn cooldown_effect_is_finite(
        &mut self,
        definition: &AbilityDef,
        scope: &Scope<'_>,
    ) -> Result<(), Denial> {
        let library = self.view.library();
        let id = definition.cooldown.as_ref().and_then(|cooldown| cooldown.effect);
        let Some((id, LifetimeDef::Seconds(seconds))) =
            id.and_then(|id| Some((id, &library.effect(id)?.lifetime)))
        else {
            return Ok(());
        };
        if !seconds.is_repeatable() || seconds.constant().is_some_and(f64::is_finite) {
            return Ok(());
        }
        let is_finite = self.known(|evaluator| {
            let (_, spec) = evaluator.trial_spec(id, scope)?;
            evaluator.finite(seconds, &Scope::new(&spec, &Frame::new(spec.source, spec.source)))
        });
        if is_finite == Some(None) { Err(Denial::NotFinite) } else { Ok(()) }
    }

    pub(super) fn off_cooldown(
        &mut self,
        definition: &AbilityDef,
        owner: ActorId,
        slot: Slot,
    ) -> Result<(), Denial> {
        let library = self.view.library();
        let (cooldown, global) = (definition.cooldown.as_ref(), definition.global_cooldown.as_ref());
        let state = self.view.actors.remains(owner).filter(|_| !library.shared().ignores_cooldowns);
        let Some(state) = state else { return Ok(()) };
        let recharge = state.abilities.recharge(slot);
        let own =
            recharge.filter(|recharge| recharge.spent >= self.most_charges(owner, slot, recharge.level));
        let mut longest = own.map(|recharge| (Some(recharge.ends - self.view.now()), None));
        let of_effect = cooldown
            .and_then(|cooldown| library.effect(cooldown.effect?))
            .map_or(&[][..], |effect| &effect.grants);
        let shared = cooldown
            .into_iter()
            .flat_map(|cooldown| &cooldown.tags)
            .chain(of_effect)
            .chain(global.map(|(tag, _)| tag));
        for tag in shared.filter(|tag| state.tags.within(**tag, library) > 0) {
            let remaining = self.time_holding(owner, *tag);
            let is_longer =
                |known: Option<Micros>| known.is_some_and(|known| remaining.is_none_or(|new| new > known));
            if longest.is_none_or(|(known, _)| is_longer(known)) {
                longest = Some((remaining, Some(*tag)));
            }
        }
        longest.map_or(Ok(()), |(remaining, tag)| Err(Denial::Cooldown { remaining, tag }))
    }

    /// How long timers will keep a tag on an actor. `None` if something without one holds it.
    fn time_holding(&self, actor: ActorId, tag: TagId) -> Option<Micros> {
        let (library, now, state) = (self.view.library(), self.view.now(), self.view.actors.remains(actor)?);
        let of_cooldowns =
            state.abilities.recharges.iter().flat_map(|recharge| {
                recharge.grants.iter().map(move |held| (*held, Some(recharge.ends - now)))
            });
        let of_effects = state.effects.iter().filter(|active| active.is_on).flat_map(|active| {
            active.spec.grants(library).map(move |held| (held, active.timer.remaining(now)))
        });
        let of_pauses = state.abilities.pauses.iter().map(|pause| (pause.tag, Some(pause.ends - now)));
        let mut holders = of_cooldowns
            .chain(of_pauses)
            .chain(of_effects)
            .filter(|(held, _)| library.tag_matches(*held, tag));
        let (count, longest) = holders.try_fold((0, Micros::ZERO), |(count, longest), (_, left)| {
            Some((count + 1, longest.max(left?)))
        })?;
        (count >= state.tags.within(tag, library)).then_some(longest)
    }
}

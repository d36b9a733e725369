//! Evaluates one attribute again, by the same steps as `resolve`, and keeps each of them.

use gasworks_schemas::assets::{Keep, Op};

use super::aggregate;
use super::aggregate::{Contribution, scaled};
use super::evaluator::Evaluator;
use super::resolve::BOUNDS;
use super::scope::{Frame, Scope};
use crate::library::{ModifierDef, Program};
use crate::state::ActiveEffect;
use crate::{ActorId, AttributeId, ChannelAccount, Explanation, Ignored, ModifierAccount};

impl Evaluator<'_> {
    /// `None` if the actor lacks the attribute.
    pub(crate) fn explain(&mut self, actor: ActorId, attribute: AttributeId) -> Option<Explanation> {
        let library = self.view.library();
        let state = self.view.actors.get(actor)?;
        let definition = library.attribute(attribute);
        let slot = &state.attributes.get(attribute)?;
        self.memory.resolving.is_afresh = true;
        let value = self.evaluate_attribute(actor, slot);
        // From here on it is in the chain of reads, so that a formula which comes back to it gets base.
        self.gather(actor, slot, BOUNDS);
        let [derived, min, max] = [&definition.derived, &definition.min, &definition.max].map(|formula| {
            formula
                .as_ref()
                .map(|formula: &Program| self.working(formula, &Scope::bare(&Frame::on(actor, None))))
        });

        let mut modifiers = Vec::new();
        for active in state.effects.iter() {
            let lasting = library.effect(active.spec.effect).into_iter().flat_map(|effect| &effect.lasting);
            for modifier in lasting.filter(|modifier| modifier.attribute == attribute) {
                let account = self.account(actor, active, modifier);
                modifiers.push((Contribution::new(modifier, account.magnitude, active), account));
            }
        }
        let names = library.names().attribute(attribute.0).definition.channel_order();
        let mut input = value.base;
        let channels = (0..).zip(names.iter()).map(|(index, channel)| {
            let own = modifiers.extract_if(.., |(contribution, _)| contribution.channel == index);
            let account = channel_account(&channel.name, channel.keep, own.collect(), input);
            input = account.output;
            account
        });
        let channels = channels.collect();
        Some(Explanation {
            actor,
            attribute,
            derived,
            base: value.base,
            channels,
            min,
            max,
            current: value.current,
        })
    }

    fn account(&mut self, holder: ActorId, active: &ActiveEffect, modifier: &ModifierDef) -> ModifierAccount {
        let effect = active.spec.effect;
        let source = active.spec.source;
        let frame = Frame::of_active(holder, active, active.now(self.view));
        let scope = Scope::of_active(active, &frame);
        self.memory.resolving.enter_channel(modifier.channel);
        let working = self.working(&modifier.magnitude, &scope);
        let scales = self.view.library().effect(effect).is_some_and(|definition| definition.scales);
        let magnitude = scaled(modifier.op, working.value, if scales { active.stacks } else { 1 });
        let ignored = if !active.is_on {
            Some(if active.upkeep.is_outranked { Ignored::Outranked } else { Ignored::Inhibited })
        } else if let Err(unmet) = self.meets(modifier.source_requires.as_ref(), source, &scope) {
            Some(Ignored::SourceRequires(unmet))
        } else if let Err(unmet) = self.meets(modifier.target_requires.as_ref(), holder, &scope) {
            Some(Ignored::TargetRequires(unmet))
        } else if !working.value.is_finite() || !magnitude.is_finite() {
            Some(Ignored::NotFinite)
        } else {
            None
        };
        let handle = active.handle(holder);
        let stacks = active.stacks;
        let op = modifier.op;
        ModifierAccount { effect, handle, source, stacks, scales, op, working, magnitude, ignored }
    }
}

fn channel_account(
    name: &str,
    keep: Keep,
    modifiers: Vec<(Contribution, ModifierAccount)>,
    input: f64,
) -> ChannelAccount {
    let (counting, mut modifiers): (Vec<_>, Vec<_>) = (modifiers.into_iter())
        .map(|(contribution, account)| (account.ignored.is_none().then_some(contribution), account))
        .unzip();
    let all: Vec<Contribution> =
        counting.into_iter().flatten().map(|own| Contribution { channel: 0, ..own }).collect();
    let mut counting: Vec<_> =
        all.iter().zip(modifiers.iter_mut().filter(|own| own.ignored.is_none())).collect();
    let last = aggregate::kept(&all, 0, keep, Op::Override, input).max_by_key(|modifier| modifier.stamp);
    let overrider = last.and_then(|last| counting.iter().find(|(own, _)| std::ptr::eq(*own, last)));
    let overrider = overrider.map(|(own, account)| (*own, account.effect));
    for (own, account) in &mut counting {
        let is_kept = aggregate::kept(&all, 0, keep, own.op, input).any(|kept| std::ptr::eq(kept, *own));
        account.ignored = match overrider {
            _ if !is_kept => Some(Ignored::NotKept),
            Some((last, effect)) if !std::ptr::eq(last, *own) => Some(Ignored::Overridden(effect)),
            _ => None,
        };
    }
    ChannelAccount {
        name: name.to_owned(),
        keep,
        input,
        modifiers,
        output: aggregate::through(&[keep], &all, input),
    }
}

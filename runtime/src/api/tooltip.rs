//! The numbers of an ability or an effect, and its text with them filled in.

use std::fmt;

use gasworks_schemas::assets::NameKind;
use gasworks_schemas::names::{place_of, same_name};
use gasworks_schemas::text::{
    ABILITY_WORDS, EFFECT_WORDS, Format, Piece, Placeholder, cost_attribute, pieces, write_number,
};
use smallvec::SmallVec;

use crate::eval::{Cast, Evaluator, Frame, Number, Scope, ask};
use crate::library::{AbilityDef, EffectDef, LifetimeDef, Stat};
use crate::state::{ActiveEffect, Slot};
use crate::{
    AbilityId, ActorId, AttributeId, DisplayInfo, EffectId, Error, Key, Micros, NumberAccount, Spec, View,
};

/// An ability or an effect as one actor has it, or would have it. It is displayed as its text, filled in.
///
/// Its numbers come from the code that a cast runs, with no target, and with stand-ins for custom functions. On a client,
/// one that only the server knows is NaN, and is written `?`. Only [`explain`](Self::explain) allocates.
#[derive(Clone, Copy)]
pub struct Tooltip<'a> {
    view: &'a View,
    actor: ActorId,
    subject: Subject<'a>,
}

#[derive(Clone, Copy)]
enum Subject<'a> {
    /// The level is a grant's, before tunes.
    Ability {
        slot: Slot,
        level: f64,
    },
    Effect {
        effect: EffectId,
        level: f64,
    },
    Active(&'a ActiveEffect),
}

/// What a text calls a number. It is displayed as it stands between the braces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NumberName<'a> {
    /// A parameter, a var, or a word such as `level`.
    Word(&'a str),
    /// The cost in the attribute with this name.
    Cost(&'a str),
}

impl<'a> From<&'a str> for NumberName<'a> {
    fn from(name: &'a str) -> Self {
        cost_attribute(name).map_or(Self::Word(name), Self::Cost)
    }
}

impl fmt::Display for NumberName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => f.write_str(word),
            Self::Cost(attribute) => write!(f, "cost.{attribute}"),
        }
    }
}

impl View {
    /// An ability as an actor would have it from a grant at `level` with no item, whether or not it has one.
    pub fn ability_tooltip(
        &self,
        actor: ActorId,
        ability: impl Key<AbilityId>,
        level: f64,
    ) -> Result<Tooltip<'_>, Error> {
        self.actor(actor)?;
        let slot = Slot { ability: ability.resolve(self.library())?, item: None };
        Ok(Tooltip::of_ability(self, actor, slot, level))
    }

    /// An effect as an actor would have it if it applied one stack to itself at `level`, with no caller values.
    pub fn effect_tooltip(
        &self,
        actor: ActorId,
        effect: impl Key<EffectId>,
        level: f64,
    ) -> Result<Tooltip<'_>, Error> {
        self.actor(actor)?;
        Ok(Tooltip {
            view: self,
            actor,
            subject: Subject::Effect { effect: effect.resolve(self.library())?, level },
        })
    }
}

impl<'a> Tooltip<'a> {
    pub(super) fn of_ability(view: &'a View, actor: ActorId, slot: Slot, level: f64) -> Self {
        Self { view, actor, subject: Subject::Ability { slot, level } }
    }

    pub(super) fn of_active(view: &'a View, actor: ActorId, active: &'a ActiveEffect) -> Self {
        Self { view, actor, subject: Subject::Active(active) }
    }

    /// The same at another level, as for the next rank. An active effect becomes one that is yet to be applied.
    #[must_use]
    pub fn at_level(self, level: f64) -> Self {
        let subject = match self.subject {
            Subject::Ability { slot, .. } => Subject::Ability { slot, level },
            Subject::Effect { effect, .. } => Subject::Effect { effect, level },
            Subject::Active(active) => Subject::Effect { effect: active.spec.effect, level },
        };
        Self { subject, ..self }
    }

    /// Its key, its name, its icon and its text as it is written.
    pub fn display(&self) -> DisplayInfo<'a> {
        let library = self.view.library();
        match self.subject {
            Subject::Ability { slot, .. } => library.display(slot.ability),
            Subject::Effect { effect, .. } => library.display(effect),
            Subject::Active(active) => library.display(active.spec.effect),
        }
    }

    fn ability(&self) -> Option<&'a AbilityDef> {
        let Subject::Ability { slot, .. } = self.subject else { return None };
        self.view.library().ability(slot.ability)
    }

    fn effect(&self) -> Option<&'a EffectDef> {
        match self.subject {
            Subject::Ability { .. } => None,
            Subject::Effect { effect, .. } => self.view.library().effect(effect),
            Subject::Active(active) => self.view.library().effect(active.spec.effect),
        }
    }

    fn cast(&self, evaluator: &mut Evaluator<'_>) -> Option<Cast<'a>> {
        let Subject::Ability { slot, level } = self.subject else { return None };
        let ability = self.ability()?;
        let level = evaluator.tuned_level(ability, self.actor, slot.item, level);
        Some(Cast { ability, owner: self.actor, item: slot.item, level })
    }

    /// One number, such as `"damage"` or `"cost.Mana"`. `None` if it has none of that name.
    pub fn value<'n>(&self, name: impl Into<NumberName<'n>>) -> Option<f64> {
        let name = name.into();
        self.read(|evaluator| match self.cast(evaluator) {
            Some(cast) => evaluator.number_of(&cast, &self.number(name)?),
            None => self.effect_value(evaluator, name),
        })
    }

    /// NaN if it takes what only the server knows.
    fn read(&self, number: impl FnOnce(&mut Evaluator<'_>) -> Option<f64>) -> Option<f64> {
        ask(self.view, |evaluator| evaluator.known(number).unwrap_or(Some(f64::NAN)))
    }

    /// Every number that it has, unrounded.
    pub fn values(&self) -> impl Iterator<Item = (NumberName<'a>, f64)> + use<'a> {
        let tooltip = *self;
        let library = self.view.library();
        let params = self.ability().into_iter().flat_map(|own| &own.params).map(|param| param.name.as_str());
        let vars = self.effect().into_iter().flat_map(|own| &own.vars).map(|(name, _)| &**name);
        let built_in: &[&str] = if self.ability().is_some() { &ABILITY_WORDS } else { &EFFECT_WORDS };
        let hiding = vars.clone();
        let built_in = built_in.iter().copied().filter(move |word| place_of(word, hiding.clone()).is_none());
        let words = params.chain(vars).chain(built_in).map(NumberName::Word);
        let costs =
            self.costs().map(|(attribute, amount)| (NumberName::Cost(library.name(attribute)), amount));
        words.filter_map(move |name| Some((name, tooltip.value(name)?))).chain(costs)
    }

    /// What an ability's commit would take from each attribute, with its cost effect.
    pub fn costs(&self) -> impl Iterator<Item = (AttributeId, f64)> + use<> {
        let mut sums = SmallVec::<[(AttributeId, f64); 4]>::new();
        let prices = ask(self.view, |evaluator| {
            evaluator.known(|evaluator| self.cast(evaluator).and_then(|cast| evaluator.prices_of(&cast)))
        });
        let unknown =
            self.ability().into_iter().flat_map(|own| &own.costs).map(|cost| (cost.attribute, f64::NAN));
        let prices = prices.flatten();
        let known = prices.iter().flatten().map(|price| (price.attribute, price.amount));
        for (attribute, amount) in known.chain(unknown.filter(|_| prices.is_none())) {
            match sums.iter_mut().find(|(other, _)| *other == attribute) {
                Some((_, sum)) => *sum += amount,
                None => sums.push((attribute, amount)),
            }
        }
        sums.into_iter()
    }

    /// Fills in any text, such as a translation of its own. What names none of its numbers is left as it is written.
    pub fn fill(&self, text: &str, out: &mut dyn fmt::Write) -> fmt::Result {
        for piece in pieces(text) {
            match piece {
                Piece::Text(text) | Piece::Mistake(text, _) => out.write_str(text)?,
                Piece::Number(placeholder) => self.write_placeholder(&placeholder, out)?,
            }
        }
        Ok(())
    }

    fn write_placeholder(&self, placeholder: &Placeholder<'_>, out: &mut dyn fmt::Write) -> fmt::Result {
        let Placeholder { name, format, written, .. } = *placeholder;
        let Some(value) = self.value(name) else { return out.write_str(written) };
        let most = self
            .ability()
            .map(|own| own.max_level)
            .filter(|most| format == Format::Ranks && most.is_finite());
        let Some(most) = most else { return write_number(out, value, format) };
        for rank in 1..=most as u32 {
            out.write_str(if rank > 1 { "/" } else { "" })?;
            write_number(out, self.value_at_rank(name, rank).unwrap_or(0.0), format)?;
        }
        Ok(())
    }

    /// One of an ability's numbers at exactly this level, whatever tunes its level has.
    pub fn value_at_rank<'n>(&self, name: impl Into<NumberName<'n>>, rank: u32) -> Option<f64> {
        let number = self.number(name.into())?;
        self.read(|evaluator| {
            let cast = Cast { level: rank.into(), ..self.cast(evaluator)? };
            evaluator.number_of(&cast, &number)
        })
    }

    /// Accounts for one of an ability's numbers: its formula, and each tune that changes it.
    pub fn explain<'n>(&self, name: impl Into<NumberName<'n>>) -> Option<NumberAccount> {
        let number = self.number(name.into())?;
        ask(self.view, |evaluator| evaluator.account_for(|evaluator| self.cast(evaluator), &number))
    }

    fn number(&self, name: NumberName<'_>) -> Option<Number> {
        let ability = self.ability()?;
        let word = match name {
            NumberName::Cost(attribute) => {
                let attribute = self.view.library().names().find(NameKind::Attribute, attribute).ok()?;
                return Some(Number::Stat(Stat::Cost(AttributeId(attribute))));
            }
            NumberName::Word(word) => word,
        };
        if let Some(place) = place_of(word, ability.params.iter().map(|param| &param.name)) {
            return Some(Number::Param(place));
        }
        let stats = [Stat::Level, Stat::Cooldown, Stat::Charges, Stat::Range];
        ABILITY_WORDS
            .iter()
            .zip(stats)
            .find(|(own, _)| same_name(own, word))
            .map(|(_, stat)| Number::Stat(stat))
    }

    fn effect_value(&self, evaluator: &mut Evaluator<'_>, name: NumberName<'_>) -> Option<f64> {
        let (effect, NumberName::Word(word)) = (self.effect()?, name) else { return None };
        let trial;
        let (spec, numbers) = match self.subject {
            Subject::Active(active) => {
                let seconds = |time: Option<Micros>| Some(time.map_or(f64::INFINITY, Micros::seconds));
                let duration = seconds(active.timer.duration());
                let remaining = seconds(active.remaining(self.view));
                let period = active.period_timer().map(|timer| timer.period);
                (
                    &active.spec,
                    [Some(active.spec.level), Some(active.stacks.into()), duration, remaining, period],
                )
            }
            Subject::Effect { effect: id, level } => {
                let frame = Frame::on(self.actor, None);
                let own = Spec::blank(id, self.actor).with_level(level);
                trial = evaluator.trial_with_vars(id, &Scope::new(&own, &frame))?;
                let scope = Scope::new(&trial, &frame);
                let duration = match &effect.lifetime {
                    LifetimeDef::Instant => None,
                    LifetimeDef::Seconds(seconds) => Some(evaluator.value(seconds, &scope)),
                    LifetimeDef::Infinite => Some(f64::INFINITY),
                };
                let period = effect.period.as_ref().map(|period| evaluator.value(&period.every, &scope));
                (&trial, [Some(level), Some(1.0), duration, duration, period])
            }
            Subject::Ability { .. } => return None,
        };
        match place_of(word, effect.vars.iter().map(|(name, _)| name)) {
            Some(place) => spec.extras.vars.get(place).copied(),
            None => numbers[place_of(word, EFFECT_WORDS)?],
        }
    }
}

impl fmt::Display for Tooltip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fill(self.display().text(), f)
    }
}

impl fmt::Debug for Tooltip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tooltip").field("key", &self.display().key()).finish_non_exhaustive()
    }
}

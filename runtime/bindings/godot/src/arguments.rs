//! From what a script passes to what the runtime takes.

use gasworks_runtime::{
    AbilityFilter, ActorId, Context, EffectFilter, GrantInfo, Id, Library, Payload, PinValue, TagId, Targets,
};
use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

use crate::actor::GasworksActor;
use crate::problem::{Outcome, fail};
use crate::session::Session;

/// An argument of any type, which is null if it is left out.
#[derive(Clone, Debug, Default)]
pub struct Optional(pub Variant);

/// A dictionary, typed or not.
#[derive(Clone, Debug)]
pub struct Table(AnyDictionary);

macro_rules! passed_as {
    ($wrapper:ident: $inner:ty) => {
        impl GodotConvert for $wrapper {
            type Via = $inner;

            fn godot_shape() -> GodotShape {
                <$inner>::godot_shape()
            }
        }

        impl ToGodot for $wrapper {
            type Pass = ByValue;

            fn to_godot(&self) -> $inner {
                self.0.clone()
            }
        }

        impl FromGodot for $wrapper {
            fn try_from_godot(inner: $inner) -> Result<Self, ConvertError> {
                Ok(Self(inner))
            }
        }

        // SAFETY: the only defaults are null and an empty dictionary, and no argument is ever written to.
        #[expect(unsafe_code, reason = "the crate allows no other way to give these types a default")]
        unsafe impl GodotImmutable for $wrapper {}
    };
}

passed_as!(Optional: Variant);
passed_as!(Table: AnyDictionary);

impl SimpleVar for Table {}
impl Export for Table {}

impl Default for Table {
    fn default() -> Self {
        Self(VarDictionary::new().upcast_any_dictionary())
    }
}

impl Table {
    pub fn of(value: &Variant) -> Outcome<Self> {
        match value.get_type() {
            VariantType::DICTIONARY => Ok(value.to()),
            _ => fail(format!("expected a Dictionary, but got `{value}`")),
        }
    }

    pub fn entries(&self) -> Vec<(String, Variant)> {
        self.0.iter_shared().map(|(key, value)| (key.to_string(), value)).collect()
    }

    pub fn get(&self, key: &str) -> Option<Variant> {
        self.0.get(&key.to_variant()).filter(|value| !value.is_nil())
    }

    pub fn number(&self, key: &str) -> Outcome<Option<f64>> {
        self.get(key).map(|value| number(&value)).transpose()
    }

    /// A key that is misspelt would otherwise do nothing, silently.
    pub fn allow(&self, keys: &[&str]) -> Outcome<()> {
        match self.entries().into_iter().find(|(key, _)| !keys.contains(&key.as_str())) {
            Some((key, _)) => fail(format!("there is no option `{key}`; use {}", keys.join(", "))),
            None => Ok(()),
        }
    }

    /// The dictionary under a key, from names to numbers.
    pub fn numbers<I: Id>(&self, key: &str, library: &Library) -> Outcome<Vec<(I, f64)>> {
        self.get(key).map_or(Ok(Vec::new()), |inner| Self::of(&inner)?.as_numbers(library))
    }

    pub fn as_numbers<I: Id>(&self, library: &Library) -> Outcome<Vec<(I, f64)>> {
        self.entries().iter().map(|(name, value)| Ok((library.id(name)?, number(value)?))).collect()
    }

    /// The tag or the tags under a key.
    pub fn tags(&self, key: &str, library: &Library) -> Outcome<Vec<TagId>> {
        let names = self.get(key).map(|value| items(&value)).unwrap_or_default();
        names.iter().map(|name| Ok(library.id(&name.to_string())?)).collect()
    }

    /// The project's context fields, from the key `context`.
    pub fn context(&self, library: &Library) -> Outcome<Context> {
        let fields = self.numbers("context", library)?.into_iter();
        Ok(fields.fold(Context::default(), |context, (field, value)| context.with_field(field, value)))
    }
}

pub fn number(value: &Variant) -> Outcome<f64> {
    match value.try_to_relaxed::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => fail(format!("expected a finite number, but got `{value}`")),
    }
}

/// The elements of a list, or else the value alone.
fn items(value: &Variant) -> Vec<Variant> {
    match value.get_type() {
        VariantType::NIL => Vec::new(),
        VariantType::ARRAY => value.to::<AnyArray>().iter_shared().collect(),
        VariantType::PACKED_STRING_ARRAY => {
            value.to::<PackedStringArray>().as_slice().iter().map(ToGodot::to_variant).collect()
        }
        _ => vec![value.clone()],
    }
}

fn is_text(value: &Variant) -> bool {
    matches!(value.get_type(), VariantType::STRING | VariantType::STRING_NAME)
}

/// Which of an actor's abilities a script means.
pub struct Abilities {
    pub filter: AbilityFilter,
    pub ability: Option<gasworks_runtime::AbilityId>,
    pub item: Option<ActorId>,
    pub has_tags: bool,
}

impl Abilities {
    /// For the calls that take no tags.
    pub fn one(&self) -> Outcome<gasworks_runtime::AbilityId> {
        match self.ability {
            Some(ability) if !self.has_tags => Ok(ability),
            _ => fail("this call needs an ability's name, and takes no tags"),
        }
    }

    pub fn is_of(&self, grant: &GrantInfo<'_>) -> bool {
        self.ability == Some(grant.ability()) && self.item.is_none_or(|item| grant.item() == Some(item))
    }
}

/// Which of an actor's active effects a script means.
pub struct Effects {
    pub filter: EffectFilter,
    pub handle: Option<u64>,
}

/// A name stands for a dictionary that has only that under `key`.
fn filter_table(value: &Variant, key: &str) -> Outcome<Table> {
    if value.is_nil() {
        return Ok(Table::default());
    } else if !is_text(value) {
        return Table::of(value);
    }
    let mut table = VarDictionary::new();
    table.set(&key.to_variant(), value);
    Ok(Table(table.upcast_any_dictionary()))
}

impl Session {
    pub fn id<I: Id>(&self, name: &impl ToString) -> Outcome<I> {
        Ok(self.library()?.id(&name.to_string())?)
    }

    /// An actor of this world, or the body that has one.
    pub fn actor_in(&self, value: &Variant) -> Outcome<ActorId> {
        match value.try_to::<Gd<Node>>().ok().and_then(|node| GasworksActor::of(Some(node))) {
            Some(actor) => actor.bind().id_in(self),
            None => fail(format!("expected a GasworksActor, or a node that has one, but got `{value}`")),
        }
    }

    pub fn actor_under(&self, table: &Table, key: &str) -> Outcome<Option<ActorId>> {
        table.get(key).map(|value| self.actor_in(&value)).transpose()
    }

    /// An actor, a point, or a list of actors and at most one point.
    pub fn aim(&self, value: &Variant) -> Outcome<Targets> {
        let (mut actors, mut point) = (Vec::new(), None);
        for item in items(value) {
            match item.get_type() {
                VariantType::OBJECT => actors.push(self.actor_in(&item)?),
                _ => point = Some(self.space().point(&item)?),
            }
        }
        let targets: Targets = actors.into_iter().collect();
        Ok(match point {
            Some(point) => targets.with_point(point.into()),
            None => targets,
        })
    }

    pub fn payload(&self, aim: &Variant, options: &Table) -> Outcome<Payload> {
        options.allow(&["magnitude", "instigator", "context"])?;
        let payload = Payload::at(self.aim(aim)?)
            .with_magnitude(options.number("magnitude")?.unwrap_or(0.0))
            .with_context(options.context(&self.library()?)?);
        Ok(match self.actor_under(options, "instigator")? {
            Some(instigator) => payload.with_instigator(instigator),
            None => payload,
        })
    }

    pub fn abilities(&self, value: &Variant) -> Outcome<Abilities> {
        let (table, library) = (filter_table(value, "ability")?, self.library()?);
        table.allow(&["ability", "item", "any_tag", "all_tags", "no_tag"])?;
        let ability = table.get("ability").map(|name| self.id(&name)).transpose()?;
        let item = self.actor_under(&table, "item")?;
        let [any, all, none] = ["any_tag", "all_tags", "no_tag"].map(|key| table.tags(key, &library));
        let (any, all, none) = (any?, all?, none?);
        let mut filter = AbilityFilter::default().any_tag(&any).all_tags(&all).no_tag(&none);
        if let Some(ability) = ability {
            filter = filter.ability(ability);
        }
        if let Some(item) = item {
            filter = filter.item(item);
        }
        Ok(Abilities { filter, ability, item, has_tags: any.len() + all.len() + none.len() > 0 })
    }

    pub fn effects(&self, value: &Variant) -> Outcome<Effects> {
        let (table, library) = (filter_table(value, "effect")?, self.library()?);
        table.allow(&["effect", "source", "handle", "any_tag", "all_tags", "no_tag"])?;
        let mut filter = EffectFilter::default()
            .any_tag(&table.tags("any_tag", &library)?)
            .all_tags(&table.tags("all_tags", &library)?)
            .no_tag(&table.tags("no_tag", &library)?);
        if let Some(name) = table.get("effect") {
            filter = filter.effect(self.id(&name)?);
        }
        if let Some(source) = self.actor_under(&table, "source")? {
            filter = filter.source(source);
        }
        Ok(Effects { filter, handle: table.number("handle")?.map(|handle| handle as u64) })
    }

    /// One of a host task's outputs.
    pub fn pin(&self, value: &Variant) -> Outcome<PinValue> {
        Ok(match value.get_type() {
            VariantType::BOOL => PinValue::Condition(value.booleanize()),
            VariantType::INT | VariantType::FLOAT => PinValue::Number(number(value)?),
            _ if is_text(value) => PinValue::Tag(Some(self.id(value)?)),
            _ => PinValue::Actors(self.aim(value)?),
        })
    }
}

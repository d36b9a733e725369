//! What players see of abilities, effects, attributes and templates.

use std::fmt;

use gasworks_schemas::assets::{Asset, Display, NameKind};
use gasworks_schemas::names::same_name;

use crate::{AbilityId, AttributeId, EffectId, Error, Id, Key, Library, TagId, TemplateId};

static NO_DISPLAY: Display = Display { name: None, icon: None, text: None, hidden: None, data: None };

/// The id of something that has a `display`.
pub trait Displayed: Id {}

impl Displayed for AbilityId {}
impl Displayed for EffectId {}
impl Displayed for AttributeId {}
impl Displayed for TemplateId {}

/// An asset's `display`, with what it inherits.
#[derive(Clone, Copy, Debug)]
pub struct DisplayInfo<'a> {
    key: TextKey<'a>,
    own_name: &'a str,
    written: &'a Display,
}

/// Names an asset among a game's translations. It is displayed as `ability.FrostBolt`, and exported texts add `.name` or `.text`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextKey<'a> {
    kind: &'static str,
    name: &'a str,
}

impl fmt::Display for TextKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.kind, self.name)
    }
}

impl<'a> DisplayInfo<'a> {
    /// It changes only if the asset is renamed.
    pub fn key(&self) -> TextKey<'a> {
        self.key
    }

    /// Its name for players, or else the asset's own.
    pub fn name(&self) -> &'a str {
        self.written.name.as_deref().unwrap_or(self.own_name)
    }

    /// Whether a name for players is written.
    pub fn has_name(&self) -> bool {
        self.written.name.is_some()
    }

    /// The path of its image in the project.
    pub fn icon(&self) -> Option<&'a str> {
        self.written.icon.as_deref().filter(|icon| !icon.is_empty())
    }

    /// Its text as it is written, with the names of numbers in braces. A [`Tooltip`](crate::Tooltip) fills them in.
    pub fn text(&self) -> &'a str {
        self.written.text.as_deref().unwrap_or_default()
    }

    /// Whether the game should keep it off the screen.
    pub fn is_hidden(&self) -> bool {
        self.written.hidden == Some(true)
    }

    /// One of its texts for the game's own use.
    pub fn data(&self, key: &str) -> Option<&'a str> {
        self.all_data().find(|(own, _)| same_name(own, key)).map(|(_, text)| text)
    }

    /// All of those, each after its key.
    pub fn all_data(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        self.written.data.iter().flat_map(|data| data.iter()).map(|(key, text)| (key.as_str(), text.as_str()))
    }
}

impl Library {
    /// What players see of an ability, an effect, an attribute or a template.
    pub fn display<I: Displayed>(&self, id: I) -> DisplayInfo<'_> {
        let index = id.number();
        let names = self.names();
        let (kind, written) = match I::KIND {
            NameKind::Effect if let Some(ability) = self.ability_of(EffectId(index)) => {
                return self.display(ability);
            }
            NameKind::Effect => ("effect", self.effect(EffectId(index)).map(|own| &own.display)),
            NameKind::Ability => ("ability", self.ability(AbilityId(index)).map(|own| &own.display)),
            NameKind::Attribute => (
                "attribute",
                (index < self.count(I::KIND)).then(|| &names.attribute(index).definition.display),
            ),
            _ => match names.asset(self.checked().project(), I::KIND, index) {
                Some(Asset::Actor(template)) => ("actor", Some(&template.display)),
                _ => ("actor", None),
            },
        };
        DisplayInfo {
            key: TextKey { kind, name: names.name(I::KIND, index) },
            own_name: self.name(id),
            written: written.unwrap_or(&NO_DISPLAY),
        }
    }

    /// An ability's own tags, with those of its parents.
    pub fn ability_tags(&self, ability: impl Key<AbilityId>) -> Result<&[TagId], Error> {
        Ok(self.ability(ability.resolve(self)?).map_or(&[], |own| &own.tags))
    }

    /// An effect's own tags, with those of its parents.
    pub fn effect_tags(&self, effect: impl Key<EffectId>) -> Result<&[TagId], Error> {
        Ok(self.effect(effect.resolve(self)?).map_or(&[], |own| &own.tags))
    }

    /// The tags that an effect grants its holder.
    pub fn effect_grants(&self, effect: impl Key<EffectId>) -> Result<&[TagId], Error> {
        Ok(self.effect(effect.resolve(self)?).map_or(&[], |own| &own.grants))
    }

    /// An ability's highest rank, if it has one.
    pub fn max_level(&self, ability: impl Key<AbilityId>) -> Result<Option<u32>, Error> {
        let most = self.ability(ability.resolve(self)?).map(|own| own.max_level);
        Ok(most.filter(|most| most.is_finite()).map(|most| most as u32))
    }
}

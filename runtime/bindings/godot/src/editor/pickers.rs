//! Offers a project's names in the inspector.

use gasworks_schemas::assets::NameKind;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};

use crate::project::GasworksProject;

/// The names of some kinds, from the projects that a node may play.
pub struct Picker(pub Vec<Gd<GasworksProject>>);

impl Picker {
    fn choices(&self, kinds: &[NameKind]) -> String {
        let of_kind =
            |kind: &NameKind| self.0.iter().flat_map(|it| it.bind().names(*kind)).collect::<Vec<_>>();
        kinds.iter().flat_map(of_kind).collect::<Vec<_>>().join(",")
    }

    /// The type of an element, in Godot's notation. A suggestion, unlike an enum, keeps a name that is not among the choices.
    pub fn name(&self, kinds: &[NameKind]) -> String {
        format!(
            "{}/{}:{}",
            VariantType::STRING.ord(),
            PropertyHint::ENUM_SUGGESTION.ord(),
            self.choices(kinds)
        )
    }

    pub fn number() -> String {
        format!("{}:", VariantType::FLOAT.ord())
    }

    pub fn scene() -> String {
        format!("{}/{}:PackedScene", VariantType::OBJECT.ord(), PropertyHint::RESOURCE_TYPE.ord())
    }

    pub fn offer_one(&self, property: &mut PropertyInfo, kind: NameKind) {
        hint(property, PropertyHint::ENUM_SUGGESTION, &self.choices(&[kind]));
    }

    pub fn offer_list(&self, property: &mut PropertyInfo, kind: NameKind) {
        hint(property, PropertyHint::TYPE_STRING, &self.name(&[kind]));
    }

    pub fn offer_table(&self, property: &mut PropertyInfo, keys: &[NameKind], values: &str) {
        hint(property, PropertyHint::TYPE_STRING, &format!("{};{values}", self.name(keys)));
    }
}

fn hint(property: &mut PropertyInfo, hint: PropertyHint, text: &str) {
    (property.hint_info.hint, property.hint_info.hint_string) = (hint, text.into());
}

use std::fmt;

use gasworks_schemas::assets::NameKind;
use gasworks_schemas::formula::Place;
use gasworks_schemas::graph::node_at;
use gasworks_schemas::names::Names;
use gasworks_schemas::path::{FieldPath, Segment};
use gasworks_schemas::{Formula, SmolStr};

use super::Library;

/// A formula, and where it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct FormulaOrigin {
    asset: SmolStr,
    place: Place,
    path: FieldPath,
    text: Formula,
    sets: Option<SmolStr>,
}

impl FormulaOrigin {
    pub(super) fn new(asset: &str, place: Place, path: &FieldPath, formula: &Formula) -> Self {
        Self { asset: asset.into(), place, path: path.clone(), text: formula.clone(), sets: None }
    }

    pub(super) fn setting(self, name: &str) -> Self {
        Self { sets: Some(name.into()), ..self }
    }

    /// The name that it gives a value to, if it is that of a `Let`, a `Set` or a var.
    #[doc(hidden)]
    pub fn sets(&self) -> Option<&str> {
        self.sets.as_deref()
    }

    /// The formula.
    pub fn text(&self) -> &str {
        self.text.text()
    }

    /// The name of the effect, ability, attribute or other thing that it belongs to.
    pub fn asset(&self) -> &str {
        &self.asset
    }

    /// Its field there, such as `modifiers[0].magnitude`.
    pub fn field(&self) -> String {
        self.path.to_string()
    }

    pub(crate) fn path(&self) -> &FieldPath {
        &self.path
    }

    /// The file of a project that holds it, and its field in that file.
    #[doc(hidden)]
    pub fn locate<'a>(&self, names: &'a Names) -> Option<(&'a str, FieldPath)> {
        let kinds: &[NameKind] = match self.place {
            Place::Attribute | Place::OnExecute => &[NameKind::Attribute],
            place if place.is_in_ability() => &[NameKind::Ability, NameKind::Graph],
            place if place.is_in_effect() => &[NameKind::Effect],
            _ => &[],
        };
        let (kind, index) =
            kinds.iter().find_map(|kind| Some((*kind, names.find(*kind, &self.asset).ok()?)))?;
        let start = match kind {
            NameKind::Attribute => FieldPath::of("attributes").join(names.attribute(index).position),
            _ => FieldPath::default(),
        };
        let path = start.extended(&self.path);
        Some((&names.declared(kind)[index as usize].file, path))
    }

    /// As it is displayed, but with a node's title in place of its position.
    pub(crate) fn describe(&self, library: &Library) -> String {
        let in_node = || {
            let (file, _) = self.locate(library.checked().names())?;
            let (title, rest) = node_at(library.checked().project().asset(file)?, &self.path)?;
            let Segment::Field(field) = rest.first()? else { return None };
            Some(format!("`{}` ({}, {field} of the node {title})", self.text, self.asset))
        };
        in_node().unwrap_or_else(|| self.to_string())
    }
}

impl fmt::Display for FormulaOrigin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ({}, {})", self.text, self.asset, self.path)
    }
}

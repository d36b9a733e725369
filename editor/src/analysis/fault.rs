//! Where a fault in play is mended.

use gasworks_runtime::scenario::{Outcome, Verdict};
use gasworks_runtime::{Library, Warning};
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::path::FieldPath;

/// The file and field of the faulty formula, or else of the first culprit.
pub fn site<'a>(library: &'a Library, outcome: &Outcome) -> Option<(&'a str, FieldPath)> {
    let Verdict::Fault { warning, .. } = &outcome.verdict else { return None };
    let names = library.checked().names();
    let kinds: &[NameKind] = match warning {
        Warning::NotFinite { formula, .. } | Warning::MissingCaller { formula, .. } => {
            return formula.locate(names);
        }
        Warning::Overflow { .. } | Warning::Tangled { .. } | Warning::Unsettled { .. } => {
            &[NameKind::Attribute]
        }
        Warning::GraphStopped { .. } => &[NameKind::Ability],
        _ => &[NameKind::Effect, NameKind::Ability],
    };
    let name = culprit(library, outcome)?;
    let (kind, index) = kinds.iter().find_map(|kind| Some((*kind, names.find(*kind, name).ok()?)))?;
    let field = match kind {
        NameKind::Attribute => FieldPath::of("attributes").join(names.attribute(index).position),
        _ => FieldPath::default(),
    };
    Some((&names.declared(kind)[index as usize].file, field))
}

/// The name by which an `ExpectEvent` expects it.
pub fn culprit<'a>(library: &'a Library, outcome: &'a Outcome) -> Option<&'a str> {
    let Verdict::Fault { warning, .. } = &outcome.verdict else { return None };
    warning.culprits(library).first().copied()
}

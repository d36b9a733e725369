//! Cue assets to their compiled form.

use std::sync::Arc;

use gasworks_schemas::assets::{Asset, Cue, NameKind};
use gasworks_schemas::check::Checked;
use gasworks_schemas::formula::{Place, Scope, Who};
use gasworks_schemas::path::FieldPath;

use super::Lowering;
use crate::tags::QueryDef;
use crate::{AttributeId, TagId};

pub(crate) struct CueDef {
    /// Gives the fields that need no compiling.
    pub written: Cue,
    pub tag: TagId,
    pub attribute: Option<AttributeId>,
    pub translations: Vec<TranslationDef>,
}

pub(crate) struct TranslationDef {
    pub target_requires: Option<QueryDef>,
    pub source_requires: Option<QueryDef>,
    pub to: TagId,
}

pub(super) fn cue(checked: &Checked, index: u32) -> Option<Arc<CueDef>> {
    let names = checked.names();
    let asset = names.asset(checked.project(), NameKind::Cue, index)?;
    let (Asset::Cue(written), true) = (asset, checked.is_sound(NameKind::Cue, index)) else { return None };
    let mut lowering = Lowering::new(names, names.name(NameKind::Cue, index), Scope::new(Place::Cue));
    let translations = written.translations.iter().enumerate().filter_map(|(index, rule)| {
        let field = FieldPath::of("translations").join(index);
        Some(TranslationDef {
            target_requires: lowering.query(
                &field.join("target_requires"),
                Some(&rule.target_requires),
                Who::Target,
            ),
            source_requires: lowering.query(
                &field.join("source_requires"),
                Some(&rule.source_requires),
                Who::Source,
            ),
            to: lowering.id(&rule.to)?,
        })
    });
    Some(Arc::new(CueDef {
        translations: translations.collect(),
        written: written.clone(),
        tag: lowering.id(&written.tag)?,
        attribute: written.attribute.as_ref().and_then(|attribute| lowering.id(attribute)),
    }))
}

//! Cue assets to their compiled form.

use std::cmp::Reverse;
use std::sync::Arc;

use gasworks_schemas::assets::{Asset, Cue, CueKind, CueMoment, NameKind};
use gasworks_schemas::check::Checked;
use gasworks_schemas::formula::{Place, Scope, Who};
use gasworks_schemas::path::FieldPath;

use super::Lowering;
use super::query::QueryDef;
use crate::{AttributeId, CueId, TagId};

pub(crate) struct CueDef {
    pub id: CueId,
    /// Gives the fields that need no compiling.
    pub written: Cue,
    pub tag: TagId,
    pub attribute: Option<AttributeId>,
    pub translations: Vec<TranslationDef>,
    /// By [`CueMoment`], whether it plays then.
    plays_at: [bool; 5],
}

impl CueDef {
    #[inline]
    pub fn is_looping(&self) -> bool {
        self.written.kind == CueKind::Looping
    }
}

/// The cue assets by tag.
#[derive(Clone, Default)]
pub(crate) struct CueTable {
    /// Each with the place of the next whose tag is the same or above it.
    cues: Vec<(Arc<CueDef>, usize)>,
    /// By tag, the place of the first cue whose tag is the same or above it.
    first: Vec<usize>,
}

const NO_CUE: usize = usize::MAX;

impl CueTable {
    pub(super) fn new(mut cues: Vec<Arc<CueDef>>, checked: &Checked) -> Self {
        // Parents first. Within a tag the lowest id comes last, so that it is asked first, whatever the folders.
        cues.sort_unstable_by_key(|cue| (cue.tag, Reverse(cue.id)));
        cues.dedup_by_key(|cue| cue.id);
        let tags = checked.names().tag_nodes();
        let mut table =
            Self { cues: Vec::new(), first: vec![NO_CUE; if cues.is_empty() { 0 } else { tags.len() }] };
        let mut previous: Option<TagId> = None;
        for cue in cues {
            let tag = cue.tag.0 as usize;
            table.spread(previous.filter(|previous| *previous != cue.tag), checked);
            previous = Some(cue.tag);
            let next = std::mem::replace(&mut table.first[tag], table.cues.len());
            table.cues.push((cue, next));
        }
        table.spread(previous, checked);
        table
    }

    /// Lets the tags below `tag` fall back to its cues.
    fn spread(&mut self, tag: Option<TagId>, checked: &Checked) {
        if let Some(TagId(tag)) = tag {
            let first = self.first[tag as usize];
            let end = checked.names().tag_nodes()[tag as usize].end;
            self.first[tag as usize..end as usize].fill(first);
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.cues.is_empty()
    }

    /// The cues of a tag and of those above it, nearest first.
    #[inline]
    fn chain(&self, tag: TagId) -> Chain<'_> {
        Chain { cues: &self.cues, next: self.first.get(tag.0 as usize).copied().unwrap_or(NO_CUE) }
    }

    #[inline]
    pub fn has_translations(&self, tag: TagId) -> bool {
        self.of_tag(tag).any(|cue| !cue.translations.is_empty())
    }

    /// The cues of exactly this tag.
    #[inline]
    pub fn of_tag(&self, tag: TagId) -> impl Iterator<Item = &CueDef> {
        self.chain(tag).take_while(move |cue| cue.tag == tag)
    }

    #[inline]
    pub(super) fn handlers(&self, tag: TagId, moment: CueMoment) -> impl Iterator<Item = &CueDef> {
        let mut chain = self.chain(tag);
        std::iter::from_fn(move || {
            let cue = chain.find(|cue| cue.plays_at[moment as usize])?;
            if cue.written.overrides {
                chain.next = NO_CUE;
            }
            Some(cue)
        })
    }
}

struct Chain<'a> {
    cues: &'a [(Arc<CueDef>, usize)],
    next: usize,
}

impl<'a> Iterator for Chain<'a> {
    type Item = &'a CueDef;

    #[inline]
    fn next(&mut self) -> Option<&'a CueDef> {
        let (cue, next) = self.cues.get(self.next)?;
        self.next = *next;
        Some(cue)
    }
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
    let moments = [
        CueMoment::Executed,
        CueMoment::OnActive,
        CueMoment::WhileActive,
        CueMoment::Removed,
        CueMoment::Updated,
    ];
    Some(Arc::new(CueDef {
        id: CueId(index),
        plays_at: moments.map(|moment| written.plays_at(moment)),
        translations: translations.collect(),
        written: written.clone(),
        tag: lowering.id(&written.tag)?,
        attribute: written.attribute.as_ref().and_then(|attribute| lowering.id(attribute)),
    }))
}

//! A montage to a list of marks for each section.

use std::sync::Arc;

use gasworks_schemas::assets::{AfterSection, Asset, Montage, NameKind, Section};
use gasworks_schemas::check::Checked;
use gasworks_schemas::formula::{Place, Scope};
use gasworks_schemas::graph::montage_signature;
use gasworks_schemas::names::{fold, place_of};

use super::Lowering;
use crate::TagId;

pub(crate) struct MontageDef {
    pub slot: String,
    /// By start. The first is at 0, and has no name if the montage names none there.
    pub sections: Vec<SectionDef>,
    pub windows: Vec<WindowDef>,
    /// Differs between montages in which a mark's place could mean something else.
    pub signature: u32,
}

pub(crate) struct SectionDef {
    pub name: Arc<str>,
    pub start: f64,
    pub next: Option<usize>,
    /// In order, each with its seconds from the section's start. The last is the end.
    pub marks: Vec<(f64, Mark)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Mark {
    /// Closes the windows that a jump has left.
    Begin,
    Close(usize),
    Open(usize),
    Notify(TagId, f64),
    /// It counts only if nothing is to follow the section.
    BlendOut,
    End,
}

pub(crate) struct WindowDef {
    pub span: std::ops::Range<f64>,
    pub on_begin: Option<TagId>,
    pub on_end: Option<TagId>,
    pub grants: Vec<TagId>,
}

impl MontageDef {
    /// An empty name is the beginning.
    pub fn section(&self, name: &str) -> Option<usize> {
        if name.is_empty() {
            return self.sections.first().map(|_| 0);
        }
        place_of(name, self.sections.iter().map(|section| &section.name))
    }
}

pub(super) fn montage(checked: &Checked, index: u32) -> Option<Arc<MontageDef>> {
    let asset = checked.names().asset(checked.project(), NameKind::Montage, index)?;
    let (Asset::Montage(written), true) = (asset, checked.is_sound(NameKind::Montage, index)) else {
        return None;
    };
    let names = Lowering::new(checked.names(), "", Scope::new(Place::Ability));
    let mut sections = written.sections.clone();
    sections.sort_by(|a, b| a.start.total_cmp(&b.start));
    if sections.first().is_none_or(|first| first.start > 0.0) {
        sections.insert(0, Section::default());
    }
    let compiled = sections.iter().enumerate().map(|(place, section)| {
        let following = sections.get(place + 1);
        SectionDef {
            name: section.name.as_str().into(),
            start: section.start,
            next: match &section.then {
                AfterSection::Continue => following.map(|_| place + 1),
                AfterSection::Go(name) => place_of(name, sections.iter().map(|other| &other.name)),
                AfterSection::Stop => None,
            },
            marks: marks(written, section.start, following.map(|next| next.start), &names),
        }
    });
    let windows = written.windows.iter().map(|window| WindowDef {
        span: window.start..window.end,
        on_begin: window.on_begin.as_ref().and_then(|tag| names.id(tag)),
        on_end: window.on_end.as_ref().and_then(|tag| names.id(tag)),
        grants: names.tags(&window.grants),
    });
    Some(Arc::new(MontageDef {
        slot: fold(&written.slot),
        sections: compiled.collect(),
        windows: windows.collect(),
        signature: crc32fast::hash(montage_signature(written, &sections).as_bytes()),
    }))
}

/// A notify on the line between two sections belongs to the later one.
fn marks(montage: &Montage, start: f64, next_start: Option<f64>, names: &Lowering<'_>) -> Vec<(f64, Mark)> {
    let end = next_start.unwrap_or(montage.length);
    let windows =
        || (0..).zip(&montage.windows).filter(|(_, window)| window.start < end && window.end > start);
    let notifies = montage
        .notifies
        .iter()
        .filter(|notify| notify.at >= start && next_start.is_none_or(|next| notify.at < next));
    let mut marks = vec![(start, Mark::Begin)];
    marks.extend(
        windows().filter(|(_, window)| window.end <= end).map(|(n, window)| (window.end, Mark::Close(n))),
    );
    marks.extend(windows().map(|(n, window)| (window.start, Mark::Open(n))));
    marks
        .extend(notifies.filter_map(|notify| {
            Some((notify.at, Mark::Notify(names.id(&notify.event)?, notify.magnitude)))
        }));
    marks.extend([(end - montage.blend_out, Mark::BlendOut), (end, Mark::End)]);
    marks.iter_mut().for_each(|(at, _)| *at = at.min(end).max(start) - start);
    // Stable, so marks at one moment keep the order in which they were added.
    marks.sort_by(|a, b| a.0.total_cmp(&b.0));
    marks
}

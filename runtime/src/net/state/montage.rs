//! A montage as everyone is sent it. Its marks are for those who simulate it, so passing one costs others nothing.

use crate::net::wire::{Wire, wire_struct};
use crate::persist::save::Writer;
use crate::persist::save::ability_format::SavedMontage;
use crate::state::Playing;
use crate::{Library, Micros, MontageId};

pub(super) struct ShownMontage {
    montage: u32,
    since: u64,
    rate: f64,
    section: usize,
    /// From `since` to the start of the section.
    section_after: u64,
    blending_out: bool,
}

/// What only a simulation needs of a montage.
#[derive(Default)]
pub(super) struct MontageInside {
    mark: usize,
    queued: Option<usize>,
    open_windows: Vec<usize>,
    task: u64,
    due: Option<u64>,
}

wire_struct! {
    ShownMontage { montage, since, rate, section, section_after, blending_out }
    MontageInside { mark, queued, open_windows, task, due }
}

pub(super) fn split(playing: &Playing) -> (ShownMontage, MontageInside) {
    let shown = ShownMontage {
        montage: playing.montage.0,
        since: playing.since.get(),
        rate: playing.rate,
        section: playing.section,
        section_after: playing.section_began.get().wrapping_sub(playing.since.get()),
        blending_out: playing.is_blending_out,
    };
    let inside = MontageInside {
        mark: playing.mark,
        queued: playing.queued,
        open_windows: playing.open_windows.to_vec(),
        task: playing.task,
        due: playing.due.map(Micros::get),
    };
    (shown, inside)
}

/// `None` if the library has no such montage.
pub(super) fn join(
    serial: u64,
    shown: &ShownMontage,
    inside: MontageInside,
    library: &Library,
) -> Option<SavedMontage> {
    let id = MontageId(shown.montage);
    let timing = library.montage(id)?.signature;
    Some(SavedMontage {
        serial,
        montage: Writer::for_wire(library).name(id),
        timing,
        since: shown.since,
        cause: 0,
        rate: shown.rate,
        section: shown.section,
        section_began: shown.since.wrapping_add(shown.section_after),
        mark: inside.mark,
        queued: inside.queued,
        blending_out: shown.blending_out,
        open_windows: inside.open_windows,
        task: inside.task,
        due: inside.due,
    })
}

/// When it ends if it is left alone, or `None` if it loops. By that a mirror tells a montage that has completed from
/// one that was cut short.
pub(super) fn natural_end(playing: &Playing, library: &Library) -> Option<Micros> {
    let sections = &library.montage(playing.montage)?.sections;
    let mut section = sections.get(playing.section)?;
    let mut end = playing.section_began;
    for _ in 0..sections.len() {
        let (length, _) = section.marks.last()?;
        end = end + Micros::from_seconds(length / playing.rate);
        match section.next {
            Some(next) => section = sections.get(next)?,
            None => return Some(end),
        }
    }
    None
}

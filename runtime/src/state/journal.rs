//! Which actors have been lent out to be changed.

use super::actors::ArenaSlot;
use crate::ActorId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    /// Each once.
    touched: Vec<ActorId>,
    /// By slot, the serial of the one that is among them.
    serials: Vec<u32>,
    /// For a dry run, each of them as it was. Any further ones are only memory to use again.
    originals: Option<Vec<ArenaSlot>>,
}

impl Journal {
    pub fn keeping_originals() -> Self {
        Self { originals: Some(Vec::new()), ..Self::default() }
    }

    #[inline]
    pub fn keeps_originals(&self) -> bool {
        self.originals.is_some()
    }

    #[inline(never)]
    pub(super) fn note(&mut self, id: ActorId, state: &ArenaSlot) {
        let slot = id.slot() as usize;
        self.serials.resize(self.serials.len().max(slot + 1), 0);
        if std::mem::replace(&mut self.serials[slot], id.serial()) == id.serial() {
            return;
        }
        if let Some(originals) = &mut self.originals {
            if originals.len() == self.touched.len() {
                originals.push(ArenaSlot::vacant());
            }
            originals[self.touched.len()].copy_from(state);
        }
        self.touched.push(id);
    }

    pub fn touched(&self) -> &[ActorId] {
        &self.touched
    }

    pub(super) fn restore(&mut self, slots: &mut [ArenaSlot]) {
        for (id, original) in self.touched.iter().zip(self.originals.iter_mut().flatten()) {
            std::mem::swap(&mut slots[id.slot() as usize], original);
        }
    }

    pub fn clear(&mut self) {
        for id in self.touched.drain(..) {
            self.serials[id.slot() as usize] = 0;
        }
    }

    #[cfg(feature = "net")]
    pub(super) fn take_touched(&mut self) -> Vec<ActorId> {
        let touched = self.touched.clone();
        self.clear();
        touched
    }
}

//! Renames that a swap takes back. An undone rename takes its redirect with it, so only the old content knows of it.

use gasworks_schemas::assets::NameKind;
use gasworks_schemas::names::Names;
use rustc_hash::FxHashMap;

pub(crate) struct UndoneRenames<'a> {
    pub old: &'a Names,
    /// From an index in the old content to one in the new.
    indices: FxHashMap<(NameKind, u32), u32>,
}

impl<'a> UndoneRenames<'a> {
    pub fn between(old: &'a Names, new: &Names) -> Self {
        let mut indices = FxHashMap::default();
        for &kind in NameKind::ALL {
            for (index, declared) in (0..).zip(new.declared(kind)) {
                if old.find_declared(kind, &declared.name).is_none()
                    && let Ok(renamed) = old.find(kind, &declared.name)
                {
                    indices.insert((kind, renamed), index);
                }
            }
        }
        Self { old, indices }
    }

    /// Where the new content has what the old called this.
    pub fn find(&self, kind: NameKind, name: &str) -> Option<u32> {
        self.indices.get(&(kind, self.old.find_declared(kind, name)?)).copied()
    }
}

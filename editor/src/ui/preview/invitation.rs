//! The scenario that the editor chose for the designer to play by hand.

use std::sync::Arc;

use gasworks_schemas::AssetFile;

use super::Preview;

pub(super) struct Invitation {
    /// As it was before anything was played in it.
    file: Arc<AssetFile>,
    shows_keys: bool,
}

impl Preview {
    /// Marks the subject as the editor's choice.
    pub fn invite(&mut self, file: &Arc<AssetFile>) {
        if self.subject.as_deref() == Some(file.path()) {
            self.invitation = Some(Invitation { file: Arc::clone(file), shows_keys: true });
        }
    }

    pub(super) fn is_untouched_invitation(&self, scenario: &AssetFile) -> bool {
        self.invitation.as_ref().is_some_and(|invitation| *invitation.file == *scenario)
    }

    /// The scenario's path, while the line about its keys shows.
    pub fn invited_to(&self) -> Option<&str> {
        let invitation = self.invitation.as_ref()?;
        invitation.shows_keys.then(|| invitation.file.path())
    }

    pub fn hide_keys(&mut self) {
        if let Some(invitation) = &mut self.invitation {
            invitation.shows_keys = false;
        }
    }
}

use gasworks_schemas::assets::{Cue, CueKind, Look};

use crate::{ActorId, CueId, Error, Key, Library, View};

/// What a cue asset tells the game about playing it.
#[derive(Clone, Copy, Debug)]
pub struct CueInfo<'a>(&'a Cue);

impl<'a> CueInfo<'a> {
    /// Whether it stays on its target until a `CueDestroyed` event.
    pub fn is_looping(&self) -> bool {
        self.0.kind == CueKind::Looping
    }

    /// Whether it should be kept from other players.
    pub fn is_local(&self) -> bool {
        self.0.local
    }

    /// How the preview draws it.
    pub fn look(&self) -> Look {
        self.0.look
    }

    /// Red, green and blue.
    pub fn colour(&self) -> [u8; 3] {
        self.0.rgb().unwrap_or([u8::MAX; 3])
    }

    /// The game's own name for the particles or sound to play.
    pub fn resource(&self) -> &'a str {
        &self.0.resource
    }
}

impl Library {
    /// What a cue asset says about playing it.
    pub fn cue(&self, cue: impl Key<CueId>) -> Result<CueInfo<'_>, Error> {
        self.cue_def(cue.resolve(self)?)
            .map(|definition| CueInfo(&definition.written))
            .ok_or(Error::OtherLibrary)
    }
}

impl View {
    /// The looping cues that are on an actor, which a player who joins late plays as `WhileActive`. Those that only
    /// linger are left out.
    pub fn looping_cues(&self, actor: ActorId) -> Result<impl Iterator<Item = CueId>, Error> {
        Ok(self
            .actor(actor)?
            .cues
            .loops
            .iter()
            .filter(|looping| looping.ends.is_none())
            .map(|looping| looping.cue))
    }
}

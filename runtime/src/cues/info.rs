use gasworks_schemas::assets::{Cue, CueKind, Look};

use crate::{ActorId, Context, CueId, Error, Key, Library, TagId, Tags, View};

/// All that a cue asset gets to know when it plays.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CueParameters {
    /// The tag that was sent, before any translation.
    pub sent: TagId,
    /// The cue asset's own tag.
    pub matched: TagId,
    /// The execution's own change, or the number that a step or a node gave. 0 for a lasting effect.
    pub magnitude: f64,
    /// The magnitude's size within the cue's `range`, from 0 to 1.
    pub normalised: f64,
    /// The effect's or ability's level.
    pub level: f64,
    /// The effect's stacks.
    pub stacks: u32,
    /// Who it comes from.
    pub source: ActorId,
    /// The application's context.
    pub context: Context,
    /// The tags that the source holds.
    pub source_tags: Tags,
    /// The tags that the actor on which it plays holds.
    pub target_tags: Tags,
}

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

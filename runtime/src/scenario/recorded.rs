//! Playing a game's recording as a scenario is played.

use std::sync::Arc;

use super::recording::Cursor;
use super::{Options, Playback, TooLong};
use crate::{Micros, Part};

impl Playback {
    /// Readies a part of a game's recording. Its calls are the steps, and its host's answers are given again, so the
    /// host that is passed to [`play`](Self::play) is never called. An actor is named by its template and its number
    /// in the order of spawning, as `Goblin3`. Nobody stands on the stage, since a recording knows no positions.
    pub fn of_recording(part: &Part, options: Options) -> Self {
        let (cursor, world) = Cursor::new(part, options.interest);
        Self { world, recorded: Some(cursor), ..Self::of_script(part.library(), Arc::default(), options) }
    }

    /// Lets the playback of a recording go on into what has been added to the same part since.
    #[doc(hidden)]
    pub fn extend_recording(&mut self, grown: &Part) {
        if let Some(cursor) = &mut self.recorded {
            cursor.part = grown.clone();
        }
    }

    /// Whether a recording has stopped playing as it did in the game, as when a later runtime has corrected a rule.
    pub fn is_out_of_step(&self) -> bool {
        self.recorded.as_ref().is_some_and(|cursor| cursor.is_out_of_step)
    }

    /// `None` for a scenario.
    pub(super) fn play_recording(&mut self, until: Micros) -> Option<Result<(), TooLong>> {
        let cursor = self.recorded.as_mut()?;
        let is_done = cursor.play_until(&mut self.world, until, self.options.max_work);
        self.actors.extend(cursor.cast[self.actors.len()..].iter().map(|(_, actor)| *actor));
        Some(if is_done { Ok(()) } else { Err(TooLong { at: self.world.now() }) })
    }
}

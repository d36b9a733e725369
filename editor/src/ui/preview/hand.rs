//! What the preview remembers of play by hand.

use std::sync::Arc;

use gasworks_runtime::Waiting;
use gasworks_runtime::scenario::Playback;
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{Asset, ScenarioStep};

use crate::analysis::amendment::Button;

/// A player who has gone away must not keep the clock running for ever.
const MAX_OVERTIME: f64 = 60.0;
/// More than a frame plays at the highest speed.
const MARGIN: f64 = 2.6;

#[derive(Default)]
pub(super) struct Hand {
    pub caster: Option<String>,
    pub target: Option<String>,
    pub held: Vec<Button>,
    /// Whom the keys walk, and which way.
    pub steering: Option<(String, f64)>,
    /// The steps that were played in this frame.
    pub fresh: Vec<ScenarioStep>,
    /// Whether the pointer is on the stage.
    pub is_attended: bool,
    /// Whether the playhead was moved in this frame, other than by the clock.
    pub has_sought: bool,
    /// Whether something was played by hand since the playhead was last moved.
    pub is_playing: bool,
    /// Where the playhead goes, past a step that was played in this frame while it was paused.
    pub beat: Option<f64>,
    pub overtime: Overtime,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Overtime {
    /// The time that the run goes on to if the scenario ends sooner. Only a recorded step lengthens the scenario.
    until: f64,
    /// How long the scenario itself is.
    written: f64,
}

impl Hand {
    /// Says whether the run has to be longer, as its end is near and the player is still playing.
    pub fn asks_for_time(&mut self, playback: &Playback, end: f64) -> bool {
        let world = playback.world();
        let is_asked = || {
            let running =
                playback.actors().flat_map(|(_, actor)| world.abilities(actor).into_iter().flatten());
            let mut tasks = running.flat_map(|running| running.tasks());
            tasks.any(|task| matches!(task.waiting(), Waiting::Confirmation | Waiting::Aim))
        };
        let asks = self.is_playing
            && world.now().seconds() + MARGIN > end
            && end < self.overtime.written + MAX_OVERTIME
            && (self.is_attended || self.steering.is_some() || !self.held.is_empty() || is_asked());
        if asks {
            self.overtime.until = end.max(world.now().seconds().ceil()) + 5.0;
        }
        asks
    }
}

impl Overtime {
    pub fn lengthened(&mut self, file: Arc<AssetFile>, is_running: bool) -> Arc<AssetFile> {
        let Some(Asset::Scenario(scenario)) = file.asset() else { return file };
        // Once a step has lengthened the scenario, or the clock has stopped, the extra time has done its job.
        if std::mem::replace(&mut self.written, scenario.duration) != scenario.duration || !is_running {
            self.until = 0.0;
        }
        if self.until <= scenario.duration {
            return file;
        }
        let mut longer = scenario.clone();
        longer.duration = self.until;
        AssetFile::bare(file.path(), Asset::Scenario(longer)).into()
    }
}

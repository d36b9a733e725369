//! What the preview remembers of play by hand.

use std::sync::Arc;

use gasworks_runtime::Waiting;
use gasworks_runtime::scenario::Playback;
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::Asset;

use crate::analysis::amendment::Button;

/// An aim that is never taken must not keep the clock running for ever.
const MAX_OVERTIME: f64 = 60.0;
/// More than a frame plays at the highest speed.
const MARGIN: f64 = 2.6;

#[derive(Default)]
pub(super) struct Hand {
    pub caster: Option<String>,
    pub target: Option<String>,
    pub held: Vec<Button>,
    /// Whether something was played by hand since the playhead was last moved.
    pub is_playing: bool,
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
    /// Says whether the run has to be longer, as its end is near and the player is in the middle of something.
    pub fn asks_for_time(&mut self, playback: &Playback) -> bool {
        let (world, end) = (playback.world(), playback.duration().seconds());
        let is_asked = || {
            let running =
                playback.actors().flat_map(|(_, actor)| world.abilities(actor).into_iter().flatten());
            let mut tasks = running.flat_map(|running| running.tasks());
            tasks.any(|task| matches!(task.waiting(), Waiting::Confirmation | Waiting::Aim))
        };
        let asks = self.is_playing
            && world.now().seconds() + MARGIN > end
            && end < self.overtime.written + MAX_OVERTIME
            && (!self.held.is_empty() || is_asked());
        if asks {
            self.overtime.until = end + 5.0;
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

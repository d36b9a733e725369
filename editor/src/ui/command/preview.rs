use gasworks_schemas::assets::{Network, ScenarioStep};

use crate::analysis::amendment::{Amendment, Button};
use crate::analysis::quick_look::build::Build;
use crate::analysis::why::Question;

pub enum PreviewCommand {
    /// Plays an asset's quick look, or a scenario.
    Play(String),
    /// Plays a scenario, with the playhead at a time.
    PlayAt(String, f64),
    Seek(f64),
    PlayOrPause,
    StepBack,
    StepOn,
    Speed(f64),
    Level(f64),
    /// Plays the actor template at this path with a build.
    Build(String, Build),
    /// Plays quick looks over this link, or on one machine.
    Network(Option<Network>),
    /// Shows this client's view on the Stage and in the Log, or else the server's.
    View(Option<String>),
    /// Goes on to the next node that any graph runs, and pauses there.
    NextNode,
    Caster(String),
    Target(String),
    /// These of the bar's buttons are now down.
    Hold(Vec<Button>),
    /// The keys now walk this actor this way, in degrees.
    Steer(Option<(String, f64)>),
    /// These steps have just been recorded, and are to be seen at once.
    Played(Vec<ScenarioStep>),
    /// Whether the pointer is on the stage.
    Attend(bool),
    /// Whether the stage and the timeline take the whole window.
    Fill(bool),
    /// Runs the clock from the playhead, as something was played by hand.
    PlayOn,
    /// Moves the playhead on to this time and stays paused, as a turn is being played by hand.
    Beat(f64),
    /// Changes the quick look.
    Try(Box<Amendment>),
    UndoTry,
    ForgetTries,
    /// Keeps the present run, to compare later ones with.
    Pin,
    Unpin,
    /// Shows this in the Why pane, from now on.
    Explain(Question),
    Inspect(Inspection),
    /// Also detaches, if a linked game is on show.
    CloseRecording,
    /// Puts the linked game on the timeline.
    ShowGame,
    HideGame,
}

/// What the designer has chosen to see of a game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inspection {
    /// `None` for the latest.
    pub part: Option<usize>,
    /// A part of the names of the actors that get lanes.
    pub actors: String,
}

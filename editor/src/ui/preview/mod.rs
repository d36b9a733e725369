//! The preview: what is being played, and where the playhead is. Its panes only read this.

mod ahead;
mod aiming;
mod bar;
mod beat;
mod bodies;

mod camera;
mod cards;
mod catching_up;
mod compare;
mod digit_keys;
mod end_turn;
mod expect;
mod figures;
mod floor;
mod hand;
mod inspector;
mod invitation;
mod lanes;
mod link;
mod log;
mod meters;
mod moment;
mod network;
mod notes;
mod pause;
mod run;
mod scenery;
mod stage;
mod step_marks;
mod step_row;
mod still;
mod tag_label;
mod timeline;
mod tools;
mod transport;
mod tries;
mod turn_ruler;
mod view;
mod walking;
mod walls;
mod why;

use crate::analysis::builds::Builds;
use crate::ui::command::PreviewCommand;
use std::sync::Arc;
use std::time::Duration;

use gasworks_runtime::scenario::Playback;
use gasworks_runtime::{ActorId, EventKind, Micros};
use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::{AssetKind, NameKind, Network};
use gasworks_schemas::check::Checked;
use gasworks_schemas::names::same_name;
use gasworks_schemas::references::Usage;

pub use compare::compare;
pub use link::link_status;
pub use log::log;
pub use meters::MetersPane;
pub use run::Run;
pub use stage::{filled, stage};
pub use still::{still_timeline, thumbnail};
pub use timeline::timeline;
pub use walking::take_walk_keys;
pub use why::why;

use self::ahead::Ahead;

use self::compare::Pin;
use self::hand::Hand;
use self::inspector::Inspector;
use self::invitation::Invitation;
use self::link::Link;
use self::pause::Pause;
use self::run::Playing;
use self::tries::{Tries, Try};
use self::why::Answer;
use crate::analysis::amendment::Amendment;
use crate::analysis::debugger::{self, Highlights};
use crate::analysis::live::Game;
use crate::analysis::quick_look;
use crate::analysis::reach::reached;
use crate::analysis::renames::Renames;
use crate::analysis::roster::Member;
use crate::analysis::timeline::Timeline;
use crate::document::{Document, Gesture};

pub struct Preview {
    /// The path of what is played.
    subject: Option<String>,
    level: f64,
    /// For quick looks. A scenario has its own.
    network: Option<Network>,
    /// The client whose view is shown, if the run has it.
    view: Option<String>,
    tries: Tries,
    builds: Builds,
    hand: Hand,
    pause: Pause,
    run: Run,
    /// Counts the runs that have been shown.
    serial: u64,
    /// How long the subject's last run took to make. `None` until it has had one.
    took: Option<Duration>,
    /// The run that will replace this one, and the gesture that it is a part of.
    next: Option<(Playing, Option<Gesture>)>,
    /// The last sound timeline from before the present edit.
    ghost: Option<Arc<Timeline>>,
    pin: Option<Pin>,
    /// The document's revision that the latest run was ordered for; `None` when the subject has changed.
    played: Option<u64>,
    is_outdated: bool,
    gesture: Option<Gesture>,
    /// The latest gesture that was a drag. Its runs keep their lanes in one order.
    drag: Option<Gesture>,
    playhead: f64,
    /// Where the playhead goes once the next run is there.
    arrival: Option<f64>,
    is_playing: bool,
    speed: f64,
    at_playhead: Playback,
    /// Who is there at the playhead.
    present: Vec<Member>,
    ahead: Option<Ahead>,
    is_filling: bool,
    answer: Option<Answer>,
    /// While there is one, it is what plays, whatever is opened or edited.
    inspector: Option<Inspector>,
    link: Option<Link>,
    invitation: Option<Invitation>,
}

impl Preview {
    pub fn new(document: &Document) -> Self {
        let run = Run::of_nothing(document.library());
        let at_playhead = run.trace.playback_at(Micros::ZERO);
        Self {
            subject: None,
            level: 1.0,
            network: None,
            view: None,
            tries: Tries::default(),
            builds: Builds::default(),
            hand: Hand::default(),
            pause: Pause::default(),
            run,
            serial: 0,
            took: None,
            next: None,
            ghost: None,
            pin: None,
            played: None,
            is_outdated: false,
            gesture: None,
            drag: None,
            playhead: 0.0,
            arrival: None,
            is_playing: false,
            speed: 1.0,
            at_playhead,
            present: Vec::new(),
            ahead: None,
            is_filling: false,
            answer: None,
            inspector: None,
            link: None,
            invitation: None,
        }
    }

    pub fn open_recording(&mut self, path: &std::path::Path) -> Result<(), String> {
        Inspector::of_file(path).map(|inspector| self.inspect(inspector))
    }

    pub fn attach(&mut self, ctx: &egui::Context, game: Game) {
        self.link = Some(Link::new(ctx, game));
        self.obey(PreviewCommand::ShowGame);
    }

    fn inspect(&mut self, inspector: Inspector) {
        // The preview's own run must not pass for the game's.
        let nothing = Run::of_nothing(&self.run.trace.library);
        std::mem::replace(&mut self.run, nothing).discard();
        (self.inspector, self.ghost, self.next) = (Some(inspector), None, None);
        self.serial += 1;
        self.seek(f64::MAX);
    }

    fn is_at_end(&self) -> bool {
        self.playhead >= self.run.timeline.duration
    }

    pub fn is_filling(&self) -> bool {
        self.is_filling
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Whether the run on show is about to be replaced.
    pub fn is_working(&self) -> bool {
        self.next.is_some()
    }

    /// Whether it can catch up at a frame's start too, with no time passing twice, to take in a run that is ready.
    pub fn only_waits(&self) -> bool {
        self.is_working() && !self.is_playing
    }

    /// Whether the next run will take only a moment.
    pub fn is_nearly_done(&self) -> bool {
        self.next.as_ref().is_some_and(|(playing, _)| playing.is_nearly_done())
    }

    /// How much of a long run has been played, while the one on show is out of date.
    fn progress(&self, ctx: &egui::Context) -> Option<f32> {
        self.next.as_ref().filter(|_| self.ahead.is_none())?.0.share(ctx)
    }

    /// What is drawn faintly behind the run.
    fn overlay(&self) -> Option<&Timeline> {
        self.pin.as_ref().map(|pin| &*pin.timeline).or(self.ghost.as_deref())
    }

    /// Whose abilities the bar shows and the graphs follow: the first actor, unless another was chosen.
    fn caster(&self) -> Option<(&str, ActorId)> {
        let chosen = self.at_playhead.actors().find(|(name, _)| self.hand.caster.as_deref() == Some(name));
        let stands = |(_, actor): &(&str, ActorId)| self.at_playhead.stage().position(*actor).is_some();
        chosen.or_else(|| self.at_playhead.actors().find(stands)).or_else(|| self.at_playhead.actors().next())
    }

    /// Whom the caster aims at: the first other actor that is there, unless one was chosen.
    fn target(&self) -> Option<&Member> {
        let chosen = self.standing().find(|member| self.hand.target.as_ref() == Some(&member.name));
        let caster = self.caster().map(|(_, actor)| actor);
        chosen.or_else(|| self.standing().find(|it| Some(it.actor) != caster && it.participant.is_some()))
    }

    /// The actors that have a place on the stage, which items do not.
    fn standing(&self) -> impl Iterator<Item = &Member> + Clone {
        self.present.iter().filter(|member| self.at_playhead.stage().position(member.actor).is_some())
    }

    /// What the graph in a file shows at the playhead.
    pub fn highlights(&self, path: &str) -> Highlights {
        let (now, caster) = (self.at_playhead.world().now(), self.caster().map(|(_, actor)| actor));
        debugger::highlights(&self.run.trace, path, now, self.pause.place(), caster)
    }

    /// The file of the node that playback has just paused at, once.
    pub fn take_graph_to_open(&mut self) -> Option<String> {
        self.pause.take_news(&self.run.trace)
    }

    fn subject<'a>(&self, document: &'a Document) -> Option<&'a Arc<AssetFile>> {
        document.project().file(self.subject.as_ref().filter(|_| self.inspector.is_none())?)
    }

    fn is_quick_look(&self, document: &Document) -> bool {
        self.scenario_file(document).is_none()
    }

    fn scenario_file<'a>(&self, document: &'a Document) -> Option<&'a AssetFile> {
        self.subject(document).map(Arc::as_ref).filter(|file| file.kind() == AssetKind::Scenario)
    }

    /// What was played by hand on the subject's quick look.
    fn tries(&self) -> &[Try] {
        if self.inspector.is_some() { &[] } else { self.tries.of(&self.subject) }
    }

    /// Whether a step added to the quick look is the latest thing done, and so the one to undo.
    pub fn was_just_tried(&self, document: &Document) -> bool {
        self.tries().last().is_some_and(|last| last.revision == Some(document.revision()))
    }

    /// Plays an effect that reads a curve which was just opened, unless what is playing reads it already.
    pub fn select_curve(&mut self, document: &Document, curve: &AssetFile) {
        let trace = &self.run.trace;
        // With no steps, it only holds what would read the curve.
        let is_read =
            trace.step(0).is_some() && reached(document.checked(), &trace.file).contains(&curve.path());
        if self.inspector.is_some() || is_read {
            return;
        }
        let reads_it = |usage: &&Usage| usage.kind == NameKind::Curve && same_name(&usage.name, curve.name());
        let effects = document.project().files().filter(|file| file.kind() == AssetKind::Effect);
        let first = effects.flat_map(|file| file.usages()).find(reads_it);
        first.into_iter().for_each(|usage| self.obey(PreviewCommand::Play(usage.file.clone())));
    }

    /// Plays an asset that was just opened, unless it is a part of what is already playing.
    pub fn select(&mut self, document: &Document, file: &AssetFile) {
        let trace = &self.run.trace;
        // Until a playground is played in, it shows nothing of what is opened.
        let is_scenario = self.scenario_file(document).is_some_and(|own| !self.is_untouched_invitation(own));
        let is_reached =
            || self.played.is_some() && reached(document.checked(), &trace.file).contains(&file.path());
        let stays = match file.kind() {
            AssetKind::Scenario | AssetKind::Actor => false,
            AssetKind::Effect => {
                let mut lanes = self.run.timeline.actors.iter().flat_map(|actor| actor.effects.values());
                is_scenario && lanes.any(|lane| lane.name == file.name())
            }
            AssetKind::Ability => {
                let is_tried = trace.events.iter().any(|event| {
                    matches!(event.kind, EventKind::Activated { ability, .. } | EventKind::Denied { ability, .. }
                        if trace.library.name(ability) == file.name())
                });
                // A scenario with no steps is there to be played by hand.
                is_scenario && (is_tried || (trace.step(0).is_none() && is_reached()))
            }
            AssetKind::Graph | AssetKind::Montage | AssetKind::Cue => {
                let user = quick_look::user_of(document.library(), file).map(AssetFile::path);
                user == self.subject.as_deref() || (is_scenario && is_reached())
            }
            _ => true,
        };
        if !stays && self.inspector.is_none() {
            self.obey(PreviewCommand::Play(file.path().to_owned()));
        }
    }

    /// Respells the names in what was played by hand. `moved` has the old and the new path of each file that moved.
    pub fn follow_renames(&mut self, before: &Checked, after: &Checked, moved: &[(&str, &str)]) {
        if !self.tries.is_empty() || !self.builds.is_empty() {
            let renames = Renames::between(before, after, moved);
            self.tries.follow_renames(&renames);
            self.builds.follow_renames(&renames);
        }
    }

    pub fn follow(&mut self, path: &str, successor: Option<&str>) {
        self.builds.follow(path, successor);
        if let Some(successor) = successor {
            self.tries.follow_move(path, successor);
        }
        if let Some(pin) = self.pin.as_mut().filter(|pin| pin.subject.as_deref() == Some(path)) {
            pin.subject = Some(successor.unwrap_or(path).to_owned());
        }
        if self.subject.as_deref() == Some(path) {
            (self.subject, self.played) = (successor.map(str::to_owned), None);
        }
    }

    pub fn obey(&mut self, command: PreviewCommand) {
        if matches!(command, PreviewCommand::Play(_)) {
            self.invitation = None;
        }
        let now = Micros::from_seconds(self.playhead);
        let moments = || self.seen_log(false).iter().map(|line| line.at);
        match command {
            PreviewCommand::Play(path)
                if self.subject.as_ref() != Some(&path) || self.inspector.is_some() =>
            {
                (self.subject, self.played, self.inspector) = (Some(path), None, None)
            }
            PreviewCommand::Explain(question) => {
                // The number that was asked about must still be there to explain.
                if self.is_playing {
                    self.seek(self.playhead);
                }
                self.answer = Some(Answer::new(question));
            }
            PreviewCommand::Inspect(choice) => {
                self.inspector.as_mut().into_iter().for_each(|own| own.choose(choice.clone()))
            }
            PreviewCommand::CloseRecording => {
                self.link.take_if(|_| self.inspector.as_ref().is_some_and(Inspector::is_of_game));
                (self.inspector, self.played) = (None, None);
            }
            PreviewCommand::ShowGame => {
                if let Some(link) = &self.link {
                    self.inspect(Inspector::of_game(&link.live));
                }
            }
            PreviewCommand::HideGame => (self.inspector, self.played) = (None, None),
            PreviewCommand::Play(_) => {}
            PreviewCommand::PlayAt(path, time) => {
                self.obey(PreviewCommand::Play(path));
                self.arrival = Some(time);
            }
            PreviewCommand::Seek(time) => self.seek(time),
            PreviewCommand::PlayOrPause => {
                let plays = !self.is_playing;
                if !self.pause.resume() && plays && self.playhead >= self.run.timeline.duration {
                    self.seek(0.0);
                }
                self.is_playing = plays;
            }
            PreviewCommand::StepBack => {
                self.seek(moments().rfind(|at| *at < now).unwrap_or_default().seconds())
            }
            PreviewCommand::StepOn => {
                self.seek(moments().find(|at| *at > now).unwrap_or(self.run.trace.duration).seconds())
            }
            PreviewCommand::Speed(speed) => self.speed = speed,
            PreviewCommand::Level(level) => (self.level, self.is_outdated) = (level, true),
            PreviewCommand::Build(path, build) => {
                self.builds.set(path.clone(), build);
                self.is_outdated = true;
                if self.inspector.is_none() {
                    self.obey(PreviewCommand::Play(path));
                }
            }
            PreviewCommand::Network(network) => (self.network, self.is_outdated) = (network, true),
            PreviewCommand::View(client) => self.view = client,
            PreviewCommand::NextNode => {
                match self.pause.run_to(&self.run.trace, now, self.run.trace.end(), |_, _| true) {
                    Some(at) => (self.playhead, self.is_playing) = (at.seconds(), false),
                    None => self.seek(self.run.timeline.duration),
                }
            }
            PreviewCommand::Caster(name) => {
                (self.hand.caster, self.hand.target) = (Some(name), None);
                // In a quick look the player goes with the caster.
                self.is_outdated |= self.network.is_some();
            }
            PreviewCommand::Target(name) => self.hand.target = Some(name),
            PreviewCommand::Hold(buttons) => self.hand.held = buttons,
            PreviewCommand::Steer(steering) => self.hand.steering = steering,
            PreviewCommand::Played(steps) => self.hand.fresh.extend(steps),
            PreviewCommand::Attend(is_attended) => self.hand.is_attended = is_attended,
            PreviewCommand::Fill(is_filling) => self.is_filling = is_filling,
            PreviewCommand::PlayOn => {
                self.pause.resume();
                (self.is_playing, self.hand.is_playing) = (true, true);
            }
            PreviewCommand::Beat(time) => {
                self.pause.resume();
                self.hand.beat = Some(time);
            }
            PreviewCommand::Try(amendment) => {
                self.is_outdated = true;
                self.tries.of_mut(&self.subject).push(Try { revision: self.played, amendment: *amendment });
            }
            PreviewCommand::UndoTry => {
                let tries = self.tries.of_mut(&self.subject);
                // A release goes with its press, a walk with all its turns, and an End turn with everyone's advance.
                tries.pop_if(|last| last.amendment.is_release());
                let last = tries.pop().map(|last| last.amendment);
                let undone_at = last.as_ref().and_then(Amendment::as_played).map(|step| step.at);
                if last.as_ref().is_some_and(Amendment::is_steering) {
                    while tries.pop_if(|last| last.amendment.is_steering()).is_some() {}
                } else if let Some(at) = last.and_then(|last| last.advances_at()) {
                    while tries.pop_if(|last| last.amendment.advances_at() == Some(at)).is_some() {}
                }
                // Left ahead, the playhead would be among the turns that the look takes by itself.
                if let Some(at) = undone_at.filter(|_| !self.run.timeline.turns.is_empty()) {
                    self.seek(at.min(self.playhead));
                }
                self.is_outdated = true;
            }
            PreviewCommand::Pin => self.pin = Some(Pin::new(&self.run, self.subject.clone())),
            PreviewCommand::Unpin => self.pin = None,
            PreviewCommand::ForgetTries => {
                self.tries.of_mut(&self.subject).clear();
                self.is_outdated = true;
            }
        }
    }

    fn seek(&mut self, time: f64) {
        (self.playhead, self.is_playing) =
            (time.max(self.run.timeline.start).min(self.run.timeline.duration), false);
        (self.pause, self.hand.is_playing) = (Pause::default(), false);
        self.hand.has_sought = true;
    }
}

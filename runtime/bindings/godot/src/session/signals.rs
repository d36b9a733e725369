//! From the world's events to the nodes' signals.

use gasworks_runtime::{
    ActorId, Context, ContextFieldId, CueId, CueParameters, CuePhase, Event, EventKind, Id, Library,
    MontageEnd, ProjectileHandle, TaskHandle,
};
use godot::classes::Engine;
use godot::prelude::*;

use super::nodes::find;
use super::scenes::discard;
use super::{MAX_ROUNDS, Session};
use crate::actor::GasworksActor;
use crate::problem::{report, warn};

pub enum Note {
    /// With the library that its ids belong to, since a swap may come before its signal.
    Event(Library, Event),
    /// A client has lost its server, and with it this actor for now.
    Lost(ActorId),
    /// An actor has got its node by a load.
    Restored(ActorId),
    /// A loaded world has no actor for this node.
    Absent(InstanceId),
    Task(TaskHandle, Callable, VarDictionary),
    TaskStopped(TaskHandle),
    Launched(ProjectileHandle),
    Landed(ProjectileHandle),
    World(&'static str, Vec<Variant>),
}

/// Emits a signal of an actor. Its arguments are built only if something is connected.
macro_rules! tell {
    ($session:ident, $actor:expr, $signal:literal $(, $value:expr)*) => {
        $session.tell($actor, $signal, || vec![$($value.to_variant()),*])
    };
}

fn emit(node: Option<Gd<Object>>, signal: &str, arguments: impl FnOnce() -> Vec<Variant>) {
    if let Some(node) = node.filter(|node| node.has_connections(signal)) {
        // A handler may free the node, which a call through its own pointer would then outlive.
        Signal::from_object_signal(&node, signal).emit(&arguments());
    }
}

fn phase_name(phase: CuePhase) -> &'static str {
    match phase {
        CuePhase::OnActive => "on_active",
        CuePhase::WhileActive => "while_active",
        CuePhase::Removed => "removed",
        CuePhase::Updated => "updated",
        _ => "executed",
    }
}

fn end_name(end: MontageEnd) -> &'static str {
    match end {
        MontageEnd::Completed => "completed",
        MontageEnd::Interrupted => "interrupted",
        _ => "cancelled",
    }
}

fn name_or_none<I: Id>(library: &Library, id: Option<I>) -> &str {
    id.map_or("", |id| library.name(id))
}

fn fields(library: &Library, context: &Context) -> VarDictionary {
    let mut fields = VarDictionary::new();
    for field in library.ids::<ContextFieldId>() {
        fields.set(&library.name(field).to_variant(), &context.field(field).to_variant());
    }
    fields
}

impl Session {
    fn tell(&self, actor: ActorId, signal: &str, arguments: impl FnOnce() -> Vec<Variant>) {
        emit(self.node_of(actor).map(Gd::upcast), signal, arguments);
    }

    pub(super) fn tell_world(&self, signal: &str, arguments: impl FnOnce() -> Vec<Variant>) {
        emit(self.node().map(Gd::upcast), signal, arguments);
    }

    pub(super) fn note(&self, note: Note) {
        self.notes.borrow_mut().push_back(note);
    }

    /// Emits the signals now, if it can. They wait for the end of the frame while a scene is getting ready, so that its
    /// scripts can connect first, and if nodes have to be added in what may be a physics callback, where Godot forbids that.
    pub(super) fn flush_soon(&self) {
        if self.notes.borrow().is_empty() || !self.loan.is_free() || self.is_signalling.get() {
            return;
        }
        let is_ready =
            |world: Gd<Node>| world.is_node_ready() && world.get_parent().is_none_or(|it| it.is_node_ready());
        if self.node().is_some_and(|world| is_ready(world.upcast())) {
            self.flush(!Engine::singleton().is_in_physics_frame());
        }
        if !self.notes.borrow().is_empty() && !self.is_flush_due.replace(true) {
            let session = self.this.clone();
            let later = Callable::from_fn("flush", move |_| {
                if let Some(session) = session.upgrade() {
                    session.is_flush_due.set(false);
                    session.flush(true);
                }
            });
            later.call_deferred(&[]);
        }
    }

    pub(super) fn flush(&self, may_add_nodes: bool) {
        if !self.loan.is_free() || self.is_signalling.replace(true) {
            return;
        }
        self.is_safe_moment.set(may_add_nodes);
        if !(0..MAX_ROUNDS).any(|_| self.flush_round(may_add_nodes)) {
            report(
                "handlers keep making changes that call them again; the rest of their signals are dropped",
            );
            let is_structural = |event: &Event| {
                use EventKind::{Despawned, Launched, ProjectileEnded, Spawned};
                matches!(event.kind, Spawned | Despawned | Launched { .. } | ProjectileEnded { .. })
            };
            self.notes
                .borrow_mut()
                .retain(|note| !matches!(note, Note::Event(_, event) if !is_structural(event)));
        }
        self.is_safe_moment.set(false);
        self.is_signalling.set(false);
    }

    /// Takes the notes that are there as it starts, and says whether that is all for now.
    fn flush_round(&self, may_add_nodes: bool) -> bool {
        let count = self.notes.borrow().len();
        for _ in 0..count {
            let is_launch = |note: &Note| {
                matches!(
                    note,
                    Note::Launched(_) | Note::Event(_, Event { kind: EventKind::Launched { .. }, .. })
                )
            };
            if may_add_nodes {
                self.place_new_nodes();
            }
            let has_to_wait = self.notes.borrow().front().is_some_and(is_launch)
                && (!may_add_nodes || self.is_parent_busy());
            if has_to_wait || !self.unplaced.borrow().is_empty() {
                return true;
            }
            let note = self.notes.borrow_mut().pop_front();
            note.into_iter().for_each(|note| self.deliver(note));
        }
        count == 0
    }

    fn deliver(&self, note: Note) {
        match note {
            Note::Event(library, event) => {
                if let Some(event) = self.unless_a_strangers(&library, event) {
                    self.deliver_event(&library, &event);
                }
            }
            Note::Lost(actor) => {
                self.forget_stranger(actor);
                if self.ties.borrow().get(&actor).is_some_and(|tie| tie.root.is_some()) {
                    self.tell_despawned(actor);
                }
                self.untie(actor, true);
            }
            Note::Absent(node) => self.tell_gone(node),
            Note::Restored(actor) => self.tell_spawned(actor),
            Note::Task(task, handler, inputs) => {
                if let Some(node) = self.node_of(task.actor()).filter(|_| handler.is_valid()) {
                    handler.call(&variants![node, task.to_bits()[1] as i64, inputs]);
                }
            }
            Note::TaskStopped(task) => tell!(self, task.actor(), "task_stopped", task.to_bits()[1] as i64),
            Note::Launched(projectile) => self.show_flight(projectile),
            Note::Landed(projectile) => self.end_flight(projectile),
            Note::World(signal, arguments) => self.tell_world(signal, || arguments),
        }
    }

    fn tell_spawned(&self, actor: ActorId) {
        if let Some(node) = self.node_of(actor) {
            self.tell_world("actor_spawned", || vec![node.to_variant()]);
            tell!(self, actor, "spawned");
        }
    }

    fn tell_despawned(&self, actor: ActorId) {
        // First, so that a handler may spawn it again.
        let Some(tie) = self.release(actor, self.is_client()) else { return };
        self.tell_gone(tie.node);
        if find::<GasworksActor>(tie.node).is_none_or(|node| node.bind().id_in(self).is_err()) {
            discard(tie.root);
        }
    }

    fn tell_gone(&self, node: InstanceId) {
        let find = || Gd::<Object>::try_from_instance_id(node).ok();
        emit(find(), "despawned", Vec::new);
        if let Some(node) = find() {
            self.tell_world("actor_despawned", || vec![node.to_variant()]);
        }
    }

    fn deliver_event(&self, library: &Library, event: &Event) {
        let actor = event.actor;
        match &event.kind {
            EventKind::Spawned => self.tell_spawned(actor),
            EventKind::Despawned => {
                self.tell_despawned(actor);
            }
            EventKind::AttributeChanged { attribute, old_current, current, .. } if old_current != current => {
                tell!(self, actor, "attribute_changed", library.name(*attribute), current, old_current);
            }
            EventKind::Executed { attribute, effect, source, amount, asked, excess, context, .. } => {
                let details = || {
                    let workings = event.account.iter().flat_map(|account| &account.workings);
                    record! {
                        "effect" => library.name(*effect),
                        "asked" => asked,
                        "excess" => excess,
                        "context" => fields(library, context),
                        "time" => event.at.seconds(),
                        "workings" => workings.map(|it| GString::from(&it.to_string())).collect::<PackedStringArray>(),
                    }
                };
                tell!(
                    self,
                    actor,
                    "executed",
                    library.name(*attribute),
                    amount,
                    self.node_of(*source),
                    details()
                );
            }
            EventKind::TagChanged { tag, count, .. } => {
                tell!(self, actor, "tag_changed", library.name(*tag), count)
            }
            EventKind::Sent { tag, source, magnitude, .. } => {
                tell!(self, actor, "event_received", library.name(*tag), self.node_of(*source), magnitude);
            }
            EventKind::Teleported { .. } => tell!(self, actor, "teleported"),
            EventKind::MotionBlocked { effect, .. } => {
                tell!(self, actor, "motion_blocked", library.name(*effect))
            }
            EventKind::LinkChanged { name, .. } => tell!(self, actor, "link_changed", library.name(*name)),
            EventKind::RateChanged { clock, rate, .. } => {
                tell!(self, actor, "rate_changed", library.name(*clock), rate)
            }
            EventKind::Advanced { clock, to, .. } => {
                tell!(self, actor, "clock_advanced", library.name(*clock), to)
            }
            EventKind::AvatarSwapped { avatar, .. } => tell!(self, actor, "avatar_swapped", *avatar as i64),
            EventKind::Launched { projectile, .. } => {
                self.share_launch(*projectile);
                self.show_flight(*projectile);
            }
            EventKind::ProjectileEnded { projectile, .. } => {
                self.share_landing(*projectile);
                self.end_flight(*projectile);
            }
            EventKind::Warning(warning) => warn(&warning.describe(library)),
            kind => {
                self.tell_of_effects(library, actor, kind);
                self.tell_of_abilities(library, actor, kind);
                self.tell_of_shows(library, actor, kind);
            }
        }
    }

    fn tell_of_effects(&self, library: &Library, actor: ActorId, kind: &EventKind) {
        match kind {
            EventKind::Applied { effect, source, stacks, .. } => {
                tell!(self, actor, "effect_applied", library.name(*effect), self.node_of(*source), stacks);
            }
            EventKind::Refused { effect, source, reason, .. } => {
                tell!(
                    self,
                    actor,
                    "effect_refused",
                    library.name(*effect),
                    self.node_of(*source),
                    reason.to_string()
                );
            }
            EventKind::Ticked { effect, .. } => tell!(self, actor, "effect_ticked", library.name(*effect)),
            EventKind::Altered { effect, .. }
            | EventKind::VarSet { effect, .. }
            | EventKind::Inhibited { effect, .. }
            | EventKind::Resumed { effect, .. } => {
                tell!(self, actor, "effect_changed", library.name(*effect))
            }
            EventKind::Removed { effect, expired, .. } => {
                tell!(self, actor, "effect_removed", library.name(*effect), expired);
            }
            _ => {}
        }
    }

    fn tell_of_abilities(&self, library: &Library, actor: ActorId, kind: &EventKind) {
        match kind {
            EventKind::Granted { .. } | EventKind::LevelChanged { .. } | EventKind::Revoked { .. } => {
                tell!(self, actor, "abilities_changed");
            }
            EventKind::Activated { ability, .. } => {
                tell!(self, actor, "ability_activated", library.name(*ability))
            }
            EventKind::Denied { ability, reason, .. } => {
                tell!(self, actor, "ability_denied", library.name(*ability), reason.describe(library));
            }
            EventKind::Committed { ability, .. } => {
                tell!(self, actor, "ability_committed", library.name(*ability))
            }
            EventKind::Ended { ability, cancelled, .. } => {
                tell!(self, actor, "ability_ended", library.name(*ability), cancelled);
            }
            EventKind::CooldownChanged { ability, charges, .. } => {
                tell!(self, actor, "cooldown_changed", library.name(*ability), charges);
            }
            EventKind::Predicted { ability, .. } => {
                tell!(self, actor, "input_predicted", library.name(*ability))
            }
            EventKind::Confirmed { ability, .. } => {
                tell!(self, actor, "input_confirmed", name_or_none(library, *ability));
            }
            EventKind::Rejected { ability, reason, .. } => {
                tell!(
                    self,
                    actor,
                    "input_rejected",
                    name_or_none(library, *ability),
                    reason.describe(library)
                );
            }
            EventKind::Corrected { .. } => tell!(self, actor, "corrected"),
            _ => {}
        }
    }

    /// Cues and montages.
    fn tell_of_shows(&self, library: &Library, actor: ActorId, kind: &EventKind) {
        match kind {
            EventKind::Cue { tag, phase, magnitude, .. } => {
                tell!(self, actor, "cue_sent", library.name(*tag), phase_name(*phase), magnitude);
            }
            EventKind::CuePlayed { cue, phase, parameters, .. } => {
                let details = || self.cue_details(library, *cue, Some(parameters));
                tell!(self, actor, "cue_played", library.name(*cue), phase_name(*phase), details());
            }
            EventKind::CueDestroyed { cue, .. } => tell!(self, actor, "cue_destroyed", library.name(*cue)),
            EventKind::CueTakenBack { tag, .. } => tell!(self, actor, "cue_taken_back", library.name(*tag)),
            EventKind::MontageStarted { montage, rate, .. } => {
                tell!(self, actor, "montage_started", library.name(*montage), rate);
            }
            EventKind::MontageSection { montage, section, start, .. } => {
                tell!(self, actor, "montage_section_started", library.name(*montage), &**section, start);
            }
            EventKind::MontageRate { montage, rate, .. } => {
                tell!(self, actor, "montage_rate_changed", library.name(*montage), rate);
            }
            EventKind::MontageBlendingOut { montage, .. } => {
                tell!(self, actor, "montage_blending_out", library.name(*montage));
            }
            EventKind::MontageEnded { montage, end, .. } => {
                tell!(self, actor, "montage_ended", library.name(*montage), end_name(*end));
            }
            _ => {}
        }
    }

    /// What a cue asset says of itself, and how it is played this time.
    pub fn cue_details(
        &self,
        library: &Library,
        cue: CueId,
        played: Option<&CueParameters>,
    ) -> VarDictionary {
        let Ok(info) = library.cue(cue) else { return VarDictionary::new() };
        let [red, green, blue] = info.colour();
        let mut details = record! {
            "cue" => library.name(cue),
            "resource" => info.resource(),
            "look" => format!("{:?}", info.look()).to_lowercase(),
            "color" => Color::from_rgba8(red, green, blue, u8::MAX),
            "is_looping" => info.is_looping(),
        };
        if let Some(played) = played {
            let more = record! {
                "tag" => library.name(played.sent),
                "magnitude" => played.magnitude,
                "normalized" => played.normalised,
                "level" => played.level,
                "stacks" => played.stacks,
                "source" => self.node_of(played.source),
                "point" => played.context.hit().map(|hit| self.space().vector(hit.point)).unwrap_or_default(),
                "context" => fields(library, &played.context),
            };
            details.extend_dictionary(&more, true);
        }
        details
    }
}

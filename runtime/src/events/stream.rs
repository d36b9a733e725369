//! The one stream of events, and who hears it.

use std::io::Write;

use super::account::Accounts;
use super::drain::{Drain, SpareBuffer};
use super::event::Interest;
use super::subjects::Subjects;
use crate::{Account, ActorId, AttributeId, Event, EventId, EventKind, Library, Micros, Warning};

/// So many faults wait for a game that does not listen to them.
const MAX_UNHEARD_FAULTS: u32 = 256;
/// So many of them are printed.
const MAX_PRINTED_FAULTS: u32 = 10;

#[derive(Clone, Default)]
pub(crate) struct Stream {
    count: u64,
    /// The topics that anyone may want, so that one test rules most events out.
    heard: Interest,
    /// The topics that the game wants of every actor, and that nothing else needs a look at.
    plain: Interest,
    /// What the game wants of every actor.
    everywhere: Interest,
    subjects: Subjects,
    /// The topics of `everywhere` and `subjects` together, unless the game is not to hear anything just now.
    wanted: Interest,
    is_muted: bool,
    kept: Vec<Event>,
    spare: SpareBuffer,
    /// How many of those are faults that the game does not listen to.
    unheard_faults: u32,
    printed_faults: u32,
    taps: [TapState; 2],
    /// While accounts are kept.
    accounts: Option<Accounts>,
    /// How many events were counted before this world was loaded.
    loaded: u64,
}

/// A listener of the runtime's own, which the game's choice does not touch.
#[cfg(feature = "net")]
#[derive(Clone, Copy)]
pub(crate) enum Tap {
    Network,
    #[cfg(feature = "scenario")]
    Meters,
}

#[derive(Clone, Default)]
struct TapState {
    interest: Interest,
    events: Vec<Event>,
}

/// Where and why an event happens.
#[derive(Clone, Copy)]
pub(crate) struct EventHeader {
    pub topic: Interest,
    pub at: Micros,
    pub actor: ActorId,
    /// For `AttributeChanged` and `Executed`, which a game can listen to by attribute.
    pub attribute: Option<AttributeId>,
    pub cause: Option<EventId>,
}

impl Stream {
    pub fn listen(&mut self, interest: Interest) {
        self.everywhere = interest;
        self.update_topics();
    }

    pub fn edit_subjects(&mut self, edit: impl FnOnce(&mut Subjects)) {
        edit(&mut self.subjects);
        self.update_topics();
    }

    pub fn keep_accounts(&mut self, is_on: bool) {
        self.accounts = is_on.then(Accounts::default);
        self.update_topics();
    }

    fn update_topics(&mut self) {
        let tapped = self.tapped_topics();
        self.wanted = if self.is_muted { Interest::NONE } else { self.everywhere | self.subjects.topics() };
        self.heard = self.wanted | tapped;
        let is_plain = !self.is_muted && self.accounts.is_none();
        self.plain = if is_plain { Interest(self.everywhere.0 & !tapped.0) } else { Interest::NONE };
    }

    fn tapped_topics(&self) -> Interest {
        self.taps[0].interest | self.taps[1].interest
    }

    #[inline]
    pub fn keeps_accounts(&self) -> bool {
        self.accounts.is_some()
    }

    #[inline]
    pub fn accounts(&mut self) -> Option<&mut Accounts> {
        self.accounts.as_mut()
    }

    /// Whether the game may want an event of this topic.
    #[inline]
    pub fn keeps(&self, topic: Interest) -> bool {
        self.wanted.has(topic)
    }

    /// How many there have been in the world's whole life.
    pub fn count(&self) -> u64 {
        self.count
    }

    #[inline(always)]
    fn latest(&self) -> EventId {
        EventId::new(self.count)
    }

    /// How many this machine has sent.
    #[inline]
    pub fn sent(&self) -> u64 {
        self.count - self.loaded
    }

    /// For a world that goes on from a save.
    pub fn set_count(&mut self, count: u64) {
        self.loaded = count.saturating_sub(self.sent());
        self.count = count;
    }

    #[inline]
    pub fn next_id(&self) -> EventId {
        EventId::new(self.count + 1)
    }

    /// Whether anyone may want an event of this topic.
    #[inline(always)]
    pub fn is_heard(&self, topic: Interest) -> bool {
        self.heard.has(topic)
    }

    /// Numbers an event if nobody listens to its topic, and says whether it did.
    #[inline(always)]
    pub fn skip(&mut self, topic: Interest) -> bool {
        if self.heard.has(topic) {
            return false;
        }
        self.count += 1;
        true
    }

    /// Numbers an event. `kind` is called only if someone listens to it.
    #[inline(always)]
    pub fn emit(&mut self, header: EventHeader, kind: impl FnOnce() -> EventKind) -> EventId {
        let topic = header.topic;
        debug_assert_eq!(header.attribute.is_some(), topic.has(Interest::ATTRIBUTES | Interest::EXECUTIONS));
        self.count += 1;
        let id = self.latest();
        if self.heard.has(topic) {
            self.build(header, kind);
        }
        id
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn build(&mut self, header: EventHeader, kind: impl FnOnce() -> EventKind) {
        let EventHeader { topic, at, actor, attribute, cause } = header;
        let is_plain = self.plain.has(topic);
        if !is_plain && !self.is_wanted(topic, actor, attribute) {
            return;
        }
        self.kept.reserve(1);
        // Where the compiler sees that there is room, it builds the event in place, and not on the stack to be copied.
        if self.kept.len() < self.kept.capacity() {
            self.kept.push(Event { id: self.latest(), cause, at, actor, kind: kind(), account: None });
        }
        if !is_plain {
            self.pass_on_latest(topic, attribute);
        }
    }

    #[inline(never)]
    fn is_wanted(&self, topic: Interest, actor: ActorId, attribute: Option<AttributeId>) -> bool {
        self.game_wants(topic, actor, attribute) || self.tapped_topics().has(topic)
    }

    fn game_wants(&self, topic: Interest, actor: ActorId, attribute: Option<AttributeId>) -> bool {
        self.keeps(topic) && (self.everywhere.has(topic) || self.subjects.wants(topic, actor, attribute))
    }

    /// Gives the taps the last of `kept`, which stays there, with its account, only if the game wants it.
    #[inline(never)]
    fn pass_on_latest(&mut self, topic: Interest, attribute: Option<AttributeId>) {
        self.copy_latest_to_taps(topic);
        if self.kept.last().is_some_and(|event| !self.game_wants(topic, event.actor, attribute)) {
            self.kept.pop();
        } else if let (Some(accounts), Some(event)) = (&mut self.accounts, self.kept.last_mut()) {
            accounts.attach(event);
        }
    }

    fn copy_latest_to_taps(&mut self, topic: Interest) {
        for tap in &mut self.taps {
            if tap.interest.has(topic) {
                tap.events.extend(self.kept.last().cloned());
            }
        }
    }

    /// A fault is kept even if nobody asked for it, up to a number that a game which never takes events can bear, and
    /// the first few are then printed.
    #[cold]
    pub fn emit_fault(
        &mut self,
        at: Micros,
        actor: ActorId,
        cause: Option<EventId>,
        warning: Warning,
        library: &Library,
    ) {
        if !self.is_wanted(Interest::WARNINGS, actor, None) && self.printed_faults < MAX_PRINTED_FAULTS {
            self.printed_faults += 1;
            let words = warning.describe(library).replace(char::is_control, " ");
            let _a_closed_stream_must_not_stop_the_game =
                writeln!(std::io::stderr(), "gasworks: at {at}, {words}");
        }
        self.count += 1;
        self.kept.push(Event {
            id: self.latest(),
            cause,
            at,
            actor,
            kind: EventKind::Warning(warning),
            account: None,
        });
        self.copy_latest_to_taps(Interest::WARNINGS);
        if self.game_wants(Interest::WARNINGS, actor, None) {
            return;
        }
        if self.unheard_faults < MAX_UNHEARD_FAULTS {
            self.unheard_faults += 1;
        } else {
            self.kept.pop();
        }
    }

    /// The account of the event that was just sent, if it is kept and is to have one.
    pub fn latest_account(&mut self) -> Option<&mut Account> {
        let event = self.kept.last_mut()?;
        if self.accounts.is_none() || event.id.get() != self.count {
            return None;
        }
        Some(event.account.get_or_insert_default())
    }

    /// Readies this one to stand in for `real` during a dry run. It hears the same topics, and prints no fault.
    pub fn stand_in_for(&mut self, real: &Self) {
        self.kept.clear();
        self.count = real.count;
        self.loaded = real.loaded;
        self.everywhere = real.everywhere;
        self.subjects = Subjects::default();
        self.accounts = real.keeps_accounts().then(Accounts::default);
        self.unheard_faults = 0;
        self.printed_faults = MAX_PRINTED_FAULTS;
        self.update_topics();
    }

    pub fn drain(&mut self) -> Drain {
        self.unheard_faults = 0;
        self.spare.drain(&mut self.kept)
    }

    pub fn drain_into(&mut self, list: &mut Vec<Event>) {
        self.unheard_faults = 0;
        if list.is_empty() && !self.kept.is_empty() {
            std::mem::swap(list, &mut self.kept);
        } else {
            list.append(&mut self.kept);
        }
    }
}

#[cfg(feature = "net")]
impl Stream {
    pub fn tap(&mut self, tap: Tap, interest: Interest) {
        self.taps[tap as usize].interest = interest;
        self.update_topics();
    }

    pub fn tapped(&self, tap: Tap) -> &[Event] {
        &self.taps[tap as usize].events
    }

    pub fn tapped_mut(&mut self, tap: Tap) -> &mut Vec<Event> {
        &mut self.taps[tap as usize].events
    }

    /// While it is muted, the game hears nothing.
    pub fn set_muted(&mut self, is_muted: bool) {
        self.is_muted = is_muted;
        self.update_topics();
    }
}

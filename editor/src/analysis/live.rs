//! The live link to a running game: its recording comes in, and edits go out, on a thread of their own.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gasworks_link::{Attachment, Listing, Trouble, listings};
use gasworks_runtime::{Library, Recording};

const LOOK_EVERY: Duration = Duration::from_millis(30);
const REDIAL_EVERY: Duration = Duration::from_millis(700);
/// In bytes as they came. Each reload brings a whole library, so these bound the memory of a long day's tuning.
const LARGEST_PART: usize = 8 << 20;
const MOST_KEPT: usize = 24 << 20;

/// A game to attach to.
#[derive(Clone, Debug)]
pub enum Game {
    /// Listed in this folder under this name, and first at this address. Each run has another address and token.
    Listed { folder: PathBuf, name: String, address: String },
    /// As the designer typed it.
    At { address: String, token: String },
}

impl Game {
    pub fn name(&self) -> &str {
        match self {
            Self::Listed { name, .. } => name,
            Self::At { address, .. } => address,
        }
    }

    /// Those that run under its name, the newest first.
    fn namesakes(&self) -> Vec<Listing> {
        let Self::Listed { folder, name, .. } = self else { return Vec::new() };
        listings(folder).into_iter().filter(|listing| listing.name == *name).collect()
    }

    /// Those that run beside it, and so are not it started again.
    fn others(&self) -> Vec<Listing> {
        let Self::Listed { address, .. } = self else { return Vec::new() };
        self.namesakes().into_iter().filter(|listing| listing.address.to_string() != *address).collect()
    }

    fn dial(&mut self, others: &[Listing]) -> Option<Attachment> {
        let namesakes = self.namesakes();
        match self {
            Self::At { address, token } => Attachment::new(address, token).ok(),
            Self::Listed { address, .. } => {
                let runs = namesakes.into_iter().filter(|listing| !others.contains(listing));
                let run = runs.min_by_key(|listing| listing.address.to_string() != *address)?;
                *address = run.address.to_string();
                Attachment::new(address, &run.token).ok()
            }
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    #[default]
    Dialling,
    /// The game has the editor's content, or is about to.
    Live,
    /// The game has ended or cannot be reached, and is tried again.
    Waiting,
    /// Edits are held back, since the project has so many errors.
    HasErrors(usize),
    /// Edits are held back, since the game plays the project of this name.
    OtherProject(String),
    /// Why the game did not take the last edit.
    Refused(String),
    /// Why the link has ended for good.
    Ended(String),
}

/// What has come from the game so far.
#[derive(Clone, Default)]
pub struct Received {
    pub recording: Recording,
    /// How many parts came before the recording's first.
    pub forgotten: usize,
    /// Grows whenever more comes.
    pub serial: u64,
}

#[derive(Default)]
struct Shared {
    status: Status,
    received: Received,
    /// The editor's content, and when it may go.
    offer: Option<(Library, Instant)>,
    sends_anyway: bool,
    wants_part: bool,
}

/// The link ends with the last copy of this.
#[derive(Clone)]
pub struct Live {
    pub name: String,
    shared: Arc<Mutex<Shared>>,
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Live {
    /// `wake` is called from another thread when the status changes.
    pub fn attach(game: Game, wake: impl Fn() + Send + 'static) -> Self {
        let live = Self { name: game.name().to_owned(), shared: Arc::default() };
        let (owner, mut relay) = (Arc::downgrade(&live.shared), Relay::new(game));
        std::thread::spawn(move || {
            while let Some(shared) = owner.upgrade() {
                relay.turn(&shared);
                if std::mem::replace(&mut lock(&shared).status, relay.status.clone()) != relay.status {
                    wake();
                }
                drop(shared);
                match relay.status {
                    Status::Ended(_) => break,
                    Status::Waiting => std::thread::sleep(REDIAL_EVERY),
                    _ => std::thread::sleep(LOOK_EVERY),
                }
            }
        });
        live
    }

    /// Sends the content after a delay, unless a newer one is offered first.
    pub fn offer(&self, library: &Library, delay: Duration) {
        lock(&self.shared).offer = Some((library.clone(), Instant::now() + delay));
    }

    /// Sends edits even to a game that plays another project.
    pub fn send_anyway(&self) {
        lock(&self.shared).sends_anyway = true;
    }

    pub fn ask_for_part(&self) {
        lock(&self.shared).wants_part = true;
    }

    pub fn status(&self) -> Status {
        lock(&self.shared).status.clone()
    }

    pub fn received(&self) -> Received {
        lock(&self.shared).received.clone()
    }
}

/// The thread's own state.
struct Relay {
    game: Game,
    others: Vec<Listing>,
    status: Status,
    received: Received,
    /// The bytes of each part that is kept.
    sizes: VecDeque<usize>,
    connection: Option<Connection>,
    /// The editor's latest content that is due.
    content: Option<Library>,
}

struct Connection {
    attachment: Attachment,
    /// What the game plays, and the bundle that it has or is about to have. `None` until it has sent its own.
    theirs: Option<(Library, Vec<u8>)>,
    /// Once it is, renaming the project does not make it another.
    is_ours: bool,
    has_weighed_content: bool,
    has_asked_for_part: bool,
}

impl Connection {
    /// A game can go back to its own content, as when it loads a level, and then needs the edits again.
    fn note_content(&mut self, played: &Library) {
        if let Some((known, _)) = &self.theirs {
            if std::ptr::eq(known.checked(), played.checked()) {
                return;
            }
            self.is_ours &= project_name(known) == project_name(played);
        }
        self.theirs = Some((played.clone(), played.to_bundle()));
        self.has_weighed_content = false;
    }
}

impl Relay {
    fn new(game: Game) -> Self {
        let (received, sizes) = Default::default();
        Self {
            game,
            others: Vec::new(),
            status: Status::Dialling,
            received,
            sizes,
            connection: None,
            content: None,
        }
    }

    fn turn(&mut self, shared: &Mutex<Shared>) {
        let fresh = |attachment| Connection {
            attachment,
            theirs: None,
            is_ours: false,
            has_weighed_content: false,
            has_asked_for_part: false,
        };
        let Some(mut connection) = self.connection.take().or_else(|| self.game.dial(&self.others).map(fresh))
        else {
            self.status = Status::Waiting;
            return;
        };
        let news = connection.attachment.take_news();
        if !news.recorded.is_empty() {
            if let Err(why) = self.take_in(&mut connection, &news.recorded) {
                self.status = Status::Ended(format!("what the game sends cannot be read: {why}"));
                return;
            }
            lock(shared).received = self.received.clone();
        }
        if let Some(why) = news.refusal {
            self.status = Status::Refused(why);
        }
        match news.end {
            Some(Trouble::Closed(_)) => {
                if connection.theirs.is_some() {
                    self.others = self.game.others();
                }
                self.status = Status::Waiting;
            }
            Some(trouble) => self.status = Status::Ended(trouble.to_string()),
            None => {
                self.send(&mut connection, shared);
                self.connection = Some(connection);
            }
        }
    }

    fn take_in(&mut self, connection: &mut Connection, bytes: &[u8]) -> Result<(), String> {
        let recording = &mut self.received.recording;
        recording.extend(bytes).map_err(|why| why.to_string())?;
        if recording.parts().len() > self.sizes.len() {
            // A part's beginning does not count towards its own limit, or a large project would never get past it.
            self.sizes.resize(recording.parts().len(), 0);
            connection.has_asked_for_part = false;
            self.sizes.iter_mut().rev().nth(1).into_iter().for_each(|size| *size += bytes.len());
        } else if let Some(size) = self.sizes.back_mut() {
            *size += bytes.len();
        }
        while self.sizes.len() > 2 && self.sizes.iter().sum::<usize>() > MOST_KEPT {
            self.sizes.pop_front();
            recording.forget_first_part();
            self.received.forgotten += 1;
        }
        if let Some(part) = recording.parts().last() {
            connection.note_content(part.library());
        }
        self.received.serial += 1;
        Ok(())
    }

    fn send(&mut self, connection: &mut Connection, shared: &Mutex<Shared>) {
        let (offer, sends_anyway, wants_part) = {
            let mut shared = lock(shared);
            let offer = shared.offer.take_if(|(_, due)| *due <= Instant::now());
            (offer, std::mem::take(&mut shared.sends_anyway), std::mem::take(&mut shared.wants_part))
        };
        let is_full = wants_part || self.sizes.back().is_some_and(|size| *size > LARGEST_PART);
        if is_full && !std::mem::replace(&mut connection.has_asked_for_part, true) {
            connection.attachment.ask_for_part();
        }
        if let Some((library, _)) = offer {
            self.content = Some(library);
            connection.has_weighed_content = false;
        }
        let (Some((played, held)), Some(content)) = (&mut connection.theirs, &self.content) else { return };
        connection.is_ours |= sends_anyway || project_name(played) == project_name(content);
        if !connection.is_ours {
            self.status = Status::OtherProject(project_name(played).to_owned());
        } else if !std::mem::replace(&mut connection.has_weighed_content, true) {
            let errors = content.checked().errors().count();
            self.status = if errors > 0 { Status::HasErrors(errors) } else { Status::Live };
            if let Some(bundle) = (errors == 0).then(|| content.to_bundle()).filter(|bundle| bundle != held) {
                connection.attachment.send_bundle(bundle.clone());
                *held = bundle;
            }
        }
    }
}

fn project_name(library: &Library) -> &str {
    library.checked().project().settings().map_or("", |settings| &settings.name)
}

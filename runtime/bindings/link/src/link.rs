//! The game's end.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gasworks_runtime::{Library, World};
use tempfile::NamedTempFile;

use crate::handshake::random_bytes;
use crate::listener::{Listener, Mail};
use crate::listing::{Listing, listings_folder, publish};
use crate::worker::Worker;

/// In characters.
const SHORTEST_TOKEN: usize = 12;
/// A game that rolls back by cloning has another world in every frame, and must not pay for a part in each.
const SHORTEST_PART: Duration = Duration::from_secs(1);

/// Why a link could not be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The token is easy to guess.
    #[error(
        "the live link's token needs at least {SHORTEST_TOKEN} characters; leave it out to get a random one"
    )]
    ShortToken,
    /// The address is in use, or is not this computer's.
    #[error("the live link cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    /// The game cannot be listed, and has no token by which to attach to it otherwise.
    #[error(
        "the live link cannot list the game in {0}: {1}; give it an address and a token to attach by hand"
    )]
    List(PathBuf, io::Error),
}

/// How a link is opened. By default only this computer can reach it, and only this user can read its token.
#[derive(Clone)]
pub struct Options {
    name: String,
    address: SocketAddr,
    token: Option<String>,
    folder: Option<PathBuf>,
    backlog: usize,
}

impl Options {
    /// The editor lists the game under this name.
    pub fn new(name: impl Into<String>) -> Self {
        let address = (Ipv4Addr::LOCALHOST, 0).into();
        Self { name: name.into(), address, token: None, folder: listings_folder(), backlog: 16 << 20 }
    }

    /// Listens here, and not on a free port of the loopback. For a phone or a console, use `0.0.0.0` and a fixed port.
    pub fn with_address(self, address: SocketAddr) -> Self {
        Self { address, ..self }
    }

    /// Uses this token, of 12 characters or more, and not a random one. Space around it does not count.
    pub fn with_token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into().trim().to_owned()), ..self }
    }

    /// Lists the game in this folder, for tests.
    #[doc(hidden)]
    pub fn with_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Lets an editor fall behind by so many bytes, for tests.
    #[doc(hidden)]
    pub fn with_backlog(self, backlog: usize) -> Self {
        Self { backlog, ..self }
    }
}

impl From<&str> for Options {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

/// Lets one editor at a time attach to a world. Dropping it closes the link.
pub struct Link {
    worker: Worker<Mail>,
    address: SocketAddr,
    token: String,
    backlog: usize,
    stream: Option<Stream>,
    _listing: Option<NamedTempFile>,
}

/// The present part of an editor's recording.
struct Stream {
    editor: u64,
    /// The world records for the editor as long as this lives.
    lease: Option<Arc<()>>,
    /// The bytes that began the part, which alone may be more than the backlog.
    beginning: usize,
    began: Instant,
}

impl Link {
    /// Starts to listen, on a thread of its own. It takes a name for the game, or [`Options`].
    pub fn open(options: impl Into<Options>) -> Result<Self, Error> {
        let Options { name, address: wanted, token: given, folder, backlog } = options.into();
        let cannot_listen = |why| Error::Listen(wanted, why);
        let token = match &given {
            Some(token) if token.chars().count() < SHORTEST_TOKEN => return Err(Error::ShortToken),
            Some(token) => token.clone(),
            None => format!("{:032x}", u128::from_le_bytes(random_bytes().map_err(cannot_listen)?)),
        };
        let socket = TcpListener::bind(wanted).map_err(cannot_listen)?;
        let address = socket.local_addr().map_err(cannot_listen)?;

        let listing = Listing { name, address: from_this_computer(address), token: token.clone() };
        let listed = match &folder {
            Some(folder) => publish(folder, &listing).map_err(|why| Error::List(folder.clone(), why)),
            None => Err(Error::List("the user's home".into(), io::ErrorKind::NotFound.into())),
        };
        // A device that is attached to by hand may have nowhere to write.
        let listing = if given.is_some() { listed.ok() } else { Some(listed?) };

        let mut listener = Listener::new(socket, token.clone()).map_err(cannot_listen)?;
        let worker = Worker::start(move |mailbox| Some(listener.turn(mailbox))).map_err(cannot_listen)?;
        Ok(Self { worker, address, token, backlog, stream: None, _listing: listing })
    }

    /// Call it once a frame. It never waits for the editor. It passes on what the world has done, and after an edit
    /// gives the new library to [swap in](gasworks_runtime::Driver::swap_library).
    ///
    /// The world records only while an editor is attached, and apart from any recording of the game's own. It may be
    /// another world than in the last frame, as after a load.
    pub fn poll(&mut self, world: &mut World) -> Option<Library> {
        let (editor, wants_part, waiting, library) = {
            let mut mail = self.worker.mailbox.open();
            (mail.editor, std::mem::take(&mut mail.wants_part), mail.recorded.len(), mail.library.take())
        };
        self.stream.take_if(|stream| Some(stream.editor) != editor);
        if let Some(editor) = editor {
            let recorded = self.record(world, editor, wants_part, waiting);
            let mut mail = self.worker.mailbox.open();
            if mail.editor == Some(editor) {
                mail.recorded.extend(recorded);
            }
        }
        library
    }

    /// What to send to an editor for which so many bytes are still `waiting`.
    fn record(&mut self, world: &mut World, editor: u64, wants_part: bool, waiting: usize) -> Vec<u8> {
        let mut recorded = Vec::new();
        if let Some(stream) = &mut self.stream {
            // An editor that falls behind misses a stretch, and gets a new part once it has caught up.
            stream.lease.take_if(|_| waiting > self.backlog + stream.beginning);
            match world.drain_stream() {
                Some(calls) if wants_part => recorded = calls,
                Some(calls) => return calls,
                None if waiting > 0 || stream.began.elapsed() < SHORTEST_PART => return recorded,
                None => {}
            }
        }
        let lease = Some(world.start_streaming());
        let beginning = world.drain_stream().unwrap_or_default();
        self.stream = Some(Stream { editor, lease, beginning: beginning.len(), began: Instant::now() });
        recorded.extend(beginning);
        recorded
    }

    /// Whether an editor is attached.
    pub fn is_attached(&self) -> bool {
        self.worker.mailbox.open().editor.is_some()
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// What an editor on another computer needs, with the address.
    pub fn token(&self) -> &str {
        &self.token
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.worker.join();
    }
}

impl std::fmt::Debug for Link {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Link").field("address", &self.address).finish_non_exhaustive()
    }
}

/// Not every system can connect to "any address".
fn from_this_computer(address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, address.port()).into(),
        _ => address,
    }
}

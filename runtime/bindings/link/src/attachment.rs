//! The editor's end.

use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

pub use crate::handshake::Trouble;
use crate::handshake::{Handshake, Side};
use crate::wire::{LARGEST, Wire, kind};
use crate::worker::{BUSY, Mailbox, Worker};

const PATIENCE: Duration = Duration::from_secs(3);
/// With more bytes than this not yet taken, nothing is read, and the game sees that the editor is slow.
const BACKLOG: usize = 8 << 20;

/// What has happened since it was last taken.
#[derive(Debug, Default)]
pub struct News {
    /// The next bytes of the game's recording.
    pub recorded: Vec<u8>,
    /// Why the game could not load a bundle.
    pub refusal: Option<String>,
    /// Why the link has ended, or never began.
    pub end: Option<Trouble>,
}

#[derive(Default)]
struct Mail {
    news: News,
    bundle: Option<Vec<u8>>,
    wants_part: bool,
}

/// An editor's connection to a game. No call waits. Dropping it detaches.
pub struct Attachment {
    worker: Worker<Mail>,
}

enum Phase {
    Dialling(String),
    Proving(Handshake),
    Attached(Wire),
}

impl Attachment {
    /// Connects to a host and a port, on a thread of its own.
    pub fn new(address: &str, token: &str) -> io::Result<Self> {
        let (mut phase, token) = (Some(Phase::Dialling(address.trim().to_owned())), token.trim().to_owned());
        let worker = Worker::start(move |mailbox: &Mailbox<Mail>| {
            match turn(phase.take()?, &token, mailbox) {
                Ok(next) => phase = Some(next),
                Err(trouble) => mailbox.open().news.end = Some(trouble),
            }
            Some(BUSY)
        })?;
        Ok(Self { worker })
    }

    /// Sends content, in place of any that has not gone yet.
    pub fn send_bundle(&self, bundle: Vec<u8>) {
        self.worker.mailbox.open().bundle = Some(bundle);
    }

    /// Asks the game to begin a new part of its recording.
    pub fn ask_for_part(&self) {
        self.worker.mailbox.open().wants_part = true;
    }

    /// Takes what has happened.
    pub fn take_news(&self) -> News {
        std::mem::take(&mut self.worker.mailbox.open().news)
    }
}

fn turn(phase: Phase, token: &str, mailbox: &Mailbox<Mail>) -> Result<Phase, Trouble> {
    Ok(match phase {
        Phase::Dialling(address) => {
            Phase::Proving(Handshake::begin(Wire::new(dial(&address)?)?, Side::Editor)?)
        }
        Phase::Proving(mut handshake) => {
            if handshake.go_on(token)? {
                Phase::Attached(handshake.wire)
            } else {
                Phase::Proving(handshake)
            }
        }
        Phase::Attached(mut game) => {
            read(&mut game, mailbox)?;
            write(&mut game, mailbox)?;
            Phase::Attached(game)
        }
    })
}

fn dial(address: &str) -> io::Result<TcpStream> {
    let mut addresses = address.to_socket_addrs()?;
    let stream = addresses.find_map(|address| TcpStream::connect_timeout(&address, PATIENCE).ok());
    stream.ok_or(io::ErrorKind::ConnectionRefused.into())
}

fn read(game: &mut Wire, mailbox: &Mailbox<Mail>) -> Result<(), Trouble> {
    // Bounded, so that a game which never stops talking is written to as well.
    for _ in 0..256 {
        if mailbox.open().news.recorded.len() > BACKLOG {
            break;
        }
        match game.receive(LARGEST)? {
            Some((kind::RECORDED, body)) => mailbox.open().news.recorded.extend(body),
            Some((kind::REFUSED, why)) => {
                mailbox.open().news.refusal = Some(String::from_utf8_lossy(&why).into_owned());
            }
            Some((kind::REPLACED, _)) => return Err(Trouble::Replaced),
            Some(_) => return Err(Trouble::NoAnswer),
            None => break,
        }
    }
    Ok(())
}

fn write(game: &mut Wire, mailbox: &Mailbox<Mail>) -> io::Result<()> {
    if game.is_flushed() {
        let mut mail = mailbox.open();
        let (bundle, wants_part) = (mail.bundle.take(), std::mem::take(&mut mail.wants_part));
        drop(mail);
        if let Some(bundle) = bundle {
            game.send(kind::BUNDLE, &bundle);
        }
        if wants_part {
            game.send(kind::NEW_PART, &[]);
        }
    }
    game.flush()
}

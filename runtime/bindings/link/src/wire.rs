//! Messages over a socket that never waits. Each is a kind, a length and a body.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;

/// The most that is read at a go, so that a flood cannot keep a thread from its other work.
const MOUTHFUL: u64 = 4 << 20;
/// Room for the largest bundle.
pub(crate) const LARGEST: usize = 512 << 20;

/// What follows the handshake.
pub(crate) mod kind {
    /// From the game: the next bytes of its recording.
    pub const RECORDED: u8 = 10;
    /// From the game: why it could not load the last bundle.
    pub const REFUSED: u8 = 11;
    /// From the game: another editor has attached.
    pub const REPLACED: u8 = 12;
    /// From the editor: content to swap in.
    pub const BUNDLE: u8 = 20;
    /// From the editor: begin a new part of the recording.
    pub const NEW_PART: u8 = 21;
}

pub(crate) type Message = (u8, Vec<u8>);

pub(crate) struct Wire {
    stream: TcpStream,
    received: Vec<u8>,
    unsent: VecDeque<u8>,
}

impl Wire {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, received: Vec::new(), unsent: VecDeque::new() })
    }

    pub fn send(&mut self, kind: u8, body: &[u8]) {
        self.unsent.push_back(kind);
        self.unsent.extend((body.len() as u32).to_le_bytes());
        self.unsent.extend(body);
    }

    pub fn is_flushed(&self) -> bool {
        self.unsent.is_empty()
    }

    /// Writes what the socket takes now.
    pub fn flush(&mut self) -> io::Result<()> {
        while !self.unsent.is_empty() {
            match self.stream.write(self.unsent.as_slices().0) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(written) => drop(self.unsent.drain(..written)),
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// The next message, if all of it has come. One with a body of more than `largest` bytes is an error.
    pub fn receive(&mut self, largest: usize) -> io::Result<Option<Message>> {
        const HEADER: usize = 5;
        if !self.fill(HEADER)? {
            return Ok(None);
        }
        let [kind, length @ ..] = *self.received.first_chunk::<HEADER>().ok_or(ErrorKind::InvalidData)?;
        let length = u32::from_le_bytes(length) as usize;
        if length > largest {
            return Err(ErrorKind::InvalidData.into());
        }
        Ok(self.fill(HEADER + length)?.then(|| (kind, std::mem::take(&mut self.received).split_off(HEADER))))
    }

    /// Reads until `wanted` bytes are in hand, and no further. Says whether they are.
    fn fill(&mut self, wanted: usize) -> io::Result<bool> {
        let missing = (wanted.saturating_sub(self.received.len()) as u64).min(MOUTHFUL);
        match (&self.stream).take(missing).read_to_end(&mut self.received) {
            Ok(read) if (read as u64) < missing => Err(ErrorKind::UnexpectedEof.into()),
            Err(error) if error.kind() != ErrorKind::WouldBlock => Err(error),
            _ => Ok(self.received.len() >= wanted),
        }
    }
}

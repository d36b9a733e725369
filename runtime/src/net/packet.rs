//! Packets. Each ends in a checksum that starts from its session's number, so that one from another session, or
//! anything else that finds its way in, is dropped.

use super::MTU;
use super::queue::Stamped;
use super::wire::{Wire, wire_enum};

/// Changes whenever any packet does, or any rule that prediction relies on. `Hello` and `Refusal` never change, so that
/// any two versions can tell each other so.
pub(super) const PROTOCOL: u32 = 5;

/// What is left of the MTU for a fragment's bytes, or for a client's inputs.
pub(super) const ROOM: usize = MTU - 48;
/// An update is at most about a megabyte.
pub(super) const MAX_FRAGMENTS: usize = 1024;

/// Why a server and a client cannot play together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's own message covers its fields")]
pub enum Mismatch {
    /// They have different versions of the runtime.
    #[error(
        "the server speaks protocol {server} and the client {client}; build both with the same gasworks-runtime"
    )]
    #[non_exhaustive]
    Protocol { server: u32, client: u32 },
    /// They have different content. The numbers are checksums of it.
    #[error(
        "the server has other content ({server:08x}) than the client ({client:08x}); give both the same bundle"
    )]
    #[non_exhaustive]
    Library { server: u32, client: u32 },
}

pub(super) enum Packet {
    /// From a client, until it is answered. `clock` is its own, which runs from 0.
    Hello {
        session: u64,
        protocol: u32,
        library: u32,
        clock: u64,
    },
    Refusal(Mismatch),
    /// From a client. `ack` is the latest update that it has used, and `earlier` has a bit for each before that.
    /// `is_stuck` says that it could not use the last one, which built on updates that it lacks.
    Inputs {
        clock: u64,
        ack: u64,
        earlier: u32,
        is_stuck: bool,
        first_key: u64,
        inputs: Vec<Stamped>,
    },
    /// A piece of an update.
    Fragment {
        sequence: u64,
        index: usize,
        count: usize,
        piece: Vec<u8>,
    },
    /// The server has ended the session.
    Goodbye,
}

wire_enum! { Mismatch: 0 Protocol { server, client }, 1 Library { server, client }, }
wire_enum! { Packet:
    0 Hello { session, protocol, library, clock },
    1 Refusal(mismatch),
    2 Inputs { clock, ack, earlier, is_stuck, first_key, inputs },
    3 Fragment { sequence, index, count, piece },
    4 Goodbye,
}

fn checksum(session: u64, body: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&session.to_le_bytes());
    hasher.update(body);
    hasher.finalize().to_le_bytes()
}

impl Packet {
    pub fn sealed(&self, session: u64) -> Vec<u8> {
        let mut bytes = self.encoded();
        bytes.extend(checksum(session, &bytes));
        bytes
    }

    /// A `Hello` names its own session.
    pub fn open(bytes: &[u8], session: Option<u64>) -> Option<Self> {
        if bytes.len() > MTU {
            return None;
        }
        let (body, sum) = bytes.split_last_chunk()?;
        let packet = Self::decoded(body)?;
        let session = if let Self::Hello { session, .. } = packet { session } else { session? };
        (checksum(session, body) == *sum).then_some(packet)
    }

    pub fn fragments(sequence: u64, update: &[u8]) -> impl Iterator<Item = Self> {
        let count = update.len().div_ceil(ROOM);
        let pieces = update.chunks(ROOM).enumerate();
        pieces.map(move |(index, piece)| Self::Fragment { sequence, index, count, piece: piece.to_vec() })
    }
}

//! Each side proves that it has the token, without sending it. So a program that has taken over a dead game's port
//! is sent no content, and learns nothing that lets it into another game.
//!
//! The editor sends its version and a nonce, and the game its own. The editor then sends its proof, and the game
//! answers a right one with its own.

use std::io;
use std::time::{Duration, Instant};

use hmac::{Hmac, Mac};
use sha2::Sha256;

use crate::wire::Wire;

/// It goes up with any change to the messages.
const VERSION: &[u8] = b"GASWLINK 1 ";
const NAME: &[u8] = b"GASWLINK ";
const HELLO: u8 = 1;
const PROOF: u8 = 2;
const WRONG_PROOF: u8 = 3;
/// Until the token is proved, no message is larger.
const LARGEST: usize = 128;
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Editor,
    Game,
}

/// Why there is no link.
#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    /// The two have different tokens.
    #[error("the token is not the game's")]
    WrongToken,
    /// The two have different versions of the link.
    #[error("the game was built with another version of Gasworks")]
    OtherVersion,
    /// Something else answered.
    #[error("what listens there is no game with a live link")]
    NoAnswer,
    /// The game has let another editor in.
    #[error("another editor has attached to the game")]
    Replaced,
    /// The connection failed, was closed, or got no answer in time.
    #[error("the game is not running, or cannot be reached")]
    Closed(#[from] io::Error),
}

pub(crate) struct Handshake {
    pub wire: Wire,
    side: Side,
    hello: Vec<u8>,
    their_hello: Option<Vec<u8>>,
    began: Instant,
}

pub(crate) fn random_bytes() -> io::Result<[u8; 16]> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|why| io::Error::other(why.to_string()))?;
    Ok(bytes)
}

impl Handshake {
    pub fn begin(mut wire: Wire, side: Side) -> io::Result<Self> {
        let hello = [VERSION, &random_bytes()?].concat();
        if side == Side::Editor {
            wire.send(HELLO, &hello);
        }
        Ok(Self { wire, side, hello, their_hello: None, began: Instant::now() })
    }

    /// Goes as far as it can without waiting, and says whether both sides are proved.
    pub fn go_on(&mut self, token: &str) -> Result<bool, Trouble> {
        let outcome = self.answer(token);
        // Also after a refusal, so that the other side can say why.
        let flushed = self.wire.flush();
        if !outcome? {
            flushed?;
            let is_late = self.began.elapsed() > PATIENCE;
            return if is_late { Err(Trouble::Closed(io::ErrorKind::TimedOut.into())) } else { Ok(false) };
        }
        Ok(true)
    }

    fn answer(&mut self, token: &str) -> Result<bool, Trouble> {
        let received = self.wire.receive(LARGEST).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidData => Trouble::NoAnswer,
            _ => Trouble::Closed(error),
        });
        let Some((kind, body)) = received? else { return Ok(false) };
        match (kind, &self.their_hello) {
            (HELLO, None) if body.starts_with(NAME) => {
                match self.side {
                    Side::Game => self.wire.send(HELLO, &self.hello),
                    Side::Editor => self.prove(token, &body),
                }
                if !body.starts_with(VERSION) {
                    return Err(Trouble::OtherVersion);
                }
                self.their_hello = Some(body);
                Ok(false)
            }
            (PROOF, Some(theirs)) => {
                let other = if self.side == Side::Game { Side::Editor } else { Side::Game };
                if proof(token, other, theirs, &self.hello).verify_slice(&body).is_err() {
                    self.wire.send(WRONG_PROOF, &[]);
                    return Err(Trouble::WrongToken);
                }
                if self.side == Side::Game {
                    self.prove(token, &theirs.clone());
                }
                Ok(true)
            }
            (WRONG_PROOF, Some(_)) => Err(Trouble::WrongToken),
            _ => Err(Trouble::NoAnswer),
        }
    }

    fn prove(&mut self, token: &str, their_hello: &[u8]) {
        self.wire.send(PROOF, &proof(token, self.side, &self.hello, their_hello).finalize().into_bytes());
    }
}

fn proof(token: &str, prover: Side, provers_hello: &[u8], other_hello: &[u8]) -> Hmac<Sha256> {
    Hmac::<Sha256>::new_from_slice(token.as_bytes())
        .expect("HMAC takes a key of any length")
        .chain_update([prover as u8, provers_hello.len() as u8])
        .chain_update(provers_hello)
        .chain_update(other_hello)
}

//! Bytes reach a game's end of the live link, over the loopback. The lowest bit of the first says whether their sender
//! has proved the token. The link's own modules are compiled in, so that its thread's turns can be taken with no sleep.
#![no_main]
#![expect(dead_code, reason = "the link's modules hold both of its ends")]

#[path = "../../runtime/bindings/link/src/handshake.rs"]
mod handshake;
#[path = "../../runtime/bindings/link/src/listener.rs"]
mod listener;
#[path = "../../runtime/bindings/link/src/wire.rs"]
mod wire;
#[path = "../../runtime/bindings/link/src/worker.rs"]
mod worker;

use std::io::Write;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{LazyLock, Mutex};

use gasworks_fuzz::content;
use handshake::{Handshake, Side};
use listener::{Listener, Mail};
use wire::{Wire, kind};
use worker::{BUSY, Mailbox};

const TOKEN: &str = "a token of the team's";
/// Less than a socket takes without being read.
const LONGEST: usize = 16_000;

static GAME: LazyLock<(SocketAddr, Mutex<Listener>)> = LazyLock::new(|| {
    let socket = TcpListener::bind("127.0.0.1:0").expect("the loopback has a free port");
    let address = socket.local_addr().expect("it is bound");
    (address, Listener::new(socket, TOKEN.to_owned()).expect("it need not block").into())
});

fn seeds() -> Vec<Vec<u8>> {
    let message = |kind: u8, body: &[u8]| [&[kind][..], &(body.len() as u32).to_le_bytes(), body].concat();
    let bundle = message(kind::BUNDLE, &content::fixture("kits-world-clocks/rest.bundle"));
    let greeting = [message(1, b"GASWLINK 1 0123456789abcdef"), message(2, &[0; 32])].concat();
    vec![[&[1][..], &message(kind::NEW_PART, &[]), &bundle].concat(), [&[0][..], &greeting, &bundle].concat()]
}

libfuzzer_sys::fuzz_target!(init: content::seed("link", seeds), |data: &[u8]| {
    let Some((first, bytes)) = data.split_first().filter(|_| data.len() <= LONGEST) else { return };
    let (mut game, mailbox) = (GAME.1.lock().expect("a panic ends the run"), Mailbox::<Mail>::default());
    let mut stream = TcpStream::connect(GAME.0).expect("the game listens");
    let is_proved = first & 1 == 1;
    if is_proved {
        let wire = stream.try_clone().and_then(Wire::new).expect("a socket can be shared");
        let mut editor = Handshake::begin(wire, Side::Editor).expect("there are random bytes");
        while !editor.go_on(TOKEN).expect("nothing that came before keeps an editor out") {
            game.turn(&mailbox);
        }
    }
    stream.write_all(bytes).and_then(|()| stream.shutdown(Shutdown::Write)).expect("the socket has room");
    // The game lets go of every connection that has ended, or else this hangs.
    while game.turn(&mailbox) == BUSY {
        assert!(is_proved || mailbox.open().editor.is_none());
    }
    assert!(is_proved || mailbox.open().library.is_none());
});

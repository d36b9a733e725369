//! The game's thread: it lets an editor in, loads what that sends, and writes the recording to it.

use std::collections::VecDeque;
use std::io;
use std::net::TcpListener;
use std::time::Duration;

use gasworks_runtime::Library;

use crate::handshake::{Handshake, Side};
use crate::wire::{LARGEST, Wire, kind};
use crate::worker::{BUSY, Mailbox};

const IDLE: Duration = Duration::from_millis(50);
/// How many connections may be proving themselves at once. The oldest makes room, so idle ones lock nobody out.
const MAX_CALLERS: usize = 16;
/// How many of an editor's messages are read in a turn.
const MAX_MESSAGES: usize = 64;

#[derive(Default)]
pub(crate) struct Mail {
    /// The number of the editor that is attached, counted from 1.
    pub editor: Option<u64>,
    pub wants_part: bool,
    /// Whole frames, for the editor that is attached.
    pub recorded: Vec<u8>,
    pub library: Option<Library>,
}

pub(crate) struct Listener {
    socket: TcpListener,
    token: String,
    callers: VecDeque<Handshake>,
    editor: Option<Wire>,
    editors: u64,
}

impl Listener {
    pub fn new(socket: TcpListener, token: String) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self { socket, token, callers: VecDeque::new(), editor: None, editors: 0 })
    }

    /// Gives how long to sleep.
    pub fn turn(&mut self, mailbox: &Mailbox<Mail>) -> Duration {
        self.accept();
        self.admit(mailbox);
        if self.editor.as_mut().is_some_and(|editor| serve(editor, mailbox).is_err()) {
            self.editor = None;
            let mut mail = mailbox.open();
            mail.editor = None;
            mail.recorded = Vec::new();
        }
        if self.editor.is_some() || !self.callers.is_empty() { BUSY } else { IDLE }
    }

    fn accept(&mut self) {
        for stream in self.socket.incoming().take(MAX_CALLERS).map_while(Result::ok) {
            if self.callers.len() == MAX_CALLERS {
                self.callers.pop_front();
            }
            self.callers.extend(Wire::new(stream).and_then(|wire| Handshake::begin(wire, Side::Game)));
        }
    }

    /// The newest editor wins, since the one before may be on a connection that has died unseen.
    fn admit(&mut self, mailbox: &Mailbox<Mail>) {
        for mut caller in std::mem::take(&mut self.callers) {
            match caller.go_on(&self.token) {
                Ok(false) => self.callers.push_back(caller),
                Ok(true) => {
                    if let Some(mut earlier) = self.editor.replace(caller.wire) {
                        earlier.send(kind::REPLACED, &[]);
                        _ = earlier.flush();
                    }
                    self.editors += 1;
                    let mut mail = mailbox.open();
                    mail.editor = Some(self.editors);
                    mail.recorded = Vec::new();
                }
                Err(_) => {}
            }
        }
    }
}

fn serve(editor: &mut Wire, mailbox: &Mailbox<Mail>) -> io::Result<()> {
    // What waits stays in the mailbox, where the game sees how far behind the editor is.
    if editor.is_flushed() {
        let recorded = std::mem::take(&mut mailbox.open().recorded);
        if !recorded.is_empty() {
            editor.send(kind::RECORDED, &recorded);
        }
    }
    editor.flush()?;

    let mut bundle = None;
    for _ in 0..MAX_MESSAGES {
        match editor.receive(LARGEST)? {
            Some((kind::BUNDLE, body)) => bundle = Some(body),
            Some((kind::NEW_PART, _)) => mailbox.open().wants_part = true,
            Some(_) => return Err(io::ErrorKind::InvalidData.into()),
            None => break,
        }
    }
    match bundle.map(|bundle| Library::from_bundle(&bundle)) {
        Some(Ok(library)) => {
            // Freed once the mailbox is shut again.
            let _superseded = mailbox.open().library.replace(library);
        }
        Some(Err(why)) => editor.send(kind::REFUSED, why.to_string().as_bytes()),
        None => {}
    }
    Ok(())
}

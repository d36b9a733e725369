//! A server and two clients, each a process of its own, over UDP on this machine with renet. Each player's mage throws
//! a fireball at a dummy, and at the end each client sees what the server does.
//!
//! ```text
//! cargo run -p gasworks-runtime --example multiplayer -- sample-project
//! ```
//!
//! `server.rs` and `client.rs` show how to wire a transport. To start them by hand, add `server`, which prints its
//! port, or `client PORT 1` and `client PORT 2`. A client that is given another project is refused, and says why.

mod client;
mod launch;
mod server;

use std::io::Write;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use gasworks_runtime::{Event, EventKind, Library, Project, View};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Any number, by which renet tells this game from others.
const GAME: u64 = 0x6761_7377;
const PLAYERS: [u64; 2] = [1, 2];
/// So that no process waits for ever for one that has gone.
const PATIENCE: Duration = Duration::from_secs(300);

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [project] => launch::all(project),
        [project, "server"] => load(project).and_then(|library| server::run(&library)),
        [project, "client", port, player @ ("1" | "2")] if let Ok(port) = port.parse() => {
            load(project).and_then(|library| client::run(&library, port, player.parse()?))
        }
        _ => {
            eprintln!("usage: multiplayer PROJECT [server | client PORT PLAYER]\nPLAYER is 1 or 2.");
            return ExitCode::from(2);
        }
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn load(project: &str) -> Result<Library> {
    Ok(Library::compile(&Project::load(project)?)?)
}

/// The real time that each frame took, at about 60 a second.
fn frames() -> impl Iterator<Item = Duration> {
    let start = Instant::now();
    let mut last = start;
    std::iter::from_fn(move || {
        std::thread::sleep(Duration::from_millis(16));
        let earlier = std::mem::replace(&mut last, Instant::now());
        (last - start < PATIENCE).then(|| last - earlier)
    })
}

fn say(who: &str, news: &str) -> Result {
    Ok(writeln!(std::io::stdout(), "{who:<8}  {news}")?)
}

/// Events are the same on a server and on a client, but for those about predictions.
fn report(who: &str, event: &Event, library: &Library) -> Result {
    let news = match event.kind {
        EventKind::Activated { ability, .. } => format!("casts {}", library.name(ability)),
        EventKind::AttributeChanged { attribute, old_current, current, .. } => {
            format!("{} {old_current} -> {current}", library.name(attribute))
        }
        EventKind::Predicted { key, .. } => format!("input {} predicted", key.get()),
        EventKind::Confirmed { key, .. } => format!("input {} confirmed", key.get()),
        EventKind::Rejected { key, reason, .. } => {
            format!("input {} rejected: {}", key.get(), reason.describe(library))
        }
        _ => return Ok(()),
    };
    say(who, &format!("{:5.2} s  {} {news}", event.at.seconds(), event.actor))
}

/// Every actor's health and mana.
fn score(world: &View) -> String {
    let values = world.actors().flat_map(|actor| {
        let value = move |name| Some(format!("{actor} {name} {}", world.current(actor, name).ok()?));
        ["Health", "Mana"].into_iter().filter_map(value)
    });
    values.collect::<Vec<_>>().join(", ")
}

//! What replication costs in bytes, and a rollback in time. docs/benchmarks/network.md has the method and the figures.
//!
//! ```text
//! cargo bench -p gasworks-runtime --bench network
//! ```

mod combat;
mod session;

use std::time::Duration;

use combat::{FIGHTERS, FRAMES_PER_SECOND, Tally};
use gasworks_runtime::net::Server;
use gasworks_runtime::{AbilityId, Library, Project, Replication};
use session::{Cost, Session};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const UPDATES_PER_SECOND: u64 = 30;
const WARM_UP_SECONDS: u64 = 10;
const SECONDS: u64 = 120;

fn main() -> Result {
    let library =
        Library::compile(&Project::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../sample-project"))?)?;
    println!(
        "Bytes a second for one client, with {FIGHTERS} actors and {UPDATES_PER_SECOND} updates a second\n"
    );
    println!(
        "| World | Mode | One way | Loss | Down | Full state | Share | Up | Packets down | Longest gap | Server, per update |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    let tally = traffic(&library, FIGHTERS, Replication::Full, 3, 0)?;
    traffic(&library, FIGHTERS, Replication::Mixed, 3, 0)?;
    traffic(&library, FIGHTERS, Replication::Minimal, 3, 0)?;
    traffic(&library, FIGHTERS, Replication::Mixed, 1, 0)?;
    traffic(&library, FIGHTERS, Replication::Mixed, 9, 0)?;
    for loss in [1, 5, 20] {
        traffic(&library, FIGHTERS, Replication::Mixed, 9, loss)?;
    }
    traffic(&library, 0, Replication::Full, 3, 0)?;
    let rate = |count: u64| count as f64 / (SECONDS * FIGHTERS as u64) as f64;
    println!(
        "\nEach second, an actor in combat has {:.2} attacks, {:.2} effects applied to it, {:.2} changes of \
         attributes and {:.2} cues. It dies every {:.0} s.",
        rate(tally.attacks),
        rate(tally.applications),
        rate(tally.changes),
        rate(tally.cues),
        1.0 / rate(tally.deaths),
    );

    println!("\nA client taking in one update, with three inputs to replay\n");
    println!("| Fighting | Actors in the world | Replayed | Median | Updates timed |\n|--:|--:|--:|--:|--:|");
    rollback(&library, 2)?;
    rollback(&library, FIGHTERS)
}

/// Prints one row, and gives what happened in the fight.
fn traffic(library: &Library, fighters: usize, mode: Replication, delay: usize, loss: u64) -> Result<Tally> {
    let mut session = Session::new(library, FIGHTERS, mode, delay)?;
    session.fighters = fighters;
    session.loss = loss;
    let step = |session: &mut Session| {
        let input = session.combat.turn(0, session.frame).filter(|_| fighters > 0);
        session.step(input.as_slice())
    };
    for _ in 0..WARM_UP_SECONDS * FRAMES_PER_SECOND {
        step(&mut session)?;
    }
    session.combat.tally = Tally::default();
    let (mut costs, mut full_state) = (Vec::new(), 0);
    for _ in 0..SECONDS * FRAMES_PER_SECOND {
        costs.push(step(&mut session)?);
        // Seldom, so that it hardly disturbs the timing, and out of step with the rotation.
        if costs.len().is_multiple_of(FRAMES_PER_SECOND as usize + 1) {
            full_state += Server::full_state_size(&session.combat.world, mode) as u64;
        }
    }
    let full_state = full_state * UPDATES_PER_SECOND / (costs.len() as u64 / (FRAMES_PER_SECOND + 1));
    let rate = |part: fn(&Cost) -> usize| costs.iter().map(part).sum::<usize>() as u64 / SECONDS;
    let gap = match costs.split(|cost| cost.has_news).map(<[Cost]>::len).max() {
        Some(frames) if fighters > 0 => format!("{} ms", (frames as u64 + 1) * 1000 / FRAMES_PER_SECOND),
        _ => String::new(),
    };
    let updates = costs.chunks((FRAMES_PER_SECOND / UPDATES_PER_SECOND) as usize);
    println!(
        "| {} | {mode:?} | {} ms | {loss}% | {} | {full_state} | 1/{:.1} | {} | {} | {gap} | {:.1?} |",
        if fighters > 0 { "Combat" } else { "Idle" },
        delay as u64 * 1000 / FRAMES_PER_SECOND,
        rate(|cost| cost.bytes_down),
        full_state as f64 / rate(|cost| cost.bytes_down) as f64,
        rate(|cost| cost.bytes_up),
        rate(|cost| cost.packets_down),
        median(updates.map(|frames| frames.iter().map(|cost| cost.server).sum::<Duration>())),
    );
    let tally = session.combat.tally;
    session.finish().map(|()| tally)
}

/// The two worlds take turns by the second, so that whatever else the machine does slows both alike.
fn rollback(library: &Library, fighters: usize) -> Result {
    let burst: [AbilityId; 3] = [library.id("Slash")?, library.id("Fireball")?, library.id("Combo")?];
    let mut worlds = Vec::new();
    for actors in [100, 10_000] {
        // Five frames each way and the client's margin make a lead of twelve.
        let mut session = Session::new(library, actors, Replication::Mixed, 5)?;
        session.fighters = fighters;
        worlds.push((actors, session, Vec::new()));
    }
    for second in 0..2 * SECONDS {
        for (_, session, samples) in &mut worlds {
            for frame in 0..FRAMES_PER_SECOND as usize {
                let input = burst.get(frame).copied().filter(|_| second % 4 == 3);
                let cost = session.step(input.as_slice())?;
                samples.extend(
                    cost.rollback.filter(|_| input.is_none() && session.unanswered.len() == burst.len()),
                );
            }
        }
    }
    for (actors, session, samples) in worlds {
        let replayed = median(samples.iter().map(|(_, replayed)| *replayed)).seconds() * 1000.0;
        let time = median(samples.iter().map(|(time, _)| *time));
        println!("| {fighters} | {actors} | {replayed:.0} ms | {time:.1?} | {} |", samples.len());
        session.finish()?;
    }
    Ok(())
}

fn median<T: Ord + Copy>(samples: impl Iterator<Item = T>) -> T {
    let mut samples: Vec<T> = samples.collect();
    samples.sort_unstable();
    samples[samples.len() / 2]
}

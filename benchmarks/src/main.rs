//! Prints the tables of `docs/benchmarks/runtime.md`. Arguments choose rows by the start of their names, and
//! `--alone` leaves the peers out. `instructions` counts instructions in place of that.

mod contenders;
mod heap;
mod horde;
mod instructions;
mod race;
mod sample;
mod state;
mod workload;

use std::process::ExitCode;

use race::Lap;
use workload::Workload::{self, *};

const ROWS: &[(&str, Workload)] = &[
    ("steady", Steady { actors: 10_000, copies: 1 }),
    ("churn", Churn { actors: 10_000, per_frame: 1_000, multiplies: false }),
    ("instant", Instant { actors: 10_000, hits: 1_000_000, buffs: 0 }),
    ("derived", Derived { actors: 10_000 }),
    ("idle, 100 actors", Idle { actors: 100 }),
    ("abilities", Abilities { actors: 10_000 }),
    ("churn, multiplying", Churn { actors: 10_000, per_frame: 1_000, multiplies: true }),
];

/// Each with the place in [`ROWS`] of the row that it is compared with.
const LARGER: &[(&str, Workload, usize)] = &[
    ("10× steady", Steady { actors: 100_000, copies: 1 }, 0),
    ("10× churn", Churn { actors: 100_000, per_frame: 10_000, multiplies: false }, 1),
    ("10× instant", Instant { actors: 100_000, hits: 10_000_000, buffs: 0 }, 2),
    ("10× derived", Derived { actors: 100_000 }, 3),
    ("1,000× idle", Idle { actors: 100_000 }, 4),
    ("10,000× idle", Idle { actors: 1_000_000 }, 4),
    ("10× abilities", Abilities { actors: 100_000 }, 5),
    ("one actor with 1,000 effects: steady", Steady { actors: 1, copies: 200 }, 0),
    ("one actor with 1,000 effects: churn", Churn { actors: 1, per_frame: 17, multiplies: false }, 1),
    (
        "one actor with 1,000 effects: churn, multiplying",
        Churn { actors: 1, per_frame: 17, multiplies: true },
        6,
    ),
    ("one actor with 1,000 effects: instant", Instant { actors: 1, hits: 1_000_000, buffs: 1_000 }, 2),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let Some(("instructions", rest)) = arguments.split_first().map(|(first, rest)| (first.as_str(), rest))
    {
        return instructions::run(rest).map_or_else(fail, |()| ExitCode::SUCCESS);
    }
    let (flags, chosen): (Vec<String>, Vec<String>) =
        arguments.into_iter().partition(|argument| argument == "--alone");
    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|start| name.starts_with(start));
    let printed = print_rivals(&is_chosen, flags.is_empty())
        .and_then(|()| print_scaling(&is_chosen))
        .and_then(|()| sample::print(&is_chosen));
    if let Err(disagreement) = printed {
        return fail(disagreement);
    }
    if is_chosen("horde") {
        horde::print();
    }
    if is_chosen("state") {
        state::print();
    }
    ExitCode::SUCCESS
}

fn fail(why: String) -> ExitCode {
    eprintln!("{why}");
    ExitCode::FAILURE
}

fn time(lap: &Lap) -> String {
    match lap.nanos {
        ..10.0 => format!("{:.1} ns", lap.nanos),
        ..10_000.0 => format!("{:.0} ns", lap.nanos),
        _ => format!("{:.0} µs", lap.nanos / 1e3),
    }
}

fn print_rivals(is_chosen: &dyn Fn(&str) -> bool, with_peers: bool) -> Result<(), String> {
    let entrants: Vec<_> = contenders::ALL.iter().filter(|own| with_peers || !own.is_peer).collect();
    let names: Vec<&str> = entrants.iter().map(|contender| contender.name).collect();
    println!("| Workload | Per | {} | Lead over the faster peer | Allocations |", names.join(" | "));
    println!("|---|---|{}--:|--:|", "--:|".repeat(names.len()));
    for (name, workload) in ROWS.iter().filter(|(name, _)| is_chosen(name)) {
        let laps = race::run(name, entrants.iter().map(|contender| (*contender, *workload)).collect())?;
        let own = laps[0].as_ref().ok_or("Gasworks runs every workload")?;
        let peers = laps.iter().zip(&entrants).filter(|(_, contender)| contender.is_peer);
        let best = peers.filter_map(|(lap, _)| Some(lap.as_ref()?.nanos)).reduce(f64::min);
        let lead = best.map_or(String::new(), |best| format!("{:.1}×", best / own.nanos));
        let times: Vec<String> = laps.iter().map(|lap| lap.as_ref().map_or(String::new(), time)).collect();
        let unit = workload.operations().1;
        println!("| {name} | {unit} | {} | {lead} | {} |", times.join(" | "), own.allocations);
    }
    Ok(())
}

fn print_scaling(is_chosen: &dyn Fn(&str) -> bool) -> Result<(), String> {
    println!("\n| Workload | Gasworks | Against the usual size | Plain arrays | Against the usual size |");
    println!("|---|--:|--:|--:|--:|");
    for (name, larger, usual) in LARGER.iter().filter(|(name, ..)| is_chosen(name)) {
        let entrants = contenders::ALL.iter().filter(|contender| !contender.is_peer);
        let entries = entrants.flat_map(|contender| [(contender, *larger), (contender, ROWS[*usual].1)]);
        let laps: Vec<Lap> = race::run(name, entries.collect())?.into_iter().flatten().collect();
        let cell = |pair: &[Lap]| format!("{} | {:.1}×", time(&pair[0]), pair[0].nanos / pair[1].nanos);
        println!("| {name} | {} |", laps.chunks(2).map(cell).collect::<Vec<_>>().join(" | "));
    }
    Ok(())
}

//! Counts instructions with callgrind, which is repeatable, and compares them with the recorded counts.

use std::process::Command;

use crate::contenders::gasworks;
use crate::sample;
use crate::workload::Workload::{self, *};

const RECORD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/instructions.txt");
/// Content may become this much dearer through work that it does not use.
const TOLERANCE: f64 = 1.05;

/// The rows of the first table, at sizes that callgrind gets through quickly.
const SIMPLE_ROWS: &[(&str, Workload)] = &[
    ("steady", Steady { actors: 1_000, copies: 1 }),
    ("churn", Churn { actors: 1_000, per_frame: 100, multiplies: false }),
    ("churn, multiplying", Churn { actors: 1_000, per_frame: 100, multiplies: true }),
    ("instant", Instant { actors: 1_000, hits: 20_000, buffs: 0 }),
    ("derived", Derived { actors: 1_000 }),
    ("abilities", Abilities { actors: 1_000 }),
    ("1,000 multipliers on one attribute", Churn { actors: 1, per_frame: 17, multiplies: true }),
];

/// Sets a world up, and gives one operation on it.
type SetUp = fn() -> Box<dyn FnMut()>;

/// In pairs, which show that an operation's cost does not grow with the world.
const SIZED_ROWS: [(&str, SetUp); 4] = [
    ("a hit, with 1 follower of another attribute", || Box::new(gasworks::hit_on_a_followed_actor(1))),
    ("a hit, with 5,000 followers of another attribute", || {
        Box::new(gasworks::hit_on_a_followed_actor(5_000))
    }),
    ("a change of rate, among 10 actors", || Box::new(gasworks::change_of_rate(10))),
    ("a change of rate, among 10,000 actors", || Box::new(gasworks::change_of_rate(10_000))),
];
const REPEATS: usize = 1_000;

/// `--record` keeps the counts, other arguments choose rows, and `--play ROW` is what runs under callgrind.
pub fn run(arguments: &[String]) -> Result<(), String> {
    match arguments {
        [flag, name] if flag == "--play" => play(name),
        [flag] if flag == "--record" => {
            let lines = names().map(|name| Ok(format!("{} {name}\n", count(name)?)));
            std::fs::write(RECORD, lines.collect::<Result<String, String>>()?)
                .map_err(|error| error.to_string())
        }
        chosen => compare(chosen),
    }
}

fn names() -> impl Iterator<Item = &'static str> {
    SIMPLE_ROWS
        .iter()
        .map(|(name, _)| *name)
        .chain(SIZED_ROWS.map(|(name, _)| name))
        .chain(sample::ROWS.iter().map(|row| row.name))
}

fn compare(chosen: &[String]) -> Result<(), String> {
    let record = std::fs::read_to_string(RECORD).map_err(|error| format!("{RECORD}: {error}"))?;
    let mut dearer = Vec::new();
    println!("| Row | Instructions | Recorded | Change |\n|---|--:|--:|--:|");
    for name in names().filter(|name| chosen.is_empty() || chosen.iter().any(|start| name.starts_with(start)))
    {
        let line = record.lines().filter_map(|line| line.split_once(' ')).find(|(_, row)| *row == name);
        let recorded: f64 = line
            .and_then(|(count, _)| count.parse().ok())
            .ok_or(format!("`{name}` has no count; use --record"))?;
        let counted = count(name)? as f64;
        println!("| {name} | {counted} | {recorded} | {:+.1}% |", (counted / recorded - 1.0) * 100.0);
        if counted > recorded * TOLERANCE {
            dearer.push(name);
        }
    }
    if dearer.is_empty() { Ok(()) } else { Err(format!("over 5% dearer: {}", dearer.join("; "))) }
}

/// For one operation. The profile stays beside the program, for `callgrind_annotate`.
fn count(name: &str) -> Result<u64, String> {
    let program = std::env::current_exe().map_err(|error| error.to_string())?;
    let profile =
        program.with_file_name(format!("{}.callgrind", name.replace(|c: char| !c.is_alphanumeric(), "_")));
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--collect-atstart=no", "--toggle-collect=*::instructions::counted"])
        .arg(format!("--callgrind-out-file={}", profile.display()))
        .arg(&program)
        .args(["instructions", "--play", name])
        .output()
        .map_err(|error| format!("cannot run valgrind: {error}"))?;
    let log = String::from_utf8_lossy(&output.stderr);
    let total = log.lines().find_map(|line| line.split_once("Collected : ")?.1.parse::<u64>().ok());
    let operations = String::from_utf8_lossy(&output.stdout).trim().parse::<u64>().ok();
    match (total, operations) {
        (Some(total @ 1..), Some(operations)) => Ok(total / operations),
        _ => Err(format!("callgrind counted nothing for `{name}`:\n{log}")),
    }
}

/// Warms up, plays one round that counts, and prints how many operations that was.
fn play(name: &str) -> Result<(), String> {
    if let Some((_, workload)) = SIMPLE_ROWS.iter().find(|(row, _)| *row == name) {
        let mut round = gasworks::set_up(*workload).ok_or("Gasworks runs every workload")?;
        round();
        round();
        counted(&mut || _ = std::hint::black_box(round()));
        println!("{}", workload.operations().0);
        return Ok(());
    }
    if let Some((_, set_up)) = SIZED_ROWS.iter().find(|(row, _)| *row == name) {
        let mut operation = set_up();
        operation();
        counted(&mut || (0..REPEATS).for_each(|_| operation()));
        println!("{REPEATS}");
        return Ok(());
    }
    let row = sample::ROWS.iter().find(|row| row.name == name).ok_or(format!("no row `{name}`"))?;
    let mut fight = sample::Fight::new(row);
    fight.round(row, |play| play());
    fight.round(row, |play| play());
    fight.round(row, counted);
    println!("{}", row.operations);
    Ok(())
}

#[inline(never)]
fn counted(play: &mut dyn FnMut()) {
    play();
    // A tail call would leave this function before the work is done.
    std::hint::black_box(());
}

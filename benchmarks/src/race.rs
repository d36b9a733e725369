//! Times contenders in turns, so that the machine's load falls on all of them.

use cpu_time::ThreadTime;

use crate::contenders::Contender;
use crate::heap;
use crate::workload::Workload;

pub const WARM_ROUNDS: usize = 3;
pub const TIMED_ROUNDS: usize = 7;

pub struct Lap {
    /// For one operation, in the median round.
    pub nanos: f64,
    /// In the last round.
    pub allocations: u64,
}

pub fn seconds_of<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = ThreadTime::now();
    let result = work();
    (start.elapsed().as_secs_f64(), result)
}

pub fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers[numbers.len() / 2]
}

/// `None` for a contender that cannot express its workload. It is an error if, in any round, two that have the same
/// workload give different checksums.
pub fn run(name: &str, entries: Vec<(&Contender, Workload)>) -> Result<Vec<Option<Lap>>, String> {
    let mut runners: Vec<_> =
        entries.iter().map(|(contender, workload)| ((contender.set_up)(*workload), Vec::new(), 0)).collect();
    for round in 0..WARM_ROUNDS + TIMED_ROUNDS {
        let mut checksums: Vec<(&str, Workload, f64)> = Vec::new();
        for ((contender, workload), (play, times, allocations)) in entries.iter().zip(&mut runners) {
            let Some(play) = play else { continue };
            let before = heap::allocations();
            let (seconds, checksum) = seconds_of(play);
            *allocations = heap::allocations() - before;
            times.extend((round >= WARM_ROUNDS).then_some(seconds * 1e9 / workload.operations().0 as f64));
            if let Some((other, _, sum)) =
                checksums.iter().find(|own| own.1 == *workload && own.2 != checksum)
            {
                return Err(format!(
                    "{name}, round {round}: {other} gave {sum}, {} {checksum}",
                    contender.name
                ));
            }
            checksums.push((contender.name, *workload, checksum));
        }
    }
    let laps = runners
        .into_iter()
        .map(|(play, times, allocations)| play.map(|_| Lap { nanos: median(times), allocations }));
    Ok(laps.collect())
}

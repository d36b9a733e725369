//! How the time of a scenario grows with the number of things on its stage: `cargo bench --bench stage`.
//! Name some kinds after `--` to run only those.

mod crowds;

use std::time::Instant;

use gasworks_runtime::NoHost;
use gasworks_runtime::scenario::{Options, Playback};

fn main() {
    println!("| 5 s of | number | events | work | ms | times that of 500 |\n|---|---|---|---|---|---|");
    let chosen: Vec<String> =
        std::env::args().filter(|word| crowds::KINDS.contains(&word.as_str())).collect();
    for kind in
        crowds::KINDS.into_iter().filter(|kind| chosen.is_empty() || chosen.iter().any(|own| own == kind))
    {
        let mut smallest = None;
        for count in [500, 1000, 2000] {
            let mut playback =
                Playback::new(&crowds::library(kind, count), "Crowd", Options::default()).unwrap();
            let start = Instant::now();
            playback.play(&mut NoHost).unwrap();
            let millis = start.elapsed().as_secs_f64() * 1000.0;
            let ratio = millis / *smallest.get_or_insert(millis);
            let (events, work) = (playback.event_count(), playback.work());
            println!("| {kind} | {count} | {events} | {work} | {millis:.0} | {ratio:.1} |");
        }
    }
}

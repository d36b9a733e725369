//! What the steady workload's world costs to keep, to clone and to save.

use gasworks_runtime::{Micros, NoHost, World};

use crate::contenders::gasworks::Crowd;
use crate::heap;
use crate::race::{median, seconds_of};

const ACTORS: usize = 10_000;

fn micros_for_each_actor<T>(mut work: impl FnMut() -> T) -> f64 {
    median((0..7).map(|_| seconds_of(&mut work).0).collect()) * 1e6 / ACTORS as f64
}

pub fn print() {
    let (library, before) = (Crowd::library(), heap::bytes());
    let mut world = Crowd::steady(&library, ACTORS, 1).world;
    world.drive(&mut NoHost).advance(Micros::from_seconds(10.0)).unwrap();
    let (bytes, saved) = ((heap::bytes() - before) as usize, world.save());
    let restore = || World::restore(&library, &saved, &mut NoHost).unwrap();
    println!("\n| For each actor | |\n|---|--:|");
    println!("| Memory | {} bytes |", bytes / ACTORS);
    println!("| Cloning the world | {:.2} µs |", micros_for_each_actor(|| world.clone()));
    println!(
        "| Saving it | {:.1} µs, {} bytes |",
        micros_for_each_actor(|| world.save()),
        saved.len() / ACTORS
    );
    println!("| Restoring it | {:.1} µs |", micros_for_each_actor(restore));
}

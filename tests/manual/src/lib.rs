//! The Rust of the README and the manual, which `build.rs` copies out. Each function here supplies what a page takes
//! for granted. Those that need only the sample project are run too.

#![cfg(test)]

use std::path::PathBuf;
use std::sync::OnceLock;

type Outcome = Result<(), Box<dyn std::error::Error>>;

const SAMPLE_PROJECT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../sample-project");

/// Exports the sample project once, and gives the bundle's path.
fn sample_bundle() -> &'static PathBuf {
    use gasworks_runtime::{Library, Project};

    static PATH: OnceLock<PathBuf> = OnceLock::new();
    PATH.get_or_init(|| {
        let path = PathBuf::from(concat!(env!("OUT_DIR"), "/sample.bundle"));
        let library = Library::compile(&Project::load(SAMPLE_PROJECT).unwrap()).unwrap();
        std::fs::write(&path, library.to_bundle()).unwrap();
        path
    })
}

#[test]
fn every_page_with_rust_is_compiled_here() {
    let mut missing: Vec<&str> = env!("SAMPLE_FILES").split(' ').collect();
    missing.retain(|file| !include_str!("lib.rs").contains(&format!("\"/{file}\"")));
    assert!(missing.is_empty(), "include {missing:?} in tests/manual/src/lib.rs");
}

#[test]
fn the_programmers_first_sample_runs() -> Outcome {
    use gasworks_runtime::*;

    include!(concat!(env!("OUT_DIR"), "/programmers.rs"));
    Ok(())
}

#[test]
#[allow(unused_variables, reason = "a sample may end by showing how to get a value")]
fn the_samples_of_shipping_in_a_game_run_in_order() -> Outcome {
    include!(concat!(env!("OUT_DIR"), "/game.rs"));
    Ok(())
}

#[expect(dead_code, reason = "these need a transport, a game loop or the reader's own project")]
mod compiled_only {
    use std::collections::HashMap;
    use std::fs::File;
    use std::io::Write;

    use gasworks_link::Link;
    use gasworks_runtime::net::{AimCheck, Client, ClientId, Input, Notice, Server};
    use gasworks_runtime::{ActorId, Event, Interest, Library, Micros, NoHost, TagId, World};
    use gasworks_watch::LiveLibrary;

    use super::Outcome;

    fn tutorial() -> Outcome {
        include!(concat!(env!("OUT_DIR"), "/tutorial.rs"));
        Ok(())
    }

    fn linked(mut world: World, mut host: NoHost) -> Outcome {
        include!(concat!(env!("OUT_DIR"), "/live-1.rs"));
        Ok(())
    }

    fn reloading(mut host: NoHost, frame: Micros) -> Outcome {
        include!(concat!(env!("OUT_DIR"), "/live-2.rs"));
        Ok(())
    }

    trait ServerTransport {
        fn received(&self) -> impl Iterator<Item = (u64, Vec<u8>)>;
        fn send(&self, player: u64, packet: Vec<u8>);
    }

    fn server(transport: impl ServerTransport, mut world: World, mut host: NoHost, frame: Micros) -> Outcome {
        let mut heroes = HashMap::new();
        include!(concat!(env!("OUT_DIR"), "/multiplayer-1.rs"));
        Ok(())
    }

    trait ClientTransport {
        fn received(&self) -> impl Iterator<Item = Vec<u8>>;
        fn send(&self, packet: Vec<u8>);
    }

    fn client(
        transport: impl ClientTransport,
        (library, mut host, frame): (Library, NoHost, Micros),
        (hero, enemy, skill): (ActorId, ActorId, TagId),
        milliseconds_since_1970: u64,
        fire_was_pressed: bool,
        show: fn(Event),
    ) -> Outcome {
        include!(concat!(env!("OUT_DIR"), "/multiplayer-2.rs"));
        Ok(())
    }
}

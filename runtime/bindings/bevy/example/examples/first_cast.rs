//! The program that docs/bevy.md opens with, against the real `bevy` crate. It needs the sample as `assets/game.bundle`.

include!("../../tests/headless/page/program.rs");

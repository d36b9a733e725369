//! docs/bevy.md, as it stands.

pub mod samples;

use std::process::Command;

use crate::game::SAMPLE;

const PAGE: &str = include_str!("../../../../../../docs/bevy.md");

/// The example package compiles it against the real `bevy`, which is too long a build for these tests.
mod program {
    mod bevy {
        pub mod prelude {
            pub use bevy_app::prelude::*;
            pub use bevy_asset::AssetPlugin;
            pub use bevy_ecs::prelude::*;
            pub use bevy_transform::prelude::*;

            pub struct MinimalPlugins;

            impl Plugin for MinimalPlugins {
                fn build(&self, app: &mut App) {
                    let runner = bevy_app::ScheduleRunnerPlugin::default();
                    app.add_plugins((TaskPoolPlugin::default(), bevy_time::TimePlugin, runner));
                }
            }
        }
    }

    include!("program.rs");

    #[test]
    #[ignore = "another test runs it, in a folder with the bundle"]
    fn run() {
        // It would wait for ever for a hit that never comes.
        std::thread::spawn(|| {
            std::thread::sleep(std::time::Duration::from_secs(120));
            std::process::exit(1);
        });
        main();
    }
}

fn blocks(language: &str) -> Vec<String> {
    let blocks = PAGE.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language));
    blocks.map(|block| block.trim_start().to_owned()).collect()
}

#[test]
fn the_first_program_prints_what_the_page_says() {
    assert_eq!(blocks("rust")[0], include_str!("program.rs"));
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("assets")).unwrap();
    std::fs::write(folder.path().join("assets/game.bundle"), SAMPLE.to_bundle()).unwrap();
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "page::program::run", "--ignored", "--nocapture"])
        .env("BEVY_ASSET_ROOT", folder.path())
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.contains(&blocks("text")[0]), "{output:?}");
}

#[test]
fn each_other_sample_is_compiled() {
    let compiled = include_str!("samples.rs").replace("pub fn", "fn");
    for block in &blocks("rust")[1..] {
        assert!(compiled.contains(block), "samples.rs lacks:\n{block}");
    }
}

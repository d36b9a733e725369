//! A mage against three enemies, with the sample project's content. Edit that content while it runs.
//!
//! `cargo run -p arena [-- PROJECT]`

mod enemies;
mod export;
mod field;
mod fighters;
mod hero;
mod hud;
mod popups;

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use gasworks_bevy::{GasworksPlugin, GasworksSystems, library_is_loaded};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../../sample-project");
const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");
const BUNDLE: &str = "arena.bundle";

fn main() -> AppExit {
    let project = std::env::args().nth(1).unwrap_or_else(|| SAMPLE.to_owned());
    let exporter = match export::Exporter::start(&project) {
        Ok(exporter) => exporter,
        Err(error) => {
            eprintln!("{error}");
            return AppExit::error();
        }
    };
    let window = Window { title: "Gasworks arena".to_owned(), ..default() };
    let bevy = DefaultPlugins
        .set(AssetPlugin { file_path: ASSETS.to_owned(), ..default() })
        .set(WindowPlugin { primary_window: Some(window), ..default() });

    // With no physics to keep in step with, the clock may as well move each frame.
    let gasworks = GasworksPlugin::new(BUNDLE)
        .in_schedule(Update)
        .with_space(field::SPACE)
        .with_mirror(["Health", "MaxHealth"], |[now, most]| fighters::Health { now, most })
        .with_link("Bevy arena");

    let act = (hero::cast, hero::walk, enemies::hunt, enemies::spread);
    let show = (fighters::respawn, fighters::show, popups::spawn, hero::show_reticle, hud::show);
    App::new()
        .add_plugins((bevy, gasworks))
        .insert_resource(ClearColor(Color::srgb_u8(24, 27, 34)))
        .insert_non_send(exporter)
        .add_systems(Startup, (spawn_camera, field::spawn, hero::spawn, enemies::spawn, hud::spawn))
        .add_observer(fighters::dress)
        .add_observer(field::dress_projectile)
        .add_systems(Update, (export::on_save, popups::float))
        .add_systems(Update, act.chain().before(GasworksSystems::Advance).run_if(library_is_loaded))
        .add_systems(
            Update,
            field::keep_inside.after(GasworksSystems::Advance).before(GasworksSystems::Publish),
        )
        .add_systems(Update, show.after(GasworksSystems::Publish))
        .run()
}

fn spawn_camera(mut commands: Commands) {
    let scaling_mode = ScalingMode::AutoMin { min_width: 1280.0, min_height: 720.0 };
    let projection = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::Orthographic(projection)));
}

fn text(words: impl Into<String>, size: f32, at: Vec3) -> impl Bundle {
    (Text2d::new(words), TextFont::from_font_size(size), Transform::from_translation(at))
}

use bevy::prelude::*;
use gasworks_bevy::runtime::Payload;
use gasworks_bevy::{Actor, Gasworks, GasworksPlugin, LibraryLoaded, Space};

#[derive(Component)]
struct Player;

#[derive(Component, PartialEq)]
struct Health(f64);

fn main() {
    let gasworks = GasworksPlugin::new("game.bundle")
        .with_space(Space::new_3d(1.0))
        .with_mirror(["Health"], |[now]| Health(now));
    App::new()
        .add_plugins((MinimalPlugins, AssetPlugin::default(), gasworks))
        .add_systems(Startup, spawn)
        .add_systems(Update, (cast.run_if(on_message::<LibraryLoaded>), report))
        .run();
}

fn spawn(mut commands: Commands) {
    commands.spawn((Player, Actor::new("Mage"), Transform::default()));
    commands.spawn((Actor::new("Dummy"), Transform::from_xyz(0.0, 0.0, -5.0)));
}

fn cast(
    mut gasworks: Gasworks,
    player: Single<Entity, With<Player>>,
    enemy: Single<Entity, (With<Actor>, Without<Player>)>,
) -> Result {
    let target = gasworks.actor(*enemy)?;
    gasworks.activate(*player, "Fireball", &Payload::at(target))?;
    Ok(())
}

fn report(enemies: Query<&Health, (Changed<Health>, Without<Player>)>, mut exit: MessageWriter<AppExit>) {
    for Health(health) in &enemies {
        println!("The dummy has {health} health.");
        if *health < 1000.0 {
            exit.write(AppExit::Success);
        }
    }
}

//! Loads the sample's bundle, plays, saves and restores. `docs/benchmarks/runtime.md` measures its size.

use gasworks_runtime::{Library, Micros, NoHost, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("give the path of the sample's bundle")?;
    let library = Library::from_bundle(&std::fs::read(path)?)?;
    let mut world = World::new(&library, 7);
    let mut host = NoHost;

    let mut game = world.drive(&mut host);
    let hero = game.spawn("Hero")?;
    let knight = game.spawn("Knight")?;
    game.apply(&game.spec("Bleed", hero)?, knight)?;
    game.advance(Micros::from_seconds(3.0))?;

    let (mut restored, _) = World::restore(&library, &world.save(), &mut host)?;
    println!("The knight has {} health.", restored.drive(&mut host).current(knight, "Health")?);
    Ok(())
}

use bevy_app::First;
use bevy_ecs::prelude::*;
use gasworks_bevy::runtime::Library;
use gasworks_bevy::{Actor, GasworksPlugin};

use crate::game::{Game, content};

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Mirrored(pub f64);

#[derive(Resource, Default)]
struct Changes(Vec<f64>);

pub fn watch(game: &mut Game) {
    let note = |changed: Query<&Mirrored, Changed<Mirrored>>, mut changes: ResMut<Changes>| {
        changes.0.extend(changed.iter().map(|mirrored| mirrored.0));
    };
    game.app.init_resource::<Changes>().add_systems(First, note);
}

/// What `Changed` has found since the last time.
pub fn changes(game: &mut Game) -> Vec<f64> {
    game.wait(0.06);
    std::mem::take(&mut game.world().resource_mut::<Changes>().0)
}

fn library(attributes: &str, bonus: u32) -> Library {
    let modifier = format!(r#"(attribute: "Health", op: Add, magnitude: {bonus})"#);
    content(&[
        ("Vitals.attributes.ron", &format!("(attributes: [{attributes}(name: \"Health\", base: 1000)])")),
        ("Vigour.effect.ron", &format!("(duration: Infinite, modifiers: [{modifier}])")),
    ])
}

fn mirroring() -> (Game, Entity) {
    let plugin = GasworksPlugin::default().with_mirror(["Health"], |[now]| Mirrored(now));
    let mut game = Game::playing(&library("", 10), plugin);
    watch(&mut game);
    let dummy = game.spawn("Dummy");
    assert_eq!(changes(&mut game), [1000.0]);
    (game, dummy)
}

#[test]
fn a_mirror_changes_only_with_its_value() {
    let (mut game, dummy) = mirroring();
    let actor = game.actor(dummy);
    let mut set = |values: &[f64]| {
        game.call(|gasworks| {
            values
                .iter()
                .for_each(|value| gasworks.drive().unwrap().set_base(actor, "Health", *value).unwrap());
        });
        changes(&mut game)
    };
    assert_eq!([set(&[]), set(&[5.0]), set(&[5.0]), set(&[9.0, 5.0])], [vec![], vec![5.0], vec![], vec![]]);
}

#[test]
fn a_mirror_follows_a_swap_by_name() {
    let (mut game, dummy) = mirroring();
    game.call(|gasworks| gasworks.apply("Vigour", dummy, dummy)).unwrap();
    assert_eq!(changes(&mut game), [1010.0]);
    for (bonus, wanted) in [(10, vec![]), (20, vec![1020.0])] {
        game.call(|gasworks| gasworks.swap_library(&library(r#"(name: "Armor"), "#, bonus))).unwrap();
        assert_eq!(changes(&mut game), wanted);
    }
}

#[test]
fn a_mirror_follows_a_restore_and_a_replay() {
    let (mut game, dummy) = mirroring();
    let actor = game.actor(dummy);
    let (save, checkpoint) = game
        .call(|gasworks| gasworks.world().map(|world| (world.save(), world.checkpoint(actor).unwrap())))
        .unwrap();
    let replay = |game: &mut Game| {
        game.call(|gasworks| gasworks.drive().unwrap().replay(&checkpoint, |_| ())).unwrap();
    };
    let restore = |game: &mut Game| {
        game.call(|gasworks| gasworks.restore(&save)).unwrap();
        game.wait(0.1);
        game.world().entity_mut(dummy).insert(Actor::existing(actor));
    };
    for go_back in [&replay as &dyn Fn(&mut Game), &restore] {
        go_back(&mut game);
        assert!(changes(&mut game).is_empty());
        game.call(|gasworks| gasworks.apply("Vigour", dummy, dummy)).unwrap();
        assert_eq!(changes(&mut game), [1010.0]);
        go_back(&mut game);
        assert_eq!(changes(&mut game), [1000.0]);
    }
}

#[derive(Component, PartialEq)]
struct Misspelt;

#[test]
fn only_an_actor_with_all_its_attributes_has_a_mirror() {
    let plugin = GasworksPlugin::default()
        .with_mirror(["Health", "Mana"], |[health, mana]| Mirrored(health + mana))
        .with_mirror(["Helth"], |_| Misspelt);
    let mut game = Game::with(plugin);
    let (mage, _) = (game.spawn("Mage"), game.spawn("Dummy"));
    game.app.update();
    assert_eq!((game.all_with::<Mirrored>(), game.all_with::<Misspelt>()), (vec![mage], vec![]));
    assert_eq!(game.world().get(mage), Some(&Mirrored(500.0)));
    let actor = game.actor(mage);
    game.call(|gasworks| gasworks.drive().unwrap().remove_set(actor, "Energy")).unwrap();
    game.app.update();
    assert_eq!(game.all_with::<Mirrored>(), []);
}

//! Real files, which Bevy's own watcher follows.

use std::time::{Duration, Instant};

use bevy_asset::{AssetLoadFailedEvent, AssetPlugin};
use bevy_ecs::message::Message;
use gasworks_bevy::runtime::{self, EffectId, EventKind, Library};
use gasworks_bevy::{ActorMessage, Error, GasworksBundle, GasworksPlugin, LibraryLoaded, Named};
use tempfile::TempDir;

use crate::game::{Game, content};

type Failure = AssetLoadFailedEvent<GasworksBundle>;

const TROLL: (&str, &str) = ("Troll.actor.ron", r#"(sets: ["Vitals"], values: {"Health": 2000})"#);

/// Each effect takes so much health a second.
pub fn library(effects: &[(&str, u32)], actors: &[(&str, &str)]) -> Library {
    let effects = effects.iter().map(|(name, damage)| {
        let modifiers = format!(r#"[(attribute: "Health", op: Add, magnitude: -{damage})]"#);
        let text = format!(
            "(duration: Infinite, period: (every: 1, on_application: false), modifiers: {modifiers})"
        );
        (format!("{name}.effect.ron"), text)
    });
    let effects: Vec<_> = effects.collect();
    let files = effects.iter().map(|(name, text)| (name.as_str(), text.as_str()));
    content(&files.chain(actors.iter().copied()).collect::<Vec<_>>())
}

/// Whole or not at all, as `gasworks export` does.
fn export(assets: &TempDir, bytes: &[u8]) {
    let draft = tempfile::NamedTempFile::new_in(assets.path()).unwrap();
    std::fs::write(&draft, bytes).unwrap();
    draft.persist(assets.path().join("game.bundle")).unwrap();
}

fn watching(first_bundle: Option<&[u8]>) -> (Game, TempDir) {
    let assets = TempDir::new().unwrap();
    first_bundle.into_iter().for_each(|bytes| export(&assets, bytes));
    let file_path = assets.path().canonicalize().unwrap().display().to_string();
    let mut game =
        Game::unloaded((AssetPlugin { file_path, ..Default::default() }, GasworksPlugin::new("game.bundle")));
    game.listen::<LibraryLoaded>();
    game.listen::<Failure>();
    (game, assets)
}

/// The game's clock stands still meanwhile. The limit only keeps a broken watcher from hanging the tests.
pub fn next<M: Message>(game: &mut Game) -> M {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(60) {
        if let Some(message) = game.heard().into_iter().next() {
            return message;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("no {} came", std::any::type_name::<M>());
}

#[test]
fn a_changed_file_changes_an_effect_that_is_running() {
    let (mut game, assets) = watching(Some(&library(&[("Rot", 10), ("Wilt", 1)], &[]).to_bundle()));
    let dummy = game.spawn("Dummy");
    assert!(!next::<LibraryLoaded>(&mut game).is_reload);
    game.call(|gasworks| ["Rot", "Wilt"].map(|effect| gasworks.apply(effect, dummy, dummy).unwrap()));
    game.wait(2.5);

    export(&assets, &library(&[("Rot", 100)], &[]).to_bundle());
    let reload = next::<LibraryLoaded>(&mut game);
    assert!(reload.is_reload && reload.carry_over.lost().any(|what| what.contains("Wilt")), "{reload:?}");
    game.wait(0.5);
    assert_eq!(game.health(dummy), 1000.0 - 2.0 * (10.0 + 1.0) - 100.0);
}

#[test]
fn a_damaged_file_gives_its_reason_and_the_old_content_plays_until_it_is_mended() {
    let (mut game, assets) = watching(Some(&library(&[("Rot", 10)], &[]).to_bundle()));
    let dummy = game.spawn("Dummy");
    next::<LibraryLoaded>(&mut game);
    game.call(|gasworks| gasworks.apply("Rot", dummy, dummy)).unwrap();

    let mended = library(&[("Rot", 100)], &[]).to_bundle();
    export(&assets, &mended[..mended.len() - 1]);
    let reason = next::<Failure>(&mut game).error.to_string();
    assert!(reason.contains("game.bundle") && reason.contains("damaged"), "{reason}");
    game.wait(1.0);
    assert_eq!(game.health(dummy), 1000.0 - 10.0);

    export(&assets, &mended);
    next::<LibraryLoaded>(&mut game);
    game.wait(1.0);
    assert_eq!(game.health(dummy), 990.0 - 100.0);
}

#[test]
fn an_actor_waits_for_a_missing_file_and_then_for_its_template() {
    let (mut game, assets) = watching(None);
    let troll = game.spawn("Troll");
    next::<Failure>(&mut game);
    assert_eq!(game.call(|gasworks| gasworks.actor(troll)), Err(Error::NotLoaded));

    export(&assets, &library(&[], &[]).to_bundle());
    next::<LibraryLoaded>(&mut game);
    assert!(matches!(game.call(|gasworks| gasworks.actor(troll)), Err(Error::NotSpawned(..))));

    export(&assets, &library(&[], &[TROLL]).to_bundle());
    next::<LibraryLoaded>(&mut game);
    assert_eq!(game.health(troll), 2000.0);
}

#[test]
fn names_specs_and_messages_never_mean_something_else_after_a_reload() {
    static ROT: Named<EffectId> = Named::new("Rot");
    let before = library(&[("Rot", 10)], &[]);
    let after = library(&[("Ache", 500), ("Rot", 10)], &[]);
    assert_eq!(before.id::<EffectId>("Rot"), after.id("Ache"), "the old id must now name another effect");

    let mut game = Game::unloaded(GasworksPlugin::default());
    let dummy = game.spawn("Dummy");
    game.call(|gasworks| {
        gasworks.swap_library(&before).unwrap();
        let spec = gasworks.spec(&ROT, dummy).unwrap();
        gasworks.apply_spec(&spec, dummy).unwrap();
        gasworks.swap_library(&after).unwrap();
        assert_eq!(gasworks.apply_spec(&spec, dummy), Err(runtime::Error::OtherLibrary.into()));
        gasworks.apply(&ROT, dummy, dummy).unwrap();
    });
    let applied = game.heard::<ActorMessage>().into_iter().filter_map(|message| match message.event.kind {
        EventKind::Applied { effect, .. } => Some(ROT.is(effect, &message.library)),
        _ => None,
    });
    assert_eq!(applied.collect::<Vec<_>>(), [true, true]);
    game.wait(1.0);
    assert_eq!(game.health(dummy), 1000.0 - 2.0 * 10.0);

    let gone = ROT.id(&library(&[], &[]));
    assert!(matches!(gone, Err(Error::Runtime(runtime::Error::UnknownName(_)))));
}

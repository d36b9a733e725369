//! The manual's pictures. A scene follows its page's steps in the editor, and checks what the page says of them.
//!
//! `UPDATE_MANUAL=1 cargo test --workspace --test end_to_end pictures -- --ignored` takes them all again.

mod camera;
mod panes;
mod raster;
mod tutorials;

use std::collections::BTreeSet;

use crate::sandbox::{files_in, repository};

/// A test for each scene, which gives one picture for each of its names.
macro_rules! scenes {
    ($($module:ident::$scene:ident => [$($name:literal),+],)+) => {
        const NAMES: &[&str] = &[$($($name),+),+];

        $(
            #[test]
            #[ignore = "slow; run it to take the manual's pictures"]
            fn $scene() {
                keep([$($name),+], $module::$scene());
            }
        )+
    };
}

scenes! {
    tutorials::first_effect => ["tutorial"],
    tutorials::first_ability => ["first-ability"],
    tutorials::balancing => ["balancing-meters", "balancing-why", "sweep", "balancing-pin", "balancing-tests"],
    panes::meteor => ["editor"],
    panes::sheet => ["sheet"],
    panes::quick_look => ["timeline"],
    panes::why => ["why"],
    panes::meters => ["meters"],
    panes::stronger_bleed => ["usages", "table", "compare", "tests"],
    panes::import => ["import"],
    panes::network => ["network"],
    panes::recording => ["recording"],
    panes::recovery => ["recovery"],
}

/// It shows the Bevy example, and not the editor. `docs/generated.md` says how it is taken.
const BY_HAND: &str = "bevy";

fn keep<const N: usize>(names: [&str; N], pictures: [raster::Picture; N]) {
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        for (name, picture) in names.into_iter().zip(pictures) {
            std::fs::write(repository(&format!("docs/images/{name}.png")), picture.png()).unwrap();
        }
    }
}

#[test]
fn the_manual_holds_and_shows_the_pictures_that_the_scenes_take_and_no_others() {
    let taken: BTreeSet<String> = NAMES.iter().chain([&BY_HAND]).map(|name| format!("{name}.png")).collect();
    assert_eq!(BTreeSet::from_iter(files_in(&repository("docs/images")).into_keys()), taken);

    let pages = crate::manual::pages().map(|page| std::fs::read_to_string(page).unwrap());
    let text: String = pages.collect();
    let targets = text.split("![").skip(1).filter_map(|rest| rest.split_once("](")?.1.split(')').next());
    let shown = targets.filter_map(|target| Some(target.split_once("images/")?.1)).map(str::to_owned);
    assert_eq!(BTreeSet::from_iter(shown), taken);
}

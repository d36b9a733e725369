//! Files as Windows programs save them.

use std::fs;

use gasworks_schemas::assets::Asset;
use gasworks_schemas::store::save_changes;

use crate::fixture::{effect, problems};
use crate::folder::{A, B, folder, moved};

const TEXT: &str = "// 火 🔥\n(\n    chance: 0.5,\n)\n";

/// In each encoding, with and without a byte order mark, and with each line ending.
fn forms(text: &str) -> Vec<Vec<u8>> {
    let texts =
        ["\n", "\r\n"].map(|end| ["", "\u{feff}"].map(|mark| mark.to_owned() + &text.replace('\n', end)));
    let encodings = |text: &String| {
        let wide = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        [text.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)]
    };
    texts.iter().flatten().flat_map(encodings).collect()
}

#[test]
fn each_form_loads_and_is_kept_through_an_edit_and_a_move() {
    for (bytes, expected) in forms(TEXT).into_iter().zip(forms(&TEXT.replace("0.5", "0.25"))) {
        let (folder, on_disk) = folder(&[(A, &bytes)]);
        assert_eq!(on_disk.asset(A), Some(&Asset::Effect(effect(TEXT))), "{bytes:?}");
        let mut wanted = moved(&on_disk, A, B);
        wanted.insert(wanted.file(B).unwrap().edited(Asset::Effect(effect("(chance: 0.25)"))).unwrap());
        save_changes(folder.path(), &on_disk, &wanted).unwrap();
        assert_eq!(fs::read(folder.path().join(B)).unwrap(), expected);
    }
}

#[test]
fn a_problem_has_the_same_place_in_each_form() {
    for bytes in forms("// 火\n(parent: \"Gone\")") {
        let found = problems(&folder(&[(A, &bytes)]).1);
        assert!(found[0].starts_with("A.effect.ron:2:10: no effect `Gone`"), "{found:?}");
    }
}

#[test]
fn bytes_that_are_not_text_are_reported_with_the_cause() {
    for (bytes, said) in [
        (
            &b"// caf\xe9\n()"[..],
            "1:7: line 1 is not UTF-8 text; the file seems to be in a Windows code page",
        ),
        (b"\xff\xfe(\0\n\0)", "2:1: line 2 is not UTF-16 text"),
        (b"\xff\xfe(\0\0\xd8)\0", "1:2: line 1 is not UTF-16 text"),
        (b"\xff\xfe\0\0(\0\0\0)\0\0\0", "1:1: line 1 is not UTF-16 text"),
        (b"\0\0\0\0", "1:1: line 1 is not UTF-8 text; save the file again as UTF-8"),
    ] {
        let (_folder, project) = folder(&[(A, bytes)]);
        assert!(problems(&project)[0].contains(said), "{:?}", problems(&project));
        assert!(project.file(A).unwrap().is_opaque());
    }
}

#[test]
fn old_mac_line_endings_are_named_where_they_hide_the_asset() {
    let (_folder, project) =
        folder(&[(A, TEXT.replace('\n', "\r").as_bytes()), (B, b"(\r    chance: 0.5,\r)\r")]);
    assert!(matches!(&problems(&project)[..], [found] if found.contains("a carriage return alone")));
}

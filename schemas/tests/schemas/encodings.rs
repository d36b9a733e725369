//! Files as Windows programs save them.

use std::fs;

use gasworks_schemas::assets::{Asset, NameKind};
use gasworks_schemas::names::Names;
use gasworks_schemas::store::save_changes;
use gasworks_schemas::{AssetFile, Project};

use crate::fixture::{effect, problems, project};
use crate::folder::{A, B, folder, moved};

const TEXT: &str = "// 火 🔥\n(\n    chance: 0.5,\n)\n";

/// In each encoding, and with each line ending.
fn forms(text: &str) -> Vec<Vec<u8>> {
    let encodings = |text: String| {
        let marked = format!("\u{feff}{text}");
        let wide = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        [text.into_bytes(), marked.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)]
    };
    ["\n", "\r\n"].into_iter().flat_map(|end| encodings(text.replace('\n', end))).collect()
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
        (&b"// caf\xe9\n()"[..], "1:7: line 1 is not UTF-8 text; save the file again as UTF-8"),
        (b"\xff\xfe(\0\n\0)", "2:1: line 2 is not UTF-16LE text"),
        (b"\xff\xfe(\0\0\xd8)\0", "1:2: line 1 is not UTF-16LE text"),
        (b"\xff\xfe\0\0(\0\0\0)\0\0\0", "1:1: line 1 is not UTF-16LE text"),
        (b"(\0)\0", "1:2: line 1 is not UTF-8 text"),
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

#[test]
fn a_line_break_in_a_string_is_the_same_in_each_form() {
    for bytes in forms("(description: \"One\ntwo\\r\\n\", chance: r#\"0.5 *\n1\"#)") {
        let expected = effect(r#"(description: "One\ntwo\r\n", chance: "0.5 *\n1")"#);
        assert_eq!(folder(&[(A, &bytes)]).1.asset(A), Some(&Asset::Effect(expected)));
    }
}

#[test]
fn a_character_that_cannot_be_seen_is_named() {
    for (text, said) in [
        ("(chance:\u{a0}0.5)", "1:9: this is a no-break space (U+00A0)"),
        ("(\n\u{a0}\u{a0}chance: 0.5)", "2:1: this is a no-break space"),
        ("(chance: 0.5\u{200b})", "1:13: this is a zero-width space"),
        ("(chance:\u{3000}0.5)", "1:9: this is a special space (U+3000)"),
        ("\u{feff}\u{feff}()", "1:1: this is a stray byte order mark"),
        ("(parent: \"B\u{a0}\")", "written with a no-break space"),
    ] {
        let found = problems(&folder(&[(A, text.as_bytes())]).1);
        assert!(found[0].contains(said), "{found:?}");
    }
    let harmless = "// a\u{a0}b\n(description: \"5\u{a0}m\", chance: \"1\u{a0}/ 2\")";
    assert_eq!(problems(&folder(&[(A, harmless.as_bytes())]).1), [""; 0]);
}

#[test]
fn a_name_is_the_same_composed_and_decomposed() {
    for [declared, used] in
        [["Épée", "e\u{301}pe\u{301}e"], ["E\u{301}pe\u{301}e", "épée"], ["\u{1112}\u{1161}", "하"]]
    {
        let (path, tags) =
            (format!("{declared}.effect.ron"), format!(r#"(tags: {{"{declared}.A": "", "{used}.B": ""}})"#));
        let user = format!(r#"(parent: "{used}", tags: ["{used}.A", "{declared}.B"])"#);
        let project = project(&[(&path, "()"), ("More.tags.ron", &tags), (A, &user)]);
        assert_eq!(problems(&project), [""; 0]);
        let names = Names::new(&project);
        let parent = names.find(NameKind::Tag, used).unwrap();
        assert_eq!(names.tag_nodes()[parent as usize].end, parent + 3);
    }
    let twins = project(&[("é.effect.ron", "()"), ("e\u{301}.effect.ron", "()")]);
    assert_eq!(twins.file("e\u{301}.effect.ron").unwrap().name(), "é");
    assert!(problems(&twins)[0].contains("is also declared"));
}

#[test]
fn a_file_cannot_declare_a_name_in_two_forms() {
    for (text, said) in [
        (r#"(duration: Infinite, vars: {"1": 0, "2": 0})"#, "listed twice"),
        (r#"(on_applied: [Let(name: "1", value: 0), Let(name: "2", value: 0)])"#, "composed in another way"),
    ] {
        let text = text.replace('1', "\u{d558}").replace('2', "\u{1112}\u{1161}");
        let found = problems(&project(&[(A, &text)]));
        assert!(found.iter().any(|problem| problem.contains(said)), "{found:?}");
    }
}

#[test]
fn the_names_in_a_bundle_keep_their_numbers_however_they_are_composed() {
    let names = ["e\u{301}", "f", "é"];
    let bare = |name| AssetFile::bare(&format!("{name}.effect.ron"), Asset::Effect(effect("()"))).into();
    let project = Project::of(names.map(bare).into(), Vec::new());
    assert_eq!(names.map(|name| Names::new(&project).find(NameKind::Effect, name).unwrap()), [0, 1, 2]);
    assert!(project.check().iter().all(|problem| problem.file() == "gasworks.ron"));
}

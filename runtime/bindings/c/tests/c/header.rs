//! `gasworks.h`, and the header of constants that goes with it.

use std::fs;

use gasworks_build::Output;
use gasworks_c::GW_ABI_VERSION;

use crate::workshop::{Linking, Workshop, in_crate, library_of, sample};

pub fn generated() -> String {
    let (config, mut text) = (cbindgen::Config::from_file(in_crate("cbindgen.toml")).unwrap(), Vec::new());
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(in_crate("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut text);
    String::from_utf8(text).unwrap()
}

#[test]
fn the_header_says_what_the_code_says() {
    let (path, header) = (in_crate("include/gasworks.h"), generated());
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        fs::write(&path, &header).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == header,
        "gasworks.h is outdated; its first lines say how to update it"
    );
}

/// Each on one line, without comments.
pub fn declarations(header: &str) -> Vec<String> {
    let (mut all, mut open) = (Vec::new(), String::new());
    for line in header.split_once("#include <stdint.h>").unwrap().1.lines().map(str::trim) {
        if line.starts_with("#define") {
            all.push(line.to_owned());
        } else if !line.starts_with(['#', '/']) && !line.contains("extern \"C\"") {
            open = format!("{open} {line}");
            if open.ends_with(';') && open.contains('{') == open.contains('}') {
                all.push(std::mem::take(&mut open).split_whitespace().collect::<Vec<_>>().join(" "));
            }
        }
    }
    all
}

/// `abi-N.txt` has the declarations that version N added or grew, and is never updated once that is released.
#[test]
fn every_released_declaration_stands_and_a_struct_only_grows_at_its_end() {
    let files = (1..=GW_ABI_VERSION).map(|version| in_crate(&format!("tests/c/abi-{version}.txt")));
    let frozen: String = files.map(|file| fs::read_to_string(file).unwrap()).collect();
    let today = declarations(&generated());
    for line in frozen.lines() {
        let start = line.rsplit_once('}').filter(|_| line.contains("{ size_t size;")).map(|(start, _)| start);
        let stands = |own: &String| own == line || start.is_some_and(|start| own.starts_with(start));
        assert!(today.iter().any(stands), "this has changed: {line}");
    }
    let is_new = |own: &&String| !own.contains("GW_ABI_VERSION") && !frozen.lines().any(|line| line == *own);
    let new: Vec<_> = today.iter().filter(is_new).map(String::as_str).collect();
    assert!(new.is_empty(), "raise GW_ABI_VERSION, and put these in its abi-N.txt:\n{}", new.join("\n"));
}

/// A field that a later version put into padding would be read from whatever an older game left there.
#[test]
fn the_headers_are_c99_and_cpp_and_no_struct_has_padding() {
    let workshop = Workshop::for_game(&sample());
    workshop.write("both.c", "#include \"names.h\"\ngw_id bleed(void) { return GWN_EFFECT_BLEED; }\n");
    for (compiler, language) in [("cc", ["-xc", "-std=c99"]), ("c++", ["-xc++", "-std=c++11"])] {
        workshop.compile(compiler, &[language[0], language[1], "-Wpadded", "-c", "both.c"]).unwrap();
        let symbols = workshop.run("nm", &["-u", "both.o"]).unwrap();
        assert!(symbols.lines().any(|symbol| symbol.ends_with("gw_name")), "mangled: {symbols}");
    }
}

#[test]
fn any_name_reaches_the_library_and_a_rename_breaks_the_build() {
    let library = library_of(&in_crate("../build/tests/build/odd-names"));
    let workshop = Workshop::for_game(&library);
    let header = workshop.run("cat", &["names.h"]).unwrap();
    let tags = header.lines().filter_map(|line| line.strip_prefix("#define GWN_TAG_")?.split(' ').next());
    let prints: String = tags.map(|tag| format!("puts(gw_name_text(GWN_TAG_{tag}));\n")).collect();
    let source = format!(
        "#include <stdio.h>\n#include \"names.h\"\nint main(void) {{\n{prints}return !GWN_EFFECT_2_HANDED;\n}}\n"
    );
    let printed = workshop.play(&workshop.build(&workshop.write("odd.c", &source), Linking::Shared), &[]);

    let mut tags: Vec<&str> = library.ids::<gasworks_runtime::TagId>().map(|tag| library.name(tag)).collect();
    tags.sort();
    assert_eq!(printed.lines().collect::<Vec<_>>(), tags);
    workshop.compile("c++", &["-xc++", "-std=c++11", "-fsyntax-only", "odd.c"]).unwrap();

    let mut project = library.checked().project().clone();
    let moved = project.file("2Handed.effect.ron").unwrap().moved("TwoHanded.effect.ron");
    project.remove("2Handed.effect.ron");
    project.insert(moved);
    workshop.export(&gasworks_runtime::Library::compile(&project).unwrap(), Output::C, "names.h");
    assert!(workshop.compile("cc", &["-fsyntax-only", "odd.c"]).unwrap_err().contains("GWN_EFFECT_2_HANDED"));
}

//! Copies the Rust of each page to a file in `OUT_DIR`, as one block. Lines keep their numbers, so the compiler's
//! errors point into the page.

use std::path::Path;
use std::{env, fs};

/// Bevy is too long a build for this workspace, and `gasworks-build` tests `ship-it.md` as a whole crate.
const SKIPPED: [&str; 2] = ["bevy", "ship-it"];
/// The samples of these pages belong to different programs, so each gets a file.
const SPLIT: [&str; 2] = ["live", "multiplayer"];

fn main() {
    let mut files = Vec::new();
    for root in ["../../README.md", "../../docs"] {
        println!("cargo::rerun-if-changed={root}");
        for entry in walkdir::WalkDir::new(root) {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|extension| extension == "md") {
                files.extend(copy_samples(&path));
            }
        }
    }
    println!("cargo::rustc-env=SAMPLE_FILES={}", files.join(" "));
}

/// Gives the names of the files that it wrote.
fn copy_samples(page: &Path) -> Vec<String> {
    let name = page.file_stem().unwrap().to_str().unwrap();
    let text = fs::read_to_string(page).unwrap();
    let count = text.lines().filter(|line| is_rust_fence(line)).count();
    if count == 0 || SKIPPED.contains(&name) {
        Vec::new()
    } else if SPLIT.contains(&name) {
        (1..=count).map(|number| write(format!("{name}-{number}.rs"), &text, Some(number))).collect()
    } else {
        vec![write(format!("{name}.rs"), &text, None)]
    }
}

fn is_rust_fence(line: &str) -> bool {
    line.trim_start().starts_with("```rust")
}

/// Writes the page with all but its samples blanked, or all but the sample with the number `only`.
fn write(file: String, page: &str, only: Option<usize>) -> String {
    let mut code = String::from("{");
    let mut number = 0;
    let mut is_copying = false;
    for line in page.lines() {
        if is_rust_fence(line) {
            number += 1;
            is_copying = only.is_none_or(|only| only == number);
        } else if line.trim() == "```" {
            is_copying = false;
        } else if is_copying {
            code += line;
        }
        code.push('\n');
    }
    // A whole program is called, which also keeps it from being dead code.
    if code.contains("fn main()") {
        code += "main()?;\n";
    }
    for bundle in ["\"sample.bundle\"", "\"arena.bundle\""] {
        code = code.replace(bundle, "sample_bundle()");
    }
    code = code.replace("\"sample-project\"", "SAMPLE_PROJECT");
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap()).join(&file), code + "}\n").unwrap();
    file
}

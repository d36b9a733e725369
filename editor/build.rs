//! Builds the sample project into the binary.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = env::var("CARGO_MANIFEST_DIR")?;
    // `cargo package` leaves sibling folders out but follows the `sample` link. A checkout without links, as is
    // usual on Windows, has the sibling.
    let candidates = ["sample", "../sample-project"].map(|folder| Path::new(&root).join(folder));
    let sample = candidates
        .iter()
        .find(|folder| folder.join("gasworks.ron").is_file())
        .ok_or("the sample project is missing")?;
    println!("cargo::rerun-if-changed={}", sample.display());

    let (mut texts, mut images) = (String::from("&[\n"), String::from("&[\n"));
    for entry in walkdir::WalkDir::new(sample).sort_by_file_name() {
        let path = entry?.into_path();
        let relative = path.strip_prefix(sample)?.to_string_lossy().replace('\\', "/");
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("ron") => writeln!(texts, "({relative:?}, include_str!({path:?})),")?,
            Some("png") => writeln!(images, "({relative:?}, include_bytes!({path:?})),")?,
            _ => {}
        }
    }
    let out = env::var("OUT_DIR")?;
    fs::write(Path::new(&out).join("sample.rs"), texts + "]")?;
    Ok(fs::write(Path::new(&out).join("sample_images.rs"), images + "]")?)
}

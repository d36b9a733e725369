//! Builds the sample projects into the binary.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// Each one's link in this crate, and the folder that it leads to.
const SAMPLES: [(&str, &str); 2] = [("sample", "../sample-project"), ("tactics", "../sample-tactics")];

fn main() -> Result<(), Box<dyn Error>> {
    let (root, out) = (env::var("CARGO_MANIFEST_DIR")?, env::var("OUT_DIR")?);
    for (link, sibling) in SAMPLES {
        // `cargo package` leaves sibling folders out but follows links. A checkout without links, as is usual on
        // Windows, has the sibling.
        let candidates = [link, sibling].map(|folder| Path::new(&root).join(folder));
        let sample = candidates
            .iter()
            .find(|folder| folder.join("gasworks.ron").is_file())
            .ok_or_else(|| format!("{sibling} is missing"))?;
        println!("cargo::rerun-if-changed={}", sample.display());
        fs::write(Path::new(&out).join(format!("{link}.rs")), embedded(sample)?)?;
    }
    Ok(())
}

/// The code of a `starter::Files`.
fn embedded(sample: &Path) -> Result<String, Box<dyn Error>> {
    let (mut texts, mut images) = (String::new(), String::new());
    for entry in walkdir::WalkDir::new(sample).sort_by_file_name() {
        let path = entry?.into_path();
        let relative = path.strip_prefix(sample)?.to_string_lossy().replace('\\', "/");
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("ron") => writeln!(texts, "({relative:?}, include_str!({path:?})),")?,
            Some("png") => writeln!(images, "({relative:?}, include_bytes!({path:?})),")?,
            _ => {}
        }
    }
    Ok(format!("Files {{ texts: &[{texts}], images: &[{images}] }}"))
}

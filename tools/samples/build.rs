//! Lists the samples' files for `lib.rs`.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let (root, out) = (env::var("CARGO_MANIFEST_DIR")?, env::var("OUT_DIR")?);
    for sample in ["sample-project", "sample-tactics"] {
        println!("cargo::rerun-if-changed={sample}");
        fs::write(Path::new(&out).join(format!("{sample}.rs")), embedded(&Path::new(&root).join(sample))?)?;
    }
    Ok(())
}

/// The code of a `Files`.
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

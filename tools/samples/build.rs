//! Lists the files of the samples and the manual for `lib.rs`.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let (root, out) = (env::var("CARGO_MANIFEST_DIR")?, env::var("OUT_DIR")?);
    for (folder, extension) in [("sample-project", "ron"), ("sample-tactics", "ron"), ("docs", "md")] {
        println!("cargo::rerun-if-changed={folder}");
        let code = embedded(&Path::new(&root).join(folder), extension)?;
        fs::write(Path::new(&out).join(format!("{folder}.rs")), code)?;
    }
    Ok(())
}

/// The code of a `Files`, whose texts have this extension.
fn embedded(folder: &Path, text_extension: &str) -> Result<String, Box<dyn Error>> {
    let (mut texts, mut images) = (String::new(), String::new());
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        let relative = path.strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
        match path.extension().and_then(|extension| extension.to_str()) {
            Some(extension) if extension == text_extension => {
                writeln!(texts, "({relative:?}, include_str!({path:?})),")?
            }
            Some("png") => writeln!(images, "({relative:?}, include_bytes!({path:?})),")?,
            _ => {}
        }
    }
    Ok(format!("Files {{ texts: &[{texts}], images: &[{images}] }}"))
}

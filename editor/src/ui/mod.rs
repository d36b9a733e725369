pub fn launch(_: Option<std::path::PathBuf>) -> Result<(), String> {
    Ok(())
}

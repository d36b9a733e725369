//! How an editor finds the games on its own computer: each keeps a file in a folder of the user's while it runs.

use std::io::{self, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

/// A game that an editor can attach to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// What the game calls itself.
    pub name: String,
    /// Where it listens.
    pub address: SocketAddr,
    /// What lets an editor in.
    pub token: String,
}

/// `GASWORKS_GAMES`, or else a folder among the user's local data.
pub fn listings_folder() -> Option<PathBuf> {
    let usual = || Some(directories::ProjectDirs::from("", "", "gasworks")?.data_local_dir().join("games"));
    std::env::var_os("GASWORKS_GAMES").map(PathBuf::from).or_else(usual)
}

/// The file lasts as long as the value, and only the user can read it.
pub(crate) fn publish(folder: &Path, listing: &Listing) -> io::Result<NamedTempFile> {
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().prefix("game-").suffix(".json").tempfile_in(folder)?;
    file.write_all(&serde_json::to_vec(listing)?)?;
    Ok(file)
}

/// The games that run, the newest first. It deletes the files of those that were killed, and may wait on a socket.
pub fn listings(folder: &Path) -> Vec<Listing> {
    let mut found = Vec::new();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let bytes = std::fs::read(entry.path()).unwrap_or_default();
        let Ok(listing) = serde_json::from_slice::<Listing>(&bytes) else { continue };
        // Windows takes two seconds to say that nothing listens.
        match TcpStream::connect_timeout(&listing.address, Duration::from_secs(3)) {
            Ok(_) => found.push((entry.metadata().and_then(|about| about.modified()).ok(), listing)),
            Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => {
                _ = std::fs::remove_file(entry.path());
            }
            Err(_) => {}
        }
    }
    found.sort_by_key(|(since, _)| std::cmp::Reverse(*since));
    // A game on a fixed port makes the files of its earlier runs seem alive.
    let mut addresses = std::collections::HashSet::new();
    found
        .into_iter()
        .map(|(_, listing)| listing)
        .filter(|listing| addresses.insert(listing.address))
        .collect()
}

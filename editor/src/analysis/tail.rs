//! A game's recording on disk, read as it grows.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gasworks_runtime::Recording;

/// Hours of a game. More would be gigabytes once it is read.
const MAX_BYTES: u64 = 256 << 20;
/// So much of what was read last is compared, to tell a file that has grown from one that was begun again.
const OVERLAP: usize = 64;

#[derive(Clone)]
pub struct Tail {
    pub path: PathBuf,
    pub recording: Recording,
    /// Why the rest cannot be read.
    pub fault: Option<String>,
    /// How often the file has been begun again.
    pub restarts: u64,
    length: u64,
    last_bytes: Vec<u8>,
    seen: Option<(u64, Option<SystemTime>)>,
}

impl Tail {
    /// Only looks at the first bytes, so it is quick.
    pub fn open(path: &Path) -> Result<Self, String> {
        let (mut start, failed) =
            (Vec::new(), |why: &dyn std::fmt::Display| format!("cannot open {}: {why}", path.display()));
        File::open(path).and_then(|file| file.take(8).read_to_end(&mut start)).map_err(|why| failed(&why))?;
        Recording::default().extend(&start).map_err(|why| failed(&why))?;
        Ok(Self::unread(path, 0))
    }

    fn unread(path: &Path, restarts: u64) -> Self {
        let (path, recording) = (path.to_owned(), Recording::default());
        Self { path, recording, fault: None, restarts, length: 0, last_bytes: Vec::new(), seen: None }
    }

    fn stamp(&self) -> Option<(u64, Option<SystemTime>)> {
        self.path.metadata().ok().map(|about| (about.len(), about.modified().ok()))
    }

    /// A file that has gone has no news, and what was read of it stays.
    pub fn has_news(&self) -> bool {
        self.stamp().is_some_and(|stamp| Some(stamp) != self.seen)
    }

    pub fn catch_up(&mut self) {
        let stamp = self.stamp();
        if let Err(why) = self.read_on() {
            self.fault = Some(why.to_string());
        }
        self.seen = stamp;
    }

    fn read_on(&mut self) -> io::Result<()> {
        let (mut file, mut bytes) = (File::open(&self.path)?, Vec::new());
        let from = self.length - self.last_bytes.len() as u64;
        file.seek(SeekFrom::Start(from))?;
        file.take(MAX_BYTES - from).read_to_end(&mut bytes)?;
        let Some(new) = bytes.strip_prefix(&self.last_bytes[..]) else {
            *self = Self::unread(&self.path, self.restarts + 1);
            return self.read_on();
        };
        self.length += new.len() as u64;
        let too_long =
            (self.length >= MAX_BYTES).then(|| format!("only its first {} MiB are read", MAX_BYTES >> 20));
        self.fault = self.recording.extend(new).err().map(|why| why.to_string()).or(too_long);
        self.last_bytes = bytes[bytes.len().saturating_sub(OVERLAP)..].to_vec();
        Ok(())
    }
}

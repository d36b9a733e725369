//! Finds words in the manual.

use std::sync::LazyLock;

use super::{Block, Spot, pages};

const MAX_HITS: usize = 40;

/// A block's words, in lower case.
struct Entry {
    spot: Spot,
    /// Tells the sections of all pages apart.
    section: usize,
    /// The page's title and the section's heading.
    trail: String,
    words: String,
    /// The letters of what a heading or a row is about.
    name: String,
}

fn letters(text: &str) -> String {
    text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

fn entries() -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut section = 0;
    let mut trail = String::new();
    for page in pages() {
        for (index, block) in page.blocks().iter().enumerate() {
            let name = match block {
                Block::Heading { text, .. } => {
                    section += 1;
                    trail = format!("{} {}", page.title(), text.plain()).to_lowercase();
                    text.plain()
                }
                Block::Row { is_head: true, .. } => continue,
                Block::Row { cells, .. } => cells.first().map(|cell| cell.plain()).unwrap_or_default(),
                _ => String::new(),
            };
            entries.push(Entry {
                spot: Spot { page, block: index },
                section,
                trail: trail.clone(),
                words: block.plain().to_lowercase(),
                // A function goes by its name, without its arguments.
                name: letters(name.split('(').next().unwrap_or_default()),
            });
        }
    }
    entries
}

impl Entry {
    /// How many of the words it lacks, not counting short ones. `None` if that is more than half.
    fn missing(&self, words: &[&str]) -> Option<u8> {
        let telling = words.iter().filter(|word| word.len() > 3);
        let (found, missing): (Vec<&&str>, _) = telling.partition(|word| self.words.contains(**word));
        (!found.is_empty() && found.len() >= missing.len()).then_some(missing.len() as u8)
    }

    /// Lower is better. `None` if it lacks a word.
    fn rank(&self, words: &[&str], name: &str) -> Option<u8> {
        let is_own = |word: &&str| self.words.contains(word);
        if !words.iter().any(is_own) || !words.iter().all(|word| is_own(word) || self.trail.contains(word)) {
            return None;
        }
        let is_named = !name.is_empty() && self.name == name;
        let has_all = words.iter().all(is_own);
        Some(match self.spot.page.blocks()[self.spot.block] {
            Block::Heading { .. } if is_named => 0,
            _ if is_named => 1,
            Block::Heading { .. } => 2,
            Block::Code { .. } => 7,
            _ if words.iter().any(|word| self.name == letters(word) && !self.name.is_empty()) => 3,
            _ if self.words.contains(&words.join(" ")) => 4,
            _ if has_all => 5,
            _ => 6,
        })
    }
}

/// The best block of each section that has all of the words: first what bears them as its name, then by the contents' order.
/// If none has them all, those that have the most.
pub fn search(query: &str) -> Vec<Spot> {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(entries);
    let query = query.to_lowercase();
    let words: Vec<&str> = query.split_whitespace().collect();
    let name = letters(&query);
    let mut ranked: Vec<(u8, &Entry)> =
        ENTRIES.iter().filter_map(|entry| Some((entry.rank(&words, &name)?, entry))).collect();
    if ranked.is_empty() {
        ranked = ENTRIES.iter().filter_map(|entry| Some((entry.missing(&words)?, entry))).collect();
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut sections = std::collections::HashSet::new();
    let best = ranked.into_iter().filter(|(_, entry)| sections.insert(entry.section));
    best.map(|(_, entry)| entry.spot).take(MAX_HITS).collect()
}

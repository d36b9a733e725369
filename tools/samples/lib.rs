//! The sample projects, as the Gasworks editor builds them into its binary.

/// A project's files, by their paths in its folder.
pub struct Files {
    /// The assets.
    pub texts: &'static [(&'static str, &'static str)],
    /// The icons.
    pub images: &'static [(&'static str, &'static [u8])],
}

/// A real-time brawler, with the cookbook.
pub static ARENA: Files = include!(concat!(env!("OUT_DIR"), "/sample-project.rs"));
/// A turn-based fight on a grid, with a deck of cards.
pub static TACTICS: Files = include!(concat!(env!("OUT_DIR"), "/sample-tactics.rs"));

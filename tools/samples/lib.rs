//! The sample projects and the manual, as the Gasworks editor builds them into its binary.

/// A folder's files, by their paths in it.
pub struct Files {
    /// The assets, or the pages.
    pub texts: &'static [(&'static str, &'static str)],
    /// The icons, or the pictures.
    pub images: &'static [(&'static str, &'static [u8])],
}

/// A real-time brawler, with the cookbook.
pub static ARENA: Files = include!(concat!(env!("OUT_DIR"), "/sample-project.rs"));
/// A turn-based fight on a grid, with a deck of cards.
pub static TACTICS: Files = include!(concat!(env!("OUT_DIR"), "/sample-tactics.rs"));
/// The pages below `docs/`.
pub static MANUAL: Files = include!(concat!(env!("OUT_DIR"), "/docs.rs"));

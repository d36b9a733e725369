//! The manual that is built into the editor: the pages below `docs/`, the places in them, and a search.

mod blocks;
mod place;
mod search;

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

pub use blocks::{Block, Column, Span, Style, Text};
use gasworks_samples::{ARENA, MANUAL};
pub use place::{Link, Place, Spot};
pub use search::search;

use self::blocks::Body;

/// The page that lists the others.
pub const CONTENTS: &str = "README.md";

pub struct Page {
    /// From `docs/`.
    pub path: String,
    markdown: Cow<'static, str>,
    body: OnceLock<Body>,
}

impl Page {
    fn new(path: String, markdown: Cow<'static, str>) -> Self {
        Self { path, markdown, body: OnceLock::new() }
    }

    pub fn markdown(&self) -> &str {
        &self.markdown
    }

    pub fn title(&self) -> &str {
        self.markdown.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or(&self.path)
    }

    fn body(&self) -> &Body {
        self.body.get_or_init(|| Body::parse(&self.markdown))
    }

    pub fn blocks(&self) -> &[Block] {
        &self.body().blocks
    }

    /// Of the table that a [`Block::Row`] names.
    pub fn columns(&self, table: usize) -> &[Column] {
        &self.body().tables[table]
    }

    /// Each with its block and its level.
    pub fn headings(&self) -> impl DoubleEndedIterator<Item = (usize, usize, &Text)> {
        self.blocks().iter().enumerate().filter_map(|(index, block)| match block {
            Block::Heading { level, text, .. } => Some((index, *level, text)),
            _ => None,
        })
    }

    /// What the contents page says of it.
    pub fn about(&self) -> Option<String> {
        let is_own = |span: &Span| span.link.as_deref() == Some(&self.path);
        page(CONTENTS)?.blocks().iter().find_map(|block| match block {
            Block::Row { cells, .. } if cells.first()?.spans.iter().any(is_own) => {
                Some(cells.get(1)?.plain())
            }
            _ => None,
        })
    }
}

/// In the order in which the contents page names them.
pub fn pages() -> &'static [Page] {
    static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
        let texts = MANUAL.texts.iter();
        let contents = texts.clone().find(|(path, _)| *path == CONTENTS).map_or("", |(_, text)| text);
        let mut pages: Vec<Page> =
            texts.map(|(path, text)| Page::new((*path).to_owned(), Cow::Borrowed(text))).collect();
        pages.sort_by_cached_key(|page| contents.find(&format!("]({})", page.path)).unwrap_or(usize::MAX));
        pages
    });
    &PAGES
}

/// The cookbook links to the sample's files, so each of those is a page too.
fn listings() -> &'static [Page] {
    static LISTINGS: LazyLock<Vec<Page>> = LazyLock::new(|| {
        let listing = |(path, text): &(&str, &str)| {
            let name = path.rsplit('/').next().unwrap_or(path);
            let markdown = format!("# {name}\n\nThe arena sample's file `{path}`.\n\n```ron\n{text}```\n");
            Page::new(format!("../sample-project/{path}"), markdown.into())
        };
        ARENA.texts.iter().map(listing).collect()
    });
    &LISTINGS
}

pub fn page(path: &str) -> Option<&'static Page> {
    let all = if path.starts_with("../") { listings() } else { pages() };
    all.iter().find(|page| page.path == path)
}

/// The PNG that a page names.
pub fn picture(page: &Page, name: &str) -> Option<&'static [u8]> {
    let path = place::beside(&page.path, name);
    MANUAL.images.iter().find(|(own, _)| *own == path).map(|(_, bytes)| *bytes)
}

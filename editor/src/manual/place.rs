//! Places in the manual: those that links name, and those of assets, fields and nodes.

use gasworks_schemas::assets::AssetKind;
use gasworks_schemas::help::topics;
use gasworks_schemas::path::{FieldPath, Segment};

use super::blocks::anchor_of;
use super::{Block, Page, page};

/// A page, or a heading on it, or a row of a table under that.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    page: String,
    anchor: String,
    /// What the row's first cell says.
    row: Option<String>,
}

/// A block of a page.
#[derive(Clone, Copy)]
pub struct Spot {
    pub page: &'static Page,
    pub block: usize,
}

impl Spot {
    /// The page's title, and the heading that the block is under: "Reference › Effect".
    pub fn trail(self) -> String {
        match self.page.headings().rfind(|(index, ..)| *index <= self.block) {
            Some((_, 2.., heading)) => format!("{} › {}", self.page.title(), heading.plain()),
            _ => self.page.title().to_owned(),
        }
    }
}

impl Place {
    /// From an address such as `editor.md#keys`.
    pub fn new(address: &str) -> Self {
        let (page, anchor) = address.split_once('#').unwrap_or((address, ""));
        Self { page: page.to_owned(), anchor: anchor.to_owned(), row: None }
    }

    pub fn of_asset(kind: AssetKind) -> Self {
        Self::new(match kind {
            AssetKind::Effect => "editor/fields.md",
            AssetKind::Ability => "editor/abilities.md",
            AssetKind::Graph => "editor/abilities.md#the-graph",
            AssetKind::Montage | AssetKind::Cue => "editor/abilities.md#montages-and-cues",
            AssetKind::Actor => "editor/abilities.md#planning-a-build",
            AssetKind::Scenario => "lab/tests.md",
            AssetKind::Tags => "editor.md#tags",
            AssetKind::Attributes => "reference.md#attributeset",
            AssetKind::Curve => "reference.md#curve",
            AssetKind::Settings => "reference.md#settings",
        })
    }

    /// Of a field or a choice, as the schema's help names it.
    pub fn of_field(topic: &str, entry: &str) -> Self {
        let at = |page: &str, heading: &str, row: Option<&str>| Self {
            page: page.to_owned(),
            anchor: anchor_of(heading),
            row: row.map(str::to_owned),
        };
        let own_topic = format!("{topic}.{entry}");
        if topic == "Node" {
            at("nodes.md", entry, None)
        } else if let Some(node) = topic.strip_prefix("Node.") {
            at("nodes.md", node, Some(entry))
        } else if topics().iter().any(|topic| topic.name == own_topic) {
            at("reference.md", &own_topic, None)
        } else {
            at("reference.md", topic, Some(entry))
        }
    }

    /// Of the field at a path in an asset. `None` inside a step or a node, whose fields depend on its kind.
    pub fn of_path(kind: AssetKind, path: &FieldPath) -> Option<Self> {
        let mut holds = match kind {
            AssetKind::Settings => "Settings",
            AssetKind::Tags => "TagList",
            AssetKind::Attributes => "AttributeSet",
            AssetKind::Curve => "Curve",
            AssetKind::Effect => "Effect",
            AssetKind::Actor => "ActorTemplate",
            AssetKind::Scenario => "Scenario",
            AssetKind::Ability => "Ability",
            AssetKind::Graph => "SubGraph",
            AssetKind::Montage => "Montage",
            AssetKind::Cue => "Cue",
        };
        let mut place = None;
        for segment in path.segments() {
            let Segment::Field(field) = segment else { continue };
            let topic = topics().iter().find(|topic| topic.name == holds)?;
            let entry = topic.entries.iter().find(|entry| entry.name == *field)?;
            place = Some(Self::of_field(&topic.name, field));
            holds = entry.holds.rsplit(' ').next()?;
        }
        place
    }

    /// `None` if the manual lacks the page or the heading. A row that it lacks gives the heading.
    pub fn find(&self) -> Option<Spot> {
        let page = page(&self.page)?;
        if self.anchor.is_empty() {
            return Some(Spot { page, block: 0 });
        }
        let is_heading =
            |block: &Block| matches!(block, Block::Heading { anchor, .. } if *anchor == self.anchor);
        let heading = page.blocks().iter().position(is_heading)?;
        let is_row = |block: &Block| match (block, &self.row) {
            (Block::Row { is_head: false, cells, .. }, Some(row)) => {
                cells.first().is_some_and(|cell| cell.plain() == *row)
            }
            _ => false,
        };
        let below = page.blocks()[heading + 1..].iter();
        let row = below.take_while(|block| !matches!(block, Block::Heading { .. })).position(is_row);
        Some(Spot { page, block: row.map_or(heading, |row| heading + 1 + row) })
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let hash = if self.anchor.is_empty() { "" } else { "#" };
        write!(f, "{}{hash}{}", self.page, self.anchor)
    }
}

/// Where a link leads.
#[derive(Debug, PartialEq)]
pub enum Link {
    Manual(Place),
    Web(String),
    /// A file of Gasworks's own source, by its path from the top.
    Source(String),
}

impl Link {
    pub fn on(from: &Page, written: &str) -> Self {
        if written.starts_with("https://") || written.starts_with("http://") {
            return Self::Web(written.to_owned());
        }
        let mut place = Place::new(written);
        place.page = if place.page.is_empty() { from.path.clone() } else { beside(&from.path, &place.page) };
        match place.page.strip_prefix("../") {
            Some(source) if page(&place.page).is_none() => Self::Source(source.to_owned()),
            _ => Self::Manual(place),
        }
    }
}

/// The path from `docs/` of what a page names.
pub(super) fn beside(page: &str, name: &str) -> String {
    let mut parts: Vec<&str> = page.split('/').collect();
    parts.pop();
    for part in name.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}

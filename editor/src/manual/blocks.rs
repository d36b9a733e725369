//! A page as a flat list of blocks. A table's rows are blocks of their own, so that only those in view are laid out.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Style {
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_code: bool,
}

pub struct Span {
    pub text: String,
    pub style: Style,
    /// As the page writes it.
    pub link: Option<String>,
}

#[derive(Default)]
pub struct Text {
    pub spans: Vec<Span>,
}

impl Text {
    pub fn plain(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect()
    }
}

/// A `depth` counts the lists that the block is in.
pub enum Block {
    Heading { level: usize, anchor: String, text: Text },
    Paragraph { depth: usize, marker: Option<String>, text: Text },
    Code { depth: usize, code: String },
    Picture { name: String, caption: String },
    Row { table: usize, is_head: bool, cells: Vec<Text> },
}

impl Block {
    pub fn plain(&self) -> String {
        match self {
            Self::Heading { text, .. } | Self::Paragraph { text, .. } => text.plain(),
            Self::Code { code: words, .. } | Self::Picture { caption: words, .. } => words.clone(),
            Self::Row { cells, .. } => {
                let cells = cells.iter().map(Text::plain).filter(|cell| !cell.is_empty());
                cells.collect::<Vec<_>>().join(" · ")
            }
        }
    }
}

/// What a table's column needs room for, in characters.
#[derive(Default)]
pub struct Column {
    pub heading: String,
    pub longest_cell: usize,
    pub longest_word: usize,
}

#[derive(Default)]
pub struct Body {
    pub blocks: Vec<Block>,
    pub tables: Vec<Vec<Column>>,
}

/// What a link puts after `#` to reach a heading, as on GitHub.
pub fn anchor_of(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
}

impl Body {
    pub fn parse(markdown: &str) -> Self {
        let mut builder = Builder::default();
        for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(tag) => builder.start(tag),
                Event::End(tag) => builder.end(tag),
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => builder.add(&text, false),
                Event::Code(text) => builder.add(&text, true),
                Event::SoftBreak => builder.add(" ", false),
                Event::HardBreak => builder.add("\n", false),
                _ => {}
            }
        }
        builder.body
    }
}

#[derive(Default)]
struct Builder {
    body: Body,
    text: Text,
    style: Style,
    link: Option<String>,
    picture: String,
    /// For each open list, the number of its next item, if it is numbered.
    lists: Vec<Option<u64>>,
    marker: Option<String>,
    cells: Vec<Text>,
}

impl Builder {
    fn add(&mut self, text: &str, is_code: bool) {
        let style = Style { is_code, ..self.style };
        // The built-in fonts lack the arrow of a menu's path.
        let text = text.replace('▸', "›");
        match self.text.spans.last_mut() {
            Some(last) if last.style == style && last.link == self.link => last.text += &text,
            _ => self.text.spans.push(Span { text, style, link: self.link.clone() }),
        }
    }

    fn take_text(&mut self) -> Text {
        std::mem::take(&mut self.text)
    }

    fn end_paragraph(&mut self) {
        let text = self.take_text();
        if !text.spans.is_empty() {
            self.body.blocks.push(Block::Paragraph {
                depth: self.lists.len(),
                marker: self.marker.take(),
                text,
            });
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Strong => self.style.is_bold = true,
            Tag::Emphasis => self.style.is_italic = true,
            Tag::Link { dest_url, .. } => self.link = Some(dest_url.into_string()),
            Tag::Image { dest_url, .. } => {
                self.end_paragraph();
                self.picture = dest_url.into_string();
            }
            Tag::List(first) => {
                self.end_paragraph();
                self.lists.push(first);
            }
            Tag::Item => {
                self.marker = Some("•".to_owned());
                if let Some(Some(number)) = self.lists.last_mut() {
                    self.marker = Some(format!("{number}."));
                    *number += 1;
                }
            }
            Tag::Table(columns) => {
                self.end_paragraph();
                self.body.tables.push(columns.iter().map(|_| Column::default()).collect());
            }
            _ => self.end_paragraph(),
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong => self.style.is_bold = false,
            TagEnd::Emphasis => self.style.is_italic = false,
            TagEnd::Link => self.link = None,
            TagEnd::List(_) => _ = self.lists.pop(),
            TagEnd::Heading(level) => {
                let text = self.take_text();
                let anchor = anchor_of(&text.plain());
                self.body.blocks.push(Block::Heading { level: level as usize, anchor, text });
            }
            TagEnd::CodeBlock => {
                let code = self.take_text().plain().trim_end().to_owned();
                self.body.blocks.push(Block::Code { depth: self.lists.len(), code });
            }
            TagEnd::Image => {
                let caption = self.take_text().plain();
                self.body.blocks.push(Block::Picture { name: std::mem::take(&mut self.picture), caption });
            }
            TagEnd::TableCell => {
                let cell = self.take_text();
                self.cells.push(cell);
            }
            TagEnd::TableHead | TagEnd::TableRow => self.end_row(tag == TagEnd::TableHead),
            _ => self.end_paragraph(),
        }
    }

    fn end_row(&mut self, is_head: bool) {
        let cells = std::mem::take(&mut self.cells);
        let Some(columns) = self.body.tables.last_mut() else { return };
        for (column, cell) in columns.iter_mut().zip(&cells) {
            let words = cell.plain();
            let longest_word = words.split(' ').map(|word| word.chars().count()).max().unwrap_or(0);
            column.longest_word = column.longest_word.max(longest_word);
            column.longest_cell = column.longest_cell.max(words.chars().count());
            if is_head {
                column.heading = words;
            }
        }
        self.body.blocks.push(Block::Row { table: self.body.tables.len() - 1, is_head, cells });
    }
}

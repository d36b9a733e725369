use encoding_rs::Encoding;

/// What a file cannot say for itself. Whatever is left out is worked out, or else asked for by a problem.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub kind: Option<Kind>,
    /// Of text with no byte order mark.
    pub encoding: Option<&'static Encoding>,
    pub sheet: Option<String>,
    pub decimal: Option<Decimal>,
    pub levels: Option<Levels>,
    /// A row of curve values that stops short has those of the first levels.
    pub first_levels: bool,
    /// Values that did not come from this file may be overwritten.
    pub replace: bool,
    /// Goes before each curve's or actor's name, since two tables may have rows of the same name.
    pub prefix: String,
    /// The set of the attributes that name none.
    pub set: Option<String>,
    /// The template that takes a metadata table's base values, in place of the set.
    pub template: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Tags,
    Curves,
    /// A metadata table, or a sheet of actors.
    Attributes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Levels {
    /// In the header, with a row for each curve.
    Across,
    /// In a column, with a column for each curve.
    Down,
}

/// One way to settle what a file leaves open.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Encoding(&'static Encoding),
    Sheet(String),
    Decimal(Decimal),
    Levels(Levels),
    FirstLevels,
    Replace,
    Prefix(String),
    Set(String),
    Template(String),
}

impl Options {
    pub fn choose(&mut self, choice: Choice) {
        match choice {
            Choice::Encoding(encoding) => self.encoding = Some(encoding),
            Choice::Sheet(sheet) => self.sheet = Some(sheet),
            Choice::Decimal(decimal) => self.decimal = Some(decimal),
            Choice::Levels(levels) => self.levels = Some(levels),
            Choice::FirstLevels => self.first_levels = true,
            Choice::Replace => self.replace = true,
            Choice::Prefix(prefix) => self.prefix = prefix,
            Choice::Set(set) => self.set = Some(set),
            Choice::Template(template) => self.template = Some(template),
        }
    }
}

//! Text for players, which names numbers in braces: `Deals {damage:0} damage.`

use std::fmt;
use std::ops::Range;

/// What an ability's text can name besides its parameters and costs.
pub const ABILITY_WORDS: [&str; 4] = ["level", "cooldown", "charges", "range"];
/// What an effect's text can name besides its vars.
pub const EFFECT_WORDS: [&str; 5] = ["level", "stacks", "duration", "remaining", "period"];

/// How a number is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Up to two decimals.
    Plain,
    Decimals(u8),
    Percent,
    /// At each level, with `/` between.
    Ranks,
}

/// One stretch of a text.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    Number(Placeholder<'a>),
    /// What is written, and why that is no placeholder.
    Mistake(&'a str, Mistake),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Placeholder<'a> {
    pub name: &'a str,
    /// Of the name, in the text.
    pub span: Range<usize>,
    pub format: Format,
    /// With its braces.
    pub written: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    LoneBrace,
    UnknownFormat,
}

/// The attribute in a name like `cost.Mana`.
pub fn cost_attribute(name: &str) -> Option<&str> {
    name.split_once('.').filter(|(head, _)| head.eq_ignore_ascii_case("cost")).map(|(_, attribute)| attribute)
}

/// It allocates nothing.
pub fn pieces(text: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let (piece, length) = first_piece(&text[done..], done)?;
        done += length;
        Some(piece)
    })
}

fn first_piece(rest: &str, offset: usize) -> Option<(Piece<'_>, usize)> {
    match rest.find(['{', '}']) {
        None if rest.is_empty() => return None,
        None => return Some((Piece::Text(rest), rest.len())),
        Some(0) => {}
        Some(brace) => return Some((Piece::Text(&rest[..brace]), brace)),
    }
    if rest.starts_with("{{") || rest.starts_with("}}") {
        return Some((Piece::Text(&rest[..1]), 2));
    }
    let next = rest[1..].find(['{', '}']).map(|place| place + 1);
    let Some(close) = next.filter(|close| rest.starts_with('{') && rest[*close..].starts_with('}')) else {
        return Some((Piece::Mistake(&rest[..1], Mistake::LoneBrace), 1));
    };
    let written = &rest[..=close];
    let inside = &rest[1..close];
    let (spaced, format) = inside.split_once(':').unwrap_or((inside, ""));
    let format = match format.trim().as_bytes() {
        [] => Format::Plain,
        [digit @ b'0'..=b'3'] => Format::Decimals(digit - b'0'),
        b"%" => Format::Percent,
        word if word.eq_ignore_ascii_case(b"ranks") => Format::Ranks,
        _ => return Some((Piece::Mistake(written, Mistake::UnknownFormat), written.len())),
    };
    let name = spaced.trim();
    let start = offset + 1 + spaced.len() - spaced.trim_start().len();
    Some((
        Piece::Number(Placeholder { name, span: start..start + name.len(), format, written }),
        written.len(),
    ))
}

/// Writes one number. Halves round away from 0, as in `round`.
pub fn write_number(out: &mut dyn fmt::Write, number: f64, format: Format) -> fmt::Result {
    let rounded = |number: f64, decimals: u8| {
        let scale = f64::from(10u32.pow(decimals.into()));
        // Adding 0 turns -0 into 0. A number that is too large to scale is whole already.
        Some((number * scale).round() / scale + 0.0).filter(|rounded| rounded.is_finite()).unwrap_or(number)
    };
    match format {
        _ if number.is_nan() => out.write_str("?"),
        _ if number.is_infinite() => out.write_str(if number > 0.0 { "∞" } else { "-∞" }),
        Format::Plain | Format::Ranks => write!(out, "{}", rounded(number, 2)),
        Format::Percent => write!(out, "{}%", rounded(number * 100.0, 2)),
        Format::Decimals(decimals) => write!(out, "{:.*}", usize::from(decimals), rounded(number, decimals)),
    }
}

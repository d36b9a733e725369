//! Numbers as spreadsheets write them: `1,234.5`, `1.234,5`, `1 234,5`, `12%`.

use gasworks_schemas::formula::number_text;

use super::{Cell, Table};
use crate::{Choice, Decimal, Problem};

const BOTH: [Decimal; 2] = [Decimal::Point, Decimal::Comma];

/// With either decimal mark.
pub fn is_number(text: &str) -> bool {
    BOTH.iter().any(|mark| parse(text, *mark).is_some())
}

fn parse(text: &str, mark: Decimal) -> Option<f64> {
    // No number is this long but one whose digits are written out in full.
    if text.len() > 400 {
        return None;
    }
    // As the input methods of East Asia type them.
    let narrow =
        |c: char| if ('！'..='～').contains(&c) { char::from_u32(u32::from(c) - 0xfee0) } else { None };
    if text.contains(|c| narrow(c).is_some()) {
        return parse(&text.chars().map(|c| narrow(c).unwrap_or(c)).collect::<String>(), mark);
    }
    let (point, separator) = if mark == Decimal::Point { ('.', ',') } else { (',', '.') };
    let (sign, text) = match text.strip_prefix(['-', '−']) {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (digits, exponent) = match text.strip_suffix('%') {
        Some(rest) => (rest.trim_end(), "-2"),
        None => text.split_once(['e', 'E']).unwrap_or((text, "0")),
    };
    let (whole, fraction) = digits.split_once(point).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split([separator, ' ', '\u{202f}', '\'', '’']).collect();
    let is_grouped = matches!(groups[0].as_bytes(), [b'1'..=b'9', rest @ ..] if rest.len() < 3)
        && groups[1..].iter().all(|group| group.len() == 3);
    let whole = groups.concat();
    let is_sound = (groups.len() == 1 || is_grouped)
        && whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    let number: f64 = is_sound.then(|| format!("{sign}{whole}.{fraction}e{exponent}"))?.parse().ok()?;
    // Adding 0 turns -0 into 0.
    number.is_finite().then_some(number + 0.0)
}

/// Reads the numbers of one table.
pub struct Numbers {
    chosen: Option<Decimal>,
    /// For a number that both marks can read, such as `1,234`.
    settled: Option<Decimal>,
}

impl Numbers {
    /// Settles the decimal mark from the cells that only one of the two can read, or else asks for it.
    pub fn new<'a>(
        table: &Table,
        cells: impl IntoIterator<Item = &'a Cell>,
        chosen: Option<Decimal>,
    ) -> Result<Self, Problem> {
        let (mut has_points, mut has_commas, mut doubtful) = (false, false, Vec::new());
        for cell in cells
            .into_iter()
            .filter(|cell| cell.number.is_none() && cell.text.contains(['.', ',', '．', '，']))
        {
            match BOTH.map(|mark| parse(&cell.text, mark)) {
                [Some(_), None] => has_points = true,
                [None, Some(_)] => has_commas = true,
                [Some(point), Some(comma)] if point != comma => doubtful.push((cell, [point, comma])),
                _ => {}
            }
        }
        let settled = chosen.or(match (has_points, has_commas) {
            (true, false) => Some(Decimal::Point),
            (false, true) => Some(Decimal::Comma),
            (true, true) => None,
            (false, false) => table
                .usual_decimal
                .filter(|_| doubtful.iter().all(|(cell, _)| !cell.text.contains([',', '，']))),
        });
        match doubtful.first().filter(|_| settled.is_none()) {
            None => Ok(Self { chosen, settled }),
            Some((cell, readings)) => {
                let [point, comma] = readings.map(number_text);
                let message = format!(
                    "{} is {point} with a decimal point, but {comma} with a decimal comma",
                    cell.quoted()
                );
                Err(Problem::error(cell.place, message, "choose the decimal mark")
                    .offering(BOTH.map(Choice::Decimal)))
            }
        }
    }

    pub fn read(&self, cell: &Cell) -> Result<f64, Problem> {
        let read = |mark: Option<Decimal>| parse(&cell.text, mark?);
        let unchosen = || BOTH.into_iter().find_map(|mark| read(self.chosen.or(Some(mark))));
        let number = cell.number.or_else(|| read(self.settled)).or_else(unchosen);
        number.filter(|number| number.is_finite() && cell.flaw.is_none()).ok_or_else(|| {
            let otherwise =
                if is_number(&cell.text) { "has the other decimal mark" } else { "is not a number" };
            let message = format!("{} {}", cell.quoted(), cell.flaw.unwrap_or(otherwise));
            Problem::error(cell.place, message, "write a plain number, or leave the cell empty")
        })
    }
}

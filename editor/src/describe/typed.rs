//! Numbers as a designer types them.

use gasworks_schemas::Formula;
use gasworks_schemas::formula::{number_text, slashed_numbers};

/// Reads `2.5`, `2,5` and `1 000`. The error says why the text is none, and what to write.
pub fn number(text: &str) -> Result<f64, String> {
    let text = text.trim();
    let plain = text.replace('−', "-");
    let (whole, fraction) = plain.split_at(plain.find(['.', ',']).unwrap_or(plain.len()));
    let groups: Vec<&str> = whole.split([' ', '\u{a0}', '\u{202f}']).collect();
    let is_thousand = |group: &str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
    let opens_thousands = matches!(
        groups[0].trim_start_matches(['-', '+']).as_bytes(),
        [b'1'..=b'9', rest @ ..] if rest.len() < 3 && rest.iter().all(u8::is_ascii_digit)
    );
    if let Some(digits) = fraction.strip_prefix(',')
        && groups.len() == 1
        && opens_thousands
        && is_thousand(digits)
    {
        return Err(format!(
            "the comma in `{text}` can be read two ways; write {whole}{digits} or {whole}.{digits}"
        ));
    }
    let is_grouped = opens_thousands && groups[1..].iter().all(|group| is_thousand(group));
    let whole = if is_grouped { groups.concat() } else { whole.to_owned() };
    let number = format!("{whole}{}", fraction.replace(',', ".")).parse::<f64>().ok();
    let number = number.filter(|number| number.is_finite());
    number.ok_or_else(|| format!("`{text}` is not a number; write one such as 1500 or 2.5"))
}

/// One of a row of numbers, where a spreadsheet may show `25%` for 0.25.
pub fn cell(text: &str) -> Result<f64, String> {
    let Some(percent) = text.trim().strip_suffix('%') else { return number(text) };
    // Dividing by 100 would give 0.011000000000000001 for 1.1.
    format!("{}e-2", number(percent)?).parse().map_err(|_| format!("`{text}` is not a percentage"))
}

/// A rank list, if all the cells are numbers.
pub fn rank_list<'a>(cells: impl IntoIterator<Item = &'a str>) -> Option<Formula> {
    let ranks: Option<Vec<f64>> = cells.into_iter().map(|text| cell(text).ok()).collect();
    Some(Formula::from_ranks(&ranks?))
}

/// For a field that takes a formula: a typed number as a formula writes it, `80/120/160` as a rank list, and any
/// other text as it is.
pub fn formula(text: &str) -> String {
    if let Ok(number) = number(text) {
        return number_text(number);
    }
    // In `10/20/30%`, the one sign is for all.
    let spread = match text.trim().strip_suffix('%') {
        Some(bare) if !bare.contains('%') => text.replace('/', "%/"),
        _ => text.to_owned(),
    };
    if let Some(list) = rank_list(spread.split('/')).filter(|_| text.matches('/').count() >= 2) {
        return list.to_string();
    }
    let mut formula = text.to_owned();
    for (span, ranks) in slashed_numbers(text).into_iter().rev() {
        formula.replace_range(span, Formula::from_ranks(&ranks).text());
    }
    formula
}

//! Numbers as a designer types them.

use std::ops::Range;

use gasworks_schemas::Formula;
use gasworks_schemas::assets::Op;
use gasworks_schemas::formula::{number_text, slashed_numbers};

/// Reads `2.5`, `2,5`, `1 000`, and `25%` as 0.25. The error says why the text is none, and what to write.
pub fn number(text: &str) -> Result<f64, String> {
    let Some(percent) = text.trim().strip_suffix('%') else { return plain_number(text) };
    // Dividing by 100 would give 0.011000000000000001 for 1.1.
    format!("{}e-2", plain_number(percent)?).parse().map_err(|_| format!("`{text}` is not a percentage"))
}

fn plain_number(text: &str) -> Result<f64, String> {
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

/// A rank list, if all the cells are numbers.
pub fn rank_list<'a>(cells: impl IntoIterator<Item = &'a str>) -> Option<Formula> {
    let ranks: Option<Vec<f64>> = cells.into_iter().map(|text| number(text).ok()).collect();
    Some(Formula::from_ranks(&ranks?))
}

/// For a field that takes a formula: a typed number as a formula writes it, `80/120/160` as a rank list, `30%` as
/// 0.3, and any other text as it is, but for a spreadsheet's leading `=`.
pub fn formula(text: &str) -> String {
    let text = text.trim_start().strip_prefix('=').map_or(text, str::trim_start);
    if let Ok(number) = number(text) {
        return number_text(number);
    }
    if let Some(list) = slashed_list(text) {
        return list.to_string();
    }
    let signs = percentages(text);
    let mut formula = text.to_owned();
    for (mut span, ranks) in slashed_numbers(&without_signs(text)).into_iter().rev() {
        span.end =
            signs.iter().find(|percent| percent.contains(&span.end)).map_or(span.end, |percent| percent.end);
        let list = slashed_list(&text[span.clone()].replace(' ', ""));
        formula.replace_range(span, list.unwrap_or_else(|| Formula::from_ranks(&ranks)).text());
    }
    with_fractions(&formula)
}

/// For a field that multiplies or divides: `+20%` is 1.2 and `-30%` is 0.7, also in a rank list. Other text stays.
pub fn factor(text: &str) -> String {
    const SIGNS: [char; 3] = ['+', '-', '−'];
    let bare = text.trim();
    let bare = bare.strip_prefix('=').map_or(bare, str::trim_start);
    if let Some(list) = bare.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'))
        && !list.contains(['(', '['])
    {
        let ranks: Vec<String> = list.split(',').map(|rank| factor(rank.trim())).collect();
        return format!("[{}]", ranks.join(", "));
    }
    if !bare.starts_with(SIGNS) || !bare.ends_with('%') {
        return text.to_owned();
    }
    // In `-20/30/40%`, the one sign is for all.
    let is_all_less = !bare.starts_with('+') && bare.matches(SIGNS).count() == 1;
    let whole = |share: f64| tidied(if is_all_less { 1.0 - share.abs() } else { 1.0 + share });
    let shares = Formula::new(formula(bare));
    match (shares.as_number(), shares.as_ranks()) {
        (Some(share), _) => number_text(whole(share)),
        (_, Some(ranks)) => {
            Formula::from_ranks(&ranks.into_iter().map(whole).collect::<Vec<_>>()).to_string()
        }
        _ => text.to_owned(),
    }
}

pub fn takes_a_factor(op: Op) -> bool {
    matches!(op, Op::Multiply | Op::Divide | Op::Compound)
}

/// To 12 digits, so that 3 * 1.1 is 3.3.
pub fn tidied(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number)
}

/// Three or more numbers with `/` between them.
fn slashed_list(text: &str) -> Option<Formula> {
    // In `10/20/30%`, the one sign is for all.
    let spread = match text.trim().strip_suffix('%') {
        Some(bare) if !bare.contains('%') => text.replace('/', "%/"),
        _ => text.to_owned(),
    };
    rank_list(spread.split('/')).filter(|_| text.matches('/').count() >= 2)
}

/// A formula with each percentage written as the fraction that it stands for.
pub fn with_fractions(text: &str) -> String {
    let mut formula = text.to_owned();
    for span in percentages(text).into_iter().rev() {
        if let Ok(fraction) = number(&text[span.clone()]) {
            formula.replace_range(span, &number_text(fraction));
        }
    }
    formula
}

/// With spaces for a leading `=` and for the signs of percentages. It parses, and all else is where it was typed.
pub fn without_signs(text: &str) -> String {
    let mut bare =
        if text.trim_start().starts_with('=') { text.replacen('=', " ", 1) } else { text.to_owned() };
    for span in percentages(text) {
        bare.replace_range(span.end - 1..span.end, " ");
    }
    bare
}

/// Where each number is that has a `%` after it which is no remainder, from its first digit to that sign.
fn percentages(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let word = rest.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == '.')).unwrap_or(rest.len());
        let length = match first {
            '\'' | '"' => rest[1..].find(first).map_or(rest.len(), |inside| inside + 2),
            _ => word.max(first.len_utf8()),
        };
        let is_number = (first.is_ascii_digit() || first == '.') && rest[..length].parse::<f64>().is_ok();
        if is_number && let Some(after) = rest[length..].trim_start().strip_prefix('%') {
            let touches_number = rest[length..].starts_with('%');
            if !is_remainder(touches_number, after) {
                found.push(at..text.len() - after.len());
            }
        }
        at += length;
    }
    found
}

/// Whether a `%` between a number and `after` is the operator, as in `7 % 2`, `7 % -2` and `7%2`.
///
/// `30% level` is not: as a percentage it is refused for its missing `*`, where a remainder would be silently wrong.
fn is_remainder(touches_number: bool, after: &str) -> bool {
    let value = if touches_number { after } else { after.trim_start() };
    let value = if touches_number { value } else { value.strip_prefix('-').unwrap_or(value) };
    let word = value.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let is_keyword = ["and", "or"].iter().any(|keyword| word.eq_ignore_ascii_case(keyword));
    !is_keyword && (!word.is_empty() || value.starts_with(['(', '[', '.', '\'', '"']))
}

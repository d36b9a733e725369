//! Numbers as a designer types them.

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

/// For a field that takes a formula: a typed number as a formula writes it, and any other text as it is.
pub fn formula(text: &str) -> String {
    number(text).map_or_else(|_| text.to_owned(), gasworks_schemas::formula::number_text)
}

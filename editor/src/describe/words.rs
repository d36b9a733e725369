//! Numbers and lists as people read them.

/// At most four decimals, and fewer on large numbers.
pub fn number(value: f64) -> String {
    if value.is_infinite() {
        return if value > 0.0 { "∞" } else { "-∞" }.to_owned();
    }
    if value != 0.0 && !(1e-4..1e12).contains(&value.abs()) {
        return format!("{value:.2e}");
    }
    let decimals = if value.abs() >= 100.0 {
        2
    } else if value.abs() >= 1.0 {
        3
    } else {
        4
    };
    let text = format!("{:.decimals$}", value + 0.0);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn signed(value: f64) -> String {
    format!("{}{}", if value < 0.0 { "−" } else { "+" }, number(value.abs()))
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What one item of a list is called: `priorities` gives `priority`.
pub fn singular(list: &str) -> String {
    list.strip_suffix("ies").map_or_else(|| list.trim_end_matches('s').to_owned(), |stem| format!("{stem}y"))
}

/// `a, b and c`, with another word for `and` if need be.
pub fn listed(items: &[String], last_joint: &str) -> String {
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {last_joint} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map(|first| first.to_uppercase().chain(chars).collect()).unwrap_or_default()
}

/// Each part that says anything, with a capital and a full stop.
pub fn sentences(parts: impl IntoIterator<Item = String>) -> String {
    let said = parts.into_iter().filter(|part| !part.is_empty());
    let sentence = |part: String| match part.strip_prefix('[') {
        Some(rest) => format!("[{}.", capitalised(rest)),
        None => capitalised(&part) + ".",
    };
    said.map(sentence).collect::<Vec<_>>().join(" ")
}

/// A step of 1, 2 or 5 times a power of ten, at least as large as `rough`.
pub fn round_step(rough: f64) -> f64 {
    let power = 10f64.powf(rough.max(1e-9).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|factor| factor * power)
        .find(|step| *step >= rough)
        .unwrap_or(10.0 * power)
}

/// Round numbers from `from` to `to`, at most about `most` of them.
pub fn round_marks(from: f64, to: f64, most: f64) -> impl Iterator<Item = f64> {
    let step = round_step((to - from) / most.max(1.0));
    let first = (from / step).ceil();
    (0..=most as u32 + 1)
        .map(move |index| (first + f64::from(index)) * step)
        .take_while(move |mark| *mark <= to + step * 1e-6)
}

/// The first of `stem`, `stem2`, `stem3`… that is free.
pub fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let candidates =
        std::iter::once(stem.to_owned()).chain((2..).map(|number: u32| format!("{stem}{number}")));
    candidates.into_iter().find(|name| !is_taken(name)).unwrap_or_default()
}

/// `FrostBolt` as players read it: `Frost Bolt`.
pub fn spaced(name: &str) -> String {
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(letter);
    }
    words
}

//! Constants as a header for C99 and C++.

use crate::constants::{Constant, Group};

pub fn header(groups: &[Group]) -> String {
    let sections: String = groups.iter().map(section).collect();
    format!(
        "#ifndef GASWORKS_NAMES_H\n#define GASWORKS_NAMES_H\n\n#include \"gasworks.h\"\n{sections}\n#endif\n"
    )
}

fn section(group: &Group) -> String {
    let kind = group.word.to_ascii_uppercase();
    let define = |Constant { identifier, name, comment: about }: &Constant| {
        let value = match group.id {
            Some(_) => format!("gw_name(GW_KIND_{kind}, {})", literal(name)),
            None => literal(name),
        };
        format!("/** {} */\n#define GWN_{kind}_{identifier} {value}\n", comment(about))
    };
    format!("\n/* Every {}. */\n\n{}", group.noun, group.constants.iter().map(define).collect::<String>())
}

/// UTF-8 whatever the compiler's character set. An octal escape ends after three digits, where a hex one would go on.
fn literal(text: &str) -> String {
    let escaped = |byte: u8| match byte {
        // Two question marks would start a trigraph.
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escaped).collect::<String>())
}

/// A space goes between two characters that would end the comment, start another, or start a trigraph.
fn comment(text: &str) -> String {
    let mut safe = String::new();
    for c in text.chars() {
        if matches!((safe.chars().next_back(), c), (Some('*'), '/') | (Some('/'), '*') | (Some('?'), '?')) {
            safe.push(' ');
        }
        safe.push(c);
    }
    safe
}

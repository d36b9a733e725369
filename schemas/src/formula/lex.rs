use std::ops::Range;

use super::FormulaError;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    Word(&'a str),
    Quoted(&'a str),
    Symbol(&'static str),
    End,
}

/// The operator or the punctuation that `text` starts with.
fn symbol(text: &str) -> Option<&'static str> {
    Some(match text.as_bytes() {
        [b'=', b'=', ..] => "==",
        [b'!', b'=', ..] => "!=",
        [b'<', b'=', ..] => "<=",
        [b'>', b'=', ..] => ">=",
        [b'<', ..] => "<",
        [b'>', ..] => ">",
        [b'+', ..] => "+",
        [b'-', ..] => "-",
        [b'*', ..] => "*",
        [b'/', ..] => "/",
        [b'%', ..] => "%",
        [b'^', ..] => "^",
        [b'(', ..] => "(",
        [b')', ..] => ")",
        [b'[', ..] => "[",
        [b']', ..] => "]",
        [b',', ..] => ",",
        [b'.', ..] => ".",
        _ => return None,
    })
}

#[inline]
fn continues_word(c: char) -> bool {
    if c.is_ascii() {
        return c == '_' || c.is_ascii_alphanumeric();
    }
    continues_word_outside_ascii(c)
}

#[cold]
fn continues_word_outside_ascii(c: char) -> bool {
    // Marks that combine with letters are not alphanumeric, so anything outside ASCII counts unless it is a
    // space or a sign that people paste from a word processor.
    c.is_alphanumeric() || !(c.is_whitespace() || "−–—×÷≤≥≠‘’“”（），".contains(c))
}

/// Whether a formula can hold `name` without quotes.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(continues_word)
        && !["and", "or", "not"].iter().any(|keyword| name.eq_ignore_ascii_case(keyword))
}

/// `name` in quotes that it does not contain.
pub fn quote(name: &str) -> String {
    if name.contains('\'') { format!("\"{name}\"") } else { format!("'{name}'") }
}

/// `name` as a formula writes an actor, a set or an attribute: in quotes only if it needs them.
pub fn word(name: &str) -> String {
    if is_identifier(name) { name.to_owned() } else { quote(name) }
}

pub(super) fn lex(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, FormulaError> {
    let mut tokens = Vec::with_capacity(16);
    let mut end = 0;
    loop {
        let rest = text[end..].trim_start();
        let start = text.len() - rest.len();
        let (token, length) = first_token(rest)
            .map_err(|(length, message, hint)| FormulaError::new(&(start..start + length), message, hint))?;
        end = start + length;
        tokens.push((token, start..end));
        if matches!(token, Token::End) {
            return Ok(tokens);
        }
    }
}

fn first_token(text: &str) -> Result<(Token<'_>, usize), (usize, String, &'static str)> {
    let Some(first) = text.chars().next() else { return Ok((Token::End, 0)) };
    let is_digit = |c: char| c.is_ascii_digit();
    if text.strip_prefix('.').unwrap_or(text).starts_with(is_digit) {
        let digits = &text[..number_length(text)];
        return match digits.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok((Token::Number(number), digits.len())),
            _ => Err((digits.len(), format!("`{digits}` is not a usable number"), "write it like 12 or 0.5")),
        };
    }
    if first == '\'' || first == '"' {
        return match text[1..].find(first) {
            Some(length) => Ok((Token::Quoted(&text[1..=length]), length + 2)),
            None => Err((text.len(), "this name's quote is never closed".into(), "add the closing quote")),
        };
    }
    if continues_word(first) {
        let ascii = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let length = text[ascii..].find(|c| !continues_word(c)).map_or(text.len(), |rest| ascii + rest);
        return Ok((Token::Word(&text[..length]), length));
    }
    symbol(text).map(|symbol| (Token::Symbol(symbol), symbol.len())).ok_or_else(|| {
        let hint = match first {
            '=' => "compare with `==`",
            '&' => "write `and`",
            '|' => "write `or`",
            '!' => "write `not`",
            '?' => "write `if(condition, a, b)`",
            _ => "the operators are + - * / % ^ == != < <= > >= and or not",
        };
        (first.len_utf8(), format!("a formula cannot hold `{first}`"), hint)
    })
}

fn number_length(text: &str) -> usize {
    let end_of = |from: usize, part: fn(char) -> bool| {
        text[from..].find(|c| !part(c)).map_or(text.len(), |n| from + n)
    };
    let mantissa = end_of(0, |c| c.is_ascii_digit() || c == '.');
    let Some(exponent) = text[mantissa..].strip_prefix(['e', 'E']) else { return mantissa };
    let digits = text.len() - exponent.strip_prefix(['+', '-']).unwrap_or(exponent).len();
    let end = end_of(digits, |c| c.is_ascii_digit());
    if end > digits { end } else { mantissa }
}

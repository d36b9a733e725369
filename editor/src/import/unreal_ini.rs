//! Reads the tags and redirects out of one of Unreal's tag ini files.

use std::ops::Range;

use gasworks_schemas::assets::NameKind;
use gasworks_schemas::names::{name_problem, same_name};
use gasworks_schemas::{Diagnostic, Severity};

/// Keys that point to tags kept in other files.
const POINTERS: [&str; 2] = ["GameplayTagTableList", "RestrictedConfigFiles"];

#[derive(Debug, Default)]
pub struct TagIni {
    /// Each with its comment.
    pub tags: Vec<(String, String)>,
    /// From the old name to the new.
    pub redirects: Vec<(String, String)>,
    pub problems: Vec<Diagnostic>,
}

type Fault = (Severity, String, &'static str);

pub fn parse(file: &str, text: &str) -> TagIni {
    let mut ini = TagIni::default();
    for (span, line) in lines(text) {
        if let Err((severity, message, hint)) = ini.take_line(line) {
            ini.problems.push_mut(Diagnostic::new(severity, file, message, hint)).place(text, span);
        }
    }
    if ini.tags.is_empty() && ini.redirects.is_empty() && !ini.problems.iter().any(Diagnostic::is_error) {
        let hint = "choose DefaultGameplayTags.ini, or a file under Config/Tags";
        ini.problems =
            vec![Diagnostic::new(Severity::Error, file, "this file has no `GameplayTagList=` lines", hint)];
    }
    ini
}

/// Trimmed, without blank lines and comments.
fn lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut start = 0;
    let spans = text.split_inclusive(['\n', '\r']).map(move |raw| {
        let from = start + raw.len() - raw.trim_start().len();
        start += raw.len();
        (from..from + raw.trim().len(), raw.trim())
    });
    spans.filter(|(_, line)| !line.is_empty() && !is_comment(line))
}

fn is_comment(text: &str) -> bool {
    text.starts_with([';', '#']) || text.starts_with("//")
}

impl TagIni {
    fn take_line(&mut self, line: &str) -> Result<(), Fault> {
        let Some((key, value)) = line.split_once('=') else {
            let skipped = (
                Severity::Warning,
                "this line was not understood, and is left out".to_owned(),
                "a tag's line starts with +GameplayTagList=",
            );
            return if line.starts_with('[') { Ok(()) } else { Err(skipped) };
        };
        let name = key.trim_start_matches(['+', '-', '.', '!']).trim();
        let is = |known: &&str| name.eq_ignore_ascii_case(known);
        let (list, fields) = if ["GameplayTagList", "RestrictedGameplayTagList"].iter().any(is) {
            (&mut self.tags, ["Tag", "DevComment"])
        } else if is(&"GameplayTagRedirects") {
            (&mut self.redirects, ["OldTagName", "NewTagName"])
        } else if POINTERS.iter().any(is) {
            return Err((
                Severity::Warning,
                "this line points to tags in another file, which is not read".to_owned(),
                "import that file too",
            ));
        } else if mentions_a_tag(line) {
            return Err((
                Severity::Warning,
                format!("`{name}` declares no tags, so this line is left out"),
                "tags are listed under GameplayTagList",
            ));
        } else {
            // One of Unreal's own settings.
            return Ok(());
        };
        // In Unreal's ini files, `!` empties a list and `-` takes an entry out of it.
        if key.starts_with('!') {
            list.clear();
            return Ok(());
        }
        let entry = entry(value.trim(), fields)?;
        if key.starts_with('-') {
            list.retain(|(known, _)| !same_name(known, &entry.0))
        } else {
            list.push(entry)
        }
        Ok(())
    }
}

fn mentions_a_tag(line: &str) -> bool {
    let squeezed: String = line.to_lowercase().split_whitespace().collect();
    ["(tag=", ",tag=", "tagname="].iter().any(|field| squeezed.contains(field))
}

/// The two named fields of a value such as `(Tag="A.B",DevComment="…")`.
fn entry(value: &str, [first, second]: [&str; 2]) -> Result<(String, String), Fault> {
    let hint = "write it like (Tag=\"State.Stunned\",DevComment=\"\"), with straight quotes, and every quote and bracket closed";
    let fields = fields(value)
        .ok_or_else(|| (Severity::Error, "this line's value cannot be read".to_owned(), hint))?;
    let field = |name: &str| {
        fields.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    };
    let tag = |name: &str| {
        let tag =
            field(name).ok_or_else(|| (Severity::Error, format!("this line has no `{name}`"), hint))?.trim();
        let invalid = |problem: String| {
            (Severity::Error, format!("`{tag}` cannot be a tag: {problem}"), "correct it in the ini file")
        };
        name_problem(Some(NameKind::Tag), tag).map_or(Ok(tag.to_owned()), |problem| Err(invalid(problem)))
    };
    Ok((
        tag(first)?,
        if first == "Tag" { field(second).unwrap_or_default().to_owned() } else { tag(second)? },
    ))
}

fn fields(value: &str) -> Option<Vec<(&str, String)>> {
    let mut rest = value.strip_prefix('(')?;
    let mut fields = Vec::new();
    loop {
        if let Some(after) = rest.trim_start().strip_prefix(')').map(str::trim_start) {
            return (after.is_empty() || is_comment(after)).then_some(fields);
        }
        let (key, after) = rest.split_once('=')?;
        let (value, after) = match after.trim_start().strip_prefix('"') {
            Some(quoted) => unquote(quoted)?,
            // A word processor's quotes would otherwise become part of the name.
            None if after.trim_start().starts_with(['“', '”', '„', '‘', '’', '«']) => return None,
            None => after.find([',', ')']).map(|end| (after[..end].trim().to_owned(), &after[end..]))?,
        };
        fields.push((key.trim(), value));
        rest = after.trim_start();
        rest = rest.strip_prefix(',').or(rest.starts_with(')').then_some(rest))?;
    }
}

/// The text up to the closing quote, and what follows that.
fn unquote(text: &str) -> Option<(String, &str)> {
    let (mut value, mut chars) = (String::new(), text.chars());
    loop {
        match chars.next()? {
            '"' => return Some((value, chars.as_str())),
            '\\' => match chars.next()? {
                'n' => value.push('\n'),
                'r' => value.push('\r'),
                't' => value.push('\t'),
                escaped @ ('"' | '\'' | '\\') => value.push(escaped),
                other => value.extend(['\\', other]),
            },
            c => value.push(c),
        }
    }
}

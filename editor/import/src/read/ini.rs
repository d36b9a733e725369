//! The tags and redirects in one of Unreal's tag ini files.

use std::collections::HashMap;

use gasworks_schemas::names::fold;

use super::text::{is_padding, tidied};
use crate::limits::{self, TAGS};
use crate::problem::{Problems, Quoted};
use crate::{Place, Problem};

const OLD_NAME: &str = "OldTagName";

/// The key of each list, with the two fields of its entries.
const LISTS: [(&str, [&str; 2]); 3] = [
    ("GameplayTagList", ["Tag", "DevComment"]),
    ("RestrictedGameplayTagList", ["Tag", "DevComment"]),
    ("GameplayTagRedirects", [OLD_NAME, "NewTagName"]),
];

/// Keys that point to tags kept in other files.
const POINTERS: [&str; 2] = ["GameplayTagTableList", "RestrictedConfigFiles"];

const MAX_FIELDS: usize = 64;

/// A tag with its comment, or an old name with the new one.
#[derive(Clone, Debug)]
pub struct Entry {
    pub tag: String,
    pub text: String,
    pub place: Place,
}

#[derive(Debug, Default)]
pub struct TagEntries {
    pub tags: Vec<Entry>,
    pub redirects: Vec<Entry>,
}

#[derive(Default)]
struct List {
    entries: Vec<Entry>,
    /// The last line that takes each folded tag out.
    removals: HashMap<String, Place>,
}

pub fn is_ini(text: &str) -> bool {
    let is_list = |key: &str| LISTS.iter().any(|(list, _)| name_of(key).eq_ignore_ascii_case(list));
    let mut first = lines(text).map(|(_, line)| line);
    let starts_as_one =
        first.next().is_some_and(is_section) && first.next().is_none_or(|line| line.contains('='));
    starts_as_one || lines(text).any(|(_, line)| line.split_once('=').is_some_and(|(key, _)| is_list(key)))
}

pub fn read(text: &str, problems: &mut Problems) -> Result<TagEntries, Problem> {
    let mut lists: [List; 3] = Default::default();
    for (place, line) in lines(text).filter(|(_, line)| !is_section(line)) {
        problems.take(take_line(&mut lists, place, line));
        limits::at_most(
            TAGS,
            lists.iter().map(|list| list.entries.len()).sum(),
            "tags and redirects",
            place,
        )?;
    }
    let [mut tags, restricted, redirects] = lists.map(|List { mut entries, removals }| {
        entries.retain(|entry| removals.get(&fold(&entry.tag)).is_none_or(|removal| *removal < entry.place));
        entries
    });
    tags.extend(restricted);
    if tags.is_empty() && redirects.is_empty() && !problems.has_errors() {
        let hint = "choose DefaultGameplayTags.ini, or a file under Config/Tags";
        return Err(Problem::error(Place::FILE, "this file has no `GameplayTagList=` lines", hint));
    }
    Ok(TagEntries { tags, redirects })
}

/// Trimmed, without blank lines and comments.
fn lines(text: &str) -> impl Iterator<Item = (Place, &str)> {
    let trimmed = text.lines().map(|line| line.trim_matches(is_padding));
    (1..).map(Place::line).zip(trimmed).filter(|(_, line)| !line.is_empty() && !is_comment(line))
}

fn is_comment(text: &str) -> bool {
    text.starts_with([';', '#']) || text.starts_with("//")
}

fn is_section(line: &str) -> bool {
    let after =
        line.strip_prefix('[').and_then(|rest| rest.split_once(']')).filter(|(name, _)| !name.contains('{'));
    after.is_some_and(|(_, after)| after.is_empty() || is_comment(after.trim_start()))
}

fn name_of(key: &str) -> &str {
    key.trim_start_matches(['+', '-', '.', '!']).trim()
}

fn take_line(lists: &mut [List; 3], place: Place, line: &str) -> Result<(), Problem> {
    let skip = |message: String, hint: &str| Err(Problem::warning(place, message, hint));
    let Some((key, value)) = line.split_once('=') else {
        let message = format!("{} was not understood, and is left out", Quoted(line));
        return skip(message, "a tag's line starts with +GameplayTagList=");
    };
    let name = name_of(key);
    let Some((list, (_, fields))) =
        lists.iter_mut().zip(LISTS).find(|(_, (list, _))| name.eq_ignore_ascii_case(list))
    else {
        return if POINTERS.iter().any(|pointer| name.eq_ignore_ascii_case(pointer)) {
            skip(format!("the tags in {} are not read", Quoted(value.trim())), "import that file too")
        } else if mentions_a_tag(line) {
            let message = format!("{} declares no tags, so this line is left out", Quoted(name));
            skip(message, "tags are listed under GameplayTagList")
        } else {
            // One of Unreal's own settings.
            Ok(())
        };
    };
    // In Unreal's ini files, `!` empties a list and `-` takes an entry out of it.
    if key.starts_with('!') {
        list.entries.clear();
    } else if key.starts_with('-') {
        list.removals.insert(fold(&entry(value.trim(), fields, place)?.tag), place);
    } else {
        list.entries.push(entry(value.trim(), fields, place)?);
    }
    Ok(())
}

fn mentions_a_tag(line: &str) -> bool {
    let squeezed: String = line.to_lowercase().split_whitespace().collect();
    ["(tag=", ",tag=", "tagname="].iter().any(|field| squeezed.contains(field))
}

/// The two named fields of a value such as `(Tag="A.B",DevComment="…")`.
fn entry(value: &str, [first, second]: [&str; 2], place: Place) -> Result<Entry, Problem> {
    let hint = "write it like (Tag=\"State.Stunned\",DevComment=\"\"), with straight quotes, and every quote and bracket closed";
    let fields =
        fields(value).ok_or_else(|| Problem::error(place, "this line's value cannot be read", hint))?;
    let field =
        |name: &str| fields.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
    let tag =
        field(first).ok_or_else(|| Problem::error(place, format!("this line has no `{first}`"), hint))?;
    // An old name may be there for the very slip that tidying would mend.
    let tag = if first == OLD_NAME { tag.clone() } else { tidied(tag) };
    Ok(Entry { tag, text: field(second).map(|text| tidied(text)).unwrap_or_default(), place })
}

fn fields(value: &str) -> Option<Vec<(&str, String)>> {
    let mut rest = value.strip_prefix('(')?;
    let mut fields = Vec::new();
    loop {
        if let Some(after) = rest.trim_start().strip_prefix(')').map(str::trim_start) {
            return (after.is_empty() || is_comment(after)).then_some(fields);
        }
        let (key, after) = rest.split_once('=').filter(|_| fields.len() < MAX_FIELDS)?;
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

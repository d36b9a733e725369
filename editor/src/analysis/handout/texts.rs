//! All that players read, under the keys by which a game looks up a translation.

use std::collections::BTreeMap;
use std::path::Path;

use gasworks_runtime::{AbilityId, AttributeId, DisplayInfo, Displayed, EffectId, Library, TemplateId};

use crate::analysis::csv::{as_text, for_spreadsheets};

fn displays<I: Displayed>(library: &Library) -> impl Iterator<Item = DisplayInfo<'_>> {
    library.ids::<I>().map(|id| library.display(id))
}

/// By key. What has a text or an icon is shown to players, so its name counts even if it is only the asset's.
fn texts(library: &Library) -> BTreeMap<String, &str> {
    let all = displays::<AbilityId>(library)
        .chain(displays::<EffectId>(library))
        .chain(displays::<AttributeId>(library))
        .chain(displays::<TemplateId>(library));
    all.filter(|it| it.has_name() || it.icon().is_some() || !it.text().is_empty())
        .flat_map(|it| [(format!("{}.name", it.key()), it.name()), (format!("{}.text", it.key()), it.text())])
        .filter(|(_, text)| !text.is_empty())
        .collect()
}

pub fn csv(library: &Library) -> Result<Vec<u8>, String> {
    let rows = texts(library).into_iter().map(|(key, text)| vec![as_text(&key), as_text(text)]);
    for_spreadsheets(
        &std::iter::once(vec!["key".to_owned(), "text".to_owned()]).chain(rows).collect::<Vec<_>>(),
    )
}

/// A catalogue with no translations. The key is the context, so that equal texts can be translated apart.
pub fn po(library: &Library) -> String {
    let project = library.checked().project().settings().map_or("", |settings| &settings.name);
    let header = [
        &format!("Project-Id-Version: {}", project.replace(char::is_control, " ")),
        "PO-Revision-Date: ",
        "Last-Translator: ",
        "Language-Team: ",
        "Language: ",
        "MIME-Version: 1.0",
        "Content-Type: text/plain; charset=UTF-8",
        "Content-Transfer-Encoding: 8bit",
    ];
    let mut out = "msgid \"\"\nmsgstr \"\"\n".to_owned();
    out.extend(header.map(|line| quoted(&format!("{line}\n")) + "\n"));
    for (key, text) in texts(library) {
        out.push('\n');
        if key.ends_with(".text") && text.contains('{') {
            out.push_str("#. The game puts a number in place of each name in braces. Move them, but do not translate them.\n");
        }
        out += &format!("msgctxt {}\nmsgid {}\nmsgstr \"\"\n", quoted(&key), quoted(text));
    }
    out
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        '\r' => "\\r".to_owned(),
        '\t' => "\\t".to_owned(),
        // In a compiled catalogue, these end a text and a context.
        '\0' | '\u{4}' => char::REPLACEMENT_CHARACTER.to_string(),
        _ if c.is_ascii_control() => format!("\\{:03o}", u32::from(c)),
        _ => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// Refuses a catalogue that someone has begun to translate, since the new one would wipe their work.
pub fn spare_translations(path: &Path) -> Result<(), String> {
    let Some(old) = path.is_file().then(|| std::fs::read(path).ok()).flatten() else { return Ok(()) };
    let (mut has_source, mut is_in_translation) = (false, false);
    for line in String::from_utf8_lossy(&old).lines().map(str::trim) {
        let has_text = line.split_once('"').is_some_and(|(_, rest)| rest != "\"");
        if !line.starts_with('"') {
            is_in_translation = line.starts_with("msgstr");
        }
        // The header is the one entry with an empty source, and comes first.
        has_source |=
            has_text && !is_in_translation && !line.starts_with('#') && !line.starts_with('\u{feff}');
        if has_source && is_in_translation && has_text {
            return Err(format!(
                "{} holds translations, which would be lost; export to a .pot file, and update it from that",
                path.display()
            ));
        }
    }
    Ok(())
}

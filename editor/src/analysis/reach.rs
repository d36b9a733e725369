//! What a scenario depends on.

use std::collections::{BTreeSet, HashSet};

use gasworks_schemas::assets::{Asset, NameKind};
use gasworks_schemas::check::Checked;
use gasworks_schemas::names::Names;
use gasworks_schemas::path::FieldPath;
use gasworks_schemas::{AssetFile, Diagnostic, SETTINGS_FILE};

/// The files that a scenario leads to, however indirectly: by name, through the settings, or by a tag that a cue or a tag
/// response answers.
pub fn reached<'a>(checked: &'a Checked, scenario: &'a AssetFile) -> Vec<&'a str> {
    let names = checked.names();
    let responses = FieldPath::of("tag_responses");
    let mut unanswered = answers_to_tags(checked);
    let mut reached = vec![scenario.path()];
    let mut seen = HashSet::from([scenario.path()]);
    let mut tags = BTreeSet::new();
    let mut next = 0;
    while let Some(path) = reached.get(next).copied() {
        let file = if next == 0 { Some(scenario) } else { checked.project().file(path).map(|file| &**file) };
        let usages = file.into_iter().flat_map(AssetFile::usages);
        for usage in usages.filter(|usage| !usage.field.starts_with(&responses)) {
            if usage.kind == NameKind::Tag {
                tags.extend(names.find(NameKind::Tag, &usage.name));
            } else {
                reached.extend(file_of(names, usage.kind, &usage.name).filter(|file| seen.insert(*file)));
            }
        }
        next += 1;
        if next == reached.len() {
            let is_met = |tag: u32| tags.range(tag..names.tag_nodes()[tag as usize].end).next().is_some();
            let answers = unanswered.extract_if(.., |(tag, _)| is_met(*tag)).map(|(_, file)| file);
            reached.extend(answers.chain([SETTINGS_FILE]).filter(|file| seen.insert(*file)));
        }
    }
    reached
}

fn file_of<'a>(names: &'a Names, kind: NameKind, name: &str) -> Option<&'a str> {
    let index = names.find(kind, name).ok()?;
    Some(&names.declared(kind)[index as usize].file)
}

/// Each tag that sets off a cue or a tag response, with the file of that cue or of the response's effect.
fn answers_to_tags(checked: &Checked) -> Vec<(u32, &str)> {
    let (names, project) = (checked.names(), checked.project());
    let cues = names.declared(NameKind::Cue).iter().filter_map(|cue| match project.asset(&cue.file)? {
        Asset::Cue(written) => Some((&written.tag, cue.file.as_str())),
        _ => None,
    });
    let responses = project.settings().into_iter().flat_map(|settings| &settings.tag_responses);
    let effects = responses
        .flat_map(|both| [&both.positive, &both.negative])
        .flatten()
        .filter_map(|side| Some((&side.tag, file_of(names, NameKind::Effect, side.effect.as_ref()?)?)));
    cues.chain(effects).filter_map(|(tag, file)| Some((names.find(NameKind::Tag, tag).ok()?, file))).collect()
}

/// The first error of each file that a scenario [reaches](reached), its own first. With any, the scenario fails: it would
/// still play without the faulty parts, but its numbers would mislead.
pub fn errors_reached<'a>(checked: &'a Checked, scenario: &'a AssetFile) -> Vec<&'a Diagnostic> {
    let first_error = |path| checked.in_file(path).iter().find(|problem| problem.is_error());
    reached(checked, scenario).into_iter().filter_map(first_error).collect()
}

//! The old names of tags.

use std::collections::HashMap;

use gasworks_schemas::assets::{Asset, NameKind, Redirect, Settings};
use gasworks_schemas::names::{Names, fold, insert_redirects, same_name};
use gasworks_schemas::{AssetFile, SETTINGS_FILE};

use super::Draft;
use super::draft::storage_problem;
use crate::change::Comparison;
use crate::limits::{self, ENTRIES};
use crate::problem::Quoted;
use crate::read::Entry;
use crate::{Change, Place, Problem};

const TAG: NameKind = NameKind::Tag;

pub fn merge(entries: &[Entry], draft: &mut Draft<'_>) -> Result<(), Problem> {
    if entries.is_empty() {
        return Ok(());
    }
    limits::at_most(ENTRIES, entries.len(), "redirects", Place::FILE)?;
    let (entries, settings) =
        (distinct(entries, draft), draft.project.settings().cloned().unwrap_or_default());
    // A chain is only known to end at a tag once all its links are there.
    let mut trial = draft.project.clone();
    trial.insert(AssetFile::bare(SETTINGS_FILE, Asset::Settings(with(&settings, &entries, &draft.names).0)));
    let names = draft.names.after_edit(&trial);
    let mut sound = Vec::new();
    for entry in entries {
        let [old, new] = [&entry.tag, &entry.text].map(|tag| Quoted(tag));
        if names.find(TAG, &entry.text).is_err() {
            let message = format!("{new} leads to no tag, so the redirect from {old} is left out");
            draft.problems.warn(
                entry.place,
                message,
                "declare or import that tag, then import this file again",
            );
            continue;
        }
        if names.find_declared(TAG, &entry.tag).is_some() {
            let message = format!("{old} is still declared, so its redirect does nothing yet");
            draft.problems.warn(entry.place, message, "delete the old tag from the project");
        }
        sound.push(entry);
    }
    let (settings, changes) = with(&settings, &sound, &draft.names);
    draft.changes.extend(changes);
    draft.write(SETTINGS_FILE, Asset::Settings(settings))
}

fn distinct<'a>(entries: &'a [Entry], draft: &mut Draft<'_>) -> Vec<&'a Entry> {
    let (mut firsts, mut distinct) = (HashMap::new(), Vec::new());
    for entry in entries {
        let old = Quoted(&entry.tag);
        if entry.text.is_empty() {
            draft.problems.warn(
                entry.place,
                format!("the redirect from {old} has no `NewTagName`, and is left out"),
                "give it one",
            );
        } else if let Some((name, why)) =
            [&entry.tag, &entry.text].into_iter().find_map(|name| Some((name, storage_problem(TAG, name)?)))
        {
            let message = format!("{} cannot be a tag, so this redirect is left out: {why}", Quoted(name));
            draft.problems.warn(
                entry.place,
                message,
                "nothing in a project can use that name, so all is well",
            );
        } else {
            let first: &Entry = firsts.entry(fold(&entry.tag)).or_insert(entry);
            if first.place == entry.place {
                distinct.push(entry);
            } else if !same_name(&first.text, &entry.text) {
                let message =
                    format!("{old} already leads to {}, so this redirect is left out", Quoted(&first.text));
                draft.problems.warn(entry.place, message, "remove one of them");
            }
        }
    }
    distinct
}

/// `names` are the project's, whose own renames may have moved a redirect's end since it was imported.
fn with(settings: &Settings, entries: &[&Entry], names: &Names) -> (Settings, Vec<Change>) {
    let of_tags = settings.redirects.iter().enumerate().filter(|(_, redirect)| redirect.kind == TAG);
    let places: HashMap<String, usize> =
        of_tags.map(|(place, redirect)| (fold(&redirect.from), place)).collect();
    let (mut settings, mut changes, mut added) = (settings.clone(), Vec::new(), Vec::new());
    for entry in entries {
        let (mut new, known) = (entry.text.clone(), places.get(&fold(&entry.tag)));
        let old = known.map(|place| {
            let to = &mut settings.redirects[*place].to;
            if names.find(TAG, to).is_ok_and(|tag| names.find(TAG, &new) == Ok(tag)) {
                new.clone_from(to);
            }
            std::mem::replace(to, new.clone())
        });
        added.extend(known.is_none().then(|| Redirect::new(TAG, &entry.tag, &new)));
        let (is_new, mut comparison) = (old.is_none(), Comparison::default());
        comparison.field("to", old, Some(new));
        changes.push(Change {
            noun: "redirect",
            ..comparison.into_change(is_new, TAG, &entry.tag, entry.place)
        });
    }
    insert_redirects(&mut settings.redirects, added);
    (settings, changes)
}

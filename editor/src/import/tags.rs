//! Merges imported tags into a project.

use std::collections::HashMap;
use std::path::Path;

use gasworks_schemas::assets::{Asset, AssetKind, NameKind, Redirect, TagList};
use gasworks_schemas::names::{Names, fold, name_problem, same_name};
use gasworks_schemas::{AssetFile, Diagnostic, Project, SETTINGS_FILE, Severity};

use super::unreal_ini::{self, TagIni};
use crate::analysis::words::counted;
use crate::document::Edit;

/// A tag file that has been read, and not yet merged.
pub struct TagImport {
    /// The name of the tag list that new tags go into.
    list: String,
    pub text: String,
    ini: TagIni,
}

impl TagImport {
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes =
            std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        // Unreal saves as UTF-16 with a byte order mark once a file holds anything but ASCII; this follows the mark.
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        let file = path.display().to_string();
        let ini = match text.find(['\u{fffd}', '\0']).filter(|_| is_garbled || text.contains('\0')) {
            Some(at) => {
                let mut problem = Diagnostic::new(
                    Severity::Error,
                    &file,
                    "this text is not in UTF-8, nor in UTF-16 with a byte order mark",
                    "save the file again as UTF-8",
                );
                problem.place(&text, at..at + 1);
                TagIni { problems: vec![problem], ..TagIni::default() }
            }
            None => unreal_ini::parse(&file, &text),
        };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let list = if name_problem(None, &stem).is_none() { &stem } else { "Imported" }.to_owned();
        Ok(Self { list, text: text.into_owned(), ini })
    }

    pub fn problems(&self) -> &[Diagnostic] {
        &self.ini.problems
    }

    /// The edit that brings the tags in, and what it does in words. Importing the same file again changes nothing.
    pub fn edit(&self, project: &Project) -> Result<(Edit, String), String> {
        if project.is_newer() {
            return Err("this project is in a newer format; open it with a newer Gasworks".to_owned());
        }
        let is_in_the_way = |file: &&std::sync::Arc<AssetFile>| {
            file.is_broken() && matches!(file.kind(), AssetKind::Tags | AssetKind::Settings)
        };
        if let Some(broken) = project.files().find(is_in_the_way) {
            return Err(format!("{} cannot be read, so nothing was imported; fix it first", broken.path()));
        }
        let (mut edits, added, described) = self.merge_tags(project);
        let mut settings = project.settings().cloned().unwrap_or_default();
        let before = settings.redirects.clone();
        for (from, to) in &self.ini.redirects {
            match settings
                .redirects
                .iter_mut()
                .find(|known| known.kind == NameKind::Tag && same_name(&known.from, from))
            {
                Some(known) => known.to.clone_from(to),
                None => settings.redirects.push(Redirect::new(NameKind::Tag, from, to)),
            }
        }
        let redirects = settings.redirects.iter().filter(|redirect| !before.contains(redirect)).count();
        edits.push(Edit::change(SETTINGS_FILE, Asset::Settings(settings)));
        let words = format!(
            "{} added, {} updated, {} added",
            counted(added, "tag"),
            counted(described, "description"),
            counted(redirects, "redirect")
        );
        Ok((Edit::Group { label: "Import tags".to_owned(), edits }, words))
    }

    /// Also gives how many tags are new, and how many old ones get another description.
    fn merge_tags(&self, project: &Project) -> (Vec<Edit>, usize, usize) {
        let names = Names::new(project);
        let own =
            project.files().find(|file| file.kind() == AssetKind::Tags && same_name(file.name(), &self.list));
        let own_path = own.map_or_else(
            || AssetFile::path_for("", &self.list, AssetKind::Tags),
            |file| file.path().to_owned(),
        );
        let mut lists: Vec<(&str, TagList)> = Vec::new();
        let (mut added, mut described) = (0, 0);
        for (tag, comment) in self.distinct_tags() {
            let known = names
                .find_declared(NameKind::Tag, tag)
                .map(|index| index as usize)
                .filter(|index| names.tag_nodes()[*index].listed);
            if known
                .is_some_and(|index| comment.is_empty() || *names.tag_nodes()[index].description == *comment)
            {
                continue;
            }
            let path = known.map_or(&own_path, |index| &names.declared(NameKind::Tag)[index].file);
            let place = lists.iter().position(|(open, _)| open == path).unwrap_or_else(|| {
                lists.push((
                    path,
                    if let Some(Asset::Tags(list)) = project.asset(path) {
                        list.clone()
                    } else {
                        TagList::default()
                    },
                ));
                lists.len() - 1
            });
            let tags = &mut lists[place].1.tags;
            if known.is_some() {
                tags.iter_mut()
                    .filter(|(name, _)| same_name(name, tag))
                    .for_each(|(_, description)| comment.clone_into(description));
                described += 1;
            } else {
                tags.push((tag.to_owned(), comment.to_owned()));
                added += 1;
            }
        }
        let edits = lists.into_iter().map(|(path, list)| match project.file(path) {
            Some(_) => Edit::change(path, Asset::Tags(list)),
            None => Edit::Create {
                folder: String::new(),
                name: self.list.clone(),
                asset: Asset::Tags(list).into(),
            },
        });
        (edits.collect(), added, described)
    }

    /// A tag that is declared twice keeps its first spelling and its first comment.
    fn distinct_tags(&self) -> Vec<(&str, &str)> {
        let (mut tags, mut places): (Vec<(&str, &str)>, HashMap<String, usize>) = Default::default();
        for (tag, comment) in &self.ini.tags {
            let place = *places.entry(fold(tag)).or_insert(tags.len());
            match tags.get_mut(place) {
                Some((_, first)) if first.is_empty() => *first = comment,
                Some(_) => {}
                None => tags.push((tag, comment)),
            }
        }
        tags
    }
}

//! What differs between two versions of a project, and between their runs.

mod fields;
mod figures;
mod pairing;
mod renamed;
mod spot;
mod tree;

use std::collections::BTreeMap;

use gasworks_schemas::assets::{Asset, AssetKind, ScenarioStep};
use gasworks_schemas::names::fold;
use gasworks_schemas::path::{FieldPath, Segment};
use gasworks_schemas::{AssetFile, Project};

pub use figures::{Figure, Figures, Shift, Statistic};
pub use spot::changed_spot;
use tree::Tree;

use super::log::describe_action;
use crate::describe::units::minds_clocks;
use crate::describe::words::number;

pub struct Change {
    /// Such as `Bleed: duration 5 s → 6 s`.
    pub words: String,
    /// The file and the field in the newer project, unless the asset has gone.
    pub place: Option<(String, FieldPath)>,
    kind: AssetKind,
}

pub struct Changes {
    /// Those of scenarios come last, since they mostly follow from the others.
    pub list: Vec<Change>,
    /// The older project, with the names that its assets have in the newer.
    pub renamed: Project,
}

/// By name, so that a move to another folder is no change. A name that is declared twice is numbered.
fn by_name(project: &Project) -> BTreeMap<(String, AssetKind, usize), &AssetFile> {
    let mut files = BTreeMap::new();
    for file in project.files() {
        let mut key = (fold(file.name()), file.kind(), 0);
        while files.contains_key(&key) {
            key.2 += 1;
        }
        files.insert(key, &**file);
    }
    files
}

fn tree(file: &AssetFile) -> Option<Tree> {
    file.asset().cloned().map(tree_of)
}

fn tree_of(mut asset: Asset) -> Tree {
    match &mut asset {
        Asset::Tags(list) => list.tags.iter_mut().for_each(|(_, meaning)| meaning.clear()),
        Asset::Effect(effect) => effect.drop_defaults(),
        _ => {}
    }
    let mut tree = Tree::of(&asset);
    if let (Asset::Scenario(scenario), Tree::Variant(_, inside)) = (&asset, &mut tree)
        && let Tree::Fields(fields) = &mut **inside
        && let Some((_, steps)) = fields.iter_mut().find(|(key, _)| *key == "steps")
    {
        *steps = Tree::List(scenario.steps.iter().map(told_step).collect());
    }
    tree
}

fn told_step(step: &ScenarioStep) -> Tree {
    let repeats = step.every.map(|every| format!(" and every {} s", number(every))).unwrap_or_default();
    let sentence = format!("at {} s{repeats}, {}", number(step.at), describe_action(&step.action));
    Tree::Told(sentence, Tree::of(step).into())
}

/// Where a field of `new` was in `old`, from which something has been taken out of a list.
pub fn field_before(old: &Asset, new: &Asset, field: &FieldPath) -> FieldPath {
    let (old, new, mut before) = (Tree::of(old), Tree::of(new), FieldPath::default());
    let mut both = Some((&old, &new));
    for mut segment in field.segments().iter().copied() {
        both = both.and_then(|(old, new)| match &mut segment {
            Segment::Field(name) => old.field(name).zip(new.field(name)),
            Segment::Index(at) | Segment::Key(at) => {
                let (old, new) = (old.members(), new.members());
                let item = new.get(*at)?.1;
                if *at >= old.iter().zip(&new).take_while(|(old, new)| old == new).count() {
                    *at += old.len().saturating_sub(new.len());
                }
                Some((old.get(*at)?.1, item))
            }
        });
        before.push(segment);
    }
    before
}

impl Changes {
    pub fn between(old: &Project, new: &Project) -> Self {
        let (renamed, renames) = renamed::follow(old, new);
        let told = |[was, is]: [&AssetFile; 2]| Change {
            words: format!("{}: {} renamed from {}", is.name(), is.kind().noun(), was.name()),
            place: Some((is.path().to_owned(), FieldPath::default())),
            kind: is.kind(),
        };
        let mut list: Vec<Change> = renames.into_iter().map(told).collect();
        let has_clocks = old.files().chain(new.files()).filter_map(|file| file.asset()).any(minds_clocks);
        let (before, now) = (by_name(&renamed), by_name(new));
        for (key, file) in &now {
            let name = if file.kind() == AssetKind::Settings { "Settings" } else { file.name() };
            let found = match before.get(key).map(|old| (old.text() == file.text(), *old)) {
                Some((true, _)) => Vec::new(),
                Some((_, old)) => match (tree(old), tree(file)) {
                    (Some(a), Some(b)) if !old.is_broken() && !file.is_broken() => {
                        fields::differences(&a, &b, has_clocks && file.kind() != AssetKind::Scenario)
                    }
                    _ => {
                        vec![(FieldPath::default(), "changed, and a version cannot be read whole".to_owned())]
                    }
                },
                None => vec![(FieldPath::default(), format!("{} added", file.kind().noun()))],
            };
            list.extend(found.into_iter().map(|(field, words)| Change {
                words: format!("{name}: {words}"),
                place: Some((file.path().to_owned(), field)),
                kind: file.kind(),
            }));
        }
        for (_, file) in before.iter().filter(|(key, _)| !now.contains_key(key)) {
            list.push(Change {
                words: format!("{}: {} removed", file.name(), file.kind().noun()),
                place: None,
                kind: file.kind(),
            });
        }
        list.sort_by_key(|change| change.kind == AssetKind::Scenario);
        Self { list, renamed }
    }
}

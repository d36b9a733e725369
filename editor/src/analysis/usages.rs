//! What uses what, and what a deletion would break.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use gasworks_schemas::assets::{Asset, AssetKind, NameKind};
use gasworks_schemas::check::Checked;
use gasworks_schemas::graph::node_at;
use gasworks_schemas::names::{is_within, same_name};
use gasworks_schemas::path::{FieldPath, Segment};
use gasworks_schemas::references::{Bearing, Usage, usages};
use gasworks_schemas::store::kind_of;
use gasworks_schemas::{AssetFile, Diagnostic};

use crate::describe::words::singular;

/// Something that can use or be used.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    File(String),
    /// A name that shares its file with others, such as a tag or an attribute, as it is declared.
    Name(NameKind, String),
}

impl Subject {
    /// The kinds of name that are not a file's.
    pub const KINDS: [NameKind; 6] = [
        NameKind::Attribute,
        NameKind::Tag,
        NameKind::Context,
        NameKind::Function,
        NameKind::Task,
        NameKind::Clock,
    ];

    /// The smallest named thing that holds a field.
    pub fn holding(file: &AssetFile, field: &FieldPath) -> Self {
        let named = match (file.asset(), field.segments()) {
            (Some(Asset::Attributes(set)), [_, Segment::Index(at), ..]) => set
                .attributes
                .get(*at)
                .map(|found| (NameKind::Attribute, format!("{}.{}", file.name(), found.name))),
            (Some(Asset::Settings(settings)), [Segment::Field(list), Segment::Index(at), ..]) => {
                match *list {
                    "context" => settings.context.get(*at).map(|name| (NameKind::Context, name.clone())),
                    "functions" => {
                        settings.functions.get(*at).map(|found| (NameKind::Function, found.name.clone()))
                    }
                    "clocks" => settings.clocks.get(*at).map(|found| (NameKind::Clock, found.name.clone())),
                    "tasks" => settings.tasks.get(*at).map(|found| (NameKind::Task, found.name.clone())),
                    _ => None,
                }
            }
            _ => None,
        };
        named.map_or_else(|| Self::File(file.path().to_owned()), |(kind, name)| Self::Name(kind, name))
    }

    /// Its file and its field there, unless it is gone.
    pub fn home(&self, checked: &Checked) -> Option<(String, Option<FieldPath>)> {
        let (kind, name) = match self {
            Self::File(path) => return checked.project().file(path).map(|_| (path.clone(), None)),
            Self::Name(kind, name) => (*kind, name),
        };
        let (names, settings) = (checked.names(), checked.project().settings());
        let index = names.find_declared(kind, name)?;
        let named = |list: &'static str, at: usize| FieldPath::of(list).join(at).join("name");
        let field = match kind {
            NameKind::Attribute => Some(named("attributes", names.attribute(index).position)),
            NameKind::Context => settings?
                .context
                .iter()
                .position(|it| same_name(it, name))
                .map(|at| FieldPath::of("context").join(at)),
            NameKind::Function => settings?
                .functions
                .iter()
                .position(|it| same_name(&it.name, name))
                .map(|at| named("functions", at)),
            NameKind::Clock => {
                settings?.clocks.iter().position(|it| same_name(&it.name, name)).map(|at| named("clocks", at))
            }
            NameKind::Task => {
                settings?.tasks.iter().position(|it| same_name(&it.name, name)).map(|at| named("tasks", at))
            }
            _ => None,
        };
        Some((names.declared(kind)[index as usize].file.clone(), field))
    }
}

/// One use, with what stands at each end of it.
pub struct Link {
    pub user: Subject,
    pub used: Subject,
    pub usage: Usage,
    /// The field, in words.
    pub place: String,
    /// The file that declares what is used.
    declared_in: String,
    /// The ranks of the user's file and of that one.
    ranks: [u8; 2],
}

/// What makes the rules is listed before what only sets them going.
fn rank(kind: AssetKind) -> u8 {
    match kind {
        AssetKind::Effect => 0,
        AssetKind::Ability | AssetKind::Graph => 1,
        AssetKind::Actor => 3,
        AssetKind::Scenario => 4,
        _ => 2,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Users,
    Used,
}

impl Link {
    pub fn far_end(&self, direction: Direction) -> &Subject {
        if direction == Direction::Users { &self.user } else { &self.used }
    }

    pub fn heading(&self, direction: Direction, subject: &Subject) -> &'static str {
        match (direction, subject, self.usage.bearing) {
            (Direction::Used, ..) => "Uses",
            (_, Subject::Name(NameKind::Tag, _), bearing) => match bearing {
                Bearing::Grants => "Granted by",
                Bearing::FromGame => "Given by the game",
                Bearing::SetsValue => "Set by",
                Bearing::Requires => "Required by",
                Bearing::Forbids => "Forbidden by",
                Bearing::Tests => "Tested by",
                Bearing::NeedsValue | Bearing::ReadsValue => "Read by",
                Bearing::Names => "Named by",
            },
            _ => "Used by",
        }
    }
}

/// Every use in a project of a name that is declared.
#[derive(Default)]
pub struct Links {
    all: Vec<Arc<Link>>,
    /// What has a link in each direction.
    ends: HashSet<(Subject, Direction)>,
}

impl Links {
    pub fn new(checked: &Checked) -> Self {
        let link = |usage: &Usage| {
            let index = checked.names().find(usage.kind, &usage.name).ok()?;
            let declared = &checked.names().declared(usage.kind)[index as usize];
            let file = checked.project().file(&usage.file)?;
            Some(Link {
                user: Subject::holding(file, &usage.field),
                used: if Subject::KINDS.contains(&usage.kind) {
                    Subject::Name(usage.kind, declared.name.clone())
                } else {
                    Subject::File(declared.file.clone())
                },
                place: place_in_words(file, &usage.field),
                declared_in: declared.file.clone(),
                ranks: [file.kind(), kind_of(&declared.file).unwrap_or(AssetKind::Settings)].map(rank),
                usage: usage.clone(),
            })
        };
        let links: Vec<Arc<Link>> = usages(checked.project()).filter_map(link).map(Arc::new).collect();
        let ends = links
            .iter()
            .flat_map(|link| [(link.user.clone(), Direction::Used), (link.used.clone(), Direction::Users)]);
        Self { ends: ends.collect(), all: links }
    }

    /// Whether a link's far end has links of its own.
    pub fn leads_on(&self, end: &Subject, direction: Direction) -> bool {
        self.ends.contains(&(end.clone(), direction))
    }

    /// A file's users include those of the names that it declares, and a tag's those of the tags below it.
    /// Links that would read alike are given once.
    pub fn of(&self, subject: &Subject, direction: Direction) -> Vec<&Arc<Link>> {
        let is_its = |link: &&Arc<Link>| match (direction, subject, &link.used) {
            (Direction::Used, Subject::File(path), _) => {
                link.usage.file == *path && link.declared_in != *path
            }
            (Direction::Used, ..) => link.user == *subject,
            (_, Subject::File(path), _) => link.declared_in == *path && link.usage.file != *path,
            (_, Subject::Name(NameKind::Tag, outer), Subject::Name(NameKind::Tag, tag)) => {
                is_within(tag, outer)
            }
            _ => link.used == *subject,
        };
        let is_by_bearing = matches!(subject, Subject::Name(NameKind::Tag, _));
        let bearing = |link: &Link| is_by_bearing.then_some(link.usage.bearing);
        let mut links: Vec<&Arc<Link>> = self.all.iter().filter(is_its).collect();
        links.sort_by_key(|link| (bearing(link), link.ranks[usize::from(direction == Direction::Used)]));
        let mut seen = HashSet::new();
        links.retain(|link| {
            seen.insert((link.heading(direction, subject), link.far_end(direction), &link.place))
        });
        links
    }

    /// The other files that use any of these, however indirectly. A tag works whatever becomes of its file.
    pub fn dependents<'a>(&'a self, files: &[&'a str]) -> Vec<&'a str> {
        let mut users: HashMap<&str, Vec<&str>> = HashMap::new();
        for link in self.all.iter().filter(|link| link.usage.kind != NameKind::Tag) {
            users.entry(&link.declared_in).or_default().push(&link.usage.file);
        }
        let (mut found, mut next) = (files.to_vec(), 0);
        let mut seen: HashSet<&str> = files.iter().copied().collect();
        while let Some(path) = found.get(next).copied() {
            found.extend(users.remove(path).into_iter().flatten().filter(|user| seen.insert(user)));
            next += 1;
        }
        found.split_off(files.len())
    }
}

/// Such as `modifier 2, magnitude` or `node Apply effect, effect`.
pub fn place_in_words(file: &AssetFile, field: &FieldPath) -> String {
    let (mut words, mut rest) = (Vec::<String>::new(), field.segments());
    if let Some((title, inside)) = file.asset().and_then(|asset| node_at(asset, field)) {
        words.push(format!("node {title}"));
        rest = inside;
    }
    for (position, segment) in rest.iter().enumerate() {
        match (segment, words.last_mut()) {
            (Segment::Field("do"), _) => {}
            (Segment::Field(name), _) => words.push(name.replace('_', " ")),
            (Segment::Index(at), Some(list)) if position + 1 < rest.len() => {
                *list = format!("{} {}", singular(list), at + 1);
            }
            _ => {}
        }
    }
    words.join(", ")
}

/// The errors of `after` that `before` lacks. Lines and list positions shift, so they do not count.
pub fn new_errors(before: &Checked, after: &Checked) -> Vec<Diagnostic> {
    let mut known: HashMap<(&str, &str), isize> = HashMap::new();
    before.errors().for_each(|error| *known.entry((error.file(), error.message())).or_default() += 1);
    let mut new = Vec::new();
    for error in after.errors() {
        let left = known.entry((error.file(), error.message())).or_default();
        *left -= 1;
        new.extend((*left < 0).then(|| error.clone()));
    }
    new
}

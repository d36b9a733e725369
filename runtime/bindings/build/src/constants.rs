//! Which names get a constant, in any language.

use gasworks_schemas::assets::{Asset, BUILT_IN_CLOCKS, HostTask, NameKind};
use gasworks_schemas::check::Checked;

use crate::identifier::identifiers;

pub struct Group {
    /// One lower-case word, so that no two groups can spell the same C macro.
    pub word: &'static str,
    pub noun: &'static str,
    /// The runtime's id for such a name; `None` where its calls take plain text.
    pub id: Option<&'static str>,
    pub constants: Vec<Constant>,
}

pub struct Constant {
    /// ASCII letters, digits and underscores. It may start with a digit.
    pub identifier: String,
    pub name: String,
    /// The name and its description, on one line of visible characters.
    pub comment: String,
}

const KINDS: [(NameKind, &str, Option<&str>); 13] = [
    (NameKind::Tag, "tag", Some("TagId")),
    (NameKind::Attribute, "attribute", Some("AttributeId")),
    (NameKind::Set, "set", Some("SetId")),
    (NameKind::Effect, "effect", Some("EffectId")),
    (NameKind::Ability, "ability", Some("AbilityId")),
    (NameKind::Actor, "template", Some("TemplateId")),
    (NameKind::Cue, "cue", Some("CueId")),
    (NameKind::Curve, "curve", Some("CurveId")),
    (NameKind::Montage, "montage", Some("MontageId")),
    (NameKind::Context, "context", Some("ContextFieldId")),
    (NameKind::Clock, "clock", Some("ClockId")),
    (NameKind::Function, "function", None),
    (NameKind::Task, "task", None),
];

struct Entry<'a> {
    /// What the identifier is made from.
    label: String,
    name: &'a str,
    description: &'a str,
}

/// Redirects get no constant: an old name keeps a shipped game playing, but should not keep its code building.
pub fn groups(checked: &Checked) -> Vec<Group> {
    let declared = KINDS.map(|(kind, word, id)| {
        // `World` and `Turn` cannot be renamed, and the runtime has constants for them.
        let built_in = if kind == NameKind::Clock { BUILT_IN_CLOCKS.len() } else { 0 };
        let entries =
            checked.names().written_names(kind).zip(0..).skip(built_in).map(|(name, index)| Entry {
                label: name.to_owned(),
                name,
                description: description(checked, kind, index).unwrap_or_default(),
            });
        Group { word, noun: kind.noun(), id, constants: constants(entries.collect()) }
    });
    let tasks = checked.project().settings().map_or(&[][..], |settings| &settings.tasks);
    let pins = |word, noun, of: fn(&HostTask) -> Vec<&str>| {
        let entries = tasks.iter().flat_map(|task| {
            of(task).into_iter().map(|name| Entry {
                label: format!("{}.{name}", task.name),
                name,
                description: "",
            })
        });
        Group { word, noun, id: None, constants: constants(entries.collect()) }
    };
    let pins = [
        pins("input", "host task's input", |task| task.inputs.iter().map(|(name, _)| &**name).collect()),
        pins("output", "host task's output", |task| task.outputs.iter().map(|(name, _)| &**name).collect()),
        pins("exit", "host task's exit", HostTask::exit_names),
    ];
    declared.into_iter().chain(pins).filter(|group| !group.constants.is_empty()).collect()
}

fn constants(mut entries: Vec<Entry<'_>>) -> Vec<Constant> {
    entries.sort_by(|a, b| a.label.cmp(&b.label));
    let labels: Vec<&str> = entries.iter().map(|entry| &*entry.label).collect();
    let constant = |(entry, identifier): (&Entry<'_>, String)| {
        let colon = if entry.description.trim().is_empty() { "" } else { ":" };
        let comment = one_line(&format!("{}{colon} {}", entry.label, entry.description));
        Constant { identifier, name: entry.name.to_owned(), comment }
    };
    entries.iter().zip(identifiers(&labels)).map(constant).collect()
}

fn description(checked: &Checked, kind: NameKind, index: u32) -> Option<&str> {
    let (names, project, place) = (checked.names(), checked.project(), index as usize);
    Some(match kind {
        NameKind::Tag => &names.tag_nodes().get(place)?.description,
        NameKind::Attribute => &names.attribute(index).definition.description,
        NameKind::Function => &project.settings()?.functions.get(place)?.description,
        NameKind::Clock => {
            &project.settings()?.clocks.get(place.checked_sub(BUILT_IN_CLOCKS.len())?)?.description
        }
        NameKind::Task => &project.settings()?.tasks.get(place)?.description,
        _ => match names.asset(project, kind, index)? {
            Asset::Attributes(set) => &set.description,
            Asset::Effect(effect) => &effect.description,
            Asset::Ability(ability) => &ability.description,
            Asset::Actor(template) => &template.description,
            Asset::Cue(cue) => &cue.description,
            Asset::Curve(curve) => &curve.description,
            Asset::Montage(montage) => &montage.description,
            _ => return None,
        },
    })
}

/// Compilers refuse the characters that turn text around, since they can make a comment look like code.
fn one_line(text: &str) -> String {
    let visible = |c: char| match c {
        '\0'..='\u{1f}'
        | '\u{7f}'..='\u{9f}'
        | '\u{61c}'
        | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}'
        | '\u{feff}' => format!("U+{:04X}", u32::from(c)),
        _ => c.to_string(),
    };
    text.split_whitespace().collect::<Vec<_>>().join(" ").chars().map(visible).collect()
}

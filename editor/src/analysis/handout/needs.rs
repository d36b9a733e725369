//! A Markdown page of what the game's code and art must supply, and who uses each thing.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use gasworks_schemas::assets::{
    Asset, AssetKind, Cue, NameKind, Node, Pairs, Shape, Step, TURN_CLOCK, ValueKind,
};
use gasworks_schemas::check::Checked;
use gasworks_schemas::formula::Mentioned;
use gasworks_schemas::graph::title_of;
use gasworks_schemas::names::is_within;
use gasworks_schemas::path::{FieldPath, Segment};
use gasworks_schemas::references::{Role, Site, Visitor, graph_of, walk};
use gasworks_schemas::{AssetFile, Formula};

use crate::analysis::usages::place_in_words;
use crate::describe::words::{counted, number};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Task,
    Function,
    Step,
    Cue,
    Shape,
    World,
    Montage,
    Clock,
}

const SECTIONS: [(Kind, &str, &str); 8] = [
    (Kind::Task, "Host tasks", "Work that the game does while an ability waits."),
    (Kind::Function, "Functions", "Numbers that formulas ask the game for."),
    (Kind::Step, "Custom steps", "Calls to the game's code, by name."),
    (Kind::Cue, "Cues", "What to show and play, by tag."),
    (Kind::Shape, "Shapes", "Areas in which the game finds targets."),
    (Kind::World, "The world", "Bodies that the game moves, makes and flies."),
    (Kind::Montage, "Montages", "Animations that the game plays in step with the runtime."),
    (
        Kind::Clock,
        "Stepped clocks",
        "Turns that no content advances, so the game must, with `advance_clock`.",
    ),
];

#[derive(Default)]
struct Need {
    details: Vec<String>,
    users: BTreeSet<String>,
}

impl Need {
    /// Leaves out what is empty or known.
    fn note(&mut self, label: &str, text: &str) {
        let detail = if label.is_empty() { text.to_owned() } else { format!("{label}: {text}") };
        if !text.is_empty() && !self.details.contains(&detail) {
            self.details.push(detail);
        }
    }
}

struct Needs<'a> {
    checked: &'a Checked,
    found: BTreeMap<(Kind, String), Need>,
    /// By tag.
    cues: HashMap<String, &'a Cue>,
    /// The clocks that a step advances.
    advanced: BTreeSet<String>,
}

pub fn page(checked: &Checked) -> String {
    let mut needs =
        Needs { checked, found: BTreeMap::new(), cues: HashMap::new(), advanced: BTreeSet::new() };
    // A game never gets the scenarios.
    let files = checked.project().files().filter(|file| file.kind() != AssetKind::Scenario);
    let assets: Vec<(&AssetFile, &Asset)> = files.filter_map(|file| Some((&**file, file.asset()?))).collect();
    assets.iter().for_each(|(file, asset)| needs.declare(file, asset));
    assets.iter().for_each(|(file, asset)| needs.find_uses(file, asset));
    needs.found.retain(|(kind, name), _| *kind != Kind::Clock || !needs.advanced.contains(name));

    let mut out = "# What the game must supply\n".to_owned();
    for (kind, title, purpose) in SECTIONS {
        let own = needs.found.iter().filter(|((own, _), _)| *own == kind);
        let rows: Vec<String> = own.map(|((_, name), need)| row(name, need)).collect();
        out += &if rows.is_empty() {
            format!("\n## {title}\n\nNone.\n")
        } else {
            format!(
                "\n## {title}\n\n{purpose}\n\n| Name | Details | Used by |\n|---|---|---|\n{}",
                rows.concat()
            )
        };
    }
    out
}

fn row(name: &str, Need { details, users }: &Need) -> String {
    let lines =
        |lines: Vec<&String>| Vec::from_iter(lines.into_iter().map(|line| as_text(line))).join("<br>");
    let users = if users.is_empty() { "Nothing yet".to_owned() } else { lines(users.iter().collect()) };
    format!("| {} | {} | {users} |\n", as_text(name), lines(details.iter().collect()))
}

/// For a table's cell, in which no line may end and nothing may be read as markup.
fn as_text(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        _ if c.is_control() => " ".to_owned(),
        _ if "\\`*_[]<>&|~$".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    });
    escaped.collect()
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl<'a> Needs<'a> {
    fn need(&mut self, kind: Kind, name: &str) -> &mut Need {
        self.found.entry((kind, name.to_owned())).or_default()
    }

    /// A name as it is declared, whatever case or old name it was used by.
    fn declared(&self, kind: NameKind, name: &str) -> String {
        let names = self.checked.names();
        names.find(kind, name).map_or(name, |index| names.name(kind, index)).to_owned()
    }

    fn declare(&mut self, file: &AssetFile, asset: &'a Asset) {
        match asset {
            Asset::Settings(settings) => {
                let pins = |pins: &Pairs<ValueKind>| {
                    joined(pins.iter().map(|(name, kind)| format!("{name} ({kind:?})")))
                };
                for task in &settings.tasks {
                    let need = self.need(Kind::Task, &task.name);
                    need.note("", &task.description);
                    need.note("Inputs", &pins(&task.inputs));
                    need.note("Outputs", &pins(&task.outputs));
                    need.note("Exits", &task.exit_names().join(", "));
                }
                for clock in settings.clocks.iter().filter(|clock| clock.rate.is_none()) {
                    self.need(Kind::Clock, &clock.name).note("", &clock.description);
                }
                for function in &settings.functions {
                    let need = self.need(Kind::Function, &function.name);
                    need.note("", &function.description);
                    need.note("Parameters", &function.parameters.join(", "));
                    need.note("Stand-in", function.stand_in.text());
                }
            }
            Asset::Cue(cue) => {
                let tag = self.declared(NameKind::Tag, &cue.tag);
                let need = self.need(Kind::Cue, &tag);
                need.note("", &cue.description);
                need.note("Cue", &format!("{} ({:?})", file.name(), cue.kind));
                need.note("Resource", &cue.resource);
                self.cues.insert(tag, cue);
            }
            Asset::Montage(montage) => {
                let timed = |name: &str, at: f64| format!("{name} at {} s", number(at));
                let need = self.need(Kind::Montage, file.name());
                need.note("", &montage.description);
                need.note("Length", &format!("{} s", number(montage.length)));
                need.note("Slot", &montage.slot);
                need.note("Sections", &joined(montage.sections.iter().map(|it| timed(&it.name, it.start))));
                need.note("Notifies", &joined(montage.notifies.iter().map(|it| timed(&it.event, it.at))));
            }
            _ => {}
        }
    }

    fn find_uses(&mut self, file: &AssetFile, asset: &Asset) {
        let user = |place: &str| format!("{} ({}): {place}", file.name(), file.kind().noun());
        let at = |field: &FieldPath| user(&place_in_words(file, field));
        for usage in file.usages() {
            let is_effects_cue = matches!(usage.field.segments().first(), Some(Segment::Field("cues")));
            let is_translation = file.kind() == AssetKind::Cue
                && matches!(usage.field.segments().last(), Some(Segment::Field("to")));
            let kind = match usage.kind {
                NameKind::Task => Kind::Task,
                NameKind::Function => Kind::Function,
                NameKind::Montage => Kind::Montage,
                NameKind::Tag if is_translation || is_effects_cue => {
                    self.play(&usage.name, &at(&usage.field));
                    continue;
                }
                _ => continue,
            };
            let name = self.declared(usage.kind, &usage.name);
            self.need(kind, &name).users.insert(at(&usage.field));
        }
        if let Some((clock, place)) = self.stepped_clock(file) {
            self.need(Kind::Clock, clock).users.insert(user(place));
        }
        let mut steps = Steps(Vec::new());
        walk(&mut asset.clone(), &mut steps);
        for (field, step) in &steps.0 {
            match step {
                Step::Custom { name, arguments } => {
                    let need = self.need(Kind::Step, name);
                    need.note("Called with", &counted(arguments.len(), "number"));
                    need.users.insert(at(field));
                }
                Step::Advance { clock, .. } => {
                    let turn = self.checked.names().name(NameKind::Clock, TURN_CLOCK);
                    self.advanced.insert(self.declared(NameKind::Clock, clock.as_deref().unwrap_or(turn)));
                }
                Step::Cue { cue, .. } => self.play(cue, &at(field)),
                Step::Launch { .. } => _ = self.need(Kind::World, "Projectiles").users.insert(at(field)),
                Step::Spawn { template, .. } => {
                    let name = format!("Spawn {}", self.declared(NameKind::Actor, template));
                    self.need(Kind::World, &name).users.insert(at(field));
                }
                _ => {}
            }
        }
        if let Asset::Effect(effect) = asset
            && let Some(motion) = effect.motion()
        {
            let need = self.need(Kind::World, "Motion");
            need.note(
                "",
                if motion.on_blocked.is_empty() { "" } else { "The game reports when a wall stops it." },
            );
            need.users.insert(user("motion"));
        }
        let graph = graph_of(asset);
        for (name, node) in graph.into_iter().flat_map(|graph| graph.nodes.iter()) {
            let title = graph.map(|graph| title_of(graph, name)).unwrap_or_default();
            let user = user(&format!("node {title}"));
            match node {
                Node::PlayCue { cue, .. } | Node::AddCue { cue, .. } => self.play(cue, &user),
                Node::LaunchProjectile { .. } => {
                    self.need(Kind::World, "Projectiles").users.insert(user);
                }
                Node::WaitTargetData { shape, .. } if *shape != Shape::Owner => {
                    let sizes = ["range", "radius", "angle"].into_iter().filter(|size| shape.uses(size));
                    let need = self.need(Kind::Shape, &format!("{shape:?}"));
                    need.note("Sized by", &joined(sizes.map(str::to_owned)));
                    need.users.insert(user);
                }
                _ => {}
            }
        }
    }

    /// The one that an effect or a cooldown counts on, and which of the two it is.
    fn stepped_clock(&self, file: &AssetFile) -> Option<(&'a str, &'static str)> {
        let (names, project) = (self.checked.names(), self.checked.project());
        let index = |kind| names.find(kind, file.name()).ok();
        let (clock, place) = match file.kind() {
            AssetKind::Effect => {
                (names.effect_clock(&names.resolved_effect(project, index(NameKind::Effect)?)?), "duration")
            }
            AssetKind::Ability => {
                (names.cooldown_clock(&*names.ability(project, index(NameKind::Ability)?)?), "cooldown")
            }
            _ => return None,
        };
        names.is_stepped(clock).then(|| (names.name(NameKind::Clock, clock), place))
    }

    /// A tag plays its own cue and those of the tags above it, up to one that overrides.
    fn play(&mut self, tag: &str, user: &str) {
        let tag = self.declared(NameKind::Tag, tag);
        let mut answers: Vec<(String, bool)> = (self.cues.iter().filter(|(own, _)| is_within(&tag, own)))
            .map(|(own, cue)| (own.clone(), cue.overrides))
            .collect();
        answers.sort_by_key(|(own, _)| std::cmp::Reverse(own.len()));
        if answers.is_empty() {
            let need = self.need(Kind::Cue, &tag);
            need.note("", "No cue asset: the game gets only the tag.");
            need.users.insert(user.to_owned());
        }
        for (own, overrides) in answers {
            let user = if own == tag { user.to_owned() } else { format!("{user}, as {tag}") };
            self.need(Kind::Cue, &own).users.insert(user);
            if overrides {
                break;
            }
        }
    }
}

/// Collects the steps that reach the game, or spare it work.
struct Steps(Vec<(FieldPath, Step)>);

impl Visitor for Steps {
    fn name(&mut self, _: &Site, _: &Mentioned, _: Role, _: &mut String) {}

    fn formula(&mut self, _: &Site, _: &mut Formula) {}

    fn step(&mut self, site: &Site, step: &mut Step) {
        if matches!(
            step,
            Step::Custom { .. }
                | Step::Cue { .. }
                | Step::Launch { .. }
                | Step::Spawn { .. }
                | Step::Advance { .. }
        ) {
            self.0.push((site.path.clone(), step.clone()));
        }
    }
}

//! Turns a number in an ability's graph, or in an effect that only it applies, into a parameter.

use std::ops::Range;

use gasworks_schemas::assets::{Ability, Action, Asset, NameKind, Node};
use gasworks_schemas::formula::{Mentioned, is_identifier};
use gasworks_schemas::names::{Names, param_names};
use gasworks_schemas::path::{FieldPath, Segment};
use gasworks_schemas::references::{Role, Site, Usage, Visitor, usages, walk};
use gasworks_schemas::text::{ABILITY_WORDS, EFFECT_WORDS};
use gasworks_schemas::{AssetFile, Formula, Project};

use super::free_name;
use crate::describe::applied::{applications, carried, effects_of};
use crate::describe::literals::literals;
use crate::document::declare::declare;
use crate::document::files::change;
use crate::document::free_tag;
use gasworks_schemas::rename::step_names;

/// A number, or a list of ranks, where it is written.
#[derive(Clone, Debug)]
pub struct Number {
    pub file: String,
    pub field: FieldPath,
    pub formula: Formula,
    pub span: Range<usize>,
}

impl Number {
    pub fn text(&self) -> &str {
        &self.formula.text()[self.span.clone()]
    }
}

/// How caller values get from an ability to an effect.
pub struct Supply {
    /// The nodes that must give them.
    nodes: Vec<usize>,
    /// Whether the effect is also applied without those, as by a scenario or as a cost.
    needs_fallback: bool,
}

/// `None` unless the effect is this ability's alone.
pub fn supply(project: &Project, names: &Names, ability: &AssetFile, effect: &str) -> Option<Supply> {
    use Segment::{Field, Index};
    let Some(Asset::Ability(own)) = ability.asset() else { return None };
    let mut supply = Supply { nodes: Vec::new(), needs_fallback: false };
    let (mut chain, mut next, mut others) = (vec![effect], 0, Vec::new());
    while let Some(path) = chain.get(next).copied() {
        let index = names.find_declared(NameKind::Effect, project.file(path)?.name())?;
        let is_its = |usage: &&Usage| {
            usage.kind == NameKind::Effect && names.find(usage.kind, &usage.name) == Ok(index)
        };
        for usage in usages(project).filter(is_its) {
            let user = project.file(&usage.file)?;
            match (user.asset()?, usage.field.segments()) {
                (Asset::Scenario(scenario), [Field("steps"), Index(at), ..])
                    if matches!(
                        scenario.steps[*at].action,
                        Action::Expect { .. } | Action::ExpectEvent { .. }
                    ) => {}
                (Asset::Scenario(_), _) => supply.needs_fallback = true,
                (_, [Field("graph"), Field("nodes"), Index(at), field, ..])
                    if user.path() == ability.path() =>
                {
                    let node = &own.graph.nodes[*at].1;
                    let carries = matches!(field, Field("effect" | "on_end")) && carried(node).is_some();
                    if carries && !supply.nodes.contains(at) {
                        supply.nodes.push(*at);
                    }
                    // These may apply it without the value.
                    supply.needs_fallback |= !carries && matches!(field, Field("steps" | "on_end"));
                }
                _ if user.path() == ability.path() => supply.needs_fallback = true,
                _ if applications(user).contains(&usage) => {
                    if !chain.contains(&user.path()) {
                        chain.push(user.path());
                    }
                }
                _ => others.push(user.path()),
            }
        }
        next += 1;
    }
    supply.needs_fallback |= !others.is_empty();
    let carriers = supply.nodes.iter().map(|node| &own.graph.nodes[*node].1);
    let fed: Vec<&str> =
        carriers.flat_map(|node| effects_of(project, names, node)).map(AssetFile::path).collect();
    let is_own =
        chain.iter().all(|path| fed.contains(path)) && others.iter().all(|other| chain.contains(other));
    is_own.then_some(supply)
}

/// Those below `within`. A list of ranks counts as one, except in an effect, whose level may not be the ability's.
pub fn numbers(file: &AssetFile, within: &FieldPath) -> Vec<Number> {
    struct Finder<'a>(&'a str, &'a FieldPath, Vec<Number>);
    impl Visitor for Finder<'_> {
        fn name(&mut self, _: &Site, _: &Mentioned, _: Role, _: &mut String) {}

        fn formula(&mut self, site: &Site, formula: &mut Formula) {
            let (place, text) = (site.scope.place, formula.text());
            if !site.path.starts_with(self.1) || !(place.is_in_ability() || place.has_spec()) {
                return;
            }
            let mut spans: Vec<Range<usize>> = (formula.rank_lists().into_iter())
                .map(|(span, _)| span)
                .filter(|span| {
                    place.is_in_ability() && Formula::new(&text[span.clone()]).as_ranks().is_some()
                })
                .collect();
            for (span, _) in literals(formula) {
                if !spans.iter().any(|list| list.contains(&span.start)) && !is_fallback(&text[..span.start]) {
                    spans.push(span);
                }
            }
            spans.sort_by_key(|span| span.start);
            self.2.extend(spans.into_iter().map(|span| Number {
                file: self.0.to_owned(),
                field: site.path.clone(),
                formula: formula.clone(),
                span,
            }));
        }
    }
    let mut finder = Finder(file.path(), within, Vec::new());
    file.asset().into_iter().for_each(|asset| walk(&mut asset.clone(), &mut finder));
    finder.2
}

/// Whether what follows this text is the second argument of `caller`.
fn is_fallback(before: &str) -> bool {
    before
        .rsplit_once('(')
        .is_some_and(|(call, inside)| call.trim_end().ends_with("caller") && !inside.contains(')'))
}

pub(in crate::document) fn make_parameter(
    names: &Names,
    project: &mut Project,
    path: &str,
    number: &Number,
) -> Result<(), String> {
    let stale = || "that number has changed; choose it again".to_owned();
    let file = project.file(path).cloned().ok_or_else(stale)?;
    let Some(Asset::Ability(mut ability)) = file.asset().cloned() else { return Err(stale()) };
    let home = project.file(&number.file).cloned().ok_or_else(stale)?;
    let name = free_name(&stem(&home, &number.field), &taken(project, names, &file, &ability));
    ability.params.push((name.clone(), Formula::new(number.text())));
    if number.file == path {
        return change(project, path, replaced(Asset::Ability(ability), number, &name).ok_or_else(stale)?);
    }

    let supply = supply(project, names, &file, &number.file)
        .ok_or_else(|| format!("{} is not applied by {} alone", home.name(), file.name()))?;
    let words = name.split('_').map(crate::describe::words::capitalised);
    let tag = free_tag(names, "Data", &format!("{}{}", file.name(), words.collect::<String>()));
    for node in supply.nodes {
        for (_, field) in ability.graph.nodes[node].1.fields() {
            if let gasworks_schemas::graph::Field::NumbersBy(_, caller) = field {
                caller.push((tag.clone(), Formula::new(&name)));
            }
        }
    }
    let fallback = if supply.needs_fallback { format!(", {}", number.text()) } else { String::new() };
    let effect = home
        .asset()
        .and_then(|effect| replaced(effect.clone(), number, &format!("caller('{tag}'{fallback})")));
    change(project, &number.file, effect.ok_or_else(stale)?)?;
    change(project, path, Asset::Ability(ability))?;
    declare(names, project, NameKind::Tag, &tag, path)
}

/// `None` if the number is no longer there.
fn replaced(mut asset: Asset, number: &Number, with: &str) -> Option<Asset> {
    struct Replacer<'a>(&'a Number, Option<Formula>);
    impl Visitor for Replacer<'_> {
        fn name(&mut self, _: &Site, _: &Mentioned, _: Role, _: &mut String) {}

        fn formula(&mut self, site: &Site, formula: &mut Formula) {
            if let Some(new) = self.1.take_if(|_| site.path == self.0.field && *formula == self.0.formula) {
                *formula = new;
            }
        }
    }
    let mut text = number.formula.text().to_owned();
    text.replace_range(number.span.clone(), with);
    let mut replacer = Replacer(number, Some(Formula::new(text)));
    walk(&mut asset, &mut replacer);
    replacer.1.is_none().then_some(asset)
}

/// The last field on a path.
pub fn leaf_field(path: &FieldPath) -> Option<&'static str> {
    path.segments().iter().rev().find_map(|segment| match segment {
        Segment::Field(name) => Some(*name),
        _ => None,
    })
}

/// Such as `throw_speed` for a node's field, or `damage` for a modifier.
fn stem(file: &AssetFile, field: &FieldPath) -> String {
    use Segment::{Field, Index};
    let leaf = |name: &str| name.rsplit('.').next().unwrap_or(name).to_owned();
    let words = match (file.asset(), field.segments()) {
        (Some(Asset::Ability(ability)), [_, _, Index(at), Field(name), rest @ ..]) => {
            let (node_name, node) = &ability.graph.nodes[*at];
            match (carried(node), *name, rest) {
                (Some((_, caller)), "caller", [Index(entry)]) => leaf(&caller[*entry].0),
                (_, "steps", _) => format!("{node_name}_{}", leaf_field(field).unwrap_or(name)),
                _ => format!("{node_name}_{name}"),
            }
        }
        (Some(Asset::Effect(effect)), [Field("modifiers"), Index(at), ..]) => {
            effect.modifiers.iter().flatten().nth(*at).map(|it| leaf(&it.attribute)).unwrap_or_default()
        }
        (_, [Field(name), ..]) => format!("{}_{name}", file.name()),
        _ => String::new(),
    };
    let (mut stem, mut follows_small) = (String::new(), false);
    for letter in words.chars() {
        stem.extend((follows_small && letter.is_uppercase()).then_some('_'));
        stem.extend(if letter.is_alphanumeric() { letter } else { '_' }.to_lowercase());
        follows_small = letter.is_lowercase();
    }
    if is_identifier(&stem) { stem } else { "number".to_owned() }
}

/// What a new parameter would hide or be hidden by, here or in a child.
fn taken(project: &Project, names: &Names, file: &AssetFile, ability: &Ability) -> Vec<String> {
    let mut taken = param_names(names.inherited_params(ability), ability);
    let words = ABILITY_WORDS.into_iter().chain(EFFECT_WORDS);
    taken.extend(
        words
            .chain([
                "self", "target", "source", "item", "event", "cost", "time", "other", "outer", "index",
                "count",
            ])
            .map(str::to_owned),
    );
    let own = names.find_declared(NameKind::Ability, file.name());
    for (index, declared) in (0..).zip(names.declared(NameKind::Ability)) {
        if let Some(Asset::Ability(kin)) = project.asset(&declared.file)
            && own.is_some_and(|own| own == index || names.descends_from(project, index, own))
        {
            taken.extend(kin.params.iter().map(|(name, _)| name.clone()));
            taken.extend(kin.graph.variables.iter().map(|variable| variable.name.clone()));
            taken.extend(step_names(&kin.graph));
            for (_, node) in kin.graph.nodes.iter() {
                if let Node::Formula { inputs, .. } = node {
                    taken.extend(inputs.iter().cloned());
                }
            }
        }
    }
    taken
}

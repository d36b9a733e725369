//! The checks of ranks and parameters.

use super::{Report, Severity};
use crate::Formula;
use crate::assets::{Ability, Asset, NameKind};
use crate::formula::{Mentioned, Place, Scope, bind, slashed_numbers};
use crate::limits::{MAX_PARAMS, MAX_RANKS};
use crate::names::{Names, param_names, place_of};
use crate::path::{FieldPath, Segment};
use crate::references::{Role, Site, Visitor, walk};
use crate::text::ABILITY_WORDS;

/// What formulas or texts call something else.
const TAKEN: [&str; 7] = ["cost", "elapsed", "self", "target", "item", "true", "false"];

/// Finds the first formula that a child inherits and that cannot be bound.
struct InheritedFormulas<'a> {
    names: &'a Names,
    written: &'a Ability,
    mistake: Option<(FieldPath, String)>,
}

impl Visitor for InheritedFormulas<'_> {
    fn name(&mut self, _: &Site, _: &Mentioned, _: Role, _: &mut String) {}

    fn formula(&mut self, site: &Site, formula: &mut Formula) {
        if let [Segment::Field(field), ..] = site.path.segments()
            && !self.written.writes(field)
            && self.mistake.is_none()
            && let Err(errors) = bind(formula, &site.scope, self.names)
        {
            self.mistake = Some((site.path.clone(), errors[0].message.clone()));
        }
    }
}

impl Report<'_> {
    /// `ability` has what it inherits.
    pub(super) fn kit(&mut self, written: &Ability, ability: &Ability) {
        let is_rank = |level: &f64| level.fract() == 0.0 && (1.0..=MAX_RANKS as f64).contains(level);
        if let Some(level) = written.max_level.filter(|level| !is_rank(level)) {
            let hint = format!("write a whole number from 1 to {MAX_RANKS}, or leave it out");
            self.error(&FieldPath::of("max_level"), format!("a `max_level` of {level} is impossible"), hint);
        }
        self.ability_text(written, ability);
        if written.parent.is_some() && written.has_own_graph() {
            self.lost_variables(written, ability);
        }
        if ability.params.is_empty() {
            return;
        }
        if ability.params.len() > MAX_PARAMS {
            let message =
                format!("with those of its parents, this ability has more than {MAX_PARAMS} parameters");
            return self.error(&FieldPath::of("params"), message, "remove some");
        }
        self.unique_keys(&FieldPath::of("params"), "parameter", &written.params);
        self.param_names(written, ability);
        self.params_of_charges(written, ability);
    }

    /// A cost or a condition that a child inherits may read a variable of the graph that it replaces.
    fn lost_variables(&mut self, written: &Ability, ability: &Ability) {
        let mut inherited = InheritedFormulas { names: self.names, written, mistake: None };
        walk(&mut Asset::Ability(ability.clone()), &mut inherited);
        if let Some((field, message)) = inherited.mistake {
            let message = format!("the parent's `{field}` does not fit this graph: {message}");
            self.error(
                &FieldPath::of("graph"),
                message,
                "add the variable to this graph, or write that field here too",
            );
        }
    }

    fn param_names(&mut self, written: &Ability, ability: &Ability) {
        let variables = || ability.graph.variables.iter().map(|variable| &variable.name);
        for (index, (name, _)) in written.params.iter().enumerate() {
            let field = FieldPath::of("params").join(Segment::Key(index));
            if place_of(name, ABILITY_WORDS.iter().chain(&TAKEN)).is_some() {
                self.error(
                    &field,
                    format!("`{name}` has a meaning already"),
                    format!("choose another name, such as `base_{name}`"),
                );
            } else if place_of(name, variables()).is_some() {
                self.error(&field, format!("`{name}` is also a variable of the graph"), "rename one of them");
            }
        }
        let inherited = self.names.inherited_params(written);
        for (index, variable) in written.graph.variables.iter().enumerate() {
            if place_of(&variable.name, inherited).is_some() {
                let field = FieldPath::of("graph").join("variables").join(index).join("name");
                self.error(
                    &field,
                    format!("`{}` is also a parameter of the parent", variable.name),
                    "rename the variable",
                );
            }
        }
    }

    /// A number of charges must always be up to date, and so must each parameter that goes into it.
    fn params_of_charges(&mut self, written: &Ability, ability: &Ability) {
        let Some(cooldown) = &ability.cooldown else { return };
        let names = param_names(&[], ability);
        let scope = |visible: usize| Scope { vars: names[..visible].to_vec(), ..Scope::new(Place::Charges) };
        let mut is_read = vec![false; names.len()];
        let note_reads = |formula: &Formula, scope: &Scope, is_read: &mut [bool]| {
            let locals =
                formula.mentions(scope).into_iter().filter(|mention| mention.what == Mentioned::Local);
            for place in locals.filter_map(|mention| scope.var(&mention.name)) {
                is_read[place] = true;
            }
        };
        note_reads(&cooldown.charges, &scope(names.len()), &mut is_read);
        for (place, (name, value)) in ability.params.iter().enumerate().rev() {
            if !is_read[place] {
                continue;
            }
            note_reads(value, &scope(place), &mut is_read);
            let (Ok(_), Err(errors)) = (
                bind(value, &Scope::of_param(&names, place), self.names),
                bind(value, &scope(place), self.names),
            ) else {
                continue;
            };
            let field = match place_of(name, written.params.iter().map(|(own, _)| own)) {
                Some(own) => FieldPath::of("params").join(own),
                None => FieldPath::of("cooldown").join("charges"),
            };
            let message =
                format!("`charges` reads `{name}`, which must then keep its rules: {}", errors[0].message);
            self.error(&field, message, "read only `level`, and the attributes, tags and stacks of `self`");
        }
    }

    /// Warns of ranks that are written as a division, or that stop short.
    pub(super) fn rank_slips(&mut self, site: &Site, formula: &Formula) {
        for (span, numbers) in slashed_numbers(formula.text()) {
            let message = format!("`{}` is a division", &formula.text()[span.clone()]);
            let hint = format!("for ranks, write {}; to divide, add brackets", Formula::from_ranks(&numbers));
            if let Some(added) = self.add(Severity::Warning, &site.path, message, hint) {
                added.in_formula = Some(span);
            }
        }
        for (_, entries) in formula.rank_lists() {
            if let Some(most) = self.max_level().filter(|most| (entries.len() as f64) < *most) {
                let message = format!("this list stops at rank {}, but `max_level` is {most}", entries.len());
                self.warning(&site.path, message, "add the missing ranks; until then, they repeat the last");
            }
        }
    }

    /// That of the ability being checked.
    fn max_level(&self) -> Option<f64> {
        let Asset::Ability(written) = self.file.asset()? else { return None };
        if written.writes("max_level") {
            return written.max_level;
        }
        let parent = self.names.find(NameKind::Ability, written.parent.as_ref()?).ok()?;
        self.names.ability(self.project, parent)?.max_level
    }
}

//! The checks that every name, formula, number and step gets, wherever it stands.

use super::{Report, Severity};
use crate::Formula;
use crate::assets::{Asset, Effect, NameKind, Step};
use crate::formula::{EVENT_MAGNITUDE, Mentioned, Place, Scope, bind, is_identifier};
use crate::names::{did_you_mean, name_problem, same_form, same_name};
use crate::path::{FieldPath, Segment};
use crate::references::{Role, Site, Visitor};

impl Visitor for Report<'_> {
    fn name(&mut self, site: &Site, what: &Mentioned, role: Role, name: &mut String) {
        let field = &site.path;
        match (what, role) {
            // A hint takes a search.
            _ if self.found.is_full() => {}
            (Mentioned::Local, Role::Declaration) if site.scope.place != Place::Scenario => {
                if !is_identifier(name) {
                    self.error(
                        field,
                        format!("a formula cannot use `{name}` as a name"),
                        "use letters, digits and _",
                    );
                }
                let is_twin = |other: &String| same_name(other, name) && !same_form(other, name);
                if !self.file.is_bare() && site.scope.locals.iter().any(is_twin) {
                    let message =
                        format!("`{name}` is also written with its letters composed in another way");
                    self.error(field, message, "copy the name from where it is first written");
                }
            }
            (_, Role::Declaration) => {
                let kind = if let Mentioned::Project(kind) = what { *kind } else { NameKind::Attribute };
                if let Some(problem) = name_problem(Some(kind), name) {
                    self.error(field, problem, "choose another name");
                }
            }
            (Mentioned::Project(kind), _) => match self.names.find(*kind, name) {
                Ok(_) if role == Role::Use && self.found.wants_warnings() => {
                    self.old_name(field, *kind, name)
                }
                Ok(_) => {}
                Err(unknown) => {
                    let severity = if role == Role::Use { Severity::Error } else { Severity::Warning };
                    self.add(severity, field, unknown.message(), unknown.hint(self.names));
                }
            },
            (Mentioned::Channel(attribute), _) => {
                let attribute = self.names.find(NameKind::Attribute, attribute);
                if let Ok(Err((message, hint))) =
                    attribute.map(|attribute| self.names.channel(attribute, name))
                {
                    self.error(field, message, hint);
                }
            }
            // The tune as a whole is checked.
            (Mentioned::Param(_), _) => {}
            (Mentioned::Local, _) if site.path.segments().first() == Some(&Segment::Field("display")) => {}
            (Mentioned::Local, _) if site.scope.place == Place::Ability => {
                let known =
                    site.scope.locals.iter().map(String::as_str).filter(|local| *local != EVENT_MAGNITUDE);
                if name.is_empty() {
                    self.error(field, "no variable is chosen", "choose one, or remove this");
                } else if !known.clone().any(|local| same_name(local, name)) {
                    let hint = did_you_mean(name, known, "add it to the graph's variables");
                    self.error(field, format!("no variable `{name}`"), hint);
                }
            }
            (Mentioned::Local, _) => {
                let scope = &site.scope;
                let (noun, advice) = match scope.place {
                    Place::Scenario => ("actor", "add it to the scenario's actors"),
                    _ => ("value", "name it with a `Let` step first"),
                };
                if scope.local(name).or(scope.var(name)).or(scope.participant(name)).is_some() {
                    return;
                }
                if name.is_empty() && scope.place == Place::Scenario {
                    let hint = "choose one of the scenario's actors, or add one; an item is an actor too";
                    self.error(field, "no actor is chosen".to_owned(), hint.to_owned());
                } else {
                    let known = scope.participants.iter().chain(&scope.locals).chain(&scope.vars);
                    let hint = did_you_mean(name, known.map(String::as_str), advice);
                    self.error(field, format!("no {noun} `{name}` here"), hint);
                }
            }
        }
    }

    fn name_of_any_kind(&mut self, site: &Site, kinds: &[NameKind], name: &mut String) {
        let kind = kinds.iter().find(|kind| self.names.find(**kind, name).is_ok()).unwrap_or(&kinds[0]);
        self.name(site, &Mentioned::Project(*kind), Role::Use, name);
    }

    fn aim(&mut self) {
        self.needs.aim();
    }

    fn reached(&mut self, effect: &str) {
        self.needs.reached(effect);
    }

    fn formula(&mut self, site: &Site, formula: &mut Formula) {
        self.needs.formula(site, formula);
        if self.found.is_full() {
            return;
        }
        for error in bind(formula, &site.scope, self.names).err().into_iter().flatten() {
            if let Some(added) = self.add(Severity::Error, &site.path, error.message, error.hint) {
                added.in_formula = Some(error.span);
            }
        }
        if !self.found.wants_warnings() {
            return;
        }
        self.rank_slips(site, formula);
        for mention in formula.mentions(&site.scope) {
            if let Mentioned::Project(kind) = mention.what {
                self.old_name(&site.path, kind, &mention.name);
            }
        }
    }

    fn inherited_vars(&self) -> Vec<String> {
        if let Some(Asset::Ability(ability)) = self.file.asset() {
            return self.names.inherited_params(ability).to_vec();
        }
        let Some(Asset::Effect(written @ Effect { parent: Some(_), .. })) = self.file.asset() else {
            return Vec::new();
        };
        let effect = self.own_index().and_then(|index| self.names.effect(self.project, index));
        let mut vars = effect.map(|effect| Scope::of_effect(&effect).vars).unwrap_or_default();
        vars.retain(|var| !written.vars.iter().any(|(own, _)| same_name(own, var)));
        vars
    }

    fn inherited_variables(&self) -> Vec<String> {
        let ability = match self.file.asset() {
            Some(Asset::Ability(written)) if !written.has_own_graph() => self.known_ability(written),
            _ => None,
        };
        ability.iter().flat_map(|own| &own.graph.variables).map(|variable| variable.name.clone()).collect()
    }

    fn number(&mut self, site: &Site, number: &mut f64) {
        if !number.is_finite() {
            self.error(&site.path, format!("`{number}` is not a usable number"), "write a finite number");
            self.unusable.insert(site.path.clone());
        }
    }

    fn step(&mut self, site: &Site, step: &mut Step) {
        self.needs.step(site, step);
        self.step_rules(site, step);
    }
}

impl Report<'_> {
    fn old_name(&mut self, field: &FieldPath, kind: NameKind, name: &str) {
        if let (None, Ok(index)) = (self.names.find_declared(kind, name), self.names.find(kind, name)) {
            let hint = format!("write `{}`", self.names.written_name(kind, index));
            self.warning(field, format!("`{name}` is an old name, kept by a redirect"), hint);
        }
    }

    pub(super) fn definition(&self, attribute: &str) -> Option<&crate::assets::Attribute> {
        Some(&self.names.attribute(self.names.find(NameKind::Attribute, attribute).ok()?).definition)
    }

    pub(super) fn writable(&mut self, field: &FieldPath, attribute: &str) {
        if self.definition(attribute).is_some_and(|definition| definition.derived.is_some()) {
            let hint = "change what it is derived from, or use a lasting modifier";
            self.error(field, format!("`{attribute}` is derived, so its base cannot be written"), hint);
        }
    }

    pub(super) fn at_least_one(&mut self, field: &FieldPath, count: Option<&Formula>) {
        if let Some(count) = count.and_then(Formula::as_number).filter(|count| *count < 1.0) {
            self.error(
                field,
                format!("a count of {count} is impossible"),
                "write 1 or more, or leave it out",
            );
        }
    }

    pub(super) fn unique_keys<V>(&mut self, field: &FieldPath, noun: &str, pairs: &crate::assets::Pairs<V>) {
        self.unique(noun, pairs.iter().map(|(name, _)| name), |index| field.join(Segment::Key(index)));
    }
}

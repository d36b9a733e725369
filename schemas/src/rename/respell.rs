//! Changes the spelling of names wherever they stand, or refuses if one might be missed.

use super::Refused;
use crate::assets::Asset;
use crate::formula::{Mentioned, parse};
use crate::names::fold;
use crate::path::FieldPath;
use crate::references::{Role, Site, Visitor, walk};
use crate::{Formula, Project};

/// Gives the new spelling of a name where it stands, if it changes.
type Respell<'a> = dyn Fn(&Site, &Mentioned, Role, &str) -> Option<String> + 'a;

/// Respells an asset's names, and says whether any changed. Comparing assets would not, if one holds a NaN.
pub(super) fn respell_in(asset: &mut Asset, inherited: &[String], respell: &Respell<'_>) -> bool {
    let mut respeller = Respeller { inherited, respell, has_changed: false };
    walk(asset, &mut respeller);
    respeller.has_changed
}

struct Respeller<'a> {
    /// The parameters that the asset has from its parents.
    inherited: &'a [String],
    respell: &'a Respell<'a>,
    has_changed: bool,
}

impl Respeller<'_> {
    fn new_name(&mut self, site: &Site, what: &Mentioned, role: Role, name: &str) -> Option<String> {
        let new = (self.respell)(site, what, role, name).filter(|new| new != name);
        self.has_changed |= new.is_some();
        new
    }
}

impl Visitor for Respeller<'_> {
    fn inherited_vars(&self) -> Vec<String> {
        self.inherited.to_vec()
    }

    fn name(&mut self, site: &Site, what: &Mentioned, role: Role, name: &mut String) {
        if let Some(new) = self.new_name(site, what, role, name) {
            *name = new;
        }
    }

    fn formula(&mut self, site: &Site, formula: &mut Formula) {
        formula.rename(&site.scope, |mention| self.new_name(site, &mention.what, Role::Use, &mention.name));
    }
}

/// Looks for a formula that seems to hold a name but does not parse, so that respelling would miss it.
struct Unparsed {
    name: String,
    found: Option<FieldPath>,
}

impl Visitor for Unparsed {
    fn name(&mut self, _: &Site, _: &Mentioned, _: Role, _: &mut String) {}

    fn formula(&mut self, site: &Site, formula: &mut Formula) {
        if fold(formula.text()).contains(&self.name) && parse(formula.text()).is_err() {
            self.found.get_or_insert_with(|| site.path.clone());
        }
    }
}

pub(super) fn unreadable(path: &str) -> Refused {
    Refused(format!("{path} cannot be read whole, so it cannot be updated; fix it first"))
}

pub(super) fn replace(project: &mut Project, path: &str, asset: Asset) -> Result<(), Refused> {
    match project.file(path).filter(|file| file.asset() != Some(&asset)) {
        Some(file) if file.is_broken() => return Err(unreadable(path)),
        Some(file) => project.insert(file.edited(asset)?),
        None => {}
    }
    Ok(())
}

/// Rewrites the files in which a name changes, and no others.
pub(super) fn respell_all(
    project: &Project,
    old: &str,
    respell: impl Fn(&str, &Mentioned, Role, &str) -> Option<String>,
) -> Result<Project, Refused> {
    edit_all(project, old, |path, asset| {
        respell_in(asset, &[], &|_, what, role, name| respell(path, what, role, name))
    })
}

/// Rewrites the files for which `edit` says that it changed something. It refuses if a use of `old` may be unread.
pub(super) fn edit_all(
    project: &Project,
    old: &str,
    edit: impl Fn(&str, &mut Asset) -> bool,
) -> Result<Project, Refused> {
    let mut renamed = project.clone();
    for file in project.files() {
        if file.is_opaque() || (file.is_broken() && fold(file.text()).contains(&fold(old))) {
            return Err(unreadable(file.path()));
        }
        let Some(mut asset) = file.asset().cloned() else { continue };
        let mut unparsed = Unparsed { name: fold(old), found: None };
        walk(&mut asset, &mut unparsed);
        if let Some(field) = unparsed.found {
            let path = file.path();
            return Err(Refused(format!(
                "{path} has a formula with a mistake at `{field}`, so it cannot be updated; fix it first"
            )));
        }
        if edit(file.path(), &mut asset) {
            replace(&mut renamed, file.path(), asset)?;
        }
    }
    Ok(renamed)
}

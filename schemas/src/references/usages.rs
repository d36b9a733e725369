//! Where a project's names are used.

use super::{Bearing, Role, Site, Visitor, walk};
use crate::assets::{Asset, NameKind};
use crate::formula::Mentioned;
use crate::path::FieldPath;
use crate::{Formula, Project};

/// One place where a project's name is used.
#[derive(Clone, Debug, PartialEq)]
pub struct Usage {
    pub kind: NameKind,
    /// As it is written there.
    pub name: String,
    pub file: String,
    pub field: FieldPath,
    pub bearing: Bearing,
}

/// Every use of a project's name in one asset, formulas included.
pub fn usages_in(file: &str, asset: &Asset) -> Vec<Usage> {
    struct Collector<'a>(&'a str, Vec<Usage>, &'a Asset);
    impl Visitor for Collector<'_> {
        fn name(&mut self, site: &Site, what: &Mentioned, role: Role, name: &mut String) {
            if let (Mentioned::Project(kind), Role::Use) = (what, role) {
                self.1.push(Usage {
                    kind: *kind,
                    name: name.clone(),
                    file: self.0.to_owned(),
                    field: site.path.clone(),
                    bearing: if *kind == NameKind::Tag {
                        Bearing::of_field(self.2, &site.path)
                    } else {
                        Bearing::Names
                    },
                });
            }
        }

        fn formula(&mut self, site: &Site, formula: &mut Formula) {
            for mut mention in formula.mentions(&site.scope) {
                self.name(site, &mention.what, Role::Use, &mut mention.name);
                if let (Mentioned::Project(NameKind::Tag), Some(usage)) = (mention.what, self.1.last_mut()) {
                    usage.bearing = Bearing::in_formula(formula, mention.span.start);
                }
            }
        }
    }
    let mut collector = Collector(file, Vec::new(), asset);
    walk(&mut asset.clone(), &mut collector);
    collector.1
}

pub fn usages(project: &Project) -> impl Iterator<Item = &Usage> {
    project.files().flat_map(|file| file.usages())
}

//! Renames an ability's parameter.

use std::collections::BTreeSet;

use super::graphs::{formulas_hiding, step_names};
use super::respell::{edit_all, respell_in};
use super::{Refused, available, find, names_of};
use crate::Project;
use crate::assets::{Asset, Effect, NameKind, Tuned};
use crate::check::tuned_abilities;
use crate::formula::{Mentioned, is_identifier};
use crate::names::{Names, did_you_mean, place_of, same_name};
use crate::path::Segment;

/// The project with a parameter renamed in the ability that declares it, in its children, in their texts, and in each
/// tune and `param(…)` that means it. A tune that also fits other abilities stays for them, and gets a twin.
pub fn rename_param(project: &Project, ability: &str, old: &str, new: &str) -> Result<Project, Refused> {
    const ABILITY: NameKind = NameKind::Ability;
    let names = &names_of(project)?;
    let index = find(names, ABILITY, ability)?;
    let (lineage, _) = names.lineage(project, ABILITY, index);
    let Some(root) = lineage.into_iter().rfind(|index| place_of(old, &names.kit(*index).params).is_some())
    else {
        let hint = did_you_mean(old, names.kit(index).params.iter().map(String::as_str), "add it first");
        return Err(Refused(format!("`{ability}` has no parameter `{old}`; {hint}")));
    };
    if !is_identifier(new) {
        return Err(Refused(format!("a formula cannot use `{new}` as a name; use letters, digits and _")));
    }
    let all = 0..names.kits().len() as u32;
    let family: BTreeSet<u32> = all.filter(|index| names.descends_from(project, *index, root)).collect();
    let is_taken = family.iter().filter_map(|index| names.ability(project, *index)).any(|member| {
        let variables = member.graph.variables.iter().map(|variable| &variable.name);
        place_of(
            new,
            member.params.iter().map(|(name, _)| name).chain(variables).chain(&step_names(&member.graph)),
        )
        .is_some()
    });
    available(NameKind::Attribute, new, is_taken && !same_name(old, new))?;
    let is_in_family = |name: &str| names.find(ABILITY, name).is_ok_and(|index| family.contains(&index));
    edit_all(project, old, |path, asset| {
        let is_member = family.iter().any(|index| names.declared(ABILITY)[*index as usize].file == path);
        let inherited = match asset {
            Asset::Ability(own) => names.inherited_params(own),
            _ => &[],
        };
        let hidden = formulas_hiding(asset, old);
        let has_respelt = respell_in(asset, inherited, &|site, what, _, name| {
            let is_ours = match what {
                Mentioned::Local => is_member && !hidden.iter().any(|node| site.path.starts_with(node)),
                Mentioned::Param(of) => {
                    site.path.segments().first() != Some(&Segment::Field("tunes")) && is_in_family(of)
                }
                _ => false,
            };
            (is_ours && same_name(name, old)).then(|| new.to_owned())
        });
        let has_retuned = match asset {
            Asset::Effect(effect) => retune(project, names, effect, root, &family, [old, new]),
            _ => false,
        };
        has_respelt || has_retuned
    })
}

/// Says whether any tune changed.
fn retune(
    project: &Project,
    names: &Names,
    effect: &mut Effect,
    root: u32,
    family: &BTreeSet<u32>,
    [old, new]: [&str; 2],
) -> bool {
    let Some(tunes) = &mut effect.tunes else { return false };
    let mut twins = Vec::new();
    let mut has_changed = false;
    for tune in
        tunes.iter_mut().filter(|tune| matches!(&tune.what, Tuned::Param(name) if same_name(name, old)))
    {
        let fitted: BTreeSet<u32> = tuned_abilities(project, names, tune).collect();
        if fitted.is_disjoint(family) {
            continue;
        }
        has_changed = true;
        if fitted.is_subset(family) || same_name(old, new) {
            tune.what = Tuned::Param(new.to_owned());
        } else {
            twins.push(tune.clone());
        }
    }
    for mut twin in twins {
        twin.what = Tuned::Param(new.to_owned());
        // Another ability may have a parameter of the new name, which this tune has never changed.
        twin.ability = Some(names.name(NameKind::Ability, root).to_owned());
        tunes.push(twin);
    }
    has_changed
}

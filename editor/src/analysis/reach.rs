//! What a scenario depends on.

use std::collections::HashSet;

use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::check::Checked;

/// The files that a scenario's names lead to, however indirectly.
pub fn reached<'a>(checked: &'a Checked, scenario: &'a AssetFile) -> Vec<&'a str> {
    let names = checked.names();
    let (mut reached, mut next) = (vec![scenario.path()], 0);
    let mut seen = HashSet::from([scenario.path()]);
    while let Some(path) = reached.get(next).copied() {
        let file = if next == 0 { Some(scenario) } else { checked.project().file(path).map(|file| &**file) };
        for usage in file.into_iter().flat_map(AssetFile::usages).filter(|usage| usage.kind != NameKind::Tag)
        {
            let file = names
                .find(usage.kind, &usage.name)
                .map(|index| names.declared(usage.kind)[index as usize].file.as_str());
            reached.extend(file.ok().filter(|file| seen.insert(*file)));
        }
        next += 1;
    }
    reached
}

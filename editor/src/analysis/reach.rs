//! What a scenario depends on.

use gasworks_schemas::AssetFile;
use gasworks_schemas::assets::NameKind;
use gasworks_schemas::check::Checked;
use gasworks_schemas::references::usages_in;

/// The files that a scenario's names lead to, however indirectly.
pub fn reached<'a>(checked: &'a Checked, scenario: &'a AssetFile) -> Vec<&'a str> {
    let names = checked.names();
    let (mut reached, mut next) = (vec![scenario.path()], 0);
    while let Some(path) = reached.get(next).copied() {
        let asset = if next == 0 { scenario.asset() } else { checked.project().asset(path) };
        for usage in asset
            .into_iter()
            .flat_map(|asset| usages_in(path, asset))
            .filter(|usage| usage.kind != NameKind::Tag)
        {
            let file = names
                .find(usage.kind, &usage.name)
                .map(|index| names.declared(usage.kind)[index as usize].file.as_str());
            reached.extend(file.ok().filter(|file| !reached.contains(file)));
        }
        next += 1;
    }
    reached
}

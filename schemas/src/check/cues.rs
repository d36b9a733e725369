use std::collections::HashMap;

use super::{Diagnostic, Report, Severity};
use crate::Project;
use crate::assets::{Asset, Cue, CueMoment};
use crate::names::fold;
use crate::path::FieldPath;

/// By file, a warning for each cue that answers the same tag at the same moment as one in an earlier file.
pub(super) fn rivals(project: &Project) -> HashMap<&str, Diagnostic> {
    let moments = [CueMoment::Executed, CueMoment::OnActive, CueMoment::WhileActive, CueMoment::Removed];
    let (mut firsts, mut warnings) = (HashMap::new(), HashMap::new());
    for file in project.files() {
        let Some(Asset::Cue(cue)) = file.asset() else { continue };
        let own = moments.iter().enumerate().filter(|(_, moment)| cue.plays_at(**moment));
        let first =
            own.map(|(moment, _)| *firsts.entry((fold(&cue.tag), moment)).or_insert(file.path())).min();
        if let Some(rival) = first.filter(|first| *first != file.path() && !cue.tag.is_empty()) {
            let (message, hint) = (
                format!("{rival} also answers `{}`", cue.tag),
                "give each cue a tag, or moments, of its own",
            );
            let warning = Diagnostic::new(Severity::Warning, file.path(), message, hint);
            warnings.insert(file.path(), warning.in_field(FieldPath::of("tag")));
        }
    }
    warnings
}

impl Report<'_> {
    pub(super) fn cue(&mut self, cue: &Cue) {
        self.not_negative(&FieldPath::of("linger"), "`linger`", cue.linger);
        if let Some((low, high)) = cue.range.filter(|(low, high)| low >= high) {
            let message = format!("a range cannot run from {low} to {high}");
            self.error(&FieldPath::of("range"), message, "write the smaller number first, like (0, 100)");
        }
        if let (Some(colour), None) = (&cue.colour, cue.rgb()) {
            let hint = "write # and six hexadecimal digits, like #ff8800";
            self.error(&FieldPath::of("colour"), format!("`{colour}` is not a colour"), hint);
        }
    }
}

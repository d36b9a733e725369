use super::Report;
use crate::assets::{Asset, Cue, CueMoment};
use crate::names::same_name;
use crate::path::FieldPath;

impl Report<'_> {
    pub(super) fn rival_cue(&mut self, cue: &Cue) {
        let (Ok(place) | Err(place)) = self.project.place(self.file.path());
        let mut earlier = self.project.files().take(place);
        let moments = [CueMoment::Executed, CueMoment::OnActive, CueMoment::WhileActive, CueMoment::Removed];
        let clashes = |other: &Cue| {
            same_name(&other.tag, &cue.tag)
                && moments.iter().any(|moment| cue.plays_at(*moment) && other.plays_at(*moment))
        };
        let rival = earlier.find(|file| matches!(file.asset(), Some(Asset::Cue(other)) if clashes(other)));
        if let Some(rival) = rival.filter(|_| !cue.tag.is_empty()) {
            let message = format!("{} also answers `{}`", rival.path(), cue.tag);
            self.warning(&FieldPath::of("tag"), message, "give each cue a tag, or moments, of its own");
        }
    }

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

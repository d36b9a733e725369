//! Finds what a table means, and drafts the files that it changes.

mod actors;
mod clamps;
mod curves;
mod draft;
mod levels;
mod metadata;
mod redirects;
mod sets;
mod sheet;
mod sources;
mod tags;
mod templates;

pub(crate) use draft::Draft;
pub use sources::source_name;

use crate::read::Source;
use crate::{Kind, Options, Place, Problem};
use sources::Rows;

pub(crate) fn kind_of(source: &Source) -> Kind {
    match source {
        Source::Ini(_) => Kind::Tags,
        Source::Table(table) if metadata::header(table).is_some() => Kind::Attributes,
        Source::Table(table) if tags::header(table).is_some() => Kind::Tags,
        Source::Table(table)
            if levels::header(table).is_some_and(|header| !header.has_other_names(table)) =>
        {
            Kind::Curves
        }
        Source::Table(_) => Kind::Attributes,
    }
}

pub(crate) fn merge(
    source: &Source,
    kind: Kind,
    options: &Options,
    draft: &mut Draft<'_>,
) -> Result<(), Problem> {
    draft.refuse_unreadable(kind)?;
    match (source, kind) {
        (Source::Ini(entries), Kind::Tags) => tags::merge(entries, draft)?,
        (Source::Ini(_), _) => {
            return Err(Problem::error(Place::FILE, "this is a tag ini file", "import it as tags"));
        }
        (Source::Table(table), Kind::Tags) => {
            tags::merge(&tags::entries(table, &mut draft.problems)?, draft)?
        }
        (Source::Table(table), Kind::Curves) => {
            curves::merge(table, options, draft)?;
            sources::claim(Rows::CurvesOrActors, options, draft)?;
        }
        (Source::Table(table), Kind::Attributes) => match metadata::header(table) {
            Some(header) => {
                metadata::merge(table, header, options, draft)?;
                sources::claim(Rows::Metadata, options, draft)?;
            }
            None => {
                actors::merge(table, options, draft)?;
                sources::claim(Rows::CurvesOrActors, options, draft)?;
            }
        },
    }
    if draft.changes.is_empty() && !draft.problems.has_errors() {
        return Err(Problem::error(
            Place::FILE,
            "this file has no rows to import",
            "check that it was exported whole",
        ));
    }
    Ok(())
}

use std::path::PathBuf;

use gasworks_schemas::assets::{AssetKind, NameKind};
use gasworks_schemas::names::same_name;

use super::{Failure, Outcome, open, output, save};
use crate::describe::words::counted;
use crate::document::{Document, Edit, games_know};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Tag,
    Attribute,
    Effect,
    Ability,
    /// A sub-graph
    #[value(alias = "sub-graph")]
    Graph,
    Montage,
    Cue,
    /// A host task
    Task,
    Curve,
    Actor,
    Scenario,
    /// An attribute set
    #[value(alias = "set")]
    Attributes,
    /// A tag list
    Tags,
    /// An attribute's channel; write OLD as Attribute.Channel
    Channel,
    /// A context field
    Context,
    /// A custom function
    Function,
    Clock,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    project: PathBuf,
    /// What to rename
    #[arg(ignore_case = true)]
    kind: Kind,
    /// Its name now
    old: String,
    /// Its new name
    new: String,
    /// Keeps the old name working, as is the default for all but a scenario
    #[arg(long)]
    redirect: bool,
    /// Leaves no redirect: saved worlds lose what they hold under the old name
    #[arg(long, conflicts_with = "redirect")]
    no_redirect: bool,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let mut document = open(&arguments.project)?;
    if let Err(why) = document.edit(edit(arguments, &document).map_err(Failure::Usage)?, None) {
        let broken: Vec<_> = document.project().files().filter(|file| file.is_broken()).collect();
        output::problems(&document, broken.iter().flat_map(|file| document.checked().in_file(file.path())));
        return Err(if broken.is_empty() { Failure::Usage(why) } else { Failure::Content(why) });
    }
    let written = save(&mut document)?.iter().filter(|path| document.project().file(path).is_some()).count();
    output::say(format_args!(
        "Renamed {} to {} in {}",
        arguments.old,
        arguments.new,
        counted(written, "file")
    ));
    Ok(())
}

fn edit(arguments: &Arguments, document: &Document) -> Result<Edit, String> {
    let (old, new, redirect) = (arguments.old.clone(), arguments.new.clone(), arguments.redirect);
    let kind = match arguments.kind {
        Kind::Tag => NameKind::Tag,
        Kind::Attribute => NameKind::Attribute,
        Kind::Effect => NameKind::Effect,
        Kind::Ability => NameKind::Ability,
        Kind::Graph => NameKind::Graph,
        Kind::Montage => NameKind::Montage,
        Kind::Cue => NameKind::Cue,
        Kind::Task => NameKind::Task,
        Kind::Curve => NameKind::Curve,
        Kind::Actor => NameKind::Actor,
        Kind::Scenario => NameKind::Scenario,
        Kind::Attributes => NameKind::Set,
        Kind::Context => NameKind::Context,
        Kind::Function => NameKind::Function,
        Kind::Clock => NameKind::Clock,
        Kind::Tags | Kind::Channel if redirect => {
            return Err("a game never names this, so it cannot leave a redirect".to_owned());
        }
        Kind::Tags => {
            let list = document
                .project()
                .files()
                .find(|file| file.kind() == AssetKind::Tags && same_name(file.name(), &old));
            let list = list.ok_or_else(|| format!("no tag list `{old}`; to rename a tag, write `tag`"))?;
            return Ok(Edit::RenameFile { path: list.path().to_owned(), name: new, redirect });
        }
        Kind::Channel => {
            let (attribute, old) = old.rsplit_once('.').ok_or("write the old name as Attribute.Channel")?;
            let new = new.strip_prefix(&format!("{attribute}.")).unwrap_or(&new).to_owned();
            return Ok(Edit::RenameChannel { attribute: attribute.to_owned(), old: old.to_owned(), new });
        }
    };
    let redirect = redirect || (games_know(kind) && !arguments.no_redirect);
    Ok(Edit::Rename { kind, old, new, redirect })
}

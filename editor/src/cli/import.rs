use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gasworks_import::{
    Choice, Decimal, Encoding, Kind, Levels, Options, Problem, Status, import, read_file, source_name,
};

use super::terminal::Inert;
use super::{Failure, Outcome, open, output, save};
use crate::describe::words::counted;
use crate::describe::words::listed;
use crate::document::Edit;

#[derive(clap::Subcommand)]
pub enum Arguments {
    /// Reads one of Unreal's tag ini files, or a tag table
    Tags(Source),
    /// Reads one of Unreal's curve tables, or a sheet of curves by level
    Curves {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        numbers: Numbers,
        /// Which way the levels go, where the file could be read both ways
        #[arg(long, value_name = "WAY", value_parser = one_of(LEVELS))]
        levels: Option<Levels>,
        /// Takes a row that stops short to have the values of the first levels
        #[arg(long)]
        first_levels: bool,
    },
    /// Reads one of Unreal's attribute metadata tables, or a sheet of actors by attributes
    Attributes {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        numbers: Numbers,
        /// The set of the attributes that name none [default for new ones: the file's name]
        #[arg(long, value_name = "NAME")]
        set: Option<String>,
        /// Puts a metadata table's base values in this actor template, and not in their sets
        #[arg(long, value_name = "NAME")]
        template: Option<String>,
    },
}

#[derive(clap::Args)]
pub struct Source {
    /// An ini, CSV, JSON or xlsx file
    file: PathBuf,
    /// The project's folder
    #[arg(long, value_name = "PROJECT")]
    into: PathBuf,
    /// Tells what would change, and writes nothing
    #[arg(long)]
    dry_run: bool,
    /// The encoding of a file that is not UTF-8 and has no byte order mark, such as windows-1252 or shift_jis
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// The sheet to read, in a workbook that has several
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

#[derive(clap::Args)]
pub struct Numbers {
    /// The decimal mark, where a number such as 1,234 could be read both ways
    #[arg(long, value_name = "MARK", value_parser = one_of(DECIMALS))]
    decimal: Option<Decimal>,
    /// Goes before each curve's or actor's name, such as `Ranger.`
    #[arg(long, value_name = "TEXT")]
    prefix: Option<String>,
    /// Also overwrites values that did not come from this file
    #[arg(long)]
    replace: bool,
}

impl Numbers {
    fn options(&self) -> Options {
        let prefix = self.prefix.clone().unwrap_or_default();
        Options { decimal: self.decimal, prefix, replace: self.replace, ..Options::default() }
    }
}

type Words<T> = [(&'static str, T); 2];
const DECIMALS: Words<Decimal> = [("point", Decimal::Point), ("comma", Decimal::Comma)];
const LEVELS: Words<Levels> = [("across", Levels::Across), ("down", Levels::Down)];

fn one_of<T: Copy + Send + Sync + 'static>(words: Words<T>) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words.map(|(word, _)| word))
        .map(move |word| words[usize::from(word == words[1].0)].1)
}

fn word_for<T: PartialEq>(words: Words<T>, value: &T) -> &'static str {
    words[usize::from(*value == words[1].1)].0
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("give a name such as windows-1252, gbk or utf-16le")
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (kind, source, options) = match arguments {
        Arguments::Tags(source) => (Kind::Tags, source, Options::default()),
        Arguments::Curves { source, numbers, levels, first_levels } => (
            Kind::Curves,
            source,
            Options { levels: *levels, first_levels: *first_levels, ..numbers.options() },
        ),
        Arguments::Attributes { source, numbers, set, template } => (
            Kind::Attributes,
            source,
            Options { set: set.clone(), template: template.clone(), ..numbers.options() },
        ),
    };
    let &Source { ref file, ref into, dry_run, encoding, ref sheet } = source;
    let options = Options { kind: Some(kind), encoding, sheet: sheet.clone(), ..options };
    let mut document = open(into)?;
    let (name, bytes) = (source_name(file, document.folder()), read_file(file).map_err(Failure::Usage)?);
    let import = import(&name, &bytes, &options, document.project());
    import.problems.iter().for_each(|problem| report(problem, file));
    if import.has_failed() {
        let errors = counted(import.problems.iter().filter(|problem| problem.is_error).count(), "error");
        return Err(Failure::Content(format!("nothing was imported: {errors}")));
    }
    if !dry_run {
        let edit = Edit::Import { name, files: import.files.clone() };
        document.edit(edit, None).map_err(Failure::Content)?;
        save(&mut document)?;
    }
    output::stream(|out| {
        for change in import.changes.iter().filter(|change| change.status != Status::Unchanged) {
            let sign = if change.status == Status::Added { '+' } else { '~' };
            writeln!(
                out,
                "{}",
                format!("{sign} {} {}  {}", change.noun, change.name, change.detail).trim_end()
            )?;
        }
        writeln!(out, "{}{}", import.summary(), if dry_run { " (dry run: nothing was written)" } else { "" })
    })
}

fn report(problem: &Problem, file: &Path) {
    let line = problem.place.line.map(|line| format!(":{line}")).unwrap_or_default();
    let column =
        problem.place.column_letters().map(|letters| format!(", column {letters}")).unwrap_or_default();
    let mut flags: Vec<String> = problem.choices.iter().map(flag).collect();
    flags.dedup();
    let flags = if flags.is_empty() { String::new() } else { format!(": {}", listed(&flags, "or")) };
    let level = if problem.is_error { "error" } else { "warning" };
    let (message, hint) = (&problem.message, &problem.hint);
    let _ = writeln!(
        Inert(std::io::stderr()),
        "{level}: {message}\n --> {}{line}{column}\n  = help: {hint}{flags}\n",
        file.display()
    );
}

fn flag(choice: &Choice) -> String {
    match choice {
        Choice::Encoding(_) => "--encoding windows-1252, gbk, shift_jis, utf-16le or another".to_owned(),
        Choice::Sheet(sheet) => format!("--sheet {sheet:?}"),
        Choice::Decimal(mark) => format!("--decimal {}", word_for(DECIMALS, mark)),
        Choice::Levels(way) => format!("--levels {}", word_for(LEVELS, way)),
        Choice::FirstLevels => "--first-levels".to_owned(),
        Choice::Replace => "--replace".to_owned(),
        Choice::Prefix(prefix) => format!("--prefix {prefix:?}"),
        Choice::Set(set) => format!("--set {set:?}"),
        Choice::Template(template) => format!("--template {template:?}"),
    }
}

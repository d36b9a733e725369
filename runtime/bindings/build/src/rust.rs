//! Constants as Rust, which works as a module's own file and in `include!`.

use crate::constants::{Constant, Group};

pub fn source(groups: &[Group]) -> String {
    groups.iter().map(module).collect()
}

fn module(group: &Group) -> String {
    let import =
        group.id.map(|id| format!("    use ::gasworks_runtime::{{{id}, NameOf}};\n\n")).unwrap_or_default();
    let constants: String = group.constants.iter().map(|own| constant(own, group.id)).collect();
    format!(
        "\n/// Every {}.\n#[rustfmt::skip]\n\
         #[allow(dead_code, non_upper_case_globals, clippy::all, clippy::pedantic)]\n\
         pub mod {} {{\n{import}{constants}}}\n",
        group.noun, group.word
    )
}

fn constant(Constant { identifier, name, comment }: &Constant, id: Option<&str>) -> String {
    let lead = if identifier.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
    let text = format!("\"{}\"", name.escape_default());
    let typed = match id {
        Some(id) => format!("NameOf<{id}> = NameOf::new({text})"),
        None => format!("&str = {text}"),
    };
    format!("    /// {}\n    pub const {lead}{identifier}: {typed};\n", markdown(comment))
}

/// A doc comment is Markdown, where a code block would run as a test.
fn markdown(text: &str) -> String {
    let escaped = |c: char| "\\`~*_[]<>#&".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escaped).collect()
}

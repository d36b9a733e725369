//! The names that could go on from what a designer has typed in a formula.

use std::collections::HashSet;

use gasworks_schemas::assets::NameKind;
use gasworks_schemas::formula::{FUNCTIONS, Function, Place, Scope, word};
use gasworks_schemas::names::{Names, fold};

const MAX_SUGGESTIONS: usize = 8;
const CASTER: &str = "the caster";

#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    /// Replaces the text from `start` to the cursor.
    pub text: String,
    pub start: usize,
    pub note: String,
}

/// `typed` is the formula up to the cursor.
pub fn suggestions(typed: &str, scope: &Scope, names: &Names) -> Vec<Suggestion> {
    let mut found = matching_names(typed, scope, names);
    found.extend(caster(typed, scope));
    found
}

fn matching_names(typed: &str, scope: &Scope, names: &Names) -> Vec<Suggestion> {
    let of_kind = |kind: NameKind, spell: &dyn Fn(&str) -> String| -> Vec<(String, String)> {
        names.written_names(kind).map(|name| (spell(name), kind.noun().to_owned())).collect()
    };
    let (start, candidates) = if let Some((at, quote)) = open_quote(typed) {
        let kind = enclosing_function(&typed[..at]).and_then(|function| function.names).map(|(_, kind)| kind);
        (at + 1, kind.map(|kind| of_kind(kind, &|name| format!("{name}{quote}"))).unwrap_or_default())
    } else {
        let path = last_path(typed);
        match path.split_once('.') {
            Some(("context", rest)) => (typed.len() - rest.len(), of_kind(NameKind::Context, &word)),
            Some((actor, rest)) if scope.actor(actor).is_some() => (
                typed.len() - rest.len(),
                of_kind(NameKind::Attribute, &|name| name.split('.').map(word).collect::<Vec<_>>().join(".")),
            ),
            None if path.starts_with(|c: char| !c.is_ascii_digit()) => {
                (typed.len() - path.len(), bare_names(scope, enclosing_function(typed)))
            }
            _ => return Vec::new(),
        }
    };
    best_of(candidates, typed, start)
}

/// `self`, for one who types the word that the forms use.
fn caster(typed: &str, scope: &Scope) -> Option<Suggestion> {
    let path = last_path(typed);
    let is_meant = path.len() >= 3 && "caster.".starts_with(&fold(path)) && open_quote(typed).is_none();
    let is_taken = scope.local(path).or(scope.var(path)).is_some();
    let start = typed.len() - path.len();
    (is_meant && !is_taken && scope.place.is_in_ability()).then(|| Suggestion {
        text: "self.".to_owned(),
        start,
        note: CASTER.to_owned(),
    })
}

/// `typed` is a text for players up to the cursor, which can name the `numbers` in braces.
pub fn text_suggestions(typed: &str, numbers: &[String]) -> Vec<Suggestion> {
    let Some(start) = typed.rfind('{').map(|brace| brace + 1) else { return Vec::new() };
    // Two braces are a brace itself.
    let braces = start - typed[..start].trim_end_matches('{').len();
    if braces.is_multiple_of(2) || typed[start..].contains('}') {
        return Vec::new();
    }
    if let Some(colon) = typed[start..].find(':') {
        let formats = [
            ("%", "as a percentage"),
            ("ranks", "at each rank"),
            ("0", "no decimals"),
            ("1", "1 decimal"),
            ("2", "2 decimals"),
            ("3", "3 decimals"),
        ];
        let formats = formats.map(|(format, note)| (format!("{format}}}"), note.to_owned()));
        return best_of(formats.into(), typed, start + colon + 1);
    }
    best_of(numbers.iter().map(|name| (format!("{name}}}"), "number".to_owned())).collect(), typed, start)
}

/// The texts, each with its note, that hold what was typed from `start` on.
fn best_of(candidates: Vec<(String, String)>, typed: &str, start: usize) -> Vec<Suggestion> {
    let needle = fold(&typed[start..]);
    let mut found: Vec<(bool, Suggestion)> = candidates
        .into_iter()
        .filter_map(|(text, note)| Some((fold(&text).find(&needle)? > 0, Suggestion { text, start, note })))
        .collect();
    // A name that is complete needs no offer, and Enter should then leave the field.
    if found.iter().any(|(_, suggestion)| suggestion.text == typed[start..]) {
        return Vec::new();
    }
    found.sort_by_key(|(is_inside, _)| *is_inside);
    found.into_iter().map(|(_, suggestion)| suggestion).take(MAX_SUGGESTIONS).collect()
}

fn bare_names(scope: &Scope, inside: Option<&Function>) -> Vec<(String, String)> {
    let mut seen = HashSet::new();
    let is_usable = |name: &&str| *name != "elapsed" || !scope.place.is_followed();
    let numbers =
        scope.number_names().into_iter().filter(is_usable).filter(|name| seen.insert(fold(name).to_string()));
    let numbers = numbers.map(|name| {
        let is_var = scope.local(name).is_none() && scope.var(name).is_some();
        (name.to_owned(), if is_var { "var" } else { "number" }.to_owned())
    });
    // These take an actor itself, and not one of its attributes.
    let takes_actors = inside.is_some_and(|function| {
        function.signature.contains("(actor,")
            || matches!(function.name, "ally" | "enemy" | "distance" | "angle")
    });
    let dot = if takes_actors { "" } else { "." };
    // An ability's steps also take `source` for `self`, but one word for the caster is enough.
    let is_twin = |name: &&str| *name == "source" && scope.place.is_in_ability();
    let actors = scope.actor_names().into_iter().filter(|name| !is_twin(name)).map(|name| {
        let is_caster = name == "self" && scope.place.is_in_ability();
        (word(name) + dot, if is_caster { CASTER } else { "actor" }.to_owned())
    });
    let context = scope.place.has_spec().then(|| ("context.".to_owned(), "context fields".to_owned()));
    let asks_for_tags = inside.is_some_and(|function| function.name == "has");
    let effect =
        (asks_for_tags && scope.place.has_spec()).then(|| ("effect".to_owned(), "its tags".to_owned()));
    let functions = FUNCTIONS
        .iter()
        .filter(|function| !function.is_meter || scope.place == Place::Scenario)
        .map(|function| (format!("{}(", function.name), function.signature.to_owned()));
    numbers.chain(actors).chain(effect).chain(context).chain(functions).collect()
}

/// The words and dots that the text ends with.
fn last_path(text: &str) -> &str {
    &text[text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.').len()..]
}

fn open_quote(text: &str) -> Option<(usize, char)> {
    text.char_indices().fold(None, |open, (at, c)| match open {
        None if c == '\'' || c == '"' => Some((at, c)),
        Some((_, quote)) if quote == c => None,
        _ => open,
    })
}

fn enclosing_function(text: &str) -> Option<&'static Function> {
    let mut depth = 0;
    let (bracket, _) = text.char_indices().rev().find(|(_, c)| {
        depth += i32::from(*c == ')') - i32::from(*c == '(');
        depth < 0
    })?;
    Function::find(last_path(&text[..bracket]))
}

//! The names inside a formula, found from its syntax alone so that a formula with other mistakes still counts.

use std::borrow::Cow;
use std::ops::Range;

use super::{Expr, ExprKind, Formula, Function, Scope, Word, parse, quote, word};
use crate::assets::NameKind;
use crate::names::same_name;

/// What a name stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Mentioned {
    Project(NameKind),
    /// A channel of the attribute that is written so.
    Channel(String),
    /// A parameter of the ability that is written so, named from outside it.
    Param(String),
    /// A name that lasts for one file or less: a scenario's actor, a `Let`, a parameter, or a graph's variable or input.
    Local,
}

/// One name in a formula.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub what: Mentioned,
    pub name: String,
    pub span: Range<usize>,
}

/// Words with dots between them, as one name.
pub(super) struct Joined<'a> {
    pub text: Cow<'a, str>,
    pub span: Range<usize>,
}

pub(super) fn joined<'a>(words: &[Word<'a>]) -> Joined<'a> {
    let span = words.first().zip(words.last()).map_or(0..0, |(first, last)| first.span.start..last.span.end);
    if let [word] = words {
        return Joined { text: word.text.into(), span };
    }
    let mut text = String::with_capacity(span.len());
    for (place, word) in words.iter().enumerate() {
        if place > 0 {
            text.push('.');
        }
        text.push_str(word.text);
    }
    Joined { text: text.into(), span }
}

impl Formula {
    /// In order of position. A formula that does not parse has none.
    #[doc(hidden)]
    pub fn mentions(&self, scope: &Scope) -> Vec<Mention> {
        let mut found = Vec::new();
        if self.as_number().is_none()
            && let Ok(expr) = parse(self.text())
        {
            collect(&expr, scope, &mut found);
        }
        found
    }

    /// Replaces the names for which `new_name` gives another, and leaves the rest of the text as it is.
    #[doc(hidden)]
    pub fn rename(&mut self, scope: &Scope, mut new_name: impl FnMut(&Mention) -> Option<String>) {
        let mut text = self.text().to_owned();
        for mention in self.mentions(scope).iter().rev() {
            let Some(name) = new_name(mention) else { continue };
            let written = match mention.what {
                // A path follows a dot. The attribute of `cost` is one name in quotes.
                Mentioned::Project(NameKind::Attribute)
                    if text[..mention.span.start].trim_end().ends_with('.') =>
                {
                    name.split('.').map(word).collect::<Vec<_>>().join(".")
                }
                Mentioned::Project(NameKind::Context) | Mentioned::Local => word(&name),
                _ if text[mention.span.clone()].starts_with('"') => format!("\"{name}\""),
                _ => quote(&name),
            };
            text.replace_range(mention.span.clone(), &written);
        }
        self.0 = text.into();
    }
}

fn collect(expr: &Expr, scope: &Scope, found: &mut Vec<Mention>) {
    let mention =
        |what: Mentioned, word: &Word| Mention { what, name: word.text.to_owned(), span: word.span.clone() };
    match &expr.kind {
        ExprKind::Path(words) => {
            let Some((head, rest)) = words.split_first() else { return };
            let is_participant = scope.participant(head.text).is_some();
            if is_participant
                || (rest.is_empty() && scope.local(head.text).or(scope.var(head.text)).is_some())
            {
                found.push(mention(Mentioned::Local, head));
            }
            if !rest.is_empty() && scope.local(&joined(words).text).is_none() {
                let is_context = same_name(head.text, "context") && !is_participant;
                let kind = if is_context { NameKind::Context } else { NameKind::Attribute };
                let Joined { text, span } = joined(rest);
                found.push(Mention { what: Mentioned::Project(kind), name: text.into(), span });
            }
        }
        ExprKind::Call(name, arguments) => {
            let function = Function::find(name.text);
            for (position, argument) in arguments.iter().enumerate() {
                let what = function.and_then(|function| match (function.names, &arguments[0].kind) {
                    (Some((at, kind)), _) if at == position => Some(Mentioned::Project(kind)),
                    _ if function.name == "cost" && position == 2 => {
                        Some(Mentioned::Project(NameKind::Attribute))
                    }
                    _ if function.name == "param" && position == 2 => {
                        Some(Mentioned::Param(arguments[1].as_word()?.text.to_owned()))
                    }
                    (_, ExprKind::Path(words)) if function.name == "up_to" && position == 1 => {
                        Some(Mentioned::Channel(joined(&words[1..]).text.into()))
                    }
                    _ => None,
                });
                match what.zip(argument.as_word().filter(|word| word.quoted)) {
                    Some((what, word)) => found.push(mention(what, word)),
                    None => collect(argument, scope, found),
                }
            }
        }
        _ => expr.children().into_iter().for_each(|child| collect(child, scope, found)),
    }
}

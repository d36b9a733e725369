//! Steps and reactions in plain words.

use gasworks_schemas::Formula;
use gasworks_schemas::assets::{CooldownChange, Effect, Occasion, Pairs, Party, Reaction, Step};
use gasworks_schemas::formula::{BinaryOp, ExprKind, is_identifier, parse, word};
use gasworks_schemas::names::same_name;

use super::summary::{change, or_unknown, query, value};
use super::words::listed;

/// What the words for a step depend on.
#[derive(Clone, Copy)]
pub(super) struct Telling<'a> {
    vars: &'a Pairs<Formula>,
    other: &'static str,
    is_conditional: bool,
}

impl<'a> Telling<'a> {
    pub fn of(effect: &'a Effect) -> Self {
        Self { vars: &effect.vars, other: "the other party", is_conditional: false }
    }

    pub fn with_other(self, other: &'static str) -> Self {
        Self { other, ..self }
    }

    pub fn reaction(self, reaction: &Reaction) -> String {
        let condition = reaction.when.as_ref().map(|when| format!(", if {when}")).unwrap_or_default();
        let deeds = self.steps(&reaction.steps);
        let deeds = if deeds.is_empty() { "changes nothing" } else { &deeds };
        let cooldown = reaction.cooldown.as_ref().map(|wait| format!(", at most once in {} s", value(wait)));
        format!("when {}{condition}{}: {deeds}", occasion(&reaction.on), cooldown.unwrap_or_default())
    }

    /// Goes on from "it …". Arithmetic is left out, unless it leaves a trace or depends on a condition.
    pub fn steps(self, steps: &[Step]) -> String {
        listed(&self.each(steps), "and")
    }

    fn each(self, steps: &[Step]) -> Vec<String> {
        steps.iter().filter_map(|step| self.step(step)).collect()
    }

    /// In brackets, where a condition after them would seem to be only the last one's.
    fn arm(self, steps: &[Step]) -> String {
        let words = Self { is_conditional: true, ..self }.each(steps);
        let nests = steps.iter().any(|step| matches!(step, Step::If { .. } | Step::Nearby { .. }));
        match words.len() {
            0 => String::new(),
            1 if !nests => words.concat(),
            _ => format!("[{}]", listed(&words, "and")),
        }
    }

    /// Which effects a step picks, if it asks who applied them.
    fn applied_by(self, party: Option<Party>) -> String {
        party.map(|party| format!(" applied by {}", self.party(party))).unwrap_or_default()
    }

    fn party(self, party: Party) -> &'static str {
        match party {
            Party::Target => "the target",
            Party::Source => "the source",
            Party::Other => self.other,
            Party::Maker => "the maker",
            Party::Aim => "the aim",
        }
    }

    /// The target goes without saying.
    fn on(self, word: &str, party: Party) -> String {
        if party == Party::Target { String::new() } else { format!("{word} {}", self.party(party)) }
    }

    fn step(self, step: &Step) -> Option<String> {
        Some(match step {
            Step::Set { name, value } if same_name(name, "amount") => set("the amount", name, value),
            Step::Set { name, value }
                if self.is_conditional || self.vars.iter().any(|(var, _)| same_name(var, name)) =>
            {
                set(name, name, value)
            }
            Step::SetContext { field, value } if self.is_conditional => {
                set(&format!("context.{field}"), field, value)
            }
            Step::Modify { on, attribute, op, magnitude, .. } => {
                format!("gives{} {}", self.on("", *on), change(attribute, *op, magnitude))
            }
            Step::Apply { effect, on, context, .. } => {
                with_context(format!("applies {}{}", or_unknown(effect), self.on(" to", *on)), context)
            }
            Step::Remove { effect, tags, on, from, most, stacks } => {
                format!(
                    "removes {}{}{}{}{}",
                    stacks
                        .as_ref()
                        .map(|stacks| format!("{} of the stacks of ", value(stacks)))
                        .unwrap_or_default(),
                    chosen(effect.as_deref(), "effects", tags, "effects"),
                    self.applied_by(*from),
                    most.as_ref().map(|most| format!(" (at most {})", value(most))).unwrap_or_default(),
                    self.on(" from", *on)
                )
            }
            Step::RemoveSelf { stacks: None } => "ends".to_owned(),
            Step::RemoveSelf { .. } => "loses stacks".to_owned(),
            Step::Extend { effect, tags, on, from, seconds } => {
                let which = chosen(effect.as_deref(), "effects", tags, "itself")
                    + &self.applied_by(*from)
                    + &self.on(" on", *on);
                match seconds.as_number().filter(|seconds| *seconds < 0.0) {
                    Some(seconds) => format!("shortens {which} by {} s", value(&(-seconds).into())),
                    None => format!("extends {which} by {} s", value(seconds)),
                }
            }
            Step::ChangeCooldown { ability, tags, on, change, amount, .. } => {
                let whose = chosen(ability.as_deref(), "abilities", tags, "every ability");
                let (which, amount) =
                    (format!("the cooldown of {whose}{}", self.on(" on", *on)), value(amount));
                match change {
                    CooldownChange::Shorten => format!("shortens {which} by {amount} s"),
                    CooldownChange::Lengthen => format!("lengthens {which} by {amount} s"),
                    CooldownChange::SpeedUp => format!("runs {which} {amount} times as fast"),
                    _ => format!("resets {which}"),
                }
            }
            Step::Nearby { around, radius, filter, most, steps, .. } => {
                let deeds = Some(self.with_other("each").steps(steps)).filter(|deeds| !deeds.is_empty())?;
                let most =
                    most.as_ref().map(|most| format!(" (at most {})", value(most))).unwrap_or_default();
                let filter =
                    if filter.is_empty() { String::new() } else { format!(" who {}", query(filter)) };
                format!(
                    "finds anyone within {} of {}{filter}{most}, then {deeds}",
                    value(radius),
                    self.party(*around)
                )
            }
            Step::Send { event, context, .. } => {
                with_context(format!("sends {}", or_unknown(event)), context)
            }
            Step::Launch { .. }
            | Step::Spawn { .. }
            | Step::Despawn { .. }
            | Step::Each { .. }
            | Step::Link { .. }
            | Step::Unlink { .. }
            | Step::Repeat { .. }
            | Step::Pick { .. }
            | Step::Refuse
            | Step::Reapply { .. }
            | Step::Activate { .. } => step.keyword().to_lowercase(),
            Step::Custom { name, .. } => format!("runs the game's {name}"),
            Step::If { condition, then, otherwise } => match (self.arm(then), self.arm(otherwise)) {
                (then, otherwise) if otherwise.is_empty() => {
                    (!then.is_empty()).then(|| format!("{then} if {}", value(condition)))?
                }
                (then, otherwise) if then.is_empty() => format!("{otherwise} unless {}", value(condition)),
                (then, otherwise) => format!("{then} if {}, or else {otherwise}", value(condition)),
            },
            Step::Let { .. } | Step::Set { .. } | Step::SetContext { .. } | Step::Cue { .. } => return None,
        })
    }
}

/// The context fields that an `Apply` or a `Send` gives, such as "passing on critical".
pub fn context_words(context: &Pairs<Formula>) -> Option<String> {
    let mut passed = Vec::new();
    let mut set = Vec::new();
    for (field, formula) in context.iter() {
        if same_name(formula.text().trim(), &format!("context.{}", word(field))) {
            passed.push(field.clone());
        } else {
            set.push(format!("{field} = {}", value(formula)));
        }
    }
    let parts = [("passing on", passed), ("with", set)].into_iter().filter(|(_, fields)| !fields.is_empty());
    let parts: Vec<String> = parts.map(|(how, fields)| format!("{how} {}", listed(&fields, "and"))).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn with_context(deed: String, context: &Pairs<Formula>) -> String {
    match context_words(context) {
        Some(words) => format!("{deed} ({words})"),
        None => deed,
    }
}

/// What a step picks by name or by tags, or `unset` with neither.
pub(super) fn chosen(name: Option<&str>, plural: &str, tags: &[String], unset: &str) -> String {
    match name {
        Some(name) if tags.is_empty() => name.to_owned(),
        Some(name) => format!("{name} if tagged {}", listed(tags, "or")),
        None if tags.is_empty() => unset.to_owned(),
        None => format!("{plural} tagged {}", listed(tags, "or")),
    }
}

/// `shield - x` reads as "lowers shield by x".
fn set(subject: &str, name: &str, formula: &Formula) -> String {
    let short = |text: &str| if is_identifier(text) { text.to_owned() } else { value(&Formula::new(text)) };
    let relative = parse(formula.text()).ok().and_then(|expr| {
        let ExprKind::Binary(op, left, _) = &expr.kind else { return None };
        let word = left.as_word().filter(|word| same_name(word.text, name))?;
        let (verb, sign) = match op {
            BinaryOp::Add => ("raises", '+'),
            BinaryOp::Subtract => ("lowers", '-'),
            BinaryOp::Multiply => ("multiplies", '*'),
            _ => return None,
        };
        let by = formula.text().trim().strip_prefix(word.text)?.trim().strip_prefix(sign)?;
        Some(format!("{verb} {subject} by {}", short(by.trim())))
    });
    relative.unwrap_or_else(|| format!("sets {subject} to {}", short(&formula.to_string())))
}

/// Goes on from "when …".
fn occasion(occasion: &Occasion) -> String {
    let (before, name, after) = match occasion {
        Occasion::Incoming(name) => ("", name, " comes in"),
        Occasion::Outgoing(name) => ("", name, " goes out"),
        Occasion::Taken(name) => ("", name, " has been taken"),
        Occasion::Dealt(name) => ("", name, " has been dealt"),
        Occasion::Receiving(tag) => ("an effect tagged ", tag, " comes in"),
        Occasion::Applying(tag) => ("an effect tagged ", tag, " goes out"),
        Occasion::Received(tag) => ("the target has received an effect tagged ", tag, ""),
        Occasion::Applied(tag) => ("the target has applied an effect tagged ", tag, ""),
        Occasion::Event(tag) => ("the event ", tag, " arrives"),
        Occasion::Activated(tag) => ("the target starts an ability tagged ", tag, ""),
        Occasion::Committed(tag) => ("the target has paid for an ability tagged ", tag, ""),
        Occasion::Ended(tag) => ("the target has ended an ability tagged ", tag, ""),
        Occasion::Blocked => return "it blocks an effect".to_owned(),
    };
    format!("{before}{}{after}", or_unknown(name))
}

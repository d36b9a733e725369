//! Why a number is what it is. An explanation is a tree, which C gets as a list of lines with depths.

use std::ffi::c_char;

use gasworks_runtime::{Account, Explanation, Ignored, Keep, ModifierAccount, NumberAccount, Op, Working};

use crate::actors::on_attribute;
use crate::handles::{Held, gw_actor, gw_handle};
use crate::library::Content;
use crate::memory::{fill, fill_text, gw_bool};
use crate::names::{gw_id, word};
use crate::reasons::GW_WHY_OTHER;
use crate::session::{manage, read, with_inbox};
use crate::status::{Failure, guard, gw_status};
use crate::world::gw_world;

/// What a line of an explanation is. Later versions may add more.
pub type gw_line_kind = u32;

/// The attribute `id` of `actor` has the base `input` and the current `value`. Under it are its `DERIVED`, `CHANNEL`s,
/// `UNBOUNDED`, `MIN` and `MAX`, as far as it has them.
pub const GW_LINE_ATTRIBUTE: gw_line_kind = 1;
/// The formula `text`, written at `field` of `asset`, came to `value`. Under it are its `READING`s.
pub const GW_LINE_FORMULA: gw_line_kind = 2;
/// A formula read `text`, such as "source.Power", as `value`.
pub const GW_LINE_READING: gw_line_kind = 3;
/// Like `FORMULA`, for the base of a derived attribute.
pub const GW_LINE_DERIVED: gw_line_kind = 4;
/// Like `FORMULA`, for the lower bound.
pub const GW_LINE_MIN: gw_line_kind = 5;
/// Like `FORMULA`, for the upper bound.
pub const GW_LINE_MAX: gw_line_kind = 6;
/// The channel `text`, with `keep`, turned `input` into `value`. Under it are its `MODIFIER`s.
pub const GW_LINE_CHANNEL: gw_line_kind = 7;
/// The effect `id` `handle` from `actor`, with `stacks`, does `op` by `value`, unless it is `ignored`. Under it is the
/// `FORMULA` for one stack.
pub const GW_LINE_MODIFIER: gw_line_kind = 8;
/// Before its bounds, the attribute came to `value`.
pub const GW_LINE_UNBOUNDED: gw_line_kind = 9;
/// An ability's number is `value`. Under it are its `FORMULA`s, which add up, and its `TUNE`s.
pub const GW_LINE_NUMBER: gw_line_kind = 10;
/// The effect `id` `handle`, with `stacks`, does `op` by `value`. Under it is the `FORMULA` for one stack.
pub const GW_LINE_TUNE: gw_line_kind = 11;
/// But for its bounds, an execution would have made base `value`.
pub const GW_LINE_WANTED: gw_line_kind = 12;

/// What a modifier or a tune does. Later versions may add more.
pub type gw_op = u32;

/// Adds, before anything multiplies.
pub const GW_OP_ADD: gw_op = 1;
/// Multiplies. Two of 1.5 give 2.
pub const GW_OP_MULTIPLY: gw_op = 2;
/// Divides. Two of 2 divide by 3.
pub const GW_OP_DIVIDE: gw_op = 3;
/// Multiplies. Two of 1.5 give 2.25.
pub const GW_OP_COMPOUND: gw_op = 4;
/// Adds, after everything has multiplied.
pub const GW_OP_ADD_FINAL: gw_op = 5;
/// Replaces the value.
pub const GW_OP_OVERRIDE: gw_op = 6;

/// Which modifiers of the same op a channel lets through. Later versions may add more.
pub type gw_keep = u32;

/// All of them.
pub const GW_KEEP_ALL: gw_keep = 1;
/// The one with the highest magnitude.
pub const GW_KEEP_HIGHEST: gw_keep = 2;
/// The one with the lowest.
pub const GW_KEEP_LOWEST: gw_keep = 3;
/// All that raise the value, and the one that lowers it most.
pub const GW_KEEP_WORST_PENALTY: gw_keep = 4;

/// Why a modifier does not count; 0 if it does. Later versions may add more.
pub type gw_ignored = u32;

/// Its effect's `ongoing` query fails.
pub const GW_IGNORED_INHIBITED: gw_ignored = 1;
/// Another effect in its exclusive group has a higher rank.
pub const GW_IGNORED_OUTRANKED: gw_ignored = 2;
/// Its `source_requires` fails. `because` may be the tag at fault.
pub const GW_IGNORED_SOURCE_REQUIRES: gw_ignored = 3;
/// The same for its `target_requires`.
pub const GW_IGNORED_TARGET_REQUIRES: gw_ignored = 4;
/// Its magnitude is NaN or infinite.
pub const GW_IGNORED_NOT_FINITE: gw_ignored = 5;
/// The channel's `keep` chose another.
pub const GW_IGNORED_NOT_KEPT: gw_ignored = 6;
/// The `Override` of the effect `because` replaces the channel's result.
pub const GW_IGNORED_OVERRIDDEN: gw_ignored = 7;

/// One line of an explanation. Each `GW_LINE` says which fields it sets. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct gw_line {
    pub kind: gw_line_kind,
    /// It is under the latest line with a lesser depth.
    pub depth: u32,
    pub value: f64,
    pub input: f64,
    /// These three are words.
    pub text: gw_id,
    pub asset: gw_id,
    pub field: gw_id,
    pub id: gw_id,
    pub handle: gw_handle,
    pub actor: gw_actor,
    pub because: gw_id,
    pub op: gw_op,
    pub keep: gw_keep,
    pub stacks: u32,
    /// Whether its stacks scale a modifier.
    pub scales: gw_bool,
    pub ignored: gw_ignored,
    /// Whether the tag at fault is held and may not be, rather than lacking.
    pub is_held: gw_bool,
}

fn line(kind: gw_line_kind, depth: u32, value: f64) -> gw_line {
    gw_line { kind, depth, value, ..gw_line::default() }
}

fn op(op: Op) -> gw_op {
    match op {
        Op::Add => GW_OP_ADD,
        Op::Multiply => GW_OP_MULTIPLY,
        Op::Divide => GW_OP_DIVIDE,
        Op::Compound => GW_OP_COMPOUND,
        Op::AddFinal => GW_OP_ADD_FINAL,
        Op::Override => GW_OP_OVERRIDE,
        _ => 0,
    }
}

fn keep(keep: Keep) -> gw_keep {
    match keep {
        Keep::All => GW_KEEP_ALL,
        Keep::Highest => GW_KEEP_HIGHEST,
        Keep::Lowest => GW_KEEP_LOWEST,
        Keep::WorstPenalty => GW_KEEP_WORST_PENALTY,
        _ => 0,
    }
}

pub(crate) struct Lines<'a> {
    content: &'a Content,
    all: Vec<gw_line>,
}

impl<'a> Lines<'a> {
    fn new(content: &'a Content) -> Self {
        Self { content, all: Vec::new() }
    }

    pub(crate) fn of_number(content: &'a Content, own: &NumberAccount) -> Vec<gw_line> {
        let mut lines = Self::new(content);
        lines.all.push(line(GW_LINE_NUMBER, 0, own.value));
        own.written.iter().for_each(|working| lines.formula(GW_LINE_FORMULA, 1, working));
        for tune in &own.tunes {
            let (id, handle, op, stacks) =
                (content.id(tune.effect), tune.handle.to_c(), op(tune.op), tune.stacks);
            lines.all.push(gw_line { id, handle, op, stacks, ..line(GW_LINE_TUNE, 1, tune.magnitude) });
            lines.formula(GW_LINE_FORMULA, 2, &tune.working);
        }
        lines.all
    }

    fn of_event(content: &'a Content, own: &Account) -> Vec<gw_line> {
        let mut lines = Self::new(content);
        own.workings.iter().for_each(|working| lines.formula(GW_LINE_FORMULA, 0, working));
        own.explanation.iter().for_each(|explanation| lines.attribute(explanation));
        lines.all.extend(own.wanted.map(|wanted| line(GW_LINE_WANTED, 0, wanted)));
        lines.all
    }

    fn formula(&mut self, kind: gw_line_kind, depth: u32, own: &Working) {
        let [text, asset, field] = [own.formula.text(), own.formula.asset(), &own.formula.field()].map(word);
        self.all.push(gw_line { text, asset, field, ..line(kind, depth, own.value) });
        let reading = |(text, value)| gw_line { text: word(text), ..line(GW_LINE_READING, depth + 1, value) };
        self.all.extend(own.readings().map(reading));
    }

    fn attribute(&mut self, own: &Explanation) {
        let (id, actor) = (self.content.id(own.attribute), own.actor.to_bits());
        self.all.push(gw_line { id, actor, input: own.base, ..line(GW_LINE_ATTRIBUTE, 0, own.current) });
        own.derived.iter().for_each(|working| self.formula(GW_LINE_DERIVED, 1, working));
        for channel in &own.channels {
            let (text, keep, input) = (word(&channel.name), keep(channel.keep), channel.input);
            self.all.push(gw_line { text, keep, input, ..line(GW_LINE_CHANNEL, 1, channel.output) });
            channel.modifiers.iter().for_each(|modifier| self.modifier(modifier));
        }
        self.all.push(line(GW_LINE_UNBOUNDED, 1, own.unbounded()));
        own.min.iter().for_each(|working| self.formula(GW_LINE_MIN, 1, working));
        own.max.iter().for_each(|working| self.formula(GW_LINE_MAX, 1, working));
    }

    fn modifier(&mut self, own: &ModifierAccount) {
        let for_tag = |ignored, unmet| {
            let reason = self.content.unmet(GW_WHY_OTHER, unmet);
            (ignored, reason.id, reason.is_held)
        };
        let (ignored, because, is_held) = match own.ignored {
            Some(Ignored::Inhibited) => (GW_IGNORED_INHIBITED, 0, 0),
            Some(Ignored::Outranked) => (GW_IGNORED_OUTRANKED, 0, 0),
            Some(Ignored::SourceRequires(unmet)) => for_tag(GW_IGNORED_SOURCE_REQUIRES, unmet),
            Some(Ignored::TargetRequires(unmet)) => for_tag(GW_IGNORED_TARGET_REQUIRES, unmet),
            Some(Ignored::NotFinite) => (GW_IGNORED_NOT_FINITE, 0, 0),
            Some(Ignored::NotKept) => (GW_IGNORED_NOT_KEPT, 0, 0),
            Some(Ignored::Overridden(effect)) => (GW_IGNORED_OVERRIDDEN, self.content.id(effect), 0),
            _ => (0, 0, 0),
        };
        self.all.push(gw_line {
            id: self.content.id(own.effect),
            handle: own.handle.to_c(),
            actor: own.source.to_bits(),
            op: op(own.op),
            stacks: own.stacks,
            scales: own.scales.into(),
            ignored,
            because,
            is_held,
            ..line(GW_LINE_MODIFIER, 2, own.magnitude)
        });
        self.formula(GW_LINE_FORMULA, 3, &own.working);
    }
}

/// Accounts for an attribute's present value, as a `GW_LINE_ATTRIBUTE` and what is under it. It is too slow for every actor
/// in every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_explain(
    world: gw_world,
    actor: gw_actor,
    attribute: gw_id,
    buffer: *mut gw_line,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, content| {
        let mut lines = Lines::new(content);
        lines.attribute(&on_attribute(content, actor, attribute, |actor, own| view.explain(actor, own))?);
        unsafe { fill(buffer, capacity, count, &lines.all) }
    })
}

/// The same as lines of text, whose wording may change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_explain_text(
    world: gw_world,
    actor: gw_actor,
    attribute: gw_id,
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    read(world, |view, content| {
        let explanation = on_attribute(content, actor, attribute, |actor, own| view.explain(actor, own))?;
        unsafe { fill_text(buffer, capacity, count, &explanation.describe(view.library())) }
    })
}

/// Gives the events from now on an account. It never changes a result, but is many times slower, so it is for a debug view.
#[unsafe(no_mangle)]
pub extern "C" fn gw_keep_accounts(world: gw_world, is_on: gw_bool) -> gw_status {
    guard(|| {
        manage(world, |session| {
            let own = session.play.own()?;
            own.keeps_accounts = is_on != 0;
            own.world.keep_accounts(own.keeps_accounts);
            Ok(())
        })
    })
}

/// The account of one of the events that were taken last, by its place among them, or `GW_EMPTY`. It has the `FORMULA`s
/// that were worked out on the way from its cause, the `ATTRIBUTE` after a change or before an execution, and `WANTED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_event_account(
    world: gw_world,
    place: usize,
    buffer: *mut gw_line,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    with_inbox(world, |inbox, content, _| {
        let (event, content, _) = inbox.one(place, content)?;
        let account = event.account.as_ref().ok_or_else(Failure::empty)?;
        unsafe { fill(buffer, capacity, count, &Lines::of_event(content, account)) }
    })
}

/// The same as lines of text, whose wording may change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_event_account_text(
    world: gw_world,
    place: usize,
    buffer: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> gw_status {
    with_inbox(world, |inbox, content, _| {
        let (event, content, _) = inbox.one(place, content)?;
        let account = event.account.as_ref().ok_or_else(Failure::empty)?;
        let explanation = account.explanation.iter().map(|own| own.describe(&content.library));
        let lines: Vec<_> = account.workings.iter().map(Working::to_string).chain(explanation).collect();
        unsafe { fill_text(buffer, capacity, count, &lines.join("\n")) }
    })
}

//! The fields of an event that lead to texts and lists.

use gasworks_runtime::{Event, EventKind};

use crate::context::gw_value;
use crate::events::gw_event;
use crate::handles::{Held, gw_handle};
use crate::library::Content;
use crate::loans::Loans;
use crate::memory::Growing;
use crate::names::{gw_id, word};
use crate::running::gw_node;
use crate::tasks::gw_pin;

/// What few events have. Each `GW_EVENT` says which of these it sets.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct gw_event_extras {
    pub size: usize,
    pub avatar: u64,
    /// The effects whose reactions changed an amount, in order, each with what it left.
    pub reactions: *const gw_value,
    pub reaction_count: usize,
    /// A cue asset's own tag.
    pub matched: gw_id,
    pub source_tags: *const gw_id,
    pub source_tag_count: usize,
    pub target_tags: *const gw_id,
    pub target_tag_count: usize,
    pub activation: gw_handle,
    pub node: gw_node,
    pub pin: *const gw_pin,
    /// Words: the names of the things that a fault is of.
    pub culprits: *const gw_id,
    pub culprit_count: usize,
}

unsafe impl Growing for gw_event_extras {}

struct NoExtras(gw_event_extras);

// Its pointers are null.
unsafe impl Sync for NoExtras {}

static NONE: NoExtras =
    NoExtras(gw_event_extras { size: size_of::<gw_event_extras>(), ..unsafe { std::mem::zeroed() } });

#[inline]
pub(crate) fn no_extras() -> *const gw_event_extras {
    &NONE.0
}

pub(crate) fn add_details(own: &Event, content: &Content, loans: &mut Loans, out: &mut gw_event) {
    let library = &content.library;
    match &own.kind {
        EventKind::Executed { context, .. }
        | EventKind::Cue { context, .. }
        | EventKind::Sent { context, .. } => {
            out.context = loans.context(content, context);
        }
        EventKind::CuePlayed { cue, parameters, .. } => {
            out.text = loans.text(library.cue(*cue).map_or("", |cue| cue.resource()));
            out.context = loans.context(content, &parameters.context);
        }
        EventKind::VarSet { name, .. } | EventKind::Custom { name, .. } => out.text = loans.text(name),
        EventKind::MontageSection { section, .. } => out.text = loans.text(section),
        EventKind::PinSet { pin, .. } => out.text = loans.text(pin),
        EventKind::Activated { targets, .. } => out.targets = loans.targets(targets),
        EventKind::Refused { reason, .. } => {
            (out.reason, out.text) = (loans.one(content.refusal(*reason)), loans.text(&reason.to_string()));
        }
        EventKind::Denied { reason, .. } => {
            (out.reason, out.text) =
                (loans.one(content.denial(*reason)), loans.text(&reason.describe(library)));
        }
        EventKind::Rejected { reason, .. } => {
            (out.reason, out.text) =
                (loans.one(content.rejection(*reason)), loans.text(&reason.describe(library)));
        }
        EventKind::Warning(warning) => out.text = loans.text(&warning.describe(library)),
        _ => {}
    }
    if let Some(extras) = extras(&own.kind, content, loans) {
        out.extras = loans.one(extras);
    }
}

fn extras(kind: &EventKind, content: &Content, loans: &mut Loans) -> Option<gw_event_extras> {
    let mut out = gw_event_extras::blank();
    match kind {
        EventKind::AvatarSwapped { avatar, .. } => out.avatar = *avatar,
        EventKind::Executed { reactions, .. } if !reactions.is_empty() => {
            let each =
                reactions.iter().map(|(effect, left)| gw_value { id: content.id(*effect), value: *left });
            (out.reactions, out.reaction_count) = loans.list(each);
        }
        EventKind::CuePlayed { parameters, .. } => {
            out.matched = content.id(parameters.matched);
            (out.source_tags, out.source_tag_count) =
                loans.list(parameters.source_tags.iter().map(|tag| content.id(*tag)));
            (out.target_tags, out.target_tag_count) =
                loans.list(parameters.target_tags.iter().map(|tag| content.id(*tag)));
        }
        EventKind::NodeRan { node, .. } => out.node = content.node(*node),
        EventKind::PinSet { node, pin, value, .. } => {
            let name = loans.text(pin);
            let pin = loans.pin(content, name, value);
            (out.node, out.pin) = (content.node(*node), loans.one(pin));
        }
        EventKind::TaskStarted { handle, node, .. } => {
            (out.activation, out.node) = (handle.to_c(), content.node(*node))
        }
        EventKind::Warning(warning) => {
            (out.culprits, out.culprit_count) =
                loans.list(warning.culprits(&content.library).into_iter().map(word));
        }
        _ => return None,
    }
    Some(out)
}

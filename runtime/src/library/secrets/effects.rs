//! The flows through attributes, effects and their steps.

use std::ops::Range;

use gasworks_schemas::assets::Party;

use super::flows::{Flows, Handed, Reads, Roles};
use super::{Key, Site, Value, Whose};
use crate::library::formula::Program;
use crate::library::steps::SendDef;
use crate::library::{
    ApplyDef, ChildDef, DoOp, EffectDef, Instruction, ReactionDef, ReactionTrigger, Rounds, SpawnDef,
};
use crate::{AttributeId, ContextFieldId, EffectId, TagId};

/// From a change to the reactions of its target, and back.
const RECEIVING: Roles = Roles([Whose::OTHER, Whose::TARGET, Whose::STRANGER]);
const RECEIVED: Roles = Roles([Whose::STRANGER, Whose::TARGET, Whose::SOURCE]);
/// From a change to the reactions of its source, and back.
const SENDING: Roles = Roles([Whose::TARGET, Whose::OTHER, Whose::STRANGER]);
const SENT: Roles = Roles([Whose::STRANGER, Whose::SOURCE, Whose::TARGET]);

/// One run of steps.
#[derive(Clone, Copy)]
struct Run<'a> {
    /// Gives the level, the caller values, the context and the vars.
    site: Site,
    /// Gives the `Let` names.
    locals: Site,
    /// The cues whose magnitude its changes give.
    cues: &'a [TagId],
    /// Where a new `amount` goes.
    alters: Option<(Key, Roles)>,
    /// Whether the context that it sets is that of whatever set it off.
    sets_any_context: bool,
    /// In a `Do` node, the slot of the first variable.
    variables: usize,
    /// Whether its target is surely its source.
    is_on_self: bool,
}

impl<'a> Flows<'a> {
    fn run(&mut self, site: Site) -> Run<'a> {
        self.runs += 1;
        Run {
            site,
            locals: Site::Steps(self.runs),
            cues: &[],
            alters: None,
            sets_any_context: false,
            variables: 0,
            is_on_self: false,
        }
    }

    /// Its first locals are the event's magnitude and the `variables`, which are slots of the ability's `site`.
    pub fn do_node(&mut self, node: &DoOp, site: Site, variables: Range<usize>, is_on_self: bool) {
        let run = Run { variables: variables.start, is_on_self, ..self.run(site) };
        for (place, value) in [Value::Magnitude].into_iter().chain(variables.map(Value::Slot)).enumerate() {
            self.link((site, value), (run.locals, Value::Local(place)), Roles::SAME);
        }
        self.steps(&node.steps.instructions, run, None);
    }

    /// A projectile's `on_end` effect gets the level and the caller values of the effect that it `carried`.
    pub fn on_end(&mut self, carried: EffectId, on_end: Option<EffectId>) {
        if let Some(effect) = on_end {
            self.self_applied.insert(effect);
            self.hand_on(Site::Effect(carried), Site::Effect(effect), Handed::ALL, Roles::TO_SOURCE);
        }
    }

    /// A copy has other parties than the spec whose numbers it keeps.
    fn copies(&mut self, answered: ReactionTrigger) {
        use ReactionTrigger::{Applied, Applying, Received, Receiving};
        let library = self.library;
        for id in library.ids::<EffectId>() {
            let Some(effect) = library.effect(id) else { continue };
            if let Applying(tag) | Receiving(tag) | Applied(tag) | Received(tag) = answered
                && !library.any_tag_matches(&effect.tags, &[tag])
                && !library.any_tag_matches(&effect.grants, &[tag])
            {
                continue;
            }
            let site = Site::Effect(id);
            self.hand_on(site, site, Handed::ALL, Roles::LOST);
            for place in 0..effect.captures.len() {
                self.link((site, Value::Snapshot(place)), (site, Value::Snapshot(place)), Roles::LOST);
            }
        }
    }

    pub fn formula(&mut self, program: &Program, site: Site, to: Key, roles: Roles) {
        let reads = self.reads(program, site, |_| None);
        self.feed(&reads, to, roles);
    }

    pub fn attribute(&mut self, id: AttributeId) {
        let definition = self.library.attribute(id);
        let site = Site::Attribute(id);
        if definition.owner_only.is_none() {
            // A value that rests on its bound is that bound.
            for program in [&definition.derived, &definition.min, &definition.max].into_iter().flatten() {
                self.formula(program, site, (site, Value::Current), Roles::all(Whose::TARGET));
            }
        }
        self.link((site, Value::Current), (site, Value::Amount), Roles::SAME);
        self.link((site, Value::Altered), (site, Value::Amount), Roles::SAME);
        let run = Run { sets_any_context: true, ..self.run(site) };
        self.link((site, Value::Amount), (run.locals, Value::Local(0)), Roles::SAME);
        self.steps(&definition.on_execute.instructions, run, None);
    }

    pub fn effect(&mut self, id: EffectId) {
        let Some(effect) = self.library.effect(id) else { return };
        let site = Site::Effect(id);
        self.kept_values(effect, site);
        for cue in &effect.cues {
            self.hand_on(site, Site::Cue(Some(*cue)), Handed::LEVEL, Roles::SAME);
        }
        for granted in &effect.abilities {
            let level = (Site::Ability(granted.ability), Value::GrantLevel);
            match &granted.level {
                Some(program) => self.formula(program, site, level, Roles::TO_OWNER),
                None => self.link((site, Value::Level), level, Roles::TO_OWNER),
            }
        }
        let execution = Run { cues: &effect.cues, ..self.run(site) };
        for modifier in &effect.executed {
            let reads = self.reads(&modifier.magnitude, site, |_| None);
            self.change(modifier.attribute, &reads, execution, Roles::SAME);
        }
        self.steps(&effect.execution.instructions, execution, None);
        let overflow = effect.stacking.as_ref().map(|stacking| &stacking.overflow_steps);
        for steps in [&effect.on_applied, &effect.on_expired, &effect.on_removed, &effect.on_stacks_lost]
            .into_iter()
            .chain(overflow)
            .chain(effect.motion.as_ref().map(|motion| &motion.on_blocked))
        {
            let run = self.run(site);
            self.steps(&steps.instructions, run, None);
        }
        for reaction in &effect.reactions {
            self.reaction(reaction, site);
        }
    }

    fn kept_values(&mut self, effect: &EffectDef, site: Site) {
        for (place, (_, program)) in effect.vars.iter().enumerate() {
            self.formula(program, site, (site, Value::Var(place)), Roles::KEPT);
        }
        for (place, capture) in effect.captures.iter().enumerate() {
            self.formula(&capture.program, site, (site, Value::Snapshot(place)), Roles::KEPT);
        }
        for (place, program) in effect.samples.iter().enumerate() {
            self.formula(program, site, (site, Value::Sample(place)), Roles::KEPT);
        }
        if let Some((_, rank)) = &effect.exclusive {
            self.formula(rank, site, (site, Value::Rank), Roles::KEPT);
        }
    }

    /// One that reads its holder's secret derives an attribute, as `derived` does. What one actor does to another is
    /// there to be seen.
    pub fn lasting_modifiers(&mut self) {
        let library = self.library;
        for template in library.ids() {
            // An item has its holder's player.
            let loadout = library.template(template);
            self.self_applied.extend(loadout.effects.iter().chain(&loadout.wears).map(|(effect, _)| *effect));
        }
        let responses = library.shared().responses.iter().flatten().flatten();
        self.self_applied.extend(responses.filter_map(|side| side.effect));
        for id in library.ids::<EffectId>() {
            let source = if self.self_applied.contains(&id) { Whose::TARGET } else { Whose::NOBODY };
            for modifier in library.effect(id).into_iter().flat_map(|effect| &effect.lasting) {
                if library.attribute(modifier.attribute).owner_only.is_none() {
                    let current = (Site::Attribute(modifier.attribute), Value::Current);
                    let roles = Roles([source, Whose::TARGET, Whose::NOBODY]);
                    self.formula(&modifier.magnitude, Site::Effect(id), current, roles);
                }
            }
        }
    }

    fn reaction(&mut self, reaction: &ReactionDef, site: Site) {
        let mut run = Run { sets_any_context: reaction.can_alter, ..self.run(site) };
        let of = |attribute, value| (Site::Attribute(attribute), value);
        let amount = match reaction.on {
            ReactionTrigger::Incoming(id) | ReactionTrigger::Taken(id) => {
                Some((of(id, Value::Amount), RECEIVING))
            }
            ReactionTrigger::Outgoing(id) | ReactionTrigger::Dealt(id) => {
                Some((of(id, Value::Amount), SENDING))
            }
            ReactionTrigger::Event(tag) => Some(((self.listener(tag), Value::Magnitude), RECEIVING)),
            ReactionTrigger::Activated(_) => Some(((Site::Anything, Value::Magnitude), Roles::SAME)),
            _ => None,
        };
        if let Some((from, roles)) = amount {
            self.link(from, (run.locals, Value::Heard), roles);
            self.link((run.locals, Value::Heard), (run.locals, Value::Local(0)), Roles::SAME);
        }
        run.alters = match reaction.on {
            ReactionTrigger::Incoming(id) => Some((of(id, Value::Altered), RECEIVED)),
            ReactionTrigger::Outgoing(id) => Some((of(id, Value::Altered), SENT)),
            _ => None,
        };
        self.hand_on(Site::Anything, site, Handed::CONTEXT, Roles::LOST);
        if reaction.reapplies {
            self.copies(reaction.on);
        }
        self.steps(&reaction.steps.instructions, run, None);
    }

    fn change(&mut self, attribute: AttributeId, reads: &Reads, run: Run<'_>, roles: Roles) {
        let site = Site::Attribute(attribute);
        self.feed(reads, (site, Value::Amount), roles);
        self.hand_on(run.site, site, Handed::ALL, roles);
        let back = if roles.0[..2] == Roles::SAME.0[..2] { Roles::SAME } else { Roles::LOST };
        for cue in run.cues {
            for which in [Some(attribute), None] {
                let magnitude = (Site::Cue(Some(*cue)), Value::Change(which));
                self.feed(reads, magnitude, Roles::SAME);
                self.link((site, Value::Current), magnitude, Roles::SAME);
                self.link((site, Value::Altered), magnitude, back);
            }
        }
    }

    fn step_reads(&self, program: &Program, run: Run<'_>) -> Reads {
        self.reads(program, run.site, |place| Some((run.locals, Value::Local(place))))
    }

    /// `outer` stands for the conditions around them.
    fn steps(&mut self, instructions: &[Instruction], run: Run<'_>, outer: Option<Key>) {
        let own = self.run(run.site).locals;
        // The `If` steps that are open, each with the place at which it ends.
        let mut open: Vec<(Key, usize)> = Vec::new();
        for (place, instruction) in instructions.iter().enumerate() {
            while open.pop_if(|(_, end)| *end <= place).is_some() {}
            let around = open.last().map(|(key, _)| *key).or(outer);
            match instruction {
                Instruction::JumpUnless { condition, to, .. } => {
                    let branch = (own, Value::Branch(place));
                    let mut reads = self.step_reads(condition, run);
                    reads.extend(around.map(|key| (key, Roles::SAME)));
                    self.feed(&reads, branch, Roles::SAME);
                    let end = if let Instruction::Jump { to } = instructions[to - 1] { to } else { *to };
                    open.push((branch, end));
                }
                Instruction::Rounds(rounds) => {
                    // How often a value is set, and by which way, tells as much as a condition would.
                    let (count, weights) = match &rounds.over {
                        Rounds::Actors(actors) => (actors.most.as_ref(), &[][..]),
                        Rounds::Times(times) => (Some(times), &[][..]),
                        Rounds::Draws { times, weights, .. } => (Some(times), &weights[..]),
                    };
                    let programs = count.into_iter().chain(weights);
                    let mut reads: Reads =
                        programs.flat_map(|program| self.step_reads(program, run)).collect();
                    reads.extend(around.map(|key| (key, Roles::SAME)));
                    let branch = (own, Value::Branch(place));
                    self.feed(&reads, branch, Roles::SAME);
                    for body in &rounds.bodies {
                        self.steps(body, run, Some(branch));
                    }
                }
                _ => {
                    self.assignment(instruction, run, around);
                    self.action(instruction, run);
                }
            }
        }
    }

    /// A value that is set under a secret condition gives that condition away.
    fn assignment(&mut self, instruction: &Instruction, run: Run<'_>, around: Option<Key>) {
        let (Instruction::Store { value, .. }
        | Instruction::SetVar { value, .. }
        | Instruction::SetVariable { value, .. }
        | Instruction::Link { add: value, .. }
        | Instruction::SetContext { value, .. }) = instruction
        else {
            return;
        };
        let mut reads = self.step_reads(value, run);
        reads.extend(around.map(|key| (key, Roles::SAME)));
        match *instruction {
            Instruction::SetVar { place, .. } => {
                self.feed(&reads, (run.site, Value::Var(place)), Roles::KEPT)
            }
            Instruction::SetVariable { slot, .. } => {
                self.feed(&reads, (run.locals, Value::Local(slot)), Roles::SAME);
                let roles = if run.is_on_self {
                    Roles([Whose::SOURCE, Whose::SOURCE, Whose::STRANGER])
                } else {
                    Roles::TO_STRANGER
                };
                self.feed(&reads, (run.site, Value::Slot(run.variables + slot - 1)), roles);
            }
            Instruction::Link { name, on, .. } => {
                let roles = if run.is_on_self && matches!(on, Party::Source | Party::Target) {
                    Roles([Whose::TARGET, Whose::TARGET, Whose::STRANGER])
                } else {
                    Roles::of_step(on, on)
                };
                self.feed(&reads, (Site::Link(name), Value::Current), roles);
            }
            Instruction::SetContext { field, .. } => {
                let field = Value::Context(field.0);
                self.feed(&reads, (Site::Anything, field), Roles::LOST);
                if run.sets_any_context {
                    self.feed(&reads, (Site::Everything, field), Roles::LOST);
                } else {
                    self.feed(&reads, (run.site, field), Roles::KEPT);
                }
            }
            Instruction::Store { slot, .. } => {
                let local = (run.locals, Value::Local(slot));
                self.feed(&reads, local, Roles::SAME);
                if let Some((altered, roles)) = run.alters
                    && slot == 0
                {
                    self.feed(&reads, altered, roles);
                }
            }
            _ => {}
        }
    }

    fn give_context(&mut self, context: &[(ContextFieldId, Program)], run: Run<'_>, to: Site, roles: Roles) {
        for (field, program) in context {
            let reads = self.step_reads(program, run);
            let field = Value::Context(field.0);
            self.feed(&reads, (to, field), roles);
            self.feed(&reads, (Site::Anything, field), Roles::LOST);
        }
    }

    fn child(
        &mut self,
        ChildDef { effect, level, caller, context, .. }: &ChildDef,
        run: Run<'_>,
        roles: Roles,
    ) {
        let site = Site::Effect(*effect);
        let callers = caller.iter().map(|(tag, program)| (Value::Caller(Some(*tag)), program));
        for (value, program) in callers.chain(level.iter().map(|program| (Value::Level, program))) {
            let reads = self.step_reads(program, run);
            self.feed(&reads, (site, value), roles);
        }
        self.give_context(context, run, site, roles);
        self.hand_on(run.site, site, Handed { level: level.is_none(), callers: true }, roles);
    }

    /// A starting value that comes from a secret is a copy of it, so its attribute is as secret as a derived one.
    fn spawn(&mut self, spawn: &SpawnDef, run: Run<'_>) {
        for (attribute, program) in &spawn.values {
            if self.library.attribute(*attribute).owner_only.is_none() {
                let reads = self.step_reads(program, run);
                self.feed(&reads, (Site::Attribute(*attribute), Value::Current), Roles::all(Whose::TARGET));
            }
        }
        for child in &spawn.effects {
            self.child(child, run, Roles::TO_STRANGER);
        }
    }

    fn action(&mut self, instruction: &Instruction, run: Run<'_>) {
        let (site, magnitude, handed, roles) = match instruction {
            Instruction::Modify { on, from, attribute, magnitude, .. } => {
                let reads = self.step_reads(magnitude, run);
                return self.change(*attribute, &reads, run, Roles::of_step(*from, *on));
            }
            Instruction::Apply(apply) => {
                let ApplyDef { child, on, from, .. } = &**apply;
                let is_own = |party: &Party| run.is_on_self && matches!(party, Party::Source | Party::Target);
                if on == from || (is_own(on) && is_own(from)) {
                    self.self_applied.insert(child.effect);
                }
                return self.child(child, run, Roles::of_step(*from, *on));
            }
            Instruction::Launch(launch) => {
                for number in [&launch.speed, &launch.lifetime, &launch.radius, &launch.count, &launch.spread]
                {
                    let reads = self.step_reads(number, run);
                    self.feed(&reads, (Site::Effect(launch.child.effect), Value::Flight(None)), Roles::LOST);
                }
                self.on_end(launch.child.effect, launch.rules.on_end);
                return self.child(&launch.child, run, Roles::TO_STRANGER);
            }
            Instruction::Spawn(spawn) => return self.spawn(spawn, run),
            Instruction::Send(send) => {
                let SendDef { event, on, from, magnitude, context } = &**send;
                let site = self.event(Some(*event));
                let roles = Roles::of_step(*from, *on);
                self.give_context(context, run, site, roles);
                (site, magnitude, Handed::CONTEXT, roles)
            }
            Instruction::Cue { cue, on, magnitude, .. } => {
                (Site::Cue(Some(*cue)), magnitude, Handed::LEVEL, Roles::of_step(Party::Source, *on))
            }
            // These hand no number on, or are the caller's to follow.
            Instruction::SetVar { .. }
            | Instruction::Extend(_)
            | Instruction::ChangeCooldown(_)
            | Instruction::Rounds(_)
            | Instruction::SetVariable { .. }
            | Instruction::Despawn { .. }
            | Instruction::Link { .. }
            | Instruction::Unlink { .. }
            | Instruction::Advance { .. }
            | Instruction::Refuse
            | Instruction::Reapply { .. }
            | Instruction::Activate { .. }
            | Instruction::Store { .. }
            | Instruction::JumpUnless { .. }
            | Instruction::Jump { .. }
            | Instruction::SetContext { .. }
            | Instruction::Remove(_)
            | Instruction::RemoveSelf { .. }
            | Instruction::Custom { .. } => return,
        };
        let reads = self.step_reads(magnitude, run);
        self.feed(&reads, (site, Value::Magnitude), roles);
        self.hand_on(run.site, site, handed, roles);
    }
}

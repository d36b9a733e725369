//! Every kind of node, declared once with its group, its fields and what a new one starts with.

use super::encoding::{is_default, is_one, is_yes, one, whole, yes};
use super::variants::variants;
use super::{Comparison, Confirmation, CooldownChange, Pairs, Query, Shape, Whom};
use super::{Cooldowns, Side, Step};
use crate::Formula;
use crate::graph::Group;

fn owner() -> Whom {
    Whom::Owner
}

fn is_owner(whom: &Whom) -> bool {
    *whom == Whom::Owner
}

/// A field is written as for `variants!`. One that older saves do not know ends in
/// `[added: its value in a file that leaves it out]`, which keeps it out of their graphs' signatures.
macro_rules! nodes {
    ($($group:ident { $(
        $(#[$doc:meta])* $node:ident $({ $(
            $(#[$meta:meta])* $field:ident: $type:ty $(= $blank:expr)? => $kind:ident $(($names:ident))?
                $([added: $absent:expr])?,
        )* })?,
    )* })*) => {
        variants! {
            /// One box in a graph. A field that has a pin of its own name takes that pin's wire, if there is one.
            Node {$($(
                $(#[$doc])* $node $({ $($(#[$meta])* $field: $type $(= $blank)? => $kind $(($names))?,)* })?,
            )*)*}
        }

        impl Node {
            #[doc(hidden)]
            pub fn group(&self) -> Group {
                match self { $($(Self::$node { .. })|* => Group::$group,)* }
            }

            /// The added fields that it leaves at their defaults.
            #[allow(unused_variables)]
            pub(crate) fn unused_additions(&self) -> Vec<&'static str> {
                let added: Vec<(&'static str, bool)> = match self {$($(
                    Self::$node $({ $($field,)* })? => vec![$($($((stringify!($field), *$field == $absent),)?)*)?],
                )*)*};
                added.into_iter().filter_map(|(name, is_unused)| is_unused.then_some(name)).collect()
            }
        }
    };
}

nodes! {
    Flow {
        /// Goes one of two ways.
        Branch {
            /// A formula; anything but 0 is true.
            #[serde(default = "one", skip_serializing_if = "is_one")]
            condition: Formula = one() => Condition,
        },
        /// Runs its pins one after the other, without waiting for the tasks that they start.
        Sequence {
            /// How many pins it has, up to 64.
            #[serde(deserialize_with = "whole")]
            count: u32 = 2 => Count,
        },
        /// Runs `each` several times at once, and then `done`.
        Repeat {
            /// How often.
            #[serde(default = "one", skip_serializing_if = "is_one")]
            times: Formula = 3.0.into() => Number,
        },
        /// Runs `each` once for every actor, and then `done`.
        ForEach {
            /// The actors.
            #[serde(default, skip_serializing_if = "is_default")]
            of: Whom => Whom,
        },
        /// Goes one way, chosen by the owner's dice.
        RandomBranch {
            /// One for each way. A way with twice the weight is twice as likely.
            weights: Vec<Formula> = vec![one(), one()] => Weights,
        },
        /// Goes the way of the first case that a tag is, or is below.
        SwitchOnTag {
            /// The tag to test. Left out, that of the event which started the ability.
            #[serde(default, skip_serializing_if = "is_default")]
            tag: Option<String> => OptionalName(Tag),
            /// One tag for each way.
            #[serde(default, skip_serializing_if = "is_default")]
            cases: Vec<String> => Tags,
        },
        /// Changes a variable.
        SetVariable {
            /// The variable.
            name: String => Variable,
            /// The new number or condition. Any other kind of value comes by wire.
            #[serde(default, skip_serializing_if = "is_default")]
            value: Formula => Number,
        },
        /// Runs a sub-graph.
        Call {
            /// The sub-graph.
            graph: String => Name(Graph),
            /// Its inputs that are numbers or conditions, by name. One that is left out is 0.
            #[serde(default, skip_serializing_if = "is_default")]
            arguments: Pairs<Formula> => Arguments,
        },
        /// Goes from a sub-graph back to the node that called it.
        Return {
            /// Its outputs that are numbers or conditions, by name. One that is left out is 0.
            #[serde(default, skip_serializing_if = "is_default")]
            values: Pairs<Formula> => Arguments,
        },
        /// Ends the ability.
        ///
        /// Unreal: EndAbility.
        End,
        /// Ends the ability as cancelled.
        ///
        /// Unreal: CancelAbility.
        Cancel,
    }
    Value {
        /// Gives a variable's present value.
        GetVariable {
            /// The variable.
            name: String => Variable,
        },
        /// Works a formula out each time that it is read.
        Formula {
            /// Names for number pins, which the formula can use.
            #[serde(default, skip_serializing_if = "is_default")]
            inputs: Vec<String> => Inputs,
            /// The formula.
            value: Formula => Expression,
            /// Who `target` is in the formula: the first of these.
            #[serde(default, skip_serializing_if = "is_default")]
            of: Whom => Whom,
        },
        /// Gives some actors, and counts them.
        GetActors {
            /// The actors.
            #[serde(default, skip_serializing_if = "is_default")]
            of: Whom = owner() => Whom,
        },
    }
    Action {
        /// Checks cooldown and cost again, and pays both or neither.
        ///
        /// Unreal: CommitAbility.
        Commit,
        /// Checks the cost again, and pays it.
        ///
        /// Unreal: CommitAbilityCost.
        CommitCost,
        /// Checks the cooldown again, and starts it.
        ///
        /// Unreal: CommitAbilityCooldown.
        CommitCooldown,
        /// Readies an effect to apply later, taking its snapshots of the owner now.
        ///
        /// Unreal: MakeOutgoingGameplayEffectSpec.
        MakeSpec {
            /// The effect.
            effect: String => Name(Effect),
            /// Its level, if not the ability's own.
            #[serde(default, skip_serializing_if = "is_default")]
            level: Option<Formula> => OptionalNumber,
            /// How many stacks.
            #[serde(default = "one", skip_serializing_if = "is_one")]
            stacks: Formula = one() => Number,
            /// Its seconds, if not the effect's own.
            #[serde(default, skip_serializing_if = "is_default")]
            duration: Option<Formula> => OptionalNumber,
            /// Values for the effect's `caller(…)` to read, by tag. This is how a parameter reaches an effect.
            #[serde(default, skip_serializing_if = "is_default")]
            caller: Pairs<Formula> => NumbersBy(Tag) [added: Pairs::default()],
        },
        /// Gives a copy of a spec with a value for `caller(…)` to read.
        ///
        /// Unreal: AssignTagSetByCallerMagnitude.
        SetCaller {
            /// The tag that names the value.
            tag: String => Name(Tag),
            /// The value.
            #[serde(default, skip_serializing_if = "is_default")]
            value: Formula => Number,
        },
        /// Applies an effect from the owner. In its formulas, `target` is each actor in turn, unless `to` is `Owner`
        /// or `Item`.
        ///
        /// Unreal: ApplyGameplayEffectToTarget and ApplyGameplayEffectToOwner.
        ApplyEffect {
            /// The effect.
            effect: String => Name(Effect),
            /// Who gets it.
            #[serde(default)]
            to: Whom => Whom,
            /// Its level, if not the ability's own.
            #[serde(default, skip_serializing_if = "is_default")]
            level: Option<Formula> => OptionalNumber,
            /// How many stacks. With fewer than one, nothing is applied.
            #[serde(default = "one", skip_serializing_if = "is_one")]
            stacks: Formula = one() => Number,
            /// Values for the effect's `caller(…)` to read, by tag. This is how a parameter reaches an effect.
            #[serde(default, skip_serializing_if = "is_default")]
            caller: Pairs<Formula> => NumbersBy(Tag) [added: Pairs::default()],
            /// Whether the stacks that it adds are removed when the ability ends.
            #[serde(default, skip_serializing_if = "is_default")]
            until_ended: bool => Flag,
        },
        /// Applies a spec.
        ///
        /// Unreal: ApplyGameplayEffectSpecToTarget.
        ApplySpec {
            /// Who gets it.
            #[serde(default)]
            to: Whom => Whom,
            /// Whether the stacks that it adds are removed when the ability ends.
            #[serde(default, skip_serializing_if = "is_default")]
            until_ended: bool => Flag,
        },
        /// Removes active effects, or some of their stacks: those of a wired handle, or else those that match.
        ///
        /// Unreal: RemoveGameplayEffectFromOwnerWithHandle, and its kin that take tags.
        RemoveEffect {
            /// Only copies of this effect.
            #[serde(default, skip_serializing_if = "is_default")]
            effect: Option<String> => OptionalName(Effect),
            /// Only effects that have or grant one of these tags.
            #[serde(default, skip_serializing_if = "is_default")]
            tags: Vec<String> => Tags,
            /// Who loses them.
            #[serde(default)]
            from: Whom => Whom,
            /// Only effects that came from the owner.
            #[serde(default, skip_serializing_if = "is_default")]
            own: bool => Flag,
            /// So many stacks from each. Left out, all of them.
            #[serde(default, skip_serializing_if = "is_default")]
            stacks: Option<Formula> => OptionalNumber,
        },
        /// Adds one to a loose tag's count.
        ///
        /// Unreal: AddLooseGameplayTag.
        AddTag {
            /// The tag.
            tag: String => Name(Tag),
            /// Who gets it.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            to: Whom = owner() => Whom,
            /// Whether it is taken away again when the ability ends.
            #[serde(default, skip_serializing_if = "is_default")]
            until_ended: bool => Flag,
        },
        /// Takes one from a loose tag's count.
        ///
        /// Unreal: RemoveLooseGameplayTag.
        RemoveTag {
            /// The tag.
            tag: String => Name(Tag),
            /// Who loses it.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            from: Whom = owner() => Whom,
        },
        /// Sends a gameplay event from the owner.
        ///
        /// Unreal: SendGameplayEventToActor.
        SendEvent {
            /// The tag that names the event.
            event: String => Name(Tag),
            /// Who receives it.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            to: Whom = owner() => Whom,
            /// A number that goes with it.
            #[serde(default, skip_serializing_if = "is_default")]
            magnitude: Formula => Number,
        },
        /// Plays a cue once.
        ///
        /// Unreal: ExecuteGameplayCue.
        PlayCue {
            /// The tag that names the cue.
            cue: String => Name(Tag),
            /// Where it plays.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            on: Whom = owner() => Whom,
            /// A number that goes with it.
            #[serde(default, skip_serializing_if = "is_default")]
            magnitude: Formula => Number,
        },
        /// Keeps a cue on until the ability removes it or ends.
        ///
        /// Unreal: AddGameplayCue.
        AddCue {
            /// The tag that names the cue.
            cue: String => Name(Tag),
            /// Where it plays.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            on: Whom = owner() => Whom,
            /// A number that goes with it.
            #[serde(default, skip_serializing_if = "is_default")]
            magnitude: Formula => Number,
        },
        /// Takes off a cue that this activation added.
        ///
        /// Unreal: RemoveGameplayCue.
        RemoveCue {
            /// The tag that names the cue.
            cue: String => Name(Tag),
            /// Where it plays.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            on: Whom = owner() => Whom,
        },
        /// Starts the first of the owner's abilities that matches and may start. One with the same item comes first.
        ///
        /// Unreal: TryActivateAbilityByClass and TryActivateAbilitiesByTag.
        ActivateAbility {
            /// Only this ability.
            #[serde(default, skip_serializing_if = "is_default")]
            ability: Option<String> => OptionalName(Ability),
            /// Only abilities with one of these tags.
            #[serde(default, skip_serializing_if = "is_default")]
            tags: Vec<String> => Tags,
            /// Its targets.
            #[serde(default, skip_serializing_if = "is_default")]
            at: Whom => Whom,
        },
        /// Cancels running abilities that match, but never this activation. With no ability and no tags, all match.
        ///
        /// Unreal: CancelAbilities.
        CancelAbility {
            /// Only this ability.
            #[serde(default, skip_serializing_if = "is_default")]
            ability: Option<String> => OptionalName(Ability),
            /// Only abilities with one of these tags.
            #[serde(default, skip_serializing_if = "is_default")]
            tags: Vec<String> => Tags,
            /// Whose abilities.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            of: Whom = owner() => Whom,
        },
        /// Changes the running cooldowns of abilities that match.
        ChangeCooldown {
            /// Only this ability's.
            #[serde(default, skip_serializing_if = "is_default")]
            ability: Option<String> => OptionalName(Ability),
            /// Only those of abilities with one of these tags.
            #[serde(default, skip_serializing_if = "is_default")]
            tags: Vec<String> => Tags,
            /// With no ability and no tags: which cooldowns. Left out, this ability's.
            #[serde(default, skip_serializing_if = "is_default")]
            which: Cooldowns => Cooldowns [added: Cooldowns::This],
            /// Whose cooldowns.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            of: Whom = owner() => Whom,
            /// What happens to them.
            #[serde(default)]
            change: CooldownChange => CooldownChange,
            /// In the cooldown's own seconds or turns, or for `SpeedUp` a factor.
            #[serde(default = "one", skip_serializing_if = "is_one")]
            amount: Formula = one() => Number,
        },
        /// Moves a montage that the owner is playing to one of its sections.
        ///
        /// Unreal: MontageJumpToSection and MontageSetNextSectionName.
        JumpToSection {
            /// The montage.
            montage: String => Name(Montage),
            /// The section.
            section: String => Section,
            /// Whether the present section plays to its end first.
            #[serde(default, skip_serializing_if = "is_default")]
            queued: bool => Flag,
        },
        /// Keeps the actors that pass a query, sorts them, and keeps the first few.
        FilterTargets {
            /// The actors.
            #[serde(default, skip_serializing_if = "is_default")]
            of: Whom => Whom,
            /// Whose side they must be on, seen from the owner.
            #[serde(default, skip_serializing_if = "is_default")]
            side: Side => Side [added: Side::Anyone],
            /// What each must hold. In `when`, it is `target`.
            #[serde(default, skip_serializing_if = "is_default")]
            filter: Query => Query,
            /// A formula of `target`. The lowest comes first.
            #[serde(default, skip_serializing_if = "is_default")]
            sort_by: Option<Formula> => SortKey,
            /// How many to keep. Left out, all.
            #[serde(default, skip_serializing_if = "is_default")]
            most: Option<Formula> => OptionalNumber,
        },
        /// Sends off a projectile that carries a spec and outlives the ability. The game flies it and reports
        /// its hits; in the preview the stage does.
        LaunchProjectile {
            /// The effect that a hit applies, unless a spec is wired.
            #[serde(default, skip_serializing_if = "is_default")]
            effect: Option<String> => OptionalName(Effect),
            /// What it flies towards.
            #[serde(default, skip_serializing_if = "is_default")]
            at: Whom => Whom,
            /// In the game's units of length, per second.
            #[serde(default = "one", skip_serializing_if = "is_one")]
            speed: Formula = 20.0.into() => Number,
            /// How many seconds it flies before it is gone.
            #[serde(default = "one", skip_serializing_if = "is_one")]
            lifetime: Formula = one() => Number,
            /// How far from its middle it reaches.
            #[serde(default, skip_serializing_if = "is_default")]
            radius: Formula => Number,
            /// How many actors it can hit.
            #[serde(default = "one", skip_serializing_if = "is_one")]
            hits: Formula = one() => Number,
            /// Values for the effect's `caller(…)` to read, by tag. This is how a parameter reaches an effect.
            #[serde(default, skip_serializing_if = "is_default")]
            caller: Pairs<Formula> => NumbersBy(Tag) [added: Pairs::default()],
            /// What an actor must hold to be hit; it flies through the others. In `when`, that is `target`.
            #[serde(default, skip_serializing_if = "is_default")]
            filter: Query => Query,
            /// Whose side they must be on, seen from the owner.
            #[serde(default, skip_serializing_if = "is_default")]
            side: Side = Side::Enemies => Side [added: Side::Anyone],
            /// Whom it leaves from. It never hits that actor.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            start: Whom = owner() => Start [added: Whom::Owner],
            /// The effect's level, if not the ability's own.
            #[serde(default, skip_serializing_if = "is_default")]
            level: Option<Formula> => OptionalNumber [added: None],
            /// How many fly. They are spread evenly, and centred on the aim.
            #[serde(default = "one", skip_serializing_if = "is_one")]
            count: Formula = one() => Number [added: one()],
            /// Degrees between the outer two. At 360 they make a ring, with one on the aim.
            #[serde(default, skip_serializing_if = "is_default")]
            spread: Formula => Number [added: Formula::default()],
            /// Whether several of one launch can hit the same actor. If not, the others fly through it.
            #[serde(default, skip_serializing_if = "is_default")]
            shotgun: bool => Flag [added: false],
            /// Whether it follows the actor that it is aimed at, and can hit nobody else.
            #[serde(default, skip_serializing_if = "is_default")]
            homing: bool => Flag [added: false],
            /// Whether it ends on reaching the point that it was aimed at.
            #[serde(default, skip_serializing_if = "is_default")]
            stop_at_aim: bool => Flag [added: false],
            /// An effect for its source as each one ends, after any hit. Its aim is the end point, so it can leave a zone there.
            #[serde(default, skip_serializing_if = "is_default")]
            on_end: Option<String> => OptionalName(Effect) [added: None],
        },
        /// Runs steps once for each of some actors, which is their `Target`. The owner is their source, and they have
        /// the ability's level, parameters, variables and aim.
        Do {
            /// The steps.
            #[serde(default, skip_serializing_if = "is_default")]
            steps: Vec<Step> => Steps,
            /// Whom they run for. With nobody, they do not run.
            #[serde(default, skip_serializing_if = "is_default")]
            to: Whom => Whom,
        },
    }
    Task {
        /// Waits for a time. A wait of 0 goes on at once.
        ///
        /// Unreal: WaitDelay.
        WaitDelay {
            /// How long.
            #[serde(default = "one", skip_serializing_if = "is_one")]
            seconds: Formula = 0.5.into() => Number,
        },
        /// Plays a montage on the owner, in place of any other in its slot, and waits for it.
        ///
        /// Unreal: PlayMontageAndWait.
        PlayMontage {
            /// The montage.
            montage: String => Name(Montage),
            /// The section to start at. Left out, the beginning.
            #[serde(default, skip_serializing_if = "is_default")]
            section: String => Section,
            /// How fast it plays. At 0 or less it cannot start.
            #[serde(default = "one", skip_serializing_if = "is_one")]
            rate: Formula = one() => Number,
            /// Whether it stops when the ability ends. A cancelled ability always stops it.
            #[serde(default = "yes", skip_serializing_if = "is_yes")]
            stop_when_ended: bool = true => Flag,
            /// Whether another montage still counts as interrupting it once it is blending out. If not, it completes.
            #[serde(default, skip_serializing_if = "is_default")]
            interrupt_after_blend_out: bool => Flag,
        },
        /// Finds the actors in an area (AoE), such as a radius, circle, cone or line. Then it keeps those that pass a
        /// query, sorts them, and keeps the first few.
        ///
        /// Unreal: WaitTargetData.
        WaitTargetData {
            /// Where to look.
            #[serde(default)]
            shape: Shape => Shape,
            /// When to look.
            #[serde(default, skip_serializing_if = "is_default")]
            confirm: Confirmation => Confirmation,
            /// The aim, unless the confirmation brings one.
            #[serde(default, skip_serializing_if = "is_default")]
            at: Whom => Whom,
            /// How far it reaches from the owner. At 0, there is no limit.
            #[serde(default, skip_serializing_if = "is_default")]
            range: Formula => Number,
            /// The size of a circle, or half the width of a line.
            #[serde(default, skip_serializing_if = "is_default")]
            radius: Formula => Number,
            /// The whole width of a cone, in degrees.
            #[serde(default, skip_serializing_if = "is_default")]
            angle: Formula => Number,
            /// Whose side they must be on, seen from the owner.
            #[serde(default, skip_serializing_if = "is_default")]
            side: Side = Side::Enemies => Side [added: Side::Anyone],
            /// What each must hold. In `when`, it is `target`.
            #[serde(default, skip_serializing_if = "is_default")]
            filter: Query => Query,
            /// A formula of `target`. The lowest comes first. Left out, the game's order: on the stage, the nearest.
            #[serde(default, skip_serializing_if = "is_default")]
            sort_by: Option<Formula> => SortKey,
            /// How many to keep. Left out, all.
            #[serde(default, skip_serializing_if = "is_default")]
            most: Option<Formula> => OptionalNumber,
        },
        /// Waits for a gameplay event.
        ///
        /// Unreal: WaitGameplayEvent.
        WaitEvent {
            /// The event's tag, or one above it.
            event: String => Name(Tag),
            /// Whether the tags below it do not count.
            #[serde(default, skip_serializing_if = "is_default")]
            exact: bool => Flag,
            /// Who receives it: the first of these.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            on: Whom = owner() => Whom,
            /// Whether it goes on waiting after each time.
            #[serde(default, skip_serializing_if = "is_default")]
            repeat: bool => Flag,
        },
        /// Waits until an actor holds a tag. If it does already, it goes on at once.
        ///
        /// Unreal: WaitGameplayTagAdded.
        WaitTagAdded {
            /// The tag.
            tag: String => Name(Tag),
            /// The actor: the first of these.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            on: Whom = owner() => Whom,
            /// Whether it goes on waiting after each time.
            #[serde(default, skip_serializing_if = "is_default")]
            repeat: bool => Flag,
        },
        /// Waits until an actor does not hold a tag. If that is so already, it goes on at once.
        ///
        /// Unreal: WaitGameplayTagRemoved.
        WaitTagRemoved {
            /// The tag.
            tag: String => Name(Tag),
            /// The actor: the first of these.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            on: Whom = owner() => Whom,
            /// Whether it goes on waiting after each time.
            #[serde(default, skip_serializing_if = "is_default")]
            repeat: bool => Flag,
        },
        /// Waits until an attribute's current value changes. A meta attribute's return to 0 does not count.
        ///
        /// Unreal: WaitAttributeChange.
        WaitAttributeChange {
            /// The attribute.
            attribute: String => Name(Attribute),
            /// The actor: the first of these.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            on: Whom = owner() => Whom,
            /// Whether it goes on waiting after each time.
            #[serde(default, skip_serializing_if = "is_default")]
            repeat: bool => Flag,
        },
        /// Waits until an attribute's current value passes a threshold. If it has already, it goes on at once.
        ///
        /// Unreal: WaitAttributeChangeThreshold.
        WaitAttributeThreshold {
            /// The attribute.
            attribute: String => Name(Attribute),
            /// How it must compare.
            #[serde(default)]
            is: Comparison => Comparison,
            /// Worked out once, as the wait starts.
            #[serde(default, skip_serializing_if = "is_default")]
            threshold: Formula => Number,
            /// The actor: the first of these.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            on: Whom = owner() => Whom,
            /// Whether it goes on waiting after each time.
            #[serde(default, skip_serializing_if = "is_default")]
            repeat: bool => Flag,
        },
        /// Waits until an effect that matches is applied to an actor.
        ///
        /// Unreal: WaitGameplayEffectAppliedToSelf.
        WaitEffectApplied {
            /// Only this effect.
            #[serde(default, skip_serializing_if = "is_default")]
            effect: Option<String> => OptionalName(Effect),
            /// Only effects that have or grant one of these tags.
            #[serde(default, skip_serializing_if = "is_default")]
            tags: Vec<String> => Tags,
            /// The actor: the first of these.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            on: Whom = owner() => Whom,
            /// Whether it goes on waiting after each time.
            #[serde(default, skip_serializing_if = "is_default")]
            repeat: bool => Flag,
        },
        /// Waits until an effect goes: the first of a wired handle, or else one that matches. With a handle whose
        /// effect is gone already, it goes on at once.
        ///
        /// Unreal: WaitGameplayEffectRemoved.
        WaitEffectRemoved {
            /// Only this effect.
            #[serde(default, skip_serializing_if = "is_default")]
            effect: Option<String> => OptionalName(Effect),
            /// Only effects that have or grant one of these tags.
            #[serde(default, skip_serializing_if = "is_default")]
            tags: Vec<String> => Tags,
            /// The actor: the first of these.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            on: Whom = owner() => Whom,
            /// Whether it goes on waiting after each time.
            #[serde(default, skip_serializing_if = "is_default")]
            repeat: bool => Flag,
        },
        /// Waits until an effect's stacks change, from or to 0 too: the first of a wired handle, or else one that
        /// matches.
        ///
        /// Unreal: WaitGameplayEffectStackChange.
        WaitStackChange {
            /// Only this effect.
            #[serde(default, skip_serializing_if = "is_default")]
            effect: Option<String> => OptionalName(Effect),
            /// Only effects that have or grant one of these tags.
            #[serde(default, skip_serializing_if = "is_default")]
            tags: Vec<String> => Tags,
            /// The actor: the first of these.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            on: Whom = owner() => Whom,
            /// Whether it goes on waiting after each time.
            #[serde(default, skip_serializing_if = "is_default")]
            repeat: bool => Flag,
        },
        /// Waits until the ability's button is pressed again.
        ///
        /// Unreal: WaitInputPress.
        WaitInputPress {
            /// Whether it goes on waiting after each time.
            #[serde(default, skip_serializing_if = "is_default")]
            repeat: bool => Flag,
        },
        /// Waits until the ability's button is let go.
        ///
        /// Unreal: WaitInputRelease.
        WaitInputRelease {
            /// Whether it goes on at once if the button is not down.
            ///
            /// Unreal: Test Already Released.
            #[serde(default = "yes", skip_serializing_if = "is_yes")]
            if_already_up: bool = true => Flag,
        },
        /// Waits until the player confirms or declines.
        ///
        /// Unreal: WaitConfirmCancel.
        WaitConfirm,
        /// Waits until another activation that matches starts.
        ///
        /// Unreal: WaitAbilityActivate.
        WaitAbilityActivated {
            /// Only this ability.
            #[serde(default, skip_serializing_if = "is_default")]
            ability: Option<String> => OptionalName(Ability),
            /// Only abilities with one of these tags.
            #[serde(default, skip_serializing_if = "is_default")]
            tags: Vec<String> => Tags,
            /// Whose ability: the first of these.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            on: Whom = owner() => Whom,
            /// Whether it goes on waiting after each time.
            #[serde(default, skip_serializing_if = "is_default")]
            repeat: bool => Flag,
        },
        /// Waits until another activation that matches commits, whole or in part.
        ///
        /// Unreal: WaitAbilityCommit.
        WaitAbilityCommitted {
            /// Only this ability.
            #[serde(default, skip_serializing_if = "is_default")]
            ability: Option<String> => OptionalName(Ability),
            /// Only abilities with one of these tags.
            #[serde(default, skip_serializing_if = "is_default")]
            tags: Vec<String> => Tags,
            /// Whose ability: the first of these.
            #[serde(default = "owner", skip_serializing_if = "is_owner")]
            on: Whom = owner() => Whom,
            /// Whether it goes on waiting after each time.
            #[serde(default, skip_serializing_if = "is_default")]
            repeat: bool => Flag,
        },
        /// Runs `each` again and again, with a wait between.
        ///
        /// Unreal: RepeatAction.
        RepeatEvery {
            /// The wait. One under 0.001 counts as that.
            #[serde(default = "one", skip_serializing_if = "is_one")]
            seconds: Formula = 0.5.into() => Number,
            /// How often, after which it leaves by `done`. Left out, until it is stopped.
            #[serde(default, skip_serializing_if = "is_default")]
            times: Option<Formula> => OptionalNumber,
            /// Whether the first time is at once, and not after the first wait.
            #[serde(default, skip_serializing_if = "is_default")]
            at_once: bool => Flag,
        },
        /// Waits until a formula holds. If it does already, it goes on at once.
        WaitUntil {
            /// A live formula, which is tested whenever the world has settled; anything but 0 is true.
            condition: Formula = one() => Live,
        },
        /// Waits for work that the game does, declared in the project's settings.
        HostTask {
            /// The task.
            task: String => Name(Task),
            /// Its inputs that are numbers or conditions, by name. One that is left out is 0.
            #[serde(default, skip_serializing_if = "is_default")]
            arguments: Pairs<Formula> => Arguments,
        },
    }
}

using System;
using System.Collections.Generic;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    /// <summary>Something that happened to <see cref="Actor"/>. Each <see cref="EventKind"/> says which properties it sets.</summary>
    /// <remarks>It can be kept. Its details, from <see cref="Text"/> on, can be read only until the loop moves on.</remarks>
    public readonly unsafe struct WorldEvent
    {
        private readonly gw_event raw;
        private readonly WorldBase world;
        private readonly Inbox inbox;
        private readonly long take;
        private readonly int place;

        internal WorldEvent(gw_event* taken, WorldBase world, int place)
        {
            raw = *taken;
            Point = *(Vec3*)taken->point;
            this.world = world;
            inbox = world.Inbox;
            take = inbox.Take;
            this.place = place;
        }

        /// <summary>What happened.</summary>
        public EventKind Kind => (EventKind)raw.kind;

        /// <summary>Which moment a cue is for, or how a montage stopped.</summary>
        public Phase Phase => (Phase)raw.phase;

        /// <summary>Counted from 1, listened to or not.</summary>
        public ulong Number => raw.number;

        /// <summary>The number of the event that led to it; 0 if a call did.</summary>
        public ulong Cause => raw.cause;

        /// <summary>The world's time.</summary>
        public Micros At => new Micros(raw.at);

        /// <summary>Whom it happened to.</summary>
        public Actor Actor => new Actor(raw.actor);

        /// <summary>A source, a target or an item.</summary>
        public Actor Other => new Actor(raw.other);

        /// <summary>Its handle, where that is of an active effect.</summary>
        public EffectHandle EffectHandle => new EffectHandle(raw.handle);

        /// <summary>Its handle, where that is of a grant.</summary>
        public GrantHandle GrantHandle => new GrantHandle(raw.handle);

        /// <summary>Its handle, where that is of an activation.</summary>
        public AbilityHandle AbilityHandle => new AbilityHandle(raw.handle);

        /// <summary>Its handle, where that is of a task.</summary>
        public TaskHandle TaskHandle => new TaskHandle(raw.handle);

        /// <summary>Its handle, where that is of a projectile.</summary>
        public ProjectileHandle ProjectileHandle => new ProjectileHandle(raw.handle);

        /// <summary>Its attribute.</summary>
        public AttributeId Attribute => new AttributeId(raw.attribute);

        /// <summary>Its tag.</summary>
        public TagId Tag => new TagId(raw.tag);

        /// <summary>Its effect.</summary>
        public EffectId Effect => new EffectId(raw.effect);

        /// <summary>Its ability.</summary>
        public AbilityId Ability => new AbilityId(raw.ability);

        /// <summary>Its cue asset.</summary>
        public CueId Cue => new CueId(raw.cue);

        /// <summary>Its montage.</summary>
        public MontageId Montage => new MontageId(raw.montage);

        /// <summary>Its clock.</summary>
        public ClockId Clock => new ClockId(raw.clock);

        /// <summary>A new value, or an amount.</summary>
        public double Value => raw.value;

        /// <summary>The value before.</summary>
        public double OldValue => raw.old_value;

        /// <summary>An attribute's new base.</summary>
        public double Base => raw.@base;

        /// <summary>The base before.</summary>
        public double OldBase => raw.old_base;

        /// <summary>An execution's magnitude before reactions.</summary>
        public double Asked => raw.asked;

        /// <summary>Of an execution, a cue or a gameplay event.</summary>
        public double Magnitude => raw.magnitude;

        /// <summary>What bounds cut off.</summary>
        public double Excess => raw.excess;

        /// <summary>Of an effect, an ability or a cue.</summary>
        public double Level => raw.level;

        /// <summary>In the world's time, at its clock's present rate. Null if that clock is stepped or stands still.</summary>
        public Micros? Ends => raw.ends == GW_NEVER ? (Micros?)null : Micros.FromRaw(raw.ends);

        /// <summary>The time until then, in the seconds or the turns of its own clock.</summary>
        public Micros Left => Micros.FromRaw(raw.left);

        /// <summary>Stacks, charges or a tag's count.</summary>
        public long Count => raw.count;

        /// <summary>What its kind says.</summary>
        public bool Flag => raw.flag != 0;

        /// <summary>The key of a client's input.</summary>
        public ulong Key => raw.key;

        /// <summary>Where a teleport led.</summary>
        public Vec3 Point { get; }

        /// <summary>What a correction is of.</summary>
        public Correction Correction => (Correction)raw.detail;

        /// <summary>What a warning is of.</summary>
        public Fault Fault => (Fault)raw.detail;

        /// <summary>A reason or a warning in words, a name, or a cue's resource.</summary>
        public string Text => Strings.Read(Details().text);

        /// <summary>What an activation is aimed at.</summary>
        public Targets Targets => Targets.Read(Details().targets, inbox.Pool);

        /// <summary>The circumstances of an execution, a cue or a gameplay event.</summary>
        public Context Context => Context.Read(Details().context, inbox.Pool);

        /// <summary>Why it was refused, denied or rejected.</summary>
        public Reason? Reason => Gasworks.Reason.Read(Details().reason);

        /// <summary>What few events have.</summary>
        public EventExtras Extras => new EventExtras(Details().extras, inbox.Pool);

        /// <summary>Puts into a list the event that led to the one at a place in a log, and so on back to a call of the game's.</summary>
        /// <remarks>The log holds events in the order in which they were taken. Listen to everything for an unbroken chain.</remarks>
        public static void Causes(IReadOnlyList<WorldEvent> log, int place, List<WorldEvent> causes)
        {
            using var call = new Call(null);
            gw_event* events = call.Room<gw_event>(log.Count);
            for (int each = 0; each < log.Count; each++)
            {
                events[each] = log[each].raw;
            }
            nuint* places = call.Room<nuint>(log.Count);
            nuint count = 0;
            call.Check(gw_event_causes(events, (nuint)log.Count, unchecked((nuint)place), places, (nuint)log.Count, &count));
            causes.Clear();
            for (nuint each = 0; each < count; each++)
            {
                causes.Add(log[(int)places[each]]);
            }
        }

        /// <summary>How its numbers came about. It is empty unless the world does <see cref="World.KeepAccounts"/>.</summary>
        public Span<ExplanationLine> Account(ref ExplanationLine[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, (nuint)place, static (own, key, to, room, count) =>
                gw_event_account(own, key, (gw_line*)to, room, count));
        }

        /// <summary>The same as lines of text, whose wording may change, or null.</summary>
        public string AccountText()
        {
            using var call = Begin();
            return call.Text((nuint)place, static (own, key, to, room, count) =>
                gw_event_account_text(own, key, (byte*)to, room, count));
        }

        private gw_event Details()
        {
            using var call = Begin();
            var whole = new gw_event { size = (nuint)sizeof(gw_event) };
            call.Check(gw_event_details(call.Handle, (nuint)place, &whole));
            return whole;
        }

        private Call Begin()
        {
            if (world == null || inbox.Take != take)
            {
                throw new GasworksException(Mistake.Gone, "an event's details are gone once the loop moves on; read them inside it");
            }
            return world.Inbox == inbox
                ? world.Begin()
                : throw new GasworksException(Mistake.NotNow, "a dry run cannot read the details of an event from outside it; read them before the run");
        }
    }

    /// <summary>What few events have. Each <see cref="EventKind"/> says which of these it sets.</summary>
    public readonly unsafe ref struct EventExtras
    {
        internal EventExtras(gw_event_extras* raw, Pool pool)
        {
            Avatar = raw->avatar;
            Reactions = Pool.Keep<Value<EffectId>>(pool, raw->reactions, raw->reaction_count);
            Matched = new TagId(raw->matched);
            SourceTags = Pool.Keep<TagId>(pool, raw->source_tags, raw->source_tag_count);
            TargetTags = Pool.Keep<TagId>(pool, raw->target_tags, raw->target_tag_count);
            Activation = new AbilityHandle(raw->activation);
            Node = new NodeInfo(raw->node);
            Pin = new Pin(raw->pin, pool);
            Culprits = Pool.Keep<Word>(pool, raw->culprits, raw->culprit_count);
        }

        /// <summary>The game's own id for a new body.</summary>
        public ulong Avatar { get; }

        /// <summary>The effects whose reactions changed an amount, in order, each with what it left.</summary>
        public ReadOnlySpan<Value<EffectId>> Reactions { get; }

        /// <summary>A cue asset's own tag.</summary>
        public TagId Matched { get; }

        /// <summary>What a cue's source held.</summary>
        public ReadOnlySpan<TagId> SourceTags { get; }

        /// <summary>What a cue's target held.</summary>
        public ReadOnlySpan<TagId> TargetTags { get; }

        /// <summary>The activation that a task is in.</summary>
        public AbilityHandle Activation { get; }

        /// <summary>Where a node is written.</summary>
        public NodeInfo Node { get; }

        /// <summary>What a node read or set.</summary>
        public Pin Pin { get; }

        /// <summary>The names of the things that a fault is of.</summary>
        public ReadOnlySpan<Word> Culprits { get; }
    }
}

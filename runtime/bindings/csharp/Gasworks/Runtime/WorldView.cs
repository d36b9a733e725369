using System;
using System.Runtime.InteropServices;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    /// <summary>What can be read of a world. A list goes into the game's array, which is replaced if it is null or too short.</summary>
    public abstract unsafe partial class WorldView
    {
        private protected WorldView(NativeHandle handle) => Handle = handle;

        /// <summary>The world's clock.</summary>
        public Micros Now
        {
            get
            {
                using var call = Begin();
                long now = default;
                call.Check(gw_now(call.Handle, &now));
                return new Micros(now);
            }
        }

        /// <summary>Whether a client is playing again what it has predicted. A hook that shows or counts something should then not.</summary>
        public bool IsReplaying
        {
            get
            {
                using var call = Begin();
                uint isReplaying = default;
                call.Check(gw_is_replaying(call.Handle, &isReplaying));
                return isReplaying != 0;
            }
        }

        internal NativeHandle Handle { get; }

        private protected abstract Hook Hooks { get; }

        /// <summary>Every living actor.</summary>
        public Span<Actor> Actors(ref Actor[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, 0, static (own, _, to, room, count) => gw_actors(own, (ulong*)to, room, count));
        }

        /// <summary>Whether an actor is alive in this world.</summary>
        public bool Contains(Actor actor)
        {
            using var call = Begin();
            uint contains = default;
            call.Check(gw_contains(call.Handle, actor.Bits, &contains));
            return contains != 0;
        }

        /// <summary>The template that an actor was made from, or none. A client picks its looks by it.</summary>
        public TemplateId TemplateOf(Actor actor)
        {
            using var call = Begin();
            ulong template = default;
            call.Check(gw_template(call.Handle, actor.Bits, &template));
            return new TemplateId(template);
        }

        /// <summary>The game's own number for an actor, or else 0. It can be read for at least 60 s after a despawn.</summary>
        public ulong UserData(Actor actor)
        {
            using var call = Begin();
            ulong number = default;
            call.Check(gw_user_data(call.Handle, actor.Bits, &number));
            return number;
        }

        /// <summary>The game's own id for an actor's body; 0 until it is swapped.</summary>
        public ulong Avatar(Actor actor)
        {
            using var call = Begin();
            ulong avatar = default;
            call.Check(gw_avatar(call.Handle, actor.Bits, &avatar));
            return avatar;
        }

        /// <summary>What this machine is for an actor.</summary>
        public NetRole Role(Actor actor)
        {
            using var call = Begin();
            uint role = default;
            call.Check(gw_role(call.Handle, actor.Bits, &role));
            return (NetRole)role;
        }

        /// <summary>An attribute's value with its lasting modifiers.</summary>
        public double Current(Actor actor, AttributeId attribute)
        {
            using var call = Begin();
            double value = default;
            call.Check(gw_current(call.Handle, actor.Bits, attribute.Bits, &value));
            return value;
        }

        /// <summary>An attribute's value without them.</summary>
        public double Base(Actor actor, AttributeId attribute)
        {
            using var call = Begin();
            double value = default;
            call.Check(gw_base(call.Handle, actor.Bits, attribute.Bits, &value));
            return value;
        }

        /// <summary>Many current values at once, actor by actor. One is NaN if its actor is gone or lacks the attribute.</summary>
        public void Currents(ReadOnlySpan<Actor> actors, ReadOnlySpan<AttributeId> attributes, Span<double> values) =>
            ReadMany(actors, attributes, values, areBases: false);

        /// <summary>The same for base values.</summary>
        public void Bases(ReadOnlySpan<Actor> actors, ReadOnlySpan<AttributeId> attributes, Span<double> values) =>
            ReadMany(actors, attributes, values, areBases: true);

        /// <summary>An attribute's present bounds, which are infinite where it has none.</summary>
        public (double Lowest, double Highest) Bounds(Actor actor, AttributeId attribute)
        {
            using var call = Begin();
            double lowest = default;
            double highest = default;
            call.Check(gw_bounds(call.Handle, actor.Bits, attribute.Bits, &lowest, &highest));
            return (lowest, highest);
        }

        /// <summary>An actor's attributes, each with its current value.</summary>
        public Span<Value<AttributeId>> Attributes(Actor actor, ref Value<AttributeId>[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, actor.Bits, static (own, key, to, room, count) =>
                gw_attributes(own, key, (gw_value*)to, room, count));
        }

        /// <summary>Whether an actor holds a tag, or one below it.</summary>
        public bool HasTag(Actor actor, TagId tag) => TagCount(actor, tag) > 0;

        /// <summary>How many times an actor holds a tag and those below it.</summary>
        public long TagCount(Actor actor, TagId tag)
        {
            using var call = Begin();
            uint count = default;
            call.Check(gw_tag_count(call.Handle, actor.Bits, tag.Bits, &count));
            return count;
        }

        /// <summary>The tags that an actor holds, each with its own count. Their parents are not listed.</summary>
        public Span<Value<TagId>> Tags(Actor actor, ref Value<TagId>[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, actor.Bits, static (own, key, to, room, count) =>
                gw_tags(own, key, (gw_value*)to, room, count));
        }

        /// <summary>How far an actor's count of a clock has come, in its seconds or its turns.</summary>
        public double Clock(Actor actor, ClockId clock)
        {
            using var call = Begin();
            double value = default;
            call.Check(gw_clock(call.Handle, actor.Bits, clock.Bits, &value));
            return value;
        }

        /// <summary>How many times as fast as the world that count runs; 0 for a stepped clock.</summary>
        public double Rate(Actor actor, ClockId clock)
        {
            using var call = Begin();
            double rate = default;
            call.Check(gw_rate(call.Handle, actor.Bits, clock.Bits, &rate));
            return rate;
        }

        /// <summary>The looping cues on an actor, for one that comes into view or was restored.</summary>
        public Span<CueId> LoopingCues(Actor actor, ref CueId[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, actor.Bits, static (own, key, to, room, count) =>
                gw_looping_cues(own, key, (ulong*)to, room, count));
        }

        /// <summary>The montages that an actor is playing, each with where it is, in its own seconds.</summary>
        public Span<Value<MontageId>> Montages(Actor actor, ref Value<MontageId>[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, actor.Bits, static (own, key, to, room, count) =>
                gw_montages(own, key, (gw_value*)to, room, count));
        }

        /// <summary>One of them, if the actor is playing it.</summary>
        public MontageInfo? Montage(Actor actor, MontageId montage)
        {
            using var call = Begin();
            var info = new gw_montage_info { size = (nuint)sizeof(gw_montage_info) };
            bool isPlaying = call.Check(gw_montage_read(call.Handle, actor.Bits, montage.Bits, &info));
            return isPlaying ? new MontageInfo(info) : (MontageInfo?)null;
        }

        /// <summary>Accounts for an attribute's present value. It is too slow for every actor in every frame.</summary>
        public Span<ExplanationLine> Explain(Actor actor, AttributeId attribute, ref ExplanationLine[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, (actor, attribute), static (own, key, to, room, count) =>
                gw_explain(own, key.actor.Bits, key.attribute.Bits, (gw_line*)to, room, count));
        }

        /// <summary>The same as lines of text, whose wording may change.</summary>
        public string ExplainText(Actor actor, AttributeId attribute)
        {
            using var call = Begin();
            return call.Text((actor, attribute), static (own, key, to, room, count) =>
                gw_explain_text(own, key.actor.Bits, key.attribute.Bits, (byte*)to, room, count));
        }

        /// <summary>All about an actor as lines of text, for a debug overlay. Its wording may change.</summary>
        public string Dump(Actor actor)
        {
            using var call = Begin();
            return call.Text(actor.Bits, static (own, key, to, room, count) => gw_dump(own, key, (byte*)to, room, count));
        }

        internal Call Begin() => new Call(Handle, Hooks);

        private void ReadMany(ReadOnlySpan<Actor> actors, ReadOnlySpan<AttributeId> attributes, Span<double> values, bool areBases)
        {
            if (values.Length < (long)actors.Length * attributes.Length)
            {
                throw new GasworksException(Mistake.TooSmall, "`values` needs room for each attribute of each actor");
            }
            using var call = Begin();
            fixed (void* whose = &MemoryMarshal.GetReference(actors), which = &MemoryMarshal.GetReference(attributes), to = values)
            {
                nuint rows = (nuint)actors.Length, columns = (nuint)attributes.Length;
                call.Check(areBases
                    ? gw_bases(call.Handle, (ulong*)whose, rows, (ulong*)which, columns, (double*)to)
                    : gw_currents(call.Handle, (ulong*)whose, rows, (ulong*)which, columns, (double*)to));
            }
        }
    }

    /// <summary>A montage that is playing.</summary>
    public readonly struct MontageInfo
    {
        private readonly gw_montage_info raw;

        internal MontageInfo(gw_montage_info raw) => this.raw = raw;

        /// <summary>How fast it plays.</summary>
        public double Rate => raw.rate;

        /// <summary>In its own seconds.</summary>
        public double Position => raw.position;

        /// <summary>Empty before the first section.</summary>
        public string Section => Ids.Name(raw.section);
    }
}

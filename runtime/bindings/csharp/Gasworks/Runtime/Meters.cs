using System;
using System.Runtime.InteropServices;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    /// <summary>Totals of damage, healing and uptime. Set them as a world's <see cref="WorldBase.Meters"/>.</summary>
    public sealed unsafe class Meters : NativeObject
    {
        /// <summary>What a world has to listen to for them.</summary>
        public const Topics Topics = (Topics)GW_TOPICS_OF_METERS;

        /// <summary>For the events of worlds that play this library. Over a swap, totals carry over by name.</summary>
        public Meters(Library library) : base(new NativeHandle(Make(library), nameof(Meters), gw_meters_free))
        {
        }

        /// <summary>The changes so far, apart by where they came from.</summary>
        public Span<Tally> Tallies(ref Tally[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, 0, static (own, _, to, room, count) =>
                gw_meters_tallies(own, (gw_tally*)to, room, count));
        }

        /// <summary>Each lasting effect and then each tag that an actor has had, with its share of the time up to a moment.</summary>
        public Span<Uptime> Uptimes(Micros now, ref Uptime[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, now.Raw, static (own, key, to, room, count) =>
                gw_meters_uptimes(own, key, (gw_uptime*)to, room, count));
        }

        internal void Observe(ulong world)
        {
            using var call = Begin();
            call.Check(gw_meters_observe(call.Handle, world));
        }

        private static ulong Make(Library library)
        {
            using var call = Hold(library, nameof(library));
            ulong meters = default;
            call.Check(gw_meters_new(call.Handle, &meters));
            return meters;
        }
    }

    /// <summary>The executed changes of one origin, added up. No amount is negative.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Tally
    {
        private readonly gw_tally raw;

        /// <summary>Whose attribute changed.</summary>
        public Actor Target => new Actor(raw.target);

        /// <summary>Which.</summary>
        public AttributeId Attribute => new AttributeId(raw.attribute);

        /// <summary>Who changed it.</summary>
        public Actor Source => new Actor(raw.source);

        /// <summary>The ability that applied the effect, or whose cost this was.</summary>
        public AbilityId Ability => new AbilityId(raw.ability);

        /// <summary>None for an ability's own cost.</summary>
        public EffectId Effect => new EffectId(raw.effect);

        /// <summary>After bounds.</summary>
        public double Loss => raw.loss;

        /// <summary>After bounds.</summary>
        public double Gain => raw.gain;

        /// <summary>What bounds cut off the losses.</summary>
        public double Overkill => raw.overkill;

        /// <summary>What bounds cut off the gains.</summary>
        public double Overheal => raw.overheal;

        /// <summary>How many changes there were.</summary>
        public ulong Hits => raw.hits;
    }

    /// <summary>The share of the time in which an actor had an effect that was not inhibited, or held a tag.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Uptime
    {
        private readonly gw_uptime raw;

        /// <summary>Who had it.</summary>
        public Actor Actor => new Actor(raw.actor);

        /// <summary>The effect or the tag.</summary>
        public AnyId Id => new AnyId(raw.id);

        /// <summary>From 0 to 1.</summary>
        public double Share => raw.share;
    }
}

using System;
using Gasworks.Raw;

namespace Gasworks
{
    /// <summary>What goes with a gameplay event, a press or an activation. An actor, a point or targets convert to it.</summary>
    public unsafe ref struct Payload
    {
        /// <summary>What it is aimed at.</summary>
        public Targets Targets { get; set; }

        /// <summary>By default, the actor that gets it.</summary>
        public Actor Instigator { get; set; }

        /// <summary>What formulas read as <c>event.magnitude</c>.</summary>
        public double Magnitude { get; set; }

        /// <summary>Its circumstances.</summary>
        public Context Context { get; set; }

        /// <summary>Aims at these.</summary>
        public static implicit operator Payload(Targets targets) => new Payload { Targets = targets };

        /// <summary>Aims at an actor.</summary>
        public static implicit operator Payload(Actor actor) => new Payload { Targets = actor };

        /// <summary>Aims at a point.</summary>
        public static implicit operator Payload(Vec3 point) => new Payload { Targets = point };

        internal readonly gw_payload* Put(in Call call) => call.Put(new gw_payload
        {
            size = (nuint)sizeof(gw_payload),
            targets = Targets.Put(call),
            instigator = Instigator.Bits,
            magnitude = Magnitude,
            context = Context.Put(call),
        });
    }

    /// <summary>Which of an actor's effects or abilities a call means. Each part that is set must hold, so the default matches all.</summary>
    public unsafe ref struct Filter
    {
        /// <summary>Only this effect, or this ability.</summary>
        public AnyId Only { get; set; }

        /// <summary>Only effects from this source, or abilities with this item.</summary>
        public Actor Origin { get; set; }

        /// <summary>It has one of these.</summary>
        public ReadOnlySpan<TagId> AnyTags { get; set; }

        /// <summary>It has all of these.</summary>
        public ReadOnlySpan<TagId> AllTags { get; set; }

        /// <summary>It has none of these.</summary>
        public ReadOnlySpan<TagId> NoTags { get; set; }

        internal readonly gw_filter* Put(in Call call) => call.Put(new gw_filter
        {
            size = (nuint)sizeof(gw_filter),
            only = Only.Bits,
            origin = Origin.Bits,
            any_tags = (ulong*)call.PutAll(AnyTags),
            any_count = (nuint)AnyTags.Length,
            all_tags = (ulong*)call.PutAll(AllTags),
            all_count = (nuint)AllTags.Length,
            no_tags = (ulong*)call.PutAll(NoTags),
            no_count = (nuint)NoTags.Length,
        });
    }

    /// <summary>An effect to apply.</summary>
    public unsafe ref struct EffectApplication
    {
        /// <summary>One stack at level 1.</summary>
        public EffectApplication(EffectId effect, Actor source) : this()
        {
            Effect = effect;
            Source = source;
        }

        /// <summary>What to apply.</summary>
        public EffectId Effect { get; set; }

        /// <summary>Who applies it.</summary>
        public Actor Source { get; set; }

        /// <summary>By default 1.</summary>
        public double? Level { get; set; }

        /// <summary>By default 1.</summary>
        public int? Stacks { get; set; }

        /// <summary>What <c>caller('Tag')</c> reads.</summary>
        public ReadOnlySpan<Value<TagId>> Callers { get; set; }

        /// <summary>Its circumstances.</summary>
        public Context Context { get; set; }

        /// <summary>Replaces the effect's duration.</summary>
        public double? DurationSeconds { get; set; }

        /// <summary>Replaces the effect's period.</summary>
        public double? PeriodSeconds { get; set; }

        /// <summary>Added to the effect's own tags.</summary>
        public ReadOnlySpan<TagId> Tags { get; set; }

        /// <summary>Added to the tags that it grants.</summary>
        public ReadOnlySpan<TagId> Grants { get; set; }

        /// <summary>The point that steps and motions know as <c>Aim</c>.</summary>
        public Vec3? Aim { get; set; }

        internal readonly gw_application* Put(in Call call) => call.Put(new gw_application
        {
            size = (nuint)sizeof(gw_application),
            effect = Effect.Bits,
            source = Source.Bits,
            level = Level ?? 1,
            allows_level_zero = 1,
            stacks = (uint)Given.AboveZero(Stacks, nameof(Stacks)),
            callers = (gw_value*)call.PutAll(Callers),
            caller_count = (nuint)Callers.Length,
            context = Context.Put(call),
            duration_seconds = Given.AboveZero(DurationSeconds, nameof(DurationSeconds)),
            period_seconds = Given.AboveZero(PeriodSeconds, nameof(PeriodSeconds)),
            tags = (ulong*)call.PutAll(Tags),
            tag_count = (nuint)Tags.Length,
            grants = (ulong*)call.PutAll(Grants),
            grant_count = (nuint)Grants.Length,
            aim = call.PutPoint(Aim),
        });
    }

    internal static class Given
    {
        /// <summary>To the library 0 means "left out", so a 0 that was given must not reach it.</summary>
        internal static double AboveZero(double? number, string name) =>
            number == null || number > 0 ? number ?? 0 : throw new GasworksException(Mistake.Argument, $"{name} must be above 0");

        internal static uint Flag(bool holds) => holds ? 1u : 0u;
    }
}

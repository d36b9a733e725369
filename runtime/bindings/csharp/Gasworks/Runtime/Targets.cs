using System;
using Gasworks.Raw;

namespace Gasworks
{
    /// <summary>Any number of actors, and perhaps a point: an aim, or what targeting found. An actor or a point converts to it.</summary>
    public readonly unsafe ref struct Targets
    {
        // One actor needs no memory elsewhere.
        private readonly Actor only;
        private readonly ReadOnlySpan<Actor> many;

        /// <summary>One actor, or nobody.</summary>
        public Targets(Actor actor, Vec3? point = null)
        {
            only = actor;
            many = default;
            Point = point;
        }

        /// <summary>These actors, which are not copied.</summary>
        public Targets(ReadOnlySpan<Actor> actors, Vec3? point = null)
        {
            only = default;
            many = actors;
            Point = point;
        }

        /// <summary>The point, if there is one.</summary>
        public Vec3? Point { get; }

        /// <summary>How many actors there are.</summary>
        public int Count => only.IsNone ? many.Length : 1;

        /// <summary>One of the actors.</summary>
        public Actor this[int place] => place == 0 && !only.IsNone ? only : Spans.At(many, place);

        /// <summary>Aims at an actor.</summary>
        public static implicit operator Targets(Actor actor) => new Targets(actor);

        /// <summary>Aims at a point.</summary>
        public static implicit operator Targets(Vec3 point) => new Targets(default(Actor), point);

        internal static Targets Read(gw_targets raw, Pool pool) => raw.actor_count == 1
            ? new Targets(new Actor(*raw.actors), Vec3.Read(raw.point))
            : new Targets(Pool.Keep<Actor>(pool, raw.actors, raw.actor_count), Vec3.Read(raw.point));

        internal gw_targets Put(in Call call) => new gw_targets
        {
            actors = only.IsNone ? (ulong*)call.PutAll(many) : call.Put(only.Bits),
            actor_count = (nuint)Count,
            point = call.PutPoint(Point),
        };
    }
}

using System;
using Gasworks.Raw;

namespace Gasworks
{
    /// <summary>Where something struck.</summary>
    public readonly unsafe struct Hit
    {
        /// <summary>From what the game's physics found.</summary>
        public Hit(Vec3 point, Vec3 normal, uint part = 0)
        {
            Point = point;
            Normal = normal;
            Part = part;
        }

        /// <summary>The spot.</summary>
        public Vec3 Point { get; }

        /// <summary>The way that the surface faces.</summary>
        public Vec3 Normal { get; }

        /// <summary>The game's own number for the bone or part.</summary>
        public uint Part { get; }

        internal static Hit? Read(gw_hit* raw) =>
            raw == null ? (Hit?)null : new Hit(*(Vec3*)raw->point, *(Vec3*)raw->normal, (uint)raw->part);

        internal gw_hit* Put(in Call call)
        {
            var raw = call.Put(new gw_hit { size = (nuint)sizeof(gw_hit), part = Part });
            *(Vec3*)raw->point = Point;
            *(Vec3*)raw->normal = Normal;
            return raw;
        }
    }

    /// <summary>The circumstances of an application, which reach its steps, events and cues.</summary>
    public unsafe ref struct Context
    {
        /// <summary>Who is responsible, if not the source.</summary>
        public Actor Instigator { get; set; }

        /// <summary>The actor that physically did it, such as a trap.</summary>
        public Actor Causer { get; set; }

        /// <summary>The game's own id for the thing that it came from.</summary>
        public ulong SourceObject { get; set; }

        /// <summary>The ability that it came from.</summary>
        public AbilityId Ability { get; set; }

        /// <summary>Where it struck.</summary>
        public Hit? Hit { get; set; }

        /// <summary>Where it came from.</summary>
        public Vec3? Origin { get; set; }

        /// <summary>Others that are involved.</summary>
        public ReadOnlySpan<Actor> Actors { get; set; }

        /// <summary>The project's own fields. One that is not listed is 0.</summary>
        public ReadOnlySpan<Value<ContextFieldId>> Fields { get; set; }

        private readonly bool IsEmpty => Instigator.IsNone && Causer.IsNone && SourceObject == 0 && Ability.IsNone
            && !Hit.HasValue && !Origin.HasValue && Actors.IsEmpty && Fields.IsEmpty;

        internal static Context Read(gw_context* raw, Pool pool) => raw == null ? default : new Context
        {
            Instigator = new Actor(raw->instigator),
            Causer = new Actor(raw->causer),
            SourceObject = raw->source_object,
            Ability = new AbilityId(raw->ability),
            Hit = Gasworks.Hit.Read(raw->hit),
            Origin = Vec3.Read(raw->origin),
            Actors = Pool.Keep<Actor>(pool, raw->actors, raw->actor_count),
            Fields = Pool.Keep<Value<ContextFieldId>>(pool, raw->fields, raw->field_count),
        };

        internal readonly gw_context* Put(in Call call) => IsEmpty ? null : call.Put(new gw_context
        {
            size = (nuint)sizeof(gw_context),
            instigator = Instigator.Bits,
            causer = Causer.Bits,
            source_object = SourceObject,
            ability = Ability.Bits,
            hit = Hit.HasValue ? Hit.Value.Put(call) : null,
            origin = call.PutPoint(Origin),
            actors = (ulong*)call.PutAll(Actors),
            actor_count = (nuint)Actors.Length,
            fields = (gw_value*)call.PutAll(Fields),
            field_count = (nuint)Fields.Length,
        });
    }
}

using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    public abstract unsafe partial class WorldView
    {
        /// <summary>What is moving an actor now, if anything.</summary>
        public MotionInfo? Motion(Actor actor)
        {
            using var call = Begin();
            var info = new gw_motion { size = (nuint)sizeof(gw_motion) };
            return call.Check(gw_motion_read(call.Handle, actor.Bits, &info)) ? MotionInfo.Read(&info) : null;
        }

        /// <summary>Where an actor's motion takes a body from a position in so many seconds, or null if it has none.</summary>
        public Vec3? MotionStep(Actor actor, double seconds, Vec3 position)
        {
            using var call = Begin();
            return call.Check(gw_motion_step(call.Handle, actor.Bits, seconds, (double*)&position)) ? position : (Vec3?)null;
        }

        /// <summary>How fast an actor walks now. Null if the project has no speed, or the actor lacks what that reads.</summary>
        public double? Speed(Actor actor)
        {
            using var call = Begin();
            double speed = default;
            return call.Check(gw_speed(call.Handle, actor.Bits, &speed)) ? speed : (double?)null;
        }

        /// <summary>Whether two actors are of one team, or are one actor.</summary>
        public bool AreAllies(Actor one, Actor other)
        {
            using var call = Begin();
            uint areAllies = default;
            call.Check(gw_are_allies(call.Handle, one.Bits, other.Bits, &areAllies));
            return areAllies != 0;
        }

        /// <summary>Whether targeting and projectiles can find it: it is alive, and its template does not hide it.</summary>
        public bool IsTargetable(Actor actor)
        {
            using var call = Begin();
            uint isTargetable = default;
            call.Check(gw_is_targetable(call.Handle, actor.Bits, &isTargetable));
            return isTargetable != 0;
        }

        /// <summary>Who holds an item, or nobody.</summary>
        public Actor Holder(Actor item)
        {
            using var call = Begin();
            ulong holder = default;
            call.Check(gw_holder(call.Handle, item.Bits, &holder));
            return new Actor(holder);
        }

        /// <summary>The actor whose step spawned it, or nobody. Either may have been despawned.</summary>
        public Actor Maker(Actor actor)
        {
            using var call = Begin();
            ulong maker = default;
            call.Check(gw_maker(call.Handle, actor.Bits, &maker));
            return new Actor(maker);
        }

        /// <summary>The template that a step spawned an actor from, or none.</summary>
        public TemplateId SpawnedFrom(Actor actor)
        {
            using var call = Begin();
            ulong template = default;
            call.Check(gw_spawned_from(call.Handle, actor.Bits, &template));
            return new TemplateId(template);
        }

        /// <summary>The living actors that an actor has spawned, by template and then the oldest first.</summary>
        public Span<Actor> Spawns(Actor maker, ref Actor[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, maker.Bits, static (own, key, to, room, count) =>
                gw_spawns(own, key, (ulong*)to, room, count));
        }

        /// <summary>Those in one of an actor's links, from front to back.</summary>
        public Span<LinkMember> Linked(Actor actor, TagId link, ref LinkMember[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, (actor, link), static (own, key, to, room, count) =>
                gw_linked(own, key.actor.Bits, key.link.Bits, (gw_member*)to, room, count));
        }

        /// <summary>The projectiles in flight that an actor has launched.</summary>
        public Span<ProjectileHandle> Projectiles(Actor owner, ref ProjectileHandle[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, owner.Bits, static (own, key, to, room, count) =>
                gw_projectiles(own, key, (gw_handle*)to, room, count));
        }

        /// <summary>Reads a projectile in flight, as after a restore.</summary>
        public ProjectileInfo Read(ProjectileHandle projectile)
        {
            using var call = Begin();
            var info = new gw_projectile { size = (nuint)sizeof(gw_projectile) };
            call.Check(gw_projectile_read(call.Handle, projectile.Raw, &info));
            return new ProjectileInfo(&info, Pool.Fresh);
        }

        /// <summary>Whether it flies through an actor for sure. A hit tests this too, and then its side and its filter.</summary>
        public bool PassesThrough(ProjectileHandle projectile, Actor actor)
        {
            using var call = Begin();
            uint passes = default;
            call.Check(gw_projectile_passes_through(call.Handle, projectile.Raw, actor.Bits, &passes));
            return passes != 0;
        }
    }
}

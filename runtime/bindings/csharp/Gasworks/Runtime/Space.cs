using System.Runtime.InteropServices;
using Gasworks.Raw;

namespace Gasworks
{
    /// <summary>Where an actor is.</summary>
    public readonly struct Placement
    {
        /// <summary>Unity's up is (0, 1, 0).</summary>
        public Placement(Vec3 position, Vec3 facing, Vec3 up)
        {
            Position = position;
            Facing = facing;
            Up = up;
        }

        /// <summary>Its middle.</summary>
        public Vec3 Position { get; }

        /// <summary>Of any length.</summary>
        public Vec3 Facing { get; }

        /// <summary>What a fan of its projectiles turns around.</summary>
        public Vec3 Up { get; }
    }

    /// <summary>How an actor is being pushed, pulled or dashing. The game moves the body, and its walking waits meanwhile.</summary>
    public readonly unsafe struct MotionInfo
    {
        private MotionInfo(gw_motion* raw)
        {
            Direction = *(Vec3*)raw->direction;
            Speed = raw->speed;
            Goal = raw->has_goal == 0 ? null : Vec3.Read(raw->goal);
        }

        /// <summary>With a length of 1.</summary>
        public Vec3 Direction { get; }

        /// <summary>In the game's units of length, per second.</summary>
        public double Speed { get; }

        /// <summary>If it has one, the body goes straight here from wherever it is, and stops.</summary>
        public Vec3? Goal { get; }

        internal static MotionInfo? Read(gw_motion* raw) => raw == null ? (MotionInfo?)null : new MotionInfo(raw);
    }

    /// <summary>An actor that content is making. It gets its attributes and effects once the game has been told.</summary>
    public readonly unsafe struct SpawnInfo
    {
        internal SpawnInfo(gw_spawn_info* raw)
        {
            Actor = new Actor(raw->actor);
            Template = new TemplateId(raw->actor_template);
            Maker = new Actor(raw->maker);
            Point = Vec3.Read(raw->point);
        }

        /// <summary>The new actor.</summary>
        public Actor Actor { get; }

        /// <summary>What it is made from.</summary>
        public TemplateId Template { get; }

        /// <summary>It may have been despawned.</summary>
        public Actor Maker { get; }

        /// <summary>Null if the game gave no place for the actor that it appears at.</summary>
        public Vec3? Point { get; }
    }

    /// <summary>An actor in another's link.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct LinkMember
    {
        private readonly gw_member raw;

        /// <summary>Who it is.</summary>
        public Actor Actor => new Actor(raw.actor);

        /// <summary>Its number there.</summary>
        public double Number => raw.number;
    }

    /// <summary>What an ability asks the game to look for.</summary>
    public readonly unsafe ref struct TargetQuery
    {
        private readonly gw_query raw;

        internal TargetQuery(gw_query* query, Pool pool)
        {
            raw = *query;
            Aim = Targets.Read(raw.aim, pool);
        }

        /// <summary>Who looks.</summary>
        public Actor Owner => new Actor(raw.owner);

        /// <summary>None for an effect's <c>Nearby</c> step.</summary>
        public AbilityId Ability => new AbilityId(raw.ability);

        /// <summary>Where to look.</summary>
        public Shape Shape => (Shape)raw.shape;

        /// <summary>What it is aimed at.</summary>
        public Targets Aim { get; }

        /// <summary>Infinite if there is no limit.</summary>
        public double Range => raw.range;

        /// <summary>Of a circle, or half the width of a line.</summary>
        public double Radius => raw.radius;

        /// <summary>The whole width of a cone, in degrees.</summary>
        public double Angle => raw.angle;

        /// <summary>The moment that the owner's player was seeing. To make up for lag, a server looks for others where they stood then.</summary>
        public Micros SeenAt => new Micros(raw.seen_at);

        /// <summary>If this is somebody, only its enemies will be kept, so the game may leave its allies out.</summary>
        public Actor EnemiesOf => new Actor(raw.enemies_of);

        /// <summary>How the project measures ranges and circles.</summary>
        public Distance Distance => (Distance)raw.distance;
    }

    /// <summary>A projectile that has set off.</summary>
    public readonly unsafe ref struct ProjectileInfo
    {
        private readonly gw_projectile raw;

        internal ProjectileInfo(gw_projectile* projectile, Pool pool)
        {
            raw = *projectile;
            Aim = Targets.Read(raw.aim, pool);
            Spec = new SpecInfo(raw.spec, pool);
            Origin = Vec3.Read(raw.origin);
            Direction = *(Vec3*)projectile->direction;
        }

        /// <summary>Its actor launched it.</summary>
        public ProjectileHandle Handle => new ProjectileHandle(raw.handle);

        /// <summary>The ability that it came from.</summary>
        public AbilityId Ability => new AbilityId(raw.ability);

        /// <summary>What it is aimed at.</summary>
        public Targets Aim { get; }

        /// <summary>In the game's units of length, per second.</summary>
        public double Speed => raw.speed;

        /// <summary>Its size.</summary>
        public double Radius => raw.radius;

        /// <summary>When it is gone, unless its hits use it up first.</summary>
        public Micros Ends => Micros.FromRaw(raw.ends);

        /// <summary>What it applies.</summary>
        public SpecInfo Spec { get; }

        /// <summary>The actor that it leaves from, and does not hit.</summary>
        public Actor Start => new Actor(raw.start);

        /// <summary>Null if the game gave no place for that actor.</summary>
        public Vec3? Origin { get; }

        /// <summary>With a length of 1: towards its aim, and turned by its place in a fan.</summary>
        public Vec3 Direction { get; }

        /// <summary>If this is somebody, the actor that it follows, and alone can hit.</summary>
        public Actor Homing => new Actor(raw.homing);

        /// <summary>After how many units of length to end it. Infinite unless it stops at its aim.</summary>
        public double StopsAfter => raw.stops_after;
    }
}

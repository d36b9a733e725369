using System;

namespace Gasworks.Arena
{
    /// <summary>An actor's place on a flat floor.</summary>
    internal sealed class Body
    {
        internal Body(Actor actor, Vector2D at)
        {
            Actor = actor;
            From = at;
        }

        internal Actor Actor { get; }

        internal Vector2D Facing { get; set; } = new Vector2D(1, 0);

        /// <summary>Where it was at <see cref="Since"/>.</summary>
        internal Vector2D From { get; set; }

        internal Micros Since { get; set; }

        internal Vector2D Velocity { get; set; }

        internal Vector2D At(Micros now) => From + (Velocity * (now - Since).Seconds);
    }

    internal readonly struct Vector2D
    {
        internal Vector2D(double x, double y) => (X, Y) = (x, y);

        internal double X { get; }

        internal double Y { get; }

        internal double Length => Math.Sqrt((X * X) + (Y * Y));

        public static implicit operator Vector2D(Vec3 point) => new Vector2D(point.X, point.Y);

        public static implicit operator Vec3(Vector2D point) => new Vec3(point.X, point.Y, 0);

        public static Vector2D operator +(Vector2D a, Vector2D b) => new Vector2D(a.X + b.X, a.Y + b.Y);

        public static Vector2D operator -(Vector2D a, Vector2D b) => new Vector2D(a.X - b.X, a.Y - b.Y);

        public static Vector2D operator *(Vector2D a, double times) => new Vector2D(a.X * times, a.Y * times);

        /// <summary>How far this is ahead (X) and aside (Y), for one who looks along a way.</summary>
        internal Vector2D SeenAlong(Vector2D way) => new Vector2D((X * way.X) + (Y * way.Y), (X * way.Y) - (Y * way.X)) * (1 / way.Length);
    }
}

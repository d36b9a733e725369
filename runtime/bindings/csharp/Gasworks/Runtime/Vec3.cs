using System;

namespace Gasworks
{
    /// <summary>A point or a direction, in the game's own units and axes.</summary>
    public readonly struct Vec3
    {
        /// <summary>From its three parts.</summary>
        public Vec3(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        /// <summary>The first part.</summary>
        public double X { get; }

        /// <summary>The second part.</summary>
        public double Y { get; }

        /// <summary>The third part.</summary>
        public double Z { get; }

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");

        internal static unsafe Vec3? Read(double* xyz) => xyz == null ? (Vec3?)null : *(Vec3*)xyz;
    }
}

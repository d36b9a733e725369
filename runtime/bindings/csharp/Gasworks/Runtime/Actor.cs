using System;
using System.Globalization;

namespace Gasworks
{
    /// <summary>An actor of one world, or by default nobody. It is never used again, and stays good over a save and a swap.</summary>
    public readonly struct Actor : IEquatable<Actor>
    {
        /// <summary>From a number that the game has saved or been sent.</summary>
        public Actor(ulong bits) => Bits = bits;

        /// <summary>Its number, which is the same on a server and its clients.</summary>
        public ulong Bits { get; }

        /// <summary>Whether it is nobody.</summary>
        public bool IsNone => Bits == 0;

        /// <summary>Whether they are the same.</summary>
        public static bool operator ==(Actor left, Actor right) => left.Bits == right.Bits;

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Actor left, Actor right) => left.Bits != right.Bits;

        /// <inheritdoc/>
        public bool Equals(Actor other) => Bits == other.Bits;

        /// <inheritdoc/>
        public override bool Equals(object obj) => obj is Actor other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Bits.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => "actor " + Bits.ToString(CultureInfo.InvariantCulture);
    }
}

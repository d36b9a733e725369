using System;
using System.Globalization;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    /// <summary>A moment on a clock, or a length of time, in whole microseconds. A turn counts as a second.</summary>
    public readonly struct Micros : IEquatable<Micros>, IComparable<Micros>
    {
        /// <summary>So many microseconds.</summary>
        public Micros(long count) => Count = count;

        /// <summary>For what has no end. It is later than any other time, and stays so in a sum.</summary>
        public static Micros Forever => new Micros(long.MaxValue);

        /// <summary>The microseconds.</summary>
        public long Count { get; }

        /// <summary>Infinite for <see cref="Forever"/>.</summary>
        public double Seconds => this == Forever ? double.PositiveInfinity : Count / 1e6;

        // The library would take -1 for "for ever", and refuses any other negative time.
        internal long Raw => this == Forever ? GW_FOREVER : Count == GW_FOREVER ? -2 : Count;

        /// <summary>Their sum.</summary>
        public static Micros operator +(Micros left, Micros right) =>
            left == Forever || right == Forever ? Forever : new Micros(checked(left.Count + right.Count));

        /// <summary>Their difference.</summary>
        public static Micros operator -(Micros left, Micros right) =>
            left == Forever ? Forever : new Micros(checked(left.Count - right.Count));

        /// <summary>Compares them.</summary>
        public static bool operator ==(Micros left, Micros right) => left.Count == right.Count;

        /// <summary>Compares them.</summary>
        public static bool operator !=(Micros left, Micros right) => left.Count != right.Count;

        /// <summary>Compares them.</summary>
        public static bool operator <(Micros left, Micros right) => left.Count < right.Count;

        /// <summary>Compares them.</summary>
        public static bool operator >(Micros left, Micros right) => left.Count > right.Count;

        /// <summary>Compares them.</summary>
        public static bool operator <=(Micros left, Micros right) => left.Count <= right.Count;

        /// <summary>Compares them.</summary>
        public static bool operator >=(Micros left, Micros right) => left.Count >= right.Count;

        /// <summary>To the nearest microsecond.</summary>
        public static Micros FromSeconds(double seconds) =>
            double.IsPositiveInfinity(seconds) ? Forever
            : Math.Abs(seconds) < 9e12 ? new Micros((long)Math.Round(seconds * 1e6, MidpointRounding.AwayFromZero))
            : throw new ArgumentOutOfRangeException(nameof(seconds), seconds, "This is no time.");

        /// <inheritdoc/>
        public int CompareTo(Micros other) => Count.CompareTo(other.Count);

        /// <inheritdoc/>
        public bool Equals(Micros other) => Count == other.Count;

        /// <inheritdoc/>
        public override bool Equals(object obj) => obj is Micros other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Count.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => this == Forever ? "for ever" : Seconds.ToString(CultureInfo.InvariantCulture) + " s";

        internal static Micros FromRaw(long raw) => raw == GW_FOREVER ? Forever : new Micros(raw);
    }
}

using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    /// <summary>A name of some kind, such as an <see cref="EffectId"/>.</summary>
    public interface IId
    {
        /// <summary>What it is the name of.</summary>
        NameKind Kind { get; }

        /// <summary>Its text; empty for none.</summary>
        string Name { get; }

        /// <summary>Whether it stands for no name.</summary>
        bool IsNone { get; }
    }

    /// <summary>A name of any kind. Every id converts to it, and it can be cast back.</summary>
    public readonly struct AnyId : IEquatable<AnyId>
    {
        internal AnyId(ulong bits) => Bits = bits;

        /// <summary>Its text; empty for none.</summary>
        public string Name => Ids.Name(Bits);

        /// <summary>Whether it stands for no name.</summary>
        public bool IsNone => Bits == 0;

        internal ulong Bits { get; }

        /// <summary>Whether they are the same.</summary>
        public static bool operator ==(AnyId left, AnyId right) => left.Bits == right.Bits;

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(AnyId left, AnyId right) => left.Bits != right.Bits;

        /// <inheritdoc/>
        public bool Equals(AnyId other) => Bits == other.Bits;

        /// <inheritdoc/>
        public override bool Equals(object obj) => obj is AnyId other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Bits.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => Name;
    }

    /// <summary>A number for a name, such as an attribute, a tag or a context field.</summary>
    public readonly struct Value<TId> where TId : unmanaged, IId
    {
        /// <summary>Pairs them.</summary>
        public Value(TId id, double number)
        {
            Id = id;
            Number = number;
        }

        /// <summary>What it is for.</summary>
        public TId Id { get; }

        /// <summary>How much.</summary>
        public double Number { get; }
    }

    internal static unsafe class Ids
    {
        internal static ulong Of(NameKind kind, string name)
        {
            using var call = new Call(null);
            return gw_name((uint)kind, call.PutText(name ?? throw new ArgumentNullException(nameof(name))));
        }

        /// <summary>The library writes ids as they are here, so another type would be overrun.</summary>
        internal static uint KindOf<TId>() where TId : unmanaged, IId => sizeof(TId) == sizeof(ulong)
            ? (uint)default(TId).Kind
            : throw new GasworksException(Mistake.Argument, "this type is none of the package's ids");

        internal static string Name(ulong id) => Strings.Read(gw_name_text(id));
    }
}

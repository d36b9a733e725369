using System;
using System.Runtime.InteropServices;

namespace Gasworks.Raw
{
    /// <summary>Holds copies of lists that the library only lends, so that no span outlives its memory.</summary>
    internal sealed unsafe class Pool
    {
        private ulong[] words = Array.Empty<ulong>();
        private int used;

        /// <summary>Gives each list an array of its own.</summary>
        internal static Pool Fresh { get; } = new Pool();

        /// <summary>With no pool nothing is copied, which suits a hook: it cannot keep a span.</summary>
        internal static ReadOnlySpan<T> Keep<T>(Pool pool, void* items, nuint count) where T : unmanaged
        {
            var lent = new ReadOnlySpan<T>(items, checked((int)count));
            return pool == null ? lent : pool == Fresh ? lent.ToArray() : pool.Add(lent);
        }

        internal void Clear() => used = 0;

        private ReadOnlySpan<T> Add<T>(ReadOnlySpan<T> items) where T : unmanaged
        {
            var added = MemoryMarshal.Cast<T, ulong>(items);
            if (used + added.Length > words.Length)
            {
                words = new ulong[(2 * (used + added.Length)) + 256];
            }
            var place = words.AsSpan(used, added.Length);
            added.CopyTo(place);
            used += added.Length;
            return MemoryMarshal.Cast<ulong, T>(place);
        }
    }
}

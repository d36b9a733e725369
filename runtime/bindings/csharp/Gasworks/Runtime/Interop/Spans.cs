using System;
using System.Runtime.InteropServices;

namespace Gasworks.Raw
{
    internal static class Spans
    {
        /// <summary>Debian's Mono declares a ReadOnlySpan's indexer otherwise than .NET Standard, and so cannot call it.</summary>
        internal static T At<T>(ReadOnlySpan<T> items, int place) => MemoryMarshal.GetReference(items.Slice(place, 1));
    }
}

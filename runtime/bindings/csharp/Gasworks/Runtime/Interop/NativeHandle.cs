using System;
using System.Runtime.InteropServices;

namespace Gasworks.Raw
{
    /// <summary>Frees a thing of the library's once, and only when no call is using it.</summary>
    internal sealed class NativeHandle : SafeHandle
    {
        private readonly Func<ulong, int> free;

        internal NativeHandle(ulong bits, string noun, Func<ulong, int> free) : base(IntPtr.Zero, true)
        {
            Bits = bits;
            Noun = noun;
            this.free = free;
        }

        /// <summary>The library's handles have 64 bits, even where an IntPtr has 32.</summary>
        internal ulong Bits { get; }

        internal string Noun { get; }

        public override bool IsInvalid => Bits == 0;

        protected override bool ReleaseHandle() => free(Bits) == Native.GW_OK;
    }
}

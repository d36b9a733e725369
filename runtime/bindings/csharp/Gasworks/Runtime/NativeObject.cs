using System;
using Gasworks.Raw;

namespace Gasworks
{
    /// <summary>A thing that lives in the native library. If it is not disposed of, it is freed when it is collected.</summary>
    public abstract class NativeObject : IDisposable
    {
        private readonly NativeHandle handle;

        private protected NativeObject(NativeHandle handle) => this.handle = handle;

        internal ulong Bits => handle.Bits;

        /// <summary>Frees it, once any call that is using it has returned.</summary>
        public void Dispose()
        {
            handle.Dispose();
            GC.SuppressFinalize(this);
        }

        /// <summary>Begins a call for one that is an argument.</summary>
        internal static Call Hold(NativeObject thing, string name) => (thing ?? throw new ArgumentNullException(name)).Begin();

        private protected Call Begin() => new Call(handle);
    }
}

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Gasworks.Raw
{
    /// <summary>A stack of native memory for calls' arguments, so that nothing is pinned and no garbage is made.</summary>
    internal sealed unsafe class Scratch
    {
        private const int Size = 16 * 1024;

        private readonly IntPtr block = Marshal.AllocHGlobal(Size);
        private readonly Stack<IntPtr> spills = new Stack<IntPtr>(16);
        private int used;

        ~Scratch() => Marshal.FreeHGlobal(block);

        internal (int Used, int Spills) Mark => (used, spills.Count);

        internal T* Take<T>(int count) where T : unmanaged
        {
            int bytes = checked((count * sizeof(T)) + 7) & ~7;
            if (bytes > Size - used)
            {
                spills.Push(Marshal.AllocHGlobal(bytes));
                return (T*)spills.Peek();
            }
            used += bytes;
            return (T*)(block + used - bytes);
        }

        internal void Rewind((int Used, int Spills) mark)
        {
            used = mark.Used;
            while (spills.Count > mark.Spills)
            {
                Marshal.FreeHGlobal(spills.Pop());
            }
        }
    }
}

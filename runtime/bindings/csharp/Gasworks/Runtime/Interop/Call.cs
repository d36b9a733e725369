using System;
using System.Text;
using static Gasworks.Raw.Native;

namespace Gasworks.Raw
{
    /// <summary>One of the library's calls that fill a buffer. The key is whatever else it takes.</summary>
    internal unsafe delegate int Filler<TKey>(ulong handle, TKey key, void* buffer, nuint capacity, nuint* count);

    /// <summary>The span of a call: it keeps a handle from being freed, lends memory, and turns a status into an exception.</summary>
    internal readonly unsafe ref struct Call
    {
        private readonly ThreadState thread;
        private readonly NativeHandle held;
        private readonly Hook outer;
        private readonly (int, int) mark;

        /// <param name="held">Null for a call that takes no handle.</param>
        /// <param name="hook">Null for a call that runs no hooks.</param>
        internal Call(NativeHandle held, Hook hook = null)
        {
            if (held != null)
            {
                if (held.IsClosed)
                {
                    throw new ObjectDisposedException(held.Noun);
                }
                bool added = false;
                held.DangerousAddRef(ref added);
            }
            this.held = held;
            thread = ThreadState.Current;
            mark = thread.Scratch.Mark;
            outer = thread.Hook;
            thread.Hook = hook ?? outer;
        }

        internal ulong Handle => held.Bits;

        public void Dispose()
        {
            thread.Hook = outer;
            thread.Scratch.Rewind(mark);
            held?.DangerousRelease();
        }

        /// <summary>False if the rules said no, or there was nothing to give.</summary>
        internal bool Check(int status)
        {
            var thrown = thread.Thrown;
            thread.Thrown = null;
            thrown?.Throw();
            return status >= GW_OK
                ? status == GW_OK
                : throw new GasworksException((Mistake)status, Strings.Read(gw_last_message()));
        }

        internal T* Room<T>(int count) where T : unmanaged => thread.Scratch.Take<T>(count);

        internal T* Put<T>(T value) where T : unmanaged
        {
            T* place = Room<T>(1);
            *place = value;
            return place;
        }

        /// <summary>Null for no value.</summary>
        internal double* PutPoint(Vec3? point) => point.HasValue ? (double*)Put(point.Value) : null;

        internal void* PutAll<T>(ReadOnlySpan<T> items) where T : unmanaged
        {
            T* place = Room<T>(items.Length);
            items.CopyTo(new Span<T>(place, items.Length));
            return place;
        }

        /// <summary>Null for null, which the library refuses where it needs text.</summary>
        internal byte* PutText(string text)
        {
            if (text == null)
            {
                return null;
            }
            if (text.AsSpan().IndexOf('\0') >= 0)
            {
                throw new GasworksException(Mistake.Argument, "text cannot hold the character U+0000");
            }
            int room = Encoding.UTF8.GetMaxByteCount(text.Length);
            byte* place = Room<byte>(room + 1);
            fixed (char* letters = text)
            {
                place[Encoding.UTF8.GetBytes(letters, text.Length, place, room)] = 0;
            }
            return place;
        }

        /// <summary>Fills the game's array, which is replaced if it is null or too short. Empty if there is nothing to give.</summary>
        internal Span<T> List<T, TKey>(ref T[] buffer, TKey key, Filler<TKey> fill) where T : unmanaged
        {
            nuint count = 0;
            int status;
            do
            {
                if (buffer == null || (nuint)buffer.Length < Math.Max(count, 1))
                {
                    buffer = new T[Math.Max(checked((int)(count + (count / 2))), 16)];
                }
                fixed (T* place = buffer)
                {
                    status = fill(Handle, key, place, (nuint)buffer.Length, &count);
                }
            }
            while (status == (int)Mistake.TooSmall);
            return new Span<T>(buffer, 0, Check(status) ? (int)count : 0);
        }

        /// <summary>Null if there is nothing to give.</summary>
        internal string Text<TKey>(TKey key, Filler<TKey> fill)
        {
            nuint count = 1024;
            byte* place;
            int status;
            do
            {
                place = Room<byte>(checked((int)count));
                status = fill(Handle, key, place, count, &count);
            }
            while (status == (int)Mistake.TooSmall);
            return Check(status) ? Strings.Read(place) : null;
        }
    }
}

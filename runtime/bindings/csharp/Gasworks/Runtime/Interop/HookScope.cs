using System;
using System.Runtime.ExceptionServices;

namespace Gasworks.Raw
{
    /// <summary>IL2CPP and Mono's ahead-of-time compiler know this attribute by its name, so no engine is referenced for it.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>The span of a callback. No exception may unwind through the library, so the first is kept for the call to throw.</summary>
    internal readonly ref struct HookScope
    {
        private readonly ThreadState thread;
        private readonly ExceptionDispatchInfo earlier;

        private HookScope(ThreadState thread)
        {
            this.thread = thread;
            earlier = thread.Thrown;
            // Or else this hook's own calls would throw it.
            thread.Thrown = null;
        }

        internal Hook Hook => thread.Hook;

        internal static HookScope Enter() => new HookScope(ThreadState.Current);

        public void Dispose() => thread.Thrown = earlier ?? thread.Thrown;

        internal void Keep(Exception thrown) => thread.Thrown = ExceptionDispatchInfo.Capture(thrown);
    }
}

using System;
using System.Runtime.ExceptionServices;

namespace Gasworks.Raw
{
    /// <summary>What the calls on one thread share with their hooks, which run on that thread too.</summary>
    internal sealed class ThreadState
    {
        [ThreadStatic]
        private static ThreadState current;

        internal static ThreadState Current => current ??= new ThreadState();

        internal Scratch Scratch { get; } = new Scratch();

        internal Strings Strings { get; } = new Strings();

        /// <summary>The hooks of the world that the innermost call is for.</summary>
        internal Hook Hook { get; set; }

        /// <summary>What a hook threw, until the call that ran it returns.</summary>
        internal ExceptionDispatchInfo Thrown { get; set; }
    }
}

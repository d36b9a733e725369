using System;

namespace Gasworks
{
    /// <summary>A mistake in a call, which then did nothing. What the game's rules refuse is no mistake: a Try method gives false.</summary>
    public sealed class GasworksException : Exception
    {
        internal GasworksException(Mistake mistake, string message) : base(message) => Mistake = mistake;

        /// <summary>What was wrong.</summary>
        public Mistake Mistake { get; }
    }
}

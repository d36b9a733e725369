using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    /// <summary>Why something was refused, denied or rejected. Each <see cref="Gasworks.Why"/> says which properties it sets.</summary>
    public readonly unsafe struct Reason
    {
        private readonly gw_reason raw;

        private Reason(gw_reason raw) => this.raw = raw;

        /// <summary>Why the rules said no to this thread's latest call that failed; null if that was a mistake.</summary>
        public static Reason? Last
        {
            get
            {
                using var call = new Call(null);
                var reason = new gw_reason { size = (nuint)sizeof(gw_reason) };
                return call.Check(gw_last_reason(&reason)) ? Read(&reason) : null;
            }
        }

        /// <summary>The same in words, such as "needs 20 Mana, has 12".</summary>
        public static string LastText => Strings.Read(gw_last_message());

        /// <summary>The rule.</summary>
        public Why Why => (Why)raw.why;

        /// <summary>Whether it is the item that cannot pay.</summary>
        public bool OfItem => raw.of_item != 0;

        /// <summary>The tag, attribute, effect or ability at fault.</summary>
        public AnyId Id => new AnyId(raw.id);

        /// <summary>Whether the tag at fault is held and may not be, rather than lacking.</summary>
        public bool IsHeld => raw.is_held != 0;

        /// <summary>What is left of a cooldown, in the seconds or turns of <see cref="Clock"/>.</summary>
        public Micros Remaining => Micros.FromRaw(raw.remaining);

        /// <summary>The clock of a cooldown.</summary>
        public ClockId Clock => new ClockId(raw.clock);

        /// <summary>What it costs.</summary>
        public double Needs => raw.needs;

        /// <summary>What there is to pay with.</summary>
        public double Has => raw.has;

        /// <summary>How far the aim is.</summary>
        public double Distance => raw.distance;

        /// <summary>How far it may be.</summary>
        public double Range => raw.range;

        internal static Reason? Read(gw_reason* raw) => raw == null ? (Reason?)null : new Reason(*raw);
    }
}

using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    /// <summary>Takes a world's events in a <c>foreach</c>. Those that a loop leaves come first in the next.</summary>
    public readonly struct WorldEvents
    {
        private readonly WorldBase world;

        internal WorldEvents(WorldBase world) => this.world = world;

        /// <summary>The event that was taken last.</summary>
        public WorldEvent Current => world.Inbox.Current;

        /// <summary>For <c>foreach</c>.</summary>
        public WorldEvents GetEnumerator() => this;

        /// <summary>Takes the next event, if there is one.</summary>
        public bool MoveNext() => world.Inbox.MoveNext(world);
    }

    /// <summary>Takes events from the library in bulk, and hands them out one by one.</summary>
    internal sealed unsafe class Inbox
    {
        private const int Most = 32;

        private WorldEvent[] events;
        private int count;
        private int next;

        internal bool IsOfDryRun { get; set; }

        /// <summary>Counts the takes, since the library keeps only the details of the last.</summary>
        internal long Take { get; private set; }

        internal Pool Pool { get; } = new Pool();

        internal WorldEvent Current => events[next - 1];

        internal bool MoveNext(WorldBase world)
        {
            if (next < count)
            {
                next++;
                return true;
            }
            using var call = world.Begin();
            gw_event* taken = call.Room<gw_event>(Most);
            taken->size = (nuint)sizeof(gw_event);
            nuint found = 0;
            bool hasAny = call.Check(gw_take_events(call.Handle, taken, Most, &found));
            Forget();
            if (!hasAny)
            {
                return false;
            }
            events ??= new WorldEvent[Most];
            for (; count < (int)found; count++)
            {
                events[count] = new WorldEvent(taken + count, world, count);
            }
            if (!IsOfDryRun)
            {
                world.Meters?.Observe(call.Handle);
            }
            next = 1;
            return true;
        }

        internal void DropWaiting() => count = next;

        internal void Forget()
        {
            count = next = 0;
            Take++;
            Pool.Clear();
        }
    }
}

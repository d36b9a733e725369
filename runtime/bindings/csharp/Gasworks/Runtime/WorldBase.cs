using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    /// <summary>What a <see cref="World"/>, a <see cref="Client"/> and a <see cref="Playback"/> have in common.</summary>
    public abstract unsafe class WorldBase : WorldView, IDisposable
    {
        private readonly Hook hook;

        private protected WorldBase(ulong bits) : base(new NativeHandle(bits, nameof(World), gw_world_free)) => hook = new Hook(Handle);

        /// <summary>The game's own code, or null. The world calls the hooks of each interface that it has.</summary>
        public IHost Host
        {
            get => hook.Host;
            set
            {
                using var call = Begin();
                call.Check(gw_world_set_host(call.Handle, call.Put(Callbacks.For(value))));
                hook.Host = value;
            }
        }

        /// <summary>If set, they count each event that is taken, except in a dry run. Listen to <see cref="Meters.Topics"/>.</summary>
        public Meters Meters { get; set; }

        /// <summary>How often its library has been swapped, by the game or by the live link.</summary>
        public ulong Swaps
        {
            get
            {
                using var call = Begin();
                ulong swaps = default;
                call.Check(gw_world_swaps(call.Handle, &swaps));
                return swaps;
            }
        }

        internal Inbox Inbox { get; private protected set; } = new Inbox();

        private protected override Hook Hooks => hook;

        /// <summary>Moves the clock on, running every tick and expiry on the way. How time is cut into frames never matters.</summary>
        public void Advance(Micros time)
        {
            using var call = Begin();
            call.Check(gw_advance(call.Handle, time.Raw));
        }

        /// <summary>Chooses which events are kept from now on; to start with, none are. They pile up until they are taken.</summary>
        public void Listen(Topics topics)
        {
            using var call = Begin();
            call.Check(gw_listen(call.Handle, (uint)topics));
        }

        /// <summary>Also keeps these events of one actor, of one attribute, or of both. It replaces the choice for the same pair.</summary>
        public void ListenTo(Topics topics, Actor actor = default, AttributeId attribute = default)
        {
            using var call = Begin();
            call.Check(gw_listen_to(call.Handle, actor.Bits, attribute.Bits, (uint)topics));
        }

        /// <summary>For <c>foreach</c>: the events, oldest first. The loop may change the world, and then gets what follows from that too.</summary>
        public WorldEvents TakeEvents() => new WorldEvents(this);

        /// <summary>Keeps a number of the game's own on an actor, such as its entity's id. It is saved, and a server does not send it.</summary>
        public void SetUserData(Actor actor, ulong number)
        {
            using var call = Begin();
            call.Check(gw_set_user_data(call.Handle, actor.Bits, number));
        }

        /// <summary>The library that it plays now, which the game disposes of.</summary>
        public Library GetLibrary()
        {
            using var call = Begin();
            ulong library = default;
            call.Check(gw_world_library(call.Handle, &library));
            return new Library(library);
        }

        /// <summary>Frees it. In one of its own hooks, that happens as the call returns.</summary>
        public void Dispose()
        {
            Handle.Dispose();
            GC.SuppressFinalize(this);
        }

        private protected T Copy<T>(Func<ulong, T> make) where T : WorldBase
        {
            using var call = Begin();
            ulong bits = default;
            call.Check(gw_world_clone(call.Handle, &bits));
            T copy = make(bits);
            copy.Host = Host;
            return copy;
        }
    }
}

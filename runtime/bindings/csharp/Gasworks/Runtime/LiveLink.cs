using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    public sealed unsafe partial class World
    {
        /// <summary>Lets the editor attach to this world. From now on <see cref="WorldBase.Advance"/> swaps its edits in, and never waits for it.</summary>
        /// <param name="name">What the editor lists the game under.</param>
        /// <param name="address">By default a free port of the loopback. For a phone or a console, one such as "0.0.0.0:7777".</param>
        /// <param name="token">By default a random one, or else 12 characters or more.</param>
        public LiveLink OpenLink(string name, string address = null, string token = null)
        {
            using var call = Begin();
            var options = new gw_link_options { size = (nuint)sizeof(gw_link_options), address = call.PutText(address), token = call.PutText(token) };
            call.Check(gw_link_open(call.Handle, call.PutText(name), &options));
            return new LiveLink(this);
        }
    }

    /// <summary>A world's link to the editor. It stays open until it or the world is disposed of, whether or not it is kept.</summary>
    public sealed unsafe class LiveLink : IDisposable
    {
        private World world;

        internal LiveLink(World world) => this.world = world;

        /// <summary>Whether an editor is attached.</summary>
        public bool IsAttached
        {
            get
            {
                using var call = Begin();
                uint isAttached = default;
                call.Check(gw_link_is_attached(call.Handle, &isAttached));
                return isAttached != 0;
            }
        }

        /// <summary>Where it listens, as "127.0.0.1:50123".</summary>
        public string Address
        {
            get
            {
                using var call = Begin();
                return call.Text(0, static (own, _, to, room, count) => gw_link_address(own, (byte*)to, room, count));
            }
        }

        /// <summary>What an editor on another computer needs, with the address.</summary>
        public string Token
        {
            get
            {
                using var call = Begin();
                return call.Text(0, static (own, _, to, room, count) => gw_link_token(own, (byte*)to, room, count));
            }
        }

        /// <summary>Closes it.</summary>
        public void Dispose()
        {
            if (world != null && !world.Handle.IsClosed)
            {
                using var call = Begin();
                call.Check(gw_link_close(call.Handle));
            }
            world = null;
        }

        private Call Begin() => (world ?? throw new ObjectDisposedException(nameof(LiveLink))).Begin();
    }
}

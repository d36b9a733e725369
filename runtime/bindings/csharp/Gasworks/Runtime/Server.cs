using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    public sealed unsafe partial class World
    {
        /// <summary>Makes it a server, for as long as it lives. <see cref="WorldBase.Advance"/> then runs its clients' inputs and writes its updates.</summary>
        /// <param name="aimCheck">What it checks its players' aims by.</param>
        /// <param name="farthest">With <see cref="AimCheck.Places"/>: the most that a player can see or point at.</param>
        /// <param name="rate">Updates a second, from 1 to 1,000; by default 30.</param>
        /// <param name="inputLimit">The most inputs that a client may make in a second; by default 120.</param>
        public Server StartServer(AimCheck aimCheck, double farthest = 0, double? rate = null, double? inputLimit = null)
        {
            using var call = Begin();
            var options = new gw_server_options
            {
                size = (nuint)sizeof(gw_server_options),
                aim_check = (uint)aimCheck,
                farthest = farthest,
                rate = Given.AboveZero(rate, nameof(rate)),
                input_limit = Given.AboveZero(inputLimit, nameof(inputLimit)),
            };
            call.Check(gw_server_start(call.Handle, &options));
            return new Server(this);
        }
    }

    /// <summary>Replicates a world to its clients. A client is the game's own number for a player, which it keeps over a reconnect.</summary>
    public sealed unsafe class Server
    {
        /// <summary>No packet is longer than so many bytes.</summary>
        public const int Mtu = GW_MTU;

        private readonly World world;
        private byte[] outgoing = new byte[Mtu];

        internal Server(World world) => this.world = world;

        /// <summary>The world time at which it next has something to do. It may have passed.</summary>
        public Micros NextDue
        {
            get
            {
                using var call = Begin();
                long due = default;
                call.Check(gw_server_next_due(call.Handle, &due));
                return Micros.FromRaw(due);
            }
        }

        /// <summary>Takes in a packet. One that is damaged or too late does nothing and gives false, which happens in normal play.</summary>
        public bool Receive(ulong client, ReadOnlySpan<byte> packet)
        {
            using var call = Begin();
            int status = gw_server_receive(call.Handle, client, call.PutAll(packet), (nuint)packet.Length);
            return status != (int)Mistake.Data && call.Check(status);
        }

        /// <summary>Takes the next packet to send unreliably, and says to whom. The one after it replaces its bytes.</summary>
        public bool TryTakePacket(out ulong client, out ReadOnlySpan<byte> packet)
        {
            using var call = Begin();
            ulong* whom = call.Put(0ul);
            packet = call.List(ref outgoing, (IntPtr)whom, static (own, key, to, room, count) => gw_server_next_packet(own, (ulong*)key, to, room, count));
            client = *whom;
            return !packet.IsEmpty;
        }

        /// <summary>Takes the next thing that has happened to a client.</summary>
        public bool TryTakeNotice(out Notice notice)
        {
            using var call = Begin();
            var raw = new gw_notice { size = (nuint)sizeof(gw_notice) };
            bool hasOne = call.Check(gw_server_next_notice(call.Handle, &raw));
            notice = hasOne ? new Notice(raw) : default;
            return hasOne;
        }

        /// <summary>Ends a client's session. It will connect again, unless the game also closes its transport.</summary>
        public void Disconnect(ulong client)
        {
            using var call = Begin();
            call.Check(gw_server_disconnect(call.Handle, client));
        }

        /// <summary>Gives an actor, with its items, to a client, connected or not.</summary>
        public void SetOwner(Actor actor, ulong client)
        {
            using var call = Begin();
            call.Check(gw_server_set_owner(call.Handle, actor.Bits, client));
        }

        /// <summary>Takes it back.</summary>
        public void ClearOwner(Actor actor)
        {
            using var call = Begin();
            call.Check(gw_server_clear_owner(call.Handle, actor.Bits));
        }

        /// <summary>Says who is sent an actor's active effects, in place of its template.</summary>
        public void SetReplication(Actor actor, Replication replication)
        {
            using var call = Begin();
            call.Check(gw_server_set_replication(call.Handle, actor.Bits, (uint)replication));
        }

        /// <summary>Says how often in a second, at most, others are sent an actor's changes. Null is no limit.</summary>
        public void SetUpdateRate(Actor actor, double? rate)
        {
            using var call = Begin();
            call.Check(gw_server_set_update_rate(call.Handle, actor.Bits, Given.AboveZero(rate, nameof(rate))));
        }

        /// <summary>Says whether clients have an actor and its items, unless <see cref="SetRelevant"/> says otherwise. Its owner always does.</summary>
        public void SetVisible(Actor actor, bool isVisible)
        {
            using var call = Begin();
            call.Check(gw_server_set_visible(call.Handle, actor.Bits, Given.Flag(isVisible)));
        }

        /// <summary>Says whether one client has an actor and its items. To that client, it despawns and spawns again.</summary>
        public void SetRelevant(ulong client, Actor actor, bool isRelevant)
        {
            using var call = Begin();
            call.Check(gw_server_set_relevant(call.Handle, client, actor.Bits, Given.Flag(isRelevant)));
        }

        private Call Begin() => world.Begin();
    }

    /// <summary>Something about a client that the game may want to know.</summary>
    public readonly unsafe struct Notice
    {
        internal Notice(gw_notice raw)
        {
            Kind = (NoticeKind)raw.kind;
            Client = raw.client;
            Actor = new Actor(raw.actor);
            Reason = Gasworks.Reason.Read(raw.reason);
            Text = Strings.Read(raw.text);
        }

        /// <summary>What has happened.</summary>
        public NoticeKind Kind { get; }

        /// <summary>To whom.</summary>
        public ulong Client { get; }

        /// <summary>The actor that a rejected input was for.</summary>
        public Actor Actor { get; }

        /// <summary>Why it was refused or rejected.</summary>
        public Reason? Reason { get; }

        /// <summary>The same in words.</summary>
        public string Text { get; }
    }
}

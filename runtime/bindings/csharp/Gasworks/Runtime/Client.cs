using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    /// <summary>How a client stands with its server.</summary>
    public enum ClientStatus
    {
        /// <summary>It is waiting for an answer.</summary>
        Connecting,

        /// <summary>It is in the game.</summary>
        Connected,

        /// <summary>It has given up for good; see <see cref="Reason.Last"/>.</summary>
        Refused,
    }

    /// <summary>A player's view of a server's world. It is advanced by real time, and only inputs and packets change it.</summary>
    public sealed unsafe class Client : WorldBase
    {
        private byte[] outgoing = new byte[Server.Mtu];

        /// <summary>The session has to be higher each time for the same player; the time in milliseconds will do.</summary>
        public Client(Library library, ulong session) : base(Make(library, session))
        {
        }

        private Client(ulong bits) : base(bits)
        {
        }

        /// <summary>How it stands with its server.</summary>
        public ClientStatus Status
        {
            get
            {
                using var call = Begin();
                int status = gw_client_status(call.Handle);
                return call.Check(status) ? ClientStatus.Connected : status == GW_REFUSED ? ClientStatus.Refused : ClientStatus.Connecting;
            }
        }

        /// <summary>A client that goes on identically, with the same host and topics, and no waiting events.</summary>
        public Client Clone() => Copy(static bits => new Client(bits));

        /// <summary>Whether the server has given it this actor.</summary>
        public bool Owns(Actor actor)
        {
            using var call = Begin();
            uint owns = default;
            call.Check(gw_client_owns(call.Handle, actor.Bits, &owns));
            return owns != 0;
        }

        /// <summary>Takes in a packet. One that is damaged or too late does nothing and gives false, which happens in normal play.</summary>
        public bool Receive(ReadOnlySpan<byte> packet)
        {
            using var call = Begin();
            int status = gw_client_receive(call.Handle, call.PutAll(packet), (nuint)packet.Length);
            return status != (int)Mistake.Data && call.Check(status);
        }

        /// <summary>Takes the next packet to send unreliably. The one after it replaces its bytes.</summary>
        public bool TryTakePacket(out ReadOnlySpan<byte> packet)
        {
            using var call = Begin();
            packet = call.List(ref outgoing, 0, static (own, _, to, room, count) => gw_client_next_packet(own, to, room, count));
            return !packet.IsEmpty;
        }

        /// <summary>Does something as the player, at once if it can be predicted, and sends it. If it is not sent, see <see cref="Reason.Last"/>.</summary>
        /// <param name="actor">One of the player's.</param>
        /// <param name="verb">What to do. What the ability's own rules deny is an event, and is sent anyway.</param>
        /// <param name="id">The ability or the button that the verb takes.</param>
        /// <param name="aim">Up to 16 actors, and a point.</param>
        /// <param name="item">If this is somebody, it is only for the ability that was granted with this item.</param>
        public bool TryInput(Actor actor, Verb verb, AnyId id = default, in Targets aim = default, Actor item = default) =>
            TryInput(actor, verb, id, aim, item, out _);

        /// <summary>Also gives the key that comes back in the events of <see cref="Topics.Network"/>.</summary>
        public bool TryInput(Actor actor, Verb verb, AnyId id, in Targets aim, Actor item, out ulong key)
        {
            using var call = Begin();
            var input = new gw_input { size = (nuint)sizeof(gw_input), verb = (uint)verb, id = id.Bits, item = item.Bits, aim = aim.Put(call) };
            ulong given = default;
            bool isSent = call.Check(gw_client_input(call.Handle, actor.Bits, &input, &given));
            key = given;
            return isSent;
        }

        private static ulong Make(Library library, ulong session)
        {
            using var call = NativeObject.Hold(library, nameof(library));
            ulong world = default;
            call.Check(gw_client_new(call.Handle, session, &world));
            return world;
        }
    }
}

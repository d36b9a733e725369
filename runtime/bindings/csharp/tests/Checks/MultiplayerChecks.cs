using System;
using System.Collections.Generic;
using System.IO;
using static Gasworks.Checks.Expect;

namespace Gasworks.Checks
{
    internal static class MultiplayerChecks
    {
        private const ulong Player = ulong.MaxValue - 1;

        public static void AClientPredictsACastAndTheServerConfirmsIt()
        {
            using var match = new Match(Program.Sample);
            Equal(ClientStatus.Connecting, match.Client.Status);
            match.Play();
            Equal((ClientStatus.Connected, true, false), (match.Client.Status, match.Client.Owns(match.Mage), match.Client.Owns(match.Dummy)));
            True(match.Server.TryTakeNotice(out Notice joined) && joined.Kind == NoticeKind.Joined && joined.Client == Player);
            Equal((NetRole.Client, NetRole.Server), (match.Client.Role(match.Mage), match.World.Role(match.Mage)));
            True(match.Client.TryInput(match.Mage, Verb.Press, Names.Tag.INPUT_SKILL1, match.Dummy, default, out ulong key));
            True(match.Client.Current(match.Mage, Names.Attribute.MANA) < match.World.Current(match.Mage, Names.Attribute.MANA));
            match.Play();
            Equal("Predicted Confirmed", match.NewsOf(key));
            True(match.World.Read(match.World.FindGrant(match.Mage, Names.Ability.FIREBALL).Value).Cooldown.Count > 0);
            match.World.SetBase(match.Dummy, Names.Attribute.HEALTH, 123);
            match.Play();
            Equal(123, match.Client.Current(match.Dummy, Names.Attribute.HEALTH));
            match.Server.SetRelevant(Player, match.Dummy, false);
            match.Play();
            True(!match.Client.Contains(match.Dummy));
        }

        public static void WhatIsNotAllowedIsRejected()
        {
            using var match = new Match(Program.Sample) { Allows = false };
            match.Play();
            True(!match.Client.TryInput(match.Dummy, Verb.Confirm) && Reason.Last.Value.Why == Why.NotOwner);
            True(!match.Server.Receive(Player, new byte[] { 9, 9, 9 }) && !match.Client.Receive(default));
            True(match.Client.TryInput(match.Mage, Verb.Activate, Names.Ability.FIREBALL, match.Dummy, default, out ulong key));
            match.Play();
            Equal("Predicted Rejected", match.NewsOf(key));
            True(match.Server.TryTakeNotice(out _));
            True(match.Server.TryTakeNotice(out Notice notice));
            Equal((NoticeKind.Rejected, match.Mage, Why.BadAim), (notice.Kind, notice.Actor, notice.Reason.Value.Why));
            Equal(match.World.Current(match.Mage, Names.Attribute.MANA), match.Client.Current(match.Mage, Names.Attribute.MANA));
        }

        public static void AClientWithOtherContentIsRefused()
        {
            using var match = new Match(Program.Small);
            match.Play();
            Equal((ClientStatus.Refused, Why.Library), (match.Client.Status, Reason.Last.Value.Why));
        }

        public static void TheServerDecidesWhoHasWhat()
        {
            using var match = new Match(Program.Sample);
            match.Server.SetReplication(match.Dummy, Replication.Full);
            match.Server.SetUpdateRate(match.Dummy, 20);
            match.World.TryApply(match.Dummy, new EffectApplication(Names.Effect.BLEED, match.Mage));
            match.Play();
            Equal((1L, Names.Template.DUMMY), (match.Client.Stacks(match.Dummy, Names.Effect.BLEED), match.Client.TemplateOf(match.Dummy)));
            True(match.Server.NextDue <= match.World.Now + Micros.FromSeconds(1));
            match.Server.SetVisible(match.Dummy, false);
            match.Server.ClearOwner(match.Mage);
            match.Play();
            True(!match.Client.Contains(match.Dummy) && !match.Client.Owns(match.Mage));
            match.Server.Disconnect(Player);
            True(match.Server.TryTakeNotice(out _));
            True(match.Server.TryTakeNotice(out Notice left) && left.Kind == NoticeKind.Left);
        }

        public static void ALinkIsOffUntilItIsOpenedAndCanBeOpenedAgain()
        {
            using var world = new World(Program.Sample, 7);
            string folder = Environment.GetEnvironmentVariable("GASWORKS_GAMES");
            Refuses(Mistake.Argument, () => world.OpenLink("Game", token: "short"));
            Equal(0, Directory.GetFiles(folder).Length);
            LiveLink first = world.OpenLink("Game");
            True(first.Address.StartsWith("127.0.0.1:", StringComparison.Ordinal) && !first.IsAttached);
            first.Dispose();
            using LiveLink second = world.OpenLink("Game", "127.0.0.1:0", "twelve letters");
            first.Dispose();
            Equal(("twelve letters", 1), (second.Token, Directory.GetFiles(folder).Length));
        }

        private sealed class Match : IAimHost, IDisposable
        {
            internal Match(Library ofClient)
            {
                World = new World(Program.Sample, 7) { Host = this };
                Server = World.StartServer(AimCheck.Host);
                (Mage, Dummy) = (World.Spawn(Names.Template.MAGE), World.Spawn(Names.Template.DUMMY));
                Server.SetOwner(Mage, Player);
                Client = new Client(ofClient, session: 1);
                Client.Listen(Topics.Network);
            }

            internal World World { get; }

            internal Server Server { get; }

            internal Client Client { get; }

            internal Actor Mage { get; }

            internal Actor Dummy { get; }

            internal bool Allows { get; set; } = true;

            public bool AllowsAim(Hook hook, Actor actor, AbilityId ability, in Targets aim) => Allows && aim[0] == Dummy;

            public void Dispose()
            {
                World.Dispose();
                Client.Dispose();
            }

            internal void Play()
            {
                for (int frame = 0; frame < 30; frame++)
                {
                    Client.Advance(new Micros(20_000));
                    while (Client.TryTakePacket(out ReadOnlySpan<byte> packet))
                    {
                        Server.Receive(Player, packet);
                    }
                    World.Advance(new Micros(20_000));
                    while (Server.TryTakePacket(out ulong whom, out ReadOnlySpan<byte> packet))
                    {
                        True(whom == Player && packet.Length <= Server.Mtu);
                        Client.Receive(packet);
                    }
                }
            }

            internal string NewsOf(ulong key)
            {
                var kinds = new List<EventKind>();
                foreach (WorldEvent each in Client.TakeEvents())
                {
                    if (each.Key == key)
                    {
                        kinds.Add(each.Kind);
                    }
                }
                return string.Join(" ", kinds);
            }
        }
    }
}

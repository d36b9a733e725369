using System;
using System.Collections.Generic;
using System.Linq;
using static Gasworks.Checks.Duel;
using static Gasworks.Checks.Expect;

namespace Gasworks.Checks
{
    internal static class WorldChecks
    {
        public static void ALibraryIsRead()
        {
            Library library = Program.Small;
            True(library.TryFind("hIT", out EffectId found) && found == Blow);
            True(!library.TryFind("Hit", out AbilityId _));
            TemplateId[] templates = null;
            True(library.Names(ref templates).ToArray().Any(template => template == Dummy));
            True(library.TagMatches(Marked, new TagId("State")) && !library.TagMatches(new TagId("State"), Marked));
            Equal(20, library.Curve(new CurveId("Ramp"), 3));
            CueInfo glow = library.Cue(new CueId("Glow"));
            Equal((true, 0x102030, "fx/glow"), (glow.IsLooping, glow.Colour, library.CueResource(new CueId("Glow"))));
            TagId[] tags = null;
            Equal("State.Strong", Joined(library.GrantedTags(Might, ref tags)));
            Equal("Ability.Action.Spell", Joined(Program.Sample.Tags(Names.Ability.FIREBALL, ref tags)));
            Equal(ClockId.Turn, Program.Sample.ClockOf(Names.Ability.ENVENOM));
            True(library.IsStepped(ClockId.Turn) && !library.IsStepped(ClockId.World));
            Equal((5, null), (Program.Sample.MaxLevel(Names.Ability.FIREBALL), library.MaxLevel(Bolt)));
            Equal("icons/fireball.png", Program.Sample.Text(Names.Ability.FIREBALL, AssetText.Icon));
            True(Program.Sample.Display(Names.Ability.FIREBALL).HasName && library.Data(Bolt, "none") == null);
            byte[] bytes = null;
            True(Program.Sample.ToBundle(ref bytes).SequenceEqual(Program.Bundle));
        }

        public static void AMistakeThrowsAndSaysWhat()
        {
            using var duel = new Duel();
            World world = duel.World;
            Refuses(Mistake.Data, () => Library.Load(new byte[] { 1, 2, 3 }));
            Refuses(Mistake.Argument, () => world.Advance(new Micros(-1)));
            Refuses(Mistake.Argument, () => world.SetBase(duel.One, Health, double.NaN));
            Refuses(Mistake.Argument, () => _ = new EffectId("Hit\0ter"));
            Refuses(Mistake.Argument, () => world.TryApply(duel.One, new EffectApplication(Might, duel.One) { Stacks = 0 }));
            Refuses(Mistake.Attribute, () => world.Current(duel.One, new AttributeId("Luck")));
            True(Throws<GasworksException>(() => world.Current(duel.One, new AttributeId("Luck"))).Message.Contains("`Luck`"));
            True(Throws<GasworksException>(() => world.Current(default, Health)).Message.Contains("never set"));
            True(Throws<GasworksException>(() => world.TryActivate(default, Smite)).Message.Contains("never set"));
            Refuses(Mistake.TooSmall, () => world.Currents(new[] { duel.One }, new[] { Health, Mana }, new double[1]));
            True(Throws<GasworksException>(() => world.Spawn(new TemplateId("Dümmy"))).Message.Contains("Dümmy"));
            Throws<ArgumentNullException>(() => world.SwapLibrary(null));
            Throws<ArgumentOutOfRangeException>(() => Micros.FromSeconds(double.NaN));
            world.Despawn(duel.Other);
            Refuses(Mistake.Gone, () => duel.Strike());
            world.Dispose();
            Equal(nameof(World), Throws<ObjectDisposedException>(() => _ = world.Now).ObjectName);
        }

        public static void ARefusalIsAnAnswer()
        {
            using var duel = new Duel();
            True(!duel.World.TryApply(duel.One, new EffectApplication(Bell, duel.One), out EffectHandle none) && none.IsNone);
            Equal(Why.Requires, Reason.Last.Value.Why);
            GrantHandle smite = duel.World.Grant(duel.One, Smite);
            duel.World.SetBase(duel.One, Mana, 12);
            True(!duel.World.CanActivate(smite) && !duel.World.TryActivate(duel.One, Smite));
            Reason reason = Reason.Last.Value;
            Equal((Why.Cost, Mana, 20.0, 12.0), (reason.Why, (AttributeId)reason.Id, reason.Needs, reason.Has));
            Equal("needs 20 Mana, has 12", Reason.LastText);
        }

        public static void ActorsAreChangedAndRead()
        {
            using var duel = new Duel();
            World world = duel.World;
            Actor third = world.Spawn(Dummy, stackalloc[] { new Value<AttributeId>(Health, 40) });
            Equal((0.0, 100.0), world.Bounds(third, Health));
            world.TryApply(third, new EffectApplication(Might, third) { Level = 3 });
            world.Despawn(duel.Other);
            var values = new double[4];
            world.Currents(new[] { third, duel.Other }, new[] { Health, Power }, values);
            Equal("40 7 NaN NaN", Joined<double>(values));
            world.Bases(new[] { third }, new[] { Power }, values);
            Equal((4.0, 4.0), (values[0], world.Base(third, Power)));
            world.AddSet(third, new SetId("Fortune"));
            Value<AttributeId>[] attributes = null;
            Equal(7, NumberOf(world.Attributes(third, ref attributes), "Luck"));
            world.RemoveSet(third, new SetId("Fortune"));
            True(!world.Dump(third).Contains("Luck") && world.Dump(third).Contains("Might"));
            world.AddTag(third, Marked);
            world.AddTag(third, Marked);
            world.RemoveTag(third, Marked);
            Value<TagId>[] tags = null;
            Equal((2L, 1.0), (world.TagCount(third, new TagId("State")), NumberOf(world.Tags(third, ref tags), "State.Marked")));
            CueId[] cues = null;
            Equal("Glow", Joined(world.LoopingCues(third, ref cues)));
            world.SetUserData(third, ulong.MaxValue);
            world.SwapAvatar(third, 9);
            Equal((ulong.MaxValue, 9ul, Dummy), (world.UserData(third), world.Avatar(third), world.TemplateOf(third)));
            world.WorkLimit = 2000;
            Equal(2000u, world.WorkLimit);
        }

        public static void ListsAndArgumentsOfAnyLengthFit()
        {
            using var duel = new Duel();
            Actor[] crowd = Enumerable.Range(0, 3000).Select(_ => duel.World.Spawn(Dummy)).ToArray();
            var buffer = new Actor[1];
            True(duel.World.Actors(ref buffer).Slice(2).SequenceEqual(crowd));
            duel.World.Listen(Topics.Gameplay);
            duel.World.SendEvent(duel.One, new TagId("Event.Roar"), new Payload { Context = new Context { Actors = crowd } });
            WorldEvent sent = duel.Events().Single();
            Equal(EventKind.Sent, sent.Kind);
            string name = new string('火', 9000);
            Equal(name, new TagId(name).Name);
        }

        public static void EffectsAreChangedAndRead()
        {
            using var duel = new Duel();
            World world = duel.World;
            world.TryApply(duel.Other, new EffectApplication(Might, duel.One) { Stacks = 3, DurationSeconds = 4 }, out EffectHandle might);
            world.TryApply(duel.Other, new EffectApplication(Ward, duel.Other) { Grants = new[] { Marked } }, out EffectHandle ward);
            world.Advance(Micros.FromSeconds(1));
            EffectInfo info = world.Read(might);
            Equal((Might, duel.One, 3L, 4.0, 3.0), (info.Effect, info.Source, info.Stacks, info.Duration.Seconds, info.Remaining.Seconds));
            True(world.Read(ward).Remaining == Micros.Forever && world.HasTag(duel.Other, Marked));
            world.Remove(might, 1);
            world.SetLevel(might, 5);
            world.SetCaller(ward, Damage, 100);
            world.SetRemaining(might, Micros.FromSeconds(8));
            Equal((2L, 114.0, 8.0), (world.Stacks(duel.Other, Might), world.Current(duel.Other, Power), world.Read(might).Remaining.Seconds));
            Value<Word>[] vars = null;
            Equal((12.0, 12.0), (world.Var(ward, "left"), NumberOf(world.Vars(ward, ref vars), "left")));
            EffectHandle[] effects = null;
            True(world.Effects(duel.Other, ref effects).SequenceEqual(new[] { might, ward }));
            True(world.Effects(duel.Other, new Filter { Origin = duel.Other }, ref effects).SequenceEqual(new[] { ward }));
            Equal(might, new EffectHandle(might.Actor, might.Serial));
            using Spec copy = world.SpecOf(ward);
            Equal((Ward, 100), (copy.Read().Effect, copy.Caller(Damage)));
            Equal(1, world.Remove(duel.Other, new Filter { Only = Might }));
            Refuses(Mistake.Gone, () => world.Read(might));
        }

        public static void ASpecKeepsItsSnapshots()
        {
            using var duel = new Duel();
            using Spec spec = duel.World.MakeSpec(new EffectApplication(Blow, duel.One) { Callers = new[] { new Value<TagId>(Damage, 6) } });
            duel.World.SetBase(duel.One, Power, 50);
            True(duel.World.TryApply(duel.Other, spec, out _));
            Equal(90, duel.OthersHealth);
            spec.Dispose();
            Throws<ObjectDisposedException>(() => duel.World.TryApply(duel.Other, spec, out _));
        }

        public static void AnItemLendsAnAbilityThatWaitsForAnAim()
        {
            using var duel = new Duel();
            World world = duel.World;
            Actor wand = world.Spawn(new TemplateId("Wand"));
            world.Equip(duel.Other, wand);
            Equal((1, duel.One), (world.HandOver(wand, duel.Other, duel.One), world.Holder(wand)));
            True(world.TryActivate(duel.One, new Filter { Origin = wand }, duel.Other, out AbilityHandle running));
            Equal((Bolt, wand, duel.Other), (world.Read(running).Ability, world.Read(running).Item, world.Read(running).Targets[0]));
            TaskHandle[] tasks = null;
            TaskHandle task = world.Tasks(running, ref tasks)[0];
            Equal((Waiting.Aim, 3.0, "aim", Shape.Point), (world.Read(task).Waiting, world.Read(task).Radius, world.Node(task).Name, world.Query(task).Shape));
            world.SupplyAim(task, new Targets(duel.Other, new Vec3(1, 2, 3)));
            ProjectileHandle[] flying = null;
            ProjectileHandle shot = world.Projectiles(duel.One, ref flying)[0];
            Equal(Blow, world.Read(shot).Spec.Effect);
            True(!world.PassesThrough(shot, duel.Other) && world.ProjectileHit(shot, duel.Other));
            world.Advance(Micros.FromSeconds(0.5));
            Equal((95.0, 0.5), (duel.OthersHealth, world.Montage(duel.One, new MontageId("Wave")).Value.Position));
            world.Cancel(running);
            True(!world.IsActive(duel.One, Bolt));
            Equal((1, null), (world.Unequip(duel.One, wand), world.FindGrant(duel.One, Bolt)));
        }

        public static void AButtonStartsACooldown()
        {
            using var duel = new Duel();
            World world = duel.World;
            GrantHandle grant = world.Grant(duel.One, Smite, Fire, level: 2);
            Equal(1, world.Press(duel.One, Fire, duel.Other));
            Equal(1, world.ChangeCooldowns(duel.One, default, CooldownChange.Shorten, 1));
            GrantInfo info = world.Read(grant);
            Equal((Fire, 2.0, true, 0L, 2.0), (info.Input, info.Level, info.IsPressed, info.Charges, info.Cooldown.Seconds));
            world.Release(duel.One, new Filter { Only = Smite });
            True(!world.Read(grant).IsPressed);
            Equal(1, world.Revoke(duel.One, default));
        }

        public static void EventsComeInOrderOverABreakAndTheirDetailsGoStaleSafely()
        {
            using var duel = new Duel();
            duel.World.Listen(Topics.Attributes);
            for (int value = 1; value <= 100; value++)
            {
                duel.World.SetBase(duel.One, Mana, value);
            }
            foreach (WorldEvent first in duel.World.TakeEvents())
            {
                Equal((30.0, 1.0, ""), (first.OldValue, first.Value, first.Text));
                break;
            }
            List<WorldEvent> rest = duel.Events();
            True(rest.Select(each => (int)each.Value).SequenceEqual(Enumerable.Range(2, 99)));
            Refuses(Mistake.Gone, () => _ = rest[0].Text);
        }

        public static void AContextComesBackInItsEvent()
        {
            using var duel = new Duel();
            duel.World.Listen(Topics.All);
            var context = new Context
            {
                Causer = duel.Other,
                SourceObject = 77,
                Hit = new Hit(new Vec3(1, 2, 3), new Vec3(4, 5, 6), 7),
                Origin = new Vec3(8, 9, 10),
                Actors = new[] { duel.Other, duel.One },
                Fields = new[] { new Value<ContextFieldId>(new ContextFieldId("critical"), 2) },
            };
            duel.World.TryApply(duel.Other, new EffectApplication(Blow, duel.One) { Context = context });
            var (log, seen) = (new List<WorldEvent>(), "");
            foreach (WorldEvent each in duel.World.TakeEvents())
            {
                log.Add(each);
                if (each.Kind == EventKind.Executed)
                {
                    Context back = each.Context;
                    True(back.Causer == duel.Other && back.Actors.SequenceEqual(context.Actors));
                    seen += $"{back.SourceObject} {back.Hit?.Point} {back.Hit?.Normal} {back.Hit?.Part} {back.Origin} {NumberOf(back.Fields.ToArray().AsSpan(), "critical")}";
                }
            }
            Equal("77 (1, 2, 3) (4, 5, 6) 7 (8, 9, 10) 2", seen);
            var causes = new List<WorldEvent>();
            WorldEvent.Causes(log, log.FindIndex(each => each.Kind == EventKind.AttributeChanged), causes);
            Equal("Executed Applied", string.Join(" ", causes.Select(each => each.Kind)));
        }

        public static void ARestoreDropsTheEventsThatALoopLeft()
        {
            using var duel = new Duel();
            byte[] buffer = null;
            ReadOnlySpan<byte> save = duel.World.Save(ref buffer);
            duel.World.Listen(Topics.All);
            duel.Strike();
            True(duel.World.TakeEvents().MoveNext());
            using World copy = duel.World.Clone();
            duel.World.Restore(save);
            Equal((100.0, 95.0, 0, ""), (duel.OthersHealth, copy.Current(duel.Other, Health), duel.Events().Count, duel.World.Lost));
        }

        public static void ARestoreGoesOnListeningToActorsThatAreStillThere()
        {
            using var duel = new Duel();
            byte[] buffer = null;
            ReadOnlySpan<byte> save = duel.World.Save(ref buffer);
            Actor late = duel.World.Spawn(Dummy);
            duel.World.ListenTo(Topics.Attributes, late);
            duel.World.ListenTo(Topics.Attributes, duel.Other, Health);
            duel.World.Restore(save);
            Equal(late, duel.World.Spawn(Dummy));
            duel.World.SetBase(late, Mana, 1);
            duel.Strike();
            Equal(95, duel.Events().Single().Value);
        }

        public static void MetersFollowASwapToOtherNames()
        {
            using var world = new World(Program.Small, 1);
            using var meters = new Meters(Program.Small);
            world.Meters = meters;
            world.Listen(Meters.Topics);
            world.Spawn(Dummy);
            world.SwapLibrary(Program.Sample);
            Actor hero = world.Spawn(Names.Template.HERO), dummy = world.Spawn(Dummy);
            world.TryApply(dummy, new EffectApplication(Names.Effect.BLEED, hero));
            world.Advance(Micros.FromSeconds(1));
            while (world.TakeEvents().MoveNext())
            {
            }
            Tally[] tallies = null;
            True(meters.Tallies(ref tallies).ToArray().Any(tally => tally.Effect == Names.Effect.BLEED && tally.Hits == 1));
        }

        public static void AnEventsDetailsWaitForTheEndOfADryRun()
        {
            using var duel = new Duel();
            duel.World.Listen(Topics.Attributes);
            duel.Strike();
            WorldEvents events = duel.World.TakeEvents();
            True(events.MoveNext());
            WorldEvent outer = events.Current;
            duel.World.DryRun(world => Refuses(Mistake.NotNow, () => _ = outer.Text));
            Equal("", outer.Text);
        }

        public static void ADryRunHasItsOwnEventsAndLeavesNoTrace()
        {
            using var duel = new Duel();
            duel.World.Listen(Topics.Attributes);
            duel.World.Batch(world =>
            {
                world.SetBase(duel.One, Mana, 1);
                world.SetBase(duel.One, Power, 9);
            });
            True(duel.World.TakeEvents().MoveNext());
            double foretold = 0;
            duel.World.DryRun(_ =>
            {
                duel.Strike();
                foretold = duel.Events().Single().Value;
            });
            Equal((90.0, 100.0), (foretold, duel.OthersHealth));
            Equal(duel.One, duel.Events().Single().Actor);
        }

        public static void AnActorIsReplayed()
        {
            using var duel = new Duel();
            duel.World.Advance(Micros.FromSeconds(1));
            using Checkpoint before = duel.World.MakeCheckpoint(duel.Other);
            duel.Strike();
            duel.World.Replay(before, world => world.SetBase(duel.Other, Mana, 3));
            Equal((1.0, 100.0, 3.0), (before.At.Seconds, duel.OthersHealth, duel.World.Current(duel.Other, Mana)));
        }
    }
}

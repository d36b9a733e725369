using System;
using System.Linq;
using static Gasworks.Checks.Expect;
using static Gasworks.Names;

namespace Gasworks.Checks
{
    internal static class GarbageChecks
    {
        public static void WarmFramesAllocateNothing()
        {
            using var game = new Game();
            game.Play(600);
            Array.Clear(game.Counts, 0, game.Counts.Length);
            long before = GC.GetAllocatedBytesForCurrentThread();
            game.Play(600);
            long after = GC.GetAllocatedBytesForCurrentThread();
            Equal(0, after - before);
            Equal("", string.Join(" ", Enum.GetValues(typeof(Work)).Cast<Work>().Where(work => game.Counts[(int)work] == 0)));
            // That made some, so the counter is seen to count.
            True(GC.GetAllocatedBytesForCurrentThread() > after);
        }

        private enum Work { Cast, Denial, Refusal, Event, Cue, Hit, Targeting, Task, Execution, Place, Read, Packet }

        /// <summary>A server and its client, with a mage and a fencer who use all that they have.</summary>
        private sealed class Game : IPlaceHost, ITargetHost, IProjectileHost, ITaskHost, IExecutionHost, IDisposable
        {
            private static readonly Micros Frame = new Micros(20_000);

            private readonly World world = new World(Program.Sample, 7);
            private readonly Client client = new Client(Program.Sample, 1);
            private readonly Server server;
            private readonly Actor mage, fencer, dummy;
            private EffectHandle[] effects;
            private GrantHandle[] grants;
            private ProjectileHandle flying;
            private TaskHandle lunging;

            internal Game()
            {
                world.Host = this;
                world.Listen(Topics.All);
                server = world.StartServer(AimCheck.Places, 50);
                (mage, fencer, dummy) = (world.Spawn(Template.MAGE), world.Spawn(Template.FENCER), world.Spawn(Template.DUMMY));
            }

            internal int[] Counts { get; } = new int[(int)Work.Packet + 1];

            internal void Play(int frames)
            {
                for (int frame = 0; frame < frames; frame++)
                {
                    world.Batch(static own => True(!own.IsReplaying));
                    Act();
                    world.Advance(Frame);
                    client.Advance(Frame);
                    Exchange();
                    Show();
                }
            }

            public Placement? Place(Hook hook, Actor actor)
            {
                Count(Work.Place);
                return new Placement(new Vec3(actor == dummy ? 1 : 0, 0, 0), new Vec3(1, 0, 0), new Vec3(0, 0, 1));
            }

            public void FindTargets(Hook hook, in TargetQuery query)
            {
                Count(Work.Targeting);
                ReadOnlySpan<Actor> found = stackalloc[] { dummy, fencer };
                hook.Found(new Targets(found, query.Aim.Point));
            }

            public void Launch(Hook hook, in ProjectileInfo projectile) => flying = projectile.Handle;

            public Vec3? ProjectilePlace(Hook hook, ProjectileHandle projectile) => null;

            public bool StartTask(Hook hook, TaskHandle task, string name)
            {
                lunging = task;
                return Count(Work.Task, name == Names.Task.LUNGE && hook.Input(Input.LUNGE_SECONDS).Number > 0);
            }

            public void StopTask(Hook hook, TaskHandle task) => lunging = default;

            public double? BeforeExecute(Hook hook, in Execution execution) => execution.Magnitude;

            public void AfterExecute(Hook hook, in Execution execution) =>
                Count(Work.Execution, execution.Spec.Level > 0 && hook.Contains(execution.Actor));

            public void Dispose()
            {
                world.Dispose();
                client.Dispose();
            }

            private void Act()
            {
                world.SetBase(mage, Names.Attribute.MANA, 100);
                world.SetBase(dummy, Names.Attribute.HEALTH, 1000);
                Count(world.TryActivate(mage, Ability.FIREBALL, dummy) ? Work.Cast : Work.Denial);
                Count(Work.Denial, Reason.Last.HasValue);
                if (world.TryActivate(mage, Ability.METEOR))
                {
                    world.Confirm(mage, new Vec3(1, 0, 0));
                }
                world.TryActivate(fencer, Ability.LUNGE, dummy);
                Count(Work.Refusal, !world.TryApply(dummy, new EffectApplication(Effect.BLEED, mage) { PeriodSeconds = 1e-6 }));
                if (!flying.IsNone)
                {
                    Count(Work.Hit, world.ProjectileHit(flying, dummy, new Hit(default, default)));
                    flying = default;
                }
                if (!lunging.IsNone)
                {
                    world.FinishTask(lunging, Exit.LUNGE_ARRIVED);
                    lunging = default;
                }
            }

            private void Exchange()
            {
                while (client.TryTakePacket(out ReadOnlySpan<byte> packet))
                {
                    server.Receive(1, packet);
                }
                while (server.TryTakePacket(out _, out ReadOnlySpan<byte> packet))
                {
                    Count(Work.Packet, client.Receive(packet));
                }
            }

            private void Show()
            {
                foreach (WorldEvent each in world.TakeEvents())
                {
                    Count(Work.Event, each.Effect.Name.Length + each.Context.Fields.Length + each.Targets.Count > 0);
                    Count(Work.Cue, each.Kind == EventKind.CuePlayed && each.Text.Length + each.Extras.TargetTags.Length > 0);
                }
                Span<double> values = stackalloc double[2];
                world.Currents(stackalloc[] { mage, dummy }, stackalloc[] { Names.Attribute.HEALTH }, values);
                foreach (EffectHandle effect in world.Effects(dummy, ref effects))
                {
                    Count(Work.Read, world.Read(effect).Stacks > 0 && values[1] == world.Current(dummy, Names.Attribute.HEALTH));
                }
                foreach (GrantHandle grant in world.Grants(mage, ref grants))
                {
                    Count(Work.Read, world.Tooltip(grant).Value("cooldown") > world.Read(grant).Cooldown.Seconds);
                }
            }

            private bool Count(Work work, bool isDone = true)
            {
                Counts[(int)work] += isDone ? 1 : 0;
                return isDone;
            }
        }
    }
}

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using static Gasworks.Checks.Duel;
using static Gasworks.Checks.Expect;

namespace Gasworks.Checks
{
    internal static class HookChecks
    {
        public static void HooksRunInOrderAndTheirAnswersCount()
        {
            var host = new Recorder();
            using var duel = new Duel(host);
            host.Heard.Clear();
            duel.World.TryApply(duel.Other, new EffectApplication(Blow, duel.One) { Callers = new[] { new Value<TagId>(Damage, 6) } });
            Equal("Falloff(10) execute(Hit -20 6) base( current( 100>79) 100>79) executed(79)", string.Join(" ", host.Heard));
            duel.World.TryApply(duel.One, new EffectApplication(Might, duel.One), out EffectHandle might);
            Equal(5, duel.World.Read(might).Duration.Seconds);
            host.Vetoes = true;
            duel.Strike();
            Equal(79, duel.OthersHealth);
            duel.World.Host = null;
            duel.Strike();
            Equal(73, duel.OthersHealth);
        }

        public static void AHookQueuesChangesButCannotMakeThem()
        {
            var host = new Recorder();
            using var duel = new Duel(host);
            duel.World.AddTag(duel.One, Marked);
            host.OnStep = hook =>
            {
                Refuses(Mistake.NotNow, () => duel.World.Despawn(duel.Other));
                hook.QueueRemoveTag(duel.One, Marked);
                hook.QueueAddTag(duel.Other, Marked);
                hook.QueueSetBase(duel.Other, Mana, 2);
                hook.QueueApply(duel.Other, new EffectApplication(Might, duel.One));
                hook.QueueDespawn(duel.One);
            };
            duel.World.TryApply(duel.One, new EffectApplication(Bell, duel.One));
            True(host.Heard.Contains("Ring(2 3)") && !duel.World.Contains(duel.One) && duel.World.HasTag(duel.Other, Marked));
            Equal((2.0, 1L), (duel.World.Current(duel.Other, Mana), duel.World.Stacks(duel.Other, Might)));
        }

        public static void ATaskHasInputsAndOutputs()
        {
            var host = new Picker();
            using var duel = new Duel(host);
            duel.World.Grant(duel.One, Smite);
            duel.World.TryActivate(duel.One, Smite);
            Equal("Pick 6", host.Asked);
            var outputs = new[] { new TaskOutput("victims") { Actors = new[] { duel.Other } }, new TaskOutput("power") { Number = 3 } };
            duel.World.FinishTask(host.Task, "picked", outputs);
            Equal(85, duel.OthersHealth);
            duel.World.SetBase(duel.One, Mana, 30);
            duel.World.ChangeCooldowns(duel.One, default, CooldownChange.Reset);
            duel.World.TryActivate(duel.One, Smite);
            Equal((1, true), (duel.World.Cancel(duel.One, default), host.Task.IsNone));
        }

        public static void TheFirstExceptionOfAHookIsThrownOnceAfterTheCall()
        {
            var (host, first) = (new Recorder(), new FormatException("first"));
            using var duel = new Duel(host);
            host.OnFunction = _ => throw first;
            host.OnExecuted = _ => throw new FormatException("second");
            Equal(first, Throws<FormatException>(() => duel.Strike()));
            True(first.StackTrace.Contains(nameof(Recorder.CustomFunction)));
            // The stand-in answered, and the later hooks ran and could read.
            Equal((94.0, "executed(94)"), (duel.OthersHealth, host.Heard.Last()));
            Equal(first, Throws<FormatException>(() => duel.World.Batch(_ => duel.Strike())));
            Equal(first, Throws<FormatException>(() => duel.World.DryRun(_ => throw first)));
            Equal(88, duel.OthersHealth);
        }

        public static void AHookMayUseAnotherWorldAndDisposeOfItsOwn()
        {
            var (host, inner) = (new Recorder(), new Recorder());
            using Duel duel = new Duel(host), other = new Duel(inner);
            host.OnFunction = _ =>
            {
                other.Strike();
                duel.Dispose();
            };
            duel.Strike();
            Equal(("executed(89)", 89.0), (host.Heard.Last(), other.OthersHealth));
            Equal(1, inner.Heard.Count(heard => heard == "executed(89)"));
            Throws<ObjectDisposedException>(() => duel.Strike());
        }

        public static void HooksOutliveACollectionAndFollowACloneToAnotherThread()
        {
            using var duel = new Duel(new Recorder { OnFunction = _ => Collect() });
            Collect();
            using World copy = duel.World.Clone();
            System.Threading.Tasks.Task.Run(() => copy.TryApply(duel.Other, new EffectApplication(Blow, duel.One))).Wait();
            Equal((89.0, 100.0), (copy.Current(duel.Other, Health), duel.OthersHealth));
        }

        /// <summary>Its link is listed in a file, which shows whether the native world is still there.</summary>
        public static void AForgottenWorldIsFreedThoughItsHostPointsBackAtIt()
        {
            string folder = Environment.GetEnvironmentVariable("GASWORKS_GAMES");
            // Mono takes whatever is on a living thread's stack for a reference.
            int listed = 0;
            var thread = new System.Threading.Thread(() => listed = Forget(folder));
            thread.Start();
            thread.Join();
            Collect();
            Collect();
            Equal((1, 0), (listed, Directory.GetFiles(folder).Length));
        }

        public static void EachCallbackIsAsIl2CppNeedsIt()
        {
            const BindingFlags any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static | BindingFlags.DeclaredOnly;
            Type[] types = typeof(World).Assembly.GetTypes();
            var marked = from method in types.SelectMany(type => type.GetMethods(any))
                         from mark in method.CustomAttributes
                         where mark.AttributeType.Name == "MonoPInvokeCallbackAttribute"
                         select Delegate.CreateDelegate((Type)mark.ConstructorArguments[0].Value, method).GetType().Name;
            var native = types.Where(type => type.IsSubclassOf(typeof(Delegate)) && type.Name.StartsWith("gw_", StringComparison.Ordinal));
            True(marked.Any() && marked.ToHashSet().SetEquals(native.Select(type => type.Name)));
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private static int Forget(string folder)
        {
            var host = new Recorder();
            var duel = new Duel(host);
            host.OnStep = _ => duel.Strike();
            duel.World.OpenLink("Forgotten");
            int listed = Directory.GetFiles(folder).Length;
            GC.KeepAlive(duel);
            return listed;
        }

        private static void Collect()
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }

        /// <summary>Doubles Falloff, adds 1 to a loss, and halves durations.</summary>
        private sealed class Recorder : ICustomHost, IExecutionHost, IChangeHost, IDurationHost
        {
            internal List<string> Heard { get; } = new List<string>();

            internal bool Vetoes { get; set; }

            internal Action<Hook> OnFunction { get; set; }

            internal Action<Hook> OnStep { get; set; }

            internal Action<Hook> OnExecuted { get; set; }

            public double? CustomFunction(Hook hook, in CustomCall custom)
            {
                OnFunction?.Invoke(hook);
                Heard.Add($"{custom.Name}({Joined<double>(custom.Arguments.ToArray())})");
                return 2 * custom.Arguments.ToArray()[0];
            }

            public void CustomStep(Hook hook, in CustomCall custom)
            {
                Heard.Add($"{custom.Name}({Joined<double>(custom.Arguments.ToArray())})");
                OnStep(hook);
            }

            public double? BeforeExecute(Hook hook, in Execution execution)
            {
                Heard.Add($"execute({execution.Spec.Effect} {execution.Magnitude} {hook.Caller(Damage)})");
                return Vetoes ? (double?)null : execution.Magnitude - 1;
            }

            public void AfterExecute(Hook hook, in Execution execution)
            {
                Heard.Add($"executed({hook.Current(execution.Actor, execution.Attribute)})");
                OnExecuted?.Invoke(hook);
            }

            public void BeforeBaseChange(Hook hook, in AttributeChange change) => Heard.Add("base(");

            public void BeforeChange(Hook hook, in AttributeChange change) => Heard.Add("current(");

            public void AfterChange(Hook hook, in AttributeChange change) => Heard.Add($"{change.OldValue}>{change.NewValue})");

            public void AfterBaseChange(Hook hook, in AttributeChange change) => AfterChange(hook, change);

            public double AdjustDuration(Hook hook, in SpecInfo spec, Actor target, double seconds) => seconds / 2;
        }

        private sealed class Picker : ITaskHost
        {
            internal string Asked { get; private set; }

            internal TaskHandle Task { get; private set; }

            public bool StartTask(Hook hook, TaskHandle task, string name)
            {
                (Asked, Task) = ($"{name} {hook.Input("reach").Number}", task);
                return true;
            }

            public void StopTask(Hook hook, TaskHandle task) => Task = task == Task ? default : Task;
        }
    }
}

using System;
using static Gasworks.Raw.Native;

namespace Gasworks.Raw
{
    /// <summary>Hands the game's calls to the static callback of a batch, a dry run or a replay.</summary>
    internal readonly unsafe ref struct Nested
    {
        internal static readonly gw_batch_calls_delegate ForBatch = Batch;
        internal static readonly gw_dry_run_calls_delegate ForDryRun = DryRun;
        internal static readonly gw_replay_calls_delegate ForReplay = Replay;

        [ThreadStatic]
        private static (World World, Action<World> Calls, Inbox Inbox) current;

        private readonly (World, Action<World>, Inbox) outer;

        internal Nested(World world, Action<World> calls, Inbox inbox = null)
        {
            outer = current;
            current = (world, calls ?? throw new ArgumentNullException(nameof(calls)), inbox);
        }

        public void Dispose() => current = outer;

        [MonoPInvokeCallback(typeof(gw_batch_calls_delegate))]
        private static void Batch(void* user, ulong world) => Run();

        [MonoPInvokeCallback(typeof(gw_dry_run_calls_delegate))]
        private static void DryRun(void* user, ulong world) => Run();

        [MonoPInvokeCallback(typeof(gw_replay_calls_delegate))]
        private static void Replay(void* user, ulong world) => Run();

        private static void Run()
        {
            using var scope = HookScope.Enter();
            try
            {
                current.World.RunNested(current.Calls, current.Inbox);
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
            }
        }
    }
}

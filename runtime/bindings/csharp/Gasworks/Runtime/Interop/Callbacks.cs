using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Gasworks.Raw
{
    /// <summary>The library's way to a host. IL2CPP can only point at static methods, so each finds its host through the thread.</summary>
    internal static unsafe class Callbacks
    {
        // The library holds only the delegates' addresses, which would not keep them from being collected.
        private static readonly List<Delegate> Kept = new List<Delegate>();

        private static readonly gw_host All = new gw_host
        {
            before_execute = Address<gw_host_before_execute>(BeforeExecute),
            after_execute = Address<gw_host_after_execute>(AfterExecute),
            before_base_change = Address<gw_host_before_base_change>(BeforeBaseChange),
            before_change = Address<gw_host_before_change>(BeforeChange),
            after_change = Address<gw_host_after_change>(AfterChange),
            after_base_change = Address<gw_host_after_base_change>(AfterBaseChange),
            adjust_duration = Address<gw_host_adjust_duration>(AdjustDuration),
            custom_function = Address<gw_host_custom_function>(CustomFunction),
            custom_step = Address<gw_host_custom_step>(CustomStep),
            find_targets = Address<gw_host_find_targets>(FindTargets),
            launch = Address<gw_host_launch>(Launch),
            projectile_place = Address<gw_host_projectile_place>(ProjectilePlace),
            start_task = Address<gw_host_start_task>(StartTask),
            stop_task = Address<gw_host_stop_task>(StopTask),
            place = Address<gw_host_place>(Place),
            turn_to = Address<gw_host_turn_to>(TurnTo),
            set_motion = Address<gw_host_set_motion>(SetMotion),
            teleport = Address<gw_host_teleport>(Teleport),
            spawn = Address<gw_host_spawn>(Spawn),
            allows_aim = Address<gw_host_allows_aim>(AllowsAim),
        };

        /// <summary>Only the hooks that a host has, since a missing one costs nothing.</summary>
        internal static gw_host For(IHost host) => new gw_host
        {
            size = (nuint)sizeof(gw_host),
            before_execute = host is IExecutionHost ? All.before_execute : null,
            after_execute = host is IExecutionHost ? All.after_execute : null,
            before_base_change = host is IChangeHost ? All.before_base_change : null,
            before_change = host is IChangeHost ? All.before_change : null,
            after_change = host is IChangeHost ? All.after_change : null,
            after_base_change = host is IChangeHost ? All.after_base_change : null,
            adjust_duration = host is IDurationHost ? All.adjust_duration : null,
            custom_function = host is ICustomHost ? All.custom_function : null,
            custom_step = host is ICustomHost ? All.custom_step : null,
            find_targets = host is ITargetHost ? All.find_targets : null,
            launch = host is IProjectileHost ? All.launch : null,
            projectile_place = host is IProjectileHost ? All.projectile_place : null,
            start_task = host is ITaskHost ? All.start_task : null,
            stop_task = host is ITaskHost ? All.stop_task : null,
            place = host is IPlaceHost ? All.place : null,
            turn_to = host is IMotionHost ? All.turn_to : null,
            set_motion = host is IMotionHost ? All.set_motion : null,
            teleport = host is IMotionHost ? All.teleport : null,
            spawn = host is ISpawnHost ? All.spawn : null,
            allows_aim = host is IAimHost ? All.allows_aim : null,
        };

        private static void* Address<T>(T callback) where T : Delegate
        {
            Kept.Add(callback);
            return (void*)Marshal.GetFunctionPointerForDelegate(callback);
        }

        [MonoPInvokeCallback(typeof(gw_host_before_execute))]
        private static uint BeforeExecute(void* user, ulong world, gw_execution* execution, double* magnitude)
        {
            using var scope = HookScope.Enter();
            try
            {
                double? answer = ((IExecutionHost)scope.Hook.Host).BeforeExecute(scope.Hook, new Execution(execution));
                *magnitude = answer ?? 0;
                return Given.Flag(answer.HasValue);
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
                return 1;
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_after_execute))]
        private static void AfterExecute(void* user, ulong world, gw_execution* execution)
        {
            using var scope = HookScope.Enter();
            try
            {
                ((IExecutionHost)scope.Hook.Host).AfterExecute(scope.Hook, new Execution(execution));
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_before_base_change))]
        private static void BeforeBaseChange(void* user, ulong world, gw_change* change)
        {
            using var scope = HookScope.Enter();
            try
            {
                ((IChangeHost)scope.Hook.Host).BeforeBaseChange(scope.Hook, new AttributeChange(change));
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_before_change))]
        private static void BeforeChange(void* user, ulong world, gw_change* change)
        {
            using var scope = HookScope.Enter();
            try
            {
                ((IChangeHost)scope.Hook.Host).BeforeChange(scope.Hook, new AttributeChange(change));
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_after_change))]
        private static void AfterChange(void* user, ulong world, gw_change* change)
        {
            using var scope = HookScope.Enter();
            try
            {
                ((IChangeHost)scope.Hook.Host).AfterChange(scope.Hook, new AttributeChange(change));
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_after_base_change))]
        private static void AfterBaseChange(void* user, ulong world, gw_change* change)
        {
            using var scope = HookScope.Enter();
            try
            {
                ((IChangeHost)scope.Hook.Host).AfterBaseChange(scope.Hook, new AttributeChange(change));
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_adjust_duration))]
        private static double AdjustDuration(void* user, ulong world, gw_spec_info* spec, ulong target, double seconds)
        {
            using var scope = HookScope.Enter();
            try
            {
                return ((IDurationHost)scope.Hook.Host).AdjustDuration(scope.Hook, new SpecInfo(spec, null), new Actor(target), seconds);
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
                return seconds;
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_custom_function))]
        private static uint CustomFunction(void* user, ulong world, gw_custom_call* call, double* number)
        {
            using var scope = HookScope.Enter();
            try
            {
                double? answer = ((ICustomHost)scope.Hook.Host).CustomFunction(scope.Hook, new CustomCall(call));
                *number = answer ?? 0;
                return Given.Flag(answer.HasValue);
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_custom_step))]
        private static void CustomStep(void* user, ulong world, gw_custom_call* call)
        {
            using var scope = HookScope.Enter();
            try
            {
                ((ICustomHost)scope.Hook.Host).CustomStep(scope.Hook, new CustomCall(call));
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_find_targets))]
        private static void FindTargets(void* user, ulong world, gw_query* query)
        {
            using var scope = HookScope.Enter();
            try
            {
                ((ITargetHost)scope.Hook.Host).FindTargets(scope.Hook, new TargetQuery(query, null));
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_launch))]
        private static void Launch(void* user, ulong world, gw_projectile* projectile)
        {
            using var scope = HookScope.Enter();
            try
            {
                ((IProjectileHost)scope.Hook.Host).Launch(scope.Hook, new ProjectileInfo(projectile, null));
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_projectile_place))]
        private static uint ProjectilePlace(void* user, ulong world, gw_handle projectile, double* point)
        {
            using var scope = HookScope.Enter();
            try
            {
                Vec3? answer = ((IProjectileHost)scope.Hook.Host).ProjectilePlace(scope.Hook, new ProjectileHandle(projectile));
                *(Vec3*)point = answer ?? default;
                return Given.Flag(answer.HasValue);
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_start_task))]
        private static uint StartTask(void* user, ulong world, gw_task_call* call)
        {
            using var scope = HookScope.Enter();
            try
            {
                return Given.Flag(((ITaskHost)scope.Hook.Host).StartTask(scope.Hook, new TaskHandle(call->task), Strings.Read(call->name)));
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_stop_task))]
        private static void StopTask(void* user, ulong world, gw_handle task)
        {
            using var scope = HookScope.Enter();
            try
            {
                ((ITaskHost)scope.Hook.Host).StopTask(scope.Hook, new TaskHandle(task));
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_place))]
        private static uint Place(void* user, ulong world, ulong actor, gw_placement* placement)
        {
            using var scope = HookScope.Enter();
            try
            {
                Placement? answer = ((IPlaceHost)scope.Hook.Host).Place(scope.Hook, new Actor(actor));
                Placement at = answer ?? default;
                *(Vec3*)placement->position = at.Position;
                *(Vec3*)placement->facing = at.Facing;
                *(Vec3*)placement->up = at.Up;
                return Given.Flag(answer.HasValue);
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_turn_to))]
        private static void TurnTo(void* user, ulong world, ulong actor, gw_targets* aim)
        {
            using var scope = HookScope.Enter();
            try
            {
                ((IMotionHost)scope.Hook.Host).TurnTo(scope.Hook, new Actor(actor), Targets.Read(*aim, null));
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_set_motion))]
        private static void SetMotion(void* user, ulong world, ulong actor, gw_motion* motion)
        {
            using var scope = HookScope.Enter();
            try
            {
                ((IMotionHost)scope.Hook.Host).SetMotion(scope.Hook, new Actor(actor), MotionInfo.Read(motion));
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_teleport))]
        private static void Teleport(void* user, ulong world, ulong actor, double* to)
        {
            using var scope = HookScope.Enter();
            try
            {
                ((IMotionHost)scope.Hook.Host).Teleport(scope.Hook, new Actor(actor), *(Vec3*)to);
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_spawn))]
        private static void Spawn(void* user, ulong world, gw_spawn_info* spawn)
        {
            using var scope = HookScope.Enter();
            try
            {
                ((ISpawnHost)scope.Hook.Host).Spawn(scope.Hook, new SpawnInfo(spawn));
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
            }
        }

        [MonoPInvokeCallback(typeof(gw_host_allows_aim))]
        private static uint AllowsAim(void* user, ulong world, ulong actor, ulong ability, gw_targets* aim)
        {
            using var scope = HookScope.Enter();
            try
            {
                var host = (IAimHost)scope.Hook.Host;
                return Given.Flag(host.AllowsAim(scope.Hook, new Actor(actor), new AbilityId(ability), Targets.Read(*aim, null)));
            }
            catch (Exception thrown)
            {
                scope.Keep(thrown);
                return 0;
            }
        }
    }
}

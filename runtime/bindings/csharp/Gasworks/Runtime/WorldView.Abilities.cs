using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    public abstract unsafe partial class WorldView
    {
        /// <summary>The abilities that an actor can use, oldest first.</summary>
        public Span<GrantHandle> Grants(Actor actor, ref GrantHandle[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, actor.Bits, static (own, key, to, room, count) =>
                gw_grants(own, key, (gw_handle*)to, room, count));
        }

        /// <summary>An actor's oldest grant of an ability, if it has one.</summary>
        public GrantHandle? FindGrant(Actor actor, AbilityId ability)
        {
            using var call = Begin();
            gw_handle grant = default;
            bool isFound = call.Check(gw_grant_find(call.Handle, actor.Bits, ability.Bits, &grant));
            return isFound ? new GrantHandle(grant) : (GrantHandle?)null;
        }

        /// <summary>Reads a grant.</summary>
        public GrantInfo Read(GrantHandle grant)
        {
            using var call = Begin();
            var info = new gw_grant_info { size = (nuint)sizeof(gw_grant_info) };
            call.Check(gw_grant_read(call.Handle, grant.Raw, &info));
            return new GrantInfo(info);
        }

        /// <summary>Whether it would start now; if not, see <see cref="Reason.Last"/>. No hook is asked, so its range passes.</summary>
        public bool CanActivate(GrantHandle grant, in Payload payload = default)
        {
            using var call = Begin();
            return call.Check(gw_grant_check(call.Handle, grant.Raw, payload.Put(call)));
        }

        /// <summary>The same with the answers of the world's host, so its range counts too.</summary>
        public bool CanActivateWithHost(GrantHandle grant, in Payload payload = default)
        {
            using var call = Begin();
            return call.Check(gw_grant_check_with_host(call.Handle, grant.Raw, payload.Put(call)));
        }

        /// <summary>Whether an ability is running on an actor.</summary>
        public bool IsActive(Actor actor, AbilityId ability)
        {
            using var call = Begin();
            uint isActive = default;
            call.Check(gw_is_active(call.Handle, actor.Bits, ability.Bits, &isActive));
            return isActive != 0;
        }

        /// <summary>An actor's running abilities, oldest first.</summary>
        public Span<AbilityHandle> Activations(Actor actor, ref AbilityHandle[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, actor.Bits, static (own, key, to, room, count) =>
                gw_activations(own, key, (gw_handle*)to, room, count));
        }

        /// <summary>Reads one of them.</summary>
        public ActivationInfo Read(AbilityHandle activation)
        {
            using var call = Begin();
            var info = new gw_activation_info { size = (nuint)sizeof(gw_activation_info) };
            call.Check(gw_activation_read(call.Handle, activation.Raw, &info));
            return new ActivationInfo(info);
        }

        /// <summary>One of its graph's variables.</summary>
        public Pin Variable(AbilityHandle activation, string name)
        {
            using var call = Begin();
            var pin = new gw_pin { size = (nuint)sizeof(gw_pin) };
            call.Check(gw_activation_variable(call.Handle, activation.Raw, call.PutText(name), &pin));
            return new Pin(&pin, Pool.Fresh);
        }

        /// <summary>Its waiting nodes, oldest first.</summary>
        public Span<TaskHandle> Tasks(AbilityHandle activation, ref TaskHandle[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, activation.Raw, static (own, key, to, room, count) =>
                gw_activation_tasks(own, key, (gw_handle*)to, room, count));
        }

        /// <summary>The waiting nodes of all of an actor's running abilities.</summary>
        public Span<TaskHandle> Tasks(Actor actor, ref TaskHandle[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, actor.Bits, static (own, key, to, room, count) =>
                gw_tasks(own, key, (gw_handle*)to, room, count));
        }

        /// <summary>Reads a waiting node.</summary>
        public TaskInfo Read(TaskHandle task)
        {
            using var call = Begin();
            var info = new gw_task_info { size = (nuint)sizeof(gw_task_info) };
            call.Check(gw_task_read(call.Handle, task.Raw, &info));
            return new TaskInfo(info);
        }

        /// <summary>Where a waiting node is written.</summary>
        public NodeInfo Node(TaskHandle task)
        {
            using var call = Begin();
            gw_node node = default;
            call.Check(gw_task_node(call.Handle, task.Raw, &node));
            return new NodeInfo(node);
        }

        /// <summary>All that targeting will look for once it has its aim. For another task, the shape is none.</summary>
        public TargetQuery Query(TaskHandle task)
        {
            using var call = Begin();
            var query = new gw_query { size = (nuint)sizeof(gw_query) };
            return call.Check(gw_task_query(call.Handle, task.Raw, &query)) ? new TargetQuery(&query, Pool.Fresh) : default;
        }
    }

    /// <summary>An ability that an actor has: all that an ability bar shows.</summary>
    public readonly struct GrantInfo
    {
        private readonly gw_grant_info raw;

        internal GrantInfo(gw_grant_info raw) => this.raw = raw;

        /// <summary>Which it is.</summary>
        public AbilityId Ability => new AbilityId(raw.ability);

        /// <summary>The button that starts it.</summary>
        public TagId Input => new TagId(raw.input);

        /// <summary>The item that lends it.</summary>
        public Actor Item => new Actor(raw.item);

        /// <summary>Its level.</summary>
        public double Level => raw.level;

        /// <summary>Whether its button is down.</summary>
        public bool IsPressed => raw.is_pressed != 0;

        /// <summary>Whether it is running on the actor.</summary>
        public bool IsActive => raw.is_active != 0;

        /// <summary>Without a cooldown, 1.</summary>
        public long Charges => raw.charges;

        /// <summary>Without a cooldown, 1.</summary>
        public long MostCharges => raw.most_charges;

        /// <summary>Until its cooldown lets it start, shared tags included; for ever if no timer will take such a tag away.</summary>
        public Micros Cooldown => Micros.FromRaw(raw.cooldown);

        /// <summary>The time that a charge still needs to come back.</summary>
        public Micros RechargeLeft => Micros.FromRaw(raw.recharge_left);

        /// <summary>The whole time that it takes.</summary>
        public Micros RechargeWhole => Micros.FromRaw(raw.recharge_whole);

        /// <summary>What is left of its global cooldown.</summary>
        public Micros GlobalLeft => Micros.FromRaw(raw.global_left);

        /// <summary>The whole of that.</summary>
        public Micros GlobalWhole => Micros.FromRaw(raw.global_whole);

        /// <summary>The clock of its cooldown, whose seconds or turns those times are in.</summary>
        public ClockId Clock => new ClockId(raw.clock);
    }

    /// <summary>A running ability.</summary>
    public readonly ref struct ActivationInfo
    {
        internal ActivationInfo(gw_activation_info raw)
        {
            Ability = new AbilityId(raw.ability);
            Item = new Actor(raw.item);
            Targets = Targets.Read(raw.targets, Pool.Fresh);
        }

        /// <summary>Which it is.</summary>
        public AbilityId Ability { get; }

        /// <summary>The item that lends it.</summary>
        public Actor Item { get; }

        /// <summary>What it was aimed at as it started.</summary>
        public Targets Targets { get; }
    }
}

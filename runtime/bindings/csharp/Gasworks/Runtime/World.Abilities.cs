using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    public sealed unsafe partial class World
    {
        /// <summary>Gives an actor an ability, perhaps with a button, and an item that its formulas know. A passive starts at once.</summary>
        public GrantHandle Grant(Actor actor, AbilityId ability, TagId input = default, double level = 1, Actor item = default)
        {
            using var call = Begin();
            var terms = new gw_terms { size = (nuint)sizeof(gw_terms), input = input.Bits, item = item.Bits, level = level, allows_level_zero = 1 };
            gw_handle grant = default;
            call.Check(gw_grant(call.Handle, actor.Bits, ability.Bits, &terms, &grant));
            return new GrantHandle(grant);
        }

        /// <summary>Takes a grant away, and cancels what it is running.</summary>
        public void Revoke(GrantHandle grant)
        {
            using var call = Begin();
            call.Check(gw_revoke(call.Handle, grant.Raw));
        }

        /// <summary>Takes away every grant that matches, and gives how many.</summary>
        public int Revoke(Actor actor, in Filter filter)
        {
            using var call = Begin();
            return Counted(call, gw_revoke_matching(call.Handle, actor.Bits, filter.Put(call)));
        }

        /// <summary>Grants the abilities that an item's template lends.</summary>
        public void Equip(Actor actor, Actor item)
        {
            using var call = Begin();
            call.Check(gw_equip(call.Handle, actor.Bits, item.Bits));
        }

        /// <summary>Takes away the grants that have an item, and gives how many.</summary>
        public int Unequip(Actor actor, Actor item)
        {
            using var call = Begin();
            return Counted(call, gw_unequip(call.Handle, actor.Bits, item.Bits));
        }

        /// <summary>Moves the grants that have an item to another actor, with their cooldowns, and gives how many.</summary>
        public int HandOver(Actor item, Actor from, Actor to)
        {
            using var call = Begin();
            return Counted(call, gw_hand_over(call.Handle, item.Bits, from.Bits, to.Bits));
        }

        /// <summary>Changes the running cooldowns that match, and gives how many.</summary>
        public int ChangeCooldowns(Actor actor, in Filter filter, CooldownChange how, double amount = 0)
        {
            using var call = Begin();
            return Counted(call, gw_change_cooldowns(call.Handle, actor.Bits, filter.Put(call), (uint)how, amount));
        }

        /// <summary>Starts an ability. If its rules deny it, see <see cref="Reason.Last"/>.</summary>
        public bool TryActivate(Actor actor, AbilityId ability, in Payload payload = default) => TryActivate(actor, ability, payload, out _);

        /// <summary>Also gives the activation, which may have ended already.</summary>
        public bool TryActivate(Actor actor, AbilityId ability, in Payload payload, out AbilityHandle activation)
        {
            using var call = Begin();
            gw_handle handle = default;
            bool isDone = call.Check(gw_activate(call.Handle, actor.Bits, ability.Bits, payload.Put(call), &handle));
            activation = new AbilityHandle(handle);
            return isDone;
        }

        /// <summary>The same for the first of an actor's abilities that matches and may start.</summary>
        public bool TryActivate(Actor actor, in Filter filter, in Payload payload, out AbilityHandle activation)
        {
            using var call = Begin();
            gw_handle handle = default;
            bool isDone = call.Check(gw_activate_matching(call.Handle, actor.Bits, filter.Put(call), payload.Put(call), &handle));
            activation = new AbilityHandle(handle);
            return isDone;
        }

        /// <summary>Cancels a running ability.</summary>
        public void Cancel(AbilityHandle activation)
        {
            using var call = Begin();
            call.Check(gw_cancel(call.Handle, activation.Raw));
        }

        /// <summary>Cancels the running abilities that match, and gives how many.</summary>
        public int Cancel(Actor actor, in Filter filter)
        {
            using var call = Begin();
            return Counted(call, gw_cancel_matching(call.Handle, actor.Bits, filter.Put(call)));
        }

        /// <summary>Presses a button, and gives how many abilities that reached. One that cannot start sends <see cref="EventKind.Denied"/>.</summary>
        public int Press(Actor actor, TagId input, in Payload payload = default)
        {
            using var call = Begin();
            return Counted(call, gw_press(call.Handle, actor.Bits, input.Bits, payload.Put(call)));
        }

        /// <summary>The same for the abilities that match, whatever their button.</summary>
        public int Press(Actor actor, in Filter filter, in Payload payload = default)
        {
            using var call = Begin();
            return Counted(call, gw_press_matching(call.Handle, actor.Bits, filter.Put(call), payload.Put(call)));
        }

        /// <summary>Lets go of a button.</summary>
        public void Release(Actor actor, TagId input)
        {
            using var call = Begin();
            call.Check(gw_release(call.Handle, actor.Bits, input.Bits));
        }

        /// <summary>The same for the abilities that match.</summary>
        public void Release(Actor actor, in Filter filter)
        {
            using var call = Begin();
            call.Check(gw_release_matching(call.Handle, actor.Bits, filter.Put(call)));
        }

        /// <summary>Confirms all that waits for the actor's player, each with its own aim, and gives how many tasks did.</summary>
        public int Confirm(Actor actor)
        {
            using var call = Begin();
            return Counted(call, gw_confirm(call.Handle, actor.Bits, null));
        }

        /// <summary>The same with a new aim.</summary>
        public int Confirm(Actor actor, in Targets aim)
        {
            using var call = Begin();
            return Counted(call, gw_confirm(call.Handle, actor.Bits, call.Put(aim.Put(call))));
        }

        /// <summary>Declines all that waits for the actor's player, and gives how many tasks did.</summary>
        public int Decline(Actor actor)
        {
            using var call = Begin();
            return Counted(call, gw_decline(call.Handle, actor.Bits));
        }

        /// <summary>Sends a gameplay event, which starts the abilities that it triggers and ends the waits for it.</summary>
        public void SendEvent(Actor actor, TagId tag, in Payload payload = default)
        {
            using var call = Begin();
            call.Check(gw_send_event(call.Handle, actor.Bits, tag.Bits, payload.Put(call)));
        }

        /// <summary>Gives an aim to targeting that waits for the host.</summary>
        public void SupplyAim(TaskHandle task, in Targets aim)
        {
            using var call = Begin();
            call.Check(gw_supply_aim(call.Handle, task.Raw, call.Put(aim.Put(call))));
        }

        /// <summary>Finishes a host task by one of its exits. An output that is left out is empty.</summary>
        public void FinishTask(TaskHandle task, string exit, ReadOnlySpan<TaskOutput> outputs = default)
        {
            using var call = Begin();
            gw_pin* pins = call.Room<gw_pin>(outputs.Length);
            for (int place = 0; place < outputs.Length; place++)
            {
                pins[place] = Spans.At(outputs, place).Put(call);
            }
            call.Check(gw_finish_task(call.Handle, task.Raw, call.PutText(exit), pins, (nuint)outputs.Length));
            for (int place = 0; place < outputs.Length; place++)
            {
                GC.KeepAlive(Spans.At(outputs, place).Spec);
            }
        }

        /// <summary>Reports that a projectile has reached an actor. It is no hit if the actor fails its filter, or was hit by it before.</summary>
        public bool ProjectileHit(ProjectileHandle projectile, Actor target, Hit? hit = null)
        {
            using var call = Begin();
            gw_hit* where = hit.HasValue ? hit.Value.Put(call) : null;
            uint isHit = default;
            call.Check(gw_projectile_hit(call.Handle, projectile.Raw, target.Bits, where, &isHit));
            return isHit != 0;
        }

        /// <summary>Ends a projectile early, as when it meets a wall.</summary>
        public void EndProjectile(ProjectileHandle projectile)
        {
            using var call = Begin();
            call.Check(gw_end_projectile(call.Handle, projectile.Raw));
        }

        private static int Counted(in Call call, int status) => call.Check(status) ? (int)gw_last_count() : 0;
    }
}

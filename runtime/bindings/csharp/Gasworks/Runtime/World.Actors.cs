using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    public sealed unsafe partial class World
    {
        /// <summary>Adds an actor from a template, or by default one that has nothing. The values replace attributes' starting ones.</summary>
        public Actor Spawn(TemplateId template = default, ReadOnlySpan<Value<AttributeId>> starting = default)
        {
            using var call = Begin();
            ulong actor = default;
            call.Check(gw_spawn(call.Handle, template.Bits, (gw_value*)call.PutAll(starting), (nuint)starting.Length, &actor));
            return new Actor(actor);
        }

        /// <summary>Takes an actor out. Its effects go without follow-ups.</summary>
        public void Despawn(Actor actor)
        {
            using var call = Begin();
            call.Check(gw_despawn(call.Handle, actor.Bits));
        }

        /// <summary>Gives an actor a new body, by the game's own id. Its montages are cancelled, and its looping cues play again.</summary>
        public void SwapAvatar(Actor actor, ulong avatar)
        {
            using var call = Begin();
            call.Check(gw_swap_avatar(call.Handle, actor.Bits, avatar));
        }

        /// <summary>Gives an actor a set's attributes. Those that it has already keep their values.</summary>
        public void AddSet(Actor actor, SetId set)
        {
            using var call = Begin();
            call.Check(gw_add_set(call.Handle, actor.Bits, set.Bits));
        }

        /// <summary>Takes a set's attributes from an actor, except those that another of its sets brings too.</summary>
        public void RemoveSet(Actor actor, SetId set)
        {
            using var call = Begin();
            call.Check(gw_remove_set(call.Handle, actor.Bits, set.Bits));
        }

        /// <summary>Sets an attribute's base. It obeys bounds, but is no execution.</summary>
        public void SetBase(Actor actor, AttributeId attribute, double value)
        {
            using var call = Begin();
            call.Check(gw_set_base(call.Handle, actor.Bits, attribute.Bits, value));
        }

        /// <summary>Adds one to a loose tag's count.</summary>
        public void AddTag(Actor actor, TagId tag)
        {
            using var call = Begin();
            call.Check(gw_add_tag(call.Handle, actor.Bits, tag.Bits));
        }

        /// <summary>Takes one from a loose tag's count, if it is above 0. What effects grant is not touched.</summary>
        public void RemoveTag(Actor actor, TagId tag)
        {
            using var call = Begin();
            call.Check(gw_remove_tag(call.Handle, actor.Bits, tag.Bits));
        }

        /// <summary>Says what this machine is for an actor and its items. A server and its clients do so themselves.</summary>
        public void SetRole(Actor actor, NetRole role)
        {
            using var call = Begin();
            call.Check(gw_set_role(call.Handle, actor.Bits, (uint)role));
        }

        /// <summary>Reports that a wall has stopped an actor's motion, and gives whether it had one.</summary>
        public bool BlockMotion(Actor actor)
        {
            using var call = Begin();
            uint wasMoving = default;
            call.Check(gw_block_motion(call.Handle, actor.Bits, &wasMoving));
            return wasMoving != 0;
        }
    }
}

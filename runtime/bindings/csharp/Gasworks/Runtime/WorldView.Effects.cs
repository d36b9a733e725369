using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    public abstract unsafe partial class WorldView
    {
        /// <summary>An actor's active effects, oldest first.</summary>
        public Span<EffectHandle> Effects(Actor actor, ref EffectHandle[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, actor.Bits, static (own, key, to, room, count) =>
                gw_effects(own, key, (gw_handle*)to, room, count));
        }

        /// <summary>Those that match.</summary>
        public Span<EffectHandle> Effects(Actor actor, in Filter filter, ref EffectHandle[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, (actor, filter: (IntPtr)filter.Put(call)), static (own, key, to, room, count) =>
                gw_effects_matching(own, key.actor.Bits, (gw_filter*)key.filter, (gw_handle*)to, room, count));
        }

        /// <summary>Reads an active effect.</summary>
        public EffectInfo Read(EffectHandle effect)
        {
            using var call = Begin();
            var info = new gw_effect_info { size = (nuint)sizeof(gw_effect_info) };
            call.Check(gw_effect_read(call.Handle, effect.Raw, &info));
            return new EffectInfo(info);
        }

        /// <summary>The stacks of all copies of an effect on an actor.</summary>
        public long Stacks(Actor actor, EffectId effect)
        {
            using var call = Begin();
            uint stacks = default;
            call.Check(gw_stacks(call.Handle, actor.Bits, effect.Bits, &stacks));
            return stacks;
        }

        /// <summary>One of an active effect's vars, spelt as the effect spells it.</summary>
        public double Var(EffectHandle effect, string name)
        {
            using var call = Begin();
            double value = default;
            call.Check(gw_effect_var(call.Handle, effect.Raw, call.PutText(name), &value));
            return value;
        }

        /// <summary>All of them.</summary>
        public Span<Value<Word>> Vars(EffectHandle effect, ref Value<Word>[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, effect.Raw, static (own, key, to, room, count) =>
                gw_effect_vars(own, key, (gw_value*)to, room, count));
        }

        /// <summary>Takes the source's snapshots now, for applying later in the same world.</summary>
        public Spec MakeSpec(in EffectApplication application)
        {
            using var call = Begin();
            ulong spec = default;
            call.Check(gw_spec_new(call.Handle, application.Put(call), &spec));
            return new Spec(spec);
        }

        /// <summary>A copy of an active effect's spec.</summary>
        public Spec SpecOf(EffectHandle effect) => SpecOf(effect.Raw);

        /// <summary>A copy of a projectile's spec.</summary>
        public Spec SpecOf(ProjectileHandle projectile) => SpecOf(projectile.Raw);

        private Spec SpecOf(gw_handle handle)
        {
            using var call = Begin();
            ulong spec = default;
            call.Check(gw_spec_of(call.Handle, handle, &spec));
            return new Spec(spec);
        }
    }

    /// <summary>An active effect.</summary>
    public readonly struct EffectInfo
    {
        private readonly gw_effect_info raw;

        internal EffectInfo(gw_effect_info raw) => this.raw = raw;

        /// <summary>Which it is.</summary>
        public EffectId Effect => new EffectId(raw.effect);

        /// <summary>Who applied it.</summary>
        public Actor Source => new Actor(raw.source);

        /// <summary>Its level.</summary>
        public double Level => raw.level;

        /// <summary>Its stacks.</summary>
        public long Stacks => raw.stacks;

        /// <summary>Whether it is switched off.</summary>
        public bool IsInhibited => raw.is_inhibited != 0;

        /// <summary>Its whole time, or for ever if it stays until it is removed.</summary>
        public Micros Duration => Micros.FromRaw(raw.duration);

        /// <summary>What is left of that.</summary>
        public Micros Remaining => Micros.FromRaw(raw.remaining);

        /// <summary>The clock whose seconds or turns those two are in.</summary>
        public ClockId Clock => new ClockId(raw.clock);
    }
}

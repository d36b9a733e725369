using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    public sealed unsafe partial class World
    {
        /// <summary>Applies an effect. If its rules refuse it, see <see cref="Reason.Last"/>.</summary>
        public bool TryApply(Actor target, in EffectApplication application) => TryApply(target, application, out _);

        /// <summary>Also gives the effect that it started or joined, or none for an instant one.</summary>
        public bool TryApply(Actor target, in EffectApplication application, out EffectHandle effect)
        {
            using var call = Begin();
            gw_handle handle = default;
            bool isDone = call.Check(gw_apply(call.Handle, target.Bits, application.Put(call), &handle));
            effect = new EffectHandle(handle);
            return isDone;
        }

        /// <summary>The same for a spec that was kept.</summary>
        public bool TryApply(Actor target, Spec spec, out EffectHandle effect)
        {
            using var call = Begin();
            using var kept = NativeObject.Hold(spec, nameof(spec));
            gw_handle handle = default;
            bool isDone = call.Check(gw_apply_spec(call.Handle, target.Bits, kept.Handle, &handle));
            effect = new EffectHandle(handle);
            return isDone;
        }

        /// <summary>Takes so many of an effect's stacks, or by default all. With the last, it ends early.</summary>
        public void Remove(EffectHandle effect, int? stacks = null)
        {
            using var call = Begin();
            call.Check(gw_remove(call.Handle, effect.Raw, (uint)Given.AboveZero(stacks, nameof(stacks))));
        }

        /// <summary>The same for each of an actor's effects that matches. It gives how many did.</summary>
        public int Remove(Actor actor, in Filter filter, int? stacks = null)
        {
            using var call = Begin();
            uint most = (uint)Given.AboveZero(stacks, nameof(stacks));
            nuint count = default;
            call.Check(gw_remove_matching(call.Handle, actor.Bits, filter.Put(call), most, &count));
            return (int)count;
        }

        /// <summary>Changes an active effect's level. Its modifiers follow; its duration and period stay.</summary>
        public void SetLevel(EffectHandle effect, double level)
        {
            using var call = Begin();
            call.Check(gw_set_level(call.Handle, effect.Raw, level));
        }

        /// <summary>Changes one of an active effect's caller values.</summary>
        public void SetCaller(EffectHandle effect, TagId tag, double value)
        {
            using var call = Begin();
            call.Check(gw_set_caller(call.Handle, effect.Raw, tag.Bits, value));
        }

        /// <summary>Changes how long an active effect has left.</summary>
        public void SetRemaining(EffectHandle effect, Micros remaining)
        {
            using var call = Begin();
            call.Check(gw_set_remaining(call.Handle, effect.Raw, remaining.Raw));
        }
    }
}

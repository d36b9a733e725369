using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    /// <summary>An effect that is ready to apply, with snapshots of its source. It can be kept, and applied to many.</summary>
    public sealed unsafe class Spec : NativeObject
    {
        internal Spec(ulong bits) : base(new NativeHandle(bits, nameof(Spec), gw_spec_free))
        {
        }

        /// <summary>What it holds.</summary>
        public SpecInfo Read()
        {
            using var call = Begin();
            var info = new gw_spec_info { size = (nuint)sizeof(gw_spec_info) };
            call.Check(gw_spec_read(call.Handle, &info));
            return new SpecInfo(&info, Pool.Fresh);
        }

        /// <summary>One of its caller values, if that was set.</summary>
        public double? Caller(TagId tag)
        {
            using var call = Begin();
            double value = default;
            return call.Check(gw_spec_caller(call.Handle, tag.Bits, &value)) ? value : (double?)null;
        }
    }

    /// <summary>What a spec holds. In a hook, <see cref="Hook.Caller"/> reads its caller values.</summary>
    public readonly unsafe ref struct SpecInfo
    {
        private readonly gw_spec_info raw;

        internal SpecInfo(gw_spec_info* info, Pool pool)
        {
            raw = info == null ? default : *info;
            Context = Context.Read(raw.context, pool);
            Aim = Vec3.Read(raw.aim);
        }

        /// <summary>None if it is the ability itself at work, as in paying a cost.</summary>
        public EffectId Effect => new EffectId(raw.effect);

        /// <summary>The ability that it came from.</summary>
        public AbilityId Ability => new AbilityId(raw.ability);

        /// <summary>Who applies it.</summary>
        public Actor Source => new Actor(raw.source);

        /// <summary>Its level.</summary>
        public double Level => raw.level;

        /// <summary>Its circumstances.</summary>
        public Context Context { get; }

        /// <summary>The point that it is aimed at.</summary>
        public Vec3? Aim { get; }
    }
}

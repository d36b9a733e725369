using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    public abstract partial class WorldView
    {
        /// <summary>The tooltip of an ability that an actor has, by default at its own level.</summary>
        public Tooltip Tooltip(GrantHandle grant, double? level = null) => new Tooltip(this, new gw_tooltip { handle = grant.Raw }, level);

        /// <summary>The tooltip of an active effect, by default at its own level.</summary>
        public Tooltip Tooltip(EffectHandle effect, double? level = null) => new Tooltip(this, new gw_tooltip { handle = effect.Raw }, level);

        /// <summary>The tooltip of an ability or an effect, which the actor need not have, by default at level 1.</summary>
        public Tooltip Tooltip(Actor actor, AnyId asset, double? level = null) =>
            new Tooltip(this, new gw_tooltip { actor = actor.Bits, id = asset.Bits }, level);
    }

    /// <summary>The numbers that a cast would use at the moment of asking. On a client, one that only the server knows is NaN.</summary>
    public readonly unsafe struct Tooltip
    {
        private readonly WorldView world;
        private readonly gw_tooltip raw;

        internal Tooltip(WorldView world, gw_tooltip of, double? level)
        {
            this.world = world;
            raw = of;
            raw.size = (nuint)sizeof(gw_tooltip);
            raw.level = level ?? 0;
            raw.allows_level_zero = Given.Flag(level.HasValue);
        }

        /// <summary>Fills the numbers into a text, such as a translation, or by default into the asset's own.</summary>
        public string Text(string written = null)
        {
            using var call = Begin();
            return call.Text((raw, written: (IntPtr)call.PutText(written)), static (own, key, to, room, count) =>
                gw_tooltip_text(own, &key.raw, (byte*)key.written, (byte*)to, room, count));
        }

        /// <summary>One number, such as "damage", "cooldown" or "cost.Mana", if it has one of that name.</summary>
        public double? Value(string name)
        {
            using var call = Begin();
            double value = default;
            return call.Check(gw_tooltip_value(call.Handle, call.Put(raw), call.PutText(name), &value)) ? value : (double?)null;
        }

        /// <summary>The same for an ability at exactly this level, whatever tunes its level has.</summary>
        public double? ValueAtRank(string name, uint rank)
        {
            using var call = Begin();
            double value = default;
            bool isThere = call.Check(gw_tooltip_value_at_rank(call.Handle, call.Put(raw), call.PutText(name), rank, &value));
            return isThere ? value : (double?)null;
        }

        /// <summary>Every number that it has.</summary>
        public Span<Value<Word>> Values(ref Value<Word>[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, raw, static (own, key, to, room, count) =>
                gw_tooltip_values(own, &key, (gw_value*)to, room, count));
        }

        /// <summary>What an ability's commit would take from each attribute.</summary>
        public Span<Value<AttributeId>> Costs(ref Value<AttributeId>[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, raw, static (own, key, to, room, count) =>
                gw_tooltip_costs(own, &key, (gw_value*)to, room, count));
        }

        /// <summary>Accounts for one of an ability's numbers. It is empty if there is none of that name.</summary>
        public Span<ExplanationLine> Explain(string name, ref ExplanationLine[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, (raw, name: (IntPtr)call.PutText(name)), static (own, key, to, room, count) =>
                gw_tooltip_explain(own, &key.raw, (byte*)key.name, (gw_line*)to, room, count));
        }

        private Call Begin() => (world ?? throw new InvalidOperationException("This tooltip is of no world.")).Begin();
    }
}

using System.Runtime.InteropServices;
using Gasworks.Raw;

namespace Gasworks
{
    /// <summary>One line of an explanation. Each <see cref="LineKind"/> says which properties it sets.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ExplanationLine
    {
        private readonly gw_line raw;

        /// <summary>What it is.</summary>
        public LineKind Kind => (LineKind)raw.kind;

        /// <summary>It is under the latest line with a lesser depth.</summary>
        public int Depth => (int)raw.depth;

        /// <summary>What it came to.</summary>
        public double Value => raw.value;

        /// <summary>What it started from.</summary>
        public double Input => raw.input;

        /// <summary>A formula, a reading or a channel.</summary>
        public string Text => Ids.Name(raw.text);

        /// <summary>The asset in which a formula is written.</summary>
        public string Asset => Ids.Name(raw.asset);

        /// <summary>Its field there.</summary>
        public string Field => Ids.Name(raw.field);

        /// <summary>An attribute or an effect.</summary>
        public AnyId Id => new AnyId(raw.id);

        /// <summary>The active effect of a modifier or a tune.</summary>
        public EffectHandle Handle => new EffectHandle(raw.handle);

        /// <summary>An attribute's holder, or an effect's source.</summary>
        public Actor Actor => new Actor(raw.actor);

        /// <summary>What a modifier or a tune does.</summary>
        public ModifierOp Op => (ModifierOp)raw.op;

        /// <summary>Which modifiers a channel lets through.</summary>
        public Keep Keep => (Keep)raw.keep;

        /// <summary>An effect's stacks.</summary>
        public long Stacks => raw.stacks;

        /// <summary>Whether they scale a modifier.</summary>
        public bool Scales => raw.scales != 0;

        /// <summary>Why a modifier does not count; null if it does.</summary>
        public Ignored? Ignored => raw.ignored == 0 ? (Ignored?)null : (Ignored)raw.ignored;

        /// <summary>The tag or the effect that it is ignored for.</summary>
        public AnyId Because => new AnyId(raw.because);

        /// <summary>Whether that tag is held and may not be, rather than lacking.</summary>
        public bool IsHeld => raw.is_held != 0;
    }
}

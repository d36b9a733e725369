using System;
using Gasworks.Raw;

namespace Gasworks
{
    /// <summary>A node that is waiting. For targeting, it has what a reticle needs.</summary>
    public readonly struct TaskInfo
    {
        private readonly gw_task_info raw;

        internal TaskInfo(gw_task_info raw) => this.raw = raw;

        /// <summary>The ability that it is in.</summary>
        public AbilityId Ability => new AbilityId(raw.ability);

        /// <summary>What it needs.</summary>
        public Waiting Waiting => (Waiting)raw.waiting;

        /// <summary>Where it will look.</summary>
        public Shape Shape => (Shape)raw.shape;

        /// <summary>Infinite if there is no limit.</summary>
        public double Range => raw.range;

        /// <summary>Of a circle, or half the width of a line.</summary>
        public double Radius => raw.radius;

        /// <summary>The whole width of a cone, in degrees.</summary>
        public double Angle => raw.angle;
    }

    /// <summary>Where a node is written.</summary>
    public readonly struct NodeInfo
    {
        private readonly gw_node raw;

        internal NodeInfo(gw_node raw) => this.raw = raw;

        /// <summary>In its graph.</summary>
        public string Name => Ids.Name(raw.name);

        /// <summary>Its name, after that of its sub-graph if it is in one: "Cleave/hit".</summary>
        public string Path => Ids.Name(raw.path);

        /// <summary>Such as "WaitDelay"; empty for an entry.</summary>
        public string Kind => Ids.Name(raw.kind);

        /// <summary>Empty if it is in the ability's own graph.</summary>
        public string SubGraph => Ids.Name(raw.sub_graph);
    }

    /// <summary>One input or output of a node, or a variable. Only the property for its kind counts.</summary>
    public readonly unsafe ref struct Pin
    {
        private readonly gw_pin raw;

        internal Pin(gw_pin* pin, Pool pool)
        {
            raw = pin == null ? default : *pin;
            Spec = raw.spec == 0 ? null : new Spec(raw.spec);
            Targets = Targets.Read(raw.targets, pool);
            Effects = Pool.Keep<EffectHandle>(pool, raw.effects, raw.effect_count);
        }

        /// <summary>What it holds.</summary>
        public PinKind Kind => (PinKind)raw.kind;

        /// <summary>For a condition, 0 or 1. An input of another kind has here what a formula would read.</summary>
        public double Number => raw.number;

        /// <summary>Its tag.</summary>
        public TagId Tag => new TagId(raw.tag);

        /// <summary>Its actors and its point.</summary>
        public Targets Targets { get; }

        /// <summary>The game's to dispose of. In an event it is null.</summary>
        public Spec Spec { get; }

        /// <summary>Its active effects.</summary>
        public ReadOnlySpan<EffectHandle> Effects { get; }
    }

    /// <summary>One output of a host task. Set the property for the kind that the project declares.</summary>
    public unsafe struct TaskOutput
    {
        /// <summary>An empty one.</summary>
        public TaskOutput(string name) : this() => Name = name;

        /// <summary>As the project declares it.</summary>
        public string Name { get; }

        /// <summary>For a condition, 0 or 1.</summary>
        public double Number { get; set; }

        /// <summary>A tag.</summary>
        public TagId Tag { get; set; }

        /// <summary>Actors.</summary>
        public ReadOnlyMemory<Actor> Actors { get; set; }

        /// <summary>A point, which goes with the actors.</summary>
        public Vec3? Point { get; set; }

        /// <summary>A spec, which stays the game's.</summary>
        public Spec Spec { get; set; }

        /// <summary>Active effects.</summary>
        public ReadOnlyMemory<EffectHandle> Effects { get; set; }

        internal readonly gw_pin Put(in Call call) => new gw_pin
        {
            size = (nuint)sizeof(gw_pin),
            name = call.PutText(Name),
            number = Number,
            tag = Tag.Bits,
            targets = new Targets(Actors.Span, Point).Put(call),
            spec = Spec?.Bits ?? 0,
            effects = (gw_handle*)call.PutAll(Effects.Span),
            effect_count = (nuint)Effects.Length,
        };
    }
}

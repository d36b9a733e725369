using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    /// <summary>The world as a hook sees it. It can be read, and a change is queued until the present call or scheduled item is done.</summary>
    public sealed unsafe class Hook : WorldView
    {
        internal Hook(NativeHandle handle) : base(handle)
        {
        }

        internal IHost Host { get; set; }

        private protected override Hook Hooks => this;

        /// <summary>In a hook that has a spec: one of its caller values, if that was set.</summary>
        public double? Caller(TagId tag)
        {
            using var call = Begin();
            double value = default;
            return call.Check(gw_hook_caller(call.Handle, tag.Bits, &value)) ? value : (double?)null;
        }

        /// <summary>In <see cref="ITaskHost.StartTask"/>: one of the task's inputs.</summary>
        public Pin Input(string name)
        {
            using var call = Begin();
            var pin = new gw_pin { size = (nuint)sizeof(gw_pin) };
            call.Check(gw_hook_input(call.Handle, call.PutText(name), &pin));
            return new Pin(&pin, Pool.Fresh);
        }

        /// <summary>In <see cref="ITargetHost.FindTargets"/>: the answer, which is copied.</summary>
        public void Found(in Targets found)
        {
            using var call = Begin();
            call.Check(gw_hook_found(call.Handle, call.Put(found.Put(call))));
        }

        /// <summary>Queues an application. Whatever would be a mistake by the time that it runs is dropped, as for all that is queued.</summary>
        public void QueueApply(Actor target, in EffectApplication application)
        {
            using var call = Begin();
            call.Check(gw_queue_apply(call.Handle, target.Bits, application.Put(call)));
        }

        /// <summary>Queues the application of a spec.</summary>
        public void QueueApply(Actor target, Spec spec)
        {
            using var call = Begin();
            using var kept = NativeObject.Hold(spec, nameof(spec));
            call.Check(gw_queue_apply_spec(call.Handle, target.Bits, kept.Handle));
        }

        /// <summary>Queues the removal of all of an effect's stacks.</summary>
        public void QueueRemove(EffectHandle effect)
        {
            using var call = Begin();
            call.Check(gw_queue_remove(call.Handle, effect.Raw));
        }

        /// <summary>Queues <see cref="World.AddTag"/>.</summary>
        public void QueueAddTag(Actor actor, TagId tag)
        {
            using var call = Begin();
            call.Check(gw_queue_add_tag(call.Handle, actor.Bits, tag.Bits));
        }

        /// <summary>Queues <see cref="World.RemoveTag"/>.</summary>
        public void QueueRemoveTag(Actor actor, TagId tag)
        {
            using var call = Begin();
            call.Check(gw_queue_remove_tag(call.Handle, actor.Bits, tag.Bits));
        }

        /// <summary>Queues <see cref="World.SetBase"/>.</summary>
        public void QueueSetBase(Actor actor, AttributeId attribute, double value)
        {
            using var call = Begin();
            call.Check(gw_queue_set_base(call.Handle, actor.Bits, attribute.Bits, value));
        }

        /// <summary>Queues an activation.</summary>
        public void QueueActivate(Actor actor, AbilityId ability, in Payload payload = default)
        {
            using var call = Begin();
            call.Check(gw_queue_activate(call.Handle, actor.Bits, ability.Bits, payload.Put(call)));
        }

        /// <summary>Queues <see cref="World.SendEvent"/>.</summary>
        public void QueueSendEvent(Actor actor, TagId tag, in Payload payload = default)
        {
            using var call = Begin();
            call.Check(gw_queue_send_event(call.Handle, actor.Bits, tag.Bits, payload.Put(call)));
        }

        /// <summary>Queues <see cref="World.Despawn"/>.</summary>
        public void QueueDespawn(Actor actor)
        {
            using var call = Begin();
            call.Check(gw_queue_despawn(call.Handle, actor.Bits));
        }
    }

    /// <summary>A modifier or a step that changes base.</summary>
    public readonly unsafe ref struct Execution
    {
        private readonly gw_execution* raw;

        internal Execution(gw_execution* raw) => this.raw = raw;

        /// <summary>Whose attribute it is.</summary>
        public Actor Actor => new Actor(raw->actor);

        /// <summary>What it changes.</summary>
        public AttributeId Attribute => new AttributeId(raw->attribute);

        /// <summary>Who changes it.</summary>
        public Actor Source => new Actor(raw->source);

        /// <summary>After scaling by stacks.</summary>
        public double Magnitude => raw->magnitude;

        /// <summary>The effect at work.</summary>
        public SpecInfo Spec => new SpecInfo(raw->spec, null);
    }

    /// <summary>One value of an attribute changing.</summary>
    public readonly unsafe struct AttributeChange
    {
        private readonly gw_change raw;

        internal AttributeChange(gw_change* raw) => this.raw = *raw;

        /// <summary>Whose attribute it is.</summary>
        public Actor Actor => new Actor(raw.actor);

        /// <summary>What changes.</summary>
        public AttributeId Attribute => new AttributeId(raw.attribute);

        /// <summary>The value before.</summary>
        public double OldValue => raw.old_value;

        /// <summary>The value after.</summary>
        public double NewValue => raw.new_value;
    }

    /// <summary>A custom function or step that is being called.</summary>
    public readonly unsafe ref struct CustomCall
    {
        private readonly gw_custom_call* raw;

        internal CustomCall(gw_custom_call* raw) => this.raw = raw;

        /// <summary>Which it is.</summary>
        public string Name => Strings.Read(raw->name);

        /// <summary>What it is passed.</summary>
        public ReadOnlySpan<double> Arguments => new ReadOnlySpan<double>(raw->arguments, (int)raw->argument_count);

        /// <summary>The formula's or the step's source.</summary>
        public Actor Source => new Actor(raw->source);

        /// <summary>Its target.</summary>
        public Actor Target => new Actor(raw->target);

        /// <summary>The effect at work. If there is none, its source is nobody.</summary>
        public SpecInfo Spec => new SpecInfo(raw->spec, null);
    }
}

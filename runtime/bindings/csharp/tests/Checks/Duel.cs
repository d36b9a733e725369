using System;
using System.Collections.Generic;

namespace Gasworks.Checks
{
    /// <summary>Two dummies of the small project, with 100 Health, 4 Power and 30 Mana.</summary>
    internal sealed class Duel : IDisposable
    {
        internal static readonly AttributeId Health = new AttributeId("Health"), Power = new AttributeId("Power"), Mana = new AttributeId("Mana");
        internal static readonly EffectId Blow = new EffectId("Hit"), Might = new EffectId("Might"), Ward = new EffectId("Ward"), Bell = new EffectId("Bell");
        internal static readonly AbilityId Smite = new AbilityId("Smite"), Bolt = new AbilityId("Bolt");
        internal static readonly TagId Damage = new TagId("Data.Damage"), Marked = new TagId("State.Marked"), Fire = new TagId("Input.Fire");
        internal static readonly TemplateId Dummy = new TemplateId("Dummy");

        internal Duel(IHost host = null)
        {
            World = new World(Program.Small, 1) { Host = host };
            One = World.Spawn(Dummy);
            Other = World.Spawn(Dummy);
        }

        internal World World { get; }

        internal Actor One { get; }

        internal Actor Other { get; }

        internal double OthersHealth => World.Current(Other, Health);

        /// <summary>It takes 5 Health.</summary>
        internal bool Strike() => World.TryApply(Other, new EffectApplication(Blow, One));

        internal List<WorldEvent> Events()
        {
            var events = new List<WorldEvent>();
            foreach (WorldEvent each in World.TakeEvents())
            {
                events.Add(each);
            }
            return events;
        }

        public void Dispose() => World.Dispose();
    }
}

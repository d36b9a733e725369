using System;

namespace Gasworks.Checks
{
    /// <summary>For each line that it is sent, it plays a second of Bleed, and prints whether an editor is attached, the swaps and the damage.</summary>
    internal static class LinkedGame
    {
        internal static void Play()
        {
            using var world = new World(Program.Sample, 7);
            Actor hero = world.Spawn(Names.Template.HERO), dummy = world.Spawn(Names.Template.DUMMY);
            using LiveLink link = world.OpenLink("Arena ✓");
            Console.WriteLine($"{link.Address} {link.Token}");
            while (Console.ReadLine() != null)
            {
                world.SetBase(dummy, Names.Attribute.HEALTH, 1000);
                world.TryApply(dummy, new EffectApplication(Names.Effect.BLEED, hero), out EffectHandle bleed);
                world.Advance(Micros.FromSeconds(1));
                world.Remove(bleed);
                Console.WriteLine($"{link.IsAttached} {world.Swaps} {1000 - world.Current(dummy, Names.Attribute.HEALTH)}");
            }
        }
    }
}

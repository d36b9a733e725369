using System;
using System.Linq;
using static System.FormattableString;

namespace Gasworks.Arena
{
    /// <summary>One scenario's world, played in frames. It prints what happens, and numbers the actors as they come.</summary>
    internal sealed class Game : IDisposable
    {
        private static readonly Micros Frame = new Micros(10_000);

        private readonly Library library;
        private readonly bool reloads;
        private byte[] save;

        internal Game(Library library, bool reloads)
        {
            this.library = library;
            this.reloads = reloads;
            World = new World(library, seed: 7) { Host = Floor };
            World.Listen(Topics.All);
        }

        internal World World { get; }

        internal Floor Floor { get; } = new Floor();

        /// <summary>The game's AI, which has its turn after each frame.</summary>
        internal Action Think { get; set; }

        internal Actor Spawn(TemplateId template, double x, double y, params Value<AttributeId>[] values)
        {
            Actor actor = World.Spawn(template, values);
            Floor.Bodies.Add(new Body(actor, new Vector2D(x, y)));
            return actor;
        }

        /// <summary>Plays up to a time. A frame is cut short where something of the game's is due.</summary>
        internal World At(double seconds)
        {
            Micros end = Micros.FromSeconds(seconds);
            for (Settle(); World.Now < end || Floor.NextDue <= end; Settle())
            {
                if (Floor.NextDue <= World.Now)
                {
                    Floor.ReportNext(World);
                }
                else
                {
                    World.Advance(new[] { World.Now + Frame, Floor.NextDue, end }.Min() - World.Now);
                }
            }
            if (reloads)
            {
                World.Restore(World.Save(ref save));
                World.SwapLibrary(library);
            }
            return World;
        }

        internal void ShowPlaces()
        {
            foreach (Body body in Floor.Bodies.Where(body => World.Contains(body.Actor)))
            {
                Vector2D at = body.At(World.Now);
                Console.WriteLine(Invariant($"{Number(body.Actor)} stands at {at.X:F3}, {at.Y:F3}"));
            }
        }

        public void Dispose() => World.Dispose();

        private void Settle()
        {
            Think?.Invoke();
            foreach (WorldEvent happened in World.TakeEvents())
            {
                if (happened.Kind == EventKind.ProjectileEnded)
                {
                    Floor.Forget(happened.ProjectileHandle);
                }
                if (Words(happened) is FormattableString words)
                {
                    Console.WriteLine(Invariant($"{happened.At.Seconds:F6} {Number(happened.Actor)} {Invariant(words)}"));
                }
            }
        }

        private FormattableString Words(in WorldEvent e)
        {
            switch (e.Kind)
            {
                case EventKind.AttributeChanged: return $"{e.Attribute} {e.OldValue:F9} -> {e.Value:F9}";
                case EventKind.Executed: return $"takes {e.Value:F9} from {Number(e.Other)}, with {e.Context.Fields.Length} fields";
                case EventKind.TagChanged: return $"holds {e.Tag} x{e.Count}";
                case EventKind.Applied: return $"gets {e.Effect} x{e.Count}";
                case EventKind.Removed: return $"loses {e.Effect}{(e.Flag ? ", expired" : "")}";
                case EventKind.CuePlayed: return $"shows {e.Cue} {e.Magnitude:F9}";
                case EventKind.MontageStarted: return $"plays {e.Montage}";
                case EventKind.Activated: return $"starts {e.Ability}";
                case EventKind.Denied: return $"cannot {e.Ability}: {e.Text}";
                case EventKind.CooldownChanged: return $"has {e.Count} of {e.Ability}";
                case EventKind.Ended: return $"ends {e.Ability}{(e.Flag ? ", cancelled" : "")}";
                case EventKind.MotionBlocked: return $"meets a wall";
                case EventKind.Despawned: return $"goes";
                case EventKind.Warning: return $"warns: {e.Text}";
                default: return null;
            }
        }

        private int Number(Actor actor) => Floor.Bodies.FindIndex(body => body.Actor == actor);
    }
}

using System.IO;
using System.Linq;
using static Gasworks.Checks.Expect;
using static Gasworks.Names;

namespace Gasworks.Checks
{
    internal static class SpaceChecks
    {
        public static void ADashIsReadAndSteppedAndBlocked()
        {
            using var world = new World(Program.Sample, 7) { Host = new Origin() };
            Actor mage = world.Spawn(Template.MAGE);
            True(world.Motion(mage) == null && world.MotionStep(mage, 1, default) == null && world.Speed(mage) > 0);
            world.TryActivate(mage, Ability.DASH);
            MotionInfo dash = world.Motion(mage).Value;
            Equal(new Vec3(0, 0, 1), dash.Direction);
            Equal(new Vec3(1, 2, 3 + (dash.Speed / 8)), world.MotionStep(mage, 0.125, new Vec3(1, 2, 3)));
            AbilityHandle[] running = null;
            TaskHandle[] tasks = null;
            Equal(Ability.DASH, world.Read(world.Activations(mage, ref running)[0]).Ability);
            Equal("WaitEffectRemoved", world.Node(world.Tasks(mage, ref tasks)[0]).Kind);
            True(world.BlockMotion(mage) && !world.BlockMotion(mage));
        }

        public static void ASummonKnowsItsMakerAndItsSide()
        {
            using var world = new World(Program.Sample, 7) { Host = new Origin() };
            Actor witch = world.Spawn(Template.MAGE), dummy = world.Spawn(Template.DUMMY);
            world.AddSet(witch, Set.SORCERY);
            GrantHandle raise = world.Grant(witch, Ability.RAISE_SKELETON);
            var far = new Vec3(100, 0, 0);
            True(world.CanActivate(raise, far) && !world.CanActivateWithHost(raise, far));
            Equal((Why.Range, 100.0), (Reason.Last.Value.Why, Reason.Last.Value.Distance));
            Equal(1, world.Press(witch, new Filter { Only = Ability.RAISE_SKELETON }, new Vec3(1, 0, 0)));
            world.Revoke(raise);
            Actor[] buffer = null;
            Actor skeleton = world.Spawns(witch, ref buffer).ToArray().Single();
            Equal((witch, Template.SKELETON, null), (world.Maker(skeleton), world.SpawnedFrom(skeleton), world.FindGrant(witch, Ability.RAISE_SKELETON)));
            True(world.AreAllies(witch, skeleton) && !world.AreAllies(skeleton, dummy));
            Equal((1.0, 0.0), (world.Rate(witch, ClockId.World), world.Rate(witch, ClockId.Turn)));
        }

        public static void ADeckIsALink()
        {
            using Library library = Library.Compile(Path.Combine(Program.Repository, "sample-tactics"));
            using Playback playback = Playback.OfScenario(library, "DrawDiscardReshuffle");
            playback.Advance(playback.End);
            (Actor[] actors, TagId[] tags, LinkMember[] members, int seen) = (null, null, null, 0);
            foreach (Actor actor in playback.Actors(ref actors))
            {
                foreach (TagId tag in library.Names(ref tags))
                {
                    LinkMember[] linked = playback.Linked(actor, tag, ref members).ToArray();
                    True(linked.All(member => playback.Contains(member.Actor)));
                    True(linked.Length == 0 || linked.Length == playback.Measure($"links({playback.NameOf(actor)}, '{tag}')"));
                    seen += linked.Length;
                }
            }
            True(seen > 1);
        }

        /// <summary>Everyone stands at the origin, and faces as in Unity.</summary>
        private sealed class Origin : IPlaceHost
        {
            public Placement? Place(Hook hook, Actor actor) => new Placement(default, new Vec3(0, 0, 1), new Vec3(0, 1, 0));
        }
    }
}

using System;
using System.IO;
using System.Linq;
using static Gasworks.Names;

namespace Gasworks.Arena
{
    /// <summary>Acts out some of the sample's scenarios. With --reload, it also saves, restores and swaps its library before every move.</summary>
    internal static class Program
    {
        private static void Main(string[] arguments)
        {
            using Library library = Library.Load(File.ReadAllBytes(arguments[0]));
            var scenarios = new Action<Game>[]
            {
                BleedBursts, BlockArmorAndCrit, FireballBurns, MeteorSparesAllies, TwoDashes, LungeThenStrike, HoldToCharge,
                DashStopsAtAWall, ArrowLeavesAPool, SkeletonsScaleAndAreCapped, VenomByTurns,
            };
            foreach (Action<Game> play in scenarios)
            {
                Console.WriteLine("# " + play.Method.Name);
                using var game = new Game(library, arguments.Any(argument => argument == "--reload"));
                play(game);
                game.ShowPlaces();
            }
        }

        private static Value<AttributeId> With(AttributeId attribute, double value) => new Value<AttributeId>(attribute, value);

        private static Actor Combatant(Game game, double x, double y, double team = 0)
        {
            Actor actor = game.Spawn(default, x, y);
            game.World.AddSet(actor, Set.COMBAT);
            game.World.SetBase(actor, Names.Attribute.TEAM, team);
            return actor;
        }

        private static void BleedBursts(Game game)
        {
            Actor hero = game.Spawn(Template.HERO, 0, 0), dummy = game.Spawn(Template.DUMMY, 5, 0);
            foreach (int second in new[] { 0, 1, 2, 3, 4, 6, 7 })
            {
                game.At(second).TryApply(dummy, new EffectApplication(Effect.BLEED, hero));
            }
            game.At(14);
        }

        private static void BlockArmorAndCrit(Game game)
        {
            Actor hero = game.Spawn(Template.HERO, 0, 0, With(Names.Attribute.CRIT_CHANCE, 0));
            Actor duelist = game.Spawn(Template.HERO, 5, 0, With(Names.Attribute.CRIT_CHANCE, 1));
            Actor knight = game.Spawn(Template.KNIGHT, 5, 2, With(Names.Attribute.BLOCK_CHANCE, 0));
            Actor guard = game.Spawn(Template.KNIGHT, 5, -2, With(Names.Attribute.BLOCK_CHANCE, 1));
            for (int blow = 0; blow < 4; blow++)
            {
                game.At(1 + blow).TryApply(blow % 2 == 0 ? knight : guard, new EffectApplication(Effect.STRIKE, blow < 2 ? hero : duelist));
            }
            game.At(5);
        }

        private static void FireballBurns(Game game)
        {
            Actor mage = game.Spawn(Template.MAGE, 0, 0, With(Names.Attribute.MANA, 32));
            game.Spawn(Template.HERO, 3, 0);
            Actor dummy = game.Spawn(Template.DUMMY, 7, 0);
            game.Spawn(Template.DUMMY, 9, 0);
            game.At(1).TryActivate(mage, Ability.FIREBALL, dummy);
            game.At(1.2);
            game.At(1.5);
            game.At(6).TryActivate(mage, Ability.FIREBALL, dummy);
            game.At(8);
        }

        private static void MeteorSparesAllies(Game game)
        {
            Actor mage = game.Spawn(Template.MAGE, 0, 0);
            game.Spawn(Template.DUMMY, 8, 1);
            game.Spawn(Template.KNIGHT, 10, -1);
            game.Spawn(Template.HERO, 6, -1);
            Actor runner = game.Spawn(Template.DUMMY, 8, -2);
            game.At(0.5).TryActivate(mage, Ability.METEOR);
            game.At(1).Decline(mage);
            game.At(2).TryActivate(mage, Ability.METEOR);
            game.At(3).Confirm(mage, new Vec3(8, 0, 0));
            game.At(3.5);
            game.Floor[runner].From = new Vector2D(8, -4);
            game.At(7);
        }

        private static void TwoDashes(Game game)
        {
            Actor mage = game.Spawn(Template.MAGE, 0, 0);
            for (int second = 1; second <= 3; second++)
            {
                game.At(second).TryActivate(mage, Ability.DASH);
                game.At(second + 0.1);
            }
            game.At(10);
        }

        private static void LungeThenStrike(Game game)
        {
            Actor fencer = game.Spawn(Template.FENCER, 0, 0), dummy = game.Spawn(Template.DUMMY, 5, 0);
            game.At(1).TryActivate(fencer, Ability.LUNGE, dummy);
            game.At(1.1);
            game.At(2);
        }

        private static void HoldToCharge(Game game)
        {
            Actor gunner = game.Spawn(Template.GUNNER, 0, 0), dummy = game.Spawn(Template.DUMMY, 5, 0);
            game.At(1).Press(gunner, Tag.INPUT_SKILL6, dummy);
            game.At(1.5).Release(gunner, Tag.INPUT_SKILL6);
            game.At(3).Press(gunner, Tag.INPUT_SKILL6, dummy);
            game.At(6).Release(gunner, Tag.INPUT_SKILL6);
            game.At(8).Press(gunner, Tag.INPUT_SKILL6, dummy);
            game.At(9).TryApply(gunner, new EffectApplication(Effect.STUN, dummy));
            game.At(9.5).Release(gunner, Tag.INPUT_SKILL6);
            game.At(12);
        }

        private static void DashStopsAtAWall(Game game)
        {
            Actor mage = game.Spawn(Template.MAGE, 0, 0);
            game.Spawn(Template.DUMMY, 4, -3);
            game.Floor[mage].Facing = new Vector2D(-1, 0);
            game.Floor.WallY = 2;
            game.At(1).TryActivate(mage, Ability.DASH, new Vec3(10, 0, 0));
            game.At(2).TryActivate(mage, Ability.DASH, new Vec3(4, 10, 0));
            game.At(3);
        }

        private static void ArrowLeavesAPool(Game game)
        {
            Actor archer = Combatant(game, 0, 0, team: 1);
            game.World.Grant(archer, Ability.ACID_ARROW);
            Combatant(game, 10, -2, team: 1);
            Combatant(game, 10, 2);
            Actor leaves = Combatant(game, 12, 0), enters = Combatant(game, 5, 4);
            game.At(1).TryActivate(archer, Ability.ACID_ARROW, new Vec3(10, 0, 0));
            game.At(2.75);
            game.Floor[leaves].From = new Vector2D(15, 0);
            game.At(4.25);
            game.Floor[enters].From = new Vector2D(8, 1);
            game.At(6);
        }

        private static void SkeletonsScaleAndAreCapped(Game game)
        {
            Actor witch = Combatant(game, 0, 0, team: 1), enemy = Combatant(game, 7, 0);
            World world = game.World;
            world.AddSet(witch, Set.SORCERY);
            world.Grant(witch, Ability.RAISE_SKELETON);
            Actor[] skeletons = null;
            game.Think = () =>
            {
                foreach (Actor skeleton in world.Spawns(witch, ref skeletons))
                {
                    if (world.CanActivateWithHost(world.FindGrant(skeleton, Ability.BONE_SHARD).Value, enemy))
                    {
                        world.TryActivate(skeleton, Ability.BONE_SHARD, enemy);
                    }
                }
            };
            game.At(1).TryActivate(witch, Ability.RAISE_SKELETON, new Vec3(2, 2, 0));
            game.At(2.1).SetBase(witch, Names.Attribute.SPELL_POWER, 100);
            game.At(2.25).TryActivate(witch, Ability.RAISE_SKELETON, new Vec3(2, -2, 0));
            game.At(3.5).TryActivate(witch, Ability.RAISE_SKELETON, new Vec3(3, 0, 0));
            game.At(5);
        }

        private static void VenomByTurns(Game game)
        {
            Actor rogue = game.Spawn(Template.HERO, 0, 0);
            game.World.Grant(rogue, Ability.ENVENOM);
            Actor dummy = game.Spawn(Template.DUMMY, 5, 0);
            game.World.TryActivate(rogue, Ability.ENVENOM, rogue);
            for (int second = 1; second <= 10; second++)
            {
                game.At(second).AdvanceClock(rogue, ClockId.Turn);
                game.World.AdvanceClock(dummy, ClockId.Turn);
                if (second <= 4)
                {
                    game.World.TryActivate(rogue, Ability.ENVENOM, dummy);
                }
            }
            game.At(10);
        }
    }
}

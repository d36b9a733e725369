using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using static Gasworks.Checks.Duel;
using static Gasworks.Checks.Expect;

namespace Gasworks.Checks
{
    internal static class ExplanationChecks
    {
        public static void ATooltipHasTheNumbersOfTheCast()
        {
            using var world = new World(Program.Sample, 7);
            Actor mage = world.Spawn(Names.Template.MAGE);
            Tooltip tooltip = world.Tooltip(world.FindGrant(mage, Names.Ability.FIREBALL).Value);
            double? damage = tooltip.Value("damage");
            True(damage > 0 && tooltip.Value("nothing") == null && tooltip.Text().Contains($"deals {damage} damage"));
            Equal($"火 {damage}", tooltip.Text("火 {damage}"));
            True(tooltip.ValueAtRank("damage", 2) > damage);
            Equal(tooltip.ValueAtRank("damage", 2), world.Tooltip(mage, Names.Ability.FIREBALL, level: 2).Value("damage"));
            Value<Word>[] values = null;
            Equal(damage, NumberOf(tooltip.Values(ref values), "damage"));
            ExplanationLine[] lines = null;
            ExplanationLine top = tooltip.Explain("damage", ref lines)[0];
            Equal((LineKind.Number, damage), (top.Kind, top.Value));
            Value<AttributeId>[] costs = null;
            double left = world.Current(mage, Names.Attribute.MANA) - NumberOf(tooltip.Costs(ref costs), "Mana");
            True(world.TryActivate(mage, Names.Ability.FIREBALL));
            Equal(left, world.Current(mage, Names.Attribute.MANA));
        }

        public static void AnAttributeIsExplained()
        {
            using var duel = new Duel();
            duel.World.TryApply(duel.Other, new EffectApplication(Might, duel.One) { Level = 3, Stacks = 2 }, out EffectHandle might);
            ExplanationLine[] buffer = null;
            ExplanationLine[] lines = duel.World.Explain(duel.Other, Power, ref buffer).ToArray();
            Equal((LineKind.Attribute, 4.0, 10.0), (lines[0].Kind, lines[0].Input, lines[0].Value));
            ExplanationLine modifier = lines.Single(line => line.Kind == LineKind.Modifier);
            Equal((might, duel.One, ModifierOp.Add, 2L, null), (modifier.Handle, modifier.Actor, modifier.Op, modifier.Stacks, modifier.Ignored));
            Equal("level", lines.First(line => line.Kind == LineKind.Formula && line.Depth > modifier.Depth).Text);
            True(duel.World.ExplainText(duel.Other, Power).Contains("Might"));
        }

        public static void AHitHasAnAccountAndIsMetered()
        {
            using var duel = new Duel();
            using var meters = new Meters(Program.Small);
            duel.World.Meters = meters;
            duel.World.Listen(Meters.Topics);
            duel.World.KeepAccounts(true);
            duel.World.DryRun(_ => Equal((true, true), (duel.Strike(), duel.Events().Count > 0)));
            duel.Strike();
            var (readings, text) = (new List<string>(), "");
            ExplanationLine[] lines = null;
            foreach (WorldEvent each in duel.World.TakeEvents())
            {
                readings.AddRange(each.Account(ref lines).ToArray().Select(line => $"{line.Text}={line.Value}"));
                text += each.AccountText();
            }
            True(readings.Any(reading => reading.Contains("source.Power") && reading.EndsWith("=4", StringComparison.Ordinal)) && text.Contains("Falloff"));
            duel.World.TryApply(duel.One, new EffectApplication(Might, duel.One));
            duel.World.Advance(Micros.FromSeconds(20));
            duel.Events();
            Tally[] tallies = null;
            Tally tally = meters.Tallies(ref tallies).ToArray().Single();
            Equal((duel.Other, duel.One, Blow, 5.0, 1ul), (tally.Target, tally.Source, tally.Effect, tally.Loss, tally.Hits));
            Uptime[] uptimes = null;
            Equal(0.5, meters.Uptimes(duel.World.Now, ref uptimes).ToArray().Single(uptime => uptime.Id == Might).Share);
        }

        public static void ARecordingPlaysBackWithItsHostsAnswers()
        {
            using var duel = new Duel(new Tripler());
            duel.World.StartRecording();
            duel.World.Advance(Micros.FromSeconds(1));
            duel.Strike();
            byte[] buffer = null;
            List<byte> file = duel.World.TakeRecording(ref buffer).ToArray().ToList();
            duel.World.Advance(Micros.FromSeconds(1));
            duel.World.StopRecording();
            file.AddRange(duel.World.TakeRecording(ref buffer).ToArray());
            using Playback playback = Playback.OfRecording(file.ToArray());
            Equal((100.0, 2.0), (playback.Current(duel.Other, Health), playback.End.Seconds));
            playback.Advance(playback.End);
            Equal((85.0, 85.0, false), (duel.OthersHealth, playback.Current(duel.Other, Health), playback.IsOutOfStep));
            Equal(null, Playback.OfRecording(file.ToArray(), part: 1));
        }

        public static void AScenarioIsPlayedAndMeasured()
        {
            using Library library = Library.Compile(Path.Combine(Program.Repository, "sample-project"));
            using Playback playback = Playback.OfScenario(library, "VenomByTurns", new PlaybackOptions { Seed = 7 });
            playback.Advance(playback.End);
            var outcomes = new List<Outcome>();
            while (playback.TryTakeOutcome(out Outcome outcome))
            {
                outcomes.Add(outcome);
            }
            True(outcomes.Any(outcome => outcome.Verdict == Verdict.Checked && outcome.Actual > 0) && outcomes.All(outcome => !outcome.IsFailure));
            Actor dummy = playback.ActorNamed("dummy");
            Equal(("dummy", 10.0), (playback.NameOf(dummy), playback.Clock(dummy, ClockId.Turn)));
            Equal(playback.Current(dummy, Names.Attribute.HEALTH), playback.Measure("dummy.Health"));
        }

        private sealed class Tripler : IExecutionHost
        {
            public double? BeforeExecute(Hook hook, in Execution execution) => 3 * execution.Magnitude;

            public void AfterExecute(Hook hook, in Execution execution)
            {
            }
        }
    }
}

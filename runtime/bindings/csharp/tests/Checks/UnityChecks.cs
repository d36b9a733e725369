using System;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEngine;
using static Gasworks.Checks.Expect;

namespace Gasworks.Checks
{
    internal static class UnityChecks
    {
        private const BindingFlags Hidden = BindingFlags.NonPublic | BindingFlags.Instance;

        public static void TheSampleBehaviourBurnsItsDummy() => Play(liveLink: false);

        public static void WithItsLinkTheSampleIsListedAndRunsWithoutTheFocus() => Play(liveLink: true);

        private static void Play(bool liveLink)
        {
            string games = Environment.GetEnvironmentVariable("GASWORKS_GAMES");
            int before = Directory.GetFiles(games).Length;
            Application.runInBackground = false;
            Debug.Lines.Clear();
            var behaviour = new GasworksSamples.FirstCast();
            Type type = behaviour.GetType();
            type.GetField("bundle", Hidden).SetValue(behaviour, new TextAsset { bytes = Program.Bundle });
            type.GetField("liveLink", Hidden).SetValue(behaviour, liveLink);
            foreach (string message in Enumerable.Repeat("Update", 150).Prepend("Start"))
            {
                type.GetMethod(message, Hidden).Invoke(behaviour, null);
            }
            Equal((liveLink, liveLink), (Application.runInBackground, Directory.GetFiles(games).Length > before));
            type.GetMethod("OnDestroy", Hidden).Invoke(behaviour, null);
            True(Debug.Lines.Count > 1 && Debug.Lines.All(line => line.StartsWith("The dummy has 9", StringComparison.Ordinal)));
        }
    }
}

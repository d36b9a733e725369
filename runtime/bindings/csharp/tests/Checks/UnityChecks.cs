using System;
using System.Linq;
using System.Reflection;
using UnityEngine;
using static Gasworks.Checks.Expect;

namespace Gasworks.Checks
{
    internal static class UnityChecks
    {
        public static void TheSampleBehaviourBurnsItsDummy()
        {
            const BindingFlags hidden = BindingFlags.NonPublic | BindingFlags.Instance;
            var behaviour = new GasworksSamples.FirstCast();
            Type type = behaviour.GetType();
            type.GetField("bundle", hidden).SetValue(behaviour, new TextAsset { bytes = Program.Bundle });
            foreach (string message in Enumerable.Repeat("Update", 150).Prepend("Start").Append("OnDestroy"))
            {
                type.GetMethod(message, hidden).Invoke(behaviour, null);
            }
            True(Debug.Lines.Count > 1 && Debug.Lines.All(line => line.StartsWith("The dummy has 9", StringComparison.Ordinal)));
        }
    }
}

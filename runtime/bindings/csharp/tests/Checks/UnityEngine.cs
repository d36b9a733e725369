using System;
using System.Collections.Generic;

namespace UnityEngine
{
    // Stands in for the little of Unity that the sample behaviour uses.
    public class MonoBehaviour
    {
    }

    [AttributeUsage(AttributeTargets.Field)]
    internal sealed class SerializeFieldAttribute : Attribute
    {
    }

    [AttributeUsage(AttributeTargets.Field)]
    internal sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string text) => Text = text;

        public string Text { get; }
    }

    internal sealed class TextAsset
    {
        public byte[] bytes { get; set; }
    }

    internal static class Application
    {
        public static string productName => "Checks";

        public static bool runInBackground { get; set; }
    }

    internal static class Time
    {
        public static float deltaTime => 0.02f;
    }

    internal static class Debug
    {
        internal static List<string> Lines { get; } = new List<string>();

        public static void Log(string line) => Lines.Add(line);
    }
}

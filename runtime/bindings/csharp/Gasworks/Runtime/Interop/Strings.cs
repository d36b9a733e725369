using System;
using System.Collections.Generic;
using System.Text;

namespace Gasworks.Raw
{
    /// <summary>Reads the library's text. Short text that comes again, as names do, gives the same string and so no garbage.</summary>
    internal sealed unsafe class Strings
    {
        private const int Longest = 256;
        private const int Most = 4096;

        private readonly Dictionary<int, string> seen = new Dictionary<int, string>();

        internal static string Read(byte* text)
        {
            int length = 0;
            while (text != null && text[length] != 0)
            {
                length++;
            }
            return length == 0 ? ""
                : length > Longest ? Encoding.UTF8.GetString(text, length)
                : ThreadState.Current.Strings.Intern(text, length);
        }

        private string Intern(byte* text, int length)
        {
            char* decoded = stackalloc char[Longest];
            var letters = new Span<char>(decoded, Encoding.UTF8.GetChars(text, length, decoded, Longest));
            int key = 0;
            foreach (char letter in letters)
            {
                key = unchecked((key * 16777619) ^ letter);
            }
            for (; seen.TryGetValue(key, out string known); key = unchecked(key + 1))
            {
                if (letters.SequenceEqual(known.AsSpan()))
                {
                    return known;
                }
            }
            if (seen.Count == Most)
            {
                seen.Clear();
            }
            return seen[key] = letters.ToString();
        }
    }
}

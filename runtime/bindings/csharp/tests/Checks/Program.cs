using System;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Gasworks.Checks
{
    /// <summary>Checks REPOSITORY runs each public method of the classes named …Checks. With --link, it is a game for an editor to attach to.</summary>
    internal static class Program
    {
        internal static string Repository { get; private set; }

        internal static Library Sample { get; private set; }

        /// <summary>The C library's test project, which has one small asset of each kind.</summary>
        internal static Library Small { get; private set; }

        internal static byte[] Bundle => File.ReadAllBytes(Path.Combine(Repository, "target/csharp/game.bundle"));

        private static int Main(string[] arguments)
        {
            Repository = arguments[0];
            Sample = Library.Load(Bundle);
            if (arguments.Any(argument => argument == "--link"))
            {
                LinkedGame.Play();
                return 0;
            }
            Small = Library.Compile(Path.Combine(Repository, "runtime/bindings/c/tests/c/project"));
            var classes = typeof(Program).Assembly.GetTypes().Where(type => type.Name.EndsWith("Checks", StringComparison.Ordinal));
            MethodInfo[] checks = classes.SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToArray();
            int passed = checks.Count(Passes);
            Console.WriteLine($"{passed} passed, {checks.Length - passed} failed");
            return passed == checks.Length ? 0 : 1;
        }

        private static bool Passes(MethodInfo check)
        {
            try
            {
                check.Invoke(null, null);
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED {check.Name}: {failure.InnerException}");
                return false;
            }
        }
    }
}

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Gasworks.Checks
{
    internal static class Expect
    {
        internal static void Equal<T>(T expected, T actual, [CallerLineNumber] int line = 0)
        {
            if (!EqualityComparer<T>.Default.Equals(expected, actual))
            {
                throw new InvalidOperationException($"line {line}: expected {expected}, and found {actual}");
            }
        }

        internal static void True(bool holds, [CallerLineNumber] int line = 0) => Equal(true, holds, line);

        internal static T Throws<T>(Action call, [CallerLineNumber] int line = 0) where T : Exception
        {
            try
            {
                call();
            }
            catch (T thrown)
            {
                return thrown;
            }
            throw new InvalidOperationException($"line {line}: no {typeof(T).Name} was thrown");
        }

        internal static void Refuses(Mistake mistake, Action call, [CallerLineNumber] int line = 0) =>
            Equal(mistake, Throws<GasworksException>(call, line).Mistake, line);

        internal static string Joined<T>(Span<T> items) => string.Join(" ", items.ToArray());

        internal static double NumberOf<TId>(Span<Value<TId>> values, string name) where TId : unmanaged, IId =>
            values.ToArray().Single(value => value.Id.Name == name).Number;
    }
}

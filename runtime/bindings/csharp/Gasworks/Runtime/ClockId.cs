namespace Gasworks
{
    public readonly partial struct ClockId
    {
        /// <summary>The world's own time, which every project has.</summary>
        public static ClockId World { get; } = new ClockId("World");

        /// <summary>The stepped clock that every project has.</summary>
        public static ClockId Turn { get; } = new ClockId("Turn");
    }
}

using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    /// <summary>A world that plays a scenario or a recording as it is advanced, and can otherwise only be read.</summary>
    public sealed unsafe class Playback : WorldBase
    {
        private Playback(ulong bits) : base(bits)
        {
        }

        /// <summary>The world's time at its end.</summary>
        public Micros End => new Micros(Info().end);

        /// <summary>Whether a recording has stopped playing as it did in the game.</summary>
        public bool IsOutOfStep => Info().is_out_of_step != 0;

        /// <summary>Plays a scenario. Bundles hold none, so the library is one from <see cref="Library.Compile"/>.</summary>
        public static Playback OfScenario(Library library, string name, PlaybackOptions options = default)
        {
            using var call = NativeObject.Hold(library, nameof(library));
            ulong world = default;
            call.Check(gw_playback_of_scenario(call.Handle, call.PutText(name), options.Put(call), &world));
            return new Playback(world);
        }

        /// <summary>Plays one part of a recording, or gives null beyond the last. It holds its library and its host's answers.</summary>
        public static Playback OfRecording(ReadOnlySpan<byte> recording, uint part = 0, PlaybackOptions options = default)
        {
            using var call = new Call(null);
            Library.RefuseOlderNative();
            ulong world = default;
            int status = gw_playback_of_recording(call.PutAll(recording), (nuint)recording.Length, part, options.Put(call), &world);
            return call.Check(status) ? new Playback(world) : null;
        }

        /// <summary>A playback that goes on identically, with the same host and topics, and no waiting events.</summary>
        public Playback Clone() => Copy(static bits => new Playback(bits));

        /// <summary>Takes the oldest outcome of a step.</summary>
        public bool TryTakeOutcome(out Outcome outcome)
        {
            using var call = Begin();
            var raw = new gw_outcome { size = (nuint)sizeof(gw_outcome) };
            bool hasOne = call.Check(gw_playback_next_outcome(call.Handle, &raw));
            outcome = hasOne ? new Outcome(raw) : default;
            return hasOne;
        }

        /// <summary>The actor that has this name in the scenario, once play has begun. A pack's name means its first member.</summary>
        public Actor ActorNamed(string name)
        {
            using var call = Begin();
            ulong actor = default;
            call.Check(gw_playback_actor(call.Handle, call.PutText(name), &actor));
            return new Actor(actor);
        }

        /// <summary>What to call any actor of the run so far, living or not; or null.</summary>
        public string NameOf(Actor actor)
        {
            using var call = Begin();
            return call.Text(actor.Bits, static (own, key, to, room, count) =>
                gw_playback_name(own, key, (byte*)to, room, count));
        }

        /// <summary>The present value of a formula with the scenario's actor names. For one that reads meters, ask once before play.</summary>
        public double Measure(string formula)
        {
            using var call = Begin();
            double value = default;
            call.Check(gw_playback_measure(call.Handle, call.PutText(formula), &value));
            return value;
        }

        /// <summary>Starts the same scenario and measures again, with another seed.</summary>
        public void Reseed(ulong seed)
        {
            using var call = Begin();
            call.Check(gw_playback_reseed(call.Handle, seed));
            Inbox.DropWaiting();
        }

        /// <summary>The names of a networked scenario's clients.</summary>
        public Span<Word> Clients(ref Word[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, 0, static (own, _, to, room, count) =>
                gw_playback_clients(own, (ulong*)to, room, count));
        }

        /// <summary>A copy of the world as the client at this place among them sees it now, or null.</summary>
        public World ClientWorld(uint client)
        {
            using var call = Begin();
            ulong copy = default;
            return call.Check(gw_playback_client_world(call.Handle, client, &copy)) ? new World(copy) : null;
        }

        private gw_playback_info Info()
        {
            using var call = Begin();
            var info = new gw_playback_info { size = (nuint)sizeof(gw_playback_info) };
            call.Check(gw_playback_read(call.Handle, &info));
            return info;
        }
    }

    /// <summary>How to play a scenario or a recording.</summary>
    public unsafe struct PlaybackOptions
    {
        /// <summary>The events to keep, from its very start.</summary>
        public Topics Topics { get; set; }

        /// <summary>Replaces the scenario's own.</summary>
        public ulong? Seed { get; set; }

        /// <summary>Unless 0, it advances in frames of this length, as a game would.</summary>
        public Micros Frame { get; set; }

        /// <summary>It stops after about so many steps, formulas and events. 0 means 200 million.</summary>
        public ulong MostWork { get; set; }

        internal readonly gw_playback_options* Put(in Call call) => call.Put(new gw_playback_options
        {
            size = (nuint)sizeof(gw_playback_options),
            topics = (uint)Topics,
            has_seed = Given.Flag(Seed.HasValue),
            seed = Seed ?? 0,
            frame = Frame.Raw,
            most_work = MostWork,
        });
    }

    /// <summary>One run of a scenario's step, or a fault in play.</summary>
    public readonly unsafe struct Outcome
    {
        private readonly gw_outcome raw;

        internal Outcome(gw_outcome raw)
        {
            this.raw = raw;
            Text = Strings.Read(raw.text);
        }

        /// <summary>What it came to.</summary>
        public Verdict Verdict => (Verdict)raw.verdict;

        /// <summary>Whether it makes the scenario fail.</summary>
        public bool IsFailure => raw.is_failure != 0;

        /// <summary>The world's time.</summary>
        public Micros At => new Micros(raw.at);

        /// <summary>Its place in the scenario's list, if it is a step.</summary>
        public int? Step => raw.step < 0 ? null : (int?)raw.step;

        /// <summary>The place of the client that it ran on, or null for the server.</summary>
        public int? Client => raw.client < 0 ? null : (int?)raw.client;

        /// <summary>What a check wanted.</summary>
        public double Expected => raw.expected;

        /// <summary>What it found.</summary>
        public double Actual => raw.actual;

        /// <summary>The number of the first event that it sent.</summary>
        public ulong FirstEvent => raw.first_event;

        /// <summary>The number of the one after its last.</summary>
        public ulong NextEvent => raw.next_event;

        /// <summary>Why it failed, or which fault there was.</summary>
        public string Text { get; }
    }
}

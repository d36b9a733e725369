using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    /// <summary>Actors and their time. One thread at a time may change it, or any number may read it.</summary>
    public sealed unsafe partial class World : WorldBase
    {
        private readonly Inbox ofDryRuns = new Inbox { IsOfDryRun = true };

        /// <summary>An empty world at time zero. The seed decides every actor's dice.</summary>
        public World(Library library, ulong seed) : base(Make(library, seed))
        {
        }

        internal World(ulong bits) : base(bits)
        {
        }

        /// <summary>How much one call or timer may set off among a few actors before it is stopped as a runaway.</summary>
        public uint WorkLimit
        {
            get
            {
                using var call = Begin();
                uint units = default;
                call.Check(gw_work_limit(call.Handle, &units));
                return units;
            }
            set
            {
                using var call = Begin();
                call.Check(gw_set_work_limit(call.Handle, value));
            }
        }

        /// <summary>A line of text for each thing that the latest swap or restore had no place for.</summary>
        public string Lost
        {
            get
            {
                using var call = Begin();
                return call.Text(0, static (own, _, to, room, count) => gw_world_lost(own, (byte*)to, room, count));
            }
        }

        /// <summary>A world that goes on identically, with the same host and topics, and no waiting events.</summary>
        public World Clone() => Copy(static bits => new World(bits));

        /// <summary>Its state as bytes. Its host, its topics and waiting events are not part of it.</summary>
        public Span<byte> Save(ref byte[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, 0, static (own, _, to, room, count) => gw_world_save(own, to, room, count));
        }

        /// <summary>Replaces its state with a save, and drops waiting events. After a patch, things carry over by name.</summary>
        /// <remarks>The choices of <see cref="WorldBase.ListenTo"/> stay, for attributes and for actors that are there both before and after.</remarks>
        public void Restore(ReadOnlySpan<byte> save)
        {
            using var call = Begin();
            int status = gw_world_restore(call.Handle, call.PutAll(save), (nuint)save.Length);
            // Before the check, which throws what a hook threw even if the restore was done.
            if (status == GW_OK)
            {
                Inbox.DropWaiting();
            }
            call.Check(status);
        }

        /// <summary>Goes on with other content. Ids, actors, handles and waiting events stay good; specs must be made again.</summary>
        public void SwapLibrary(Library library)
        {
            using var call = Begin();
            using var content = NativeObject.Hold(library, nameof(library));
            call.Check(gw_world_swap_library(call.Handle, content.Handle));
        }

        /// <summary>Moves an actor's count of a stepped clock on, and runs all that comes due. The world's time stays.</summary>
        public void AdvanceClock(Actor actor, ClockId clock, double turns = 1)
        {
            using var call = Begin();
            call.Check(gw_advance_clock(call.Handle, actor.Bits, clock.Bits, turns));
        }

        /// <summary>Gives the events from now on an account. It never changes a result, but is many times slower.</summary>
        public void KeepAccounts(bool isOn)
        {
            using var call = Begin();
            call.Check(gw_keep_accounts(call.Handle, Given.Flag(isOn)));
        }

        /// <summary>From now on, keeps every call and every answer of a hook, for the editor. Calling it again begins a new part.</summary>
        public void StartRecording()
        {
            using var call = Begin();
            call.Check(gw_recording_start(call.Handle));
        }

        /// <summary>What was recorded since the last time, to be appended to a file. It piles up until it is taken.</summary>
        public Span<byte> TakeRecording(ref byte[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, 0, static (own, _, to, room, count) => gw_recording_take(own, to, room, count));
        }

        /// <summary>Ends the recording. Take the rest afterwards.</summary>
        public void StopRecording()
        {
            using var call = Begin();
            call.Check(gw_recording_stop(call.Handle));
        }

        /// <summary>Runs calls that may change the world but not advance it, and settles once, so that swapping gear does not dip Health.</summary>
        public void Batch(Action<World> calls)
        {
            using var call = Begin();
            using var nested = new Nested(this, calls);
            call.Check(gw_batch(call.Handle, Nested.ForBatch, null));
        }

        /// <summary>Runs calls that may change, advance and read the world and take the run's own events. Afterwards none of it has happened.</summary>
        public void DryRun(Action<World> calls, Dice dice = Dice.Other, ulong seed = 0)
        {
            using var call = Begin();
            using var nested = new Nested(this, calls, ofDryRuns);
            call.Check(gw_dry_run(call.Handle, (uint)dice, seed, Nested.ForDryRun, null));
        }

        /// <summary>Copies one actor, for <see cref="Replay"/>.</summary>
        public Checkpoint MakeCheckpoint(Actor actor)
        {
            using var call = Begin();
            ulong checkpoint = default;
            call.Check(gw_checkpoint_new(call.Handle, actor.Bits, &checkpoint));
            return new Checkpoint(checkpoint);
        }

        /// <summary>Puts an actor and the clock back to a checkpoint, runs the calls, and plays on to the present.</summary>
        public void Replay(Checkpoint checkpoint, Action<World> calls)
        {
            using var call = Begin();
            using var from = NativeObject.Hold(checkpoint, nameof(checkpoint));
            using var nested = new Nested(this, calls);
            call.Check(gw_replay(call.Handle, from.Handle, Nested.ForReplay, null));
        }

        /// <summary>Runs the calls of a batch, a dry run or a replay, which take their events through this inbox if there is one.</summary>
        internal void RunNested(Action<World> calls, Inbox inbox)
        {
            Inbox outer = Inbox;
            Inbox = inbox ?? outer;
            try
            {
                calls(this);
            }
            finally
            {
                inbox?.Forget();
                Inbox = outer;
            }
        }

        private static ulong Make(Library library, ulong seed)
        {
            using var call = NativeObject.Hold(library, nameof(library));
            ulong world = default;
            call.Check(gw_world_new(call.Handle, seed, &world));
            return world;
        }
    }

    /// <summary>A copy of one actor at one moment.</summary>
    public sealed unsafe class Checkpoint : NativeObject
    {
        internal Checkpoint(ulong bits) : base(new NativeHandle(bits, nameof(Checkpoint), gw_checkpoint_free))
        {
        }

        /// <summary>When it was taken.</summary>
        public Micros At
        {
            get
            {
                using var call = Begin();
                long at = default;
                call.Check(gw_checkpoint_time(call.Handle, &at));
                return new Micros(at);
            }
        }
    }
}

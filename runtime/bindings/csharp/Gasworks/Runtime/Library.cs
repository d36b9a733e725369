using System;
using Gasworks.Raw;
using static Gasworks.Raw.Native;

namespace Gasworks
{
    /// <summary>Compiled content. It never changes, so any number of worlds and threads can share one. Worlds outlive its disposal.</summary>
    public sealed unsafe class Library : NativeObject
    {
        internal Library(ulong bits) : base(new NativeHandle(bits, nameof(Library), gw_library_free))
        {
        }

        /// <summary>The release of the native library, such as "0.1.0".</summary>
        public static string Version => Strings.Read(gw_version());

        /// <summary>Loads the bytes of a bundle, which are not needed afterwards.</summary>
        public static Library Load(ReadOnlySpan<byte> bundle)
        {
            using var call = new Call(null);
            RefuseOlderNative();
            ulong library = default;
            call.Check(gw_library_load(call.PutAll(bundle), (nuint)bundle.Length, &library));
            return new Library(library);
        }

        /// <summary>Compiles a project's folder, as during development. Unlike a bundle, it has the scenarios.</summary>
        public static Library Compile(string folder)
        {
            using var call = new Call(null);
            RefuseOlderNative();
            ulong library = default;
            call.Check(gw_library_compile(call.PutText(folder), &library));
            return new Library(library);
        }

        /// <summary>Writes it as a bundle, as for a server to send to its clients.</summary>
        public Span<byte> ToBundle(ref byte[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, 0, static (own, _, to, room, count) => gw_library_bundle(own, to, room, count));
        }

        /// <summary>Looks a name up, ignoring case and following redirects, and gives the id that this library's events use.</summary>
        public bool TryFind<TId>(string name, out TId id) where TId : unmanaged, IId
        {
            using var call = Begin();
            TId found = default;
            int status = gw_library_find(call.Handle, Ids.KindOf<TId>(), call.PutText(name), (ulong*)&found);
            id = found;
            return status != (int)Mistake.Name && call.Check(status);
        }

        /// <summary>Every name of one kind.</summary>
        public Span<TId> Names<TId>(ref TId[] buffer) where TId : unmanaged, IId
        {
            using var call = Begin();
            return call.List(ref buffer, Ids.KindOf<TId>(), static (own, key, to, room, count) =>
                gw_library_names(own, key, (ulong*)to, room, count));
        }

        /// <summary>Whether a tag is another, or below it.</summary>
        public bool TagMatches(TagId tag, TagId outer)
        {
            using var call = Begin();
            uint matches = default;
            call.Check(gw_library_tag_matches(call.Handle, tag.Bits, outer.Bits, &matches));
            return matches != 0;
        }

        /// <summary>A curve's value.</summary>
        public double Curve(CurveId curve, double x)
        {
            using var call = Begin();
            double value = default;
            call.Check(gw_library_curve(call.Handle, curve.Bits, x, &value));
            return value;
        }

        /// <summary>What a cue asset says about playing it.</summary>
        public CueInfo Cue(CueId cue)
        {
            using var call = Begin();
            var info = new gw_cue_info { size = (nuint)sizeof(gw_cue_info) };
            call.Check(gw_library_cue(call.Handle, cue.Bits, &info));
            return new CueInfo(info);
        }

        /// <summary>The game's own name for the particles or sound of a cue asset.</summary>
        public string CueResource(CueId cue)
        {
            using var call = Begin();
            return call.Text(cue.Bits, static (own, key, to, room, count) =>
                gw_library_cue_resource(own, key, (byte*)to, room, count));
        }

        /// <summary>The clock of an effect's duration and period, or of an ability's cooldown.</summary>
        public ClockId ClockOf(AnyId asset)
        {
            using var call = Begin();
            ulong clock = default;
            call.Check(gw_library_clock(call.Handle, asset.Bits, &clock));
            return new ClockId(clock);
        }

        /// <summary>Whether a clock counts turns, and so moves only by <see cref="World.AdvanceClock"/>.</summary>
        public bool IsStepped(ClockId clock)
        {
            using var call = Begin();
            uint isStepped = default;
            call.Check(gw_library_is_stepped(call.Handle, clock.Bits, &isStepped));
            return isStepped != 0;
        }

        /// <summary>How players see an ability, an effect, an attribute or a template.</summary>
        public DisplayInfo Display(AnyId asset)
        {
            using var call = Begin();
            var info = new gw_display_info { size = (nuint)sizeof(gw_display_info) };
            call.Check(gw_library_display(call.Handle, asset.Bits, &info));
            return new DisplayInfo(info);
        }

        /// <summary>One of its texts for players.</summary>
        public string Text(AnyId asset, AssetText which)
        {
            using var call = Begin();
            return call.Text((asset, which), static (own, key, to, room, count) =>
                gw_library_text(own, key.asset.Bits, (uint)key.which, (byte*)to, room, count));
        }

        /// <summary>One of its texts for the game's own use, or null.</summary>
        public string Data(AnyId asset, string name)
        {
            using var call = Begin();
            return call.Text((asset, name: (IntPtr)call.PutText(name)), static (own, key, to, room, count) =>
                gw_library_data(own, key.asset.Bits, (byte*)key.name, (byte*)to, room, count));
        }

        /// <summary>The names of those.</summary>
        public Span<Word> DataKeys(AnyId asset, ref Word[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, asset.Bits, static (own, key, to, room, count) =>
                gw_library_data_keys(own, key, (ulong*)to, room, count));
        }

        /// <summary>The own tags of an ability or an effect, with those of its parents.</summary>
        public Span<TagId> Tags(AnyId asset, ref TagId[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, asset.Bits, static (own, key, to, room, count) =>
                gw_library_tags(own, key, (ulong*)to, room, count));
        }

        /// <summary>The tags that an effect grants its holder.</summary>
        public Span<TagId> GrantedTags(EffectId effect, ref TagId[] buffer)
        {
            using var call = Begin();
            return call.List(ref buffer, effect.Bits, static (own, key, to, room, count) =>
                gw_library_granted_tags(own, key, (ulong*)to, room, count));
        }

        /// <summary>An ability's highest rank, if it has one.</summary>
        public int? MaxLevel(AbilityId ability)
        {
            using var call = Begin();
            uint level = default;
            return call.Check(gw_library_max_level(call.Handle, ability.Bits, &level)) ? (int?)level : null;
        }

        internal static void RefuseOlderNative()
        {
            if (gw_abi_version() < GW_ABI_VERSION)
            {
                throw new NotSupportedException($"The native library, of Gasworks {Version}, is older than this package.");
            }
        }
    }

    /// <summary>What a cue asset says about playing it.</summary>
    public readonly struct CueInfo
    {
        private readonly gw_cue_info raw;

        internal CueInfo(gw_cue_info raw) => this.raw = raw;

        /// <summary>Whether it stays on its actor until an <see cref="EventKind.CueDestroyed"/>.</summary>
        public bool IsLooping => raw.is_looping != 0;

        /// <summary>Whether it should be kept from other players.</summary>
        public bool IsLocal => raw.is_local != 0;

        /// <summary>0xRRGGBB.</summary>
        public int Colour => (int)raw.colour;

        /// <summary>How the preview draws it.</summary>
        public CueLook Look => (CueLook)raw.look;
    }

    /// <summary>How players see an asset.</summary>
    public readonly struct DisplayInfo
    {
        private readonly gw_display_info raw;

        internal DisplayInfo(gw_display_info raw) => this.raw = raw;

        /// <summary>Whether a name for players is written.</summary>
        public bool HasName => raw.has_name != 0;

        /// <summary>Whether the game should keep it off the screen.</summary>
        public bool IsHidden => raw.is_hidden != 0;
    }
}

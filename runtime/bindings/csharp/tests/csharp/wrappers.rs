//! The binding's ids and handles. C# has no macros, and these differ only in their names.

/// Each kind of the header, with its type and its noun.
const IDS: [(&str, &str, &str); 12] = [
    ("Tag", "TagId", "a tag"),
    ("Attribute", "AttributeId", "an attribute"),
    ("Set", "SetId", "an attribute set"),
    ("Effect", "EffectId", "an effect"),
    ("Ability", "AbilityId", "an ability"),
    ("Template", "TemplateId", "an actor template"),
    ("Cue", "CueId", "a cue asset"),
    ("Curve", "CurveId", "a curve"),
    ("Montage", "MontageId", "a montage"),
    ("Context", "ContextFieldId", "a context field"),
    ("Clock", "ClockId", "a clock"),
    ("Word", "Word", "anything else in a project, such as a var or a node"),
];

const HANDLES: [(&str, &str); 5] = [
    ("EffectHandle", "An active effect"),
    ("GrantHandle", "An ability that an actor has"),
    ("AbilityHandle", "One activation of an ability"),
    ("TaskHandle", "A node that is waiting"),
    ("ProjectileHandle", "A projectile in flight"),
];

const ID: &str = r#"
    /// <summary>The name of NOUN, or by default none. It holds in every library until the process ends, so save its text.</summary>
    public readonly partial struct TYPE : IId, IEquatable<TYPE>
    {
        internal readonly ulong Bits;
        internal TYPE(ulong bits) => Bits = bits;
        /// <summary>Calls ignore its case and follow redirects, but it equals an event's id only as the project spells it now.</summary>
        public TYPE(string name) => Bits = Ids.Of(NameKind.KIND, name);
        NameKind IId.Kind => NameKind.KIND;
        /// <summary>Forgets its kind.</summary>
        public static implicit operator AnyId(TYPE id) => new AnyId(id.Bits);
        /// <summary>If it is of another kind, the call that is given it throws.</summary>
        public static explicit operator TYPE(AnyId id) => new TYPE(id.Bits);
        /// <inheritdoc/>
        public string Name => Ids.Name(Bits);
        /// <inheritdoc/>
        public bool IsNone => Bits == 0;
        /// <inheritdoc/>
        public bool Equals(TYPE other) => Bits == other.Bits;
        /// <inheritdoc/>
        public override int GetHashCode() => Bits.GetHashCode();
        /// <inheritdoc/>
        public override string ToString() => Name;"#;

const HANDLE: &str = r#"
    /// <summary>NOUN, or by default none. It is never used again, and stays good over a save and a swap.</summary>
    public readonly struct TYPE : IEquatable<TYPE>
    {
        internal readonly gw_handle Raw;
        internal TYPE(gw_handle raw) => Raw = raw;
        /// <summary>From the two parts that a game has saved.</summary>
        public TYPE(Actor actor, ulong serial) => Raw = new gw_handle { actor = actor.Bits, serial = serial };
        /// <summary>Whose it is.</summary>
        public Actor Actor => new Actor(Raw.actor);
        /// <summary>Tells it from the actor's others.</summary>
        public ulong Serial => Raw.serial;
        /// <summary>Whether it stands for nothing.</summary>
        public bool IsNone => Raw.serial == 0;
        /// <inheritdoc/>
        public bool Equals(TYPE other) => Raw.actor == other.Raw.actor && Raw.serial == other.Raw.serial;
        /// <inheritdoc/>
        public override int GetHashCode() => Raw.actor.GetHashCode() * 31 + Raw.serial.GetHashCode();"#;

const EQUALITY: &str = r#"
        /// <inheritdoc/>
        public override bool Equals(object obj) => obj is TYPE other && Equals(other);
        /// <summary>Whether they are the same.</summary>
        public static bool operator ==(TYPE left, TYPE right) => left.Equals(right);
        /// <summary>Whether they differ.</summary>
        public static bool operator !=(TYPE left, TYPE right) => !left.Equals(right);
    }
"#;

pub fn source() -> String {
    let fill =
        |text: &str, name, noun| (text.to_owned() + EQUALITY).replace("TYPE", name).replace("NOUN", noun);
    let ids = IDS.map(|(kind, name, noun)| fill(ID, name, noun).replace("KIND", kind));
    let handles = HANDLES.map(|(name, noun)| fill(HANDLE, name, noun));
    format!(
        "using System;\nusing Gasworks.Raw;\n\nnamespace Gasworks\n{{{}{}}}\n",
        ids.concat(),
        handles.concat()
    )
}

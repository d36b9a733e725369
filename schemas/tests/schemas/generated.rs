//! Assets made from the schema behind the help, so that a new field or choice is tested without being named.

use std::sync::LazyLock;

use gasworks_schemas::assets::{
    Ability, ActorTemplate, Asset, AssetKind, AttributeSet, Cue, Curve, Effect, Montage, Scenario, Settings,
    SubGraph, TagList,
};
use gasworks_schemas::{AssetFile, SETTINGS_FILE};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;
use serde_json::{Value, json};

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    schemars::schema_for!((
        Settings,
        TagList,
        AttributeSet,
        Curve,
        Effect,
        ActorTemplate,
        Scenario,
        Ability,
        SubGraph,
        Montage,
        Cue
    ))
    .to_value()
});

/// Each variant of `Asset`, with the type that it holds.
pub const KINDS: [(&str, &str); 11] = [
    ("Settings", "Settings"),
    ("Tags", "TagList"),
    ("Attributes", "AttributeSet"),
    ("Curve", "Curve"),
    ("Effect", "Effect"),
    ("Actor", "ActorTemplate"),
    ("Scenario", "Scenario"),
    ("Ability", "Ability"),
    ("Graph", "SubGraph"),
    ("Montage", "Montage"),
    ("Cue", "Cue"),
];

pub fn path_of(asset: &Asset) -> String {
    match asset.kind() {
        AssetKind::Settings => SETTINGS_FILE.to_owned(),
        kind => AssetFile::path_for("", "X", kind),
    }
}

fn asset(variant: &str, value: Value) -> Asset {
    serde_json::from_value(json!({variant: value})).unwrap()
}

/// What a schema allows.
enum Shape {
    Named(&'static str),
    Either(Vec<Shape>),
    Exactly(Value),
    /// Each field, with whether it is required.
    Record(Vec<(&'static str, Shape, bool)>),
    List(Box<Shape>),
    Map(Box<Shape>),
    Pair(Box<Shape>),
    Text,
    Number,
    Whole(u64),
}

impl Shape {
    fn named(name: &str) -> Self {
        Self::of(&SCHEMA["$defs"][name])
    }

    fn of(schema: &'static Value) -> Self {
        if let Some(reference) = schema["$ref"].as_str() {
            return Self::Named(reference.trim_start_matches("#/$defs/"));
        }
        if let Some(choices) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
            return Self::Either(choices.iter().map(Self::of).collect());
        }
        match (schema.get("const"), &schema["type"]) {
            (Some(word), _) => Self::Exactly(word.clone()),
            (_, Value::Array(types)) => {
                Self::Either(types.iter().map(|name| Self::typed(schema, name)).collect())
            }
            (_, name) => Self::typed(schema, name),
        }
    }

    fn typed(schema: &'static Value, name: &Value) -> Self {
        let is_required =
            |field: &str| schema["required"].as_array().is_some_and(|all| all.contains(&json!(field)));
        match (name.as_str().unwrap(), schema["properties"].as_object()) {
            ("object", Some(fields)) => Self::Record(
                fields
                    .iter()
                    .map(|(name, field)| (name.as_str(), Self::of(field), is_required(name)))
                    .collect(),
            ),
            ("object", None) => Self::Map(Self::of(&schema["additionalProperties"]).into()),
            ("array", _) if schema["items"].is_object() => Self::List(Self::of(&schema["items"]).into()),
            ("array", _) => Self::Pair(Self::of(&schema["prefixItems"][0]).into()),
            ("string", _) => Self::Text,
            ("number", _) => Self::Number,
            ("integer", _) if schema["format"] == "uint64" => Self::Whole(u64::MAX),
            ("integer", _) => Self::Whole(u32::MAX.into()),
            ("boolean", _) => Self::Either(vec![Self::Exactly(true.into()), Self::Exactly(false.into())]),
            ("null", _) => Self::Exactly(Value::Null),
            (other, _) => panic!("no values are made for {other}"),
        }
    }

    /// Any value, with lists at most `depth` deep.
    fn any(&self, depth: usize) -> BoxedStrategy<Value> {
        match self {
            Self::Named(name) => Self::named(name).any(depth),
            Self::Either(shapes) => Union::new(shapes.iter().map(|shape| shape.any(depth))).boxed(),
            Self::Exactly(value) => Just(value.clone()).boxed(),
            Self::Record(fields) => {
                let field = |&(name, ref shape, is_required): &(&'static str, Shape, bool)| {
                    let written = shape.any(depth).prop_map(move |value| Some((name, value)));
                    if is_required { written.boxed() } else { prop_oneof![Just(None), written].boxed() }
                };
                let fields: Vec<_> = fields.iter().map(field).collect();
                fields.prop_map(|fields| fields.into_iter().flatten().collect()).boxed()
            }
            Self::List(_) if depth == 0 => Just(json!([])).boxed(),
            Self::List(item) => {
                prop::collection::vec(item.any(depth - 1), 0..4).prop_map(Value::from).boxed()
            }
            Self::Map(value) => {
                prop::collection::vec((odd_text(), value.any(depth)), 0..3).prop_map(Value::from_iter).boxed()
            }
            Self::Pair(half) => (half.any(depth), half.any(depth)).prop_map(|pair| json!(pair)).boxed(),
            Self::Text => odd_text().prop_map(Value::from).boxed(),
            Self::Number => awkward_number().prop_map(Value::from).boxed(),
            Self::Whole(most) => prop_oneof![0..3_u64, Just(*most), 0..*most].prop_map(Value::from).boxed(),
        }
    }

    /// Values that between them write every field and make every choice, with lists at most `depth` deep.
    fn fullest(&self, depth: usize) -> Vec<Value> {
        match self {
            Self::Named("Formula") | Self::Text => vec![json!(BLANK)],
            Self::Named(name) => Self::named(name).fullest(depth),
            Self::Either(shapes) => shapes.iter().flat_map(|shape| shape.fullest(depth)).collect(),
            Self::Exactly(Value::Null) => Vec::new(),
            Self::Exactly(value) => vec![value.clone()],
            Self::Record(fields) => {
                let all: Vec<_> =
                    fields.iter().map(|(name, shape, _)| (*name, shape.fullest(depth))).collect();
                let version =
                    |n: usize| all.iter().map(|(name, all)| (*name, all[n % all.len()].clone())).collect();
                (0..all.iter().map(|(_, all)| all.len()).max().unwrap_or(1)).map(version).collect()
            }
            Self::List(_) if depth == 0 => vec![json!([])],
            Self::List(item) => vec![item.fullest(depth - 1).into()],
            Self::Map(value) => value.fullest(depth).into_iter().map(|value| json!({BLANK: value})).collect(),
            Self::Pair(half) => half.fullest(depth).into_iter().map(|half| json!([half, half])).collect(),
            Self::Number => vec![json!(PLAIN_NUMBER)],
            Self::Whole(_) => vec![json!(1)],
        }
    }
}

fn odd_text() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "a", "5", " ", "\"", "'", "\\", "\\n", "\n", "\r\n", "\t", "\0", "//", "/*", "*/", "#", "r#\"", ",",
        ":", ")", "]", "火", "e\u{301}", "🔥", "\u{feff}", "\u{2028}", "None", "Some(1)", "inf", "<<<<<<<",
    ];
    let piece =
        prop_oneof![5 => select(PIECES).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..4).prop_map(|pieces| pieces.concat())
}

fn awkward_number() -> impl Strategy<Value = f64> {
    const NUMBERS: &[f64] = &[
        0.0,
        -0.0,
        1.0,
        0.1,
        0.1 + 0.2,
        0.1_f32 as f64,
        1e-6,
        1e-9,
        1e-10,
        1e15,
        -1e15,
        1e19,
        1e20,
        -1e40,
        16_777_217.0,
        9_007_199_254_740_994.0,
        u64::MAX as f64,
        f64::MAX,
        f64::MIN_POSITIVE,
        5e-324,
    ];
    prop_oneof![select(NUMBERS), -1e3..1e3, any::<f64>()]
}

pub fn any_asset((variant, name): (&'static str, &str)) -> BoxedStrategy<Asset> {
    let assets = Shape::named(name).any(3).prop_map(move |value| {
        let mut asset = asset(variant, value);
        if let Asset::Settings(settings) = &mut asset {
            settings.format = gasworks_schemas::FORMAT_VERSION;
        }
        asset
    });
    assets.boxed()
}

/// Every text in a full asset is this and a number of its own. It is no name and no formula, so the check objects.
pub const BLANK: &str = "..?";
/// Every number in a full asset that need not be whole.
pub const PLAIN_NUMBER: f64 = 0.625;

/// Assets of every kind that between them write every field and make every choice.
pub fn full_assets() -> Vec<Asset> {
    let numbered = |value: Value| {
        let text = value.to_string();
        let parts = text.split(BLANK).enumerate();
        let parts = parts.map(|(n, part)| if n == 0 { part.to_owned() } else { format!("{BLANK}{n}{part}") });
        serde_json::from_str(&parts.collect::<String>()).unwrap()
    };
    let of_kind = |(variant, name): (&'static str, &str)| {
        Shape::named(name).fullest(2).into_iter().map(move |value| asset(variant, numbered(value)))
    };
    KINDS.into_iter().flat_map(of_kind).collect()
}

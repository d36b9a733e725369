//! What the declarations of nodes and of steps share.

/// Declares an enum whose fields are each `name: Type [= value in a new one] => how to treat it`.
/// The treatment is a variant of [`Field`](crate::graph::Field).
macro_rules! variants {
    (@blank) => { Default::default() };
    (@blank $blank:expr) => { $blank };
    ($(#[$enum_doc:meta])* $enum:ident { $(
        $(#[$doc:meta])* $variant:ident $({ $(
            $(#[$meta:meta])* $field:ident: $type:ty $(= $blank:expr)? => $kind:ident $(($names:ident))?,
        )* })?,
    )* }) => {
        $(#[$enum_doc])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "help", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        pub enum $enum {
            $($(#[$doc])* $variant $({ $($(#[$meta])* $field: $type,)* })?,)*
        }

        impl $enum {
            /// A new one of each kind.
            pub fn blanks() -> Vec<Self> {
                vec![$(Self::$variant $({ $($field: variants!(@blank $($blank)?),)* })?,)*]
            }

            /// The word that it starts with in a file.
            pub fn keyword(&self) -> &'static str {
                match self { $(Self::$variant { .. } => stringify!($variant),)* }
            }

            #[doc(hidden)]
            pub fn fields(&mut self) -> Vec<(&'static str, $crate::graph::Field<'_>)> {
                match self {$(
                    Self::$variant $({ $($field,)* })? => vec![$($((
                        stringify!($field),
                        $crate::graph::Field::$kind($($crate::assets::NameKind::$names,)? $field),
                    ),)*)?],
                )*}
            }
        }
    };
}

pub(super) use variants;

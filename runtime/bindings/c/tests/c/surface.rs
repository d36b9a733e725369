//! What Rust offers, read from its source: all that `cargo doc` shows of the runtime and the link.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::{Attribute, Fields, ImplItem, Item, Meta, TraitItem, Type, UseTree, Visibility};

use crate::workshop::in_crate;

/// The calls, hooks, constants, fields and variants of each type. Free functions and constants are under `crate`.
pub type Surface = BTreeMap<String, BTreeSet<String>>;

pub fn parse(path: &Path) -> syn::File {
    syn::parse_file(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn files(folder: &Path) -> Vec<syn::File> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let parsed = paths.map(|path| match path.extension() {
        None => files(&path),
        Some(extension) if extension == "rs" => vec![parse(&path)],
        Some(_) => Vec::new(),
    });
    parsed.flatten().collect()
}

fn is_hidden(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|own| {
        matches!(&own.meta, Meta::List(list) if list.path.is_ident("doc") && list.tokens.to_string() == "hidden")
    })
}

fn is_shown(visibility: &Visibility, attributes: &[Attribute]) -> bool {
    matches!(visibility, Visibility::Public(_)) && !is_hidden(attributes)
}

fn leaves(tree: &UseTree) -> Vec<String> {
    match tree {
        UseTree::Path(path) => leaves(&path.tree),
        UseTree::Name(name) => vec![name.ident.to_string()],
        UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
        UseTree::Rename(_) | UseTree::Glob(_) => panic!("teach this test about an export with `as` or `*`"),
    }
}

/// The names that a module and its public modules export, each with whether it comes from `gasworks-schemas`.
fn exports(module: &Path) -> Vec<(String, bool)> {
    let names = parse(module).items.into_iter().map(|item| match item {
        Item::Use(own) if is_shown(&own.vis, &own.attrs) => {
            let is_foreign = matches!(&own.tree, UseTree::Path(path) if path.ident == "gasworks_schemas");
            leaves(&own.tree).into_iter().map(|name| (name, is_foreign)).collect()
        }
        Item::Mod(own) if is_shown(&own.vis, &own.attrs) => {
            exports(&module.with_file_name(own.ident.to_string()).join("mod.rs"))
        }
        item => declared(&item)
            .filter(|(_, is_shown)| *is_shown)
            .map(|(name, _)| (name, false))
            .into_iter()
            .collect(),
    });
    names.flatten().collect()
}

fn declared(item: &Item) -> Option<(String, bool)> {
    let (name, visibility, attributes) = match item {
        Item::Struct(own) => (&own.ident, &own.vis, &own.attrs),
        Item::Enum(own) => (&own.ident, &own.vis, &own.attrs),
        Item::Trait(own) => (&own.ident, &own.vis, &own.attrs),
        Item::Const(own) => (&own.ident, &own.vis, &own.attrs),
        Item::Fn(own) => (&own.sig.ident, &own.vis, &own.attrs),
        _ => return None,
    };
    Some((name.to_string(), is_shown(visibility, attributes)))
}

fn words(tokens: &str) -> Vec<&str> {
    let code = tokens.split('"').step_by(2);
    code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$'))
        .filter(|word| !word.is_empty())
        .collect()
}

fn members_of_impl(item: &ImplItem) -> Vec<String> {
    match item {
        ImplItem::Fn(own) if is_shown(&own.vis, &own.attrs) => vec![own.sig.ident.to_string()],
        ImplItem::Const(own) if is_shown(&own.vis, &own.attrs) => vec![own.ident.to_string()],
        // A macro that makes calls is given their names, which are its only words in lower case but for types.
        ImplItem::Macro(own) => {
            let tokens = own.mac.tokens.to_string();
            let is_call = |word: &&str| word.chars().all(|c| c.is_lowercase() || c == '_');
            words(&tokens).into_iter().filter(is_call).map(str::to_owned).collect()
        }
        _ => Vec::new(),
    }
}

/// An item's owner, and what it adds to that.
fn members(item: &Item) -> Option<(String, Vec<String>)> {
    Some(match item {
        Item::Impl(own) if own.trait_.is_none() && !is_hidden(&own.attrs) => {
            let Type::Path(owner) = &*own.self_ty else { return None };
            (
                owner.path.segments.last()?.ident.to_string(),
                own.items.iter().flat_map(members_of_impl).collect(),
            )
        }
        Item::Trait(own) => {
            let hooks = own.items.iter().filter_map(|item| match item {
                TraitItem::Fn(hook) if !is_hidden(&hook.attrs) => Some(hook.sig.ident.to_string()),
                _ => None,
            });
            (own.ident.to_string(), hooks.collect())
        }
        Item::Enum(own) => {
            let variants = own.variants.iter().filter(|variant| !is_hidden(&variant.attrs));
            (own.ident.to_string(), variants.map(|variant| variant.ident.to_string()).collect())
        }
        Item::Struct(own) => {
            let fields = own.fields.iter().filter(|field| is_shown(&field.vis, &field.attrs));
            (
                own.ident.to_string(),
                fields.filter_map(|field| Some(field.ident.as_ref()?.to_string())).collect(),
            )
        }
        _ => return None,
    })
}

/// The calls that a macro gives to each type that it makes.
fn members_of_macro(item: &Item) -> Option<(String, Vec<String>)> {
    let Item::Macro(own) = item else { return None };
    let tokens = own.mac.tokens.to_string().replace("$ ", "$").replace("const fn", "fn");
    let words = words(&tokens);
    let calls = words.windows(3).filter(|run| run[..2] == ["pub", "fn"] && !run[2].starts_with('$'));
    Some((format!("{}!", own.ident.as_ref()?), calls.map(|run| run[2].to_owned()).collect()))
}

fn of_crate(folder: &str, prefix: &str, surface: &mut Surface) {
    let exports = exports(&in_crate(folder).join("lib.rs"));
    let is_exported = |name: &str, is_foreign: bool| exports.contains(&(name.to_owned(), is_foreign));
    let mut add = |(owner, members): (String, Vec<String>)| {
        for member in members {
            surface.entry(format!("{prefix}{owner}")).or_default().insert(member);
        }
    };
    for file in files(&in_crate(folder)) {
        // A private type may have the name of a public one.
        let private: Vec<_> =
            file.items.iter().filter_map(declared).filter(|(_, is_shown)| !is_shown).collect();
        let is_public =
            |name: &String| is_exported(name, false) && !private.iter().any(|(own, _)| own == name);
        file.items.iter().filter_map(members).filter(|(owner, _)| is_public(owner)).for_each(&mut add);
        file.items.iter().filter_map(members_of_macro).for_each(&mut add);
        let free = file
            .items
            .iter()
            .filter(|item| matches!(item, Item::Fn(_) | Item::Const(_)))
            .filter_map(declared);
        add(("crate".to_owned(), free.map(|(name, _)| name).filter(is_public).collect()));
    }
    if exports.iter().any(|(_, is_foreign)| *is_foreign) {
        let items = files(&in_crate("../../../schemas/src/assets")).into_iter().flat_map(|file| file.items);
        let enums = items.filter(|item| matches!(item, Item::Enum(_))).filter_map(|item| members(&item));
        enums.filter(|(owner, _)| is_exported(owner, true)).for_each(add);
    }
}

pub fn surface() -> Surface {
    let mut surface = Surface::new();
    of_crate("../../src", "", &mut surface);
    of_crate("../link/src", "link::", &mut surface);
    surface
}

/// Each variant of `EventKind`, with each of its named fields.
pub fn event_fields() -> BTreeSet<(String, String)> {
    let kinds = parse(&in_crate("../../src/events/event.rs")).items.into_iter().find_map(|item| match item {
        Item::Enum(own) if own.ident == "EventKind" => Some(own.variants),
        _ => None,
    });
    let mut all = BTreeSet::new();
    for kind in kinds.unwrap() {
        let Fields::Named(fields) = kind.fields else { continue };
        all.extend(
            fields.named.into_iter().map(|field| (kind.ident.to_string(), field.ident.unwrap().to_string())),
        );
    }
    all
}

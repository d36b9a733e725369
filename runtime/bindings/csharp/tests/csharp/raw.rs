//! The generated part of the binding, and that the written part covers it.

use std::collections::{BTreeSet, HashSet};
use std::fs;

use crate::{files, in_crate, wrappers};

const UPDATE: &str = "UPDATE_MANUAL=1 cargo test --workspace --test csharp raw";

/// The header's constants that make an enumeration: their prefix, and its C# declaration and summary.
const ENUMS: &[(&str, &str, &str)] = &[
    ("GW_ERROR_", "Mistake : int", "What was wrong with a call."),
    ("GW_TOPIC_", "Topics : uint", "Which events a game wants."),
    ("GW_EVENT_", "EventKind : uint", "What happened. Later versions may add more."),
    ("GW_PHASE_", "Phase : uint", "Which moment a cue is for, or how a montage stopped."),
    ("GW_WHY_", "Why : uint", "A rule that stopped an effect or an ability."),
    ("GW_COOLDOWN_", "CooldownChange : uint", "What to do to a cooldown."),
    ("GW_SHAPE_", "Shape : uint", "Where targeting looks."),
    ("GW_WAITING_", "Waiting : uint", "What a task needs."),
    ("GW_KIND_", "NameKind : uint", "What a name is the name of."),
    ("GW_VERB_", "Verb : uint", "What a player does."),
    ("GW_LOOK_", "CueLook : uint", "How the preview draws a cue."),
    ("GW_TEXT_", "AssetText : uint", "One of an asset's texts."),
    ("GW_CORRECTED_", "Correction : uint", "What a client predicted wrongly."),
    ("GW_FAULT_", "Fault : uint", "What content did that it surely did not mean to."),
    ("GW_LINE_", "LineKind : uint", "What a line of an explanation is."),
    ("GW_OP_", "ModifierOp : uint", "What a modifier or a tune does."),
    ("GW_KEEP_", "Keep : uint", "Which modifiers of the same op a channel lets through."),
    ("GW_IGNORED_", "Ignored : uint", "Why a modifier does not count."),
    ("GW_DISTANCE_", "Distance : uint", "How a project measures ranges and circles."),
    ("GW_DICE_", "Dice : uint", "What a dry run rolls with."),
    ("GW_VERDICT_", "Verdict : uint", "What a scenario's step came to."),
    ("GW_AIM_CHECK_", "AimCheck : uint", "What a server checks its players' aims by."),
    ("GW_NOTICE_", "NoticeKind : uint", "What has happened to a client."),
    ("GW_REPLICATION_", "Replication : uint", "Who is sent an actor's active effects."),
    ("GW_ROLE_", "NetRole : uint", "What this machine is for an actor."),
    ("GW_PIN_", "PinKind : uint", "What a pin or a variable holds."),
];

fn csbindgen(has_function_pointers: bool) -> String {
    let out = tempfile::tempdir().unwrap();
    files(&in_crate("../c/src"))
        .into_iter()
        .fold(csbindgen::Builder::default(), csbindgen::Builder::input_extern_file)
        .csharp_file_header(format!("// {UPDATE}"))
        .csharp_namespace("Gasworks.Raw")
        .csharp_class_name("Native")
        .csharp_dll_name("gasworks_c")
        // There the library is linked into the player.
        .csharp_dll_name_if("(UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS) && !UNITY_EDITOR", "__Internal")
        .csharp_use_function_pointer(has_function_pointers)
        .generate_csharp_file(out.path().join("Native.cs"))
        .unwrap();
    fs::read_to_string(out.path().join("Native.cs")).unwrap()
}

/// csbindgen makes a struct's hook a `void*`. With a delegate for each, the compiler checks the callbacks.
fn delegates() -> String {
    let mut text = String::from("namespace Gasworks.Raw\n{\n");
    let (source, mut owner) = (csbindgen(true), "");
    for line in source.lines().map(str::trim) {
        owner = line.strip_prefix("internal unsafe partial struct ").unwrap_or(owner);
        let Some(hook) = line.strip_prefix("public delegate* unmanaged[Cdecl]<") else { continue };
        let (types, name) = hook.trim_end_matches(';').rsplit_once("> ").unwrap();
        let (parameters, result) = types.rsplit_once(", ").unwrap();
        let parameters: Vec<_> =
            parameters.split(", ").zip('a'..).map(|(of, n)| format!("{of} {n}")).collect();
        text += "    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]\n";
        text +=
            &format!("    internal unsafe delegate {result} {owner}_{name}({});\n", parameters.join(", "));
    }
    text + "}\n"
}

fn pascal(words: &str) -> String {
    let capital = |word: &str| word[..1].to_ascii_uppercase() + &word[1..].to_ascii_lowercase();
    words.split('_').filter(|word| !word.is_empty()).map(capital).collect()
}

/// A comment of the header, with the names in it spelt as in C#.
fn summary(comment: &str) -> String {
    let respelt = |code: &str| match code {
        "GW_FOREVER" => "Micros.Forever".to_owned(),
        _ if code.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => {
            let prefixes = ENUMS.iter().map(|(prefix, ..)| *prefix).chain(["gw_", "GW_"]);
            pascal(prefixes.filter_map(|prefix| code.strip_prefix(prefix)).next().unwrap_or(code))
        }
        _ => code.to_owned(),
    };
    let comment = comment.replace('&', "&amp;").replace('<', "&lt;");
    let parts = comment.split('`').zip([false, true].into_iter().cycle());
    let text: String = parts
        .map(|(part, is_code)| if is_code { format!("<c>{}</c>", respelt(part)) } else { part.into() })
        .collect();
    format!("/// <summary>{text}</summary>")
}

/// From the header, since csbindgen passes over a constant that is negative or worked out.
fn constants() -> String {
    let header = fs::read_to_string(in_crate("../c/include/gasworks.h")).unwrap();
    let (mut members, mut others) = (vec![String::new(); ENUMS.len()], String::new());
    for paragraph in header.split("\n\n") {
        let Some((comment, define)) = paragraph.split_once("\n#define GW_") else { continue };
        let (name, value) =
            define.split_once(' ').map(|(name, value)| (format!("GW_{name}"), value)).unwrap();
        let summary = summary(&comment.lines().map(|line| &line[3..]).collect::<Vec<_>>().join(" "));
        match ENUMS.iter().position(|(prefix, ..)| name.starts_with(prefix)) {
            Some(place) => {
                let member = pascal(&name[ENUMS[place].0.len()..]);
                members[place] += &format!("        {summary}\n        {member} = {value},\n");
            }
            None => {
                let of = if value.parse::<i32>().is_ok() { "int" } else { "long" };
                others += &format!("        internal const {of} {name} = {value};\n");
            }
        }
    }
    let enums = ENUMS.iter().zip(members).map(|((_, declaration, about), members)| {
        let flags = if declaration.starts_with("Topics") { "    [System.Flags]\n" } else { "" };
        format!("    {}\n{flags}    public enum {declaration}\n    {{\n{members}    }}\n", summary(about))
    });
    format!(
        "// {UPDATE}\n// <auto-generated/>\n\nnamespace Gasworks\n{{\n{}}}\n\n\
         namespace Gasworks.Raw\n{{\n    internal static partial class Native\n    {{\n{others}    }}\n}}\n",
        enums.collect::<Vec<_>>().join("\n")
    )
}

#[test]
fn the_generated_files_say_what_the_c_library_says() {
    let native = csbindgen(false) + &delegates();
    let wrappers = format!("// {UPDATE}\n// <auto-generated/>\n\n{}", wrappers::source());
    for (name, text) in
        [("Native.g.cs", native), ("Constants.g.cs", constants()), ("Wrappers.g.cs", wrappers)]
    {
        let path = in_crate("Gasworks/Runtime/Generated").join(name);
        let text: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        if std::env::var_os("UPDATE_MANUAL").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(fs::read_to_string(path).unwrap() == text, "{name} is outdated; run {UPDATE}");
    }
}

/// What the written layer does without, and why.
const UNUSED: [(&str, &str); 6] = [
    ("gw_next_event", "`TakeEvents` takes them in bulk"),
    ("GW_DENIED", "a Try method gives false for any status above zero"),
    ("GW_EMPTY", "the same, or null"),
    ("GW_REJECTED", "the same"),
    ("reserved", "it must be 0"),
    ("spare", "it only fills a gap"),
];

/// It looks for their names in the code. The analysers refuse a private member that nothing uses.
#[test]
fn the_written_layer_uses_each_call_field_and_constant_or_says_why_not() {
    let runtime = files(&in_crate("Gasworks/Runtime"));
    let code = |is_raw: bool| {
        let wanted = runtime
            .iter()
            .filter(|path| (path.ends_with("Native.g.cs") || path.ends_with("Constants.g.cs")) == is_raw);
        let text: String = wanted.map(|path| fs::read_to_string(path).unwrap()).collect();
        text.lines().map(|line| line.split("//").next().unwrap().trim().to_owned()).collect::<Vec<_>>()
    };
    let words = |line: &str| -> Vec<String> {
        let words = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        words.filter(|word| word.starts_with(|c: char| c.is_ascii_alphabetic())).map(str::to_owned).collect()
    };
    let written: HashSet<String> = code(false).iter().flat_map(|line| words(line)).collect();
    let declares = |line: &&String| {
        let is_field = line.starts_with("public ") && !line.contains(['(', '=']) && line.ends_with(';');
        is_field || line.starts_with("internal static extern ") || line.starts_with("internal const ")
    };
    let name = |line: &String| words(line.split(['(', '=']).next().unwrap()).pop().unwrap();
    let raw: BTreeSet<String> = code(true).iter().filter(declares).map(name).collect();

    let unused: BTreeSet<&str> =
        raw.iter().filter(|name| !written.contains(*name)).map(String::as_str).collect();
    assert_eq!(unused, UNUSED.iter().map(|(name, _)| *name).collect());

    // csbindgen passes over a call that it cannot read, and only prints so.
    let header = fs::read_to_string(in_crate("../c/include/gasworks.h")).unwrap();
    let calls = header.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_lowercase()));
    for call in calls.filter_map(|line| words(line.split_once('(')?.0).pop()) {
        assert!(raw.contains(&call), "{call} was not generated");
    }
}

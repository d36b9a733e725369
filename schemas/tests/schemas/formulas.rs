use gasworks_schemas::Formula;
use gasworks_schemas::formula::{Expr, ExprKind, FUNCTIONS, FormulaError, Place, Scope, Term, bind, parse};
use gasworks_schemas::names::Names;
use proptest::prelude::*;
use proptest::sample::select;

use crate::fixture::{project, seeded};

fn shape(expr: &Expr) -> String {
    let head = match &expr.kind {
        ExprKind::Number(number) => return number.to_string(),
        ExprKind::Path(words) => return words.iter().map(|word| word.text).collect::<Vec<_>>().join("."),
        ExprKind::Ranks(_) => "Ranks".to_owned(),
        ExprKind::Negate(_) => "Negate".to_owned(),
        ExprKind::Not(_) => "Not".to_owned(),
        ExprKind::Binary(op, ..) => format!("{op:?}"),
        ExprKind::Call(name, _) => name.text.to_owned(),
    };
    format!("{head}({})", expr.children().into_iter().map(shape).collect::<Vec<_>>().join(", "))
}

#[track_caller]
fn assert_groups(text: &str, bracketed: &str) {
    assert_eq!(shape(&parse(text).unwrap()), shape(&parse(bracketed).unwrap()));
}

fn bound(text: &str, scope: &Scope) -> Result<Term, Vec<FormulaError>> {
    bind(&Formula::new(text), scope, &Names::new(&project(&[])))
}

/// Each mistake, as the text that it underlines and what is said of it.
fn mistakes(text: &str, place: Place) -> Vec<String> {
    let errors = bound(text, &Scope::new(place)).err().unwrap_or_default();
    errors
        .into_iter()
        .map(|error| format!("[{}] {}; {}", &text[error.span], error.message, error.hint))
        .collect()
}

#[test]
fn operators_bind_from_or_loosest_to_power_tightest() {
    assert_eq!(shape(&parse("1 + 2 * 3").unwrap()), "Add(1, Multiply(2, 3))");
    assert_groups("a or b and not c < d + e * -f ^ g", "a or (b and (not (c < (d + (e * (-(f ^ g)))))))");
    assert_groups("-a ^ b * c + d < e and f or g", "(((((-(a ^ b)) * c) + d) < e) and f) or g");
    assert_groups("not a and b", "(not a) and b");
    assert_groups("2 ^ -1 * 3", "(2 ^ (-1)) * 3");
}

#[test]
fn only_power_goes_from_right_to_left() {
    assert_groups("a ^ b ^ c", "a ^ (b ^ c)");
    assert_groups("a - b + c", "(a - b) + c");
    assert_groups("a / b * c % d", "((a / b) * c) % d");
}

#[test]
fn a_number_is_one_formula_however_it_is_spelt() {
    for text in ["5", "5.0", " +5 ", "0.5e1", "5."] {
        assert_eq!(Formula::new(text), Formula::from(5.0));
    }
    assert_eq!(shape(&parse(".5 + 1e-2").unwrap()), "Add(0.5, 0.01)");
}

#[test]
fn names_ignore_case_and_take_either_quote() {
    let scope = Scope::new(Place::Effect);
    assert_eq!(
        bound(r#"HAS(Target, "state.stunned") AND Source.vitals.'health'"#, &scope).unwrap(),
        bound("has(target, 'State.Stunned') and source.Health", &scope).unwrap(),
    );
}

#[test]
fn a_designers_name_hides_a_built_in_one() {
    let mut scope = Scope::new(Place::Effect);
    for name in ["level", "target", "true"] {
        let slot = scope.declare(name);
        assert_eq!(bound(name, &scope), Ok(Term::Local(slot)));
    }
}

#[test]
fn a_slip_in_syntax_is_underlined_with_its_cure() {
    for (text, expected) in [
        ("level = 1", "[=] a formula cannot hold `=`; compare with `==`"),
        ("level && 1", "[&] a formula cannot hold `&`; write `and`"),
        ("1,5", "[,] a comma only separates a function's values; write decimals like 1.5"),
        ("2 level", "[level] an operator is missing before this; join the values with one, such as `*`"),
        ("(1 + 2", "[] a `)` is missing here; close each `(` with a `)`"),
        ("1 + 2)", "[)] this `)` closes nothing; remove it, or add a `(`"),
        ("1 + * 2", "[*] a value is missing here; write a number, or a name like `level`"),
        ("1 + 1.2.3", "[1.2.3] `1.2.3` is not a usable number; write it like 12 or 0.5"),
        ("1 + 1e999", "[1e999] `1e999` is not a usable number; write it like 12 or 0.5"),
        ("has(target, 'A)", "['A)] this name's quote is never closed; add the closing quote"),
    ] {
        assert_eq!(mistakes(text, Place::Effect), [expected]);
    }
}

#[test]
fn a_wrong_name_is_underlined_with_the_nearest_right_one() {
    for (text, expected) in [
        ("2 * target.Helth", "[Helth] no attribute `Helth`; did you mean `Health`?"),
        ("2 * taget.Health", "[taget] no actor `taget` here; did you mean `target`?"),
        ("flor(1)", "[flor] no function `flor`; did you mean `floor`?"),
        ("context.critcal", "[critcal] no context field `critcal`; did you mean `critical`?"),
        ("up_to(target.Speed, 'Slow')", "['Slow'] `Speed` has no channel `Slow`; did you mean `Slows`?"),
        ("Health", "[Health] the attribute `Health` needs an actor; write `target.Health`"),
        ("has(target, Data.Damage)", "[Data.Damage] a name in quotes goes here; write 'Data.Damage'"),
        ("clamp(1)", "[clamp(1)] `clamp` is given too few values; write clamp(x, low, high)"),
        (
            "custom('Roll', 1, 2)",
            "[custom('Roll', 1, 2)] this function is given too many values; its parameters are: (sides)",
        ),
    ] {
        assert_eq!(mistakes(text, Place::Effect), [expected]);
    }
}

#[test]
fn every_wrong_name_in_a_formula_is_reported() {
    let found = mistakes("curve('Fier', levl) + target.体力", Place::Effect);
    let underlined: Vec<&str> = found.iter().filter_map(|mistake| mistake.split(' ').next()).collect();
    assert_eq!(underlined, ["['Fier']", "[levl]", "[体力]"]);
}

#[test]
fn time_dice_and_the_host_cannot_be_followed() {
    for text in ["random()", "elapsed", "remaining(target, 'Burn')", "custom('Roll', 6)"] {
        assert!(mistakes(text, Place::Effect).is_empty());
        assert!(mistakes(text, Place::Condition)[0].contains("cannot be followed"), "{text}");
    }
    assert!(mistakes("random()", Place::Attribute)[0].contains("cannot be followed"));
}

#[test]
fn a_place_offers_only_its_own_names() {
    for (text, home, elsewhere) in [
        ("self.Health", Place::Attribute, Place::Effect),
        ("source.Health", Place::Effect, Place::Attribute),
        ("other.Health", Place::Encounter, Place::Effect),
        ("amount", Place::OnExecute, Place::Effect),
        ("caller('Data.Damage')", Place::OnExecute, Place::Scenario),
        ("snapshot(target.Health)", Place::Effect, Place::OnExecute),
        ("custom('Roll', 6)", Place::Effect, Place::StandIn),
    ] {
        assert_eq!((mistakes(text, home).len(), mistakes(text, elsewhere).len()), (0, 1), "{text}");
    }
}

#[test]
fn a_formula_is_at_most_128_levels_deep_and_10000_bytes_long() {
    let nested = |levels: usize| format!("{}1{}", "abs(".repeat(levels - 1), ")".repeat(levels - 1));
    assert!(mistakes(&nested(128), Place::Effect).is_empty());
    for text in [nested(129), "(".repeat(5000), "-".repeat(5000), "1+".repeat(2000) + "1", "2^".repeat(2000)]
    {
        assert!(parse(&text).unwrap_err().message.contains("128 levels"));
    }
    assert!(parse(&"a".repeat(10_000)).is_ok());
    assert!(parse(&"a".repeat(10_001)).unwrap_err().message.contains("10000 bytes"));
}

const ARGUMENTS: &[&str] = &[
    "1",
    "level",
    "target",
    "effect",
    "target.Speed",
    "a.b.c",
    "context.critical",
    "'Burn'",
    "'Fire'",
    "'Roll'",
    "'Slows'",
    "'Data.Damage'",
    "''",
];

fn almost_formulas() -> impl Strategy<Value = String> {
    let name = select(FUNCTIONS.iter().map(|function| function.name).collect::<Vec<_>>());
    let call = (name, prop::collection::vec(select(ARGUMENTS), 0..4))
        .prop_map(|(name, arguments)| format!("{name}({})", arguments.join(", ")))
        .boxed();
    let sign = select("( ) , . ' \" - + ^ == <= not and 1e 1e+ × 体".split(' ').collect::<Vec<_>>());
    let piece = prop_oneof![
        call.clone(),
        select(ARGUMENTS).prop_map(String::from),
        sign.prop_map(String::from),
        any::<char>().prop_map(String::from),
    ];
    prop_oneof![call, prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())]
}

#[test]
fn no_text_panics_and_every_span_is_inside_the_text() {
    let names = Names::new(&project(&[]));
    let places = select(vec![Place::Effect, Place::Attribute, Place::Condition, Place::Scenario]);
    proptest!(seeded(6000), |(text in almost_formulas(), place in places)| {
        let (mut formula, scope) = (Formula::new(text), Scope::new(place));
        for error in bind(&formula, &scope, &names).err().into_iter().flatten() {
            prop_assert!(formula.text().get(error.span).is_some());
            prop_assert!(!error.hint.is_empty());
        }
        formula.rename(&scope, |_| Some("新 name".to_owned()));
    });
}

//! The forms over a magnitude, and completion.

use gasworks::analysis::completion::suggestions;
use gasworks::analysis::magnitude::Magnitude;
use gasworks_schemas::Formula;
use gasworks_schemas::formula::{Place, Scope};

use crate::sandbox::Sandbox;

#[test]
fn every_form_reads_back_from_its_formula() {
    let numbers = [-2.5, -1.0, 0.0, 1.0, 3.0];
    for (factor, before, after) in
        numbers.into_iter().flat_map(|a| numbers.into_iter().flat_map(move |b| numbers.map(|c| (a, b, c))))
    {
        for form in [
            Magnitude::Attribute {
                actor: "target".into(),
                name: "Vitals.Max Health".into(),
                snapshot: after > 0.0,
                before,
                factor,
                after,
            },
            Magnitude::Curve { factor, name: "Orc's rage".into() },
            Magnitude::Caller {
                factor,
                tag: "Data.Damage".into(),
                otherwise: Some(before).filter(|_| after > 0.0),
            },
        ] {
            assert_eq!(Magnitude::of(&form.formula()), Some(form));
        }
    }
}

#[test]
fn a_formula_that_a_form_would_change_gets_no_form() {
    for text in [
        "5 - source.Power",
        "curve('Fire', stacks)",
        "curve('Fire', level) + 1",
        "source.Power * level",
        "2 / source.Power",
    ] {
        assert_eq!(Magnitude::of(&Formula::new(text)), None, "{text}");
    }
}

#[test]
fn completion_offers_what_fits_at_the_cursor() {
    let document = Sandbox::poisoning().open();
    let completed = |typed: &str| -> Vec<String> {
        let offers = suggestions(typed, &Scope::new(Place::Effect), document.names());
        offers.iter().map(|offer| format!("{}{}", &typed[..offer.start], offer.text)).collect()
    };
    assert_eq!(completed("2 * source.po"), ["2 * source.Power"]);
    assert_eq!(completed("context."), ["context.critical"]);
    assert_eq!(completed("has(target, 'poi"), ["has(target, 'State.Poisoned'"]);
    assert_eq!(completed("stacks(target, \"poi"), ["stacks(target, \"Poison\""]);
    assert_eq!(completed("1 + tar"), ["1 + target."]);
    assert_eq!([completed("level"), completed("1.")], [[""; 0]; 2]);
}

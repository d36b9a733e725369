//! Names as identifiers. Games spell these in their code, so the rules never change.
//!
//! A plain identifier has only capitals, digits and underscores, and so is no keyword. Lower case marks what was added.

use std::collections::HashMap;

/// An identifier for each of these different names, whatever their order.
///
/// Names that would share one all get a suffix, so that a newcomer breaks the build and never takes a constant over.
pub fn identifiers(names: &[&str]) -> Vec<String> {
    let suffixes: [fn(&str) -> String; 2] = [
        |name| format!("_x{:08X}", crc32fast::hash(name.as_bytes())),
        // For names with the same checksum.
        |name| name.bytes().map(|byte| format!("{byte:02X}")).collect(),
    ];
    let mut identifiers: Vec<String> = names.iter().map(|name| plain(name)).collect();
    for suffix in suffixes {
        let mut uses: HashMap<String, usize> = HashMap::new();
        identifiers.iter().for_each(|identifier| *uses.entry(identifier.clone()).or_default() += 1);
        for (identifier, name) in identifiers.iter_mut().zip(names).filter(|(own, _)| uses[&**own] > 1) {
            *identifier += &suffix(name);
        }
    }
    identifiers
}

fn plain(name: &str) -> String {
    let code_point = |c: char| format!("u{:04X}", u32::from(c));
    let word = |word: &str| {
        let (letters, mut spelt): (Vec<char>, _) = (word.chars().collect(), String::new());
        for (place, c) in letters.iter().enumerate() {
            let before = place.checked_sub(1).map(|place| letters[place]);
            let ends_acronym = letters.get(place + 1).is_some_and(char::is_ascii_lowercase);
            if c.is_ascii_uppercase()
                && before.is_some_and(|before| before.is_ascii_lowercase() || ends_acronym)
            {
                spelt.push('_');
            }
            spelt += &if c.is_ascii() { c.to_ascii_uppercase().to_string() } else { code_point(*c) };
        }
        spelt
    };
    let words = name.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
    let words: Vec<String> = words.filter(|word| !word.is_empty()).map(word).collect();
    if words.is_empty() { name.chars().map(code_point).collect() } else { words.join("_") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_at_punctuation_and_at_capitals() {
        let names = ["Input.Skill1", "MaxHP", "HPRegen", "a  - b", "2Handed", "self", "Rüstung", "+"];
        let spelt = ["INPUT_SKILL1", "MAX_HP", "HP_REGEN", "A_B", "2_HANDED", "SELF", "Ru00FCSTUNG", "u002B"];
        assert_eq!(identifiers(&names), spelt);
    }

    #[test]
    fn a_suffix_depends_on_its_own_name_alone_and_nobody_keeps_the_shared_spelling() {
        let two = identifiers(&["FireBolt", "Fire Bolt"]);
        let more = identifiers(&["Fire-Bolt", "Fire Bolt", "FireBolt", "Ice"]);
        assert_eq!([&two[0], &two[1], "ICE"], [&more[2], &more[1], &*more[3]]);
        assert!(two[0] != two[1] && two.iter().all(|own| own.starts_with("FIRE_BOLT_x")), "{two:?}");
    }

    #[test]
    fn names_with_the_same_checksum_are_still_told_apart() {
        // A CRC does not see its own polynomial: here each bit of it picks one of two marks.
        let marks = |bits: u64| (0..33).map(move |bit| if bits >> bit & 1 == 0 { '-' } else { '+' });
        let [one, other] = [0, 0x1_DB71_0641].map(|bits| format!("A{}", marks(bits).collect::<String>()));
        assert_eq!(crc32fast::hash(one.as_bytes()), crc32fast::hash(other.as_bytes()));
        let spelt = identifiers(&[&one, &other]);
        assert_ne!(spelt[0], spelt[1]);
    }
}

use gasworks_schemas::sort::sort_by_key;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_shared_sort_is_the_standard_stable_sort(keys in prop::collection::vec(0..8_u8, 0..60)) {
        let mut items: Vec<(usize, u8)> = keys.into_iter().enumerate().collect();
        let mut expected = items.clone();
        expected.sort_by_key(|(_, key)| *key);
        sort_by_key(&mut items, |(_, key)| *key);
        prop_assert_eq!(items, expected);
    }
}

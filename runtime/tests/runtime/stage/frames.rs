//! What holds for random walkers, walls, motions, projectiles and packs.

use super::*;

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) % limit
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len() as u64) as usize]
    }

    /// Whole numbers, so that things often coincide.
    fn point(&mut self) -> String {
        format!("({}, {})", self.below(13) as i64 - 6, self.below(13) as i64 - 6)
    }
}

const SHOTS: [File<'static>; 3] = [
    ("Orb", r#"(execution: [Launch(effect: "Push", speed: 7, lifetime: 2, homing: true, on_end: "Mark")])"#),
    (
        "Fan",
        r#"(execution: [Launch(effect: "Slow", at: Aim, speed: 9, lifetime: 2, hits: 3, count: 4, spread: 70, side: Enemies)])"#,
    ),
    (
        "Lob",
        r#"(execution: [Launch(effect: "Hit", at: Aim, speed: 12, lifetime: 2, stop_at_aim: true, on_end: "Mark")])"#,
    ),
];

/// All of it happens in a closed room that reaches 12 from the middle.
fn scenario(dice: &mut Dice) -> String {
    const NAMES: [&str; 4] = ["a", "b", "c", "d"];
    let mut walls =
        "((-12, -12), (12, -12)), ((12, -12), (12, 12)), ((12, 12), (-12, 12)), ((-12, 12), (-12, -12)),"
            .to_owned();
    for _ in 0..dice.below(5) {
        walls += &format!("({}, {}),", dice.point(), dice.point());
    }
    let mut actors = String::new();
    for (name, template) in NAMES.into_iter().zip(["Hero", "Foe", "Hero", "Foe"]) {
        actors += &format!(
            r#""{name}": (template: "{template}", position: {}, moves: {}, pack: {}, values: {{"Speed": {}}},
                abilities: [(ability: "Bite")], priorities: [(ability: "Bite")]),"#,
            dice.point(),
            dice.pick(&["Stand", "Chase", "Flee", "Strafe"]),
            dice.pick(&["1", "1", "1", "2", "4", "19"]),
            dice.pick(&["2", "7.3", "40"]),
        );
    }
    let mut steps = String::new();
    for _ in 0..30 {
        let (actor, other, point) = (dice.pick(&NAMES), dice.pick(&NAMES), dice.point());
        let action = match dice.below(8) {
            0 => format!(r#"Walk(actor: "{actor}", to: {point})"#),
            1 | 2 => format!(r#"Steer(actor: "{actor}", heading: {})"#, 15 * dice.below(24)),
            3 => format!(r#"Move(actor: "{actor}", to: {point})"#),
            _ => {
                let effect = dice.pick(&["Orb", "Fan", "Lob", "Push", "Leap", "Slow", "Charm"]);
                format!(r#"Apply(effect: "{effect}", source: "{other}", target: "{actor}", point: {point})"#)
            }
        };
        steps += &format!("(at: {}, do: {action}),", dice.below(2500) as f64 / 1000.0);
    }
    let first = r#"(at: 3, do: Expect(value: "min(first(distance(a, b) < 2), 9)", is: 0, within: 9))"#;
    let despawn = r#"(at: 2.6, do: Despawn(actor: "d"))"#;
    format!("duration: 3, walls: [{walls}], actors: {{{actors}}}, steps: [{steps} {despawn}, {first}]")
}

#[test]
fn neither_frames_nor_clones_change_anything_and_nobody_leaves_a_closed_room() {
    for seed in 0..12 {
        let mut dice = Dice(seed);
        let library = library(&SHOTS, &scenario(&mut dice));
        let options = Options::default().listen(Interest::ALL).most_work(2_000_000);
        let mut whole = Playback::new(&library, "Story", options).unwrap();
        whole.play(&mut NoHost).unwrap();
        for actor in whole.world().actors() {
            let (x, y) = whole.stage().position(actor).unwrap();
            assert!(x.abs().max(y.abs()) < 12.0, "seed {seed}: {:?} is at ({x}, {y})", whole.name_of(actor));
        }
        let frame = Micros::new(1000 + dice.below(60_000));
        let mut scrubbed = Playback::new(&library, "Story", options.frame(frame)).unwrap();
        while scrubbed.world().now() < scrubbed.duration() {
            scrubbed = scrubbed.clone();
            let until = scrubbed.world().now() + Micros::new(dice.below(900_000));
            scrubbed.play_some(until, 5000, &mut NoHost).unwrap();
        }
        assert!(result(&mut whole) == result(&mut scrubbed), "seed {seed}");
    }
}

//! The same operations written out for these assets alone, which is the floor. They end in the same Health.

use std::hint::black_box;

use super::TARGETS;

/// The runtime's random stream, SplitMix64, so that the same hits are blocked and critical.
#[derive(Clone, Copy, Default)]
struct Rng(u64);

impl Rng {
    fn of_actor(serial: u64) -> Self {
        Self(Self(Self(0).next().wrapping_add(serial)).next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    fn chance(&mut self, chance: f64) -> bool {
        ((self.next() >> 11) as f64 / (1u64 << 53) as f64) < chance
    }
}

#[derive(Clone, Default)]
struct Unit {
    health: f64,
    max_health: f64,
    mana: f64,
    attack_power: f64,
    armor: f64,
    block_chance: f64,
    crit_chance: f64,
    shield: f64,
    thorns: f64,
    lifesteal: f64,
    bleed_stacks: u32,
    bleed_damage: f64,
    bleed_ends: f64,
    stagger_ends: f64,
    cooldown_ends: f64,
    rng: Rng,
}

impl Unit {
    fn hero(serial: u64) -> Self {
        let rng = Rng::of_actor(serial);
        Self { max_health: 500.0, attack_power: 50.0, crit_chance: 0.2, rng, ..Self::default() }
    }

    fn knight() -> Self {
        Self { health: 800.0, max_health: 800.0, armor: 100.0, block_chance: 0.3, ..Self::default() }
    }

    /// Gives how much was lost, and notes it as a game's damage number.
    fn hurt(&mut self, amount: f64, log: &mut Vec<f64>) -> f64 {
        let before = self.health;
        self.health = (before - amount).clamp(0.0, self.max_health);
        log.push(before - self.health);
        before - self.health
    }
}

pub struct Fight {
    pairs: Vec<(Unit, Unit)>,
    spawned: Vec<Unit>,
    log: Vec<f64>,
    now: f64,
}

impl Fight {
    pub fn new() -> Self {
        let pairs = (0..TARGETS as u64).map(|pair| (Unit::hero(2 * pair + 1), Unit::knight())).collect();
        Self { pairs, spawned: Vec::new(), log: Vec::new(), now: 0.0 }
    }

    pub fn recover(&mut self) {
        self.now += 80.0;
        self.log.clear();
        self.spawned.clear();
        for (hero, knight) in &mut self.pairs {
            hero.health = 400.0;
            hero.mana = 100.0;
            *knight = Unit::knight();
        }
    }

    pub fn total_health(&self) -> f64 {
        self.pairs.iter().map(|(hero, knight)| hero.health + knight.health).sum()
    }

    pub fn arm(&mut self) {
        for (hero, knight) in &mut self.pairs {
            hero.lifesteal = 0.2;
            knight.thorns = 0.3;
            knight.shield = 10.0;
        }
    }

    pub fn strike(&mut self) {
        for (hero, knight) in &mut self.pairs {
            let is_blocked = hero.rng.chance(knight.block_chance);
            let is_critical = hero.rng.chance(hero.crit_chance);
            let mut damage = (50.0 + hero.attack_power) * 100.0 / (100.0 + knight.armor);
            damage *= if is_blocked { 0.5 } else { 1.0 } * if is_critical { 2.0 } else { 1.0 };
            let absorbed = knight.shield.min(damage);
            knight.shield -= absorbed;
            let lost = knight.hurt(damage - absorbed, &mut self.log);
            if hero.lifesteal > 0.0 {
                hero.hurt(-lost * hero.lifesteal, &mut self.log);
            }
            if knight.thorns > 0.0 {
                hero.hurt((damage - absorbed) * knight.thorns, &mut self.log);
            }
            if is_critical && !is_blocked {
                knight.stagger_ends = self.now + 1.0;
            }
        }
    }

    pub fn bleed(&mut self, stacks: u32) {
        for (hero, knight) in &mut self.pairs {
            knight.bleed_stacks = (knight.bleed_stacks + stacks).min(5);
            knight.bleed_damage = 5.0 + 0.1 * hero.attack_power;
            knight.bleed_ends = self.now + 6.0;
        }
    }

    pub fn tick_bleeds(&mut self) {
        self.now += 1.0;
        for (_, knight) in &mut self.pairs {
            if self.now <= knight.bleed_ends {
                knight.hurt(knight.bleed_damage * f64::from(knight.bleed_stacks), &mut self.log);
            }
        }
    }

    pub fn slash(&mut self) {
        for (hero, knight) in &mut self.pairs {
            if self.now >= hero.cooldown_ends {
                hero.cooldown_ends = self.now + 1.0;
                knight.hurt(80.0, &mut self.log);
            }
        }
    }

    pub fn throw_fireballs(&mut self) {
        for (hero, _) in &mut self.pairs {
            if self.now >= hero.cooldown_ends && hero.mana >= 20.0 {
                hero.mana -= 20.0;
                hero.cooldown_ends = self.now + 3.0;
            }
        }
        // The hit, and then the three ticks of its burn.
        for damage in [60.0, 5.0, 5.0, 5.0] {
            for (_, knight) in black_box(&mut self.pairs) {
                knight.hurt(damage, &mut self.log);
            }
        }
    }

    pub fn spawn_and_despawn(&mut self) {
        for _ in 0..TARGETS {
            self.spawned.push(Unit::knight());
            black_box(&mut self.spawned).pop();
        }
    }
}

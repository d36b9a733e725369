//! The floor: each workload written by hand over arrays, with no rule that it does not need.

use std::collections::VecDeque;
use std::hint::black_box;

use crate::workload::*;

pub fn set_up(workload: Workload) -> Option<Round> {
    Some(match workload {
        Workload::Steady { actors, copies } => steady(actors, copies),
        Workload::Churn { actors, per_frame, .. } => churn(actors, per_frame),
        Workload::Instant { actors, hits, .. } => instant(actors, hits),
        Workload::Derived { actors } => derived(actors),
        Workload::Idle { .. } => Box::new(|| (0..IDLE_FRAMES).map(|_| black_box(SPEED + BUFFS[2])).sum()),
        Workload::Abilities { actors } => abilities(actors),
    })
}

fn steady(actors: usize, copies: usize) -> Round {
    let (periodics, mut health) = (periodics(actors, copies), vec![HEALTH; actors]);
    let buffed =
        |(attack, armor): (f64, f64)| attack + armor + SPEED + copies as f64 * BUFFS.iter().sum::<f64>();
    let stats: Vec<f64> = (0..actors).map(attack_and_armor).map(buffed).collect();
    // They all have one period, so they come due in the same order for ever.
    let (mut next, mut period_began, mut now) = (0, 0, 0);
    Box::new(move || {
        for _ in 0..STEADY_FRAMES {
            now += FRAME_MICROS;
            while period_began + periodics[next].at <= now {
                let Periodic { actor, kind, .. } = periodics[next];
                health[actor] = (health[actor] + TICKS[kind]).clamp(0.0, MAX_HEALTH);
                next += 1;
                if next == periodics.len() {
                    (next, period_began) = (0, period_began + PERIOD_MICROS);
                }
            }
        }
        health.iter().chain(&stats).sum()
    })
}

fn churn(actors: usize, per_frame: usize) -> Round {
    let (mut speed, mut buffed) = (vec![SPEED; actors], VecDeque::new());
    Box::new(move || {
        let mut picks = Picks::default();
        let mut sum = 0.0;
        for _ in 0..CHURN_FRAMES {
            if buffed.len() == per_frame * SPRINT_FRAMES {
                buffed.drain(..per_frame).for_each(|actor: usize| speed[actor] -= SPRINT);
            }
            let start = buffed.len();
            buffed.extend((0..per_frame).map(|_| picks.below(actors)));
            buffed.range(start..).for_each(|actor| speed[*actor] += SPRINT);
            sum += buffed.range(start..).map(|actor| speed[*actor]).sum::<f64>();
        }
        sum
    })
}

fn hit(stats: &[(f64, f64)], health: &mut [f64], source: usize, target: usize) {
    let damage = (stats[source].0 * 2.0 - stats[target].1).max(1.0);
    health[target] = (health[target] - damage).clamp(0.0, MAX_HEALTH);
}

fn instant(actors: usize, hits: usize) -> Round {
    let stats: Vec<(f64, f64)> = (0..actors).map(attack_and_armor).collect();
    let (mut health, mut picks) = (vec![HEALTH; actors], Picks::default());
    Box::new(move || {
        for (index, source) in (0..actors).cycle().take(hits).enumerate() {
            if index % (100 * actors) == 0 {
                health.fill(HEALTH);
            }
            hit(&stats, &mut health, source, picks.below(actors));
        }
        health.iter().sum()
    })
}

fn derived(actors: usize) -> Round {
    let mut chains = vec![[0.0; 4]; actors];
    Box::new(move || {
        let mut sum = 0.0;
        for sweep in 0..SWEEPS {
            for (actor, chain) in chains.iter_mut().enumerate() {
                let strength = strength(actor, sweep);
                *chain = [strength, 2.0 * strength, 2.0 * strength + 5.0, (2.0 * strength + 5.0) * 1.5];
                sum += black_box(chain)[3];
            }
        }
        sum
    })
}

fn abilities(actors: usize) -> Round {
    let stats: Vec<(f64, f64)> = (0..actors).map(attack_and_armor).collect();
    let (mut health, mut speed) = (vec![HEALTH; actors], vec![SPEED; actors]);
    let (mut strikes, mut picks, mut now) = (VecDeque::<(u64, usize, usize)>::new(), Picks::default(), 0);
    Box::new(move || {
        for frame in 0..CASTING_FRAMES {
            now += FRAME_MICROS;
            while let Some((_, source, target)) = strikes.pop_front_if(|(due, ..)| *due <= now) {
                hit(&stats, &mut health, source, target);
            }
            for caster in casters(actors, frame) {
                speed[caster] -= 1.0;
                strikes.push_back((now + PERIOD_MICROS / 2, caster, picks.below(actors)));
            }
        }
        health.iter().chain(&speed).sum()
    })
}

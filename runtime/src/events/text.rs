//! Explanations and actors as plain text, for a debug overlay or a log.

use gasworks_schemas::assets::{Keep, Op};
use gasworks_schemas::formula::number_text;

use crate::{Explanation, Ignored, Library, ModifierAccount};

/// To six decimals, which hides the noise of floats.
pub(crate) fn rounded(value: f64) -> String {
    let millionths = (value * 1e6).round();
    number_text(if millionths.abs() < 1e15 { millionths / 1e6 } else { value })
}

impl Ignored {
    /// The reason in words: "the target lacks State.Wet". `keep` is that of the modifier's channel.
    pub fn describe(&self, keep: Keep, library: &Library) -> String {
        match *self {
            Self::Inhibited => "its effect is inhibited, as `ongoing` fails".to_owned(),
            Self::Outranked => "its effect is outranked in its exclusive group".to_owned(),
            Self::SourceRequires(unmet) => unmet.describe("the source", "source_requires", library),
            Self::TargetRequires(unmet) => unmet.describe("the target", "target_requires", library),
            Self::NotFinite => "its magnitude is not a finite number".to_owned(),
            Self::NotKept => match keep {
                Keep::Highest => "the channel keeps only the highest".to_owned(),
                Keep::Lowest => "the channel keeps only the lowest".to_owned(),
                _ => "the channel keeps only the worst penalty".to_owned(),
            },
            Self::Overridden(effect) => format!("{} overrides the channel", library.name(effect)),
        }
    }
}

impl ModifierAccount {
    /// Its op and magnitude: `+20`, `×1.5`, `÷2`, `×1.1 compounding`, `+5 at the end` or `= 0`, as `number` writes it.
    pub fn change(&self, number: impl Fn(f64) -> String) -> String {
        let magnitude = number(self.magnitude);
        let sign = if self.magnitude < 0.0 { "" } else { "+" };
        match self.op {
            Op::Add => format!("{sign}{magnitude}"),
            Op::AddFinal => format!("{sign}{magnitude} at the end"),
            Op::Multiply => format!("×{magnitude}"),
            Op::Compound => format!("×{magnitude} compounding"),
            Op::Divide => format!("÷{magnitude}"),
            _ => format!("= {magnitude}"),
        }
    }
}

impl Explanation {
    /// A line with the value, and an indented one for each thing that went into it.
    pub fn describe(&self, library: &Library) -> String {
        let mut lines = vec![format!("{} {}", library.name(self.attribute), rounded(self.current))];
        let modified = self.channels.iter().filter(|channel| !channel.modifiers.is_empty());
        match &self.derived {
            Some(derived) => lines.push(format!("  base {derived}")),
            None if modified.clone().next().is_some() => lines.push(format!("  base {}", rounded(self.base))),
            None => {}
        }
        for channel in modified {
            lines.push(format!(
                "  {}: {} -> {}",
                channel.name,
                rounded(channel.input),
                rounded(channel.output)
            ));
            for modifier in &channel.modifiers {
                let mut line = format!("    {} {}", modifier.change(rounded), library.name(modifier.effect));
                line.extend((modifier.stacks > 1).then(|| format!(" ×{}", modifier.stacks)));
                line += &format!(" from {}", modifier.source);
                line.extend(modifier.working.readings().next().map(|_| format!(": {}", modifier.working)));
                line.extend(
                    modifier
                        .ignored
                        .map(|why| format!(" (ignored: {})", why.describe(channel.keep, library))),
                );
                lines.push(line);
            }
        }
        let cut = self.bound_between(self.unbounded(), self.current);
        lines.extend(cut.map(|(name, bound)| format!("  cut by {name} {bound}")));
        lines.join("\n")
    }
}

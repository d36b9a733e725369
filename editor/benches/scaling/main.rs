//! How time and memory grow with the work. The method and the figures are in `docs/limits.md`.
//!
//! `cargo bench --workspace --bench scaling` prints the table. After `--`, a word picks the rows that hold it.

#[path = "../editor/generated.rs"]
mod generated;
mod workloads;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use cpu_time::ProcessTime;

/// Makes this program the `gasworks` command, which then writes what it used to the file that this names.
const REPORT_TO: &str = "GASWORKS_SCALING_REPORT";

struct Usage {
    seconds: f64,
    megabytes: f64,
}

fn main() -> ExitCode {
    if let Some(report) = std::env::var_os(REPORT_TO) {
        let code = gasworks::main();
        let usage = format!("{} {}", ProcessTime::now().as_duration().as_secs_f64(), peak_megabytes());
        std::fs::write(report, usage).unwrap();
        return code;
    }
    let words: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let idle = measure(workloads::base().path(), "check .");
    println!(
        "Checking a project with next to nothing in it takes {:.3} s and {:.0} MB.\n",
        idle.seconds, idle.megabytes
    );
    println!(
        "| What grows | Command | CPU time, s | Ratio | Peak memory, MB | Ratio |\n|---|---|---|---|---|---|"
    );
    for workload in workloads::ALL.iter().filter(|own| words.iter().all(|word| own.name.contains(word))) {
        let projects = [1, 10].map(workload.project);
        for command in workload.commands {
            let [small, large] = projects.each_ref().map(|project| measure(project.path(), command));
            println!(
                "| {} | `{command}` | {:.2} → {:.2} | {:.1} | {:.0} → {:.0} | {:.1} |",
                workload.name,
                small.seconds,
                large.seconds,
                (large.seconds - idle.seconds) / (small.seconds - idle.seconds),
                small.megabytes,
                large.megabytes,
                (large.megabytes - idle.megabytes) / (small.megabytes - idle.megabytes),
            );
        }
    }
    ExitCode::SUCCESS
}

fn measure(project: &Path, arguments: &str) -> Usage {
    let report = project.join("usage.txt");
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(arguments.split(' ')).current_dir(project).env(REPORT_TO, &report).stdout(Stdio::null());
    let output = command.output().unwrap();
    assert!(output.status.success(), "`{arguments}` failed: {}", String::from_utf8_lossy(&output.stderr));
    let report = std::fs::read_to_string(report).unwrap();
    let (seconds, megabytes) = report.split_once(' ').unwrap();
    Usage { seconds: seconds.parse().unwrap(), megabytes: megabytes.parse().unwrap() }
}

/// Resident. It is NaN on a system other than Linux.
fn peak_megabytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
    peak.and_then(|kibibytes| kibibytes.parse::<f64>().ok()).map_or(f64::NAN, |size| size * 1024.0 / 1e6)
}

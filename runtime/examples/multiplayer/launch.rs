//! Starts this program again as the server and as each client. A game needs none of this.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use crate::{PLAYERS, Result, frames};

/// Ended when it is dropped, so that a failure leaves nothing running.
struct Process(Child);

impl Process {
    fn start(arguments: &[&str], output: Stdio) -> Result<Self> {
        Ok(Self(Command::new(std::env::current_exe()?).args(arguments).stdout(output).spawn()?))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _may_have_ended = (self.0.kill(), self.0.wait());
    }
}

pub fn all(project: &str) -> Result {
    let mut server = Process::start(&[project, "server"], Stdio::piped())?;
    let mut lines = BufReader::new(server.0.stdout.take().ok_or("the server has no output")?).lines();
    let greeting = lines.next().ok_or("the server did not start")??;
    let (_, port) = greeting.rsplit_once(' ').ok_or("the server did not give its port")?;
    writeln!(std::io::stdout(), "{greeting}")?;
    let echo = std::thread::spawn(|| {
        lines.map_while(|line| writeln!(std::io::stdout(), "{}", line.ok()?).ok()).count()
    });

    let mut processes = vec![server];
    for player in PLAYERS {
        processes.push(Process::start(&[project, "client", port, &player.to_string()], Stdio::inherit())?);
    }
    for _ in frames() {
        let ends = processes.iter_mut().map(|process| process.0.try_wait());
        let ends = ends.collect::<std::io::Result<Vec<_>>>()?;
        if ends.iter().flatten().any(|end| !end.success()) {
            return Err("one process has failed, so the others were ended".into());
        }
        if !ends.contains(&None) {
            return echo.join().map(drop).map_err(|_| "the server's output was lost".into());
        }
    }
    Err("the game has taken too long".into())
}

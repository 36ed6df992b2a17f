//! A process that ends together with all that it started.

use std::process::Stdio;

use tokio::process::{Child, Command};

/// Marks the environment of a tree, since a process can leave its group and outlive its parent.
const MARK: &str = "AGENT_PROCESS_TREE";

pub struct ProcessTree {
    // First, so that they are found while their leader lives.
    members: Members,
    pub child: Child,
}

/// Dropping it kills them.
pub struct Members {
    leader: u32,
    #[cfg_attr(not(unix), allow(dead_code))]
    mark: String,
    _watchdog: Option<Child>,
}

impl ProcessTree {
    pub fn spawn(mut command: Command) -> std::io::Result<Self> {
        let mark = format!("{:032x}", rand::random::<u128>());
        command.env(MARK, &mark).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        command.process_group(0);
        let child = command.kill_on_drop(true).spawn()?;
        let leader = child.id().expect("it has not been waited for");
        Ok(Self { child, members: Members { leader, mark, _watchdog: watchdog(leader) } })
    }

    /// Waits for the first process, and then ends whatever it has left running.
    pub async fn wait(mut self) -> std::io::Result<std::process::ExitStatus> {
        let status = self.child.wait().await;
        drop(self.members);
        status
    }
}

/// Kills the group once its input closes, which happens even if the runner is killed.
#[cfg(unix)]
fn watchdog(group: u32) -> Option<Child> {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", r#"read _; kill -s KILL -- "-$0""#, &group.to_string()]).env_clear().process_group(0);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true).spawn().ok()
}

#[cfg(not(unix))]
fn watchdog(_: u32) -> Option<Child> {
    None
}

#[cfg(unix)]
impl Drop for Members {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process, kill_process_group};

        let pid = |id: u32| Pid::from_raw(id.cast_signed());
        let marked = self.marked();
        let _ = pid(self.leader).map(|group| kill_process_group(group, Signal::KILL));
        marked.into_iter().filter_map(pid).for_each(|process| _ = kill_process(process, Signal::KILL));
    }
}

#[cfg(unix)]
impl Members {
    /// Only Linux shows the environment of other processes.
    fn marked(&self) -> Vec<u32> {
        let entry = format!("{MARK}={}", self.mark);
        let is_marked = |id: &u32| {
            let environment = std::fs::read(format!("/proc/{id}/environ")).unwrap_or_default();
            environment.split(|&byte| byte == 0).any(|variable| variable == entry.as_bytes())
        };
        let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        processes.filter_map(|process| process.file_name().to_str()?.parse().ok()).filter(is_marked).collect()
    }
}

#[cfg(not(unix))]
impl Drop for Members {
    fn drop(&mut self) {
        let _ = std::process::Command::new("taskkill")
            .args(["/T", "/F", "/PID", &self.leader.to_string()])
            .output();
    }
}

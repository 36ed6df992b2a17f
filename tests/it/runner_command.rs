//! `parlor bench --command`. The process is a shell that waits for orders, and the test plays in its place.

use std::process::{Output, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tokio::process::{Child, Command};

use crate::harness::*;
use crate::mcp::Agent;
use crate::runner_mock::*;

const ONE_TASK: &str = "bench --suite ladder --seed 1 --tasks 1 --json";
/// Its arguments are the test's folder, and then the placeholders.
const PUPPET: &str = r#"
    cd "$1" && env > env && ls -A "$OLDPWD" > folder && printf %s "$4" > prompt && cp "$5" config
    (while sleep 0.05; do : > heartbeat; done) &
    printf %s "$2" > url.new && mv url.new url
    until mv orders taken 2> /dev/null; do sleep 0.05; done
    . ./taken
"#;

struct Stage(Desk);

impl Stage {
    fn new() -> Self {
        let desk = Desk::new();
        std::fs::write(desk.path("puppet.sh"), PUPPET).unwrap();
        Self(desk)
    }

    fn start(&self, line: &str) -> Child {
        let mut command = Command::from(self.0.command(line));
        if !line.contains("--resume") {
            let folder = self.0.path("").display().to_string();
            let words =
                format!("sh '{folder}/puppet.sh' '{folder}' {{mcp_url}} {{usage}} {{prompt}} {{mcp_config}}");
            command.args(["--command", &words]);
        }
        command.env("SOME_API_KEY", "sk-the-agents-own");
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true).spawn().unwrap()
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path(name)).unwrap()
    }

    async fn port(&self) -> Api {
        eventually("the process starts", async || self.0.path("url").exists()).await;
        let url = self.read("url");
        std::fs::remove_file(self.0.path("url")).unwrap();
        Api::at(url.strip_suffix("/mcp").unwrap())
    }

    async fn connect(&self) -> Agent {
        Agent::connect(&self.port().await).await
    }

    fn order(&self, script: &str) {
        std::fs::write(self.0.path("orders.new"), script).unwrap();
        std::fs::rename(self.0.path("orders.new"), self.0.path("orders")).unwrap();
    }

    async fn falls_silent(&self) {
        eventually("the process's child ends", async || {
            let _ = std::fs::remove_file(self.0.path("heartbeat"));
            tokio::time::sleep(std::time::Duration::from_millis(500)).await;
            !self.0.path("heartbeat").exists()
        })
        .await;
    }
}

async fn card_of(runner: Child) -> Value {
    let Output { status, stdout, stderr } = runner.wait_with_output().await.unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    serde_json::from_slice(&stdout).unwrap()
}

async fn complaint_of(runner: Child) -> Value {
    let Output { status, stderr, .. } = runner.wait_with_output().await.unwrap();
    assert!(!status.success());
    String::from_utf8(stderr).unwrap().into()
}

#[tokio::test]
async fn a_process_plays_its_task_and_says_what_it_spent() {
    let (stage, moves) = (Stage::new(), solution());
    let runner = stage.start(ONE_TASK);
    let agent = stage.connect().await;
    let state = agent.call("get_state", json!({})).await["state"].take();
    assert_mentions(&stage.read("prompt").into(), state["text"].as_str().unwrap().trim_end());
    let config: Value = serde_json::from_str(&stage.read("config")).unwrap();
    assert_eq!(config["mcpServers"]["parlor"]["type"], "http");
    assert_eq!(agent.call("make_move", json!({ "moves": moves })).await["outcome"], "won");
    stage.order(r#"sleep 0.3; echo "I used $SOME_API_KEY"; echo '{"prompt_tokens":900,"completion_tokens":80,"cost":0.25}' > "$3""#);

    let card = card_of(runner).await;
    let facts = ["score", "tokens", "cost", "tools", "tools_enforced"].map(|name| card[name].clone());
    assert_eq!(json!(facts), json!([1.0, 980, 0.25, "undeclared", false]));
    assert_eq!(stage.0.export(&card, "--per call")[0]["reply"], "I used [key]\n");
    stage.falls_silent().await;
}

#[tokio::test]
async fn an_agent_that_looks_around_finds_only_its_task() {
    let stage = Stage::new();
    let runner = stage.start("bench --suite horizon --tasks 4 --concurrency 1");
    let port = stage.port().await;
    let agent = Agent::connect(&port).await;
    assert_eq!(agent.tool_names().await, ["get_picture", "get_rules", "get_state", "make_move"]);
    for tool in ["new_game", "review_game", "start_benchmark", "get_scorecard"] {
        assert!(agent.lacks(tool).await, "{tool}");
    }
    let root = Api::at(port.base.rsplit_once('/').unwrap().0);
    for (api, path) in [(&root, "/mcp"), (&root, "/games"), (&root, "/runs"), (&port, "/fix-bolto/solve")] {
        assert_eq!(api.posting(path, "{}").send().await.unwrap().status(), 404, "{path}");
    }

    let state = agent.call("get_state", json!({})).await;
    assert_eq!(state["state"]["solver_moves"], Value::Null);
    let ending = agent.call("make_move", json!({ "move": "give_up" })).await;
    let told = [state.to_string(), ending.to_string(), stage.read("prompt"), stage.read("env")].concat();
    let start = json_lines(&std::fs::read_to_string(stage.0.only_journal()).unwrap())[0]["start"].take();
    for secret in [
        start["run"].as_str().unwrap(),
        start["id"].as_str().unwrap(),
        KEY,
        "PARLOR_",
        "next_task",
        "\"replay\"",
    ] {
        assert!(!told.contains(secret), "{secret}");
    }
    assert_eq!(stage.read("folder"), "");
    drop(runner);
}

#[tokio::test]
async fn leaving_is_giving_up_but_a_crash_leaves_the_task_pending() {
    let (stage, moves) = (Stage::new(), solution());
    let runner = stage.start(ONE_TASK);
    stage.connect().await.call("make_move", json!({ "move": moves[0] })).await;
    stage.order("echo 'out of credit' >&2; exit 3");
    let complaint = complaint_of(runner).await;
    ["stays pending", "out of credit", "--resume"].iter().for_each(|part| assert_mentions(&complaint, part));

    let runner = stage.start("bench --resume --json");
    assert_eq!(stage.connect().await.call("get_state", json!({})).await["state"]["turn"], 1);
    stage.order("exit 0");
    assert_eq!(card_of(runner).await["tasks"][0]["outcome"], "gave_up");
}

#[tokio::test]
async fn a_hang_meets_the_time_limit_and_its_whole_tree_ends() {
    let stage = Stage::new();
    let runner = stage.start(&format!("{ONE_TASK} --task-timeout 5s"));
    stage.connect().await;
    let card = card_of(runner).await;
    assert_eq!(
        [&card["tasks"][0]["outcome"], &card["settings"]["task_timeout"]],
        [&json!("time_limit"), &json!(5)]
    );
    stage.falls_silent().await;
}

#[tokio::test]
async fn a_runner_that_is_stopped_leaves_no_process_and_resumes() {
    let moves = solution();
    for signal in [Signal::INT, Signal::KILL] {
        let stage = Stage::new();
        let runner = stage.start(ONE_TASK);
        stage.connect().await.call("make_move", json!({ "move": moves[0] })).await;
        kill_process(Pid::from_raw(runner.id().unwrap().cast_signed()).unwrap(), signal).unwrap();
        complaint_of(runner).await;
        stage.falls_silent().await;

        let runner = stage.start("bench --resume --json");
        stage.connect().await.call("make_move", json!({ "moves": moves[1..] })).await;
        stage.order("exit 0");
        assert_eq!(card_of(runner).await["score"], 1.0);
    }
}

#[test]
fn a_command_that_never_connects_starts_no_ranked_run() {
    for (words, cause) in
        [("true {mcp_url}", "never connected"), ("no-such-agent {mcp_url}", "no-such-agent")]
    {
        let desk = Desk::new();
        let complaint = complaint(desk.command("bench --suite horizon").args(["--command", words])).into();
        [cause, "no run was started"].iter().for_each(|part| assert_mentions(&complaint, part));
        assert_eq!(desk.path("runs").read_dir().unwrap().count(), 0);
    }
}

#[tokio::test]
async fn a_server_believes_enforced_only_from_a_reserved_name() {
    let (desk, token) = (Desk::new(), "a-token-that-is-long-enough-to-be-taken");
    std::fs::write(desk.path("keys"), format!("lab {token}\n")).unwrap();
    let server = Server::with(&["--keys", desk.path("keys").to_str().unwrap()]);
    for (name, is_believed) in [("lab", true), ("stranger", false)] {
        let request =
            server.posting("/runs", json!({ "suite": "smoke", "tools": "none", "tools_enforced": true }));
        let request = request.header("x-agent-name", name);
        let run = ok(if is_believed { request.bearer_auth(token) } else { request }).await;
        let card = server.get(&format!("/runs/{}", run["run"].as_str().unwrap())).await;
        assert_eq!(card["tools_enforced"], is_believed);
    }
}

//! `parlor bench` with endpoints as providers build them: streams, refusals, proxies and odd URLs.

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::harness::*;
use crate::provider::{ONE_PLAN, Provider, check};
use crate::runner_mock::*;

fn win() -> String {
    format!("MOVES: {}", solution().join(", "))
}

fn saying(text: &str) -> Value {
    json!({ "message": { "content": text } })
}

fn refusing(status: u16, message: &str) -> Value {
    json!({ "status": status, "body": { "error": { "message": message } } })
}

#[tokio::test]
#[ignore = "needs ../shared; .ci/run runs it"]
async fn shared_provider_cases() {
    let cases = shared_cases("providers");
    assert!(!cases.is_empty());
    for case in cases {
        check("bench --suite smoke --seed 1 --tasks 1 --protocol plan", &case).await;
    }
}

#[tokio::test]
async fn a_reply_that_the_provider_spoiled_is_asked_for_again() {
    let (win, half) = (saying(&win()), r#"data: {"choices":[{"delta":{"content":"MOVES: 9-9"}}]}"#);
    for (spoiled, cause) in [
        (
            json!({ "message": { "content": "MOVES: 9-9" }, "finish_reason": "content_filter" }),
            "content filter",
        ),
        (json!({ "message": { "content": null, "refusal": "I cannot help." } }), "I cannot help."),
        (json!({ "message": { "content": "First, 9-9" }, "finish_reason": null }), "may be incomplete"),
        (json!({ "events": half }), "the stream ended"),
        (json!({ "events": "data: [DONE]\n\n" }), "no completion"),
        (
            json!({ "events": format!("{half}\n\ndata: {{\"error\":{{\"message\":\"lost {KEY}\"}}}}\n\n") }),
            "lost [key]",
        ),
        (json!({ "events": "data: {\"cho\n\n" }), "damaged stream"),
    ] {
        let told = check(ONE_PLAN, &json!({ "outcome": "won", "answers": [spoiled, win] })).await;
        assert_mentions(&told.into(), cause);
    }
    let stalled = json!({ "events": format!("{half}\n\n"), "stalls": true });
    let flags = ["--timeout", "300ms", "--retries", "0"];
    check(
        ONE_PLAN,
        &json!({ "outcome": "pending", "mentions": ["silence"], "flags": flags, "answers": [stalled] }),
    )
    .await;
}

#[tokio::test]
async fn a_reply_is_found_wherever_the_provider_puts_it() {
    let win = win();
    let events = format!(
        ": waiting\r\n\r\ndata: {{\"choices\":[{{\"delta\":{{\"content\":\"é \\ud83d\\n{win}\"}},\"finish_reason\":\"stop\"}}],\
         \"usage\":{{\"prompt_tokens\":60,\"completion_tokens\":40}}}}"
    );
    for answer in [
        json!({ "events": events }),
        json!({ "message": { "reasoning": format!("Not 9-9.\n{win}\n") } }),
        json!({ "message": { "reasoning": "MOVES: 9-9", "content": win } }),
        json!({ "message": { "content": win.replace("MOVES:", "") }, "finish_reason": null }),
    ] {
        check(ONE_PLAN, &json!({ "outcome": "won", "answers": [answer] })).await;
    }
    let draft = json!({ "message": { "reasoning_content": format!("{win}\nNo, that fails.") } });
    let told = check(ONE_PLAN, &json!({ "outcome": "gave_up", "answers": [draft] })).await;
    assert_mentions(&told.into(), "got only reasoning");
}

#[tokio::test]
async fn a_limit_ends_the_task_and_advice_fits_the_refusal() {
    let full = json!({ "message": { "content": "So" }, "finish_reason": "model_context_window_exceeded" });
    for answer in [full, refusing(400, "Sorry, the model output limit was reached")] {
        check(
            ONE_PLAN,
            &json!({ "outcome": "token_limit", "flags": ["--max-tokens", "10"], "answers": [answer] }),
        )
        .await;
    }
    for (outcome, answer, advice) in [
        ("useful_advice", refusing(400, "That exceeds the context window"), "lower --max-tokens"),
        ("useful_advice", refusing(404, "The model mock does not exist"), "check --model"),
        ("useful_advice", refusing(400, "'n' must be 1"), "--extra-body"),
        ("pending", refusing(400, "Not now"), "Not now\"\n"),
        ("stops", refusing(429, "Insufficient balance"), "credit is spent"),
    ] {
        let flags = ["--extra-body", r#"{"n":2}"#];
        let case = json!({ "outcome": outcome, "mentions": [advice], "flags": flags, "answers": [answer] });
        check(&ONE_PLAN.replace("--tasks 1", "--tasks 2"), &case).await;
    }
}

#[tokio::test]
async fn what_an_endpoint_refuses_of_streaming_is_not_asked_again() {
    let answers =
        [refusing(400, "Unknown field: stream_options"), refusing(400, "Cannot stream"), saying("9-9")];
    let (desk, provider) = (Desk::new(), Provider::answering(json!(answers)).await);
    let line =
        format!("bench --suite ladder --seed 1 --tasks 2 --protocol plan --retries 0 {}", provider.flags());
    assert_eq!(desk.json(&line)["tokens"], 200);
    assert_eq!(column(&provider.bodies(), "stream"), json!([true, true, null, null]));
    assert_eq!(
        column(&provider.bodies(), "stream_options"),
        json!([{ "include_usage": true }, null, null, null])
    );

    let provider = Provider::answering(json!([saying("9-9")])).await;
    desk.json(&format!("{ONE_PLAN} {} --no-stream", provider.flags()));
    assert_eq!(column(&provider.bodies(), "stream"), json!([null]));
}

#[tokio::test]
async fn an_azure_url_keeps_its_path_and_its_query() {
    let provider = Provider::answering(json!([saying("9-9")])).await;
    let route = "/openai/deployments/d/chat/completions?api-version=2024-10-21";
    for given in [route, &route.replace("/chat/completions", "")] {
        Desk::new().json(&format!("{ONE_PLAN} --model d --base-url {}{given}", provider.base));
        let request = provider.requests.lock().unwrap().pop().unwrap();
        assert_eq!((&*request.uri.to_string(), request.headers["api-key"].to_str().unwrap()), (route, KEY));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_socks_proxy_in_the_environment_is_used() {
    let provider = Provider::answering(json!([saying("9-9")])).await;
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (proxy, target) = (listener.local_addr().unwrap(), provider.base.replace("http://", ""));
    let (connected, was_connected) = std::sync::mpsc::channel();
    tokio::spawn(async move {
        let (mut client, _) = listener.accept().await.unwrap();
        // A greeting that offers one method, and then a request for an IPv4 address.
        client.read_exact(&mut [0; 3]).await.unwrap();
        client.write_all(&[5, 0]).await.unwrap();
        client.read_exact(&mut [0; 10]).await.unwrap();
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).await.unwrap();
        connected.send(()).unwrap();
        let _ =
            tokio::io::copy_bidirectional(&mut client, &mut TcpStream::connect(target).await.unwrap()).await;
    });
    let desk = Desk::new();
    let mut command = desk.command(&format!("{ONE_PLAN} {} --retries 0", provider.flags()));
    for variable in ["NO_PROXY", "no_proxy", "HTTP_PROXY", "http_proxy", "all_proxy"] {
        command.env_remove(variable);
    }
    output(command.env("ALL_PROXY", format!("socks5://{proxy}")), "");
    was_connected.try_recv().unwrap();
}

#[tokio::test]
async fn a_mistake_in_the_set_up_leaves_no_ranked_run() {
    const RANKED: &str = "bench --suite ladder --protocol plan --retries 0";
    let desk = Desk::new();
    for (answer, advice) in [
        (refusing(401, "Who are you?"), "check PARLOR_API_KEY"),
        (refusing(404, "model 'mock' not found"), "check --model"),
        (refusing(404, "No such page"), "usually ends in /v1"),
        (json!({ "status": 200, "body": "Welcome!" }), "no completion"),
        (json!({ "events": "data: {\"error\":\"no such backend\"}\n\n" }), "no such backend"),
    ] {
        desk.refuses(&format!("{RANKED} {}", Provider::answering(json!([answer])).await.flags()), advice);
    }
    #[cfg(target_os = "linux")]
    desk.refuses("bench --suite ladder --agent random --journals /proc", "give another --journals");
    assert!(!desk.path("parlor.db").exists() && desk.path("runs").read_dir().unwrap().next().is_none());

    // The trial hangs up on a reply that never ends, and the run begins.
    let endless = json!({ "events": "data: {\"choices\":[]}\n\n", "stalls": true });
    let provider = Provider::answering(json!([endless])).await;
    desk.refuses(&format!("{RANKED} {} --token-budget 0", provider.flags()), "ranked only if it ends by");
    assert_eq!(provider.bodies().len(), 1);
}

#[tokio::test]
async fn a_result_says_what_it_cost() {
    let (desk, provider) =
        (Desk::new(), Provider::answering(json!([saying("Hm."), saying(&win()), saying("give_up")])).await);
    let settings = r#"--max-tokens 50 --extra-body {"top_k":3} --price 1000,5000"#;
    let line =
        format!("bench --suite ladder --seed 1 --tasks 2 {} {settings} --token-budget 100", provider.flags());
    desk.refuses(&line, "1 of 1 replies were unreadable");
    let card = desk.json("bench --resume --token-budget 900 --concurrency 1");
    let fields = ["tokens", "prompt_tokens", "completion_tokens", "reasoning_tokens", "cost", "unreadable"];
    let usage = |of: &Value| json!(fields.map(|field| &of[field]));
    assert_eq!(usage(&card), json!([300, 270, 30, 12, 0.42, 1]));
    assert_eq!((&card["max_tokens"], &card["extra_body"]), (&json!(50), &json!({ "top_k": 3 })));
    let tasks = desk.export(&card, "");
    assert_eq!(
        tasks.iter().map(usage).collect::<Value>(),
        json!([[200, 180, 20, 8, 0.28, 1], [100, 90, 10, 4, 0.14, 0]])
    );
    let seconds: f64 = tasks.iter().map(|task| task["seconds"].as_f64().unwrap()).sum();
    assert!((card["seconds"].as_f64().unwrap() - seconds).abs() < 0.001);
    assert!(tasks[0]["calls"][0]["seconds"].as_f64() > Some(0.0));

    let id = card["id"].as_str().unwrap();
    let table = desk.text(&format!("bench --resume {id} --price 0,1000")).into();
    for part in [
        "Tokens  Cost",
        "200     0.0200",
        "Cost: 0.0300.",
        r#"Token limit: 50. Prompt version: 3. Extra body: {"top_k":3}"#,
    ] {
        assert_mentions(&table, part);
    }
    let baseline = desk.json("bench --suite ladder --seed 1 --tasks 1 --agent random");
    assert!(baseline["seconds"].is_number() && baseline.get("tokens").is_none());
    let csv = desk.text(&format!("export {} {id} --format csv", baseline["id"].as_str().unwrap()));
    assert!(csv.contains(",tokens,") && csv.contains(",200,180,20,8,false,0.28,1,50,"), "{csv}");
    desk.refuses("bench --resume --price 3", "like 1.25,10");
}

#[tokio::test]
async fn a_journal_from_before_costs_were_kept_is_resumed_and_exported() {
    let (desk, provider) = (Desk::new(), Provider::answering(json!([saying("9-9")])).await);
    let line = format!("bench --suite ladder --seed 1 --tasks 2 --protocol plan {}", provider.flags());
    desk.refuses(&format!("{line} --token-budget 1"), "1 of 2 tasks are pending");
    let make_old = || {
        let mut lines = json_lines(&std::fs::read_to_string(desk.only_journal()).unwrap());
        for line in &mut lines {
            for (part, added) in [
                ("/start", &["price"][..]),
                ("/call", &["seconds", "reasoning_tokens", "unreadable"]),
                ("/end/scorecard", &["seconds", "tokens"]),
                ("/end/scorecard/tasks/0", &["tokens"]),
            ] {
                if let Some(Value::Object(fields)) = line.pointer_mut(part) {
                    fields.retain(|name, _| !added.contains(&&**name));
                }
            }
        }
        std::fs::write(
            desk.only_journal(),
            lines.iter().fold(String::new(), |text, line| format!("{text}{line}\n")),
        )
        .unwrap();
    };
    make_old();
    let card = desk.json("bench --resume --token-budget 900");
    assert_eq!((&card["tokens"], &card["unreadable"]), (&json!(200), &Value::Null));
    make_old();
    assert_eq!(column(&desk.export(&card, ""), "tokens"), json!([100, 100]));
    assert_eq!(desk.json(&format!("bench --resume {}", card["id"].as_str().unwrap()))["tokens"], 200);
}

use serde_json::json;

use super::*;

fn choice(name: Harness, effort: Option<&str>) -> HarnessChoice {
    HarnessChoice { name, model: "m".into(), effort: effort.map(Into::into), may_run_code: false }
}

fn report(name: Harness, events: &[Value]) -> Report {
    let (choice, mut report) = (choice(name, None), Report::default());
    choice.read(b"Loading...\n", &mut report);
    events.iter().for_each(|event| choice.read(event.to_string().as_bytes(), &mut report));
    report
}

fn spent(report: &Report) -> (Option<u64>, Option<u64>, Option<f64>) {
    (report.spent.prompt_tokens, report.spent.completion_tokens, report.spent.cost)
}

#[test]
fn claude_counts_the_cached_tokens_and_those_of_every_model() {
    let usage = json!({ "inputTokens": 1, "cacheReadInputTokens": 20, "cacheCreationInputTokens": 300, "outputTokens": 4 });
    let report = report(
        Harness::Claude,
        &[
            json!({ "type": "system", "subtype": "init", "model": "big", "tools": ["mcp__parlor__make_move"] }),
            json!({ "type": "result", "is_error": false, "total_cost_usd": 0.5, "modelUsage": { "big": usage, "small": usage } }),
        ],
    );
    assert_eq!(spent(&report), (Some(642), Some(8), Some(0.5)));
    assert_eq!((report.model.as_deref(), report.failure, report.other_tool), (Some("big"), None, None));
}

#[test]
fn codex_does_not_count_cached_tokens_twice_and_may_recover_from_an_error() {
    let usage = json!({ "input_tokens": 100, "cached_input_tokens": 60, "output_tokens": 20, "reasoning_output_tokens": 15 });
    let report = report(
        Harness::Codex,
        &[
            json!({ "type": "error", "message": "Reconnecting... 1/5" }),
            json!({ "type": "item.completed", "item": { "type": "reasoning" } }),
            json!({ "type": "item.started", "item": { "type": "mcp_tool_call", "server": "parlor", "tool": "make_move" } }),
            json!({ "type": "item.started", "item": { "type": "mcp_tool_call", "server": "codex", "tool": "list_mcp_resources" } }),
            json!({ "type": "turn.completed", "usage": usage }),
        ],
    );
    assert_eq!(spent(&report), (Some(100), Some(20), None));
    assert_eq!((report.failure, report.other_tool), (None, None));
}

#[test]
fn gemini_counts_thoughts_and_names_the_model_that_answered() {
    let models = json!({ "busy": { "total_tokens": 0 }, "flash": { "total_tokens": 120 } });
    let stats = json!({ "total_tokens": 120, "input_tokens": 100, "cached": 60, "output_tokens": 5, "models": models });
    let report = report(
        Harness::Gemini,
        &[
            json!({ "type": "init", "model": "auto" }),
            json!({ "type": "tool_use", "tool_name": "mcp_parlor_make_move" }),
            json!({ "type": "result", "status": "success", "stats": stats }),
        ],
    );
    assert_eq!(spent(&report), (Some(100), Some(20), None));
    assert_eq!((report.model.as_deref(), report.failure, report.other_tool), (Some("flash"), None, None));
}

#[test]
fn a_failure_is_read_from_the_events() {
    let failed = json!({ "type": "result", "status": "error" });
    for (name, events) in [
        (
            Harness::Claude,
            vec![json!({ "type": "result", "subtype": "success", "is_error": true, "result": "no" })],
        ),
        (Harness::Claude, vec![json!({ "type": "result", "is_error": true, "errors": ["no"] })]),
        (Harness::Codex, vec![json!({ "type": "turn.failed", "error": { "message": "no" } })]),
        (Harness::Gemini, vec![json!({ "type": "result", "status": "error", "error": { "message": "no" } })]),
        (Harness::Gemini, vec![json!({ "type": "error", "severity": "error", "message": "no" }), failed]),
    ] {
        assert_eq!(report(name, &events).failure.as_deref(), Some("no"), "{events:?}");
    }
}

#[test]
fn a_tool_that_is_not_the_tasks_is_noticed() {
    let codex = |item: Value| json!({ "type": "item.started", "item": item });
    let search = json!({ "content": [{ "type": "server_tool_use", "name": "web_search" }] });
    for (name, event, tool) in [
        (
            Harness::Claude,
            json!({ "type": "system", "subtype": "init", "tools": ["Bash", "mcp__parlor__get_state"] }),
            "Bash",
        ),
        (Harness::Claude, json!({ "type": "assistant", "message": search }), "web_search"),
        (Harness::Codex, codex(json!({ "type": "command_execution" })), "command_execution"),
        (
            Harness::Codex,
            codex(json!({ "type": "mcp_tool_call", "server": "other", "tool": "solve" })),
            "solve",
        ),
    ] {
        assert_eq!(report(name, &[event, json!({ "type": "result" })]).other_tool.as_deref(), Some(tool));
    }
}

#[test]
fn a_call_counts_only_if_the_tool_exists() {
    let claude = |result: &str| {
        let call = json!({ "type": "tool_use", "id": "1", "name": "Bash" });
        let result = json!({ "type": "tool_result", "tool_use_id": "1", "content": result });
        let events = [("assistant", call), ("user", result)]
            .map(|(kind, part)| json!({ "type": kind, "message": { "content": [part] } }));
        report(Harness::Claude, &events).other_tool
    };
    assert_eq!(claude("42").as_deref(), Some("Bash"));
    assert_eq!(claude("<tool_use_error>Error: No such tool available: Bash</tool_use_error>"), None);

    let gemini = |error: Value| {
        let call = json!({ "type": "tool_use", "tool_id": "1", "tool_name": "read_file" });
        report(Harness::Gemini, &[call, json!({ "type": "tool_result", "tool_id": "1", "error": error })])
            .other_tool
    };
    assert_eq!(gemini(Value::Null).as_deref(), Some("read_file"));
    assert_eq!(gemini(json!({ "type": "tool_not_registered" })), None);
}

#[test]
fn a_version_is_only_its_number() {
    assert_eq!(version("2.1.358 (Claude Code)\n"), Some("2.1.358"));
    assert_eq!(version("codex-cli 0.177.3\n"), Some("0.177.3"));
    assert_eq!(version("usage: gemini"), None);
}

#[test]
fn an_unknown_effort_is_refused() {
    let refusal = choice(Harness::Claude, Some("hard")).check_effort(&["low", "high"]).unwrap_err();
    assert!(refusal.to_string().ends_with("choose from low, high"), "{refusal}");
    assert!(choice(Harness::Claude, Some("low")).check_effort(&["low"]).is_ok());
    assert!(choice(Harness::Gemini, None).check_effort(&[]).is_ok());
}

#[test]
fn geminis_settings_may_have_comments() {
    let text = "{ // \"a\": 1,\n \"a\": /* no\n */ \"http://x/*\\\"*/\" }";
    assert_eq!(gemini::parse_with_comments(text).unwrap(), json!({ "a": "http://x/*\"*/" }));
}

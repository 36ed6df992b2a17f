"""Fine-tunes a small model on perfect answers to `train` boards, and takes its horizon before and after.

Usage: pip install . torch "transformers>=5.27" && python3 examples/fine_tune.py
"""

import argparse

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import parlor_games as pg

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BATCH, LEARNING_RATE, REPLY_TOKENS = 4, 3e-4, 24

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=12, help=f"of {BATCH} boards each")
parser.add_argument("--rungs", type=int, nargs="+", default=[1, 1, 1, 2], help="to train on, in turn")
parser.add_argument("--layers", type=int, default=10, help="to train, from the last of 30")
parser.add_argument("--tasks", type=int, default=16, help="in each evaluation")
flags = parser.parse_args()

torch.manual_seed(1)
tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)


def as_chat(prompt: str) -> str:
    chat = [{"role": "user", "content": prompt}]
    return str(tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True))


def policy(prompts: list[str]) -> list[str]:
    given = tokenizer(list(map(as_chat, prompts)), padding=True, padding_side="left", return_tensors="pt")
    written = model.generate(**given, max_new_tokens=REPLY_TOKENS, do_sample=False)
    return list(tokenizer.batch_decode(written[:, given.input_ids.shape[1] :], skip_special_tokens=True))


def evaluate(name: str) -> None:
    card = pg.evaluate(policy, batch=True, seed=1, tasks=flags.tasks, protocol="plan", name=name)
    print(name, {key: card.get(key) for key in ("id", "horizon", "horizon_ci95", "horizon_bound", "by_rung")})


def loss_on(tasks: list[pg.Task]) -> torch.Tensor:
    """Of the answers alone. The rules that start every prompt are read only once, which halves the work."""
    prompts = tokenizer([as_chat(task.prompt) for task in tasks]).input_ids
    answers = tokenizer([task.answer + tokenizer.eos_token for task in tasks]).input_ids
    shared = next((at for at, column in enumerate(zip(*prompts, strict=False)) if len(set(column)) > 1), 1)
    cache = model.model(torch.tensor([prompts[0][:shared]]), use_cache=True).cache
    cache.batch_repeat_interleave(len(tasks))
    rests = [prompt[shared:] + answer for prompt, answer in zip(prompts, answers, strict=True)]
    tokens = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rests)), batch_first=True)
    states = model.model(tokens, cache=cache).last_hidden_state
    before_answers = [
        row[len(rest) - len(answer) - 1 : len(rest) - 1]
        for row, rest, answer in zip(states, rests, answers, strict=True)
    ]
    wanted = torch.tensor([token for answer in answers for token in answer])
    return torch.nn.functional.cross_entropy(model.lm_head(torch.cat(before_answers)), wanted)


evaluate("before")
boards = [pg.dataset("fix-bolto", flags.steps * BATCH, seed=1, rung=rung) for rung in flags.rungs]
model.requires_grad_(False)
model.model.layers[-flags.layers :].requires_grad_(True)
optimizer = torch.optim.AdamW(model.parameters(), LEARNING_RATE, fused=True)
schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, flags.steps)
for step in range(flags.steps):
    loss = loss_on([boards[n % len(boards)][n] for n in range(step * BATCH, (step + 1) * BATCH)])
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    schedule.step()
    optimizer.zero_grad()
    print(f"step {step + 1}: loss {loss.item():.3f}", flush=True)
evaluate(f"step-{flags.steps}")

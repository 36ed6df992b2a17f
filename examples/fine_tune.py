"""Teaches a small model the solver's next move on `train` boards, and takes its horizon before and after.

Usage: pip install '.[gymnasium]' torch 'transformers>=5.27' && python3 examples/fine_tune.py
"""

import argparse
import random

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

import parlor_games as pg

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
RUNGS, BATCH, TRAINED_LAYERS, LEARNING_RATE, REPLY_TOKENS = (2, 3, 4, 5), 4, 10, 3e-4, 10

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=200, help=f"of {BATCH} turns each")
parser.add_argument("--tasks", type=int, default=16, help="in each evaluation: a multiple of 4")
parser.add_argument("--out", default="fine-tuned", help="the folder for the trained model")
flags = parser.parse_args()

random.seed(1)
torch.manual_seed(1)
tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
env = pg.make("fix-bolto", observation="prompt")


def tokens_of(prompt: str) -> list[int]:
    chat = [{"role": "user", "content": prompt}]
    return list(tokenizer.apply_chat_template(chat, add_generation_prompt=True).input_ids)


def shared_length(*prompts: list[int]) -> int:
    """Half of every prompt is the same rules, which the model then need not read again."""
    return next((at for at, column in enumerate(zip(*prompts, strict=False)) if len(set(column)) > 1), 0)


def take_horizon(name: str) -> None:
    cache, last_prompt = DynamicCache(), list[int]()

    def policy(text: str) -> str:
        nonlocal last_prompt
        prompt = tokens_of(text)
        cache.crop(shared_length(last_prompt, prompt) - cache.get_seq_length())
        last_prompt = prompt
        # Without sampling, it would repeat a refused move or move a nut to and fro for ever.
        written = model.generate(
            torch.tensor([prompt]), cache=cache, max_new_tokens=REPLY_TOKENS, do_sample=True
        )
        return str(tokenizer.decode(written[0, len(prompt) :], skip_special_tokens=True))

    card = pg.evaluate(policy, suite="horizon", seed=1, tasks=flags.tasks, protocol="turns", name=name)
    print(name, {key: card.get(key) for key in ("id", "horizon", "horizon_ci95", "horizon_bound")})


def some_turn(task: pg.Task) -> tuple[list[int], list[int]]:
    """The benchmark's prompt on one turn of a perfect game, and the reply to learn."""
    moves = task.answer.removeprefix("MOVES: ").split(", ")
    *played, best = moves[: random.randint(1, len(moves))]
    prompt, _ = env.reset(options=task)
    for move in played:
        prompt, *_ = env.step(move)
    return tokens_of(prompt), tokenizer.encode(f"MOVES: {best}{tokenizer.eos_token}")


def loss_on(tasks: list[pg.Task]) -> torch.Tensor:
    """Of the replies alone."""
    prompts, replies = zip(*map(some_turn, tasks), strict=True)
    shared = shared_length(*prompts)
    cache = model.model(torch.tensor([prompts[0][:shared]]), use_cache=True).cache
    cache.batch_repeat_interleave(len(tasks))
    rests = [prompt[shared:] + reply for prompt, reply in zip(prompts, replies, strict=True)]
    tokens = torch.nn.utils.rnn.pad_sequence(list(map(torch.tensor, rests)), batch_first=True)
    states = model.model(tokens, cache=cache).last_hidden_state
    before_replies = [
        row[len(rest) - len(reply) - 1 : len(rest) - 1]
        for row, rest, reply in zip(states, rests, replies, strict=True)
    ]
    wanted = torch.tensor([token for reply in replies for token in reply])
    return torch.nn.functional.cross_entropy(model.lm_head(torch.cat(before_replies)), wanted)


take_horizon("before")
model.requires_grad_(False)
model.model.layers[-TRAINED_LAYERS:].requires_grad_(True)
optimizer = torch.optim.AdamW(model.parameters(), LEARNING_RATE, fused=True)
schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, flags.steps)
for step in range(flags.steps):
    # Boards of one rung are alike in size, so little of a batch is padding.
    loss = loss_on(list(pg.dataset("fix-bolto", BATCH, seed=step, rung=RUNGS[step % len(RUNGS)])))
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    schedule.step()
    optimizer.zero_grad()
    print(f"step {step + 1}: loss {loss.item():.3f}", flush=True)
model.save_pretrained(flags.out)
tokenizer.save_pretrained(flags.out)
take_horizon(f"step-{flags.steps}")

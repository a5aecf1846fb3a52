"""Runs a Llama in MindSpore's graph mode, with our operators on this CPU."""

from __future__ import annotations

import argparse
import functools
import time
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import mindspore as ms
import numpy as np
import transformers

from examples.llama.generation import CHUNK, Generator
from examples.llama.measures import compare, compare_rounding, report_speed
from examples.llama.operators import BUILT_IN, OURS
from examples.llama.weights import ModelError, find_model, read_config, read_weights


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be at least 1, not {text}")
    return int(text)


def not_negative(text: str) -> float:
    if not float(text) >= 0:
        raise argparse.ArgumentTypeError(f"must be at least 0, not {text}")
    return float(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m examples.llama", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("model", nargs="?", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a name on the Hub, or a folder")
    add("--prompt", default="Why is the sky blue?", help="what to ask")
    add("--k", type=positive, nargs="+", default=[1, 5, 40], help="one request for each; 1 is greedy")
    add("--p", type=not_negative, default=1.0, help="of those k, the likeliest that together have this share")
    add("--temperature", type=not_negative, default=1.0, help="divides the logits; 0 is greedy")
    add("--dtype", choices=["bfloat16", "float16", "float32"], default="bfloat16", help="of the weights")
    add("--tokens", type=positive, default=48, help="the most tokens in an answer")
    add("--context", type=positive, default=256, help="the tokens that the cache holds")
    add("--seed", type=int, default=0, help="for sampling")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--compare", action="store_true", help="compare logits and greedy tokens with the transformers library")
    instead("--speed", action="store_true", help="time it beside MindSpore's own operators, with the last k")
    return parser.parse_args()


def read_tokenizer(folder: Path) -> Any:
    if not any(folder.glob("tokenizer.*")):
        raise ModelError(f"{folder} has no tokenizer.json")
    return transformers.AutoTokenizer.from_pretrained(folder)


def encode(tokenizer: Any, text: str) -> list[int]:
    if not tokenizer.chat_template:
        return tokenizer.encode(text)
    chat = tokenizer.apply_chat_template(
        [{"role": "user", "content": text}], tokenize=False, add_generation_prompt=True
    )
    return tokenizer.encode(chat, add_special_tokens=False)


def run(arguments: argparse.Namespace) -> None:
    folder = find_model(arguments.model)
    config = read_config(folder)
    weights, tokenizer = read_weights(folder), read_tokenizer(folder)
    prompt, context = encode(tokenizer, arguments.prompt), min(arguments.context, config.max_positions)
    build = functools.partial(Generator, config, weights, context)
    ours = build(OURS, arguments.dtype)
    if arguments.compare:
        is_narrow = arguments.dtype != "float32"
        compare(build(OURS, "float32") if is_narrow else ours, prompt, folder)
        if is_narrow:
            compare_rounding(ours, prompt, folder)
    elif arguments.speed:
        whole_chunks = np.resize(prompt, 2 * CHUNK).tolist()  # so that no time goes on padding
        report_speed(ours, build(BUILT_IN, "float32"), whole_chunks, arguments.k[-1])
    else:
        print(f"> {arguments.prompt}\nThe first request compiles the graphs.", flush=True)
        for k in arguments.k:
            start = time.perf_counter()
            steps = ours.generate(prompt, k, arguments.seed, arguments.p, arguments.temperature)
            tokens = (token for token, _ in islice(steps, arguments.tokens))
            answer = list(takewhile(lambda token: token not in config.stop_tokens, tokens))
            seconds = time.perf_counter() - start
            print(f"\nk = {k}: {len(answer)} tokens in {seconds:.1f} s; graphs compiled so far: {ours.graph_count}")
            print(tokenizer.decode(answer), flush=True)


def main() -> None:
    arguments = parse_arguments()
    ms.set_context(mode=ms.GRAPH_MODE)
    transformers.logging.disable_progress_bar()
    try:
        run(arguments)
    except (ModelError, ValueError) as error:
        raise SystemExit(f"error: {error}") from error

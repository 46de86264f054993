"""The yardstick: the same fine-tuning in Python, with PyTorch and Hugging Face Transformers.

Prints one line of JSON: training speed, evaluation speed, peak memory and the validation score.

    python reference.py similarity MODEL klue_sts_train.csv klue_sts_val.csv --mode tuned --steps 60

The task `tapt` trains AutoModelForMaskedLM on the distinct sentences of a similarity file, and reports perplexity.

Modes, slowest first:
    report   fp32, every example padded to --max-length, as the competition teams trained
    tuned    bf16 autocast, fused AdamW, SDPA, random batches padded to their longest example
    grouped  tuned, with batches of similar length (Trainer's group_by_length; changes the batches)

With --repeat it stays loaded, and measures again for each line of its input: `tuned`, `grouped`, `predict`, which
trains nothing, or `load`, which only answers.
"""

import argparse
import ast
import csv
import json
import math
import os
import random
import resource
import sys
import time

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import torch
import transformers
from scipy.stats import pearsonr
from sklearn.metrics import f1_score
from transformers import AutoModelForMaskedLM, AutoModelForSequenceClassification, AutoTokenizer
from transformers.utils import ModelOutput

Tokenizer = transformers.PreTrainedTokenizerBase

UNTIMED_STEPS = 3
TYPE_NAMES = {"PER": "person", "ORG": "organization", "LOC": "location", "DAT": "date", "NOH": "number", "POH": "noun"}


def read_rows(path: str) -> list[dict[str, str]]:
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def with_typed_markers(row: dict[str, str]) -> str:
    spans = [(ast.literal_eval(row["subject_entity"]), "@", "*"), (ast.literal_eval(row["object_entity"]), "#", "^")]
    text = row["sentence"]
    for entity, outer, inner in sorted(spans, key=lambda span: -span[0]["start_idx"]):
        marked = f"{outer}{inner}{TYPE_NAMES[entity['type']]}{inner}{entity['word']}{outer}"
        text = text[: entity["start_idx"]] + marked + text[entity["end_idx"] + 1 :]
    return text


def encode(rows: list[dict[str, str]], tokenizer: Tokenizer, labels: list[str], max_length: int) -> list[dict]:
    if labels:
        texts = ([with_typed_markers(row) for row in rows],)
        targets = [labels.index(row["label"]) for row in rows]
    else:
        texts = ([row["sentence1"] for row in rows], [row["sentence2"] for row in rows])
        targets = [float(row["label"]) for row in rows]
    encoded = tokenizer(*texts, truncation=True, max_length=max_length)
    return [{key: encoded[key][i] for key in encoded} | {"labels": targets[i]} for i in range(len(rows))]


def encode_sentences(rows: list[dict[str, str]], tokenizer: Tokenizer, max_length: int) -> list[dict]:
    sentences = list(dict.fromkeys(row[column] for row in rows for column in ("sentence1", "sentence2")))
    encoded = tokenizer(sentences, truncation=True, max_length=max_length, return_special_tokens_mask=True)
    return [{key: encoded[key][i] for key in encoded} for i in range(len(sentences))]


def chunks(items: list, size: int) -> list[list]:
    return [items[i : i + size] for i in range(0, len(items), size)]


def length(example: dict) -> int:
    return len(example["input_ids"])


def epoch_batches(examples: list[dict], size: int, grouped: bool) -> list[list[dict]]:
    order = random.sample(examples, len(examples))
    if not grouped:
        return chunks(order, size)
    batches = [batch for pool in chunks(order, 50 * size) for batch in chunks(sorted(pool, key=length), size)]
    return random.sample(batches, len(batches))


def some_batches(batches: list[list[dict]], count: int, grouped: bool) -> list[list[dict]]:
    """Grouped batches differ so much that a few drawn at random would say little, so they are spread over the lengths."""
    if not grouped:
        return batches[:count]
    ordered = sorted(batches, key=lambda batch: sum(map(length, batch)))
    return random.sample([ordered[(2 * i + 1) * len(ordered) // (2 * count)] for i in range(count)], count)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=["similarity", "relation", "tapt"])
    parser.add_argument("model")
    parser.add_argument("train")
    parser.add_argument("validation")
    parser.add_argument("--mode", choices=["report", "tuned", "grouped"], default="tuned")
    parser.add_argument("--fp32", action="store_true", help="for processors without bf16 instructions")
    parser.add_argument("--compile", action="store_true", help="torch.compile; use enough steps to repay it")
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--steps", type=int, help="stop after this many timed steps")
    parser.add_argument("--validation-rows", type=int, help="score only the first rows")
    parser.add_argument("--batch-size", type=int, default=16)
    parser.add_argument("--learning-rate", type=float, default=3e-5)
    parser.add_argument("--max-length", type=int, help="default: 160 for similarity, else 256")
    parser.add_argument("--max-grad-norm", type=float, help="clip gradients; off by default, which is faster")
    parser.add_argument("--repeat", action="store_true", help="measure once for each line of the input")
    parser.add_argument("--seed", type=int, default=42)
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    random.seed(args.seed)
    torch.manual_seed(args.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    # cuDNN's attention plans anew for each length, which costs far more than a step when lengths vary.
    torch.backends.cuda.enable_cudnn_sdp(False)
    as_reported = args.mode == "report"
    bf16 = not (as_reported or args.fp32)

    train_rows = read_rows(args.train)
    labels = sorted({row["label"] for row in train_rows}) if args.task == "relation" else []
    max_length = args.max_length or (160 if args.task == "similarity" else 256)
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    splits = (train_rows, read_rows(args.validation)[: args.validation_rows])
    if args.task == "tapt":
        train, validation = (encode_sentences(rows, tokenizer, max_length) for rows in splits)
        model = AutoModelForMaskedLM.from_pretrained(args.model).to(device)
        mask = transformers.DataCollatorForLanguageModeling(tokenizer)
    else:
        train, validation = (encode(rows, tokenizer, labels, max_length) for rows in splits)
        model = AutoModelForSequenceClassification.from_pretrained(args.model, num_labels=len(labels) or 1).to(device)
    run = torch.compile(model, dynamic=True) if args.compile else model

    def forward(batch: list[dict]) -> ModelOutput:
        padding = {"padding": "max_length", "max_length": max_length} if as_reported else {}
        inputs = mask(batch) if args.task == "tapt" else tokenizer.pad(batch, return_tensors="pt", **padding)
        inputs = {key: value.to(device) for key, value in inputs.items()}
        if model.config.type_vocab_size < 2:
            inputs.pop("token_type_ids", None)
        with torch.autocast(device, torch.bfloat16, enabled=bf16):
            return run(**inputs)

    def now() -> float:
        if device == "cuda":
            torch.cuda.synchronize()
        return time.perf_counter()

    groups = [
        {"params": [p for p in model.parameters() if p.ndim > 1], "weight_decay": 0.01},
        {"params": [p for p in model.parameters() if p.ndim == 1], "weight_decay": 0.0},
    ]
    optimizer = torch.optim.AdamW(groups, args.learning_rate, fused=not as_reported)

    def fit(grouped: bool) -> dict[str, float]:
        batches = [batch for _ in range(args.epochs) for batch in epoch_batches(train, args.batch_size, grouped)]
        untimed = 1 if optimizer.state else UNTIMED_STEPS
        if args.steps:
            batches = batches[:untimed] + some_batches(batches[untimed:], args.steps, grouped)
        schedule = transformers.get_linear_schedule_with_warmup(optimizer, len(batches) // 10, len(batches))
        model.train()
        for step, batch in enumerate(batches):
            if step == untimed:
                started = now()
            forward(batch).loss.backward()
            if args.max_grad_norm:
                torch.nn.utils.clip_grad_norm_(model.parameters(), args.max_grad_norm)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        seconds = now() - started
        timed = [example for batch in batches[untimed:] for example in batch]
        return {
            "train_examples_per_s": round(len(timed) / seconds, 2),
            "train_tokens_per_s": round(sum(map(length, timed)) / seconds),
        }

    def evaluate() -> dict[str, float]:
        model.eval()
        if not as_reported:
            validation.sort(key=length)
        started = now()
        with torch.inference_mode():
            outputs = (forward(batch) for batch in chunks(validation, 64))
            logits = torch.cat([out.loss[None] if args.task == "tapt" else out.logits.float() for out in outputs]).cpu()
        speed = {"eval_examples_per_s": round(len(validation) / (now() - started), 1)}
        gold = [example.get("labels") for example in validation]
        if args.task == "tapt":
            return speed | {"perplexity": math.exp(logits.mean())}
        if labels:
            related = [i for i, label in enumerate(labels) if label != "no_relation"]
            return speed | {"micro_f1": 100 * f1_score(gold, logits.argmax(1), labels=related, average="micro")}
        return speed | {"pearson": float(pearsonr(gold, logits[:, 0])[0])}

    for mode in map(str.strip, sys.stdin) if args.repeat else [args.mode]:
        figures = {} if mode in ("predict", "load") else fit(mode == "grouped")
        if mode == "predict" or not args.repeat:
            figures |= evaluate()
        about = {
            "peak_rss_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
            "torch": torch.__version__,
            "transformers": transformers.__version__,
        }
        print(json.dumps({"mode": mode} | figures | about), flush=True)


if __name__ == "__main__":
    main()

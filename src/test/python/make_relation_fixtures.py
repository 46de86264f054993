"""Writes what PyTorch, Transformers, scikit-learn and NumPy compute for relation extraction.

    pip install torch transformers scikit-learn
    python src/test/python/make_relation_fixtures.py

It reads the tiny checkpoints of make_model_fixtures.py.
"""

import json
import re
from itertools import product

import numpy as np
import torch
from make_model_fixtures import FIXTURES, WIDTH, gradients, has_segments, transformers
from safetensors.torch import save_file
from sklearn import metrics
from torch import Tensor, nn
from torch.nn import functional

RANDOM = np.random.default_rng(0)
LABELS = 3
# A sentence, the subject's and the object's first and last code points, and a label.
Example = tuple[str, tuple[int, int], tuple[int, int], int]
ROWS: list[Example] = [
    ("😀 커피 잔 커피", (7, 8), (5, 5), 0),
    ("내일 비가 와요", (0, 1), (3, 3), 1),
    ("오늘 점심은 국수", (7, 8), (3, 4), 2),
    ("역이 멀어요", (0, 0), (3, 5), 0),
    ("방이 넓어요 영화", (0, 1), (7, 8), 0),
]
MARKERS = ["[/E1]", "[/E2]", "[E1]", "[E2]"]
CASES: dict[str, dict] = {
    "bert": {"head": "lstm", "loss": "focal"},
    "xlm-roberta": {"head": "bilstm", "label_smoothing": 0.1, "label_weights": "inverse"},
    "electra": {"head": "entity_start", "loss": "focal", "focal_gamma": 0.5},
}


def encode(tokenizer: transformers.PreTrainedTokenizerFast, separator: str, row: Example) -> dict[str, list[int]]:
    text, subject, other, _ = row
    words = [text[start : end + 1] for start, end in (subject, other)]
    for (start, end), number in sorted([(subject, 1), (other, 2)], reverse=True):
        text = f"{text[:start]}[E{number}]{text[start : end + 1]}[/E{number}]{text[end + 1 :]}"
    causal = not tokenizer.num_special_tokens_to_add()
    encoded = tokenizer(separator.join(words) + separator * causal, text, return_token_type_ids=True)
    tokens = encoded.tokens()
    roles = [0] * len(tokens)
    first, second = [i for i, token in enumerate(tokens) if token == separator][:2]
    anchors = [tokens.index(f"[E{number}]") for number in (1, 2)]
    ends = [tokens.index(f"[/E{number}]") for number in (1, 2)]
    spans = [(1 - causal, first, 1), (first + 1, second, 2)] + [(anchors[n - 1] + 1, ends[n - 1], n) for n in (1, 2)]
    for start, end, role in spans:
        roles[start:end] = [role] * (end - start)
    anchors = ends if causal else anchors
    return {"ids": encoded["input_ids"], "segments": encoded["token_type_ids"], "roles": roles, "anchors": anchors}


def one_pass(name: str, settings: dict) -> None:
    """Each row goes through the model alone, so no padding or neighbour can touch it."""
    folder = FIXTURES / "models" / name
    model = transformers.AutoModel.from_pretrained(folder)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    separator = "[SEP]" if "[SEP]" in tokenizer.get_vocab() else "</s>"
    tokenizer.add_tokens(MARKERS)
    words = model.get_input_embeddings()
    new = nn.Module()
    new.added_token_embeddings = nn.Embedding(len(MARKERS) + 1, words.embedding_dim)
    new.role_embeddings = nn.Embedding(3, words.embedding_dim)
    if settings["head"] == "entity_start":
        new.anchors = nn.ModuleDict({"dense": nn.Linear(2 * WIDTH, WIDTH), "output": nn.Linear(WIDTH, LABELS)})
    else:
        both = settings["head"] == "bilstm"
        new.lstm = nn.LSTM(WIDTH, WIDTH, num_layers=2, bidirectional=both)
        new.lstm.output = nn.Linear((1 + both) * WIDTH, LABELS)

    def logits_of(row: Example) -> Tensor:
        inputs = {key: torch.tensor(value) for key, value in encode(tokenizer, separator, row).items()}
        table = torch.cat([words.weight, new.added_token_embeddings.weight])
        vectors = table[inputs["ids"]] + new.role_embeddings(inputs["roles"])
        segments = {"token_type_ids": inputs["segments"][None]} if has_segments(model.config) else {}
        states = model(inputs_embeds=vectors[None], **segments).last_hidden_state[0]
        if settings["head"] == "entity_start":
            return new.anchors.output(new.anchors.dense(states[inputs["anchors"]].flatten()).relu())
        finals = new.lstm(states)[1][0]  # [layers * directions, width]
        return new.lstm.output(finals[len(finals) // 2 :].flatten())

    logits = torch.stack([logits_of(row) for row in ROWS])
    gold = torch.tensor([row[3] for row in ROWS])
    if settings.get("loss") == "focal":
        log_p = logits.log_softmax(1)[range(len(gold)), gold]
        loss = (-((1 - log_p.exp()) ** settings.get("focal_gamma", 2)) * log_p).mean()
    else:
        weights = 1 / gold.bincount()[gold]
        each = functional.cross_entropy(logits, gold, label_smoothing=settings["label_smoothing"], reduction="none")
        loss = (each * weights).sum() / weights.sum()
    loss.backward()
    found = {key: value for key, value in gradients(model).items() if not re.search("word_embeddings|wte", key)}
    for key, parameter in new.named_parameters():
        found |= {key: parameter.detach().clone(), f"gradient/{key}": parameter.grad}
    found |= {"logits": logits.detach(), "loss": loss.detach().reshape(1)}
    save_file(found, FIXTURES / "expected" / f"{name}-relation.safetensors")


def distributions(gold: np.ndarray, labels: int, draws: int) -> np.ndarray:
    """Few draws make few different values, and so many ties."""
    shares = RANDOM.dirichlet(np.ones(labels), len(gold)) + 0.3 * np.eye(labels)[gold]
    return RANDOM.multinomial(draws, shares / shares.sum(1, keepdims=True)) / draws


def micro_f1(gold: np.ndarray, predicted: np.ndarray, labels: int, negative: int) -> float:
    related = [label for label in range(labels) if label != negative]
    return 100 * metrics.f1_score(gold, predicted, labels=related, average="micro", zero_division=0)


def scores() -> list[dict]:
    cases = []
    for rows, labels, draws, negative in ((60, 4, 10_000, 0), (80, 5, 4, 2), (12, 9, 10, 0), (30, 3, 1, -1)):
        gold = RANDOM.integers(0, labels, rows)
        shares = distributions(gold, labels, draws)
        curves = [metrics.precision_recall_curve(gold == label, shares[:, label]) for label in np.unique(gold)]
        expected = {
            "micro_f1": micro_f1(gold, shares.argmax(1), labels, negative),
            "auprc": 100 * np.mean([metrics.auc(recall, precision) for precision, recall, _ in curves]),
            "accuracy": metrics.accuracy_score(gold, shares.argmax(1)),
            "loss": metrics.log_loss(gold, shares, labels=range(labels)),
        }
        cases.append({"labels": gold.tolist(), "predictions": shares.tolist(), "negative": negative, "scores": expected})
    return cases


def core() -> dict:
    """Every point of the grid, scored in full."""
    gold = RANDOM.integers(0, 4, 50)
    alone = distributions(RANDOM.integers(0, 4, 50), 4, 9973)
    raw = (distributions(gold, 4, 9967) + alone) / 2
    allowed = (RANDOM.random((50, 4)) < 0.8) | (np.arange(4) == gold[:, None])

    def score(point: tuple[float, float]) -> float:
        adjusted = raw + point[0] * alone + point[1] * np.eye(4)[0] + 10 * allowed
        return micro_f1(gold, adjusted.argmax(1), 4, 0)

    best = min(product(np.arange(-20, 21) / 10, repeat=2), key=lambda point: (-round(score(point), 9), np.hypot(*point)))
    arrays = {"labels": gold, "raw": raw, "alone": alone, "allowed": allowed}
    return {key: value.tolist() for key, value in arrays.items()} | {"lambdas": best, "micro_f1": score(best)}


if __name__ == "__main__":
    torch.manual_seed(0)
    for model_name, case in CASES.items():
        one_pass(model_name, case)
    answers = {"rows": ROWS, "cases": CASES, "metrics": scores(), "core": core()}
    (FIXTURES / "relation.json").write_text(json.dumps(answers, ensure_ascii=False) + "\n", encoding="utf-8")

"""Writes tiny random checkpoints, and what Transformers and PyTorch compute from them.

    pip install torch transformers
    python src/test/python/make_model_fixtures.py
"""

import json
import os
import re
from pathlib import Path

os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import torch
import transformers
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from torch import Tensor, nn

FIXTURES = Path(__file__).parents[1] / "resources" / "fixtures"
WIDTH = 16
MAX_LENGTH = 24
STEPS = 10
TIED_OUTPUT = "lm_head.decoder.weight"  # XLM-RoBERTa lists its word embeddings under this name
TRAIN = [
    ("방이 깨끗하고 넓어요", "방이 넓고 깨끗해요", 4.8),
    ("내일 비가 와요", "내일 눈이 와요", 2.2),
    ("불 꺼 줘", "오늘 점심은 국수", 0.0),
    ("역이 가까워요", "역이 멀어요", 1.4),
    ("커피 한 잔 주세요", "커피 주세요 😀", 4.0),
    ("네", "네", 5.0),
    ("기차 표 두 장 " * 4, "버스 표 한 장 주세요 " * 3, 2.6),
    ("영화 정말 좋다", "영화 정말 싫다", 1.0),
]
# Words that training never sees, whose embedding rows only decay.
UNSEEN = [("고양이 강아지 사과", "바다 하늘 나무", 0.5), ("노래 부르자", "방이 조용해요", 3.0)]
BASE = {"learning_rate": 1e-2, "weight_decay": 0.1, "max_grad_norm": 1.0, "warmup_ratio": 0.2, "optimizer": "adamw"}
RECIPES: dict[str, dict] = {
    "adam-l2": {"optimizer": "adam", "weight_decay_mode": "l2"},
    "sgd-l2": {"optimizer": "sgd", "momentum": 0.9, "weight_decay_mode": "l2"},
    "sgd-decoupled": {"optimizer": "sgd", "momentum": 0.0, "weight_decay_mode": "decoupled", "max_grad_norm": 0.0},
    "frozen": {"freeze_embeddings": True, "freeze_layers": 1},
    # Adam would amplify the rounding noise that is all the gradient of a bias before a batch norm.
    "mlp": {"optimizer": "sgd", "momentum": 0.9, "head": "mlp", "head_widths": [12, 6], "head_batch_norm": True},
}


def make_tokenizer(model_type: str) -> Tokenizer:
    if model_type in ("bert", "electra"):
        special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
        tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
        trainer = trainers.WordPieceTrainer(vocab_size=200, special_tokens=special, show_progress=False)
    else:
        special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
        if model_type == "roberta":
            tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
            tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
            trainer = trainers.BpeTrainer(vocab_size=260, special_tokens=special, show_progress=False)
        else:
            tokenizer = Tokenizer(models.Unigram())
            tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
            trainer = trainers.UnigramTrainer(special_tokens=special, unk_token="<unk>", show_progress=False)
        tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.train_from_iterator([text for row in TRAIN + UNSEEN for text in row[:2]], trainer)
    return tokenizer


def make_mlp() -> nn.ModuleDict:
    return nn.ModuleDict(
        {
            "dense": nn.ModuleList([nn.Linear(WIDTH, 12), nn.Linear(12, 6)]),
            "norm": nn.ModuleList([nn.BatchNorm1d(12), nn.BatchNorm1d(6)]),
            "output": nn.Linear(6, 1),
        }
    )


def random_like(shapes: dict[str, Tensor]) -> dict[str, Tensor]:
    scale = re.compile(r"(Norm|_layer_norm|ln_.|(embeddings|attention|ffn)\.layer_norm)\.weight$")
    return {name: 0.2 * torch.randn_like(like) + bool(scale.search(name)) for name, like in shapes.items()}


def save_checkpoint(
    folder: Path, config: transformers.PreTrainedConfig, tokenizer: Tokenizer, weights: dict[str, Tensor]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    config.to_json_file(folder / "config.json")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    save_file(weights, folder / "model.safetensors", {"format": "pt"})


def write_checkpoint(model_type: str, folder: Path) -> None:
    """One file with the encoder and every head. ELECTRA is a discriminator; electra-generator has an MLM head."""
    family = model_type.removesuffix("-generator")
    tokenizer = make_tokenizer(family)
    roberta = "roberta" in family
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=WIDTH,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=24,
        max_position_embeddings=34,
        type_vocab_size=1 if roberta else 2,
        layer_norm_eps=1e-5 if roberta else 1e-12,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
        num_labels=1,
        **({"embedding_size": 8} if family == "electra" else {}),
    )
    shapes = dict(transformers.AutoModelForSequenceClassification.from_config(config).named_parameters())
    if model_type != "electra":
        shapes |= dict(transformers.AutoModelForMaskedLM.from_config(config).named_parameters())
    shapes.pop(TIED_OUTPUT, None)
    weights = random_like(shapes)
    if model_type == "bert":
        weights |= {f"mlp.{name}": value.detach() for name, value in make_mlp().named_parameters()}
    save_checkpoint(folder, config, tokenizer, weights)


def has_segments(config: transformers.PreTrainedConfig) -> bool:
    return config.model_type == "funnel" or getattr(config, "type_vocab_size", 0) > 1


def encode(folder: Path, *texts: list[str]) -> dict[str, Tensor]:
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    tokenizer.pad_token = "[PAD]" if "[PAD]" in tokenizer.get_vocab() else "<pad>"
    segments = has_segments(transformers.AutoConfig.from_pretrained(folder))
    options = {"truncation": True, "max_length": MAX_LENGTH, "padding": True, "return_token_type_ids": segments}
    return dict(tokenizer(*texts, return_tensors="pt", **options))


def named(model: nn.Module, prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    base = model.base_model_prefix + "."
    return {f"{prefix}/{name.removeprefix(base)}": value.detach().clone() for name, value in tensors.items()}


def gradients(model: nn.Module) -> dict[str, Tensor]:
    found = {name: p.grad for name, p in model.named_parameters() if p.grad is not None}
    if TIED_OUTPUT in found:
        found["embeddings.word_embeddings.weight"] = found.pop(TIED_OUTPUT)
    return named(model, "gradient", found)


def fine_tune(folder: Path, settings: dict, frozen: tuple[str, ...], alone: bool = False) -> dict[str, Tensor]:
    """`frozen` starts the names that the freeze settings cover. With `alone`, no row is padded or has a neighbour."""
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    if "head" in settings:
        model.mlp = make_mlp()
        model.load_state_dict(load_file(folder / "model.safetensors"), strict=False)

    def predict(rows: list[tuple[str, str, float]]) -> Tensor:
        if alone and len(rows) > 1:
            return torch.cat([predict([row]) for row in rows])
        inputs = encode(folder, [row[0] for row in rows], [row[1] for row in rows])
        if "head" not in settings:
            return model(**inputs).logits[:, 0]
        states = model.base_model(**inputs).last_hidden_state[:, 0]
        for dense, norm in zip(model.mlp.dense, model.mlp.norm):
            states = norm(dense(states)).relu()
        return model.mlp.output(states)[:, 0]

    for name, parameter in model.base_model.named_parameters():
        parameter.requires_grad_("freeze_layers" not in settings or not name.startswith(frozen))
    trained = [p for p in model.parameters() if p.requires_grad]
    decaying = {p for name, p in model.named_parameters() if p.ndim > 1 and not name.endswith("bias")}
    by_hand = settings["optimizer"] == "sgd" and settings.get("weight_decay_mode") == "decoupled"
    groups = [
        {"params": [p for p in trained if p in decaying], "weight_decay": 0.0 if by_hand else settings["weight_decay"]},
        {"params": [p for p in trained if p not in decaying], "weight_decay": 0.0},
    ]
    kind = {"adamw": torch.optim.AdamW, "adam": torch.optim.Adam, "sgd": torch.optim.SGD}[settings["optimizer"]]
    optimizer = kind(groups, settings["learning_rate"], **{k: v for k, v in settings.items() if k == "momentum"})
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, int(settings["warmup_ratio"] * STEPS), STEPS)

    start = {name: value.clone() for name, value in model.state_dict().items() if value.is_floating_point()}
    model.eval()
    expected = {"outputs/before": predict(TRAIN + UNSEEN).detach().clone()}
    model.train()
    for step in range(STEPS):
        nn.functional.mse_loss(predict(TRAIN), torch.tensor([row[2] for row in TRAIN])).backward()
        if step == 0 and (settings == BASE or (alone and "freeze_layers" not in settings)):
            expected |= gradients(model)
        if settings["max_grad_norm"]:
            nn.utils.clip_grad_norm_(trained, settings["max_grad_norm"])
        for parameter in groups[0]["params"] if by_hand else []:
            parameter.data.mul_(1 - schedule.get_last_lr()[0] * settings["weight_decay"])
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    model.eval()
    expected["outputs/after"] = predict(TRAIN + UNSEEN).detach().clone()
    return expected | named(model, "change", {name: model.state_dict()[name] - start[name] for name in start})


def masked_language_model(folder: Path) -> dict[str, Tensor]:
    """Positions 1, 4, 7... of each first sentence are hidden behind the mask, which is token 4 everywhere."""
    model = transformers.AutoModelForMaskedLM.from_pretrained(folder)
    inputs = encode(folder, [row[0] for row in TRAIN])
    hidden = (torch.arange(inputs["input_ids"].shape[1]) % 3 == 1) & inputs["attention_mask"].bool()
    labels = inputs["input_ids"].masked_fill(~hidden, -100)
    loss = model(**inputs | {"input_ids": inputs["input_ids"].masked_fill(hidden, 4)}, labels=labels).loss
    loss.backward()
    return {"loss": loss.detach().reshape(1)} | gradients(model)


def main() -> None:
    torch.manual_seed(0)
    transformers.logging.set_verbosity_error()
    answers = FIXTURES / "expected"
    answers.mkdir(parents=True, exist_ok=True)
    cases = []
    for name in ("bert", "roberta", "xlm-roberta", "electra", "electra-generator"):
        folder = FIXTURES / "models" / name
        write_checkpoint(name, folder)
        if name != "electra":
            save_file(masked_language_model(folder), answers / f"{name}-mlm.safetensors")
        recipes = {"bert": {"adamw": {}} | RECIPES, "electra-generator": {}}.get(name, {"adamw": {}})
        for recipe, changes in recipes.items():
            expected = fine_tune(folder, BASE | changes, ("embeddings", "encoder.layer.0."))
            save_file(expected, answers / f"{name}-{recipe}.safetensors")
            cases.append({"name": f"{name}-{recipe}", "model": name, "settings": BASE | changes})
    index = {"train": TRAIN, "unseen": UNSEEN, "max_length": MAX_LENGTH, "steps": STEPS, "cases": cases}
    (FIXTURES / "training.json").write_text(json.dumps(index, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

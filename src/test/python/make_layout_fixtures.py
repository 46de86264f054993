"""Writes one tiny model in each layout of weights, and the outputs and gradients that Transformers gets from them all.

    pip install torch transformers
    python src/test/python/make_layout_fixtures.py
"""

import json
import shutil
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path

import torch
import transformers
from safetensors.torch import save_file
from torch import Tensor

from make_model_fixtures import FIXTURES, TRAIN, named

BIN = "pytorch_model.bin"
Weights = dict[str, Tensor]


def one_pass(model: transformers.PreTrainedModel, tokenizer: transformers.PreTrainedTokenizerBase) -> Weights:
    """The outputs for the training pairs, and the gradients of their squared error."""
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
        model.config.pad_token_id = tokenizer.eos_token_id
    first, second, labels = map(list, zip(*TRAIN))
    inputs = tokenizer(first, second, truncation=True, max_length=24, padding=True, return_tensors="pt")
    outputs = model.eval()(**inputs).logits[:, 0]
    torch.nn.functional.mse_loss(outputs, torch.tensor(labels)).backward()
    gradients = {name: weight.grad for name, weight in model.named_parameters() if weight.grad is not None}
    return {"outputs": outputs.detach().contiguous()} | named(model, "gradient", gradients)


def as_views(weights: Weights) -> Weights:
    """Matrices transposed or cut from wider ones, and all vectors in one storage, every other one with a stride."""
    views, shared, offset = {}, torch.zeros(2 * sum(len(t) for t in weights.values() if t.ndim == 1) + 3), 3
    for index, (name, tensor) in enumerate(weights.items()):
        if tensor.ndim == 1:
            step = 1 + index % 2
            views[name] = shared[offset : offset + step * len(tensor) : step].copy_(tensor)
            offset += step * len(tensor)
        elif "query" in name:
            views[name] = torch.cat([tensor + 1, tensor], dim=1)[:, tensor.shape[1] :]
        else:
            views[name] = tensor.T.contiguous().T
    return views


def as_state_dict(weights: Weights) -> Weights:
    """With what older checkpoints hold beside their weights."""
    state = OrderedDict(weights)
    state["bert.embeddings.position_ids"] = torch.arange(34).expand(1, -1)
    state["causal_mask"] = torch.ones(3, 3, dtype=torch.uint8).tril()
    state._metadata = OrderedDict({"": {"version": 1}})
    return state


def old_names(weights: Weights) -> Weights:
    def rename(name: str) -> str:
        return name.removeprefix("bert.").replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")

    return {rename(name): tensor for name, tensor in weights.items()}


def save_legacy(weights: Weights, file: Path) -> None:
    torch.save(weights, file, _use_new_zipfile_serialization=False)


def save_safetensors(weights: Weights, file: Path) -> None:
    save_file({name: tensor.contiguous() for name, tensor in weights.items()}, file, {"format": "pt"})


def save_shards(weights: Weights, file: Path, save: Callable[[Weights, Path], None]) -> None:
    shards = {name: f"{file.stem}-0000{1 + index % 2}-of-00002{file.suffix}" for index, name in enumerate(weights)}
    for shard in set(shards.values()):
        save({name: tensor for name, tensor in weights.items() if shards[name] == shard}, file.with_name(shard))
    Path(f"{file}.index.json").write_text(json.dumps({"metadata": {}, "weight_map": shards}))


def main() -> None:
    torch.manual_seed(0)
    transformers.logging.set_verbosity_error()
    root = FIXTURES / "files" / "layouts" / "bert"
    shutil.rmtree(root, ignore_errors=True)
    root.mkdir(parents=True)
    shutil.copy(FIXTURES / "models" / "bert" / "tokenizer.json", root)
    sizes = {"hidden_size": 4, "num_attention_heads": 2, "num_hidden_layers": 1, "intermediate_size": 6}
    config = transformers.AutoConfig.from_pretrained(FIXTURES / "models" / "bert", **sizes)
    config.to_json_file(root / "config.json")
    # Multiples of 1/64 are the same numbers in fp32, fp16 and bf16.
    shapes = transformers.AutoModelForSequenceClassification.from_config(config).state_dict()
    weights = {name: torch.randint(-50, 50, like.shape) / 64 + name.endswith("Norm.weight") for name, like in shapes.items()}

    def typed(dtype: torch.dtype) -> Weights:
        return {name: tensor.to(dtype) for name, tensor in weights.items()}

    parameters = {name: torch.nn.Parameter(tensor) for name, tensor in typed(torch.bfloat16).items()}
    layouts: dict[str, Callable[[Path], None]] = {
        "zip-views": lambda folder: torch.save(as_state_dict(as_views(weights)), folder / BIN),
        "legacy-views-old-names": lambda folder: save_legacy(as_state_dict(old_names(as_views(weights))), folder / BIN),
        "legacy-fp16": lambda folder: save_legacy(typed(torch.float16), folder / BIN),
        "zip-bf16-parameters": lambda folder: torch.save(parameters, folder / BIN),
        "zip-shards": lambda folder: save_shards(typed(torch.float16), folder / BIN, torch.save),
        "safetensors-shards": lambda folder: save_shards(
            old_names(typed(torch.bfloat16)), folder / "model.safetensors", save_safetensors
        ),
    }
    names = ["input_ids", "token_type_ids", "attention_mask"]
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(root / "tokenizer.json"), pad_token="[PAD]", model_input_names=names
    )
    answers = []
    for name, save in layouts.items():
        (root / name).mkdir()
        save(root / name)
        # Transformers no longer opens a legacy file itself, so PyTorch reads back what it has just written.
        state = torch.load(root / name / BIN, weights_only=False) if "legacy" in name else None
        model = transformers.BertForSequenceClassification.from_pretrained(
            None if state else root / name, state_dict=state, config=config, dtype=torch.float32
        )
        answers.append(one_pass(model, tokenizer))
        torch.testing.assert_close(answers[-1], answers[0])
    save_safetensors(answers[0], root / "expected.safetensors")
    # Transformers does not read this protocol, which names classes in another way.
    (root / "zip-protocol-4").mkdir()
    torch.save(as_state_dict(typed(torch.float16)), root / "zip-protocol-4" / BIN, pickle_protocol=4)


if __name__ == "__main__":
    main()

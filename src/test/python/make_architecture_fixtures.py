"""Writes tiny random DistilBERT, GPT-2, LUKE and Funnel checkpoints, and what Transformers computes from them.

    pip install torch transformers scikit-learn
    python src/test/python/make_architecture_fixtures.py

It takes the tokenizers of make_model_fixtures.py. Every row goes through its model alone, without padding.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

import torch
from make_model_fixtures import (
    BASE,
    FIXTURES,
    TRAIN,
    WIDTH,
    encode,
    fine_tune,
    gradients,
    random_like,
    save_checkpoint,
    transformers,
)
from make_relation_fixtures import LABELS, ROWS, one_pass
from safetensors.torch import save_file
from tokenizers import Tokenizer, processors
from torch import Tensor
from torch.nn import functional

EXPECTED = FIXTURES / "expected"
MASK = 4
FUNNEL_SHORTEST = 5  # Transformers cannot take a shorter input through three blocks
ENTITY_TABLE = "luke.entity_embeddings.entity_embeddings.weight"
LONG_MENTION = " ".join(["기차 표 두 장"] * 9)
PAIR_ROWS = ROWS + [
    ("커피영화 좋다", (2, 3), (0, 1), 1),
    (f"내일 {LONG_MENTION} 주세요", (3, 2 + len(LONG_MENTION)), (0, 1), 2),
]
SGD = {"optimizer": "sgd", "momentum": 0.9, "weight_decay_mode": "decoupled"}


@dataclass
class Family:
    model_type: str
    tokenizer: str
    config: dict
    # Each recipe's settings, beside BASE. `frozen` starts the names that its freeze settings cover.
    recipes: dict[str, dict] = field(default_factory=lambda: {"adamw": {}})
    frozen: tuple[str, ...] = ()
    relation: dict | None = None
    entities: dict[str, int] | None = None


def freezing(layers: int) -> dict[str, dict]:
    return {"adamw": {}, "frozen": {"freeze_embeddings": True, "freeze_layers": layers}}


LUKE = {
    "hidden_size": WIDTH,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 24,
    "max_position_embeddings": 98,
    "type_vocab_size": 1,
    "entity_vocab_size": 12,
    "layer_norm_eps": 1e-5,
    "hidden_dropout_prob": 0.0,
    "attention_probs_dropout_prob": 0.0,
}
FUNNEL = {
    "architectures": ["FunnelModel"],
    "d_model": WIDTH,
    "n_head": 4,
    "d_head": 4,
    "d_inner": 24,
    "hidden_dropout": 0.0,
    "attention_dropout": 0.0,
}
FAMILIES = {
    "distilbert": Family(
        "distilbert",
        "bert",
        {"dim": WIDTH, "n_layers": 2, "n_heads": 4, "hidden_dim": 24, "max_position_embeddings": 34}
        | {"dropout": 0.0, "attention_dropout": 0.0, "seq_classif_dropout": 0.0},
        freezing(1),
        ("embeddings", "transformer.layer.0."),
        {"head": "lstm", "loss": "focal"},
    ),
    "gpt2": Family(
        "gpt2",
        "roberta",
        {"n_embd": WIDTH, "n_layer": 2, "n_head": 4, "n_inner": 24, "n_positions": 48, "bos_token_id": 0, "eos_token_id": 2}
        | {"resid_pdrop": 0.0, "embd_pdrop": 0.0, "attn_pdrop": 0.0},
        freezing(1),
        ("wte", "wpe", "h.0."),
        {"head": "entity_start", "loss": "focal"},
    ),
    "luke": Family("luke", "roberta", LUKE | {"entity_emb_size": 8}, entities={"[PAD]": 0, "[MASK]": 2, "[MASK2]": 3}),
    "mluke": Family(
        "luke",
        "xlm-roberta",
        LUKE | {"entity_emb_size": WIDTH, "use_entity_aware_attention": False},
        {},
        entities={"[MASK]": 0, "[PAD]": 2, "[MASK2]": 11},
    ),
    "funnel": Family(
        "funnel",
        "bert",
        FUNNEL | {"block_sizes": [1, 2, 2], "num_decoder_layers": 2},
        freezing(2),
        ("embeddings", "encoder.blocks.0.", "encoder.blocks.1.0."),
        {"head": "bilstm", "loss": "focal"},
    ),
    # The other value of each option. Here the slowest cosines shift all of a query's scores alike, so their gradient is
    # rounding noise, which Adam would amplify.
    "funnel-max": Family(
        "funnel",
        "bert",
        FUNNEL
        | {"block_sizes": [1, 1], "block_repeats": [2, 2], "num_decoder_layers": 1, "d_head": 6}
        | {"pooling_type": "max", "attention_type": "factorized", "separate_cls": False},
        {"sgd": SGD},
    ),
    "funnel-base": Family(
        "funnel",
        "bert",
        FUNNEL | {"architectures": ["FunnelBaseModel"], "block_sizes": [1, 2], "truncate_seq": False, "pool_q_only": False},
        {"sgd": SGD},
    ),
}


def language_model_class(family: Family) -> type | None:
    if family.config.get("architectures") == ["FunnelBaseModel"]:
        return None
    return transformers.AutoModelForCausalLM if family.model_type == "gpt2" else transformers.AutoModelForMaskedLM


def write_checkpoint(family: Family, folder: Path) -> None:
    tokenizer = Tokenizer.from_file(str(FIXTURES / "models" / family.tokenizer / "tokenizer.json"))
    if family.model_type == "gpt2":
        tokenizer.post_processor = processors.ByteLevel(trim_offsets=False)
    elif family.model_type == "funnel":
        tokenizer.post_processor = processors.TemplateProcessing(
            "[CLS]:2 $A:0 [SEP]:0", "[CLS]:2 $A:0 [SEP]:0 $B:1 [SEP]:1", [("[CLS]", 2), ("[SEP]", 3)]
        )
    elif family.entities:
        tokenizer.add_special_tokens(["<ent>", "<ent2>"])
    config = transformers.AutoConfig.for_model(
        family.model_type, vocab_size=tokenizer.get_vocab_size(), num_labels=1, **family.config
    )
    shapes: dict[str, Tensor] = {}
    for kind in filter(None, (transformers.AutoModelForSequenceClassification, language_model_class(family))):
        shapes |= dict(kind.from_config(config).named_parameters())
    shapes.pop("lm_head.decoder.weight", None)
    weights = random_like(shapes)
    if family.entities:
        weights[ENTITY_TABLE][family.entities["[MASK2]"]] = weights[ENTITY_TABLE][family.entities["[MASK]"]]
    save_checkpoint(folder, config, tokenizer, weights)


def language_model(family: Family, folder: Path) -> dict[str, Tensor]:
    """The loss on the first sentences. A masked model has positions 1, 4, 7... hidden."""
    model = language_model_class(family).from_pretrained(folder)
    if family.entities:
        # LUKE's published checkpoints hold equal copies of these, which Transformers does not tie.
        model.lm_head.decoder.weight = model.luke.embeddings.word_embeddings.weight
    total, count = torch.zeros(1), 0
    for row in TRAIN:
        inputs = encode(folder, [row[0]])
        ids = inputs["input_ids"]
        if family.model_type == "gpt2":
            labels, asked = ids, ids.shape[1] - 1
        else:
            hidden = torch.arange(ids.shape[1]) % 3 == 1
            labels, asked = ids.masked_fill(~hidden, -100), int(hidden.sum())
            inputs["input_ids"] = ids.masked_fill(hidden, MASK)
        if asked and (family.model_type != "funnel" or ids.shape[1] >= FUNNEL_SHORTEST):
            total = total + asked * model(**inputs, labels=labels).loss
            count += asked
    (total / count).backward()
    return {"loss": total.detach() / count} | gradients(model)


def pair_tokenizer(family: Family, folder: Path) -> transformers.PreTrainedTokenizerBase:
    described = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))["model"]
    options = {"entity_vocab": family.entities | {"[UNK]": 1}, "task": "entity_pair_classification"}
    options |= {"entity_1_token": transformers.AddedToken("<ent>"), "entity_2_token": transformers.AddedToken("<ent2>")}
    if family.tokenizer == "roberta":
        return transformers.LukeTokenizer(described["vocab"], [tuple(pair) for pair in described["merges"]], **options)
    return transformers.MLukeTokenizer(vocab=described["vocab"], **options)


def entity_pairs(family: Family, folder: Path) -> dict[str, Tensor]:
    """From character spans to gradients. The file also holds the classifier, to be loaded as an earlier stage's."""
    model = transformers.LukeForEntityPairClassification.from_pretrained(
        folder, num_labels=LABELS, ignore_mismatched_sizes=True
    )
    torch.nn.init.normal_(model.classifier.weight, std=0.2)
    # Transformers takes row 0 for padding and gives it no gradient, even where it is [MASK].
    model.luke.entity_embeddings.entity_embeddings.padding_idx = None
    tokenizer = pair_tokenizer(family, folder)
    rows = [
        model(**tokenizer(text, entity_spans=[(start, end + 1) for start, end in spans], return_tensors="pt")).logits
        for text, *spans, _ in PAIR_ROWS
    ]
    logits = torch.cat(rows)
    loss = functional.cross_entropy(logits, torch.tensor([row[3] for row in PAIR_ROWS]))
    loss.backward()
    found = {key: value for key, value in gradients(model).items() if "word_embeddings" not in key}
    table = found.pop("gradient/" + ENTITY_TABLE.removeprefix("luke."))
    found["gradient/entity_embeddings.entity_embeddings.used_rows"] = table[table.any(1)]
    return found | {"classifier.weight": model.classifier.weight.data, "logits": logits.data, "loss": loss.data.reshape(1)}


def main() -> None:
    torch.manual_seed(0)
    transformers.logging.set_verbosity_error()
    cases = []
    for name, family in FAMILIES.items():
        folder = FIXTURES / "models" / name
        write_checkpoint(family, folder)
        if language_model_class(family):
            save_file(language_model(family, folder), EXPECTED / f"{name}-mlm.safetensors")
        for recipe, changes in family.recipes.items():
            expected = fine_tune(folder, BASE | changes, family.frozen, alone=True)
            save_file(expected, EXPECTED / f"{name}-{recipe}.safetensors")
            cases.append({"name": f"{name}-{recipe}", "model": name, "settings": BASE | changes})
        if family.relation:
            one_pass(name, family.relation)
        if family.entities:
            save_file(entity_pairs(family, folder), EXPECTED / f"{name}-relation.safetensors")
    relation = {name: family.relation for name, family in FAMILIES.items() if family.relation}
    index = {"cases": cases, "relation": relation, "pair_rows": PAIR_ROWS}
    (FIXTURES / "architectures.json").write_text(json.dumps(index, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

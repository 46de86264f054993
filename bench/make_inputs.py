"""Writes the benchmarks' models and derived data.

    python bench/make_inputs.py FOLDER STS_TRAIN.csv RE_TRAIN.csv [--families]

base-32k   klue/roberta-base's shape with random weights, and 32,000 WordPiece tokens learnt from both files
small-32k  the first six layers of MiniLM, with the 32,000 of its pieces that both files use most
long.csv   pairs of about 200 tokens, each joining six rows of the similarity file
*-N.csv    N rows drawn from a file

--families adds a tiny model, one of small-32k's size for each architecture, all with random weights, and large files.
"""

import argparse
import csv
import json
import os
import random
from collections import Counter
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

from reference import read_rows

VOCABULARY = 32_000
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PAIR = ("sentence1", "sentence2")


def write_base(folder: Path, sentences: list[str]) -> None:
    special = {f"{role}_token": f"[{role.upper()}]" for role in ("cls", "pad", "sep", "unk", "mask")}
    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    trainer = trainers.WordPieceTrainer(vocab_size=VOCABULARY, special_tokens=list(special.values()))
    tokenizer.train_from_iterator(sentences, trainer)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)
    config = transformers.RobertaConfig(vocab_size=VOCABULARY, max_position_embeddings=514, type_vocab_size=1)
    transformers.RobertaForMaskedLM(config).save_pretrained(folder)


def write_small(folder: Path, sentences: list[str]) -> None:
    whole = transformers.AutoTokenizer.from_pretrained(MINILM)
    definition = json.loads(whole.backend_tokenizer.to_str())
    pieces = definition["model"]["vocab"]
    uses = Counter(piece for ids in whole(sentences)["input_ids"] for piece in ids)
    special = set(whole.all_special_ids)
    kept = sorted(sorted(range(len(pieces)), key=lambda piece: (piece not in special, -uses[piece]))[:VOCABULARY])
    definition["model"]["vocab"] = [pieces[piece] for piece in kept]
    for token in definition["added_tokens"]:
        token["id"] = kept.index(token["id"])
    cut = Tokenizer.from_str(json.dumps(definition))
    cut.no_truncation()
    transformers.PreTrainedTokenizerFast(tokenizer_object=cut, **whole.special_tokens_map).save_pretrained(folder)
    model = transformers.AutoModel.from_pretrained(MINILM, num_hidden_layers=6)
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(model.get_input_embeddings().weight[kept]))
    model.config.vocab_size = VOCABULARY
    model.save_pretrained(folder)


def write_families(folder: Path) -> None:
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder / "base-32k")
    small = {"hidden_size": 384, "num_hidden_layers": 6, "num_attention_heads": 12, "intermediate_size": 1536}
    configs = {
        "tiny": transformers.BertConfig(hidden_size=32, num_hidden_layers=1, num_attention_heads=1, intermediate_size=64),
        "bert": transformers.BertConfig(**small),
        "electra": transformers.ElectraConfig(**small),
        "distilbert": transformers.DistilBertConfig(dim=384, n_layers=6, n_heads=12, hidden_dim=1536),
        "gpt2": transformers.GPT2Config(n_embd=384, n_layer=6, n_head=12, bos_token_id=0, eos_token_id=2),
        "luke": transformers.LukeConfig(**small, entity_vocab_size=4),
        "funnel": transformers.FunnelConfig(block_sizes=[2, 2, 2], d_model=384, n_head=12, d_head=32, d_inner=1536),
    }
    for name, config in configs.items():
        config.vocab_size = VOCABULARY
        kind = transformers.AutoModelForCausalLM if name == "gpt2" else transformers.AutoModelForMaskedLM
        kind.from_config(config).save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)


def write_rows(file: Path, rows: list[dict[str, str]]) -> None:
    with file.open("w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def main(folder: Path, similarity: list[dict[str, str]], relation: list[dict[str, str]], families: bool) -> None:
    random.seed(0)
    torch.manual_seed(0)
    sentences = [row[column] for row in similarity for column in PAIR] + [row["sentence"] for row in relation]
    write_base(folder / "base-32k", sentences)
    write_small(folder / "small-32k", sentences)
    for count in (2000, 8000):
        write_rows(folder / f"similarity-{count}.csv", random.sample(similarity, count))
    joined = [random.sample(similarity, 6) for _ in range(2000)]
    write_rows(
        folder / "long.csv",
        [{side: " ".join(row[side] for row in rows) for side in PAIR} | {"label": rows[0]["label"]} for rows in joined],
    )
    if families:
        write_families(folder)
        for count in (60_000, 240_000):
            pairs = zip(random.choices(similarity, k=count), random.choices(similarity, k=count))
            rows = [{"sentence1": a["sentence1"], "sentence2": b["sentence2"], "label": a["label"]} for a, b in pairs]
            write_rows(folder / f"similarity-{count}.csv", rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("similarity", type=read_rows)
    parser.add_argument("relation", type=read_rows)
    parser.add_argument("--families", action="store_true")
    main(**vars(parser.parse_args()))

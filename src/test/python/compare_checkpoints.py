"""Writes what Transformers computes from real checkpoints and real sentences, for two tests to compare with.

    pip install torch transformers sentencepiece protobuf
    python src/test/python/compare_checkpoints.py /tmp/compared --sentences dev.csv --models FacebookAI/roberta-base
    ./mvnw test -Dtest='TokenizerParityTest,LayoutParityTest' -Dcheckpoints=/tmp/compared

Each model's tokenizer is compared with its tokenizer.json and without. So is every form of tokenizer that the fixtures
have, with a vocabulary learnt from half of the sentences.
"""

import argparse
import csv
import shutil
from pathlib import Path

import torch
import transformers
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from make_layout_fixtures import BIN, one_pass, save_legacy, save_safetensors, save_shards
from make_tokenizer_fixtures import KOBERT_MODEL, ODD, XLMR_MODEL, Maker, write_expected

SMALL_FILES = ["config.json", "tokenizer*.json", "*_tokens*.json", "vocab.*", "merges.txt", XLMR_MODEL]


def read_sentences(file: Path) -> list[str]:
    with file.open(encoding="utf-8-sig", newline="") as lines:
        return [text for row in csv.DictReader(lines) for column, text in row.items() if column.startswith("sentence")]


def copy_small_files(name: str, folder: Path) -> Path:
    source = Path(snapshot_download(name, allow_patterns=SMALL_FILES))
    folder.mkdir()
    for pattern in SMALL_FILES:
        for file in source.glob(pattern):
            shutil.copyfile(file, folder / file.name)
    return folder


def write_tokenizers(name: str, folder: Path, texts: list[str]) -> None:
    converted = copy_small_files(name, folder.with_name(folder.name + "-converted"))
    (converted / "tokenizer.json").unlink(missing_ok=True)
    for files in (copy_small_files(name, folder), converted):
        tokenizer = transformers.AutoTokenizer.from_pretrained(files)
        segmented = getattr(transformers.AutoConfig.from_pretrained(files), "type_vocab_size", 1) > 1
        write_expected(files, tokenizer, texts, segmented)


def write_layouts(name: str, folder: Path, repack: bool) -> None:
    copy_small_files(name, folder)
    (folder / "hub").mkdir()
    (folder / "hub" / "hub-name.txt").write_text(name)
    torch.manual_seed(0)
    model, report = transformers.AutoModelForSequenceClassification.from_pretrained(
        name, num_labels=1, dtype=torch.float32, output_loading_info=True
    )
    save_safetensors({key: model.state_dict()[key] for key in report["missing_keys"]}, folder / "head.safetensors")
    save_safetensors(one_pass(model, transformers.AutoTokenizer.from_pretrained(name)), folder / "expected.safetensors")
    if repack:
        weights = load_file(Path(snapshot_download(name, allow_patterns="model.safetensors")) / "model.safetensors")
        for layout in ("zip", "legacy-transposed", "zip-shards"):
            (folder / layout).mkdir()
        torch.save(weights, folder / "zip" / BIN)
        transposed = {key: value.t().contiguous().t() if value.ndim == 2 else value for key, value in weights.items()}
        save_legacy(transposed, folder / "legacy-transposed" / BIN)
        save_shards(weights, folder / "zip-shards" / BIN, torch.save)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path, help="a new folder")
    parser.add_argument("--sentences", type=Path, nargs="+", required=True, help="CSV files with sentence* columns")
    parser.add_argument("--models", nargs="*", default=[], help="hub names")
    parser.add_argument("--repack", nargs="*", default=[], help=f"hub names whose weights are also saved as {BIN}")
    parser.add_argument("--kobert", type=Path, help=f"KoBERT's {KOBERT_MODEL}")
    options = parser.parse_args()
    transformers.logging.set_verbosity_error()
    options.out.mkdir()
    (options.out / "layouts").mkdir()

    sentences = [text for file in options.sentences for text in read_sentences(file)]
    maker = Maker(options.out / "tokenizers", sentences[::2], ODD + sentences, 3000, whole_nfkc=True)
    maker.make_all()
    if options.kobert:
        maker.make_kobert("kobert-real", ModelProto.FromString(options.kobert.read_bytes()))
    for name in dict.fromkeys(options.models + options.repack):
        label = name.replace("/", "--")
        write_tokenizers(name, maker.root / label, maker.texts)
        write_layouts(name, options.out / "layouts" / label, name in options.repack)
    print(f"{len(sentences)} sentences")


if __name__ == "__main__":
    main()

"""Writes a model of klue/roberta-base's shape with random weights, for timing where that model cannot be had.

    python bench/make_model.py FOLDER klue_sts_train.csv

Its 32,000 WordPiece tokens are learnt from the given file.
"""

import csv
import os
import sys

os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

VOCABULARY = 32_000
SPECIAL = {"cls_token": "[CLS]", "pad_token": "[PAD]", "sep_token": "[SEP]", "unk_token": "[UNK]", "mask_token": "[MASK]"}


def main(folder: str, data: str) -> None:
    with open(data, encoding="utf-8-sig", newline="") as file:
        sentences = [row[column] for row in csv.DictReader(file) for column in ("sentence1", "sentence2")]
    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    trainer = trainers.WordPieceTrainer(vocab_size=VOCABULARY, special_tokens=list(SPECIAL.values()))
    tokenizer.train_from_iterator(sentences, trainer)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **SPECIAL).save_pretrained(folder)
    config = transformers.RobertaConfig(vocab_size=VOCABULARY, max_position_embeddings=514, type_vocab_size=1)
    transformers.RobertaForMaskedLM(config).save_pretrained(folder)


if __name__ == "__main__":
    main(*sys.argv[1:])

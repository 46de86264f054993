"""Writes small tokenizers in each form that checkpoints ship, and the ids that Transformers gives with them.

    pip install transformers sentencepiece protobuf
    python src/test/python/make_tokenizer_fixtures.py

compare_checkpoints.py does the same with larger vocabularies, on sentences of your choice.
"""

import io
import json
import random
import shutil
import tempfile
import unicodedata
from collections.abc import Callable
from pathlib import Path

import sentencepiece
import transformers
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import PreTrainedTokenizerBase

FIXTURES = Path(__file__).parents[1] / "resources" / "fixtures" / "files"
WORDS = "한국어 모델을 공유합니다 방이 넓어요 커피 기차 Seoul seoul Café naïve 서울 大韓民國 1,000 2024년 (주) ㅋㅋ A.I. don't".split()
ODD = [
    "",
    "  앞뒤  공백 \t탭\n줄 ",
    "ＡＢＣ ①　ﬁ",
    "``인용'' ❤\ufe0f 😀 e\u0301",
    "본 적 없는 꽒뷁",
    "방이[SEP]커피 [MASK] 기차",
    "방이</s>커피 <mask> 기차",
    "<ent> 서울 <ent> 의 <ent2>Seoul<ent2>",
    "Covid19 covid19 <|endoftext|> 끝",
    "커피@@기차 @@",
]
BERT_SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
ROBERTA_SPECIAL = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
KOBERT_MODEL = "tokenizer_78b3253a26.model"
XLMR_MODEL = "sentencepiece.bpe.model"


class SentencePieceReference(transformers.PreTrainedTokenizer):
    """SentencePiece itself behind Transformers' interface, for the tokenizers that Transformers 5 cannot build."""

    def __init__(self, model: Path, tokens: list[str], prepare: Callable[[str], str], separators: int, **roles: object):
        self.pieces = sentencepiece.SentencePieceProcessor(model_file=str(model))
        self.tokens, self.prepare, self.separators = tokens, prepare, separators
        self.ids = {token: index for index, token in enumerate(tokens)}
        super().__init__(**roles)

    @property
    def vocab_size(self) -> int:
        return len(self.tokens)

    def get_vocab(self) -> dict[str, int]:
        return dict(self.ids)

    def _tokenize(self, text: str) -> list[str]:
        return self.pieces.encode(self.prepare(text), out_type=str)

    def _convert_token_to_id(self, token: str) -> int:
        return self.ids.get(token, self.ids[self.unk_token])

    def build_inputs_with_special_tokens(self, first: list[int], second: list[int] | None = None) -> list[int]:
        rest = [] if second is None else [self.sep_token_id] * self.separators + second
        return [self.cls_token_id, *first, *rest, self.sep_token_id]

    def create_token_type_ids_from_sequences(self, first: list[int], second: list[int] | None = None) -> list[int]:
        return [0] * (len(first) + 2) + [1] * (0 if second is None else len(second) + self.separators)


def prepare_for_kobert(text: str) -> str:
    quoted = " ".join(text.split()).replace("``", '"').replace("''", '"')
    return "".join(letter for letter in unicodedata.normalize("NFKD", quoted) if not unicodedata.combining(letter))


def kobert_reference(folder: Path) -> PreTrainedTokenizerBase:
    tokens = (folder / "vocab.txt").read_text(encoding="utf-8").split("\n")[:-1]
    roles = {f"{token[1:-1].lower()}_token": token for token in BERT_SPECIAL}
    return SentencePieceReference(folder / KOBERT_MODEL, tokens, prepare_for_kobert, 1, **roles)


def write_json(file: Path, value: object) -> None:
    file.write_text(json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")


def write_expected(folder: Path, tokenizer: PreTrainedTokenizerBase, texts: list[str], segmented: bool) -> None:
    """The ids of each text, and of the pairs of neighbours in the last quarter of them."""
    tail = texts[-(len(texts) // 4) :]
    pairs = [tokenizer(first, second, return_token_type_ids=True) for first, second in zip(tail, tail[1:])]
    expected = {
        "ids": [tokenizer(text)["input_ids"] for text in texts],
        "pair_ids": [pair["input_ids"] for pair in pairs],
        "pair_segments": ["".join(str(kind * segmented) for kind in pair["token_type_ids"]) for pair in pairs],
        "mask": tokenizer.mask_token_id,
    }
    write_json(folder / "expected.json", expected)


class Maker:
    """Learns each vocabulary from a corpus, with about `size` tokens beyond its alphabet."""

    def __init__(self, root: Path, corpus: list[str], texts: list[str], size: int, whole_nfkc: bool):
        self.root, self.corpus, self.texts, self.whole_nfkc = root, corpus, texts, whole_nfkc
        self.size = size + len(set("".join(corpus)))

    def folder(self, name: str, rows: int, model_type: str, files: dict[str, object], **config: object) -> Path:
        folder = self.root / name
        folder.mkdir(parents=True)
        sizes = {"hidden_size": 4, "embedding_size": 4, "intermediate_size": 4, "max_position_embeddings": 512}
        sizes |= {"num_hidden_layers": 1, "num_attention_heads": 1, "vocab_size": rows}
        config = {"model_type": model_type, "type_vocab_size": 1 if "roberta" in model_type else 2} | sizes | config
        for file, content in (files | {"config.json": config}).items():
            if isinstance(content, (str, bytes)):
                (folder / file).write_bytes(content.encode() if isinstance(content, str) else content)
            else:
                write_json(folder / file, content)
        return folder

    def expect(self, folder: Path, tokenizer: PreTrainedTokenizerBase) -> None:
        segmented = json.loads((folder / "config.json").read_text())["type_vocab_size"] > 1
        write_expected(folder, tokenizer, self.texts, segmented)

    def word_pieces(self, special: list[str], lowercase: bool, strip_accents: bool) -> list[str]:
        tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
        tokenizer.normalizer = normalizers.BertNormalizer(lowercase=lowercase, strip_accents=strip_accents)
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        trainer = trainers.WordPieceTrainer(vocab_size=2 * self.size, show_progress=False)
        tokenizer.train_from_iterator(self.corpus, trainer)
        return special + sorted(tokenizer.get_vocab())

    def byte_pairs(self, special: list[str]) -> Tokenizer:
        tokenizer = Tokenizer(models.BPE())
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        options = {"special_tokens": special, "initial_alphabet": alphabet, "show_progress": False}
        tokenizer.train_from_iterator(self.corpus, trainers.BpeTrainer(vocab_size=256 + self.size, **options))
        return tokenizer

    def sentence_pieces(self, **options: object) -> ModelProto:
        """NFKC's whole map has 240 kB, so the fixtures have a few of its rules, and Hangul's for their own syllables."""
        written = io.BytesIO()
        syllables = {letter for letter in "".join(self.texts + self.corpus) if "가" <= letter <= "힣"}
        rules = {unicodedata.normalize("NFD", syllable): syllable for syllable in sorted(syllables)}
        rules |= {letter: unicodedata.normalize("NFKC", letter) for letter in "ＡＢＣ①　ﬁㅋ"} | {"\t": " ", "\n": " "}
        with tempfile.NamedTemporaryFile("w") as table:
            for rule in rules.items():
                print(*(" ".join(f"{ord(letter):X}" for letter in side) for side in rule), sep="\t", file=table, flush=True)
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(self.corpus),
                model_writer=written,
                vocab_size=self.size + 256 * ("byte_fallback" in options),
                hard_vocab_limit=False,
                minloglevel=2,
                **options | ({} if self.whole_nfkc else {"normalization_rule_tsv": table.name}),
            )
        model = ModelProto.FromString(written.getvalue())
        model.normalizer_spec.name = "nmt_nfkc"
        model.normalizer_spec.ClearField("normalization_rule_tsv")
        return model

    def make_word_pieces(self) -> None:
        def make(name: str, tokens: list[str], model_type: str, files: dict[str, object], **config: object) -> None:
            rows = len(tokens) + len(files.get("added_tokens.json", {}))
            folder = self.folder(name, rows, model_type, {"vocab.txt": "\n".join(tokens) + "\n"} | files, **config)
            kind = transformers.FunnelTokenizer if "funnel" in name else transformers.AutoTokenizer
            self.expect(folder, kind.from_pretrained(folder))

        cased = self.word_pieces(BERT_SPECIAL, lowercase=False, strip_accents=False)
        settings = {
            "tokenizer_config.json": {"do_lower_case": False},
            "special_tokens_map.json": {"additional_special_tokens": ["<ent>"]},
            "added_tokens.json": {"<ent>": len(cased) + 1, "Covid19": len(cased)},
        }
        make("koelectra", cased, "electra", settings)
        make("uncased", self.word_pieces(BERT_SPECIAL, lowercase=True, strip_accents=True), "bert", {})

        lowered = self.word_pieces(BERT_SPECIAL + ["<s>", "</s>"], lowercase=True, strip_accents=False)
        kykim = {"do_lower_case": True, "strip_accents": False}
        make("kykim-bert", lowered, "bert", {"tokenizer_config.json": kykim})
        settings = {
            "tokenizer_config.json": kykim | {"tokenizer_class": "FunnelTokenizer", "tokenize_chinese_chars": False},
            "special_tokens_map.json": {f"{token[1:-1].lower()}_token": token for token in BERT_SPECIAL},
        }
        make("kykim-funnel", lowered, "bert", settings, type_vocab_size=3)

        klue = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]"] + cased[5:]
        settings = {"tokenizer_config.json": {"do_lower_case": False}}
        make("klue-roberta", klue, "roberta", settings, tokenizer_class="BertTokenizer")

    def make_byte_pairs(self) -> None:
        def files(tokenizer: Tokenizer) -> dict[str, object]:
            model = json.loads(tokenizer.to_str())["model"]
            merges = "".join(" ".join(merge) + "\n" for merge in model["merges"])
            return {"vocab.json": model["vocab"], "merges.txt": "#version: 0.2\n" + merges}

        roberta = self.byte_pairs(ROBERTA_SPECIAL)
        rows = roberta.get_vocab_size()
        added = {4: {"content": "<mask>", "lstrip": True, "special": True}, rows: {"content": "covid19"}}
        settings = {
            "tokenizer_config.json": {"add_prefix_space": True, "added_tokens_decoder": added},
            "added_tokens.json": {"<ent>": rows},  # stale, and outranked
        }
        folder = self.folder("roberta", rows + 1, "roberta", files(roberta) | settings)
        self.expect(folder, transformers.AutoTokenizer.from_pretrained(folder))

        gpt2 = self.byte_pairs(["<|endoftext|>"])
        settings = {"tokenizer_config.json": {"tokenizer_class": "GPT2Tokenizer"}}
        folder = self.folder("gpt2", gpt2.get_vocab_size(), "roberta", files(gpt2) | settings)
        self.expect(folder, transformers.GPT2Tokenizer.from_pretrained(folder))

    def make_sentence_pieces(self) -> None:
        unigram = self.sentence_pieces()
        rows = len(unigram.pieces) + 2
        folder = self.folder("xlm-roberta", rows, "xlm-roberta", {XLMR_MODEL: unigram.SerializeToString()})
        self.expect(folder, transformers.AutoTokenizer.from_pretrained(folder))

        # Transformers 5's MLukeTokenizer forgets the offset of the ids when it reads a SentencePiece file.
        markers = [{"content": marker, "normalized": True} for marker in ("<ent>", "<ent2>")]
        files = {
            XLMR_MODEL: unigram.SerializeToString(),
            "tokenizer_config.json": {"tokenizer_class": "MLukeTokenizer"},
            "special_tokens_map.json": {"additional_special_tokens": markers},
            "added_tokens.json": {"<ent>": rows, "<ent2>": rows + 1},
        }
        reference = transformers.XLMRobertaTokenizer.from_pretrained(folder, extra_special_tokens=["<ent>", "<ent2>"])
        self.expect(self.folder("mluke", rows + 2, "xlm-roberta", files), reference)

        # Its XLMRobertaTokenizer takes every file for a unigram model.
        merging = self.sentence_pieces(model_type="bpe", user_defined_symbols=["@@"], byte_fallback=True)
        tokens = ROBERTA_SPECIAL[:4] + [piece.piece for piece in merging.pieces[3:]] + ["<mask>"]
        folder = self.folder("xlm-roberta-bpe", len(tokens), "xlm-roberta", {XLMR_MODEL: merging.SerializeToString()})
        roles = dict(zip(["cls_token", "pad_token", "sep_token", "unk_token", "mask_token"], ROBERTA_SPECIAL))
        self.expect(folder, SentencePieceReference(folder / XLMR_MODEL, tokens, str, 2, **roles))

        self.make_kobert("kobert", unigram)

    def make_kobert(self, name: str, model: ModelProto) -> None:
        tokens = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]"] + sorted(piece.piece for piece in model.pieces[3:])
        files = {
            KOBERT_MODEL: model.SerializeToString(),
            "vocab.txt": "\n".join(tokens) + "\n",
            "tokenizer_config.json": {"tokenizer_class": "BertTokenizer"},
        }
        folder = self.folder(name, len(tokens), "bert", files)
        self.expect(folder, kobert_reference(folder))

    def make_misleading(self) -> None:
        """A tokenizer.json beside the files of an older tokenizer, and one with a token beyond the model's table."""
        kcelectra = self.byte_pairs(BERT_SPECIAL)
        kcelectra.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
        files = {
            "tokenizer.json": kcelectra.to_str(),
            "tokenizer_config.json": {"tokenizer_class": "BertTokenizer", "do_lower_case": True},
            "vocab.txt": "\n".join(BERT_SPECIAL),
        }
        folder = self.folder("kcelectra", kcelectra.get_vocab_size(), "electra", files)
        self.expect(folder, transformers.PreTrainedTokenizerFast(tokenizer_object=kcelectra, mask_token="[MASK]"))

        kogpt2 = Tokenizer(models.BPE(unk_token="<unk>"))
        kogpt2.pre_tokenizer = pre_tokenizers.Metaspace()
        trainer = trainers.BpeTrainer(vocab_size=self.size, special_tokens=ROBERTA_SPECIAL, show_progress=False)
        kogpt2.train_from_iterator(self.corpus, trainer)
        reference = transformers.PreTrainedTokenizerFast(tokenizer_object=kogpt2, mask_token="<mask>")
        kogpt2.add_special_tokens(["<|endoftext|>"])
        self.expect(self.folder("kogpt2", len(reference), "roberta", {"tokenizer.json": kogpt2.to_str()}), reference)

    def make_all(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)
        self.make_word_pieces()
        self.make_byte_pairs()
        self.make_sentence_pieces()
        self.make_misleading()
        write_json(self.root / "texts.json", self.texts)


def main() -> None:
    transformers.logging.set_verbosity_error()
    draw = random.Random(0)
    sentences = [" ".join(draw.choices(WORDS, k=draw.randint(1, 4))) + draw.choice(".?") for _ in range(300)]
    Maker(FIXTURES / "tokenizers", sentences + ['"❤\ufe0f'], ODD + sentences[:14], 30, whole_nfkc=False).make_all()


if __name__ == "__main__":
    main()

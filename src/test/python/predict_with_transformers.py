"""Prints what Transformers makes of exported folders, as the answers that ExportTest holds Sweepyard to.

    python predict_with_transformers.py QUESTIONS.json ANSWERS.json

Each question has a folder, its kind (similarity, relation or tapt), its settings and rows.
"""

import json
import os
import sys

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_OFFLINE"] = "1"

import torch
import transformers as hf

Row = dict[str, str]


def marked(row: Row, style: str) -> str:
    text = row["sentence"]
    for role in sorted(["subject", "object"], key=lambda role: -int(row[f"{role}_start"])):
        word, kind = row[role], row[f"{role}_type"]
        outer, inner, name = ("@", "*", "SUBJ") if role == "subject" else ("#", "^", "OBJ")
        written = {
            "method1": f"{outer}{inner}{kind}{inner}{word}{outer}",
            "typed_entity_marker": f"[{name}-{kind}]{word}[/{name}-{kind}]",
        }[style]
        text = text[: int(row[f"{role}_start"])] + written + text[int(row[f"{role}_end"]) + 1 :]
    return text


def texts(kind: str, settings: dict[str, str | bool], row: Row, separator: str | None) -> list[str]:
    if kind != "relation":
        return [row["sentence1"], row["sentence2"]]
    prefix = [row["subject"] + str(separator) + row["object"]] if settings["entity_prefix"] else []
    return [*prefix, marked(row, str(settings["entity_marker"]))]


def answer(folder: str, kind: str, settings: dict[str, str | bool], rows: list[Row]) -> dict[str, object]:
    family = hf.AutoModelForSequenceClassification
    if kind == "tapt":
        causal = hf.AutoConfig.from_pretrained(folder).model_type == "gpt2"
        family = hf.AutoModelForCausalLM if causal else hf.AutoModelForMaskedLM
    try:
        model, loading = family.from_pretrained(folder, output_loading_info=True)
    except OSError:
        return {"loads": False, "unmatched": [], "outputs": []}
    tokenizer = hf.AutoTokenizer.from_pretrained(folder)
    outputs = []
    with torch.inference_mode():
        for row in rows:
            inputs = tokenizer(*texts(kind, settings, row, tokenizer.sep_token), truncation=True, return_tensors="pt")
            logits = model(**inputs).logits[0]
            outputs.append((logits.softmax(-1) if kind == "relation" else logits).tolist())
    unmatched = [str(name) for key in ("missing_keys", "unexpected_keys", "mismatched_keys") for name in loading[key]]
    if kind == "tapt" and not torch.equal(model.get_output_embeddings().weight, model.get_input_embeddings().weight):
        unmatched.append("the output layer is not the word table")
    return {"loads": True, "unmatched": sorted(unmatched), "outputs": outputs}


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        questions = json.load(file)
    with open(sys.argv[2], "w", encoding="utf-8") as file:
        json.dump({name: answer(**question) for name, question in questions.items()}, file, indent=0)


if __name__ == "__main__":
    main()

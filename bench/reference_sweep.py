"""The yardstick for a whole sweep: sweep.yaml written with Transformers' Trainer and Optuna's Hyperband pruner.

    python reference_sweep.py MODEL TRAIN.csv VALIDATION.csv SEED [--fp32] [--tapt-once]

Each trial runs TAPT, as the function given to a tuner does, unless --tapt-once has only the first run it. TAPT gives
each the same model, so the time of the other way follows from TAPT's own. Prints both in one line of JSON.
"""

import argparse
import json
import os
import tempfile
import time

STARTED = time.perf_counter()
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import numpy as np
import optuna
import torch
import transformers
from scipy.stats import pearsonr
from transformers import AutoModelForMaskedLM, AutoModelForSequenceClassification, AutoTokenizer, Trainer

from reference import encode, encode_sentences, read_rows

TRIALS = 12
EPOCHS = 3
MEMBERS = 3
TAPT_SHARE = 0.85


class Pruning(transformers.TrainerCallback):
    def __init__(self, trial: optuna.Trial) -> None:
        self.trial = trial

    def on_evaluate(
        self,
        args: transformers.TrainingArguments,
        state: transformers.TrainerState,
        control: transformers.TrainerControl,
        metrics: dict[str, float],
        **others: object,
    ) -> None:
        self.trial.report(metrics["eval_pearson"], round(state.epoch))
        if state.epoch < EPOCHS and self.trial.should_prune():
            raise optuna.TrialPruned


def arguments(folder: str, fp32: bool, **settings: object) -> transformers.TrainingArguments:
    return transformers.TrainingArguments(
        folder,
        use_cpu=not torch.cuda.is_available(),
        bf16=not fp32,
        optim="adamw_torch_fused",
        report_to="none",
        disable_tqdm=True,
        logging_strategy="no",
        **settings,
    )


def main(name: str, train_file: str, validation_file: str, seed: int, fp32: bool, tapt_once: bool) -> None:
    tokenizer = AutoTokenizer.from_pretrained(name)
    rows = read_rows(train_file)
    sentences = encode_sentences(rows, tokenizer, 256)
    train = encode(rows, tokenizer, [], 160)
    validation = sorted(encode(read_rows(validation_file), tokenizer, [], 160), key=lambda row: len(row["input_ids"]))
    gold = [row["labels"] for row in validation]
    pretrained = tempfile.TemporaryDirectory()
    tapt_seconds: list[float] = []
    best_predictions: dict[int, np.ndarray] = {}
    epochs_run: list[int] = []

    def pearson(predictions: np.ndarray) -> float:
        return float(pearsonr(gold, predictions)[0])

    def pretrain(folder: str) -> None:
        started = time.perf_counter()
        transformers.set_seed(0)
        settings = arguments(
            folder,
            fp32,
            num_train_epochs=1,
            per_device_train_batch_size=16,
            learning_rate=2e-5,
            warmup_steps=0.06,
            weight_decay=0.01,
            save_strategy="no",
        )
        model = AutoModelForMaskedLM.from_pretrained(name)
        mask = transformers.DataCollatorForLanguageModeling(tokenizer)
        Trainer(model, settings, mask, sentences[: int(TAPT_SHARE * len(sentences))]).train()
        model.save_pretrained(folder)
        tapt_seconds.append(time.perf_counter() - started)

    def objective(trial: optuna.Trial) -> float:
        seen: list[np.ndarray] = []

        def score(evaluation: transformers.EvalPrediction) -> dict[str, float]:
            seen.append(evaluation.predictions.reshape(-1))
            epochs_run.append(trial.number)
            return {"pearson": pearson(seen[-1])}

        with tempfile.TemporaryDirectory() as folder:
            if not (tapt_once and tapt_seconds):
                pretrain(pretrained.name)
            transformers.set_seed(seed)
            settings = arguments(
                folder,
                fp32,
                seed=seed,
                num_train_epochs=EPOCHS,
                learning_rate=trial.suggest_float("learning_rate", 2e-5, 3e-4, log=True),
                per_device_train_batch_size=trial.suggest_categorical("batch_size", [16, 32]),
                weight_decay=trial.suggest_float("weight_decay", 0, 0.1),
                warmup_steps=0.1,
                per_device_eval_batch_size=64,
                eval_strategy="epoch",
                save_strategy="best",
                save_only_model=True,
                metric_for_best_model="pearson",
            )
            model = AutoModelForSequenceClassification.from_pretrained(pretrained.name, num_labels=1)
            pad = transformers.DataCollatorWithPadding(tokenizer)
            Trainer(model, settings, pad, train, validation, compute_metrics=score, callbacks=[Pruning(trial)]).train()
        best_predictions[trial.number] = max(seen, key=pearson)
        return pearson(best_predictions[trial.number])

    study = optuna.create_study(
        direction="maximize",
        study_name=f"sweep-{seed}",  # it decides each trial's bracket
        sampler=optuna.samplers.TPESampler(seed=seed),
        pruner=optuna.pruners.HyperbandPruner(min_resource=1, max_resource=EPOCHS, reduction_factor=3),
    )
    study.optimize(objective, TRIALS)
    members = sorted(best_predictions.values(), key=pearson)[-MEMBERS:]
    without_tapt = time.perf_counter() - STARTED - sum(tapt_seconds)
    figures = {
        "seconds_with_tapt_in_each_trial": round(without_tapt + TRIALS * np.mean(tapt_seconds), 1),
        "seconds_with_one_tapt": round(without_tapt + tapt_seconds[0], 1),
        "tapt_runs": len(tapt_seconds),
        "epochs": len(epochs_run),
        "best": round(study.best_value, 4),
        "ensemble": round(pearson(np.mean(members, axis=0)), 4),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("name", metavar="model")
    parser.add_argument("train_file")
    parser.add_argument("validation_file")
    parser.add_argument("seed", type=int)
    parser.add_argument("--fp32", action="store_true")
    parser.add_argument("--tapt-once", action="store_true")
    main(**vars(parser.parse_args()))

package dev.sweepyard.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.metric.Goal;
import dev.sweepyard.search.Hyperband;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files as W&B's users write them, and what Sweepyard adds to the format. */
class WandbFileTest {
    @Test
    void aTeamsFileRunsOnceTaskAndDataAreGiven() {
        SweepFile file = parse("relation", """
                ---
                sweep_config:
                  program: train.py
                  method: bayes # 베이즈 탐색
                  metric: {name: 'eval/micro f1 score ', goal: maximize, target: 75, impute: worst}
                  early_terminate: {type: hyperband, max_iter: 27, s: 2, strict: false}
                  parameters:
                    train:
                      parameters:
                        lr: {distribution: log_uniform_values, min: 1e-5, max: '5e-5'}
                        max_epoch: {values: [5]}
                    dataset-tokenizing_type: {values: [typed_entity_marker_punct, default]}
                    loss_func: {values: [CE, FL, FocalLoss, focal_loss, CrossEntropyLoss]}
                    scheduler: {values: [StepLR, stepLR, cosine_annealing]}
                    classifier: {values: [default, LSTM]}
                    precision: {values: [16, 32]}
                    use_entities: {values: ["True", "False"]}
                    warmup_steps: {min: 0.0, max: 500}
                    weight_decay: {values: [0, 0.01, 0.0]}
                    hidden_dropout_prob: {value: 0.2}
                    attention_probs_dropout_prob: {values: [0.1, None]}
                    tapt: {parameters: {epochs: {value: 1}, lr: {value: 3e-6}}}
                    output_dir: {value: ./out}
                ...
                """, "rename: {use_entities: entity_embedding}, ignore: [output_dir]");
        assertThat(file.metric()).isEqualTo(new MetricChoice("val_micro_f1", Goal.MAXIMIZE, 75.0));
        assertThat(file.hyperband()).isEqualTo(new Hyperband(List.of(3, 9), 3, false));
        assertThat(file.plannedTrials()).isNull();
        assertThat(file.axes().stream()
                        .map(axis -> axis.key()
                                + axis.distribution().landmarks().toString().replace("\"", "")))
                .containsExactlyInAnyOrder(
                        "model_name[m]",
                        "learning_rate[1.0E-5, 5.0E-5]",
                        "epochs[5]",
                        "entity_marker[typed_entity_marker_punct, none]",
                        "loss[cross_entropy, focal]",
                        "scheduler[step, cosine]",
                        "head[library, lstm]",
                        "precision[auto, fp32]",
                        "entity_embedding[true, false]",
                        "warmup_steps[0.0, 500.0]",
                        "weight_decay[0.0, 0.01]",
                        "hidden_dropout[0.2]",
                        "attention_dropout[0.1, null]",
                        "tapt_epochs[1]",
                        "tapt_learning_rate[3.0E-6]");
        assertThat(String.join("\n", file.notices()))
                .contains(
                        "program: ignored",
                        "line 10: sweep_config.parameters.train.parameters.lr: read as learning_rate",
                        "FL is read as focal",
                        "output_dir: ignored, as you asked",
                        "rounded to whole numbers",
                        "impute: ignored",
                        "read as val_micro_f1",
                        "no end of its own");
        assertThat(preview(file).trials()).hasSizeGreaterThan(400);
    }

    @Test
    void aWarmUpBelowOneStepIsAShare() {
        SweepFile file = parse(
                "{\"method\": \"grid\", \"parameters\": {\"warmup_step\": {\"values\": [0, 0.1]}, \"loss\": {\"value\": \"SmoothL1Loss\"}}}");
        assertThat(trials(file, "warmup_ratio", "loss")).containsExactly("0.0 huber", "0.1 huber");
    }

    @Test
    void gridIsInTheOrderOfTheNamesAsWrittenAndEqualNumbersAreOnePoint() {
        assertThat(trials(
                        parse("{method: grid, parameters: {lr: {values: [0.1, 0.01]}, batch: {values: [16, 32]}}}"),
                        "batch_size",
                        "learning_rate"))
                .containsExactly("16 0.1", "16 0.01", "32 0.1", "32 0.01");
        assertThat(trials(
                        parse(
                                "{method: grid, parameters: {z: {parameters: {batch_size: {values: [1, 2]}}}, max_steps: {values: [3e6, 3000000, 5]}}}"),
                        "max_steps",
                        "batch_size"))
                .containsExactly("3000000 1", "3000000 2", "5 1", "5 2");
    }

    @Test
    void inactiveValuesAreNoPartOfATrialAndCasesCoupleParameters() {
        SweepFile file = parse("""
                method: grid
                parameters:
                  optimizer: {values: [adamw, sgd]}
                  batch_size: {values: [4, 8], when: {optimizer: sgd}}
                  epochs: {value: 9, when: {batch_size: 8}}
                  learning_rate:
                    cases:
                      - {when: {optimizer: [AdamW, adamw_torch]}, values: [0.001, 0.002]}
                      - {value: 0.5}
                trials: [{name: mine, parameters: {optimizer: sgd, batch_size: 8, seed: 1}}]
                """);
        assertThat(trials(file, "optimizer", "batch_size", "epochs", "learning_rate"))
                .containsExactly("sgd 8 9 0.5", "adamw 16 3 0.001", "sgd 4 3 0.5", "adamw 16 3 0.002", "sgd 8 9 0.5");
    }

    @Test
    void aSeedRepeatsASearch() {
        Function<Integer, List<Point>> points =
                seed -> parse("{method: random, seed: " + seed + ", parameters: {dropout: {min: 0.0, max: 0.5}}}")
                        .samplePoints(5)
                        .toList();
        assertThat(points.apply(1)).isEqualTo(points.apply(1)).isNotEqualTo(points.apply(2));
    }

    @Test
    void limitsAreReadAndHarmlessSurprisesAreNoticed() {
        SweepFile file = parse(
                "{method: random, time_budget: 1h30m, priority: -2, parallelism: 3, early_terminate: {type: hyperband, min_iter: 100}, parameters: {weight_decay: {min: 0, max: 1}}}");
        assertThat(file.allowance()).isEqualTo(new Allowance(null, Duration.ofMinutes(90), -2, 3));
        assertThat(file.notices()).singleElement().asString().contains("only 0 or 1");
        assertThat(preview(file).notices()).singleElement().asString().contains("will stop nothing", "epoch 100");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            epochs: {values: [1, 2]}, stages: {value: [{epochs: 1}]}                | epochs
            warmup_ratio: {min: 0.0, max: 0.2}, warmup_steps: 5                     | warmup_ratio
            max_length: {values: [64, 128]}                                         | max_length
            dropout: {values: [0.1, 0.2]}, hidden_dropout: 0, attention_dropout: 0  | dropout
            huber_delta: 2                                                          | huber_delta
            """)
    void aParameterWithoutEffectIsPointedOut(String entries, String name) {
        assertThat(preview(parse("{method: random, parameters: {" + entries + "}}"))
                        .notices())
                .singleElement()
                .asString()
                .contains(name + ": this has no effect");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            parameters: {lrr_rate: {values: [1, 2]}, zeta: 1}                        | 'ignore: [lrr_rate, zeta]'
            parameters: {train.learning_rat: {values: [1, 2]}}                       | Did you mean 'learning_rate'?
            parameters: {tapt.optimizer: sgd}                                        | no such parameter
            parameters: {eval.batch_size: 64}                                        | no such parameter
            metric: {name: val_pearson, target: 92}                                  | at most 1
            rename: {a: nothing}                                                     | rename.a: there is no such parameter
            parameters: {lr: {distribution: log_uniform, min: 1e-5, max: 1e-3}}      | draws from 1.000 to 1.001. Use log_uniform_values
            parameters: {lr: {distribution: log_uniform, min: 0, max: 1}}            | Use log_uniform_values
            parameters: {batch: {distribution: q_log_uniform, min: 32, max: 2560}}   | Use q_log_uniform_values
            metric: {name: val_pearson, goal: maximise}                              | Did you mean 'maximize'?
            metric: {name: test/pearson}                                             | Use val_pearson
            metric: {name: train_loss}                                               | Use val_loss
            metric: {name: bleu}                                                     | "bleu" is not known
            metrics: [{name: a}]                                                     | one objective
            early_terminate: {type: hyperband, max_iter: 2, s: 1}                    | leaves no rung
            early_terminate: {type: hyperband, max_iter: 9}                          | 's' is missing
            early_terminate: {type: hyperband, min_iter: 1, eta: 1}                  | above 1
            time_budget: 90                                                          | with its units
            warm_start: other                                                        | only 'method: bayes'
            parameters: {seed: {value: 1, when: {epochs: 4}}}                        | never makes it
            parameters: {seed: {value: 1, when: {lr: 1}}, lr: {min: 0.1, max: 1}}    | continuous
            parameters: {seed: {value: 1, when: {lr: 1}}, lr: {value: 1, when: {seed: 1}}} | depends on itself
            """)
    void mistakeIsRefusedWithItsFix(String entry, String message) {
        assertThatThrownBy(() -> parse("method: random\n" + entry))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    private static List<String> trials(SweepFile file, String... names) {
        return preview(file).trials().values().stream()
                .map(trial -> Arrays.stream(names)
                        .map(name -> trial.values().get(name).asText())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private static TrialPreview preview(SweepFile file) {
        return TrialPreview.of(file, Map.of("m", new PinnedModel("m", "", 2, 32, 0, 0)));
    }

    private static SweepFile parse(String text) {
        return parse("similarity", text, "");
    }

    private static SweepFile parse(String task, String text, String more) {
        return SweepFile.parse(SweepSource.of(TextFile.of("w.yaml", text))
                .with("{task: " + task + ", data: {train: t}, parameters: {model_name: m}, " + more + "}"));
    }
}

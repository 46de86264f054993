package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sweepyard.Fixtures;
import dev.sweepyard.Relations;
import dev.sweepyard.data.Row;
import dev.sweepyard.store.Summaries.SweepSummary;
import dev.sweepyard.store.Summaries.TrialSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Relation sweeps, folds and seeds, through REST and SQL. */
class RelationIT extends SharedServer {
    @Test
    void foldsSeedsDecodingAndTheVoteAgreeWithSql() throws IOException {
        List<Row> train = new ArrayList<>(Relations.learnable(150, 1));
        train.add(new Row("odd", Relations.row("<하늘:ORG> {커피:POH}", "").inputs(), null, "per:likes"));
        List<Row> test = Relations.learnable(9, 2).stream()
                .map(row -> new Row(row.id(), row.inputs(), null, "100"))
                .toList();
        int id = submit(train, test, """
                data: {train: t.csv, validation: {folds: 3}, test: u.csv, labels: [org:sells, no_relation, per:likes]}
                method: grid
                parameters: {model_name: '%s', repeats: 2, epochs: 5, learning_rate: 0.01, entity_marker: entity_marker, head: entity_start, entity_embedding: true,
                  core: {values: [false, true]}, label_constraint: true}
                ensemble: {method: mean}
                """);
        SweepSummary sweep = yard.summary(id);
        assertThat(sweep.trials())
                .hasSize(2)
                .allMatch(trial -> trial.runs().size() == 6 && trial.metrics().get("val_micro_f1") > 60);
        assertThat(yard.column(
                        "select count(*) from stages where not reused and sweep_id = %d group by kind order by kind"
                                .formatted(id)))
                .as("decoded, trained")
                .containsExactly("12", "6");
        for (TrialSummary trial : sweep.trials()) {
            String runs = """
                    (select 200.0 * sum(correct_rows) / sum(gold_rows + predicted_rows) as f1 from label_scores
                     where trial_id = %d and label <> 'no_relation' group by run_id) runs""".formatted(trial.id());
            assertThat(yard.number("select avg(f1) from " + runs))
                    .isCloseTo(trial.metrics().get("val_micro_f1"), within(1e-9));
            assertThat(yard.number("select stddev(f1) from " + runs)).isCloseTo(trial.scoreSd(), within(1e-9));
            assertThat(trial.metrics().containsKey("fitted_val_micro_f1"))
                    .isEqualTo(trial.parameters().get("core").asBoolean());
        }
        assertThat(yard.column("""
                select count(*) from (select position, split, avg(probabilities[1]) as vote from predictions where sweep_id = %1$d group by 1, 2) mine
                join ensemble_predictions e using (position, split) where e.sweep_id = %1$d and abs(vote - e.probabilities[1]) < 1e-12 group by split order by split
                """.formatted(id))).containsExactly("9", "151");
        assertThat(yard.number(
                        "select sum(row_count) filter (where gold_label = predicted_label) / sum(row_count) from confusion where ensemble_id = "
                                + sweep.ensemble().id()))
                .isCloseTo(sweep.ensemble().metrics().get("val_accuracy"), within(1e-12));
        assertThat(yard.column(
                        "select bool_and(probabilities[1] = 0 and raw_probabilities[1] > 0) from predictions where inputs ->> 'subject_type' = 'PER' and sweep_id = "
                                + id))
                .containsExactly("t");
        assertThat(yard.column("select row_id from suspect_rows where sweep_id = " + id))
                .containsExactly("odd");
        assertThat(yard.api()
                        .get("sweeps/" + id + "/predictions")
                        .asString()
                        .lines()
                        .toList())
                .hasSize(10)
                .startsWith("id,pred_label,probs")
                .last()
                .asString()
                .matches("row-8,[a-z:_]+,\"\\[[\\d.]+, [\\d.]+, [\\d.]+]\"");
    }

    @Test
    void augmentationReusesThePlainTrialAsItsFirstPassAndStartsAfresh() throws IOException {
        int id = submit(Relations.learnable(100, 3), Relations.learnable(9, 4), """
                data: {train: t.csv, validation: {holdout: 0.2}, test: u.csv}
                method: grid
                parameters: {model_name: '%s', epochs: 1, batch_size: 4, tapt_epochs: 1, mlm_augmentation: {values: [false, true]}, mlm_augmentation_probability: 0.5, subject_filter: true}
                ensemble: {method: nnls}
                """);
        assertThat(yard.summary(id).trials())
                .hasSize(2)
                .allMatch(trial -> trial.metrics().containsKey("test_auprc"));
        assertThat(yard.column(
                        "select count(distinct key) from stages where kind in ('first_pass', 'fine_tuning') and sweep_id = "
                                + id))
                .containsExactly("2");
        assertThat(yard
                        .column(
                                "select steps from stages where kind = 'fine_tuning' and sweep_id = %d order by trial_id"
                                        .formatted(id))
                        .stream()
                        .map(Integer::valueOf))
                .doesNotHaveDuplicates()
                .isSorted();
    }

    @Test
    void similarityHasFoldsTooAndOneDivergedRunLeavesItsTrialUnranked() throws IOException {
        Path file = yard.sweepFile(
                "folds", "epochs: 2, optimizer: sgd, max_grad_norm: 0, learning_rate: {values: [0.01, 1e30]}", "");
        Files.writeString(file, Files.readString(file).replace("validation.csv", "{folds: 5}"));
        SweepSummary sweep = yard.summary(yard.submit(file));
        assertThat(sweep.trials()).extracting(TrialSummary::state).containsExactly("finished", "diverged");
        assertThat(sweep.trials()).extracting(TrialSummary::rank).containsExactly(1, null);
        assertThat(yard.column("select distinct state from runs where trial_id = "
                        + sweep.trials().get(1).id()))
                .containsExactlyInAnyOrder("diverged", "cancelled");
        assertThat(yard.number(
                        "select corr(prediction, label) from predictions where split = 'validation' and trial_id = "
                                + sweep.trials().get(0).id()))
                .isCloseTo(sweep.ensemble().metrics().get("val_pearson"), within(1e-12));
    }

    private int submit(List<Row> train, List<Row> test, String yaml) throws IOException {
        Path sweep = Files.writeString(
                yard.file("klue-re.yaml"),
                "task: relation\n" + yaml.formatted(Fixtures.model("bert").folder()));
        return yard.submit(
                sweep,
                Map.of(
                        "train",
                        Files.writeString(yard.file("t.csv"), Relations.csv(train)),
                        "test",
                        Files.writeString(yard.file("u.csv"), Relations.csv(test))));
    }
}

package dev.sweepyard.store;

import dev.sweepyard.store.Predictions.Split;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.transaction.Transactional;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Predictions beside the labels of their rows. Rows without a label are left out. */
@ApplicationScoped
@Transactional
public class Mistakes {
    /** What makes predictions. */
    public enum Maker {
        RUN("results.predictions where run_id = ?"),
        ENSEMBLE("results.ensemble_predictions where ensemble_id = ?");

        private final String rows;

        Maker(String view) {
            this.rows = view + " and split = ? and (label is not null or gold_label is not null)";
        }
    }

    /** Whose predictions, of which rows. The labels are empty where labels are numbers. */
    public record Source(Maker maker, long id, Split split, List<String> labels) {
        public Source on(Split other) {
            return new Source(maker, id, other, labels);
        }
    }

    /** A row with its text. It has either the two numbers, or the two labels and their probabilities. */
    public record Mistake(
            String rowId,
            Map<String, String> inputs,
            @Nullable Double label,
            @Nullable Double prediction,
            @Nullable String goldLabel,
            @Nullable String predictedLabel,
            @Nullable Double goldProbability,
            @Nullable Double predictedProbability) {}

    private final Sql sql;

    Mistakes(Sql sql) {
        this.sql = sql;
    }

    public boolean exist(Source source) {
        return sql.value(
                        Boolean.class,
                        "select exists (select from " + source.maker().rows + ")",
                        source.id(),
                        source.split())
                .orElseThrow();
    }

    /** [rows][label, prediction], or else [rows][gold index, predicted index, gold's probability, predicted's]. */
    public double[][] outcomes(Source source) {
        if (source.labels().isEmpty()) {
            return sql.values(
                            double[].class,
                            "select array[label, prediction] from " + source.maker().rows,
                            source.id(),
                            source.split())
                    .toArray(double[][]::new);
        }
        String[] labels = source.labels().toArray(String[]::new);
        // The offset keeps PostgreSQL from finding each index twice.
        String query = """
                select array[gold - 1, predicted - 1, probabilities[gold]::numeric(5, 4), probabilities[predicted]::numeric(5, 4)]
                from (select array_position(?::text[], gold_label) as gold, array_position(?::text[], predicted_label) as predicted,
                             probabilities
                      from ROWS offset 0) indexed
                """.replace("ROWS", source.maker().rows);
        return sql.values(double[].class, query, labels, labels, source.id(), source.split())
                .toArray(double[][]::new);
    }

    /** Furthest from their number first, or else wrong and least sure of their gold label. An empty label stands for any. */
    public List<Mistake> worst(Source source, String gold, String predicted, Page page) {
        String query = """
                select row_id, inputs, label, prediction, gold_label, predicted_label,
                       probabilities[array_position(?::text[], gold_label)] as gold_probability,
                       (select max(share) from unnest(probabilities) share) as predicted_probability
                from ROWS and (? or gold_label = ?) and (? or predicted_label = ?)
                order by abs(prediction - label) desc, gold_label = predicted_label, gold_probability, position
                """.replace("ROWS", source.maker().rows) + page.sql();
        return sql.list(
                Mistake.class,
                query,
                source.labels().toArray(String[]::new),
                source.id(),
                source.split(),
                gold.isEmpty(),
                gold,
                predicted.isEmpty(),
                predicted);
    }
}

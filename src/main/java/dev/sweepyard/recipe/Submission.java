package dev.sweepyard.recipe;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sweepyard.data.CsvText;
import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import dev.sweepyard.metric.ClassificationMetrics;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a sweep's predictions are given out.
 *
 * @param lowest with {@code highest}, the range of the training labels, which a predicted number is held to
 */
public record Submission(
        String task,
        Labels labels,
        double lowest,
        double highest,
        @Nullable Integer decimals) {
    public static final String MEDIA_TYPE = "text/csv; charset=utf-8";

    /** One row's prediction: a number, or a label with every label's probability. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Answer(
            String id,
            @Nullable Double prediction,
            @Nullable String label,
            @Nullable Map<String, Double> probabilities) {}

    public static Submission of(String task, List<Row> train, Labels labels, @Nullable Integer decimals) {
        DoubleSummaryStatistics range =
                Arrays.stream(Row.gold(labels.number(train))).summaryStatistics();
        return new Submission(task, labels, range.getMin(), range.getMax(), decimals);
    }

    public Answer answer(String id, double[] outputs) {
        if (labels.names().isEmpty()) {
            return new Answer(id, Math.max(lowest, Math.min(highest, outputs[0])), null, null);
        }
        Map<String, Double> probabilities = new LinkedHashMap<>();
        labels.names().forEach(label -> probabilities.put(label, outputs[probabilities.size()]));
        return new Answer(id, null, labels.names().get(ClassificationMetrics.argmax(outputs)), probabilities);
    }

    /** The first line of the competition's CSV. */
    public String header() {
        return CsvText.FOR_SCORERS.write(
                List.of(labels.names().isEmpty() ? List.of("id", "target") : List.of("id", "pred_label", "probs")));
    }

    /** Its lines for these rows. */
    public String lines(List<String> ids, double[][] outputs) {
        return CsvText.FOR_SCORERS.write(IntStream.range(0, ids.size())
                .mapToObj(row -> cells(answer(ids.get(row), outputs[row])))
                .toList());
    }

    private List<String> cells(Answer answer) {
        OptionalInt places = decimals == null ? OptionalInt.empty() : OptionalInt.of(decimals);
        if (answer.prediction() != null) {
            return List.of(answer.id(), Decimals.write(answer.prediction(), places));
        }
        return List.of(
                answer.id(),
                requireNonNull(answer.label()),
                requireNonNull(answer.probabilities()).values().stream()
                        .map(share -> Decimals.write(share, places))
                        .collect(Collectors.joining(", ", "[", "]")));
    }
}

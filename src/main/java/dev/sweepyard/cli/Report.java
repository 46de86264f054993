package dev.sweepyard.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.ensemble.Comparison;
import dev.sweepyard.ensemble.Estimate;
import dev.sweepyard.metric.Metric;
import dev.sweepyard.store.Summaries.EnsembleSummary;
import dev.sweepyard.store.Summaries.SweepSummary;
import dev.sweepyard.store.Summaries.TrialSummary;
import dev.sweepyard.ui.Variation;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints a leaderboard and an ensemble. */
final class Report {
    private static final int MAX_ROWS = 30;

    private Report() {}

    static void print(SweepSummary sweep) {
        Terminal.print("Sweep " + sweep.id() + " (" + sweep.sweep() + "): " + sweep.state()
                + (sweep.endReason() == null || sweep.error() != null ? "" : ". " + sweep.endReason()) + "\n");
        List<TrialSummary> trials = sweep.trials();
        List<String> varying = Variation.parameters(trials.stream()
                .map(trial -> Variation.withoutRepeats(trial.parameters()))
                .toList());
        boolean staged = trials.stream().anyMatch(trial -> trial.bestStage() != null && trial.bestStage() > 1);
        List<List<String>> lines = new ArrayList<>();
        lines.add(line(List.of("rank", "trial", "state", sweep.metric(), "examples/s"), staged, "best stage", varying));
        for (TrialSummary trial : trials.subList(0, Math.min(MAX_ROWS, trials.size()))) {
            List<String> fixed = List.of(
                    Objects.toString(trial.rank(), "-"),
                    trial.id() + (trial.name() == null ? "" : " " + trial.name()),
                    trial.state(),
                    Terminal.number(trial.metrics().get(sweep.metric()))
                            + (trial.scoreSd() == null ? "" : " ± " + Terminal.number(trial.scoreSd())),
                    trial.trainExamplesPerS() == null
                            ? "-"
                            : String.format(Locale.ROOT, "%.1f", trial.trainExamplesPerS()));
            lines.add(line(
                    fixed,
                    staged,
                    Objects.toString(trial.bestStage(), "-"),
                    varying.stream()
                            .map(name -> value(trial.parameters().get(name)))
                            .toList()));
        }
        Terminal.table(lines);
        if (trials.size() > MAX_ROWS) {
            Terminal.print("... and " + (trials.size() - MAX_ROWS) + " more, in results.leaderboard and summary.json");
        }
        if (sweep.ensemble() != null) {
            Terminal.print("");
            print(sweep.ensemble());
            if (trials.stream().anyMatch(trial -> trial.runs().size() > 1)) {
                Terminal.print(
                        "\nThe leaderboard has the mean of each trial's scores. This table scores the mean of its predictions.");
            }
        }
    }

    static void print(EnsembleSummary ensemble) {
        Terminal.print("Ensemble " + ensemble.id() + " (" + ensemble.method() + "): "
                + ensemble.members().stream()
                        .map(member -> String.format(Locale.ROOT, "%.3f × trial %d", member.weight(), member.trial()))
                        .collect(Collectors.joining(" + "))
                + "\n");
        Comparison comparison = ensemble.comparison();
        Terminal.table(List.of(
                List.of("", ensemble.metric(), "95% interval"),
                estimate("best single trial", comparison.bestSingle()),
                estimate("ensemble", comparison.ensemble()),
                estimate("ensemble, cross-fitted", comparison.crossFitted()),
                estimate("cross-fitted less single", comparison.gain())));
        Double test = ensemble.metrics().get(ensemble.metric().replaceFirst(Metric.VALIDATION, Metric.TEST));
        if (test != null) {
            Terminal.print("\nOn test, the ensemble scores " + Terminal.number(test) + ".");
        }
    }

    private static List<String> line(List<String> fixed, boolean staged, String stage, List<String> parameters) {
        return Stream.of(fixed, staged ? List.of(stage) : List.<String>of(), parameters)
                .flatMap(List::stream)
                .toList();
    }

    private static List<String> estimate(String title, Estimate estimate) {
        return List.of(
                title,
                Terminal.number(estimate.score()),
                Terminal.number(estimate.low()) + " to " + Terminal.number(estimate.high()));
    }

    static String value(@Nullable JsonNode value) {
        if (value == null || value.isNull()) {
            return "-";
        } else if (value.isArray()) {
            return value.valueStream().map(Report::value).collect(Collectors.joining(","));
        } else if (value.isObject()) {
            return value.path("loss").asText("-") + "×" + value.path("epochs").asText("-");
        } else if (value.isFloatingPointNumber()) {
            double rounded = value.decimalValue().round(new MathContext(3)).doubleValue();
            return String.valueOf(rounded).replace("E", "e").replaceAll("\\.0(?=e|$)", "");
        }
        return value.asText();
    }
}

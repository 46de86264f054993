package dev.sweepyard.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.google.common.collect.Lists;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.HubSettings;
import dev.sweepyard.hub.Models;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.RunReference;
import dev.sweepyard.recipe.Settings;
import dev.sweepyard.search.Distribution;
import dev.sweepyard.search.Hyperband;
import dev.sweepyard.sweep.DataReport;
import dev.sweepyard.sweep.SweepData;
import dev.sweepyard.sweep.SweepFile;
import dev.sweepyard.sweep.TokenCounter;
import dev.sweepyard.sweep.TokenReport;
import dev.sweepyard.sweep.TrialPreview;
import dev.sweepyard.ui.Variation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description =
                "Check a sweep file, its data and its models, and show what would run. It needs no server and trains nothing.")
final class CheckCommand implements Callable<Integer> {
    private static final int SAMPLE_TRIALS = 5;

    /** The result as JSON. It has no reports if some of the data is on the server, and the native build counts no tokens. */
    record Findings(
            String name,
            String task,
            SweepFile.@Nullable Method method,
            @Nullable Integer plannedTrials,
            String metric,
            @Nullable DataReport dataReport,
            @Nullable TokenReport tokenReport,
            List<SampleTrial> sampleTrials,
            List<Integer> rungs,
            List<String> notices) {}

    record SampleTrial(@Nullable String name, Settings parameters) {}

    @Parameters(paramLabel = "SWEEP.yaml", description = "The sweep file.")
    Path path;

    @Mixin
    SweepFlags flags;

    @Mixin
    OutputFormat format;

    @Override
    public Integer call() {
        LocalSweep sweep = LocalSweep.read(path, flags);
        SweepFile file = sweep.file();
        Models models = new Models(HubSettings.from(System.getenv()));
        TrialPreview preview = TrialPreview.of(
                file,
                file.pinModels(
                        models,
                        CheckCommand::pinOnServer,
                        sweep.folder(),
                        Optional.of(sweep.folder().getRoot()),
                        Map.of()));

        Optional<TokenReport> tokens = sweep.data()
                .flatMap(data -> TokenCounter.find()
                        .map(counter -> TokenReport.of(preview, data.splits().get(0), counter)));
        List<String> notices = Stream.of(
                        file.notices(),
                        preview.notices(),
                        sweep.data()
                                .map(SweepData::notices)
                                .orElse(List.of("Uploaded data is checked when the sweep is submitted.")),
                        tokens.flatMap(TokenReport::warning).stream().toList())
                .flatMap(List::stream)
                .toList();
        Findings findings = new Findings(
                file.name(),
                file.task().name(),
                file.method(),
                file.plannedTrials(),
                file.metric().name(),
                sweep.data().map(SweepData::report).orElse(null),
                tokens.orElse(null),
                preview.trials().keySet().stream()
                        .limit((long) file.picked().size() + SAMPLE_TRIALS)
                        .map(point -> new SampleTrial(point.name(), point.settings()))
                        .toList(),
                preview.rungsInUse(),
                notices);
        format.print(findings, () -> print(file, findings));
        // Last, where the tables cannot push them off the screen.
        notices.forEach(notice -> Terminal.note("notice: " + notice));
        return 0;
    }

    private static PinnedModel pinOnServer(RunReference run) {
        try (ServerOnDemand server = ServerOnDemand.withoutWorkers()) {
            return server.client().get("runs/" + run.run() + "/model?tapt=" + run.tapt(), PinnedModel.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void print(SweepFile file, Findings findings) {
        Integer trials = file.plannedTrials();
        Terminal.print("%s: %s, %s, %s. The goal is to %s %s."
                .formatted(
                        file.name(),
                        file.task().name(),
                        file.method() == null
                                ? "hand-picked"
                                : Json.tree(file.method()).asText(),
                        trials == null ? "no cap on trials" : "up to " + trials + " trials",
                        Json.tree(file.metric().goal()).asText(),
                        file.metric().name()));
        if (file.data().folds() > 0) {
            Terminal.print("The data is shown for the first of " + file.data().folds() + " folds.");
        }
        Optional.ofNullable(findings.dataReport()).ifPresent(DataReportView::print);
        Optional.ofNullable(findings.tokenReport()).ifPresent(DataReportView::printTokens);
        printSpace(file);
        printTrials(findings.sampleTrials());
        Hyperband hyperband = file.hyperband();
        if (hyperband != null && !findings.rungs().isEmpty()) {
            Terminal.print(
                    "\nEarly stopping: after epoch %s, a run goes on only if %s is among the best 1/%s of the runs that got there."
                            .formatted(
                                    findings.rungs().stream()
                                            .map(String::valueOf)
                                            .collect(Collectors.joining(", ")),
                                    hyperband.strict() ? "its score there" : "its best score",
                                    Report.value(DoubleNode.valueOf(hyperband.eta()))));
        }
    }

    private static void printSpace(SweepFile file) {
        List<List<String>> lines = new ArrayList<>(List.of(List.of("parameter", "values", "when")));
        file.axes()
                .forEach(axis -> lines.add(List.of(
                        axis.parameter().name(),
                        values(axis.distribution()),
                        axis.when().entrySet().stream()
                                .map(wanted -> wanted.getKey().name() + " is " + joined(wanted.getValue(), " or "))
                                .collect(Collectors.joining(" and ")))));
        Terminal.print("");
        Terminal.table(lines);
    }

    private static String values(Distribution distribution) {
        if (distribution instanceof Distribution.Choice choice) {
            return joined(choice.values(), " | ")
                    + (choice.probabilities().isEmpty() ? "" : ", with chances " + choice.probabilities());
        }
        boolean bounded = distribution.landmarks().size() == 2;
        List<JsonNode> ends = bounded
                ? distribution.landmarks()
                : List.of(distribution.quantile(0.025), distribution.quantile(0.975));
        return (bounded ? "" : "95% in ") + joined(ends, " to ") + ", median "
                + Report.value(distribution.quantile(0.5));
    }

    private static void printTrials(List<SampleTrial> points) {
        List<String> varying = Variation.parameters(
                points.stream().map(point -> point.parameters().values()).toList());
        List<List<String>> lines =
                new ArrayList<>(List.of(Lists.asList("sample trial", varying.toArray(String[]::new))));
        for (SampleTrial point : points) {
            lines.add(Lists.asList(
                    Objects.toString(point.name(), String.valueOf(lines.size())),
                    varying.stream()
                            .map(name ->
                                    Report.value(point.parameters().values().get(name)))
                            .toArray(String[]::new)));
        }
        if (!varying.isEmpty()) {
            Terminal.print("");
            Terminal.table(lines);
        }
    }

    private static String joined(List<JsonNode> values, String separator) {
        return values.stream().map(Report::value).collect(Collectors.joining(separator));
    }
}

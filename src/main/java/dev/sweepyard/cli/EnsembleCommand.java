package dev.sweepyard.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Doubles;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.store.Summaries.EnsembleSummary;
import dev.sweepyard.sweep.EnsembleOrder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ensemble",
        description = "Make a named ensemble from finished trials on the same data. Nothing is trained.")
final class EnsembleCommand implements Callable<Integer> {
    @Parameters(paramLabel = "SWEEP", description = "The sweeps whose best trials to take, by id or name.")
    List<String> sweeps = new ArrayList<>();

    @Option(names = "--name", required = true, description = "The ensemble's name.")
    String name;

    @Option(names = "--top-k", paramLabel = "K", description = "How many of the best trials. Default: 5.")
    @Nullable
    Integer topK;

    @Option(names = "--method", description = "mean, weighted (the default), greedy or nnls.")
    @Nullable
    String method;

    @Option(
            names = "--trials",
            split = ",",
            paramLabel = "TRIAL[=WEIGHT]",
            description = "Chosen trials instead of the best: ids, or names within the given sweeps.")
    List<String> trials = new ArrayList<>();

    @Option(names = "--round", paramLabel = "DECIMALS", description = "Round the values in predictions.csv.")
    @Nullable
    Integer round;

    @Mixin
    OutputFolder out;

    @Mixin
    OutputFormat format;

    @Override
    public Integer call() throws IOException {
        ObjectNode order = Json.MAPPER
                .createObjectNode()
                .put("name", name)
                .put("top_k", topK)
                .put("method", method)
                .put("round", round);
        order.set("sweeps", sweeps.isEmpty() ? null : Json.tree(sweeps));
        order.set("members", trials.isEmpty() ? null : members());
        try {
            EnsembleOrder.parse(TextFile.of("options", order.toString()));
        } catch (BadInputException e) {
            // Shown before any server starts, and by the option's name.
            throw new BadInputException(
                    String.valueOf(e.getMessage())
                            .replaceFirst("^options, line 1: (?=\\w+:)", "--")
                            .replaceFirst("^options, line 1: ", "")
                            .replace("top_k", "top-k")
                            .replace("members", "trials"),
                    e);
        }
        out.prepare();
        try (ServerOnDemand server = ServerOnDemand.withoutWorkers()) {
            ApiClient api = server.client();
            String json = api.send("POST", "ensembles", "application/json", order.toString());
            EnsembleSummary ensemble = Json.read(json, EnsembleSummary.class);
            format.print(ensemble, () -> Report.print(ensemble));
            out.write(api, json, Optional.of("ensembles/" + ensemble.id() + "/predictions"));
        }
        return 0;
    }

    private JsonNode members() {
        if (trials.stream().noneMatch(trial -> trial.contains("="))) {
            return Json.tree(trials);
        }
        ObjectNode weights = Json.MAPPER.createObjectNode();
        for (String trial : trials) {
            Double weight = trial.contains("=") ? Doubles.tryParse(StringUtils.substringAfterLast(trial, "=")) : null;
            if (weight == null) {
                throw new BadInputException(
                        "--trials: '" + trial + "' has no weight. Give every trial one, as in 12=0.6,15=0.4, or none.");
            }
            weights.put(StringUtils.substringBeforeLast(trial, "="), weight);
        }
        return weights;
    }
}

package dev.sweepyard.ui;

import dev.sweepyard.data.Labels;
import dev.sweepyard.data.Row;
import dev.sweepyard.recipe.Mention;
import dev.sweepyard.recipe.RelationInput;
import dev.sweepyard.store.Ensemble;
import dev.sweepyard.store.Mistakes;
import dev.sweepyard.store.Mistakes.Maker;
import dev.sweepyard.store.Mistakes.Mistake;
import dev.sweepyard.store.Mistakes.Source;
import dev.sweepyard.store.Predictions.Split;
import dev.sweepyard.store.Results;
import dev.sweepyard.store.Sweep;
import dev.sweepyard.store.Trial;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.QueryParam;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The part of a run's and an ensemble's pages that shows what they get wrong. */
@ApplicationScoped
public class ErrorAnalysis {
    /** The query parameters. An empty label stands for any. */
    public static class Choice {
        @QueryParam("split")
        @DefaultValue("validation")
        String split = "";

        @QueryParam("gold")
        @DefaultValue("")
        String gold = "";

        @QueryParam("predicted")
        @DefaultValue("")
        String predicted = "";

        @QueryParam("page")
        @DefaultValue("1")
        int page;

        Split split() {
            return split.equals("test") ? Split.TEST : Split.VALIDATION;
        }
    }

    /** What the template shows. */
    public record Report(
            boolean exists,
            boolean hasTest,
            boolean onTest,
            List<String> labels,
            String gold,
            String predicted,
            Listing<WorstRow> worst) {}

    /** A row of the table. */
    public record WorstRow(Mistake mistake) {
        /** A relation's sentence, cut at the edges of its entities. */
        public List<Stretch> stretches() {
            RelationInput input = RelationInput.of(new Row(mistake.rowId(), mistake.inputs(), null, null));
            List<Stretch> stretches = new ArrayList<>();
            int done = 0;
            for (Mention mention : input.inOrder()) {
                stretches.add(new Stretch(input.between(done, mention.start()), "", ""));
                String role = mention.equals(input.subject()) ? "subject" : "object";
                stretches.add(new Stretch(input.word(mention), role, mention.type()));
                done = mention.end();
            }
            stretches.add(new Stretch(input.between(done, input.length()), "", ""));
            return stretches;
        }
    }

    /** Part of a sentence. The role and the type are empty unless it is an entity. */
    public record Stretch(String text, String role, String type) {}

    private final Mistakes mistakes;
    private final Results results;

    ErrorAnalysis(Mistakes mistakes, Results results) {
        this.mistakes = mistakes;
        this.results = results;
    }

    Source ofRun(long run) {
        Trial trial = Trial.findById(results.run(run).trial());
        return source(Maker.RUN, run, trial.sweepId);
    }

    Source ofEnsemble(Ensemble ensemble) {
        return source(Maker.ENSEMBLE, ensemble.id, ensemble.sweepId);
    }

    Report report(Source source, Choice choice) {
        Source chosen = source.on(choice.split());
        return new Report(
                mistakes.exist(chosen),
                mistakes.exist(source.on(Split.TEST)),
                chosen.split() == Split.TEST,
                source.labels(),
                choice.gold,
                choice.predicted,
                Listing.of(choice.page, page -> mistakes.worst(chosen, choice.gold, choice.predicted, page))
                        .map(WorstRow::new));
    }

    private static Source source(Maker maker, long id, long sweep) {
        Labels labels = Sweep.<Sweep>findById(sweep).dataPlan().labels();
        return new Source(
                maker,
                id,
                Split.VALIDATION,
                Objects.requireNonNullElse(labels, Labels.NONE).names());
    }
}

package dev.sweepyard.worker;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.recipe.RunSpec;
import dev.sweepyard.recipe.Splits;
import dev.sweepyard.recipe.TaskDefinition;
import dev.sweepyard.recipe.Tasks;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.recipe.ValueType;
import dev.sweepyard.serving.Tokenizers;
import dev.sweepyard.similarity.TranslationService;
import dev.sweepyard.store.Datasets;
import dev.sweepyard.store.Translations;
import dev.sweepyard.store.Workers;
import dev.sweepyard.train.RunInputs;
import dev.sweepyard.train.Translator;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Gathers what a run needs: its rows, its model's files, tokenizers and translations. Used by one thread. */
@ApplicationScoped
class Supplies {
    private static final int KEPT_TOKENIZERS = 2;

    private final Datasets datasets;
    private final Workers workers;
    private final Translations translations;
    private final ServerConfig config;
    private final StoredRuns storedRuns;
    private final Tokenizers tokenizers = new Tokenizers(KEPT_TOKENIZERS);

    Supplies(
            Datasets datasets, Workers workers, Translations translations, ServerConfig config, StoredRuns storedRuns) {
        this.storedRuns = storedRuns;
        this.datasets = datasets;
        this.workers = workers;
        this.translations = translations;
        this.config = config;
    }

    /** For training, so a model that cannot read the training text is refused. */
    RunInputs gather(RunSpec spec, Job job, String worker) {
        RunInputs run = collect(spec, job, worker);
        run.tokenizers()
                .apply(run.settings().get(TrainingParameters.MAX_LENGTH))
                .requireKnown(run.splits().train().stream()
                        .flatMap(row -> run.definition().sentences(row).stream())
                        .toList());
        return run;
    }

    private RunInputs collect(RunSpec spec, Job job, String worker) {
        TaskDefinition task = Tasks.named(spec.task());
        ModelFiles model;
        try {
            model = storedRuns.model(
                    spec.model(),
                    (file, done, total) -> job.doing("downloading " + file + ": " + (done >> 20)
                            + (total > 0 ? " of " + (total >> 20) : "") + " MB"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        workers.holds(worker, spec.model());
        Splits splits = spec.data().load(task, datasets::rows);
        return new RunInputs(
                task,
                spec.settings(),
                splits,
                task.objective(spec.metric(), splits.labels()),
                model,
                tokenizers.of(model, spec.model().revision()),
                (texts, source, target) -> translate(job, texts, source, target));
    }

    private List<String> translate(Job job, List<String> texts, String source, String target) {
        Map<String, String> known = new HashMap<>(translations.find(texts, source, target));
        List<String> missing = texts.stream()
                .filter(text -> !text.isBlank() && !known.containsKey(text))
                .distinct()
                .toList();
        Supplier<Translator> service = Suppliers.memoize(this::translationService);
        for (List<String> batch : Lists.partition(missing, config.translationBatch())) {
            job.doing("translating " + source + " to " + target + ": " + known.size() + " sentences done");
            known.putAll(translations.findOrAdd(
                    batch, source, target, fresh -> service.get().translate(fresh, source, target)));
        }
        return texts.stream().map(text -> known.getOrDefault(text, "")).toList();
    }

    private Translator translationService() {
        URI url = config.translationUrl()
                .orElseThrow(() ->
                        new BadInputException("back_translation needs SWEEPYARD_TRANSLATION_URL on this worker."));
        try {
            TranslationService.Provider provider = ValueType.oneOf(TranslationService.Provider.class)
                    .read(TextNode.valueOf(config.translationProvider()));
            return new TranslationService(provider, url, config.translationKey(), Duration.ofSeconds(1));
        } catch (BadInputException e) {
            throw new BadInputException("SWEEPYARD_TRANSLATION_PROVIDER: " + e.getMessage(), e);
        }
    }
}

package dev.sweepyard.coordinator;

import dev.sweepyard.config.ServerConfig;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.hub.HubSettings;
import dev.sweepyard.hub.Models;
import dev.sweepyard.hub.PinnedModel;
import dev.sweepyard.recipe.DataPlan;
import dev.sweepyard.store.NotFound;
import dev.sweepyard.store.Sweep;
import dev.sweepyard.store.Targets;
import dev.sweepyard.sweep.SweepFile;
import dev.sweepyard.sweep.TrialPreview;
import jakarta.enterprise.context.ApplicationScoped;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The checks that a sweep file passes on the server, whether it is new or changed. */
@ApplicationScoped
class Vetting {
    /** The models of a file that passed, and all that its author should hear. */
    record Passed(Map<String, PinnedModel> models, List<String> notices) {}

    private final ServerConfig config;
    private final Targets targets;
    private final Models models = new Models(HubSettings.from(System.getenv()));

    Vetting(ServerConfig config, Targets targets) {
        this.targets = targets;
        this.config = config;
    }

    /**
     * It may ask the model hub, so it belongs outside any lock.
     *
     * @param base the folder that relative model folders start from
     * @param known models that stay as they were pinned
     */
    Passed check(SweepFile file, Optional<Path> base, Map<String, PinnedModel> known) {
        Path folder = base.or(config::modelRoot).orElse(Path.of(""));
        Map<String, PinnedModel> pinned = file.pinModels(models, targets::pin, folder, config.modelRoot(), known);
        TrialPreview preview = TrialPreview.of(file, pinned);
        if (config.translationUrl().isEmpty()
                && preview.trials().values().stream().anyMatch(file.task()::needsTranslator)) {
            throw new BadInputException(file.name()
                    + ": back_translation needs a translation endpoint. The operator sets SWEEPYARD_TRANSLATION_URL.");
        }
        return new Passed(
                pinned,
                Stream.concat(file.notices().stream(), preview.notices().stream())
                        .toList());
    }

    /** The ids of the sweeps that {@code warm_start} names. */
    static List<Long> earlierSweeps(SweepFile file, DataPlan data) {
        return file.warmStart().stream()
                .map(field -> {
                    Sweep earlier;
                    try {
                        earlier = Sweep.named(field.name());
                    } catch (NotFound e) {
                        throw field.error(String.valueOf(e.getMessage()));
                    }
                    if (!earlier.dataPlan().learnsFromSameRows(data)) {
                        throw field.error("sweep " + earlier.id
                                + " has other training or validation rows, so its scores do not compare.");
                    }
                    return earlier.id;
                })
                .distinct()
                .toList();
    }
}

package dev.sweepyard.coordinator;

import dev.sweepyard.recipe.Settings;
import dev.sweepyard.recipe.TrainingParameters;
import dev.sweepyard.search.History;
import dev.sweepyard.sweep.PickedTrial;
import dev.sweepyard.sweep.SweepFile;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A candidate for a trial. It has a name if it is hand-picked. */
record Point(@Nullable String name, Settings values) {
    /** The hand-picked trials come first, then the search's proposals. Empty past the last. */
    static Optional<Point> at(SweepFile file, long seed, long index) {
        if (index < file.picked().size()) {
            PickedTrial picked = file.picked().get((int) index);
            return Optional.of(new Point(picked.name(), picked.point()));
        }
        return file.search(seed)
                .flatMap(search -> search.propose(index - file.picked().size(), History.NONE))
                .map(values -> new Point(null, new Settings(values)));
    }

    String modelName() {
        return values.get(TrainingParameters.MODEL_NAME);
    }
}

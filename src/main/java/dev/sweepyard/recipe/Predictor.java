package dev.sweepyard.recipe;

import dev.sweepyard.data.Row;
import java.nio.file.Path;
import java.util.List;

/** An exported folder, loaded in this process. The native build has no implementation. */
public interface Predictor extends AutoCloseable {
    int PART_ROWS = 8192;

    Submission submission();

    /** [rows][outputs] */
    double[][] predict(List<Row> rows);

    @Override
    void close();

    /** Opens exported folders. */
    interface Loader {
        Predictor open(Path folder);
    }
}

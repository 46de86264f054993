package dev.sweepyard.artifact;

import dev.sweepyard.store.Errands;
import dev.sweepyard.store.Retention;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Deletes the checkpoints that nothing keeps, and whatever attempts that have ended left behind. */
@ApplicationScoped
public class Collector {
    private final Retention retention;
    private final Errands errands;
    private final ArtifactStore artifacts;

    Collector(Retention retention, Errands errands, ArtifactStore artifacts) {
        this.errands = errands;
        this.retention = retention;
        this.artifacts = artifacts;
    }

    /** A file goes after the rows that call it present, and before the row that remembers it. */
    public void collect() {
        errands.deleteExpired();
        retention.releaseUnkept();
        try {
            for (String name : retention.unreferenced()) {
                artifacts.delete(name);
                retention.forget(name);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

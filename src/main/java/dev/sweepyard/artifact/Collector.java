package dev.sweepyard.artifact;

import dev.sweepyard.store.Retention;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Deletes the checkpoints that nothing keeps, and whatever attempts that have ended left behind. */
@ApplicationScoped
public class Collector {
    private final Retention retention;
    private final ArtifactStore artifacts;

    Collector(Retention retention, ArtifactStore artifacts) {
        this.retention = retention;
        this.artifacts = artifacts;
    }

    /** A file goes after the rows that call it present, and before the row that remembers it. */
    public void collect() {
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

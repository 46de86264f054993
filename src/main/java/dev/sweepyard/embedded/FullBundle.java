package dev.sweepyard.embedded;

import dev.sweepyard.config.Home;
import java.io.IOException;

/** The JVM build's servers. {@link Bundle#find} loads this class by its name. */
public final class FullBundle implements Bundle {
    @Override
    public EmbeddedServer postgres(Home home) throws IOException {
        return new EmbeddedPostgres(home);
    }

    @Override
    public EmbeddedServer kafka(Home home) throws IOException {
        return new EmbeddedKafka(home);
    }
}

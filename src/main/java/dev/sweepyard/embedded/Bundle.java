package dev.sweepyard.embedded;

import dev.sweepyard.config.Home;
import dev.sweepyard.config.JvmOnly;
import dev.sweepyard.data.BadInputException;
import java.io.IOException;

/** The servers that a build carries. The native build has no implementation of this, and no training code either. */
public interface Bundle {
    EmbeddedServer postgres(Home home) throws IOException;

    EmbeddedServer kafka(Home home) throws IOException;

    /** In the native build, refuses with what it lacks and what to do about that. */
    static Bundle find(String wanted, String remedy) {
        return load("dev.sweepyard.embedded.FullBundle", Bundle.class, wanted, remedy);
    }

    /** Any class that the native build leaves out. By name, so that nothing else in the application links to it. */
    static <T> T load(String name, Class<T> type, String wanted, String remedy) {
        return JvmOnly.find(type, name)
                .orElseThrow(() -> new BadInputException(
                        "The native build has no " + wanted + ". " + remedy + ", or use the JVM build."));
    }

    static void requireWorkers() {
        find("workers", "Run `serve --roles coordinator,reducer`");
    }
}

package dev.sweepyard.embedded;

import java.io.Closeable;
import java.util.Map;

/** A server that this process has started, and stops on closing. */
public interface EmbeddedServer extends Closeable {
    /** The Quarkus properties that connect to it. */
    Map<String, String> properties();
}

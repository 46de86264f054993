package dev.sweepyard.artifact;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;

/** Where artifacts' bytes are kept. One is either whole or absent. */
interface BlobStore {
    /** A local file to write the artifact to. */
    Path scratch(String name) throws IOException;

    /** Gives the scratch file its name, durably. */
    void publish(String name) throws IOException;

    boolean exists(String name) throws IOException;

    /** As a local file; empty if there is no such artifact. */
    Optional<Path> fetch(String name) throws IOException;

    /** Also what an unfinished write of it left. */
    void delete(String name) throws IOException;

    /** Drops the local copies, if it makes any, that do not pass the test. */
    default void trimCopies(Predicate<String> wanted) throws IOException {}
}

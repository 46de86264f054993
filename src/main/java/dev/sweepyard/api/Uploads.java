package dev.sweepyard.api;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Dialect;
import dev.sweepyard.data.TextFile;
import java.util.Objects;
import java.util.Optional;
import org.jboss.resteasy.reactive.multipart.FileUpload;
import org.jspecify.annotations.Nullable;

/** Reads the parts of a multipart request. */
final class Uploads {
    private Uploads() {}

    static TextFile text(@Nullable FileUpload upload, String part, long maxBytes) {
        return TextFile.whole(file(upload, part, Dialect.USUAL).within(maxBytes));
    }

    static DataFile file(@Nullable FileUpload upload, String part, Dialect dialect) {
        if (upload == null) {
            throw new BadInputException(
                    "The request has no file named '" + part + "'. Send it as in curl -F " + part + "=@FILE.");
        }
        return DataFile.at(upload.uploadedFile(), Objects.requireNonNullElse(upload.fileName(), part), dialect);
    }

    static Optional<java.nio.file.Path> folder(@Nullable String base) {
        return Optional.ofNullable(base).map(java.nio.file.Path::of);
    }
}

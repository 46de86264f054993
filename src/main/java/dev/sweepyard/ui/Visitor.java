package dev.sweepyard.ui;

import dev.sweepyard.api.Credentials;
import io.vertx.core.http.HttpServerRequest;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Named;
import java.util.Optional;

/** Who is looking. Templates use it only to hide controls; the API refuses a reader's changes itself. */
@Named
@RequestScoped
public class Visitor {
    private final boolean mayWrite;

    Visitor(Credentials credentials, HttpServerRequest request) {
        mayWrite = credentials.of(request).equals(Optional.of(Credentials.Access.WRITE));
    }

    public boolean mayWrite() {
        return mayWrite;
    }
}

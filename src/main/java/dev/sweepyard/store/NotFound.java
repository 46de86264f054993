package dev.sweepyard.store;

/** The user named something that does not exist. */
public final class NotFound extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NotFound(String kind, Object name) {
        super("There is no " + kind + " '" + name + "'.");
    }
}

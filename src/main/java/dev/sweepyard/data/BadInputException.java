package dev.sweepyard.data;

/** A mistake that the user can mend. Its message is shown as it is, with exit code 2 or HTTP 400. */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadInputException(String message) {
        super(message);
    }

    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }
}

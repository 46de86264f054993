package dev.sweepyard.data;

/** Where something stands in a user's input, for messages: line 7 of a file, or row 2 of a request. */
public record Place(String source, String unit, long number) {
    public static Place line(String file, long number) {
        return new Place(file, "line", number);
    }

    public BadInputException error(String problem) {
        return new BadInputException(source + ", " + unit + " " + number + ": " + problem);
    }
}

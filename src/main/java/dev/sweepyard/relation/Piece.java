package dev.sweepyard.relation;

/**
 * A stretch of a marked sentence.
 *
 * @param role 1 in or around the subject, 2 in or around the object, else 0
 * @param added whether it is one new token, and not text for the tokenizer
 */
record Piece(String text, Part part, int role, boolean added) {
    static final int SUBJECT = 1;
    static final int OBJECT = 2;

    /** A token that overlaps several pieces belongs to the first of these. */
    enum Part {
        WORD,
        OPENING,
        CLOSING,
        CONTEXT
    }

    Piece withText(String other) {
        return new Piece(other, part, role, added);
    }

    int length() {
        return text.codePointCount(0, text.length());
    }
}

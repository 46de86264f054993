package dev.sweepyard.relation;

/** A token, with what its piece of the marked sentence is. */
record MarkedToken(int id, Piece.Part part, int role) {
    static MarkedToken of(int id, Piece piece) {
        return new MarkedToken(id, piece.part(), piece.role());
    }

    /** One of the tokenizer's own special tokens. Like a marker, it is never cut. */
    static MarkedToken special(int id) {
        return new MarkedToken(id, Piece.Part.CLOSING, 0);
    }
}

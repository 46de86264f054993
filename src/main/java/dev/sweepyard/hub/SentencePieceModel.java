package dev.sweepyard.hub;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import dev.sweepyard.data.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/**
 * What tokenising needs of a SentencePiece file. The numbers are those of sentencepiece_model.proto.
 *
 * @param bpe whether pieces are found by merging, rather than as the likeliest unigrams
 * @param normalization the name of the rule that {@code charsMap} was compiled from, such as nmt_nfkc
 */
record SentencePieceModel(
        List<Piece> pieces, boolean bpe, boolean byteFallback, String normalization, ByteString charsMap) {

    record Piece(String text, float score, long type) {
        private static final int NORMAL = 1;
        private static final int UNKNOWN = 2;
        private static final int CONTROL = 3;
        private static final int USER_DEFINED = 4;

        static Piece control(String text) {
            return new Piece(text, 0, CONTROL);
        }

        boolean isNormal() {
            return type == NORMAL;
        }

        boolean isUserDefined() {
            return type == USER_DEFINED;
        }

        boolean isSpecial() {
            return type == UNKNOWN || type == CONTROL;
        }
    }

    // ModelProto
    private static final int PIECES = 1;
    private static final int TRAINER = 2;
    private static final int NORMALIZER = 3;
    // SentencePiece
    private static final int TEXT = 1;
    private static final int SCORE = 2;
    private static final int TYPE = 3;
    // TrainerSpec
    private static final int MODEL_TYPE = 3;
    private static final int SPACE_AS_SUFFIX = 24;
    private static final int BYTE_FALLBACK = 35;
    // NormalizerSpec
    private static final int NAME = 1;
    private static final int CHARS_MAP = 2;
    private static final int DUMMY_PREFIX = 3;
    // ModelType
    private static final int UNIGRAM = 1;
    private static final int BPE = 2;

    static SentencePieceModel read(FileSource source, String file) {
        try {
            UnknownFieldSet model = UnknownFieldSet.parseFrom(Files.readAllBytes(source.get(file)));
            UnknownFieldSet trainer = UnknownFieldSet.parseFrom(bytes(model, TRAINER));
            UnknownFieldSet normalizer = UnknownFieldSet.parseFrom(bytes(model, NORMALIZER));
            List<Piece> pieces = new ArrayList<>();
            for (ByteString encoded : model.getField(PIECES).getLengthDelimitedList()) {
                UnknownFieldSet piece = UnknownFieldSet.parseFrom(encoded);
                pieces.add(new Piece(
                        bytes(piece, TEXT).toStringUtf8(),
                        Float.intBitsToFloat(last(piece.getField(SCORE).getFixed32List(), 0)),
                        number(piece, TYPE, Piece.NORMAL)));
            }
            // The pieces come first, so a file that ends between two of them would pass for a smaller one.
            if (pieces.isEmpty() || !model.hasField(NORMALIZER)) {
                throw new InvalidProtocolBufferException("it is incomplete");
            }
            long type = number(trainer, MODEL_TYPE, UNIGRAM);
            if ((type != UNIGRAM && type != BPE)
                    || number(trainer, SPACE_AS_SUFFIX, 0) != 0
                    || number(normalizer, DUMMY_PREFIX, 1) == 0) {
                throw new BadInputException(source.describe(file)
                        + " is not supported: it must be a unigram or BPE model that begins every word with \u2581.");
            }
            return new SentencePieceModel(
                    pieces,
                    type == BPE,
                    number(trainer, BYTE_FALLBACK, 0) != 0,
                    bytes(normalizer, NAME).toStringUtf8(),
                    bytes(normalizer, CHARS_MAP));
        } catch (IOException e) {
            throw new BadInputException(
                    source.describe(file) + " is cut short, or not a SentencePiece model. Download it again.", e);
        }
    }

    private static ByteString bytes(UnknownFieldSet message, int field) {
        return last(message.getField(field).getLengthDelimitedList(), ByteString.EMPTY);
    }

    private static long number(UnknownFieldSet message, int field, long otherwise) {
        return last(message.getField(field).getVarintList(), otherwise);
    }

    /** Of a field that is given twice, protobuf takes the later value. */
    private static <T> T last(List<T> values, T otherwise) {
        return values.isEmpty() ? otherwise : values.get(values.size() - 1);
    }
}

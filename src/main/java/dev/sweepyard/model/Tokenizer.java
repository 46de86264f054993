package dev.sweepyard.model;

import ai.djl.huggingface.tokenizers.Encoding;
import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import ai.djl.huggingface.tokenizers.jni.CharSpan;
import ai.djl.huggingface.tokenizers.jni.TokenizersLibrary;
import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.hub.TokenRole;
import dev.sweepyard.hub.TokenizerDefinition;
import dev.sweepyard.hub.TokenizerDefinition.Token;
import dev.sweepyard.tensor.NativeEnvironment;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A checkpoint's tokenizer, cutting inputs to one length. */
public final class Tokenizer implements AutoCloseable {
    /** As a maximum length: the caller shortens its inputs itself. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private static final TokenizersLibrary NATIVE = TokenizersLibrary.LIB;
    private static final int BATCH = 1024;
    private static final int CHECKED_TEXTS = 300;
    private static final double MAX_UNKNOWN_SHARE = 0.3;

    private final String modelName;
    private final HuggingFaceTokenizer tokenizer;
    private final Set<Integer> specialIds;
    private final Map<TokenRole, Token> roles;
    private final Supplier<Frame> frame = Suppliers.memoize(this::findFrame);
    private final ModelConfig config;
    private final int maxLength;
    /** The length that the native tokenizer, which {@link #cuttingAt} shares, is set to. */
    private final AtomicInteger nativeLength;

    private final Encodings encodings;

    public Tokenizer(ModelFiles model, int maxLength) {
        NativeEnvironment.prepare();
        String length = String.valueOf(maxLength);
        modelName = model.name();
        this.maxLength = maxLength;
        nativeLength = new AtomicInteger(maxLength);
        encodings = new Encodings();
        config = model.config();
        TokenizerDefinition definition = TokenizerDefinition.of(model);
        specialIds = definition.specialTokens().stream().map(Token::id).collect(Collectors.toUnmodifiableSet());
        roles = definition.roles();
        try {
            tokenizer = HuggingFaceTokenizer.newInstance(
                    new ByteArrayInputStream(Json.MAPPER.writeValueAsBytes(definition.json())),
                    Map.of(
                            "truncation",
                            "longest_first",
                            "padding",
                            "false",
                            "maxLength",
                            length,
                            "modelMaxLength",
                            length,
                            "stride",
                            "0"));
        } catch (IOException | RuntimeException e) {
            throw new BadInputException("The tokenizer of " + modelName + " cannot be loaded: " + e.getMessage(), e);
        }
    }

    private Tokenizer(Tokenizer loaded, int maxLength) {
        this.modelName = loaded.modelName;
        this.tokenizer = loaded.tokenizer;
        this.specialIds = loaded.specialIds;
        this.roles = loaded.roles;
        this.config = loaded.config;
        this.nativeLength = loaded.nativeLength;
        this.encodings = loaded.encodings;
        this.maxLength = maxLength;
    }

    /** The same tokenizer at no cost. The two must not be used at once, and closing one closes both. */
    public Tokenizer cuttingAt(int length) {
        return new Tokenizer(this, length);
    }

    /** What has been encoded with it lately, at any length. */
    public Encodings encodings() {
        return encodings;
    }

    public List<Tokens> encode(List<String> texts) {
        return neverEmpty(singles(texts, true));
    }

    /** Without special tokens. */
    public List<Tokens> encodeWords(List<String> words) {
        return singles(words, false);
    }

    public <T> List<Tokens> encodePairs(List<T> items, Function<T, String> first, Function<T, String> second) {
        return neverEmpty(inBatches(
                items,
                batch -> NATIVE.batchEncodePair(
                        atLength().getHandle(),
                        batch.stream().map(first).toArray(String[]::new),
                        batch.stream().map(second).toArray(String[]::new),
                        true)));
    }

    /** The text's tokens with their places in it, and without special tokens. */
    public List<TextSpan> split(String text) {
        long encoding = NATIVE.encode(atLength().getHandle(), text, false);
        CharSpan[] spans = NATIVE.getTokenCharSpans(encoding);
        int[] ids = known(take(encoding)).ids();
        return IntStream.range(0, ids.length)
                .mapToObj(i -> new TextSpan(ids[i], spans[i].getStart(), spans[i].getEnd()))
                .toList();
    }

    public Frame frame() {
        return frame.get();
    }

    public String decode(int... ids) {
        return tokenizer.decode(Arrays.stream(ids).asLongStream().toArray(), false);
    }

    /** A token's letters without the marks of word boundaries; empty for a space, or for part of a character. */
    public String surface(int id) {
        String text = decode(id).strip().replaceFirst("^##", "");
        return text.contains("\uFFFD") ? "" : text;
    }

    public Set<Integer> specialIds() {
        return specialIds;
    }

    public Optional<Integer> specialId(TokenRole role) {
        return Optional.ofNullable(roles.get(role)).map(Token::id);
    }

    public int maskId() {
        return specialId(TokenRole.MASK)
                .orElseThrow(() -> new BadInputException(
                        "The tokenizer of " + modelName + " has no mask token, which TAPT and mlm_augmentation need."));
    }

    /**
     * Refuses training texts of which the model would see little, judging by an even sample. Letters are counted and
     * not tokens, since one unknown token can stand for a whole word.
     */
    public void requireKnown(List<String> texts) {
        int unknownId = specialId(TokenRole.UNK).orElse(-1);
        int sampled = Math.min(CHECKED_TEXTS, texts.size());
        Multiset<String> unknown = LinkedHashMultiset.create();
        long letters = 0;
        for (int i = 0; i < sampled; i++) {
            String text = texts.get((int) ((long) i * texts.size() / sampled));
            int[] points = text.codePoints().toArray();
            List<TextSpan> spans = split(text);
            // What lies beyond the maximum length is not the tokenizer's fault.
            int read = spans.stream().mapToInt(TextSpan::end).max().orElse(0);
            letters += Arrays.stream(points, 0, read)
                    .filter(point -> !Character.isWhitespace(point))
                    .count();
            for (TextSpan span : spans) {
                if (span.id() == unknownId) {
                    String part = new String(points, span.start(), span.end() - span.start()).strip();
                    unknown.add(part, part.codePointCount(0, part.length()));
                }
            }
        }
        if (unknown.size() > MAX_UNKNOWN_SHARE * letters) {
            throw new BadInputException(
                    ("The tokenizer of %s turns %d%% of the training text into its unknown token, as in %s. The model may"
                                    + " be for another language. Or its files may be incomplete: a cased vocab.txt needs"
                                    + " do_lower_case false in tokenizer_config.json, and KoBERT's needs its SentencePiece model.")
                            .formatted(
                                    modelName,
                                    Math.min(100, Math.round(100.0 * unknown.size() / letters)),
                                    Multisets.copyHighestCountFirst(unknown).elementSet().stream()
                                            .limit(3)
                                            .map(part -> "'" + Ascii.truncate(part, 20, "...") + "'")
                                            .collect(Collectors.joining(", "))));
        }
    }

    @Override
    public void close() {
        tokenizer.close();
    }

    private HuggingFaceTokenizer atLength() {
        synchronized (nativeLength) {
            if (nativeLength.getAndSet(maxLength) != maxLength) {
                NATIVE.setTruncation(tokenizer.getHandle(), maxLength, "LONGEST_FIRST", 0);
            }
        }
        return tokenizer;
    }

    private Frame findFrame() {
        Encoding pair = atLength().encode("a", "a");
        Tokens tokens = known(tokens(pair.getIds(), pair.getTypeIds()));
        List<Integer> ids = com.google.common.primitives.Ints.asList(tokens.ids());
        int[] text = IntStream.range(0, ids.size())
                .filter(i -> pair.getSpecialTokenMask()[i] == 0)
                .toArray();
        int second = text[text.length / 2];
        return new Frame(
                ids.subList(0, text[0]),
                ids.subList(text[text.length / 2 - 1] + 1, second),
                ids.subList(text[text.length - 1] + 1, ids.size()),
                tokens.segments()[second]);
    }

    /** GPT-2 puts nothing around a text, and a model needs a token to read its answer from. */
    private List<Tokens> neverEmpty(List<Tokens> inputs) {
        Tokens end = new Tokens(new int[] {specialId(TokenRole.EOS).orElse(0)}, new int[1]);
        return inputs.stream().map(input -> input.length() == 0 ? end : input).toList();
    }

    private List<Tokens> singles(List<String> texts, boolean framed) {
        return inBatches(
                texts, batch -> NATIVE.batchEncode(atLength().getHandle(), batch.toArray(String[]::new), framed));
    }

    private <T> List<Tokens> inBatches(List<T> items, Function<List<T>, long[]> encode) {
        // Encodings are copied out of the native library on the calling thread, so batches run side by side.
        return Lists.partition(items, BATCH).parallelStream()
                .flatMap(batch -> Arrays.stream(encode.apply(batch)).mapToObj(this::take).toList().stream())
                .map(this::known)
                .toList();
    }

    /** Frees the encoding. DJL's own wrapper would also copy six arrays that nobody reads. */
    private Tokens take(long encoding) {
        try {
            return tokens(NATIVE.getTokenIds(encoding), NATIVE.getTypeIds(encoding));
        } finally {
            NATIVE.deleteEncoding(encoding);
        }
    }

    private Tokens known(Tokens tokens) {
        if (Arrays.stream(tokens.ids()).anyMatch(id -> id >= config.vocabulary())) {
            throw new BadInputException(
                    "The tokenizer of " + modelName + " has more tokens than its model has embeddings.");
        }
        return tokens;
    }

    private Tokens tokens(long[] ids, long[] types) {
        // klue/roberta pairs a BERT tokenizer with a model that has one segment type.
        return new Tokens(
                Arrays.stream(ids).mapToInt(Math::toIntExact).toArray(),
                Arrays.stream(types)
                        .mapToInt(type -> config.segmentTypes() < 2 ? 0 : (int) type)
                        .toArray());
    }
}

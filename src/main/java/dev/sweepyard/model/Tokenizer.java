package dev.sweepyard.model;

import ai.djl.huggingface.tokenizers.Encoding;
import ai.djl.huggingface.tokenizers.HuggingFaceTokenizer;
import ai.djl.util.PairList;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.tensor.NativeEnvironment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A checkpoint's {@code tokenizer.json}, cutting inputs to one length. */
public final class Tokenizer implements AutoCloseable {
    /** As a maximum length: the caller shortens its inputs itself. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private static final int BATCH = 1024;

    private record AddedToken(int id, String content, boolean special) {}

    private record Description(List<AddedToken> addedTokens) {}

    private final String modelName;
    private final HuggingFaceTokenizer tokenizer;
    private final Supplier<List<AddedToken>> specialTokens;
    private final Supplier<Frame> frame = Suppliers.memoize(this::findFrame);
    private final ModelConfig config;

    public Tokenizer(ModelFiles model, int maxLength) {
        NativeEnvironment.prepare();
        String length = String.valueOf(maxLength);
        modelName = model.name();
        config = model.config();
        try {
            tokenizer = HuggingFaceTokenizer.newInstance(
                    model.tokenizer(),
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
            throw new BadInputException(
                    "The tokenizer.json of " + modelName + " cannot be loaded: " + e.getMessage(), e);
        }
        specialTokens = Suppliers.memoize(() -> readSpecialTokens(model.tokenizer()));
    }

    public List<Tokens> encode(List<String> texts) {
        return inBatches(texts, tokenizer::batchEncode);
    }

    /** Without special tokens. */
    public List<Tokens> encodeWords(List<String> words) {
        return inBatches(words, batch -> tokenizer.batchEncode(batch, false, false));
    }

    public <T> List<Tokens> encodePairs(List<T> items, Function<T, String> first, Function<T, String> second) {
        return inBatches(
                items,
                batch -> tokenizer.batchEncode(new PairList<>(
                        batch.stream().map(first).toList(),
                        batch.stream().map(second).toList())));
    }

    /** The text's tokens with their places in it, and without special tokens. */
    public List<TextSpan> split(String text) {
        Encoding encoding = tokenizer.encode(text, false, false);
        int[] ids = tokens(encoding).ids();
        ai.djl.huggingface.tokenizers.jni.CharSpan[] spans = encoding.getCharTokenSpans();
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
        return specialTokens.get().stream().map(AddedToken::id).collect(Collectors.toSet());
    }

    public int maskId() {
        return specialTokens.get().stream()
                .filter(token -> token.content().matches("(?i)\\[mask]|<mask>"))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "The tokenizer of " + modelName + " has no mask token, which TAPT and mlm_augmentation need."))
                .id();
    }

    @Override
    public void close() {
        tokenizer.close();
    }

    private Frame findFrame() {
        Encoding pair = tokenizer.encode("a", "a");
        Tokens tokens = tokens(pair);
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

    private <T> List<Tokens> inBatches(List<T> items, Function<List<T>, Encoding[]> encode) {
        // DJL copies each encoding out of the native library on the calling thread, so batches run side by side.
        return Lists.partition(items, BATCH).parallelStream()
                .flatMap(batch -> Arrays.stream(encode.apply(batch)))
                .map(this::tokens)
                .toList();
    }

    private Tokens tokens(Encoding encoding) {
        int[] ids = Arrays.stream(encoding.getIds()).mapToInt(Math::toIntExact).toArray();
        if (Arrays.stream(ids).anyMatch(id -> id >= config.vocabulary())) {
            throw new BadInputException(
                    "The tokenizer of " + modelName + " has more tokens than its model has embeddings.");
        }
        // klue/roberta pairs a BERT tokenizer with a model that has one segment type.
        return new Tokens(
                ids,
                Arrays.stream(encoding.getTypeIds())
                        .mapToInt(type -> config.segmentTypes() < 2 ? 0 : (int) type)
                        .toArray());
    }

    private static List<AddedToken> readSpecialTokens(Path file) {
        try {
            return Json.MAPPER.readValue(file.toFile(), Description.class).addedTokens().stream()
                    .filter(AddedToken::special)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.sweepyard.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import dev.sweepyard.data.Row;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;

/** The tokens of the rows that were encoded last, since each trial of a sweep brings the same rows again. */
public final class Encodings {
    /** About 200 MB. */
    private static final long MOST_TOKENS = 16_000_000;

    private final Cache<HashCode, List<Tokens>> recent = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .softValues()
            .maximumWeight(MOST_TOKENS)
            .<HashCode, List<Tokens>>weigher((key, inputs) ->
                    Ints.saturatedCast(inputs.stream().mapToLong(Tokens::length).sum()))
            .build();

    /** The method names all that the function's result depends on, but the rows' inputs. */
    public List<Tokens> of(String method, List<Row> rows, Function<List<Row>, List<Tokens>> encode) {
        Hasher key = Hashing.sha256().newHasher().putUnencodedChars(method);
        for (Row row : rows) {
            new TreeMap<>(row.inputs())
                    .values()
                    .forEach(text -> key.putInt(text.length()).putBytes(text.getBytes(UTF_8)));
        }
        return recent.asMap().computeIfAbsent(key.hash(), missing -> encode.apply(rows));
    }
}

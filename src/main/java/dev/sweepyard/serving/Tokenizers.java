package dev.sweepyard.serving;

import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.model.Tokenizer;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;

/** The tokenizers that were used last, as a large one takes a second to load. Used by one thread. */
public final class Tokenizers implements AutoCloseable {

    private final int kept;
    private final Map<String, Tokenizer> leastRecentFirst = new LinkedHashMap<>(4, 1, true);

    public Tokenizers(int kept) {
        this.kept = kept;
    }

    /** The model's tokenizer for a maximum length. Models of one identity share theirs. */
    public IntFunction<Tokenizer> of(ModelFiles model, String identity) {
        return maxLength -> {
            Tokenizer tokenizer =
                    leastRecentFirst.computeIfAbsent(identity, missing -> new Tokenizer(model, maxLength));
            trimTo(kept);
            return tokenizer.cuttingAt(maxLength);
        };
    }

    @Override
    public void close() {
        trimTo(0);
    }

    private void trimTo(int count) {
        Iterator<Tokenizer> oldest = leastRecentFirst.values().iterator();
        while (leastRecentFirst.size() > count) {
            oldest.next().close();
            oldest.remove();
        }
    }
}

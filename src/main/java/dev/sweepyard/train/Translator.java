package dev.sweepyard.train;

import java.util.List;

/** Machine translation, for augmentation. */
public interface Translator {
    /** The translations, in the order of the texts. */
    List<String> translate(List<String> texts, String source, String target);
}

package dev.sweepyard.hub;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Locale;

/** The parts that special tokens play, as Transformers names them. */
public enum TokenRole {
    BOS("<s>", "<\\|endoftext\\|>"),
    EOS("</s>", "<\\|endoftext\\|>"),
    UNK("\\[unk]|<unk>", "<\\|endoftext\\|>"),
    SEP("\\[sep]|<sep>", "</s>"),
    PAD("\\[pad]|<pad>"),
    CLS("\\[cls]|<cls>", "<s>"),
    MASK("\\[mask]|<mask>");

    private final ImmutableList<String> spellings;

    TokenRole(String... spellings) {
        this.spellings = ImmutableList.copyOf(spellings);
    }

    /** Its key in {@code tokenizer_config.json}, such as {@code mask_token}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT) + "_token";
    }

    /** Patterns of its usual spellings in lower case, the most telling first. */
    List<String> spellings() {
        return spellings;
    }
}

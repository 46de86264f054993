package dev.sweepyard.hub;

import com.google.common.collect.ImmutableList;
import dev.sweepyard.data.BadInputException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The tokenizers that can be built without a {@code tokenizer.json}. A model has the first that fits it. */
enum TokenizerKind {
    // Its checkpoints often name BertTokenizer, which cannot use their vocabulary.
    KOBERT("", "(KoBert|Bert|DistilBert)", Names.WORDS, Names.KOBERT_PIECES),
    FUNNEL("funnel", "Funnel", Names.WORDS),
    BERT("", "(Bert|Electra|DistilBert|ConvBert|MobileBert|SqueezeBert)", Names.WORDS),
    GPT2("gpt2", "GPT2", Names.IDS, Names.MERGES),
    LUKE("luke", "Luke", Names.IDS, Names.MERGES),
    ROBERTA("", "(Roberta|Bart|Longformer)", Names.IDS, Names.MERGES),
    MLUKE("luke", "MLuke", Names.PIECES),
    XLM_ROBERTA("", "XLMRoberta", Names.PIECES);

    static final class Names {
        static final String WORDS = "vocab.txt";
        static final String IDS = "vocab.json";
        static final String MERGES = "merges.txt";
        static final String PIECES = "sentencepiece.bpe.model";
        static final String KOBERT_PIECES = "tokenizer_78b3253a26.model";

        private Names() {}
    }

    private final String modelType;
    private final String classes;
    private final ImmutableList<String> files;

    /** A checkpoint fits by its {@code tokenizer_class} or, if it names none, by its model type; empty fits any. */
    TokenizerKind(String modelType, String classes, String... files) {
        this.modelType = modelType;
        this.classes = classes + "Tokenizer(Fast)?";
        this.files = ImmutableList.copyOf(files);
    }

    static TokenizerKind of(FileSource model, TokenizerSettings settings) {
        String stated = settings.tokenizerClass();
        return Arrays.stream(values())
                .filter(kind -> stated.isEmpty()
                        ? kind.modelType.isEmpty() || kind.modelType.equals(settings.modelType())
                        : stated.matches(kind.classes))
                .filter(kind -> kind.files.stream().allMatch(model::has))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        ("The model %s has no tokenizer.json, and no other files from which Sweepyard can build its %s."
                                        + " Those are %s (BERT, ELECTRA, Funnel), %s with %s (RoBERTa, LUKE, GPT-2),"
                                        + " %s (XLM-RoBERTa, mLUKE), and %s with %3$s (KoBERT).")
                                .formatted(
                                        model.name(),
                                        stated.isEmpty() ? "tokenizer" : stated,
                                        Names.WORDS,
                                        Names.IDS,
                                        Names.MERGES,
                                        Names.PIECES,
                                        Names.KOBERT_PIECES)));
    }

    List<String> files() {
        return files;
    }

    /** The token for a role where the checkpoint names none. */
    Optional<String> defaultToken(TokenRole role) {
        String word = role.name().toLowerCase(Locale.ROOT);
        boolean edge = role == TokenRole.BOS || role == TokenRole.EOS;
        return switch (this) {
            case KOBERT, BERT -> edge ? Optional.empty() : Optional.of("[" + role.name() + "]");
            case GPT2 -> edge || role == TokenRole.UNK ? Optional.of("<|endoftext|>") : Optional.empty();
            case FUNNEL, LUKE, ROBERTA, MLUKE, XLM_ROBERTA ->
                Optional.of(
                        switch (role) {
                            case BOS -> "<s>";
                            case EOS -> "</s>";
                            case CLS -> this == FUNNEL ? "<cls>" : "<s>";
                            case SEP -> this == FUNNEL ? "<sep>" : "</s>";
                            case UNK, PAD, MASK -> "<" + word + ">";
                        });
        };
    }

    /** Special tokens without a role. */
    List<String> markers() {
        return this == LUKE || this == MLUKE ? List.of("<ent>", "<ent2>") : List.of();
    }
}

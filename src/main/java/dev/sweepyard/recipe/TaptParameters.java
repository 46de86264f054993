package dev.sweepyard.recipe;

import com.google.common.collect.ImmutableList;
import org.jspecify.annotations.Nullable;

/** The parameters of task-adaptive pretraining. They are apart from fine-tuning's, so that trials can share it. */
public final class TaptParameters {
    /** Whose sentences are read. */
    public enum TextScope {
        TRAIN,
        ALL
    }

    public static final Parameter<Integer> EPOCHS = Parameter.of(
            "tapt_epochs",
            ValueType.whole(0, 10_000),
            0,
            "Epochs of language-model pretraining before fine-tuning: masked tokens, or for GPT-2 the next one.");
    public static final Parameter<Double> LEARNING_RATE =
            of("tapt_learning_rate", ValueType.POSITIVE, 2e-5, "The peak rate, which then decays linearly.");
    public static final Parameter<Integer> BATCH_SIZE =
            of("tapt_batch_size", ValueType.whole(1, 65_536), 16, "Sentences in a step.");
    public static final Parameter<Integer> MAX_LENGTH =
            of("tapt_max_length", ValueType.whole(8), 256, "As `max_length`, for one sentence.");
    public static final Parameter<Integer> MAX_STEPS =
            of("tapt_max_steps", ValueType.whole(1), null, "As `max_steps`.");
    public static final Parameter<Double> WARMUP_RATIO =
            of("tapt_warmup_ratio", ValueType.SHARE, 0.06, "As `warmup_ratio`.");
    public static final Parameter<Double> WEIGHT_DECAY =
            of("tapt_weight_decay", ValueType.NON_NEGATIVE, 0.01, "AdamW's weight decay.");
    public static final Parameter<Double> MAX_GRAD_NORM =
            of("tapt_max_grad_norm", ValueType.NON_NEGATIVE, 1.0, "As `max_grad_norm`.");
    public static final Parameter<Double> MASK_PROBABILITY =
            of("tapt_mask_probability", ValueType.FRACTION, 0.15, "The share of tokens to predict.");
    public static final Parameter<Double> HOLDOUT =
            of("tapt_holdout", ValueType.FRACTION, 0.15, "The share of sentences kept aside to measure perplexity.");
    public static final Parameter<TextScope> TEXT = of(
            "tapt_text",
            ValueType.oneOf(TextScope.class),
            TextScope.TRAIN,
            "`all` adds the validation and test sentences to those of train and `data.unlabelled`.");
    public static final Parameter<Integer> HEAD_WARMUP_STEPS = of(
            "tapt_head_warmup_steps",
            ValueType.whole(0),
            200,
            "Steps that train a new head on the frozen encoder first, if the checkpoint has no masked-LM head.");
    public static final Parameter<Integer> SEED =
            of("tapt_seed", ValueType.whole(0), 0, "Seeds the hold-out, the batch order, masking and dropout.");

    public static final ImmutableList<Parameter<?>> ALL = ImmutableList.of(
            EPOCHS,
            LEARNING_RATE,
            BATCH_SIZE,
            MAX_LENGTH,
            MAX_STEPS,
            WARMUP_RATIO,
            WEIGHT_DECAY,
            MAX_GRAD_NORM,
            MASK_PROBABILITY,
            HOLDOUT,
            TEXT,
            HEAD_WARMUP_STEPS,
            SEED);

    private TaptParameters() {}

    private static <T> Parameter<T> of(String name, ValueType<T> type, @Nullable T fallback, String help) {
        return Parameter.of(name, type, fallback, help).when(EPOCHS, epochs -> epochs > 0, "above 0");
    }
}

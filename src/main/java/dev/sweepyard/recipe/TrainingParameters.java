package dev.sweepyard.recipe;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The parameters that every task has. */
public final class TrainingParameters {
    /** The update rules. Adam and AdamW differ only in how they decay weights. */
    public enum OptimizerKind {
        ADAMW,
        ADAM,
        SGD
    }

    /** Whether weight decay shrinks the weights directly or joins the gradient. */
    public enum DecayMode {
        DECOUPLED,
        L2
    }

    /** What reads the encoder's states. */
    public enum HeadKind {
        LIBRARY,
        MLP,
        LSTM,
        BILSTM,
        ENTITY_START
    }

    /** How rows are weighted by how common their label is. */
    public enum LabelWeights {
        NONE,
        INVERSE,
        INVERSE_SQRT
    }

    /** How a new head's matrices start. */
    public enum HeadInit {
        NORMAL,
        XAVIER
    }

    public static final Parameter<String> MODEL_NAME = Parameter.of(
                    "model_name", ValueType.TEXT, null, "Required. A hub name, `name@revision`, or a folder.")
            .alias("model", "model_name_or_path");
    public static final Parameter<Double> LEARNING_RATE = Parameter.of(
                    "learning_rate", ValueType.POSITIVE, 3e-5, "The peak learning rate.")
            .alias("lr");
    public static final Parameter<Integer> BATCH_SIZE = Parameter.of(
                    "batch_size", ValueType.whole(1, 65_536), 16, "Rows in one forward pass.")
            .alias("per_device_train_batch_size", "train_batch_size", "batch");
    public static final Parameter<Integer> ACCUMULATION = Parameter.of(
            "gradient_accumulation_steps",
            ValueType.whole(1, 4096),
            1,
            "Batches whose gradients are averaged into one step.");
    public static final Parameter<Integer> EPOCHS = Parameter.of(
                    "epochs", ValueType.whole(1, 10_000), 3, "Passes over the training rows in a stage.")
            .alias("num_train_epochs", "num_train_epoch", "num_epochs", "max_epoch", "max_epochs", "epoch");
    public static final Parameter<Integer> MAX_STEPS = Parameter.of(
            "max_steps",
            ValueType.whole(1),
            null,
            "Shortens each fine-tuning stage, and its schedule, to at most this many steps.");
    public static final Parameter<Integer> MAX_LENGTH = Parameter.of(
                    "max_length",
                    ValueType.whole(8),
                    160,
                    "Longer inputs are cut to this many tokens, or to the model's limit if that is lower.")
            .alias("max_len", "max_seq_length");
    public static final Parameter<Integer> SEED = Parameter.of(
            "seed",
            ValueType.whole(0),
            42,
            "Seeds the head, the batch order, dropout and augmentation. Never the split.");
    public static final Parameter<Integer> REPEATS = Parameter.of(
            "repeats",
            ValueType.whole(1, 100),
            null,
            "Runs each trial this many times on each fold, with the seeds that count up from `seed`. The trial's score is their mean.");
    public static final Parameter<LabelWeights> LABEL_WEIGHTS = Parameter.of(
                    "label_weights",
                    ValueType.oneOf(LabelWeights.class),
                    LabelWeights.NONE,
                    "Weights each row's loss by the inverse frequency of its label, or by the root of that.")
            .alias("class_weights");
    public static final Parameter<Precision> PRECISION = Parameter.of(
            "precision",
            ValueType.oneOf(Precision.class)
                    .alsoSpelt(
                            Map.of("32", "fp32", "16", "auto", "fp16", "auto", "16mixed", "auto", "bf16mixed", "bf16")),
            Precision.AUTO,
            "The type of matrix products; `auto` takes bf16 where the hardware has it, and scaled fp16 on older cards.");

    public static final Parameter<OptimizerKind> OPTIMIZER = Parameter.of(
                    "optimizer",
                    ValueType.oneOf(OptimizerKind.class).alsoSpelt(Map.of("adamwtorch", "adamw", "adamwhf", "adamw")),
                    OptimizerKind.ADAMW,
                    "The update rule. Adam's betas are 0.9 and 0.999, and its epsilon 1e-8.")
            .alias("optim");
    public static final Parameter<Double> MOMENTUM = Parameter.of(
                    "momentum", ValueType.BELOW_ONE, 0.9, "SGD's momentum.")
            .when(OPTIMIZER, OptimizerKind.SGD::equals, "sgd");
    public static final Parameter<Double> WEIGHT_DECAY = Parameter.of(
            "weight_decay",
            ValueType.NON_NEGATIVE,
            0.01,
            "Applies to matrices and embeddings, not to biases and norms.");
    public static final Parameter<DecayMode> DECAY_MODE = Parameter.of(
            "weight_decay_mode",
            ValueType.oneOf(DecayMode.class),
            null,
            "Without it, as in PyTorch: `decoupled` for AdamW, `l2` for Adam and SGD.");
    public static final Parameter<Double> MAX_GRAD_NORM = Parameter.of(
            "max_grad_norm",
            ValueType.NON_NEGATIVE,
            1.0,
            "Clips the norm of the whole gradient; 0 turns clipping off.");

    public static final Parameter<Scheduler> SCHEDULER = Parameter.of(
                    "scheduler",
                    ValueType.oneOf(Scheduler.class)
                            .alsoSpelt(Map.of(
                                    "steplr",
                                    "step",
                                    "cosineannealing",
                                    "cosine",
                                    "cosineannealinglr",
                                    "cosine",
                                    "cycliclr",
                                    "cyclic",
                                    "constantwithwarmup",
                                    "constant",
                                    "none",
                                    "constant")),
                    Scheduler.LINEAR,
                    "How the rate moves after the warm-up.")
            .alias("lr_scheduler_type", "lr_scheduler");
    public static final Parameter<Double> WARMUP_RATIO = Parameter.of(
                    "warmup_ratio",
                    ValueType.SHARE,
                    0.1,
                    "The share of a stage's steps over which the rate rises from 0.")
            .alias("warm_up_ratio");
    public static final Parameter<Integer> WARMUP_STEPS = Parameter.of(
                    "warmup_steps",
                    ValueType.whole(0),
                    null,
                    "The warm-up in steps, in place of `warmup_ratio`. Fractions up to 1 are read as that.")
            .alias("warmup_step", "num_warmup_steps");
    public static final Parameter<Double> SCHEDULER_GAMMA = Parameter.of(
                    "scheduler_gamma", ValueType.FRACTION, 0.5, "What `step` multiplies the rate by.")
            .when(SCHEDULER, Scheduler.STEP::equals, "step");
    public static final Parameter<Integer> SCHEDULER_EPOCHS = Parameter.of(
                    "scheduler_step_size",
                    ValueType.whole(1, 10_000),
                    1,
                    "Epochs between the drops of `step`, and in each rise or fall of `cyclic`.")
            .when(SCHEDULER, Set.of(Scheduler.STEP, Scheduler.CYCLIC)::contains, "step or cyclic");
    public static final Parameter<Double> MIN_RATE_RATIO = Parameter.of(
                    "min_lr_ratio", ValueType.SHARE, 0.0, "The lowest rate, as a share of the peak.")
            .when(SCHEDULER, Set.of(Scheduler.COSINE, Scheduler.CYCLIC)::contains, "cosine or cyclic");

    public static final Parameter<Integer> EVAL_STEPS = Parameter.of(
            "eval_steps",
            ValueType.whole(1),
            null,
            "Evaluates every so many steps and at a stage's end. Without it, after each epoch.");
    public static final Parameter<Integer> PATIENCE = Parameter.of(
            "patience",
            ValueType.whole(1),
            null,
            "Ends a stage after this many evaluations in a row without a better value of the sweep's metric.");

    public static final Parameter<Double> DROPOUT = Parameter.of(
                    "dropout",
                    ValueType.BELOW_ONE,
                    null,
                    "Dropout in the encoder and the head during fine-tuning. Without it, the checkpoint's.")
            .alias("drop_out");
    public static final Parameter<Double> HIDDEN_DROPOUT = Parameter.of(
                    "hidden_dropout",
                    ValueType.BELOW_ONE,
                    null,
                    "In place of `dropout`, for all but the attention weights.")
            .alias("hidden_dropout_prob");
    public static final Parameter<Double> ATTENTION_DROPOUT = Parameter.of(
                    "attention_dropout", ValueType.BELOW_ONE, null, "In place of `dropout`, for the attention weights.")
            .alias("attention_probs_dropout_prob");
    public static final Parameter<Boolean> FREEZE_EMBEDDINGS = Parameter.of(
            "freeze_embeddings", ValueType.FLAG, false, "Keeps the embeddings and their norm as they are.");
    public static final Parameter<Integer> FREEZE_LAYERS = Parameter.of(
            "freeze_layers",
            ValueType.whole(0),
            0,
            "Keeps the first n encoder layers as they are. With `freeze_embeddings` they need no backward pass.");
    public static final Parameter<HeadKind> HEAD = Parameter.of(
                    "head",
                    ValueType.oneOf(HeadKind.class).alsoSpelt(Map.of("default", "library", "bilstm", "bilstm")),
                    HeadKind.LIBRARY,
                    "`library` is the architecture's head in Transformers; `mlp` has ReLU layers on the first token; `lstm` and `bilstm` read every token; `entity_start` reads where the two entities of a relation begin.")
            .alias("classifier");
    public static final Parameter<List<Integer>> HEAD_WIDTHS = Parameter.of(
                    "head_widths",
                    ValueType.listOf(ValueType.whole(1, 16_384), 0, 16),
                    List.of(256, 64),
                    "The widths of the hidden layers.")
            .when(HEAD, HeadKind.MLP::equals, "mlp");
    public static final Parameter<Boolean> HEAD_BATCH_NORM = Parameter.of(
                    "head_batch_norm", ValueType.FLAG, false, "Batch normalisation before each ReLU.")
            .when(HEAD, HeadKind.MLP::equals, "mlp");
    public static final Parameter<HeadInit> HEAD_INIT = Parameter.of(
            "head_init",
            ValueType.oneOf(HeadInit.class),
            HeadInit.NORMAL,
            "New matrices are normal with the checkpoint's `initializer_range`, or Xavier-uniform.");

    static final ImmutableList<Parameter<?>> ALL = ImmutableList.of(
            MODEL_NAME,
            LEARNING_RATE,
            BATCH_SIZE,
            ACCUMULATION,
            EPOCHS,
            MAX_STEPS,
            MAX_LENGTH,
            SEED,
            REPEATS,
            LABEL_WEIGHTS,
            PRECISION,
            OPTIMIZER,
            MOMENTUM,
            WEIGHT_DECAY,
            DECAY_MODE,
            MAX_GRAD_NORM,
            SCHEDULER,
            WARMUP_RATIO,
            WARMUP_STEPS,
            SCHEDULER_GAMMA,
            SCHEDULER_EPOCHS,
            MIN_RATE_RATIO,
            EVAL_STEPS,
            PATIENCE,
            DROPOUT,
            HIDDEN_DROPOUT,
            ATTENTION_DROPOUT,
            FREEZE_EMBEDDINGS,
            FREEZE_LAYERS,
            HEAD,
            HEAD_WIDTHS,
            HEAD_BATCH_NORM,
            HEAD_INIT);

    private TrainingParameters() {}
}

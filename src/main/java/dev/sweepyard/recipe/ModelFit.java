package dev.sweepyard.recipe;

import static dev.sweepyard.hub.Limitation.CANNOT_FILL_MASKS;
import static dev.sweepyard.hub.Limitation.NO_TOKEN_STATES;

import dev.sweepyard.data.BadInputException;
import dev.sweepyard.hub.Limitation;
import java.util.Locale;
import java.util.Set;

/** Refuses settings that ask of their model what it cannot do. */
public record ModelFit(Settings settings, Set<Limitation> limitations) {
    /** Whether the head reads the states of single tokens, and not the input's summary. */
    public static boolean readsTokens(TrainingParameters.HeadKind head) {
        return switch (head) {
            case LIBRARY, MLP -> false;
            case LSTM, BILSTM, ENTITY_START -> true;
        };
    }

    /** All that training may need. A model that only predicts needs just {@link #checkHead}. */
    public void check() {
        checkHead();
        if (settings.get(TaptParameters.EPOCHS) > 0) {
            refuse(NO_TOKEN_STATES, "TAPT");
        }
        if (settings.get(RelationDefinition.AUGMENT)) {
            refuse(NO_TOKEN_STATES, RelationDefinition.AUGMENT.name());
            refuse(CANNOT_FILL_MASKS, RelationDefinition.AUGMENT.name());
        }
    }

    public void checkHead() {
        TrainingParameters.HeadKind head = settings.get(TrainingParameters.HEAD);
        if (readsTokens(head)) {
            refuse(NO_TOKEN_STATES, "the head " + head.name().toLowerCase(Locale.ROOT));
        }
    }

    private void refuse(Limitation limitation, String use) {
        if (limitations.contains(limitation)) {
            String reason = switch (limitation) {
                case CANNOT_FILL_MASKS -> "reads from left to right, so it cannot fill in masked words";
                case NO_TOKEN_STATES -> "is a Funnel without its decoder, so it lacks the state for each token";
            };
            throw new BadInputException(
                    "%s %s, which %s needs.".formatted(settings.get(TrainingParameters.MODEL_NAME), reason, use));
        }
    }
}

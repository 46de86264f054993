package dev.sweepyard.hub;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The encoder families. They share one implementation and differ in tensor names, positions and heads. */
public enum Architecture {
    BERT("bert"),
    ROBERTA("roberta", "xlm-roberta"),
    ELECTRA("electra");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> modelTypes;

    Architecture(String... modelTypes) {
        this.modelTypes = List.of(modelTypes);
    }

    /** What task checkpoints put before the names of the encoder's tensors. */
    public String tensorPrefix() {
        return modelTypes.get(0) + ".";
    }

    static Optional<Architecture> of(String modelType) {
        return Arrays.stream(values())
                .filter(family -> family.modelTypes.contains(modelType))
                .findFirst();
    }

    static List<String> supportedTypes() {
        return Arrays.stream(values())
                .flatMap(family -> family.modelTypes.stream())
                .toList();
    }
}

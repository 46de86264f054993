package dev.sweepyard.model;

import dev.sweepyard.hub.Architecture;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.Tensor;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** One layer of a {@link StackEncoder}. */
final class EncoderLayer {
    private final Linear queryKeyValue;
    private final LayerBody body;

    EncoderLayer(WeightSet weights, ModelConfig config, ModelConfig.Dropouts dropouts, int index) {
        String prefix = LayerNames.prefix(config, index);
        String[] names = LayerNames.of(config.architecture()).queryKeyValue().stream()
                .map(name -> prefix + name)
                .toArray(String[]::new);
        int width = config.width();
        this.queryKeyValue = config.architecture() == Architecture.GPT2
                ? Linear.loadInputsFirst(weights, width, 3 * width, names[0])
                : Linear.load(weights, width, width, names);
        this.body = new LayerBody(weights, config, dropouts, prefix);
    }

    /**
     * [rows, width] to the rows that {@code wanted} picks from it. Only attention needs the others.
     *
     * @param attention takes its input, and that input's queries, keys and values side by side
     */
    Tensor apply(Tensor states, BinaryOperator<Tensor> attention, UnaryOperator<Tensor> wanted, Pass pass) {
        Tensor input = body.before(states).to(queryKeyValue.type());
        Tensor mixed = attention.apply(input, queryKeyValue.apply(input));
        return body.after(wanted.apply(states), wanted.apply(mixed), pass);
    }
}

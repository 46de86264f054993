package dev.sweepyard.train;

import dev.sweepyard.model.Encoder;
import dev.sweepyard.model.Pass;
import dev.sweepyard.model.Tokens;
import dev.sweepyard.tensor.Tensor;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A forward pass in two halves, so that the costly one can be taken a few inputs at a time.
 *
 * @param positions for each input, where the second half reads the encoder's states
 * @param finish those states, [positions, width], to the result
 */
public record Forward(Encoder encoder, List<Tokens> inputs, List<int[]> positions, UnaryOperator<Tensor> finish) {
    public Tensor whole(Pass pass) {
        return finish.apply(encoder.encode(inputs, positions, pass));
    }

    public Forward then(UnaryOperator<Tensor> more) {
        return new Forward(encoder, inputs, positions, states -> more.apply(finish.apply(states)));
    }
}

package dev.sweepyard.model;

import dev.sweepyard.hub.Architecture;
import dev.sweepyard.hub.ModelConfig;
import dev.sweepyard.tensor.DataType;
import dev.sweepyard.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Dropout, then dense layers with an optional batch norm and a ReLU, then a dense output. */
public final class MlpHead implements Head {
    private final List<BiFunction<Tensor, Pass, Tensor>> steps = new ArrayList<>();
    private final Architecture architecture;
    private final Linear output;

    public MlpHead(
            WeightSet weights,
            ModelConfig config,
            List<Integer> widths,
            int outputs,
            boolean batchNorm,
            double dropout,
            Initializer initializer) {
        steps.add((states, pass) -> pass.dropout(states, dropout));
        architecture = config.architecture();
        int width = config.width();
        for (int index = 0; index < widths.size(); index++) {
            Linear dense = Linear.ofHead(weights, width, widths.get(index), "mlp.dense." + index, initializer);
            width = widths.get(index);
            steps.add((states, pass) -> dense.apply(states));
            if (batchNorm) {
                steps.add(batchNorm(weights, "mlp.norm." + index, width));
            }
            steps.add((states, pass) -> states.relu());
        }
        output = Linear.ofHead(weights, width, outputs, "mlp.output", initializer);
    }

    @Override
    public int[] positions(Tokens input) {
        return new int[] {input.summary(architecture)};
    }

    @Override
    public Tensor apply(List<Tokens> inputs, Tensor states, Pass pass) {
        Tensor hidden = states;
        for (BiFunction<Tensor, Pass, Tensor> step : steps) {
            hidden = step.apply(hidden, pass);
        }
        return output.apply(hidden);
    }

    @Override
    public Linear output() {
        return output;
    }

    private static BiFunction<Tensor, Pass, Tensor> batchNorm(WeightSet weights, String name, int width) {
        Weight scale = weights.loadOrCreate(name + ".weight", DataType.FLOAT32, Initializer.constant(1, width), width);
        Weight shift = weights.loadOrCreate(name + ".bias", DataType.FLOAT32, Initializer.constant(0, width), width);
        Weight mean = weights.statistic(name + ".running_mean", Initializer.constant(0, width), width);
        Weight variance = weights.statistic(name + ".running_var", Initializer.constant(1, width), width);
        // An epoch's last batch may be one row, which has no variance; it is normalised as in prediction.
        return (states, pass) -> states.batchNorm(
                scale.value(),
                shift.value(),
                mean.master(),
                variance.master(),
                pass.training() && states.shape()[0] > 1);
    }
}

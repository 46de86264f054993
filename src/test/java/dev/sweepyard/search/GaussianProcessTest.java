package dev.sweepyard.search;

import static dev.sweepyard.Fixtures.doubles;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.Fixtures;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Against scikit-learn and SciPy. */
class GaussianProcessTest {
    private static final JsonNode EXPECTED = SimulatedSweep.ANSWERS.get("gaussian_process");
    private static final boolean[] ORDERED = {true, true, false};
    private static final Kernel KERNEL = new Kernel(ORDERED, doubles(EXPECTED.get("logs")));
    private static final List<double[]> QUERIES =
            EXPECTED.get("queries").valueStream().map(Fixtures::doubles).toList();

    private final GaussianProcess process = new GaussianProcess(KERNEL, samples(Sample.Trust.NOISY));

    private static List<Sample> samples(Sample.Trust trust) {
        return IntStream.range(0, EXPECTED.get("values").size())
                .mapToObj(i -> new Sample(
                        doubles(EXPECTED.get("points").get(i)),
                        EXPECTED.get("values").get(i).asDouble(),
                        trust))
                .toList();
    }

    private static double[] means(GaussianProcess process) {
        return QUERIES.stream()
                .mapToDouble(query -> process.predict(query).mean())
                .toArray();
    }

    @Test
    void posteriorMatches() {
        assertThat(means(process)).containsExactly(doubles(EXPECTED.get("means")), within(1e-9));
        assertThat(QUERIES.stream()
                        .mapToDouble(query -> process.predict(query).deviation())
                        .toArray())
                .containsExactly(doubles(EXPECTED.get("deviations")), within(1e-9));
    }

    @Test
    void likelihoodAndItsGradientMatch() {
        assertThat(process.logLikelihood())
                .isCloseTo(EXPECTED.get("log_likelihood").asDouble(), within(1e-9));
        assertThat(process.likelihoodGradient()).containsExactly(doubles(EXPECTED.get("gradient")), within(1e-8));
    }

    @Test
    void gradientWithRoughSamplesMatchesFiniteDifferences() {
        List<Sample> rough = samples(Sample.Trust.ROUGH);
        GaussianProcess here = new GaussianProcess(KERNEL, rough);
        for (int i = 0; i < KERNEL.hyperparameterCount(); i++) {
            double[] logs = doubles(EXPECTED.get("logs"));
            logs[i] += 1e-6;
            double rise = new GaussianProcess(new Kernel(ORDERED, logs), rough).logLikelihood() - here.logLikelihood();
            assertThat(here.likelihoodGradient()[i]).isCloseTo(rise / 1e-6, within(1e-4));
        }
    }

    @Test
    void fitFindsTheMostProbableKernel() {
        List<Axis> axes = Stream.of(
                        SimulatedSweep.unit("a"),
                        SimulatedSweep.unit("b"),
                        SimulatedSweep.choice("c", "['x', 'y', 'z']"))
                .map(Axis::of)
                .toList();
        List<Sample> samples = samples(Sample.Trust.NOISY);
        Kernel fitted = KernelFit.fit(axes, samples);
        Kernel expected = new Kernel(ORDERED, doubles(EXPECTED.get("most_probable_logs")));
        assertThat(fitted.noise(Sample.Trust.NOISY)).isCloseTo(expected.noise(Sample.Trust.NOISY), withinPercentage(5));
        assertThat(means(new GaussianProcess(fitted, samples)))
                .containsExactly(means(new GaussianProcess(expected, samples)), within(0.01));
    }

    @Test
    void supposingKeepsTheMeansAndRemovesTheDoubt() {
        GaussianProcess supposed = process.supposing(List.of(QUERIES.get(0), QUERIES.get(0)));
        assertThat(means(supposed)).containsExactly(means(process), within(1e-6));
        assertThat(supposed.predict(QUERIES.get(0)).deviation()).isLessThan(0.002);
    }

    @Test
    void logsOfImprovementMatchFarIntoTheTail() {
        assertThat(SimulatedSweep.ANSWERS.get("improvement")).isNotEmpty().allSatisfy(expected -> {
            var belief = new GaussianProcess.Belief(3 + 2 * expected.get("z").asDouble(), 2);
            assertThat(Improvement.logExpected(belief, 3))
                    .isCloseTo(expected.get("log_expected").asDouble() + Math.log(2), within(1e-6));
            assertThat(Improvement.logChance(belief, 3))
                    .isCloseTo(expected.get("log_chance").asDouble(), within(1e-6));
        });
    }

    /** W&B minimises, so its mean of -0.1 is our 0.1. */
    @Test
    void expectedImprovementIsThatOfWandb() {
        assertThat(Math.exp(Improvement.logExpected(new GaussianProcess.Belief(0.1, 0.2), 0)))
                .isCloseTo(0.139559, within(1e-6));
    }
}

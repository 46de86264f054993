import com.fasterxml.jackson.databind.JsonNode;
import dev.sweepyard.data.Json;
import dev.sweepyard.search.BayesSearch;
import dev.sweepyard.search.Dimension;
import dev.sweepyard.search.Distribution;
import dev.sweepyard.search.History;
import dev.sweepyard.search.Observation;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Serves BayesSearch over JSON lines. A request holds a space, a seed and the trials so far. The answer holds the next
 * point and the processor time that it took.
 */
public final class SearchPipe {
    record Request(JsonNode space, long seed, List<Observation> observations) implements History {
        @Override
        public boolean isNew(Map<String, JsonNode> point) {
            return observations.stream().noneMatch(trial -> same(trial.point(), point));
        }
    }

    record Answer(Map<String, JsonNode> point, double seconds) {}

    public static void main(String[] arguments) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var clock = ManagementFactory.getThreadMXBean();
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            Request request = Json.read(line, Request.class);
            long start = clock.getCurrentThreadCpuTime();
            Map<String, JsonNode> point = new BayesSearch(dimensions(request.space()), request.seed())
                    .propose(request.observations().size(), request)
                    .orElseThrow();
            System.out.println(Json.write(new Answer(point, (clock.getCurrentThreadCpuTime() - start) / 1e9)));
        }
    }

    /** As text, because a whole number is an int when it is read and a long when it is drawn. */
    private static boolean same(Map<String, JsonNode> a, Map<String, JsonNode> b) {
        return b.entrySet().stream()
                .allMatch(entry -> entry.getValue().asText().equals(a.get(entry.getKey()).asText()));
    }

    private static List<Dimension> dimensions(JsonNode space) {
        List<Dimension> dimensions = new ArrayList<>();
        space.forEachEntry(
                (name, spec) -> dimensions.add(new Dimension(name, distribution(spec), value -> true, point -> true)));
        return dimensions;
    }

    private static Distribution distribution(JsonNode spec) {
        if (spec.has("values")) {
            return new Distribution.Choice(spec.get("values").valueStream().toList(), List.of());
        }
        if (spec.get("min").isIntegralNumber()) {
            return new Distribution.Integers(spec.get("min").asLong(), spec.get("max").asLong());
        }
        double min = spec.get("min").asDouble();
        double max = spec.get("max").asDouble();
        return new Distribution.Curve(
                spec.has("distribution") ? u -> min * Math.pow(max / min, u) : u -> min + u * (max - min), true);
    }
}

package dev.sweepyard.ui;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.store.Boards;
import dev.sweepyard.store.Boards.RunFacts;
import dev.sweepyard.store.Results;
import dev.sweepyard.store.RunLog;
import dev.sweepyard.store.Summaries.RunSummary;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The pages about one run, or two. */
@Path("/")
@Produces(MediaType.TEXT_HTML)
@Transactional
public class RunPages {
    /** A run with its place in its sweep. */
    public record RunView(RunSummary summary, RunFacts facts) {
        public String title() {
            return "Trial " + summary.trial() + (facts.name() == null ? "" : " · " + facts.name());
        }

        public Map<String, JsonNode> settings() {
            return Variation.withoutRepeats(facts.parameters());
        }

        public Map<String, Double> metrics() {
            return new TreeMap<>(summary.metrics());
        }
    }

    /** What two runs have under one name. */
    public record Pair<T>(
            String name, @Nullable T a, @Nullable T b) {
        public boolean differs() {
            return !Objects.equals(a, b);
        }

        static <T> List<Pair<T>> of(Map<String, T> a, Map<String, T> b) {
            return new TreeSet<>(Sets.union(a.keySet(), b.keySet()))
                    .stream()
                            .map(name -> new Pair<>(name, a.get(name), b.get(name)))
                            .toList();
        }
    }

    @CheckedTemplate(basePath = "pages", defaultName = CheckedTemplate.HYPHENATED_ELEMENT_NAME)
    static final class Templates {
        private Templates() {}

        static native TemplateInstance run(RunView run, String log);

        static native TemplateInstance runErrors(RunView run, ErrorAnalysis.Report report);

        static native TemplateInstance compare(
                RunView a,
                RunView b,
                List<Pair<Double>> metrics,
                List<Pair<JsonNode>> different,
                List<Pair<JsonNode>> shared);
    }

    private final Results results;
    private final Boards boards;
    private final RunLog log;
    private final ErrorAnalysis analysis;

    RunPages(Results results, Boards boards, RunLog log, ErrorAnalysis analysis) {
        this.results = results;
        this.boards = boards;
        this.log = log;
        this.analysis = analysis;
    }

    @GET
    @Path("trials/{id}")
    public Response trial(long id) {
        return SignInPage.redirect("/runs/" + boards.firstRun(id));
    }

    @GET
    @Path("runs/{id}")
    public TemplateInstance run(long id) {
        return Templates.run(view(id), log.read(id));
    }

    @GET
    @Path("runs/{id}/errors")
    public TemplateInstance errors(long id, @BeanParam ErrorAnalysis.Choice choice) {
        return Templates.runErrors(view(id), analysis.report(analysis.ofRun(id), choice));
    }

    @GET
    @Path("compare")
    public TemplateInstance compare(@RestQuery long a, @RestQuery long b) {
        if (a == 0 || b == 0) {
            throw new BadInputException("A comparison takes two runs. Tick two trials on a sweep's leaderboard.");
        }
        RunView first = view(a);
        RunView second = view(b);
        List<Pair<JsonNode>> settings = Pair.of(first.settings(), second.settings());
        return Templates.compare(
                first,
                second,
                Pair.of(first.metrics(), second.metrics()),
                settings.stream().filter(Pair::differs).toList(),
                settings.stream().filter(pair -> !pair.differs()).toList());
    }

    private RunView view(long id) {
        return new RunView(results.run(id), boards.run(id));
    }
}
